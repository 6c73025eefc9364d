"""Starting the window."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from annotator.core.errors import AnnotatorError
from annotator.gui.safety.faults import Faults, log_crash
from annotator.gui.window import Window


def _why_no_screen(warnings: list[str]) -> str:
    """Qt blames the same library whatever is wrong. The system's loader knows better."""
    import ctypes

    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
    try:
        if plugin.exists() and any("xcb" in warning for warning in warnings):
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return str(error)
    return warnings[0].splitlines()[0]


def _connect_to_screen() -> QApplication:
    warnings: list[str] = []

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        warnings.append(message)
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns.
            from annotator.core.logbook import note
            from annotator.gui.safety.false_start import announce, explained

            note("\n".join(warnings))
            announce(explained(_why_no_screen(warnings)))
            os._exit(1)

    qInstallMessageHandler(hear)
    application = QApplication(["annotator"])
    qInstallMessageHandler(None)
    for warning in warnings:
        print(warning, file=sys.stderr)
    return application


def create_application() -> QApplication:
    application = _connect_to_screen()
    application.setApplicationName("Annotator")
    # There is nothing to save, so Ctrl+C in the terminal can simply end the process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A full collection would cost a frame; what is loaded by now stays for good anyway.
    gc.freeze()
    gc.set_threshold(20_000)
    return application


def run(paths: Sequence[Path]) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise AnnotatorError(
            "There is no screen for the window. `annotator --help` lists what works without one."
        )
    application = create_application()
    window = Window()
    Faults(window, window.say).install()
    window.start(paths)
    gc.freeze()  # The project's page too.
    gc.enable()
    status = application.exec()
    log_crash()  # Windows also reports faults that the program survives.
    return status
