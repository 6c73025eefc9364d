"""Suggests signs and their classes."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import log_softmax, softmax

from annotator.core.documents import Example
from annotator.core.items import Item, suggest
from annotator.core.progress import Progress
from annotator.core.vectors import Vector
from annotator.layers import load_starter
from annotator.layers.signs.features import NAMES, describe, expand
from annotator.layers.signs.finder import Sign, find_signs
from annotator.layers.signs.outline import Outline
from annotator.learning.features import hash_features
from annotator.learning.linear import Linear, Scores, fit_linear, rankings
from annotator.learning.model import Model


class Predictor:
    feature_names: Sequence[str] = NAMES

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        starter = load_starter("signs", lang)
        self.lang, self.name = lang, (adaptation or starter).name
        self.labels: list[str] = starter.settings["labels"]
        self.starter = Linear.from_arrays(starter.arrays, "signs")
        self.adaptation = adaptation

    def _features(self, examples: Sequence[Example], signs: list[list[Sign]]) -> list[list[str]]:
        return [
            expand(values)
            for (sentence, _), found in zip(examples, signs, strict=True)
            for values in describe(Outline(sentence.tokens), found, self.lang)
        ]

    def _start(self, features: list[list[str]], labels: Sequence[str]) -> Scores:
        logs = log_softmax(self.starter.scores(hash_features(features)), axis=1)
        return np.pad(logs, ((0, 0), (0, len(labels) - len(self.labels))), constant_values=-6)

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        signs = [find_signs(sentence.tokens, self.lang) for sentence, _ in examples]
        features = self._features(examples, signs)
        labels = self.adaptation.settings["labels"] if self.adaptation else self.labels
        scores = self._start(features, labels)
        if self.adaptation:
            scores += Linear.from_arrays(self.adaptation.arrays, "signs").scores(hash_features(features))
        ranked = iter(rankings(softmax(scores, axis=1), labels, 9))
        return [
            [suggest((sign.span(sentence.tokens),), next(ranked), self.name) for sign in found]
            for (sentence, _), found in zip(examples, signs, strict=True)
        ]

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        vectors = list(self.vectors(examples))
        labels = list(dict.fromkeys([*self.labels, *(vector.label for vector in vectors)]))
        features = [expand(vector.values) for vector in vectors]
        targets = [labels.index(vector.label) for vector in vectors]
        linear = fit_linear(
            hash_features(features), targets, self._start(features, labels), progress=progress
        )
        return Model(name, {"labels": labels}, linear.to_arrays("signs"))

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        for sentence, items in examples:
            placed = [(indices, item) for item in items if (indices := sentence.indices(item.fragments))]
            signs = [Sign.over(sentence.tokens, indices[0], indices[-1]) for indices, _ in placed]
            for values, (_, item) in zip(
                describe(Outline(sentence.tokens), signs, self.lang), placed, strict=True
            ):
                yield Vector(values, item.label, sentence, item.fragments)
