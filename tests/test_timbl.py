"""Exported vectors, through the real TiMBL."""

import json
import re
import shlex
import subprocess
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator import Document, Sentence, Token
from annotator.core.vectors import Vector
from annotator.formats.timbl import decode, encode, side_file, write_vectors

STYLES = ["timbl", "timbl-c45", "timbl-columns", "timbl-arff"]
AWKWARD = [
    ",",
    ".",
    "1,5",
    "New York",
    "(",
    "_",
    "ë",
    "😀",
    "",
    "~",
    "%",
    "@data",
    "?",
    "etc.",
    "\t",
    "\u00a0",
    "#",
]


def classify(path):
    """Runs the side file's command. TiMBL skips bad lines silently, so callers count what came out."""
    about = json.loads(side_file(path).read_text("utf-8"))
    run = subprocess.run(
        [*shlex.split(about["command"]), "-o", "out"],
        cwd=path.parent,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "skipped" not in run.stdout + run.stderr
    assert int(re.search(r"Feats\s+Vals.*?(\d+)\s+\d+\s+\S+\s+\S+\n\n", run.stdout, re.DOTALL)[1]) == len(
        about["features"]
    )
    return about, (path.parent / "out").read_text("utf-8").splitlines()


@given(st.text())
def test_any_value_is_encoded_reversibly_without_separators(value):
    assert decode(encode(value)) == value
    assert re.fullmatch(r"[^\s,]*[^\s,.]", encode(value))


@pytest.mark.parametrize("style", STYLES)
def test_awkward_values_reach_timbl_whole(tmp_path, style):
    sentence, document = Sentence([Token(0, 1, "x")]), Document(id="d", text="x")
    vectors = [(document, Vector([value, value, value], value, sentence, ((0, 1),))) for value in AWKWARD * 2]
    write_vectors(vectors, ["first", "second", "third"], tmp_path / "rows", style)
    _, lines = classify(tmp_path / "rows")
    assert [decode(re.split(r"[ \t,]+", line.strip(" \t"))[-1]) for line in lines] == AWKWARD * 2


@pytest.mark.parametrize(("layer", "style"), [("signs", "timbl"), *(("roles", style) for style in STYLES)])
def test_every_exported_row_is_classified_and_traced(command, tmp_path, layer, style):
    sample = files("annotator") / "resources" / "samples" / "sample.jsonl"
    command("convert", sample, "--layer", layer, "--suggestions", "--format", style, "-o", "rows")
    about, lines = classify(tmp_path / "rows")
    assert len(lines) == len(about["rows"]) > 100
    assert layer == "signs" or len(about["features"]) == 15
    texts = {
        document["id"]: document["text"]
        for document in map(json.loads, sample.read_text("utf-8").splitlines())
    }
    for row in about["rows"]:
        assert row["sentence"][0] <= row["item"][0][0] < row["sentence"][1]
        assert " … ".join(texts[row["document"]][start:end] for start, end in row["item"]) == row["item_text"]
