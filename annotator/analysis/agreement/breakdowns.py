"""Counts, the confusion matrix, and the figures by label, document, genre and pair."""

from collections.abc import Sequence

import numpy as np

from annotator.analysis.agreement import coefficients
from annotator.analysis.agreement.report import Cell, Counts, Estimate, Row, listed
from annotator.analysis.agreement.table import (
    MATCHED,
    MISSED,
    NEAR,
    NONE,
    PARTIAL,
    Integers,
    Sample,
    Table,
    groups,
    plain,
)
from annotator.store.project import Entry

NO_GENRE = "(no genre)"
_AT_ONCE = 1000
"""Documents, since each takes a row as wide as there are labels."""


def count(table: Table, keys: Integers | None = None, size: int = 1) -> list[Counts]:
    """For each key. The table holds no row that neither person marked."""
    lone = (table.first == NONE) | (table.second == NONE)
    same = table.first == table.second
    outcomes = (same, ~same & ~lone, lone, *(table.found == each for each in (MATCHED, PARTIAL, MISSED)))
    keys = np.zeros_like(table.pair) if keys is None else keys
    sums = [np.bincount(keys[chosen], minlength=size) for chosen in (*outcomes, table.shared > 0)]
    return [Counts(*row) for row in np.column_stack(sums).tolist()]


def cells(table: Table, places: Integers, *, is_folded: bool) -> list[Cell]:
    """The fullest first. `places` gives each code its row and column."""
    first, second = places[table.first], places[table.second]
    if is_folded:
        first, second = np.minimum(first, second), np.maximum(first, second)
    found = [
        Cell(*divmod(key, len(places)), len(rows), list(dict.fromkeys(table.instance[rows].tolist())))
        for key, rows in groups(first * len(places) + second)
    ]
    return sorted(found, key=lambda cell: -cell.count)


def by_label(table: Table, sample: Sample, labels: list[str], places: Integers) -> list[Row]:
    """A dispute counts under both its labels, and so does a near miss."""
    f1, kappa = coefficients.by_label(table, sample, len(labels))
    disputed = np.flatnonzero(table.first != table.second)
    twice = table.where(np.concatenate([np.arange(len(table.first)), disputed]))
    twice = twice._replace(found=np.where(twice.found == NEAR, PARTIAL, twice.found))
    keys = np.concatenate([table.first, table.second[disputed]])
    counts = count(twice, keys, len(labels))
    return [
        Row(
            labels[code],
            sample.estimate(f1[:, code], twice.instance[members]),
            sample.estimate(kappa[:, code], twice.instance[members]),
            counts[code],
            _disputed(twice.where(members)),
        )
        for code, members in sorted(groups(keys), key=lambda group: places[group[0]])
        if code != NONE
    ]


def by_document(table: Table, documents: Integers, entries: Sequence[Entry]) -> list[Row]:
    """`documents` is that of each instance."""
    rows = []
    disputed: list[list[int]] = [[] for _ in entries]
    for instance, number in zip(numbers := _disputed(table), documents[numbers].tolist(), strict=True):
        disputed[number].append(instance)
    for batch, part in table.grouped(documents[table.instance] // _AT_ONCE):
        sample = Sample(documents - batch * _AT_ONCE, min(_AT_ONCE, len(entries) - batch * _AT_ONCE))
        f1, kappa = coefficients.f1(part, sample).tolist(), coefficients.cohen_kappa(part, sample).tolist()
        for place, counts in enumerate(count(part, sample.units[part.instance], sample.size)):
            if counts.cases:
                number = batch * _AT_ONCE + place
                estimates = Estimate(plain(f1[place])), Estimate(plain(kappa[place]))
                rows.append(Row(entries[number].name, *estimates, counts, disputed[number]))
    return rows


def by_genre(table: Table, sample: Sample, documents: Integers, entries: Sequence[Entry]) -> list[Row]:
    genres = [str(entry.meta.get("genre") or "").strip() or NO_GENRE for entry in entries]
    names = sorted(set(genres), key=lambda name: (name == NO_GENRE, name.casefold(), name))
    if names == [NO_GENRE]:
        return []
    numbers = {name: number for number, name in enumerate(names)}
    genre_of = np.array([numbers[genre] for genre in genres])
    return [
        _row(names[genre], part, sample) for genre, part in table.grouped(genre_of[documents[table.instance]])
    ]


def by_pair(table: Table, sample: Sample, people: list[str]) -> list[Row]:
    pairs = ((divmod(key, len(people)), part) for key, part in table.grouped(table.pair))
    return [_row(listed([people[each] for each in pair]), part, sample) for pair, part in pairs]


def _row(name: str, table: Table, sample: Sample) -> Row:
    f1, kappa = (
        sample.estimate(measure(table, sample), table.instance)
        for measure in (coefficients.f1, coefficients.cohen_kappa)
    )
    return Row(name, f1, kappa, count(table)[0], _disputed(table))


def _disputed(table: Table) -> list[int]:
    return list(np.unique(table.instance[table.first != table.second]).tolist())
