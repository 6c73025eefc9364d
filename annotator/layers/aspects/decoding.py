"""From probabilities to terms, categories and opinion expressions."""

from collections.abc import Iterator

import numpy as np

from annotator.layers.aspects.features import Terms
from annotator.layers.aspects.network import CONTINUES, OPENS, OUTSIDE, RESUMES
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores

LIKELY_TERM, LIKELY_IMPLICIT = 0.35, 0.5
_LIKELY_SECOND, _LIKELY_WORD, _POSSIBLE_WORD = 0.5, 0.45, 0.25


def likely_terms(terms: Terms, chances: Scores) -> list[int]:
    """Rows whose words do not overlap, the surest first."""
    rows, taken, chosen = np.flatnonzero(chances > LIKELY_TERM), set[int](), []
    for row in rows[np.argsort(-chances[rows], kind="stable")].tolist():
        if taken.isdisjoint(words := range(terms.first[row], terms.last[row] + 1)):
            taken.update(words)
            chosen.append(row)
    return chosen


def likely_categories(shares: Scores, several: Scores, none: int | None) -> tuple[Codes, Codes]:
    """Each target's row with its category's column, and again with a second one if that is likely."""
    best = np.argsort(-shares, axis=1, kind="stable")[:, :2]
    top = np.take_along_axis(shares, best, axis=1)
    # Two right categories split the probability, so the second must have its part of what is left.
    second = (several > _LIKELY_SECOND) & (top[:, 1] > (1 - top[:, 0]) / 2) & (best != none).all(axis=1)
    rows, ranks = np.nonzero(np.column_stack([np.ones_like(second), second]))
    return rows, best[rows, ranks]


def expressions(tags: list[list[float]]) -> Iterator[tuple[list[int], float]]:
    """The words of each opinion expression in a target's view, and the chance that they are exactly right."""
    inside = [1 - shares[OUTSIDE] for shares in tags]
    least = max(_POSSIBLE_WORD, min(_LIKELY_WORD, 0.8 * max(inside)))
    found: list[list[int]] = []
    for word, shares in enumerate(tags):
        if inside[word] < least:
            continue
        adjoins = bool(found) and found[-1][-1] == word - 1
        if (
            found
            and shares[RESUMES] + adjoins * shares[CONTINUES]
            > shares[OPENS] + (not adjoins) * shares[CONTINUES]
        ):
            found[-1].append(word)
        else:
            found.append([word])
    for words in found:
        beside = (inside[word] for word in (words[0] - 1, words[-1] + 1) if 0 <= word < len(tags))
        yield words, min(inside[word] for word in words) * (1 - min(least, max(beside, default=0)))
