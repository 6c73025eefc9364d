"""Times the window: its start beside an empty one, and each key until it is stored and painted.

xvfb-run -s "-screen 0 1440x900x24" python benchmarks/window.py CORPORA [--tokens N]
"""

import argparse
import compileall
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from PySide6.QtCore import QItemSelectionModel
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListView
from texts import reviews, running_text

import annotator
from annotator.gui.application import create_application
from annotator.gui.trainer import Trainer
from annotator.gui.window import Window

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
DECIDING, PAGING = ["Return", "Return", "2", "Return", "Del", "Return", "Space"], ["PgDown"]
SWITCHING = ["Ctrl+PgDown", "Ctrl+PgUp"]


def time_starts(arguments: dict[str, list[Path]], rounds: int = 9) -> dict[str, float]:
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


def wait(condition: Callable[[], object]) -> None:
    while not condition():
        QTest.qWait(5)


def time_keys(
    name: str, keys: list[str], count: int, meanwhile: Callable[[], object] = lambda: None
) -> float:
    """Returns the 95th percentile, in milliseconds."""
    times = []
    for key in islice(cycle(keys), count):
        meanwhile()
        QTest.qWait(10)
        combination, began = QKeySequence(key)[0], time.perf_counter()
        QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())
        # Twice: a repaint that a layout asks for comes in the second round.
        QApplication.processEvents()
        QApplication.processEvents()
        times.append((time.perf_counter() - began) * 1000)
    middle, high = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{name:43} median {middle:5.1f} ms  95% {high:5.1f} ms  worst {max(times):5.1f} ms")
    return high


def time_chains(window: Window) -> None:
    assert window.view
    workspace, chance = window.view.annotate, random.Random(0)
    entities = workspace.chaining.entities
    print(f"{len(entities.members):,} entities with {len(entities.shown):,} mentions")
    time_keys("coreference: decide", DECIDING, 400)
    time_keys("coreference: scroll a page", PAGING, 100)

    def select(view: QListView, rows: list[int]) -> None:
        view.selectionModel().setCurrentIndex(
            view.model().index(rows[0]), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        for row in rows[1:]:
            view.selectionModel().select(view.model().index(row), QItemSelectionModel.SelectionFlag.Select)

    def choose_two_large_chains() -> None:
        select(workspace.entity_panel.list, chance.sample(range(40), 2))

    def choose_half_a_large_chain() -> None:
        select(workspace.entity_panel.list, [chance.randrange(40)])
        count = len(workspace.entity_panel.mentions.rows)
        select(workspace.entity_panel.mentions, list(range(0, min(count, 40), 2)))

    time_keys("coreference: merge two chains", ["Ctrl+J"], 100, choose_two_large_chains)
    time_keys("coreference: split a chain", ["Ctrl+Shift+J"], 100, choose_half_a_large_chain)


def time_interaction(project: Path) -> None:
    create_application()
    window, began = Window(), time.perf_counter()
    window.start([project])
    window.activateWindow()
    view = window.view
    assert view
    wait(lambda: view.annotate.editor.focus.item)
    print(f"first suggestions after {time.perf_counter() - began:.1f} s")
    Trainer.of(view.session).set_automatic(False)  # Training is timed apart.
    time_keys("signs: decide, while predicting", DECIDING, 200)
    wait(lambda: view.feed.is_idle)
    print(f"all suggestions after {time.perf_counter() - began:.1f} s")
    time_keys("signs: decide", DECIDING, 700)
    time_keys("signs: undo and redo", ["Ctrl+Z"] * 20 + ["Ctrl+Shift+Z"] * 20, 120)
    time_keys("signs: scroll a page", PAGING, 100)
    window.commands["models"].trigger()
    card = view.pages["models"].page.card
    window.commands["annotate"].trigger()

    def keep_training() -> None:
        if not card.worker.is_busy:
            card.retrain.click()

    time_keys("signs: decide, while training", DECIDING, 400, keep_training)
    time_keys("signs: scroll a page, while training", PAGING, 200, keep_training)
    card.cancel.click()
    wait(lambda: view.feed.is_idle)
    for layer in ("clauses", "roles"):
        view.annotate.use_layer(layer)
        time_keys(f"{layer}: decide", DECIDING, 300)
        time_keys(f"{layer}: scroll a page", PAGING, 100)
    view.annotate.use_layer("coreference")
    time_chains(window)
    time_keys("coreference: switch document", SWITCHING, 40)
    view.annotate.use_layer("signs")
    time_keys("signs: switch document", SWITCHING, 40)
    view.session.show(list(view.session.entries)[-1])
    view.annotate.use_layer("aspects")
    window.commands["summary"].trigger()
    view.annotate.canvas.setFocus()
    time_keys("aspects: decide, with the chart open", DECIDING, 300)
    time_keys("aspects: scroll a page", PAGING, 100)
    view.annotate.use_layer("signs")
    view.session.show(next(iter(view.session.entries)))
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=".") as folder:
        os.environ["ANNOTATOR_SETTINGS"] = str(Path(folder, "settings.json"))
        path = Path(folder, "long.annotator")
        with annotator.Project(path, create=True) as project:
            texts = [running_text(arguments.corpora, "en", size) for size in (arguments.tokens, 1_000)]
            annotator.import_documents(project, [*texts, reviews(arguments.corpora, arguments.tokens // 4)])
        time_interaction(path)
        time_starts({"the welcome page": [], "the long document": [path]})


if __name__ == "__main__":
    main()
