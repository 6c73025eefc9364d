"""The form above, earlier runs on the left, and the chosen run on the right."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea

from annotator.core.wording import when
from annotator.gui.choosing import ask_to_replace, choose_new_file
from annotator.gui.experiments.form import PlanForm
from annotator.gui.experiments.results import RunView
from annotator.gui.notice import Notice
from annotator.gui.rows import RowList, write
from annotator.gui.session import Session
from annotator.gui.theme import font
from annotator.gui.widgets import (
    Elided,
    Meter,
    ask_to_confirm,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    row,
)
from annotator.gui.worker import Worker
from annotator.jobs.experiments import report
from annotator.jobs.experiments.runs import Run, delete_run, run_numbers, saved_run
from annotator.learning.experiments.plans import PROTOCOLS, Plan

_WELCOME = (
    "Experiments train and test on the sentences that people have reviewed, and leave the models in use as "
    "they are. You can go on annotating meanwhile. Each run is kept here with its settings."
)


class _RunList(RowList[Run]):
    def __init__(self) -> None:
        super().__init__("Earlier runs", 48)

    def describe(self, row: Run) -> str:
        return f"Run {row.number}. {report.title(row)}\n{report.settings(row)}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Run) -> None:
        name = f"{row.number}. {PROTOCOLS[row.plan.protocol].title}"
        write(painter, box.adjusted(10, 4, -6, -22), name, font(14, bold=True), "ink")
        about = f"{row.plan.layer} · {when(row.time)}"
        write(painter, box.adjusted(10, 24, -6, -4), about, font(12), "muted")


class ExperimentsPage(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self._session, self.worker, self._is_new = session, Worker(self), True
        self.start, self.cancel = button("Run", self._start, "primary"), button("Cancel", self._cancel)
        self.form, self.meter, self.remark = PlanForm(self.start, self.cancel), Meter(), label(wrap=True)
        self.runs = configured(_RunList(), fixedWidth=216)
        self.shown: RunView | None = None
        self._revisions: dict[str, int] = {}
        """Of the mended texts, in which the cases of the runs lie."""
        self.again = button("Run again", self._repeat, "quiet")
        self.export, self.delete = (
            button("Save…", self._export, "quiet"),
            button("Delete", self._delete, "quiet"),
        )
        self._title, self._area = Elided("heading"), QScrollArea(widgetResizable=True)
        self._area.setAccessibleName("Results")
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heading = row(self._title, self.again, self.export, self.delete, spacing=2, grow=self._title)
        result = column(heading, self._area, spacing=0)
        self._past = frame(row(self.runs, result, spacing=20, grow=result))
        self._welcome = Notice("No experiments yet", _WELCOME)
        choices = frame(column(self.form, self.meter, self.remark, margins=(14, 12, 14, 10)), "card")
        layout = column(
            choices, self._welcome, self._past, margins=(18, 12, 18, 0), spacing=14, grow=self._past
        )
        layout.setStretchFactor(self._welcome, 1)
        self.setFocusProxy(self.form.protocol)
        self.setLayout(layout)
        self.runs.selectionModel().currentChanged.connect(lambda index: self._show(index.row()))
        session.reloaded.connect(lambda: self.refresh() if self.isVisible() else None)
        self._rest("")

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self.refresh)()

    def refresh(self, choose: int | None = None) -> None:
        project = self._session.project
        self.form.list_layers(self._session.definitions)
        if self._is_new and (worked := next(filter(project.annotators, self._session.definitions), None)):
            self.form.choose_layer(worked)
        self._is_new, known = False, {run.number: run for run in self.runs.rows}
        if (revisions := project.editions.revisions()) != self._revisions:
            self._revisions, known = revisions, {}
        numbers, choose = run_numbers(project), choose or (self.shown.run.number if self.shown else None)
        self.runs.set_rows([known.get(number) or saved_run(project, number) for number in numbers])
        self._past.setVisible(bool(numbers))
        self._welcome.setVisible(not numbers)
        if numbers:
            self.runs.choose(at := numbers.index(choose) if choose in numbers else 0)
            self._show(at)

    def _show(self, at: int) -> None:
        if 0 <= at < len(self.runs.rows) and not (self.shown and self.shown.run is self.runs.rows[at]):
            self.shown = RunView(self.runs.rows[at], self._session)
            self._title.setText(report.title(self.shown.run))
            self._area.setWidget(self.shown)

    def _rest(self, remark: str) -> None:
        self.worker.stop()
        self._reflect(remark)

    def _reflect(self, remark: str = "") -> None:
        is_busy = self.worker.is_busy
        for widget, is_shown in ((self.start, not is_busy), (self.cancel, is_busy), (self.meter, is_busy)):
            widget.setVisible(is_shown)
        self.again.setEnabled(not is_busy)
        configured(self.remark, text=remark, visible=bool(remark))

    def _start(self) -> None:
        if (plan := self.form.plan()).learners:
            self._run(plan)
        else:
            self._reflect("Tick at least one learner.")

    def _repeat(self) -> None:
        if self.shown:
            self._run(self.shown.run.plan)

    def _run(self, plan: Plan) -> None:
        request = self._session.call("experiments.running:run_experiment", plan=plan)
        self.worker.ask(
            request, Run, self._done, lambda failure: self._rest(failure.message), self.meter.report
        )
        self.meter.report("Starting", 0)
        self._reflect()

    def _cancel(self) -> None:
        self._rest("Cancelled. Nothing was changed.")

    def _done(self, run: Run) -> None:
        self._rest("")
        self.refresh(run.number)
        self._session.said.emit(f"Finished run {run.number}. {report.title(run)}.")

    def _export(self) -> None:
        if not self.shown:
            return
        run = self.shown.run

        def save(path: Path) -> None:
            report.write_run(run, path)
            self._session.said.emit(f"Wrote {path}.")

        def chosen(path: Path) -> None:
            report.check_destination(path)
            ask_to_replace(self, path, lambda: save(path))

        proposal = self._session.beside_project(f"run-{run.number}.csv")
        choose_new_file(self, "Save the run (.csv or .json)", proposal, chosen)

    def _delete(self) -> None:
        def delete(number: int) -> None:
            delete_run(self._session.project, number)
            self.refresh()

        if self.shown:
            number = self.shown.run.number
            ask_to_confirm(
                self, f"Delete run {number}? This cannot be undone.", "Delete", lambda: delete(number)
            )
