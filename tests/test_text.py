"""Offsets, passages and tokens."""

from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from annotator.core.languages import guess_language
from annotator.core.passages import LONGEST, find_passages
from annotator.core.sentences import ROOT, Sentence, Token, find_cycle
from annotator.core.spans import gaps, intersection, union
from annotator.core.words import rough_words
from annotator.gui.annotate.layout import GAP, Units, spread
from annotator.syntax.corrections import with_head
from annotator.syntax.parser import tokenise

pieces = [
    "word",
    "Zoë",
    "cafe\u0301",
    "😀",
    "👩‍👩‍👧",
    "❤️",
    ".",
    ",",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\n\n",
    "\t",
    "- ",
]
texts = st.lists(st.sampled_from(pieces), max_size=30).map("".join)
spans = st.lists(st.tuples(st.integers(0, 40), st.integers(1, 8)).map(lambda pair: (pair[0], sum(pair))))


def points(stretches):
    return {point for start, end in stretches for point in range(start, end)}


@given(spans, spans)
def test_span_algebra_matches_sets(these, those):
    assert points(intersection(union(these), union(those))) == points(these) & points(those)
    assert points(gaps((5, 30), union(these))) == set(range(5, 30)) - points(these)


@given(texts, st.integers(0, 1000))
def test_qt_units_map_to_code_points_and_back(text, offset):
    units = Units(text, offset)
    for index in range(len(text) + 1):
        assert units.to_qt(offset + index) == len(text[:index].encode("utf-16-le")) // 2
        assert units.from_qt(units.to_qt(offset + index)) == offset + index


@given(texts, st.sampled_from([1, 200]))
def test_passages_hold_all_the_words_once(text, times):
    text *= times
    passages = find_passages(text)
    assert "".join("".join(text[start:end].split()) for start, end in passages) == "".join(text.split())
    assert all(0 < end - start <= LONGEST for start, end in passages)


@given(texts)
def test_tokens_slice_the_text_and_never_split_a_letter(text):
    letters = {letter.start() for letter in regex.finditer(r"\X", text)} | {len(text)}
    tokens = tokenise(text, 7, "nl")
    assert "".join(token.form for token in tokens) == "".join(text.split())
    assert all(text[token.start - 7 : token.end - 7] == token.form for token in tokens)
    assert {edge - 7 for token in tokens for edge in (token.start, token.end)} <= letters
    assert {edge for word in rough_words(text, 0) for edge in word} <= letters


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The tide came in over the\nFlats and we went to see Mr.\nOakes about a boat.", 1),
        ("One line.\r\nAnother line.\nA third.", 3),
        ("Shopping:\n- eggs\n- flour", 3),
        ("A heading\n" + "A long paragraph that was never wrapped. " * 4, 2),
        ("first half\n\nsecond half", 2),
    ],
)
def test_line_breaks_end_a_paragraph_only_where_a_reader_would_say_so(text, count):
    assert len(find_passages(text)) == count


def test_the_language_is_guessed_from_a_short_sentence():
    assert [guess_language(text) for text in ("De hond slaapt.", "The dog sleeps.", "12")] == [
        "nl",
        "en",
        "en",
    ]


@given(st.lists(st.tuples(st.floats(0, 600), st.integers(10, 50)), max_size=10).map(sorted))
def test_labels_are_spread_apart_within_the_line(labels):
    widths = [width for _, width in labels]
    boxes = list(zip(spread([centre for centre, _ in labels], widths, 0, 600), widths, strict=True))
    assert all(x + width + GAP <= following + 1e-6 for (x, width), (following, _) in pairwise(boxes))
    assert all(x >= 0 and x + width <= 600 + 1e-6 for x, width in boxes)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(ROOT, 5)), max_size=8))
def test_any_corrections_leave_one_tree(moves):
    sentence = Sentence(
        [Token(index, index + 1, "w", head=index - 1, rel="obj" if index else "root") for index in range(6)]
    )
    for word, head in moves:
        sentence = with_head(sentence, word, head)
        assert head == word or sentence.tokens[word].head == head
        assert find_cycle(sentence.tokens) is None
        assert [token.head == ROOT for token in sentence.tokens] == [
            token.rel == "root" for token in sentence.tokens
        ]
        assert sum(token.head == ROOT for token in sentence.tokens) == 1
