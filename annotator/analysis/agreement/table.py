"""Sums over a table of answers, for the sample and all its resamples at once.

Every coefficient is a function of a few sums. Those are taken for each unit, and one product of matrices
then gives them for every resample: the first row of a result is the sample itself.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.analysis.agreement.report import RESAMPLES, Estimate

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
NONE = 0
"""The code of `UNMARKED`."""
MATCHED, PARTIAL, NEAR, MISSED, REPEATED = range(5)
"""How a place was found. A near miss is a PARTIAL and a NEAR; a REPEATED one is counted elsewhere or not."""
ENOUGH_UNITS = 10
"""With fewer documents than this, something smaller is resampled."""
_FEWEST_UNITS = 5


class Table(NamedTuple):
    instance: Integers
    pair: Integers
    first: Integers
    second: Integers
    """The codes of the two answers."""
    raters: Integers
    markers: Integers
    """How many people met the case, and how many of them marked it."""
    found: Integers
    shared: Integers

    def where(self, chosen: NDArray[Any]) -> "Table":
        return Table(*(column[chosen] for column in self))

    def grouped(self, keys: Integers) -> Iterator[tuple[int, "Table"]]:
        return ((key, self.where(rows)) for key, rows in groups(keys))

    def either(self) -> "Table":
        """Without the rows that are there only because a third person marked the place."""
        return self.where((self.first != NONE) | (self.second != NONE))

    def both(self) -> "Table":
        marked = self.where((self.first != NONE) & (self.second != NONE))
        return marked._replace(raters=marked.markers)


def groups(keys: Integers) -> Iterator[tuple[int, Integers]]:
    """Each key with the numbers of its rows, in order."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts[1:]), strict=False)


class Sample(NamedTuple):
    units: Integers
    """Of each instance."""
    size: int
    draws: Floats | None = None
    """How often each resample holds each unit. Without it, sums are by unit."""

    def total(self, instances: Integers, amounts: NDArray[Any] | None = None) -> Floats:
        return self.totals(instances, np.zeros_like(instances), 1, amounts)[:, 0]

    def totals(
        self, instances: Integers, keys: Integers, width: int, amounts: NDArray[Any] | None = None
    ) -> Floats:
        """With a column for each key."""
        sums = np.bincount(self.units[instances] * width + keys, amounts, self.size * width)
        by_unit = sums.reshape(self.size, width).astype(np.float64)
        return by_unit if self.draws is None else self.draws @ by_unit

    def zeros(self) -> Floats:
        return np.zeros(self.size if self.draws is None else len(self.draws))

    def estimate(self, values: Floats, instances: Integers) -> Estimate:
        """`instances` are those on which the values rest."""
        value, defined = plain(values[0]), values[1:][np.isfinite(values[1:])]
        units = np.count_nonzero(np.bincount(self.units[instances]))
        if value is None or units < _FEWEST_UNITS or 2 * len(defined) < RESAMPLES:
            return Estimate(value)
        return Estimate(value, *map(plain, np.quantile(defined, (0.025, 0.975))))


def plain(value: float) -> float | None:
    """Without the last bits, in which sums differ by their order, and without a negative zero."""
    return round(float(value), 12) + 0.0 if value == value else None


def ratio(part: Floats, whole: Floats) -> Floats:
    """Not a number where it is undefined."""
    return np.asarray(np.divide(part, whole, out=np.full(np.shape(whole), np.nan), where=whole > 1e-7))


def bootstrap(keys: Integers, most: int = 500) -> Sample:
    """Instances with the same key are drawn together.

    Beyond `most`, units are dealt at random into that many bundles. Those are as independent as the
    units were, so intervals keep their width, and their cost no longer grows with the corpus.
    """
    distinct, units = np.unique(keys, return_inverse=True)
    if len(distinct) > most:
        units = (np.random.default_rng(0).permutation(len(distinct)) % most)[units]
    size = min(len(distinct), most)
    return Sample(units.astype(np.int64), size, _draws(size))


@lru_cache(maxsize=4)
def _draws(size: int) -> Floats:
    drawn = np.random.default_rng(1).integers(size, size=(RESAMPLES, size))
    counts = np.bincount((drawn + size * np.arange(RESAMPLES)[:, None]).ravel(), minlength=RESAMPLES * size)
    return np.vstack([np.ones(size), counts.reshape(RESAMPLES, size)])
