"""The list of documents, with language, genre and review progress by layer."""

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from annotator.core.languages import LANGUAGES
from annotator.core.schema import builtin_layers
from annotator.core.wording import counted
from annotator.gui.annotate.tally import Tally
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import LEFT, ask_for_text, ask_to_confirm, configured, guarded, tip
from annotator.store.project import Entry

Index = QModelIndex | QPersistentModelIndex


class _Entries(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.entries)

    def data(self, index: Index, role: int = 0) -> object:
        name = self.entries[index.row()].name
        return (
            name
            if role == Qt.ItemDataRole.DisplayRole
            else tip(name)
            if role == Qt.ItemDataRole.ToolTipRole
            else None
        )


class _Rows(QStyledItemDelegate):
    def __init__(self, model: _Entries, tally: Tally) -> None:
        super().__init__(model)
        self._model, self._tally = model, tally

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 76)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, box = self._model.entries[index.row()], QRectF(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, colour("wash"))
            if option.state & QStyle.StateFlag.State_HasFocus:
                painter.fillRect(QRectF(box.left(), box.top(), 3, box.height()), colour("accent"))
        left, width = box.left() + 14, box.width() - 26

        def write(text: str, x: float, y: float, room: float, size: int, *, strong: bool = False) -> None:
            painter.setFont(face := font(size, bold=strong))
            painter.setPen(colour("ink" if strong else "muted"))
            shown = QFontMetrics(face).elidedText(
                " ".join(text.split()), Qt.TextElideMode.ElideRight, round(room)
            )
            painter.drawText(QRectF(x, box.top() + y, room, 20), LEFT, shown)

        write(entry.name, left, 6, width, 14, strong=True)
        genre = entry.meta.get("genre")
        write(LANGUAGES[entry.lang] + (f" · {genre}" if genre else ""), left, 24, width, 12)
        shares, layers = self._tally.shares(entry.uid), builtin_layers()
        room = (width + 10) / len(layers)
        for number, layer in enumerate(layers.values()):
            x, share = left + number * room, shares.get(layer.name, 0)
            write(layer.title[:5] + (f" {share:.0%}" if share else ""), x, 43, room - 10, 11)
            painter.fillRect(QRectF(x, box.top() + 63, room - 10, 3), colour("muted", 50))
            painter.fillRect(QRectF(x, box.top() + 63, (room - 10) * share, 3), colour("green"))


class DocumentList(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__(uniformItemSizes=True)
        configured(self, accessibleName="Documents")
        self._session, self._entries, self.tally = session, _Entries(), Tally(session)
        self.setModel(self._entries)
        self.setItemDelegate(_Rows(self._entries, self.tally))
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tally.changed.connect(self.viewport().update)
        session.documents_changed.connect(self._fill)
        session.sheet_changed.connect(self._follow)
        self.selectionModel().currentChanged.connect(self._chosen)
        self._fill()

    def _fill(self) -> None:
        self._entries.beginResetModel()
        self._entries.entries = list(self._session.entries.values())
        self._entries.endResetModel()
        self._follow()

    def _follow(self) -> None:
        sheet = self._session.sheet
        if sheet and sheet.entry in self._entries.entries:
            index = self._entries.index(self._entries.entries.index(sheet.entry))
            if index != self.currentIndex():
                self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _chosen(self, index: QModelIndex) -> None:
        if index.isValid():
            guarded(self._session.show)(self._entries.entries[index.row()].uid)

    def rename(self) -> None:
        session = self._session
        if session.sheet:
            entry = session.sheet.entry
            ask_for_text(
                self,
                "Rename document",
                "Name",
                entry.name,
                lambda name: session.change_document(entry, f"Rename “{entry.name}”", name=name),
            )

    def remove(self) -> None:
        session, chosen = (
            self._session,
            [self._entries.entries[index.row()] for index in self.selectedIndexes()],
        )
        if not (chosen := chosen or ([session.sheet.entry] if session.sheet else [])):
            return
        what = f"“{chosen[0].name}”" if len(chosen) == 1 else counted(len(chosen), "document")
        people = sorted(
            {person for entry in chosen for _, person in session.project.contributions(entry.uid)}
        )
        work = f", with the work of {', '.join(people)}" if people else ""

        def remove() -> None:
            session.leaving.emit()
            session.project.remove([entry.uid for entry in chosen], session.annotator, f"Remove {what}")
            session.reload()

        ask_to_confirm(self, f"Remove {what} from the project{work}? You can undo this.", "Remove", remove)
