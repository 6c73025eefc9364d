"""What retraining adds to the starter model: linear weights for the segments, the cuts and the labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.progress import Progress, stage
from annotator.layers.discourse.features import CUES
from annotator.learning.codes import Codes, cross
from annotator.learning.correction import correct, fit_correction
from annotator.learning.linear import Linear, Scores
from annotator.learning.model import Arrays
from annotator.learning.ranking import Choices, fit_ranker

_PENALTY = 12.0


class Labelled(NamedTuple):
    """The starter's probabilities, the features, and the right columns."""

    shares: Scores
    features: Codes
    targets: Codes


class Correction(NamedTuple):
    opens: Linear
    cuts: Linear
    labels: Linear

    @classmethod
    def fit(
        cls,
        words: Sequence[Labelled],
        cuts: Sequence[Choices],
        labels: Sequence[Labelled],
        columns: int,
        progress: Progress,
    ) -> "Correction":
        return cls(
            _fit(words, 2, stage(progress, 0, 0.5)),
            fit_ranker(cuts, _PENALTY, stage(progress, 0.5, 0.7)),
            _fit(labels, columns, stage(progress, 0.7, 1)),
        )

    def to_arrays(self) -> Arrays:
        return {
            key: array
            for name, part in zip(self._fields, self, strict=True)
            for key, array in part.to_arrays(name).items()
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Correction":
        return cls(*(Linear.from_arrays(arrays, name) for name in cls._fields))


def corrected(weights: Linear, shares: Scores, features: Codes) -> Scores:
    return correct(weights, shares, features, _broad)


def _fit(batches: Sequence[Labelled], columns: int, progress: Progress) -> Linear:
    if not any(len(batch.targets) for batch in batches):
        return Linear.blank(columns)
    shares, features, targets = (np.concatenate(column) for column in zip(*batches, strict=True))
    return fit_correction(shares, features, targets.tolist(), columns, progress, _broad)


def _broad(shares: Scores, features: Codes) -> Codes:
    """The starter's choice, alone and with the cues that a convention would go by, which come first."""
    best = shares.argmax(axis=1)
    return np.column_stack([cross("best", best), cross("best with", best[:, None], features[:, :CUES])])
