"""Original and simplified text in two columns. They are one view, so they cannot drift apart."""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider, QFrame

from annotator.analysis.rewrites.marks import original_marks, output_marks
from annotator.analysis.rewrites.pairs import Pair
from annotator.core.spans import Span
from annotator.gui.rows import write
from annotator.gui.simplify.marks import Block
from annotator.gui.simplify.review import Review
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, configured

MARGIN, _GUTTER, _PADDING = 22, 44, 6
_STROKES = {
    "accepted": [[(-4, 0), (-1, 3), (4, -3)]],
    "rejected": [[(-3, -3), (3, 3)], [(-3, 3), (3, -3)]],
}
_Action = QAbstractSlider.SliderAction


class Row:
    def __init__(self, pair: Pair, size: int, width: float) -> None:
        (start, end), sheet = pair.span, pair.sheet
        self.gap = round(size * 0.7) if start == sheet.passages[pair.index][0] else 0
        outputs = pair.shown.outputs if pair.is_changed else ()
        is_marked = bool(outputs) and pair.status != "rejected"
        lost = original_marks(sheet.text, pair.shown) if is_marked else []
        self.left = Block(sheet.text[start:end], start, lost, size, width)
        self.right = [
            Block(output.text, 0, output_marks(output) if is_marked else [], size, width)
            for output in outputs
        ] or [self.left]
        self.spacing = round(size * 0.2)
        self.remark = "Rejected: the original stays" if outputs and not is_marked else ""
        stacked = sum(block.height + self.spacing for block in self.right) - self.spacing
        self.height = self.gap + max(self.left.height, stacked + 20 * bool(self.remark)) + 2 * _PADDING


