"""What retraining adds to a starter model: linear weights on top of its log probabilities.

People disagree with any model now and then, and chasing that does harm. So a feature learns slowly,
unless the labels that go with it depart from the starter's too steadily for chance: that is a convention.
On text that is strange to the starter, everything learns faster.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax, xlogy

from annotator.core.progress import Progress
from annotator.learning.codes import Codes, as_hashed
from annotator.learning.features import frequent, restrict
from annotator.learning.linear import Linear, Scores, fit_linear

_FLOOR = 0.001
"""The least probability that a label starts from, so that corrections can overrule the starter."""
_SLOW, _EAGER, _FAST = 0.07, 0.16, 2.0
_STATES, _STRANGE, _FEW = 1.6, 0.15, 100
"""The pace of the network's states; the excess surprise for full pace; the cases that earn half of it."""
_STRAY = 0.12
"""The share of any feature's cases that may get an unexpected label without its meaning anything."""
_SURPRISE = 2.5
"""The log-likelihood ratio from which a broad feature counts as a convention."""
_DETAIL_SURPRISE, _DETAIL = 6.0, 0.25

Summary = Callable[[Scores, Codes], Codes]
"""The few broad features that a convention would go by."""


def fit_correction(
    probabilities: Scores,
    features: Codes,
    targets: Sequence[int],
    columns: int,
    progress: Progress,
    summarise: Summary,
    states: Scores | None = None,
) -> Linear:
    """`columns` counts the starter's labels and any that follow them. `states` are its network's."""
    start, broad = _start(probabilities, columns), summarise(probabilities, features)
    hashed = as_hashed(np.column_stack([features, broad]))
    least = 2 + len(targets) // 1500
    vocabulary = frequent(hashed, least)
    surprise = _surprise(restrict(hashed, vocabulary), np.exp(start), targets)
    strangeness = 0 if states is None else _strangeness(probabilities, start, targets)
    pace = np.select(
        [np.isin(vocabulary, broad) & (surprise > _SURPRISE), surprise > _DETAIL_SURPRISE],
        [_FAST, _DETAIL],
        _SLOW + strangeness * (_EAGER - _SLOW),
    ).astype(np.float32)
    # Under one penalty, a feature with a larger value learns sooner.
    hashed.data[:] = np.append(pace, 0)[np.searchsorted(vocabulary, hashed.indices)]
    fit = partial(fit_linear, hashed, targets, start, min_count=least, iterations=30, progress=progress)
    if states is None:
        return Linear(vocabulary, fit().weights * pace[:, None])
    middle = states.mean(axis=0)
    scale = np.float32(strangeness * _STATES / (1 + np.linalg.norm(states, axis=1).mean()))
    fitted = fit(numbers=scale * (states - middle))
    assert fitted.dense is not None
    dense = scale * np.vstack([fitted.dense, -middle @ fitted.dense])
    return Linear(vocabulary, fitted.weights * pace[:, None], dense)


def correct(
    correction: Linear,
    probabilities: Scores,
    features: Codes,
    summarise: Summary,
    states: Scores | None = None,
) -> Scores:
    hashed = as_hashed(np.column_stack([features, summarise(probabilities, features)]))
    numbers = None if states is None else np.pad(states, ((0, 0), (0, 1)), constant_values=1)
    scores = correction.scores(hashed, numbers)
    return np.asarray(softmax(_start(probabilities, scores.shape[1]) + scores, axis=1))


def _strangeness(probabilities: Scores, start: Scores, targets: Sequence[int]) -> float:
    """From 0 to 1: how much more the labels surprise the starter than it expects, as in a new domain."""
    expected = (probabilities * start[:, : probabilities.shape[1]]).sum(axis=1)
    excess = float((expected - start[np.arange(len(start)), targets]).mean())
    return min(1, max(0, excess / _STRANGE)) * len(start) / (len(start) + _FEW)


def _start(probabilities: Scores, columns: int) -> Scores:
    return np.asarray(np.log(np.pad(probabilities, ((0, 0), (0, columns - probabilities.shape[1]))) + _FLOOR))


def _surprise(matrix: csr_matrix, expected: Scores, targets: Sequence[int]) -> Scores:
    """For each feature, how far its most overrepresented label exceeds what the starter expects."""
    seen = matrix.T @ np.eye(expected.shape[1], dtype=np.float32)[targets]
    due = matrix.T @ (expected + _STRAY)
    return np.asarray(np.where(seen > due, xlogy(seen, seen / due) - seen + due, 0).max(axis=1))
