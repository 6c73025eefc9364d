"""Times the commands, start-up included, with stock spaCy on the same text as the baseline.

python benchmarks/commands.py CORPORA [--tokens N ...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from texts import running_text

from annotator.syntax.installer import pipeline_path

STOCK = """
import json, spacy, sys
nlp = spacy.load(sys.argv[1])
texts = (part for line in open("texts.jsonl") for part in json.loads(line)["text"].split("\\n\\n"))
sum(len(doc) for doc in nlp.pipe(texts))
"""


def timed(name: str, *arguments: object, baseline: float | None = None) -> float:
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, name
    seconds = time.perf_counter() - began
    ratio = f"{seconds / baseline:5.2f} x spaCy" if baseline else ""
    print(f"  {name:32} {seconds:6.1f} s {usage.ru_maxrss / 1024:6.0f} MB  {ratio}", flush=True)
    return seconds


def command(name: str, line: str, baseline: float | None = None) -> None:
    timed(name, "-m", "annotator", *line.split(), baseline=baseline)


def measure(corpora: Path, lang: str, tokens: int) -> None:
    print(f"{lang}, {tokens:,} tokens")
    parts = running_text(corpora, lang, tokens).split("\n\n")
    documents = [
        {"lang": lang, "text": "\n\n".join(parts[first : first + 12])} for first in range(0, len(parts), 12)
    ]
    Path("texts.jsonl").write_text("".join(json.dumps(document) + "\n" for document in documents))
    baseline = timed("stock spaCy pipeline", "-c", STOCK, pipeline_path(lang))
    command("predict signs", "predict texts.jsonl --layers signs -o out.jsonl", baseline)
    four = "predict texts.jsonl --layers signs,roles,coreference,aspects -o out.jsonl"
    command("predict four layers, 2 jobs", f"{four} --jobs 2", baseline)
    command("predict four layers", four, baseline)
    command("predict simplification", "predict texts.jsonl --layers simplification -o simple.jsonl", baseline)
    # The predictions stand in for reviewed work: only the time matters here.
    with Path("out.jsonl").open() as lines, Path("reviewed.jsonl").open("w") as reviewed:
        for line in lines:
            document = json.loads(line.replace('"status":"suggested"', '"status":"accepted"'))
            reviewed.write(json.dumps(document | {"reviewed": {}}) + "\n")
    Path("work.annotator").unlink(missing_ok=True)
    command("import", "import work.annotator reviewed.jsonl --annotator A")
    command("train signs, parsing first", "train work.annotator --layer signs", baseline)
    for format, options in (("jsonl", ""), ("conllu", ""), ("alpino", ""), ("timbl", "--layer roles")):
        command(
            f"export {format}", f"export work.annotator --format {format} {options} -o export.{format}.zip"
        )
    command("import a second person", "import work.annotator reviewed.jsonl --annotator B")
    command("agreement on signs", "agreement work.annotator --layer signs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tokens", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--lang", nargs="+", default=["en", "nl"])
    arguments = parser.parse_args()
    corpora = arguments.corpora.resolve()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # For the baseline too.
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for lang in arguments.lang:
            for tokens in arguments.tokens:
                measure(corpora, lang, tokens)


if __name__ == "__main__":
    main()
