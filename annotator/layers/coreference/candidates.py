"""Which words may head a mention, and what its own phrase says of each."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from annotator.layers.coreference.lexicon import COMMON, FEMALE, MALE, NEUTER, PLURAL, SINGULAR, UNKNOWN, Kind
from annotator.layers.coreference.voices import QUOTATION_MARKS
from annotator.layers.coreference.words import Words
from annotator.learning.codes import code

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
LARGEST = 16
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


def is_candidate(words: Words, word: int) -> bool:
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
            if tokens[child].rel in _MODIFIERS and len(phrase) < LARGEST:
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
