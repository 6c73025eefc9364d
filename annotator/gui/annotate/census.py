"""The targets of a document or the project, gathered in slices of time and kept up to date."""

import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from annotator.core.opinions import MERGED, merged, polarity
from annotator.core.spans import Fragments
from annotator.gui.session import Session
from annotator.gui.widgets import guarded
from annotator.store.sheet import Sheet

_SLICE = 0.004
_PAUSE = 120
"""Milliseconds, so that nothing is counted between two quick keys."""


class Target(NamedTuple):
    category: str
    polarity: str
    is_suggested: bool
    fragments: Fragments

    @property
    def caption(self) -> str:
        return ", ".join(filter(None, (self.polarity, "suggested" if self.is_suggested else "accepted")))


class Census(QObject):
    """It works only while its owner can be seen."""

    changed = Signal()

    def __init__(self, owner: QWidget, session: Session, layer: str) -> None:
        super().__init__(owner)
        self._owner, self._session, self._layer, self._is_whole = owner, session, layer, False
        self._found: dict[str, dict[int, list[Target]]] = {}
        self._counts = Counter[tuple[str, str, bool]]()
        self._stale: dict[tuple[str, int], None] = {}
        self._unread: Iterator[tuple[Sheet, int]] | None = None
        self._shown_at = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(guarded(self._work))
        session.reloaded.connect(self._start_over)
        session.sheet_changed.connect(lambda: None if self._is_whole else self._start_over())
        session.passage_changed.connect(self._outdate)
        session.unlocked.connect(self.resume)
        self._start_over()

    @property
    def is_counting(self) -> bool:
        return self._unread is not None

    def counts(self, with_suggestions: bool) -> Counter[tuple[str, str]]:
        counts = Counter[tuple[str, str]]()
        for (category, name, is_suggested), count in self._counts.items():
            counts[category, name] += count if with_suggestions or not is_suggested else 0
        return +counts

    def targets(self) -> Iterator[tuple[str, Target]]:
        for uid, passages in self._found.items():
            yield from ((uid, target) for index in sorted(passages) for target in passages[index])

    def cover(self, *, whole_project: bool) -> None:
        self._is_whole = whole_project
        self._start_over()

    def resume(self) -> None:
        self._timer.start(0)

    def _start_over(self) -> None:
        session = self._session
        uids = session.entries if self._is_whole else [session.sheet.entry.uid] if session.sheet else []
        self._found, self._counts, self._stale = {uid: {} for uid in uids}, Counter(), {}
        sheets = map(self._sheet, list(uids))
        self._unread = ((sheet, index) for sheet in sheets for index in range(len(sheet.passages)))
        self.resume()

    def _sheet(self, uid: str) -> Sheet:
        session = self._session
        is_shown = session.sheet and session.sheet.entry.uid == uid
        return (
            session.sheet
            if session.sheet and is_shown
            else Sheet(session.project, session.entries[uid], session.annotator)
        )

    def _outdate(self, uid: str, index: int) -> None:
        if uid in self._found:
            self._stale[uid, index] = None
            if not self._timer.isActive():
                self._timer.start(_PAUSE)

    def _next(self) -> tuple[Sheet, int] | None:
        if self._unread and (following := next(self._unread, None)):
            return following
        self._unread = None
        if self._stale:
            (uid, index), _ = self._stale.popitem()
            return self._sheet(uid), index
        return None

    def _work(self) -> None:
        if not self._owner.isVisible() or self._session.is_locked:
            return
        began = time.perf_counter()
        while following := self._next():
            self._read(*following)
            if time.perf_counter() > began + _SLICE:
                self._timer.start(0)
                if began < self._shown_at + 0.2:
                    return
                break
        self._shown_at = began
        self.changed.emit()

    def _read(self, sheet: Sheet, index: int) -> None:
        passages = self._found[sheet.entry.uid]
        self._counts.subtract(target[:3] for target in passages.get(index, ()))
        passages[index] = [
            Target(item.label, name if name in MERGED else "", item.status == "suggested", item.fragments)
            for item in sheet.items(self._layer, index)
            if not item.parent and item.status != "rejected"
            for name in [merged(polarity(item))]
        ]
        self._counts.update(target[:3] for target in passages[index])
