"""Running commands in a folder of their own, on one core, and timing them with their start-up."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple

from texts import running_text

from annotator.syntax.installer import pipeline_path

Figure = tuple[str, float, str]
"""What was measured, the result and the target."""
FOUR_LAYERS = "predict texts.jsonl --layers signs,roles,coreference,aspects -o out.jsonl"
_STOCK = """
import json, spacy, sys
nlp = spacy.load(sys.argv[1])
texts = (part for line in open("texts.jsonl") for part in json.loads(line)["text"].split("\\n\\n"))
sum(len(doc) for doc in nlp.pipe(texts))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """At the peak, of the largest process."""


@contextmanager
def scratch_folder() -> Iterator[None]:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For the baseline too.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield


def write_texts(corpora: Path, lang: str, tokens: int) -> None:
    """Into texts.jsonl, twelve paragraphs to a document."""
    parts = running_text(corpora, lang, tokens).split("\n\n")
    texts = ("\n\n".join(parts[first : first + 12]) for first in range(0, len(parts), 12))
    Path("texts.jsonl").write_text("".join(json.dumps({"lang": lang, "text": each}) + "\n" for each in texts))


def timed(name: str, *arguments: object, baseline: float | None = None) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, name
    cost = Cost(time.perf_counter() - began, usage.ru_maxrss / 1024)
    ratio = f"{cost.seconds / baseline:5.2f} x spaCy" if baseline else ""
    print(f"  {name:32} {cost.seconds:6.1f} s {cost.megabytes:6.0f} MB  {ratio}", flush=True)
    return cost


def stock_spacy(lang: str) -> Cost:
    return timed("stock spaCy pipeline", "-c", _STOCK, pipeline_path(lang))


def command(name: str, line: str, baseline: float | None = None) -> Cost:
    return timed(name, "-m", "annotator", *line.split(), baseline=baseline)
