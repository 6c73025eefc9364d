"""The project file: undo, people, imports and format versions."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from driver import mark, read_jsonl, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

import annotator
from annotator import AnnotatorError, Project
from annotator.core.items import with_status
from annotator.core.schema import get_layer
from annotator.jobs.predicting import fill_cache
from annotator.store import database, decisions
from annotator.store.sheet import Sheet
from annotator.syntax.corrections import with_field

SIGNS = get_layer("signs")
TEXT = "Rain fell, and the crew pumped or bailed.\n\nThe mate, who was calm, said that help would come."
DATA = Path(__file__).with_name("data")


def sheet_of(project, person="first"):
    return Sheet(project, project.entries()[0], person)


def fill(project):
    annotator.import_documents(project, [TEXT], "coordinator")
    sheet = sheet_of(project)
    fill_cache(project, [(sheet, index, {"signs": "", "roles": ""}) for index in range(2)], lambda *_: None)
    return sheet


def state(sheet):
    return [(sheet.all_items(layer), sheet.reviewed(layer)) for layer in ("signs", "roles")]


@pytest.fixture(scope="module")
def predicted(tmp_path_factory):
    with Project(tmp_path_factory.mktemp("predicted") / "work.annotator", create=True) as project:
        fill(project)
    return project.path


def act(sheet, layer, kind, number):
    items, words = sheet.all_items(layer.name), sheet.words(0)
    item = items[number % len(items)] if items else None
    parent = next((other for other in items if item and other.id == item.parent), None)
    word, sentence = words[number % len(words)], sheet.passages[number % 2]
    if kind == "add" or not item:
        decisions.add(
            sheet, layer, (word,), "NEW", parent if parent and parent.start < words[-1][1] else None
        )
    elif kind in ("confirm", "reopen"):
        getattr(decisions, kind)(sheet, layer, sentence)
    elif kind in ("accept", "reject"):
        getattr(decisions, kind)(sheet, layer, item, parent)
    elif kind == "flag":
        decisions.annotate(sheet, layer, item, parent, unsure=not item.unsure, note=str(number))
    elif kind == "resize":
        decisions.accept(
            sheet, layer, item, parent, fragments=((item.start, sheet.sentence_span(item.start)[1]),)
        )
    else:
        decisions.accept_above(sheet, layer, number / 100)


kinds = ["add", "confirm", "reopen", "accept", "reject", "flag", "resize", "bulk"]
steps = st.lists(
    st.tuples(st.sampled_from(["signs", "roles"]), st.sampled_from(kinds), st.integers(0, 99)), max_size=12
)


@settings(max_examples=40)
@given(steps)
def test_any_work_is_stored_as_shown_undoes_redoes_and_survives_an_export(predicted, tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("walk")
    with (
        Project(shutil.copy(predicted, folder)) as project,
        Project(folder / "copy.annotator", create=True) as copy,
    ):
        sheet = sheet_of(project)
        first = state(sheet)
        for layer, kind, number in steps:
            act(sheet, get_layer(layer), kind, number)
            assert state(sheet) == state(sheet_of(project))
        last = state(sheet)
        assert state(sheet_of(project, "second")) == first
        while project.history.undo("first"):
            pass
        assert state(sheet_of(project)) == first
        while project.history.redo("first"):
            pass
        assert state(sheet_of(project)) == last
        annotator.export(project, folder / "out.jsonl")
        annotator.import_documents(copy, annotator.read(folder / "out.jsonl"))
        annotator.export(copy, folder / "again.jsonl")
        assert read_jsonl(folder / "again.jsonl") == read_jsonl(folder / "out.jsonl")
        assert annotator.import_documents(project, annotator.read(folder / "out.jsonl")).decisions == 0


def test_every_change_and_deletion_leaves_a_record_for_merging(project):
    sheet = fill(project)
    item = decisions.accept(sheet, SIGNS, sheet.all_items("signs")[0])
    query = "SELECT lineage, annotator, revision, body IS NULL FROM records WHERE id = ?"
    ((before, *_),) = project.db.query(query, item.id)
    project.history.undo("first")
    ((after, *rest),) = project.db.query(query, item.id)
    assert (after.startswith(before + " "), rest) == (True, ["first", 1, 1])
    assert item.decided.endswith("+00:00")


def test_undo_leaves_alone_what_others_have_built_on(project):
    sheet = fill(project)
    decisions.accept(sheet, SIGNS, sheet.all_items("signs")[0])
    for person in ("first", "second"):
        sheet = sheet_of(project, person)
        decisions.correct_tree(sheet, with_field(sheet.sentence_at(0), 0, "lemma", person), "Correct")
    assert project.history.undo("first").kept == 1
    assert project.history.undo("coordinator").kept == 1
    assert sheet_of(project).sentence_at(0).tokens[0].lemma == "second"
    assert len(with_status(sheet_of(project).all_items("signs"), "accepted")) == 1


def test_an_older_export_does_not_overrule_later_decisions(project, tmp_path):
    sheet = fill(project)
    item = decisions.accept(sheet, SIGNS, sheet.all_items("signs")[0])
    annotator.export(project, tmp_path / "old.jsonl")
    decisions.accept(sheet, SIGNS, item, label="CMX", fragments=((item.start + 2, item.end),))
    assert annotator.import_documents(project, annotator.read(tmp_path / "old.jsonl")).outdated == 1
    assert [each.label for each in with_status(sheet_of(project).all_items("signs"), "accepted")] == ["CMX"]


@pytest.mark.parametrize("order", [(1, 2), (2, 1), (1, 2, 1, 2)])
@pytest.mark.parametrize("name", [None, "renamed"])
def test_successive_exports_of_a_person_end_as_the_latest(project, tmp_path, order, name):
    sheet = fill(project)
    drawn = decisions.add(sheet, SIGNS, ((0, 4),), "CEV")
    dropped = decisions.add(sheet, SIGNS, ((15, 18),), "CLN")
    decisions.confirm(sheet, SIGNS, sheet.passages[1])
    for number in (1, 2):
        decisions.correct_tree(sheet, with_field(sheet.sentence_at(0), 0, "lemma", str(number)), "Correct")
        if number == 2:
            decisions.accept(sheet, SIGNS, drawn, fragments=((0, dropped.end),))
            decisions.reopen(sheet, SIGNS, sheet.passages[1])
        annotator.export(project, tmp_path / f"{number}.jsonl")

    def work(sheet):
        accepted = [item.span for item in with_status(sheet.all_items("signs"), "accepted")]
        return accepted, sheet.reviewed("signs"), sheet.given(0)[0].tokens[0].lemma

    with Project(tmp_path / "other.annotator", create=True) as other:
        for number in order:
            annotator.import_documents(other, annotator.read(tmp_path / f"{number}.jsonl"), name)
        assert work(sheet_of(other, name or "first")) == work(sheet)


def test_an_accepted_argument_is_exported_though_its_predicate_is_undecided(project, tmp_path):
    sheet = fill(project)
    predicate, argument = sheet.all_items("roles")[:2]
    decisions.accept(sheet, get_layer("roles"), argument, predicate)
    assert "1 undecided predicate" in annotator.export(project, tmp_path / "out.conllu", "conllu")[-1]
    (document,) = annotator.read(tmp_path / "out.conllu")
    assert [item.status for item in document.layers["roles"]] == ["suggested", "accepted"]


def test_a_predicate_that_one_person_draws_changes_nobody_elses_suggestions(project):
    def offered():
        return [(item.fragments, item.label) for item in sheet_of(project, "second").all_items("roles")]

    sheet, before = fill(project), offered()
    for span in ((5, 14), (19, 23)):
        decisions.add(sheet, get_layer("roles"), (span,), "dummy")
    fill_cache(project, [(sheet, 0, {"roles": ""})], lambda *_: None)
    assert offered() == before


def test_a_half_reviewed_export_leaves_others_all_their_suggestions(project, tmp_path):
    def offered(project):
        sheet = sheet_of(project, "second")
        return [
            (item.fragments, item.label, item.status)
            for layer in ("signs", "roles")
            for item in sheet.items(layer, 0)
        ]

    sheet, before = fill(project), offered(project)
    decisions.accept(sheet, SIGNS, sheet.all_items("signs")[0], label="CMX", fragments=((11, 14),))
    decisions.reject(sheet, get_layer("roles"), *sheet.all_items("roles")[1::-1])
    annotator.export(project, tmp_path / "out.jsonl")
    with Project(tmp_path / "other.annotator", create=True) as other:
        for each in (project, other):
            annotator.import_documents(each, annotator.read(tmp_path / "out.jsonl"))
            assert offered(each) == before


def test_every_shape_of_layer_goes_through_the_store(command, tmp_path):
    text = "Noor rang her aunt up, and she laughed."
    layers = {
        "roles": [
            mark(
                text, "rang", "ring.01", fragments=[[5, 9], [19, 21]], arguments=[mark(text, "Noor", "Arg0")]
            )
            | {"end": 21}
        ],
        "coreference": [
            {"mentions": [{"start": 0, "end": 4}, {"start": 10, "end": 13}]},
            {"mentions": [{"start": 27, "end": 30}]},
        ],
        "aspects": [
            mark(text, "aunt", "Family", polarity="positive", id="t"),
            mark(text, "laughed", "opinion", target="t"),
        ],
        "discourse": [
            mark(
                text,
                text,
                "joint",
                arguments=[mark(text, "she laughed", "nucleus", arguments=[mark(text, "she", "leaf")])],
            )
        ],
        "simplification": [{"start": 0, "end": 39, "sentences": ["Noor rang her aunt up.", "She laughed."]}],
        "readability": [{"start": 0, "end": 39, "score": 12.5}, {"target": "other document", "score": 2}],
    }
    write_jsonl(tmp_path / "in.jsonl", {"text": text, "layers": layers})
    for _ in range(2):
        command("import", "work.annotator", "in.jsonl", "--annotator", "first")
    command("export", "work.annotator", "--format", "jsonl", "-o", "out.jsonl")
    (document,) = read_jsonl(tmp_path / "out.jsonl")
    term, opinion = document["layers"]["aspects"]
    assert opinion["target"] == term["id"]
    del layers["aspects"][0]["id"]
    opinion["target"] = "t"

    def plain(entries):
        kept = [
            {
                key: plain(value) if key in ("arguments", "mentions") else value
                for key, value in entry.items()
                if key not in ("status", "decided", "id")
            }
            for entry in entries
        ]
        return sorted(kept, key=lambda entry: str(sorted(entry.items())))

    assert {name: plain(entries) for name, entries in document["layers"].items()} == {
        name: plain(entries) for name, entries in layers.items()
    }


@pytest.mark.parametrize("stored", sorted(DATA.glob("format-*.annotator")), ids=lambda path: path.stem)
def test_a_project_of_each_format_version_opens_whole(stored, tmp_path):
    with Project(shutil.copy(stored, tmp_path)) as project:
        annotator.export(project, tmp_path / "out.jsonl")
        exported, expected = read_jsonl(tmp_path / "out.jsonl"), read_jsonl(stored.with_suffix(".jsonl"))
        # Fields may have been added since.
        assert [
            {key: each[key] for key in was} for each, was in zip(exported, expected, strict=True)
        ] == expected
        assert project.history.undo("first").command.title == "Confirm sentence"
        assert list(project.layer("aspects").labels) == ["Kitchen", "Price"]
        (predicted,) = annotator.predict(["The tea was cold."], ["aspects"], project=project)
        assert predicted.layers["aspects"][0].label in ("Kitchen", "Price")


def test_the_present_format_version_has_a_stored_project():
    assert (DATA / f"format-{len(database.migrations())}.annotator").is_file()


def test_an_upgrade_is_all_or_nothing(predicted, tmp_path, monkeypatch):
    path, scripts = shutil.copy(predicted, tmp_path), database.migrations()
    before = Path(path).read_bytes()
    monkeypatch.setattr(
        database, "migrations", lambda: [*scripts, "CREATE TABLE later (x);\nDROP TABLE absent;\n"]
    )
    with pytest.raises(AnnotatorError):
        Project(path)
    assert Path(path).read_bytes() == before
    monkeypatch.setattr(database, "migrations", lambda: [*scripts, "CREATE TABLE later (x);\n"])
    with Project(path) as project:
        assert (project.db.query("SELECT * FROM later"), len(project.entries())) == ([], 1)


def execute(path, sql):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(sql)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "saved by a newer Annotator"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "another program's database"),
        (lambda path: execute(path, "UPDATE records SET body = '[]'"), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (lambda path: path.write_bytes(b"plain words " * 50), "not an Annotator project"),
    ],
)
def test_a_spoilt_project_is_refused_and_left_as_it_is(predicted, tmp_path, command, spoil, message):
    spoil(path := Path(shutil.copy(predicted, tmp_path)))
    before = path.read_bytes()
    assert message in command("export", path, "--format", "jsonl", "-o", "out.jsonl", fails=True)
    assert (path.read_bytes(), sorted(tmp_path.iterdir())) == (before, [path])


def test_a_full_disk_loses_nothing(project):
    sheet = fill(project)
    decisions.accept(sheet, SIGNS, sheet.all_items("signs")[0])
    before = state(sheet)
    project.db.query("PRAGMA max_page_count = 1")
    with pytest.raises(AnnotatorError, match="disk is full"):
        decisions.annotate(sheet, SIGNS, sheet.all_items("signs")[1], None, unsure=True, note="long " * 9000)
    assert state(sheet) == state(sheet_of(project)) == before
