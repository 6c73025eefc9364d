"""Scrolling through a document of which only the visible passages are ever laid out."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from math import ceil

from PySide6.QtCore import QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider, QFrame

from annotator.core.spans import Span
from annotator.gui.annotate.layout import Metrics, PassageLayout

_KEPT = 120
_MARGIN = 12
_MEASURE = 42
"""The longest line, in units of the text size."""


class Pages(QAbstractScrollArea):
    """The view is tied to a passage and an offset in it. The scroll bar only mirrors that, on estimates."""

    scrolled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.metrics = Metrics(19, 600, False)
        self._text, self._passages = "", list[Span]()
        self._estimates: list[tuple[list[Span], Metrics, list[float]]] = []
        """The latest few, since a novel's take half a frame."""
        self._layouts: dict[int, PassageLayout] = {}
        self._index, self._offset = 0, 0.0
        self.verticalScrollBar().actionTriggered.connect(self._follow_bar)

    def decorate(self, index: int, layout: PassageLayout) -> None:
        """Bring the passage's marks up to date."""
        raise NotImplementedError

    def set_text(self, text: str, passages: list[Span], top: int = 0) -> None:
        self._text, self._passages = text, passages
        self._index, self._offset = 0, -_MARGIN
        self._layouts.clear()
        if top and passages:
            self.scroll_to(top)
        else:
            self.scroll_by(0)

    def set_look(self, size: int, has_arcs: bool) -> None:
        width = max(8 * size, min(_MEASURE * size, self.viewport().width() - 5 * size))
        if (metrics := Metrics(size, width, has_arcs)) != self.metrics:
            position = self.top_position
            self.metrics = metrics
            self._layouts.clear()
            self.scroll_by(0)
            self.scroll_to(position)

    @property
    def _tops(self) -> list[float]:
        metrics = self.metrics
        for passages, made_for, tops in self._estimates:
            if passages is self._passages and made_for == metrics:
                return tops
        per_line, pitch, gap = metrics.width / (metrics.size * 0.47), metrics.pitch, metrics.paragraph_gap
        heights = [ceil((end - start) / per_line) * pitch + gap for start, end in self._passages]
        self._estimates = [
            (self._passages, metrics, list(accumulate(heights, initial=0))),
            *self._estimates[:2],
        ]
        return self._estimates[0][2]

    @property
    def left(self) -> float:
        return round((self.viewport().width() - self.metrics.width) / 2)

    def passage(self, index: int) -> PassageLayout:
        layout = self._layouts.pop(index, None) or PassageLayout(
            self._text, self._passages[index], self.metrics
        )
        self._layouts[index] = layout
        if len(self._layouts) > _KEPT:
            del self._layouts[next(iter(self._layouts))]
        self.decorate(index, layout)
        return layout

    def index_of(self, position: int) -> int:
        return max(0, bisect_right(self._passages, position, key=lambda span: span[0]) - 1)

    def visible(self) -> Iterator[tuple[int, PassageLayout, float]]:
        """Each passage in view, with the height at which it starts."""
        y = -self._offset
        for index in range(self._index, len(self._passages)):
            if y >= self.viewport().height():
                return
            yield index, (layout := self.passage(index)), round(y)
            y += layout.height

    def locate(self, point: QPointF) -> tuple[PassageLayout, QPointF] | None:
        """The nearest passage, and the point as measured in it."""
        found = None
        for _, layout, y in self.visible():
            if found is None or y <= point.y():
                found = layout, point - QPointF(self.left, y)
        return found

    @property
    def top_index(self) -> int:
        return self._index

    @property
    def top_position(self) -> int:
        return (
            self.passage(self._index).line_at(self._offset + self.metrics.text_height).span[0]
            if self._passages
            else 0
        )

    def bottom_position(self) -> int:
        found = self.locate(QPointF(0, self.viewport().height() - self.metrics.pitch))
        return found[0].line_at(found[1].y()).span[1] if found else 0

    def scroll_to(self, position: int, below_top: float = 0) -> None:
        if self._passages:
            self._index = self.index_of(position)
            layout = self.passage(self._index)
            self._offset = layout.lines[layout.line_of(position)].top
            self.scroll_by(-below_top - (0 if self._index or self._offset else _MARGIN))

    def y_of(self, position: int) -> float | None:
        """The top of its line, if its passage is in view."""
        wanted = self.index_of(position)
        return next(
            (
                y + layout.lines[layout.line_of(position)].top
                for index, layout, y in self.visible()
                if index == wanted
            ),
            None,
        )

    def reveal(self, position: int) -> None:
        """Scroll only if needed, and then so that what follows can be read too."""
        y, height = self.y_of(position), self.viewport().height()
        if y is None or not 0 <= y <= max(0, height - 2.2 * self.metrics.pitch):
            self.scroll_to(position, max(0, min(height * 0.25, height - 2.2 * self.metrics.pitch)))

    def scroll_by(self, pixels: float) -> None:
        # Until the window is first shown, the page has no size to lay out for.
        if self._passages and self.window().isVisible():
            self._move(pixels)
            page = self.viewport().height()
            *_, (index, layout, y) = self.visible() if page > _MARGIN else [(-1, self.passage(0), 0)]
            if index == len(self._passages) - 1 and y + layout.height < page * 0.6:
                self._move(y + layout.height - page * 0.6)
            self._mirror()
        self.viewport().update()
        self.scrolled.emit()

    def _move(self, pixels: float) -> None:
        self._offset += pixels
        while self._offset < 0 and self._index:
            self._index -= 1
            self._offset += self.passage(self._index).height
        while self._index + 1 < len(self._passages) and self._offset >= self.passage(self._index).height:
            self._offset -= self.passage(self._index).height
            self._index += 1
        self._offset = max(self._offset, -_MARGIN)

    def _estimate(self, index: int) -> float:
        return self._tops[index + 1] - self._tops[index]

    def _mirror(self) -> None:
        bar, page = self.verticalScrollBar(), self.viewport().height()
        value = self._tops[self._index] + max(0, self._offset) / self.passage(
            self._index
        ).height * self._estimate(self._index)
        with QSignalBlocker(bar):
            bar.setRange(0, max(round(value), round(self._tops[-1] - page * 0.6)))
            bar.setPageStep(page)
            if not bar.isSliderDown():
                bar.setSliderPosition(round(value))
                bar.setValue(round(value))

    def _follow_bar(self, action: int) -> None:
        kinds, bar = QAbstractSlider.SliderAction, self.verticalScrollBar()
        page = max(self.metrics.pitch, self.viewport().height() - self.metrics.pitch)
        steps = {kinds.SliderPageStepAdd: page, kinds.SliderPageStepSub: -page}
        steps |= {
            kinds.SliderSingleStepAdd: self.metrics.pitch,
            kinds.SliderSingleStepSub: -self.metrics.pitch,
        }
        if (step := steps.get(kinds(action))) is not None:
            self.scroll_by(step)
        elif self._passages:
            value = self._tops[-1] if 0 < bar.maximum() == bar.sliderPosition() else bar.sliderPosition()
            self._index = min(bisect_right(self._tops, value), len(self._passages)) - 1
            share = (value - self._tops[self._index]) / max(1, self._estimate(self._index))
            self._offset = share * self.passage(self._index).height if value else -_MARGIN
            self.scroll_by(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroll_by(-(event.pixelDelta().y() or event.angleDelta().y() / 120 * 2 * self.metrics.pitch))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = {Qt.Key.Key_Home.value: 0, Qt.Key.Key_End.value: len(self._text)}
        if event.key() in ends:
            self.scroll_to(ends[event.key()])
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.scroll_by(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_look(self.metrics.size, self.metrics.has_arcs)
        self.scroll_by(0)
