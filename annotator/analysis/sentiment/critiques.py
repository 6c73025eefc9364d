"""Long reviews of films and the like, which tell a story at length before they pass judgement."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.analysis.sentiment.reading import Numbers, Reading
from annotator.analysis.sentiment.schemes import Path
from annotator.learning.codes import Vocabulary
from annotator.learning.model import Arrays

_NO_CRITIQUE, _PLAINLY = 10, 35
"""Summed evidence of the words: below the first, none; above the second, no doubt."""
_NEIGHBOURS = (0.4, 1, 0.4)


def sentence_density(reading: Reading, values: Numbers) -> Numbers:
    """The mean of each sentence, drawn towards zero in a short one."""
    sentences = reading.rows["sentence"]
    return np.asarray(np.bincount(sentences, values) / (np.bincount(sentences) + 5))


def _centrality(path: Path) -> float:
    if "S-contrast" in path or "S-condition" in path:
        return 0.6
    return 1.2 if "N-contrast" in path else 0.85 if path[-1][0] == "S" else 1


@dataclass(frozen=True)
class Critiques:
    codes: NDArray[np.int32]
    """Sorted, from zero, which stands for an unknown word."""
    evidence: Numbers
    """For each word, the log of how much likelier it is in such reviews than in other texts."""
    judging: Numbers
    """For each word, how much it belongs to the verdict at the end rather than to the story."""
    norms: Numbers
    """What a word's polarity adds to `judging`, and the mean of that in a sentence."""

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.codes)

    def _rows(self, reading: Reading) -> NDArray[np.int32]:
        return self._vocabulary.rows(reading.rows["code"].astype(np.int64))

    def likeness(self, reading: Reading) -> float:
        """From 0 to 1. A few words prove little, so a short text is none."""
        evidence = self.evidence[self._rows(reading)].sum(dtype=float)
        return float(np.clip((evidence - _NO_CRITIQUE) / (_PLAINLY - _NO_CRITIQUE), 0, 1))

    def salience(self, reading: Reading) -> Numbers:
        """For each row: more in a sentence that judges, in a nucleus, and towards the end."""
        rows = reading.rows
        judging = self.judging[self._rows(reading)] + self.norms[0] * abs(rows["score"])
        smoothed = np.convolve(sentence_density(reading, judging) - self.norms[1], _NEIGHBOURS)[1:-1]
        place = np.arange(len(rows)) / len(rows)
        subjective = 0.8 + np.tanh(smoothed / 2)[rows["sentence"]] / 2
        central = np.array([_centrality(path) for path in reading.paths])[rows["segment"]]
        return np.asarray(central * subjective * (0.7 + 0.6 * place**2 + 0.5 * (place > 0.9)))

    def to_arrays(self) -> Arrays:
        traits = np.stack([self.evidence, self.judging]).astype(np.float16)
        return {"critiques.codes": self.codes, "critiques.traits": traits, "critiques.norms": self.norms}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Critiques":
        evidence, judging = arrays["critiques.traits"].astype(np.float32)
        return cls(arrays["critiques.codes"], evidence, judging, arrays["critiques.norms"])
