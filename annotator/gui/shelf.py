"""Long documents: their chains are read between frames, and the latest are kept when the user leaves them."""

import time
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.gui.widgets import guarded
from annotator.store import cache
from annotator.store.project import Entry, Project
from annotator.store.sheet import Sheet

LONG = 100_000
"""Characters. Anything shorter is read within a few frames."""
_KEPT = 2
_SLICE = 0.004


class Shelf(QObject):
    finished = Signal(str)
    """The chains of the document with this uid can be shown."""

    def __init__(self, parent: QObject, project: Project) -> None:
        super().__init__(parent)
        self._project = project
        self._shown: Sheet | None = None
        self._kept: dict[str, Sheet] = {}
        self._editions: dict[str, dict[str, object]] = {}
        """By document and layer, those of the suggested chains that were read."""
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(guarded(self._read_on))
        self._is_paused = False

    def take(self, entry: Entry, annotator: str) -> Sheet:
        """The sheet that is about to be shown."""
        project, sheet = self._project, self._kept.pop(entry.uid, None)
        if sheet and sheet is not self._shown and (sheet.entry, sheet.annotator) == (entry, annotator):
            sheet.forget_passages()
            for layer, edition in self._editions.get(entry.uid, {}).items():
                if edition != cache.chains_edition(project, entry.uid, layer):
                    sheet.forget_chains(layer)
        else:
            sheet = Sheet(project, entry, annotator)
        if len(sheet.text) > LONG:
            sheet.pace = partial(self._begin, entry.uid)
            self._kept = dict([*self._kept.items(), (entry.uid, sheet)][-_KEPT:])
        if self._shown:
            sheet.take_verbs_from(self._shown)
        self._shown = sheet
        self._timer.start()
        return sheet

    def kept(self, uid: str) -> Sheet | None:
        return self._kept.get(uid)

    def forget(self, uid: str | None = None) -> None:
        """A document that has changed, or all. The one that is shown is told of changes itself."""
        self._kept = {
            key: sheet for key, sheet in self._kept.items() if sheet is self._shown or uid not in (None, key)
        }

    def pause(self, is_paused: bool) -> None:
        self._is_paused = is_paused
        self._timer.start()

    def _begin(self, uid: str, layer: str) -> None:
        self._editions.setdefault(uid, {})[layer] = cache.chains_edition(self._project, uid, layer)
        self._timer.start()

    def _read_on(self) -> None:
        deadline = time.perf_counter() + _SLICE
        while (sheet := self._shown) and sheet.readings and not self._is_paused:
            layer, reading = sheet.readings.popitem()  # So one that fails starts afresh.
            for _ in reading:
                if time.perf_counter() > deadline:
                    sheet.readings[layer] = reading
                    self._timer.start()
                    return
            self.finished.emit(sheet.entry.uid)
