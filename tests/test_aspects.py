"""The aspects models, as users meet them."""

import json
import sys
from pathlib import Path

import pytest
from test_timbl import classify

import annotator
from annotator import Document, Item
from annotator.core.items import new_id
from annotator.core.opinions import is_implicit, merged, polarity
from annotator.core.schema import get_layer
from annotator.formats.lexicons import install_lexicon
from annotator.learning.metrics import Counts, Scores

DISHES = ("soup", "pasta", "salad", "steak", "cake", "bread")
PEOPLE = ("waiter", "chef", "owner", "hostess", "manager", "barman")


def suggested(text, lang="en", project=None):
    (document,) = annotator.predict([Document(id="d", text=text, lang=lang)], ["aspects"], project=project)
    return document.layers["aspects"]


def targets(text, lang="en", project=None):
    return {
        "NULL" if is_implicit(item) else item.quote(text): (item.label, polarity(item))
        for item in suggested(text, lang, project)
        if not item.parent
    }


def target(text, words, label="", **values):
    start = text.index(words)
    return Item(id=new_id(), fragments=((start, start + len(words)),), label=label, values=values)


def reviewed(text, *items):
    layers, whole = {"aspects": list(items)}, {"aspects": [(0, len(text))]}
    return Document(id=text, text=text, lang="en", layers=layers, reviewed=whole)


def retrained(project, documents):
    annotator.import_documents(project, documents, "Ann")
    (training,) = annotator.train(project, "aspects")
    assert training.after >= training.before
    return training


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "The 😀 was fun. The risotto was delicious, but our waiter was not friendly.",
            {
                "risotto": ("Food-Quality", "positive", "delicious"),
                "waiter": ("Service-General", "negative", "not friendly"),
            },
        ),
        (
            "nl",
            "De risotto was heerlijk, maar de ober was niet vriendelijk.",
            {
                "risotto": ("Food-Quality", "positive", "heerlijk"),
                "ober": ("Service-General", "negative", "niet vriendelijk"),
            },
        ),
        ("en", "The bathroom was filthy.", {"bathroom": ("", "negative", "filthy")}),
    ],
)
def test_each_target_has_its_own_category_polarity_and_expression(lang, text, expected):
    items = suggested(text, lang)
    for words, (category, sign, opinion) in expected.items():
        (found,) = [item for item in items if item.quote(text) == words]
        assert (found.label, polarity(found)) == (category, sign)
        assert (found.suggestion.ranking[0][0], found.suggestion.polarities[0][0]) == (category, sign)
        assert 0 < found.suggestion.confidence <= 1
        assert [(part.quote(text), merged(part.label)) for part in items if part.parent == found.id] == [
            (opinion, sign)
        ]


@pytest.mark.parametrize(
    ("lang", "text"), [("en", "We will never eat here again!"), ("nl", "Wij komen hier nooit meer!")]
)
def test_an_implicit_target_spans_its_sentence(lang, text):
    (found,) = [item for item in suggested(text, lang) if not item.parent]
    assert is_implicit(found)
    assert (found.span, found.label, polarity(found)) == ((0, len(text)), "Restaurant-General", "negative")


def test_a_target_can_have_two_categories():
    text = "De biefstuk was heerlijk mals maar veel te duur."
    found = {
        (item.quote(text), item.label, polarity(item)) for item in suggested(text, "nl") if not item.parent
    }
    assert found == {("biefstuk", "Food-Quality", "positive"), ("biefstuk", "Food-Prices", "negative")}


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        (
            "en",
            "The council met on Monday. Its members said that the budget was poor and the minister unfair.",
        ),
        (
            "nl",
            "De raad kwam maandag bijeen. Volgens de leden is de begroting slecht en de minister oneerlijk.",
        ),
        ("en", "... !"),
    ],
)
def test_a_text_that_is_no_review_gets_nothing(lang, text):
    assert not suggested(text, lang)


def test_other_documents_change_nothing():
    texts = ["We ordered the lobster.", "It was dreadful.", "Parliament rose at noon.", "Lovely terrace!"]
    together = annotator.predict([Document(id=text, text=text, lang="en") for text in texts], ["aspects"])

    for text, document in zip(texts, together, strict=True):
        for alone, batched in zip(suggested(text), document.layers["aspects"], strict=True):
            assert (alone.fragments, alone.label, alone.values) == (
                batched.fragments,
                batched.label,
                batched.values,
            )
            assert alone.suggestion.confidence == pytest.approx(batched.suggestion.confidence, abs=0.002)


