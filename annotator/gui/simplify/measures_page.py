"""The figures of the document or the project, worked out in a process of their own."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QTreeWidget

from annotator.analysis.rewrites.figures import Figures
from annotator.analysis.rewrites.tables import overview, tables
from annotator.gui.actions import Actions
from annotator.gui.simplify.review import Review
from annotator.gui.tables import figure_table
from annotator.gui.widgets import (
    Dropdown,
    Meter,
    Part,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    row,
)
from annotator.gui.worker import Worker

_UNREVIEWED = "SARI, Levenshtein F1 and accuracy by rule follow once you have decided on some sentences."


class MeasuresPage(QFrame):
    def __init__(self, review: Review, actions: Actions) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self._review, self._session, self.worker = review, review.session, Worker(self)
        self.figures: Figures | None = None
        self.tables: dict[str, QTreeWidget] = {}
        self._asked_for: object = None
        self.scope = configured(Dropdown(), accessibleName="What is measured")
        self.scope.addItems(["This document", "The whole project"])
        self.overview, self.meter = label(wrap=True), configured(Meter(), fixedWidth=220)
        self.cancel, self.again = button("Cancel", self._cancel, "quiet"), button("Measure", self._measure)
        self._area = configured(QScrollArea(widgetResizable=True), accessibleName="Measures")
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heading = row(self.scope, 6, self.overview, self.meter, self.cancel, self.again, grow=self.overview)
        self.setLayout(column(heading, self._area, margins=(18, 12, 12, 0), spacing=14, grow=self._area))
        self.setFocusProxy(self._area)
        self._area.addActions(actions.in_the_text)
        for signal in (self.scope.activated, review.changed, self._session.sheet_changed):
            signal.connect(lambda *_: guarded(self._measure)())

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self._measure)()

    def _measure(self) -> None:
        session, sheet = self._session, self._session.sheet
        if not self.isVisible() or session.is_locked:
            return
        document = sheet.entry.uid if sheet and not self.scope.currentIndex() else ""
        arguments = {"document": document, "annotator": session.annotator}
        state = arguments, session.project.history.edition(), self._review.options, session.is_blind
        if state != self._asked_for:
            if self.worker.is_busy:
                self.worker.stop()
            self._asked_for = state
            request = session.call("rewrites:measure_simplification", **arguments)
            self.worker.ask(
                request, Figures, self._show, lambda failure: self._fail(failure.message), self.meter.report
            )
            self.meter.report("Measuring", 0)
            self._show(None)

    def _cancel(self) -> None:
        self.worker.stop()
        self._fail("Cancelled.")

    def _fail(self, message: str) -> None:
        self._asked_for = None
        self._show(None)
        self.overview.setText(message)

    def _show(self, figures: Figures | None) -> None:
        self.figures, self.tables, is_busy = figures, {}, self.worker.is_busy
        self.meter.setVisible(is_busy)
        self.cancel.setVisible(is_busy)
        self.again.setVisible(not (is_busy or figures))
        self.overview.setText(overview(figures) if figures else "")
        parts: list[Part] = []
        for title, header, rows, note in tables(figures) if figures else ():
            self.tables[title] = view = figure_table(title, header, rows)
            notes = [label(note, "muted", wrap=True)] if note else []
            parts.append(column(label(title, "strong"), *notes, view, spacing=0))
        if figures and not figures.closeness and not self._session.is_blind:
            parts.append(label(_UNREVIEWED, "muted", wrap=True))
        self._area.setWidget(frame(column(*parts, None, margins=(0, 0, 12, 12), spacing=10), "paper"))
