"""From judgements to pairs and scores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_matrix, diags
from scipy.sparse.linalg import cg

from annotator.core.errors import AnnotatorError
from annotator.core.people import GOLD
from annotator.store.assessments import SCALE, Comparison, batches_of, comparisons
from annotator.store.project import Project
from annotator.store.verdicts import score_of, verdicts_by_person

Pairs = dict[tuple[str, str], int]
"""By two uids, the lower first, by how much the first text is easier: one of the five answers."""
_PARTNERS = 104
"""In a larger batch a text is paired with so many others, as many as in the source, and not with all."""
_PLACE = 5
"""A place on the scale is worth so many pairs, whose five answers are coarse."""
_PULL = 0.01
"""Towards the middle of the scale, for texts that no placed text is connected with."""


class Placement(NamedTuple):
    person: str
    document: str
    score: float
    batches: dict[str, float]
    note: str


class Shares(NamedTuple):
    """Of the pairs that a text is in."""

    easier: float
    equal: float
    harder: float


class Judgements(NamedTuple):
    placements: list[Placement]
    comparisons: list[Comparison]

    def by(self, people: Iterable[str]) -> "Judgements":
        wanted = set(people)
        return Judgements(
            [each for each in self.placements if each.person in wanted],
            [each for each in self.comparisons if each.person in wanted],
        )

    @property
    def people(self) -> list[str]:
        return sorted(
            {each.person for each in self.placements} | {each.person for each in self.comparisons},
            key=str.casefold,
        )


def gather(project: Project) -> Judgements:
    """Judgements are opinions, so what the gold holds is a copy of someone's, and does not count again."""
    placements = []
    for uid, by_person in verdicts_by_person(project, SCALE).items():
        for person, item in by_person.items():
            if not 0 <= (score := score_of(item) or 0) <= 100:
                entry = project.entry(uid)
                raise AnnotatorError(
                    f"{person} gave {entry.name if entry else uid!r} a readability of {score:g}. Scores run "
                    "from 0 (easy) to 100 (hard): rescale them, and import them again."
                )
            if person != GOLD or len(by_person) == 1:
                placements.append(Placement(person, uid, score, batches_of(item), item.note))
    return Judgements(placements, [each for each in comparisons(project) if each.person != GOLD])


def snapped(value: float) -> int:
    """The nearest of the five answers; halfway goes towards 0."""
    size = 100 if abs(value) > 75 else 50 if abs(value) > 25 else 0
    return size if value > 0 else -size


def _batch_pairs(scores: Mapping[str, float]) -> Iterator[tuple[str, str]]:
    uids = sorted(scores)  # They are hashes, so neighbours are a random draw.
    if len(uids) <= _PARTNERS + 1:
        yield from combinations(uids, 2)
        return
    for step in range(1, _PARTNERS // 2 + 1):
        yield from zip(uids, uids[step:], strict=False)
        yield from zip(uids[:step], uids[-step:], strict=True)


def pooled_pairs(judgements: Judgements) -> Pairs:
    """Every two texts of a batch make a pair too. The answers for a pair are averaged."""
    batches: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for each in judgements.placements:
        for batch, score in each.batches.items():
            batches[each.person, batch][each.document] = score
    answers: dict[tuple[str, str], list[float]] = defaultdict(list)
    for scores in batches.values():
        for left, right in _batch_pairs(scores):
            answers[left, right].append(snapped(scores[right] - scores[left]))
    for _, left, right, easier in judgements.comparisons:
        answers[left, right].append(easier)
    return {pair: snapped(sum(given) / len(given)) for pair, given in answers.items()}


def shares(pairs: Pairs) -> dict[str, Shares]:
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for (left, right), easier in pairs.items():
        side = (easier < 0) - (easier > 0)
        counts[left][1 + side] += 1
        counts[right][1 - side] += 1
    return {uid: Shares(*(count / sum(own) for count in own)) for uid, own in counts.items()}


def consensus(judgements: Judgements) -> dict[str, float]:
    """The scores that lie nearest, by least squares, to all places and to the gap in every compared pair.

    Unlike the share of pairs in which a text was harder, this allows for whom it happened to meet.
    """
    placed: dict[str, list[float]] = defaultdict(list)
    for each in judgements.placements:
        placed[each.document].append(each.score)
    scores = {uid: fmean(given) for uid, given in placed.items()}
    return scores | _fitted(placed, judgements.comparisons) if judgements.comparisons else scores


def _fitted(placed: Mapping[str, list[float]], compared: Sequence[Comparison]) -> dict[str, float]:
    uids = sorted({uid for each in compared for uid in (each.left, each.right)})
    number = {uid: at for at, uid in enumerate(uids)}
    columns = [number[uid] for each in compared for uid in (each.left, each.right)]
    gaps = coo_matrix(([-1.0, 1.0] * len(compared), (np.arange(len(columns)) // 2, columns))).tocsr()
    weights = np.array([_PLACE * len(placed.get(uid, ())) or _PULL for uid in uids], float)
    anchors = np.array([fmean(placed.get(uid) or [50]) for uid in uids])
    wanted = gaps.T @ np.array([each.easier for each in compared], float) + weights * anchors
    scores, _ = cg(gaps.T @ gaps + diags(weights), wanted, anchors, rtol=1e-9)
    return dict(zip(uids, np.clip(scores, 0, 100).tolist(), strict=True))
