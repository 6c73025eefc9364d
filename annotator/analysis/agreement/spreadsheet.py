"""The report as a table: a row for each figure and each cell of a confusion matrix."""

from collections.abc import Iterator

from annotator.analysis.agreement.report import Agreement, Comparison, Counts, Estimate

COLUMNS = (
    *("layer", "comparison", "breakdown", "name", "other", "measure", "value", "low", "high"),
    *("cases", "agreed", "matched", "partial", "missed", "meaning"),
)


def as_rows(report: Agreement) -> Iterator[dict[str, object]]:
    for comparison in report.comparisons:
        for row in _rows(comparison):
            yield {"layer": report.layer, "comparison": comparison.name, **row}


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
    return {
        "measure": measure,
        **{name: getattr(estimate, name) for name in ("value", "low", "high")},
        **{name: getattr(counts, name) for name in ("cases", "agreed", "matched", "partial", "missed")},
    }
