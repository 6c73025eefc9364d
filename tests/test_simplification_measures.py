import runpy

import pytest
from test_simplification import analysed, run

from annotator.analysis.readability.counts import Counts, count, syllables
from annotator.analysis.readability.formulas import flesch_douma, grade_level, idea_density
from annotator.analysis.simplification.measures import (
    before_and_after,
    levenshtein_f1,
    rule_accuracy,
    sari,
    similarity,
)

ORIGINAL = "Anna cooked, Peter cleaned, and Sam rested."
SPLIT = ["Anna cooked.", "Peter cleaned.", "Sam rested."]
HALF = ["Anna cooked.", "Peter cleaned, and Sam rested."]


def test_a_missing_stop_in_a_short_sentence_is_no_match():
    assert similarity("The door was open.", "The door was open") == pytest.approx(1 - 1 / 18)
    assert levenshtein_f1([(["The door was open"], ["The door was open."])]).f1 == 0


def test_levenshtein_f1():
    assert levenshtein_f1([(HALF, SPLIT)]) == pytest.approx((0.5, 1 / 3, 0.4))
    assert levenshtein_f1([(SPLIT[:1] * 2, SPLIT[:1])]).precision == 0.5
    assert levenshtein_f1([]) == (0, 0, 0)


def test_sari_ranks_outputs():
    scores = [sari([(ORIGINAL, " ".join(output), [" ".join(SPLIT)])]) for output in ([ORIGINAL], HALF, SPLIT)]
    assert scores == sorted(set(scores))
    assert scores[-1] > 80
    assert sari([]) == 0


def test_sari_is_that_of_the_scoring_script(corpora):
    references, output = [" ".join(SPLIT), "Anna cooked and Peter cleaned. Sam rested, too."], " ".join(HALF)
    document = {"text": ORIGINAL, "meta": {"references": references}}
    theirs = runpy.run_path(str(corpora / "score.py"))["simplification"](
        [(document, [], [{"start": 0, "end": len(ORIGINAL), "sentences": HALF}])]
    )
    assert sari([(ORIGINAL, output, references)]) == pytest.approx(theirs["sari"], abs=0.01)


def test_a_step_is_right_if_its_sentences_were_kept():
    result = run(ORIGINAL)
    assert [rule_accuracy([(result, reviewed)])["compound"] for reviewed in (SPLIT, HALF, [ORIGINAL])] == [
        (2, 2),
        (1, 2),
        (0, 2),
    ]


def test_grade_and_density():
    text = "The big cat sat on the wall."
    counts, _ = before_and_after(analysed(text)[0], run(text), "en")
    assert idea_density(counts) == pytest.approx(3 / 7)
    assert grade_level(counts, "en") == pytest.approx(-1.06)
    assert grade_level(Counts(), "nl") is idea_density(Counts()) is None


def test_counts_before_and_after_follow_a_persons_wording():
    before, after = before_and_after(analysed(ORIGINAL)[0], run(ORIGINAL), "en")
    _, edited = before_and_after(analysed(ORIGINAL)[0], run(ORIGINAL), "en", HALF)
    assert [(each.sentences, each.words, each.ideas) for each in (before, after, edited)] == [
        (1, 7, 4),
        (3, 6, 3),
        (2, 7, 4),
    ]
    assert grade_level(after, "en") < grade_level(before, "en")


def test_dutch_grades_follow_flesch_douma():
    counts = count([[(word, "X") for word in ("De", "bakker", "woont", "in", "Gent", ".")]], "nl")
    assert flesch_douma(counts) == pytest.approx(207 - 0.93 * 5 - 77 * 6 / 5)
    grades = [grade_level(Counts(1, 20, size), "nl") for size in range(20, 60, 4)]
    assert grades == sorted(set(grades))


@pytest.mark.parametrize(
    ("lang", "listing"),
    [
        ("en", "the make walked ma-ny ta-ble want-ed hous-es syl-la-ble"),
        ("nl", "huis mooi-e i-dee-ën ge-meen-te the-a-ter"),
    ],
)
def test_syllables(lang, listing):
    assert {word: syllables(word.replace("-", ""), lang) for word in listing.split()} == {
        word: word.count("-") + 1 for word in listing.split()
    }
