"""What the protocols need from a layer, or from any other task that can be learnt and scored."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from annotator.core.progress import Progress
from annotator.learning.experiments.plans import LearnerName, Value

Indices = NDArray[np.intp]
"""Of a task's pieces, in rising order."""
Counts = NDArray[np.float64]


class Piece(NamedTuple):
    """The least that can go to one side of a split, such as a sentence. A document's pieces are in order."""

    document: str
    genre: str
    size: int
    """In sentences."""


class Setup(NamedTuple):
    learner: LearnerName
    off: frozenset[str] = frozenset()
    """Of the task's switches."""
    options: tuple[tuple[str, Value], ...] = ()
    """Hyperparameters, where they differ from the plan's."""
    gold: tuple[frozenset[str], frozenset[str]] | None = None
    """The inputs that are gold in training and in testing; None for what the task usually has."""


class Task(Protocol):
    pieces: Sequence[Piece]

    def attempt(self, setup: Setup, train: Indices, test: Indices, progress: Progress) -> Counts:
        """Learn from some pieces, and give a row for each of the others. Rows must be fit for adding up."""

    def measure(self, sums: Counts) -> Counts:
        """The score, precision and recall for each of these sums of rows."""

    def switches(self) -> Sequence[str]:
        """Features, or groups of them, that a setup may turn off."""

    def hyperparameters(self, learner: LearnerName) -> Mapping[str, Sequence[Value]]:
        """The values to search among, the plan's own first."""

    def gold_inputs(self) -> Mapping[str, Indices]:
        """Inputs that can be either gold or predicted, each with the pieces that have it in gold."""
