"""The text with its labels, and what the mouse does on it."""

import re

from PySide6.QtCore import QLineF, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from annotator.core.items import Item
from annotator.core.spans import Fragments, Span, overlaps, touch
from annotator.gui.annotate.chaining import Chaining
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.entity_choices import short
from annotator.gui.annotate.layout import PassageLayout
from annotator.gui.annotate.marks import (
    background_marks,
    label_marks,
    mention_marks,
    opinion_marks,
    relation_marks,
)
from annotator.gui.annotate.pages import Pages
from annotator.gui.annotate.painting import Emphasis, draw_pill, handles, paint_passage
from annotator.gui.annotate.relating import Relating
from annotator.gui.annotate.selecting import Selector
from annotator.gui.settings import Settings
from annotator.gui.theme import colour
from annotator.gui.widgets import guarded

_GRIP = 7


class Canvas(Pages):
    typed = Signal(str)
    zoomed = Signal(int)
    dropped_outside = Signal(QPoint)

    def __init__(self, editor: Editor, selector: Selector, chaining: Chaining, settings: Settings) -> None:
        super().__init__()
        self.setAccessibleName("Text")
        self.viewport().setMouseTracking(True)
        self._editor, self._selector, self._settings = editor, selector, settings
        self.search: re.Pattern[str] | None = None
        self.present_hit: Span | None = None
        self._pressed: tuple[QPointF, int] | None = None
        self._dragged_end: bool | None = None
        self._preview: Fragments = ()
        self._chaining, self._relating = chaining, Relating(editor)
        self._carried: QPointF | None = None
        """Where the label of the mention in focus is being dragged."""
        self._holds_label = False
        self._last_painted = 0
        editor.changed.connect(self.viewport().update)
        editor.moved.connect(self._reveal_focus)
        editor.session.passage_changed.connect(self._passage_changed)

    def _passage_changed(self, uid: str, index: int) -> None:
        sheet = self._editor.session.sheet
        if sheet and uid == sheet.entry.uid and self.top_index <= index <= self._last_painted:
            self.viewport().update()

    def _reveal_focus(self) -> None:
        focus = self._editor.focus
        if focus.fragments and not focus.is_whole:
            self.reveal(focus.position if focus.item and focus.item.target else focus.fragments[0][0])

    def decorate(self, index: int, layout: PassageLayout) -> None:
        editor, layer = self._editor, self._editor.layer
        # Mentions and clauses would underline half the text, so they show only on their own layer.
        views = {
            name: (editor.sheet.items if name == layer.name else editor.sheet.decided)(name, index)
            for name, each in editor.sheet.layers().items()
            if name not in self._settings.hidden_layers and each.shape != "document"
            if name == layer.name or not each.nests
        }
        predicate = editor.focus.predicate
        is_here = (
            predicate
            and predicate.status != "rejected"
            and layout.span[0] <= predicate.start < layout.span[1]
        )
        parent = predicate.id if predicate and is_here else ""
        # The views are kept with their ids, so that no other list can come to have one of those.
        state = (layer.name, id(layer), parent, [id(items) for items in views.values()])
        if isinstance(layout.source, tuple) and layout.source[0] == state:
            return
        layout.source = state, views
        marks = [
            mark for name, items in views.items() if name != layer.name for mark in background_marks(items)
        ]
        items = views.get(layer.name, [])
        marks += (
            mention_marks(items, layer, self._chaining)
            if editor.has_chains
            else relation_marks(items, layer, editor.sheet.text)
            if editor.has_relations
            else (opinion_marks if editor.has_opinions else label_marks)(items, layer, parent)
        )
        layout.place(marks)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("paper"))
            editor = self._editor
            if not editor.session.sheet:
                return
            focus, sentence = editor.focus, None if editor.has_verdicts else editor.sentence
            stressed = focus.item or self._relating.target
            edged = focus.fragments if focus.has_edges else ()
            reviewed = (
                ()
                if editor.layer.name in self._settings.hidden_layers
                else editor.sheet.reviewed(editor.layer.name)
            )
            for index, layout, y in self.visible():
                self._last_painted = index
                hits = (
                    [hit.span() for hit in self.search.finditer(editor.sheet.text, *layout.span)]
                    if self.search
                    else []
                )
                emphasis = Emphasis(
                    stressed.id if stressed and not self._preview and stressed.id in layout.tags else "",
                    focus.predicate.id if focus.predicate else "",
                    tuple(span for span in self._preview or edged if overlaps(span, layout.span)),
                    sentence if sentence and overlaps(sentence, layout.span) else None,
                    reviewed,
                    hits,
                    self._chaining.entity,
                    focus.relates,
                    tuple(hit for hit in hits if focus.is_whole and hit == self.present_hit),
                )
                painter.save()
                painter.translate(self.left, y)
                paint_passage(painter, layout, -y, self.viewport().height() - y, emphasis)
                painter.restore()
            if self._carried and editor.has_relations:
                draw_pill(
                    painter,
                    self._carried + QPointF(8, 8),
                    "relate to…",
                    "accent",
                    "accepted",
                    self.metrics.label_size,
                )
            elif self._carried:
                name, hue = (
                    short(self._chaining.words(focus.fragments)),
                    self._chaining.hue(self._chaining.entity),
                )
                draw_pill(
                    painter, self._carried + QPointF(8, 8), name, hue, "accepted", self.metrics.label_size
                )

    def step_line(self, direction: int) -> None:
        if self._editor.has_verdicts:
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + direction * bar.singleStep())
            return
        if not (fragments := self._editor.focus.fragments):
            self._selector.step_word(1)
            return
        index = self.index_of(start := fragments[0][0])
        layout = self.passage(index)
        number = layout.line_of(start)
        x, number = layout.x_of(number, start) + 2, number + direction
        if not 0 <= number < len(layout.lines):
            if not 0 <= index + direction < len(self._editor.sheet.passages):
                return
            layout, number = self.passage(index + direction), 0 if direction > 0 else -1
        if word := self._selector.word_at(layout.position_at(QPointF(x, layout.lines[number].text_top))):
            self._selector.land_on(word)

    def _grip_at(self, layout: PassageLayout, point: QPointF) -> bool | None:
        """True for the end of what is in focus, False for its start."""
        focus = self._editor.focus
        fragments = tuple(span for span in focus.fragments if focus.has_edges and overlaps(span, layout.span))
        distances = [QLineF(grip, point).length() for grip in handles(layout, fragments) or ()]
        return distances[1] <= distances[0] if distances and min(distances) <= _GRIP else None

    def _item_at(self, layout: PassageLayout, point: QPointF) -> Item | None:
        return next(
            (
                tag.mark.item
                for tag in layout.line_at(point.y()).tags
                if tag.box.adjusted(-1, -2, 1, 2).contains(point)
            ),
            None,
        )

    def _mention_at(self, layout: PassageLayout, point: QPointF) -> Fragments | None:
        """By its label, or the innermost one by its words."""
        position = layout.position_at(point)
        inside = [
            item
            for item in self._editor.items_at(position)
            if touch(item.fragments, ((position, position + 1),)) and not item.target
        ]
        found = [
            item
            for item in (self._item_at(layout, point), *inside[::-1])
            if item and item.status != "rejected"
        ]
        return found[0].fragments if found else None

    def _drop_label(self, event: QMouseEvent) -> None:
        if self._editor.has_relations:
            if (found := self.locate(event.position())) and (place := self._mention_at(*found)):
                self._relating.hit(place)
        elif not self.viewport().rect().contains(event.position().toPoint()):
            self.dropped_outside.emit(event.globalPosition().toPoint())
        elif (found := self.locate(event.position())) and (place := self._mention_at(*found)):
            self._chaining.move([self._editor.focus.fragments], self._chaining.entities.entity_of[place])

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._editor.has_verdicts or not (found := self.locate(event.position())):
            return
        layout, point = found
        position = layout.position_at(point)
        if self._editor.focus.relates and (end := self._mention_at(layout, point)):
            self._relating.hit(end)
        elif self._chaining.aim:
            if place := self._mention_at(layout, point) or (
                (word := self._selector.word_at(position)) and self._selector.noun_phrase(word)
            ):
                self._chaining.hit(place)
        elif item := self._item_at(layout, point):
            editor = self._editor
            if editor.has_relations and item.target:  # It is drawn at its source, but stands for its target.
                link = next(each for each in editor.items_at(item.start) if each.id == item.id)
                editor.focus_item(link, item.start, reveal=False)
            else:
                editor.focus_item(item, reveal=False)
            can_be_carried = self._chaining.entity or (editor.has_relations and not item.target)
            self._holds_label = bool(can_be_carried) and event.button() == Qt.MouseButton.LeftButton
        elif event.button() != Qt.MouseButton.LeftButton:
            if not any(start <= position < end for start, end in self._editor.focus.fragments):
                self._selector.click(position)
        elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._selector.toggle_word(position)
        else:
            self._dragged_end = self._grip_at(layout, point)
            self._pressed = event.position(), layout.position_at(point, between=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (found := self.locate(event.position())):
            return
        layout, point = found
        if self._holds_label:
            item = self._item_at(layout, point)
            self._carried = (
                None if item and item.fragments == self._editor.focus.fragments else event.position()
            )
            self.viewport().update()
        elif self._pressed is None:
            shapes = Qt.CursorShape
            over = shapes.PointingHandCursor if self._item_at(layout, point) else shapes.IBeamCursor
            self.viewport().setCursor(over if self._grip_at(layout, point) is None else shapes.SizeHorCursor)
        elif (
            self._preview
            or (event.position() - self._pressed[0]).manhattanLength() >= QApplication.startDragDistance() / 2
        ):
            self._preview = self._dragged(layout, point, self._pressed[1])
            self.viewport().update()

    def _dragged(self, layout: PassageLayout, point: QPointF, origin: int) -> Fragments:
        sheet, position = self._editor.sheet, layout.position_at(point, between=True)
        if self._dragged_end is None:
            span = sheet.snap(min(origin, position), max(origin, position))
            return (span,) if span else ()
        words = sheet.words(sheet.passage_at(self._editor.focus.fragments[0][0]))
        edge = min((word[self._dragged_end] for word in words), key=lambda edge: abs(edge - position))
        return self._selector.with_boundary(self._dragged_end, edge)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, preview, self._pressed, self._preview = self._pressed, self._preview, None, ()
        carried, self._carried, self._holds_label = self._carried, None, False
        self.viewport().update()
        if carried:
            self._drop_label(event)
        elif preview and self._dragged_end is not None:
            self._editor.reshape(preview)
        elif preview:
            self._selector.select_stretch(*preview[0])
        elif pressed and (found := self.locate(pressed[0])):
            self._selector.click(found[0].position_at(found[1]))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Just the word, where a click would take its phrase."""
        if (found := self.locate(event.position())) and not self._item_at(*found):
            position = found[0].position_at(found[1])
            self._selector.select_stretch(position, position + 1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif event.angleDelta().y():
            self.zoomed.emit(1 if event.angleDelta().y() > 0 else -1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_command = event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        )
        if event.text().isalnum() and not is_command:
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)
