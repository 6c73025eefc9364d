"""Predicates with arguments, learnt as spans with a relation to each argument."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from annotator.core.documents import Example
from annotator.core.items import Item, with_status
from annotator.core.progress import Progress
from annotator.core.vectors import Vector
from annotator.layers.own import relations
from annotator.learning.model import Model

_ARGUMENT = "(argument)"


def _as_relations(example: Example) -> Example:
    items = with_status(example.items, "accepted", "suggested")
    ends = {item.fragments: item for item in items if not item.parent}
    links = []
    for part in (item for item in items if item.parent and item.fragments):
        end = ends.setdefault(part.fragments, replace(part, id=f"{part.id} span", parent="", label=_ARGUMENT))
        links.append(replace(part, fragments=(), target=end.id))
    return Example(example.sentence, [*ends.values(), *links])


def _as_frames(items: list[Item]) -> list[Item]:
    where = {item.id: item.fragments for item in items}
    predicates = {item.id: item for item in items if not item.parent and item.label != _ARGUMENT}
    parts = (
        replace(item, target="", fragments=where[item.target]) for item in items if item.parent in predicates
    )
    return [*map(_among_predicates, predicates.values()), *parts]


def _among_predicates(item: Item) -> Item:
    assert item.suggestion
    ranking = tuple(each for each in item.suggestion.ranking if each[0] != _ARGUMENT)
    return replace(item, suggestion=replace(item.suggestion, ranking=ranking))


class Predictor(relations.Predictor):
    shape = "predicate"

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        return list(map(_as_frames, super().suggest(examples)))

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        return super().adapt(list(map(_as_relations, examples)), name, progress)

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        return super().vectors(list(map(_as_relations, examples)))
