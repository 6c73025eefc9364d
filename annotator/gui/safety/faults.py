"""What the user is told of errors that nobody expected."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from annotator.core.errors import AnnotatorError
from annotator.core.logbook import log_file, note, note_crashes, note_error
from annotator.gui.widgets import show_notice

_QUIET = 30
"""Seconds that a fault must have stayed away to get another dialog."""


def show_log(parent: QWidget) -> None:
    if not (log_file().is_file() and log_file().stat().st_size):
        show_notice(parent, "The log is empty: nothing has gone wrong.")
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(log_file())):
        show_notice(parent, f"The log is {log_file()}.")


def _crash_file() -> Path:
    return log_file().with_name("crash.log")


def log_crash() -> bool:
    """Move what a crash of the window has left into the log. Returns whether there was anything."""
    with suppress(OSError):
        if report := _crash_file().read_bytes():
            note(report.decode(errors="replace"))
            _crash_file().write_bytes(b"")
            return True
    return False


class Faults(QObject):
    """Each gets one dialog, later and on the window's thread. A repeat gets the status bar."""

    _happened = Signal(str, bool)

    def __init__(self, window: QWidget, say: Callable[[str], object]) -> None:
        super().__init__(window)
        self._window, self._say = window, say
        self._seen: dict[object, tuple[float, str]] = {}
        self.box: QMessageBox | None = None
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda _, error, __: self.report(error)
        threading.excepthook = lambda event: self.report(event.exc_value or event.exc_type())
        sys.unraisablehook = lambda event: note_error(event.exc_value or event.exc_type())
        if log_crash():
            message = "Annotator crashed last time. Every decision that you saw is saved."
            self._happened.emit(f"{message} Details are in {log_file()}.", True)
        note_crashes(_crash_file())

    def report(self, error: BaseException) -> None:
        from traceback import walk_tb

        frames = [(frame.f_code, line) for frame, line in walk_tb(error.__traceback__)]
        is_painting = any(code.co_name in ("paint", "paintEvent") for code, _ in frames)
        if isinstance(error, AnnotatorError) and not is_painting:
            place: object = str(error)
        else:
            place = type(error), *frames[-1:]
        last, message = self._seen.get(place, (None, ""))
        # Closing a dialog repaints the window, so a fault in painting would never let go.
        is_news = last is None or (not is_painting and time.monotonic() - last > _QUIET)
        if is_news:
            message = str(error) if isinstance(error, AnnotatorError) else note_error(error)
        self._seen[place] = time.monotonic(), message
        if is_news or not is_painting:
            self._happened.emit(message, is_news)
        # The traceback holds on to the painter, and Qt crashes on one that outlives its event.
        error.__traceback__ = sys.last_traceback = None

    def _tell(self, message: str, is_news: bool) -> None:
        if not is_news or self.box:
            self._say(message)
            return
        self.box = box = QMessageBox(QMessageBox.Icon.Warning, "Annotator", message, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Ok))
        if str(log_file()) in message:
            box.addButton("Show the log", QMessageBox.ButtonRole.HelpRole).clicked.connect(
                lambda: show_log(self._window)
            )
        box.finished.connect(lambda: setattr(self, "box", None))
        box.open()
