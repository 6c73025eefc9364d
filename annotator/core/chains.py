"""Chains as items: a chain has no fragments, its parts are mentions, and theirs are links."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from annotator.core.items import Item
from annotator.core.spans import Fragments


def is_mention(item: Item) -> bool:
    return bool(item.parent and item.fragments)


def is_link(item: Item) -> bool:
    return bool(item.parent and item.target)


def clusters(items: Iterable[Item]) -> list[list[Fragments]]:
    """Each chain's mentions in the order of the text. Leave rejected items out first."""
    by_chain: dict[str, list[Fragments]] = {}
    for item in filter(is_mention, items):
        by_chain.setdefault(item.parent, []).append(item.fragments)
    return sorted(sorted(mentions) for mentions in by_chain.values())


def one_mention_a_place(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """The items without later mentions of the same words, whose links go to the first; and those mentions."""
    first: dict[Fragments, str] = {}
    stand_in = {item.id: first.setdefault(item.fragments, item.id) for item in items if is_mention(item)}
    doubled = [item for item in items if stand_in.get(item.id, item.id) != item.id]
    kept = [
        replace(
            item, parent=stand_in.get(item.parent, item.parent), target=stand_in.get(item.target, item.target)
        )
        if is_link(item)
        else item
        for item in items
        if stand_in.get(item.id, item.id) == item.id
    ]
    return kept, doubled
