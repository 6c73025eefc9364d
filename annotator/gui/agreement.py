"""The Agreement workspace: kappa and a confusion matrix for two people, with the cases behind each cell."""

from math import sqrt

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QFrame,
    QHeaderView,
    QSplitter,
    QTableWidget,
    QTableWidgetItem,
)

from annotator.analysis.agreement import UNMARKED, Agreement, busiest_pair_first
from annotator.core.schema import builtin_layers
from annotator.core.wording import coefficient, counted, percent
from annotator.gui.cases import CaseList, Lead
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import (
    CENTRE,
    LEFT,
    Elided,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    row,
    tip,
)
from annotator.gui.worker import Worker
from annotator.jobs import messages

_FIGURES = ("Cohen's kappa", "Raw agreement", "F1", "Same label", "Different labels", "Marked by one")


class _UprightHeader(QHeaderView):
    """Labels written upwards, so that the cells can be square and forty of them fit."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFixedHeight(72)

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        painter.translate(box.bottomLeft())
        painter.rotate(-90)
        painter.setFont(font(12, bold=True))
        painter.setPen(colour("muted"))
        text = self.model().headerData(section, self.orientation())
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.height() - 6)
        painter.drawText(QRect(6, 0, box.height(), box.width()), LEFT, shown)


class AgreementWorkspace(QFrame):
    def __init__(self, session: Session, layer_in_use: str) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self._session, self.worker = session, Worker(self)
        self.report: Agreement | None = None
        self._labels: list[str] = []
        self._measured: object = None
        self.layer, self.first, self.second = (
            configured(QComboBox(), accessibleName=name, minimumWidth=140)
            for name in ("Layer", "First person", "Second person")
        )
        for layer in builtin_layers().values():
            self.layer.addItem(layer.title, layer.name)
        if session.project.annotators(layer_in_use):
            self.layer.setCurrentIndex(self.layer.findData(layer_in_use))
        self.figures = {name: label(look="figure") for name in _FIGURES}
        self._cards = frame(
            row(
                *(
                    frame(column(label(name, "caption"), figure, margins=(14, 10, 14, 6), spacing=0), "card")
                    for name, figure in self.figures.items()
                )
            )
        )
        self.verdict = label(wrap=True)
        self.matrix = configured(QTableWidget(), accessibleName="Confusion matrix", tabKeyNavigation=False)
        self.matrix.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.matrix.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.matrix.setHorizontalHeader(_UprightHeader())
        self.matrix.verticalHeader().setDefaultSectionSize(30)
        self.axes, self.cell = Elided("caption"), Elided("caption")
        self.cases = CaseList(session, "Cases", "No cases here.")
        self._details = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._details.addWidget(frame(column(self.axes, self.matrix, margins=(0, 0, 12, 0))))
        disputes = button("All disagreements", self._show_disputes, "quiet")
        self._details.addWidget(
            frame(column(row(12, self.cell, disputes, grow=self.cell), self.cases, spacing=2))
        )
        self._details.setSizes([760, 460])
        choice = row(
            label("Agreement", "heading"),
            16,
            self.layer,
            label("between"),
            self.first,
            label("and"),
            self.second,
            None,
        )
        layout = column(
            choice,
            self._cards,
            self.verdict,
            self._details,
            margins=(28, 20, 28, 16),
            spacing=14,
            grow=self._details,
        )
        layout.addStretch()
        self.setLayout(layout)
        for box in (self.layer, self.first, self.second):
            box.activated.connect(lambda: guarded(self.measure)())
        self.matrix.currentCellChanged.connect(self._show_cell)
        session.reloaded.connect(lambda: self.measure() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self.measure)()

    def measure(self) -> None:
        project, layer = self._session.project, self.layer.currentData()
        people = busiest_pair_first(project, layer)
        for rank, box in enumerate((self.first, self.second)):
            others = [name for name in people if not rank or name != self.first.currentText()]
            chosen = box.currentText() if box.currentText() in others else next(iter(others), "")
            box.clear()
            box.addItems(others)
            box.setCurrentText(chosen)
            box.setEnabled(bool(others))
        pair = [self.first.currentText(), self.second.currentText()]
        # Coming back from a case, the matrix stays as it was left unless something has changed.
        if (state := (layer, pair, project.history.edition())) == self._measured:
            return
        self._measured = state
        if self.worker.is_busy:
            self.worker.stop()
        if len(people) < 2:
            who = f"only {people[0]} has" if people else "nobody has"
            self._say(
                f"Agreement takes two people, and so far {who} reviewed {layer}. Switch who is annotating "
                "at the top right and review the same text again, or add a colleague's JSON Lines export."
            )
            return
        self.verdict.setText("Comparing…")
        request = messages.Compare(str(project.path.absolute()), layer, pair)
        self.worker.ask(
            request,
            Agreement,
            self._show,
            lambda failure: self._say(failure.message),
            lambda _, share: self.verdict.setText(f"Comparing… {share:.0%}"),
        )

    def _say(self, message: str) -> None:
        self.report = None
        self.verdict.setText(message)
        self._cards.hide()
        self._details.hide()

    def _show(self, report: Agreement) -> None:
        if not report.cases:
            self._say(report.verdict())
            return
        chosen = [
            self._labels[index]
            for index in (self.matrix.currentRow(), self.matrix.currentColumn())
            if index >= 0
        ]
        self.report = report
        values = [coefficient(report.cohen_kappa), percent(report.observed), coefficient(report.f1)]
        values += [
            f"{count:,}" for count in (report.agreed, report.labelled_differently, report.marked_by_one)
        ]
        for figure, value in zip(self.figures.values(), values, strict=True):
            figure.setText(value)
        self.verdict.setText(
            f"{report.verdict()} Counted over what both reviewed, in {counted(report.documents, 'document')}."
        )
        self.axes.setText(
            f"Rows: {report.annotators[0]}.  Columns: {report.annotators[1]}.  A cell opens its cases."
        )
        self._fill_matrix(report)
        self._cards.show()
        self._details.show()
        if chosen and set(chosen) <= set(self._labels):
            self.matrix.setCurrentCell(*map(self._labels.index, chosen))
        else:
            self._show_disputes()

    def _fill_matrix(self, report: Agreement) -> None:
        self.matrix.clear()
        self._labels = labels = sorted(
            report.label_counts, key=lambda name: (name == UNMARKED, -report.label_counts[name], name)
        )
        self.matrix.setRowCount(len(labels))
        self.matrix.setColumnCount(len(labels))
        self.matrix.setHorizontalHeaderLabels(labels)
        self.matrix.setVerticalHeaderLabels(labels)
        # Each side of the story has its own scale, or the disputes would pale beside the agreements.
        most = {
            same: max((count for (a, b), count in report.confusion.items() if (a == b) == same), default=1)
            for same in (True, False)
        }
        for (first, second), count in report.confusion.items():
            cell = QTableWidgetItem(f"{count:,}")
            cell.setTextAlignment(CENTRE)
            cell.setFont(font(14, bold=first != second))
            cell.setBackground(
                colour(
                    "blue" if first == second else "orange",
                    round(25 + 95 * sqrt(count / most[first == second])),
                )
            )
            cell.setToolTip(tip(self._caption((first, second))))
            self.matrix.setItem(labels.index(first), labels.index(second), cell)
        self.matrix.horizontalHeader().setDefaultSectionSize(max(34, 14 + 8 * len(f"{max(most.values()):,}")))

    def _caption(self, labels: tuple[str, str]) -> str:
        assert self.report
        return ", ".join(
            f"{person}: {name}" for person, name in zip(self.report.annotators, labels, strict=True)
        )

    def _show_cases(self, title: str, cells: list[tuple[str, str]]) -> None:
        if report := self.report:
            cases = [case for first, second in cells for case in report.cells.get(first, {}).get(second, [])]
            self.cases.set_rows(
                [Lead(case.document, report.layer, case.place, self._caption(case.labels)) for case in cases]
            )
            self.cell.setText(f"{title} · {counted(len(cases), 'case')}")

    def _show_cell(self, row: int, column: int) -> None:
        if row >= 0 and column >= 0:
            cell = self._labels[row], self._labels[column]
            self._show_cases(" / ".join(cell), [cell])

    def _show_disputes(self) -> None:
        self.matrix.setCurrentCell(-1, -1)
        if self.report:
            self._show_cases(
                "All disagreements",
                [cell for cell, _ in self.report.confusion.most_common() if cell[0] != cell[1]],
            )
