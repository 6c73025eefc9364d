"""What the search worker tells the window."""

from msgspec import Struct

from annotator.analysis.search.query import Facet, Hit

PAGE = 100


class Status(Struct):
    """How a search stands."""

    total: int
    documents: int
    share: float
    is_done: bool
    first: int
    hits: list[Hit]
    """A page, from `first`."""
    counts: dict[Facet, list[tuple[str, int]]]
    """The commonest values."""
    gaps: list[str]
    can_be_filled: bool


class Step(Struct, frozen=True):
    hit: Hit
    is_changed: bool
    what: str
    """The change, or why there is none."""


class Preview(Struct):
    title: str
    changed: list[tuple[str, int]]
    skipped: list[tuple[str, int]]
    steps: list[Step]
    """The first ones."""


class Choices(Struct):
    people: list[str]
    genres: list[str]
