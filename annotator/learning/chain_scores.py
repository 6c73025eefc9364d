"""Coreference metrics, as the reference scorer computes them (Pradhan et al. 2014), and LEA."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from math import comb, prod
from statistics import fmean
from typing import NamedTuple

Clusters = Iterable[Iterable[Hashable]]
Overlaps = Mapping[tuple[int, int], float]
"""By the numbers of two chains, one from each side. Only chains that share a mention are listed."""
METRICS = ("muc", "b_cubed", "ceaf_m", "ceaf_e", "blanc", "lea", "mentions")
_CONLL = ("muc", "b_cubed", "ceaf_e")
_MOST_CELLS = 1_000_000


class Score(NamedTuple):
    precision: float | None
    recall: float | None
    f1: float | None

    def as_json(self) -> dict[str, float | None]:
        return self._asdict()


@dataclass
class _Side:
    """By metric, how much one side holds and how much of that the other side has."""

    found: dict[str, float] = field(default_factory=dict)
    whole: Counter[str] = field(default_factory=Counter)

    def add(self, sizes: list[int], others: list[int], shared: Mapping[tuple[int, int], int]) -> None:
        mentions, both = sum(sizes), sum(shared.values())
        links = sum(comb(size, 2) for size in sizes)
        self.count("mentions", both, mentions)
        self.count("muc", both - len(shared), mentions - len(sizes))
        self.count("b_cubed", sum(count**2 / sizes[own] for (own, _), count in shared.items()), mentions)
        # In LEA a singleton has one link, to itself, which only another singleton can share.
        resolved = (
            count * (count - 1) / (sizes[own] - 1) if sizes[own] > 1 else others[other] == 1
            for (own, other), count in shared.items()
        )
        self.count("lea", sum(resolved), mentions)
        joined = sum(comb(count, 2) for count in shared.values())
        self.count("links", joined, links)
        rows, columns = [0] * len(sizes), [0] * len(others)
        for (own, other), count in shared.items():
            rows[own] += count
            columns[other] += count
        joined_by_either = sum(comb(count, 2) for count in rows + columns) - joined
        self.count("non_links", comb(both, 2) - joined_by_either, comb(mentions, 2) - links)

    def count(self, metric: str, found: float, whole: int) -> None:
        self.found[metric] = self.found.get(metric, 0) + found
        self.whole[metric] += whole

    def share(self, metric: str) -> float | None:
        """Mentions without any link score 0 on links, as they do in the reference scorer."""
        return self.found[metric] / (self.whole[metric] or 1) if self.whole["mentions"] else None


class ChainScores:
    """Counts are pooled over documents. A mention that is in two chains counts in the first."""

    def __init__(self, singletons: bool = False) -> None:
        self.singletons = singletons
        self._gold, self._predicted = _Side(), _Side()

    def add(self, gold: Clusters, predicted: Clusters) -> None:
        keys, responses = self._distinct(gold), self._distinct(predicted)
        home = {mention: number for number, chain in enumerate(responses) for mention in chain}
        shared = Counter(
            (number, home[mention])
            for number, chain in enumerate(keys)
            for mention in chain
            if mention in home
        )
        self.add_overlaps([len(chain) for chain in keys], [len(chain) for chain in responses], shared)

    def add_overlaps(
        self, wanted: list[int], offered: list[int], shared: Mapping[tuple[int, int], int]
    ) -> None:
        """From the sizes of each side's chains, and how many mentions two of them share."""
        self._gold.add(wanted, offered, shared)
        self._predicted.add(offered, wanted, {(other, own): count for (own, other), count in shared.items()})
        by_mentions = _best_alignment(shared)
        by_entities = _best_alignment(
            {
                (own, other): 2 * count / (wanted[own] + offered[other])
                for (own, other), count in shared.items()
            }
        )
        for side, sizes in ((self._gold, wanted), (self._predicted, offered)):
            side.count("ceaf_m", by_mentions, sum(sizes))
            side.count("ceaf_e", by_entities, len(sizes))

    def _distinct(self, clusters: Clusters) -> list[list[Hashable]]:
        seen: set[Hashable] = set()
        chains = []
        for cluster in clusters:
            chains.append([mention for mention in dict.fromkeys(cluster) if mention not in seen])
            seen.update(chains[-1])
        return [chain for chain in chains if len(chain) > (0 if self.singletons else 1)]

    @property
    def by_metric(self) -> dict[str, Score]:
        """Recall is None without gold mentions, precision without predicted ones, and F1 without both."""
        return {name: self._blanc() if name == "blanc" else self._score(name) for name in METRICS}

    @property
    def conll(self) -> float | None:
        return _mean(self._score(name).f1 for name in _CONLL)

    @property
    def conll_counts(self) -> list[list[float]]:
        return self.counts(_CONLL)

    def counts(self, metrics: Iterable[str]) -> list[list[float]]:
        """For each metric, what is found and the whole: of the predicted, then of the gold."""
        sides = self._predicted, self._gold
        return [[each for side in sides for each in (side.found[name], side.whole[name])] for name in metrics]

    def as_json(self) -> dict[str, object]:
        metrics = {name: score.as_json() for name, score in self.by_metric.items()}
        return {"conll": self.conll, "singletons": self.singletons, **metrics}

    def _score(self, metric: str) -> Score:
        precision, recall = self._predicted.share(metric), self._gold.share(metric)
        if precision is None and recall is None:
            return Score(None, None, None)
        f1 = 2 * precision * recall / (precision + recall) if precision and recall else 0.0
        return Score(precision, recall, f1)

    def _blanc(self) -> Score:
        """The mean over those kinds of pair that the gold side has (Luo et al. 2014)."""
        kinds = ("links", "non_links")
        scores = [self._score(kind) for kind in [kind for kind in kinds if self._gold.whole[kind]] or kinds]
        return Score(*map(_mean, zip(*scores, strict=True)))


def _mean(shares: Iterable[float | None]) -> float | None:
    known = [share for share in shares if share is not None]
    return fmean(known) if known else None


def _best_alignment(overlaps: Overlaps) -> float:
    """The greatest sum of overlaps that uses no chain twice.

    A novel's chains make too large a matrix, and go into a linear program, whose optimum is a matching.
    """
    sides = list(zip(*overlaps, strict=True))
    if all(len(set(side)) == len(overlaps) for side in sides):
        return sum(overlaps.values())
    import numpy as np
    from scipy.optimize import linear_sum_assignment, linprog
    from scipy.sparse import coo_array

    if prod(shape := [max(side) + 1 for side in sides]) <= _MOST_CELLS:
        matrix = np.zeros(shape)
        matrix[sides[0], sides[1]] = list(overlaps.values())
        return float(matrix[linear_sum_assignment(matrix, maximize=True)].sum())
    rows = [2 * chain + side for pair in overlaps for side, chain in enumerate(pair)]
    uses = coo_array(([1] * len(rows), (rows, [place // 2 for place in range(len(rows))])))
    weights = list(overlaps.values())
    best = linprog([-weight for weight in weights], uses, [1] * uses.shape[0], method="highs-ds")
    return sum(weight for weight, taken in zip(weights, best.x, strict=True) if taken > 0.5)
