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
UNWRITTEN = {
    "text.rtf": r"{\rtf1\ansi The boat was sold.\par}",
    "text.pdf": """%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 50] /Contents 4 0 R
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> >> >> >> endobj
4 0 obj <</Length 48>> stream
BT /F 12 Tf 10 20 Td (The boat was sold.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
""",
    "wordnet.xml": """<LexicalResource>
<Lexicon id="w" label="One word" language="en" email="" license="" version="1">
<LexicalEntry id="e"><Lemma writtenForm="boat" partOfSpeech="n"/><Sense id="s" synset="y"/></LexicalEntry>
<Synset id="y" ili="" partOfSpeech="n"/></Lexicon></LexicalResource>""",
}
"""Kinds of file that no export gives, and that have a library of their own."""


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
    run("train", "work.annotator", "--layer", "signs")
    run("search", "work.annotator", "--xpath", "//node[@cat='np']", "-o", "hits.xlsx")
    run("search", "work.annotator", "--regex", r"\bthe\b", "--limit", 1)
    run("readability", "table", "work.annotator", "-o", "readability.csv")
    run("sentiment", "work.annotator")
    for name, content in UNWRITTEN.items():
        (folder / name).write_text(content, "ascii")
    run("convert", "text.rtf", "text.pdf", "--format", "jsonl", "-o", "back.jsonl")
    run("wordnet", "wordnet.xml")
    for entry in export_formats():
        output = entry.name + entry.suffixes[0]
        options = ["--annotator", "A", *(["--layer", "signs"] if entry.holds == "vectors" else [])]
        run("export", "work.annotator", "--format", entry.name, "-o", output, *options)
        if entry.name == "csv-texts" or (
            entry.reader and entry.name != "csv"
        ):  # Only texts come back from CSV.
            run("convert", output, "--format", "jsonl", "-o", "back.jsonl")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(sys.argv[1]).resolve(), Path(scratch))
