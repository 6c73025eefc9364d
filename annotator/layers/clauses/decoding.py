"""From the network's scores to spans that nest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from annotator.core.items import Ranking
from annotator.layers.clauses.features import REACH, Batch, Trigger, encode
from annotator.layers.clauses.network import KINDS, mean_output
from annotator.learning.codes import Codes, normalise_runs
from annotator.learning.linear import Scores
from annotator.learning.recurrent import Steps

_TRIED = 3
"""First and last tokens."""


class Opinion(NamedTuple):
    """What the starter model makes of some triggers."""

    triggers: Sequence[Trigger]
    batch: Batch
    kinds: Scores
    """Probabilities."""
    edges: Scores

    @classmethod
    def of(
        cls, members: Sequence[Steps], triggers: Sequence[Trigger], plausible: Sequence[float]
    ) -> "Opinion":
        batch = encode(triggers)
        output = mean_output(members, batch, triggers)
        kinds = softmax(output.kinds, axis=1) * np.array(plausible, np.float32)[:, None]
        kinds[:, 0] = (1 - kinds[:, 1:].sum(axis=1)).clip(0)
        return cls(triggers, batch, kinds, output.edges)

    def edge_logs(self, kinds: Codes) -> Scores:
        """Log probabilities by pair and side, given a kind for each trigger.

        A project's own label begins and ends as the type that the starter sees there.
        """
        is_known = (kinds > 0) & (kinds < len(KINDS))
        columns = np.where(is_known, kinds - 1, self.kinds[:, 1:].argmax(axis=1)).repeat(self.batch.lengths)
        return normalise_edges(self.edges[np.arange(len(columns)), :, columns], self.batch.lengths)


def normalise_edges(scores: Scores, lengths: Codes) -> Scores:
    return np.column_stack([normalise_runs(side, lengths) for side in scores.T])


class Extent(NamedTuple):
    share: float
    first: int
    last: int

    def crosses(self, other: "Extent") -> bool:
        return (
            self.first < other.first <= self.last < other.last
            or other.first < self.first <= other.last < self.last
        )


class Answer(NamedTuple):
    trigger: Trigger
    ranking: Ranking
    extents: list[Extent]
    """The likeliest first."""


def extents(trigger: Trigger, logs: Scores) -> list[Extent]:
    order = np.argsort(-logs, axis=0, kind="stable")[:_TRIED]
    firsts, lasts = (order + trigger.window[0]).T.tolist()
    opening, closing = np.exp(np.take_along_axis(logs, order, axis=0)).T.tolist()
    found = [
        Extent(one * other, first, last)
        for (one, first), (other, last) in product(
            zip(opening, firsts, strict=True), zip(closing, lasts, strict=True)
        )
        if first <= last and one * other > 0
    ]
    return sorted(found, reverse=True)


def _free(tried: Sequence[Extent], rivals: Sequence[Extent]) -> Iterator[Extent]:
    """Those that cross no rival and, as a last resort, the likeliest widened to hold what it crosses."""
    yield from (each for each in tried if not any(map(each.crosses, rivals)))
    held = [tried[0], *filter(tried[0].crosses, rivals)]
    widened = Extent(tried[-1].share, min(each.first for each in held), max(each.last for each in held))
    if widened.last - widened.first <= REACH and not any(map(widened.crosses, rivals)):
        yield widened


def nested(answers: Sequence[Answer]) -> list[tuple[Extent, Ranking]]:
    """For one sentence, in reading order. A surer span keeps its edges, and signs may share one span.

    A ranking's probabilities are those of the label and the edges being right together.
    """
    chosen: dict[tuple[int, int], tuple[Extent, Ranking]] = {}
    near = defaultdict[int, list[Extent]](list)
    for answer in sorted(answers, key=lambda each: -each.ranking[0][1] * each.extents[0].share):
        rivals = near[answer.trigger.sign.first // REACH]
        if extent := next(_free(answer.extents, rivals), None):
            ranking = tuple((label, round(share * extent.share, 3)) for label, share in answer.ranking)
            chosen.setdefault((extent.first, -extent.last), (extent, ranking))
            for stretch in range(extent.first // REACH - 2, extent.last // REACH + 2):
                near[stretch].append(extent)
    return [chosen[place] for place in sorted(chosen)]
