"""Suggests targets with their categories and polarity, and the opinion expressions about them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress

import numpy as np
from msgspec.structs import replace

from annotator.core.documents import Example
from annotator.core.items import Item, Ranking, Suggestion, suggest
from annotator.core.opinions import MERGED
from annotator.core.progress import Progress, stage
from annotator.core.vectors import Vector
from annotator.layers import load_starter
from annotator.layers.aspects import decoding
from annotator.layers.aspects.adaptation import Adaptation, Lesson, category_labels, learn
from annotator.layers.aspects.decoding import Expression, Verdict
from annotator.layers.aspects.features import Run, Targets, Terms
from annotator.layers.aspects.isolation import isolated
from annotator.layers.aspects.network import AttentiveSteps
from annotator.layers.aspects.reading import Reading
from annotator.layers.aspects.spotting import Candidates
from annotator.layers.aspects.vectors import NAMES, category_vectors, words_in_bag
from annotator.layers.aspects.vocabulary import Vocabulary, installed_polarities
from annotator.layers.roles.marks import batches
from annotator.learning.linear import rankings
from annotator.learning.model import Model
from annotator.learning.reuse import reused

REVIEW = 1.25
"""The least evidence of a review for which a sentence is read at all."""
_OVERLOOKED = 0.01
"""The share of the user's own sentences with targets that may fall short of a retrained model's least."""


class Predictor:
    feature_names: Sequence[str] = NAMES
    hashed_words = staticmethod(words_in_bag)

    def __init__(self, lang: str, adaptation: Model | None = None, starter: Model | None = None) -> None:
        """A recipe may pass a `starter` of its own, to try it out."""
        self._starter = starter = starter or load_starter("aspects", lang)
        self.lang, self.name = lang, (adaptation or starter).name
        self._labels: list[str] = starter.settings["labels"]
        self._steps = AttentiveSteps(starter.arrays)
        self._adaptation = Adaptation(self._labels, adaptation)
        self._least: float = adaptation.settings["review"] if adaptation else REVIEW
        self._words = Vocabulary(starter.arrays, installed_polarities(lang))

    def _vocabulary(self) -> Vocabulary:
        """A lexicon may have been installed since the last call."""
        if (installed := installed_polarities(self.lang)) is not self._words.installed:
            self._words = Vocabulary(self._starter.arrays, installed)
        return self._words

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        words = self._vocabulary()
        read = (words.reviewlike(examples) >= self._least).tolist()
        readings = (
            Reading(some, self.lang, self._steps, words) for some in batches([*compress(examples, read)])
        )
        found = (items for reading in readings for items in self._suggest(reading))
        return [next(found) if is_read else [] for is_read in read]

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        words, groups = self._vocabulary(), list(batches(examples))

        def read(some: list[Example]) -> Lesson:
            return Lesson(Reading(some, self.lang, self._steps, words), self._labels)

        def lessons() -> Iterator[Lesson]:
            for number, some in enumerate(groups):
                progress("Reading", 0.5 * number / len(groups))
                yield reused(Lesson, some, partial(read, some))

        used = (item.label for example in examples for item in example.items if not item.parent)
        labels = category_labels(self._labels, used)
        arrays = learn(list(lessons()), self._labels, labels, stage(progress, 0.5, 1))
        evidence = words.reviewlike([example for example in examples if example.items])
        least = min(REVIEW, float(np.quantile(evidence, _OVERLOOKED)) - 0.5) if len(evidence) else REVIEW
        return Model(name, {"labels": labels, "review": least}, arrays)

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        for some in batches(examples):
            yield from category_vectors(some, self.lang, self._vocabulary())

    def _find_targets(self, reading: Reading) -> dict[Run, float]:
        """Places in the order of the text, each with its probability."""
        batch, terms, answer = reading.batch, Terms(reading.batch), self._adaptation.answer
        if spotter := self._adaptation.spotter:
            chances = spotter.chances(Candidates(reading, terms))
            rows = decoding.likely_terms(terms, chances, decoding.LIKELY_RETRAINED_TERM)
            found = decoding.placed(terms, chances, rows)
        else:
            found = decoding.starter_terms(reading, terms)
        chances = answer("implicit", reading.implicit())[:, 1]
        for row in np.flatnonzero(chances > decoding.LIKELY_IMPLICIT):
            first = int(batch.firsts[row])
            found[first, first + int(batch.lengths[row]) - 1, True] = float(chances[row])
        return dict(sorted(found.items()))

    def _judge(self, reading: Reading, places: list[Run]) -> list[list[Verdict]]:
        """For each target. It has several if its opinion expressions speak of different categories."""
        answer, labels, rows = self._adaptation.answer, self._adaptation.labels, np.arange(len(places))
        inquiry = reading.about(Targets.of(reading.batch, places))
        which, several = inquiry.categories()
        questions = inquiry.opinions(rows, which.shares.argmax(axis=1))
        polarity, tags, grades = map(answer, ("polarity", "tags", "grades"), questions)
        parts = decoding.expressions(tags, grades, inquiry.views)
        ranked = rankings(answer("categories", which), labels), rankings(polarity, MERGED)
        verdicts = [[Verdict(*each)] for each in zip(*ranked, parts, strict=True)]
        possible = np.flatnonzero(answer("several", several)[:, 1] > decoding.POSSIBLE_SECOND).tolist()
        if mixed := [row for row in possible if len(parts[row]) > 1]:
            spoken_of = iter(self._spoken_of(reading, [(places[row], parts[row]) for row in mixed]))
            for row in mixed:
                each = decoding.divided(parts[row], [next(spoken_of) for _ in parts[row]])
                if len(each) > 1 and all(verdict.categories[0][0] for verdict in each):
                    verdicts[row] = each
        return verdicts

    def _spoken_of(self, reading: Reading, targets: Sequence[tuple[Run, list[Expression]]]) -> list[Ranking]:
        """The categories of each expression of each target, as if it were the only one."""
        examples, places, offset = [], [], 0
        for (first, last, implicit), expressions in targets:
            home = reading.batch.sentence[first]
            start = int(reading.batch.firsts[home])
            term = range(0) if implicit else range(first - start, last + 1 - start)
            all_words = [word - start for words, _ in expressions for word in words]
            for words, _ in expressions:
                example, kept = isolated(
                    reading.examples[home], term, [word - start for word in words], all_words
                )
                low, size = (kept.index(term[0]), len(term)) if term else (0, len(kept))
                examples.append(example)
                places.append((offset + low, offset + low + size - 1, implicit))
                offset += len(kept)
        again = Reading(examples, self.lang, self._steps, self._words)
        which, _ = again.about(Targets.of(again.batch, places)).categories()
        return rankings(self._adaptation.answer("categories", which), self._adaptation.labels)

    def _suggest(self, reading: Reading) -> list[list[Item]]:
        found: list[list[Item]] = [[] for _ in reading.examples]
        if not (chances := self._find_targets(reading)):
            return found
        batch = reading.batch
        for place, verdicts in zip(chances, self._judge(reading, [*chances]), strict=True):
            first, last, implicit = place
            for categories, polarities, expressions in verdicts:
                values = {"polarity": polarities[0][0]} | ({"implicit": True} if implicit else {})
                category = categories[0][1] if self._adaptation.knows_categories else 1
                confidence = round(chances[place] * polarities[0][1] * category, 3)
                target = replace(
                    suggest(batch.fragments(range(first, last + 1)), categories, self.name, values=values),
                    suggestion=Suggestion(self.name, confidence, categories, polarities=polarities),
                )
                parts = (
                    suggest(batch.fragments(words), ranking, self.name, parent=target.id)
                    for words, ranking in expressions
                )
                found[batch.sentence[first]] += [target, *parts]
        return found
