"""`annotator experiment`, and the nearest stored examples, on every layer."""

import csv
import json

import numpy as np
import pytest
from driver import write_jsonl
from experiment_samples import signs_document, story

import annotator
from annotator.core.errors import AnnotatorError
from annotator.core.progress import silent
from annotator.jobs.courses import reviewed_units
from annotator.jobs.experiments import classifiers
from annotator.jobs.experiments.features import features_of
from annotator.jobs.experiments.instances import Describer, Instances
from annotator.jobs.experiments.neighbours import nearest_examples
from annotator.learning.experiments.plans import Plan
from annotator.store.models import trainings

EVERY_LEARNER = [word for name in ("starter", "adapted", "ib1", "linear") for word in ("--learner", name)]


@pytest.fixture
def experiment(command, tmp_path):
    def run(*arguments, on=(), fails=False):
        if on:
            command("import", "p.annotator", write_jsonl(tmp_path / "in.jsonl", *on), "--annotator", "first")
        printed = command("experiment", "p.annotator", *arguments, fails=fails)
        return json.loads(printed) if "--json" in arguments else printed

    return run


def scores(run):
    return {each["condition"] or each["learner"]: each["score"] for each in run["outcomes"]}


def test_a_run_is_saved_repeated_exported_and_deleted(experiment, tmp_path):
    documents = [signs_document(number, labels={"CEV": "OURS"}) for number in range(12)]
    run = experiment("--layer", "Signs", "--folds", 2, "--seed", 5, "--json", on=documents)
    starter, adapted = run["outcomes"]
    assert starter["score"] < 0.7 < 0.9 < adapted["score"] and adapted["difference"]["p"] < 0.05
    assert (run["plan"]["seed"], run["sentences"], adapted["trained_on"]) == (5, 48, 24)
    again = experiment("--repeat", 1, "--json", "-o", "run.csv")
    assert again["outcomes"] == run["outcomes"] and "the reviewed work is the same" in again["notes"][-1]
    _, row = csv.DictReader((tmp_path / "run.csv").read_text("utf-8-sig").splitlines())
    assert (row["run"], row["against"], float(row["score"])) == (
        "2",
        "Starter model",
        round(adapted["score"], 6),
    )
    assert "points better." in experiment("--show", 1, "-o", "run.json")
    assert json.loads((tmp_path / "run.json").read_bytes()) == run
    experiment("--delete", 2)
    assert [each["number"] for each in experiment("--list", "--json")["runs"]] == [1]
    assert "no experiment 2. It has: 1." in experiment("--show", 2, fails=True)
    changed = experiment("--repeat", 1, on=[signs_document(12)])
    assert "Run 3." in changed and "the reviewed work has changed" in changed
    with annotator.Project(tmp_path / "p.annotator") as project:
        assert not trainings(project, "signs")


def test_genres_that_label_differently_do_not_carry_over(experiment, tmp_path):
    habits = {"CEV": "CMV1", "CMV1": "CMN1", "CMN1": "CEV"}
    documents = [signs_document(n, "=chat", labels=habits) for n in range(6)]
    documents += [*map(signs_document, range(6, 12)), signs_document(12, "")]
    settings = "--layer", "signs", "--learner", "ib1", "--folds", 3
    run = experiment(*settings, "--protocol", "genres", "--json", "-o", "grid.csv", on=documents)
    assert scores(run)["Own genre"] > 0.9 > 0.1 > scores(run)["All other genres"]
    assert "Left out: no genre (4 sentences)." in run["notes"]
    assert ",'=chat," in (tmp_path / "grid.csv").read_text("utf-8")
    assert "Only rules" in experiment(*settings, "--protocol", "ablation")
    assert "Without word+1" in experiment(*settings, "--protocol", "ablation", "--each-feature")
    assert "With 35 sentences it scores" in experiment(*settings, "--protocol", "curve")
    search = "--protocol", "search", "--population", 4, "--generations", 2, "--learner", "linear"
    assert experiment(*settings, *search).count("that the search never saw") == 2


@pytest.mark.parametrize("layer", ["roles", "coreference", "aspects"])
def test_every_learner_on_every_shape_and_the_examples_that_decide(experiment, tmp_path, layer):
    # To keep apart what the starter joins, chains need some six corrections in each fold.
    stories = map(story, range(32 if layer == "coreference" else 4))
    run = experiment("--layer", layer, "--folds", 2, *EVERY_LEARNER, "--json", on=stories)
    assert min(scores(run)[learner] for learner in ("adapted", "ib1", "linear")) > 0.6, scores(run)
    with annotator.Project(tmp_path / "p.annotator") as project:
        entry = project.entries()[0]
        items = {item.id: item for item in project.items(entry.uid, layer, "first")}
        item = max(items.values(), key=lambda each: each.start)
        found = nearest_examples(project, entry.uid, "first", layer, item, items.get(item.parent))
        assert found.label == found.own_label == found.neighbours[0].label
        assert found.place[1] == item.fragments
        assert (entry.uid, found.place) not in [(each.document, each.place) for each in found.neighbours]
        assert set(features_of(layer).switches(found.features, False)) == set(features_of(layer).groups)
        if layer == "aspects":
            near = found.neighbours[-1]
            for at, (name, shown) in enumerate(zip(found.features, near.features, strict=True)):
                is_set = "1" in (found.values[at], near.values[at])
                assert shown.startswith("“") == is_set if name.startswith("bow_") else shown == name
            assert any(f"“{item.quote(project.text(entry)[0]).lower()}”" in name for name in near.features)
        else:
            first = min((each for each in items.values() if each.fragments), key=lambda each: each.start)
            unfit = items[first.parent] if layer == "roles" else first
            with pytest.raises(AnnotatorError, match="Choose"):
                nearest_examples(project, entry.uid, "first", layer, unfit, items.get(unfit.parent))


