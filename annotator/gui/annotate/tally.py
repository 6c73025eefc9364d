"""How far each document is reviewed, counted in slices of time too short to notice."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.core.documents import within
from annotator.core.errors import AnnotatorError
from annotator.core.items import with_status
from annotator.core.schema import builtin_layers, has_chains
from annotator.gui.session import Session
from annotator.store.sheet import Sheet

_SLICE = 0.002


class _Count:
    """Of a document's items on one layer, how many lie in reviewed sentences."""

    def __init__(self, layer: str) -> None:
        self.layer, self.passages = layer, dict[int, tuple[int, int]]()
        self.done = self.total = 0

    def update(self, sheet: Sheet, index: int) -> None:
        standing = with_status(sheet.items(self.layer, index), "accepted", "suggested")
        done_before, total_before = self.passages.get(index, (0, 0))
        self.passages[index] = done, total = len(within(standing, sheet.reviewed(self.layer))), len(standing)
        self.done += done - done_before
        self.total += total - total_before


class Tally(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._counts: dict[str, list[_Count]] = {}
        self._shares: dict[str, dict[str, float]] = {}
        self._counting: dict[str, Iterator[None]] = {}
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._work)
        session.reloaded.connect(self._forget)
        session.document_changed.connect(self._recount)
        session.passage_changed.connect(self._passage_changed)

    def shares(self, uid: str) -> dict[str, float]:
        """By layer, as far as known. Asking starts the count."""
        if uid not in self._counts:
            self._counts[uid] = [_Count(layer) for layer in builtin_layers()]
            self._counting[uid] = self._count_document(uid)
            self._timer.start()
        return self._shares.get(uid, {})

    def _forget(self) -> None:
        self._counts.clear()
        self._counting.clear()
        self.changed.emit()

    def _passage_changed(self, uid: str, index: int) -> None:
        sheet = self._session.sheet
        if sheet and sheet.entry.uid == uid and uid in self._counts:
            for count in self._counts[uid]:
                if count.passages:
                    count.update(sheet, index)
                elif sheet.reviewed(count.layer) and uid not in self._counting:
                    self._recount(uid)
                    return
            if uid not in self._counting:
                self._publish(uid)
        else:
            self._recount(uid)

    def _recount(self, uid: str) -> None:
        if self._counts.pop(uid, None):
            self._counting.pop(uid, None)
            self.changed.emit()

    def _count_document(self, uid: str) -> Iterator[None]:
        session = self._session
        # A sheet of its own, emptied as it goes, so that a long document is never in memory whole.
        sheet = Sheet(session.project, session.entries[uid], session.annotator)
        for count in self._counts[uid]:
            # Chains are in memory whole anyway, so those of the document shown are not read twice.
            shown = session.sheet
            source = shown if shown and shown.entry.uid == uid and has_chains(count.layer) else sheet
            for index in range(len(sheet.passages)) if source.reviewed(count.layer) else ():
                if index not in count.passages:
                    count.update(source, index)
                    sheet.forget(index)
                    yield
        self._publish(uid)

    def _publish(self, uid: str) -> None:
        # In whole percents, so that the list is not repainted at every decision.
        shares = {count.layer: 100 * count.done // max(1, count.total) / 100 for count in self._counts[uid]}
        if shares != self._shares.get(uid):
            self._shares[uid] = shares
            self.changed.emit()

    def _work(self) -> None:
        deadline = time.perf_counter() + _SLICE
        while self._counting and not self._session.is_locked and time.perf_counter() < deadline:
            uid, steps = next(iter(self._counting.items()))
            try:
                next(steps)
            except (StopIteration, AnnotatorError):  # Damage is reported when that document is opened.
                del self._counting[uid]
        if not self._counting:
            self._timer.stop()
