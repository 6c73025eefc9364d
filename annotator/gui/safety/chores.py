"""Work on files in a thread. It is SQLite's and the disk's, so the window's own thread hardly notices."""

import gc
import sqlite3
from collections.abc import Callable
from threading import Thread
from threading import enumerate as threads
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QWidget

from annotator.core.errors import AnnotatorError
from annotator.gui.widgets import Meter, column, guarded

T = TypeVar("T")
FAILURES = (AnnotatorError, OSError, sqlite3.Error)
_LOOKS_EVERY = 30
_UNNOTICED = 0.4
"""Seconds that the window may stand still, rather than flash a dialog."""


class Chore(Thread, Generic[T]):
    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__()
        self._work = work
        self._outcome: T | Exception
        # Garbage is collected by whichever thread is running, and Qt's objects must die in the window's.
        if gc.isenabled():
            gc.disable()
            QTimer.singleShot(_LOOKS_EVERY, _collect_again)
        self.start()

    def run(self) -> None:
        try:
            self._outcome = self._work()
        except Exception as error:
            self._outcome = error

    def result(self) -> T:
        self.join()
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome


def _collect_again() -> None:
    if any(isinstance(thread, Chore) for thread in threads()):
        QTimer.singleShot(_LOOKS_EVERY, _collect_again)
    else:
        gc.enable()


def reason(error: Exception) -> str:
    return ((error.strerror if isinstance(error, OSError) else "") or str(error)).rstrip(".")


class _Waiting(QDialog):
    """Cannot be dismissed: there is nothing to work in until the chore is done."""

    def reject(self) -> None:
        pass

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()


def wait_for(parent: QWidget, title: str, chore: Chore[T], then: Callable[[], object]) -> None:
    chore.join(_UNNOTICED)
    if not chore.is_alive():
        then()
        return
    dialog, meter = _Waiting(parent), Meter()
    meter.report(title, 0)
    dialog.setWindowTitle("Annotator")
    dialog.setLayout(column(meter, margins=16))
    dialog.setMinimumWidth(460)
    timer = QTimer(dialog, interval=_LOOKS_EVERY)

    def look() -> None:
        if not chore.is_alive():
            timer.stop()
            dialog.accept()
            dialog.deleteLater()
            then()

    timer.timeout.connect(guarded(look))
    timer.start()
    dialog.open()
