"""Candidate mentions. Each is a head word, with a second one for a coordination that it opens."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from annotator.core.spans import Fragments
from annotator.layers.coreference.lexicon import COMMON, FEMALE, MALE, NEUTER, PLURAL, SINGULAR, UNKNOWN, Kind
from annotator.layers.coreference.meanings import Meanings
from annotator.layers.coreference.voices import QUOTATION_MARKS, Voices
from annotator.layers.coreference.words import Words, bucket, coded
from annotator.learning.codes import Codes, code, cross, table

_NOMINAL = {"NOUN", "PROPN", "PRON"}
_ARGUMENTS = {
    "nsubj",
    "nsubj:pass",
    "obj",
    "iobj",
    "obl",
    "obl:arg",
    "obl:agent",
    "nmod",
    "nmod:poss",
    "appos",
}
_CONTENT = {"NOUN", "PROPN", "ADJ", "NUM", "VERB", "X", "SYM"}
_MODIFIERS = {"amod", "compound", "nummod", "flat", "flat:name", "nmod", "nmod:poss", "appos", "fixed", "acl"}
_NAMING = {"compound", "flat", "flat:name", "appos", "amod", "fixed"}
_ROLES = {"nsubj": 1, "nsubj:pass": 1, "obj": 2, "iobj": 2, "obl": 3, "obl:arg": 3, "obl:agent": 3}
_ROLES |= {"nmod:poss": 4, "nmod": 5, "appos": 6, "compound": 7, "conj": 8}
SUBJECT, OBJECT, POSSESSOR, APPOSITION, PREDICATE = 1, 2, 4, 6, 9
_NUMBERS = dict.fromkeys((Kind.I, Kind.HE, Kind.SHE, Kind.IT, Kind.THIS), SINGULAR)
_NUMBERS |= dict.fromkeys((Kind.WE, Kind.THEY, Kind.COORDINATION), PLURAL)
_GENDERS = {Kind.HE: MALE, Kind.SHE: FEMALE, Kind.IT: NEUTER, Kind.THIS: NEUTER}
_LATELY, _SOON = 100, 8
"""In candidates."""
_LARGEST = 16
"""Words of a phrase that are compared with those of another."""


class Description(NamedTuple):
    head: int
    kind: int
    number: int
    gender: int
    role: int
    reflexive: int
    key: int
    """The head's lemma, or a pronoun's kind."""
    string: int
    ending: int
    beginning: int
    name: int
    given: int
    """The first word of its name, or else its head."""
    first_name: int
    last_name: int
    acronym: int
    determiner: int
    preposition: int
    possessor: int
    name_set: int
    modifier_set: int
    head_set: int
    number_set: int
    size: int


@lru_cache(maxsize=2**16)
def _bits(word: str) -> int:
    """Three bits out of 63, so that sets of words compare in one operation."""
    hashed = code(word)
    return 1 << hashed % 21 | 1 << 21 + hashed // 21 % 21 | 1 << 42 + hashed // 441 % 21


def _as_set(words: Iterable[str]) -> int:
    bits = 0
    for word in words:
        bits |= _bits(word)
    return bits


def _number(feats: str, xpos: str) -> int:
    if "Number=Plur" in feats or "|mv" in xpos:
        return PLURAL
    return SINGULAR if "Number=Sing" in feats or "|ev" in xpos else UNKNOWN


def _follows_noun(words: Words, word: int) -> bool:
    return any(token.upos == "NOUN" for token in words.tokens[max(word - 2, 0) : word])


def _pronoun(words: Words, word: int) -> Kind | None:
    token, kind = words.tokens[word], words.lexicon.pronouns.get(words.plain[word])
    if token.form in ("'s", "’s") and token.upos == "PRON" and words.lang == "en":
        return Kind.WE
    if kind is None or token.upos in ("VERB", "AUX", "CCONJ") or token.form in ("US", "WHO"):
        return None
    # The Dutch parser often takes a relative `dat` for the conjunction.
    if token.upos == "SCONJ" and not (words.lang == "nl" and _follows_noun(words, word)):
        return None
    if token.rel == "det" and words.plain[word] in words.lexicon.determiners:
        return None
    if words.lang == "nl" and kind in (Kind.THIS, Kind.THESE):
        clause = words.head[word]
        if words.tokens[clause].rel == "acl:relcl" and word - words.first[clause] < 2:
            return Kind.RELATIVE
    return kind


def _is_titled(words: Words, word: int) -> bool:
    """A Dutch name straight after its noun (`minister Smit`) is one mention with it."""
    token = words.tokens[word]
    return (
        words.lang == "nl" and (token.rel, token.upos) == ("appos", "PROPN") and words.head[word] == word - 1
    )


def _is_candidate(words: Words, word: int) -> bool:
    token = words.tokens[word]
    if token.rel.startswith("flat") and word and words.tokens[word - 1].form[:1].isupper():
        return False
    if words.lang == "nl" and token.rel == "flat" and words.tokens[word - 1].upos == "PROPN":
        return False
    if _is_titled(words, word) or token.form in QUOTATION_MARKS:
        return False
    if token.upos in _NOMINAL or _pronoun(words, word) is not None:
        return True
    if token.upos in ("PUNCT", "ADP", "AUX", "CCONJ", "SCONJ", "PART"):
        return False
    if token.rel in _ARGUMENTS or (token.upos in ("NUM", "X", "SYM") and token.rel != "nummod"):
        return True
    if token.form.istitle() and word and words.tokens[word - 1].form.islower():
        return True
    return any(words.tokens[child].rel in ("det", "nmod:poss") for child in words.children.get(word, ()))


def describe(words: Words, head: int, conjuncts: Sequence[int]) -> Description:
    tokens, plain, lexicon = words.tokens, words.plain, words.lexicon
    token, kind = tokens[head], _pronoun(words, head)
    role, number = _ROLES.get(token.rel, 0), _number(token.feats, token.xpos)
    determiner = preposition = possessor = ""
    phrase, naming = [head, *conjuncts], [head, *conjuncts]
    for child in words.children.get(head, ()):
        rel = tokens[child].rel
        if rel == "cop":
            role = PREDICATE
        elif rel == "case":
            preposition = plain[child]
        elif rel == "det" or (child < head and plain[child] in lexicon.determiners):
            determiner = plain[child]
        elif rel == "nmod:poss":
            pronoun = lexicon.pronouns.get(plain[child])
            possessor = plain[child] if pronoun is None else pronoun.name
    for word in phrase:
        for child in words.children.get(word, ()):
            if tokens[child].rel in _MODIFIERS and len(phrase) < _LARGEST:
                phrase.append(child)
                if tokens[child].rel in _NAMING and word in naming:
                    naming.append(child)
    naming.sort()
    named = [
        word
        for word in naming
        if tokens[word].form[:1].isupper()
        and plain[word] not in lexicon.titles
        and not (words.lang == "nl" and plain[word] in ("de", "van", "den"))
        and (tokens[word].upos == "PROPN" or (word and tokens[word - 1].form[-1:].isalpha()))
        and (kind is None or word != head)
    ]
    names = [plain[word] for word in named]
    gender = next((lexicon.genders[plain[word]] for word in naming if plain[word] in lexicon.genders), 0)
    if conjuncts:
        kind = Kind.COORDINATION
    elif kind is None:
        titled = not determiner and any(_is_titled(words, word) for word in named)
        kind = Kind.NAME if titled and not possessor else _noun_kind(words, head, determiner, possessor)
    elif role == SUBJECT and kind in (Kind.SHE_OR_THEY, Kind.THESE) and words.lang == "nl":
        verb = int(words.head[head])
        near = sorted(
            (*words.children.get(verb, ()), verb, int(words.head[verb])), key=lambda at: abs(at - head)
        )
        finite = (tokens[at] for at in near if "|pv" in tokens[at].xpos)
        number = next((_number(each.feats, each.xpos) for each in finite), number)
        if kind == Kind.SHE_OR_THEY and number:
            kind = Kind.THEY if number == PLURAL else Kind.SHE
    if not gender and "Gender=" in token.feats and kind >= Kind.NAME:
        gender = NEUTER if "Gender=Neut" in token.feats else COMMON
    key = kind.name if kind < Kind.NAME else (token.lemma or token.form).lower().replace("_", "")
    modifiers = [plain[word] for word in sorted(phrase[1:]) if tokens[word].upos in _CONTENT]
    initials = "".join([name[0] for name in names]) if len(names) > 1 else ""
    if token.form.isupper() and len(token.form) > 1 and len(names) == 1:
        initials = plain[head].replace(".", "")
    return Description(
        head,
        kind,
        _NUMBERS.get(kind, number),
        _GENDERS.get(kind, gender),
        role,
        plain[head] in lexicon.reflexives,
        # A Dutch name is headed by its first word or its title, and comes back as its last word.
        code(names[-1] if names and kind == Kind.NAME and words.lang == "nl" else key),
        code(" ".join([plain[head], possessor, *modifiers])),
        code(key[-4:]),
        code(key[:4]),
        code(" ".join(names)) if names else 0,
        named[0] if named else head,
        code(names[0]) if names else 0,
        code(names[-1]) if names else 0,
        code(initials) if initials else 0,
        code(determiner),
        code(preposition),
        code(possessor) if possessor else 0,
        _as_set(names),
        _as_set(modifiers),
        _bits(plain[head]),
        _as_set(plain[word] for word in phrase if tokens[word].upos == "NUM"),
        len(modifiers),
    )


def _noun_kind(words: Words, head: int, determiner: str, possessor: str) -> Kind:
    upos = words.tokens[head].upos
    if upos == "PROPN":
        return Kind.NAME
    if possessor or determiner:
        return Kind.POSSESSED if possessor else words.lexicon.determiners.get(determiner, Kind.QUANTIFIED)
    return Kind.BARE if upos == "NOUN" else Kind.OTHER


def _gaps(keys: Codes, places: Codes) -> tuple[Codes, Codes]:
    """How far back and how far on each key comes again, in buckets; 0 if it never does."""
    order = np.argsort(keys, kind="stable")
    steps = (bucket(np.diff(places[order])) + 1) * (np.diff(keys[order]) == 0)
    back, on = np.zeros((2, len(keys)), np.int64)
    back[order[1:]], on[order[:-1]] = steps, steps
    return back, on


class Mentions:
    def __init__(self, words: Words) -> None:
        self.words, self.voices, self.meanings = words, Voices(words), Meanings(words)
        described = []
        tokens = words.tokens
        for word in range(len(words)):
            if _is_candidate(words, word):
                if conjuncts := [at for at in words.children.get(word, ()) if tokens[at].rel == "conj"]:
                    described.append(describe(words, word, conjuncts[:_LARGEST]))
                described.append(describe(words, word, ()))
        self.rows = np.array(described, np.int64).reshape(-1, len(Description._fields))
        self.columns: dict[str, Codes] = dict(
            zip(Description._fields, np.ascontiguousarray(self.rows.T), strict=True)
        )
        self.head, self.kind, self.role, self.key = (self[name] for name in ("head", "kind", "role", "key"))
        self._place_in_context()

    def __len__(self) -> int:
        return len(self.head)

    def __getitem__(self, column: str) -> Codes:
        return self.columns[column]

    def _place_in_context(self) -> None:
        words, voices, head = self.words, self.voices, self.head
        parent = words.head[head]
        verbal = np.isin(words.upos, coded(["VERB", "AUX"])) | (words.head == np.arange(len(words)))
        verbal[head[self.role == PREDICATE]] = True
        clause = np.where(self.role == PREDICATE, head, parent)
        for _ in range(4):
            clause = np.where(verbal[clause], clause, words.head[clause])
        key_of, speaks = np.zeros((2, len(words) + 1), np.int64)
        key_of[head], speaks[voices.speaker] = self.key, 1
        asks = np.zeros(len(words.lengths), np.int64)
        asks[words.sentence[words.form == code("?")]] = 1
        edge = words.first[head] - 1
        self.columns |= {
            "sentence": words.sentence[head],
            "paragraph": words.paragraph[head],
            "parent": parent,
            "grandparent": words.head[parent],
            "clause": clause,
            "outer_clause": words.head[clause],
            "governor": words.lemma[parent],
            "form": words.form[head],
            "first": words.first[head],
            "last": words.last[head],
            "quoted": voices.quoted[head].astype(np.int64),
            "turn": voices.turn[head],
            "speaker": voices.speaker[head],
            "addressee": voices.addressee[head],
            "speaker_key": key_of[voices.speaker[head]],
            "speaks": speaks[head],
            "asks": asks[words.sentence[head]],
            "speech_length": bucket(np.bincount(words.paragraph)[words.paragraph[head]] // 8) // 3,
            "before": np.where(edge >= words.bounds[words.sentence[head]], words.form[edge], 0),
            "cluster": self.meanings.cluster[words.row[head]] * (self.kind >= Kind.NAME),
            "sex": self.meanings.sex[words.row[self["given"]]] * (self["name"] > 0),
            "shape": words.shape[head],
            "asked": np.cumsum(asks)[words.sentence[head]],
        }
        for column in ("key", "string", "last_name"):
            back, on = _gaps(self[column], self["sentence"])
            self.columns |= {
                f"{column}_back": back * (self[column] > 0),
                f"{column}_on": on * (self[column] > 0),
            }

        self._read_document()

    def _read_document(self) -> None:
        """What the other mentions of the same word say about a candidate."""
        kind, count = self.kind, len(self)
        words = np.where((kind == Kind.NAME) & (self["last_name"] > 0), self["last_name"], self.key)
        _, groups = np.unique(words, return_inverse=True)
        filed = np.sort(groups * 2 * count + np.arange(count))
        own = groups * 2 * count + np.arange(count)
        for name, (back, on) in {"recent": (_LATELY, 0), "frequent": (5 * _LATELY, 5 * _LATELY)}.items():
            near = filed.searchsorted(own + min(on, count)) - filed.searchsorted(own - min(back, count))
            self.columns[name] = np.minimum(bucket(near), 8)
        # The first third-person pronoun after a subject tends to be its own.
        pronouns = np.flatnonzero((kind >= Kind.HE) & (kind <= Kind.THEY))
        following = np.append(pronouns, 2 * count + _SOON)[pronouns.searchsorted(np.arange(count), "right")]
        voters = np.flatnonzero((self.role == SUBJECT) & (following - np.arange(count) < _SOON))
        votes = np.zeros((count, 4), np.int64)
        np.add.at(votes, (groups[voters], kind[following[voters]] - Kind.HE), 1)
        lead = np.minimum(2 * votes.max(axis=1) - votes.sum(axis=1), 3)
        self.columns["called"] = np.where(lead > 0, 3 * votes.argmax(axis=1) + lead, 0)[groups] * (
            kind >= Kind.NAME
        )

    def within(self, block: slice) -> slice:
        """The candidates whose heads are among these words."""
        return slice(*self.head.searchsorted([block.start, block.stop]).tolist())

    def features(self, chosen: slice | Codes) -> Codes:
        words, head, kind = self.words, self.head[chosen], self.kind[chosen]
        names = ["kind", "number", "gender", "role", "determiner", "preposition", "quoted", "speaks", "asks"]
        names += ["recent", "frequent", "called", "cluster", "sex"]
        names += [f"{column}_{side}" for column in ("key", "string", "last_name") for side in ("back", "on")]
        return table(
            *(cross(name, self[name][chosen]) for name in names),
            cross("kind as", kind, words.rel[head]),
            cross("kind again", kind, self["key_back"][chosen] > 0, self["string_back"][chosen] > 0),
            cross("size", bucket(self["size"][chosen])),
            cross("width", bucket(words.last[head] - words.first[head])),
            cross("depth", bucket(words.depth[head])),
            cross("length", bucket(words.lengths[words.sentence[head]])),
            cross("opening", np.minimum(self["sentence"][chosen], 3)),
        )

    def align(self, places: Iterable[Fragments]) -> dict[Fragments, int]:
        """The candidate that stands for each annotated place, where one is left for it."""
        words, found, taken = self.words, {}, set()
        for place in sorted(places, key=lambda place: (place[-1][1] - place[0][0], place)):
            first, last = words.extent(place)
            inside = self.within(slice(first, last + 1))
            ranked = []
            for candidate in range(inside.start, inside.stop):
                head = int(self.head[candidate])
                joined = any(
                    words.tokens[child].rel == "conj" and child <= last
                    for child in words.children.get(head, ())
                )
                if candidate not in taken:
                    misfit = joined != (self.kind[candidate] == Kind.COORDINATION)
                    ranked.append((self.role[candidate] == POSSESSOR, words.depth[head], misfit, candidate))
            if ranked:
                found[place] = min(ranked)[-1]
                taken.add(found[place])
        return found
