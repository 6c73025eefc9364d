"""Times keys, until they are stored and painted, while the window has other work on its hands.

xvfb-run -s "-screen 0 1440x900x24" python benchmarks/window.py CORPORA [--tokens N]
"""

import argparse
import os
import random
import statistics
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

DECIDING, PAGING = ["Return", "Return", "2", "Return", "Del", "Return", "Space"], ["PgDown"]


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
    wait(lambda: not workspace.chaining.is_reading)
    entities = workspace.chaining.entities
    print(f"{len(entities.members):,} entities with {len(entities.shown):,} mentions")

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
    view.annotate.use_layer("coreference")
    time_chains(window)
    view.session.show(list(view.session.entries)[-1])
    view.annotate.use_layer("aspects")
    window.commands["summary"].trigger()
    view.annotate.canvas.setFocus()
    time_keys("aspects: decide, with the chart open", DECIDING, 300)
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
            texts = [
                running_text(arguments.corpora, "en", arguments.tokens),
                reviews(arguments.corpora, arguments.tokens // 4),
            ]
            annotator.import_documents(project, texts)
        time_interaction(path)


if __name__ == "__main__":
    main()
