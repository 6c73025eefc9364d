"""Times search in the window, the API and the command, beside a plain scan of the project's trees.

QT_QPA_PLATFORM=offscreen python benchmarks/search.py CORPORA [--tokens N] [--documents N] [--keep PROJECT]

The project repeats the Alpino treebank's dependency trees. Every conjunction and comma is a sign: accepted
in the first half of each document, suggested in the second.
"""

import argparse
import lzma
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

import annotator
from annotator import Document, Item, Query, Sentence
from annotator.core.items import new_id, suggest
from annotator.gui.application import create_application
from annotator.gui.window import Window
from annotator.store import decisions

SIGNS = {"CCONJ": "CEV", "SCONJ": "SSEV"}
RARE = "zeldzaamheid"
QUERIES = {
    "common word": Query(word="de"),
    "rare word": Query(word=RARE),
    "common lemma": Query(lemma="zijn"),
    "rare lemma": Query(lemma=RARE),
    "common label": Query(label="CEV"),
    "rare label": Query(label="CMA2"),
    "tags": Query(tag="ADJ NOUN"),
    "regular expression": Query(regex=r"\bge\w+d\b"),
}


def build(corpora: Path, path: Path, tokens: int, count: int) -> None:
    trees = path.with_suffix(".conllu")
    trees.write_bytes(lzma.decompress((corpora / "data/alpino-treebank/alpino-train.conllu.xz").read_bytes()))
    sentences = cycle([each for document in annotator.read(trees) for each in document.sentences])
    documents = []
    for number in range(count):
        text, made, signs, size, at = [], [], [], 0, 0
        while size < tokens / count:
            given, own = next(sentences).tokens, []
            size += len(given)
            for token in given:
                is_last = number == count - 1 and size >= tokens / count and token is given[-1]
                token = replace(token, form=RARE, lemma=RARE) if is_last else token
                own.append(replace(token, start=at, end=at + len(token.form)))
                if label := "CMA2" if is_last else "SSMN" if token.form == "," else SIGNS.get(token.upos):
                    place = ((at, at + len(token.form)),)
                    ranking = ((label, 0.9), ("CLN", 0.05), ("CMN1", 0.05))
                    is_done = size < tokens / count / 2
                    signs.append(
                        Item(id=new_id(), fragments=place, label=label)
                        if is_done
                        else suggest(place, ranking, "model")
                    )
                text.append(token.form + ("\n" if token is given[-1] and len(made) % 5 == 4 else " "))
                at += len(token.form) + 1
            made.append(Sentence(own, "imported"))
        meta = {"genre": ("news", "fiction", "health")[number % 3]}
        documents.append(
            Document(
                id=f"d{number}",
                text="".join(text),
                lang="nl",
                meta=meta,
                sentences=made,
                layers={"signs": signs},
            )
        )
    with annotator.Project(path, create=True) as project:
        annotator.import_documents(project, documents, "you")


def report(name: str, wall: float, cpu: float) -> None:
    print(f"{name:44} {wall:8.0f} ms, CPU {cpu:6.0f}", flush=True)


def timed(name: str, work: Callable[[], object]) -> None:
    began, cpu = time.perf_counter(), time.process_time()
    work()
    report(name, 1000 * (time.perf_counter() - began), 1000 * (time.process_time() - cpu))


