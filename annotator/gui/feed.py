"""Keeps the worker supplied with passages: those on screen first, then the document, then the project.

A new model never changes suggestions that are in sight: the next key may already be on its way.
"""

import time
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.core.errors import AnnotatorError
from annotator.gui.session import Session
from annotator.gui.worker import DIED, Worker
from annotator.jobs import messages
from annotator.jobs.tasks import Result, Task, due_chains, due_passages, is_suggested, save_result, sheet_task
from annotator.store import cache
from annotator.store.sheet import Sheet

_BATCH = 2_500
"""Characters: few enough that storing the answer fits in a frame."""
_LOOK = 32
_SLICE = 0.002
_DEATHS = 3
_PAUSE, _AFTER_PAINTING = 5, 30
"""Milliseconds."""
Work = tuple[Sheet, int, Task]


class Feed(QObject):
    progressed = Signal(str)
    """What is being predicted, or "" when all is done."""
    stalled = Signal(object)
    """With the Failed that stopped it."""

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session)
        self._session, self._worker = session, worker
        self._first_visible = self._started_from = 0
        self._is_held = self._is_waiting = False
        self._work: Iterator[Work | Sheet | None] = iter(())
        self._round = self._deaths = self._corrections = 0
        self.is_watched: Callable[[], bool] = bool
        self.in_sight: Callable[[], Collection[int]] = tuple
        """The passages that the user can see or has in focus, and `cache.WHOLE` if there are any."""
        self._settled: set[str] = set()
        """Documents that were found to lack nothing, and have not been shown since."""
        self._spared: set[int] = set()
        self._is_catching_up = False
        """With a change that was made while the text was hidden, and that the user expects to find there."""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._pump)
        session.sheet_changed.connect(self._begin_here)
        for signal in (session.reloaded, session.outdated, session.unlocked):
            signal.connect(self.survey)
        for signal in (session.reloaded, session.outdated):
            signal.connect(self._note_correction)
        session.decided.connect(self._stop_catching_up)
        session.leaving.connect(self._look_again)

    @property
    def is_idle(self) -> bool:
        return not (self._is_waiting or self._timer.isActive())

    def is_pending(self, layer: str, index: int) -> bool:
        sheet = self._session.sheet
        if sheet and sheet.awaits_chains(layer):
            return True
        if self._is_held or self.is_idle or not sheet:
            return False
        is_whole = layer in sheet.layers() and sheet.layer(layer).is_whole
        if not self._is_catching_up and is_suggested(sheet, layer, cache.WHOLE if is_whole else index):
            return False
        if is_whole:
            return bool(due_chains(sheet, [layer]))
        return layer in due_passages(sheet, [layer], range(index, index + 1)).get(index, ())

    def look_at(self, index: int) -> None:
        self._first_visible = index
        self._look_again()

    def _look_again(self) -> None:
        if self._spared and not self._timer.isActive():
            self._timer.start(_PAUSE)

    def _stop_catching_up(self) -> None:
        self._is_catching_up = False

    def hold(self) -> None:
        """Ignore answers and ask nothing more, until `resume`."""
        self._is_held = True
        self._round += 1

    def resume(self) -> None:
        self._is_held, self._deaths = False, 0
        self.survey()

    def survey(self) -> None:
        """Work out afresh what is due. An answer that is under way may be stale, and is dropped."""
        self._settled.clear()
        self._begin_here()

    def _begin_here(self) -> None:
        if self._session.sheet:
            self._settled.discard(self._session.sheet.entry.uid)
        self._round += 1
        self._is_catching_up = not self.is_watched()
        self._work = self._everything()
        self._timer.start(_AFTER_PAINTING)

    def _everything(self) -> Iterator[Work | Sheet | None]:
        session, self._started_from = self._session, self._first_visible
        self._spared.clear()
        if sheet := session.sheet:
            yield from self._due(sheet, self._first_visible)
            uids = list(session.entries)
            here = uids.index(sheet.entry.uid)
            for uid in uids[here + 1 :] + uids[:here]:
                if uid not in self._settled:
                    other = session.shelf.kept(uid) or Sheet(session.project, session.entries[uid], "")
                    is_settled = True
                    for work in self._due(other, 0):
                        is_settled = is_settled and work is None
                        yield work
                    if is_settled:
                        self._settled.add(uid)

    def _next_batch(self) -> list[Work] | Sheet | None:
        """None when all is done; empty if the time ran out before anything was found."""
        sheet, first = self._session.sheet, self._first_visible
        if sheet and first != self._started_from and next(self._due(sheet, first)):
            self._work = self._everything()
        elif sheet and self._spared and (left := self._spared.difference(self.in_sight())):
            self._spared -= left
            self._work = chain(self._due(sheet, max(0, min(left))), self._work)
        batch, size, deadline = list[Work](), 0, time.perf_counter() + _SLICE
        for work in self._work:
            if isinstance(work, Sheet):
                # Its chains need all its passages parsed, so it waits for those in this batch.
                self._work = chain([work], self._work) if batch else self._work
                return batch or work
            if work:
                batch.append(work)
                size += len(work[2].text) + 50
            if size >= _BATCH or (not work and time.perf_counter() > deadline):
                return batch
        return batch or None

    def _pump(self) -> None:
        if self._is_held or self._is_waiting or self._session.is_locked:
            return
        try:
            batch = self._next_batch()
        except AnnotatorError as error:
            self._stall(messages.Failed(str(error)))
            return
        if isinstance(batch, Sheet):
            self._is_waiting = True
            resolve = self._session.call("predicting:resolve_document", uid=batch.entry.uid)
            is_renewal = all(
                is_suggested(batch, name, cache.WHOLE) for name in due_chains(batch, batch.layers())
            )
            self._worker.ask(
                resolve, None, partial(self._resolved, self._round, batch, is_renewal), self._failed
            )
            self.progressed.emit(
                "Finding chains…" if batch is self._session.sheet else "Suggesting in other documents…"
            )
        elif batch:
            self._is_waiting = True
            request = messages.Analyse(
                str(self._session.project.path.absolute()), [task for _, _, task in batch]
            )
            self._worker.ask(request, list[Result], partial(self._store, self._round, batch), self._failed)
            self.progressed.emit(
                "Suggesting…" if batch[0][0] is self._session.sheet else "Suggesting in other documents…"
            )
        elif batch is None:
            self._stop_catching_up()
            self.progressed.emit("")
        else:
            self._timer.start(_PAUSE)

    def _resolved(self, round: int, sheet: Sheet, is_renewal: bool, _: None) -> None:
        """The worker has stored these itself: a novel's chains are too many to pass through the window."""
        self._is_waiting, self._deaths = False, 0
        if self._is_held or self._session.is_locked:
            return
        self._timer.start(_PAUSE)
        if self._corrections > round:  # A tree may have changed under it.
            cache.outdate(sheet.project, sheet.entry.uid, cache.WHOLE)
        if (shown := self._session.sheet) and shown.entry.uid == sheet.entry.uid:
            if is_renewal and self.is_watched() and not self._is_catching_up:
                return  # It came into sight meanwhile, and the sheet keeps the chains that it shows.
            for layer in (each for each in shown.layers().values() if each.is_whole):
                shown.forget_chains(layer.name)
        self._session.document_changed.emit(sheet.entry.uid)

    def _note_correction(self) -> None:
        self._corrections = self._round

    def _store(self, round: int, batch: list[Work], results: list[Result]) -> None:
        self._is_waiting, self._deaths = False, 0
        if self._is_held:
            return
        self._timer.start(_PAUSE)
        if round != self._round or self._session.is_locked:
            return
        try:
            with self._session.project.db.transaction():
                for (sheet, index, task), result in zip(batch, results, strict=True):
                    for layer in [name for name in result.suggestions if self._is_spared(sheet, name, index)]:
                        del result.suggestions[layer]
                    save_result(sheet, index, task, result)
        except AnnotatorError as error:
            self._stall(messages.Failed(str(error)))
            return
        for sheet, index, _ in batch:
            self._session.passage_changed.emit(sheet.entry.uid, index)

    def _failed(self, failure: messages.Failed) -> None:
        self._is_waiting = False
        self._deaths += 1
        if self._is_held:
            return
        if failure is DIED and self._deaths < _DEATHS:
            self.survey()
        else:
            self._stall(failure)

    def _stall(self, failure: messages.Failed) -> None:
        self.hold()
        self.progressed.emit("")
        self.stalled.emit(failure)

    def _is_spared(self, sheet: Sheet, layer: str, index: int) -> bool:
        """Whether these suggestions are before the user's eyes, so that a new model must wait its turn."""
        shown = self._session.sheet
        if self._is_catching_up or not shown or shown.entry.uid != sheet.entry.uid:
            return False
        if is_spared := is_suggested(sheet, layer, index) and index in self.in_sight():
            self._spared.add(index)
        return is_spared

    def _due(self, sheet: Sheet, first: int) -> Iterator[Work | Sheet | None]:
        """From passage `first` on and then from the top, with a None after each look: a moment to pause.

        Last comes the sheet itself, if its chains are due.
        """
        for start, stop in ((first, len(sheet.passages)), (0, min(first, len(sheet.passages)))):
            for chunk in range(start, stop, _LOOK):
                due = due_passages(sheet, sheet.layers(), range(chunk, min(chunk + _LOOK, stop)))
                for index, models in due.items():
                    wanted = {
                        name: each for name, each in models.items() if not self._is_spared(sheet, name, index)
                    }
                    if wanted or not models:
                        yield sheet, index, sheet_task(sheet, index, wanted)
                yield None
        if any(not self._is_spared(sheet, name, cache.WHOLE) for name in due_chains(sheet, sheet.layers())):
            yield sheet
