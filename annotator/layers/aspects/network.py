"""The layout of the starter network. Its steps are NumPy's here and PyTorch's in the recipe."""

from typing import NamedTuple

import numpy as np

from annotator.layers.aspects.features import Batch, Terms, Views
from annotator.learning.codes import Codes, cross, normalise_runs, runs
from annotator.learning.recurrent import Steps, Tensor

SCHEME, MENTIONS, PRODUCTS = CONVENTIONS = range(3)
"""The corpora differ: MAMS also marks what is only mentioned, and Hu and Liu mark a product's features."""
OUTSIDE, OPENS, CONTINUES, RESUMES = TAGS = range(4)
"""A word's place in an opinion expression, which resumes after a gap."""


class AttentiveSteps(Steps):
    def attend(self, values: Tensor, scores: Tensor, lengths: Codes) -> Tensor:
        """The mean of each run of rows, weighted by the softmax of their scores."""
        shares = np.exp(normalise_runs(scores, lengths))
        return np.add.reduceat(values * shares[:, None], np.cumsum(lengths) - lengths)


class Output(NamedTuple):
    scores: Tensor
    state: Tensor
    """What the scores were read from, and retraining reads too."""


class Network:
    """One pass over a batch."""

    def __init__(self, steps: AttentiveSteps, batch: Batch) -> None:
        self.steps, self.batch = steps, batch
        self.meanings = steps.dense("shared", batch.shared) + steps.dense("vectors", batch.own)
        inputs = steps.join(
            steps.take(self.meanings, np.where(batch.hidden, len(batch.shared) - 1, batch.kind)),
            steps.embed("lexical", batch.lexical_features()),
            steps.embed("syntactic", batch.syntactic_features()),
        )
        read = self._layer("words", inputs, steps.recur("sentence", inputs, batch.lengths))
        below = steps.pool(self._layer("dependent", read), batch.head, len(batch.head))
        above = steps.take(self._layer("governor", read), batch.head)
        self.words = read + self._layer("tree", read, below, above)

    def _layer(self, name: str, *inputs: Tensor) -> Tensor:
        return self.steps.activate(
            self.steps.dense(name, self.steps.join(*inputs) if inputs[1:] else inputs[0])
        )

    def _at(self, name: str, words: Codes) -> Tensor:
        if len(words) < len(self.words):
            return self.steps.dense(name, self.steps.take(self.words, words))
        return self.steps.take(self.steps.dense(name, self.words), words)

    def sentences(self) -> Output:
        """The log odds of an implicit target, and of the convention of mentions."""
        steps = self.steps
        pooled = steps.attend(self.words, steps.dense("salience", self.words)[:, 0], self.batch.lengths)
        state = self._layer("summary", pooled)
        return Output(steps.dense("kinds", state), state)

    def terms(self, terms: Terms, features: Codes) -> Output:
        """The log odds of each, by convention."""
        edges = self._at("first", terms.first) + self._at("last", terms.last)
        state = self.steps.activate(edges + self._at("head", terms.head) + self.steps.embed("edge", features))
        scores = self.steps.dense("terms", state)
        return Output(scores[:, :1] + scores[:, 1:], state)

    def views(self, views: Views) -> Tensor:
        steps = self.steps
        target = steps.take(self._at("target", views.targets.head), views.owner)
        return steps.activate(target + self._at("seen", views.word) + steps.embed("pair", views.codes()))

    def context(self, roles: Codes, antecedents: Tensor) -> Tensor:
        """What to add to the scores of `categories`. An antecedent counts as the term that names a target."""
        inherited = self.steps.dense("meaning", antecedents) - self.steps.dense("meaning", 0 * antecedents)
        return inherited + self.steps.embed("role", roles)

    def categories(self, views: Views, seen: Tensor) -> Output:
        """Scores for each category, followed by the log odds that a second one applies."""
        steps, targets = self.steps, views.targets
        topic = steps.attend(seen, steps.dense("relevance", seen)[:, 0], views.lengths)
        state = self._layer("topic", topic, steps.take(self.words, targets.head))
        names = self.batch.shared[np.where(targets.implicit, -1, self.batch.kind[targets.head])]
        return Output(steps.dense("categories", state) + steps.dense("meaning", names), state)

    def opinions(self, views: Views, seen: Tensor, owners: Codes, categories: Codes) -> tuple[Output, Output]:
        """For some targets, each under a category.

        First the tags and five polarities of the words of their views, then their own three polarities,
        by convention.
        """
        steps, lengths = self.steps, views.lengths[owners]
        aspect, rows = runs(views.firsts[owners], lengths)
        asked = steps.take(steps.embed("sense", cross("category", categories)[:, None]), aspect)
        words = steps.activate(steps.take(steps.dense("judged", seen), rows) + asked)
        tags = steps.dense("tags", words)
        verdict = steps.attend(words, steps.dense("weight", words)[:, 0] - tags[:, OUTSIDE] / 2, lengths)
        state = self._layer("verdict", verdict, steps.take(self.words, views.targets.head[owners]))
        scores = steps.dense("polarities", state).reshape(len(owners), 1 + len(CONVENTIONS), -1)
        return Output(tags, words), Output(scores[:, :1] + scores[:, 1:], state)
