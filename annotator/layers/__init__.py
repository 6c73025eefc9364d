"""A package for each layer that has a model; `base.py` says what its class must do."""

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

import msgspec
from msgspec.structs import replace

from annotator.core.items import Item
from annotator.core.schema import Layer, builtin_layers
from annotator.core.sentences import Sentence
from annotator.layers.base import Predictor, Resolver
from annotator.learning.calibration import Calibration
from annotator.learning.model import Model, starter_file

_OWN = {
    "span": "spans",
    "link": "relations",
    "predicate": "frames",
    "chain": "chains",
    "document": "documents",
}


def load_predictor(layer: str, lang: str, adaptation: Model | None = None) -> Predictor:
    predictor: Predictor = _made(f"{layer}.predictor", lang, adaptation)
    return predictor


def load_resolver(layer: str, lang: str, adaptation: Model | None = None) -> Resolver:
    resolver: Resolver = _made(f"{layer}.resolver", lang, adaptation)
    return resolver


def load_own(shape: str, lang: str, model: Model | None = None) -> Any:
    """The learner for a layer of a project's own. A model knows the shape that it was made for."""
    return _made(f"own.{_OWN[model.settings['shape'] if model else shape]}", lang, model)


def load_learner(layer: Layer, lang: str, adaptation: Model | None = None) -> Any:
    """A Resolver if the layer `is_whole`, and else a Predictor."""
    if layer.name not in builtin_layers():
        return load_own(layer.shape, lang, adaptation)
    return (load_resolver if layer.is_whole else load_predictor)(layer.name, lang, adaptation)


def resolved(resolver: Resolver, sentences: Sequence[Sentence], text: str) -> list[Item]:
    """A document's label covers all its text, also the space around the sentences."""
    items = resolver.resolve(sentences)
    is_of_the_whole = getattr(resolver, "judges_the_whole", False)
    return [replace(item, fragments=((0, len(text)),)) for item in items] if is_of_the_whole else items


def _made(name: str, lang: str, adaptation: Model | None) -> Any:
    module = import_module(f"annotator.layers.{name}")
    learner = (getattr(module, "Resolver", None) or module.Predictor)(lang, adaptation)
    if (calibration := _calibration(adaptation)) and (resolve := getattr(learner, "resolve", None)):
        vars(learner)["resolve"] = lambda sentences: calibration.apply(resolve(sentences))
    elif calibration:
        suggest = learner.suggest
        vars(learner)["suggest"] = lambda examples: list(map(calibration.apply, suggest(examples)))
    return learner


def _calibration(adaptation: Model | None) -> Calibration | None:
    """Retraining fits it outside the layer's class, so that every layer has it."""
    return msgspec.convert(adaptation and adaptation.settings.get("calibration"), Calibration | None)


@lru_cache(maxsize=2)
def load_starter(layer: str, lang: str) -> Model:
    """Kept for a while, since retraining loads one several times over. Do not change it."""
    return Model.from_bytes(starter_file(layer, lang).read_bytes())
