"""A text with one person's annotations: what formats read and write."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from annotator.core.definitions import infer_layer
from annotator.core.items import Item, with_status
from annotator.core.mends import Mend
from annotator.core.schema import Layer, builtin_layers, derived_layers, is_reserved
from annotator.core.sentences import Sentence
from annotator.core.spans import Span, bridged, covers

_CONTEXT = 4


class Document(Struct, kw_only=True):
    id: str
    """The id in files. With the text, it tells which documents are the same."""
    text: str
    lang: str = ""
    """"en" or "nl"; guessed from the text if a reader leaves it empty."""
    name: str = ""
    """What the window shows, if not the id."""
    meta: dict[str, Any] = {}
    annotator: str = ""
    exported: str = ""
    """When it left a project, which tells a later export of the same work from an earlier one."""
    layers: dict[str, list[Item]] = {}
    reviewed: dict[str, list[Span]] = {}
    """By layer, the stretches that the annotator went through."""
    sentences: list[Sentence] = []
    """Tokens and trees that came with the text or were corrected, in order."""
    mends: list[Mend] = []
    """What was changed in the text since it was first imported, counted in that original."""
    definitions: dict[str, Layer] = {}
    """Of the layers that are a project's own, or have a project's own labels."""

    def used_definitions(self) -> dict[str, Layer]:
        return {name: layer for name, layer in self.definitions.items() if name in self.layers}

    def schema(self, layer: str) -> Layer | None:
        """Its definition, or else the built-in one, or else the one that the items fit."""
        known = self.definitions.get(layer) or builtin_layers().get(layer) or derived_layers().get(layer)
        if known or is_reserved(layer) or layer not in self.layers:
            return known
        return infer_layer(layer, self.layers[layer])


class Example(Struct, frozen=True):
    """A parsed sentence with its items on one layer."""

    sentence: Sentence
    items: list[Item]
    before: Sequence[Sentence] = ()
    after: Sequence[Sentence] = ()
    """The few sentences on either side, among those that `by_sentence` was given."""
    given: Mapping[str, Sequence[Item]] = {}
    """By layer, its document's gold items, which an experiment gives a model in place of predicted ones."""


def unmarked(example: Example) -> Example:
    """The sentence in its context, as a model is to see it."""
    return replace(example, items=[])


class Excerpt(NamedTuple):
    """The reviewed sentences of a document, in order, with their chains."""

    sentences: list[Sentence]
    items: list[Item]


def anchors(items: Iterable[Item]) -> dict[str, int]:
    """By id, where an item is filed: at its own start or, for an argument, at its predicate's."""
    by_id = {item.id: item for item in items}
    return {
        item.id: parent.start if (parent := by_id.get(item.parent)) and parent.fragments else item.start
        for item in by_id.values()
    }


def deal(starts: Sequence[int], items: Sequence[Item]) -> list[list[Item]]:
    """The items of each stretch of text, given where those start."""
    dealt: list[list[Item]] = [[] for _ in starts]
    positions = anchors(items)
    for item in items if starts else ():
        dealt[max(0, bisect_right(starts, positions[item.id]) - 1)].append(item)
    return dealt


def by_sentence(sentences: Sequence[Sentence], items: Iterable[Item]) -> list[Example]:
    """Deal items out to the sentence in which they start; an argument goes with its predicate."""
    dealt = deal([sentence.start for sentence in sentences], list(items))
    return [
        Example(sentence, own, sentences[max(0, at - _CONTEXT) : at], sentences[at + 1 : at + 1 + _CONTEXT])
        for at, (sentence, own) in enumerate(zip(sentences, dealt, strict=True))
    ]


def within(items: Sequence[Item], stretches: Sequence[Span]) -> list[Item]:
    """The items that are filed in these sorted stretches, with the chains of such mentions."""
    starts = anchors(items)
    inside = {item.id for item in items if covers(stretches, (starts[item.id], starts[item.id] + 1))}
    holders = {item.parent for item in items if item.id in inside}
    return [item for item in items if item.id in (inside if item.fragments or item.parent else holders)]


def reviewed_excerpt(document: Document, layer: str) -> Excerpt:
    reviewed = bridged(document.reviewed.get(layer, ()), document.text)
    sentences = [sentence for sentence in document.sentences if covers(reviewed, sentence.span)]
    if (schema := document.schema(layer)) and schema.shape == "document":  # It may start before any sentence.
        return Excerpt(sentences, with_status(document.layers.get(layer, []), "accepted"))
    return excerpt_of(sentences, document.layers.get(layer, []))


def excerpt_of(sentences: list[Sentence], items: Sequence[Item]) -> Excerpt:
    return Excerpt(
        sentences, with_status(within(items, [sentence.span for sentence in sentences]), "accepted")
    )


def reviewed_examples(document: Document, layer: str) -> list[Example]:
    """What a model may learn from: sentences reviewed throughout, with their accepted items."""
    reviewed = bridged(document.reviewed.get(layer, ()), document.text)
    examples = by_sentence(document.sentences, with_status(document.layers.get(layer, ()), "accepted"))
    return [example for example in examples if covers(reviewed, example.sentence.span)]
