"""The cost of retraining, and of roles against TiMBL: python benchmarks/retraining.py CORPORA"""

import argparse
import gc
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from learning_data import load, roles_data
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

import annotator
from annotator.core.documents import Document, Example, reviewed_examples
from annotator.core.progress import silent
from annotator.core.vectors import Vector
from annotator.formats import conllu
from annotator.formats.timbl import decode, write_vectors
from annotator.jobs.experiments import classifiers
from annotator.layers import load_predictor
from annotator.layers.roles.vectors import NO_ROLE
from annotator.learning.experiments.plans import Plan
from annotator.learning.symbols import Alphabet

T = TypeVar("T")
SETS = (
    ("signs", "craft"),
    ("clauses", "craft"),
    ("roles", "web"),
    ("coreference", "gum-written"),
    ("aspects", "oats"),
)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """In processor time, that of child processes included."""

    def spent() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = spent()
    return work(), spent() - start


def first_sentences(documents: Sequence[Document], count: int) -> list[Document]:
    ends = np.cumsum([len(each.sentences) for each in documents])
    return list(documents[: int(np.searchsorted(ends, count)) + 1])


def as_if_accepted(documents: Sequence[Document], layer: str) -> list[Document]:
    """For a layer that the corpus lacks."""
    return [
        replace(
            each,
            layers={layer: [replace(item, status="accepted") for item in each.layers[layer]]},
            reviewed={layer: [(0, len(each.text))]},
        )
        for each in annotator.predict(documents, [layer])
    ]


def retraining(corpora: Path, cache: Path, count: int, layers: Sequence[str]) -> None:
    """All of `train`: gathering, two fits, scoring three models, calibrating and storing."""
    for layer, name in (each for each in SETS if each[0] in layers):
        documents = first_sentences(load(name, corpora, cache)[0], count)
        documents = documents if layer in documents[0].layers else as_if_accepted(documents, layer)
        words = sum(len(sentence.tokens) for each in documents for sentence in each.sentences)
        with (
            tempfile.TemporaryDirectory() as folder,
            annotator.Project(Path(folder) / "p", create=True) as project,
        ):
            annotator.import_documents(project, [replace(each, sentences=[]) for each in documents], "Ann")
            del documents
            annotator.train(project, layer)  # It parses, loads the word vectors and leaves a model to beat.
            start = time.perf_counter()
            (report,), seconds = timed(lambda: annotator.train(project, layer))  # noqa: B023
            wall = time.perf_counter() - start
        print(
            f"{layer}: {report.sentences:,} sentences, {words:,} words {seconds:.1f} s (wall {wall:.1f})",
            flush=True,
        )


def f1(vectors: Sequence[Vector], answers: Sequence[str]) -> float:
    pairs = [(vector.label, answer) for vector, answer in zip(vectors, answers, strict=True)]
    right = sum(wanted == answer != NO_ROLE for wanted, answer in pairs)
    return 200 * right / sum(label != NO_ROLE for pair in pairs for label in pair)


def by_timbl(training: Sequence[Vector], test: Sequence[Vector]) -> tuple[list[str], float]:
    with tempfile.TemporaryDirectory() as folder:
        paths, nowhere = (
            [Path(folder) / name for name in ("training", "test", "answers")],
            Document(id="", text=""),
        )
        for vectors, path in zip((training, test), paths, strict=False):
            write_vectors(
                ((nowhere, each) for each in vectors),
                load_predictor("roles", "en").feature_names,
                path,
                "timbl",
            )
        command = ["timbl", "-F", "Tabbed", "-f", paths[0], "-t", paths[1], "-o", paths[2]]
        _, seconds = timed(lambda: subprocess.run(command, check=True, capture_output=True))
        return [decode(line.split()[-1]) for line in paths[2].read_text("utf-8").splitlines()], seconds


def by_linear_model(training: Sequence[Vector], test: Sequence[Vector]) -> list[str]:
    alphabet, width = Alphabet(), len(test[0].values)
    labels = alphabet.encode([each.label for each in training])
    stored, asked = (alphabet.encode_rows((each.values for each in part), width) for part in (training, test))
    return alphabet.decode(
        np.array(classifiers.fit("linear", Plan("roles"), {}, stored, labels, silent)(asked, silent))
    )


def by_retraining(training: Sequence[Example], test: Sequence[Example]) -> list[Example]:
    """It is given the predicates, as the instances are."""
    model = load_predictor("roles", "en").adapt(training, "", silent)
    marks = [Example(each.sentence, [item for item in each.items if not item.parent]) for each in test]
    suggested = load_predictor("roles", "en", model).suggest(marks)
    return [
        Example(example.sentence, [replace(each, status="accepted") for each in items])
        for example, items in zip(test, suggested, strict=True)
    ]


def against_timbl(corpora: Path) -> None:
    """On the Web Treebank's human trees."""
    everything, test = (
        [
            example
            for document in roles_data.read_packed(
                corpora / f"data/propbank-ewt/ewt-{split}.heads.conllu.xz", conllu.read
            )
            for example in reviewed_examples(document, "roles")
        ]
        for split in ("train", "dev")
    )
    describe = load_predictor("roles", "en").vectors
    asked = list(describe(test))
    by_retraining(everything[:10], test[:10])
    for training in (everything[:: len(everything) // 1000][:1000], everything):
        stored = list(describe(training))
        print(f"{len(training):,} sentences, {len(stored):,} instances; tested on {len(asked):,}")
        results = {"TiMBL": by_timbl(stored, asked), "linear": timed(lambda: by_linear_model(stored, asked))}  # noqa: B023
        suggested, seconds = timed(lambda: by_retraining(training, test))  # noqa: B023
        given = {(id(each.sentence), each.parent, each.fragments): each.label for each in describe(suggested)}
        answers = [given.get((id(each.sentence), each.parent, each.fragments), NO_ROLE) for each in asked]
        for name, (found, spent) in (results | {"retrained": (answers, seconds)}).items():
            print(f"  {name}: F1 {f1(asked, found):.1f} in {spent:.1f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--parts", default=",".join([*(layer for layer, _ in SETS), "timbl"]))
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "annotator-parses")
    options = parser.parse_args()
    gc.set_threshold(50_000)
    with threadpool_limits(1):
        retraining(options.corpora, options.cache, options.sentences, options.parts.split(","))
        if "timbl" in options.parts:
            against_timbl(options.corpora)
