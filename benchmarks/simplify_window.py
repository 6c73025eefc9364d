"""Times the Simplify workspace on a short and a long document: each key until it is stored and painted.

QT_QPA_PLATFORM=offscreen python benchmarks/simplify_window.py CORPORA [--tokens 1000 100000] [--keep FOLDER]

The baseline is two plain text fields that are given the whole text.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSplitter, QTextEdit
from texts import running_text

import annotator
from annotator.core.documents import Document
from annotator.gui.application import create_application
from annotator.gui.window import Window
from annotator.jobs.intake import import_documents
from annotator.jobs.rewrites import measure_simplification


def timed(name: str, act: Callable[[], object], times: int = 1) -> None:
    spent = []
    for _ in range(times):
        wall, processor = time.perf_counter(), time.process_time()
        act()
        QApplication.processEvents()
        spent.append((1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - processor)))
    walls, processors = zip(*spent, strict=True)
    print(
        f"  {name:26}{statistics.median(walls):8.1f} ms wall{statistics.median(processors):8.1f} ms CPU"
        f"{max(processors):8.1f} at worst"
    )


def press(key: str) -> None:
    combination = QKeySequence(key)[0]
    QTest.keyClick(QApplication.focusWidget(), combination.key(), combination.keyboardModifiers())


def plain_fields(text: str) -> None:
    both = QSplitter()
    for _ in range(2):
        both.addWidget(field := QTextEdit())
        field.setPlainText(text)
    both.resize(1280, 800)
    both.grab()
    for field in both.findChildren(QTextEdit):
        field.document().size()  # Keeping them aligned takes every line's height.


def run(window: Window, path: Path, text: str) -> None:
    is_new = not path.exists()
    with annotator.Project(path, create=is_new) as project:
        if is_new:
            import_documents(project, [Document(id="long", text=text, lang="en")], "")
            measure_simplification(project)  # It parses the text.
        timed("measures", lambda: measure_simplification(project))
    window.open_project(Path(shutil.copy(path, path.with_stem(f"{path.stem}-edited"))))
    assert window.view
    window.view.feed.hold()
    window.activateWindow()
    QTest.qWait(500)
    timed("open the workspace", lambda: press("Ctrl+2"))
    for name, key in (("next", "Tab"), ("rate", "4"), ("undo a step", "U"), ("accept", "Return")):
        timed(name, lambda key=key: press(key), 3 if key == "U" else 15)
    timed("undo", lambda: press("Ctrl+Z"), 15)
    timed("page down", lambda: press("PgDown"), 15)
    timed("to the end", lambda: press("End"))
    timed("baseline", lambda: plain_fields(text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--keep", type=Path, help="Keep the parsed projects here, for the next run.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ANNOTATOR_SETTINGS"] = str(Path(scratch, "settings.json"))
        application = create_application()
        window = Window()
        window.resize(1280, 800)
        window.start()
        for tokens in arguments.tokens:
            print(f"{tokens:,} tokens")
            path = Path(arguments.keep or scratch, f"simplify-{tokens}.annotator")
            run(window, path, running_text(arguments.corpora, "en", tokens))
        window.close()
        application.quit()


if __name__ == "__main__":
    main()
