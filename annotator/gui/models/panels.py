"""Views of a retraining's report."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QHeaderView,
    QSplitter,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from annotator.analysis.agreement.display import LARGEST_MAP
from annotator.analysis.agreement.report import UNMARKED, Cell
from annotator.core.wording import counted, when
from annotator.gui.agreement.heat_map import HeatMap
from annotator.gui.cases import CaseList, Lead
from annotator.gui.plots import Axis, LineChart, Series
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import DATA, RIGHT, Elided, button, column, frame, label, row, table, tip
from annotator.store.models import Band, Details, Question, Training, Yardstick, yardstick

_FEWEST_IN_A_BAND = 25
_SHADE = DATA + 1
_ORIGINS = {"asked": "", "background": "Background", "imported": "Imported"}


def _share(value: float | None, layer: str = "") -> str:
    return "–" if value is None else yardstick(layer).shown(value)


class _Shaded(QStyledItemDelegate):
    """A cell holds its colour's name, so that it follows a change of theme."""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if shade := index.data(_SHADE):
            option.palette.setColor(QPalette.ColorRole.Text, colour(shade))


def _figures(name: str, *headings: str) -> QTreeWidget:
    """A name that takes the room that is left, and columns of figures."""
    made = table(name, *headings)
    made.setItemDelegate(_Shaded(made))
    made.header().setStretchLastSection(False)
    made.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    made.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    made.header().setMinimumSectionSize(52)
    for number in range(1, len(headings)):
        made.headerItem().setTextAlignment(number, RIGHT)
    return made


def _add_row(view: QTreeWidget, key: str, *texts: str) -> QTreeWidgetItem:
    entry = QTreeWidgetItem(view, list(texts))
    entry.setData(0, DATA, key)
    entry.setToolTip(0, tip(texts[0]))
    for number in range(1, len(texts)):
        entry.setTextAlignment(number, RIGHT)
    return entry


class History(QWidget):
    chosen = Signal(str)
    wanted = Signal(str)
    """Both with a model's id."""

    def __init__(self) -> None:
        super().__init__()
        self._active = ""
        self.table = _figures(
            "Retrainings", "When", "Sentences", "Held back", "Starter", "Before", "After", ""
        )
        self.table.setMinimumHeight(84)
        self.use = button("Use the selected model", lambda: self.wanted.emit(self.selected), "quiet")
        self._legend = legend = Elided("muted")
        self.setLayout(column(self.table, row(legend, self.use, grow=legend), spacing=2))
        self.table.itemSelectionChanged.connect(self._choose)

    @property
    def selected(self) -> str:
        return next((entry.data(0, DATA) for entry in self.table.selectedItems()), "")

    def _choose(self) -> None:
        self.use.setEnabled(self.selected not in ("", self._active))
        if self.selected:
            self.chosen.emit(self.selected)

    def show_history(self, history: Sequence[Training], active: str, selected: str) -> None:
        self._active = active
        self.table.clear()
        by = yardstick(history[0].layer)
        self.table.headerItem().setText(1, f"{by.unit.title()}s")
        self._legend.setText(
            f"{by.measure} on held-back work: of the starter model, the one then in use, and the new one."
        )
        for each in history:
            state = "In use" if each.id == active else "Worse" if each.is_worse else ""
            entry = _add_row(
                *(self.table, each.id, " · ".join(filter(None, (when(each.time), _ORIGINS[each.origin])))),
                *(f"{each.sentences:,}", f"{each.held_back:,}" if each.held_back else "–"),
                *(_share(score, each.layer) for score in (each.starter, each.before, each.after)),
                state,
            )
            entry.setFont(5, font(14, bold=True))
            entry.setData(6, _SHADE, "accent" if each.id == active else "muted")
            if each.id == selected:
                self.table.setCurrentItem(entry)


