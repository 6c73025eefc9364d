"""The second page of the Search workspace: the corpus in figures."""

from pathlib import Path

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from annotator.analysis.search.overview import Overview, Part, Table, density_table, label_table, size_table
from annotator.analysis.search.query import Query, escaped
from annotator.analysis.search.replies import Choices
from annotator.core.wording import counted
from annotator.gui.choosing import save_as
from annotator.gui.feed import Feed
from annotator.gui.fields import narrow_choice, offer
from annotator.gui.plots import Axis, LineChart, Series
from annotator.gui.rows import Index, write
from annotator.gui.search.desk import Desk
from annotator.gui.search.form import named
from annotator.gui.search.parts import GapBanner
from annotator.gui.session import Session
from annotator.gui.tables import ROOT, paint_selection, plain_table
from annotator.gui.theme import ENTITY_HUES, colour, font
from annotator.gui.widgets import (
    LEFT,
    RIGHT,
    Elided,
    Meter,
    button,
    column,
    frame,
    row,
    show_problem,
    tip,
)

Bars = dict[tuple[int, int], tuple[float, str]]
"""By row and column, a share and its hue."""
_Role = Qt.ItemDataRole
_CURVES, _MOST_ROWS = 6, 6


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table: Table = [[]]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table) - 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table[0])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role == _Role.TextAlignmentRole:
            return RIGHT if section else LEFT
        is_heading = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.table[0][section] if is_heading and section < len(self.table[0]) else None

    def data(self, index: Index, role: int = 0) -> object:
        cells, at = self.table[index.row() + 1], index.column()
        if role == _Role.ToolTipRole:
            return tip(f"{cells[0]}, {self.table[0][at]}: {cells[at]}" if at else cells[0])
        return cells[at] if role == _Role.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "BarTable") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        paint_selection(painter, option)
        box, at = QRectF(option.rect).adjusted(6, 0, -6, 0), index.column()
        share, hue = self._view.bars.get((index.row(), at), (0, ""))
        if share:
            width = max(1, (box.width() - 8) * share)
            painter.fillRect(QRectF(box.right() - width, box.bottom() - 4, width, 3), colour(hue, 190))
        write(
            painter,
            box.adjusted(0, 0, 0, -2),
            index.data(),
            font(14, bold=not at),
            "ink",
            RIGHT if at else LEFT,
        )


class BarTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._model = _Model(self)
        self.bars: Bars = {}
        self._widths: list[float] = []
        plain_table(self, name, 27)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)

    @property
    def table(self) -> Table:
        return self._model.table

    def show_table(self, table: Table, bars: Bars) -> None:
        if (table, bars) != (self.table, self.bars):
            self._model.beginResetModel()
            self._model.table, self.bars = table, bars
            self._model.endResetModel()
            metrics = QFontMetricsF(font(14, bold=True))
            columns = zip(*table[:40], strict=True)
            self._widths = [
                min(220, metrics.horizontalAdvance(max(texts, key=len))) + 22 for texts in columns
            ]
            self._share_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()

    def _share_out(self) -> None:
        spare = min(110, max(0, self.viewport().width() - sum(self._widths)) / max(1, len(self._widths)))
        for number, width in enumerate(self._widths):
            self.setColumnWidth(number, int(width + spare))


