"""The window's end of the search worker: one call at a time, and only the latest of each kind."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.gui.session import Session
from annotator.gui.worker import Worker

_GRACE = 1_000
"""The milliseconds that an unwanted call gets to end by itself, which saves the worker's index."""


class _Call(NamedTuple):
    function: str
    arguments: dict[str, Any]
    kind: Any
    on_done: Callable[[Any], object]
    on_failed: Callable[[str], object]
    may_hang: bool


class Desk(QObject):
    lost = Signal()
    """The process was ended, and the hits went with it."""

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session, self.worker = session, Worker(self)
        self._waiting: dict[str, _Call] = {}
        self._running: tuple[str, _Call] | None = None
        self._is_wanted = False
        self._grace = QTimer(self, singleShot=True, interval=_GRACE)
        self._grace.timeout.connect(self.end)

    def __contains__(self, key: str) -> bool:
        return key in self._waiting or bool(self._running and self._running[0] == key and self._is_wanted)

    def ask(
        self,
        key: str,
        function: str,
        kind: Any,
        on_done: Callable[[Any], object],
        on_failed: Callable[[str], object],
        *,
        may_hang: bool = False,
        **arguments: Any,
    ) -> None:
        """Call a function of `jobs/search_desk.py`, in place of any other call with this key."""
        self.drop(key)
        self._waiting[key] = _Call(function, arguments, kind, on_done, on_failed, may_hang)
        self._go_on()

    def drop(self, key: str) -> None:
        self._waiting.pop(key, None)
        if self._running and self._running[0] == key and self._is_wanted:
            self._is_wanted = False
            if self._running[1].may_hang:
                self._grace.start()

    def end(self) -> None:
        self._grace.stop()
        self.worker.stop()
        self._running = None
        self.lost.emit()
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting and not self._running:
            key = min(self._waiting, key=lambda each: each == "warm")
            call = self._waiting.pop(key)
            self._running, self._is_wanted = (key, call), True
            self.worker.ask(
                self._session.call(f"search_desk:{call.function}", **call.arguments),
                call.kind,
                lambda value: self._finish(call.on_done, value),
                lambda failure: self._finish(call.on_failed, failure.message),
            )

    def _finish(self, then: Callable[[Any], object], outcome: object) -> None:
        self._grace.stop()
        self._running = None
        try:
            if self._is_wanted:
                then(outcome)
        finally:
            self._go_on()
