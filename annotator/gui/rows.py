"""A list that paints its own rows, and only those in view."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QStaticText
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from annotator.gui.theme import colour
from annotator.gui.widgets import CENTRE, LEFT, RIGHT, configured, tip

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex


@lru_cache(maxsize=2048)
def shaped(
    text: str, face: QFont, width: float, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
) -> tuple[QStaticText, float, float]:
    """One line that fits, with its size. Remembered, since a key repaints dozens of unchanged rows."""
    metrics = QFontMetricsF(face)
    line = QStaticText(shown := metrics.elidedText(text.replace("\n", " "), cut, width))
    line.setTextFormat(Qt.TextFormat.PlainText)
    return line, metrics.horizontalAdvance(shown), metrics.height()


def write(
    painter: QPainter, box: QRectF, text: str, face: QFont, shade: str, align: Qt.AlignmentFlag = LEFT
) -> None:
    """One line, shortened to fit."""
    painter.setFont(face)
    painter.setPen(colour(shade))
    line, width, height = shaped(text, face, box.width())
    share = {LEFT: 0, CENTRE: 0.5, RIGHT: 1}[align]
    painter.drawStaticText(
        QPointF(box.left() + (box.width() - width) * share, box.center().y() - height / 2), line
    )


class _Model(QStringListModel):
    """Of empty strings, since Qt counts the rows over and over, which must not go through Python."""

    def __init__(self, describe: Callable[[int], str]) -> None:
        super().__init__()
        self._describe = describe

    def data(self, index: Index, role: int = 0) -> object:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self._describe(index.row()))
        return (
            self._describe(index.row())
            if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
            else None
        )


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "RowList[Any]", height: int) -> None:
        super().__init__(view)
        self._view, self._size = view, QSize(100, height)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box, state, flags = QRectF(option.rect), option.state, QStyle.StateFlag
        if state & (flags.State_Selected | flags.State_MouseOver):
            painter.fillRect(box, colour("wash", 255 if state & flags.State_Selected else 110))
        if state & flags.State_HasFocus:
            painter.fillRect(QRectF(box.left(), box.top(), 3, box.height()), colour("accent"))
        self._view.paint_row(painter, box, self._view.rows[index.row()])


class RowList(QListView, Generic[Row]):
    def __init__(self, name: str, height: int, *, selects_many: bool = False) -> None:
        super().__init__(uniformItemSizes=True)
        self.rows: Sequence[Row] = ()
        self._model = _Model(lambda number: self.describe(self.rows[number]))
        configured(
            self,
            accessibleName=name,
            mouseTracking=True,
            model=self._model,
            itemDelegate=_Delegate(self, height),
        )
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if selects_many:
            self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)

    def describe(self, row: Row) -> str:
        """For tooltips and screen readers."""
        raise NotImplementedError

    def paint_row(self, painter: QPainter, box: QRectF, row: Row) -> None:
        raise NotImplementedError

    def set_rows(self, rows: Sequence[Row]) -> None:
        """The selection goes if the rows differ; the scroll position stays."""
        earlier, self.rows = self.rows, rows
        if len(rows) != len(earlier):
            scrolled = self.verticalScrollBar().value()
            self._model.setStringList([""] * len(rows))
            self.verticalScrollBar().setValue(scrolled)
        elif rows != earlier:
            self.selectionModel().reset()
        self.viewport().update()

    def selected(self) -> list[Row]:
        return [self.rows[number] for number in sorted(index.row() for index in self.selectedIndexes())]

    def choose(self, number: int) -> None:
        """Select this row alone, whatever modifier keys are down; -1 for none."""
        self.selectionModel().setCurrentIndex(
            self._model.index(number), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
