"""Softmax regression by AdaGrad on small batches, for a model of many instances that starts from nothing.

Common and rare features then need very different steps: sixty passes of L-BFGS got less far than four here.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from annotator.core.progress import Progress, silent
from annotator.learning.features import frequent, restrict
from annotator.learning.linear import Linear, Scores

_STRIDE, _FASTEST, _CAUTION = 8.0, 0.5, 0.3
"""An instance's features share one stride, since a step of each adds to the same scores."""
_PASSES, _FEWEST_STEPS, _BATCH = 4, 120, 2048


class _Batch(NamedTuple):
    features: NDArray[np.intp]
    """The only weights that it touches."""
    matrix: csr_matrix
    targets: NDArray[np.intp]
    penalties: Scores
    """Each feature's share, so that one pass applies the penalty once."""


def _batches(matrix: csr_matrix, targets: NDArray[np.intp], penalty: float) -> list[_Batch]:
    order, totals = np.random.default_rng(0).permutation(len(targets)), np.bincount(matrix.indices)
    batches = []
    for rows in np.array_split(order, -(-len(order) // _BATCH)):
        part = matrix[rows]
        features, columns, counts = np.unique(part.indices, return_inverse=True, return_counts=True)
        own = csr_matrix((part.data, columns, part.indptr), shape=(len(rows), len(features)))
        shares = (penalty * counts / totals[features]).astype(np.float32)
        batches.append(_Batch(features, own, targets[rows], shares[:, None]))
    return batches


def fit_from_nothing(
    hashed: csr_matrix,
    targets: NDArray[np.intp],
    prior: Scores,
    *,
    penalty: float,
    min_count: int,
    progress: Progress = silent,
) -> Linear:
    """Weights whose scores, added to each label's `prior`, predict `targets`. The same data give the same."""
    vocabulary = frequent(hashed, min_count)
    batches = _batches(restrict(hashed, vocabulary), targets, penalty)
    weights = np.zeros((len(vocabulary), len(prior)), np.float32)
    squares = np.full_like(weights, _CAUTION)
    passes = max(_PASSES, _FEWEST_STEPS // len(batches))
    rate = min(_FASTEST, _STRIDE * len(targets) / max(1, hashed.nnz))
    for number, (features, matrix, wanted, penalties) in enumerate(batches * passes):
        progress("Learning", number / (len(batches) * passes))
        own = weights[features]
        scores = matrix @ own + prior
        errors = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors /= errors.sum(axis=1, keepdims=True)
        errors[np.arange(len(wanted)), wanted] -= 1
        gradient = matrix.T @ errors
        squares[features] = seen = squares[features] + gradient**2
        rates = rate / np.sqrt(seen)
        # To divide by the penalty, rather than subtract it, is stable however large it is.
        weights[features] = (own - rates * gradient) / (1 + rates * penalties)
    return Linear(vocabulary, weights)
