"""The memory-based learner's account of one case, as the window receives it."""

from msgspec import Struct

from annotator.core.items import Place


class Neighbour(Struct, frozen=True):
    document: str
    place: Place
    partner: str
    """The words of its predicate or antecedent, if it has one."""
    label: str
    distance: float
    voted: bool
    values: list[str]
    features: list[str]
    """As they are to be shown. A hashed one goes by its words here and there, and is "" if it has none."""


class Explanation(Struct, frozen=True, kw_only=True):
    place: Place
    """Of the instance that stands for the item."""
    partner: str
    label: str
    """What the neighbours decide."""
    own_label: str
    votes: dict[str, int]
    """How many of those that voted have each label."""
    stored: int
    is_sample: bool
    features: list[str]
    weights: list[float]
    values: list[str]
    neighbours: list[Neighbour]
    """Nearest first: those that voted, and some that lie further off."""