class OverviewPage(QWidget):
    asked = Signal(object)
    """For the hits of a Query."""
    finished = Signal()

    def __init__(self, session: Session, feed: Feed, desk: Desk) -> None:
        super().__init__()
        self._session, self._desk = session, desk
        self.figures: Overview | None = None
        self.heading, self.meter = Elided("strong"), Meter()
        self.meter.setFixedWidth(140)
        self.layer, self.person = narrow_choice("Layer"), narrow_choice("Whose work")
        for box in (self.layer, self.person):
            box.setMinimumWidth(150)
            box.activated.connect(self.count)
        self.suggestions, self.save = QCheckBox("Count suggestions too"), button("Save as CSV…", self._save)
        self.suggestions.clicked.connect(self.count)
        self.gaps = GapBanner(session, feed, desk, of_survey=True)
        self.sizes, self.labels = BarTable("Size and progress by genre"), BarTable("Labels by genre")
        self.chart = LineChart("Items per sentence", Axis(""), Axis("Sentences", is_share=True))
        self.chart.setFixedWidth(430)
        self.captions = [Elided("caption") for _ in range(3)]
        lower = row(
            column(self.captions[1], self.labels, spacing=2),
            column(self.captions[2], self.chart, spacing=2),
            spacing=28,
        )
        lower.setStretch(0, 1)
        self._body = frame(
            column(self.captions[0], self.sizes, 14, lower, margins=(18, 10, 18, 10), spacing=2, grow=lower)
        )
        tools = self.heading, self.meter, self.layer, self.person, self.suggestions, self.save
        bar = frame(row(*tools, margins=(18, 8, 18, 8), spacing=10, grow=self.heading), "paperbar")
        bar.setFixedHeight(52)
        self.setLayout(layout := column(bar, self.gaps, self._body, spacing=0, grow=self._body))
        layout.addStretch()
        self.setFocusProxy(self.layer)
        self.labels.activated.connect(self._list_cases)
        self.offer_choices(Choices([], []))
        self._say("")

    def offer_choices(self, choices: Choices) -> None:
        session = self._session
        offer(self.layer, {name: layer.title for name, layer in session.definitions.items()})
        offer(self.person, named("Everyone's work", choices.people))
        for part in (self.person, self.suggestions):
            part.setVisible(not session.is_blind)

    def forget(self) -> None:
        self._say("")

    def count(self) -> None:
        self.meter.report("Counting", 0)
        self.meter.show()
        self._desk.ask(
            *("survey", "start_survey", float | Overview, self._follow, self._say),
            viewer=self._session.annotator,
            layer=self.layer.currentData(),
            annotator="" if self._session.is_blind else self.person.currentData(),
            suggestions=self.suggestions.isChecked(),
        )

    def _follow(self, outcome: float | Overview) -> None:
        if isinstance(outcome, Overview):
            self._show(outcome)
            self.finished.emit()
        else:
            self.meter.report("Counting", outcome)
            self._desk.ask("survey", "continue_survey", float | Overview, self._follow, self._say)

    def _say(self, message: str, figures: Overview | None = None) -> None:
        self.figures = figures
        self.heading.setText(message)
        self.meter.hide()
        self.save.setEnabled(figures is not None)
        self._body.setVisible(bool(figures and figures.whole.documents))

    def _show(self, figures: Overview) -> None:
        whole, layer = figures.whole, self._session.definitions.get(figures.layer)
        counts = (whole.documents, "document"), (whole.sentences, "sentence"), (whole.tokens, "token")
        self._say(", ".join(counted(*pair) for pair in counts), figures)
        self.gaps.show_gaps(figures.gaps, figures.can_be_filled)
        density = f"{figures.noun.capitalize()}s per sentence"
        means = [density, *(cells[2] for cells in density_table(figures)[1:])]
        sizes = [
            [*cells[:4], mean, *cells[4:]] for cells, mean in zip(size_table(figures), means, strict=True)
        ]
        progress = {
            (number, at): (part.progress(name), "green")
            for number, part in enumerate(figures.parts)
            for at, name in enumerate(figures.titles, 5)
        }
        self.sizes.show_table(sizes, progress)
        self.sizes.setFixedHeight(27 * min(len(figures.parts), _MOST_ROWS) + 44)
        rows = {name: number for number, name in enumerate(figures.labels)}
        totals = [sum(part.labels.values()) for part in figures.parts]
        shares = {
            (rows[name], at + 1): count / totals[at]
            for at, part in enumerate(figures.parts)
            for name, count in part.labels.items()
        }
        top, names = max(shares.values(), default=1), figures.labels
        bars: Bars = {
            key: (share / top, layer.hue(names[key[0]]) if layer else "grey") for key, share in shares.items()
        }
        self.labels.show_table(label_table(figures), bars)
        with_suggestions = self.suggestions.isChecked() and not self._session.is_blind
        title, basis = (
            figures.titles[figures.layer],
            "reviewed or predicted" if with_suggestions else "reviewed",
        )
        self.captions[0].setText("Size, and the share of the text that is reviewed on each layer")
        self.captions[1].setText(
            f"{title}: {'accepted and suggested' if with_suggestions else 'accepted'} labels"
            + (". Enter lists the cases." if rows else ". There are none yet.")
        )
        self.captions[2].setText(f"{density}, in {counted(whole.counted_sentences, f'{basis} sentence')}")
        self.chart.across = Axis(density)
        parts = [part for part in figures.genres or [whole] if part.spread][:_CURVES]
        most = max(whole.spread, default=0)
        self.chart.show_series(
            [
                Series(part.genre, _curve(part, most), hue)
                for part, hue in zip(parts, ENTITY_HUES, strict=False)
            ],
            f"No sentence is {basis} on this layer yet.",
        )

    def _list_cases(self, index: QModelIndex) -> None:
        if figures := self.figures:
            genre = escaped(figures.parts[index.column() - 1].genre) if index.column() > 1 else ""
            self.asked.emit(
                Query(
                    layer=figures.layer,
                    label=escaped(figures.labels[index.row()]),
                    genre=genre,
                    annotator=self.person.currentData(),
                    state="" if self.suggestions.isChecked() else "accepted",
                )
            )

    def _save(self) -> None:
        def write(path: Path) -> None:
            self._desk.ask(
                *(
                    "save",
                    "save_overview",
                    None,
                    lambda _: self._session.said.emit(f"Saved the overview as {path}."),
                ),
                lambda message: show_problem(self, message),
                figures=self.figures,
                path=str(path),
            )

        save_as(self, "Save the overview", self._session.beside_project("overview.csv"), write)


def _curve(part: Part, most: int) -> list[tuple[float, float]]:
    return [(size, part.spread.get(size, 0) / part.counted_sentences) for size in range(most + 1)]
