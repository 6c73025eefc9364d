"""Items of a layer of opinions: targets, with the opinion expressions about them as their parts.

A target's label is its category, or "" if it has none; a target with several categories is an item for
each. An expression's label is its polarity, and one that is about several targets is a part of each.
Fragments join the words of an expression that has a gap.
"""

from collections.abc import Sequence

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.schema import Group, Label, Layer

POLARITIES = ("very_negative", "negative", "neutral", "positive", "very_positive")
MERGED = ("negative", "neutral", "positive")
"""What models predict for a target, and what is scored."""
NO_CATEGORY_KEY = "n"
SENTENCE_LEVEL = "sentence_level"
"""Marks a category that a corpus gives to a sentence, without saying whether a term names it."""


def polarity(item: Item) -> str:
    """Of a target or an expression; "" if none is given."""
    return item.label if item.parent else str(item.values.get("polarity", ""))


def merged(name: str) -> str:
    """One of three. Opposite sentiments on one target, SemEval's `conflict`, count as neutral."""
    return "neutral" if name == "conflict" else name.removeprefix("very_")


def is_implicit(item: Item) -> bool:
    """Such a target spans its sentence."""
    return item.values.get("implicit") is True


def as_categories(labels: Sequence[Label], layer: Layer) -> tuple[Group, ...]:
    """A project's own categories, once it is sure that each can be told apart and given."""
    names, keys = {each.name: "a polarity" for each in layer.polarities}, {NO_CATEGORY_KEY: "“no category”"}
    for label in labels:
        name, key = label.name, label.key
        if not name:
            raise AnnotatorError("A category has no name. Give it one, or remove its row.")
        if name.casefold() in names:
            raise AnnotatorError(f"“{name}” is already the name of {names[name.casefold()]}. Choose another.")
        if key and not (len(key) == 1 and key.isalpha()):
            raise AnnotatorError(f"The key of “{name}” must be one letter; digits give polarities.")
        if key and key in keys:
            raise AnnotatorError(f"The key {key} of “{name}” is already that of {keys[key]}. Choose another.")
        names[name.casefold()], keys[key] = "a category", f"“{name}”"
    return (Group("Categories", "grey", tuple(labels)),)
