"""A package for each layer that has a model; `base.py` says what its class must do."""

from importlib import import_module
from importlib.resources import files

from annotator.layers.base import Predictor, Resolver
from annotator.learning.model import Model


def load_predictor(layer: str, lang: str, adaptation: Model | None = None) -> Predictor:
    predictor: Predictor = import_module(f"annotator.layers.{layer}.predictor").Predictor(lang, adaptation)
    return predictor


def load_resolver(layer: str, lang: str, adaptation: Model | None = None) -> Resolver:
    resolver: Resolver = import_module(f"annotator.layers.{layer}.resolver").Resolver(lang, adaptation)
    return resolver


def load_starter(layer: str, lang: str) -> Model:
    return Model.from_bytes(
        (files("annotator") / "resources" / "models" / f"{layer}-{lang}.npz").read_bytes()
    )
