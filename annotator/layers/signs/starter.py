"""The starter model, shared by the layers that need it, so that a batch of sentences is read once."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from annotator.core.sentences import Token
from annotator.layers import load_starter
from annotator.layers.signs.finder import Sign
from annotator.layers.signs.network import Ensemble, encode
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores

_REMEMBERED = 12_000
"""Tokens: more than a batch of passages holds."""


class Reading(NamedTuple):
    probabilities: Scores
    """A row for each sign of a sentence."""
    features: Codes
    sign_states: Scores
    states: Scores
    """A row for each token."""


class Starter:
    def __init__(self, lang: str) -> None:
        model = load_starter("signs", lang)
        self.lang, self.name, self._ensemble = lang, model.name, Ensemble(model.arrays)
        self.labels: list[str] = model.settings["labels"]
        # An entry holds on to its tokens, so that no other list can get their id.
        self._recent = OrderedDict[tuple[object, ...], tuple[Sequence[Token], Reading]]()
        self._size = 0

    def read(self, found: Sequence[tuple[Sequence[Token], Sequence[Sign]]]) -> list[Reading]:
        """Each sentence must have a sign."""
        keys = [(id(tokens), *signs) for tokens, signs in found]
        fresh = {key: each for key, each in zip(keys, found, strict=True) if key not in self._recent}
        if fresh:
            batch = encode(fresh.values(), self.lang)
            scores, states, sign_states = self._ensemble.read(batch)
            cuts = np.cumsum([len(signs) for _, signs in fresh.values()])
            readings = map(
                Reading,
                np.split(softmax(scores, axis=1), cuts),
                np.split(batch.signs, cuts),
                np.split(sign_states, cuts),
                np.split(states, np.cumsum(batch.lengths)),
            )
            for (key, (tokens, _)), reading in zip(fresh.items(), readings, strict=False):
                self._recent[key] = tokens, reading
            self._size += len(states)
        wanted = [self._recent[key][1] for key in keys]
        while self._size > _REMEMBERED:
            self._size -= len(self._recent.popitem(last=False)[1][1].states)
        return wanted


@cache
def sign_starter(lang: str) -> Starter:
    return Starter(lang)
