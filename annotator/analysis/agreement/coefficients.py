"""The coefficients, each as one minus the observed disagreement over that expected by chance."""

from typing import NamedTuple

import numpy as np

from annotator.analysis.agreement.table import (
    MATCHED,
    NEAR,
    NONE,
    REPEATED,
    Floats,
    Integers,
    Sample,
    Table,
    ratio,
)

Distances = Floats | None
"""Between each two codes. None is 1 between any that differ."""


class _Margins(NamedTuple):
    """How often the first and the second of each row gave the codes that occur."""

    codes: Integers
    first: Floats
    second: Floats


def _margins(table: Table, sample: Sample, weights: Floats | None = None) -> _Margins:
    occurs = np.bincount(np.concatenate([table.first, table.second])) > 0
    codes, columns = np.flatnonzero(occurs), np.cumsum(occurs) - 1
    first, second = (
        sample.totals(table.instance, columns[side], len(codes), weights)
        for side in (table.first, table.second)
    )
    return _Margins(codes, first, second)


def _apart(table: Table, distances: Distances) -> Floats:
    if distances is None:
        return np.asarray(table.first != table.second, dtype=np.float64)
    return distances[table.first, table.second]


def _crossed(codes: Integers, these: Floats, those: Floats, distances: Distances) -> Floats:
    """The distance between each of these answers and each of those, summed."""
    others = (
        those.sum(1, keepdims=True) - those if distances is None else those @ distances[np.ix_(codes, codes)]
    )
    return np.asarray((these * others).sum(1))


def observed(table: Table, sample: Sample) -> Floats:
    return ratio(sample.total(table.instance, table.first == table.second), sample.total(table.instance))


def f1(table: Table, sample: Sample) -> Floats:
    agreed = (table.first == table.second) & (table.first != NONE)
    marked = np.sign(table.first) + np.sign(table.second)
    return ratio(2 * sample.total(table.instance, agreed), sample.total(table.instance, marked))


def finding_f1(table: Table, sample: Sample, *, is_lenient: bool = False) -> Floats:
    spans = np.where(table.found == MATCHED, 2, table.found != REPEATED)
    right = spans * (table.found <= (NEAR if is_lenient else MATCHED))
    return ratio(sample.total(table.instance, right), sample.total(table.instance, spans))


def cohen_kappa(table: Table, sample: Sample, distances: Distances = None) -> Floats:
    """Both kinds of disagreement are summed over pairs, which is Conger's kappa if all met every case."""
    expected = sample.zeros()
    for _, rows in table.grouped(table.pair):
        margins = _margins(rows, sample)
        expected += _crossed(*margins, distances) / np.maximum(1, margins.first.sum(1))
    return 1 - ratio(sample.total(table.instance, _apart(table, distances)), expected)


def _pooled(
    table: Table, sample: Sample, weights: Floats, distances: Distances, *, is_finite: bool
) -> Floats:
    """With one distribution of answers for everyone, drawn from with or without putting back."""
    codes, first, second = _margins(table, sample, weights)
    answers = first + second
    expected = _crossed(codes, answers, answers, distances) / np.maximum(1, answers.sum(1) - is_finite)
    return 1 - ratio(2 * sample.total(table.instance, weights * _apart(table, distances)), expected)


def fleiss_kappa(table: Table, sample: Sample) -> Floats:
    """Every case weighs the same, however many met it. For two people this is Scott's pi."""
    return _pooled(table, sample, 1 / (table.raters * (table.raters - 1)), None, is_finite=False)


def alpha(table: Table, sample: Sample, distances: Distances = None) -> Floats:
    return _pooled(table, sample, 1 / (table.raters - 1), distances, is_finite=True)


def bennett_s(table: Table, sample: Sample) -> Floats:
    """Over the answers that occur."""
    used = len(np.union1d(table.first, table.second))
    agreement = observed(table, sample)
    return 1 - ratio(1 - agreement, np.full_like(agreement, 1 - 1 / max(1, used)))


def differences(positions: Floats) -> Floats:
    return np.asarray(np.abs(positions[:, None] - positions), dtype=np.float64)


def mid_ranks(table: Table, positions: Floats) -> Floats:
    """Krippendorff's ordinal distance is the squared difference of these. Resamples keep the sample's."""
    steps = np.unique(positions, return_inverse=True)[1]
    weights = 1 / (table.raters - 1)
    counts = np.bincount(steps[np.concatenate([table.first, table.second])], np.tile(weights, 2), len(steps))
    return np.asarray(np.cumsum(counts) - counts / 2, dtype=np.float64)[steps]


def by_label(table: Table, sample: Sample, width: int) -> tuple[Floats, Floats]:
    """F1, and kappa for one label against all others, with a column for each code."""
    given, expected = (np.zeros((len(sample.zeros()), width)) for _ in range(2))
    for _, rows in table.grouped(table.pair):
        codes, first, second = _margins(rows, sample)
        given[:, codes] += first + second
        expected[:, codes] += first + second - 2 * first * second / np.maximum(1, first.sum(1, keepdims=True))
    agreed = 2 * sample.totals(table.instance, table.first, width, table.first == table.second)
    return ratio(agreed, given), 1 - ratio(given - agreed, expected)
