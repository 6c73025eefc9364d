"""Looks after the open project: backs it up, and mends matters when its file changes under it."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from annotator.core.logbook import note
from annotator.gui.safety.chores import FAILURES, Chore, reason, wait_for
from annotator.gui.widgets import guarded, show_notice, show_problem
from annotator.gui.worker import Worker
from annotator.store import backups
from annotator.store.database import DAMAGE
from annotator.store.watch import Watch

if TYPE_CHECKING:
    from annotator.gui.project_view import ProjectView
    from annotator.store.restoring import Outcome

LOOKS_EVERY = 250
BACKS_UP_EVERY, RETRIES_AFTER = 600, 10
"""Seconds."""
_RESTS = 20
"""Times as long as the last backup took, so that those of a large project do not keep the disk busy."""
_MOST_RESTARTS = 5


class Keeper(QObject):
    def __init__(self, view: "ProjectView", worker: Worker, reopen: Callable[[Path], object]) -> None:
        super().__init__(view)
        self._view, self._session, self._worker, self._reopen = view, view.session, worker, reopen
        self.path = view.session.project.path
        self.watch = Watch(view.session.project.db, self._forget_refused)
        self.backing_up: Chore[Path] | None = None
        self._rejoining: Chore[Outcome] | None = None
        self._rescued: Path | None = None
        self._must_stop, self._is_copied = Event(), Event()
        self._began, self._writes, self._rests_until = time.monotonic(), 0, 0.0
        self._told: set[str] = set()
        self._timer = QTimer(self, interval=LOOKS_EVERY)
        self._timer.timeout.connect(guarded(self.look))
        self._timer.start()

    def _forget_refused(self) -> None:
        """Whoever made the change may already have drawn it."""
        QTimer.singleShot(0, self, guarded(self._reload))

    def _reload(self) -> None:
        if not self._session.is_locked:
            self._session.reload()

    def look(self) -> None:
        if self.backing_up and not self.backing_up.is_alive():
            self._backed_up(self.backing_up)
        if self._rejoining or (self._session.is_locked and not self.watch.is_lost):
            return
        self.watch.check()
        now = time.monotonic()
        is_due = self.watch.missed or (now >= self._began + BACKS_UP_EVERY and self.watch.has_news)
        if self.watch.is_lost:
            if not self._session.is_locked or now >= self._rests_until:
                self._rejoin()
        elif is_due and not self.backing_up and now >= self._rests_until:
            self._began, self._writes = now, self.watch.writes
            self._must_stop.clear()
            self._is_copied.clear()
            self.backing_up = Chore(self._back_up)

    def _back_up(self) -> Path:
        def go_on() -> None:
            if self._must_stop.is_set():
                raise InterruptedError

        try:
            backups.require_room(self.path)
            return self.watch.back_up(go_on, self._is_copied.set)
        finally:
            self._is_copied.set()

    def _backed_up(self, chore: Chore[Path]) -> None:
        self.backing_up, now = None, time.monotonic()
        self._rests_until = now + _RESTS * max(0, now - self._began - LOOKS_EVERY / 1000)
        try:
            self.watch.rebase(chore.result(), self._writes)
        except FAILURES as error:
            if self.watch.lost():
                return
            self._rests_until += RETRIES_AFTER
            if getattr(error, "sqlite_errorname", "").startswith(DAMAGE):
                self._tell_once(
                    f"{self.path} is damaged. Export what is left, then choose File > Restore a backup.",
                    partial(show_problem, self._view),
                )
            else:
                self._tell_once(
                    f"No backup could be made in {backups.backups_folder()} ({reason(error)}).",
                    self._session.said.emit,
                )

    def _tell_once(self, message: str, tell: Callable[[str], object]) -> None:
        if message not in self._told:
            self._told.add(message)
            note(message)
            tell(message)

    def _stop_backing_up(self) -> None:
        """What is left of it needs the project no more."""
        if self.backing_up:
            self._must_stop.set()
            self._is_copied.wait()
            self.backing_up = None

    def _rejoin(self) -> None:
        from annotator.store.restoring import rejoin

        def work() -> "Outcome":
            self._rescued = self._rescued or self.watch.rescue()
            return rejoin(self.watch, self._rescued, person)

        person = self._session.annotator
        self._stop_backing_up()
        self._view.feed.hold()
        for worker in (self._worker, *self._view.findChildren(Worker)):
            if worker is not self._worker or worker.is_busy:  # Any of them may have the former file open.
                worker.interrupt()
        self._session.set_locked(True)
        self._rejoining = chore = Chore(work)
        title = "The project's file has changed. Bringing your work together with it"
        wait_for(self._view, title, chore, partial(self._rejoined, chore))

    def _rejoined(self, chore: "Chore[Outcome]") -> None:
        self._rejoining, self._rests_until = None, time.monotonic() + RETRIES_AFTER
        window = self._view.window()
        try:
            outcome = chore.result()
            if outcome.path == self.path:
                self._go_on()
            else:
                self._reopen(outcome.path)
        except FAILURES as error:
            safety = "It is safe in a backup." if self._rescued else "Keep this window open."
            self._tell_once(
                f"Another program moved or replaced {self.path}, and your work cannot be put back yet "
                f"({reason(error)}). {safety} Annotator keeps trying.",
                partial(show_problem, window),
            )
            return
        note(outcome.message)
        if outcome.is_routine and outcome.path == self.path:
            self._session.said.emit(outcome.message)
        else:
            show_notice(window, outcome.message)

    def _go_on(self) -> None:
        assert self._rescued
        self._session.project.db.reconnect()
        self.watch.rebase(self._rescued, self.watch.writes)
        self.watch.attach()
        self._rescued, self._rests_until = None, 0
        self._session.set_locked(False)
        self._session.reload()
        self._view.feed.resume()

    def close(self) -> None:
        """Before the project does. Its last backup goes on without it, and outlasts the window if need be."""
        self._timer.stop()
        self._stop_backing_up()
        self.watch.check()
        if self._rejoining:
            self._rejoining.join()
        elif not self.watch.is_lost:
            if self.watch.has_news:
                Chore(partial(_back_up_closed, self.path))
        elif not self._session.is_locked or not self._rescued:
            from annotator.store.restoring import rejoin

            with suppress(*FAILURES):
                rejoin(self.watch, self.watch.rescue(), self._session.annotator)


def _back_up_closed(path: Path) -> None:
    def go_on() -> None:
        # Each write starts it afresh. Whoever keeps writing has the project open, and backs it up.
        versions.add(source.execute("PRAGMA data_version").fetchone())
        if len(versions) > _MOST_RESTARTS:
            raise InterruptedError

    versions: set[object] = set()
    with suppress(OSError, sqlite3.Error), backups.reading(path) as source:
        backups.require_room(path)
        backups.back_up(source, path, between_steps=go_on, finish=backups.require_sound)
