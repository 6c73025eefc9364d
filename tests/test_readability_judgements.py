"""From people's judgements to scores, agreement and experiments."""

import json

import pytest
from driver import write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from readability_samples import graded

import annotator
from annotator.analysis.readability.judgements import snapped


def with_texts(project, count):
    documents = [annotator.Document(id=each["id"], text=each["text"], lang="en") for each in graded(count)]
    annotator.import_documents(project, documents, "ann")
    return project.entries()


def scores(project):
    return {text.name: round(text.score) for text in annotator.assess_readability(project).texts}


def test_halfway_goes_towards_equal():
    assert [snapped(value) for value in (25, 26, 75, 76, -25, -75, -76)] == [0, 50, 50, 100, 0, -50, -100]


def test_only_texts_of_one_batch_make_pairs(project):
    a, b, c, d = with_texts(project, 4)
    for batch in (((a, 10), (b, 90), (c, 20)), ((c, 40), (d, 100))):
        for entry, score in batch:
            annotator.place_text(project, entry, "ann", score)
        assert annotator.submit_batch(project, "ann") == len(batch)
    found = annotator.assess_readability(project)
    assert found.pairs == {100: 1, 50: 2, 0: 2, -50: 2, -100: 1}
    third = next(text for text in found.texts if text.name == "t2")
    assert (third.score, third.easier, third.equal, third.harder) == pytest.approx((40, 2 / 3, 1 / 3, 0))
    annotator.place_text(project, c, "ann", 70)
    annotator.place_text(project, c, "ann", None)
    assert scores(project)["t2"] == 40


def test_pairs_alone_give_scores_and_places_anchor_them(project):
    a, b, c = with_texts(project, 3)
    annotator.compare_texts(project, a, b, "ann", 50)
    annotator.compare_texts(project, c, b, "ann", 0)
    assert scores(project) == pytest.approx({"t0": 17, "t1": 67, "t2": 67}, abs=1)
    annotator.place_text(project, a, "bob", 5)
    assert scores(project) == {"t0": 5, "t1": 55, "t2": 55}
    project.remove([b.uid], "ann", "Remove")
    assert scores(project) == {"t0": 5}


def test_agreement_between_people_and_tools_survives_export(project, command, tmp_path):
    entries = with_texts(project, 5)
    for person, slip in (("ann", 0), ("bob", 4)):
        for number, entry in enumerate(entries):
            annotator.place_text(
                project, entry, person, 24 * number + slip, "long words" if number == 4 else None
            )
            for other in range(number):
                annotator.compare_texts(
                    project, entry, entries[other], person, snapped(24 * (other - number))
                )
    found = json.loads(command("readability", "judgements", project.path, "--json"))
    assert found["agreement"] == pytest.approx(dict.fromkeys(found["agreement"], 1), abs=0.01)
    assert found["texts"][0]["notes"] == ["ann: long words", "bob: long words"]
    assert [each["correlation"] > 0.99 for each in found["assessors"]] == [True, True]
    assert (
        json.loads(command("agreement", project.path, "--layer", "readability-pairs", "--json"))[
            "cohen_kappa"
        ]
        == 1
    )
    for person in ("ann", "bob"):
        command("export", project.path, "--format", "jsonl", "--annotator", person, "-o", f"{person}.jsonl")
    command("import", "copy.annotator", "ann.jsonl", "bob.jsonl")
    assert json.loads(command("readability", "judgements", "copy.annotator", "--json")) == found
    command("readability", "judgements", project.path, "-o", "scores.csv")
    assert (tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()[1].startswith("t4,t4,")


def test_judgements_come_back_from_a_blind_handout(project, command, tmp_path):
    a, _ = with_texts(project, 2)
    annotator.place_text(project, a, "ann", 20)
    command("handout", project.path, "--to", "bob", "--layers", "signs", "--blind", "-o", "out")
    (path,) = (tmp_path / "out").glob("*.annotator")
    with annotator.Project(path) as copy:
        assert scores(copy) == {}
        annotator.place_text(copy, copy.entries()[0], "bob", 40)
        annotator.compare_texts(copy, *copy.entries(), "bob", 50)
    assert "blind" in command("readability", "table", path, "-o", "t.csv", fails=True)
    command("merge", project.path, path)
    assert scores(project) == {"t0": 30, "t1": 80}


_STEPS = st.tuples(
    st.sampled_from(["place", "remove", "submit", "compare"]), st.integers(0, 2), st.integers(0, 100)
)


@settings(max_examples=8)
@given(st.lists(_STEPS, max_size=8))
def test_every_step_can_be_undone(tmp_path_factory, steps):
    with annotator.Project(tmp_path_factory.mktemp("undo") / "p.annotator", create=True) as project:
        entries, states = with_texts(project, 3), []
        for step, number, value in steps:
            before, edition = annotator.assess_readability(project), project.history.edition()
            if step == "submit":
                annotator.submit_batch(project, "bob")
            elif step == "compare":
                annotator.compare_texts(
                    project, entries[number], entries[number - 1], "bob", snapped(2 * value - 100)
                )
            else:
                annotator.place_text(project, entries[number], "bob", value if step == "place" else None)
            states += [before] if project.history.edition() != edition else []
        for state in reversed(states):
            project.history.undo("bob")
            assert annotator.assess_readability(project) == state


def test_the_pair_tasks(command, tmp_path):
    command("import", "p.annotator", write_jsonl(tmp_path / "in.jsonl", *graded(24)))

    def run(*options):
        found = json.loads(
            command("readability", "experiment", "p.annotator", "--folds", 2, "--json", *options)
        )
        return found, {each["setup"]: each["accuracy"] for each in found["outcomes"]}

    found, binary = run()
    assert binary["Majority class"] == 0.5 and binary["With both"] > 0.9 and run()[0] == found
    by_text, five = run("--task", "five-way", "--search", "groups", "--population", 4, "--generations", 1)
    assert by_text["tested"] == 2 * 12 * 11 and five["Genetic search"] > five["Majority class"]
    assert len(by_text["search"]["shares"]) == 10
    assert run("--task", "five-way", "--split", "pair", "--automatic")[0]["tested"] == 24 * 23
    assert "Gain over neither" in command("readability", "experiment", "p.annotator")
    assert "too few" in command("readability", "experiment", "p.annotator", "--lang", "nl", fails=True)


def test_a_score_outlives_mending_the_text(project):
    (entry,) = with_texts(project, 1)
    annotator.place_text(project, entry, "ann", 30)
    annotator.mend_text(project, entry.id, 0, 2, "The two of us and all our friends", "ann")
    annotator.submit_batch(project, "ann")
    assert scores(project) == {"t0": 30}
