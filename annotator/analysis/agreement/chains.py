"""Chain scores between people, pooled over pairs, with intervals."""

from itertools import combinations

import numpy as np

from annotator.analysis.agreement.answers import Answers
from annotator.analysis.agreement.report import Estimate
from annotator.analysis.agreement.table import ENOUGH_UNITS, Floats, Integers, bootstrap, groups, ratio
from annotator.core.progress import Progress
from annotator.learning.chain_scores import ChainScores

_METRICS = ("muc", "b_cubed", "ceaf_e", "lea")
_MOST_BUNDLES = 100
"""Each costs a linear program for every pair of people."""


def chain_scores(answers: Answers, progress: Progress) -> dict[str, Estimate]:
    """All of them are sums over groups of chains that share no mention with any other group."""
    documents = np.array([instance.document for instance in answers.instances])
    is_enough = len(np.unique(documents)) >= ENOUGH_UNITS
    sample = bootstrap(documents if is_enough else _tangles(answers), _MOST_BUNDLES)
    sums = np.zeros((sample.size, len(_METRICS), 2, 2))
    for unit, members in groups(sample.units):
        progress("Scoring chains", unit / sample.size)
        chains: dict[tuple[int, ...], tuple[dict[object, list[int]], ...]] = {}
        for number in members.tolist():
            case, document = answers.cases[number], answers.instances[number].document
            for pair in combinations(case.reviewers, 2):
                for person, side in zip(pair, chains.setdefault(pair, ({}, {})), strict=True):
                    if item := case.items[person]:
                        side.setdefault((document, item.parent), []).append(number)
        for sides in chains.values():
            sums[unit] += _counts(*([chain for chain in side.values() if len(chain) > 1] for side in sides))
    totals = np.tensordot(np.asarray(sample.draws), sums, 1)
    found, whole = totals[..., 0], totals[..., 1]
    shares = found / np.maximum(whole, 1)
    scores = np.nan_to_num(ratio(2 * shares.prod(2), shares.sum(2)))
    scores[whole.sum(2) == 0] = np.nan
    columns = {"conll": scores[:, :3].mean(1), **dict(zip(_METRICS, scores.T, strict=True))}
    return {name: sample.estimate(values, np.arange(len(documents))) for name, values in columns.items()}


def _counts(first: list[list[int]], second: list[list[int]]) -> Floats:
    """By metric and side: how much of it the other side has, and out of how much."""
    scores = ChainScores()
    scores.add(first, second)
    by_metric, counts = scores.by_metric, np.zeros((len(_METRICS), 2, 2))
    for side, chains in enumerate((second, first)):  # Precision comes before recall.
        mentions = sum(map(len, chains))
        wholes = mentions - len(chains), mentions, len(chains), mentions
        for number, (metric, whole) in enumerate(zip(_METRICS, wholes, strict=True)):
            counts[number, side] = (by_metric[metric][side] or 0) * whole, whole
    return counts


def _tangles(answers: Answers) -> Integers:
    """For each mention, the group of those that anybody's chains connect it with."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    firsts: dict[tuple[int, int, str], int] = {}
    edges = [
        (number, firsts.setdefault((instance.document, person, item.parent), number))
        for number, (instance, case) in enumerate(zip(answers.instances, answers.cases, strict=True))
        for person, item in enumerate(case.items)
        if item
    ]
    graph = coo_array((np.ones(len(edges)), tuple(np.array(edges).T)), shape=(len(answers.cases),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)
