"""Jobs that take turns in one worker process, so that they share the seconds that it takes to start."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer

from annotator.core.progress import Progress
from annotator.gui.worker import Worker
from annotator.jobs import messages

_RESTS_AFTER = 300_000


class Errand(NamedTuple):
    request: messages.Request
    kind: Any
    on_done: Callable[[Any], object]
    on_failed: Callable[[str], object]
    on_progress: Progress


class Errands(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._waiting: dict[Hashable, Errand] = {}
        """The first is under way."""
        self._rest = QTimer(self, singleShot=True, interval=_RESTS_AFTER)
        self._rest.timeout.connect(self.worker.stop)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._waiting

    def put(self, key: Hashable, errand: Errand) -> None:
        """In place of any other with this key."""
        self.cancel(key)
        errand.on_progress("Waiting for other work" if self._waiting else "Starting", 0)
        self._waiting[key] = errand
        self._go_on()

    def cancel(self, key: Hashable) -> None:
        if key in self._waiting:
            if key == next(iter(self._waiting)):
                self.worker.stop()
            del self._waiting[key]
            self._go_on()

    def _go_on(self) -> None:
        if not self._waiting:
            self._rest.start()
        elif not self.worker.is_busy:
            self._rest.stop()
            key, (request, kind, on_done, on_failed, on_progress) = next(iter(self._waiting.items()))
            failed = partial(self._finish, key, lambda failure: on_failed(failure.message))
            self.worker.ask(request, kind, partial(self._finish, key, on_done), failed, on_progress)

    def _finish(self, key: Hashable, then: Callable[[Any], object], outcome: object) -> None:
        del self._waiting[key]
        self._go_on()
        then(outcome)
