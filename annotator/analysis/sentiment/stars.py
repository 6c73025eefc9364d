"""From a score between -1.5 and 1.5 to one to five stars."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import combinations

UNTRAINED = (-1.0, -0.3, 0.3, 1.0)
WIDEST = 1.5
_STEPS = [step / 10 for step in range(-14, 15)]


def stars(score: float, boundaries: Sequence[float] = UNTRAINED) -> int:
    return 1 + bisect_right(boundaries, score)


def fit_boundaries(scores: Sequence[float], wanted: Sequence[int]) -> tuple[tuple[float, ...], int]:
    """The first of the rising steps that get the fewest texts wrong, and how many that is."""
    pairs = list(zip(scores, wanted, strict=True))
    below = {
        rating: {step: sum(own == rating and score < step for score, own in pairs) for step in _STEPS}
        for rating in range(1, 6)
    }

    def right(steps: tuple[float, ...]) -> int:
        moved = (below[rating][step] - below[rating + 1][step] for rating, step in enumerate(steps, 1))
        return sum(moved) + fives

    fives = sum(own == 5 for own in wanted)
    best = max(combinations(_STEPS, 4), key=right)
    return best, len(pairs) - right(best)
