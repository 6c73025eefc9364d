"""Every entity with its name, colour, count and where it occurs, over the mentions of the one in focus."""

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QSplitter,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from annotator.gui.annotate.chaining import MERGE, Chaining
from annotator.gui.annotate.editor import Editor
from annotator.gui.cases import CaseList, Lead
from annotator.gui.theme import colour, font
from annotator.gui.widgets import LEFT, RIGHT, ask_for_text, button, column, configured, frame, guarded, row

Index = QModelIndex | QPersistentModelIndex
_MANY = QAbstractItemView.SelectionMode.ExtendedSelection


class _Entities(QAbstractListModel):
    def __init__(self, chaining: Chaining) -> None:
        super().__init__()
        self.chaining = chaining
        self.entities: list[str] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.entities)

    def data(self, index: Index, role: int = 0) -> object:
        return self.chaining.name(self.entities[index.row()]) if role == Qt.ItemDataRole.DisplayRole else None


class _Rows(QStyledItemDelegate):
    def __init__(self, model: _Entities, editor: Editor) -> None:
        super().__init__(model)
        self._model, self._editor = model, editor

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 38)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        chaining, entity, box = self._model.chaining, self._model.entities[index.row()], QRectF(option.rect)
        mentions, hue = chaining.entities.mentions(entity), chaining.hue(entity)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, colour("wash"))
        is_confirmed = all(chaining.entities.shown[place].status == "accepted" for place in mentions)
        swatch = QRectF(box.left() + 12, box.top() + 8, 9, 9)
        painter.setPen(colour(hue))
        painter.setBrush(colour(hue, 255 if is_confirmed else 0))
        painter.drawRect(swatch)
        line = QRectF(box.left() + 28, box.top() + 3, box.width() - 38, 20)
        painter.setFont(font(13))
        painter.setPen(colour("muted"))
        painter.drawText(line, RIGHT, f"{len(mentions):,}")
        painter.setFont(face := font(14, bold=True))
        painter.setPen(colour("ink"))
        painter.drawText(
            line,
            LEFT,
            QFontMetrics(face).elidedText(
                chaining.name(entity), Qt.TextElideMode.ElideRight, round(line.width()) - 36
            ),
        )
        strip = QRectF(line.left(), box.top() + 25, line.width(), 7)
        painter.fillRect(strip, colour("muted", 30))
        scale = (strip.width() - 2) / len(self._editor.sheet.text)
        # A few hundred ticks fill the strip; more would only cost time.
        for x in {int(place[0][0] * scale) for place in mentions[:: 1 + len(mentions) // 400]}:
            painter.fillRect(QRectF(strip.left() + x, strip.top(), 2, strip.height()), colour(hue))


class EntityPanel(QSplitter):
    finished = Signal()
    """The keyboard can go back to the text."""

    def __init__(self, editor: Editor, chaining: Chaining) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._editor, self._chaining, self._model = editor, chaining, _Entities(chaining)
        self.list = configured(
            QListView(uniformItemSizes=True),
            accessibleName="Entities",
            selectionMode=_MANY,
            model=self._model,
        )
        self.list.setItemDelegate(_Rows(self._model, editor))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.mentions = CaseList(
            editor.session,
            "Mentions",
            "The mentions of the entity in focus are listed here.",
            is_compact=True,
        )
        self.mentions.setSelectionMode(_MANY)
        self.merge, self.split = (
            button("Merge", self.merge_selected, "quiet"),
            button("Split off", self.split_selected, "quiet"),
        )
        self.merge.setToolTip("Join the entities that are selected with Ctrl or Shift")
        self.split.setToolTip("Give the selected mentions an entity of their own")
        self.confirm = button("Confirm all", lambda: chaining.decide_chain(accepts=True), "quiet")
        naming = button("Name…", self.ask_name, "quiet")
        self.addWidget(
            frame(
                column(self.list, row(self.merge, naming, None, margins=(4, 0, 4, 2), spacing=0), spacing=0)
            )
        )
        self.addWidget(
            frame(
                column(
                    self.mentions,
                    row(self.split, self.confirm, None, margins=(4, 0, 4, 2), spacing=0),
                    spacing=0,
                )
            )
        )
        self._drawn: object = None
        self._listed: object = None
        self._is_following = False
        self.list.selectionModel().selectionChanged.connect(self._chosen)
        self.list.clicked.connect(self.finished)
        self.list.activated.connect(self.finished)
        editor.changed.connect(self.refresh)

    def _selected(self) -> list[str]:
        return [self._model.entities[index.row()] for index in self.list.selectedIndexes()]

    def _chosen(self) -> None:
        if not self._is_following and len(selected := self._selected()) == 1:
            guarded(self._chaining.show)(selected[0])

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        editor, chaining = self._editor, self._chaining
        if not (self.isVisible() and editor.session.sheet and editor.has_chains):
            return
        entities, entity, self._is_following = chaining.entities, chaining.entity, True
        if (state := (entities, entities.edition)) != self._drawn:
            self._drawn, order = state, entities.by_size()
            if len(order) == len(self._model.entities):
                self._model.entities = order
                self.list.viewport().update()
            else:
                scrolled = self.list.verticalScrollBar().value()
                self._model.beginResetModel()
                self._model.entities = order
                self._model.endResetModel()
                self.list.verticalScrollBar().setValue(scrolled)
        if entity and self._selected() != [entity]:
            index = self._model.index(self._model.entities.index(entity))
            self.list.selectionModel().setCurrentIndex(
                index, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
        elif not entity:
            self.list.clearSelection()
        self._is_following = False
        mentions = entities.mentions(entity)
        if mentions != self._listed:
            self._listed, uid = mentions, editor.sheet.entry.uid
            self.mentions.set_leads([Lead(uid, editor.layer.name, ((), place), "") for place in mentions])
        if entity and len(self.mentions.selectedIndexes()) < 2:
            index = self.mentions.model().index(mentions.index(editor.focus.fragments), 0)
            self.mentions.selectionModel().setCurrentIndex(
                index, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )

    def entity_at(self, point: QPoint) -> str | None:
        """`point` is on the screen."""
        local = self.list.viewport().mapFromGlobal(point)
        index = self.list.indexAt(local)
        is_over = self.isVisible() and self.list.viewport().rect().contains(local) and index.isValid()
        return self._model.entities[index.row()] if is_over else None

    def merge_selected(self) -> None:
        if self.isVisible() and len(self._selected()) > 1:
            self._chaining.merge(self._selected())
        else:
            self._chaining.take_aim(MERGE)
        self.finished.emit()

    def split_selected(self) -> None:
        rows = sorted(index.row() for index in self.mentions.selectedIndexes()) if self.isVisible() else []
        focus = self._editor.focus
        self._chaining.move(
            [self.mentions.leads[number].place[1] for number in rows]
            or ([focus.fragments] if focus.item else [])
        )
        self.finished.emit()

    def ask_name(self) -> None:
        if entity := self._chaining.entity:
            ask_for_text(self, "Name the entity", "Name", self._chaining.name(entity), self._chaining.rename)
