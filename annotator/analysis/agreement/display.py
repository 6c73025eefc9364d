"""What the window, the page and the terminal show alike."""

from collections.abc import Iterable
from math import sqrt

from annotator.analysis.agreement.report import Agreement, Cell, Comparison, Row
from annotator.core.wording import coefficient, counted

LARGEST_MAP = 60
"""A heat map shows so many labels. The figures count them all."""
COLUMNS = ("F1", "95% interval", "Kappa", "95% interval", "Matched", "Partial", "Missed", "Other label")


def row_values(row: Row) -> tuple[float | None, ...]:
    """Under `COLUMNS`, to sort by."""
    counts = row.counts
    tallies = counts.matched, counts.partial, counts.missed, counts.labelled_differently
    return row.f1.value, row.f1.low, row.kappa.value, row.kappa.low, *tallies


def row_texts(row: Row) -> list[str]:
    """Under `COLUMNS`."""
    figures = [text for each in (row.f1, row.kappa) for text in (coefficient(each.value), each.interval())]
    return figures + [f"{count:,}" for count in row_values(row)[len(figures) :]]


def useful_columns(rows: list[Row], *, finds: bool) -> list[int]:
    """A document is what is resampled, so it has no interval of its own."""
    has_intervals = any(row.f1.low is not None or row.kappa.low is not None for row in rows)
    idle = [*(() if has_intervals else ["95% interval"]), *(() if finds else ["Partial", "Missed"])]
    return [number for number, name in enumerate(COLUMNS) if name not in idle]


def map_caption(report: Agreement, comparison: Comparison) -> str:
    axes = "Summed over all pairs, and so the same on both sides of the diagonal."
    if len(report.annotators) == 2:
        axes = "Rows: {}. Columns: {}.".format(*report.annotators)
    hidden = len(comparison.labels) - LARGEST_MAP
    return f"{axes} A cell opens its cases." + f" Not drawn: {counted(hidden, 'more label')}." * (hidden > 0)


def heat(cells: Iterable[Cell]) -> dict[tuple[int, int], float]:
    """Each cell's opacity. Disputes have their own scale, or they would pale beside the agreements."""
    counts = {(cell.first, cell.second): cell.count for cell in cells}
    most = {
        same: max(
            (count for (first, second), count in counts.items() if (first == second) == same), default=1
        )
        for same in (True, False)
    }
    return {key: 0.1 + 0.38 * sqrt(count / most[key[0] == key[1]]) for key, count in counts.items()}
