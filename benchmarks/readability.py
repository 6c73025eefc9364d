"""Score readability on CLEAR, before and after retraining: python benchmarks/readability.py CORPORA

Everything goes through the commands. With --speed it times them instead, at 10,000 and 1,000,000 tokens.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

_BASELINE = """import json, sys, spacy
from annotator.syntax.installer import pipeline_path
for _ in spacy.load(pipeline_path("en")).pipe(json.loads(line)["text"] for line in open(sys.argv[1])): pass"""


def timed(title: str, *arguments: object) -> None:
    started, process = time.monotonic(), subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title} failed.")
    print(
        f"{title}: {used.ru_utime + used.ru_stime:.1f} s of CPU, {time.monotonic() - started:.1f} s, {used.ru_maxrss // 1024} MB",
        flush=True,
    )


def run(*arguments: object) -> None:
    timed(
        " ".join(each.name if isinstance(each, Path) else str(each) for each in arguments),
        "-m",
        "annotator",
        *arguments,
    )


def accuracy(corpora: Path, folder: Path) -> None:
    test, train = (corpora / "benchmarks" / f"readability-en{part}.jsonl" for part in ("", ".train"))
    project, out = folder / "clear.annotator", folder / "out.jsonl"
    run("import", project, train)
    run("train", project, "--layer", "readability")
    for options in (("--project", project), ()):
        run("predict", test, "--layers", "readability", "-o", out, *options)
        subprocess.run([sys.executable, corpora / "score.py", "readability", test, out], check=True)
    run("readability", "table", project, "-o", folder / "table.csv")
    for task in ("binary", "five-way"):
        run("readability", "experiment", project, "--task", task)


def speed(corpora: Path, folder: Path, tokens: int) -> None:
    lines = (corpora / "benchmarks" / "readability-en.train.jsonl").read_text("utf-8").splitlines()
    texts, project = folder / f"{tokens}.jsonl", folder / f"{tokens}.annotator"
    with texts.open("w", encoding="utf-8") as stream:
        # An excerpt has about 200 tokens.
        for number, line in zip(range(tokens // 200), cycle(lines)):
            stream.write(json.dumps(json.loads(line) | {"id": str(number)}) + "\n")
    timed("the stock spaCy pipeline", "-c", _BASELINE, texts)
    run("import", project, texts)
    for _ in ("parsing first", "parsed"):
        run("readability", "table", project, "-o", folder / "table.csv")
    run("train", project, "--layer", "readability")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--speed", type=int, nargs="*", metavar="TOKENS")
    parser.add_argument("--keep", type=Path, help="A folder for the projects, which are otherwise deleted.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.speed is None:
            accuracy(options.corpora, options.keep or Path(scratch))
        for size in () if options.speed is None else options.speed or (10_000, 1_000_000):
            speed(options.corpora, options.keep or Path(scratch), size)