@pytest.mark.parametrize("width", [1, 300])
def test_the_linear_learner_is_steady_however_many_features_say_nothing(monkeypatch, width):
    monkeypatch.setattr(classifiers, "_MANY", 100)
    labels = np.random.default_rng(0).choice(12, 600).astype(np.int32)
    values = np.zeros((600, 1 + width), np.int32)
    values[:, 0] = labels
    classify = classifiers.fit("linear", Plan("aspects"), {}, values[:500], labels[:500], silent)
    assert classify(values[500:], silent) == labels[500:].tolist()


def test_wrong_gold_trees_are_told_from_the_parsers(experiment, command, tmp_path):
    command(
        "convert",
        write_jsonl(tmp_path / "in.jsonl", *map(story, range(4))),
        "--format",
        "conllu",
        "-o",
        "t.conllu",
    )
    trees = tmp_path / "t.conllu"
    swapped = {"nsubj": "obj", "obj": "nsubj"}
    lines = [
        "\t".join(swapped.get(each, each) for each in line.split("\t"))
        for line in trees.read_text().split("\n")
    ]
    trees.write_text("\n".join(lines))
    command("import", "p.annotator", trees)
    settings = "--layer", "roles", "--protocol", "inputs", "--folds", 2, "--json"
    found = scores(experiment(*settings, "--learner", "ib1"))
    assert found["Gold input"] == found["Predicted in training too"] == 1 > found["Predicted input"]
    assert "Predicted predicates" in scores(experiment(*settings, "--learner", "starter"))


def test_gold_layers_are_told_from_predicted_ones(experiment):
    """Here a target's category shows in its gold role and in nothing else."""
    documents = [story(number) for number in range(12)]
    for number, layers in enumerate(each["layers"] for each in documents):
        for aspect, served in zip(layers["aspects"], layers["roles"][::2], strict=True):
            aspect["label"], served["arguments"][1]["label"] = (("A", "Arg3"), ("B", "Arg4"))[number % 2]
    settings = "--layer", "aspects", "--protocol", "inputs", "--learner", "ib1", "--folds", 3, "--json"
    found = scores(experiment(*settings, on=documents))
    assert found["Gold input"] == found["Predicted coreference"] == 1 > 0.8 > found["Predicted roles"]


def test_one_document_is_split_into_stretches_and_pairs_are_sampled(experiment, tmp_path):
    settings = "--layer", "coreference", "--folds", 2
    assert "flatters" in experiment(*settings, "--learner", "starter", on=[story(1, 30)])
    assert "a random 100 of" in experiment(*settings, "--learner", "ib1", "--instances", 100)
    with annotator.Project(tmp_path / "p.annotator") as project:
        layer = project.layer("coreference")
        works, describer = (
            [each.work for each in reviewed_units(project, layer)["en"]],
            Describer(layer, "en"),
        )
    whole, sample = (Instances(describer, works, most, silent) for most in (10**6, 100))
    rows = [whole.places.index(place) for place in sample.places]
    assert (whole.values[rows] == sample.values).all() and (whole.labels[rows] == sample.labels).all()


def test_what_cannot_be_done_is_said(experiment):
    def refusal(*arguments, on=()):
        return experiment("--layer", "signs", *arguments, on=on, fails=True)

    same = dict.fromkeys(("CMN1", "CMV1"), "CEV")
    assert "no reviewed sentences" in refusal(on=[{"text": "Nothing is marked, and nothing reviewed."}])
    assert "at least 10 reviewed sentences, and there are 4" in refusal(on=[signs_document(0, labels=same)])
    assert "have the label CEV" in refusal(
        "--learner", "ib1", on=[signs_document(1, sentences=8, labels=same)]
    )
    assert "there is: news (12 sentences)" in refusal("--protocol", "genres")
    assert "Import a treebank" in refusal("--protocol", "inputs")
    assert "Choose from: ib1, linear" in refusal("--protocol", "search", "--learner", "adapted")
    assert "not possible" in refusal("--penalty", "nan")
    assert ".csv or .json" in refusal("-o", "out.xlsx")
    assert "Give either" in refusal("--repeat", 1) and "Give either" in experiment(fails=True)
    assert "No experiments yet" in experiment("--list")
