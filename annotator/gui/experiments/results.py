"""One run: what it means, its plots and its tables."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from annotator.gui.experiments.differences import Differences
from annotator.gui.experiments.intervals import IntervalChart, Mark
from annotator.gui.plots import Axis, LineChart, Series
from annotator.gui.session import Session
from annotator.gui.tables import figure_table
from annotator.gui.widgets import Part, column, configured, label
from annotator.jobs.experiments import report
from annotator.jobs.experiments.runs import Run
from annotator.learning.experiments.plans import GRID, LEARNERS, Outcome

_HUES = dict(zip(LEARNERS, ("grey", "blue", "orange", "purple"), strict=True))


def _lines(across: str, up: str, series: list[Series]) -> LineChart:
    chart = configured(LineChart(up, Axis(across), Axis(up, is_share=True)), fixedHeight=240)
    chart.show_series(series)
    return chart


def _mark(run: Run, outcome: Outcome) -> Mark:
    learner = LEARNERS[outcome.learner] if len(run.plan.learners) > 1 or not outcome.condition else ""
    name = " · ".join(filter(None, (learner, outcome.genre, outcome.condition)))
    return Mark(
        name, outcome.score, outcome.low, outcome.high, _HUES[outcome.learner], not outcome.difference
    )


def _charts(run: Run) -> Iterator[QWidget]:
    if not run.outcomes:
        return
    if run.plan.protocol == "curve":
        curves = [
            Series(
                name,
                [(each.trained_on, each.score) for each in own],
                _HUES[own[0].learner],
                band=[(each.low, each.high) for each in own],
            )
            for name, own in report.by_learner(run).items()
        ]
        yield _lines("Sentences learnt from", run.measure, curves)
        return
    shown = [each for each in run.outcomes if not each.genre or each.condition in GRID]
    yield IntervalChart(run.measure, [_mark(run, each) for each in shown])
    if run.searches:
        histories = [
            Series(
                f"{LEARNERS[each.learner]}, {name}", [*enumerate(values)], _HUES[each.learner], name == "mean"
            )
            for each in run.searches
            for name, values in (("best", each.best), ("mean", each.mean))
        ]
        yield _lines("Generation", f"{run.measure} on what the search saw", histories)


class RunView(QFrame):
    def __init__(self, run: Run, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self.run, self.verdict = run, label(report.verdict(run), "quote", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.charts, self.tables = list(_charts(run)), [figure_table(*each) for each in report.tables(run)]
        titled = [column(label(each.accessibleName(), "strong"), each, spacing=0) for each in self.tables]
        # A grid of genres is read from its table; anything else from its plot.
        parts: list[Part] = (
            [*titled, *self.charts] if run.plan.protocol == "genres" else [*self.charts, *titled]
        )
        self.differences = Differences(session, run) if run.contrast and run.contrast.cases else None
        if self.differences:
            parts.insert(len(self.charts), self.differences)
        notes = label("\n".join(report.remarks(run)), "muted", wrap=True)
        about = label(report.settings(run), "muted", wrap=True)
        self.setLayout(column(about, self.verdict, *parts, notes, None, margins=(0, 0, 12, 12), spacing=14))
