"""The starter model's layout: an LSTM reads the sentence anew for each trigger, and points at the edges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.clauses import COMPOUND, TYPES
from annotator.layers.clauses.features import FORBIDDEN, Batch, Trigger
from annotator.learning.linear import Scores
from annotator.learning.recurrent import Steps, Tensor

KINDS = ("", *TYPES)
"""The first stands for a wrong trigger."""
FITTING = np.array(
    [
        [FORBIDDEN * bool(kind and (kind == COMPOUND) != coordinates) for kind in KINDS]
        for coordinates in (False, True)
    ],
    np.float32,
)
"""Added to the scores of the kinds, by whether the trigger coordinates."""


class Output(NamedTuple):
    kinds: Scores
    """A row for each trigger."""
    edges: Scores
    """By pair, side (first or last token) and type."""


def forward(do: Steps, batch: Batch) -> tuple[Tensor, Tensor]:
    """The fields of an Output, before anything is forbidden."""
    words = do.activate(do.dense("states", batch.states))
    inputs = do.join(do.take(words, batch.tokens), do.embed("pair", batch.pairs))
    pairs = do.join(inputs, do.recur("span", inputs, batch.lengths))
    hidden = do.activate(do.dense("pairs", pairs))
    edges = do.dense("edges", hidden).reshape(-1, 2, len(TYPES)) + do.dense("any", hidden)[:, :, None]
    around = do.take(pairs, batch.anchors.ravel()).reshape(len(batch.anchors), -1)
    features = do.join(do.embed("sign", batch.signs), batch.classes)
    return do.dense("kinds", do.activate(do.dense("around", around) + do.dense("features", features))), edges


def mean_output(members: Sequence[Steps], batch: Batch, triggers: Sequence[Trigger]) -> Output:
    kinds, edges = (
        np.mean(part, axis=0) for part in zip(*(forward(do, batch) for do in members), strict=True)
    )
    return Output(
        kinds + FITTING[[int(each.coordinates) for each in triggers]], edges + batch.allowed[:, :, None]
    )
