"""What imported corpora teach the aspects models, and what they must not."""

import pytest
from test_aspects import DISHES, PEOPLE, reviewed, suggested, target, targets

import annotator
from annotator.core.schema import get_layer
from annotator.learning.metrics import Counts, Scores

PROBE = "The curry was excellent but the waitress was slow."


def sentence(text, labels, *terms):
    marked = "".join(
        f'<aspectTerm term="{term}" polarity="{sign}" from="{text.index(term)}" '
        f'to="{text.index(term) + len(term)}"/>'
        for term, sign in terms
    )
    return f"<sentence><text>{text}</text><aspectTerms>{marked}</aspectTerms>{labels}</sentence>"


def corpus(with_terms):
    """Every sentence has two categories, so only their company tells which word has which."""
    for number, (dish, person) in enumerate((dish, person) for dish in DISHES for person in PEOPLE):
        first, second = (dish, "food"), (person, "staff")
        price = ("bill", "price")
        (one, its), (other, others) = ((first, second), (first, price), (second, price))[number % 3]
        labels = (
            f'<aspectCategories><aspectCategory category="{its}" polarity="positive"/>'
            f'<aspectCategory category="{others}" polarity="negative"/></aspectCategories>'
        )
        terms = ((one, "positive"), (other, "negative")) if with_terms(number) else ()
        yield sentence(f"The {one} was good but the {other} was awful on day {number}.", labels, *terms)


def train(project, path, sentences):
    path.write_text(f"<sentences>{''.join(sentences)}</sentences>", "utf-8")
    annotator.import_documents(project, annotator.read(path), "Ann")
    (training,) = annotator.train(project, "aspects")
    return training


@pytest.mark.parametrize(
    "with_terms", [lambda _: True, lambda _: False, lambda number: number < 5], ids=["all", "none", "few"]
)
def test_a_sentences_categories_go_to_its_terms_and_teach_no_targets(project, tmp_path, with_terms):
    training = train(project, tmp_path / "2014.xml", corpus(with_terms))
    assert training.after > 0.9 > training.before
    assert targets(PROBE, project=project) == {
        "curry": ("food", "positive"),
        "waitress": ("staff", "negative"),
    }
    assert "NULL" in targets("We will never eat here again!", project=project)


def test_a_sentence_that_the_parser_splits_teaches_no_absence_of_terms(project, tmp_path):
    opinion = '<Opinions><Opinion category="FOOD#QUALITY" polarity="negative"/></Opinions>'
    split = [
        sentence(f"The {dish} was bad. The {person} was rude.", opinion)
        for dish in DISHES
        for person in PEOPLE
    ]
    marked = [sentence(f"We loved the {dish}.", "", (dish, "positive")) for dish in DISHES]
    train(project, tmp_path / "mixed.xml", [*marked, *split])
    assert list(targets("The waiter was rude.", project=project)) == ["waiter"]


def test_scores_leave_open_what_a_sentences_category_does_not_say():
    first, second = "Fine soup, slow staff.", "Bad wine, cold room."
    text, whole = f"{first} {second}", {"implicit": True, "sentence_level": True}
    gold = [
        target(text, first, "food", polarity="positive", **whole),
        target(text, first, "price", polarity="negative", **whole),
        target(text, second, "drinks", polarity="negative", **whole),
        target(text, "wine"),
    ]
    predicted = [
        target(text, "soup", "food", polarity="positive"),
        target(text, "staff", "service", polarity="negative"),
        target(text, "wine", "drinks", polarity="positive"),
        target(text, "room"),
        target(text, second, implicit=True),
    ]
    scores = Scores(get_layer("aspects"))
    scores.add(gold, predicted)
    assert scores.by_label == {
        "categories": Counts(2, 3, 3),
        "polarity": Counts(1, 2, 2),
        "terms": Counts(1, 1, 2),
    }


@pytest.mark.parametrize(
    ("text", "term"), [("Soup", "Soup"), ("We left at once.", "once"), ("So, and!", "and")]
)
def test_one_reviewed_term_is_enough_to_retrain(project, text, term):
    annotator.import_documents(project, [reviewed(text, target(text, term)), reviewed("... !")], "Ann")
    annotator.train(project, "aspects")
    assert "curry" in targets(PROBE, project=project)
    assert not suggested("... !", project=project)
