"""A layer's reviewed work as a task for the protocols."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from annotator.core.documents import Example
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Place
from annotator.core.progress import Progress, stage
from annotator.core.schema import Layer
from annotator.core.spans import touch
from annotator.jobs.courses import Course, Unit, tally
from annotator.jobs.experiments import classifiers
from annotator.jobs.experiments.features import features_of
from annotator.jobs.experiments.inputs import (
    PREDICATES,
    TREES,
    GoldLayers,
    reparsed,
    with_gold_trees,
    with_items,
    with_layers,
)
from annotator.jobs.experiments.instances import Describer, Instances
from annotator.layers import load_learner
from annotator.learning.experiments.plans import ON_VECTORS, LearnerName, Plan, Value
from annotator.learning.experiments.significance import f_measure
from annotator.learning.experiments.splits import STRETCHES, has_enough_documents
from annotator.learning.experiments.task import Counts, Indices, Piece, Setup
from annotator.learning.model import Model

T = TypeVar("T")
_USUAL = frozenset([TREES])
_NO_ANSWER = -1
_SHORTEST_STRETCH = 5
"""Sentences: chains need running text."""


def _pieces(units: Sequence[Unit]) -> list[Piece]:
    """Copies of a text count as one document."""
    texts = {id(unit.document): unit.document.text for unit in units}
    keys = {number: sha256(text.encode()).hexdigest() for number, text in texts.items()}
    return [Piece(keys[id(unit.document)], unit.genre, len(unit.sentences)) for unit in units]


def _divisible(units: Sequence[Unit], by_genre: bool) -> list[Unit]:
    """Chains are learnt from whole documents, which are cut into stretches only if they are too few."""
    families: dict[str, list[Unit]] = {}
    for unit in units:
        families.setdefault(unit.genre if by_genre else "", []).append(unit)
    found = []
    for family in families.values():
        pieces = _pieces(family)
        if has_enough_documents(pieces):
            found += family
            continue
        length = max(_SHORTEST_STRETCH, 2 * sum(piece.size for piece in pieces) // STRETCHES)
        found += [
            unit.part(at, at + length) for unit in family for at in range(0, len(unit.sentences), length)
        ]
    return found


class LayerTask:
    """The layer's own models are scored on all that they suggest.

    Once a learner of symbolic instances takes part, every learner is scored on those, to be comparable.
    """

    def __init__(
        self, layer: Layer, units: Sequence[Unit], plan: Plan, others: GoldLayers, progress: Progress
    ) -> None:
        self._layer, self._plan, self._features = layer, plan, features_of(layer.name)
        self._course, self._describer = Course(layer, plan.lang), Describer(layer, plan.lang)
        units = _divisible(units, plan.protocol == "genres") if self._course.by_document else units
        self.pieces: Sequence[Piece] = _pieces(units)
        self._units, self._others = {_USUAL: units}, others
        self._instances: dict[frozenset[str], Instances] = {}
        self._latest: tuple[object, object] = None, None
        self._switches = self._features.switches(self._describer.names, plan.each_feature)
        self._nothing = int(self._describer.alphabet.encode([self._features.nothing])[0])
        self._on_instances = not set(plan.learners).isdisjoint(ON_VECTORS)
        self.measure_name = "CoNLL F1" if self._course.by_document and not self._on_instances else "F1"
        self.notes = self._describe(progress) if self._on_instances else []

    def _describe(self, progress: Progress) -> list[str]:
        works, noun = [unit.work for unit in self._units[_USUAL]], self._features.instances
        self._instances[_USUAL] = own = Instances(self._describer, works, self._plan.instances, progress)
        if len(labels := self._describer.alphabet.decode(np.unique(own.labels))) < 2:
            held = f"All {noun} have the label {labels[0]}" if labels else f"There are no {noun}"
            raise AnnotatorError(
                f"{held}, so there is nothing to tell apart. Review sentences with other labels, "
                "or try the starter and retrained models alone."
            )
        sample = f"a random {len(own.labels):,} of " if len(own.labels) < own.found else ""
        notes = [f"Scored on the labels of {sample}the {own.found:,} {noun}."]
        if not set(self._plan.learners) <= set(ON_VECTORS):
            notes.append("The starter and retrained models must also find those; the others are given them.")
        return notes

    def measure(self, sums: Counts) -> Counts:
        return f_measure(sums)

    def switches(self) -> Sequence[str]:
        return list(dict.fromkeys(self._switches))

    def hyperparameters(self, learner: LearnerName) -> Mapping[str, Sequence[Value]]:
        return classifiers.search_space(learner, self._plan)

    def gold_inputs(self) -> Mapping[str, Indices]:
        found = {TREES: with_gold_trees(self._units[_USUAL])}
        if self._layer.shape == "predicate" and not self._on_instances:
            found[PREDICATES] = np.arange(len(self.pieces))
        found |= {layer: np.array(sorted(own), np.intp) for layer, own in self._others.items()}
        return {name: own for name, own in found.items() if len(own)}

    def _view(self, gold: frozenset[str], progress: Progress) -> Sequence[Unit]:
        if (key := gold - {PREDICATES}) not in self._units:
            if layers := {layer: own for layer, own in self._others.items() if layer in key}:
                self._units[key] = with_layers(self._view(key & _USUAL, progress), layers)
            else:
                self._units[key] = reparsed(self._units[_USUAL], self._plan.lang, progress)
        return self._units[key]

    def _described(self, gold: frozenset[str], progress: Progress) -> Instances:
        if gold not in self._instances:
            works, usual = [unit.work for unit in self._view(gold, progress)], self._instances[_USUAL]
            self._instances[gold] = Instances(self._describer, works, 2**31, progress, usual.bar)
        return self._instances[gold]

    def _learnt(self, key: object, learn: Callable[[], T]) -> T:
        """One model is often tested on one genre after another."""
        if self._latest[0] != key:
            self._latest = key, learn()
        return self._latest[1]  # type: ignore[return-value]

    def attempt(self, setup: Setup, train: Indices, test: Indices, progress: Progress) -> Counts:
        taught, given = setup.gold or (_USUAL, _USUAL)
        key, waiting = (setup._replace(gold=None), taught, train.tobytes()), stage(progress, 0, 0)
        if setup.learner in ON_VECTORS:
            stored, asked = self._described(taught, waiting), self._described(given, waiting)
            known, rows = np.isin(stored.owners, train), np.flatnonzero(np.isin(asked.owners, test))
            if not (known.any() and len(rows)):
                return self._count(asked, rows, [_NO_ANSWER] * len(rows), test)
            on = [switch not in setup.off for switch in self._switches]
            lesson = dict(setup.options), stored.values[known][:, on], stored.labels[known]
            classify = self._learnt(
                key, lambda: classifiers.fit(setup.learner, self._plan, *lesson, stage(progress, 0, 0.5))
            )
            return self._count(
                asked, rows, classify(asked.values[rows][:, on], stage(progress, 0.5, 1)), test
            )
        studied, shown = self._view(taught, waiting), self._view(given, waiting)
        learnt, tested = [studied[at] for at in train], [shown[at] for at in test]
        model = None
        if setup.learner == "adapted" and any(unit.items for unit in learnt):
            model = self._learnt(key, lambda: self._course.adapt(learnt, progress=stage(progress, 0, 0.9)))
        if self._layer.shape == "predicate" and (self._on_instances or PREDICATES in given):
            suggested = self._with_given_predicates(tested, model)
        else:
            suggested = self._course.suggest(tested, model)
        progress("Scoring", 1)
        if self._on_instances:
            return self._count_as_instances(self._described(given, waiting), tested, suggested, test)
        return tally(self._layer, tested, suggested)

    def _with_given_predicates(self, units: Sequence[Unit], model: Model | None) -> list[list[Item]]:
        """Their places are given, not their rolesets."""
        marks = [[replace(item, label="") for item in unit.items if not item.parent] for unit in units]
        prompts = [with_items(unit.work, own) for unit, own in zip(units, marks, strict=True)]
        predictor = load_learner(self._layer, self._plan.lang, model)
        found = []
        for own, items in zip(
            marks, predictor.suggest([each for each in prompts if isinstance(each, Example)]), strict=True
        ):
            heads = (item for item in items if not item.parent)
            kept = {item.id for item in heads if any(touch(item.fragments, mark.fragments) for mark in own)}
            found.append([item for item in items if (item.parent or item.id) in kept])
        return found

    def _count_as_instances(
        self, asked: Instances, units: Sequence[Unit], suggested: Sequence[list[Item]], test: Indices
    ) -> Counts:
        """Suggestions answer for an instance with the label that it would have if they were accepted."""
        rows, numbers = np.flatnonzero(np.isin(asked.owners, test)), test.tolist()
        works = [with_items(unit.work, items) for unit, items in zip(units, suggested, strict=True)]
        offered: dict[tuple[int, Place], list[str]] = {}
        for at, vector in self._describer.vectors(works):
            if vector.label != self._features.nothing:
                offered.setdefault((numbers[at], (vector.parent, vector.fragments)), []).append(vector.label)
        answers = []
        for row in rows.tolist():
            labels = offered.get((int(asked.owners[row]), asked.places[row]))
            own = self._describer.alphabet.encode(labels).tolist() if labels else [_NO_ANSWER]
            answers.append(int(asked.labels[row]) if asked.labels[row] in own else own[0])
        return self._count(asked, rows, answers, test)

    def _count(self, asked: Instances, rows: Indices, answers: Sequence[int], test: Indices) -> Counts:
        def by_piece(owners: Indices) -> Indices:
            return np.bincount(owners, minlength=len(self.pieces))[test]

        answered, usual = np.array(answers, int), self._instances[_USUAL]
        owners, offered = asked.owners[rows], (answered != self._nothing) & (answered != _NO_ANSWER)
        right = by_piece(owners[offered & (answered == asked.labels[rows])])
        # What the parser's tree offers no instance for is missed all the same.
        gold = np.maximum(*(by_piece(each.owners[each.labels != self._nothing]) for each in (asked, usual)))
        return np.column_stack([right, by_piece(owners[offered]), right, gold]).astype(float)[:, None]
