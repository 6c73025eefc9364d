"""People's targets and opinion expressions, placed on the words of a batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.documents import Example
from annotator.core.opinions import MERGED, POLARITIES, is_implicit, merged, polarity
from annotator.layers.aspects.features import Batch, Flags, Run, Targets, Terms, Views
from annotator.layers.aspects.network import CONTINUES, OPENS, OUTSIDE, RESUMES
from annotator.learning.codes import Codes

UNKNOWN = -1


class Aspect(NamedTuple):
    """A target under one of its categories."""

    owner: int
    """Its row among the targets."""
    category: str
    polarity: int
    expressions: list[tuple[list[int], int]]
    """The words and the polarity of each."""


def _column(name: str, among: Sequence[str]) -> int:
    return among.index(name) if name in among else UNKNOWN


class Marks:
    def __init__(self, examples: Sequence[Example], batch: Batch) -> None:
        self._batch = batch
        self.places: dict[Run, int] = {}
        self.aspects: list[Aspect] = []
        for (sentence, items), first in zip(examples, batch.firsts.tolist(), strict=True):
            placed = [
                (item, [first + word for word in words])
                for item in items
                if item.status != "rejected" and (words := sentence.indices(item.fragments))
            ]
            for item, words in placed:
                if item.parent:
                    continue
                whole = (first, first + len(sentence.tokens) - 1, True)
                place = whole if is_implicit(item) else (words[0], words[-1], False)
                parts = [
                    (own, _column(part.label, POLARITIES)) for part, own in placed if part.parent == item.id
                ]
                owner = self.places.setdefault(place, len(self.places))
                self.aspects.append(Aspect(owner, item.label, _column(merged(polarity(item)), MERGED), parts))

    def targets(self) -> Targets:
        return Targets.of(self._batch, list(self.places))

    def terms(self, terms: Terms) -> Flags:
        size = len(self._batch.index)
        marked = [first * size + last for first, last, implicit in self.places if not implicit]
        return np.isin(terms.first * size + terms.last, marked)

    def implicit(self) -> Flags:
        """By sentence."""
        return np.isin(self._batch.firsts, [first for first, _, implicit in self.places if implicit])

    def tags(self, views: Views) -> tuple[Codes, Codes]:
        """The tag and polarity of each word in each aspect's view; unknown where it has no expressions."""
        found = []
        for aspect in self.aspects:
            own = np.full((2, views.lengths[aspect.owner]), UNKNOWN)
            own[0] = OUTSIDE if aspect.expressions else UNKNOWN
            for words, grade in aspect.expressions:
                places = np.array(words) - views.lows[aspect.owner]
                tags = np.append(OPENS, np.where(np.diff(places) == 1, CONTINUES, RESUMES))
                seen = (places >= 0) & (places < own.shape[1])
                own[0, places[seen]], own[1, places[seen]] = tags[seen], grade
            found.append(own)
        tags, grades = np.concatenate(found, axis=1)
        return tags, grades
