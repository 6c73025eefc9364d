"""What retraining adds to the starter model: linear weights on top of its log probabilities.

People disagree with any model now and then, and chasing that does harm. So a feature learns slowly,
unless the labels that go with it depart from the starter's too steadily for chance: that is a convention.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax, xlogy

from annotator.core.progress import Progress
from annotator.layers.signs.features import NAMES, has_value
from annotator.layers.signs.finder import MARKS, WORDS
from annotator.learning.codes import Codes, as_hashed, cross
from annotator.learning.features import frequent, restrict
from annotator.learning.linear import Linear, Scores, fit_linear

_FLOOR = 0.001
"""The least probability that a label starts from, so that corrections can overrule the starter."""
_SLOW, _FAST = 0.07, 2.0
_STRAY = 0.12
"""The share of any feature's signs that may get an unexpected label without its meaning anything."""
_SURPRISE = 2.5
"""The log-likelihood ratio from which a broad feature counts as a convention."""
_DETAIL_SURPRISE, _DETAIL = 6.0, 0.25

Summary = Callable[[Scores, Codes], Codes]
"""The few broad features that a convention would go by."""


def _broad(probabilities: Scores, features: Codes) -> Codes:
    """The starter's choice, alone and with the sign. It has none for the mark of a split pair."""
    is_half = has_value(features, "sign", MARKS) & has_value(features, "right_length", ["0"])
    is_half &= has_value(features, "word+1", WORDS["en"] | WORDS["nl"])
    best = np.where(is_half, -1, probabilities.argmax(axis=1))
    return np.column_stack([cross("best", best), cross("best form", best, features[:, NAMES.index("sign")])])


def fit_correction(
    probabilities: Scores,
    features: Codes,
    targets: Sequence[int],
    columns: int,
    progress: Progress,
    summarise: Summary = _broad,
) -> Linear:
    """`columns` counts the starter's labels and any that follow them."""
    start, broad = _start(probabilities, columns), summarise(probabilities, features)
    hashed = as_hashed(np.column_stack([features, broad]))
    least = 2 + len(targets) // 1500
    vocabulary = frequent(hashed, least)
    surprise = _surprise(restrict(hashed, vocabulary), np.exp(start), targets)
    pace = np.select(
        [np.isin(vocabulary, broad) & (surprise > _SURPRISE), surprise > _DETAIL_SURPRISE],
        [_FAST, _DETAIL],
        _SLOW,
    ).astype(np.float32)
    # Under one penalty, a feature with a larger value learns sooner.
    hashed.data[:] = np.append(pace, 0)[np.searchsorted(vocabulary, hashed.indices)]
    fitted = fit_linear(hashed, targets, start, min_count=least, iterations=30, progress=progress)
    return Linear(vocabulary, fitted.weights * pace[:, None])


def correct(
    correction: Linear, probabilities: Scores, features: Codes, summarise: Summary = _broad
) -> Scores:
    scores = correction.scores(as_hashed(np.column_stack([features, summarise(probabilities, features)])))
    return np.asarray(softmax(_start(probabilities, scores.shape[1]) + scores, axis=1))


def _start(probabilities: Scores, columns: int) -> Scores:
    return np.asarray(np.log(np.pad(probabilities, ((0, 0), (0, columns - probabilities.shape[1]))) + _FLOOR))


def _surprise(matrix: csr_matrix, expected: Scores, targets: Sequence[int]) -> Scores:
    """For each feature, how far its most overrepresented label exceeds what the starter expects."""
    seen = matrix.T @ np.eye(expected.shape[1], dtype=np.float32)[targets]
    due = matrix.T @ (expected + _STRAY)
    return np.asarray(np.where(seen > due, xlogy(seen, seen / due) - seen + due, 0).max(axis=1))
