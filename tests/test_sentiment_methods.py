"""The methods of Hogenboom (2015), on cases worked out apart from this code."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.analysis.sentiment import ranking
from annotator.analysis.sentiment.building import by_propagation
from annotator.analysis.sentiment.emoticons import find_emoticons
from annotator.analysis.sentiment.features import (
    NAMES,
    correlations,
    selected,
    structure_features,
    weighted_rows,
)
from annotator.analysis.sentiment.fitting import tune
from annotator.analysis.sentiment.learner import Learner
from annotator.analysis.sentiment.reading import read
from annotator.analysis.sentiment.schemes import ELEMENTS, FIXED, Scheme, Tuning
from annotator.analysis.sentiment.scoring import contributions, offset, row_weights
from annotator.analysis.sentiment.senses import choose_sense
from annotator.analysis.sentiment.stars import fit_boundaries, stars
from annotator.analysis.sentiment.words import Polarities, polarities
from annotator.core.items import Item
from annotator.core.lexicons import Lexicon
from annotator.core.sentences import Sentence, Token
from annotator.core.wordnets import Synset, Wordnet
from annotator.core.words import rough_words

SCORES = {"good": 0.5, "fine": 0.25, "dull": -0.75, "a": -0.5, "b": -0.75, "c": -0.25, "d": 0.5}
PIECES = [*SCORES, "not", "very", ".", ",", ":)", ":-(", "😀", "👍🏽", "cafe\u0301", "\n\n", ":"]
WORDS = Polarities("en", {}, [Lexicon({word: {"": score} for word, score in SCORES.items()})])


def reading(text, *satellites, words=WORDS):
    """A full stop ends a sentence. Each satellite is a start, an end and a relation."""
    sentences, tokens = [], []
    for start, end in rough_words(text, 0):
        if tokens and (tokens[-1].form == "." or "\n" in text[tokens[-1].end : start]):
            sentences, tokens = [*sentences, Sentence(tokens)], []
        tokens.append(Token(start, end, text[start:end]))
    items = [Item(id=str(at), fragments=(each[:2],), label=each[2]) for at, each in enumerate(satellites)]
    return read(text, [*sentences, Sentence(tokens)] if tokens else [], items, words)


def test_modifiers():
    found = reading("not very good but very dull")
    sums = dict(zip(NAMES, structure_features(found).tolist(), strict=True))
    variants = "plain", "negated", "amplified", "both"
    assert [sums[f"text: score {each}"] for each in variants] == [-0.25, -1.25, -0.3125, -1.5625]
    counts = [sums[f"text: {sign} {each}"] for each in variants[:2] for sign in ("positive", "negative")]
    assert counts == [1, 1, 0, 2]
    assert sums["top N-other: score both"] == sums["leaf N-other: score both"] == -1.5625
    assert (mean := contributions(found, "", Tuning()).sum()) == -0.78125 and stars(mean) == 2
    assert found.rows["score"] @ row_weights(found, "position", Tuning()) == pytest.approx(-0.55)


def test_the_larger_signature_settles_a_tie_of_senses():
    senses = ["cool cold temperature low", "cool stylish music", "cool calm music jazz relaxed"]
    assert choose_sense([set(each.split()) for each in senses], {"the", "music", "was", "really"}) == 2
    assert choose_sense([{"x"}, {"y"}], set()) == 0


def test_monotone_steps():
    found = fit_boundaries([-1.2, -0.6, -0.1, 0.2, 0.3, 0.6, 1.1], [1, 2, 3, 4, 3, 4, 5])
    assert found == ((-1.1, -0.5, 0.0, 0.7), 1)


@pytest.mark.parametrize(("scope", "score"), [("off", 0.375), ("sentence", -0.25 / 3), ("paragraph", -0.375)])
def test_emoticons_overrule_words(scope, score):
    found = reading("Good plot. Fine, good :-(\n\nFine.")
    assert contributions(found, "", Tuning(), scope).sum() == pytest.approx(score)


def test_an_emoticon_after_a_full_stop_overrules_the_sentence_before_it():
    assert contributions(reading("Good plot. :-( Fine."), "", Tuning(), "sentence").sum() == -0.375


def test_what_is_an_emoticon():
    text = "See 8) and (a): at 10:30, http://x.org D: nice:) :))) xD ;-) :( 👍🏽 😡 <3. (so) ): ©"
    found = [(text[start:end], score) for start, end, score in find_emoticons(text, polarities("en"))]
    positive = [(each, 1) for each in (":)", ":)))", "xD", ";-)")]
    assert found == [*positive, (":(", -1), ("👍🏽", 1), ("😡", -1), ("<3", 1)]


def test_propagation():
    links = {"A": "B", "B": "AC", "C": "BD", "D": "CE", "E": "D", "F": "G", "G": "F"}
    place, antonyms = {word: at for at, word in enumerate(links)}, {"B": "F", "F": "B"}
    synsets = [
        Synset(
            "ADJ",
            [word],
            links={"hyponym": [*map(place.get, near)], "antonym": [*map(place.get, antonyms.get(word, ""))]},
        )
        for word, near in links.items()
    ]
    wordnet = Wordnet("letters", "nl", synsets, {word: [at] for word, at in place.items()})

    def scores(steps):
        return {
            word: score for (word, _), score in by_propagation(wordnet, {"A": 1, "E": -1}, 0.9, steps).items()
        }

    assert scores(3) == pytest.approx({"A": 1, "B": 0.9, "C": 0.81, "D": -0.9, "E": -1, "F": -0.81})
    assert scores(8)["G"] == pytest.approx(-0.729)


TREE = reading(
    "a b c d", (0, 3, "S-background"), (0, 1, "S-attribution"), (4, 7, "nucleus"), (4, 5, "S-attribution")
)
SIGNED = Scheme(dict.fromkeys(ELEMENTS, 1.0) | {"S-background": -0.5, "S-attribution": -0.25}, 1.5)


@pytest.mark.parametrize(
    ("weighting", "total"),
    [
        *{
            "": -1,
            "T-I": 0.25,
            "L-I": -0.25,
            "H-I": 0.5,
            "T-II": -0.25,
            "L-II": -0.75,
            "H-II": -0.4167,
        }.items(),
        *{"T-X": 0.875, "L-X": -0.0625, "H-X": 1}.items(),
    ],
)
def test_weighting_schemes(weighting, total):
    tuning = Tuning({f"{method}-X": SIGNED for method in "TLH"})
    assert 4 * contributions(TREE, weighting, tuning).sum() == pytest.approx(total, abs=1e-4)


def test_hierarchical_weights():
    fixed = FIXED["II"]
    assert [fixed.weight(path, "H") for path in TREE.paths] == pytest.approx(
        [0.5, 0.8333, 1.1667, 1.5], abs=1e-4
    )
    assert [SIGNED.weight(path, "H") for path in TREE.paths] == pytest.approx([0.4, -0.7, -0.7, 1])
    with_root = [fixed.weight(("N-other", *path), "H") for path in TREE.paths]
    assert TREE.values @ with_root == pytest.approx(-1.0357, abs=1e-4)


def test_the_offset_and_a_tie():
    assert offset([3, 1, 2, 1, -1, 1.5], [True] * 3 + [False] * 3) == 1.25
    learner, found = Learner("en"), reading("good plot")
    labels = [learner.conclude(found, "lexicon", np.array([score]), -1.25).label for score in (1, 1.25)]
    assert labels == ["negative", "positive"]


def test_positive_ranking():
    among, query = ranking.Statistics(100, 10, Counter(term=10)), {"term": 1}
    key, top = (ranking.relevance(ranking.Passage(Counter(term=uses), 10), query, among) for uses in (1, 2))
    assert (key, top, key / top) == pytest.approx((2.8891, 3.9725, 0.7273), abs=1e-4)
    parts = [ranking.Part("N-contrast", 6, 1), ranking.Part("S-contrast", 4, 2)]
    densities = ranking.density(parts), ranking.weighted_density(parts, True)
    assert densities == pytest.approx((0.3, -0.4493), abs=1e-4)
    scores = [
        ranking.document_score(0.8, ranking.sentence_score(key / top, each, True), True) for each in densities
    ]
    assert scores == pytest.approx([0.5927, 0.2930], abs=1e-4)


def test_selection_of_features():
    features = np.array([[2] * 6, [0, 0, 1, 2, 1, 2], [1, 0, 2, 2, 0, 1]], float).T
    classes = np.array([1, 1, 1, -1, -1, -1], float)
    assert correlations(features, classes) == pytest.approx([0, -0.8165, 0], abs=1e-4)
    assert selected(features, classes).tolist() == [False, True, False]


def test_the_swarm_learns_that_a_concession_tells_the_opposite():
    texts = ["dull dull fine", "good good c", "dull dull good", "good good dull"] * 25
    readings = [reading(text, (0, 9, "S-contrast")) for text in texts]
    tuning = tune(readings, [text.startswith("dull") for text in texts], Tuning())
    for weighting in ("T-X", "L-F", "H-F"):
        sides = [
            contributions(each, weighting, tuning).sum() > tuning.offsets[weighting] for each in readings
        ]
        assert sides[:4] == [True, False, True, False]
        assert tuning.schemes[weighting].weights["S-contrast"] < FIXED["II"].weights["S-contrast"]


@given(
    st.lists(
        st.sampled_from([*SCORES, *["not", "very", ".", ",", ":)", ":-(", "😀", "👍🏽", "café"], "\n\n", ":"])
    ),
    st.sampled_from(["", " "]),
)
def test_rows_keep_their_order_and_their_shares_add_up(words, space):
    found = reading(text := space.join(words), words=polarities("en"))
    places = [place for row in found.rows for place in (row["start"], row["end"])]
    assert places == sorted(places) and all(0 <= place <= len(text) for place in places)
    assert (np.diff(found.rows["segment"]) >= 0).all()
    if not found.is_too_short:
        weights = np.random.default_rng(0).normal(size=len(NAMES))
        assert weighted_rows(found, weights).sum() == pytest.approx(
            structure_features(found) @ weights, abs=1e-4
        )
        assert all(-1 <= Learner("en").verdict(found, way).score <= 1 for way in ("learned", "structure"))
