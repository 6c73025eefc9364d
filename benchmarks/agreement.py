"""Times the full report for three people, from the project file, beside scikit-learn in a bootstrap loop.

python benchmarks/agreement.py [--decisions N ...] [--per-document N] [--layer signs|roles|coreference]
"""

import argparse
import gc
import random
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np
from sklearn.metrics import cohen_kappa_score

import annotator
from annotator.analysis.agreement.report import RESAMPLES
from annotator.core.items import Item, new_id
from annotator.core.schema import get_layer

PEOPLE = ("A", "B", "C")


def items(layer: str, truth: list[int], labels: list[str], dice: random.Random) -> list[Item]:
    """One person's version: 15% of the labels slip, 3% of the boundaries, and 2% of the spans are missed."""
    made: list[Item] = []
    chains: dict[int, Item] = {}
    for at, right in enumerate(truth):
        if dice.random() < 0.02 and (layer != "roles" or at % 4):
            continue
        code = right if dice.random() > 0.15 else dice.randrange(len(labels))
        label, parent = labels[code], ""
        if layer == "roles":
            label, parent = (
                (label, next(each.id for each in made[::-1] if not each.parent)) if at % 4 else ("go.01", "")
            )
        elif layer == "coreference":
            label, parent = "", chains.setdefault(code, Item(id=new_id())).id
        span = 5 * at, 5 * at + (4 if dice.random() > 0.03 else 2)
        made.append(Item(id=new_id(), fragments=(span,), label=label, parent=parent))
    return [*chains.values(), *made]


def fill(project: annotator.Project, layer: str, decisions: int, size: int) -> int:
    dice, labels = random.Random(0), list(get_layer("signs" if layer == "coreference" else layer).labels)
    weights = [1 / rank for rank in range(1, len(labels) + 1)]
    count, documents, made = 0, {person: [] for person in PEOPLE}, 0
    while made < decisions:
        truth, text, count = dice.choices(range(len(labels)), weights, k=size), "word " * size, count + 1
        for person in PEOPLE:
            own = items(layer, truth, labels, dice)
            made += sum(bool(item.fragments) for item in own)
            meta, reviewed = {"genre": f"genre {count % 5}"}, {layer: [(0, len(text))]}
            documents[person].append(
                annotator.Document(
                    id=str(count), text=text, lang="en", meta=meta, layers={layer: own}, reviewed=reviewed
                )
            )
    for person, own in documents.items():
        annotator.import_documents(project, own, person)
    return count


def timed(name: str, work: Callable[[], object], scale: float = 1) -> None:
    gc.collect()
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = scale * (time.perf_counter() - wall), scale * (time.process_time() - cpu)
    print(f"  {name:56} {wall:6.2f} s ({cpu:.2f} s CPU)", flush=True)


def baseline(report: annotator.Agreement, resamples: int) -> None:
    """Only the three pairs' kappas, on labels that are already aligned and coded as numbers."""
    answers = [instance.answers for instance in report.comparisons[0].instances]
    codes = np.unique(np.array(answers), return_inverse=True)[1].reshape(len(answers), -1)
    dice = np.random.default_rng(0)

    def loop() -> None:
        for _ in range(resamples):
            drawn = codes[dice.integers(len(codes), size=len(codes))]
            for first, second in combinations(range(len(PEOPLE)), 2):
                cohen_kappa_score(drawn[:, first], drawn[:, second])

    timed(
        "scikit-learn" + f", scaled up from {resamples:,}" * (resamples != RESAMPLES),
        loop,
        RESAMPLES / resamples,
    )


def run(folder: Path, layer: str, decisions: int, size: int, resamples: int) -> None:
    with annotator.Project(folder / f"{decisions}.annotator", create=True) as project:
        print(f"{layer}: {decisions:,} decisions in {fill(project, layer, decisions, size):,} documents")
        reports = []
        timed("the full report", lambda: reports.append(annotator.measure_agreement(project, layer)))
        sent = msgspec.json.encode(reports[0])
        timed(
            "  decoding it, as the window does", lambda: msgspec.json.decode(sent, type=annotator.Agreement)
        )
        timed(
            "  writing it as HTML", lambda: annotator.write_agreement(project, reports[0], folder / "r.html")
        )
        if layer == "signs" and resamples:
            baseline(reports[0], resamples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--per-document", type=int, default=100, help="Cases in a document.")
    parser.add_argument("--layer", default="signs", choices=("signs", "roles", "coreference"))
    parser.add_argument("--resamples", type=int, default=RESAMPLES, help="Of the baseline; 0 skips it.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for decisions in options.decisions:
            run(Path(folder), options.layer, decisions, options.per_document, options.resamples)


if __name__ == "__main__":
    main()
