"""What retraining adds to the starter model: linear weights for the types, and others for the edges."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from annotator.core.progress import Progress, stage
from annotator.layers.clauses.decoding import Opinion, normalise_edges
from annotator.layers.clauses.features import NAMES, Context
from annotator.layers.clauses.triggers import may_belong
from annotator.learning.codes import Codes, cross, runs, table
from annotator.learning.correction import correct, fit_correction
from annotator.learning.linear import Linear, Scores
from annotator.learning.model import Arrays
from annotator.learning.ranking import Choices, fit_ranker, rank_scores

_FLOOR = 0.002
"""The least probability that an edge starts from, so that corrections can overrule the starter."""
_PENALTY = 12.0
_STRESS = 3
"""How often a broad feature of an edge is repeated, so that conventions are learnt sooner than details."""


class Marked(NamedTuple):
    kind: int
    first: int
    last: int


def assign(opinion: Opinion, marked: Mapping[Context, Sequence[Marked]]) -> list[Marked | None]:
    """For each trigger its span. No item names its sign, so each goes to the one that fits it best."""
    logs = np.exp(opinion.edge_logs(np.zeros(len(opinion.triggers), np.int64)))
    offsets = np.cumsum(opinion.batch.lengths) - opinion.batch.lengths
    fits = []
    for row, trigger in enumerate(opinion.triggers):
        shift, is_trigger = offsets[row] - trigger.window[0], 1 - opinion.kinds[row, 0]
        for span in marked[trigger.context]:
            if may_belong(trigger, span.first, span.last):
                edges = (logs[shift + span.first, 0] + _FLOOR) * (logs[shift + span.last, 1] + _FLOOR)
                fits.append((float(edges * (is_trigger + 0.05)), row, span))
    found: list[Marked | None] = [None] * len(opinion.triggers)
    taken = set()
    for fit, row, span in sorted(fits, reverse=True):
        place = opinion.triggers[row].context, span
        # The signs of "A, B and C" share their span.
        if not found[row] and (place not in taken or fit > 0.2):
            found[row] = span
            taken.add(place)
    return found


class Correction(NamedTuple):
    kinds: Linear
    edges: Linear

    @classmethod
    def fit(
        cls, lessons: Iterable[tuple[Opinion, Sequence[Marked | None]]], columns: int, progress: Progress
    ) -> "Correction":
        shares, features, targets, choices = [], [], list[int](), list[Choices]()
        for opinion, spans in lessons:
            shares.append(opinion.kinds)
            features.append(opinion.batch.signs)
            targets += [span.kind if span else 0 for span in spans]
            choices += _choices(opinion, spans)
        kinds = Linear.blank(columns)
        if targets:
            kinds = fit_correction(
                np.concatenate(shares),
                np.concatenate(features),
                targets,
                columns,
                stage(progress, 0, 0.5),
                _broad,
            )
        return cls(kinds, fit_ranker(choices, _PENALTY, stage(progress, 0.5, 1)))

    def kind_shares(self, opinion: Opinion) -> Scores:
        return correct(self.kinds, opinion.kinds, opinion.batch.signs, _broad)

    def edge_logs(self, opinion: Opinion, kinds: Codes) -> Scores:
        sides = [
            start + rank_scores(self.edges, features) for features, start in _edge_options(opinion, kinds)
        ]
        return normalise_edges(np.column_stack(sides), opinion.batch.lengths)

    def to_arrays(self) -> Arrays:
        return self.kinds.to_arrays("kinds") | self.edges.to_arrays("edges")

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Correction":
        return cls(Linear.from_arrays(arrays, "kinds"), Linear.from_arrays(arrays, "edges"))


def _broad(shares: Scores, features: Codes) -> Codes:
    """The starter's choice, alone, with the sign and with its class; and the sign, if the starter wavers."""
    best, (sign, name) = shares.argmax(axis=1), (features[:, NAMES.index(each)] for each in ("sign", "class"))
    wavers = shares.max(axis=1) < 0.5
    return table(
        cross("best", best),
        cross("sign", best, sign),
        cross("class", best, name),
        cross("wavers", wavers, sign),
    )


def _edge_options(opinion: Opinion, kinds: Codes) -> list[tuple[Codes, Scores]]:
    """For either side, the features of each pair and the score that it starts from."""
    batch, options = opinion.batch, []
    owners, steps = runs(np.zeros_like(batch.lengths), batch.lengths)
    offsets, kind = np.cumsum(batch.lengths) - batch.lengths, kinds[owners]
    for side, logs in enumerate(opinion.edge_logs(kinds).T):
        best = np.lexsort((-logs, owners))[offsets] - offsets
        moved = (steps - best[owners]).clip(-3, 3)
        # A departure from the starter's edge is a convention only for a kind of word, or at the sign.
        word_class, distance = batch.pairs[:, 2], batch.pairs[:, 5]
        broad = [
            cross(name, side, copy, *parts)
            for name, *parts in (("moved", moved, word_class), ("typed", kind, moved), ("at", kind, distance))
            for copy in range(_STRESS)
        ]
        features = np.column_stack([cross("edge", side, batch.pairs), *broad])
        options.append(
            (features, np.log(np.exp(logs) + _FLOOR / batch.lengths[owners] ** 0.5).astype(np.float32))
        )
    return options


def _choices(opinion: Opinion, spans: Sequence[Marked | None]) -> list[Choices]:
    lengths = opinion.batch.lengths
    owners, index = runs(np.array([each.window[0] for each in opinion.triggers]), lengths)
    kinds, *edges = np.array([span or (0, -1, -1) for span in spans]).T
    kept = kinds[owners] > 0
    return [
        Choices(features[kept], start[kept], (index == edge[owners])[kept], lengths[kinds > 0])
        for (features, start), edge in zip(_edge_options(opinion, kinds), edges, strict=True)
    ]
