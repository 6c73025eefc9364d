"""From scores to arguments that do not overlap, with no numbered role given twice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from annotator.core.items import Ranking
from annotator.core.sentences import Tree
from annotator.layers.roles.pairs import Edges, Pairs
from annotator.layers.roles.starter import Roles
from annotator.learning.codes import Codes, runs
from annotator.learning.linear import Scores, rankings
from annotator.syntax.phrases import phrase, trim

_LIKELY, _PLAUSIBLE_ROLE = 0.4, 0.2
"""Where the tree gives spans: the least probability that a word heads an argument, and of its role."""
_PLAUSIBLE = 0.35
"""The least probability of a predicate, a learnt span and its role together."""
_NEGLIGIBLE = 0.03
_NUMBERED = re.compile(r"Arg\d")


@dataclass(slots=True)
class Argument:
    label: str
    shares: Scores
    """The probability of each label."""
    words: Sequence[int]
    """Numbered through the whole batch. Where the tree gives the span, only the head until `tree_spans`."""


class Options(NamedTuple):
    """Stretches of words that might be arguments, each given by its first and its last pair."""

    firsts: Codes
    lasts: Codes
    shares: Scores
    """The probability of each label."""
    least: Scores
    """What a label's probability must be, for it to be suggested."""


def heads(rows: Codes, shares: Scores, none: int) -> Options:
    """The likely heads among the pairs in `rows`, with which `shares` go."""
    likely = 1 - shares[:, none] >= _LIKELY
    return Options(rows[likely], rows[likely], shares[likely], np.full(likely.sum(), _PLAUSIBLE_ROLE))


def learnt_spans(roles: Roles, rows: Codes, shares: Scores, none: int, certainty: Scores) -> Options:
    """Heads that lead to the same span add up, so doubt about a phrase's head costs it nothing.

    `certainty` is that of each predicate.
    """
    possible = 1 - shares[:, none] > _NEGLIGIBLE
    rows, shares = rows[possible], shares[possible]
    if not len(rows):
        return heads(rows, shares, none)
    edges = Edges(roles.pairs, rows)
    chances = np.exp(roles.edges(edges))
    starts, ends = (np.flatnonzero((chances > _NEGLIGIBLE) & (edges.outward == way)) for way in (-1, 1))
    head = edges.run[starts] // 2
    counts = np.bincount(edges.run[ends] // 2, minlength=len(rows))
    start, end = runs((np.cumsum(counts) - counts)[head], counts[head])
    head, start, end = head[start], starts[start], ends[end]
    size = len(roles.pairs.word)
    spans, span = np.unique(edges.pair[start] * size + edges.pair[end], return_inverse=True)
    summed = csr_array((chances[start] * chances[end], (span, head)), shape=(len(spans), len(rows))) @ shares
    summed /= np.maximum(summed.sum(axis=1) - summed[:, none], 1)[:, None]
    firsts, lasts = np.divmod(spans, size)
    return Options(firsts, lasts, summed, _PLAUSIBLE / certainty[roles.pairs.owner[firsts]])


def choose(
    pairs: Pairs, options: Sequence[Options], barred: Sequence[int], labels: Sequence[str]
) -> list[list[Argument]]:
    """Each predicate's arguments in the order of the text; the likeliest win. None holds a `barred` pair."""
    firsts, lasts, shares, least = (np.concatenate(column) for column in zip(*options, strict=True))
    shares[:, labels.index("")] = -1
    places, columns = np.nonzero(shares >= least[:, None])
    order = np.argsort(-shares[places, columns], kind="stable")
    places, columns = places[order], columns[order]
    firsts, lasts = firsts[places], lasts[places]
    unique = [bool(_NUMBERED.fullmatch(label)) for label in labels]
    found: list[list[Argument]] = [[] for _ in pairs.predicates]
    given, taken = set(), set(barred)
    ranked = (places, columns, firsts, lasts + 1, pairs.owner[firsts], pairs.word[firsts])
    for place, column, first, end, owner, word in zip(*(each.tolist() for each in ranked), strict=True):
        if taken.isdisjoint(range(first, end)) and not (unique[column] and (owner, column) in given):
            taken.update(range(first, end))
            given.add((owner, column))
            found[owner].append(Argument(labels[column], shares[place], range(word, word + end - first)))
    return [sorted(arguments, key=lambda argument: argument.words[0]) for arguments in found]


def rank(arguments: Sequence[Argument], labels: Sequence[str]) -> list[Ranking]:
    """Each argument's likeliest roles, led by the one that it was given."""
    if not arguments:
        return []
    ranked = rankings(np.stack([argument.shares for argument in arguments]), labels)
    return [
        ranking
        if ranking[0][0] == argument.label
        else tuple(sorted(ranking, key=lambda entry: entry[0] != argument.label))
        for argument, ranking in zip(arguments, ranked, strict=True)
    ]


def tree_spans(tree: Tree, first: int, arguments: list[Argument], predicate: Sequence[int]) -> None:
    """Give each argument its head's phrase, less the other arguments. The sentence starts at word `first`."""
    verb = [word - first for word in predicate]
    phrases = [(phrase(tree, argument.words[0] - first, verb), argument) for argument in arguments]
    taken = {argument.words[0] - first for argument in arguments}
    for members, argument in sorted(phrases, key=lambda pair: len(pair[0])):
        head = argument.words[0] - first
        own = [word for word in members if word == head or word not in taken]
        if len(own) < len(members):
            own = trim(tree.tokens, own) or own
        taken.update(own)
        argument.words = [first + word for word in own]
