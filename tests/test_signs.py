import itertools
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.core.documents import Example
from annotator.core.items import Item
from annotator.core.progress import silent
from annotator.core.schema import get_layer
from annotator.core.sentences import Token
from annotator.layers import load_predictor
from annotator.layers.signs.finder import find_signs
from annotator.layers.signs.outline import Outline
from annotator.layers.signs.rules import classify
from annotator.learning.model import Model
from annotator.syntax.parser import parse, tokenise

LAYER = get_layer("signs")


def unmark(marked):
    """The text and the signs of `Tea [and|CLN] cake`."""
    text, *rest = re.split(r"\[(.+?)\|(\w+)\]", marked)
    signs = []
    for form, label, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        signs.append((len(text), len(text + form), label))
        text += form + following
    return text, signs


def examples(marked_sentences, lang="en"):
    unmarked = [unmark(marked) for marked in marked_sentences]
    parses = parse(((text, 0) for text, _ in unmarked), lang)
    return [
        Example(
            sentence, [Item(id="", fragments=((start, end),), label=label) for start, end, label in signs]
        )
        for (sentence,), (_, signs) in zip(parses, unmarked, strict=True)
    ]


def check(predictor, marked, lang="en"):
    text, signs = unmark(marked)
    found = predictor.suggest([Example(sentence, []) for sentence in next(parse([(text, 0)], lang))])
    assert [(item.start, item.end, item.label) for items in found for item in items] == signs


def adapted(lessons, lang="en"):
    model = load_predictor("signs", lang).adapt(lessons, "ours", silent)
    return load_predictor("signs", lang, Model.from_bytes(model.to_bytes()))


def variations(*patterns):
    """A dozen sentences for each pattern."""
    who = ["The porter", "My cousin", "Ilse", "Our guide"]
    what = ["mended the fence", "missed the bus", "wrote a poem"]
    return examples(pattern.format(*words) for pattern in patterns for words in itertools.product(who, what))


@pytest.fixture(scope="module")
def english():
    return load_predictor("signs", "en")


@pytest.fixture(scope="module")
def dutch():
    return load_predictor("signs", "nl")


def test_the_scheme_is_complete():
    assert len(LAYER.labels) == 44
    assert [LAYER.canonical(old) for old in ("CCV", "ssccv", "ESMAdvP")] == ["CEV", "SSEV", "ESMAdv"]
    folded = {name for name in LAYER.labels if LAYER.scored_as(name) == "SPECIAL"}
    assert folded == {"CXE", "CMX", "SSMX", "ESMX", "SPECIAL"}


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_every_example_of_the_scheme_brackets_a_sign(lang):
    for label in LAYER.labels.values():
        text, [(start, end, _)] = unmark(label.examples[lang].replace("]", "|X]"))
        tokens = tokenise(text, 0, lang)
        assert (start, end) in [sign.span(tokens) for sign in find_signs(tokens, lang)], label.name


