"""The starter model's layout: one LSTM reads each sentence, and another reads it again for each predicate."""

import numpy as np

from annotator.layers.roles.attachments import POSITIONS, Attachments, Candidates
from annotator.layers.roles.pairs import Edges, Pairs
from annotator.layers.roles.rolesets import NUMBERED, Inventory, Senses
from annotator.layers.roles.words import Words
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores
from annotator.learning.recurrent import Steps, Tensor


class Network:
    def __init__(self, steps: Steps, inventory: Inventory) -> None:
        self.steps, self.inventory = steps, inventory

    def read(self, words: Words, vectors: Tensor, rows: Codes) -> Tensor:
        """A state for each word, given the word vectors and each word's row among them."""
        do = self.steps
        inputs = do.join(
            do.take(do.dense("vectors", vectors), rows),
            do.embed("lexical", words.lexical_features()),
            do.embed("syntactic", words.syntactic_features()),
        )
        states = do.activate(do.dense("words", do.join(inputs, do.recur("sentence", inputs, words.lengths))))
        return self._follow_tree("", states, words.head)

    def _follow_tree(self, prefix: str, states: Tensor, heads: Codes) -> Tensor:
        do = self.steps
        below = do.pool(do.activate(do.dense(f"{prefix}dependent", states)), heads, len(heads))
        above = do.take(do.activate(do.dense(f"{prefix}governor", states)), heads)
        return states + do.activate(do.dense(f"{prefix}tree", do.join(states, below, above)))

    def heads(self, states: Tensor, candidates: Candidates) -> Tensor:
        """A score for each head that each word might have."""
        do, word = self.steps, candidates.word
        sought, offered = do.dense("sought", states) / 4, do.dense("offered", states)
        positions = do.dense("position", states).reshape(-1)
        return (
            do.dot(do.take(sought, word), do.take(offered, candidates.head))
            + do.take(positions, word * POSITIONS + candidates.kinship)
            + do.take(positions, word * POSITIONS + candidates.distance)
        )

    def mend(
        self, states: Tensor, words: Words, candidates: Candidates, heads: Tensor
    ) -> tuple[Tensor, Attachments]:
        """The states once more, along the tree that the scores of `heads` give."""
        attachments = Attachments(words, candidates, self._values(heads))
        return self._follow_tree("mended.", states, attachments.likeliest), attachments

    def _values(self, scores: Tensor) -> Scores:
        """A recipe takes them out of its tensor here."""
        return np.asarray(scores)

    def predicates(self, states: Tensor) -> Tensor:
        """For each word, a score for being no predicate and one for being a verbal one."""
        return self.steps.dense("predicate", states)

    def senses(self, states: Tensor, senses: Senses, described: Codes, features: Codes) -> Tensor:
        do = self.steps
        around = [senses.dependents[rel] for rel in ("nsubj", "obj", "obl", "xcomp")]
        parts = [do.take(states, np.where(at >= 0, at, senses.predicates)) for at in around]
        contexts = do.dense("context", do.take(states, senses.predicates)) + do.dense(
            "around", do.join(*parts)
        )
        fit = do.dot(do.take(contexts, senses.owner), do.embed("sense", described))
        return fit + do.embed("evidence", features)[:, 0]

    def pairs(self, states: Tensor, pairs: Pairs, features: Codes, rolesets: list[str]) -> Tensor:
        """A state for each word as seen from each predicate."""
        do = self.steps
        whole, _ = self.inventory.describe(rolesets)
        verbs = do.dense("verb", do.join(do.take(states, pairs.predicates), do.embed("frame", whole)))
        inputs = do.activate(
            do.take(verbs, pairs.owner)
            + do.take(do.dense("candidate", states), pairs.word)
            + do.dense("route", do.embed("pair", features))
        )
        return do.activate(do.dense("pairs", do.join(inputs, do.recur("clause", inputs, pairs.lengths))))

    def roles(self, states: Tensor, pairs: Pairs, rolesets: list[str]) -> Tensor:
        """A score for each label. The numbered roles come first, and are matched with their definitions."""
        do = self.steps
        _, parts = self.inventory.describe(rolesets)
        definitions = do.embed("role", parts).reshape(len(rolesets), NUMBERED, -1)
        fit = do.dot(do.take(definitions, pairs.owner), do.dense("filler", states)[:, None])
        scores = do.dense("labels", states)
        return do.join(scores[:, :NUMBERED] + fit, scores[:, NUMBERED:])

    def edges(self, states: Tensor, edges: Edges, features: Codes) -> Tensor:
        do = self.steps
        ends = edges.run % 2

        def project(name: str, inputs: Tensor) -> Tensor:
            """Two rows for each: one for starts and one for ends."""
            return do.dense(name, inputs).reshape(2 * len(inputs), -1)

        hidden = (
            do.take(project("head", do.take(states, edges.heads)), edges.run)
            + do.take(project("inner", states), 2 * edges.pair + ends)
            + do.take(project("outer", states), 2 * edges.outer + ends)
            + do.embed("edge", features)
        )
        return do.dense("boundary", do.activate(hidden))[:, 0]
