"""Finding the next item in reading order, where a predicate's arguments follow it."""

from collections.abc import Callable
from itertools import chain

from annotator.core.items import Item, Place, places, with_status
from annotator.core.spans import covers
from annotator.store.sheet import Sheet


def _order(place: Place) -> tuple[int, ...]:
    parent, own = place
    return (parent[0][0], 1, own[0][0], own[-1][1]) if parent else (own[0][0], 0, 0, own[-1][1])


def following_item(
    sheet: Sheet,
    layer: str,
    start: Place,
    direction: int,
    open_only: bool,
    is_pending: Callable[[int], bool],
    wraps: bool,
) -> tuple[Item, int] | int | None:
    """The item with its predicate's position, or the index of a passage that must be predicted first."""
    here, count = _order(start), len(sheet.passages)
    first = sheet.passage_at(here[0])
    ahead = range(first, count) if direction > 0 else range(first, -1, -1)
    behind = range(first + 1) if direction > 0 else range(count - 1, first - 1, -1)
    for visit, index in enumerate(chain(ahead, behind if wraps else ())):
        if open_only and covers(sheet.reviewed(layer), sheet.passages[index]):
            continue
        items = sheet.items(layer, index)
        if open_only:
            items = with_status(items, "suggested", "accepted")
        candidates = [
            (order, item)
            for place, item in places(items)
            if item.status == "suggested" or not open_only
            if (order := _order(place)) and (visit or (order > here if direction > 0 else order < here))
        ]
        if candidates:
            order, item = (min if direction > 0 else max)(candidates, key=lambda candidate: candidate[0])
            return item, order[0]
        if is_pending(index):
            return index
    return None
