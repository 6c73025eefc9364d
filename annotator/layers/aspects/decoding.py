"""From probabilities to terms, categories and opinion expressions."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.items import Ranking
from annotator.core.opinions import MERGED, POLARITIES, merged
from annotator.layers.aspects.features import Run, Terms, Views
from annotator.layers.aspects.network import CONTINUES, OPENS, OUTSIDE, RESUMES
from annotator.layers.aspects.reading import Reading
from annotator.learning.linear import Scores, rankings

LIKELY_TERM, LIKELY_RETRAINED_TERM, LIKELY_IMPLICIT = 0.43, 0.35, 0.4
_LIKELY_OF_TWO, _LIKELY_THIRD, _PLAINLY = 0.2, 0.5, 8
"""Every sentence of MAMS has two terms. This counts only for a sentence that is plainly of that kind."""
POSSIBLE_SECOND = 0.15
_LIKELY_WORD, _POSSIBLE_WORD = 0.45, 0.25

Expression = tuple[list[int], Ranking]
"""Its words and its polarities."""


class Verdict(NamedTuple):
    """On a target under one category."""

    categories: Ranking
    polarities: Ranking
    expressions: list[Expression]


def likely_terms(terms: Terms, chances: Scores, least: float) -> list[int]:
    """Rows whose words do not overlap, the surest first."""
    rows, taken, chosen = np.flatnonzero(chances > least), set[int](), []
    for row in rows[np.argsort(-chances[rows], kind="stable")].tolist():
        if taken.isdisjoint(words := range(terms.first[row], terms.last[row] + 1)):
            taken.update(words)
            chosen.append(row)
    return chosen


def starter_terms(reading: Reading, terms: Terms) -> dict[Run, float]:
    """Those that the starter suggests, each with its probability."""
    chances, homes = reading.terms(terms).shares[:, 1], reading.batch.sentence[terms.first]
    chosen, ranks = [], Counter[int]()
    for row in likely_terms(terms, chances, _LIKELY_OF_TWO):
        ranks[home := homes[row]] += 1
        least = _LIKELY_OF_TWO if ranks[home] <= 2 else _LIKELY_THIRD
        if chances[row] > LIKELY_TERM + reading.mentions[home] ** _PLAINLY * (least - LIKELY_TERM):
            chosen.append(row)
    return placed(terms, chances, chosen)


def placed(terms: Terms, chances: Scores, rows: Sequence[int]) -> dict[Run, float]:
    return {(int(terms.first[row]), int(terms.last[row]), False): float(chances[row]) for row in rows}


def expressions(tags: Scores, grades: Scores, views: Views) -> list[list[Expression]]:
    """For each target, given the shares of the words in its view."""
    owner, inside = views.owner, 1 - tags[:, OUTSIDE]
    surest = np.maximum.reduceat(inside, views.firsts)
    chosen = np.flatnonzero(inside > np.clip(0.8 * surest, _POSSIBLE_WORD, _LIKELY_WORD)[owner])
    found: list[list[Expression]] = [[] for _ in views.firsts]
    if not len(chosen):
        return found
    own, adjoins = tags[chosen], np.diff(chosen, prepend=-2) == 1
    opens = own[:, OPENS] > own[:, RESUMES] + np.where(adjoins, 1, -1) * own[:, CONTINUES]
    starts = np.flatnonzero(opens | (np.diff(owner[chosen], prepend=-1) > 0))
    sizes = np.diff(starts, append=len(chosen))
    # An expression is exactly right if its weakest word belongs to it and its neighbours do not.
    doubt = np.pad(inside, 1)
    doubt[chosen + 1] = 0
    beside = np.maximum(doubt[chosen], doubt[chosen + 2])
    chances = np.minimum.reduceat(inside[chosen], starts) * (1 - np.maximum.reduceat(beside, starts))
    ranked = rankings(np.add.reduceat(grades[chosen], starts) * (chances / sizes)[:, None], POLARITIES)
    words, homes = views.word[chosen].tolist(), owner[chosen[starts]].tolist()
    for home, start, size, ranking in zip(homes, starts.tolist(), sizes.tolist(), ranked, strict=True):
        found[home].append((words[start : start + size], ranking))
    return found


def divided(own: Sequence[Expression], categories: Sequence[Ranking]) -> list[Verdict]:
    """A verdict for each category that a target's expressions speak of, with their polarity."""
    groups: dict[str, tuple[Ranking, list[Expression]]] = {}
    for expression, ranking in zip(own, categories, strict=True):
        groups.setdefault(ranking[0][0], (ranking, []))[1].append(expression)
    verdicts = []
    for ranking, members in groups.values():
        votes = np.full((1, len(MERGED)), 0.01, np.float32)
        for name, share in (each for _, grades in members for each in grades):
            votes[0, MERGED.index(merged(name))] += share
        verdicts.append(Verdict(ranking, rankings(votes / votes.sum(), MERGED)[0], members))
    return verdicts
