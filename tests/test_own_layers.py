"""A project's own layers, through the commands and the API: defining, learning, teams, renaming."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import every_layer
import pytest
from driver import mark, read_jsonl, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from layer_samples import TEXT, corpus

import annotator
from annotator.core.items import Item, new_id
from annotator.core.people import GOLD
from annotator.store import decisions
from annotator.store.sheet import Sheet

SHAPES = {
    "span": "span",
    "relation": "link",
    "predicate": "predicate",
    "chain": "chain",
    "document": "document",
}
DEFINITION = """title = "Entités"
shape = "relation"
guideline = "Mark names only."
labels = [{ name = "PER", key = "p", colour = "red", guideline = "A person." }, "ORG"]
relations = ["works-for"]
"""


def labels(project, layer="own", person=None):
    return [item.label for entry in project.entries() for item in project.items(entry.uid, layer, person)]


def take_in(project, documents, person="Ann"):
    annotator.import_documents(
        project, annotator.read(write_jsonl(project.path.with_name("in.jsonl"), *documents)), person
    )


def test_a_definition_goes_from_a_file_through_json_lines_into_another_project(command, tmp_path):
    Path("own.toml").write_text(DEFINITION.replace("\n", "\r\n"), "utf-16", newline="")
    assert "entités, with 3 labels" in command("layer", "define", "a.annotator", "own.toml")
    command("import", "a.annotator", write_jsonl(tmp_path / "in.jsonl", {"text": TEXT}))
    command("export", "a.annotator", "--format", "jsonl", "-o", "out.jsonl")
    command("import", "b.annotator", "out.jsonl")
    command("layer", "save", "b.annotator", "--layer", "entités", "-o", "again.toml")
    assert annotator.read_layer("again.toml") == annotator.read_layer("own.toml")
    listed = json.loads(command("layer", "list", "b.annotator", "--json"))["layers"][-1]
    assert (listed["shape"], listed["labels"], listed["relations"]) == (
        "relation",
        ["PER", "ORG"],
        ["works-for"],
    )
    command("layer", "remove", "b.annotator", "--layer", "entités")
    assert "entités" not in command("layer", "list", "b.annotator")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# To do", "it is empty"),
        ("title = Entities", "line 1"),
        ('shape = "tree"', "span, relation, chain, document"),
        ('name = "signs"', "built-in"),
        ('labels = ["a", "a"]', "listed twice"),
        ('labels = [{ name = "a", colour = "mauve" }]', "mauve"),
        ('lables = ["a"]', "lables"),
        ("a = " + "[" * 5000, "TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_definition_is_refused_and_creates_nothing(command, content, message):
    Path("own.toml").write_text(content)
    said = command("layer", "define", "a.annotator", "own.toml", fails=True)
    assert "own.toml" in said and message in said
    assert not Path("a.annotator").exists()


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_inferred_learnt_agreed_on_adjudicated_and_exported(command, tmp_path, shape):
    documents = corpus(shape)
    learnt, new = documents[1:], write_jsonl(tmp_path / "new.jsonl", documents[0])
    for person in ("Ann", "Bob"):
        command("import", "a.annotator", write_jsonl(tmp_path / "in.jsonl", *learnt), "--annotator", person)
    assert json.loads(command("agreement", "a.annotator", "--layer", "own", "--json"))["f1"] == 1
    with annotator.Project("a.annotator") as project:
        assert project.layer("own").shape == SHAPES[shape]
        annotator.take_agreed(project, "own")
        assert sorted(labels(project, person=GOLD)) == sorted(labels(project, person="Ann"))
    command("train", "a.annotator", "--layer", "own")
    command("predict", new, "--project", "a.annotator", "--layers", "own", "-o", "out.jsonl")
    (gold,), (predicted,) = annotator.read(new), annotator.read("out.jsonl")
    assert [(each.label, each.status) for each in predicted.layers["own"]] == [
        (each.label, "suggested") for each in gold.layers["own"]
    ]
    assert shape == "document" or [each.fragments for each in predicted.layers["own"]] == [
        each.fragments for each in gold.layers["own"]
    ]
    command("export", "a.annotator", "--format", "timbl", "--layer", "own", "-o", "own.tab")
    rows = Path("own.tab").read_text().splitlines()
    assert len(rows) >= len(learnt) and len({row.count("\t") for row in rows}) == 1
    if shutil.which("timbl"):
        run = subprocess.run(
            ["timbl", "-F", "Tabbed", "-f", "own.tab", "-t", "own.tab"],
            capture_output=True,
            text=True,
            check=False,
        )
        assert f"/{len(rows)})" in run.stdout or shape == "chain"  # Those pairs are all of one class.


def test_a_label_is_renamed_in_100_documents_for_everyone_and_one_undo_reverts_it(project, tmp_path):
    documents = [{**each, "id": f"{copy}{each['id']}"} for copy in "abc" for each in corpus("span")][:100]
    for person in ("Ann", "Bob"):
        take_in(project, documents, person)
    annotator.train(project, "own")
    annotator.export(project, before := tmp_path / "before.jsonl")
    assert annotator.rename_labels(project, "own", {"PER": "Person"}, "Cas") == 200

    def everywhere():
        annotator.export(project, tmp_path / "out.jsonl")
        return [
            {item["label"] for each in read_jsonl(tmp_path / "out.jsonl") for item in each["layers"]["own"]},
            {item.label for item in next(annotator.predict([TEXT], ["own"], project=project)).layers["own"]},
            set(project.layer("own").labels),
            set(annotator.search(project, annotator.Query(layer="own", annotator="Bob")).counts["label"]),
        ]

    assert everywhere() == [{"Person", "ORG"}] * 4
    annotator.write_agreement(
        project, annotator.measure_agreement(project, "own"), report := tmp_path / "report.csv"
    )
    assert "Person" in report.read_text() and "PER" not in report.read_text()
    project.history.undo("Cas")
    assert everywhere() == [{"PER", "ORG"}] * 4
    assert read_jsonl(tmp_path / "out.jsonl") == read_jsonl(before)


def test_undoing_a_rename_spares_what_someone_has_changed_since(project):
    take_in(project, corpus("span")[:1])
    annotator.rename_labels(project, "own", {"PER": "Person"}, "Cas")
    sheet = Sheet(project, project.entries()[0], "Ann")
    decisions.accept(sheet, project.layer("own"), sheet.all_items("own")[0], label="ORG")
    project.history.undo("Cas")
    assert labels(project) == ["ORG", "ORG"]


def test_work_that_comes_back_from_a_hand_out_or_a_file_gets_the_new_names(project, tmp_path):
    annotator.define_layer(project, annotator.new_layer("Own", "relation", ["PER", "ORG"], ["works-for"]))
    take_in(project, [{"id": "d", "text": TEXT}])
    (handout,) = annotator.hand_out(project, tmp_path / "out", annotator.Division(["Bob"], blind=True))
    with annotator.Project(handout.path) as copy:
        sheet, layer = Sheet(copy, copy.entries()[0], "Bob"), copy.layer("own")
        ends = [
            decisions.add(sheet, layer, (span,), label)
            for span, label in (((0, 4), "PER"), ((15, 21), "ORG"))
        ]
        decisions.relate(sheet, layer, *ends, "works-for")
        with pytest.raises(annotator.AnnotatorError, match="coordinator"):
            annotator.rename_labels(copy, "own", {"PER": "x"})
    annotator.rename_labels(project, "own", {"PER": "Person", "works-for": "employer"})
    assert annotator.merge(project, [handout.path]).clashes == 0
    take_in(project, [{"id": "d", "text": TEXT, "layers": {"own": [mark(TEXT, "Mark", "PER")]}}])
    assert sorted(labels(project)) == ["ORG", "Person", "Person", "employer"]
    assert list(project.layer("own").labels) == ["Person", "ORG"]


def test_a_label_in_use_cannot_be_dropped_nor_a_published_scheme_changed(project):
    take_in(project, corpus("span")[:1])
    with pytest.raises(annotator.AnnotatorError, match="“ORG” is in use"):
        annotator.define_layer(project, annotator.new_layer("Own", "span", ["PER"]))
    with pytest.raises(annotator.AnnotatorError, match="shape stays"):
        annotator.define_layer(project, annotator.new_layer("Own", "document", ["PER", "ORG"]))
    with pytest.raises(annotator.AnnotatorError, match="published scheme"):
        annotator.rename_labels(project, "signs", {"CEV": "x"})
    with pytest.raises(annotator.AnnotatorError, match="also hold a chain layer"):
        take_in(project, corpus("chain")[:1])
    annotator.define_layer(
        project, annotator.new_layer("Own", "span", [annotator.Label("Name", formerly=("PER", "ORG"))])
    )
    assert labels(project) == ["Name", "Name"]
    annotator.remove_layer(project, "own", "Cas")
    assert not labels(project)
    project.history.undo("Cas")
    assert labels(project) == ["Name", "Name"]


@given(st.lists(st.dictionaries(st.sampled_from("abcd"), st.sampled_from("abcd"), max_size=3), max_size=4))
def test_any_run_of_renames_follows_through_and_is_undone(tmp_path_factory, steps):
    items = [Item(id=new_id(), fragments=((at, at + 1),), label=label) for at, label in enumerate("abc")]
    with annotator.Project(tmp_path_factory.mktemp("own") / "a.annotator", create=True) as project:
        project.db.query("PRAGMA synchronous = OFF")
        annotator.import_documents(
            project, [annotator.Document(id="d", text="xyz", lang="en", layers={"own": items})], "Ann"
        )
        expected, first = list("abc"), project.layer("own")
        for step in steps:
            names = {old: new for old, new in step.items() if old in expected}
            annotator.rename_labels(project, "own", names, "Cas")
            expected = [names.get(label, label) for label in expected]
            assert (labels(project), set(project.layer("own").labels)) == (expected, set(expected))
        while project.history.undo("Cas"):
            pass
        assert (labels(project), project.layer("own")) == (list("abc"), first)


def test_unknown_layers_in_a_project_of_format_1_become_its_own(tmp_path):
    path = shutil.copy(Path(__file__).parent / "data" / "format-1.annotator", tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        for old, new in (("signs", "marks"), ("coreference", "events"), ("roles", "frames")):
            connection.execute("UPDATE records SET layer = ? WHERE layer = ?", (new, old))
    with annotator.Project(path) as project:
        shapes = {name: layer.shape for name, layer in project.own_layers().items()}
        assert shapes == {"marks": "span", "events": "chain", "frames": "predicate"}
        assert set(project.layer("marks").labels) == set(labels(project, "marks"))


def test_merging_two_labels_of_one_target_leaves_it_once_unless_they_differ(project):
    def target(words, category, polarity, **more):
        return every_layer.at(words, category, polarity=polarity, **more)

    opinions = [every_layer.at("sold", "negative")]
    entries = [
        target("Kim", "Food-Quality", "negative"),
        target("Kim", "Food-Prices", "negative", opinions=opinions),
    ]
    entries += [target("money", "Food-Quality", "negative"), target("money", "Food-Prices", "positive")]
    every_layer.take_in(project, "Ann", every_layer.document("aspects", entries))
    before = every_layer.shown(project, "aspects", "Ann")
    annotator.rename_labels(project, "aspects", {"Food-Prices": "Food-Quality"}, "Cas")
    assert [line[0] for line in every_layer.shown(project, "aspects", "Ann")] == [
        "Kim",
        "money",
        "money",
        "sold",
    ]
    project.history.undo("Cas")
    assert every_layer.shown(project, "aspects", "Ann") == before


def test_work_that_returns_to_a_changed_or_removed_layer_is_not_hidden_in_silence(project, tmp_path):
    every_layer.take_in(project, "Ann", every_layer.document("signs"))
    annotator.define_layer(project, layer := annotator.new_layer("span", "span", ["PER", "ORG"]))
    (handout,) = annotator.hand_out(project, tmp_path / "out", annotator.Division(["Bob"]))
    with annotator.Project(handout.path) as copy:
        every_layer.take_in(copy, "Bob", every_layer.document("span"))
    annotator.define_layer(project, annotator.new_layer("span", "chain"))
    with pytest.raises(annotator.AnnotatorError, match="as a span layer, but another copy has a chain"):
        annotator.merge(project, [handout.path])
    assert project.annotators() == ["Ann"]
    annotator.remove_layer(project, "span")
    assert "On removed layers: 2" in annotator.merge(project, [handout.path]).summary()
    annotator.define_layer(project, layer)
    assert len(every_layer.shown(project, "span", "Bob")) == 2
