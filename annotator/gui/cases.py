"""A list of places in the project's texts, each shown in context; choosing one goes there."""

import re
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from annotator.core.items import Place
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import LEFT, configured, guarded

Index = QModelIndex | QPersistentModelIndex
_CONTEXT = 90
_SPACES = re.compile(r"\s+")


class Lead(NamedTuple):
    document: str
    layer: str
    place: Place
    caption: str


class _Leads(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.leads: list[Lead] = []

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.leads)

    def data(self, index: Index, role: int = 0) -> object:
        return self.leads[index.row()].caption if role == Qt.ItemDataRole.AccessibleTextRole else None


class _Rows(QStyledItemDelegate):
    def __init__(self, model: _Leads, session: Session, is_compact: bool) -> None:
        super().__init__(model)
        self._model, self._session, self._is_compact = model, session, is_compact
        self._text = lru_cache(maxsize=32)(lambda uid: session.project.text(session.entries[uid])[0])

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 28 if self._is_compact else 50)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        lead, box = self._model.leads[index.row()], QRectF(option.rect)
        if not (entry := self._session.entries.get(lead.document)):
            return
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(box, colour("wash"))
        text, fragments = self._text(entry.uid), lead.place[1] or ((0, 0),)
        start, end = fragments[0][0], fragments[-1][1]
        x, room, modes = box.left() + 12, box.width() - 20, Qt.TextElideMode
        for words, share, mode, is_item in (
            (
                text[max(0, start - _CONTEXT) : start],
                0.3 if self._is_compact else 0.42,
                modes.ElideLeft,
                False,
            ),
            (text[start : min(end, start + _CONTEXT)], 0.8, modes.ElideRight, True),
            (text[end : end + _CONTEXT], 1, modes.ElideRight, False),
        ):
            metrics = QFontMetricsF(face := font(13 if self._is_compact else 15, serif=True, bold=is_item))
            shown = metrics.elidedText(_SPACES.sub(" ", words), mode, room * share)
            part = QRectF(x, box.top() + 4, width := metrics.horizontalAdvance(shown), 22)
            if is_item:
                painter.fillRect(part.adjusted(-1, 1, 1, -1), colour("found"))
            painter.setFont(face)
            painter.setPen(colour("ink"))
            painter.drawText(part, LEFT | Qt.TextFlag.TextDontClip, shown)
            x, room = x + width, room - width
        if self._is_compact:
            return
        painter.setFont(font(12))
        painter.setPen(colour("muted"))
        caption = QFontMetricsF(font(12)).elidedText(
            f"{lead.caption} · {entry.name}", modes.ElideRight, box.width() - 20
        )
        painter.drawText(box.adjusted(12, 26, 0, -4), LEFT, caption)


class CaseList(QListView):
    def __init__(self, session: Session, name: str, when_empty: str, *, is_compact: bool = False) -> None:
        super().__init__(uniformItemSizes=True)
        configured(self, accessibleName=name, mouseTracking=True)
        self._session, self._leads, self._when_empty = session, _Leads(), when_empty
        self.setModel(self._leads)
        self.setItemDelegate(_Rows(self._leads, session, is_compact))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._follow)
        self.activated.connect(self._follow)

    @property
    def leads(self) -> list[Lead]:
        return self._leads.leads

    def set_leads(self, leads: list[Lead]) -> None:
        if leads != self.leads:
            self._leads.beginResetModel()
            self._leads.leads = leads
            self._leads.endResetModel()

    def _follow(self, index: QModelIndex) -> None:
        if len(self.selectedIndexes()) > 1:
            return
        lead = self.leads[index.row()]
        guarded(self._session.go_to)(lead.document, lead.layer, lead.place)
        if lead.caption:
            self._session.said.emit(lead.caption)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.leads:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                painter.drawText(
                    self.viewport().rect().adjusted(14, 12, -14, 0),
                    Qt.TextFlag.TextWordWrap,
                    self._when_empty,
                )
