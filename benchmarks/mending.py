"""Times mending beside an ordinary decision, in one long document with two people's work and given tokens.

QT_QPA_PLATFORM=offscreen python benchmarks/mending.py CORPORA [--tokens N] [--mends N]
"""

import argparse
import os
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from texts import running_text

import annotator
from annotator.core.items import new_id
from annotator.core.passages import find_passages
from annotator.core.schema import get_layer
from annotator.core.spans import Span
from annotator.gui.application import create_application
from annotator.gui.window import Window
from annotator.jobs import mending
from annotator.store import decisions
from annotator.store.sheet import Sheet

WORD, TOKEN = re.compile(r"(?<= )[a-z]{4,}(?= )"), re.compile(r"\w+|\S")
CHANCE = random.Random(0)


def fill(project: annotator.Project, text: str) -> None:
    sentences = [
        annotator.Sentence(
            [annotator.Token(*each.span(), each[0]) for each in TOKEN.finditer(text, *span)], "tokens"
        )
        for passage in find_passages(text)
        for span in (found.span() for found in re.compile(r"\S[^.]*\.?").finditer(text, *passage))
    ]
    for person in ("ann", "bob"):
        signs = [
            annotator.Item(id=new_id(), fragments=(each.span(),), label="CEV")
            for each in re.finditer(",", text)
        ]
        document = annotator.Document(
            id="d",
            text=text,
            lang="en",
            layers={"signs": signs},
            sentences=sentences if person == "ann" else [],
        )
        annotator.import_documents(project, [document], person)
    print(f"{len(text):,} characters, {len(sentences):,} sentences, {2 * len(signs):,} annotations")


def some_word(text: str) -> Span:
    found = WORD.search(text, CHANCE.randrange(len(text) - 500))
    assert found
    return found.span()


def timed(name: str, prepare: Callable[[], Callable[[], object]], count: int = 11) -> None:
    walls, used = [], []
    for _ in range(count):
        act = prepare()
        wall, cpu = time.perf_counter(), time.process_time()
        act()
        walls.append(time.perf_counter() - wall)
        used.append(time.process_time() - cpu)
    print(f"{name:34} {statistics.median(used) * 1000:7.1f} ms CPU {statistics.median(walls) * 1000:7.1f} ms")


def time_api(project: annotator.Project) -> None:
    def sheet() -> Sheet:
        return Sheet(project, project.entries()[0], "ann")

    def word() -> Span:
        return some_word(sheet().text)

    timed(
        "baseline: add a sign", lambda: partial(decisions.add, sheet(), get_layer("signs"), (word(),), "CEV")
    )
    timed("mend_text", lambda: partial(mending.mend_text, project, "d", *word(), "mended", "ann"))
    timed("undo it", lambda: partial(project.history.undo, "ann"))
    timed("split_token", lambda: partial(mending.split_token, project, "d", word()[0] + 2, "ann"))
    timed("split_sentence", lambda: partial(mending.split_sentence, project, "d", word()[0], "ann"))
    timed("list_flagged", lambda: partial(mending.list_flagged, project, "bob"), 3)


def time_window(path: Path) -> None:
    window = Window()
    window.show()
    window.open_project(path)
    view = window.view
    assert view
    view.feed.hold()  # Nothing is parsed here.
    window.activateWindow()

    def press(key: Qt.Key) -> None:
        QTest.keyClick(QApplication.focusWidget(), key)
        QApplication.processEvents()
        QApplication.processEvents()

    def prepare(words: str, key: Qt.Key) -> Callable[[], None]:
        view.session.go_to(
            view.annotate.editor.sheet.entry.uid, "signs", ((), (some_word(view.annotate.editor.sheet.text),))
        )
        QTest.qWait(20)
        if words:
            press(Qt.Key.Key_F4)
            QTest.keyClicks(QApplication.focusWidget(), words)
        return partial(press, key)

    timed("window, baseline: label a word", partial(prepare, "", Qt.Key.Key_1))
    timed("window: Enter on a mend", partial(prepare, "mended", Qt.Key.Key_Return))
    timed("window: start a sentence", partial(prepare, "", Qt.Key.Key_F8))
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, default=10_000)
    parser.add_argument("--mends", type=int, default=0, help="time it all again after so many mends")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANNOTATOR_SETTINGS"] = str(Path(folder, "settings.json"))
        path, _ = Path(folder, "long.annotator"), create_application()
        with annotator.Project(path, create=True) as project:
            fill(project, running_text(options.corpora, "en", options.tokens))
            time_api(project)
            time_window(path)
            if options.mends:
                size = path.stat().st_size
                for _ in range(options.mends):
                    mending.mend_text(
                        project, "d", *some_word(mending.document_text(project, "d")), "other", "bob"
                    )
                grown = path.stat().st_size - size
                print(f"After {options.mends:,} mends of {grown // options.mends:,} bytes each")
                time_api(project)


if __name__ == "__main__":
    main()
