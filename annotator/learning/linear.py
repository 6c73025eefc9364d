"""Softmax regression that can start from another model's scores.

Starting from scores is how retraining adapts a starter model: it learns only what that one gets
wrong, and the penalty on its weights keeps it from forgetting the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import log_softmax

from annotator.core.items import Ranking
from annotator.core.progress import Progress, silent
from annotator.learning.features import frequent, restrict
from annotator.learning.model import Arrays

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Linear:
    vocabulary: NDArray[np.int32]
    weights: Scores
    """A row for each feature and a column for each label."""

    def scores(self, hashed: csr_matrix) -> Scores:
        return np.asarray(restrict(hashed, self.vocabulary) @ self.weights)

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}.vocabulary": self.vocabulary, f"{name}.weights": self.weights.astype(np.float16)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Linear":
        return cls(arrays[f"{name}.vocabulary"], arrays[f"{name}.weights"].astype(np.float32))


def fit_linear(
    hashed: csr_matrix,
    targets: Sequence[int] | NDArray[np.int_],
    start: Scores,
    *,
    penalty: float = 1.0,
    min_count: int = 1,
    iterations: int = 60,
    progress: Progress = silent,
) -> Linear:
    """Weights whose scores, added to `start` (instances by labels), predict `targets`."""
    vocabulary = frequent(hashed, min_count)
    matrix = restrict(hashed, vocabulary)
    transposed, rows = matrix.T.tocsr(), np.arange(len(targets))
    shape = (len(vocabulary), start.shape[1])
    steps = iter(range(iterations + 1))

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = log_softmax(start + matrix @ flat.reshape(shape).astype(np.float32), axis=1)
        errors = np.exp(logs)
        errors[rows, targets] -= 1
        value = penalty / 2 * flat @ flat - logs[rows, targets].sum(dtype=np.float64)
        return value, (transposed @ errors).ravel() + penalty * flat

    found = minimize(
        loss,
        np.zeros(shape).ravel(),
        jac=True,
        method="L-BFGS-B",
        callback=lambda _: progress("Learning", next(steps) / iterations),
        options={"maxiter": iterations, "maxcor": 5, "ftol": 1e-5},
    )
    return Linear(vocabulary, found.x.reshape(shape).astype(np.float32))


def rankings(probabilities: Scores, labels: Sequence[str], size: int = 5) -> list[Ranking]:
    """The likeliest labels of each row."""
    order = np.argsort(-probabilities, axis=1, kind="stable")[:, :size]
    best = np.take_along_axis(probabilities, order, axis=1).astype(float).round(3)
    return [
        tuple((labels[column], share) for column, share in zip(columns, shares, strict=True))
        for columns, shares in zip(order.tolist(), best.tolist(), strict=True)
    ]
