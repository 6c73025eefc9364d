"""A list of places in the project's texts, each shown in context; choosing one goes there."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from annotator.core.items import Place
from annotator.gui.rows import RowList, shaped, write
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import guarded

_CONTEXT = 90
_SPACES = re.compile(r"\s+")


class Lead(NamedTuple):
    document: str
    layer: str
    place: Place
    caption: str
    labels: Collection[str | None] = ()
    """Its category or polarity, where a target has several."""


class CaseList(RowList[Lead]):
    def __init__(self, session: Session, name: str, when_empty: str, *, is_compact: bool = False) -> None:
        super().__init__(name, 28 if is_compact else 50, selects_many=is_compact)
        self._session, self._when_empty, self._is_compact = session, when_empty, is_compact
        self._text = lru_cache(maxsize=32)(lambda uid, revision: session.project.editions.text(uid)[0])
        self.clicked.connect(self._follow)
        self.activated.connect(self._follow)

    def _context(self, lead: Lead) -> list[str]:
        """Before, in and after the place."""
        text = self._text(lead.document, self._session.entries[lead.document].revision)
        fragments = lead.place[1] or ((0, 0),)
        start, end = fragments[0][0], fragments[-1][1]
        parts = (max(0, start - _CONTEXT), start), (start, min(end, start + _CONTEXT)), (end, end + _CONTEXT)
        return [_SPACES.sub(" ", text[first:last]) for first, last in parts]

    def describe(self, row: Lead) -> str:
        return (
            "{}[{}]{}\n".format(*self._context(row)) + row.caption
            if row.document in self._session.entries
            else ""
        )

    def paint_row(self, painter: QPainter, box: QRectF, row: Lead) -> None:
        if not (entry := self._session.entries.get(row.document)):
            return
        x, room, size = box.left() + 12, box.width() - 20, 13 if self._is_compact else 15
        shares = 0.3 if self._is_compact else 0.42, 0.8, 1
        for number, (words, share) in enumerate(zip(self._context(row), shares, strict=True)):
            face = font(size, serif=True, bold=number == 1)
            cut = Qt.TextElideMode.ElideRight if number else Qt.TextElideMode.ElideLeft
            line, width, height = shaped(words, face, room * share, cut)
            part = QRectF(x, box.top() + 4, width, 22)
            if number == 1:
                painter.fillRect(part.adjusted(-1, 1, 1, -1), colour("found"))
            painter.setFont(face)
            painter.setPen(colour("ink"))
            painter.drawStaticText(QPointF(x, part.center().y() - height / 2), line)
            x, room = x + width, room - width
        if not self._is_compact:
            write(painter, box.adjusted(12, 26, -8, -4), f"{row.caption} · {entry.name}", font(12), "muted")

    def _follow(self, index: QModelIndex) -> None:
        if len(self.selectedIndexes()) > 1:
            return
        lead = self.rows[index.row()]
        guarded(self._session.go_to)(lead.document, lead.layer, lead.place, lead.labels)
        if lead.caption:
            self._session.said.emit(lead.caption)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                painter.drawText(
                    self.viewport().rect().adjusted(14, 12, -14, 0),
                    Qt.TextFlag.TextWordWrap,
                    self._when_empty,
                )
