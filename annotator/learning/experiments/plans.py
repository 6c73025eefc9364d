"""What an experiment is asked to do and what it finds. Plain data, which the window reads too."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from annotator.learning.memory_options import MemoryOptions

ProtocolName = Literal["cross-validation", "genres", "curve", "ablation", "inputs", "search", "simplified"]
LearnerName = Literal["starter", "adapted", "ib1", "linear"]
Value = str | int | float
LEARNERS: dict[LearnerName, str] = {
    "starter": "Starter model",
    "adapted": "Retrained model",
    "ib1": "Memory-based (IB1)",
    "linear": "Linear model",
}
ON_VECTORS: tuple[LearnerName, ...] = ("ib1", "linear")
"""They classify a layer's symbolic instances, and so have features that can be switched off."""
MOST_FOLDS, MOST_SEARCHED, LARGEST_SEED = 50, 1000, 2**31 - 1
SIGNIFICANT = 0.05
OWN, OTHER, MIXED = "Own genre", "Other genres, as much", "Mixed, as much"
ALL_OTHERS, EVERYTHING = "All other genres", "All genres"
GRID = (OWN, OTHER, MIXED, ALL_OTHERS, EVERYTHING)
ONLY, WITHOUT, PREDICTED = "Only ", "Without ", "Predicted input"


class About(NamedTuple):
    title: str
    question: str
    learners: tuple[LearnerName, ...]
    """Those that take part unless others are chosen."""
    allowed: tuple[LearnerName, ...] = tuple(LEARNERS)


PROTOCOLS: dict[ProtocolName, About] = {
    "cross-validation": About(
        "Cross-validation", "How well does each learner do on text it has not seen?", ("starter", "adapted")
    ),
    "genres": About(
        "Across genres",
        "Is it better to learn from a text's own genre, from others, or from a mix?",
        ("adapted",),
        ("adapted", *ON_VECTORS),
    ),
    "curve": About(
        "Learning curve", "Would more reviewed sentences still help?", ("adapted",), ("adapted", *ON_VECTORS)
    ),
    "ablation": About("Feature ablation", "Which groups of features matter?", ("ib1",), ON_VECTORS),
    "inputs": About(
        "Gold against predicted input", "What do the mistakes of earlier steps cost?", ("adapted",)
    ),
    "search": About(
        "Genetic search", "Which features and hyperparameters work best together?", ("ib1",), ON_VECTORS
    ),
    "simplified": About(
        "Original against simplified",
        "Does the model do better once sentences are split?",
        ("starter",),
        ("starter",),
    ),
}


class Plan(Struct, frozen=True, forbid_unknown_fields=True):
    """The same plan on the same reviewed work gives the same results."""

    layer: str
    protocol: ProtocolName = "cross-validation"
    learners: tuple[LearnerName, ...] = ()
    """The first is the one that cross-validation compares the others with."""
    lang: str = ""
    """If empty, the language with the most reviewed sentences."""
    folds: Annotated[int, Meta(ge=2, le=MOST_FOLDS)] = 10
    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)] = 1
    memory: MemoryOptions = MemoryOptions()
    penalty: Annotated[float, Meta(gt=0, le=1e6)] = 1.0
    """On the linear model's weights."""
    instances: Annotated[int, Meta(ge=100)] = 50_000
    """If a layer has more, a random sample of this many is used."""
    each_feature: bool = False
    """Whether ablation and the search switch single features rather than groups."""
    population: Annotated[int, Meta(ge=4, le=MOST_SEARCHED)] = 20
    generations: Annotated[int, Meta(ge=1, le=MOST_SEARCHED)] = 20


class Difference(Struct, frozen=True):
    against: str
    gain: float
    low: float
    high: float
    p: float
    """Two-sided, and corrected for the number of comparisons with the same baseline."""

    @property
    def is_significant(self) -> bool:
        return self.p < SIGNIFICANT


class Outcome(Struct, frozen=True):
    """One learner under one condition. Scores run from 0 to 1, and `low` to `high` is a 95% interval."""

    learner: LearnerName
    condition: str
    genre: str
    """Of the test sentences, where the protocol tells genres apart."""
    trained_on: int
    """Sentences, on average over the folds."""
    tested_on: int
    score: float
    low: float
    high: float
    precision: float
    recall: float
    difference: Difference | None = None


class Search(Struct, frozen=True):
    learner: LearnerName
    best: list[float]
    mean: list[float]
    """Fitness by generation. It is measured on what the search saw, and so flatters."""
    tried: int
    options: dict[str, Value]
    chosen: list[str]
    shares: dict[str, float]
    """For each switch, the share of the individuals with the three best fitness values that have it on."""


class Findings(Struct):
    outcomes: list[Outcome]
    searches: list[Search]
    notes: list[str]
