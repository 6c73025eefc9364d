"""The tree of the sentence in focus, to correct with the mouse."""

from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea, QWidget

from annotator.core import tree_edits
from annotator.core.discourse import Node
from annotator.core.spans import Span
from annotator.gui.actions import Actions
from annotator.gui.annotate.editor import Editor
from annotator.gui.discourse.commands import TreeCommands
from annotator.gui.discourse.figure import TreeFigure, figure_at
from annotator.gui.theme import colour
from annotator.gui.widgets import CENTRE, button, column, frame, guarded, literal, row, tip

_ROOM_FOR_KEYS = 500
_TOOLS = {
    "split_segment": "Split",
    "join_previous": "Join left",
    "join_next": "Join right",
    "swap_nuclearity": "Swap",
    "attach_back": "Attach back",
    "attach_on": "Attach on",
}


class TreeCanvas(QWidget):
    finished = Signal()
    """The keyboard can go back to the text."""

    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self._editor, self._actions, self._commands = editor, actions, TreeCommands(editor)
        self.figure: TreeFigure | None = None
        self._drawn: object = None
        self._cut: tuple[int, QRectF] | None = None
        """Under the pointer: the word before which a click would split, and the space there."""
        self._pressed: tuple[Span, QPointF] | None = None
        self._hosts: list[Span] = []
        """While a node is dragged, where it may be dropped."""
        self._pointer = QPointF()
        self.setMouseTracking(True)
        self.setAccessibleName("Discourse tree")
        self.area = QScrollArea(widgetResizable=True)
        self.area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.area.setWidget(self)
        editor.changed.connect(self.refresh)

    def refresh(self) -> None:
        editor = self._editor
        if not self.isVisible():
            return
        source = None
        if editor.session.sheet and editor.focus.fragments and editor.has_trees:
            sheet, position = editor.sheet, editor.focus.position
            # Room is left for a scroll bar, whose coming and going would otherwise change the layout.
            source = sheet.sentence_at(position), editor.items_at(position), self.area.width() - 18
        if source != self._drawn:
            self._drawn, self._cut, self._hosts = source, None, []
            self.figure = source and figure_at(editor.sheet, editor.layer, editor.focus.position, source[2])
            self.setMinimumSize(*((self.figure.size.toSize().toTuple()) if self.figure else (0, 0)))
            self.resize(self.minimumSize().expandedTo(self.area.viewport().size()))
            self.setAccessibleDescription(self._description())
        if not self._pressed and (boxes := self._focused_boxes()):
            centre = boxes[0].center().toPoint()
            self.area.ensureVisible(centre.x(), centre.y(), 90, round(boxes[0].height() / 2) + 30)
        self.update()

    def _description(self) -> str:
        def spoken(node: Node) -> str:
            inside = "; ".join(map(spoken, node.children)) or self._editor.sheet.text[node.start : node.end]
            return f"{node.label}: ({inside})"

        tree = self.figure and self.figure.tree
        return "; ".join(map(spoken, tree.children or [tree])) if tree else ""

    def _focused_boxes(self) -> list[QRectF]:
        """Those of a node and all its segments, or of the words that are selected."""
        if not (self.figure and (fragments := self._editor.focus.fragments)):
            return []
        start, end, shapes = fragments[0][0], fragments[-1][1], self.figure.shapes
        if shape := shapes.get((start, end)):
            box = shape.box
            for segment in shape.node.segments():
                box = box.united(shapes[segment.span].box)
            return [box]
        words = (word for shape in shapes.values() for word in shape.words)
        return [word.box.adjusted(-2, 0, 2, 0) for word in words if start <= word.span[0] < end]

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("paper"))
            if not self.figure:
                painter.setPen(colour("muted"))
                is_chosen = self._editor.focus.fragments
                waiting = (
                    "This sentence is not parsed yet." if is_chosen else "Click a sentence to see its tree."
                )
                painter.drawText(self.rect(), CENTRE, waiting)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("wash"))
            for box in self._focused_boxes():
                painter.drawRoundedRect(box, 5, 5)
            self.figure.paint(painter)
            painter.setPen(QPen(colour("accent"), 1.5))
            for host in self._hosts:
                box = self.figure.shapes[host].box
                painter.setBrush(colour("accent", 70 if box.contains(self._pointer) else 15))
                painter.drawRoundedRect(box, 5, 5)
            if self._hosts and self._pressed:
                painter.drawLine(self._pressed[1], self._pointer)
            elif self._cut:
                box = self._cut[1]
                painter.fillRect(QRectF(box.center().x() - 1, box.top(), 2, box.height()), colour("accent"))

    def _cut_at(self, point: QPointF) -> tuple[int, QRectF] | None:
        for shape in self.figure.shapes.values() if self.figure else ():
            for before, word in pairwise(shape.words if shape.box.contains(point) else ()):
                middle = word.box.left() - 2 * (before.span[1] < word.span[0])
                if (box := QRectF(middle - 3.5, word.box.top(), 7, word.box.height())).contains(point):
                    return word.span[0], box
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self.figure and (node := self.figure.node_at(point)):
            self._pressed = node.span, point
            word = self.figure.word_at(point) if event.button() == Qt.MouseButton.RightButton else None
            self._editor.focus_place(((), (word or node.span,)), reveal=False)
        self.finished.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer, before = event.position(), self._cut
        if self._pressed and self.figure and event.buttons() & Qt.MouseButton.LeftButton:
            span, start = self._pressed
            if (
                not self._hosts
                and (self._pointer - start).manhattanLength() > QApplication.startDragDistance()
            ):
                self._hosts = self._places_for(self.figure, span)
            self.update()
        else:
            self._cut = self._cut_at(self._pointer)
            self.setCursor(Qt.CursorShape.SplitHCursor if self._cut else Qt.CursorShape.ArrowCursor)
            if self._cut != before:
                self.update()

    @staticmethod
    def _places_for(figure: TreeFigure, span: Span) -> list[Span]:
        """The nodes that stand for its hosts. One that holds it now stands for what would be left of that."""
        return [_holder(figure, host) for host in tree_edits.hosts(figure.tree, span)]

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, places, point = self._pressed, self._hosts, event.position()
        self._pressed, self._hosts = None, []
        self.update()
        if not (pressed and self.figure and event.button() == Qt.MouseButton.LeftButton):
            return
        if places:
            for host in tree_edits.hosts(self.figure.tree, pressed[0]):
                if self.figure.shapes[_holder(self.figure, host)].box.contains(point):
                    guarded(self._commands.attach)(host)
                    break
        elif (cut := self._cut_at(point)) and cut == self._cut_at(pressed[1]):
            guarded(self._commands.split)(cut[0])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.figure and any(tag.box.contains(event.position()) for tag in self.figure.tags):
            guarded(self._commands.swap)()

    def leaveEvent(self, event: QEvent) -> None:
        self._cut = None
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._pressed = None
        if self.figure:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions([self._actions[name] for name in (*_TOOLS, "accept")])
            menu.popup(event.globalPos())


def _holder(figure: TreeFigure, span: Span) -> Span:
    return tree_edits.lineage(figure.tree, span)[-1].span


class TreeView(QWidget):
    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self.tree, self._actions = TreeCanvas(editor, actions), actions
        self.tools = {name: button(title, actions[name].trigger, "quiet") for name, title in _TOOLS.items()}
        for tool in self.tools.values():
            tool.setMinimumWidth(1)
        bar = frame(row(*self.tools.values(), None, margins=(6, 0, 6, 0), spacing=0), "paper")
        self.setLayout(column(bar, self.tree.area, spacing=0, grow=self.tree.area))

    def showEvent(self, event: QShowEvent) -> None:
        self._name_tools()

    def _name_tools(self) -> None:
        """With their keys, where there is room."""
        for name, tool in self.tools.items():
            key, title = self._actions.key(name), self._actions[name].text()
            tool.setText(literal(_TOOLS[name] + f"  {key}" * (self.width() >= _ROOM_FOR_KEYS)))
            tool.setToolTip(tip(f"{title}  {key}"))
            tool.setAccessibleName(title)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_tools()
        self.tree.refresh()
