"""Which items of a passage are drawn, and under what label."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from annotator.core.discourse import segments_among
from annotator.core.items import Item, proposed_label
from annotator.core.opinions import is_implicit
from annotator.core.schema import Layer, builtin_layers
from annotator.core.wording import shortened
from annotator.gui.annotate.chaining import Chaining
from annotator.gui.annotate.entity_choices import short
from annotator.gui.annotate.layout import Mark
from annotator.gui.annotate.opinion_choices import look

_LONGEST_LABEL = 24
_DEEPEST = 3


def _is_drawn(item: Item) -> bool:
    """What was deleted is gone; a rejected suggestion stays, struck through, so that it can be taken back."""
    return item.status != "rejected" or item.suggestion is not None


def _remark(item: Item) -> str:
    return " ✎" if item.mended else " ?" if item.unsure else " •" if item.note else ""


def _flags(item: Item) -> str:
    return "".join(f" [{flag}]" for flag in item.values.get("flags", ()))


def _levels(drawn: Sequence[Item]) -> list[int]:
    """How many underlines of the spans that each holds lie above its own."""
    levels = [0] * len(drawn)
    for outer in reversed(range(len(drawn))):  # In reading order, what a span holds comes right after it.
        for inner in range(outer + 1, len(drawn)):
            if drawn[inner].start >= drawn[outer].end:
                break
            levels[outer] = min(_DEEPEST, max(levels[outer], levels[inner] + 1))
    return levels


def caption_of(item: Item, layer: Layer) -> str:
    return (shortened(item.label, _LONGEST_LABEL) or ("?" if layer.labels else layer.noun)) + _remark(item)


def background_marks(items: Sequence[Item]) -> Iterator[Mark]:
    """For a layer that is not being worked on."""
    accepted = (item for item in items if item.status == "accepted")
    return (Mark(item, "", "grey") for item in accepted if not item.parent and not is_implicit(item))


def label_marks(items: Sequence[Item], layer: Layer, predicate: str) -> Iterator[Mark]:
    """Of arguments, only those of the predicate in focus."""
    drawn = [item for item in items if _is_drawn(item) and item.parent in ("", predicate)]
    if layer.shape == "tree":
        drawn = segments_among(drawn)
    is_own = layer.name not in builtin_layers()  # Such spans may nest, but seldom cover the text.
    for item, level in zip(drawn, _levels(drawn) if layer.nests else [0] * len(drawn), strict=True):
        hue = layer.hue(item.label) if layer.labels else "blue"
        yield Mark(item, caption_of(item, layer), hue, level, nests=layer.nests and not is_own)


def relation_marks(items: Sequence[Item], layer: Layer, text: str) -> Iterator[Mark]:
    """A relation's label stands above its source's. One that no arc can follow names its target."""
    spans = {item.id: item for item in items if not item.parent}
    yield from label_marks(list(spans.values()), layer, "")
    for link in (item for item in items if item.parent and _is_drawn(item)):
        beyond = "" if link.target in spans else f" {short(link.quote(text))}"
        placed = replace(link, parent="", fragments=spans[link.parent].fragments)
        words = f"{shortened(link.label, _LONGEST_LABEL)} →{beyond}{_remark(link)}".strip()
        yield Mark(placed, words, layer.hue(link.label, of_links=True), is_relation=True)


def opinion_marks(items: Sequence[Item], layer: Layer, target: str) -> Iterator[Mark]:
    """An expression about several targets is drawn once, as that of the target in focus if it is."""
    drawn = list(filter(_is_drawn, items))
    standing = {item.id for item in drawn if item.status != "rejected"}
    expressions = {
        item.fragments: item for item in drawn if item.parent in standing and item.status != "rejected"
    }
    expressions |= {item.fragments: item for item in drawn if target and item.parent == target}
    for item in (
        *sorted((item for item in drawn if not item.parent), key=proposed_label),
        *expressions.values(),
    ):
        text, hue = look(replace(item, label=shortened(item.label, _LONGEST_LABEL)), layer)
        yield Mark(item, text + _remark(item), hue, points_at_parent=True)


def mention_marks(items: Sequence[Item], layer: Layer, chaining: Chaining) -> Iterator[Mark]:
    entities, drawn = chaining.entities, list(filter(_is_drawn, items))
    names = {entity: short(chaining.name(entity)) for entity in {item.label for item in drawn}}
    for item, level in zip(drawn, _levels(drawn), strict=True):
        text = (names[item.label] or "mention") + _flags(item) + _remark(item)
        yield Mark(item, text, chaining.hue(item.label), level, nests=True, is_mention=True)
        for link in entities.standing_links(item.id) if item.status != "rejected" else ():
            text = f"{link.label}: {short(chaining.words(entities.own[link.target].fragments))}{_flags(link)}"
            yield Mark(replace(link, parent="", fragments=item.fragments), text, layer.hue(link.label))
