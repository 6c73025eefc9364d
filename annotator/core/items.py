"""One annotation or suggestion, of any shape of layer."""

import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct

from annotator.core.spans import Fragments, Span

Status = Literal["suggested", "accepted", "rejected"]
Ranking = tuple[tuple[str, float], ...]
Place = tuple[Fragments, Fragments]


def new_id() -> str:
    """An id that no other copy of a project will make."""
    return os.urandom(12).hex()


def is_id(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{24}", text))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class Suggestion(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a model proposed. It stays with the item, whatever a person then decides."""

    model: str = ""
    confidence: float | None = None
    ranking: Ranking = ()
    """The likeliest labels with their probabilities, best first."""
    label: str = ""
    fragments: Fragments = ()
    """The label and the place as proposed; filled in when a person decides."""
    prompted: bool = False
    """Made only because a person marked this place: it ranks labels and carries parts, unseen itself."""
    polarities: Ranking = ()
    """For an opinion's target, as `ranking` is for its category."""


class Item(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """Shapes are built from flat items, so that each part has a status of its own.

    An argument, a mention or a tree's node names its predicate, chain or mother as `parent`.
    A link, or a judgement of a pair, names the other item or document as `target`.
    A chain has no fragments. Anything else that a layer stores goes into `values`.
    """

    id: str
    fragments: Fragments = ()
    label: str = ""
    parent: str = ""
    target: str = ""
    values: dict[str, Any] = {}
    status: Status = "accepted"
    suggestion: Suggestion | None = None
    decided: str = ""
    """When a person last decided on it, in ISO 8601."""
    unsure: bool = False
    note: str = ""
    mended: bool = False
    """Whether its words were changed since the person last looked at it."""

    @property
    def start(self) -> int:
        return self.fragments[0][0] if self.fragments else 0

    @property
    def end(self) -> int:
        return self.fragments[-1][1] if self.fragments else 0

    @property
    def span(self) -> Span:
        return self.start, self.end

    def quote(self, text: str) -> str:
        return words_of(self.fragments, text)


def words_of(fragments: Fragments, text: str) -> str:
    """On one line."""
    return " … ".join(" ".join(text[start:end].split()) for start, end in fragments)


def suggest(
    fragments: Fragments,
    ranking: Ranking,
    model: str,
    *,
    parent: str = "",
    values: dict[str, Any] | None = None,
    prompted: bool = False,
) -> Item:
    """A suggestion of the first label in `ranking`."""
    label, confidence = ranking[0]
    return Item(
        id=new_id(),
        fragments=fragments,
        label=label,
        parent=parent,
        values=values or {},
        status="suggested",
        suggestion=Suggestion(model, confidence, ranking, prompted=prompted),
    )


def proposed_label(item: Item) -> str:
    """It stays the same when a suggestion is decided, and so tells apart the items in one place."""
    return item.suggestion.label if item.suggestion and item.suggestion.fragments else item.label


def places(items: Iterable[Item]) -> list[tuple[Place, Item]]:
    """Each item with what identifies it to another person or model: its parent's fragments and its own."""
    by_id = {item.id: item for item in items}
    return [
        ((by_id[item.parent].fragments if item.parent in by_id else (), item.fragments), item)
        for item in by_id.values()
    ]


def with_status(items: Iterable[Item], *statuses: Status) -> list[Item]:
    """Those items, without what hangs from or links to any that are left out. Parents must come first."""
    kept: dict[str, Item] = {}
    for item in items:
        if item.status in statuses and (not item.parent or item.parent in kept):
            kept[item.id] = item
    return [item for item in kept.values() if not (item.parent and item.target) or item.target in kept]


def in_reading_order(items: Iterable[Item]) -> list[Item]:
    """By place in the text, each item followed by its parts."""
    ordered = sorted(items, key=lambda item: (item.start, -item.end))
    known = {item.id for item in ordered}
    parts: dict[str, list[Item]] = {}
    for item in ordered:
        parts.setdefault(item.parent if item.parent in known else "", []).append(item)
    result, waiting = [], parts.get("", [])[::-1]
    while waiting:
        result.append(item := waiting.pop())
        waiting += reversed(parts.get(item.id, ()))
    return result
