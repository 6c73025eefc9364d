"""What is particular to relations, which are stored without a place and shown at that of their target."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.items import Item, in_reading_order


def as_stored(item: Item) -> Item:
    return replace(item, fragments=()) if item.fragments and is_link(item) else item


def as_shown(items: Sequence[Item], elsewhere: Callable[[str], Item | None]) -> list[Item]:
    """Without the relations that have lost an end. They come back if that end does."""
    by_id = {item.id: item for item in items}
    shown = []
    for item in items:
        if not is_link(item):
            shown.append(item)
            continue
        source, target = by_id.get(item.parent), by_id.get(item.target) or elsewhere(item.target)
        if source and target and "rejected" not in (source.status, target.status):
            shown.append(replace(item, fragments=target.fragments))
    return in_reading_order(shown)
