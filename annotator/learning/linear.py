"""Softmax regression that can start from another model's scores.

Starting from scores is how retraining adapts a starter model: it learns only what that one gets
wrong, and the penalty on its weights keeps it from forgetting the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from annotator.core.items import Ranking
from annotator.core.progress import Progress, silent
from annotator.learning.descent import descend
from annotator.learning.features import frequent, restrict
from annotator.learning.model import Arrays

Scores = NDArray[np.float32]
_GRAIN = 512


@dataclass(frozen=True)
class Linear:
    vocabulary: NDArray[np.int32]
    weights: Scores
    """A row for each feature and a column for each label."""
    dense: Scores | None = None
    """The same for numeric features, if it has any."""

    @classmethod
    def blank(cls, labels: int) -> "Linear":
        """One that has learnt nothing, and adds nothing to any score."""
        return cls(np.zeros(0, np.int32), np.zeros((0, labels), np.float32))

    def scores(self, hashed: csr_matrix, numbers: Scores | None = None) -> Scores:
        scores = np.asarray(restrict(hashed, self.vocabulary) @ self.weights)
        return scores if self.dense is None or numbers is None else scores + numbers @ self.dense

    def to_arrays(self, name: str) -> Arrays:
        """Most weights are next to nothing, and compress well once they are rounded."""
        weights = (np.round(self.weights * _GRAIN) / _GRAIN + 0.0).astype(np.float16)
        used = weights.any(axis=1)
        dense = {} if self.dense is None else {f"{name}.dense": self.dense}
        return {f"{name}.vocabulary": self.vocabulary[used], f"{name}.weights": weights[used], **dense}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Linear":
        weights = arrays[f"{name}.weights"].astype(np.float32)
        return cls(arrays[f"{name}.vocabulary"], weights, arrays.get(f"{name}.dense"))


def fit_linear(
    hashed: csr_matrix,
    targets: Sequence[int] | NDArray[np.int_],
    start: Scores,
    *,
    numbers: Scores | None = None,
    penalty: float = 1.0,
    min_count: int = 1,
    iterations: int = 60,
    progress: Progress = silent,
) -> Linear:
    """Weights whose scores, added to `start` (instances by labels), predict `targets`."""
    vocabulary = frequent(hashed, min_count)
    matrix, rows = restrict(hashed, vocabulary).astype(np.float32), np.arange(len(targets))
    size, transposed = len(vocabulary), matrix.T.tocsr()
    shape = size + (0 if numbers is None else numbers.shape[1]), start.shape[1]

    def loss(flat: Scores) -> tuple[float, Scores]:
        weights = flat.reshape(shape)
        scores = _times(matrix, weights[:size])
        scores += start if numbers is None else start + numbers @ weights[size:]
        scores -= scores.max(axis=1, keepdims=True)
        right, errors = scores[rows, targets], np.exp(scores, out=scores)
        totals = errors.sum(axis=1)
        errors /= totals[:, None]
        errors[rows, targets] -= 1
        value = penalty / 2 * float(flat @ flat) + float((np.log(totals) - right).sum(dtype=np.float64))
        gradient = np.float32(penalty) * weights
        gradient[:size] += _times(transposed, errors)
        if numbers is not None:
            gradient[size:] += numbers.T @ errors
        return value, gradient.ravel()

    found = descend(loss, shape[0] * shape[1], iterations, progress).reshape(shape)
    return Linear(vocabulary, found[:size], None if numbers is None else found[size:])


def _times(matrix: csr_matrix, columns: Scores) -> Scores:
    """Weights and errors sum to zero in each row, so of two columns one will do, at a third of the cost."""
    if columns.shape[1] == 2:
        return np.outer(matrix @ columns[:, 1], np.array([-1, 1], np.float32))
    return np.asarray(matrix @ columns)


def rankings(probabilities: Scores, labels: Sequence[str], size: int = 5) -> list[Ranking]:
    """The likeliest labels of each row."""
    order = np.argsort(-probabilities, axis=1, kind="stable")[:, :size]
    best = np.take_along_axis(probabilities, order, axis=1).astype(float).round(3)
    return [
        tuple((labels[column], share) for column, share in zip(columns, shares, strict=True))
        for columns, shares in zip(order.tolist(), best.tolist(), strict=True)
    ]
