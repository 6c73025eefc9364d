"""How much of each document's text is reviewed."""

import time
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.core.errors import AnnotatorError
from annotator.core.spans import intersection
from annotator.gui.session import Session
from annotator.gui.shelf import LONG
from annotator.store.sheet import Sheet

_SLICE = 0.003


def _share(sheet: Sheet, layer: str) -> float:
    """In whole percents, rounded down: 100 means all."""
    start, end = sheet.passages[0][0], sheet.passages[-1][1]
    done = sum(last - first for first, last in intersection(sheet.reviewed(layer), [(start, end)]))
    return 100 * done // max(1, end - start) / 100


class Tally(QObject):
    changed = Signal(str)
    """With the uid of a document, or "" for all."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._shares: dict[str, dict[str, float]] = {}
        self._counted: dict[str, object] = {}
        self._former: dict[str, dict[str, float]] = {}
        self._wanted: dict[str, None] = {}
        self._waiting: list[tuple[Sheet, str]] = []
        """The layers of long documents, each of which takes a frame to count."""
        self._timer = QTimer(self, singleShot=True, interval=20)
        self._timer.timeout.connect(self._count_some)
        session.unlocked.connect(self._timer.start)
        session.reloaded.connect(self._forget)
        session.decided.connect(self._follow)

    def at_hand(self, uid: str) -> dict[str, float]:
        """For a row that comes into view: if need be it is counted afterwards, between frames."""
        if uid not in self._shares:
            self._wanted[uid] = None
            if not self._timer.isActive():
                self._timer.start()
        return self._shares.get(uid) or self._former.get(uid, {})

    def shares(self, uid: str) -> dict[str, float]:
        """By layer. A document is counted when it is first asked for."""
        session = self._session
        if uid not in self._shares and not session.is_locked:
            self._shares[uid], former = {}, self._former.pop(uid, {})
            with suppress(AnnotatorError):  # Damage is reported when that document is opened.
                if session.project.contributions(uid):
                    sheet = session.shelf.kept(uid) or Sheet(
                        session.project, session.entries[uid], session.annotator
                    )
                    if len(sheet.text) > LONG:
                        self._shares[uid] = former
                        self._waiting += [(sheet, layer) for layer in session.layers]
                        self._timer.start()
                    else:
                        self._shares[uid] = {layer: _share(sheet, layer) for layer in session.layers}
        return self._shares.get(uid, {})

    def _count_some(self) -> None:
        deadline = time.perf_counter() + _SLICE
        while (self._wanted or self._waiting) and not self._session.is_locked:
            if time.perf_counter() > deadline:
                self._timer.start()
                return
            if not self._wanted:
                sheet, layer = self._waiting.pop(0)
                uid = sheet.entry.uid
                with suppress(AnnotatorError):
                    self._shares[uid][layer] = _share(sheet, layer)
            elif (uid := self._wanted.popitem()[0]) in self._session.entries:
                self.shares(uid)
            self.changed.emit(uid)

    def _forget(self) -> None:
        self._former, self._shares, self._waiting = self._shares, {}, []
        self.changed.emit("")

    def _follow(self) -> None:
        sheet = self._session.sheet
        if not sheet or (shares := self._shares.get(sheet.entry.uid)) is None:
            return
        for layer in self._session.layers:
            if sheet.has_read_reviews(layer) and sheet.reviewed(layer) is not self._counted.get(layer):
                self._counted[layer] = sheet.reviewed(layer)
                if (share := _share(sheet, layer)) != shares.get(layer):
                    shares[layer] = share
                    self.changed.emit(sheet.entry.uid)
