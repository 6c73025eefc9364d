"""Finding the next item in reading order, where a predicate's arguments follow it."""

from collections.abc import Callable
from itertools import chain

from annotator.core.items import Item, Place, places, proposed_label, with_status
from annotator.core.schema import Layer
from annotator.core.spans import Span, covers
from annotator.store.queues import has_reviewed
from annotator.store.sheet import Sheet

Order = tuple[Span, str, Span]


def order_of(place: Place, among: str = "") -> Order:
    """As in reading order. `among` sorts the targets that share a place, each with its parts."""
    parent, own = ((fragments[0][0], -fragments[-1][1]) if fragments else (0, 0) for fragments in place)
    return (parent, among, own) if place[0] else (own, among, (-1, 0))


def following_document(
    sheet: Sheet, layer: Layer, uids: list[str], direction: int, open_only: bool, wraps: bool
) -> str | None:
    """The next one or, with `open_only`, the next that the person has not reviewed."""
    uids = uids[::direction]
    here = uids.index(sheet.entry.uid)
    others = uids[here + 1 :] + (uids[:here] if wraps else [])
    return next(
        (
            uid
            for uid in others
            if not (open_only and has_reviewed(sheet.project, uid, layer.name, sheet.annotator))
        ),
        None,
    )


def following_item(
    sheet: Sheet,
    layer: Layer,
    here: Order,
    direction: int,
    open_only: bool,
    is_pending: Callable[[int], bool],
    wraps: bool,
) -> tuple[Item, int] | int | None:
    """The item with its predicate's position, or the index of a passage that must be predicted first."""
    first, count = sheet.passage_at(here[0][0]), len(sheet.passages)
    ahead = range(first, count) if direction > 0 else range(first, -1, -1)
    behind = range(first + 1) if direction > 0 else range(count - 1, first - 1, -1)
    for visit, index in enumerate(chain(ahead, behind if wraps else ())):
        if open_only and covers(sheet.reviewed(layer.name), sheet.passages[index]):
            continue
        items = sheet.items(layer.name, index)
        if open_only:
            items = with_status(items, "suggested", "accepted")
        among = {item.id: proposed_label(item) for item in items} if layer.shape == "opinion" else {}
        candidates = [
            (order, item)
            for place, item in places(items)
            if item.status == "suggested" or not open_only
            if (order := order_of(place, among.get(item.parent or item.id, "")))
            and (visit or (order > here if direction > 0 else order < here))
        ]
        if candidates:
            order, item = (min if direction > 0 else max)(candidates, key=lambda candidate: candidate[0])
            return item, order[0][0]
        if is_pending(index):
            return index
    return None
