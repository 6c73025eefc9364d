"""Runs a built bundle from an empty folder: every layer, and every format out and in again.

python packaging/check.py PROGRAM

A library that PyInstaller missed shows only when it is used.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from annotator.core.schema import builtin_layers, derived_layers
from annotator.formats import export_formats

SAMPLE = Path(__file__).resolve().parents[1] / "annotator" / "resources" / "samples" / "sample.jsonl"


def check(program: Path, folder: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment["ANNOTATOR_DATA"] = str(folder / "data")

    def run(*arguments: object) -> None:
        print("annotator", *arguments, flush=True)
        subprocess.run([program, *map(str, arguments)], check=True, cwd=folder, env=environment)

    layers = [*builtin_layers(), *derived_layers()]
    run("predict", SAMPLE, "-o", "predicted.jsonl", "--layers", ",".join(layers), "--jobs", 2)
    predicted = (folder / "predicted.jsonl").read_text("utf-8")
    documents = [json.loads(line) for line in predicted.splitlines()]
    if empty := [name for name in layers if not any(each["layers"][name] for each in documents)]:
        sys.exit(f"Nothing was predicted for {empty}.")
    reviewed = [json.loads(line.replace('"suggested"', '"accepted"')) for line in predicted.splitlines()]
    (folder / "reviewed.jsonl").write_text(
        "\n".join(json.dumps(each | {"reviewed": {}}) for each in reviewed)
    )
    for person in "AB":
        run("import", "work.annotator", "reviewed.jsonl", "--annotator", person)
    run("agreement", "work.annotator", "--layer", "signs")
    run("train", "work.annotator", "--layer", "signs", "--annotator", "A")
    for entry in export_formats():
        output = entry.name + entry.suffixes[0]
        options = ["--annotator", "A", *(["--layer", "signs"] if entry.holds == "vectors" else [])]
        run("export", "work.annotator", "--format", entry.name, "-o", output, *options)
        if entry.reader:
            run("convert", output, "--format", "jsonl", "-o", "back.jsonl")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(sys.argv[1]).resolve(), Path(scratch))
