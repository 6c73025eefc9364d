"""A text with typed annotations, between a file and a document. Offsets are code points."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from annotator.core.schema import Layer
from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments, Span

Kind = Literal["span", "relation", "chain", "document"]
Value = str | list[str]
TOKEN = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token"
ANY = "uima.tcas.Annotation"
STRING, BOOLEAN, STRINGS = "uima.cas.String", "uima.cas.Boolean", "uima.cas.StringArray"

CHAIN_NAME = "chain name"
"""A feature of a chain's first member."""


class Type(Struct, omit_defaults=True):
    name: str
    kind: Kind = "span"
    title: str = ""
    """What its layer is named after."""
    label: str = ""
    """The feature that is our label."""
    features: dict[str, str] = {}
    """The range of each."""
    slots: dict[str, tuple[str, str]] = {}
    """For each feature that points at other annotations, the types of its links and of their targets."""
    base: str = ""
    """The type of a relation's ends."""
    layer: str = ""
    """The layer of ours that it stands for, if that is known."""
    closed: bool = False
    """Whether a standard fixes its features."""
    shown: str = ""
    """What its owner calls it, if not the title."""
    tags: dict[str, str] = {}
    """The labels that it offers, each with a description."""


class Slot(NamedTuple):
    feature: str
    role: str
    target: "Annotation"


@dataclass(eq=False, slots=True)
class Annotation:
    type: str
    fragments: Fragments
    features: dict[str, Value] = field(default_factory=dict)
    slots: list[Slot] = field(default_factory=list)
    ends: "tuple[Annotation, Annotation] | None" = None
    """A relation's source and target. An end of the type TOKEN is not among the annotations."""
    note: str = ""

    @property
    def span(self) -> Span:
        return self.fragments[0][0], self.fragments[-1][1]

    def text(self, feature: str) -> str:
        value = self.features.get(feature, "")
        return value if isinstance(value, str) else ", ".join(value)


@dataclass
class Annotated:
    text: str
    sentences: list[Sentence] = field(default_factory=list)
    types: dict[str, Type] = field(default_factory=dict)
    annotations: list[Annotation] = field(default_factory=list)
    chains: list[list[Annotation]] = field(default_factory=list)
    """Their members are not among the annotations."""
    lang: str = ""
    meta: dict[str, str] = field(default_factory=dict)


class Dialect(NamedTuple):
    """How a family of formats holds our layers."""

    name: str
    """The key in a layer's `origin`."""
    new_type: Callable[[Layer, Kind, str], Type]
    """The type for a layer's items or, given one of the roles below, for what serves them."""
    is_rich: bool = False
    """Whether it holds gaps in spans, notes and the names of chains."""


PART, TIE = "Part", "Relation"
"""The roles of the spans that slots and a chain's links point at, and of links."""


def origin_key(dialect: Dialect, kind: Kind) -> str:
    return f"{dialect.name}-relation" if kind == "relation" else dialect.name


def short_name(type: str) -> str:
    return type.rpartition(".")[2]


def spaced(name: str) -> str:
    """ "Named entity" for `NamedEntity`."""
    words = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda at: f" {at[0].lower()}", name.replace("_", " "))
    return words[:1].upper() + words[1:]


def encoded(value: object) -> Value | None:
    """As a feature; None for what is neither a scalar nor a list of strings."""
    if isinstance(value, list):
        return value if value and all(isinstance(each, str) for each in value) else None
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) and value != "" else None


def decoded(value: Value) -> object:
    """TSV and FoLiA state no types, so a value is a truth or a number if it is spelt exactly as one."""
    if isinstance(value, list):
        return value
    if value in ("true", "false"):
        return value == "true"
    if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,20})?", value):
        number = float(value) if "." in value else int(value)
        return number if str(number) == value else value
    return value
