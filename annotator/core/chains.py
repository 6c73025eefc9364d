"""Chains as items: a chain has no fragments, its mentions are its parts, and a link is a part of a mention."""

from collections.abc import Iterable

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