def test_an_installed_lexicon_counts_at_once(tmp_path, monkeypatch):
    text = "The hotel staff were wicked and the bed was zorply."
    suggested(text)  # The pipeline is loaded from the usual folder.
    monkeypatch.setenv("ANNOTATOR_DATA", str(tmp_path))
    for score, sign in ((1, "positive"), (-1, "negative")):
        (tmp_path / "slang.tsv").write_text(f"wicked\t{score}\nzorply\t{score}\n")
        install_lexicon(tmp_path / "slang.tsv", "en")
        assert [found for _, found in targets(text).values()] == [sign, sign]


def test_retraining_learns_a_scheme_and_a_convention_and_keeps_what_is_not_marked(project):
    documents = [
        reviewed(text, target(text, f"The {dish}", "Kitchen"), target(text, f"the {person}", "People"))
        for dish in DISHES
        for person in PEOPLE
        for text in [f"The {dish} was good and the {person} was rude."]
    ]
    retrained(project, documents)
    text = "The curry was excellent but the waitress was slow."
    assert targets(text, project=project) == {
        "The curry": ("Kitchen", "positive"),
        "the waitress": ("People", "negative"),
    }
    assert [item.quote(text) for item in suggested(text, project=project) if item.parent] == [
        "excellent",
        "slow",
    ]
    assert "NULL" in targets("We will never eat here again!", project=project)


def test_retraining_adds_a_category_and_takes_a_missing_one_as_unknown(project):
    texts = [
        f"The {room} was dirty and the {dish} was tasty."
        for room in ("room", "suite", "bedroom")
        for dish in DISHES
    ]
    retrained(
        project,
        [
            reviewed(text, target(text, text.split()[1], "Rooms"), target(text, text.split()[6]))
            for text in texts
        ],
    )
    found = targets("The room was tiny and the fish was tasty.", project=project)
    assert found == {"room": ("Rooms", "negative"), "fish": ("Food-Quality", "positive")}


def test_timbl_reads_the_vectors_and_an_anaphor_inherits_from_its_antecedent(command, tmp_path):
    text = "We ordered the salmon. It was dry. The waiter ignored us."
    items = [
        {"start": 23, "end": 34, "label": "Food-Quality", "implicit": True},
        {"start": 39, "end": 45, "label": "Service-General"},
    ]
    (tmp_path / "gold.jsonl").write_text(
        json.dumps({"text": text, "lang": "en", "layers": {"aspects": items}})
    )
    command("convert", "gold.jsonl", "--format", "timbl", "-o", "aspects.txt")
    about, rows = classify(tmp_path / "aspects.txt")
    anaphor, waiter = (dict(zip(about["features"], row.split("\t"), strict=False)) for row in rows)
    assert (anaphor["head"], anaphor["Vis"], waiter["Vis"]) == ("salmon", "1", "0")
    assert (waiter["Arg0"], waiter["predicate"]) == ("1", "ignore")


def test_scores_ask_only_what_the_gold_answers():
    text = "Fine soup, bad wine, slow staff."
    gold = [
        target(text, "soup", polarity="very_positive"),
        target(text, "wine", "Drinks-Quality"),
        target(text, "staff"),
    ]
    soup = target(text, "soup", "Food-Quality", polarity="positive")
    predicted = [
        soup,
        target(text, "soup", "Food-Prices", polarity="positive"),
        Item(id="part", fragments=((0, 4),), label="positive", parent=soup.id),
        target(text, "wine", "Food-Quality", polarity="negative"),
        target(text, text, "Restaurant-General", implicit=True),
    ]
    scores = Scores(get_layer("aspects"))
    scores.add(gold, predicted)
    assert scores.by_label == {
        "terms": Counts(2, 3, 2),
        "polarity": Counts(1, 1, 1),
        "categories": Counts(0, 1, 1),
    }
    assert scores.total == Counts(3, 5, 4)


def test_the_written_reviews_are_marked_and_well_formed(monkeypatch):
    recipes = Path(__file__).parents[1] / "recipes"
    monkeypatch.setattr(sys, "path", [*sys.path, str(recipes)])
    from aspects_data import written

    paths = sorted(recipes.glob("reviews/*.txt"))
    assert paths
    for path in paths:
        assert path.read_text("utf-8").startswith("# Model-written and model-labelled.")
        for text, items in (line for review in written(path) for line in review):
            assert not set(text) & set("[]{}|")
            assert all(text[start:end].strip() for item in items for start, end in item.fragments)


def test_quality_on_public_corpora(corpora):
    gold = annotator.read(corpora / "benchmarks" / "aspects-en.jsonl")
    scores = annotator.evaluate(gold, "aspects").by_label
    assert scores["terms"].f1 > 0.75
    assert scores["polarity"].f1 > 0.76
