"""What the formats have no place for, in a small file beside each exported document.

The document's own file decides which items there are; the record only adds to those that it still has.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from annotator.core.items import Item
from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments, Span
from annotator.formats import sidecars
from annotator.formats.mentions import Words

Key = tuple[str, Span, Span, Span]
"""An item's label in the file, and the words of the item, its parent and its target."""


class Detail(Struct, omit_defaults=True):
    key: Key
    fragments: Fragments = ()
    label: str | None = None
    values: dict[str, Any] = {}
    suggested: bool = False
    unsure: bool = False
    note: str = ""


class Record(sidecars.Record, omit_defaults=True):
    text: str = ""
    """With the white space that the format does not keep."""
    layers: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    """By type, its layer and the feature that is its label."""
    details: dict[str, list[Detail]] = field(default_factory=dict)


class Places:
    """Where a layer's items are, in whole words, which no format changes."""

    def __init__(self, words: Words, items: Sequence[Item]) -> None:
        self._words = words
        self._places = {item.id: self._place(item.span) for item in items if item.fragments}
        for item in items:  # A chain is where its first mention is.
            if item.fragments and item.parent:
                self._places.setdefault(item.parent, self._places[item.id])

    def _place(self, span: Span) -> Span:
        runs = self._words.runs((span,))
        return runs[0] if runs else (-1, span[0])

    def key(self, item: Item, label: str) -> Key:
        own, parent, target = (self._places.get(id, (0, 0)) for id in (item.id, item.parent, item.target))
        return label, own, parent, target

    def is_on_words(self, item: Item) -> bool:
        return (
            not item.fragments[1:]
            and self._words.fragments(self._words.runs(item.fragments)) == item.fragments
        )


def worth_keeping(details: list[Detail]) -> list[Detail]:
    """Those that say something, and the plain ones that share their key, since order tells these apart."""
    telling = {detail.key for detail in details if detail != Detail(detail.key)}
    return [detail for detail in details if detail.key in telling]


def with_details(
    items: list[Item], details: Sequence[Detail], sentences: Sequence[Sentence], length: int
) -> list[Item]:
    waiting: dict[Key, list[Detail]] = {}
    for detail in reversed(details):
        if all(0 <= start <= end <= length for start, end in detail.fragments):
            waiting.setdefault(detail.key, []).append(detail)
    places, result = Places(Words(sentences), items), []
    for item in items:
        if found := waiting.get(places.key(item, item.label)):
            detail = found.pop()
            item = replace(
                item,
                fragments=detail.fragments or item.fragments,
                label=item.label if detail.label is None else detail.label,
                values=item.values | detail.values,
                status="suggested" if detail.suggested else "accepted",
                unsure=detail.unsure,
                note=detail.note if item.note.split() in ([], detail.note.split()) else item.note,
            )
        result.append(item)
    return result
