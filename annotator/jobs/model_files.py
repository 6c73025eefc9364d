"""A retrained model as a file of its own, to pass on to another project."""

import hashlib
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from annotator.analysis.whole_texts import load_learner
from annotator.core.documents import Document, Example, Excerpt
from annotator.core.errors import AnnotatorError, InputError, MissingPipelineError
from annotator.core.items import new_id, now
from annotator.core.languages import LANGUAGES
from annotator.core.progress import Progress, silent
from annotator.core.schema import Layer
from annotator.core.version import VERSION
from annotator.formats.files import Location, destination, read_bytes, writing
from annotator.jobs.courses import Course, Unit
from annotator.jobs.holding import twin_of
from annotator.learning.model import Model, starter_file
from annotator.store.models import (
    Details,
    Training,
    active_model,
    has_starter,
    model_file,
    save_model,
    trainable,
    trainings,
)
from annotator.store.project import Project
from annotator.store.verdicts import judged_layers

_ORIGIN = "origin"
_PROBES = {
    "en": "The waiter, who was very friendly, brought our food, and he said that it was delicious.",
    "nl": "De ober, die erg vriendelijk was, bracht ons eten, en hij zei dat het heerlijk was.",
}


class _Origin(Struct):
    layer: str
    lang: str
    sentences: int
    version: str
    starter: str
    """A digest of the starter model that it adapts. On any other, its weights mean nothing."""


def _starter(layer: str, lang: str) -> str:
    file = starter_file(layer, lang)
    is_there = has_starter(layer) and lang in LANGUAGES and file.is_file()
    return hashlib.sha256(file.read_bytes() if is_there else b"").hexdigest()


def export_model(
    project: Project, path: Location, layer: str, lang: str | None = None, progress: Progress = silent
) -> Training:
    """Write the retrained model in use. `lang` is needed if both languages have one."""
    layer, target = trainable(project, layer).name, destination(path)
    used = [
        each for each in trainings(project, layer, lang) if each.id == active_model(project, layer, each.lang)
    ]
    if not used:
        raise AnnotatorError(
            f"{project.path} uses the starter model for {layer}, which everyone has. Retrain it first."
        )
    if len(used) > 1:
        raise AnnotatorError(f"{project.path} has a retrained model of {layer} for each language. Name one.")
    (training,) = used
    model = Model.from_bytes(model_file(project, training.id))
    origin = _Origin(layer, training.lang, training.sentences, VERSION, _starter(layer, training.lang))
    model.settings[_ORIGIN] = msgspec.to_builtins(origin)
    with writing(target) as stream:
        stream.write(model.to_bytes())
    return training


def import_model(project: Project, path: Location, progress: Progress = silent) -> Training:
    """Put the model in a file to use, for the layer and language that it was made for."""

    def refusal(problem: str) -> InputError:
        return InputError.at(Path(path), None, f"{problem} The model in use stays.")

    project.db.require_writable()
    body = read_bytes(Path(path))
    try:
        model = Model.from_bytes(body)
        origin = msgspec.convert(model.settings.get(_ORIGIN), _Origin)
    except (AnnotatorError, msgspec.ValidationError) as error:
        raise refusal(
            "this is not a model that Annotator exported, or it is damaged. "
            "Export it again, or choose another file."
        ) from error
    layer, lang = origin.layer, origin.lang
    schema = (project.layers() | judged_layers()).get(layer)
    if schema is None and origin.starter == _starter(layer, lang):
        raise refusal(f"this model is for a layer {layer[:40]!r}, which the project lacks. Define it first.")
    if schema and not has_starter(layer) and model.settings.get("shape", schema.shape) != schema.shape:
        raise refusal(f"this model is for another kind of layer than the project's {layer!r}. Retrain here.")
    if schema is None or lang not in LANGUAGES or origin.starter != _starter(layer, lang):
        raise refusal(
            f"this model of {layer[:40]} adapts a starter model that is not here. It is from Annotator "
            f"{origin.version[:20]}; this is {VERSION}. Import the reviewed texts instead, and retrain."
        )
    progress("Trying the model", 0)
    if not _works(model, schema, lang):
        raise refusal("the model is damaged: it makes no suggestions. Export it again.")
    training = Training(new_id(), layer, lang, now(), origin.sentences, origin="imported")
    return save_model(project, training, Details(), body)


def _works(model: Model, layer: Layer, lang: str) -> bool:
    from annotator.syntax.parser import parse

    text = _PROBES[lang]
    (sentences,) = parse([(text, 0)], lang)
    document = Document(id="", text=text, lang=lang)
    work = Excerpt(sentences, []) if layer.is_whole else Example(sentences[0], [])
    try:
        for each in (model, twin_of(model)[0]):
            if layer.shape == "judgement":
                learner = load_learner(layer.name, lang, each)
                learner.judge(
                    [learner.describe(document, sentences, {name: [] for name in layer.derived_from})]
                )
            else:
                Course(layer, lang).suggest([Unit(document, work)], each)
        return all(np.isfinite(array).all() for array in model.arrays.values())
    except MissingPipelineError:
        raise
    except Exception:  # Arrays of the wrong shape fail in many ways, and all mean the same to the user.
        return False
