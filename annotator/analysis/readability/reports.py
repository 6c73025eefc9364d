"""What is found out about readability, as plain data that can go from a worker to the window."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from annotator.core.spans import Span
from annotator.learning.experiments.plans import LARGEST_SEED, MOST_FOLDS, MOST_SEARCHED, Difference, Search


class Driver(Struct, frozen=True):
    title: str
    points: float
    """What it adds to the score. Less than 0 makes the text easier."""
    reading: str


class Readability(Struct):
    """Of one text. One that is too short to score has no score, formulas or features."""

    uid: str
    id: str
    name: str
    lang: str
    words: int
    score: float | None = None
    formulas: dict[str, float] = {}
    features: dict[str, float] = {}
    model: str = ""
    centre: float = 50
    """The score of a typical text, to which the drivers add."""
    drivers: list[Driver] = []
    sentences: list[tuple[Span, float]] = []
    """Each with its own score. Like the drivers, only where they were asked for."""

    def hardest(self, most: int) -> list[tuple[Span, float]]:
        return sorted(self.sentences, key=lambda sentence: -sentence[1])[:most]


class JudgedText(Struct, frozen=True):
    uid: str
    name: str
    score: float
    placements: int
    comparisons: int
    notes: list[str]
    easier: float | None = None
    equal: float | None = None
    harder: float | None = None
    """Shares of the pairs that it is in."""


class Assessor(Struct, frozen=True):
    name: str
    placements: int
    comparisons: int
    shared: int
    """Texts that others judged too."""
    correlation: float | None
    """Over those, with the scores of all the others together."""


class Assessment(Struct, frozen=True):
    texts: list[JudgedText]
    """The hardest first."""
    assessors: list[Assessor]
    pairs: dict[int, int]
    """By answer, how many pairs have it when each is counted in both directions."""
    agreement: dict[str, float | None]


AGREEMENT_TITLES = {
    "alpha_scale": "Krippendorff's alpha on the scale",
    "alpha_pairs": "Krippendorff's alpha on pairs",
    "r_easier": "Scale against pairs: r of the shares easier",
    "r_harder": "Scale against pairs: r of the shares harder",
}


class PairPlan(Struct, frozen=True, forbid_unknown_fields=True):
    task: Literal["binary", "five-way"] = "binary"
    split: Literal["text", "pair"] = "text"
    search: Literal["none", "groups", "features"] = "none"
    """What the genetic search switches: the ten groups, or the single features of coreference and roles."""
    is_automatic: bool = False
    """Whether coreference and roles are as predicted, without people's corrections."""
    lang: str = ""
    folds: Annotated[int, Meta(ge=2, le=MOST_FOLDS)] = 5
    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)] = 1
    population: Annotated[int, Meta(ge=4, le=MOST_SEARCHED)] = 20
    generations: Annotated[int, Meta(ge=1, le=MOST_SEARCHED)] = 10


class PairOutcome(Struct, frozen=True):
    setup: str
    accuracy: float
    low: float
    high: float
    difference: Difference | None = None


class PairFindings(Struct, frozen=True):
    plan: PairPlan
    texts: int
    tested: int
    outcomes: list[PairOutcome]
    search: Search | None
    notes: list[str]
