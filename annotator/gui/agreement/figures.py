"""Figures with their intervals and meanings: the headline cards, and the list of all."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from annotator.analysis.agreement.report import TOPICS, Counts, Estimate, Figure
from annotator.gui.rows import RowList, write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import RIGHT, Elided, column, label, row, tip


def paint_interval(painter: QPainter, box: QRectF, estimate: Estimate) -> None:
    """A dot in a band, on a track from 0 to 1."""

    def x(value: float) -> float:
        return box.left() + 4 + (box.width() - 8) * min(1, max(0, value))

    middle = box.center().y()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("line"))
    painter.drawRoundedRect(QRectF(box.left(), middle - 1.5, box.width(), 3), 1.5, 1.5)
    if estimate.low is not None and estimate.high is not None:
        painter.setBrush(colour("accent", 110))
        painter.drawRoundedRect(
            QRectF(x(estimate.low), middle - 3, x(estimate.high) - x(estimate.low), 6), 3, 3
        )
    if estimate.value is not None:
        painter.setBrush(colour("accent"))
        painter.drawEllipse(QPointF(x(estimate.value), middle), 4, 4)
    painter.restore()


class _Track(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.estimate = Estimate(None)
        self.setFixedHeight(12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_interval(painter, QRectF(self.rect()), self.estimate)


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title, self.interval, self.counts = Elided("caption"), Elided(), Elided("caption")
        self.value, self.meaning, self._track = label(look="figure"), label(wrap=True), _Track()
        self._legend = Elided("caption")
        self.meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        headline = row(self.value, column(None, self._legend, self.interval, None, spacing=0), spacing=10)
        headline.setStretch(1, 1)
        parts = self.title, 4, headline, 2, self._track, 3, self.counts, 3, self.meaning
        self.setLayout(column(*parts, margins=(14, 10, 14, 10), spacing=0, grow=self.meaning))

    def show_figure(self, figure: Figure, counts: Counts) -> None:
        self.title.setText(f"{TOPICS[figure.topic]} · {figure.title}")
        self.value.setText(figure.shown)
        self.interval.setText(figure.interval)
        self._legend.setText("95% interval" if figure.interval else "")
        self.counts.setText(counts.beside(figure.topic))
        self.meaning.setText(figure.meaning)
        interval = f"\n95% interval: {figure.interval}" if figure.interval else ""
        lines = f"{self.title.text()}: {figure.shown}{interval}", self.counts.text(), figure.meaning
        self.setToolTip(tip("\n".join(lines)))
        self._track.estimate = figure.estimate
        self._track.update()


class FigureList(RowList[Figure]):
    def __init__(self) -> None:
        super().__init__("All figures", 48)

    def describe(self, row: Figure) -> str:
        interval = f" ({row.interval})" if row.interval else ""
        return f"{TOPICS[row.topic]}, {row.title}: {row.shown}{interval}\n{row.meaning}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Figure) -> None:
        if row is next(figure for figure in self.rows if figure.topic == row.topic):
            if row is not self.rows[0]:
                painter.fillRect(QRectF(box.left(), box.top(), box.width(), 1), colour("line"))
            topic = TOPICS[row.topic].split()[-1].capitalize()
            write(
                painter, QRectF(box.left() + 10, box.top() + 5, 80, 20), topic, font(12, bold=True), "muted"
            )
        line = QRectF(box.left() + 92, box.top() + 5, box.width() - 102, 20)
        write(painter, line.adjusted(0, 0, -310, 0), row.title, font(14, bold=True), "ink")
        write(painter, line.adjusted(0, 0, -246, 0), row.shown, font(14, bold=True), "ink", RIGHT)
        paint_interval(painter, QRectF(line.right() - 234, line.top(), 120, 20), row.estimate)
        write(painter, line, row.interval, font(13), "muted", RIGHT)
        write(painter, line.translated(0, 19), row.meaning, font(13), "muted")