class Labels(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.table = _figures("Scores by label", "Label", "Cases", "Precision", "Recall", "F1", "Starter F1")
        self.table.setMinimumWidth(500)
        self.table.itemClicked.connect(lambda entry: self.chosen.emit(entry.data(0, DATA)))
        self.table.itemActivated.connect(lambda entry: self.chosen.emit(entry.data(0, DATA)))
        self.setLayout(column(self.table))

    def show_question(self, question: Question | None) -> None:
        self.table.clear()
        for each in question.labels if question else ():
            shares = map(_share, (each.precision, each.recall, each.f1, each.starter))
            entry = _add_row(self.table, each.label, each.label, f"{each.gold:,}", *shares)
            entry.setFont(4, font(14, bold=True))
            entry.setData(5, _SHADE, "muted")


class Errors(QSplitter):
    """A view of the held-back work beside the cases that it opens."""

    def __init__(self, session: Session, view: QWidget, hint: str) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._layer, self._question = "", Question("", [], [])
        self.title, axes = Elided("caption"), Elided("caption")
        self.cases = CaseList(session, "Cases", "No cases here.")
        axes.setText(hint)
        self.addWidget(frame(column(axes, view, margins=(0, 0, 10, 0), spacing=4)))
        self.addWidget(frame(column(row(12, self.title), self.cases, spacing=4)))
        self.setSizes([640, 340])

    def show_question(self, layer: str, question: Question | None) -> None:
        self._layer, self._question = layer, question or Question("", [], [])
        self.show_errors()

    def show_errors(self, label: str | None = None) -> None:
        """The commonest confusion first. A name that is no label, such as a metric's, stands for all."""
        cells = [(each.wanted, each.offered) for each in self._question.confusions]
        label = label if any(label in cell for cell in cells) else None
        numbers = [at for at, cell in enumerate(cells) if cell[0] != cell[1] and label in (None, *cell)]
        self.show_cases(f"Errors: {label}" if label else "All errors", numbers)

    def show_cases(self, title: str, numbers: Sequence[int]) -> None:
        confusions = [self._question.confusions[number] for number in numbers]
        leads = [
            Lead(
                case.document,
                self._layer,
                case.place,
                f"Reviewed: {case.wanted} · model: {case.offered}",
                [case.wanted],
            )
            for each in confusions
            for case in each.cases
        ]
        count = sum(each.count for each in confusions)
        listed = f", {len(leads):,} listed" if len(leads) < count else ""
        self.title.setText(f"{title} · {counted(count, 'case')}{listed}")
        self.cases.set_rows(leads)
        self.cases.scrollToTop()


def show_confusions(matrix: HeatMap, question: Question | None) -> None:
    """A cell's instances are its number among the question's confusions."""
    matrix.setVisible(question is not None)
    if question:
        uses = Counter[str]()
        for each in question.confusions:
            uses.update({each.wanted: each.count})
            uses.update({each.offered: each.count})
        names = sorted(uses, key=lambda name: (name == UNMARKED, -uses[name], name))
        names.insert(min(len(names), LARGEST_MAP) - 1, names.pop())  # "(none)" stays on the map.
        cells = (
            Cell(names.index(each.wanted), names.index(each.offered), each.count, [number])
            for number, each in enumerate(question.confusions)
        )
        matrix.show_grid(names, {(cell.first, cell.second): cell for cell in cells})


def show_curve(chart: LineChart, details: Details, by: Yardstick, when_empty: str) -> None:
    curve = details.curve
    level = [(size, curve[0][1]) for size, _ in curve[:1] + curve[-1:]]
    chart.up = Axis(
        f"{by.measure} on {counted(details.curve_held_back, f'held-back {by.unit}')}", by.is_share
    )
    chart.across = Axis(f"{by.unit.title()}s learnt")
    chart.show_series([Series("Retrained", curve), Series("Starter", level, "grey", True)], when_empty)


def _reliability(bands: Sequence[Band]) -> list[tuple[float, float]]:
    """Mean confidence and share right, in up to eight groups of about equal size."""
    least = max(_FEWEST_IN_A_BAND, sum(band.count for band in bands) // 8)
    groups: list[list[Band]] = [[]]
    for number, band in enumerate(bands):
        is_full = sum(each.count for each in groups[-1]) >= least
        if is_full and sum(each.count for each in bands[number:]) >= least / 2:
            groups.append([])
        groups[-1].append(band)
    return [
        (
            sum((each.percent - 0.5) * each.count for each in group) / count / 100,
            1 - sum(each.wrong for each in group) / count,
        )
        for group in groups
        if (count := sum(each.count for each in group))
    ]


class Confidence(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = LineChart(
            "Calibration", Axis("Confidence", True), Axis("Suggestions that were right", True)
        )
        note = label(
            "On the dashed line, a confidence is the chance that a suggestion is right. The retrained "
            "model's were fitted to this held-back work, so on other text they are a little further off.",
            "muted",
            wrap=True,
        )
        self.setLayout(column(self.chart, note, grow=self.chart))

    def show_details(self, details: Details, when_empty: str) -> None:
        lines = [
            Series("Retrained", _reliability(details.outcomes)),
            Series("Starter", _reliability(details.starter_outcomes), "orange"),
        ]
        lowest = min((x for line in lines for x, _ in line.points), default=None)
        ideal = [] if lowest is None else [(lowest, lowest), (1.0, 1.0)]
        self.chart.show_series([*lines, Series("Calibrated", ideal, "grey", True)], when_empty)
