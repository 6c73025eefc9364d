"""The hits counted by label, genre, wording and person. Choosing a value narrows the search to it."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QTabBar, QWidget

from annotator.analysis.search.query import NONE, Facet
from annotator.gui.rows import RowList, write
from annotator.gui.tabs import show_tab
from annotator.gui.theme import colour, font
from annotator.gui.widgets import RIGHT, column, configured

_TITLES: dict[Facet, str] = {"label": "Label", "genre": "Genre", "match": "Words", "annotator": "Who"}


class Count(NamedTuple):
    value: str
    hits: int
    share: float


class _List(RowList[Count]):
    def describe(self, row: Count) -> str:
        return f"{row.value}: {row.hits:,} ({row.share:.1%})"

    def paint_row(self, painter: QPainter, box: QRectF, row: Count) -> None:
        box = box.adjusted(10, 0, -8, 0)
        painter.fillRect(
            QRectF(box.left(), box.bottom() - 4, max(1, box.width() * row.share), 2), colour("accent", 150)
        )
        write(
            painter, box.adjusted(0, 0, -60, -3), row.value, font(14), "muted" if row.value == NONE else "ink"
        )
        write(painter, box.adjusted(0, 0, 0, -3), f"{row.hits:,}", font(13), "muted", RIGHT)


class Counts(QWidget):
    chosen = Signal(str, str)
    """A facet and a value."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(236)
        self.tabs = configured(
            QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), accessibleName="Count by"
        )
        for title in _TITLES.values():
            self.tabs.addTab(title)
        self.list = _List("Counts", 28)
        self._counts: dict[Facet, list[tuple[str, int]]] = {}
        self._total = 0
        self._preferred: Facet = "label"
        self.setLayout(column(self.tabs, self.list, spacing=4))
        self.tabs.currentChanged.connect(self._prefer)
        self.list.activated.connect(self._choose)

    @property
    def facet(self) -> Facet:
        return list(_TITLES)[self.tabs.currentIndex()]

    def show_counts(self, counts: dict[Facet, list[tuple[str, int]]], total: int) -> None:
        self._counts, self._total, preferred = counts, total, self._preferred
        telling = [
            name for name in _TITLES if [value for value, _ in counts.get(name, ())] not in ([], [NONE])
        ]
        for number, name in enumerate(_TITLES):
            show_tab(self.tabs, number, bool(counts.get(name)) or not total)
        shown = preferred if preferred in telling or not telling else telling[0]
        self.tabs.setCurrentIndex(list(_TITLES).index(shown))
        self._prefer()
        self._preferred = preferred

    def _prefer(self) -> None:
        self._preferred = self.facet
        self.list.set_rows([Count(*pair, pair[1] / self._total) for pair in self._counts.get(self.facet, ())])

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(self.facet, self.list.rows[index.row()].value)
