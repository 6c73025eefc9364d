"""A small line chart in the theme's colours."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from annotator.gui.rows import write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, RIGHT, configured

_LINE, _REACH = 20, 24
_Place = Callable[[float, float], QPointF]


class Series(NamedTuple):
    name: str
    points: Sequence[tuple[float, float]]
    hue: str = "blue"
    is_reference: bool = False
    """Dashed and without dots: a baseline, not a measurement."""
    band: Sequence[tuple[float, float]] = ()
    """For each point, the lower and upper end of its interval."""


class Axis(NamedTuple):
    title: str
    is_share: bool = False
    """From 0 to 1, and written in percent."""

    def tick(self, value: float) -> str:
        return f"{round(100 * value, 6):g}%" if self.is_share else f"{round(value, 9):,.10g}"

    def reading(self, value: float) -> str:
        return self.tick(round(value, 3))

    def ticks(self, values: Sequence[float], most: int) -> list[float]:
        """Round numbers that enclose the values. Shares span five points, lest noise look like a trend."""
        low, high = min(values), max(values)
        lacking = max(0.0, (0.05 if self.is_share else float(low == high)) - (high - low))
        low, high = max(low - lacking / 2, min(low, 0)), high + lacking / 2
        if self.is_share and max(values) <= 1:
            high = min(high, 1)
        least = (high - low) / max(most, 2)
        if not self.is_share and all(value == int(value) for value in values):
            least = max(least, 1)
        step = next(size for each in (1, 2, 5, 10) if (size := each * 10.0 ** floor(log10(least))) >= least)
        return [step * each for each in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]


class LineChart(QWidget):
    """Pointing at a dot gives its values; a screen reader gets them all."""

    def __init__(self, name: str, across: Axis, up: Axis) -> None:
        super().__init__()
        configured(self, accessibleName=name, mouseTracking=True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.across, self.up = across, up
        self.series: list[Series] = []
        self._when_empty = ""
        self._pointer: QPointF | None = None

    def sizeHint(self) -> QSize:
        return QSize(440, 260)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 130)

    def show_series(self, series: Sequence[Series], when_empty: str = "") -> None:
        self.series, self._when_empty = [each for each in series if each.points], when_empty
        readings = (self._reading(each, *point) for each in self.series for point in each.points)
        self.setAccessibleDescription("; ".join(readings) or when_empty)
        self.update()

    def _reading(self, series: Series, x: float, y: float) -> str:
        return f"{series.name}: {self.up.reading(y)} at {self.across.reading(x)}"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.series:
                painter.setPen(colour("muted"))
                room = self.rect().adjusted(24, 0, -24, 0)
                painter.drawText(room, CENTRE | Qt.TextFlag.TextWordWrap, self._when_empty)
                return
            place = self._draw_axes(painter, self._draw_legend(painter) + 12)
            for series in sorted(self.series, key=lambda each: not each.is_reference):
                _draw_series(painter, series, place)
            self._draw_reading(painter, place)

    def _draw_legend(self, painter: QPainter) -> float:
        """Returns its height."""
        write(painter, QRectF(0, 0, self.width(), _LINE), self.up.title, font(12, bold=True), "muted")
        x, y = QFontMetricsF(font(12, bold=True)).horizontalAdvance(self.up.title) + 20, 0
        for series in self.series:
            width = QFontMetricsF(font(12)).horizontalAdvance(series.name) + 2
            if x + 24 + width > self.width():
                x, y = 0, y + _LINE
            painter.setPen(_pen(series))
            painter.drawLine(QLineF(x, y + _LINE / 2, x + 18, y + _LINE / 2))
            write(
                painter, QRectF(x + 24, y, min(width, self.width() - 24), _LINE), series.name, font(12), "ink"
            )
            x += width + 40
        return y + _LINE

    def _draw_axes(self, painter: QPainter, top: float) -> _Place:
        points = [point for series in self.series for point in series.points]
        ends = [end for series in self.series for interval in series.band for end in interval]
        height = self.height() - top - 2 * _LINE - 2
        xs = self.across.ticks([x for x, _ in points], self.width() // 80)
        ys = self.up.ticks([y for _, y in points] + ends, int(height // 40))
        left = max(QFontMetricsF(font(12)).horizontalAdvance(self.up.tick(y)) for y in ys) + 10
        box = QRectF(left, top, self.width() - left - 22, height)

        def place(x: float, y: float) -> QPointF:
            return QPointF(
                box.left() + box.width() * (x - xs[0]) / (xs[-1] - xs[0]),
                box.bottom() - box.height() * (y - ys[0]) / (ys[-1] - ys[0]),
            )

        for y in ys:
            level = round(place(xs[0], y).y()) + 0.5
            painter.setPen(colour("line"))
            painter.drawLine(QLineF(box.left(), level, box.right(), level))
            write(painter, QRectF(0, level - 10, left - 7, 20), self.up.tick(y), font(12), "muted", RIGHT)
        for x in xs:
            room = QRectF(place(x, ys[0]).x() - 40, box.bottom() + 3, 80, _LINE)
            write(painter, room, self.across.tick(x), font(12), "muted", CENTRE)
        room = QRectF(box.left(), box.bottom() + _LINE + 1, box.width(), _LINE)
        write(painter, room, self.across.title, font(12, bold=True), "muted", CENTRE)
        return place

    def _draw_reading(self, painter: QPainter, place: _Place) -> None:
        if (pointer := self._pointer) is None:
            return
        distance, series, point = min(
            (
                (QLineF(place(*point), pointer).length(), each, point)
                for each in self.series
                for point in each.points
            ),
            key=lambda found: found[0],
        )
        if distance > _REACH:
            return
        dot, text = place(*point), self._reading(series, *point)
        width = min(self.width() - 2, QFontMetricsF(font(12)).horizontalAdvance(text) + 16)
        box = QRectF(max(1, min(dot.x() - width / 2, self.width() - width - 1)), dot.y() - 31, width, 22)
        painter.setBrush(colour("raised"))
        painter.setPen(QPen(colour(series.hue), 2))
        painter.drawEllipse(dot, 4.5, 4.5)
        painter.setPen(colour("line"))
        painter.drawRoundedRect(box, 5, 5)
        write(painter, box, text, font(12), "ink", CENTRE)


def _pen(series: Series) -> QPen:
    if series.is_reference:
        return QPen(colour(series.hue), 1.4, Qt.PenStyle.DashLine)
    return QPen(colour(series.hue), 2, j=Qt.PenJoinStyle.RoundJoin)


def _draw_series(painter: QPainter, series: Series, place: _Place) -> None:
    dots = [place(*point) for point in series.points]
    painter.setPen(Qt.PenStyle.NoPen)
    if series.band:
        lows, highs = (
            [place(x, ends[side]) for (x, _), ends in zip(series.points, series.band, strict=True)]
            for side in (0, 1)
        )
        painter.setBrush(colour(series.hue, 36))
        painter.drawPolygon(QPolygonF(lows + highs[::-1]))
    painter.setBrush(colour(series.hue))
    for dot in () if series.is_reference else dots:
        painter.drawEllipse(dot, 3.2, 3.2)
    painter.setPen(_pen(series))
    painter.drawPolyline(QPolygonF(dots))
