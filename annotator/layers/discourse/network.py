"""The starter's layout. In English an LSTM reads the words; Dutch has the parse and connectives alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.layers.discourse.features import word_features
from annotator.layers.discourse.reading import Reading
from annotator.learning.codes import Codes
from annotator.learning.features import unit_rows
from annotator.learning.recurrent import Steps, Tensor


class Batch(NamedTuple):
    lengths: Codes
    features: Codes
    vectors: Tensor
    """A row for each distinct word; None for a model that is not lexical."""
    words: Codes
    """Each token's row of `vectors`."""


def encode(reading: Reading, is_lexical: bool) -> Batch:
    features = word_features(reading, is_lexical)
    if not is_lexical:
        return Batch(reading.lengths, features, None, np.zeros(reading.size, np.int64))
    from annotator.syntax.parser import word_vectors

    rows: dict[str, int] = {}
    words = [rows.setdefault(token.form, len(rows)) for each in reading.sentences for token in each.tokens]
    vectors = unit_rows(word_vectors(list(rows), reading.lang))
    return Batch(reading.lengths, features, vectors, np.array(words))


def read_words(do: Steps, batch: Batch) -> Tensor:
    """A state for each token, from which the layer `opens` scores whether it opens a segment."""
    inputs = do.embed("word", batch.features)
    if batch.vectors is not None:
        inputs = do.join(inputs, do.take(do.dense("vectors", batch.vectors), batch.words))
        inputs = do.join(inputs, do.recur("sentence", inputs, batch.lengths))
    return do.activate(do.dense("states", inputs))


def read_cuts(do: Steps, states: Tensor, features: Codes, anchors: Codes) -> Tensor:
    """A state for each cut, from which the layer `cuts` scores it and `labels` scores its parts' labels."""
    around = do.take(states, anchors.ravel()).reshape(len(anchors), -1)
    return do.activate(do.dense("around", around) + do.dense("features", do.embed("cut", features)))


def mean_scores(members: Sequence[Steps], layer: str, states: Sequence[Tensor]) -> Tensor:
    return np.mean([do.dense(layer, own) for do, own in zip(members, states, strict=True)], axis=0)
