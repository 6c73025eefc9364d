"""The learners that classify symbolic instances, and their hyperparameters."""

from collections.abc import Callable, Mapping, Sequence
from typing import get_args

import msgspec
import numpy as np
from scipy.sparse import csr_matrix

from annotator.core.progress import Progress
from annotator.learning.codes import HASHES
from annotator.learning.experiments.plans import LearnerName, Plan, Value
from annotator.learning.memory import Memory
from annotator.learning.memory_options import MemoryOptions, Metric, Voting, Weighting
from annotator.learning.symbols import Symbols

Classifier = Callable[[Symbols, Progress], Sequence[int]]
_MANY = 20_000
"""Instances. Up to here L-BFGS is quick, and finds the better model."""
_SPACES: dict[LearnerName, dict[str, Sequence[Value]]] = {
    "ib1": {
        "k": (1, 3, 5, 7, 9, 11, 15, 19, 25, 35),
        "metric": get_args(Metric),
        "weighting": get_args(Weighting),
        "voting": get_args(Voting),
    },
    "linear": {"penalty": [4.0**power for power in range(-4, 4)], "min_count": (1, 2, 3, 5)},
}


def _planned(learner: LearnerName, plan: Plan) -> dict[str, Value]:
    return (
        msgspec.structs.asdict(plan.memory) if learner == "ib1" else {"penalty": plan.penalty, "min_count": 2}
    )


def search_space(learner: LearnerName, plan: Plan) -> Mapping[str, Sequence[Value]]:
    return {
        name: list(dict.fromkeys([own, *_SPACES[learner][name]]))
        for name, own in _planned(learner, plan).items()
    }


def _indicators(values: Symbols) -> csr_matrix:
    """A column for each value of each feature."""
    rows, width = values.shape
    columns = (values * width + np.arange(width, dtype=np.int32)).ravel()
    parts = np.ones(len(columns), np.float32), columns, np.arange(rows + 1) * width
    return csr_matrix(parts, shape=(rows, HASHES))


def fit(
    learner: LearnerName,
    plan: Plan,
    changes: Mapping[str, Value],
    values: Symbols,
    labels: Symbols,
    progress: Progress,
) -> Classifier:
    options = _planned(learner, plan) | dict(changes)
    if learner == "ib1":
        memory = Memory(values, labels, msgspec.convert(options, MemoryOptions))
        return lambda queries, progress: memory.classify(queries, progress).labels.tolist()
    from annotator.learning.linear import fit_linear
    from annotator.learning.stochastic import fit_from_nothing

    kinds, targets, counts = np.unique(labels, return_inverse=True, return_counts=True)
    prior = np.log(counts / len(labels)).astype(np.float32)
    is_large = len(labels) > _MANY
    model = (fit_from_nothing if is_large else fit_linear)(
        _indicators(values),
        targets,
        prior if is_large else np.tile(prior, (len(labels), 1)),
        penalty=float(options["penalty"]),
        min_count=min(int(options["min_count"]), int(np.bincount(values[:, 0]).max())),
        progress=progress,
    )
    return lambda queries, _: kinds[(prior + model.scores(_indicators(queries))).argmax(axis=1)].tolist()
