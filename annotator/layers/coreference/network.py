"""The starter model's layout: an LSTM reads each sentence, and small networks judge pairs and edges."""

import numpy as np

from annotator.layers.coreference.edges import Edges
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.pairs import Pairs
from annotator.layers.coreference.words import Words
from annotator.learning.model import Arrays
from annotator.learning.recurrent import Steps, Tensor, members_of


class Network:
    def __init__(self, steps: Steps) -> None:
        self.steps = steps

    def read(self, words: Words, block: slice) -> Tensor:
        """A state for each word of these sentences."""
        do = self.steps
        rows, places = np.unique(words.row[block], return_inverse=True)
        inputs = do.join(
            do.take(do.dense("vectors", words.vectors[rows]), places),
            do.embed("lexical", words.lexical_features(block)),
            do.embed("syntactic", words.syntactic_features(block)),
        )
        lengths = words.lengths[words.sentence[block.start] : words.sentence[block.stop - 1] + 1]
        return do.activate(do.dense("words", do.join(inputs, do.recur("sentence", inputs, lengths))))

    def mentions(self, states: Tensor, mentions: Mentions, block: slice) -> Tensor:
        """A state for each candidate in the block that `states` are of."""
        do, chosen = self.steps, mentions.within(block)
        parents, heads = mentions.words.head[block] - block.start, mentions.head[chosen] - block.start
        parts = do.join(
            do.take(states, heads),
            do.take(do.pool(states, parents, len(parents)), heads),
            do.take(states, parents[heads]),
        )
        return do.activate(do.dense("mentions", parts) + do.embed("mention", mentions.features(chosen)))

    def detect(self, states: Tensor) -> Tensor:
        """For each candidate, the log odds that it is in a chain and that it has an antecedent."""
        return self.steps.dense("detection", states)

    def links(self, states: Tensor, pairs: Pairs) -> Tensor:
        """A score for each pair. That of a candidate with itself stands for having no antecedent."""
        do = self.steps
        involved, rows = np.unique(pairs.antecedent, return_inverse=True)
        own = np.repeat(rows[np.cumsum(pairs.lengths) - pairs.lengths], pairs.lengths)
        states = do.take(states, involved)
        likeness = do.take(do.dense("seeks", states), own) * do.take(do.dense("offers", states), rows)
        hidden = do.dense("flags", pairs.flags) + do.embed("pair", pairs.features)
        hidden += do.dense("likeness", likeness)
        hidden += do.take(do.dense("anaphor", states), own)
        hidden += do.take(do.dense("antecedent", states), rows)
        scores = do.dense("link", do.activate(do.dense("pairs", do.activate(hidden))))[:, 0]
        detection = self.detect(states)
        scores = scores + do.take(detection[:, 0], rows) + do.take(detection[:, 1], own)
        scores[pairs.anaphor == pairs.antecedent] = 0
        return scores

    def edges(self, states: Tensor, edges: Edges, block: slice) -> Tensor:
        do = self.steps
        hidden = do.embed("edge", edges.features)
        for name, words in (("head", edges.head), ("inner", edges.inner), ("outer", edges.outer)):
            sides = do.dense(name, states).reshape(2 * len(states), -1)
            hidden = hidden + do.take(sides, 2 * (words - block.start) + edges.side)
        return do.dense("boundary", do.activate(hidden))[:, 0]


def networks(arrays: Arrays) -> list[Network]:
    return [Network(steps) for steps in members_of(arrays)]
