"""What the pages share: a worker that is asked again whenever its answer may have changed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from annotator.gui.actions import Actions
from annotator.gui.choosing import save_as
from annotator.gui.session import Session
from annotator.gui.widgets import Meter, button, configured, guarded, row
from annotator.gui.worker import Job, Worker
from annotator.gui.workspaces import Handlers
from annotator.jobs import messages

_WORTH_WAITING = 6
"""Seconds. A job that is younger is left to finish, since a new worker would take as long to start."""


def export_by_job(
    parent: QWidget, session: Session, title: str, ending: str, function: str, **arguments: object
) -> None:
    """Ask where, and have a job write there. It answers with notes for the user."""

    def write(path: Path) -> None:
        request = session.call(function, path=str(path), **arguments)
        Job(
            parent,
            title,
            request,
            list[str],
            lambda notes: session.said.emit(" ".join([f"Wrote {path}.", *notes])),
        )

    save_as(parent, title, session.beside_project(ending), write)


class Inquiry(QWidget):
    """Shows what the worker is doing. Only the latest question is answered."""

    def __init__(self) -> None:
        super().__init__()
        self.worker, self.meter = Worker(self), configured(Meter(), fixedWidth=170)
        self.cancel = button("Cancel", lambda: self.stop("Cancelled."), "quiet")
        self.again = button("Try again", self._start, "quiet")
        self.setLayout(row(self.meter, self.cancel, self.again, spacing=4))
        self._question: tuple[messages.Call, Any, Callable[[Any], object], Callable[[str], object]] | None = (
            None
        )
        self._state: object = None
        self._started = 0.0
        self._rest("")

    @property
    def is_idle(self) -> bool:
        return not self.worker.is_busy

    def ask(
        self,
        request: messages.Call,
        state: object,
        kind: Any,
        on_done: Callable[[Any], object],
        on_failed: Callable[[str], object],
    ) -> None:
        """`state` is whatever the answer depends on; the same question is not asked twice at once."""
        if self.worker.is_busy and self._question and (request, state) == (self._question[0], self._state):
            return
        self._question, self._state = (request, kind, on_done, on_failed), state
        if self.worker.is_busy and monotonic() - self._started > _WORTH_WAITING:
            self.worker.stop()
        if not self.worker.is_busy:
            self._start()

    def _start(self) -> None:
        if not (question := self._question):
            return
        request, kind, on_done, _ = question

        def finish(then: Callable[[Any], object], outcome: object) -> None:
            if question is not self._question:
                self._start()
            else:
                self._rest("")
                then(outcome)

        def progress(message: str, share: float) -> None:
            self.meter.report(message, share)
            if question is not self._question and monotonic() - self._started > _WORTH_WAITING:
                self.worker.stop()
                self._start()

        failed = partial(finish, lambda failure: self._fail(failure.message))
        self.worker.ask(request, kind, partial(finish, on_done), failed, progress)
        self._started = monotonic()
        self.meter.report("Measuring", 0)
        self._rest("")

    def stop(self, why: str) -> None:
        self.worker.stop()
        self._fail(why)

    def forget(self) -> None:
        self._question = None
        self.stop("")

    def _fail(self, message: str) -> None:
        self._rest(message)
        if self._question:
            self._question[3](message)

    def _rest(self, problem: str) -> None:
        self.meter.setVisible(self.worker.is_busy)
        self.cancel.setVisible(self.worker.is_busy)
        self.again.setVisible(bool(problem))


class Part(QFrame):
    """A page of the workspace. It catches up when it is shown, and after any change while it is."""

    def __init__(self, session: Session, commands: Actions) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self.session, self.commands = session, commands
        for signal in (session.reloaded, session.sheet_changed, session.decided, session.unlocked):
            signal.connect(self.catch_up)

    def take_keys(self, *widgets: QWidget) -> None:
        """The first gets the keyboard when the page is shown."""
        self.setFocusProxy(widgets[0])
        for widget in widgets:
            widget.addActions(self.commands.in_the_text)

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    def catch_up(self) -> None:
        if self.isVisible() and not self.session.is_locked:
            guarded(self.refresh)()

    def refresh(self) -> None:
        raise NotImplementedError

    def handlers(self) -> Handlers:
        return {}
