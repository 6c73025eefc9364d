"""A text with one person's annotations: what formats read and write."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from annotator.core.items import Item
from annotator.core.sentences import Sentence
from annotator.core.spans import Span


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
    layers: dict[str, list[Item]] = {}
    reviewed: dict[str, list[Span]] = {}
    """By layer, the stretches that the annotator went through."""
    sentences: list[Sentence] = []
    """Tokens and trees that came with the text or were corrected, in order."""


class Example(NamedTuple):
    """A parsed sentence with its items on one layer."""

    sentence: Sentence
    items: list[Item]


def by_sentence(sentences: Sequence[Sentence], items: Iterable[Item]) -> list[Example]:
    """Deal items out to the sentence in which they start; an argument goes with its predicate."""
    examples = [Example(sentence, []) for sentence in sentences]
    starts = [sentence.start for sentence in sentences]
    by_id = {item.id: item for item in items}
    for item in by_id.values() if examples else ():
        parent = by_id.get(item.parent)
        start = parent.start if parent and parent.fragments else item.start
        examples[max(0, bisect_right(starts, start) - 1)].items.append(item)
    return examples
