"""Every entity with its name, colour, count and where it occurs, over the mentions of the one in focus."""

from PySide6.QtCore import (
    QPoint,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import (
    QSplitter,
)

from annotator.gui.annotate.chaining import MERGE, Chaining
from annotator.gui.annotate.editor import Editor
from annotator.gui.cases import CaseList, Lead
from annotator.gui.rows import RowList, write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import RIGHT, ask_for_text, button, column, frame, guarded, row


class _EntityList(RowList[str]):
    def __init__(self, editor: Editor, chaining: Chaining) -> None:
        super().__init__("Entities", 38, selects_many=True)
        self._editor, self._chaining = editor, chaining

    def describe(self, row: str) -> str:
        return self._chaining.name(row)

    def paint_row(self, painter: QPainter, box: QRectF, row: str) -> None:
        entities, hue = self._chaining.entities, self._chaining.hue(row)
        mentions = entities.mentions(row)
        is_confirmed = all(entities.shown[place].status == "accepted" for place in mentions)
        painter.setPen(colour(hue))
        painter.setBrush(colour(hue, 255 if is_confirmed else 0))
        painter.drawRect(QRectF(box.left() + 12, box.top() + 8, 9, 9))
        line = QRectF(box.left() + 28, box.top() + 3, box.width() - 38, 20)
        write(painter, line, f"{len(mentions):,}", font(13), "muted", RIGHT)
        write(painter, line.adjusted(0, 0, -36, 0), self.describe(row), font(14, bold=True), "ink")
        strip = QRectF(line.left(), box.top() + 25, line.width(), 7)
        painter.fillRect(strip, colour("muted", 30))
        scale, shade = (strip.width() - 2) / len(self._editor.sheet.text), colour(hue)
        for x in {int(place[0][0] * scale) for place in mentions}:
            painter.fillRect(QRectF(strip.left() + x, strip.top(), 2, strip.height()), shade)


class EntityPanel(QSplitter):
    finished = Signal()
    """The keyboard can go back to the text."""

    def __init__(self, editor: Editor, chaining: Chaining) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._editor, self._chaining, self.list = editor, chaining, _EntityList(editor, chaining)
        self.mentions = CaseList(
            editor.session,
            "Mentions",
            "The mentions of the entity in focus are listed here.",
            is_compact=True,
        )
        self.merge, self.split = (
            button("Merge", self.merge_selected, "quiet"),
            button("Split off", self.split_selected, "quiet"),
        )
        self.merge.setToolTip("Join the entities that are selected with Ctrl or Shift")
        self.split.setToolTip("Give the selected mentions an entity of their own")
        self.confirm = button("Confirm all", lambda: chaining.decide_chain(accepts=True), "quiet")
        naming = button("Name…", self.ask_name, "quiet")
        for view, buttons in ((self.list, (self.merge, naming)), (self.mentions, (self.split, self.confirm))):
            self.addWidget(
                frame(column(view, row(*buttons, None, margins=(4, 0, 4, 2), spacing=0), spacing=0))
            )
        self._drawn: object = None
        self._listed: object = None
        self._is_following = False
        self.list.selectionModel().selectionChanged.connect(self._chosen)
        self.list.clicked.connect(self.finished)
        self.list.activated.connect(self.finished)
        editor.changed.connect(self.refresh)

    def _chosen(self) -> None:
        if not self._is_following and len(selected := self.list.selected()) == 1:
            guarded(self._chaining.show)(selected[0])

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        editor, chaining = self._editor, self._chaining
        if not (self.isVisible() and editor.session.sheet and editor.has_chains):
            return
        entities, entity, self._is_following = chaining.entities, chaining.entity, True
        if (state := (entities, entities.edition)) != self._drawn:
            self._drawn = state
            self.list.set_rows(entities.by_size())
        if self.list.selected() != [entity]:
            self.list.choose(entities.rank(entity) if entity else -1)
        self._is_following = False
        mentions = entities.mentions(entity)
        if (editor.sheet, mentions) != self._listed:
            self._listed, uid = (editor.sheet, mentions), editor.sheet.entry.uid
            self.mentions.set_rows([Lead(uid, editor.layer.name, ((), place), "") for place in mentions])
        if entity and len(self.mentions.selectedIndexes()) < 2:
            self.mentions.choose(mentions.index(editor.focus.fragments))

    def entity_at(self, point: QPoint) -> str | None:
        """`point` is on the screen."""
        local = self.list.viewport().mapFromGlobal(point)
        index = self.list.indexAt(local)
        is_over = self.isVisible() and self.list.viewport().rect().contains(local) and index.isValid()
        return self.list.rows[index.row()] if is_over else None

    def merge_selected(self) -> None:
        if self.isVisible() and len(self.list.selected()) > 1:
            self._chaining.merge(self.list.selected())
        else:
            self._chaining.take_aim(MERGE)
        self.finished.emit()

    def split_selected(self) -> None:
        places = [lead.place[1] for lead in self.mentions.selected()] if self.isVisible() else []
        self._chaining.move(places or ([self._editor.focus.fragments] if self._chaining.entity else []))
        self.finished.emit()

    def ask_name(self) -> None:
        if entity := self._chaining.entity:
            ask_for_text(self, "Name the entity", "Name", self._chaining.name(entity), self._chaining.rename)
