"""Keeps the worker supplied with passages: those on screen first, then the document, then the project."""

import time
from collections import deque
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.core.errors import AnnotatorError
from annotator.core.schema import builtin_layers
from annotator.gui.session import Session
from annotator.gui.worker import DIED, Worker
from annotator.jobs import messages
from annotator.jobs.tasks import Result, Task, due_passages, save_result, sheet_task
from annotator.store.sheet import Sheet

_BATCH = 2_500
"""Characters: few enough that storing the answer fits in a frame."""
_SLICE = 0.003
_DEATHS = 3
Work = tuple[Sheet, int, Task]


class Feed(QObject):
    progressed = Signal(str)
    """What is being predicted, or "" when all is done."""
    stalled = Signal(object)
    """With the Failed that stopped it."""

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session)
        self._session, self._worker = session, worker
        self.first_visible = 0
        self.is_held = False
        self._due: dict[int, dict[str, str]] = {}
        self._others: deque[str] = deque()
        self._elsewhere: Iterator[Work] = iter(())
        self._round = self._deaths = 0
        self._is_waiting = False
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._pump)
        session.sheet_changed.connect(self.survey)
        session.reloaded.connect(self.survey)
        session.outdated.connect(self.survey)
        session.unlocked.connect(self.survey)

    @property
    def is_idle(self) -> bool:
        return not (self._is_waiting or self._timer.isActive())

    def is_pending(self, layer: str, index: int) -> bool:
        return not self.is_held and layer in self._due.get(index, ())

    def hold(self) -> None:
        """Ignore answers and ask nothing more, until `resume`."""
        self.is_held = True
        self._round += 1

    def resume(self) -> None:
        self.is_held, self._deaths = False, 0
        self.survey()

    def survey(self) -> None:
        """Work out afresh what is due. An answer that is under way may be stale, and is dropped."""
        self._round += 1
        sheet = self._session.sheet
        self._due = due_passages(sheet, builtin_layers()) if sheet else {}
        uids = list(self._session.entries)
        here = uids.index(sheet.entry.uid) if sheet and sheet.entry.uid in uids else -1
        self._others = deque(uids[here + 1 :] + uids[: max(0, here)])
        self._elsewhere = iter(())
        self._timer.start()

    def _here(self) -> Iterator[Work]:
        if sheet := self._session.sheet:
            for index in sorted(self._due, key=lambda index: index < self.first_visible):
                yield sheet, index, sheet_task(sheet, index, self._due[index])

    def _in_other_documents(self) -> Iterator[Work]:
        deadline = time.perf_counter() + _SLICE
        while True:
            if work := next(self._elsewhere, None):
                yield work
            elif self._others and time.perf_counter() < deadline:
                self._elsewhere = _all_due(
                    Sheet(self._session.project, self._session.entries[self._others.popleft()], "")
                )
            else:
                return

    def _pump(self) -> None:
        if self.is_held or self._is_waiting or self._session.is_locked:
            return
        batch, size = [], 0
        try:
            for work in self._here() if self._due else self._in_other_documents():
                batch.append(work)
                if (size := size + len(work[2].text) + 50) >= _BATCH:
                    break
        except AnnotatorError as error:
            self._stall(messages.Failed(str(error)))
            return
        if batch:
            self._is_waiting = True
            request = messages.Analyse(
                str(self._session.project.path.absolute()), [task for _, _, task in batch]
            )
            self._worker.ask(request, list[Result], partial(self._store, self._round, batch), self._failed)
            self.progressed.emit("Suggesting…" if self._due else "Suggesting in other documents…")
        elif self._others:
            self._timer.start()
        else:
            self.progressed.emit("")

    def _store(self, round: int, batch: list[Work], results: list[Result]) -> None:
        self._is_waiting, self._deaths = False, 0
        if self.is_held:
            return
        self._timer.start()
        if round != self._round or self._session.is_locked:
            return
        try:
            with self._session.project.db.transaction():
                for (sheet, index, task), result in zip(batch, results, strict=True):
                    save_result(sheet, index, task, result)
        except AnnotatorError as error:
            self._stall(messages.Failed(str(error)))
            return
        for sheet, index, _ in batch:
            if sheet is self._session.sheet:
                del self._due[index]
        for sheet, index, _ in batch:
            self._session.passage_changed.emit(sheet.entry.uid, index)

    def _failed(self, failure: messages.Failed) -> None:
        self._is_waiting = False
        self._deaths += 1
        if self.is_held:
            return
        if failure is DIED and self._deaths < _DEATHS:
            self.survey()
        else:
            self._stall(failure)

    def _stall(self, failure: messages.Failed) -> None:
        self.hold()
        self.progressed.emit("")
        self.stalled.emit(failure)


def _all_due(sheet: Sheet) -> Iterator[Work]:
    return (
        (sheet, index, sheet_task(sheet, index, models))
        for index, models in due_passages(sheet, builtin_layers()).items()
    )