class Columns(QAbstractScrollArea):
    """The view is tied to a pair and an offset in it; the scroll bar counts characters."""

    scrolled = Signal(int)
    """The first passage in view."""
    opened = Signal()

    def __init__(self, review: Review) -> None:
        super().__init__()
        configured(self, accessibleName="Original and simplified text", frameShape=QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._review, self.text_size = review, 19
        self.sign: Span | None = None
        self.drafts: list[int] = []
        self._top, self._offset = 0, 0.0
        self._rows = lru_cache(maxsize=200)(Row)
        self.verticalScrollBar().actionTriggered.connect(self._follow_bar)

    @property
    def column_width(self) -> float:
        return max(60, (self.viewport().width() - 2 * MARGIN - _GUTTER) // 2)

    @property
    def right_edge(self) -> float:
        """Where the right column starts."""
        return MARGIN + self.column_width + _GUTTER

    def row(self, pair: Pair) -> Row:
        return self._rows(pair, self.text_size, self.column_width)

    def visible(self) -> Iterator[tuple[Pair, Row, float]]:
        pair, y = self._review.at(self._top), -self._offset
        while pair and y < self.viewport().height():
            yield pair, (row := self.row(pair)), round(y)
            pair, y = self._review.beside(pair, 1), y + row.height

    def scroll_by(self, distance: float) -> None:
        if pair := self._review.at(self._top):
            self._settle(pair, self._offset + distance)
            *_, (last, row, y) = self.visible()
            if (spare := self.viewport().height() - y - row.height - MARGIN) > 0:
                self._settle(last, -y - spare)
            if self.isVisible():
                self.scrolled.emit(pair.sheet.passage_at(self._top))
            self._mirror()
        self.viewport().update()

    def _settle(self, pair: Pair, offset: float) -> None:
        while offset < 0 and (other := self._review.beside(pair, -1)):
            pair, offset = other, offset + self.row(other).height
        while offset >= self.row(pair).height and (other := self._review.beside(pair, 1)):
            pair, offset = other, offset - self.row(pair).height
        self._top, self._offset = pair.span[0], max(0, min(offset, self.row(pair).height))

    def _mirror(self) -> None:
        *_, (last, row, y) = self.visible()
        bar, is_at_end = self.verticalScrollBar(), y + row.height <= self.viewport().height()
        is_at_start = not self._offset and self._top <= last.sheet.passages[0][0]
        if not bar.isSliderDown():
            with QSignalBlocker(bar):
                bar.setPageStep(last.span[1] - self._top)
                value = 0 if is_at_start else self._top + 1
                bar.setRange(0, value + (0 if is_at_end else len(last.sheet.text) - last.span[1] + 1))
                bar.setValue(value)

    def _follow_bar(self, action: int) -> None:
        line, page = 3 * self.text_size, 0.9 * self.viewport().height()
        steps = {
            _Action.SliderSingleStepAdd: line,
            _Action.SliderSingleStepSub: -line,
            _Action.SliderPageStepAdd: page,
            _Action.SliderPageStepSub: -page,
        }
        bar = self.verticalScrollBar()
        if not (distance := steps.get(_Action(action), 0)):
            is_at_end = 0 < bar.sliderPosition() == bar.maximum()
            self._top, self._offset = 2**62 if is_at_end else bar.sliderPosition(), 0
        self.scroll_by(distance)

    def reveal(self) -> None:
        if pair := self._review.pair:
            room, height = self.viewport().height(), self.row(pair).height
            y = next((y for each, _, y in self.visible() if each.span == pair.span), None)
            if y is None or y < 0 or y + height > room:
                self._top, self._offset = pair.span[0], -max(0, min(room / 4, room - height))
        self.scroll_by(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_by(-(event.pixelDelta().y() or event.angleDelta().y() * self.text_size / 26))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._review.go_to(0 if event.key() == Qt.Key.Key_Home else 2**62)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scroll_by(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for pair, row, y in list(self.visible()):
            if y <= event.position().y() < y + row.height:
                self._review.go_to(pair.span[0])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(event.rect(), colour("paper"))
            focus = self._review.pair
            for pair, row, y in self.visible():
                self._paint_row(painter, pair, row, y + row.gap, bool(focus and focus.span == pair.span))

    def _paint_row(self, painter: QPainter, pair: Pair, row: Row, top: float, has_focus: bool) -> None:
        corner = QPointF(MARGIN, top + _PADDING + 2)
        if has_focus:
            band = QRectF(0, top, self.viewport().width(), row.height - row.gap)
            painter.fillRect(band, colour("wash", 130))
            painter.fillRect(QRectF(0, top, 3, band.height()), colour("accent"))
            for box in row.left.boxes(self.sign) if self.sign else ():
                painter.fillRect(box.translated(corner).adjusted(-2, 0, 2, 0), colour("found"))
        row.left.draw(painter, corner, "ink")
        self._paint_state(
            painter, pair, QPointF(self.right_edge - _GUTTER / 2, corner.y() + self.text_size * 0.7)
        )
        corner.setX(self.right_edge)
        is_plain = row.remark or not pair.is_changed
        for block in row.right if pair.is_parsed or pair.item else ():
            block.draw(painter, corner, "muted" if is_plain else "ink")
            corner += QPointF(0, block.height + row.spacing)
        remark = row.remark if pair.is_parsed or pair.item else "Not parsed yet"
        box = QRectF(corner.x(), corner.y() - 6 * bool(row.remark), self.column_width, 20)
        write(painter, box, remark, font(12, bold=True), "red" if row.remark else "muted")

    def _paint_state(self, painter: QPainter, pair: Pair, centre: QPointF) -> None:
        """Outline for a suggestion and fill for a person's decision, as in Annotate."""
        box = QRectF(centre.x() - 8, centre.y() - 8, 16, 16)
        if any(pair.span[0] <= start < pair.span[1] for start in self.drafts):
            write(painter, box.adjusted(-12, 18, 12, 18), "draft", font(11, bold=True), "orange", CENTRE)
        if pair.status == "suggested" and not pair.is_open:
            return
        hue = {"suggested": "accent", "accepted": "green", "rejected": "red"}[pair.status]
        painter.setPen(colour(hue))
        painter.setBrush(colour(hue, 0 if pair.is_open else 255))
        painter.drawEllipse(box.adjusted(2, 2, -2, -2) if pair.is_open else box)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(colour("paper"), 1.8))
        for stroke in _STROKES.get(pair.status, ()):
            painter.drawPolyline([centre + QPointF(*point) for point in stroke])