@pytest.mark.parametrize(
    "marked",
    [
        "The wind dropped[, and|CEV] they rowed.",
        "Ravi lifted the lid [and|CMV1] tasted the soup.",
        "Nadia[,|SSMN] a florist[,|ESMN] retired.",
        "Nadia[, who|SSEV] lives in Truro[,|SSMN] Cornwall[,|ESEV] retired.",
        "Before supper[,|ESMP] Ravi wrote [that|SSEV] he hated [that|SPECIAL] song.",
        '"They left[,|ESCM]" Ravi said.',
        'Ravi asked[:|SSCM] "Is it far?"',
        "You rang[,|STQ] didn't you?",
        "The mayor [and|CMN1] her deputy quarrelled.",
        "It was a sunny [and|CLA] windy morning.",
        "We ate on the beach [and|CMP] in the hotel.",
        "Add four [or|CLQ] five eggs.",
        "Nadia[,|SSMAdv] however[,|ESMAdv] refused.",
        "Nadia[,|SSMV] wearing a scarf[,|ESMV] waved.",
        "It weighed 3,400 tonnes at 10:45 because snow fell.",
        "His salt-and-pepper beard grew.",
    ],
)
def test_plain_english_cases(english, marked):
    check(english, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "De wind ging liggen [en|CEV] wij roeiden verder.",
        "Ravi tilde het deksel op [en|CMV1] proefde de soep.",
        "Nadia[,|SSMN] een bloemiste[,|ESMN] verhuisde.",
        "De buurvrouw[, die|SSEV] in Goes woont[,|ESEV] is jarig.",
        "Ravi schreef [dat|SSEV] hij [dat|SPECIAL] lied haatte.",
        "Ik weet niet [of|SSEV] de winkel open is.",
        "Wil je koffie [of|CLN] thee?",
        "Hij heeft [maar|SPECIAL] één broer.",
        "Het dorp [waarin|SSEV] zij opgroeide is verdwenen.",
        '"Ze zijn weg"[,|ESCM] zei Ravi.',
        "Ravi zei[:|SSCM] ,,Het sneeuwt al.''",
        "Het kostte 3,50 euro omdat de prijzen stegen.",
    ],
)
def test_plain_dutch_cases(dutch, marked):
    check(dutch, marked, "nl")


@pytest.mark.parametrize(
    ("tree", "classes"),
    [
        ("cats/NOUN/0/root and/CCONJ/3/cc dogs/NOUN/1/conj", ["CLN"]),
        ("cats/NOUN/0/root and/CCONJ/4/cc a/DET/4/det dog/NOUN/1/conj", ["CMN1"]),
        ("go/VERB/0/root and/CCONJ/4/cc we/PRON/4/nsubj follow/VERB/1/conj", ["CEV"]),
        ("to/ADP/4/case and/CCONJ/3/cc from/ADP/1/conj school/NOUN/0/root", ["CLP"]),
        ("pre-/X/4/amod or/CCONJ/3/cc postwar/ADJ/1/conj art/NOUN/0/root", ["CPA"]),
        (
            "Bo/PROPN/5/nsubj ,/PUNCT/3/punct 40/NUM/1/appos ,/PUNCT/3/punct ran/VERB/0/root",
            ["SSMA", "ESMA"],
        ),
    ],
)
def test_classes_are_read_off_a_tree(tree, classes):
    tokens = [
        Token(9 * index, 9 * index + len(form), form, form, upos, head=int(head) - 1, rel=rel)
        for index, (form, upos, head, rel) in enumerate(word.split("/") for word in tree.split())
    ]
    assert [classify(Outline(tokens), sign, "en") for sign in find_signs(tokens, "en")] == classes


PIECES = [
    *",;:.\"'(-",
    "and",
    "That",
    "or",
    "die",
    "en",
    "who",
    "cats",
    "ran",
    "7",
    "😀",
    "é",
    " ",
    " ",
    " ",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(["en", "nl"]))
def test_any_text_gives_ordered_signs_with_rankings(english, dutch, text, lang):
    predictor = english if lang == "en" else dutch
    sentences = next(parse([(text, 3)], lang))
    found = predictor.suggest([Example(sentence, []) for sentence in sentences])
    items = [item for each in found for item in each]
    assert len(found) == len(sentences)
    assert all(one.end <= other.start for one, other in itertools.pairwise(items))
    for item in items:
        assert re.fullmatch(r"[,;:]|([,;:]\s*)?(and|That|or|who|die|en)", text[item.start - 3 : item.end - 3])
        labels, shares = zip(*item.suggestion.ranking, strict=True)
        assert item.label == labels[0] and len(labels) == 9 and set(labels) <= set(LAYER.labels)
        assert list(shares) == sorted(shares, reverse=True) and 0.2 < sum(shares) < 1.01


def test_a_sentence_scores_the_same_alone_as_in_a_batch(english):
    batch = examples(
        ["No signs here.", "Figs, dates and plums grow there, but nobody picks them.", "Oh, no."]
    )

    def confidences(found):
        return [item.suggestion.confidence for items in found for item in items]

    alone = [items for example in batch for items in english.suggest([example])]
    assert confidences(english.suggest(batch)) == pytest.approx(confidences(alone), abs=0.002)


