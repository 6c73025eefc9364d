"""Making a confidence the chance that a suggestion is right as it stands (Platt scaling)."""

from collections.abc import Iterable, Sequence
from math import exp, log

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.special import expit

from annotator.core.items import Item
from annotator.learning.verdicts import Verdict

Line = tuple[float, float]
"""A slope and a shift, on log odds."""
Outcomes = Sequence[tuple[float, bool]]
_AS_IS: Line = (1.0, 0.0)
_CAUTION = np.array([8.0, 4.0])
"""The pull towards leaving confidences as they are, which a few dozen cases overcome."""
_EDGE = 0.001


def _odds(share: float) -> float:
    share = min(max(share, _EDGE), 1 - _EDGE)
    return log(share / (1 - share))


def outcomes(verdicts: Iterable[Verdict]) -> list[tuple[float, bool]]:
    return [(each.confidence, each.is_right) for each in verdicts if each.confidence is not None]


def _fit(cases: Outcomes) -> Line:
    from scipy.optimize import minimize  # A quarter of a second, which predicting need not pay.

    inputs = np.array([(_odds(confidence), 1) for confidence, _ in cases]).reshape(-1, 2)
    right = np.array([is_right for _, is_right in cases], float)

    def loss(line: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, moved = inputs @ line, line - _AS_IS
        value = (np.logaddexp(0, odds) - right * odds).sum() + _CAUTION @ moved**2 / 2
        return value, inputs.T @ (expit(odds) - right) + _CAUTION * moved

    slope, shift = minimize(loss, _AS_IS, jac=True, bounds=[(0.1, 5), (-5, 5)]).x.round(3).tolist()
    return slope, shift


class Calibration(Struct, frozen=True):
    wholes: Line = _AS_IS
    parts: Line = _AS_IS
    """For arguments and expressions."""

    @classmethod
    def fit(cls, verdicts: Sequence[Verdict]) -> "Calibration":
        """The model must not have learnt the work that it was judged on."""
        return cls(*(_fit(outcomes(each for each in verdicts if each.is_part == side)) for side in (0, 1)))

    def apply(self, items: Sequence[Item]) -> list[Item]:
        wholes = {item.id for item in items if item.fragments}
        return [_rescaled(item, self.parts if item.parent in wholes else self.wholes) for item in items]


def _rescaled(item: Item, line: Line) -> Item:
    """A ranking that opens with the confidence follows it, and keeps its order."""
    if not item.suggestion or (old := item.suggestion.confidence) is None or line == _AS_IS:
        return item
    new = min(round(1 / (1 + exp(-line[0] * _odds(old) - line[1])), 3), 1 - _EDGE)
    ranking = item.suggestion.ranking
    if ranking and ranking[0][1] == old and not item.suggestion.polarities:
        scale = min(1, (1 - new) / max(1 - old, _EDGE))
        ranking = ((ranking[0][0], new), *((name, min(round(p * scale, 3), new)) for name, p in ranking[1:]))
    return replace(item, suggestion=replace(item.suggestion, confidence=new, ranking=ranking))


def calibration_error(cases: Outcomes) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, in ten equal bands."""
    gaps = [0.0] * 10
    for confidence, is_right in cases:
        gaps[min(int(confidence * 10), 9)] += confidence - is_right
    return sum(map(abs, gaps)) / max(1, len(cases))
