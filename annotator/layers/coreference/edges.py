"""Where a mention may begin and end."""

import numpy as np

from annotator.layers.coreference.lexicon import Kind
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.words import bucket
from annotator.learning.codes import Codes, code, cross, runs, table

_BEYOND, _FARTHEST, _DEEPEST = 6, 70, 10


class Edges:
    """Two runs of words for each mention, outwards from its head: its possible first words, then last."""

    def __init__(self, mentions: Mentions, chosen: Codes) -> None:
        self._mentions, self.chosen = mentions, chosen
        words, heads = mentions.words, mentions.head[chosen]
        # The parser may have hung part of a noun phrase elsewhere, so look beyond the subtree.
        beyond = np.where(mentions.kind[chosen] < Kind.NAME, 1, _BEYOND)
        first = np.maximum(words.first[heads] - beyond, words.bounds[words.sentence[heads]])
        last = np.minimum(words.last[heads] + 2 * beyond, words.bounds[words.sentence[heads] + 1] - 1)
        self.lengths = np.minimum(table(heads - first, last - heads).ravel(), _FARTHEST) + 1
        self.run, self.reach = runs(np.zeros_like(self.lengths), self.lengths)
        self.side, self.head = self.run % 2, heads[self.run // 2]
        self.inner = self.head + self.reach * (2 * self.side - 1)
        outer = np.clip(self.inner + 2 * self.side - 1, 0, len(words) - 1)
        self.outer = np.where(words.sentence[outer] == words.sentence[self.inner], outer, self.inner)
        """The first word left out; at the end of the sentence, the last one in."""
        self.features = self._features()

    def _branch(self, word: Codes) -> Codes:
        """The head's dependent that each word is under, or -1."""
        parent = self._mentions.words.head
        for _ in range(_DEEPEST):
            word = np.where((parent[word] == self.head) | (word == self.head), word, parent[word])
        return np.where((parent[word] == self.head) | (word == self.head), word, -1)

    def _features(self) -> Codes:
        words, side, inner, outer = self._mentions.words, self.side, self.inner, self.outer
        kind = self._mentions.kind[self.chosen][self.run // 2]
        joined, final = kind == Kind.COORDINATION, inner == outer
        inside, outside = self._branch(inner), self._branch(outer)
        kept = np.where(inside < 0, 0, np.where(inside == self.head, 1, words.rel[inside]))
        left = np.where(final, 1, np.where(outside < 0, 0, words.rel[outside]))
        whole = (inside != outside) | final
        extreme = np.where(side, words.last[self.head] - inner, inner - words.first[self.head])
        commas = np.cumsum(words.upos[inner] == code("PUNCT"))
        commas = np.minimum(
            commas - np.repeat(commas[np.cumsum(self.lengths) - self.lengths], self.lengths), 2
        )
        return table(
            cross("reach", side, bucket(self.reach), kind < Kind.NAME),
            cross("extreme", side, np.clip(extreme, -2, 3), joined),
            cross("kept", side, kept, whole, joined),
            cross("left", side, left, whole, joined),
            cross("between", side, kept, left, whole),
            cross("inner", side, words.upos[inner], self.reach == 0),
            cross("outer", side, words.upos[outer], final),
            cross("inner word", side, words.form[inner]),
            cross("outer word", side, words.form[outer], final),
            cross("commas", side, commas, kept),
            cross("kind", side, kind, self.reach == 0),
        )
