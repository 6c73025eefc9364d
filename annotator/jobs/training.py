"""Retraining a layer's model from reviewed sentences, or from judged texts."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from annotator.core.errors import AnnotatorError, InputWarning
from annotator.core.items import new_id, now
from annotator.core.languages import LANGUAGES
from annotator.core.opinions import merged, polarity
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer, builtin_layers
from annotator.jobs.courses import Course, Unit, reviewed_units, score, size, tally
from annotator.jobs.holding import hold_back, sample, twin_of, with_twin
from annotator.jobs.reports import describe, verdicts_on
from annotator.jobs.whole_training import TextCourse, gather_lessons
from annotator.learning.calibration import Calibration
from annotator.learning.model import Model
from annotator.learning.reuse import reusing
from annotator.store.models import (
    Details,
    Training,
    active_model,
    details_of,
    model_file,
    save_details,
    save_model,
    trainable,
)
from annotator.store.project import Project

FEWEST_UNASKED = 25
"""Sentences. With fewer, too few are held back to let a model take over unasked."""
_LONG_ENOUGH = 60
_CURVE = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)


class Retrained(NamedTuple):
    training: Training
    details: Details
    model: Model


class _Material(NamedTuple):
    """What there is to learn from in one language."""

    size: int
    refusal: str
    retrain: Callable[[Model | None, Progress], tuple[Training, Details, Model]]
    """Against the model in use."""


def _material(project: Project, layer: Layer, lang: str | None, progress: Progress) -> dict[str, _Material]:
    if layer.shape == "judgement":
        courses = (
            TextCourse(layer, *each) for each in gather_lessons(project, layer, lang, progress).items()
        )
        return {each.lang: _Material(len(each.lessons), each.refusal(), each.retrain) for each in courses}

    def retrained(code: str, units: list[Unit], in_use: Model | None, progress: Progress) -> Retrained:
        return retrain(Course(layer, code), units, in_use, progress)

    return {
        code: _Material(size(units), _refusal(layer, code, units), partial(retrained, code, units))
        for code, units in reviewed_units(project, layer, lang, progress).items()
    }


def train(
    project: Project, layer: str, lang: str | None = None, progress: Progress = silent
) -> list[Training]:
    """Adapt the starter model of each language that has reviewed sentences.

    The new model is put to use unless it scores below the model in use on held-back sentences.
    """
    schema = trainable(project, layer)
    project.db.require_writable()
    gathered = 0.8 if schema.shape == "judgement" else 0.2
    material = _material(project, schema, lang, stage(progress, 0, gathered))
    refusals = {code: each.refusal for code, each in material.items() if each.refusal}
    if len(refusals) == len(material):
        raise AnnotatorError(" ".join(refusals.values()))
    for code, why in refusals.items():
        warnings.warn(why, InputWarning, stacklevel=2)
        del material[code]
    trainings, share = list[Training](), (1 - gathered) / len(material)
    for number, (code, each) in enumerate(material.items()):
        part = stage(progress, gathered + number * share, gathered + (number + 1) * share)
        training, details, model = _retrain_for(project, schema.name, code, each, part)
        trainings.append(save_model(project, training, details, model.to_bytes()))
    return trainings


def train_unasked(project: Project, layer: str, lang: str, progress: Progress = silent) -> list[Training]:
    """As `train`, but it does nothing unless there is enough work for a score."""
    schema = trainable(project, layer)
    material = _material(project, schema, lang, stage(progress, 0, 0.2))[lang]
    if material.size < FEWEST_UNASKED or material.refusal:
        return []
    training, details, model = _retrain_for(project, schema.name, lang, material, stage(progress, 0.2, 1))
    if not training.held_back:
        return []
    return [save_model(project, replace(training, origin="background"), details, model.to_bytes())]


def _refusal(layer: Layer, lang: str, units: Sequence[Unit]) -> str:
    """From one label, a model would learn to give it to everything, and score perfectly."""
    items = [item for unit in units for item in unit.items]
    if layer.name not in builtin_layers() and layer.shape != "document":
        return ""  # Where its spans lie is something to learn, whatever their labels.
    if layer.shape == "opinion":
        labels = {f"{item.label} {merged(polarity(item))}".strip() for item in items if not item.parent}
    else:
        labels = {item.label for item in items if item.parent} or {item.label for item in items}
    if layer.shape == "chain" or len(labels) > 1 or not any(labels):
        return ""
    return (
        f"All reviewed {LANGUAGES[lang]} {layer.name} have one label only, “{labels.pop()}”, which a "
        "model would learn to give to everything. The model in use stays. "
        "Review sentences with other labels, and try again."
    )


def _retrain_for(
    project: Project, layer: str, lang: str, material: _Material, progress: Progress
) -> Retrained:
    rival = active_model(project, layer, lang)
    try:
        in_use = Model.from_bytes(model_file(project, rival)) if rival else None
    except AnnotatorError:  # Retraining is the cure for a damaged model.
        in_use = None
    training, details, model = material.retrain(in_use, progress)
    return Retrained(replace(training, rival=rival), details, model)


def retrain(
    course: Course, units: Sequence[Unit], in_use: Model | None, progress: Progress = silent
) -> Retrained:
    """A calibrated model, with its score against the one in use. Nothing is stored."""
    layer = course.layer
    training = Training(new_id(), layer.name, course.lang, now(), size(units))
    name = f"{layer.name}-{course.lang}-retrained-{training.id[:6]}"
    rival, seen = twin_of(in_use)
    learnt, held = hold_back(course, units, seen)
    with threadpool_limits(1), reusing():
        if not (any(unit.items for unit in held) and any(unit.items for unit in learnt)):
            model = course.adapt(units, name, progress)
            return Retrained(training, Details(), with_twin(course, model, model, units))
        twin = course.adapt(learnt, name, stage(progress, 0, 0.4))
        progress("Scoring", 0.4)
        suggested, by_starter = course.suggest(held, twin), course.suggest(held)
        by_rival = course.suggest(held, rival) if rival else by_starter
        # Once scored, the held-back sentences are learnt too: no correction goes unused.
        model = course.adapt(units if course.by_document else learnt + held, name, stage(progress, 0.6, 1))
    starter, before, after = (score(tally(layer, held, each)) for each in (by_starter, by_rival, suggested))
    # Chains in the short end of a document are easier than they will be in a whole one.
    typical = {*units, *(unit for unit in held if len(unit.sentences) >= _LONG_ENOUGH)}
    calibration = Calibration.fit(
        [each for unit, each in verdicts_on(layer, held, suggested) if unit in typical]
    )
    model.settings["calibration"] = msgspec.to_builtins(calibration)
    return Retrained(
        replace(training, held_back=size(held), starter=starter, before=before, after=after),
        describe(layer, held, [calibration.apply(items) for items in suggested], by_starter),
        with_twin(course, model, twin, learnt),
    )


def measure_curve(project: Project, layer: str, lang: str, model: str, progress: Progress = silent) -> None:
    """Add to a model's report how its score on held-back work grows with the share of the rest learnt."""
    schema, stored = trainable(project, layer), Model.from_bytes(model_file(project, model))
    if schema.shape == "judgement":
        course = TextCourse(
            schema, lang, gather_lessons(project, schema, lang, stage(progress, 0, 0.6))[lang]
        )
        curve, held = course.curve(stored, _CURVE, stage(progress, 0.6, 1))
    else:
        units = reviewed_units(project, schema, lang, stage(progress, 0, 0.1))[lang]
        curve, held = _curve(Course(schema, lang), units, stored, progress)
    save_details(project, model, replace(details_of(project, model), curve=curve, curve_held_back=held))


def _curve(
    course: Course, units: Sequence[Unit], model: Model, progress: Progress
) -> tuple[list[tuple[int, float]], int]:
    learnt, held = hold_back(course, units, twin_of(model)[1])
    curve = []
    with threadpool_limits(1), reusing():
        for count in sorted({0, *(round(share * size(learnt)) for share in _CURVE)}):
            progress("Measuring the learning curve", 0.1 + 0.9 * count / (1 + size(learnt)))
            trial = course.adapt(sample(learnt, count)) if count else None
            curve.append((count, score(course.counts(held, trial)) or 0))
    return curve, size(held)
