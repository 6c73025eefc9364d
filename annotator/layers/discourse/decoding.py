"""From scores to trees: segments first, and then each run of them is parted in two, from the top down."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from annotator.core.discourse import DEEPEST, JOINT, SINGLE, is_multinuclear
from annotator.core.items import Item, Ranking, Suggestion, new_id
from annotator.layers.discourse.adaptation import Correction
from annotator.layers.discourse.features import Cuts, Segments
from annotator.layers.discourse.scoring import Scorer
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores, rankings

_RANKED = 7
_OPENS = 0.45
"""The chance from which a word opens a segment."""
Run = tuple[int, int]
"""Of segments."""


class _Part(NamedTuple):
    run: Run
    ranking: Ranking
    """It opens with the label that the part got."""


class Decoder:
    def __init__(self, pairs: Sequence[str], correction: Correction | None, model: str) -> None:
        self._correction, self._model = correction, model
        self._pairs = [pair.split("\n") for pair in pairs]
        self._labels = sorted({label for pair in self._pairs for label in pair})
        self._sides = np.array(
            [[[label == pair[side] for label in self._labels] for pair in self._pairs] for side in (0, 1)],
            np.float32,
        )

    def trees(self, scorer: Scorer, starts: Codes | None = None) -> Iterator[list[Item]]:
        """Each item's confidence is that of its whole tree, which is accepted as one.

        `starts` are the words that open segments, if those are given.
        """
        reading, chances = scorer.reading, scorer.opens(self._correction)[:, 1]
        tokens = [token for sentence in reading.sentences for token in sentence.tokens]
        # The tokens of a contraction can share their offsets.
        chances[1:] *= [one.end <= other.start for one, other in pairwise(tokens)]
        chances[reading.firsts] = 1
        opens = chances >= _OPENS
        segments = Segments(reading, np.flatnonzero(opens) if starts is None else starts)
        sureness = np.multiply.reduceat(np.where(opens, chances, 1 - chances), reading.firsts).tolist()
        wholes = list(pairwise(segments.of_sentences))
        halves = self._halves(scorer, segments, wholes)
        for whole, confidence in zip(wholes, sureness, strict=True):
            parts, waiting = [], [(_Part(whole, ((SINGLE, round(confidence, 3)),)), "")]
            while waiting:
                part, among = waiting.pop()
                inner, share = halves.get(part.run, ((), 1.0))
                confidence *= share
                label = inner[0].ranking[0][0] if inner else ""
                # A list of three came as a list within a list.
                if not inner or (part.run != whole and not (is_multinuclear(label) and label == among)):
                    parts.append(part)
                waiting += [(each, label) for each in reversed(inner)]
            yield [
                Item(
                    id=new_id(),
                    fragments=((tokens[segments.edges[first]].start, tokens[segments.edges[end] - 1].end),),
                    label=ranking[0][0],
                    status="suggested",
                    suggestion=Suggestion(self._model, round(confidence, 3), ranking),
                )
                for (first, end), ranking in parts
            ]

    def _halves(
        self, scorer: Scorer, segments: Segments, runs: Sequence[Run]
    ) -> dict[Run, tuple[Sequence[_Part], float]]:
        """For these runs and all that they fall into, the parts and the chance that those are right."""
        halves: dict[Run, tuple[Sequence[_Part], float]] = {}
        for _ in range(DEEPEST - 2):
            if not (runs := [(first, end) for first, end in runs if end - first > 1]):
                break
            lengths = np.array([end - first - 1 for first, end in runs])
            cuts = Cuts.of([row for run in runs for row in segments.cuts(*run)])
            _, logs, shares = scorer.judge(cuts, lengths, self._correction)
            offsets = np.cumsum(lengths) - lengths
            best = np.lexsort((-logs, np.repeat(offsets, lengths)))[offsets]
            chances = np.exp(logs[best]) * shares[best].max(axis=1)
            for (first, end), step, chance, (left, right) in zip(
                runs,
                (best - offsets + 1).tolist(),
                chances.tolist(),
                self._rankings(shares[best]),
                strict=True,
            ):
                halves[first, end] = (
                    (_Part((first, first + step), left), _Part((first + step, end), right)),
                    chance,
                )
            runs = [part.run for run in runs for part in halves[run][0]]
        for first, end in (run for run in runs if run[1] - run[0] > 1):
            halves[first, end] = [_Part((at, at + 1), ((JOINT, 0.0),)) for at in range(first, end)], 0.0
        return halves

    def _rankings(self, shares: Scores) -> Iterator[list[Ranking]]:
        """For both parts of each cut. The labels are chosen together, so one may not be its likeliest."""
        sides = [rankings(shares @ side, self._labels, _RANKED) for side in self._sides]
        for best, *both in zip(shares.argmax(axis=1).tolist(), *sides, strict=True):
            yield [
                ((label, dict(ranking).get(label, 0.0)), *(each for each in ranking if each[0] != label))
                for label, ranking in zip(self._pairs[best], both, strict=True)
            ]
