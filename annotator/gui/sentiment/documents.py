"""The project's documents with their verdicts or, after a query, ranked by their opinion of it."""

from functools import cache

from PySide6.QtCore import QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QWidget

from annotator.analysis.sentiment.results import TOO_SHORT, Hit
from annotator.core.wording import counted
from annotator.gui.fields import choice_field
from annotator.gui.rows import RowList, write
from annotator.gui.sentiment.analyst import Analyst
from annotator.gui.sentiment.drawing import HUES, draw_balance, signed
from annotator.gui.theme import font
from annotator.gui.widgets import RIGHT, column, configured, guarded, label, row
from annotator.store.polarities import LAYER, stars_of
from annotator.store.project import Entry
from annotator.store.verdicts import verdict_among


class DocumentRows(RowList[Entry | Hit]):
    def __init__(self, analyst: Analyst) -> None:
        super().__init__("Documents", 50)
        self._analyst, self.own = analyst, cache(self._own)

    def _own(self, uid: str) -> str:
        session = self._analyst.session
        item = verdict_among(session.project.items(uid, LAYER, session.annotator), "", LAYER)
        return (
            "" if not item else f"you: {counted(stars, 'star') if (stars := stars_of(item)) else item.label}"
        )

    def describe(self, row: Entry | Hit) -> str:
        if isinstance(row, Hit):
            return f"{row.name}\n{row.sentence}"
        verdict = self._analyst.verdicts.get(row.uid, {}).get(self._analyst.way)
        return "\n".join(
            filter(
                None,
                [row.name, f"{verdict.label} {signed(verdict.score)}" if verdict else "", self.own(row.uid)],
            )
        )

    def paint_row(self, painter: QPainter, box: QRectF, row: Entry | Hit) -> None:
        first = QRectF(box.left() + 14, box.top() + 5, box.width() - 26, 20)
        second, verdicts = first.translated(0, 20), self._analyst.verdicts.get(row.uid)
        write(
            painter,
            first.adjusted(0, 0, -36 * isinstance(row, Hit), 0),
            " ".join(row.name.split()),
            font(14, bold=True),
            "ink",
        )
        if isinstance(row, Hit):
            write(painter, first, f"{row.score:.2f}", font(12), "muted", RIGHT)
            write(painter, second, row.sentence, font(13, serif=True), "muted")
        elif verdicts:
            verdict = verdicts[self._analyst.way]
            draw_balance(painter, QRectF(second.left(), second.top(), 64, 20), verdict.score, verdict.label)
            write(painter, second.adjusted(72, 0, 0, 0), verdict.label, font(12), HUES[verdict.label])
            write(painter, second.adjusted(126, 0, 0, 0), self.own(row.uid), font(12), "ink", RIGHT)
        else:
            write(painter, second, "…" if verdicts is None else TOO_SHORT, font(12), "muted")


class Documents(QWidget):
    chosen = Signal(int)
    """Where the key sentence of a ranked document starts."""

    def __init__(self, analyst: Analyst) -> None:
        super().__init__()
        self._analyst, self._session = analyst, analyst.session
        self.query = QLineEdit(placeholderText="Opinions about…", clearButtonEnabled=True)
        self.query.setAccessibleName("Rank the documents by their opinion of")
        self.polarity = choice_field("Kind of opinion", {"positive": "For", "negative": "Against"})
        self.polarity.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.remark, self.list = label("", "muted", wrap=True), DocumentRows(analyst)
        head = column(
            row(self.query, self.polarity, spacing=4, grow=self.query), self.remark, margins=(10, 6, 10, 6)
        )
        self.setLayout(column(head, self.list, spacing=0, grow=self.list))
        self.query.returnPressed.connect(self._search)
        self.query.textChanged.connect(lambda words: None if words else self._search())
        self.polarity.activated.connect(self._search)
        self.list.selectionModel().currentChanged.connect(guarded(self._choose))
        self.list.clicked.connect(guarded(self._choose))
        analyst.surveyed.connect(self.list.viewport().update)
        for signal in (analyst.ranked, self._session.reloaded):
            signal.connect(self.fill)
        self._session.sheet_changed.connect(self._follow)
        self.fill()

    def _search(self) -> None:
        self._analyst.search(self.query.text(), self.polarity.currentData())

    def fill(self) -> None:
        analyst, entries = self._analyst, self._session.entries
        self.list.own.cache_clear()
        hits = [hit for hit in analyst.hits or () if hit.uid in entries]
        self.list.set_rows(hits if analyst.query else list(entries.values()))
        said = ""
        if analyst.query:
            none = f"No sentence has both these words and a {analyst.query[1]} one."
            said = (
                "Ranking…"
                if analyst.hits is None
                else f"{counted(len(hits), 'document')}, plainest first"
                if hits
                else none
            )
        configured(self.remark, text=analyst.list_problem or said, visible=bool(analyst.list_problem or said))
        self._follow()

    def _follow(self) -> None:
        uid = sheet.entry.uid if (sheet := self._session.sheet) else ""
        number = next((at for at, each in enumerate(self.list.rows) if each.uid == uid), -1)
        if number != self.list.currentIndex().row():
            self.list.choose(number)

    def _choose(self, index: QModelIndex, _earlier: QModelIndex | None = None) -> None:
        if index.isValid():
            self._session.show((chosen := self.list.rows[index.row()]).uid)
            if isinstance(chosen, Hit):
                self.chosen.emit(chosen.start)
