"""One label out of several for each instance: what every learner here comes down to."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import softmax

from annotator.core.items import Ranking
from annotator.core.progress import Progress, silent
from annotator.learning.codes import Codes, as_hashed
from annotator.learning.linear import Linear, Scores, fit_linear, rankings

MOST_LEARNT = 60
"""Labels, the most used. Time and memory grow with their number."""
NONE = "(none)"
"""In TiMBL vectors, the class of what nobody marked."""
_LARGE = 20_000


def learnable(labels: Iterable[str]) -> list[str]:
    return sorted(label for label, _ in Counter(labels).most_common(MOST_LEARNT))


def fit(
    features: Codes, numbers: Scores, targets: Codes, count: int, penalty: float, progress: Progress = silent
) -> Linear:
    start, min_count = np.zeros((len(targets), count), np.float32), 1 + (len(targets) > _LARGE)
    return fit_linear(
        as_hashed(features),
        targets,
        start,
        numbers=numbers,
        penalty=penalty,
        min_count=min_count,
        progress=progress,
    )


def chances(model: Linear, features: Codes, numbers: Scores) -> Scores:
    return np.asarray(softmax(model.scores(as_hashed(features), numbers), axis=1), np.float32)


def offers(shares: Scores, labels: Sequence[str], least: float) -> list[tuple[int, Ranking]]:
    """The instances that are likely enough to be anything, the likeliest first. Column 0 is for nothing."""
    likely = np.flatnonzero(1 - shares[:, 0] > least) if labels else np.zeros(0, np.int64)
    likely = likely[np.argsort(shares[likely, 0], kind="stable")]
    return list(zip(likely.tolist(), rankings(shares[likely, 1:], labels), strict=True))
