"""Layer definitions: shape, labels, keys, colours and guidelines, read from `schemas/layers`."""

from functools import cache, cached_property
from importlib.resources import files
from typing import Literal

import msgspec
import rtoml
from msgspec import Struct

from annotator.core.errors import AnnotatorError

Shape = Literal["span", "link", "predicate", "opinion", "chain", "tree", "rewrite", "judgement"]
Hue = Literal["blue", "orange", "green", "purple", "red", "teal", "grey"]
DUMMY = "dummy"
"""The roleset of a predicate that no frame fits."""


class Label(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    gloss: str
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


class Polarity(Label, frozen=True, kw_only=True, forbid_unknown_fields=True):
    symbol: str
    """Drawn with every item, so that colour is not the only sign."""
    hue: Hue


class Group(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    hue: Hue
    labels: tuple[Label, ...]


class Layer(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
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
    polarities: tuple[Polarity, ...] = ()
    flags: tuple[Label, ...] = ()
    """What can be said of a link, in its `values["flags"]`; on a mention, of its link to its chain."""
    flat: bool = False
    """Whether items may not overlap."""
    remarks: dict[str, str] = {}
    """By language, what a user should know about the scheme."""
    derived_from: tuple[str, ...] = ()
    """For a derived layer, those that must be predicted first."""

    @cached_property
    def labels(self) -> dict[str, Label]:
        return {label.name: label for group in self.groups for label in group.labels}

    @cached_property
    def _hues(self) -> dict[str, Hue]:
        return {label.name: group.hue for group in self.groups for label in group.labels}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {
            spelling.lower(): label.name
            for label in (*self.polarities, *self.labels.values())
            for spelling in (*label.aliases, label.name)
        }

    @property
    def has_parts(self) -> bool:
        """Whether spans hang from other spans: arguments from predicates, or expressions from targets."""
        return self.shape in ("predicate", "opinion")

    @property
    def nests(self) -> bool:
        return not (self.flat or self.has_parts)

    def polarity(self, name: str) -> Polarity | None:
        return next((each for each in self.polarities if each.name == name), None)

    def hue(self, label: str) -> Hue:
        return self._hues.get(label[2:] if label[:2] in ("C-", "R-") else label, "grey")

    def canonical(self, label: str) -> str:
        """The scheme's spelling of a label. One that the scheme lacks is kept as it came."""
        label = label.strip()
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


def get_layer(name: str, *, or_derived: bool = False) -> Layer:
    layers = builtin_layers() | derived_layers() if or_derived else builtin_layers()
    if name.lower() in derived_layers().keys() - layers.keys():
        raise AnnotatorError(
            f"{name!r} is derived from other layers and has no model. Choose from: {', '.join(layers)}."
        )
    if name.lower() not in layers:
        raise AnnotatorError(f"There is no layer named {name!r}. Choose from: {', '.join(layers)}.")
    return layers[name.lower()]


def has_chains(layer: str) -> bool:
    """Such a layer is predicted for a whole document at once; any other a passage at a time."""
    return layer in builtin_layers() and builtin_layers()[layer].shape == "chain"
