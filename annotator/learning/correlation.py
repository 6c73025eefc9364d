"""Pearson's r."""

import statistics
from collections.abc import Sequence


def correlation(these: Sequence[float], those: Sequence[float]) -> float | None:
    """None where it is undefined or, on two points, says nothing."""
    if len(these) < 3 or any(max(side) - min(side) < 1e-6 for side in (these, those)):
        return None
    return statistics.correlation(these, those)
