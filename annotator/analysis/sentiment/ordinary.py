"""The starter model for ordinary texts, which may be reviews, posts, or no opinions at all."""

import numpy as np

from annotator.analysis.sentiment.classifier import Expert
from annotator.analysis.sentiment.reading import Numbers, Reading
from annotator.learning.codes import Vocabulary
from annotator.learning.model import Arrays

_BENEFIT_OF_DOUBT, _PLAINLY_A_REVIEW, _NO_REVIEW = 16, 6, 0.35
_USUAL_DENSITY, _ONE_WORD = 0.02, 0.1
"""Of squared polarities in a review, by the word; and what a negation adds to their sum in a short text."""
_ONE_SENTENCE = 25


class Ordinary:
    def __init__(self, arrays: Arrays) -> None:
        self._expert, self._evidence = Expert.from_arrays(arrays, "general"), arrays["words.evidence"]
        self._words = Vocabulary(arrays["words.hashes"])

    def opinionated(self, reading: Reading) -> float:
        """From 0 to 1: by how dense its sentiment words are, and how much it reads like a review."""
        rows = reading.rows
        evidence = self._evidence[self._words.rows(rows["code"].astype(np.int64))].sum(dtype=float)
        reviewlike = (evidence + _BENEFIT_OF_DOUBT) / len(rows) ** 0.5 / _PLAINLY_A_REVIEW
        is_denial = reading.size < _ONE_SENTENCE and rows["negated"].any()
        density = ((rows["score"] ** 2).sum() + _ONE_WORD * is_denial) / reading.size
        return float(min(1, density / _USUAL_DENSITY * max(_NO_REVIEW, reviewlike)))

    def doubt(self, reading: Reading) -> float:
        """The log odds within which it is neutral. A long text gathers more of them by chance."""
        length = min(1, reading.size / 100)
        return 0.5 + 0.8 * length if self.opinionated(reading) < 0.2 + 0.15 * length else 0

    def contributions(self, reading: Reading) -> Numbers:
        """Reviewers praise more freely than they blame, so their complaints count double.

        The dark and bright words of a story or a report say less of its writer's opinion.
        """
        shares, opinionated = self._expert.contributions(reading), self.opinionated(reading)
        is_complaint = (shares < 0) & (reading.rows["score"] != 0)
        return np.asarray(shares * (1 + opinionated * is_complaint) * (0.4 + 0.6 * opinionated))
