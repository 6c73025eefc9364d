"""The starter network's answers about a batch, each with the features that retraining may add to it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from annotator.core.documents import Example
from annotator.layers.aspects.context import contexts, encoded
from annotator.layers.aspects.features import Batch, Targets, Terms, Views
from annotator.layers.aspects.network import MENTIONS, SCHEME, TAGS, AttentiveSteps, Network
from annotator.layers.aspects.vocabulary import Vocabulary
from annotator.learning.codes import Codes, code, cross, runs, table
from annotator.learning.linear import Scores

UNSURE = 0.45
"""Roles and coreference are consulted for a target whose likeliest category is less likely than this."""
CLOSE = 0.8
"""A role shifts little, so for a term the second category must also reach this share of the first."""
_PLAINLY_REVIEW = 5.5
_LEANING = 1.0
"""Log odds for the convention of mentions beyond the network's own, fitted on held-back MAMS."""
_HOPELESS = 0.002


class Question(NamedTuple):
    """A row for each case."""

    shares: Scores
    """The starter's probability for each answer."""
    evidence: Callable[[], tuple[Codes, Scores]]
    """Symbolic and numeric features, which are made only if they are needed."""


def _yes_or_no(chances: Scores) -> Scores:
    return np.asarray(table(1 - chances, chances), np.float32)


def _constant(size: int) -> Codes:
    return np.full(size, code("always"))


class Reading:
    def __init__(
        self, examples: Sequence[Example], lang: str, steps: AttentiveSteps, words: Vocabulary
    ) -> None:
        self._doubt = np.minimum(0, words.reviewlike(examples) - _PLAINLY_REVIEW)
        """Log odds against any target in a sentence that may be of no review."""
        self.examples = examples
        self.batch = Batch([example.sentence for example in examples], lang, words)
        self.network = Network(steps, self.batch)
        self._sentences = self.network.sentences()
        self.mentions = expit(self._sentences.scores[:, 1] + _LEANING)
        """By sentence, the chance that it is of the kind in which MAMS marks what is only mentioned."""

    def implicit(self) -> Question:
        odds, state = self._sentences
        has_words = np.logical_or.reduceat(self.batch.upos != code("PUNCT"), self.batch.firsts)
        chances = has_words * expit(odds[:, 0] + self._doubt)
        return Question(_yes_or_no(chances), lambda: (_constant(len(odds))[:, None], state))

    def terms(self, terms: Terms) -> Question:
        batch, first, last, head, features = self.batch, terms.first, terms.last, terms.head, terms.features()
        odds, state = self.network.terms(terms, features)
        mentions, doubt = self.mentions[batch.sentence[first]], self._doubt[batch.sentence[first]]
        mixed = mentions * expit(odds[:, MENTIONS]) + (1 - mentions) * expit(odds[:, SCHEME] + doubt)

        def evidence() -> tuple[Codes, Scores]:
            # Most candidates are hopeless, and their numbers would only take time.
            rows = np.flatnonzero((mixed > _HOPELESS) | (first == last) & batch.has(batch.upos, "NOUN")[head])
            meanings = self.network.meanings[batch.kind[head[rows]]]
            known = np.column_stack([state[rows], 9 * meanings, 2 * odds[rows].clip(-8, 8)])
            numbers = np.zeros((len(head), known.shape[1]), np.float32)
            numbers[rows] = known
            return np.column_stack([features, terms.particulars(mixed)]), numbers

        return Question(_yes_or_no(mixed), evidence)

    def traits(self, terms: Terms) -> Scores:
        """A few numbers on each term and its sentence."""
        batch, first, head = self.batch, terms.first, terms.head
        judging = np.bincount(batch.sentence, abs(batch.grade))
        sentences = np.column_stack([self._sentences.scores, self._doubt, batch.lengths, judging])
        words = table(
            batch.termhood, batch.depth, batch.repeat, batch.shape % 2, batch.has(batch.upos, "PROPN")
        )
        home = batch.sentence[first]
        columns = sentences[home], words[head], terms.last - first, first - batch.firsts[home]
        return np.column_stack(columns).astype(np.float32)

    def about(self, targets: Targets) -> "Inquiry":
        return Inquiry(self, targets, self.mentions[self.batch.sentence[targets.head]])


