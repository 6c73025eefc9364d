"""Times the window's start beside that of an empty one."""

import compileall
import statistics
import subprocess
import sys
import time
from pathlib import Path

import annotator

# Both programs report when their first frame has been painted and the event loop is free.
UNTIL_PAINTED = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
def show(window, show=QMainWindow.show):
    window.installEventFilter(Watcher(window))
    show(window)
QMainWindow.show = show
"""
EMPTY = "app = QApplication([]); window = QMainWindow(); window.resize(1400, 880); window.show(); app.exec()"
OURS = "from annotator.cli import main; main()"
BARE = "an empty PySide6 window"


def time_starts(arguments: dict[str, list[Path]], rounds: int) -> dict[str, float]:
    """Median seconds until the first frame, by the name of what is opened, and under BARE the baseline's."""
    compileall.compile_dir(Path(annotator.__file__).parent, quiet=1)  # As after an installation.
    programs = {BARE: [EMPTY]} | {name: [OURS, *map(str, paths)] for name, paths in arguments.items()}
    times: dict[str, list[float]] = {name: [] for name in programs}
    for _ in range(rounds):
        for name, (code, *paths) in programs.items():
            began = time.perf_counter()
            subprocess.run([sys.executable, "-c", UNTIL_PAINTED + code, *paths], check=True)
            times[name].append(time.perf_counter() - began)
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    for name, median in medians.items():
        print(f"start, {name:36} {median * 1000:6.0f} ms  {median / medians[BARE]:5.2f} x")
    return medians
