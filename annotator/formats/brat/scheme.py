"""The names under which our layers stand in brat, and what every item shares with its mark."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from annotator.core.items import Item, new_id
from annotator.core.schema import Layer, Shape, builtin_layers
from annotator.formats.brat.standoff import NOTES, Mark

SPANS = "spans"
"""The layer for labels that no other knows."""
TARGET, CATEGORY, TARGET_POLARITY, IMPLICIT = "FeatureExpression", "Category", "Target_polarity", "NULL"
OPINION, OPINION_POLARITY, ABOUT, JOINED = "OpinionExpression", "Opinion_polarity", "is_about", "in_span_with"
PREDICATE, ROLESET, ARGUMENT = "Predicate", "Roleset", "Argument"
MENTION, SAME, CHAIN_NAME = "CorefMention", "Coreference", "Chain_name"
LAYER, SUGGESTED, UNSURE = "Annotator_layer", "Annotator_suggestion", "Unsure"
SCHEME = "Annotator_scheme"
"""Names the layer of a predicate or a mention, if it is one of a project's own."""
ROLES = ("Arg1", "Arg2")
_SHAPES: dict[str, Shape] = {TARGET: "opinion", PREDICATE: "predicate", MENTION: "chain"}


def layer_of(type: str) -> Layer | None:
    """The layer whose items have this type of entity."""
    for layer in builtin_layers().values():
        if layer.shape == _SHAPES.get(type) or (layer.shape == "span" and type in layer.labels):
            return layer
    return None


def as_type(label: str) -> str:
    return re.sub(r"[\s:]", "_", label) or "_"


def as_value(label: str) -> str:
    """Without the characters at which brat splits a list of values; `unquote` restores them."""
    return re.sub(r"[\s,|<>%]", lambda match: quote(match[0]), label)


def as_item(mark: Mark, label: str, values: dict[str, Any] | None = None, **fields: Any) -> Item:
    """Attributes and notes that are still on the mark stay with the item, to go back out."""
    attributes, notes = dict(mark.attributes), dict(mark.notes)
    attributes.pop(LAYER, None)
    attributes.pop(SCHEME, None)
    flags = {name for name in (SUGGESTED, UNSURE) if attributes.get(name) is True and attributes.pop(name)}
    fields.setdefault("fragments", mark.fragments)
    note = notes.pop(NOTES, "")
    kept = {"attributes": attributes, "notes": notes, "references": [list(each) for each in mark.references]}
    return Item(
        id=new_id(),
        label="" if label == as_type("") else label,
        values=(values or {}) | {name: value for name, value in kept.items() if value},
        status="suggested" if SUGGESTED in flags else "accepted",
        unsure=UNSURE in flags,
        note=note,
        **fields,
    )


def groups(marks: Iterable[Mark], ties: Iterable[list[Mark]]) -> list[list[Mark]]:
    """The marks in the sets that `ties` join."""
    group_of = {mark: [mark] for mark in marks}
    for tie in ties:
        for mark in tie[1:]:
            small, large = sorted((group_of[tie[0]], group_of[mark]), key=len)
            if small is not large:
                large += small
                group_of.update(dict.fromkeys(small, large))
    distinct = {id(group): group for group in group_of.values()}
    return [sorted(group, key=lambda mark: mark.fragments) for group in distinct.values()]