def time_api(path: Path, xpath: bool) -> None:
    with annotator.Project(path) as project:
        timed(
            "baseline: read all trees, compare lemmas",
            lambda: sum(
                token.lemma == RARE
                for entry in project.entries()
                for each in project.trees(entry.uid)
                for token in each.tokens
            ),
        )
        for state in ("first", "again"):
            for name, query in QUERIES.items():
                timed(f"API, all hits, {state}: {name}", lambda query=query: annotator.search(project, query))
        hits = annotator.search(project, QUERIES["common word"])
        timed(f"sort {len(hits):,} hits by left context", lambda: hits.sort("left"))
        timed("overview", lambda: annotator.overview(project))
        hits = annotator.search(project, QUERIES["common label"])
        timed(
            f"relabel {len(hits):,} hits",
            lambda: annotator.ChangePlan(hits, "you", annotator.Edit("relabel", "CMV1")).apply(),
        )
        project.history.undo("you")
        for name, query in (
            (
                ("XPath, first", '//node[@cat="rel"]'),
                ("XPath 1, again", '//node[@cat="cp" and node[@lemma="omdat"]]'),
                ("XPath 2, again", '//node[@rel="svp" and number(@begin) > ../node[@rel="hd"]/number(@end)]'),
            )
            if xpath
            else ()
        ):
            timed(name, lambda query=query: annotator.search(project, Query(xpath=query)))
    command = [sys.executable, "-m", "annotator", "search", str(path), RARE]
    timed("command: rare word", lambda: subprocess.run(command, check=True, capture_output=True))


def time_window(path: Path) -> None:
    create_application()
    window = Window()
    window.settings.annotator = "you"
    window.resize(1280, 800)
    window.start()
    window.open_paths([path])
    view = window.view
    view.feed.hold()

    def until(condition: Callable[[], object]) -> None:
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def clocks() -> tuple[float, float]:
        """Milliseconds on the wall, and of CPU in the window and, on Linux, its worker."""
        process = page.desk.worker.process
        schedule = Path(f"/proc/{process.processId() if process else 0}/schedstat")
        in_worker = int(schedule.read_text().split()[0]) / 1e6 if schedule.exists() else 0
        return 1000 * time.perf_counter(), 1000 * time.process_time() + in_worker

    def since(began: tuple[float, float]) -> tuple[float, ...]:
        return tuple(now - then for now, then in zip(clocks(), began, strict=True))

    def first_page(query: Query) -> tuple[float, ...]:
        """From Enter until a screenful of hits, or all there are, has been painted."""
        shown.form.show_query(Query())
        QApplication.processEvents()
        began = clocks()
        shown.form.show_query(query)
        until(lambda: shown.table.count >= 30 or not shown.is_searching)
        QApplication.processEvents()
        taken = since(began)
        assert shown.table.hit_at(0)
        until(lambda: not shown.is_searching)
        return taken

    QApplication.processEvents()
    began = 1000 * time.perf_counter(), 1000 * time.process_time()
    page = view.show_workspace("search")
    shown = page.concordance
    until(lambda: "warm" in page.desk)
    report("window: ready to search", *since(began))
    report("window, at once: common word", *first_page(QUERIES["common word"]))
    until(lambda: "warm" not in page.desk)
    report("window: whole index read", *since(began))
    for name, query in QUERIES.items():
        times = [first_page(query) for _ in range(5)]
        report(f"window, first page: {name}", *map(statistics.median, zip(*times, strict=True)))
    sheet = view.session.sheet
    decisions.accept(sheet, sheet.layer("signs"), sheet.items("signs", 0)[0], label="CLN")
    report("window, just after a decision: rare label", *first_page(QUERIES["rare label"]))
    view.session.undo()
    status = Path(f"/proc/{page.desk.worker.process.processId()}/status")
    print(
        "worker:",
        *(line for line in status.read_text().splitlines() if "VmHWM" in line) if status.exists() else "",
    )
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, default=1_000_000)
    parser.add_argument("--documents", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="Build the project here, unless it is there already.")
    parser.add_argument("--only", choices=["api", "window"])
    parser.add_argument("--xpath", action="store_true", help="Also time XPath, which takes minutes.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ANNOTATOR_SETTINGS": f"{folder}/settings.json", "ANNOTATOR_PROJECTS": folder}
        path = options.keep or Path(folder) / "large.annotator"
        if not path.exists():
            build(options.corpora, path, options.tokens, options.documents)
        if options.only != "api":
            time_window(path)
        if options.only != "window":
            time_api(path, options.xpath)


if __name__ == "__main__":
    main()
