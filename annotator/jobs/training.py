"""Retraining a layer's model from reviewed sentences."""

import hashlib
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from annotator.core.chains import clusters
from annotator.core.documents import (
    Document,
    Example,
    Excerpt,
    excerpt_of,
    reviewed_examples,
    reviewed_excerpt,
)
from annotator.core.errors import AnnotatorError
from annotator.core.items import new_id, now
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer, get_layer, has_chains
from annotator.jobs.predicting import fill_cache
from annotator.layers import load_predictor, load_resolver
from annotator.learning.chain_scores import ChainScores
from annotator.learning.metrics import Scores
from annotator.learning.model import Model
from annotator.store.models import Training, save_model
from annotator.store.project import Project
from annotator.store.reading import pooled_document
from annotator.store.sheet import Sheet

HOLD_BACK_ONE_IN = 5
_ENOUGH_DOCUMENTS = 20
Unit = TypeVar("Unit", Example, Excerpt)


class _Course(Protocol[Unit]):
    """A language's reviewed work, in the units that its layer learns from."""

    everything: list[Unit]
    learnt: list[Unit]
    held: list[Unit]

    def adapt(self, units: list[Unit], name: str, progress: Progress) -> Model: ...

    def score(self, adaptation: Model | None) -> float | None:
        """On the held-back units."""


def _split(keyed: Sequence[tuple[str, Unit]]) -> tuple[list[Unit], list[Unit]]:
    """Keyed on the text, so that the choice is the same each time and copies fall on one side."""
    keys = sorted({key for key, _ in keyed}, key=lambda key: hashlib.sha256(key.encode()).digest())
    held = set(keys[: len(keys) // HOLD_BACK_ONE_IN])
    return [unit for key, unit in keyed if key not in held], [unit for key, unit in keyed if key in held]


class _BySentence:
    def __init__(self, layer: Layer, lang: str, documents: list[Document]) -> None:
        self._layer, self._lang, self._starter = layer, lang, load_predictor(layer.name, lang)
        # Whole documents are held back if there are many, since sentences of one text resemble each other.
        keyed = [
            (
                document.text
                if len(documents) >= _ENOUGH_DOCUMENTS
                else document.text[slice(*example.sentence.span)],
                example,
            )
            for document in documents
            for example in reviewed_examples(document, layer.name)
        ]
        self.everything = [example for _, example in keyed]
        self.learnt, self.held = _split(keyed)

    def adapt(self, units: list[Example], name: str, progress: Progress) -> Model:
        return self._starter.adapt(units, name, progress)

    def score(self, adaptation: Model | None) -> float | None:
        predictor = load_predictor(self._layer.name, self._lang, adaptation) if adaptation else self._starter
        scores = Scores(self._layer)
        suggested = predictor.suggest([Example(example.sentence, []) for example in self.held])
        for example, items in zip(self.held, suggested, strict=True):
            scores.add(example.items, items)
        return scores.total.f1


class _ByDocument:
    def __init__(self, layer: Layer, lang: str, documents: list[Document]) -> None:
        self._layer, self._lang, self._starter = layer, lang, load_resolver(layer.name, lang)
        keyed = [(document.text, reviewed_excerpt(document, layer.name)) for document in documents]
        self.everything = [excerpt for _, excerpt in keyed]
        self.learnt, self.held = _split(keyed)
        if not self.held:  # Chains need running text, so with few documents each gives up its end.
            cuts = [
                (each, len(each.sentences) - len(each.sentences) // HOLD_BACK_ONE_IN)
                for each in self.everything
            ]
            self.learnt = [excerpt_of(each.sentences[:cut], each.items) for each, cut in cuts]
            self.held = [
                excerpt_of(each.sentences[cut:], each.items) for each, cut in cuts if each.sentences[cut:]
            ]

    def adapt(self, units: list[Excerpt], name: str, progress: Progress) -> Model:
        return self._starter.adapt(units, name, progress)

    def score(self, adaptation: Model | None) -> float | None:
        resolver = load_resolver(self._layer.name, self._lang, adaptation) if adaptation else self._starter
        scores = ChainScores()
        for excerpt in self.held:
            scores.add(clusters(excerpt.items), clusters(resolver.resolve(excerpt.sentences)))
        return scores.conll


def train(
    project: Project, layer: str, lang: str | None = None, progress: Progress = silent
) -> list[Training]:
    """Adapt the starter model of each language that has reviewed sentences.

    The new model is put to use unless it scores below the starter model on held-back sentences.
    """
    schema = get_layer(layer)
    project.db.require_writable()
    material = _material(project, schema, lang, stage(progress, 0, 0.3))
    if not material:
        language = f"{LANGUAGES[lang]} " if lang else ""
        raise AnnotatorError(
            f"{project.path} has no reviewed {language}sentences with {schema.name} to learn from. "
            "Decide every suggestion in a sentence, or confirm it, and try again."
        )
    trainings, share = list[Training](), 0.7 / len(material)
    for number, (code, documents) in enumerate(material.items()):
        part = stage(progress, 0.3 + number * share, 0.3 + (number + 1) * share)
        course: _Course[Any] = (
            _ByDocument(schema, code, documents)
            if has_chains(schema.name)
            else _BySentence(schema, code, documents)
        )
        with threadpool_limits(1):
            training, model = _train(course, schema, code, part)
        save_model(project, training, model.to_bytes())
        trainings.append(training)
    return trainings


def _material(
    project: Project, layer: Layer, lang: str | None, progress: Progress
) -> dict[str, list[Document]]:
    """By language, the documents that have something to learn from, with their reviewed parts parsed."""
    progress("Gathering reviewed sentences", 0)
    entries = [
        entry
        for entry in project.entries()
        if lang in (None, entry.lang)
        and any(name == layer.name for name, _ in project.contributions(entry.uid))
    ]
    pairs = [(Sheet(project, entry, ""), pooled_document(project, entry, [layer.name])) for entry in entries]
    needed = dict.fromkeys(
        (sheet, index)
        for sheet, document in pairs
        for start, end in document.reviewed[layer.name]
        for index in range(sheet.passage_at(start), sheet.passage_at(end) + 1)
    )
    fill_cache(
        project, [(sheet, index, {}) for sheet, index in needed if sheet.sentences(index) is None], progress
    )
    material: dict[str, list[Document]] = {}
    annotated = set()
    for sheet, document in pairs:
        excerpt = reviewed_excerpt(parsed := replace(document, sentences=sheet.known_sentences()), layer.name)
        if excerpt.sentences:
            material.setdefault(document.lang, []).append(parsed)
        if excerpt.items:
            annotated.add(document.lang)
    return {code: material[code] for code in sorted(annotated)}


def _train(course: _Course[Unit], layer: Layer, lang: str, progress: Progress) -> tuple[Training, Model]:
    def size(units: list[Unit]) -> int:
        return sum(len(unit.sentences) if isinstance(unit, Excerpt) else 1 for unit in units)

    model_id = new_id()
    name, before, after = f"{layer.name}-{lang}-retrained-{model_id[:6]}", None, None
    if any(unit.items for unit in course.held) and any(unit.items for unit in course.learnt):
        trial = course.adapt(course.learnt, name, stage(progress, 0, 0.45))
        progress("Scoring", 0.45)
        before, after = course.score(None), course.score(trial)
    # Once scored, the held-back sentences are learnt too: no correction goes unused.
    model = course.adapt(course.everything, name, stage(progress, 0.5, 1))
    held_back = 0 if before is None else size(course.held)
    return Training(
        model_id, layer.name, lang, now(), size(course.everything), held_back, before, after
    ), model
