"""Times sentiment through the API, the command and the window, on one document with given trees.

QT_QPA_PLATFORM=offscreen python benchmarks/sentiment_speed.py CORPORA [--tokens 10000 1000000]

The baseline is VADER, a sentence at a time, and for the window a plain text field. A long document repeats a
short one, with its trees and discourse, so that nothing but the first 10,000 tokens is parsed.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextEdit
from simplify_window import press, timed
from texts import reviews
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import annotator
from annotator.core.documents import Document
from annotator.core.items import new_id
from annotator.gui.application import create_application
from annotator.gui.window import Window
from annotator.jobs.predicting import analysed

_PARSED = 10_000


def repeated(corpora: Path, tokens: int) -> Document:
    [(one, parse)] = analysed([Document(id="long", text=reviews(corpora, _PARSED), lang="en")], [])
    [(_, found)] = analysed([replace(one, sentences=parse.sentences)], ["discourse"])
    shifts = [number * (len(one.text) + 2) for number in range(max(1, tokens // _PARSED))]
    sentences = [
        replace(
            each,
            source="imported",
            tokens=[
                replace(token, start=token.start + shift, end=token.end + shift) for token in each.tokens
            ],
        )
        for shift in shifts
        for each in parse.sentences
    ]
    items = [
        replace(item, id=new_id(), fragments=((item.start + shift, item.end + shift),))
        for shift in shifts
        for item in found.suggestions["discourse"]
    ]
    text = "\n\n".join([one.text] * len(shifts))
    return replace(one, text=text, sentences=sentences, layers={"discourse": items})


def children_time() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def plain_field(text: str) -> None:
    (field := QTextEdit()).setPlainText(text)
    field.resize(730, 400)
    field.grab()


def run(window: Window, path: Path, document: Document) -> None:
    vader, text = SentimentIntensityAnalyzer(), document.text
    timed(
        "VADER", lambda: [vader.polarity_scores(text[each.start : each.end]) for each in document.sentences]
    )
    with annotator.Project(path, create=True) as project:
        annotator.import_documents(project, [document], "you")
        timed("API, first time", lambda: annotator.measure_sentiment(project))
        timed("API, with reasons", lambda: annotator.measure_sentiment(project, "long"))
        timed("API, ranking", lambda: annotator.rank_by_polarity(project, "breakfast"))
    before = children_time()
    subprocess.run([sys.executable, "-m", "annotator", "sentiment", path], check=True, capture_output=True)
    print(f"  command: {children_time() - before:.1f} s CPU")
    timed("a plain text field", lambda: plain_field(text))
    window.open_paths([path])
    window.view.feed.hold()
    timed("showing the workspace", window.commands["sentiment"].trigger)
    page, started = window.view.pages["sentiment"], time.perf_counter()
    while not page.analyst.account:
        time.sleep(0.02)
        QTest.qWait(1)
    print(f"  until it is coloured: {time.perf_counter() - started:.1f} s wall")
    for key in ("Down", "Right", "PgDown", "V", "4"):
        timed(key, lambda key=key: press(key), 20)
    window.commands["close"].trigger()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, nargs="+", default=[10_000, 1_000_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANNOTATOR_SETTINGS"] = f"{folder}/settings.json"
        create_application()
        (window := Window()).resize(1280, 720)
        window.start()
        for size in arguments.tokens:
            print(f"{size:,} tokens")
            run(window, Path(folder, f"{size}.annotator"), repeated(arguments.corpora, size))
        window.close()
