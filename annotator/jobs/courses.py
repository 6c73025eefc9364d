"""Reviewed work in the units that a layer learns from, whatever its shape: gather, adapt, suggest, count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from annotator.core.chains import clusters
from annotator.core.documents import (
    Document,
    Example,
    Excerpt,
    excerpt_of,
    reviewed_examples,
    reviewed_excerpt,
    unmarked,
)
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, silent
from annotator.core.relabelling import as_offered, renamed
from annotator.core.schema import Layer, builtin_layers
from annotator.core.sentences import Sentence
from annotator.jobs.predicting import fill_cache
from annotator.layers import load_learner, resolved
from annotator.learning.chain_scores import ChainScores
from annotator.learning.experiments.significance import f_measure
from annotator.learning.metrics import Scores
from annotator.learning.model import Model
from annotator.store.project import Project
from annotator.store.reading import as_document, pooled_document
from annotator.store.sheet import Sheet

Tallies = NDArray[np.float64]
"""Units by measures by (right of the predicted, predicted, right of the gold, gold). Units can be added."""


@dataclass(frozen=True, eq=False)
class Unit:
    """A reviewed sentence or, on a layer of chains or documents, the reviewed sentences of a document."""

    document: Document
    work: Example | Excerpt
    uid: str = ""
    """The document's, if it is in a project."""

    @property
    def genre(self) -> str:
        return str(self.document.meta.get("genre") or "")

    @property
    def sentences(self) -> list[Sentence]:
        return self.work.sentences if isinstance(self.work, Excerpt) else [self.work.sentence]

    @property
    def items(self) -> list[Item]:
        return self.work.items

    def part(self, first: int, last: int | None = None) -> "Unit":
        """A run of a document's sentences, with what its chains have there."""
        return Unit(self.document, excerpt_of(self.sentences[first:last], self.items), self.uid)


def size(units: Iterable[Unit]) -> int:
    """In sentences."""
    return sum(len(unit.sentences) for unit in units)


def score(tallies: Tallies) -> float | None:
    """F1 over these units; for chains, the CoNLL mean of three. None if neither side has anything."""
    sums = tallies.sum(axis=0)
    return float(f_measure(sums)[0]) if sums[:, 1::2].any() else None


class Course:
    """One layer in one language. Where an adaptation is None, the starter model answers."""

    def __init__(self, layer: Layer, lang: str) -> None:
        self.layer, self.lang, self.by_document = layer, lang, layer.is_whole
        self._starter = self._load(None)

    def _load(self, adaptation: Model | None) -> Any:
        return load_learner(self.layer, self.lang, adaptation)

    def adapt(self, units: Sequence[Unit], name: str = "trial", progress: Progress = silent) -> Model:
        model: Model = self._starter.adapt(
            [self._as_the_starter_knows(unit.work) for unit in units], name, progress
        )
        return model

    def _as_the_starter_knows(self, work: Example | Excerpt) -> Example | Excerpt:
        """A built-in category that was renamed keeps what the starter model knows of it."""
        known = builtin_layers().get(self.layer.name)
        if not (known and self.layer.renamed[0] and isinstance(work, Example)):
            return work
        names = {
            new: old
            for old, new in self.layer.renamed[0].items()
            if old in known.labels and new not in known.labels
        }
        items = [renamed(item, names) if self.layer.is_labelled(item) else item for item in work.items]
        return replace(work, items=items)

    def suggest(self, units: Sequence[Unit], adaptation: Model | None = None) -> list[list[Item]]:
        """For each unit, without a look at its items."""
        model = self._load(adaptation) if adaptation else self._starter
        if self.by_document:
            found = [resolved(model, unit.sentences, unit.document.text) for unit in units]
        else:
            found = model.suggest([unmarked(unit.work) for unit in units if isinstance(unit.work, Example)])
        return [as_offered(items, self.layer) for items in found]

    def counts(self, units: Sequence[Unit], adaptation: Model | None = None) -> Tallies:
        return tally(self.layer, units, self.suggest(units, adaptation))


def tally(layer: Layer, units: Sequence[Unit], suggested: Sequence[Sequence[Item]]) -> Tallies:
    """How any learner's suggestions compare with the reviewed work, unit by unit."""
    pairs = list(zip(units, suggested, strict=True))
    if layer.shape == "chain":
        chains = [ChainScores() for _ in pairs]
        for each, (unit, items) in zip(chains, pairs, strict=True):
            each.add(clusters(unit.items), clusters(items))
        return np.array([each.conll_counts for each in chains], float).reshape(-1, 3, 4)
    scores = [Scores(layer) for _ in pairs]
    for own, (unit, items) in zip(scores, pairs, strict=True):
        own.add(unit.items, items)
    # A task that one sentence lacks still counts there if the gold marks it anywhere.
    rows = {row for own in scores for row in own.by_label}
    counts = [
        (each.right, each.predicted, each.right, each.gold) for each in (own.over(rows) for own in scores)
    ]
    return np.array(counts, float).reshape(-1, 1, 4)


def units_of(documents: Iterable[Document], layer: Layer) -> list[Unit]:
    """Of parsed documents, in the order of the text."""
    if layer.is_whole:
        units = (Unit(document, reviewed_excerpt(document, layer.name)) for document in documents)
        return [unit for unit in units if unit.sentences]
    return [Unit(each, example) for each in documents for example in reviewed_examples(each, layer.name)]


def reviewed_units(
    project: Project, layer: Layer, lang: str | None = None, progress: Progress = silent, annotator: str = ""
) -> dict[str, list[Unit]]:
    """By language, everyone's reviewed work or one person's, parsed. To have none is an error."""
    progress("Gathering reviewed sentences", 0)
    entries = [
        entry
        for entry in project.entries()
        if lang in (None, entry.lang)
        and any(
            name == layer.name and annotator in ("", who) for name, who in project.contributions(entry.uid)
        )
    ]
    pairs = [
        (
            sheet,
            as_document(sheet, [layer.name])
            if annotator
            else pooled_document(project, sheet.entry, [layer.name]),
        )
        for sheet in (Sheet(project, entry, annotator) for entry in entries)
    ]
    needed = dict.fromkeys(
        (sheet, index)
        for sheet, document in pairs
        for start, end in document.reviewed[layer.name]
        for index in range(sheet.passage_at(start), sheet.passage_at(end) + 1)
    )
    fill_cache(
        project, [(sheet, index, {}) for sheet, index in needed if sheet.sentences(index) is None], progress
    )
    found: dict[str, list[Unit]] = {}
    for sheet, document in pairs:
        for unit in units_of([replace(document, sentences=sheet.known_sentences())], layer):
            found.setdefault(document.lang, []).append(Unit(unit.document, unit.work, sheet.entry.uid))
    if annotated := {code: found[code] for code in sorted(found) if any(unit.items for unit in found[code])}:
        return annotated
    language = f"{LANGUAGES[lang]} " if lang else ""
    raise AnnotatorError(
        f"{project.path} has no reviewed {language}sentences with {layer.name} to learn from. "
        "Decide every suggestion in a sentence, or confirm it, and try again."
    )
