"""Every word around a predicate is a candidate head of an argument, so a parser's error is not fatal."""

from collections.abc import Sequence

import numpy as np

from annotator.layers.roles.words import OBJECT, PASSIVE, SUBJECT, Words, bucket
from annotator.learning.codes import Codes, code, cross, runs, table

WINDOW = 90
"""How many words on each side of a predicate are considered, which keeps the work linear."""
_LONGEST_PATH = 7


class Paths:
    """Routes through the tree, up from each origin and down to its goal."""

    def __init__(self, words: Words, origins: Codes, goals: Codes) -> None:
        self.up, self.down, self.ups, self.downs = np.zeros((4, len(origins)), np.int64)
        self.top, other = origins.copy(), goals.copy()
        self.branch = goals.copy()
        """The highest word on the way down, below `top`."""
        apart = np.flatnonzero(origins != goals)
        for _ in range(_LONGEST_PATH):
            deeper = words.depth[self.top[apart]] >= words.depth[other[apart]]
            self.branch[apart[~deeper]] = other[apart[~deeper]]
            for moving, place, route, count in (
                (apart[deeper], self.top, self.up, self.ups),
                (apart[~deeper], other, self.down, self.downs),
            ):
                route[moving] = cross("step", route[moving], words.rel[place[moving]])
                count[moving] += 1
                place[moving] = words.head[place[moving]]
            apart = apart[self.top[apart] != other[apart]]
        self.up[apart] = self.down[apart] = 1
        self.ups[apart] = self.downs[apart] = _LONGEST_PATH


class Pairs:
    """A row for each word near each predicate, in the order of the text."""

    def __init__(self, words: Words, predicates: Codes) -> None:
        self.words, self.predicates = words, predicates
        sentence = words.sentence[predicates]
        self.lows = np.maximum(words.firsts[sentence], predicates - WINDOW)
        self.lengths = np.minimum((words.firsts + words.lengths)[sentence], predicates + WINDOW) - self.lows
        self.firsts = np.cumsum(self.lengths) - self.lengths
        self.owner, self.word = runs(self.lows, self.lengths)
        self.verb = predicates[self.owner]
        self.paths = Paths(words, self.verb, self.word)
        self.direct = (self.paths.ups == 0) & (self.paths.downs == 1)

    def row(self, predicate: int, word: int) -> int | None:
        offset = int(word - self.lows[predicate])
        return int(self.firsts[predicate]) + offset if 0 <= offset < self.lengths[predicate] else None

    def features(self, rolesets: Sequence[str]) -> Codes:
        words, paths, verb, word = self.words, self.paths, self.verb, self.word
        side = np.sign(word - verb)
        path = cross("path", paths.up, paths.down)
        voice = words.parts[verb] & PASSIVE
        clause = cross("clause", words.parts[verb] & (SUBJECT | OBJECT | PASSIVE), words.inflection[verb])
        near = (paths.downs <= 1) & (paths.ups <= 3) & (words.rel[word] != code("punct"))
        close = near | ((paths.ups == 0) & (paths.downs == 2))
        roleset, marker = np.array([code(name) for name in rolesets])[self.owner], words.marker[word]
        return table(
            cross("distance", bucket(word - verb)),
            cross("steps", paths.ups, paths.downs, words.trusted[word]),
            cross("up", paths.up, np.minimum(paths.downs, 2)),
            cross(
                "branch", words.rel[paths.branch], np.minimum(paths.ups, 2), np.minimum(paths.downs, 2), side
            ),
            close * cross("path side", path, side),
            near * cross("path clause", path, clause),
            near
            * cross(
                "path top", path, words.parts[paths.top] & (SUBJECT | OBJECT), words.parts[verb] & SUBJECT
            ),
            close * cross("path marker", path, marker, words.upos[word]),
            self.direct * cross("path word", path, words.gloss[word]),
            (near & (paths.ups > 0)) * cross("control", path, words.gloss[paths.top]),
            self.direct * cross("roleset", roleset, words.rel[word], marker, voice),
            ((marker > 0) & (paths.ups == 0) & (paths.downs < 4)) * cross("roleset marker", roleset, marker),
        )


class Edges:
    """The places where the spans of some candidates might start or end.

    Each candidate has a run of rows from its window's start to its head, then one from there to the end.
    """

    def __init__(self, pairs: Pairs, heads: Codes) -> None:
        self.pairs = pairs
        firsts = pairs.firsts[pairs.owner[heads]]
        ends = firsts + pairs.lengths[pairs.owner[heads]]
        verbs = heads + pairs.verb[heads] - pairs.word[heads]
        # No span crosses its predicate.
        lows, highs = np.where(verbs < heads, verbs + 1, firsts), np.where(verbs > heads, verbs, ends)
        self.lengths = table(heads + 1 - lows, highs - heads).ravel()
        self.firsts = np.cumsum(self.lengths) - self.lengths
        self.run, self.pair = runs(table(lows, heads).ravel(), self.lengths)
        self.heads = heads
        self.outward = self.run % 2 * 2 - 1
        self.outer = np.clip(self.pair + self.outward, firsts[self.run // 2], ends[self.run // 2] - 1)
        """The pair just outside the span; at the end of a window, the edge itself."""

    def features(self) -> Codes:
        words, outward = self.pairs.words, self.outward
        head, edge = self.pairs.word[self.heads[self.run // 2]], self.pairs.word[self.pair]
        outer, verb = self.pairs.word[self.outer], self.pairs.verb[self.pair]
        paths = Paths(words, head, edge)
        side = cross("side", paths.ups > 0, paths.downs > 0, words.rel[paths.branch])
        places = np.clip(np.arange(len(edge)) + outward, 0, len(edge) - 1)
        last = self.run[places] != self.run
        last |= places == np.arange(len(edge))
        beyond = np.where(last, 1 + (outer == verb), side[places])
        splits = ~last & (paths.branch == paths.branch[places])
        limit = np.where(outward > 0, words.right[head], words.left[head])
        after_mark = words.beside(words.upos, edge, outward) == code("PUNCT")
        shortfall = bucket((limit - edge) * outward, 3)
        holds_verb = (words.left[head] <= verb) & (verb <= words.right[head])
        return table(
            cross("length", outward, bucket(edge - head)),
            cross("shortfall", outward, shortfall, after_mark, holds_verb),
            cross("trust", shortfall, after_mark, holds_verb, words.trusted[head]),
            cross("inside", outward, side, splits),
            cross("beyond", outward, beyond, splits, holds_verb),
            cross("cut", outward, words.upos[edge], words.beside(words.upos, edge, outward)),
            cross("route", outward, paths.ups, np.minimum(paths.downs, 3), splits),
            cross("head", outward, words.rel[head], splits, paths.ups > 0),
        )
