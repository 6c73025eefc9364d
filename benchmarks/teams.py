"""Handing out, merging and adjudicating, at two sizes: `python benchmarks/teams.py [signs | coreference]`.

The baseline for a merge is the other way to move that work: exporting it as JSON Lines and importing that.
"""

import gc
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

import annotator
from annotator.core.items import Item, new_id
from annotator.gui.window import Window
from annotator.jobs.adjudicating import take_agreed
from annotator.jobs.teamwork import Division, hand_out, merge

SENTENCE = "We rowed out, the wind fell, a gull cried, and night came, so we slept.\n\n"
COMMAS = [at for at, character in enumerate(SENTENCE) if character == ","]
PEOPLE = ("A", "B")


def version(number: int, size: int, layer: str, person: str) -> annotator.Document:
    """One decision in twenty is a slip."""
    chance, count = random.Random(f"{number}{person}"), size // len(COMMAS)
    text, chains = SENTENCE * count, [Item(id=new_id()) for _ in COMMAS]
    items = chains.copy() if layer == "coreference" else []
    for index in range(size):
        start = index // len(COMMAS) * len(SENTENCE) + COMMAS[index % len(COMMAS)]
        choice, place = (index + (chance.random() < 0.05)) % len(COMMAS), ((start, start + 1),)
        label, parent = (
            (("CEV", "CLN", "CMV1", "CLV")[choice], "") if layer == "signs" else ("", chains[choice].id)
        )
        items.append(Item(id=new_id(), fragments=place, label=label, parent=parent))
    reviewed = {layer: [(0, len(text))]}
    return annotator.Document(id=str(number), text=text, lang="en", layers={layer: items}, reviewed=reviewed)


def timed(title: str, work: Callable[[], object], times: int = 1) -> None:
    spent = []
    for _ in range(times):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        spent.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (statistics.median(each) * 1000 for each in zip(*spent, strict=True))
    print(f"  {title:42}{wall:9.1f} ms, {cpu:9.1f} ms of CPU", flush=True)


def measure(window: Window, folder: Path, layer: str, documents: int, size: int) -> None:
    print(f"{documents * size * len(PEOPLE):,} decisions on {layer} in {documents} documents")
    with annotator.Project(folder / "lead.annotator", create=True) as project:
        annotator.import_documents(
            project,
            [
                annotator.Document(id=str(number), text=SENTENCE * (size // len(COMMAS)), lang="en")
                for number in range(documents)
            ],
            "lead",
        )
        timed("hand out", lambda: hand_out(project, str(folder / "out"), Division(PEOPLE, overlap=100)))
        for person in PEOPLE:
            with annotator.Project(folder / "out" / f"lead-{person}.annotator") as own:
                annotator.import_documents(
                    own, [version(at, size, layer, person) for at in range(documents)], person
                )
        for title in ("merge", "merge again"):
            timed(title, lambda: merge(project, [str(folder / "out")], "lead"))

        def by_export() -> None:
            annotator.export(project, folder / "all.jsonl")
            with annotator.Project(folder / "other.annotator", create=True) as other:
                annotator.import_documents(other, annotator.read(folder / "all.jsonl"))

        timed("baseline: export and import", by_export)
        timed("take what is agreed everywhere", lambda: take_agreed(project, layer))
    view = window.open_project(folder / "lead.annotator")
    view.feed.hold()
    QApplication.processEvents()

    def press(name: str) -> None:
        window.commands[name].trigger()
        QApplication.sendPostedEvents()
        window.repaint()

    timed("open the workspace", partial(press, "adjudicate"))
    page = view.pages["adjudicate"]

    def count() -> None:
        while page and not page.agenda.is_complete:
            QApplication.processEvents()

    timed("count all, between frames", count)
    assert page
    assert page.walk.point, "there must be something to choose"
    for title, name in (("choose, save and show the next", "label_1"), ("undo", "undo"), ("step on", "next")):
        timed(title, partial(press, name), 15)
    window.commands["close"].trigger()


def main() -> None:
    gc.set_threshold(50_000)  # As in the commands and the workers.
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "ANNOTATOR_SETTINGS": f"{home}/settings.json"}
        application = QApplication([])
        window = Window()
        window.show()
        application.processEvents()
        for documents, size in ((5, 1000), (50, 1000)):
            (folder := Path(home, f"{documents}-{size}")).mkdir()
            measure(window, folder, sys.argv[1] if len(sys.argv) > 1 else "signs", documents, size)
        window.close()


if __name__ == "__main__":
    main()
