"""Retraining through the commands and the API: the gate, calibration, doubts and model files."""

import io
import json
import random
import zipfile

import numpy as np
import pytest
from driver import write_jsonl
from experiment_samples import story
from hypothesis import given
from hypothesis import strategies as st
from learning_samples import convention, reviews, sales

import annotator
from annotator.core.documents import Document, Example, Excerpt
from annotator.core.items import Item, suggest
from annotator.core.schema import get_layer
from annotator.core.sentences import Sentence, Token
from annotator.jobs import queues, training
from annotator.jobs.courses import Course, Unit, size
from annotator.jobs.holding import hold_back, twin_of, with_twin
from annotator.jobs.model_files import export_model, import_model
from annotator.learning.calibration import Calibration, calibration_error, outcomes
from annotator.learning.model import Model, starter_file
from annotator.learning.reuse import in_batches, reusing
from annotator.learning.verdicts import judge
from annotator.store import models

PROBE = "They sold figs or nuts in 2001, but we bought nothing."


def add(project, documents):
    path = write_jsonl(project.path.with_suffix(".jsonl"), *documents)
    annotator.import_documents(project, annotator.read(path), "first")


def suggested(project, text=PROBE, layer="signs"):
    (document,) = annotator.predict([text], [layer], project=project)
    return [item.label for item in document.layers[layer]]


@pytest.fixture
def trained(project):
    add(project, convention(30, "OURS"))
    annotator.train(project, "signs")
    return project


@pytest.mark.parametrize(
    ("layer", "documents", "text", "labels"),
    [
        ("roles", sales(30), "Tom sold figs to the grocer in 2001.", {"vend.77", "Buyer"}),
        ("aspects", reviews(30), "The bed was awful but the pool was lovely.", {"Leisure", "Sleep"}),
    ],
)
def test_new_labels_are_learnt(project, layer, documents, text, labels):
    add(project, documents)
    (report,) = annotator.train(project, layer)
    assert report.adopted and report.after > report.before == report.starter
    assert labels <= set(suggested(project, text, layer))


def test_three_corrections_teach_a_convention_of_chains(project):
    """This project leaves "we" out of its chains."""
    add(project, map(story, range(3)))
    course = Course(get_layer("coreference"), "en")
    units = training.reviewed_units(project, course.layer)["en"]

    def mentions(model):
        return {item.quote(units[0].document.text) for item in course.suggest(units[:1], model)[0]}

    before, after = mentions(None), mentions(course.adapt(units))
    assert "We" in before - after and "it" in after


def test_sentences_that_come_together_stay_in_the_batches_that_were_read():
    learnt, held = [[at] for at in range(5)], [[at] for at in range(5, 7)]

    def cut(things):
        return [len(batch) for batch in in_batches("test", things, lambda each: each, len, 3)]

    assert cut(learnt + held) == [3, 3, 1]
    with reusing():
        assert cut(learnt) + cut(held) == cut(learnt + held) == [3, 2, 2]
        assert cut(learnt[:1] + held) == [3]


def test_a_new_label_does_not_crowd_out_what_the_starter_knew(trained):
    assert suggested(trained) == ["OURS", "CEV"]
    other = "Ida, who sings, left when it rained."
    assert suggested(trained, other) == suggested(None, other)


def test_a_model_that_is_worse_than_the_one_in_use_does_not_replace_it(trained):
    (first,) = models.trainings(trained)
    later = convention(100, "OURS", 30)
    add(trained, later)
    course = Course(get_layer("signs"), "en")
    units = training.reviewed_units(trained, course.layer)["en"]
    _, seen = twin_of(Model.from_bytes(models.model_file(trained, first.id)))
    held = {unit.document.id for unit in hold_back(course, units, seen)[1]}
    add(trained, [each for each in convention(100, "CLN", 30) if each["id"] not in held])
    (second,) = annotator.train(trained, "signs")
    assert (second.rival, second.before, second.adopted) == (first.id, 1, False)
    assert second.starter <= second.after < 1 and "the model in use stays" in second.summary()
    assert suggested(trained) == ["OURS", "CEV"]