class Inquiry:
    """Questions about some targets."""

    def __init__(self, reading: Reading, targets: Targets, mentions: Scores) -> None:
        self._reading, self._targets, self._mentions = reading, targets, mentions
        self.views = Views(reading.batch, targets)
        self._seen = reading.network.views(self.views)

    def categories(self) -> tuple[Question, Question]:
        """Which is a target's category, and whether it has a second one."""
        batch, network, targets = self._reading.batch, self._reading.network, self._targets
        scores, state = network.categories(self.views, self._seen)
        several, scores = expit(scores[:, -1]), scores[:, :-1]
        second, best = np.sort(softmax(scores, axis=1), axis=1)[:, -2:].T
        unsure = np.flatnonzero((best < UNSURE) & (targets.implicit | (second >= CLOSE * best)))
        roles, antecedents = encoded(contexts(self._reading.examples, batch, targets, unsure), batch)
        shares = softmax(scores + network.context(roles, antecedents)[:, :-1], axis=1)

        def evidence() -> tuple[Codes, Scores]:
            head, explicit = targets.head, ~targets.implicit
            codes = table(
                _constant(len(head)),
                cross("starter", shares.argmax(axis=1)),
                cross("starter implicit", shares.argmax(axis=1), explicit),
                cross("head", batch.lemma[head], explicit),
                explicit * cross("term", batch.lemma[targets.first], batch.lemma[targets.last]),
            )
            names = np.where(explicit[:, None], batch.shared[batch.kind[head]], antecedents)
            return np.column_stack([codes, roles, self._nearest_words()]), np.column_stack([state, 2 * names])

        return Question(shares, evidence), Question(_yes_or_no(several), evidence)

    def _nearest_words(self, count: int = 5) -> Codes:
        """For each target, the content words that are closest to it in the tree."""
        batch, views = self._reading.batch, self.views
        useful = batch.has(batch.upos, "ADJ", "NOUN", "VERB", "ADV")[views.word] & ~views.inside
        order = np.lexsort(
            (abs(views.word - views.verb), views.paths.ups + views.paths.downs, ~useful, views.owner)
        )
        codes = (useful * cross("near", batch.lemma[views.word]))[order]
        ranks = np.arange(count)
        return np.where(
            ranks < views.lengths[:, None], codes.take(views.firsts[:, None] + ranks, mode="clip"), 0
        )

    def opinions(self, owners: Codes, categories: Codes) -> tuple[Question, Question, Question]:
        """For targets under the starter's categories: their polarity, then each word's tag and polarity."""
        batch, views = self._reading.batch, self.views
        tagged, judged = self._reading.network.opinions(views, self._seen, owners, categories)
        by_convention = softmax(judged.scores, axis=2)
        mentions = self._mentions[owners, None]
        shares = mentions * by_convention[:, MENTIONS] + (1 - mentions) * by_convention[:, SCHEME]
        tags, grades = (softmax(part, axis=1) for part in np.split(tagged.scores, [len(TAGS)], axis=1))

        def of_targets() -> tuple[Codes, Scores]:
            codes = np.column_stack([_constant(len(owners)), self._nearest_words()[owners]])
            # The words of the whole sentence tell of judgements that the starter has never met.
            gist = np.add.reduceat(batch.shared[batch.kind], batch.firsts) / batch.lengths[:, None] ** 0.5
            homes, opinions = (
                batch.sentence[self._targets.head[owners]],
                by_convention.reshape(len(owners), -1),
            )
            return codes, np.column_stack([judged.state, 2 * opinions, 4.5 * gist[homes]])

        def of_words() -> tuple[Codes, Scores]:
            _, rows = runs(views.firsts[owners], views.lengths[owners])
            words, best = views.word[rows], tags.argmax(axis=1)
            codes = table(
                cross("starter", best),
                cross("starter polarity", grades.argmax(axis=1)),
                cross("word", batch.lemma[words]),
                cross("class", best, batch.upos[words], batch.rel[words]),
                cross("class before", best, batch.upos[words], batch.beside(batch.upos, words, -1)),
                cross("word before", best, batch.beside(batch.lemma, words, -1)),
            )
            return codes, np.zeros((len(rows), 0), np.float32)

        return Question(shares, of_targets), Question(tags, of_words), Question(grades, of_words)
