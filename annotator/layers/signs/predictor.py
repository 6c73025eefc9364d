"""Suggests signs and their classes, and learns from people's corrections."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from annotator.core.documents import Example
from annotator.core.items import Item, Ranking, suggest
from annotator.core.progress import Progress, stage
from annotator.core.sentences import Token
from annotator.core.vectors import Vector
from annotator.layers.signs.features import NAMES, Description, has_value
from annotator.layers.signs.finder import MARKS, WORDS, Sign
from annotator.layers.signs.habits import Habits, marked
from annotator.layers.signs.starter import sign_starter
from annotator.learning.codes import Codes, cross
from annotator.learning.correction import correct, fit_correction
from annotator.learning.linear import Linear, Scores, rankings
from annotator.learning.model import Model
from annotator.learning.reuse import reused

_RANKED = 9
_CHUNK = 256
"""Sentences that the network reads at once."""

_Found = Sequence[tuple[Sequence[Token], Sequence[Sign]]]


class _Evidence(NamedTuple):
    """What the starter model makes of signs, a row each."""

    probabilities: Scores
    features: Codes
    states: Scores


class Predictor:
    feature_names: Sequence[str] = NAMES

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        starter = self._starter = sign_starter(lang)
        self.lang, self.name = lang, (adaptation or starter).name
        self._starter_labels = starter.labels
        self._labels: list[str] = adaptation.settings["labels"] if adaptation else starter.labels
        self._habits = msgspec.convert(adaptation.settings["habits"], Habits) if adaptation else Habits()
        self._correction = Linear.from_arrays(adaptation.arrays, "correction") if adaptation else None

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        found = self._candidates(examples, self._habits)
        ranked: list[tuple[Ranking, bool]] = []
        for evidence in self._read(found):
            probabilities, is_sign = evidence.probabilities, [True] * len(evidence.features)
            if self._correction:
                corrected = correct(
                    self._correction, probabilities, evidence.features, _broad, evidence.states
                )
                probabilities, is_sign = corrected[:, :-1], (corrected[:, -1] < 0.5).tolist()
            ranked += zip(rankings(probabilities, self._labels, _RANKED), is_sign, strict=True)
        verdicts = iter(ranked)
        return [
            [
                suggest((sign.span(tokens),), ranking, self.name)
                for sign, (ranking, is_sign) in zip(signs, verdicts, strict=False)
                if is_sign
            ]
            for tokens, signs in found
        ]

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        habits = Habits.learn(examples, self.lang)
        found = self._candidates(examples, habits)
        given = [
            label
            for example, (_, signs) in zip(examples, found, strict=True)
            for label in _labels_of(example, signs)
        ]
        new = {label for label in given if label is not None} - set(self._starter_labels)
        labels = [*self._starter_labels, *sorted(new)]
        # The last column stands for a candidate that is no sign.
        columns = {label: column for column, label in enumerate([*labels, None])}
        correction = Linear.blank(len(columns))
        if given:
            progress("Reading the sentences", 0)
            evidence, targets = _joined(self._read(found)), [columns[label] for label in given]
            correction = fit_correction(
                *evidence[:2], targets, len(columns), stage(progress, 0.4, 1), _broad, evidence.states
            )
        settings = {"labels": labels, "habits": msgspec.to_builtins(habits)}
        return Model(name, settings, correction.to_arrays("correction"))

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        for example in examples:
            signs = marked(example)
            description = Description(example.sentence.tokens, [sign for sign, _ in signs], self.lang)
            for position, (_, place) in enumerate(signs):
                item = example.items[place]
                yield Vector(description.values(position), item.label, example.sentence, item.fragments)

    def _candidates(self, examples: Sequence[Example], habits: Habits) -> _Found:
        sentences = (example.sentence.tokens for example in examples)
        return [(tokens, habits.candidates(tokens, self.lang)) for tokens in sentences]

    def _read(self, found: _Found) -> Iterator[_Evidence]:
        """A chunk of candidates at a time."""
        with_signs = [(tokens, signs) for tokens, signs in found if signs]
        for first in range(0, len(with_signs), _CHUNK):
            chunk = with_signs[first : first + _CHUNK]
            slots = [reused((_Evidence, *signs), [tokens], list[_Evidence]) for tokens, signs in chunk]
            unread = [at for at, slot in enumerate(slots) if not slot]
            for at, each in zip(unread, self._starter.read([chunk[at] for at in unread]), strict=True):
                slots[at].append(_Evidence(each.probabilities, each.features, each.sign_states))
            yield _joined(slot[0] for slot in slots)


def _broad(probabilities: Scores, features: Codes) -> Codes:
    """The starter's choice, alone and with the sign. It has none for the mark of a split pair."""
    is_half = has_value(features, "sign", MARKS) & has_value(features, "right_length", ["0"])
    is_half &= has_value(features, "word+1", WORDS["en"] | WORDS["nl"])
    best = np.where(is_half, -1, probabilities.argmax(axis=1))
    return np.column_stack([cross("best", best), cross("best form", best, features[:, NAMES.index("sign")])])


def _joined(parts: Iterable[_Evidence]) -> _Evidence:
    return _Evidence(*map(np.concatenate, zip(*parts, strict=True)))


def _labels_of(example: Example, candidates: Sequence[Sign]) -> list[str | None]:
    """None for a candidate that no item stands for. An item on half of a pair stands for the pair."""
    signs = marked(example)
    within = [
        [place for sign, place in signs if each.first <= sign.first and sign.last <= each.last]
        or [place for sign, place in signs if sign.last == each.last]
        for each in candidates
    ]
    return [example.items[places[-1]].label if places else None for places in within]
