"""Retraining a layer's model from reviewed sentences, and scoring models."""

import hashlib
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from annotator.core.documents import Document, Example, reviewed_examples, within
from annotator.core.errors import AnnotatorError
from annotator.core.items import new_id, now, with_status
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer, get_layer
from annotator.core.spans import bridged
from annotator.jobs.predicting import fill_cache, predict
from annotator.layers import load_predictor
from annotator.layers.base import Predictor
from annotator.learning.metrics import Scores
from annotator.store.models import Training, save_model
from annotator.store.project import Project
from annotator.store.reading import pooled_document
from annotator.store.sheet import Sheet

HOLD_BACK_ONE_IN = 5
_ENOUGH_DOCUMENTS = 20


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
    share = 0.7 / len(material)
    return [
        _train(
            project, schema, code, examples, stage(progress, 0.3 + number * share, 0.3 + (number + 1) * share)
        )
        for number, (code, examples) in enumerate(material.items())
    ]


def _material(
    project: Project, layer: Layer, lang: str | None, progress: Progress
) -> dict[str, list[tuple[Document, Example]]]:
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
    material: dict[str, list[tuple[Document, Example]]] = {}
    for sheet, document in pairs:
        examples = reviewed_examples(replace(document, sentences=sheet.known_sentences()), layer.name)
        material.setdefault(document.lang, []).extend((document, example) for example in examples)
    return {
        code: found for code, found in sorted(material.items()) if any(example.items for _, example in found)
    }


def _split(material: Sequence[tuple[Document, Example]]) -> tuple[list[Example], list[Example]]:
    """Whole documents are held back if there are many, since sentences of one text resemble each other."""
    by_document = len({document.id for document, _ in material}) >= _ENOUGH_DOCUMENTS
    # Keyed on the text, so that the choice is the same each time and copies fall on one side.
    keys = [
        document.text if by_document else document.text[example.sentence.start : example.sentence.end]
        for document, example in material
    ]
    units = sorted(set(keys), key=lambda key: hashlib.sha256(key.encode()).digest())
    held = set(units[: len(units) // HOLD_BACK_ONE_IN])
    return (
        [example for key, (_, example) in zip(keys, material, strict=True) if key not in held],
        [example for key, (_, example) in zip(keys, material, strict=True) if key in held],
    )


def _f1(layer: Layer, predictor: Predictor, examples: Sequence[Example]) -> float | None:
    scores = Scores(layer)
    suggested = predictor.suggest([Example(example.sentence, []) for example in examples])
    for example, items in zip(examples, suggested, strict=True):
        scores.add(example.items, items)
    return scores.total.f1


def _train(
    project: Project, layer: Layer, lang: str, material: list[tuple[Document, Example]], progress: Progress
) -> Training:
    starter, model_id = load_predictor(layer.name, lang), new_id()
    name = f"{layer.name}-{lang}-retrained-{model_id[:6]}"
    learnt, held = _split(material)
    before = after = None
    if any(example.items for example in held) and any(example.items for example in learnt):
        trial = starter.adapt(learnt, name, stage(progress, 0, 0.45))
        progress("Scoring", 0.45)
        before, after = (
            _f1(layer, each, held) for each in (starter, load_predictor(layer.name, lang, trial))
        )
    # Once scored, the held-back sentences are learnt too: no correction goes unused.
    model = starter.adapt([example for _, example in material], name, stage(progress, 0.5, 1))
    training = Training(
        model_id, layer.name, lang, now(), len(material), 0 if before is None else len(held), before, after
    )
    save_model(project, training, model.to_bytes())
    return training


def evaluate(
    gold: Iterable[Document],
    layer: str,
    *,
    project: Project | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> Scores:
    """Score the starter model, or the project's, on the reviewed stretches of `gold`."""
    scores = Scores(get_layer(layer))
    name = scores.layer.name
    documents = [document for document in gold if document.reviewed.get(name)]
    if not documents:
        raise AnnotatorError(
            f"The input holds no reviewed {name} to score against. Give files with gold annotations."
        )
    predicted = predict(documents, [name], project=project, jobs=jobs, progress=progress)
    for document, ours in zip(documents, predicted, strict=True):
        reviewed = bridged(document.reviewed[name], document.text)
        wanted = with_status(document.layers.get(name, ()), "accepted")
        scores.add(within(wanted, reviewed), within(ours.layers[name], reviewed))
    return scores
