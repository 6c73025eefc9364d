"""Each candidate with a bounded number of earlier ones, so that the work grows with the text alone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from annotator.layers.coreference.candidates import OBJECT, SUBJECT
from annotator.layers.coreference.lexicon import Kind
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.words import bucket
from annotator.learning.codes import Codes, code, cross, runs, table
from annotator.learning.features import unit_rows

_NEAREST, _AROUND = 22, 6
_CONTENT = [code(upos) for upos in ("NOUN", "PROPN", "ADJ", "NUM")]
_SHIFT = 2**31


class Pairs(NamedTuple):
    """A run for each anaphor, latest antecedent first. It opens with the anaphor itself: no antecedent."""

    anaphor: Codes
    antecedent: Codes
    lengths: Codes
    flags: NDArray[np.float32]
    features: Codes


class _Index:
    """Finds the latest earlier candidates that are filed under a key other than zero."""

    def __init__(self, *keys: NDArray[Any]) -> None:
        entries = [each[each > 0].astype(np.int64) * _SHIFT + np.flatnonzero(each) for each in keys]
        self._entries = np.unique(np.concatenate([[0], *entries]))

    def before(self, candidates: Codes, keys: Any, count: int) -> Codes:
        keys = np.broadcast_to(keys, candidates.shape).astype(np.int64)
        ends = self._entries.searchsorted(keys * _SHIFT + candidates)
        found = self._entries.take(ends[:, None] - np.arange(1, count + 1), mode="clip")
        return np.where((found // _SHIFT == keys[:, None]) & (found > 0), found % _SHIFT, -1)


class Pairing:
    def __init__(self, mentions: Mentions) -> None:
        self.mentions = mentions
        kind, role = mentions.kind, mentions.role
        self._words = _Index(*(mentions[name] for name in ("key", "first_name", "last_name", "acronym")))
        self._strings = _Index(mentions["string"])
        self._endings = _Index(mentions["ending"])
        self._names = _Index((kind == Kind.NAME) & (role <= OBJECT))
        self._topics = _Index((kind > Kind.NAME) & (role == SUBJECT))
        self._people = _Index(np.isin(kind, (Kind.I, Kind.YOU, Kind.HE, Kind.SHE)) | (mentions["speaks"] > 0))

    def _antecedents(self, anaphors: Codes) -> Codes:
        mentions = self.mentions
        kind = mentions.kind[anaphors]
        searching = (kind <= Kind.DEMONSTRATIVE) & (kind != Kind.SELF) & (kind != Kind.RELATIVE)
        nearest = anaphors[:, None] - np.arange(_NEAREST + 1)
        nearest[~searching, _NEAREST // 3 :] = -1
        found = np.hstack(
            [
                nearest,
                self._words.before(anaphors, mentions.key[anaphors], 8),
                self._words.before(anaphors, mentions["last_name"][anaphors], 4),
                self._words.before(anaphors, mentions["first_name"][anaphors], 3),
                self._words.before(anaphors, mentions["acronym"][anaphors], 2),
                self._strings.before(anaphors, mentions["string"][anaphors], 2),
                self._endings.before(anaphors, mentions["ending"][anaphors], 2),
                self._names.before(anaphors, searching, 6),
                self._topics.before(anaphors, searching, 5),
                self._people.before(anaphors, kind <= Kind.SHE, 8),
            ]
        )
        found = np.sort(found, axis=1)[:, ::-1]
        found[:, 1:][found[:, 1:] == found[:, :-1]] = -1
        return found

    def pairs(self, anaphors: Codes) -> Pairs:
        found = self._antecedents(anaphors)
        lengths = (found >= 0).sum(axis=1)
        anaphor, antecedent = np.repeat(anaphors, lengths), found[found >= 0]
        ours = {name: np.repeat(column[anaphors], lengths) for name, column in self.mentions.columns.items()}
        theirs = {name: column.take(antecedent) for name, column in self.mentions.columns.items()}
        linked = anaphor != antecedent
        flags = np.array(
            [*_flags(ours, theirs), *self._similarities(anaphors, lengths, antecedent)], np.float32
        )
        flags *= linked
        features = _features(ours, theirs, anaphor - antecedent, lengths) * linked[:, None]
        return Pairs(anaphor, antecedent, lengths, flags.T, features)

    def _similarities(self, anaphors: Codes, lengths: Codes, antecedent: Codes) -> list[NDArray[Any]]:
        words, head = self.mentions.words, self.mentions.head
        rows, columns = np.unique(words.row[head[antecedent]], return_inverse=True)
        products = words.vectors[words.row[head[anaphors]]] @ words.vectors[rows].T
        cosines = products[np.repeat(np.arange(len(anaphors)), lengths), columns]
        return [2 * cosines, cosines > 0.45, cosines > 0.6, *self._overlap(anaphors, lengths, antecedent)]

    def _overlap(self, anaphors: Codes, lengths: Codes, antecedent: Codes) -> list[NDArray[Any]]:
        """How alike the two phrases are as a whole."""
        words, owners = self.mentions.words, np.repeat(np.arange(len(anaphors)), lengths)
        involved, columns = np.unique(antecedent, return_inverse=True)
        first, head = self.mentions["first"][involved], self.mentions.head[involved]
        first = np.maximum(first, head - _AROUND)
        phrase, word = runs(first, np.minimum(self.mentions["last"][involved], head + _AROUND) - first + 1)
        weights = np.isin(words.upos[word], _CONTENT).astype(np.float32)
        sums = unit_rows(
            csr_matrix((weights, (phrase, words.row[word])), (len(involved), len(words.vectors)))
            @ words.vectors
        )
        cosines = (sums[involved.searchsorted(anaphors)] @ sums.T)[owners, columns]
        return [2 * cosines, cosines > 0.8]


Side = dict[str, Codes]


def _flags(ours: Side, theirs: Side) -> list[NDArray[Any]]:
    def same(name: str) -> NDArray[Any]:
        return np.asarray((ours[name] == theirs[name]) & (ours[name] > 0))

    def differ(name: str) -> NDArray[Any]:
        return np.asarray((ours[name] != theirs[name]) & (ours[name] > 0) & (theirs[name] > 0))

    def among(these: Codes, those: Codes) -> NDArray[Any]:
        return np.asarray((these & ~those == 0) & (these > 0))

    nouns = (ours["kind"] >= Kind.NAME) & (theirs["kind"] >= Kind.NAME)
    matched = ["key", "string", "form", "ending", "beginning", "name", "first_name", "last_name", "acronym"]
    contrasted = ["number", "gender", "possessor", "number_set", "speaker_key", "speaker", "name"]
    flags = [same(name) & nouns for name in matched]
    flags += [same(name) for name in ("key", "form", "role", "governor", "determiner", "preposition", "head")]
    flags += [test(name) for name in contrasted for test in (same, differ)]
    flags += [ours[name] == theirs[name] for name in ("parent", "clause")]
    flags.append(same("key") & (ours["shape"] != theirs["shape"]))
    adjoins = (ours["first"] - theirs["head"] <= 3) & (ours["first"] > theirs["head"])
    flags += [adjoins & (ours["before"] == code(mark)) for mark in ",(:"]
    flags.append(np.bitwise_count(ours["modifier_set"] & theirs["modifier_set"]) >= 3)
    for one, other in ((ours, theirs), (theirs, ours)):
        words = other["modifier_set"] | other["head_set"]
        flags += [
            among(one["name_set"], other["name_set"]),
            among(one["modifier_set"], words),
            among(one["head_set"], other["modifier_set"]),
            same("key") & (one["modifier_set"] & ~words != 0),
            one["parent"] == other["head"],
            one["grandparent"] == other["head"],
            one["grandparent"] == other["parent"],
            one["outer_clause"] == other["clause"],
            (other["first"] <= one["head"]) & (one["head"] <= other["last"]),
            one["speaker"] == other["head"],
            one["addressee"] == other["head"],
            one["speaker_key"] == other["key"],
        ]
    return flags


def _features(ours: Side, theirs: Side, apart: Codes, lengths: Codes) -> Codes:
    def gap(name: str) -> Codes:
        return ours[name] - theirs[name]

    def rank(holds: NDArray[Any]) -> Codes:
        """How many nearer antecedents are like this one."""
        counts = np.cumsum(holds)
        return np.asarray(
            np.minimum(counts - np.repeat(counts[np.cumsum(lengths) - lengths], lengths), 4) * holds
        )

    def alternation(counts: Codes) -> Codes:
        return np.where(counts > 4, 5 + counts % 2, counts)

    kind, other = ours["kind"], theirs["kind"]
    group = np.searchsorted([Kind.HE, Kind.SELF, Kind.NAME, Kind.DEFINITE], kind, side="right")
    persons = np.minimum(kind, Kind.HE) * 4 + np.minimum(other, Kind.HE)
    voices = ours["quoted"] * 2 + theirs["quoted"]
    agrees = ours["number"] * theirs["number"] != 2
    likeness = (ours["key"] == theirs["key"]) + 2 * (ours["string"] == theirs["string"])
    likeness += 4 * ((ours["name"] == theirs["name"]) & (ours["name"] > 0))
    # Small numbers that pack without overlap need no hashing.
    parts = [
        kind * 32 + other,
        group * 16 + bucket(gap("sentence")),
        group * 16 + bucket(apart),
        bucket(gap("head")),
        (persons * 8 + alternation(gap("paragraph"))) * 2 + (voices > 0),
        (persons * 8 + alternation(gap("turn"))) * 4 + voices,
        (persons * 3 + np.minimum(gap("asked"), 2)) * 4 + ours["asks"] * 2 + theirs["asks"],
        (ours["role"] * 10 + theirs["role"]) * 2 + (ours["clause"] == theirs["clause"]),
        (np.minimum(kind, Kind.NAME) * 5 + theirs["gender"]) * 3 + theirs["number"],
        (persons * 5 + ours["speech_length"]) * 5 + np.minimum(gap("paragraph"), 3),
        (persons * 5 + theirs["speech_length"]) * 5 + np.minimum(gap("paragraph"), 3),
        np.minimum(kind, Kind.NAME) * 13 + theirs["called"],
        np.minimum(kind, Kind.NAME) * 6 + theirs["sex"],
        np.where(kind < Kind.NAME, 19 + kind, ours["cluster"]) * 19 + theirs["cluster"],
        group * 9 + theirs["recent"],
        (kind * 3 + np.minimum(ours["size"], 2)) * 8 + likeness,
        (other * 3 + np.minimum(theirs["size"], 2)) * 8 + likeness,
        likeness * 16 + bucket(gap("sentence")),
        group * 8 + rank(ours["key"] == theirs["key"]),
        group * 8 + rank(agrees & (theirs["role"] == SUBJECT)),
        group * 8 + rank(agrees & (other > Kind.YOU)),
    ]
    return table(*parts) + 1 + 1024 * np.arange(len(parts))


def conventions(mentions: Mentions, pairs: Pairs) -> Codes:
    """What adaptation weighs: the sorts of mention that a project links, and the sorts of link."""
    words, one, other = mentions.words, pairs.anaphor, pairs.antecedent
    kind, form, rel = mentions.kind, mentions["form"], words.rel[mentions.head]
    same = mentions.key[one] == mentions.key[other]
    apart = bucket(mentions["sentence"][one] - mentions["sentence"][other])
    near = sum(
        weight * (mentions[ours][one] == mentions[theirs][other])
        for weight, ours, theirs in ((1, "parent", "head"), (2, "head", "parent"), (4, "grandparent", "head"))
    )
    columns = [
        cross("kinds", kind[one], kind[other], same),
        cross("distance", kind[one], same, apart // 2),
        cross("construction", near, rel[one], rel[other]),
        cross("attachment", near, mentions.role[one]),
        cross("words", mentions.key[one], mentions.key[other]),
        cross("voices", kind[one], same, mentions["quoted"][one], mentions["quoted"][other]),
    ]
    for side in (one, other):
        columns += [
            cross("word", form[side]),
            cross("kind", kind[side], mentions["reflexive"][side]),
            cross("relation", rel[side]),
            cross("kind as", kind[side], mentions.role[side]),
        ]
    return np.asarray(table(*columns) * (one != other)[:, None])
