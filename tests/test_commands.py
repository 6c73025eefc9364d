"""The command line, and the API under it."""

import hashlib
import json
import os
import re
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from driver import mark, read_jsonl, write_jsonl

import annotator
from annotator.cli.commands import COMMANDS
from annotator.gui.actions import SPECS
from annotator.jobs.engine import predictor
from annotator.syntax.parser import pipeline

TEXT = "The bell rang, and the pupils ran or walked. One boy, who limped, stayed."
DOCS = Path(__file__).parents[1] / "docs"


def quoted(document, layer="signs"):
    return [document["text"][item["start"] : item["end"]] for item in document["layers"][layer]]


def test_predict_suggests_in_both_languages_and_ignores_gold(command, tmp_path):
    gold = {"signs": [mark(TEXT, "bell", "CEV")]}
    write_jsonl(
        tmp_path / "in.jsonl",
        {"text": TEXT, "layers": gold, "shelf": 4},
        {"id": 7, "text": "Hij kookt en zij bakt."},
        {"text": ""},
    )
    command("predict", "in.jsonl", "-o", "out.jsonl")
    english, dutch, empty = read_jsonl(tmp_path / "out.jsonl")
    assert (english["id"], english["meta"], quoted(english)) == (
        "in-1",
        {"shelf": 4},
        [", and", "or", ", who", ","],
    )
    assert (dutch["id"], dutch["lang"], quoted(dutch), quoted(dutch, "roles")) == (
        "7",
        "nl",
        ["en"],
        ["kookt", "bakt"],
    )
    assert {"signs", "clauses", "roles", "coreference"} <= set(empty["layers"])
    assert not any(empty["layers"].values())
    assert all(
        sign["status"] == "suggested" and sign["model"] and 0 < sign["confidence"] <= 1
        for sign in english["layers"]["signs"]
    )