@pytest.fixture(scope="module")
def courses():
    return [Course(get_layer(name), "en") for name in ("signs", "coreference")]


@given(st.booleans(), st.lists(st.lists(st.integers(1, 30), max_size=12), min_size=2, max_size=4))
def test_nothing_that_the_rival_learnt_is_held_back_as_a_project_grows(courses, is_chained, additions):
    course, units, model, learnt_before = courses[is_chained], [], None, set()

    def keys(some):
        return [(unit.document.id, sentence.start) for unit in some for sentence in unit.sentences]

    for lengths in additions:
        for length in lengths:
            words = [f"{len(units):04}{at:03} " for at in range(length)]
            document = Document(id=words[0], text="".join(words))
            sentences = [Sentence((Token(8 * at, 8 * at + 7, "x"),)) for at in range(length)]
            works = [Excerpt(sentences, [])] if is_chained else [Example(each, []) for each in sentences]
            units += [Unit(document, work) for work in works]
        learnt, held = hold_back(course, units, twin_of(model)[1])
        assert sorted(keys(learnt + held)) == sorted(keys(units))
        assert learnt_before.isdisjoint(keys(held))
        assert size(held) <= size(units) / 3
        assert is_chained or size(held) >= size(units) // 5 / 2
        model, learnt_before = with_twin(course, Model(""), Model(""), learnt), set(keys(learnt))


def test_calibration_mends_a_model_that_is_too_sure():
    draw, layer = random.Random(0), get_layer("signs")

    def cases(count):
        for _ in range(count):
            share = round(draw.uniform(0.6, 0.99), 3)
            gold = Item(id="gold", fragments=((0, 1),), label="CEV" if draw.random() < share**3 else "CLN")
            yield [gold], [suggest(((0, 1),), (("CEV", share), ("CLN", 1 - share)), "")]

    def verdicts(units):
        return [verdict for own in judge(layer, units) for verdict in own]

    calibration, fresh = Calibration.fit(verdicts(cases(1500))), list(cases(3000))
    mended = [(gold, calibration.apply(items)) for gold, items in fresh]
    assert (
        calibration_error(outcomes(verdicts(mended)))
        < 0.05
        < 0.2
        < calibration_error(outcomes(verdicts(fresh)))
    )
    opinions = [item.suggestion for _, (item,) in mended]
    assert all(each.confidence == each.ranking[0][1] >= each.ranking[1][1] for each in opinions)


def test_a_slip_is_doubted_although_the_model_in_use_has_learnt_it(project):
    slip = convention(1, "CMV1", 50)
    add(project, convention(30, "OURS") + slip)
    annotator.train(project, "signs")
    (doubt,) = queues.doubted_decisions(project, "signs", "first")
    assert (project.entry(doubt.document).id, doubt.wanted, doubt.offered) == (slip[0]["id"], "CMV1", "OURS")
    project.set_blind("first", True)
    for job in (queues.doubted_decisions, queues.review_queue):
        with pytest.raises(annotator.AnnotatorError, match="works blind"):
            job(project, "signs", "first")


def test_one_label_no_work_and_cancelling_leave_the_model_in_use(trained):
    before = models.trainings(trained)

    def cancel(message, share):
        if share > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        annotator.train(trained, "signs", progress=cancel)
    trained.remove([entry.uid for entry in trained.entries()], "first", "Remove")
    with pytest.raises(annotator.AnnotatorError, match="no reviewed sentences"):
        annotator.train(trained, "signs")
    add(trained, convention(30, "CEV", 100))
    with pytest.raises(annotator.AnnotatorError, match="one label only, “CEV”"):
        annotator.train(trained, "signs")
    assert training.train_unasked(trained, "signs", "en") == []
    assert models.trainings(trained) == before and suggested(trained) == ["OURS", "CEV"]


