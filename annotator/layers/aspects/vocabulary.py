"""What the model knows of single words, and what the installed lexicons add to that."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from annotator.core.documents import Example
from annotator.core.lexicons import installed_files, installed_lexicons
from annotator.core.words import spelling
from annotator.learning.codes import Codes, code
from annotator.learning.linear import Scores
from annotator.learning.model import Arrays

STEPS = 127
"""Vectors and polarities are stored as bytes: this many steps to 1."""
_SHORTEST_PART, _LONGEST_WORD = 4, 40
_DISAGREEMENT = 0.45
_BENEFIT_OF_DOUBT = 16
"""A few words prove little, so they are left to the network."""


class Installed(NamedTuple):
    """Word polarities from -1 to 1."""

    published: dict[str, float]
    own: dict[str, float]


def installed_polarities(lang: str) -> Installed:
    """The same object, for as long as the installed lexicons stay the same."""
    return _combined(lang, tuple(installed_files(lang)))


@lru_cache(maxsize=2)
def _combined(lang: str, _files: tuple[tuple[Path, int], ...]) -> Installed:
    """Published lexicons are averaged. Of the user's own, the latest has its way."""
    published: dict[str, list[float]] = {}
    own: dict[str, float] = {}
    for lexicon in installed_lexicons(lang):
        for word in lexicon.scores:
            if lexicon.published:
                published.setdefault(word, []).append(lexicon.score(word) or 0)
            else:
                own[word] = lexicon.score(word) or 0
    return Installed({word: fmean(scores) for word, scores in published.items()}, own)


class Entry(NamedTuple):
    row: int
    is_part: bool
    polarity: float
    is_overruled: bool
    """The user's lexicon contradicts what the model has learnt of this word."""


class Vocabulary:
    """Words are stored as hashes. Row 0 stands for an unknown one."""

    def __init__(self, arrays: Arrays, installed: Installed | None = None) -> None:
        self._rows = {each: row for row, each in enumerate(arrays["words.hashes"].tolist())}
        self._vectors, self._polarities = arrays["words.vectors"], arrays["words.polarity"] / STEPS
        self.installed = installed or Installed({}, {})
        self.termhood: Codes = arrays["words.termhood"].astype(np.int64)
        """How much likelier a word is in reviews than in other texts, as a rounded logarithm."""
        self._evidence: list[float] = arrays["words.evidence"].tolist()
        self.entry = lru_cache(maxsize=2**16)(self._entry)
        self._form_evidence = lru_cache(maxsize=2**16)(lambda form: self._evidence[self.row(form)])

    def row(self, form: str) -> int:
        """An unknown word goes by its longest known ending, which is the head of a compound."""
        word = spelling(form)[-_LONGEST_WORD:]
        endings = (word[start:] for start in range(3, len(word) - _SHORTEST_PART + 1))
        return self._rows.get(code(word)) or next(filter(None, map(self._rows.get, map(code, endings))), 0)

    def _entry(self, form: str, lemma: str) -> Entry:
        word = spelling(form)
        rows = [row for each in (word, lemma) if (row := self._rows.get(code(each)))]
        polarity = float(next(filter(None, self._polarities[rows]), 0))
        published, own = (scores.get(word, scores.get(lemma)) for scores in self.installed)
        is_overruled = own is not None and abs(own - polarity) > _DISAGREEMENT and own * polarity <= 0
        if own is not None:
            polarity = own
        elif published is not None:
            polarity = (polarity + published) / 2 if rows else published
        return Entry(rows[0] if rows else self.row(form), not rows, polarity, is_overruled)

    def vectors(self, rows: Codes) -> Scores:
        """In a space that English and Dutch share."""
        return np.asarray(self._vectors[rows] * np.float32(1 / STEPS))

    def reviewlike(self, examples: Sequence[Example]) -> Scores:
        """How much each sentence, with its neighbours, reads like a review. More words make it surer."""
        sums: dict[int, float] = {}
        found = []
        for example in examples:
            window = [*example.before, example.sentence, *example.after]
            for sentence in window:
                if id(sentence) not in sums:
                    sums[id(sentence)] = sum(self._form_evidence(token.form) for token in sentence.tokens)
            evidence = _BENEFIT_OF_DOUBT + sum(sums[id(sentence)] for sentence in window)
            found.append(evidence / sum(len(sentence.tokens) for sentence in window) ** 0.5)
        return np.array(found, np.float32)
