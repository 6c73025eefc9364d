"""The shown document as pairs of sentences, made when first looked at, and the one in focus."""

import time
from bisect import bisect_right
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.analysis.rewrites.pairs import (
    Pair,
    document_pairs,
    passage_pairs,
    project_options,
    set_project_options,
)
from annotator.analysis.simplification import Options
from annotator.gui.session import Session
from annotator.gui.widgets import guarded
from annotator.store.sheet import Sheet

_KEPT = 300
_SLICE = 0.008


class Review(QObject):
    changed = Signal()
    """Any pair may have."""
    moved = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.session, self.position = session, 0
        self.options = project_options(session.project)
        self._pairs: dict[int, list[Pair]] = {}
        self._stale: set[int] = set()
        self._search: Iterator[None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(guarded(self._go_on))
        session.sheet_changed.connect(self._start_over)
        session.reloaded.connect(self._forget)
        session.passage_changed.connect(self._passage_changed)

    @property
    def pair(self) -> Pair | None:
        return self.at(self.position)

    @property
    def is_searching(self) -> bool:
        return self._search is not None

    def _start_over(self) -> None:
        self._pairs.clear()
        self.go_to(0)

    def _forget(self) -> None:
        self.options = project_options(self.session.project)
        self.stop_search()
        self._pairs.clear()
        self.changed.emit()

    def _passage_changed(self, uid: str, index: int) -> None:
        if (sheet := self.session.sheet) and sheet.entry.uid == uid and index in self._pairs:
            self._stale.add(index)
            self.changed.emit()

    def use_options(self, options: Options) -> None:
        set_project_options(self.session.project, options)
        self._forget()

    def note_decision(self, pair: Pair) -> None:
        self.session.passage_changed.emit(pair.sheet.entry.uid, pair.index)

    def _passage(self, index: int) -> list[Pair]:
        assert self.session.sheet
        pairs = self._pairs.pop(index, [])
        if not pairs or index in self._stale:
            self._stale.discard(index)
            # What an edit left as it was need not be simplified and laid out again.
            known = {pair.span: pair for pair in pairs}
            pairs = [
                old if (old := known.get(pair.span)) and old.is_like(pair) else pair
                for pair in passage_pairs(self.session.sheet, index, self.options)
            ]
        self._pairs[index] = pairs
        if len(self._pairs) > _KEPT:
            del self._pairs[next(iter(self._pairs))]
        return pairs

    def walk(self, position: int, step: int) -> Iterator[Pair]:
        """Those that start after the position or, backwards, at it or before."""
        if sheet := self.session.sheet:
            for index in range(sheet.passage_at(position), len(sheet.passages) if step > 0 else -1, step):
                pairs = self._passage(index)
                cut = bisect_right(pairs, position, key=lambda pair: pair.span[0])
                yield from pairs[cut:] if step > 0 else reversed(pairs[:cut])

    def at(self, position: int) -> Pair | None:
        return next(self.walk(position, -1), None) or next(self.walk(position, 1), None)

    def beside(self, pair: Pair, step: int) -> Pair | None:
        return next(self.walk(pair.span[0] - (step < 0), step), None)

    def stop_search(self) -> None:
        self._search = None
        self._timer.stop()

    def go_to(self, position: int) -> None:
        self.stop_search()
        self.position = position
        self.moved.emit()

    def step(self, step: int) -> None:
        if (pair := self.pair) and (other := self.beside(pair, step)):
            self.go_to(other.span[0])

    def seek(self, wanted: Callable[[Pair], bool], step: int, otherwise: str, *, skips: bool = True) -> None:
        """Round the document, a slice at a time: most of a novel may lie between two finds.

        With something to say `otherwise`, it goes on through the other documents first.
        """
        if pair := self.pair:
            self._search = self._searching(pair, wanted, step, otherwise, skips)
            self._go_on()

    def _searching(
        self, origin: Pair, wanted: Callable[[Pair], bool], step: int, otherwise: str, skips: bool
    ) -> Iterator[None]:
        start, end = origin.span[0], len(origin.sheet.text)
        position = start - ((step > 0) != skips)
        has_wrapped, deadline = False, time.perf_counter() + _SLICE
        while True:
            pair = next(self.walk(position, step), None)
            if has_wrapped and (pair is None or step * (pair.span[0] - start) > 0):
                break
            if pair is None:
                has_wrapped, position = True, -1 if step > 0 else end
            elif not pair.is_parsed or wanted(pair):  # It waits there, where the parser goes first.
                self.go_to(pair.span[0])
                return
            else:
                position = pair.span[0] - (step < 0)
            if time.perf_counter() > deadline:
                yield
                deadline = time.perf_counter() + _SLICE
        if otherwise:
            yield from self._searching_elsewhere(origin, wanted, step, otherwise)

    def _searching_elsewhere(
        self, origin: Pair, wanted: Callable[[Pair], bool], step: int, otherwise: str
    ) -> Iterator[None]:
        """Showing a document is enough: each page then goes to its first sentence that is due."""
        session, entries = self.session, list(self.session.entries.values())[::step]
        here, deadline = entries.index(origin.sheet.entry), time.perf_counter() + _SLICE
        for entry in entries[here + 1 :] + entries[:here]:
            for pair in document_pairs(Sheet(session.project, entry, session.annotator), self.options):
                if pair.is_parsed and wanted(pair):
                    session.show(entry.uid)
                    session.said.emit(f"Now in “{entry.name}”.")
                    return
                if time.perf_counter() > deadline:
                    session.said.emit("Looking in the other documents…")
                    yield
                    deadline = time.perf_counter() + _SLICE
        session.said.emit(otherwise)

    def _go_on(self) -> None:
        search, self._search = self._search, None
        if search and not self.session.is_locked and next(search, True) is None:
            self._search = search
            self._timer.start()
