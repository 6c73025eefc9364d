"""Scores from the lexicon: the mean polarity of a text's sentiment words, each with a weight."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from annotator.analysis.sentiment.reading import Numbers, Reading
from annotator.analysis.sentiment.schemes import POSITION, Scope, Tuning


def counted_rows(reading: Reading, scope: Scope) -> NDArray[np.bool_]:
    """The sentiment words and emoticons that count: an emoticon overrules the words around it."""
    rows = reading.rows
    is_emoticon, has_score = rows["is_emoticon"], rows["score"] != 0
    if scope == "off" or not is_emoticon.any():
        return np.asarray(has_score & ~is_emoticon)
    units = rows["sentence"] if scope == "sentence" else reading.paragraphs[rows["sentence"]]
    return np.asarray(np.where(np.isin(units, units[is_emoticon]), is_emoticon, has_score))


def row_weights(reading: Reading, weighting: str, tuning: Tuning) -> Numbers:
    """`weighting` is one of `WEIGHTINGS`, or "" for none. An emoticon is no part of a tree, and weighs 1."""
    rows = reading.rows
    if not weighting:
        return np.ones(len(rows))
    if weighting == POSITION:
        weights = np.maximum(0, np.cumsum(rows["is_word"]) - 1) / max(1, rows["is_word"].sum() - 1)
    else:
        scheme, method = tuning.scheme(weighting)
        weigh = cache(scheme.weight)
        weights = np.array([weigh(path, method) for path in reading.paths])[rows["segment"]]
    return np.where(rows["is_emoticon"], 1, weights)


def contributions(reading: Reading, weighting: str, tuning: Tuning, scope: Scope = "paragraph") -> Numbers:
    """What each row adds to the score. A mean, unlike the source's sum, suits one offset to all lengths."""
    counts = counted_rows(reading, scope)
    return np.asarray(
        reading.values * counts * row_weights(reading, weighting, tuning) / max(1, counts.sum())
    )


def offset(scores: Sequence[float], is_positive: Sequence[bool]) -> float:
    """Halfway between the means of the two classes. It makes up for kind words in negative texts."""
    pairs = list(zip(scores, is_positive, strict=True))
    return fmean(fmean(score for score, own in pairs if own == wanted) for wanted in (True, False))
