"""One comparison of a report: its headlines, and the details beside the cases that they open."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import get_args, overload

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from annotator.analysis.agreement.display import map_caption
from annotator.analysis.agreement.report import Agreement, Breakdown, Comparison, Row
from annotator.core.wording import counted
from annotator.gui.agreement.breakdowns import BreakdownTable
from annotator.gui.agreement.figures import Card, FigureList
from annotator.gui.agreement.heat_map import HeatMap
from annotator.gui.cases import CaseList, Lead
from annotator.gui.session import Session
from annotator.gui.tabs import show_tab
from annotator.gui.widgets import Elided, button, column, configured, frame, label, row

_ALL = "All disagreements"
_ROOMY = 540
"""In a lower view the cards leave their sentences to their tips and to the list of all figures."""


class _Leads(Sequence[Lead]):
    """Made as they come into view, since a cell can hold a hundred thousand."""

    def __init__(self, report: Agreement, comparison: Comparison, numbers: list[int]) -> None:
        self._report, self._instances, self._numbers = report, comparison.instances, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> Lead: ...
    @overload
    def __getitem__(self, index: slice) -> list[Lead]: ...
    def __getitem__(self, index: int | slice) -> Lead | list[Lead]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        report, instance = self._report, self._instances[self._numbers[index]]
        return Lead(
            report.documents[instance.document],
            report.layer,
            instance.place,
            report.caption(instance),
            instance.answers,
        )


class ComparisonView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._shown: tuple[Agreement, Comparison] | None = None
        self.cards = [Card() for _ in range(4)]
        self.verdict, self.axes, self.method = label(wrap=True), Elided("caption"), Elided("caption")
        self.matrix, self.figures = HeatMap(), FigureList()
        self.tables = {name: BreakdownTable(name) for name in get_args(Breakdown)}
        self.tabs = configured(QTabWidget(), accessibleName="Details")
        self.tabs.addTab(frame(column(self.axes, self.matrix, margins=(0, 8, 0, 0), spacing=4)), "Confusion")
        self.tabs.addTab(
            frame(column(self.method, self.figures, margins=(0, 8, 0, 0), spacing=4)), "All figures"
        )
        for name, table in self.tables.items():
            self.tabs.addTab(table, f"By {name}")
            table.chosen.connect(self._show_row)
        self.title, self.cases = Elided("caption"), CaseList(session, "Cases", "No cases here.")
        self.disputes = button(_ALL, self._show_disputes, "quiet")
        self.title.setMinimumHeight(32)  # As high with the button as without.
        details = QSplitter(handleWidth=1, childrenCollapsible=False)
        details.addWidget(frame(column(self.tabs, margins=(0, 0, 12, 0))))
        details.addWidget(
            frame(column(row(12, self.title, self.disputes, grow=self.title), self.cases, spacing=2))
        )
        details.setSizes([800, 420])
        cards = row(*self.cards, spacing=10)
        for card in self.cards:
            cards.setStretchFactor(card, 1)
        self.setLayout(column(cards, self.verdict, details, spacing=10, grow=details))
        self.matrix.chosen.connect(self._show_cases)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for card in self.cards:
            card.meaning.setVisible(self.height() >= _ROOMY)

    def show_comparison(self, report: Agreement, comparison: Comparison) -> None:
        """The cell that was open stays open, as after mending one of its cases."""
        chosen, self._shown = self.matrix.chosen_labels(), (report, comparison)
        headlines = comparison.headlines()
        for card, figure in zip_longest(self.cards, headlines):
            card.setVisible(figure is not None)
            if figure:
                card.show_figure(figure, comparison.counts)
        self.verdict.setText(comparison.verdict)
        self.method.setText(comparison.method)
        self.figures.set_rows([figure for figures in comparison.by_topic().values() for figure in figures])
        self.matrix.show_comparison(report, comparison)
        self.axes.setText(map_caption(report, comparison))
        for name, table in self.tables.items():
            table.show_rows(comparison.breakdowns[name], comparison.finds)
            show_tab(self.tabs.tabBar(), self.tabs.indexOf(table), bool(table.rows))
        if chosen and set(chosen) <= set(self.matrix.labels):
            self.matrix.setCurrentCell(*map(self.matrix.labels.index, chosen))
        else:
            self._show_disputes()

    def _show_cases(self, title: str, numbers: list[int]) -> None:
        if self._shown:
            if not self.title.text().startswith(f"{title} · "):
                self.cases.scrollToTop()
            self.disputes.setVisible(title != _ALL)
            self.cases.set_rows(_Leads(*self._shown, numbers))
            self.title.setText(f"{title} · {counted(len(numbers), 'case')}")

    def _show_disputes(self) -> None:
        """The commonest confusion first."""
        cells = self._shown[1].disputes() if self._shown else []
        self.matrix.setCurrentCell(-1, -1)
        self._show_cases(_ALL, list(dict.fromkeys(each for cell in cells for each in cell.instances)))

    def _show_row(self, chosen: Row) -> None:
        self.matrix.setCurrentCell(-1, -1)
        self._show_cases(f"Disagreements: {chosen.name}", chosen.disputed)
