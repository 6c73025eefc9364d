"""From probabilities to terms, categories and opinion expressions."""

from collections.abc import Sequence

import numpy as np

from annotator.core.items import Ranking
from annotator.core.opinions import POLARITIES
from annotator.layers.aspects.features import Terms, Views
from annotator.layers.aspects.network import CONTINUES, OPENS, OUTSIDE, RESUMES
from annotator.learning.codes import Codes, runs
from annotator.learning.linear import Scores, rankings

LIKELY_TERM, LIKELY_IMPLICIT = 0.4, 0.4
_LIKELY_SECOND, _LIKELY_WORD, _POSSIBLE_WORD = 0.5, 0.45, 0.25

Expression = tuple[list[int], Ranking]
"""Its words and its polarities."""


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


def category_rankings(shares: Scores, owners: Codes, columns: Codes, labels: Sequence[str]) -> list[Ranking]:
    """Where a target has two categories, each takes the other's share: they are no rivals."""
    own = shares[owners]
    for second in np.flatnonzero(owners[1:] == owners[:-1]) + 1:
        pair = [second - 1, second]
        own[pair, columns[pair]] += own[pair, columns[pair][::-1]]
        own[pair, columns[pair][::-1]] = 0
    return rankings(own, labels)


def expressions(tags: Scores, grades: Scores, views: Views, owners: Codes) -> list[list[Expression]]:
    """For each of `owners`, given the shares of the words in their views."""
    lengths = views.lengths[owners]
    aspect, rows = runs(views.firsts[owners], lengths)
    inside = 1 - tags[:, OUTSIDE]
    surest = np.maximum.reduceat(inside, np.cumsum(lengths) - lengths)
    chosen = np.flatnonzero(inside > np.clip(0.8 * surest, _POSSIBLE_WORD, _LIKELY_WORD)[aspect])
    found: list[list[Expression]] = [[] for _ in owners]
    if not len(chosen):
        return found
    own, adjoins = tags[chosen], np.diff(chosen, prepend=-2) == 1
    opens = own[:, OPENS] > own[:, RESUMES] + np.where(adjoins, 1, -1) * own[:, CONTINUES]
    starts = np.flatnonzero(opens | (np.diff(aspect[chosen], prepend=-1) > 0))
    sizes = np.diff(starts, append=len(chosen))
    # An expression is exactly right if its weakest word belongs to it and its neighbours do not.
    doubt = np.pad(inside, 1)
    doubt[chosen + 1] = 0
    beside = np.maximum(doubt[chosen], doubt[chosen + 2])
    chances = np.minimum.reduceat(inside[chosen], starts) * (1 - np.maximum.reduceat(beside, starts))
    ranked = rankings(np.add.reduceat(grades[chosen], starts) * (chances / sizes)[:, None], POLARITIES)
    words, homes = views.word[rows[chosen]].tolist(), aspect[chosen[starts]].tolist()
    for home, start, size, ranking in zip(homes, starts.tolist(), sizes.tolist(), ranked, strict=True):
        found[home].append((words[start : start + size], ranking))
    return found
