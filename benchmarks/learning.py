"""A simulated annotator corrects public corpora: python benchmarks/learning.py CORPORA [--sets craft,oats]

Errors are 100 - F1 on other documents of the same kind, as the mean over the seeds.
"""

import argparse
import gc
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextvars import Context
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
from learning_data import SETS, load
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from annotator.core.documents import Example
from annotator.core.items import Item, suggest
from annotator.core.schema import get_layer
from annotator.jobs.courses import Course, Unit, score, size, tally, units_of
from annotator.jobs.queues import doubts_in
from annotator.jobs.reports import verdicts_on
from annotator.jobs.training import retrain
from annotator.layers import load_starter
from annotator.layers.signs.habits import marked
from annotator.layers.signs.network import encode
from annotator.learning.calibration import calibration_error, outcomes
from annotator.learning.codes import as_hashed
from annotator.learning.linear import fit_linear
from annotator.learning.model import Model
from annotator.learning.reuse import reusing
from annotator.learning.selection import expected_errors

ROUNDS = (100, 300, 500, 1000)
ORDERS: dict[str, Callable[[Unit, list[Item]], float]] = {
    "random": lambda unit, items: 0,
    "queue": lambda unit, items: expected_errors(items) / len(unit.sentences),
    "least-sure": lambda unit, items: max((expected_errors([item]) for item in items), default=0),
    "longest": lambda unit, items: fmean(len(sentence.tokens) for sentence in unit.sentences),
}
"""What each makes of a sentence or, for chains, a document. The product has the queue."""


class BlankCourse(Course):
    """The same retraining, of a starter model whose weights are all zero."""

    def _load(self, adaptation: Model | None) -> Any:
        starter = load_starter(self.layer.name, self.lang)
        arrays = {name: each * 0 if each.dtype.kind == "f" else each for name, each in starter.arrays.items()}
        kind = "Resolver" if self.by_document else "Predictor"
        module = import_module(f"annotator.layers.{self.layer.name}.{kind.lower()}")
        return getattr(module, kind)(self.lang, adaptation, replace(starter, arrays=arrays))


def from_nothing(course: Course, units: Sequence[Unit], test: Sequence[Unit]) -> list[list[Item]]:
    """Retraining of signs is too cautious to start from nothing, so they get a plain linear model."""
    if course.layer.name != "signs":
        blank = BlankCourse(course.layer, course.lang)
        return Context().run(lambda: blank.suggest(test, blank.adapt(units)))  # With no reading reused.

    def features(some: Sequence[Unit]) -> Any:
        found = [(unit, [sign for sign, _ in marked(unit.work)]) for unit in some]
        return as_hashed(encode([(unit.sentences[0].tokens, own) for unit, own in found if own], "en").signs)

    labels, targets = np.unique([item.label for unit in units for item in unit.items], return_inverse=True)
    start = np.zeros((len(targets), len(labels)), np.float32)
    answers = iter(
        labels[fit_linear(features(units), targets, start, penalty=4).scores(features(test)).argmax(1)]
    )
    return [[suggest(item.fragments, ((str(next(answers)), 1),), "") for item in unit.items] for unit in test]


def measure(course: Course, test: Sequence[Unit], suggested: list[list[Item]]) -> tuple[float, float]:
    """Errors and the calibration error, in points."""
    cases = outcomes(verdict for _, verdict in verdicts_on(course.layer, test, suggested))
    return 100 - 100 * (score(tally(course.layer, test, suggested)) or 0), 100 * calibration_error(cases)


def annotate(
    course: Course, pool: list[Unit], order: str, seed: int
) -> Iterator[tuple[list[Unit], Model | None]]:
    """After each round, the corrected work and the model in use. A seed leaves out part of a large pool."""
    rows = Random(seed).sample(range(len(pool)), len(pool) * 4 // 5 if size(pool) > 1500 else len(pool))
    taken: dict[int, Unit] = {}
    in_use = None
    for wanted in ROUNDS:
        suggested = course.suggest(pool, in_use) if order in ("queue", "least-sure") else [[]] * len(pool)
        # A document that was left halfway comes first.
        for row in sorted(
            rows, key=lambda row: (row not in taken, -ORDERS[order](pool[row], suggested[row]))
        ):
            room = wanted - size(each for other, each in taken.items() if other != row)
            if room <= 0:
                break
            taken[row] = pool[row] if len(pool[row].sentences) <= room else pool[row].part(0, room)
        training, _, model = retrain(course, list(taken.values()), in_use)
        in_use = in_use if training.is_worse else model
        yield list(taken.values()), in_use


def slips_found(course: Course, units: Sequence[Unit]) -> str:
    """One label in fifty is changed to another item's. How many of those lead the list of doubts?"""
    draw, labels, slips, spoilt = Random(0), [item.label for unit in units for item in unit.items], set(), []
    for number, unit in enumerate(units):
        items = [
            replace(item, label=draw.choice(labels)) if draw.random() < 0.02 else item for item in unit.items
        ]
        slips |= {
            (str(number), new.fragments) for old, new in zip(unit.items, items, strict=True) if old != new
        }
        spoilt.append(Unit(unit.document, Example(unit.sentences[0], items), str(number)))
    doubts = sorted(doubts_in(course, spoilt), key=lambda doubt: -doubt.margin)
    found = [sum((each.document, each.place[1]) in slips for each in doubts[:first]) for first in (50, 200)]
    return f"of {len(slips)} slips in {len(labels):,} labels, the first 50 and 200 hold {found}"


def simulate(name: str, corpora: Path, cache: Path, orders: Sequence[str], seeds: int) -> None:
    layer = get_layer(SETS[name][0])
    pool, test = (units_of(documents, layer) for documents in load(name, corpora, cache))
    course = Course(layer, test[0].document.lang)
    errors, gap = measure(course, test, course.suggest(test))
    print(f"{name}: {size(pool):,} + {size(test):,} sentences; starter {errors:.1f}, ECE {gap:.1f}")
    for order in orders if pool else ():
        runs = defaultdict(list)
        for seed in range(seeds):
            for units, model in annotate(course, pool, order, seed):
                runs[order].append(measure(course, test, course.suggest(test, model)))
                if order == "random" and not seed and layer.name != "roles":
                    runs["from nothing"].append(measure(course, test, from_nothing(course, units, test)))
        words = sum(len(sentence.tokens) for unit in units for sentence in unit.sentences)
        for title, found in runs.items():
            table = np.reshape(found, (-1, len(ROUNDS), 2))
            means, worst = table.mean(axis=0), table[..., 0].max()
            print(
                f"  {title:13}", *(f"{each:5.1f}" for each in means[:, 0]),
                f" worst {worst:.1f}; ECE", *(f"{each:.1f}" for each in means[:, 1]),
                f"; {words:,} words", flush=True,
            )  # fmt: skip
    if pool and layer.shape == "span":
        print("  doubts:", slips_found(course, pool[:1000]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sets", default=",".join(SETS))
    parser.add_argument("--orders", default="random,queue", help=f"of: {', '.join(ORDERS)}")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "annotator-parses")
    options = parser.parse_args()
    gc.set_threshold(50_000)
    print("Errors after", *ROUNDS, "sentences")
    for chosen in options.sets.split(","):
        with threadpool_limits(1), reusing():
            simulate(chosen, options.corpora, options.cache, options.orders.split(","), options.seeds)
