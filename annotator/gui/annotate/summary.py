"""A chart of targets by category and polarity; each bar opens its sentences."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QSplitter, QWidget

from annotator.core.opinions import MERGED
from annotator.core.schema import Layer
from annotator.core.wording import counted
from annotator.gui.annotate.census import Census
from annotator.gui.annotate.editor import Editor
from annotator.gui.cases import CaseList, Lead
from annotator.gui.rows import RowList, write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, RIGHT, Elided, column, configured, guarded, label, row

Bar = tuple[str, dict[str, int]]
"""A category with its count by polarity."""
_ORDER = (*MERGED, "")
_NARROWEST = 5


def _name(category: str) -> str:
    return category or "No category"


class Chart(RowList[Bar]):
    chosen = Signal()

    def __init__(self, layer: Layer) -> None:
        super().__init__("Targets by category and polarity", 42)
        self._looks = {each.name: (each.symbol, each.hue) for each in layer.polarities} | {"": ("?", "grey")}
        self.category: str | None = None
        self.polarity: str | None = None
        """The part of the bar that is chosen; None for all of it."""

    def describe(self, row: Bar) -> str:
        counts = (f"{count:,} {name or 'without a polarity'}" for name, count in row[1].items())
        return f"{_name(row[0])}: {', '.join(counts)}"

    def segments(self, box: QRectF, bar: Bar) -> dict[str, QRectF]:
        """To one scale for all bars, but never too thin to click."""
        most = max(sum(counts.values()) for _, counts in self.rows)
        unit, x, found = (box.width() - 24 - 2 * _NARROWEST) / most, box.left() + 12, {}
        for name, count in bar[1].items():
            found[name] = QRectF(x, box.top() + 22, max(_NARROWEST, count * unit) - 1, 15)
            x = found[name].right() + 1
        return found

    def paint_row(self, painter: QPainter, box: QRectF, row: Bar) -> None:
        line = QRectF(box.left() + 12, box.top() + 2, box.width() - 24, 20)
        figures = "  ".join(f"{self._looks[name][0]}{count:,}" for name, count in row[1].items())
        write(painter, line, figures, font(12), "muted", RIGHT)
        room = line.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(figures) - 6, 0)
        write(painter, room, _name(row[0]), font(13, bold=True), "ink")
        for name, part in self.segments(box, row).items():
            symbol, hue = self._looks[name]
            painter.fillRect(part, colour(hue, 255 if name else 120))
            if part.width() > 11:
                write(painter, part, symbol, font(12, bold=True), "paper", CENTRE)
            if (row[0], name) == (self.category, self.polarity):
                painter.setPen(QPen(colour("ink"), 2))
                painter.drawRect(part.adjusted(0, -1, 0, 1))

    def _choose(self, bar: Bar, polarity: str | None) -> None:
        self.category, self.polarity = bar[0], polarity
        self.viewport().update()
        self.chosen.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (index := self.indexAt(event.position().toPoint())).isValid():
            bar, point = self.rows[index.row()], QPointF(event.position())
            parts = self.segments(QRectF(self.visualRect(index)), bar).items()
            self._choose(
                bar, next((name for name, part in parts if part.adjusted(0, -3, 1, 4).contains(point)), None)
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if not step:
            super().keyPressEvent(event)
        if self.currentIndex().isValid():
            bar = self.rows[self.currentIndex().row()]
            stops = [None, *bar[1]]
            here = stops.index(self.polarity) if bar[0] == self.category and self.polarity in stops else 0
            self._choose(bar, stops[(here + (step or 0)) % len(stops)])


class Summary(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._layer = editor.layer.name
        self.census = Census(self, editor.session, self._layer)
        self.scope = configured(QComboBox(), accessibleName="Scope", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.scope.addItems(["Document", "Project"])
        self.suggestions = configured(
            QCheckBox("Suggestions"), checked=True, focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.suggestions.setToolTip("Also count targets that you have not decided yet")
        self.total, self.caption = label(look="muted", wrap=True), Elided("caption")
        self.chart = Chart(editor.layer)
        self.cases = CaseList(editor.session, "Sentences", "Choose a bar to read its sentences.")
        below = QWidget()
        below.setLayout(column(row(self.caption, margins=(12, 6, 6, 0)), self.cases, spacing=2))
        parts = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        parts.addWidget(self.chart)
        parts.addWidget(below)
        parts.setSizes([380, 240])
        top = column(
            row(self.scope, self.suggestions, grow=self.scope), self.total, margins=(10, 10, 10, 0), spacing=6
        )
        self.setLayout(column(top, parts, spacing=4, grow=parts))
        self.scope.currentIndexChanged.connect(lambda index: self.census.cover(whole_project=bool(index)))
        self.suggestions.toggled.connect(self._fill)
        self.census.changed.connect(self._fill)
        self.chart.chosen.connect(guarded(self._show_cases))

    def showEvent(self, event: QShowEvent) -> None:
        self.census.resume()

    def _fill(self) -> None:
        counts = self.census.counts(self.suggestions.isChecked())
        totals = {category: 0 for category, _ in counts}
        for (category, _), count in counts.items():
            totals[category] += count
        order = sorted(totals, key=lambda category: (not category, -totals[category], category))
        self.chart.set_rows(
            [(each, {name: counts[each, name] for name in _ORDER if counts[each, name]}) for each in order]
        )
        if self.chart.category in order:
            self.chart.choose(order.index(self.chart.category))
        undecided = counts.total() - self.census.counts(False).total()
        text = counted(counts.total(), "target") + (f", {undecided:,} of them suggested" if undecided else "")
        self.total.setText("Counting…" if self.census.is_counting else text)
        if not self.census.is_counting:
            self._show_cases()

    def _show_cases(self) -> None:
        category, polarity = self.chart.category, self.chart.polarity
        self.cases.set_rows(
            [
                Lead(uid, self._layer, ((), each.fragments), each.caption, [category])
                for uid, each in self.census.targets()
                if each.category == category
                and polarity in (None, each.polarity)
                and (self.suggestions.isChecked() or not each.is_suggested)
            ]
        )
        parts = (_name(category), polarity, f"{len(self.cases.rows):,}") if category is not None else ()
        self.caption.setText(" · ".join(filter(None, parts)))
