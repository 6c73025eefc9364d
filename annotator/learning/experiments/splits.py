"""Dividing a task's pieces so that nothing is tested on what it was learnt from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.learning.experiments.task import Indices, Piece

ENOUGH_TO_SPLIT, ENOUGH_TO_RESAMPLE = 3, 10
"""Documents. With fewer, stretches of running text take their place."""
STRETCHES = 40
_LOPSIDED = 0.8
"""A document with this share of the sentences would leave nothing to learn from when it is tested."""


class Split(NamedTuple):
    train: Indices
    test: Indices


def has_enough_documents(pieces: Sequence[Piece], enough: int = ENOUGH_TO_SPLIT) -> bool:
    sizes: dict[str, int] = {}
    for piece in pieces:
        sizes[piece.document] = sizes.get(piece.document, 0) + piece.size
    return len(sizes) >= enough and max(sizes.values()) <= _LOPSIDED * sum(sizes.values())


class Splitter:
    def __init__(self, pieces: Sequence[Piece], seed: int) -> None:
        self._pieces, self._seed = pieces, seed
        self._sizes = np.array([piece.size for piece in pieces])
        numbers: dict[str, int] = {}
        self._documents = np.array([numbers.setdefault(piece.document, len(numbers)) for piece in pieces])
        self.everything: Indices = np.arange(len(pieces))

    def size(self, members: Indices) -> int:
        return int(self._sizes[members].sum())

    def by_document(self, members: Indices, enough: int = ENOUGH_TO_SPLIT) -> bool:
        return has_enough_documents([self._pieces[member] for member in members.tolist()], enough)

    def groups(self, members: Indices, enough: int = ENOUGH_TO_SPLIT) -> Indices:
        """For each member, the number of the document or stretch that it stays together with."""
        keys = self._documents[members]
        if not self.by_document(members, enough):
            before = np.cumsum(self._sizes[members]) - self._sizes[members]
            keys = before * STRETCHES // self.size(members)
        return np.unique(keys, return_inverse=True)[1]

    def folds(self, members: Indices, wanted: int) -> list[Split]:
        """Of about equal size. There are fewer than wanted if the groups run out."""
        groups = self.groups(members)
        sizes = np.bincount(groups, self._sizes[members])
        order = np.random.default_rng(self._seed).permutation(len(sizes))
        loads, homes = np.zeros(min(wanted, len(sizes))), np.zeros(len(sizes), int)
        # The few groups that would upset the balance are placed first.
        for group in order[np.argsort(sizes[order] < sizes.sum() / len(loads), kind="stable")]:
            homes[group] = loads.argmin()
            loads[homes[group]] += sizes[group]
        return [Split(members[homes[groups] != at], members[homes[groups] == at]) for at in range(len(loads))]

    def sample(self, members: Indices, size: int) -> Indices:
        """About so many sentences, a document after another. A larger sample holds every smaller one."""
        groups = self.groups(members)
        turns = np.random.default_rng([self._seed, len(members)]).permutation(groups.max() + 1)
        ordered = members[np.argsort(turns[groups], kind="stable")]
        middles = np.cumsum(self._sizes[ordered]) - self._sizes[ordered] / 2
        return np.sort(ordered[: max(1, int(np.searchsorted(middles, size)))])

    def blend(self, sources: Sequence[Indices], size: int) -> Indices:
        """Equal shares of each source; the larger ones make up for what a small one lacks."""
        taken = []
        for left, source in zip(range(len(sources), 0, -1), sorted(sources, key=self.size), strict=True):
            taken.append(self.sample(source, round(size / left)))
            size -= self.size(taken[-1])
        return np.sort(np.concatenate(taken))
