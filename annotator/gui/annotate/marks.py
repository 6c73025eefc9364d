"""Which items of a passage are drawn, and under what label."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from annotator.core.items import Item
from annotator.core.schema import Layer
from annotator.gui.annotate.chaining import Chaining
from annotator.gui.annotate.entity_choices import short
from annotator.gui.annotate.layout import Mark

_LONGEST_LABEL = 24
_DEEPEST = 3


def _is_drawn(item: Item) -> bool:
    """What was deleted is gone; a rejected suggestion stays, struck through, so that it can be taken back."""
    return item.status != "rejected" or item.suggestion is not None


def _remark(item: Item) -> str:
    return " ?" if item.unsure else " •" if item.note else ""


def _flags(item: Item) -> str:
    return "".join(f" [{flag}]" for flag in item.values.get("flags", ()))


def background_marks(items: Sequence[Item]) -> Iterator[Mark]:
    """For a layer that is not being worked on."""
    return (Mark(item, "", "grey") for item in items if item.status == "accepted" and not item.parent)


def label_marks(items: Sequence[Item], layer: Layer, predicate: str) -> Iterator[Mark]:
    """Of arguments, only those of the predicate in focus."""
    for item in filter(_is_drawn, items):
        if item.parent in ("", predicate):
            text = item.label if len(item.label) <= _LONGEST_LABEL else item.label[: _LONGEST_LABEL - 1] + "…"
            yield Mark(item, (text or "?") + _remark(item), layer.hue(item.label))


def mention_marks(items: Sequence[Item], layer: Layer, chaining: Chaining) -> Iterator[Mark]:
    entities, drawn = chaining.entities, list(filter(_is_drawn, items))
    names = {entity: short(chaining.name(entity)) for entity in {item.label for item in drawn}}
    levels = [0] * len(drawn)
    for outer in reversed(range(len(drawn))):  # In reading order, what a mention holds comes right after it.
        for inner in range(outer + 1, len(drawn)):
            if drawn[inner].start >= drawn[outer].end:
                break
            levels[outer] = min(_DEEPEST, max(levels[outer], levels[inner] + 1))
    for item, level in zip(drawn, levels, strict=True):
        text = (names[item.label] or "mention") + _flags(item) + _remark(item)
        yield Mark(item, text, chaining.hue(item.label), level=level, is_mention=True)
        for link in entities.standing_links(item.id) if item.status != "rejected" else ():
            text = f"{link.label}: {short(chaining.words(entities.own[link.target].fragments))}{_flags(link)}"
            yield Mark(replace(link, parent="", fragments=item.fragments), text, layer.hue(link.label))
