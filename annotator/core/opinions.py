"""Items of a layer of opinions: targets, with the opinion expressions about them as their parts.

A target's label is its category, or "" if it has none; a target with several categories is an item for
each. An expression's label is its polarity, and one that is about several targets is a part of each.
Fragments join the words of an expression that has a gap.
"""

from annotator.core.items import Item

POLARITIES = ("very_negative", "negative", "neutral", "positive", "very_positive")
MERGED = ("negative", "neutral", "positive")
"""What models predict for a target, and what is scored."""


def polarity(item: Item) -> str:
    """Of a target or an expression; "" if none is given."""
    return item.label if item.parent else str(item.values.get("polarity", ""))


def merged(name: str) -> str:
    """One of three. Opposite sentiments on one target, SemEval's `conflict`, count as neutral."""
    return "neutral" if name == "conflict" else name.removeprefix("very_")


def is_implicit(item: Item) -> bool:
    """Such a target spans its sentence."""
    return item.values.get("implicit") is True
