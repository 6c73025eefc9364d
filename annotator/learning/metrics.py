"""Precision, recall and F1 on any shape of layer. Counts come first, so pooling is right by construction."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotator.core.items import Item, Place, places
from annotator.core.schema import Layer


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
    """An item is right if its place and label are; an argument's place includes its predicate."""

    layer: Layer
    _right: Counter[str] = field(default_factory=Counter)
    _gold: Counter[str] = field(default_factory=Counter)
    _predicted: Counter[str] = field(default_factory=Counter)

    def add(self, gold: Iterable[Item], predicted: Iterable[Item]) -> None:
        wanted, offered = self._labelled(gold), self._labelled(predicted)
        for counter, found in (
            (self._right, wanted & offered),
            (self._gold, wanted),
            (self._predicted, offered),
        ):
            counter.update(row for row, _, _ in found)

    def _labelled(self, items: Iterable[Item]) -> set[tuple[str, Place, str]]:
        labelled = set()
        for place, item in places(items):
            label = self.layer.scored_as(item.label)
            # Rolesets run into the thousands, so they share one row of the report.
            is_predicate = self.layer.shape == "predicate" and not item.parent
            labelled.add(("roleset" if is_predicate else label, place, label))
        return labelled

    @property
    def total(self) -> Counts:
        return Counts(self._right.total(), self._gold.total(), self._predicted.total())

    @property
    def by_label(self) -> dict[str, Counts]:
        """Most frequent first."""
        labels = sorted(self._gold | self._predicted, key=lambda label: (-self._gold[label], label))
        return {
            label: Counts(self._right[label], self._gold[label], self._predicted[label]) for label in labels
        }

    def as_json(self) -> dict[str, object]:
        return {
            **self.total.as_json(),
            "labels": {label: counts.as_json() for label, counts in self.by_label.items()},
        }
