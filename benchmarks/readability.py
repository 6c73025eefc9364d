"""Score readability through the commands, or with --tokens time them.

python benchmarks/readability.py CORPORA [--tokens N ...]
"""

import argparse
import csv
import json
import subprocess
import sys
from itertools import cycle
from pathlib import Path

from running import command, scratch_folder, stock_spacy

import annotator


def english(corpora: Path) -> None:
    test, train = (corpora / "benchmarks" / f"readability-en{part}.jsonl" for part in ("", ".train"))
    command("import", f"import clear.annotator {train}")
    command("train, parsing first", "train clear.annotator --layer readability")
    for name, options in (("starter", ""), ("retrained", "--project clear.annotator")):
        command(f"predict, {name}", f"predict {test} --layers readability -o out.jsonl {options}")
        subprocess.run([sys.executable, corpora / "score.py", "readability", test, "out.jsonl"], check=True)
    for task in ("binary", "five-way"):
        experiment = ["readability", "experiment", "clear.annotator", "--task", task]
        subprocess.run([sys.executable, "-m", "annotator", *experiment], check=True)


def dutch(corpora: Path) -> None:
    with (corpora / "data/dutch-municipal-simplification/dev.csv").open(encoding="utf-8") as stream:
        texts = [row[column] for row in csv.DictReader(stream) for column in ("Simple", "Complex")]
    documents = [annotator.Document(id=str(at), text=text, lang="nl") for at, text in enumerate(texts)]
    found = list(annotator.measure_readability(documents))
    pairs = [
        (easy, hard) for easy, hard in zip(found[::2], found[1::2], strict=True) if easy.score and hard.score
    ]
    by_score = sum(easy.score < hard.score for easy, hard in pairs)
    by_douma = sum(easy.formulas["flesch_douma"] > hard.formulas["flesch_douma"] for easy, hard in pairs)
    print(f"Dutch sentences in order, of {len(pairs)} pairs: the score {by_score}, Flesch-Douma {by_douma}")


def speed(corpora: Path, tokens: int) -> None:
    print(f"{tokens:,} tokens")
    lines = (corpora / "benchmarks" / "readability-en.train.jsonl").read_text("utf-8").splitlines()
    numbered = zip(range(tokens // 200), cycle(lines))  # An excerpt has about 200 tokens.
    Path("texts.jsonl").write_text(
        "".join(json.dumps(json.loads(line) | {"id": str(at)}) + "\n" for at, line in numbered)
    )
    baseline, project = stock_spacy("en").seconds, f"{tokens}.annotator"
    command("import", f"import {project} texts.jsonl")
    for state in ("parsing first", "parsed"):
        command(f"table, {state}", f"readability table {project} -o table.csv", baseline)
    command("train, parsed", f"train {project} --layer readability", baseline)
    command("judgements", f"readability judgements {project}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=lambda path: Path(path).resolve())
    parser.add_argument("--tokens", type=int, nargs="+", default=[])
    options = parser.parse_args()
    with scratch_folder():
        for size in options.tokens:
            speed(options.corpora, size)
        if not options.tokens:
            dutch(options.corpora)
            english(options.corpora)
