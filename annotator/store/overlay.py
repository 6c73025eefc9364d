"""How a person's decisions lie over the suggestions that everyone shares."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.items import Item, in_reading_order, proposed_label
from annotator.core.schema import Layer
from annotator.core.spans import Span, covers, intersection, touch, union
from annotator.store.targets import decision_on


def overlay(
    own: Sequence[Item], suggested: Sequence[Item], reviewed: Sequence[Span], layer: Layer | None
) -> tuple[list[Item], dict[str, Item]]:
    """The person's items with the suggestions that are still open, and the suggestion behind each own item.

    A decision hides a suggestion by its place, not its id, so it also hides what later models
    propose there. Where items cannot overlap, an overlap is the same place.
    """
    exclusive = layer and (layer.has_parts or layer.flat)
    has_targets = layer and layer.shape == "opinion"
    siblings: dict[str, list[Item]] = {}
    exact = {}
    for item in own:
        siblings.setdefault(item.parent, []).append(item)
        if item.suggestion:
            exact[item.parent, item.suggestion.fragments] = item
    exact |= {(item.parent, item.fragments): item for item in own}

    if layer and layer.shape == "tree":  # A tree is decided whole, so nothing is suggested within one.
        reviewed = union([*reviewed, *(item.span for item in own if item.status == "accepted")])
        reviewed = _with_trees(reviewed, suggested)

    shown, behind = list(own), dict[str, Item]()
    stand_in = {"": ""}
    has_relations = layer and layer.shape == "link"
    for item in suggested:
        if (parent := stand_in.get(item.parent)) is None or (has_relations and item.target):
            continue
        decision = exact.get((parent, item.fragments)) if item.fragments else None
        if has_targets and not parent:
            decision = decision_on(item, siblings.get(parent, ()))
        elif decision is None and exclusive:
            decision = _overlapping(siblings.get(parent, ()), item)
        if decision:
            behind.setdefault(decision.id, item)
            if decision.status != "rejected":
                stand_in[item.id] = decision.id
        elif not (item.suggestion and item.suggestion.prompted) and not (
            item.fragments and covers(reviewed, item.span)
        ):
            shown.append(item if parent == item.parent else replace(item, parent=parent))
            stand_in[item.id] = item.id
    if has_relations:
        decided = {(item.parent, item.target): item for item in own if is_link(item)}
        open_ends = {item.id for item in shown if item.fragments and not covers(reviewed, item.span)}
        for item in filter(is_link, suggested):
            source, target = (stand_in.get(end, "") for end in (item.parent, item.target))
            if decision := decided.get((source, target)):
                behind.setdefault(decision.id, item)
            elif source in open_ends and target not in ("", source):
                shown.append(replace(item, parent=source, target=target))
    return in_reading_order(sorted(shown, key=proposed_label) if has_targets else shown), behind


def _with_trees(decided: list[Span], suggested: Sequence[Item]) -> list[Span]:
    return union([*decided, *(item.span for item in suggested if intersection(decided, [item.span]))])


def _overlapping(siblings: Sequence[Item], suggestion: Item) -> Item | None:
    start, end = suggestion.span
    for item in siblings:
        # A span that was drawn and deleted again says nothing about the suggestions under it.
        is_near = item.start < end and start < item.end and (item.status != "rejected" or item.suggestion)
        if is_near and touch(item.fragments, suggestion.fragments):
            return item
    return None
