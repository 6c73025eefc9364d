"""Hits in context, a row each. Only the rows in view are ever fetched or painted."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from annotator.analysis.search.query import Hit
from annotator.core.schema import Layer
from annotator.core.wording import shortened
from annotator.gui.annotate.layout import label_width
from annotator.gui.annotate.painting import draw_pill
from annotator.gui.rows import Index, shaped, write
from annotator.gui.tables import ROOT, paint_selection, plain_table
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, LEFT, RIGHT, configured, tip

COLUMNS = {
    "document": "Document",
    "left": "Left",
    "match": "Hit",
    "right": "Right",
    "label": "Label",
    "state": "State",
    "annotator": "Annotator",
    "genre": "Genre",
    "change": "Change",
}
NAMES = list(COLUMNS)
_WIDEST = {
    "document": 130,
    "match": 260,
    "label": 210,
    "state": 120,
    "annotator": 100,
    "genre": 100,
    "change": 260,
}
_ELASTIC = ("document", "match", "label")
_ALIGNED = {"left": RIGHT, "match": CENTRE}
_LONGEST_LABEL, _PAD = 22, 6
_Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    def __init__(self, view: "HitTable") -> None:
        super().__init__(view)
        self._view, self.count = view, 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(NAMES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.TextAlignmentRole:
            return _ALIGNED.get(NAMES[section], LEFT)
        return self._view.heading(NAMES[section]) if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        if not (hit := self._view.hit_at(index.row())):
            return None
        if role == _Role.ToolTipRole:
            about = (hit.document, hit.layer, hit.label, hit.detail, hit.state, hit.annotator)
            return tip(f"{hit.left}[{hit.match}]{hit.right}\n{' · '.join(filter(None, about))}")
        return self._view.cell(index.row(), hit, NAMES[index.column()])

    def resize(self, count: int) -> None:
        if count > self.count:
            self.beginInsertRows(ROOT, self.count, count - 1)
            self.count = count
            self.endInsertRows()
        elif count < self.count:
            self.beginRemoveRows(ROOT, count, self.count - 1)
            self.count = count
            self.endRemoveRows()


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "HitTable") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, number, name = self._view, index.row(), NAMES[index.column()]
        paint_selection(painter, option)
        whole = QRectF(option.rect)
        if not index.column() and number == view.currentIndex().row() and view.hasFocus():
            painter.fillRect(QRectF(whole.left(), whole.top(), 3, whole.height()), colour("accent"))
        if not (hit := view.hit_at(number)):
            return
        box, text = whole.adjusted(_PAD, 0, -_PAD, 0), view.cell(number, hit, name)
        is_faint = view.is_faint(number)
        shade = "muted" if is_faint else "ink"
        if name == "left":
            face = font(15, serif=True)
            line = shaped(text.rstrip(), face, whole.width() - _PAD, Qt.TextElideMode.ElideLeft)[0]
            write(painter, whole, line.text(), face, shade, RIGHT)
        elif name == "match":
            write(
                painter, box, text, font(15, serif=True, bold=True), shade if is_faint else "accent", CENTRE
            )
        elif name == "right":
            write(painter, whole.adjusted(0, 0, -_PAD, 0), text.lstrip(), font(15, serif=True), shade)
        elif name == "label":
            self._paint_label(painter, box, hit)
        else:
            write(painter, box, text, font(13), shade if name == "change" else "muted")

    def _paint_label(self, painter: QPainter, box: QRectF, hit: Hit) -> None:
        if hit.label:
            layer, text = self._view.layers.get(hit.layer), shortened(hit.label, _LONGEST_LABEL)
            status = hit.state.partition(",")[0].replace("corrected", "accepted")
            corner = QPointF(box.left(), round(box.center().y() - 8))
            draw_pill(painter, corner, text, layer.hue(hit.label) if layer else "grey", status, 11)
            box.setLeft(box.left() + label_width(text, 11) + 5)
        if box.width() > 24:
            write(painter, box, hit.detail, font(12), "muted")


class HitTable(QTableView):
    opened = Signal(object)
    """With a hit."""

    def __init__(self, name: str, hit_at: Callable[[int], Hit | None]) -> None:
        super().__init__()
        self.hit_at = hit_at
        self.layers: Mapping[str, Layer] = {}
        self.order = ("", False)
        self._model = _Model(self)
        self._widths: dict[str, int] = {}
        plain_table(self, name, 27)
        configured(self, model=self._model, itemDelegate=_Delegate(self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # With the table's own, each repaint would go through all rows to see whether a column is selected.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        self.doubleClicked.connect(self.open_current)

    @property
    def count(self) -> int:
        return self._model.count

    def heading(self, name: str) -> str:
        return COLUMNS[name] + (" ↑" if self.order[1] else " ↓") * (name == self.order[0])

    def cell(self, number: int, hit: Hit, name: str) -> str:
        return f"{hit.label} {hit.detail}".strip() if name == "label" else str(getattr(hit, name, ""))

    def is_faint(self, number: int) -> bool:
        return False

    def show_rows(self, count: int) -> None:
        self._model.resize(count)
        self.viewport().update()
        self.horizontalHeader().viewport().update()

    def fit_to(self, hits: Sequence[Hit], names: Sequence[str]) -> None:
        """Show these columns besides the contexts, each as wide as most of these hits need."""
        self._widths = {}
        for name in names:
            metrics = QFontMetricsF(font(15, serif=True, bold=True) if name == "match" else font(13))
            texts = [self.cell(number, hit, name) for number, hit in enumerate(hits)]
            measured = {text: metrics.horizontalAdvance(text) for text in set(texts)}
            widths = sorted(measured[text] for text in texts) or [0]
            wanted = widths[len(widths) * 19 // 20] + (20 if name == "label" else 3)
            heading = QFontMetricsF(font(12, bold=True)).horizontalAdvance(COLUMNS[name]) + 16
            self._widths[name] = round(min(_WIDEST[name], max(wanted, heading))) + 2 * _PAD
        self._share_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()

    def _share_out(self) -> None:
        room = self.viewport().width()
        elastic = sum(width for name, width in self._widths.items() if name in _ELASTIC)
        squeeze = min(1, max(0.3, (0.64 * room - sum(self._widths.values()) + elastic) / max(1, elastic)))
        widths = {
            name: int(width * (squeeze if name in _ELASTIC else 1)) for name, width in self._widths.items()
        }
        widths["left"] = widths["right"] = (room - sum(widths.values())) // 2
        for number, name in enumerate(NAMES):
            self.setColumnHidden(number, name not in widths)
            self.setColumnWidth(number, widths.get(name, 0))

    def selected_ranges(self) -> list[tuple[int, int]]:
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return sorted({(each.top(), each.bottom() + 1) for each in ranges})

    def open_current(self) -> None:
        if (number := self.currentIndex().row()) >= 0 and (hit := self.hit_at(number)):
            self.opened.emit(hit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.open_current()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and not event.modifiers():
            self.selectRow(0 if event.key() == Qt.Key.Key_Home else self.count - 1)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """It would fetch every row."""
