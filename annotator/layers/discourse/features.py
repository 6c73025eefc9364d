"""What is known of a word that may open a segment, and of a cut that may part a run of segments."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from annotator.layers.discourse.reading import FACTS, Reading
from annotator.learning.codes import Codes, cross

_PHRASE = ("plain", "upos", "rel", "form", "marker", "subject", "size")
_LEXICAL = ("word", "lemma", "xpos")
_LINKS = ("apart", "right on left", "left on right", "sisters")
ANCHORS = 5
CUES = 3
"""So many of the first features are the broadest."""


def _phrase(name: str, reading: Reading, heads: Codes, is_lexical: bool) -> Iterator[Codes]:
    """Of the phrases that these words head. Conjunctions are for the linear weights that retraining adds."""
    own, governors = {fact: codes[heads] for fact, codes in reading.codes.items()}, reading.heads[heads]
    above = {fact: reading.codes[fact][governors] for fact in ("plain", "upos", "rel", "form", "lemma")}
    side = np.sign(heads - governors) * (governors >= 0)
    yield from (cross(f"{name} {fact}", own[fact]) for fact in _PHRASE)
    yield cross(f"{name} side", own["rel"], side)
    yield cross(f"{name} clause", own["rel"], own["form"], own["subject"])
    yield cross(f"{name} marked", own["rel"], own["form"], own["marker"])
    yield cross(f"{name} under", own["rel"], own["form"], above["upos"])
    yield cross(f"{name} governor", own["rel"], above["plain"])
    yield cross(f"{name} governor's", above["rel"], above["form"])
    if is_lexical:
        yield cross(f"{name} lemma", own["lemma"])
        yield cross(f"{name} xpos", own["xpos"], own["rel"])
        yield cross(f"{name} governor lemma", above["lemma"], own["rel"])


def word_features(reading: Reading, is_lexical: bool) -> Codes:
    """Without `is_lexical`, only what is the same in English and Dutch, whose word orders differ."""
    codes, here, before = reading.codes, np.arange(reading.size), reading.shifted(-1)
    plain, shape, rel, form = (codes[fact] for fact in ("plain", "shape", "rel", "form"))
    after, opener, closer = reading.shifted(1), reading.openers[here], reading.closers[before]
    clause, earlier = reading.clause_closers[before], np.append(before, -1)
    columns = [
        cross("plain", plain[here]),
        cross("opens", plain[here], rel[opener], form[opener]),
        cross("opens clause", rel[opener], form[opener]),
        *_phrase("opened", reading, opener, is_lexical),
        *_phrase("closed", reading, closer, is_lexical),
        cross("clause ends", rel[clause], form[clause]),
        cross("clause marker", rel[clause], codes["marker"][clause]),
        cross("clause after", rel[clause], plain[before]),
        cross("clause within", rel[clause], rel[closer], rel[opener] == rel[-1]),
        cross("clause side", rel[clause], reading.heads[closer] >= here, reading.heads[clause] >= here),
        cross("clause set off", rel[clause], plain[earlier[reading.lefts[clause]]] == plain[before]),
        cross("shaped", plain[here], shape[here]),
        cross("before", plain[before], shape[before]),
        cross("pair", plain[before], plain[here]),
        cross("opens after", plain[before], rel[opener], form[opener]),
        cross("between", rel[closer], form[closer], rel[opener]),
        cross("position", reading.positions.clip(0, 4)),
        cross("remaining", reading.remaining.clip(0, 4)),
    ]
    if is_lexical:
        columns += [
            *(cross(fact, codes[fact][here]) for fact in (*_LEXICAL, "rel")),
            cross("word before", codes["word"][before]),
            cross("words", codes["word"][here], codes["word"][after]),
            cross("tags", codes["xpos"][here], codes["xpos"][after]),
        ]
    return np.stack(columns, axis=1)


class Segments:
    """The segments of all the sentences, numbered throughout."""

    def __init__(self, reading: Reading, starts: Codes) -> None:
        self.edges: list[int] = [*starts.tolist(), reading.size]
        self.of_sentences: list[int] = np.searchsorted(self.edges, [*reading.firsts, reading.size]).tolist()
        # The least of these over any words is that of their head.
        ranks = reading.depths[:-1] * reading.size + np.arange(reading.size)
        self._ranks: list[int] = np.minimum.reduceat(ranks, starts).tolist()
        self._size = reading.size

    def cuts(self, first: int, end: int) -> list[tuple[int, ...]]:
        """Every way to part a run of segments in two, as rows for `Cuts`."""
        ranks, edges = self._ranks[first:end], self.edges
        lefts, rights = list(accumulate(ranks, min)), list(accumulate(ranks[::-1], min))[::-1]
        return [
            (
                *(edges[first], edges[first + at], edges[end]),
                *(each % self._size for each in (lefts[at - 1], rights[at], ranks[at - 1], ranks[at])),
                *(at, end - first - at),
            )
            for at in range(1, end - first)
        ]


class Cuts(NamedTuple):
    """Words by their place in a reading."""

    first: Codes
    middle: Codes
    end: Codes
    left: Codes
    right: Codes
    """The heads of the two parts."""
    near_left: Codes
    near_right: Codes
    """The heads of the two segments that meet."""
    left_count: Codes
    right_count: Codes

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Cuts":
        return cls(*np.array(rows, np.int64).reshape(-1, len(cls._fields)).T)

    @property
    def anchors(self) -> Codes:
        return np.stack([self.first, self.left, self.middle - 1, self.middle, self.right], axis=1)

    def link(self, reading: Reading, left: Codes, right: Codes) -> Codes:
        """A place among _LINKS."""
        of_left, of_right = reading.heads[left], reading.heads[right]
        cases = [
            (self.first <= of_right) & (of_right < self.middle),
            (self.middle <= of_left) & (of_left < self.end),
            of_left == of_right,
        ]
        return np.select(cases, [1, 2, 3], 0)


def cut_features(reading: Reading, cuts: Cuts, is_lexical: bool) -> Codes:
    plain, rel, form, marker = (reading.codes[fact] for fact in ("plain", "rel", "form", "marker"))
    first, middle, end, left, right, near_left, near_right = cuts[:7]
    link, near = cuts.link(reading, left, right), cuts.link(reading, near_left, near_right)
    dependent, governor = np.where(link == 2, left, right), np.where(link == 2, right, left)
    before = np.where(reading.positions[first] > 0, first - 1, -1)
    after = np.where(reading.remaining[end - 1] > 0, end, -1)
    # Whether each part holds its head's phrase exactly, or more, or less.
    fits = [
        np.sign(edges[head] - edge).clip(-1, 1) * (abs(edges[head] - edge) > 1)
        for head, span in ((left, (first, middle - 1)), (right, (middle, end - 1)))
        for edges, edge in zip((reading.lefts, reading.rights), span, strict=True)
    ]
    counts = cuts.left_count.clip(0, 3), cuts.right_count.clip(0, 3)
    columns = [
        cross("link rel", link, rel[dependent]),
        cross("link marker", link, rel[dependent], marker[dependent]),
        cross("middle", plain[middle]),
        *_phrase("left", reading, left, is_lexical),
        *_phrase("right", reading, right, is_lexical),
        cross("link", link),
        cross("link clause", link, rel[dependent], form[dependent]),
        cross("link governor", link, rel[dependent], plain[governor]),
        cross("link direct", link, rel[dependent], reading.heads[dependent] == governor),
        cross("link counts", link, *counts),
        cross("link fits", link, *fits),
        cross("link whole", link, rel[dependent], *fits[2:]),
        cross("forms", form[left], form[right]),
        cross("rels", rel[left], rel[right]),
        cross("near left", near, near_left == left, rel[near_left]),
        cross("near right", near, near_right == right, rel[near_right]),
        cross("opened", rel[reading.openers[middle]], reading.openers[middle] == right),
        cross("closed", rel[reading.closers[middle - 1]], reading.closers[middle - 1] == left),
        cross("first", plain[first]),
        cross("first link", plain[first], link),
        cross("middle link", plain[middle], link, form[right]),
        cross("meeting", plain[middle - 1], plain[middle]),
        cross("left ends", plain[middle - 1]),
        cross("right ends", plain[middle], plain[end - 1]),
        cross("before", plain[before]),
        cross("after", plain[after]),
        cross("lengths", *(np.log2(size).astype(np.int64) for size in (middle - first, end - middle))),
    ]
    if is_lexical:
        word = reading.codes["word"]
        columns += [
            *(cross(name, word[at]) for name, at in (("first word", first), ("middle word", middle))),
            cross("second word", word[np.minimum(middle + 1, end - 1)]),
            cross("same lemma", reading.codes["lemma"][left] == reading.codes["lemma"][right]),
        ]
    return np.stack(columns, axis=1)


_OF_HEADS = ("lemma", "upos", "rel", "form", "marker", "subject")
NAMES = (
    *("part", "link", "segments", "sister_segments", "first", "last", "sister_first", "sister_last"),
    *(f"{whose}_{fact}" for whose in ("head", "sister") for fact in _OF_HEADS),
)


def describe(reading: Reading, cuts: Cuts) -> Iterator[tuple[list[str], list[str]]]:
    """The values of NAMES for the left and the right part of each cut."""
    facts, word = reading.facts, FACTS.index("word")
    places = [FACTS.index(fact) for fact in _OF_HEADS]
    for link, (first, middle, end, left, right, _, _, *counts) in zip(
        cuts.link(reading, cuts.left, cuts.right), zip(*cuts, strict=True), strict=True
    ):
        sizes = [str(min(count, 4)) for count in counts]
        edges = [facts[first][word], facts[middle - 1][word]], [facts[middle][word], facts[end - 1][word]]
        heads = [[facts[head][place] for place in places] for head in (left, right)]
        yield (
            ["left", _LINKS[link], *sizes, *edges[0], *edges[1], *heads[0], *heads[1]],
            ["right", _LINKS[link], *sizes[::-1], *edges[1], *edges[0], *heads[1], *heads[0]],
        )
