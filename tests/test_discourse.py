"""The discourse layer: suggestions in both languages, retraining, and the commands."""

import json
from itertools import product

import pytest
from discourse_samples import bracketed, document, places, unmark
from driver import read_jsonl, write_jsonl

import annotator
from annotator.analysis.adjudication.docket import Hearing
from annotator.analysis.adjudication.rulings import rule
from annotator.core.discourse import tree_of
from annotator.core.documents import Example
from annotator.core.items import Item, new_id
from annotator.core.progress import silent
from annotator.core.schema import get_layer
from annotator.layers import load_predictor, load_starter
from annotator.learning.model import Model
from annotator.syntax.parser import parse

RAIN = "[S-condition If it rains,] [nucleus we will stay at home.]"
SAID = "[S-attribution The skipper said] [nucleus that the harbour was closed.]"


def examples(marked_sentences, lang="en"):
    unmarked = [unmark(marked) for marked in marked_sentences]
    return [
        Example(
            sentence,
            [
                Item(id=new_id(), fragments=((each["start"], each["end"]),), label=each["label"])
                for each in items
            ],
        )
        for (sentence,), (_, items) in zip(
            parse(((text, 0) for text, _ in unmarked), lang), unmarked, strict=True
        )
    ]


def check(predictor, marked):
    [sentence] = [each.sentence for each in examples([marked], predictor.lang)]
    [items] = predictor.suggest([Example(sentence, [])])
    assert bracketed(unmark(marked)[0], sentence, items) == marked
    assert [(item.span, item.label) for item in items] == [
        (node.span, node.label) for node in tree_of(sentence, items).stored()
    ]
    assert len({item.suggestion.confidence for item in items}) == 1


@pytest.fixture(scope="module")
def starters():
    return {lang: load_predictor("discourse", lang) for lang in ("en", "nl")}


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", RAIN),
        ("en", SAID),
        ("en", "[single She wants to sell the boat.]"),
        ("en", "[single …]"),
        (
            "en",
            "[N-same-unit [nucleus The pilot,] [S-elaboration who was ill,]] [N-same-unit stayed ashore.]",
        ),
        ("en", "[N-joint She owns a farm,] [N-joint keeps bees] [N-joint and likes jazz.]"),
        ("nl", "[S-contrast Hoewel de kamer klein was,] [nucleus sliepen we goed.]"),
        ("nl", '[nucleus "Dit is een ramp",] [S-attribution zei de burgemeester.]'),
        ("nl", "[nucleus Hij vertrok] [S-manner-means zonder iets te zeggen.]"),
        ("nl", "[single Ze heeft een kat en een hond.]"),
    ],
)
def test_the_starter_models_find_plain_trees(starters, lang, marked):
    check(starters[lang], marked)


def test_the_scheme_has_every_label_that_a_starter_gives(starters):
    for lang in starters:
        given = {
            label for pair in load_starter("discourse", lang).settings["pairs"] for label in pair.split()
        }
        assert given <= get_layer("discourse").labels.keys()


def test_a_sentence_of_hundreds_of_clauses_gets_a_tree_that_reads_back(starters):
    [sentence] = [each.sentence for each in examples(["He left" + ", because she sang" * 150])]
    [items] = starters["en"].suggest([Example(sentence, [])])
    assert len(tree_of(sentence, items).stored()) == len(items) > 100


@pytest.mark.parametrize(
    "pattern",
    [
        "[nucleus {} {}] [S-temporal before the shop closed.]",
        "[single The mayor said that {} {}.]",
        "[S-elaboration {} {}] [nucleus because the shop closed.]",
    ],
)
def test_retraining_learns_a_convention_and_keeps_the_rest(starters, pattern):
    who = ["the porter", "my cousin", "Ilse", "our guide", "a neighbour", "the cook"]
    what = ["mended the fence", "missed the bus", "wrote a poem", "sold the piano"]
    model = starters["en"].adapt(
        examples(pattern.format(*each) for each in product(who, what)), "ours", silent
    )
    retrained = load_predictor("discourse", "en", Model.from_bytes(model.to_bytes()))
    check(retrained, pattern.format("the baker", "painted the door"))
    check(retrained, RAIN)


@pytest.mark.parametrize("lessons", [[], ["Ja"], ["[odd Thee] of koffie?"]])
def test_retraining_on_next_to_nothing_changes_nothing(starters, lessons):
    retrained = load_predictor(
        "discourse", "nl", starters["nl"].adapt(examples(lessons, "nl"), "ours", silent)
    )
    check(retrained, "[S-condition Als de wind gaat liggen,] [nucleus roeien we naar de overkant.]")


@pytest.mark.parametrize("person", [0, 1])
def test_a_ruling_takes_one_persons_whole_tree(project, tmp_path, person):
    trees = [
        "[N-joint Ida rowed] [N-joint [nucleus and Kim swam] [S-cause because it was hot.]]",
        "[nucleus [N-contrast Ida rowed] [N-contrast and Kim swam]] [S-cause because it was hot.]",
    ]
    for name, tree in zip(("ann", "bo"), trees, strict=True):
        work = write_jsonl(tmp_path / "work.jsonl", document(tree, id="one"))
        annotator.import_documents(project, annotator.read(work), annotator=name)
    for side in (1 - person, person):  # A second thought leaves nothing of the first.
        docket = Hearing(project, project.entries()[0], "discourse").docket(0)
        point = next(each for each in docket.points if not each.is_agreed)
        rule(docket, point, next((each for each in point.options if side in each.people), None))
    gold = [item for item in docket.sheet.all_items("discourse") if item.status != "rejected"]
    assert sorted((*item.span, item.label) for item in gold) == places(unmark(trees[person])[1])
    assert not any(map(docket.is_open, docket.points))


def test_the_commands_predict_compare_adjudicate_and_export_for_timbl(command, tmp_path):
    write_jsonl(tmp_path / "raw.jsonl", {"text": unmark(RAIN)[0]})
    command("predict", "raw.jsonl", "--layers", "discourse", "-o", "out.jsonl")
    assert places(read_jsonl(tmp_path / "out.jsonl")[0]["layers"]["discourse"]) == places(unmark(RAIN)[1])

    for name, first in (("ann", RAIN), ("bo", RAIN.replace("condition", "cause"))):
        work = write_jsonl(tmp_path / "work.jsonl", document(f"{first} {SAID} [single We left.]", id="one"))
        command("import", "work.annotator", work, "--annotator", name)
    agreement = json.loads(command("agreement", "work.annotator", "--layer", "discourse", "--json"))
    assert agreement["f1"] == pytest.approx(0.8)
    command("export", "work.annotator", "--format", "timbl", "--annotator", "ann", "-o", "trees.tab")
    rows = [row.split("\t") for row in (tmp_path / "trees.tab").read_text("utf-8").splitlines()]
    assert [row[-1] for row in rows] == ["S-condition", "nucleus", "S-attribution", "nucleus", "single"]
    assert len({len(row) for row in rows}) == 1
    with annotator.Project(tmp_path / "work.annotator") as project:
        annotator.take_agreed(project, "discourse")
    command("export", "work.annotator", "--format", "jsonl", "--annotator", "gold", "-o", "gold.jsonl")
    gold = read_jsonl(tmp_path / "gold.jsonl")[0]["layers"]["discourse"]
    assert {"S-attribution", "single"} <= {item["label"] for item in gold}
