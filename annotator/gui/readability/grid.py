"""A table of texts and figures that sorts by any column, and draws only the rows in view."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QTableView

from annotator.analysis.readability.tables import figure
from annotator.gui.rows import Index
from annotator.gui.tables import ROOT, plain_table
from annotator.gui.theme import font
from annotator.gui.widgets import LEFT, RIGHT, configured, tip

_Role = Qt.ItemDataRole


class Column(NamedTuple):
    title: str
    value: Callable[[Any], str | float | None]
    write: Callable[[Any], str] = figure
    width: int = 0
    """For words, which stand to the left. A figure's column is as wide as its title."""
    hint: str = ""


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        self.rows: list[Any] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = 0) -> object:
        column = self.columns[index.column()]
        if role == _Role.TextAlignmentRole:
            return LEFT if column.width else RIGHT
        if role == _Role.DisplayRole or (role == _Role.ToolTipRole and column.width):
            shown = "–" if (value := column.value(self.rows[index.row()])) is None else column.write(value)
            return shown if role == _Role.DisplayRole else tip(shown)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        answers: dict[int, object] = {
            _Role.DisplayRole: column.title,
            _Role.ToolTipRole: tip(column.hint or column.title),
            _Role.TextAlignmentRole: LEFT if column.width else RIGHT,
        }
        return answers.get(role)


class Grid(QTableView):
    """Its rows have a `uid`."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._model, self._given = _Model(), list[Any]()
        plain_table(self, name, 30)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = configured(self.horizontalHeader(), sortIndicatorShown=True, sectionsClickable=True)
        header.setSortIndicator(-1, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self._arrange)

    @property
    def rows(self) -> list[Any]:
        return self._model.rows

    @property
    def chosen(self) -> str:
        return self.rows[number].uid if (number := self.currentIndex().row()) >= 0 else ""

    def show_rows(self, columns: Sequence[Column], rows: Sequence[Any]) -> None:
        is_new = [each.title for each in columns] != [each.title for each in self._model.columns]
        self._given = list(rows)
        self._arrange(columns=columns)
        metrics = QFontMetrics(font(12, bold=True))
        for number, column in enumerate(columns) if is_new else ():
            self.setColumnWidth(number, column.width or max(72, metrics.horizontalAdvance(column.title) + 34))

    def sort_by_current(self) -> None:
        """As a click on the heading of the cell in focus."""
        header, number, order = self.horizontalHeader(), max(0, self.currentIndex().column()), Qt.SortOrder
        is_down = (
            header.sortIndicatorSection() == number and header.sortIndicatorOrder() == order.DescendingOrder
        )
        header.setSortIndicator(number, order.AscendingOrder if is_down else order.DescendingOrder)

    def _arrange(self, *_: object, columns: Sequence[Column] | None = None) -> None:
        model, header, rows = self._model, self.horizontalHeader(), self._given
        chosen, across, scrolled = (
            self.chosen,
            max(0, self.currentIndex().column()),
            self.verticalScrollBar().value(),
        )
        columns = model.columns if columns is None else columns
        if 0 <= (number := header.sortIndicatorSection()) < len(columns):
            value, is_down = (
                columns[number].value,
                header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
            )
            known: list[Any] = [(own, row) for row in rows if (own := value(row)) is not None]
            known.sort(
                key=lambda each: each[0].casefold() if isinstance(each[0], str) else each[0], reverse=is_down
            )
            rows = [row for _, row in known] + [row for row in rows if value(row) is None]
        model.beginResetModel()
        model.columns, model.rows = columns, rows
        model.endResetModel()
        at = next((at for at, row in enumerate(rows) if row.uid == chosen), 0)
        self.setCurrentIndex(model.index(at, min(across, len(columns) - 1)))
        self.verticalScrollBar().setValue(scrolled)
