"""From scores to arguments that do not overlap, with no numbered role given twice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

import numpy as np

from annotator.core.items import Ranking
from annotator.core.sentences import Tree
from annotator.layers.roles.pairs import Edges
from annotator.layers.roles.starter import Roles
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores, rankings
from annotator.syntax.phrases import phrase, trim

_LIKELY = 0.4
"""The least probability that a word heads an argument, for it to be suggested."""
_PLAUSIBLE_ROLE, _PLAUSIBLE = 0.2, 0.24
"""The least probability of its role, and of its role and a learnt span together."""
_CROWDED = 0.1
"""If neighbours can only both stay at spans this much less likely, the weaker one goes."""
_NUMBERED = re.compile(r"Arg\d")


@dataclass(slots=True)
class Argument:
    row: int
    """The pair of its head and its predicate."""
    head: int
    label: str
    shares: Scores
    """The probability of each label."""
    share: float
    words: Sequence[int] = ()
    """Numbered, like the head, through the whole batch."""
    certainty: float = 1.0
    """The probability of its span."""


def choose(roles: Roles, rows: Codes, shares: Scores, labels: Sequence[str]) -> list[list[Argument]]:
    """The heads and roles of each predicate, in the order of the text. `shares` go with `rows`."""
    pairs, none = roles.pairs, labels.index("")
    likely = 1 - shares[:, none] >= _LIKELY
    rows, shares = rows[likely], shares[likely]
    shares[:, none] = -1
    places, columns = np.nonzero(shares >= _PLAUSIBLE_ROLE)
    order = np.argsort(-shares[places, columns], kind="stable")
    places, columns = places[order], columns[order]
    unique = [bool(_NUMBERED.fullmatch(label)) for label in labels]
    found: list[list[Argument]] = [[] for _ in pairs.predicates]
    given, taken = set(), set()
    options = (
        places,
        columns,
        rows[places],
        pairs.owner[rows[places]],
        pairs.word[rows[places]],
        shares[places, columns],
    )
    for place, column, row, owner, head, share in zip(*(each.tolist() for each in options), strict=True):
        if row not in taken and not (unique[column] and (owner, column) in given):
            taken.add(row)
            given.add((owner, column))
            found[owner].append(Argument(row, head, labels[column], shares[place], share))
    return [sorted(arguments, key=attrgetter("head")) for arguments in found]


def rank(arguments: Sequence[Argument], labels: Sequence[str]) -> list[Ranking]:
    """Each argument's likeliest roles, led by the one that it was given."""
    if not arguments:
        return []
    certainties = np.array([[argument.certainty] for argument in arguments], np.float32)
    ranked = rankings(np.stack([argument.shares for argument in arguments]) * certainties, labels)
    return [
        ranking
        if ranking[0][0] == argument.label
        else tuple(sorted(ranking, key=lambda entry: entry[0] != argument.label))
        for argument, ranking in zip(arguments, ranked, strict=True)
    ]


def learnt_spans(roles: Roles, found: Sequence[tuple[list[Argument], list[int]]]) -> None:
    """Give each argument its likeliest unbroken span, given its neighbours and its predicate's words."""
    arguments = [argument for own, _ in found for argument in own]
    if not arguments:
        return
    edges = Edges(roles.pairs, np.array([argument.row for argument in arguments]))
    shares = np.exp(roles.edges(edges)).tolist()
    sides = iter(
        shares[first : first + length]
        for first, length in zip(edges.firsts.tolist(), edges.lengths.tolist(), strict=True)
    )
    for own, predicate in found:
        reaches = [_Reach(argument, next(sides)[::-1], next(sides), predicate) for argument in own]
        while weakest := _part(reaches):
            reaches.remove(weakest)
        settled = (reach.settle() for reach in reaches)
        own[:] = [argument for argument in settled if argument.share * argument.certainty >= _PLAUSIBLE]


class _Reach:
    """The probability of each number of words that an argument has before and after its head."""

    def __init__(
        self, argument: Argument, before: list[float], after: list[float], barred: Sequence[int]
    ) -> None:
        for word in barred:
            del (before if word < argument.head else after)[abs(word - argument.head) :]
        self.argument, self.before, self.after = argument, before, after
        self.left = self.right = 0

    def settle(self) -> Argument:
        argument = self.argument
        argument.words = range(argument.head - self.left, argument.head + self.right + 1)
        argument.certainty = self.before[self.left] * self.after[self.right]
        return argument


def _part(reaches: list[_Reach]) -> _Reach | None:
    """Set the boundaries between neighbours, or name an argument for which there is no room."""
    for reach in reaches:
        reach.left, reach.right = reach.before.index(max(reach.before)), reach.after.index(max(reach.after))
    for one, other in pairwise(reaches):
        room = other.argument.head - one.argument.head
        if one.right + other.left < room:
            continue
        free = one.after[one.right] * other.before[other.left]
        share, one.right, other.left = max(
            (after * before, right, left)
            for right, after in enumerate(one.after[:room])
            for left, before in enumerate(other.before[: room - right])
        )
        if share < _CROWDED * free:
            return min(one, other, key=lambda reach: reach.argument.share)
    return None


def tree_spans(tree: Tree, first: int, arguments: list[Argument], predicate: Sequence[int]) -> None:
    """Give each argument its head's phrase, less the other arguments. The sentence starts at word `first`."""
    verb = [word - first for word in predicate]
    phrases = [(phrase(tree, argument.head - first, verb), argument) for argument in arguments]
    taken = {argument.head - first for argument in arguments}
    for members, argument in sorted(phrases, key=lambda pair: len(pair[0])):
        head = argument.head - first
        own = [word for word in members if word == head or word not in taken]
        if len(own) < len(members):
            own = trim(tree.tokens, own) or own
        taken.update(own)
        argument.words = [first + word for word in own]
