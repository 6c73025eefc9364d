"""A linear model that picks one option out of a varying number, starting from another model's scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.core.progress import Progress, silent
from annotator.learning.codes import Codes, as_hashed, normalise_runs
from annotator.learning.descent import descend
from annotator.learning.features import frequent, restrict
from annotator.learning.linear import Linear, Scores

_ITERATIONS = 60
_HOPELESS = -1e4
_STEADY = 16
"""A squared z-score."""


class Choices(NamedTuple):
    """Runs of options laid end to end. Any right option will do; a run without one teaches nothing."""

    features: Codes
    start: Scores
    right: NDArray[np.bool_]
    lengths: Codes


def rank_scores(ranker: Linear, features: Codes) -> Scores:
    return ranker.scores(as_hashed(features))[:, 0]


def fit_ranker(
    batches: Sequence[Choices],
    penalty: float,
    progress: Progress = silent,
    paces: tuple[float, float] = (1, 1),
) -> Linear:
    """`paces`: how fast a feature learns if it departs from the start too steadily for chance, and if not."""
    if not any(batch.right.any() for batch in batches):
        return Linear.blank(1)
    features, start, right, lengths = (np.concatenate(column) for column in zip(*batches, strict=True))
    answered = np.logical_or.reduceat(right, np.cumsum(lengths) - lengths)
    kept = np.repeat(answered, lengths)
    features, start, right, lengths = features[kept], start[kept], right[kept], lengths[answered]
    hashed = as_hashed(features)
    codes = frequent(hashed)
    matrix = restrict(hashed, codes)

    def compare(scores: Scores) -> tuple[float, Scores, Scores]:
        """The loss, each option's probability, and what that should be."""
        logs = normalise_runs(scores, lengths)
        wanted = normalise_runs(np.where(right, logs, np.float32(_HOPELESS)), lengths)
        shares = np.exp(wanted)
        return float((shares * (wanted - logs)).sum(dtype=np.float64)), np.exp(logs), shares

    _, chances, shares = compare(start)
    departure = (matrix.T @ (chances - shares)) ** 2 / (1 + matrix.T @ (chances * (1 - chances)))
    pace = np.where(departure > _STEADY, *paces).astype(np.float32)

    def loss(weights: Scores) -> tuple[float, Scores]:
        value, chances, shares = compare(start + matrix @ (pace * weights))
        gradient = pace * (matrix.T @ (chances - shares)) + penalty * weights
        return value + penalty / 2 * float(weights @ weights), gradient.astype(np.float32)

    return Linear(codes, (pace * descend(loss, len(codes), _ITERATIONS, progress))[:, None])