def test_two_processes_give_the_output_of_one(command, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", *({"text": f"{TEXT} It was {number}."} for number in range(500)))
    for jobs in (1, 2):
        command("predict", "in.jsonl", "--layers", "signs", "--jobs", jobs, "-o", f"{jobs}.jsonl")
    assert read_jsonl(tmp_path / "1.jsonl") == read_jsonl(tmp_path / "2.jsonl")


def test_offsets_hold_over_mixed_line_ends(command, tmp_path):
    (tmp_path / "in.txt").write_bytes(b"Els left.\r\nShe ran or fell.\nHe sat and read.")
    command("import", "work.annotator", "in.txt")
    command("export", "work.annotator", "--format", "jsonl", "--suggestions", "-o", "out.jsonl")
    (document,) = read_jsonl(tmp_path / "out.jsonl")
    agents = {
        document["text"][role["start"] : role["end"]]
        for verb in document["layers"]["roles"]
        for role in verb["arguments"]
    }
    assert (quoted(document), {"She", "He"} <= agents, "\r\n" in document["text"]) == (
        ["or", "and"],
        True,
        True,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_usual_encoding_gives_the_same_tokens(command, tmp_path, encoding):
    (tmp_path / "in.txt").write_bytes("De kat zag één café – ‘t was dicht.".encode(encoding))
    command("convert", "in.txt", "--format", "conllu", "-o", "out.conllu")
    forms = re.findall(r"^\d+\t(\S+)", (tmp_path / "out.conllu").read_text("utf-8"), re.MULTILINE)
    assert forms[:6] == ["De", "kat", "zag", "één", "café", "–"]


def test_hard_wrapped_text_keeps_its_sentences_and_comes_back(command, tmp_path):
    text = "The old ferry left the\nharbour before the\nMonday storm. Nobody\nwaved.\n"
    (tmp_path / "in.txt").write_text(text)
    command("convert", "in.txt", "--format", "conllu", "-o", "out.conllu")
    lines = re.findall("^# text = (.*)", (tmp_path / "out.conllu").read_text(), re.MULTILINE)
    assert lines == ["The old ferry left the harbour before the Monday storm.", "Nobody waved."]
    assert [document.text for document in annotator.read(tmp_path / "out.conllu")] == [text]


def test_given_tokens_are_kept_by_prediction(tmp_path):
    rows = [
        f"{number}\t{form}" + "\t_" * 8 for number, form in enumerate(["She", "'s", "New York", "born"], 1)
    ]
    (tmp_path / "in.conllu").write_text("\n".join(rows) + "\n\n")
    annotator.write(
        annotator.predict(annotator.read(tmp_path / "in.conllu")), tmp_path / "out.conllu", "conllu"
    )
    (document,) = annotator.read(tmp_path / "out.conllu")
    assert [(token.form, bool(token.rel)) for token in document.sentences[0].tokens] == [
        (form, True) for form in ("She", "'s", "New York", "born")
    ]


def test_imported_suggestions_stay_suggestions_and_unreviewed(command, tmp_path):
    write_jsonl(tmp_path / "in.jsonl", {"text": TEXT}, {"text": "No sign here."})
    command("predict", "in.jsonl", "--layers", "signs", "-o", "predicted.jsonl")
    command("import", "work.annotator", "predicted.jsonl", "--annotator", "first")
    command("export", "work.annotator", "--format", "jsonl", "-o", "out.jsonl")
    assert read_jsonl(tmp_path / "out.jsonl")[0] == read_jsonl(tmp_path / "predicted.jsonl")[0]
    assert "no reviewed sentences" in command("train", "work.annotator", "--layer", "signs", fails=True)
    assert "no reviewed" in command("export", "work.annotator", "--format", "timbl", "-o", "rows", fails=True)


def test_only_the_reviewed_half_of_an_import_counts(command, tmp_path):
    signs = [
        mark(TEXT, ", and", "ccv"),
        mark(TEXT, "or", "CLV", status="rejected"),
        mark(TEXT, ", who", "SSEV"),
        mark(TEXT, ",", "ESEV", 60, status="suggested"),
    ]
    write_jsonl(
        tmp_path / "in.jsonl", {"text": TEXT, "layers": {"signs": signs}, "reviewed": {"signs": [[0, 44]]}}
    )
    command("import", "work.annotator", "in.jsonl", "--annotator", "first")
    command("export", "work.annotator", "--format", "jsonl", "-o", "out.jsonl")
    (document,) = read_jsonl(tmp_path / "out.jsonl")
    assert [sign["status"] for sign in document["layers"]["signs"]] == [
        "accepted",
        "rejected",
        "accepted",
        "suggested",
    ]
    assert document["reviewed"] == {"signs": [[0, 44]]}
    command("export", "work.annotator", "--format", "timbl", "-o", "rows")
    assert [line.split("\t")[-1] for line in (tmp_path / "rows").read_text().splitlines()] == ["CEV"]
    assert "one label only, “CEV”" in command("train", "work.annotator", "--layer", "signs", fails=True)


def test_commands_know_a_person_in_any_case(command, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", {"text": TEXT, "layers": {"signs": []}})
    command("import", "work.annotator", source, "--annotator", "Ida")
    command("export", "work.annotator", "--format", "jsonl", "-o", "out.jsonl", "--annotator", "ida")
    assert read_jsonl(tmp_path / "out.jsonl")[0]["annotator"] == "Ida"
    assert "no work by '(gold)'" in command("sentiment", "work.annotator", "--annotator", "gold", fails=True)


def test_no_command_shows_the_models_in_a_blind_handout(command, tmp_path):
    command("import", "work.annotator", write_jsonl(tmp_path / "in.jsonl", {"text": TEXT}))
    command("handout", "work.annotator", "--to", "A", "--blind", "-o", ".")
    for arguments in (
        ("sentiment", "work-A.annotator"),
        ("opinions", "work-A.annotator", "bell"),
        ("readability", "table", "work-A.annotator", "-o", "out.csv"),
        ("export", "work-A.annotator", "--format", "jsonl", "-o", "out.jsonl", "--suggestions"),
    ):
        assert "A works blind" in command(*arguments, fails=True)


def test_a_retrained_model_serves_predict_and_evaluate(command, tmp_path):
    def documents(nouns):
        texts = [f"We counted {one} and {other}." for one in nouns for other in nouns if one != other]
        return [{"text": text, "layers": {"signs": [mark(text, "and", "HOUSE-STYLE", 10)]}} for text in texts]

    other = {"text": TEXT[:44], "layers": {"signs": [mark(TEXT, ", and", "CEV")]}}
    write_jsonl(tmp_path / "train.jsonl", other, *documents(["owls", "rats", "bats", "eels", "cows", "hens"]))
    write_jsonl(tmp_path / "test.jsonl", *documents(["pigs", "foxes"]))
    command("import", "work.annotator", "train.jsonl")
    assert "0.0% before (starter model), 100.0% after" in command(
        "train", "work.annotator", "--layer", "signs"
    )
    scores = [
        json.loads(command("evaluate", "test.jsonl", "--layer", "signs", "--json", *more))["f1"]
        for more in ([], ["--project", "work.annotator"])
    ]
    assert scores == [0, 1]
    command("predict", "test.jsonl", "--project", "work.annotator", "-o", "out.jsonl")
    assert read_jsonl(tmp_path / "out.jsonl")[0]["layers"]["signs"][0]["label"] == "HOUSE-STYLE"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "bad.jsonl: the file is empty"),
        (bytes(range(256)) * 4, "bad.jsonl: this is a binary file"),
        ('{"text": "café"}\n'.encode() * 9 + b'{"text": "caf\xe9"}', "partly UTF-8 and partly not"),
        (b'{"text": "a"}\n\n{"text": "b', "bad.jsonl, line 3: not valid JSON"),
        (b'[{"text": "a"}]', "line 1: Expected `object`"),
        (b'{"body": "a"}', 'line 1: there is no "text"'),
        (b'{"text": "a", "lang": "fr"}', "neither English nor Dutch"),
        (b'{"text": "a", "layers": {"signs": [{"start": 0, "end": 9, "label": "CEV"}]}}', "runs from 0 to 9"),
        (b'{"text": "a", "layers": {"signs": [{"start": 0, "end": 1}]}}', 'has no "label"'),
        (b'{"text": "a", "layers": {"signs": [{"start": 0, "label": "CEV"}]}}', "wrong form"),
        (
            b'{"text": "a", "layers": {"signs": [{"start": 0, "end": 1, "label": "X", "status": "ok"}]}}',
            'the status "ok"',
        ),
        (b'{"text": "a", "meta": ' + b'{"a":' * 50_000 + b"1" + b"}" * 50_001, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_nothing_comes_in(command, tmp_path, content, message):
    (tmp_path / "bad.jsonl").write_bytes(content)
    assert message in command("import", "work.annotator", "bad.jsonl", fails=True)
    assert not (tmp_path / "work.annotator").exists()


def test_offsets_in_the_wrong_unit_get_a_warning(tmp_path):
    sign = {"start": 7, "end": 10, "label": "CLN"}
    with pytest.warns(UserWarning, match="line 1: the item of signs at 7 covers 'nd '"):
        annotator.read(
            write_jsonl(tmp_path / "in.jsonl", {"text": "😀 Tea and jam", "layers": {"signs": [sign]}})
        )


def test_no_output_overwrites_a_project_or_its_input(command, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", {"text": TEXT}).read_bytes()
    command("import", "work.annotator", "in.jsonl")
    assert "is a project" in command(
        "export", "work.annotator", "--format", "jsonl", "-o", "work.annotator", fails=True
    )
    assert "also an input" in command("predict", "in.jsonl", "-o", "in.jsonl", fails=True)
    assert (tmp_path / "in.jsonl").read_bytes() == source


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict absent.txt -o out", "absent.txt: cannot be read"),
        ("predict in.txt --layers verbs -o out", "no layer named 'verbs'"),
        ("convert in.txt --format pdf -o out", "no export format named 'pdf'"),
        ("train absent.annotator --layer signs", "no project absent.annotator"),
        ("evaluate in.txt --layer signs", "no reviewed signs"),
        ("predcit", "no file or command named predcit"),
    ],
)
def test_a_mistaken_command_says_what_is_wrong(command, tmp_path, arguments, message):
    (tmp_path / "in.txt").write_text(TEXT)
    assert message in command(*arguments.split(), fails=True)


@contextmanager
def without_privileges():
    """Permissions mean nothing to root."""
    is_root = os.geteuid() == 0
    if is_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)


def test_permissions_are_explained_and_a_read_only_project_still_exports(command):
    with tempfile.TemporaryDirectory() as name:
        (locked := Path(name, "locked")).mkdir()
        Path(name).chmod(0o777)
        for each in ("one", "two", "secret"):
            (locked / f"{each}.txt").write_text(TEXT)
        project, export = locked / "work.annotator", ("--format", "jsonl", "-o")
        command("import", project, locked / "one.txt")
        command("export", project, *export, "warm-up.jsonl")
        before = project.read_bytes()
        (locked / "secret.txt").chmod(0)
        project.chmod(0o666)
        locked.chmod(0o555)
        with pytest.MonkeyPatch.context() as patch:
            scripts = annotator.store.database.migrations()  # The checkout may be closed to that user.
            patch.setattr(annotator.store.database, "migrations", lambda: scripts)
            with without_privileges():
                assert "Permission denied" in command("import", project, locked / "secret.txt", fails=True)
                assert "read-only" in command("import", project, locked / "two.txt", fails=True)
                assert "read-only" in command(
                    "import", locked / "new.annotator", locked / "two.txt", fails=True
                )
                assert "cannot be written" in command(
                    "export", project, *export, locked / "out.jsonl", fails=True
                )
                command("export", project, *export, Path(name, "out.jsonl"))
        locked.chmod(0o755)
        assert (project.read_bytes(), read_jsonl(Path(name, "out.jsonl"))[0]["text"]) == (before, TEXT)


@pytest.fixture
def no_pipelines(tmp_path, monkeypatch):
    monkeypatch.setenv("ANNOTATOR_DATA", str(tmp_path / "data"))
    pipeline.cache_clear()
    predictor.cache_clear()


def test_a_missing_pipeline_names_the_cure(command, tmp_path, no_pipelines):
    (tmp_path / "in.txt").write_text(TEXT)
    assert "Run `annotator setup`" in command("predict", "in.txt", "-o", "out.jsonl", fails=True)
    assert "does not hold en_core_web_md" in command("setup", "--from", tmp_path, fails=True)
    assert not (tmp_path / "out.jsonl").exists()


def test_a_download_with_the_wrong_checksum_is_not_installed(command, tmp_path, monkeypatch, no_pipelines):
    name = "spacy-model-en_core_web_md"
    record = {"name": name, "version": "3.8.0", "build": "0", "build_number": 0, "depends": [], "size": 7}
    record["sha256"] = hashlib.sha256(b"genuine").hexdigest()
    (folder := tmp_path / "channel" / "noarch").mkdir(parents=True)
    (folder / "repodata.json").write_text(json.dumps({"packages.conda": {f"{name}-3.8.0-0.conda": record}}))
    (folder / f"{name}-3.8.0-0.conda").write_bytes(b"altered")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("ANNOTATOR_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        message = command("setup", fails=True)
        server.shutdown()
    assert "arrived damaged" in message
    assert list((tmp_path / "data" / "pipelines").iterdir()) == []


def test_the_manual_covers_every_command_and_key():
    manual = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    for each in COMMANDS:
        assert f"annotator {each.name}" in manual
        assert all(
            parameter.opts[0] in manual for parameter in each.params if parameter.opts[0].startswith("-")
        )
    assert [
        name for name in annotator.__all__ if not (getattr(annotator, name) and f"`{name}" in manual)
    ] == []
    keys = manual.replace("Enter", "Return")
    assert [
        spec.keys[0]
        for spec in SPECS.values()
        if spec.keys and not spec.keys[0].isdigit() and f"`{spec.keys[0]}`" not in keys
    ] == []