def test_adapting_learns_a_label_of_ones_own_and_keeps_the_rest():
    predictor = adapted(variations("{} {} [and|VPS] sat down."))
    check(predictor, "A sailor fed the gulls [and|VPS] lit a pipe.")
    check(predictor, "Nadia[,|SSMN] a florist[,|ESMN] retired.")


def test_adapting_learns_which_signs_people_reject():
    predictor = adapted(variations("{} {} that day.", "{} swore [that|SSEV] she {}."))
    check(predictor, "A sailor noticed [that|SSEV] we had painted that boat.")


def test_adapting_learns_to_split_pairs():
    predictor = adapted(variations("{} {}[,|SPECIAL] [and|CEV] the rain stopped."))
    check(predictor, "The ship sank[,|SPECIAL] [and|CEV] the crew swam ashore.")
    check(predictor, "We thanked Nadia[, who|SSEV] blushed.")


def test_adapting_learns_to_leave_out_the_mark_of_a_pair():
    predictor = adapted(variations("{} {}, [and|CEV] the rain stopped.", "Sadly[,|ESMAdv] {} {}."))
    check(predictor, "Later[,|ESMAdv] the ship sank, [and|CEV] the crew swam ashore.")


def test_adapting_learns_further_sign_words():
    predictor = adapted(variations("{} {} [because|SSEV] it rained.", "{} {} [as well as|CMN1] the rest."))
    check(predictor, "Prices rose [because|SSEV] the crop failed.")
    check(predictor, "She owns a mill [as well as|CMN1] a farm.")


@pytest.mark.parametrize("lessons", [[], ["Nothing to mark."], ["Tea [and|CLN] cake."]])
def test_adapting_to_next_to_nothing_changes_nothing(lessons):
    check(adapted(examples(lessons)), "The wind dropped[, and|CEV] they rowed.")


def test_there_is_a_vector_for_each_item(english):
    lessons = examples(["Nadia[, who|SSEV] hums[,|ESEV] left [because|MINE] it snowed, sadly."])
    vectors = list(english.vectors([Example(each.sentence, each.items[::-1]) for each in lessons]))
    assert [vector.label for vector in vectors] == ["SSEV", "ESEV", "MINE"]
    rows = [dict(zip(english.feature_names, vector.values, strict=True)) for vector in vectors]
    assert [(row["sign"], row["word+1"]) for row in rows] == [
        (",who", "hums"),
        (",", "left"),
        ("because", "it"),
    ]


def test_the_recipe_trains_what_the_predictor_runs(monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "recipes")
    import numpy as np
    from signs_data import LABELS, targets
    from signs_training import Course, Lesson, Student, joined, scores

    lessons = variations("{} {} [and|CMV1] sat down[,|SSMAdv] sadly.")
    student = Student(Course([Lesson(each.sentence, *[targets(each, "en")] * 2) for each in lessons], "en"))
    student.learn([np.arange(len(lessons))] * 30, 0.01)
    best = scores(joined([student.arrays()]), lessons[:1], "en").argmax(axis=1)
    assert [LABELS[column] for column in best] == ["CMV1", "SSMAdv"]


def test_accuracy_on_the_english_development_set(english, corpora):
    lines = (corpora / "benchmarks" / "signs-en.jsonl").read_text("utf-8").splitlines()
    documents = [json.loads(line) for line in lines]
    right = []
    for document, sentences in zip(
        documents, parse(((each["text"], 0) for each in documents), "en"), strict=True
    ):
        found = english.suggest([Example(sentence, []) for sentence in sentences])
        ours = {item.end: LAYER.scored_as(item.label) for items in found for item in items}
        right += [ours.get(sign["end"]) == sign["label"] for sign in document["layers"]["signs"]]
    assert sum(right) / len(right) > 0.83
