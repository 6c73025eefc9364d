"""A table of figures by label, document, genre or pair."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from annotator.analysis.agreement.display import COLUMNS, row_texts, row_values, useful_columns
from annotator.analysis.agreement.report import Breakdown, Row
from annotator.gui.rows import Index
from annotator.gui.tables import ROOT, plain_table
from annotator.gui.theme import colour, font
from annotator.gui.widgets import LEFT, RIGHT, configured, tip

_Role = Qt.ItemDataRole
_WIDTHS = (70, 108, 76, 108, 70, 62, 62, 84)


class _Model(QAbstractTableModel):
    def __init__(self, breakdown: Breakdown) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._headings = (breakdown.capitalize(), *COLUMNS)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role == _Role.TextAlignmentRole:
            return RIGHT if section else LEFT
        is_heading = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._headings[section] if is_heading else None

    def data(self, index: Index, role: int = 0) -> object:
        row, column = self.rows[index.row()], index.column()
        is_undefined = column > 0 and row_values(row)[column - 1] is None
        match role:
            case _Role.DisplayRole:
                return row_texts(row)[column - 1] if column else row.name
            case _Role.TextAlignmentRole:
                return RIGHT if column else LEFT
            case _Role.ToolTipRole:
                named = zip(COLUMNS, row_texts(row), strict=True)
                return tip("\n".join([row.name, *(f"{name}: {text}" for name, text in named if text)]))
            case _Role.ForegroundRole if "interval" in self._headings[column] or is_undefined:
                return colour("muted")
            case _Role.FontRole if self._headings[column] in ("F1", "Kappa") and not is_undefined:
                return font(14, bold=True)
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        def key(row: Row) -> tuple[float, str]:
            value = row_values(row)[column - 1] if column else 0
            return float("inf") if value is None else value, row.name.casefold()

        if column >= 0:
            self.show(sorted(self.rows, key=key, reverse=order == Qt.SortOrder.DescendingOrder))

    def show(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()


class BreakdownTable(QTableView):
    chosen = Signal(object)
    """A row."""

    def __init__(self, breakdown: Breakdown) -> None:
        super().__init__()
        self._model, self._finds = _Model(breakdown), True
        plain_table(self, f"By {breakdown}", 28)
        configured(self, model=self._model, textElideMode=Qt.TextElideMode.ElideMiddle)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = configured(self.horizontalHeader(), minimumSectionSize=60)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column, width in enumerate(_WIDTHS, 1):
            self.setColumnWidth(column, width)

        def choose(index: QModelIndex) -> None:
            if index.isValid():
                self.chosen.emit(self.rows[index.row()])

        self.selectionModel().currentRowChanged.connect(choose)
        self.clicked.connect(choose)

    @property
    def rows(self) -> list[Row]:
        return self._model.rows

    def show_rows(self, rows: list[Row], finds: bool) -> None:
        self._finds = finds
        self._model.show(rows)
        header = self.horizontalHeader()
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self._fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The names get the room that is left. Where that is too little, the intervals give way."""
        shown = useful_columns(self.rows[:100], finds=self._finds)
        if self.viewport().width() - sum(_WIDTHS[column] for column in shown) < 110:
            shown = useful_columns([], finds=self._finds)
        for column in range(len(COLUMNS)):
            self.setColumnHidden(column + 1, column not in shown)
        self.setColumnWidth(0, max(110, self.viewport().width() - sum(_WIDTHS[column] for column in shown)))
