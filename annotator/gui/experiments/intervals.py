"""Scores as dots on one scale, each with its interval."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from annotator.gui.plots import Axis
from annotator.gui.rows import write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, configured

_ROW = 22


class Mark(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    hue: str
    is_baseline: bool
    """A dashed line runs from it through the rows that are compared with it."""


class IntervalChart(QWidget):
    def __init__(self, title: str, marks: Sequence[Mark]) -> None:
        super().__init__()
        self.marks, self._axis = marks, Axis(title, is_share=True)
        readings = "; ".join(f"{mark.name}: {self._axis.reading(mark.value)}" for mark in marks)
        configured(self, accessibleName=title, accessibleDescription=readings)
        self.setFixedHeight(_ROW * (len(marks) + 1) + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        widest = max(QFontMetricsF(font(13)).horizontalAdvance(mark.name) for mark in self.marks)
        left, bottom = min(widest + 32, self.width() * 0.45), _ROW * len(self.marks)
        width = self.width() - left - 22
        ends = [end for mark in self.marks for end in (mark.low, mark.value, mark.high)]
        ticks = self._axis.ticks(ends, int(width // 70))

        def x(value: float) -> float:
            return left + width * (value - ticks[0]) / (ticks[-1] - ticks[0])

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            below = QRectF(0, bottom + 2, left - 20, _ROW)
            write(painter, below, self._axis.title, font(12, bold=True), "muted")
            for tick in ticks:
                painter.setPen(colour("line"))
                painter.drawLine(QLineF(round(x(tick)) + 0.5, 0, round(x(tick)) + 0.5, bottom))
                room = QRectF(x(tick) - 30, bottom + 2, 60, _ROW)
                write(painter, room, self._axis.tick(tick), font(12), "muted", CENTRE)
            baseline = self.marks[0]
            for at, mark in enumerate(self.marks):
                top, middle, baseline = at * _ROW, (at + 0.5) * _ROW, mark if mark.is_baseline else baseline
                write(painter, QRectF(0, top, left - 16, _ROW), mark.name, font(13), "ink")
                painter.setPen(QPen(colour("muted"), 1, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(x(baseline.value), top + 1, x(baseline.value), top + _ROW))
                painter.setPen(QPen(colour(mark.hue, 110), 5, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QLineF(x(mark.low), middle, x(mark.high), middle))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour(mark.hue))
                painter.drawEllipse(QPointF(x(mark.value), middle), 4.5, 4.5)
