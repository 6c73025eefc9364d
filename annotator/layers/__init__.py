"""A package for each layer that has a model; `base.py` says what its class must do."""

from functools import lru_cache
from importlib import import_module
from importlib.resources import files

import msgspec

from annotator.layers.base import Predictor, Resolver
from annotator.learning.calibration import Calibration
from annotator.learning.model import Model


def load_predictor(layer: str, lang: str, adaptation: Model | None = None) -> Predictor:
    predictor: Predictor = import_module(f"annotator.layers.{layer}.predictor").Predictor(lang, adaptation)
    if calibration := _calibration(adaptation):
        suggest = predictor.suggest
        vars(predictor)["suggest"] = lambda examples: list(map(calibration.apply, suggest(examples)))
    return predictor


def load_resolver(layer: str, lang: str, adaptation: Model | None = None) -> Resolver:
    resolver: Resolver = import_module(f"annotator.layers.{layer}.resolver").Resolver(lang, adaptation)
    if calibration := _calibration(adaptation):
        resolve = resolver.resolve
        vars(resolver)["resolve"] = lambda sentences: calibration.apply(resolve(sentences))
    return resolver


def _calibration(adaptation: Model | None) -> Calibration | None:
    """Retraining fits it outside the layer's class, so that every layer has it."""
    return msgspec.convert(adaptation and adaptation.settings.get("calibration"), Calibration | None)


def starter_file(layer: str, lang: str) -> bytes:
    return (files("annotator") / "resources" / "models" / f"{layer}-{lang}.npz").read_bytes()


@lru_cache(maxsize=2)
def load_starter(layer: str, lang: str) -> Model:
    """Kept for a while, since retraining loads one several times over. Do not change it."""
    return Model.from_bytes(starter_file(layer, lang))
