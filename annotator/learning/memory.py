"""IB1, the memory-based learner of TiMBL (Daelemans, Zavrel, van der Sloot and van den Bosch).

It stores every instance and lets those at the k nearest distances vote.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from annotator.core.progress import Progress, silent
from annotator.learning.memory_options import MemoryOptions
from annotator.learning.symbols import Symbols

Reals = NDArray[np.float64]
_STEPS = 2**23
"""Distances are counted in whole steps, which float32 adds exactly: a tie must not depend on rounding."""
_BLOCK = 64
"""Queries that are compared with the memory at once."""
_BANDS = 256
_EPSILON = np.finfo(float).eps


class Neighbours(NamedTuple):
    """Of several queries, ordered by query and then by distance."""

    query: NDArray[np.intp]
    stored: NDArray[np.intp]
    distance: Reals
    rank: NDArray[np.intp]
    """0 for the nearest distance, 1 for the next."""


class Verdicts(NamedTuple):
    labels: Symbols
    reach: NDArray[np.intp]
    """How many distances voted: k, or one more where that settled a tie."""


def _entropy(counts: NDArray[np.int64], total: int) -> float:
    shares = counts[counts > 0] / total
    return float(-shares @ np.log2(shares))


def feature_weight(table: NDArray[np.int64], weighting: str) -> float:
    """From how often each value (row) occurs with each label (column)."""
    if weighting == "none":
        return 1.0
    total, values, labels = int(table.sum()), table.sum(axis=1), table.sum(axis=0)
    if len(values) < 2 or len(labels) < 2:
        return 0.0
    if weighting in ("chi-square", "shared-variance"):
        expected = np.outer(values, labels) / total
        chi = float(((table - expected) ** 2 / expected).sum())
        return chi if weighting == "chi-square" else chi / (total * (min(table.shape) - 1))
    split = _entropy(values, total)
    gain = max(0.0, _entropy(labels, total) + split - _entropy(table.ravel(), total))
    return gain / split if weighting == "gain-ratio" else gain


class _Feature:
    """The stored values of a feature, numbered from the commonest."""

    def __init__(self, values: Symbols, labels: NDArray[np.intp], options: MemoryOptions) -> None:
        counts = np.bincount(values)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        self.size = len(order)
        self._numbers = np.full(len(counts) + 1, -1)
        self._numbers[order] = np.arange(self.size)
        self.stored, kinds = self._numbers[values], labels.max() + 1
        table = np.bincount(self.stored * kinds + labels, minlength=self.size * kinds).reshape(-1, kinds)
        self.weight = feature_weight(table, options.weighting)
        self._shares = table / table.sum(axis=1, keepdims=True)

    def numbered(self, values: Symbols) -> NDArray[np.intp]:
        """-1 for a value that was never stored."""
        return self._numbers[np.minimum(values, len(self._numbers) - 1)]

    def value_differences(self, numbers: NDArray[np.intp], steps: float) -> NDArray[np.float32]:
        """MVDM: how differently each stored value (row) and each of these are spread over the labels."""
        from scipy.spatial.distance import cdist

        distinct, places = np.unique(numbers, return_inverse=True)
        differences = cdist(self._shares, self._shares[distinct], "cityblock") / 2
        differences[:, distinct < 0] = 1
        return np.asarray(np.rint(differences * steps), np.float32)[:, places]


class Memory:
    def __init__(self, values: Symbols, labels: Symbols, options: MemoryOptions | None = None) -> None:
        """`values` has a row for each instance; there must be at least one, and one feature."""
        self.options = options = options or MemoryOptions()
        kinds, firsts, own, counts = np.unique(
            labels, return_index=True, return_inverse=True, return_counts=True
        )
        # A tie that stays goes to the commonest label, and then to the one that came first.
        preferred = np.lexsort((firsts, -counts))
        self._kinds, self._labels = kinds[preferred], np.argsort(preferred)[own]
        self._features = [_Feature(column, self._labels, options) for column in values.T]
        self.weights = np.array([feature.weight for feature in self._features])
        self._scale = _STEPS / (self.weights.sum() or 1)
        self._steps = np.rint(self.weights * self._scale).astype(np.float32)
        self._sizes = np.array([feature.size for feature in self._features])
        self._firsts = np.cumsum(self._sizes) - self._sizes
        # A feature's commonest value is left out and made up for once a query, so flags cost almost nothing.
        stored = np.column_stack([feature.stored for feature in self._features])
        held = (stored > 0) & (self._steps > 0)
        pointers = np.concatenate([[0], np.cumsum(held.sum(axis=1))])
        self._stored = csr_matrix(
            (np.ones(pointers[-1], np.float32), (stored + self._firsts)[held], pointers),
            shape=(len(stored), self._sizes.sum()),
        )

    def _distances(self, numbers: NDArray[np.intp]) -> NDArray[np.float32]:
        """In steps, with a row for each stored instance and a column for each query."""
        if self.options.metric == "mvdm":
            tables = [
                feature.value_differences(column, float(steps))
                for feature, column, steps in zip(self._features, numbers.T, self._steps, strict=True)
            ]
            extra = np.concatenate([table - table[0] for table in tables])
            common = np.sum([table[0] for table in tables], axis=0)
        else:
            extra = np.repeat((numbers == 0).T * self._steps[:, None], self._sizes, axis=0)
            query, feature = np.nonzero(numbers > 0)
            extra[self._firsts[feature] + numbers[query, feature], query] = -self._steps[feature]
            common = (numbers != 0) @ self._steps
        distances: NDArray[np.float32] = self._stored @ extra
        distances += common
        return distances

    def neighbours(self, queries: Symbols, depth: int) -> Iterator[Neighbours]:
        """The stored instances at the `depth` nearest distances, for a block of queries at a time."""
        numbers = np.column_stack(
            [feature.numbered(column) for feature, column in zip(self._features, queries.T, strict=True)]
        )
        for first in range(0, len(numbers), _BLOCK):
            distances = self._distances(numbers[first : first + _BLOCK])
            near = np.flatnonzero(distances <= _bound(distances, depth))
            (stored, query), steps = np.divmod(near, distances.shape[1]), distances.ravel()[near]
            keys = query * (4 * _STEPS) + steps.astype(np.intp)
            order = np.argsort(keys, kind="stable")
            query, levels = query[order], np.cumsum(np.diff(keys[order], prepend=-1) > 0)
            rank = levels - levels[np.searchsorted(query, np.arange(distances.shape[1]))][query]
            kept = order[rank < depth]
            yield Neighbours(
                query[rank < depth], stored[kept], steps[kept].astype(float) / self._scale, rank[rank < depth]
            )

    def classify(self, queries: Symbols, progress: Progress = silent) -> Verdicts:
        k, labels, reach = self.options.k, [self._kinds[:0]], [np.zeros(0, np.intp)]
        for number, found in enumerate(self.neighbours(queries, k + 1)):
            progress("Classifying", number * _BLOCK / len(queries))
            (best, is_tied), (wider, stays_tied) = self._vote(found, k), self._vote(found, k + 1)
            labels.append(self._kinds[np.where(settled := is_tied & ~stays_tied, wider, best)])
            reach.append(k + settled)
        return Verdicts(np.concatenate(labels), np.concatenate(reach))

    def _vote(self, found: Neighbours, reach: int) -> Sequence[NDArray[np.intp]]:
        """Each query's winner, and whether another label has as many votes."""
        voters = found.rank < reach
        query, distance, size = found.query[voters], found.distance[voters], found.query[-1] + 1
        votes, nearest = np.ones(len(query)), distance[np.searchsorted(query, np.arange(size))][query]
        if self.options.voting == "inverse-distance":
            votes = 1 / (distance + _EPSILON)
        elif self.options.voting == "inverse-linear":
            furthest = distance[np.searchsorted(query, np.arange(size), "right") - 1][query]
            np.divide(furthest - distance, furthest - nearest, out=votes, where=furthest > nearest)
        elif self.options.voting == "exponential":
            votes = np.exp(nearest - distance)
        kinds = len(self._kinds)
        cells = query * kinds + self._labels[found.stored[voters]]
        tally = np.bincount(cells, votes, size * kinds).reshape(size, kinds)
        leaders = tally == tally.max(axis=1, keepdims=True)
        return leaders.argmax(axis=1), leaders.sum(axis=1) > 1


def _bound(distances: NDArray[np.float32], depth: int) -> NDArray[np.float32]:
    """For each query, a distance with `depth` distinct ones at or below it, found without a full sort."""
    bands = min(len(distances), max(_BANDS, 16 * depth))
    whole = distances[: len(distances) // bands * bands]
    least = np.sort(whole.reshape(-1, bands, distances.shape[1]).min(axis=0), axis=0)
    distinct = np.cumsum(np.diff(least, axis=0, prepend=-1) > 0, axis=0)
    return np.asarray(np.where(distinct >= depth, least, np.inf).min(axis=0), np.float32)
