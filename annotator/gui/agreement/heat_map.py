"""The confusion matrix."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableWidget

from annotator.analysis.agreement.display import LARGEST_MAP, heat
from annotator.analysis.agreement.report import Agreement, Cell, Comparison
from annotator.gui.rows import Index
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, LEFT, configured

_WIDEST_LABEL = 150


class _UprightHeader(QHeaderView):
    """Where labels are wider than the cells they are written upwards, so that forty of them fit."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.is_upright = True

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        text = self.model().headerData(section, self.orientation())
        painter.setFont(font(12, bold=True))
        painter.setPen(colour("muted"))
        if not self.is_upright:
            painter.drawText(box, CENTRE, text)
            return
        painter.translate(box.bottomLeft())
        painter.rotate(-90)
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.height() - 6)
        painter.drawText(QRect(6, 0, box.height(), box.width()), LEFT, shown)


class _Squares(QStyledItemDelegate):
    """Painted from the report, so that no cell needs an item and colours follow the theme."""

    def __init__(self, view: "HeatMap") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = option.rect
        if cell := self._view.cell_at(index.row(), index.column()):
            is_same = cell.first == cell.second
            opacity = self._view.opacity[cell.first, cell.second]
            painter.fillRect(box, colour("blue" if is_same else "orange", round(255 * opacity)))
            painter.setFont(font(14, bold=not is_same))
            painter.setPen(colour("ink"))
            painter.drawText(box, CENTRE, f"{cell.count:,}")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(colour("accent"))
            painter.drawRects([box.adjusted(0, 0, -1, -1), box.adjusted(1, 1, -2, -2)])


class HeatMap(QTableWidget):
    chosen = Signal(str, object)
    """A title, and the numbers of the instances."""

    def __init__(self) -> None:
        super().__init__()
        self.labels: list[str] = []
        self.opacity: dict[tuple[int, int], float] = {}
        self._grid: dict[tuple[int, int], Cell] = {}
        self._header = _UprightHeader()
        configured(
            self, accessibleName="Confusion matrix", tabKeyNavigation=False, itemDelegate=_Squares(self)
        )
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setCornerButtonEnabled(False)
        self.setHorizontalHeader(self._header)
        for header in (self._header, self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        configured(self.verticalHeader(), defaultSectionSize=30, maximumWidth=_WIDEST_LABEL)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.currentCellChanged.connect(self._choose)
        self.cellClicked.connect(self._choose)

    def cell_at(self, row: int, column: int) -> Cell | None:
        return self._grid.get((row, column))

    def chosen_labels(self) -> list[str]:
        return [self.labels[index] for index in (self.currentRow(), self.currentColumn()) if index >= 0]

    def show_comparison(self, report: Agreement, comparison: Comparison) -> None:
        self.show_grid(comparison.labels, report.grid(comparison))

    def show_grid(self, names: list[str], grid: dict[tuple[int, int], Cell]) -> None:
        """`grid` has the cells by the numbers of their row's and their column's name."""
        self.clear()
        self._grid = grid
        self.labels = labels = names[:LARGEST_MAP]
        self.opacity = heat(grid.values())
        configured(self, rowCount=len(labels), columnCount=len(labels))
        configured(self, horizontalHeaderLabels=labels, verticalHeaderLabels=labels)
        widest = max(map(QFontMetrics(font(12, bold=True)).horizontalAdvance, labels)) + 14
        width = max(34, 14 + 8 * len(f"{max(cell.count for cell in grid.values()):,}"))
        self._header.is_upright = widest > width and widest * len(labels) > 520
        self._header.setFixedHeight(min(widest, 96) if self._header.is_upright else 26)
        self._header.setDefaultSectionSize(width if self._header.is_upright else max(width, widest))

    def _choose(self, row: int, column: int) -> None:
        if row >= 0 and column >= 0:
            cell = self.cell_at(row, column)
            self.chosen.emit(f"{self.labels[row]} / {self.labels[column]}", cell.instances if cell else [])
