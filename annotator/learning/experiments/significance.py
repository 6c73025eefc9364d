"""Intervals and paired tests by the bootstrap. It draws whole groups, since a text's sentences are alike."""

from collections.abc import Callable, Sequence

import numpy as np

from annotator.learning.experiments.plans import Difference
from annotator.learning.experiments.task import Counts, Indices

SAMPLES = 3000
_AT_ONCE = 100


def f_measure(sums: Counts) -> Counts:
    """F1, precision and recall, from rows of measures by (right, predicted, right, gold); their mean."""
    precision, recall = (sums[..., at] / np.maximum(sums[..., at + 1], 1) for at in (0, 2))
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return np.asarray(np.stack([f1, precision, recall], axis=-1).mean(axis=-2))


class Estimate:
    """A score with its resampled values. Two with the same groups and seed are drawn in pairs."""

    def __init__(
        self, counts: Counts, groups: Indices, measure: Callable[[Counts], Counts], seed: int
    ) -> None:
        size = int(groups.max()) + 1
        self._sums = np.zeros((size, *counts.shape[1:]))
        np.add.at(self._sums, groups, counts)
        self.score, self.precision, self.recall = measure(self._sums.sum(axis=0)[None])[0].tolist()
        random, drawn = np.random.default_rng(seed), []
        for _ in range(SAMPLES // _AT_ONCE):
            picks = random.integers(size, size=(_AT_ONCE, size)) + size * np.arange(_AT_ONCE)[:, None]
            times = np.bincount(picks.ravel(), minlength=_AT_ONCE * size).reshape(_AT_ONCE, size)
            drawn.append(measure(np.tensordot(times, self._sums, 1))[:, 0])
        self._drawn = np.concatenate(drawn)
        self.low, self.high = _interval(self._drawn)

    def against(self, other: "Estimate", name: str) -> Difference:
        gains = self._drawn - other._drawn
        rarer = min(int((gains <= 1e-12).sum()), int((gains >= -1e-12).sum()))
        # The bootstrap is too sure on a few groups: all of n fall one way by chance once in 2^(n-1).
        differing = int((self._sums != other._sums).reshape(len(self._sums), -1).any(axis=1).sum())
        p = max(2 * (rarer + 1) / (SAMPLES + 1), 0.5 ** (differing - 1))
        return Difference(name, self.score - other.score, *_interval(gains), min(1.0, p))


def _interval(values: Counts) -> tuple[float, float]:
    low, high = np.quantile(values, [0.025, 0.975]).tolist()
    return low, high


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them stays at the level of one."""
    order = np.argsort(p_values, kind="stable")
    raised = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [float(p) for p in np.minimum(raised, 1)[np.argsort(order)]]
