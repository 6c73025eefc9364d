"""What the tables of the workspaces share."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyleOptionViewItem,
    QTableView,
    QTreeWidget,
    QTreeWidgetItem,
)

from annotator.gui.theme import colour, font
from annotator.gui.widgets import RIGHT, configured, table

ROOT = QModelIndex()
_ROW = 28


def plain_table(view: QTableView, name: str, row_height: int) -> None:
    """Rows of one line without a grid, which Tab leaves."""
    configured(view, accessibleName=name, tabKeyNavigation=False, showGrid=False, wordWrap=False)
    configured(view.verticalHeader(), visible=False, defaultSectionSize=row_height)
    configured(view.horizontalHeader(), highlightSections=False, minimumSectionSize=20)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)


def paint_selection(painter: QPainter, option: QStyleOptionViewItem) -> None:
    if option.state & QStyle.StateFlag.State_Selected:
        painter.fillRect(option.rect, colour("wash"))


def figure_table(title: str, names: list[str], rows: list[list[str]]) -> QTreeWidget:
    """As tall as its rows, so that only the page scrolls up and down."""
    view = table(title, *names)
    view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    for texts in rows:
        entry = QTreeWidgetItem(view, texts)
        for at, text in enumerate(texts[1:], 1):
            entry.setTextAlignment(at, RIGHT)
            entry.setFont(at, font(14, bold=text.endswith("*")))
    for at in range(1, len(names)):
        view.headerItem().setTextAlignment(at, RIGHT)
    header = configured(view.header(), stretchLastSection=False, minimumSectionSize=64, fixedHeight=_ROW)
    header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    view.setStyleSheet(f"QTreeView::item {{ height: {_ROW}px; padding: 0 6px; }}")
    view.setFixedHeight(_ROW * (len(rows) + 1) + 14)
    return view