def test_a_damaged_stored_model_is_reported_and_retraining_cures_it(trained):
    trained.db.query("UPDATE models SET body = substr(body, 1, 300)")
    with pytest.raises(annotator.AnnotatorError, match="damaged"):
        suggested(trained)
    annotator.train(trained, "signs")
    assert suggested(trained) == ["OURS", "CEV"]


def test_background_models_are_pruned_and_yield_to_a_choice_made_meanwhile(project):
    def save(name, rival, origin="background"):
        report = models.Training(name, "signs", "en", "", 50, 10, 0.5, 0.5, 0.6, rival, origin)
        return models.save_model(project, report, models.Details(), b"")

    assert save("asked", "", "asked").adopted and save("used", "asked").adopted
    assert not any(save(str(number), "").adopted for number in range(20))
    kept = [each.id for each in models.trainings(project)]
    assert (len(kept), kept[-2:]) == (models.KEPT_FROM_THE_BACKGROUND + 2, ["used", "asked"])


def test_a_model_travels_as_a_file_and_can_be_rolled_back(command, trained, tmp_path):
    command("model", "export", trained.path, "--layer", "signs", "-o", "ours.model")
    with annotator.Project(tmp_path / "other.annotator", create=True) as other:
        assert "Retrain it first" in command(
            "model", "export", other.path, "--layer", "signs", "-o", "x", fails=True
        )
        assert "is a project" in command(
            "model", "export", trained.path, "--layer", "signs", "-o", other.path, fails=True
        )
        assert "on 30 sentences" in command("model", "import", other.path, "ours.model")
        assert suggested(other) == ["OURS", "CEV"]
        (listed,) = json.loads(command("model", "list", other.path, "--json"))["models"]
        assert (listed["origin"], listed["in_use"]) == ("imported", True)
        command("model", "use", other.path, "starter", "--layer", "signs")
        assert suggested(other) == suggested(None)
        assert "model list" in command("model", "use", other.path, "nonsense", fails=True)
        command("model", "use", other.path, listed["id"][:6])
        assert command("model", "list", other.path).rstrip().endswith("in use")


def test_damaged_and_foreign_files_are_refused(trained, tmp_path):
    path = tmp_path / "a.model"
    export_model(trained, str(path), "signs")
    good = path.read_bytes()

    def changed(change):
        change(model := Model.from_bytes(good))
        return model.to_bytes()

    def written(write):
        write(buffer := io.BytesIO())
        return buffer.getvalue()

    def archive(buffer):
        with zipfile.ZipFile(buffer, "w") as packed:
            packed.writestr("card.npy", "no array")

    foreign = [
        *(
            b"",
            b"hello",
            good[: len(good) // 2],
            good[:900] + b"\xff" * 8 + good[908:],
            starter_file("signs", "en").read_bytes(),
        ),
        written(archive),
        written(lambda buffer: np.save(buffer, np.ones(3))),
        written(lambda buffer: np.savez(buffer, card=np.array([{}], object))),
    ]
    cases = [
        *((body, "not a model that Annotator exported, or it is damaged") for body in foreign),
        (
            changed(lambda model: model.settings["origin"].update(starter="0")),
            "starter model that is not here",
        ),
        (
            changed(lambda model: model.settings["origin"].update(layer="verse")),
            "starter model that is not here",
        ),
        (changed(lambda model: model.settings.update(labels=[])), "damaged"),
        (changed(lambda model: model.arrays["correction.weights"].fill(np.nan)), "damaged"),
    ]
    for body, message in cases:
        path.write_bytes(body)
        with pytest.raises(annotator.AnnotatorError, match=rf"a\.model: .*{message}.*The model in use stays"):
            import_model(trained, str(path))
    assert len(models.trainings(trained)) == 1 and suggested(trained) == ["OURS", "CEV"]
