"""Beside the text: the score on its scale, what drives it, and the hardest sentences."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from annotator.analysis.readability.catalogue import BANDS
from annotator.analysis.readability.reports import Driver
from annotator.core.spans import Span
from annotator.gui.rows import RowList, write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, RIGHT, configured

_TINTS = (("blue", 150), ("blue", 70), ("grey", 60), ("orange", 80), ("orange", 170))
_BAR = 44


def paint_bands(painter: QPainter, box: QRectF) -> None:
    """The scale from easy to hard, in five steps."""
    painter.setPen(Qt.PenStyle.NoPen)
    width = box.width() / len(BANDS)
    for number, tint in enumerate(_TINTS):
        painter.setBrush(colour(*tint))
        painter.drawRoundedRect(
            QRectF(box.left() + number * width + 1, box.top(), width - 2, box.height()), 3, 3
        )


class Gauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="Scale from easy to hard", fixedHeight=38)
        self.score: float | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            bar = QRectF(7, 6, self.width() - 14, 8)
            paint_bands(painter, bar)
            under = QRectF(bar.left(), 20, bar.width(), 16)
            write(painter, under, "0 easy", font(12), "muted")
            write(painter, under, "hard 100", font(12), "muted", RIGHT)
            if self.score is not None:
                painter.setPen(QPen(colour("panel"), 2))
                painter.setBrush(colour("ink"))
                painter.drawEllipse(QPointF(bar.left() + bar.width() * self.score / 100, 10), 7, 7)


class Drivers(RowList[Driver]):
    def __init__(self) -> None:
        super().__init__("What drives the score", 42)

    def describe(self, row: Driver) -> str:
        way = "harder" if row.points > 0 else "easier"
        return f"{row.title}: {abs(row.points):.1f} points {way}\n{row.reading}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Driver) -> None:
        hue, middle = "orange" if row.points > 0 else "blue", box.right() - 50 - _BAR
        write(
            painter,
            QRectF(box.left() + 16, box.top() + 3, middle - _BAR - 20, 20),
            row.title,
            font(14),
            "ink",
        )
        write(painter, box.adjusted(16, 22, -10, -3), row.reading, font(12), "muted")
        length = _BAR * row.points / max(abs(self.rows[0].points), 3)
        painter.fillRect(QRectF(middle, box.top() + 9, length, 9).normalized(), colour(hue, 190))
        painter.fillRect(QRectF(middle, box.top() + 6, 1, 15), colour("muted"))
        points = f"{row.points:+.1f}".replace("-", "−") if round(row.points, 1) else "0.0"
        write(
            painter, QRectF(box.right() - 50, box.top() + 3, 40, 20), points, font(13, bold=True), hue, RIGHT
        )


class Quoted(NamedTuple):
    span: Span
    score: float
    words: str


class Sentences(RowList[Quoted]):
    def __init__(self) -> None:
        super().__init__("The hardest sentences", 32)

    def describe(self, row: Quoted) -> str:
        return f"{row.score:.0f}: {row.words}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Quoted) -> None:
        write(
            painter,
            QRectF(box.left() + 10, box.top(), 30, box.height()),
            f"{row.score:.0f}",
            font(13, bold=True),
            "orange",
            CENTRE,
        )
        write(painter, box.adjusted(46, 0, -10, 0), row.words, font(14, serif=True), "ink")
