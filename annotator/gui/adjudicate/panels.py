"""The lists on either side of the versions: documents with what is left in them, and the choices."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QPainter

from annotator.analysis.adjudication.docket import Hearing
from annotator.analysis.adjudication.latecomers import latecomers
from annotator.core.wording import counted
from annotator.gui.adjudicate.wording import Offer
from annotator.gui.annotate.layout import label_width
from annotator.gui.annotate.painting import draw_pill
from annotator.gui.rows import RowList, write
from annotator.gui.session import Session
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, RIGHT, guarded
from annotator.store.arrivals import Arrivals
from annotator.store.project import Entry

_SLICE = 0.006


class Counts(NamedTuple):
    contested: int = 0
    waiting: int = 0
    agreed: int = 0
    """Yet to be taken."""
    late: int = 0


class Agenda(RowList[Entry]):
    """Counts between frames, so that a large project opens at once."""

    counted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("Documents to adjudicate", 62)
        self._session, self.arrivals = session, Arrivals(session.project)
        self._counts: dict[str, dict[int, Counts]] = {}
        self._totals: dict[str, Counts] = {}
        self._work: Iterator[None] = iter(())
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(guarded(self._count_some))

    @property
    def is_complete(self) -> bool:
        return len(self._totals) == len(self.rows)

    def start(self, layer: str, entries: list[Entry], first: Entry | None) -> None:
        def work() -> Iterator[None]:
            for entry in sorted(entries, key=lambda entry: entry != first):
                hearing = Hearing(self._session.project, entry, layer)
                for index in range(len(hearing)):
                    if index not in (counts := self._counts.setdefault(entry.uid, {})):
                        counts[index] = self._tally(hearing, index)
                        hearing.release(index)
                    yield
                self._add_up(entry.uid)

        self._counts, self._totals, self._work = {}, {}, work()
        self.arrivals = Arrivals(self._session.project)
        self.set_rows(entries)
        self._timer.start()

    def pause(self) -> None:
        self._timer.stop()

    def resume(self) -> None:
        self._timer.start()

    def _count_some(self) -> None:
        deadline = time.perf_counter() + _SLICE
        for _ in () if self._session.is_locked else self._work:
            if time.perf_counter() > deadline:
                self._timer.start()
                return

    def _tally(self, hearing: Hearing, index: int) -> Counts:
        docket = hearing.docket(index)
        settled = docket.points if docket.gold or hearing.sheet.reviewed(hearing.layer) else []
        late = sum(bool(latecomers(hearing, docket, point, self.arrivals)) for point in settled)
        return Counts(*docket.tally(), late)

    def note(self, hearing: Hearing, index: int) -> None:
        uid = hearing.sheet.entry.uid
        self._counts.setdefault(uid, {})[index] = self._tally(hearing, index)
        if uid in self._totals:
            self._add_up(uid)

    def _add_up(self, uid: str) -> None:
        self._totals[uid] = Counts(*map(sum, zip(*self._counts[uid].values(), strict=True)))
        self.viewport().update()
        self.counted.emit()

    def total(self, uid: str) -> Counts | None:
        return self._totals.get(uid)

    def is_settled(self, uid: str, index: int | None = None) -> bool:
        """As far as is known: of the whole document, or of one docket."""
        counts = self._totals.get(uid) if index is None else self._counts.get(uid, {}).get(index)
        return counts is not None and not (counts.waiting or counts.late)

    def _state(self, uid: str) -> str:
        if (counts := self.total(uid)) is None:
            return "Counting…"
        contested, waiting, agreed, late = counts
        if late:
            return f"{late:,} new since the gold" + f" · {waiting:,} open" * bool(waiting)
        if waiting:
            return f"{waiting:,} of {counted(contested, 'disagreement')} open"
        return f"{agreed:,} agreed, to be taken" if agreed else "Nothing is open"

    def describe(self, row: Entry) -> str:
        return f"{row.name}\n{self._state(row.uid)}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Entry) -> None:
        line = QRectF(box.left() + 14, box.top() + 6, box.width() - 24, 20)
        write(painter, line, " ".join(row.name.split()), font(14, bold=True), "ink")
        contested, waiting, agreed, late = self.total(row.uid) or Counts(1, 1)
        state = self._state(row.uid)
        write(
            painter, line.translated(0, 19), state, font(12, bold=bool(late)), "orange" if late else "muted"
        )
        waiting += late
        contested = max(contested, waiting)
        share = (
            (contested - waiting + (not agreed)) / (contested + 1)
            if waiting < contested or not waiting
            else 0
        )
        painter.fillRect(QRectF(line.left(), box.top() + 50, line.width(), 3), colour("muted", 50))
        painter.fillRect(QRectF(line.left(), box.top() + 50, line.width() * share, 3), colour("green"))


class Offers(RowList[Offer]):
    def __init__(self) -> None:
        super().__init__("Versions to choose from", 54)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(self.SelectionMode.NoSelection)

    def describe(self, row: Offer) -> str:
        return f"{row.label} {row.words}\n{row.people}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Offer) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour("olive" if row.is_taken else "line"))
        painter.setBrush(colour("found", 60) if row.is_taken else colour("raised", 170))
        painter.drawRoundedRect(box.adjusted(0.5, 2.5, -0.5, -2.5), 7, 7)
        key = QRectF(box.left() + 10, box.center().y() - 11, 22, 22)
        painter.setPen(colour("line"))
        painter.setBrush(colour("panel"))
        painter.drawRoundedRect(key, 5, 5)
        write(painter, key, row.key, font(13, bold=True), "ink", CENTRE)
        line = QRectF(box.left() + 42, box.top() + 8, box.width() - 52, 20)
        draw_pill(
            painter,
            QPointF(line.left(), line.top() + 1),
            row.label,
            row.hue,
            "accepted" if row.option else "suggested",
            12,
        )
        write(
            painter,
            line.adjusted(label_width(row.label, 12) + 8, 0, 0, 0),
            row.words,
            font(15, serif=True),
            "ink",
        )
        write(painter, line.adjusted(0, 19, -34 * row.is_taken, 19), row.people, font(12), "muted")
        if row.is_taken:
            write(painter, line.translated(0, 19), "Gold", font(12, bold=True), "olive", RIGHT)
