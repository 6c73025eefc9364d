"""Starting the window."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication

from annotator.core.errors import AnnotatorError
from annotator.gui.widgets import show_problem
from annotator.gui.window import Window


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    if isinstance(error, AnnotatorError):
        show_problem(None, str(error))
    else:
        traceback.print_exception(kind, error, trace)
        show_problem(
            None, f"Something unexpected went wrong ({error!r}). Every decision that you saw is saved."
        )


def create_application() -> QApplication:
    application = QApplication(["annotator"])
    application.setApplicationName("Annotator")
    sys.excepthook = _report
    # There is nothing to save, so Ctrl+C in the terminal can simply end the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A full collection would cost a frame; what is loaded by now stays for good anyway.
    gc.freeze()
    gc.set_threshold(20_000)
    return application


def run(paths: Sequence[Path]) -> int:
    # Qt would abort, with advice about plugins.
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise AnnotatorError(
            "There is no screen for the window. `annotator --help` lists what works without one."
        )
    application = create_application()
    window = Window()
    window.start(paths)
    gc.enable()
    return application.exec()
