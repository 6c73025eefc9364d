"""The network's second opinion on the parser's tree: where each word may really be attached."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from annotator.layers.roles.pairs import Edges, Pairs
from annotator.layers.roles.words import Words, bucket
from annotator.learning.codes import Codes, cross, normalise_runs, runs
from annotator.learning.linear import Scores

_REACH = 40
"""How many words on each side may be a word's head."""
_NEGLIGIBLE = 0.03
_GRADES = (_NEGLIGIBLE, 0.15, 0.4, 0.7, 0.93)
_KINSHIPS, _DISTANCES = 9, 17
POSITIONS = _KINSHIPS + _DISTANCES
_ROUTES, _SIDES = 8, 3


class Candidates:
    """A row for each head that each word might have. A root is its own head."""

    def __init__(self, words: Words) -> None:
        self.lows = np.maximum(words.firsts[words.sentence], words.index - _REACH)
        highs = np.minimum((words.firsts + words.lengths)[words.sentence], words.index + _REACH)
        self.lengths = highs - self.lows
        self.word, self.head = word, head = runs(self.lows, self.lengths)
        parent, above = words.head[word], words.head[head]
        grandparent = words.head[parent]
        kin = [
            head == word,
            head == parent,
            above == word,
            head == grandparent,
            above == parent,
            head == words.head[grandparent],
            above == grandparent,
            words.head[above] == parent,
        ]
        self.kinship = np.select(kin, range(1, _KINSHIPS))
        """How the two are related in the parser's tree."""
        buckets = _KINSHIPS + _DISTANCES // 2 + bucket(np.arange(-_REACH, _REACH))
        self.distance = buckets[head - word + _REACH]
        """Numbered on from the kinships: together they are the `POSITIONS`."""


class Attachments:
    """The probability of each word's heads. A tree that a person made is taken as it is."""

    def __init__(self, words: Words, candidates: Candidates, scores: Scores) -> None:
        shares = np.exp(normalise_runs(scores, candidates.lengths))
        kept = np.flatnonzero((shares > _NEGLIGIBLE) & ~words.trusted[candidates.word])
        given = words.index[words.trusted]
        shares = np.append(shares[kept], np.ones(len(given), np.float32))
        word = np.append(candidates.word[kept], given)
        head = np.append(candidates.head[kept], words.head[given])
        order = np.argsort(-shares, kind="stable")
        attached, best = np.unique(word[order], return_index=True)
        self.likeliest = words.head.copy()
        self.likeliest[attached] = head[order[best]]
        self._up = csr_array((shares * (word != head), (word, head)), shape=(len(words.index),) * 2)
        self._two_up = _pruned(self._up @ self._up)

    def routes(self, pairs: Pairs) -> Codes:
        """How likely each short route between a word and its predicate is."""
        up, two_up, word, verb = self._up, self._two_up, pairs.word, pairs.verb
        nephew = two_up @ up.T
        both_ways = [each[ends] for each in (up, two_up, nephew) for ends in ((word, verb), (verb, word))]
        return _graded("route", *both_ways, (up @ up.T)[verb, word], (two_up @ up)[verb, word])

    def sides(self, edges: Edges) -> Codes:
        """How likely the words on both sides of an edge, and the predicate, are to lie below the head."""
        same, pairs = eye_array(len(self.likeliest), dtype=np.float32, format="csr"), edges.pairs
        below = _pruned((same + self._up) @ (same + self._two_up))
        below = below @ (same + _pruned(self._two_up @ self._two_up))
        head = pairs.word[edges.heads[edges.run // 2]]
        others = pairs.word[edges.pair], pairs.word[edges.outer], pairs.verb[edges.pair]
        inner, outer, verb = (below[other, head] for other in others)
        return _graded("side", inner, outer * (edges.outer != edges.pair), verb)


def possible_features() -> dict[str, Codes]:
    """All that `routes` and `sides` can give, by the table that embeds them."""
    shares = np.array([*_GRADES, 1], np.float32) - _NEGLIGIBLE / 2
    return {"pair": _graded("route", *[shares] * _ROUTES), "edge": _graded("side", *[shares] * _SIDES)}


def _pruned(shares: csr_array) -> csr_array:
    shares.data[shares.data < _NEGLIGIBLE] = 0
    shares.eliminate_zeros()
    return shares


def _graded(name: str, *shares: Scores) -> Codes:
    grades = np.searchsorted(_GRADES, np.column_stack(shares))
    return (grades > 0) * cross(f"likely {name}", np.arange(len(shares)), grades)
