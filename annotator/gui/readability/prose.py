"""Running text to read, with its hardest sentences shaded."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from annotator.core.spans import Span
from annotator.gui.annotate.layout import GAP, Metrics, PassageLayout
from annotator.gui.annotate.pages import Pages
from annotator.gui.rows import write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import RIGHT

Scored = tuple[Span, float]


class _Unlabelled(Metrics):
    @property
    def label_height(self) -> int:
        return -GAP

    @property
    def paragraph_gap(self) -> int:
        return round(self.size * 0.7)


class Prose(Pages):
    pointed = Signal(int)
    """At a position in the text."""
    opened = Signal()

    def __init__(self, name: str, size: int = 19) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.shaded: Sequence[Scored] = ()
        """In the order of the text."""
        self.focus: Span | None = None
        self._range = 0.0, 100.0
        self.set_look(size, False)

    @property
    def metrics(self) -> Metrics:
        return self._metrics

    @metrics.setter
    def metrics(self, metrics: Metrics) -> None:
        self._metrics = _Unlabelled(*metrics)

    def decorate(self, index: int, layout: PassageLayout) -> None:
        layout.place(())

    def shade(self, sentences: Sequence[Scored]) -> None:
        self.shaded, scores = sorted(sentences), [score for _, score in sentences]
        self._range = min(scores, default=0), max(scores, default=100)
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self.locate(event.position()):
            self.pointed.emit(found[0].position_at(found[1]))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for _, layout, y in self.visible():
                painter.save()
                painter.translate(self.left, y)
                self._paint_passage(painter, layout)
                painter.restore()
            if self.hasFocus() and not self.focus:
                painter.fillRect(QRectF(0, 0, 2, self.viewport().height()), colour("accent", 110))

    def _paint_passage(self, painter: QPainter, layout: PassageLayout) -> None:
        (start, end), (low, high), taken = layout.span, self._range, set()
        first = bisect_right(self.shaded, start, key=lambda each: each[0][1])
        for span, score in self.shaded[first : bisect_left(self.shaded, end, key=lambda each: each[0][0])]:
            boxes, depth = layout.boxes(span), (score - low + 1) / (high - low + 1)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("orange", round(26 + 46 * depth)))
            for box in boxes:
                painter.drawRoundedRect(box.adjusted(-2, 0, 2, 0), 4, 4)
            # The figure says what the colour does, for those who cannot tell it.
            if free := next((box for box in boxes if box.top() not in taken), None):
                taken.add(free.top())
                write(
                    painter,
                    QRectF(-44, free.top(), 32, free.height()),
                    f"{score:.0f}",
                    font(12, bold=True),
                    "orange",
                    RIGHT,
                )
        painter.setPen(QPen(colour("accent"), 2))
        for box in (
            layout.boxes(self.focus) if self.focus and self.focus[0] < end and start < self.focus[1] else ()
        ):
            painter.drawLine(box.bottomLeft(), box.bottomRight())
        for line in layout.lines:
            layout.draw_text(painter, line)
