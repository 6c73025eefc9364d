"""Text with its moved, copied, added and dropped words marked, each by shape as well as colour."""

from functools import cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPen, QTextLayout, QTextOption
from PySide6.QtWidgets import QWidget

from annotator.analysis.rewrites.marks import Marks
from annotator.core.spans import Span
from annotator.gui.annotate.layout import Units
from annotator.gui.theme import colour, font
from annotator.gui.widgets import configured

HUES = {"moved": "purple", "copied": "blue", "added": "green", "dropped": "red"}
_SPACES = dict.fromkeys((*range(32), 0x85, 0x2028, 0x2029), " ")


@cache
def _wave(length: int) -> QPainterPath:
    path = QPainterPath()
    for number, x in enumerate(range(0, length - 1, 3)):
        path.quadTo(x + 1.5, 2.6 if number % 2 else -2.6, x + 3, 0)
    return path


def _draw_mark(painter: QPainter, box: QRectF, kind: str) -> None:
    painter.setPen(pen := QPen(colour(HUES[kind]), 1.3))
    if kind == "added":
        # Nearly every split adds a stop, which a box of full height would make the loudest thing there.
        is_stop = box.width() < box.height() / 3.5
        painter.setPen(QPen(colour(HUES[kind], 170), 1))
        painter.setBrush(colour(HUES[kind], 34))
        top, bottom = (box.height() * 0.5, -box.height() * 0.12) if is_stop else (1.5, -0.5)
        painter.drawRoundedRect(box.adjusted(-1.5, top, 1.5, bottom), 3, 3)
        painter.setBrush(Qt.BrushStyle.NoBrush)
    elif kind == "dropped":
        painter.fillRect(box.adjusted(-1, 1, 1, 0), colour(HUES[kind], 26))
        middle = box.top() + box.height() * 0.58
        painter.drawLine(QLineF(box.left() - 1, middle, box.right() + 1, middle))
    elif kind == "moved":
        painter.drawPath(_wave(round(box.width())).translated(box.left(), box.bottom() - 1))
    else:
        pen.setWidthF(1)
        painter.setPen(pen)
        for y in (round(box.bottom()) - 2.5, round(box.bottom()) + 0.5):
            painter.drawLine(QLineF(box.left(), y, box.right(), y))


class Block:
    """A sentence set in lines. Marks count code points from `offset`."""

    def __init__(self, text: str, offset: int, marks: Marks, size: int, width: float) -> None:
        self._units = Units(text, offset)
        self._layout = layout = QTextLayout(text.translate(_SPACES), font(size, serif=True))
        layout.setTextOption(_wrapping())
        layout.setCacheEnabled(True)
        layout.beginLayout()
        self.height = 0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, self.height))
            self.height += round(size * 1.55)
        layout.endLayout()
        self.marks = marks
        self._boxes = [(box, kind) for span, kind in self.marks for box in self.boxes(span)]

    def boxes(self, span: Span) -> list[QRectF]:
        start, end = map(self._units.to_qt, span)
        found = []
        for line in map(self._layout.lineAt, range(self._layout.lineCount())):
            first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
            if first < last:
                left, right = sorted(line.cursorToX(at)[0] for at in (first, last))  # type: ignore[index]
                found.append(
                    QRectF(left, line.y(), min(right, line.naturalTextWidth()) - left, line.height())
                )
        return found

    def draw(self, painter: QPainter, corner: QPointF, shade: str) -> None:
        for box, kind in self._boxes:
            _draw_mark(painter, box.translated(corner), kind)
        painter.setPen(colour(shade))
        self._layout.draw(painter, corner)


def _wrapping() -> QTextOption:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    return option


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        meaning = (
            "Moved words have a wavy line, copied a double line, added a box, and dropped are struck out."
        )
        configured(self, accessibleName="Legend", accessibleDescription=meaning, toolTip=meaning)
        widths = [QFontMetricsF(font(14, serif=True)).horizontalAdvance(kind) + 14 for kind in HUES]
        self._lefts = [sum(widths[:number]) + 4 for number in range(len(HUES))]
        self.setFixedSize(round(sum(widths)), 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for left, kind in zip(self._lefts, HUES, strict=True):
                Block(kind, 0, [((0, len(kind)), kind)], 14, 200).draw(painter, QPointF(left, 2), "muted")
