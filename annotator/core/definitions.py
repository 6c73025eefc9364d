"""Layers of a project's own: making a definition, inferring one from items, and checking one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import cycle, groupby
from typing import get_args

from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.schema import Group, Hue, Label, Layer, Shape, is_reserved

HUES: tuple[Hue, ...] = get_args(Hue)
SHAPES: dict[Shape, str] = {
    "span": "span",
    "link": "relation",
    "chain": "chain",
    "document": "document",
    "predicate": "predicate",
}
"""Those that a layer of one's own can have, as users call them."""
MOST_LABELS, LONGEST_NAME = 2_000, 200
_NOUNS = {"chain": "mention", "document": "document", "predicate": "predicate"}
Coloured = tuple[Label, Hue]


def layer_name(title: str) -> str:
    """What commands and files call a layer of this title."""
    name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "layer"
    return f"{name}-own" if is_reserved(name) else name


def coloured(groups: Iterable[Group]) -> list[Coloured]:
    return [(label, group.hue) for group in groups for label in group.labels]


def grouped(labels: Iterable[Coloured]) -> tuple[Group, ...]:
    return tuple(
        Group("", hue, tuple(label for label, _ in run)) for hue, run in groupby(labels, lambda pair: pair[1])
    )


def hue_at(number: int) -> Hue:
    """Grey is kept for labels that a layer lacks."""
    return HUES[number % (len(HUES) - 1)]


def _extended(groups: tuple[Group, ...], labels: Iterable[Label | str]) -> tuple[Group, ...]:
    more = [Label(each) if isinstance(each, str) else each for each in labels]
    count = len(coloured(groups))
    hues = cycle(hue_at(count + step) for step in range(len(HUES) - 1))
    return groups + grouped(zip(more[: max(0, MOST_LABELS - count)], hues, strict=False))


def new_layer(
    title: str,
    shape: str = "span",
    labels: Iterable[Label | str] = (),
    link_labels: Iterable[Label | str] = (),
    *,
    name: str = "",
) -> Layer:
    """A span, relation, chain or document layer, whose labels take the colours in turn."""
    known = next((each for each, word in SHAPES.items() if shape.lower() in (each, word)), None)
    if known is None:
        raise AnnotatorError(f"There is no shape {shape!r}. Choose from: span, relation, chain, document.")
    return Layer(
        *(name or layer_name(title), title, known, _NOUNS.get(known, "span")),
        groups=_extended((), labels),
        links=_extended((), link_labels),
    )


def shape_of(items: Sequence[Item]) -> Shape:
    placeless = {item.id for item in items if not (item.fragments or item.parent)}
    if any(item.parent in placeless for item in items):
        return "chain"
    if any(item.parent and item.fragments for item in items):
        return "predicate"
    if any(map(is_link, items)):
        return "link"
    return "document" if items and not any(item.fragments for item in items) else "span"


def with_labels_of(layer: Layer, items: Iterable[Item]) -> Layer:
    """With the labels that these items have and it lacks, the most used first."""
    used = {False: Counter[str](), True: Counter[str]()}
    for item in items:
        if item.label and layer.is_labelled(item):
            used[layer.is_relation(item)][item.label] += 1
    spans, links = (
        [name for name, _ in used[of_links].most_common() if not layer.knows(name, of_links=of_links)]
        for of_links in (False, True)
    )
    return replace(layer, groups=_extended(layer.groups, spans), links=_extended(layer.links, links))


def combined(layer: Layer, other: Layer) -> Layer:
    """The first, with the labels that only the other has. Spans may turn out to have relations."""

    def joined(own: tuple[Group, ...], theirs: tuple[Group, ...], *, of_links: bool) -> tuple[Group, ...]:
        keys = {label.key for label, _ in coloured(own)}
        more = [
            (replace(label, key="" if label.key in keys else label.key, formerly=()), hue)
            for label, hue in coloured(theirs)
            if not layer.knows(label.name, of_links=of_links)
        ]
        return own + grouped(more[: max(0, MOST_LABELS - len(coloured(own)))])

    grows = layer.shape == "span" and other.shape in ("link", "predicate")
    return replace(
        layer,
        shape=other.shape if grows else layer.shape,
        groups=joined(layer.groups, other.groups, of_links=False),
        links=joined(layer.links, other.links, of_links=True),
        origin=other.origin | layer.origin,
    )


def infer_layer(
    name: str, items: Sequence[Item], title: str = "", origin: dict[str, str] | None = None
) -> Layer:
    """The definition that these items fit."""
    words = " ".join(re.split(r"[-_\s]+", name)).strip() or name
    bare = new_layer(title or words[:1].upper() + words[1:], shape_of(items), name=name)
    return with_labels_of(replace(bare, origin=origin or {}), items)


def require_sound(layer: Layer) -> None:
    """What an editor, a file or a program defines must be usable from the keyboard and in commands."""
    if not layer.title.strip() or max(len(layer.title), len(layer.name)) > LONGEST_NAME:
        raise AnnotatorError(f"A layer needs a title, of at most {LONGEST_NAME} characters. Give it one.")
    if is_reserved(layer.name):
        raise AnnotatorError(f"{layer.name!r} is a built-in layer. Give yours another name.")
    if not layer.name or layer.name != layer.name.strip().lower():
        raise AnnotatorError(f"{layer.name!r} cannot name a layer. Use lower case, as in 'named-entities'.")
    if layer.shape not in SHAPES:
        raise AnnotatorError(f"A layer of your own cannot be of shape {layer.shape!r}. Choose another.")
    if layer.links and layer.shape != "link":
        raise AnnotatorError("Only a relation layer has labels for relations. Remove them.")
    for groups in (layer.groups, layer.links):
        _require_distinct([label for label, _ in coloured(groups)])


def _require_distinct(labels: list[Label]) -> None:
    if len(labels) > MOST_LABELS:
        raise AnnotatorError(f"A layer can list {MOST_LABELS:,} labels, not {len(labels):,}. Remove some.")
    names, keys = set[str](), dict[str, str]()
    for label in labels:
        name, key = label.name, label.key
        if not name.strip():
            raise AnnotatorError("A label has no name. Give it one, or remove it.")
        if name in names:
            raise AnnotatorError(f"“{name[:60]}” is listed twice. Remove one, or give it another name.")
        if key and not (len(key) == 1 and key.isalnum() and key == key.lower()):
            raise AnnotatorError(f"The key of “{name[:60]}” is “{key[:20]}”. Use one small letter or digit.")
        if key and keys.setdefault(key, name) != name:
            raise AnnotatorError(f"“{keys[key][:60]}” and “{name[:60]}” both have the key {key}. Change one.")
        names.add(name)
