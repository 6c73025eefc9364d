"""The starter model's layout: two LSTMs read the sentence, and a hidden layer adds each sign's features."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.sentences import Token
from annotator.layers.signs.features import ANCHORS, NAMES, TOKEN_FEATURES, Description, combine
from annotator.layers.signs.finder import Sign
from annotator.learning.codes import Codes, code, cross
from annotator.learning.features import unit_rows
from annotator.learning.linear import Scores
from annotator.learning.model import Arrays
from annotator.learning.recurrent import Steps, Tensor, members_of
from annotator.syntax.parser import word_vectors


class Batch(NamedTuple):
    lengths: Codes
    """Of the sentences."""
    tokens: Codes
    vectors: Tensor
    """A row for each distinct word."""
    words: Codes
    """Each token's row of `vectors`."""
    signs: Codes
    anchors: Codes
    """For each sign, the tokens at which the LSTMs are read."""


def encode(sentences: Iterable[tuple[Sequence[Token], Sequence[Sign]]], lang: str) -> Batch:
    lengths: list[int] = []
    words: list[int] = []
    anchors: list[int] = []
    of_tokens: list[str] = []
    of_signs: list[str] = []
    rows: dict[str, int] = {}
    for tokens, signs in sentences:
        description = Description(tokens, signs, lang)
        for position in range(len(signs)):
            of_signs += description.values(position)
            anchors += [len(words) + index for index in description.anchors(position)]
        for column in zip(*description.token_values(), strict=False):
            of_tokens += column
        lengths.append(len(tokens))
        words += [rows.setdefault(token.form, len(rows)) for token in tokens]
    return Batch(
        np.array(lengths),
        cross("token", np.arange(TOKEN_FEATURES), _codes(of_tokens, TOKEN_FEATURES)),
        unit_rows(word_vectors(list(rows), lang)),
        np.array(words),
        combine(_codes(of_signs, len(NAMES))),
        np.array(anchors).reshape(-1, ANCHORS),
    )


def _codes(values: list[str], width: int) -> Codes:
    return np.fromiter(map(code, values), np.int64, len(values)).reshape(-1, width)


def read_tokens(do: Steps, batch: Batch) -> Tensor:
    """A state for each token."""
    inputs = do.join(
        do.take(do.dense("vectors", batch.vectors), batch.words), do.embed("token", batch.tokens)
    )
    lower = do.activate(do.dense("words", do.join(inputs, do.recur("sentence", inputs, batch.lengths))))
    return do.join(lower, do.recur("clause", lower, batch.lengths))


def read_signs(do: Steps, batch: Batch, states: Tensor) -> Tensor:
    """A state for each sign, from which the layer `labels` scores the classes."""
    around = do.take(states, batch.anchors.ravel()).reshape(len(batch.anchors), -1)
    return do.activate(do.dense("around", around) + do.dense("features", do.embed("sign", batch.signs)))


class Ensemble:
    """Networks whose scores are added."""

    def __init__(self, arrays: Arrays) -> None:
        self._members = members_of(arrays)

    def read(self, batch: Batch) -> tuple[Scores, Tensor, Tensor]:
        """The scores of the signs; and the states of the tokens and of the signs, networks side by side."""
        states = [read_tokens(do, batch) for do in self._members]
        signs = [read_signs(do, batch, own) for do, own in zip(self._members, states, strict=True)]
        scores = sum(do.dense("labels", own) for do, own in zip(self._members, signs, strict=True))
        return np.asarray(scores), np.hstack(states), np.hstack(signs)

    def scores(self, batch: Batch) -> Scores:
        return self.read(batch)[0]
