"""Why a text got its verdicts: every word's and every sentence's share in each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.analysis.sentiment.learner import Learner
from annotator.analysis.sentiment.modifiers import NEGATORS
from annotator.analysis.sentiment.reading import Numbers, Reading
from annotator.analysis.sentiment.results import WAYS, Mark, Options, Reason, Segment, Sentiment, Statement
from annotator.analysis.sentiment.scoring import counted_rows, row_weights
from annotator.core.documents import Document
from annotator.core.spans import Span
from annotator.core.words import spelling

_REASONS, _LOOK_BACK = 5, 4
_NOTABLE = 0.4
"""Outside the lexicon, a word is marked if its share is this part of that of the weightiest words."""


def explain(document: Document, learner: Learner, options: Options, *, in_detail: bool = True) -> Sentiment:
    """`document` has its sentences and its discourse layer."""
    if (reading := learner.describe(document, document.sentences, document.layers)) is None:
        return Sentiment(document.id, {})
    found = {way: learner.shares(reading, way, options) for way in WAYS}
    verdicts = {way: learner.conclude(reading, way, *found[way]) for way in WAYS}
    if not in_detail:
        return Sentiment(document.id, verdicts)
    shares = [each for each, _ in found.values()]
    rows, sizes = reading.rows, abs(shares[0])
    is_marked = (rows["score"] != 0) | (rows["is_word"] & (sizes > _NOTABLE * np.quantile(sizes, 0.995)))
    reasons = {way: _reasons(document.text, reading, found[way][0] * is_marked) for way in WAYS}
    spans = [sentence.span for sentence in document.sentences]
    weights = row_weights(reading, options.weighting, learner.tuning(reading))
    statements = _statements(reading, spans, shares, weights)
    is_overruled = (rows["score"] != 0) & ~counted_rows(reading, options.emoticons)
    columns = rows["start"], rows["end"], _rounded(rows["score"]), _rounded(reading.modifiers)
    lists = (each[is_marked].tolist() for each in (*columns, is_overruled, _rounded(shares[0])))
    places = np.searchsorted([start for start, _ in spans], rows["start"][is_marked], "right") - 1
    for place, mark in zip(places.tolist(), map(Mark, *lists), strict=True):
        statements[place].marks.append(mark)
    return Sentiment(document.id, verdicts, reasons, statements)


def _rounded(numbers: NDArray[Any]) -> Numbers:
    return numbers.astype(float).round(6)


def _statements(
    reading: Reading, spans: Sequence[Span], shares: Sequence[Numbers], weights: Numbers
) -> list[Statement]:
    rows = reading.rows
    sums = (_rounded(np.bincount(rows["sentence"], each, len(spans))).tolist() for each in shares)
    statements = [
        Statement(*span, own, [], []) for span, own in zip(spans, zip(*sums, strict=True), strict=True)
    ]
    words, weights = rows[~rows["is_emoticon"]], weights[~rows["is_emoticon"]]
    firsts = np.flatnonzero(np.diff(words["segment"], prepend=-1))
    lasts = np.flatnonzero(np.diff(words["segment"], append=-1))
    means = (weights[firsts] + weights[lasts]) / 2
    columns = (words[name][firsts] for name in ("sentence", "segment", "start"))
    for sentence, segment, start, end, weight in zip(
        *(each.tolist() for each in (*columns, words["end"][lasts], means.round(3))), strict=True
    ):
        statements[sentence].segments.append(Segment(start, end, reading.paths[segment][-1], weight))
    return statements


def _reasons(text: str, reading: Reading, shares: Numbers) -> list[Reason]:
    rows, chosen = reading.rows, np.flatnonzero(shares)
    chosen = chosen[np.argsort(-abs(shares[chosen]), kind="stable")]
    keys = rows["code"][chosen].astype(np.int64) * 2 + rows["negated"][chosen]
    _, firsts, places, uses = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    sums = np.bincount(places, shares[chosen])
    order = np.argsort(-sums).tolist()
    best = [at for at in order[:_REASONS] if sums[at] > 0] + [at for at in order[-_REASONS:] if sums[at] < 0]
    return [
        Reason(_quoted(text, reading, row), round(float(sums[at]), 4), int(uses[at]), int(rows["start"][row]))
        for at, row in zip(best, chosen[firsts[best]].tolist(), strict=True)
    ]


def _quoted(text: str, reading: Reading, row: int) -> str:
    """A negated word comes with its negator."""
    rows, first, last = reading.rows, row, row
    if rows["negated"][row]:
        near = (
            *range(row - 1, max(-1, row - 2 * _LOOK_BACK), -1),
            *range(row + 1, min(len(rows), row + _LOOK_BACK)),
        )
        negators = (
            at for at in near if spelling(text[rows["start"][at] : rows["end"][at]]) in NEGATORS[reading.lang]
        )
        first, last = sorted((row, next(negators, row)))
        first -= (
            first > 0
            and first < row
            and rows["end"][first - 1] == rows["start"][first]
            and rows["is_word"][first - 1]
        )
    return " ".join(text[rows["start"][first] : rows["end"][last]].split())
