"""Chain scores between people, pooled over pairs, with intervals."""

from collections import Counter
from itertools import combinations

import numpy as np

from annotator.analysis.agreement.answers import Answers
from annotator.analysis.agreement.report import Estimate
from annotator.analysis.agreement.table import ENOUGH_UNITS, Floats, Integers, bootstrap, groups, ratio
from annotator.core.progress import Progress
from annotator.learning.chain_scores import ChainScores

_METRICS = ("muc", "b_cubed", "ceaf_e", "lea")
_MOST_BUNDLES = 100
"""Each costs an assignment problem for every pair of people."""
_UNMARKED, _UNREAD = -1, -2


def chain_scores(answers: Answers, progress: Progress) -> dict[str, Estimate]:
    """All of them are sums over groups of chains that share no mention with any other group."""
    documents = np.array([instance.document for instance in answers.instances])
    chains = _chains(answers)
    is_enough = len(np.unique(documents)) >= ENOUGH_UNITS
    sample = bootstrap(documents if is_enough else _tangles(chains), _MOST_BUNDLES)
    sums = np.zeros((sample.size, len(_METRICS), 2, 2))
    has_read = chains != _UNREAD
    for unit, members in groups(sample.units):
        progress("Scoring chains", unit / sample.size)
        for first, second in combinations(range(answers.people), 2):
            if len(both := members[has_read[members, first] & has_read[members, second]]):
                sums[unit] += _counts(chains[both, first], chains[both, second])
    totals = np.tensordot(np.asarray(sample.draws), sums, 1)
    found, whole = totals[..., 0], totals[..., 1]
    shares = found / np.maximum(whole, 1)
    scores = np.nan_to_num(ratio(2 * shares.prod(2), shares.sum(2)))
    scores[whole.sum(2) == 0] = np.nan
    columns = {"conll": scores[:, :3].mean(1), **dict(zip(_METRICS, scores.T, strict=True))}
    return {name: sample.estimate(values, np.arange(len(documents))) for name, values in columns.items()}


def _chains(answers: Answers) -> Integers:
    """By mention and person: a number that no other chain has."""
    numbers: dict[tuple[int, int, str], int] = {}
    chains = [
        numbers.setdefault((instance.document, person, item.parent), len(numbers))
        if item
        else (_UNMARKED if person in case.reviewers else _UNREAD)
        for instance, case in zip(answers.instances, answers.cases, strict=True)
        for person, item in enumerate(case.items)
    ]
    return np.array(chains, dtype=np.int64).reshape(-1, answers.people)


def _counts(first: Integers, second: Integers) -> Floats:
    """By metric and side: how much of it the other side has, and out of how much."""
    (ours, wanted), (theirs, offered) = _renumbered(first), _renumbered(second)
    is_shared, scores = (ours >= 0) & (theirs >= 0), ChainScores()
    shared = Counter(zip(ours[is_shared].tolist(), theirs[is_shared].tolist(), strict=True))
    scores.add_overlaps(wanted, offered, shared)
    return np.array(scores.counts(_METRICS), dtype=np.float64).reshape(-1, 2, 2)


def _renumbered(chains: Integers) -> tuple[Integers, list[int]]:
    """From 0, with their sizes. A mention that is alone counts as unmarked."""
    distinct, which, sizes = np.unique(chains, return_inverse=True, return_counts=True)
    is_chain = (distinct >= 0) & (sizes > 1)
    return np.where(is_chain, np.cumsum(is_chain) - 1, _UNMARKED)[which], sizes[is_chain].tolist()


def _tangles(chains: Integers) -> Integers:
    """For each mention, the group of those that anybody's chains connect it with."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    mentions, size = np.nonzero(chains >= 0)[0], len(chains) + chains.max() + 1
    edges = mentions, len(chains) + chains[chains >= 0]
    graph = coo_array((np.ones(len(mentions)), edges), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1][: len(chains)], dtype=np.int64)
