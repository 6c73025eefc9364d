"""Retraining a layer's model from reviewed sentences."""

import hashlib

from threadpoolctl import threadpool_limits

from annotator.core.items import new_id, now
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import get_layer
from annotator.jobs.courses import Course, Unit, reviewed_units, score, size
from annotator.learning.model import Model
from annotator.store.models import Training, save_model
from annotator.store.project import Project

HOLD_BACK_ONE_IN = 5
_ENOUGH_DOCUMENTS = 20


def _split(course: Course, units: list[Unit]) -> tuple[list[Unit], list[Unit]]:
    """Keyed on the text, so that the choice is the same each time and copies fall on one side."""
    whole = course.by_document or len({id(unit.document) for unit in units}) >= _ENOUGH_DOCUMENTS
    keys = [unit.document.text[slice(None) if whole else slice(*unit.sentences[0].span)] for unit in units]
    order = sorted(set(keys), key=lambda key: hashlib.sha256(key.encode()).digest())
    held = set(order[: len(order) // HOLD_BACK_ONE_IN])
    if course.by_document and not held:  # Chains need running text, so each document gives up its end.
        cuts = [(each, size([each]) - size([each]) // HOLD_BACK_ONE_IN) for each in units]
        return [each.part(0, cut) for each, cut in cuts], [e.part(cut) for e, cut in cuts if cut < size([e])]
    keyed = list(zip(keys, units, strict=True))
    return [unit for key, unit in keyed if key not in held], [unit for key, unit in keyed if key in held]


def train(
    project: Project, layer: str, lang: str | None = None, progress: Progress = silent
) -> list[Training]:
    """Adapt the starter model of each language that has reviewed sentences.

    The new model is put to use unless it scores below the starter model on held-back sentences.
    """
    schema = get_layer(layer)
    project.db.require_writable()
    material = reviewed_units(project, schema, lang, stage(progress, 0, 0.3))
    trainings, share = list[Training](), 0.7 / len(material)
    for number, (code, units) in enumerate(material.items()):
        part = stage(progress, 0.3 + number * share, 0.3 + (number + 1) * share)
        with threadpool_limits(1):
            training, model = _train(Course(schema, code), units, part)
        save_model(project, training, model.to_bytes())
        trainings.append(training)
    return trainings


def _train(course: Course, units: list[Unit], progress: Progress) -> tuple[Training, Model]:
    model_id, layer, lang = new_id(), course.layer.name, course.lang
    name, before, after = f"{layer}-{lang}-retrained-{model_id[:6]}", None, None
    learnt, held = _split(course, units)
    if any(unit.items for unit in held) and any(unit.items for unit in learnt):
        trial = course.adapt(learnt, name, stage(progress, 0, 0.45))
        progress("Scoring", 0.45)
        before, after = score(course.counts(held)), score(course.counts(held, trial))
    # Once scored, the held-back sentences are learnt too: no correction goes unused.
    model = course.adapt(units, name, stage(progress, 0.5, 1))
    held_back = 0 if before is None else size(held)
    return Training(model_id, layer, lang, now(), size(units), held_back, before, after), model
