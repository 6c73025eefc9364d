"""The report as CSV: a row for each figure and each cell of a confusion matrix."""

import csv
import io
from collections.abc import Iterator

from annotator.analysis.agreement.report import Agreement, Comparison, Counts, Estimate

_COLUMNS = (
    *("layer", "comparison", "breakdown", "name", "other", "measure", "value", "low", "high"),
    *("cases", "agreed", "matched", "partial", "missed", "meaning"),
)


def as_csv(report: Agreement) -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for comparison in report.comparisons:
        for row in _rows(comparison):
            cells = {"layer": report.layer, "comparison": comparison.name, **row}
            writer.writerow({column: _inert(value) for column, value in cells.items()})
    return text.getvalue().encode("utf-8-sig")


def _rows(comparison: Comparison) -> Iterator[dict[str, object]]:
    for figure in comparison.figures:
        where = {"breakdown": "all", "name": figure.topic, "meaning": figure.meaning}
        yield where | _measured(figure.name, figure.estimate, comparison.counts)
    for breakdown, rows in comparison.breakdowns.items():
        for row in rows:
            for measure, estimate in (("f1", row.f1), ("cohen_kappa", row.kappa)):
                yield {"breakdown": breakdown, "name": row.name} | _measured(measure, estimate, row.counts)
    for cell in comparison.cells:
        name, other = comparison.labels[cell.first], comparison.labels[cell.second]
        yield {
            "breakdown": "confusion",
            "name": name,
            "other": other,
            "measure": "count",
            "value": cell.count,
        }


def _measured(measure: str, estimate: Estimate, counts: Counts) -> dict[str, object]:
    values = {name: getattr(estimate, name) for name in ("value", "low", "high")}
    return {
        "measure": measure,
        **{name: None if value is None else round(value, 6) for name, value in values.items()},
        **{name: getattr(counts, name) for name in ("cases", "agreed", "matched", "partial", "missed")},
    }


def _inert(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
