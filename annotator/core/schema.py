"""Layer definitions: shape, labels, keys, colours and guidelines, read from `schemas/layers`."""

from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

import msgspec
import rtoml
from msgspec import Struct

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item

Shape = Literal["span", "link", "predicate", "opinion", "chain", "tree", "rewrite", "judgement", "document"]
Hue = Literal["blue", "orange", "green", "purple", "red", "teal", "grey"]
DUMMY = "dummy"
"""The roleset of a predicate that no frame fits."""
_BOOKKEEPING = ("ratings", "system-outputs", "readability", "readability-pairs", "sentiment")
"""Layers that a workspace other than Annotate keeps."""


class Label(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    gloss: str = ""
    guideline: str = ""
    examples: dict[str, str] = {}
    """By language, with the item in square brackets."""
    key: str = ""
    """A key that always gives this label, whatever its rank."""
    aliases: tuple[str, ...] = ()
    """Other spellings, accepted on import."""
    scored_as: str = ""
    """The label that it counts as when a model is scored."""
    languages: tuple[str, ...] = ("en", "nl")
    formerly: tuple[str, ...] = ()
    """The names that it had, or that were merged into it. Models and older files still use them."""


class Polarity(Label, frozen=True, kw_only=True, forbid_unknown_fields=True):
    symbol: str
    """Drawn with every item, so that colour is not the only sign."""
    hue: Hue


class Group(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    hue: Hue
    labels: tuple[Label, ...]


class Layer(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    title: str
    shape: Shape
    noun: str
    """What one item is called."""
    order: int = 100
    groups: tuple[Group, ...] = ()
    """The labels. In a layer of predicates they are the arguments'; a predicate's own is free text.

    In a layer of chains they are those of the links other than identity, and in one of opinions they are
    the targets' categories.
    """
    links: tuple[Group, ...] = ()
    """In a layer of relations, the labels of those; `groups` has the labels of the spans at their ends."""
    polarities: tuple[Polarity, ...] = ()
    flags: tuple[Label, ...] = ()
    """What can be said of a link, in its `values["flags"]`; on a mention, of its link to its chain."""
    flat: bool = False
    """Whether items may not overlap."""
    remarks: dict[str, str] = {}
    """By language, what a user should know about the scheme."""
    derived_from: tuple[str, ...] = ()
    """For a derived layer, those that must be predicted first."""
    origin: dict[str, str] = {}
    """What the format that it came from must know to write it back, such as the name of a UIMA type."""

    @cached_property
    def labels(self) -> dict[str, Label]:
        return {label.name: label for group in self.groups for label in group.labels}

    @cached_property
    def link_labels(self) -> dict[str, Label]:
        return {label.name: label for group in self.links for label in group.labels}

    @cached_property
    def renamed(self) -> tuple[dict[str, str], dict[str, str]]:
        """The present name for each former one: of the labels, and of those of relations."""
        spans, links = (
            {old: name for name, label in labels.items() for old in label.formerly if old not in labels}
            for labels in (self.labels, self.link_labels)
        )
        return spans, links

    @cached_property
    def _hues(self) -> list[dict[str, Hue]]:
        return [
            {label.name: group.hue for group in groups for label in group.labels}
            for groups in (self.groups, self.links)
        ]

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {
            spelling.lower(): label.name
            for label in (*self.polarities, *self.labels.values())
            for spelling in (*label.formerly, *label.aliases, label.name)
        }

    @property
    def has_parts(self) -> bool:
        """Whether spans hang from other spans: arguments from predicates, or expressions from targets."""
        return self.shape in ("predicate", "opinion")

    @property
    def nests(self) -> bool:
        return not (self.flat or self.has_parts)

    @property
    def is_whole(self) -> bool:
        """Whether it is predicted for a whole document at once, and not a passage at a time."""
        return self.shape in ("chain", "document")

    def is_relation(self, item: Item) -> bool:
        return self.shape == "link" and bool(item.parent and item.target)

    def is_labelled(self, item: Item) -> bool:
        """Whether its label is one of the layer's, unlike a chain's name or an expression's polarity."""
        if self.shape == "chain":
            return bool(item.target)
        return not (self.shape == "opinion" and item.parent)

    def knows(self, label: str, *, of_links: bool = False) -> bool:
        return label in (self.link_labels if of_links else self.labels) or label in self.renamed[of_links]

    def polarity(self, name: str) -> Polarity | None:
        return next((each for each in self.polarities if each.name == name), None)

    def hue(self, label: str, *, of_links: bool = False) -> Hue:
        hues = self._hues[of_links]
        return hues.get(label[2:] if label[:2] in ("C-", "R-") and label not in hues else label, "grey")

    def canonical(self, label: str) -> str:
        """The scheme's spelling of a label. One that the scheme lacks is kept as it came."""
        label = label.strip()
        if label in self.labels:
            return label
        if self.shape == "predicate" and label[:2].upper() in ("C-", "R-"):
            return label[:2].upper() + self.canonical(label[2:])
        return self._spellings.get(label.lower(), label)

    def scored_as(self, label: str) -> str:
        known = self.labels.get(label)
        return (known and known.scored_as) or label


def _definitions(folder: str) -> dict[str, Layer]:
    definitions = (files("annotator") / "schemas" / folder).iterdir()
    # tomllib would add 20 ms to the window's start.
    layers = [msgspec.convert(rtoml.loads(path.read_text("utf-8")), Layer) for path in definitions]
    return {layer.name: layer for layer in sorted(layers, key=lambda layer: layer.order)}


@cache
def builtin_layers() -> dict[str, Layer]:
    """Those that have a model and an editor."""
    return _definitions("layers")


@cache
def derived_layers() -> dict[str, Layer]:
    """Those that `analysis/NAME/deriving.py` computes from the parse and from other layers."""
    return _definitions("derived")


def is_reserved(name: str) -> bool:
    """Whether the program gives this name a meaning, so that no layer of a project's own can have it."""
    return name in builtin_layers() or name in derived_layers() or name in _BOOKKEEPING


def get_layer(name: str, *, or_derived: bool = False, among: Mapping[str, Layer] | None = None) -> Layer:
    """A built-in one, or one `among` a project's."""
    layers = {**(among or builtin_layers()), **(derived_layers() if or_derived else {})}
    if name.lower() in derived_layers().keys() - layers.keys():
        lack = (
            "cannot be used here" if derived_layers()[name.lower()].shape == "judgement" else "has no model"
        )
        raise AnnotatorError(
            f"{name!r} is derived from other layers and {lack}. Choose from: {', '.join(layers)}."
        )
    if name.lower() not in layers:
        raise AnnotatorError(f"There is no layer named {name!r}. Choose from: {', '.join(layers)}.")
    return layers[name.lower()]


def has_chains(layer: str) -> bool:
    """Of built-in layers only; a project or a document knows the shapes of its own."""
    return layer in builtin_layers() and builtin_layers()[layer].shape == "chain"
