"""Precision, recall and F1 on any shape of layer. Counts come first, so pooling is right by construction."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from annotator.core.items import Item, Place, places
from annotator.core.opinions import is_implicit, merged, polarity
from annotator.core.schema import Layer
from annotator.core.spans import Span
from annotator.learning.sentence_level import Unsaid, is_sentence_level

_Answer = tuple[str, Place, str]
"""A row of the report, a place and a label."""


@dataclass(frozen=True)
class Counts:
    right: int = 0
    gold: int = 0
    predicted: int = 0

    @property
    def precision(self) -> float | None:
        return self.right / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.right / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / (self.gold + self.predicted) if self.gold + self.predicted else None

    def as_json(self) -> dict[str, float | None]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **vars(self)}


@dataclass
class Scores:
    """An item is right if its place and label are; an argument's place includes its predicate.

    A layer of opinions has a row for each task instead, since corpora differ in what they mark. Categories,
    polarities and expressions count on the targets that both sides have, where the gold gives them.
    A category that the gold gives for a whole sentence may be that of any target in it.
    """

    layer: Layer
    _right: Counter[str] = field(default_factory=Counter)
    _gold: Counter[str] = field(default_factory=Counter)
    _predicted: Counter[str] = field(default_factory=Counter)

    def add(self, gold: Iterable[Item], predicted: Iterable[Item]) -> None:
        if self.layer.shape == "opinion":
            wanted, offered = _opinions(list(gold), list(predicted))
        else:
            wanted, offered = self._labelled(gold), self._labelled(predicted)
        for counter, found in (
            (self._right, wanted & offered),
            (self._gold, wanted),
            (self._predicted, offered),
        ):
            counter.update(row for row, _, _ in found)

    def _labelled(self, items: Iterable[Item]) -> set[_Answer]:
        labelled = set()
        for place, item in scored_places(self.layer, items):
            label = self.layer.scored_as(item.label)
            # Rolesets run into the thousands, so they share one row of the report.
            is_predicate = self.layer.shape == "predicate" and not item.parent
            labelled.add(("roleset" if is_predicate else label, place, label))
        return labelled

    def over(self, rows: Collection[str]) -> Counts:
        """The sum of these rows, whether or not the gold has them here."""
        return Counts(
            *(sum(side[row] for row in rows) for side in (self._right, self._gold, self._predicted))
        )

    @property
    def total(self) -> Counts:
        return self.over(self.by_label)

    @property
    def by_label(self) -> dict[str, Counts]:
        """Most frequent first."""
        rows = self._gold | self._predicted
        if self.layer.shape == "opinion":  # A task that the gold never marks is unknown, not wrong.
            rows = Counter({row: count for row, count in rows.items() if self._gold[row]})
        labels = sorted(rows, key=lambda label: (-self._gold[label], label))
        return {
            label: Counts(self._right[label], self._gold[label], self._predicted[label]) for label in labels
        }

    def as_json(self) -> dict[str, object]:
        return {
            **self.total.as_json(),
            "labels": {label: counts.as_json() for label, counts in self.by_label.items()},
        }


def scored_places(layer: Layer, items: Iterable[Item]) -> list[tuple[Place, Item]]:
    """A relation's are those of its two ends. One that leads out of these items is not scored."""
    placed = places(items)
    if layer.shape != "link":
        return placed
    where = {item.id: item.fragments for _, item in placed}
    return [
        ((place[0], where[item.target]) if item.target else place, item)
        for place, item in placed
        if not item.target or item.target in where
    ]


def _opinions(gold: Sequence[Item], predicted: Sequence[Item]) -> tuple[set[_Answer], set[_Answer]]:
    unsaid = Unsaid(gold)
    wanted, offered = _comparable(_tasks(unsaid.answerable(gold)), _tasks(unsaid.answerable(predicted)))
    given, found = _topics(filter(is_sentence_level, gold), unsaid), _topics(predicted, unsaid)
    for sentence in given.keys() & found.keys():
        place, ours, theirs = ((sentence,), (sentence,)), given[sentence], found[sentence]
        wanted.update(("categories", place, label) for label in ours if label)
        offered.update(("categories", place, label) for label in theirs if label and any(ours))
        for label in (label for label in ours if ours[label] and label in theirs):
            # Targets of one category may differ, and the gold has one polarity for them all.
            for answers, signs in (
                (wanted, ours[label]),
                (offered, theirs[label] & ours[label] or {"other"}),
            ):
                answers.update(("polarity", place, f"{label} {sign}") for sign in signs)
    return wanted, offered


def _topics(items: Iterable[Item], unsaid: Unsaid) -> dict[Span, dict[str, set[str]]]:
    """The polarities of each category, in the sentences that the gold gives categories for."""
    found: dict[Span, dict[str, set[str]]] = {}
    for item in items:
        if not item.parent and (sentence := unsaid.sentence_at(item.start)):
            found.setdefault(sentence, {}).setdefault(item.label, set()).update(
                {merged(polarity(item))} - {""}
            )
    return found


def _tasks(items: Iterable[Item]) -> set[_Answer]:
    """Each under its target's place. An implicit target's is a parent's, which tells it from a term."""
    by_id = {item.id: item for item in items}
    answers: set[_Answer] = set()
    for item in by_id.values():
        target = by_id.get(item.parent, item)
        place = (target.fragments, ()) if is_implicit(target) else ((), target.fragments)
        if item.parent:
            answers.add(("opinion expressions", place, str(item.fragments)))
            continue
        answers.add(("implicit targets" if is_implicit(item) else "terms", place, ""))
        labels = {"categories": item.label, "polarity": merged(polarity(item))}
        answers.update((task, place, label) for task, label in labels.items() if label)
    return answers


def _comparable(wanted: set[_Answer], offered: set[_Answer]) -> tuple[set[_Answer], set[_Answer]]:
    asked, found = {(task, place) for task, place, _ in wanted}, {place for _, place, _ in offered}
    return (
        {(task, place, label) for task, place, label in wanted if not label or place in found},
        {(task, place, label) for task, place, label in offered if not label or (task, place) in asked},
    )
