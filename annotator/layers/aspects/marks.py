"""People's targets and opinion expressions, placed on the words of a batch."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.documents import Example
from annotator.core.opinions import MERGED, POLARITIES, is_implicit, merged, polarity
from annotator.layers.aspects.features import Batch, Flags, Run, Targets, Terms, Views
from annotator.layers.aspects.network import CONTINUES, OPENS, OUTSIDE, RESUMES
from annotator.learning.codes import Codes
from annotator.learning.sentence_level import Unsaid, is_sentence_level

UNKNOWN = -1


class Aspect(NamedTuple):
    """A target under one of its categories."""

    owner: int
    """Its row among the targets."""
    category: str
    polarity: int
    expressions: list[tuple[list[int], int]]
    """The words and the polarity of each."""
    is_sentence_level: bool
    is_guess: bool = False
    """One of its sentence's categories, of which the target has one."""


def _column(name: str, among: Sequence[str]) -> int:
    return among.index(name) if name in among else UNKNOWN


def _left_open(examples: Sequence[Example]) -> Flags:
    """By sentence, whether it may have unmarked terms, and whether an unmarked implicit target."""
    kept = [[item for item in each.items if item.status != "rejected"] for each in examples]
    # The parser may have split a sentence of the file, whose categories then stand with the first part.
    rows = {id(example.sentence): row for row, example in enumerate(examples)}
    found = []
    for example, own in zip(examples, kept, strict=True):
        before = [rows[id(each)] for each in example.before if id(each) in rows]
        unsaid = Unsaid([*(item for row in before for item in kept[row]), *own])
        found.append([unsaid.is_open(example.sentence.start, implicit) for implicit in (False, True)])
    return np.array(found)


class Marks:
    def __init__(self, examples: Sequence[Example], batch: Batch) -> None:
        self._batch = batch
        self.places: dict[Run, int] = {}
        self.aspects: list[Aspect] = []
        self._open = _left_open(examples)
        for example, first in zip(examples, batch.firsts.tolist(), strict=True):
            sentence = example.sentence
            placed = [
                (item, [first + word for word in words])
                for item in example.items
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
                sign = _column(merged(polarity(item)), MERGED)
                self.aspects.append(Aspect(owner, item.label, sign, parts, is_sentence_level(item)))

    def deal_out(self, suggested: Callable[[], Sequence[Run]]) -> None:
        """Move each sentence's categories to its terms that lack one or, if none are marked, the suggested.

        Learnt of whole sentences, they would be given to terms at random.
        """
        if not any(aspect.is_sentence_level for aspect in self.aspects):
            return
        home, places, bearers = self._batch.sentence, list(self.places), defaultdict(list)
        named = {aspect.owner for aspect in self.aspects if aspect.category}
        signed = {aspect.owner for aspect in self.aspects if aspect.polarity != UNKNOWN}
        marked = [place for place, owner in self.places.items() if not place[2] and owner not in named]
        for place in (*marked, *(each for each in suggested() if self._open[home[each[0]], 0])):
            bearers[home[place[0]]].append(place)
        dealt = []
        for aspect in self.aspects:
            moves = aspect.is_sentence_level and aspect.category and not aspect.expressions
            terms = bearers[home[places[aspect.owner][0]]] if moves else []
            owners = [self.places.setdefault(place, len(self.places)) for place in terms]
            dealt += [
                aspect._replace(
                    owner=each, polarity=UNKNOWN if each in signed else aspect.polarity, is_guess=True
                )
                for each in owners
            ] or [aspect]
        self.aspects = dealt

    def targets(self) -> Targets:
        return Targets.of(self._batch, list(self.places))

    def terms(self, terms: Terms) -> Codes:
        """1, 0 or UNKNOWN for each."""
        size = len(self._batch.index)
        marked = [first * size + last for first, last, implicit in self.places if not implicit]
        is_open = self._open[self._batch.sentence[terms.first], 0]
        return np.where(is_open, UNKNOWN, np.isin(terms.first * size + terms.last, marked))

    def implicit(self) -> Codes:
        """1, 0 or UNKNOWN for each sentence."""
        places = list(self.places)
        told = (places[aspect.owner] for aspect in self.aspects if not aspect.is_sentence_level)
        marked = np.isin(self._batch.firsts, [first for first, _, implicit in told if implicit])
        return np.where(self._open[:, 1], UNKNOWN, marked)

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
