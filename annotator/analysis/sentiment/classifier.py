"""The learned method. It is linear in all that it reads, so every word's share in a verdict is exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from annotator.analysis.sentiment.features import NAMES, selected, structure_features, weighted_rows
from annotator.analysis.sentiment.reading import Numbers, Reading
from annotator.core.progress import Progress, silent
from annotator.learning.codes import HASHES, Codes, Vocabulary, cross
from annotator.learning.linear import Linear, fit_linear
from annotator.learning.model import Arrays

_UNHEARD = 4.0
"""Added to a text's squared length, so that one weak phrase cannot carry a short text."""
_IS_POLAR = np.array([": words" not in name for name in NAMES])


def _phrases(reading: Reading) -> Codes:
    """For each row its word, and then the pair that it opens, each with whether it is negated; or 0."""
    rows = reading.rows
    words = rows["code"].astype(np.int64)
    following = np.append(words[1:], 0)
    single, pair = (
        cross("word", words, rows["negated"]),
        cross("pair", words, following, np.roll(rows["negated"], -1)),
    )
    return np.concatenate([single * (words != 0), pair * (words * following != 0)])


def _strongest(keys: NDArray[np.integer], salience: Numbers) -> tuple[Codes, Numbers, NDArray[np.intp]]:
    """The distinct keys, the greatest salience of each, and where each key went."""
    distinct, places = np.unique(keys, return_inverse=True)
    greatest = np.zeros(len(distinct))
    np.maximum.at(greatest, places, np.tile(salience, 2).astype(float))
    return distinct.astype(np.int64), greatest, places


def _fit(
    hashed: csr_matrix, numbers: Numbers, signs: Numbers, start: Numbers, penalty: float, progress: Progress
) -> Linear:
    """Logistic regression. A neutral text stands once in each class; any other twice in its own."""
    rows = np.tile(np.arange(len(signs)), 2)
    targets = np.concatenate([signs > 0, signs >= 0]).astype(int)
    return fit_linear(
        hashed[rows],
        targets,
        np.outer(start[rows], [-0.5, 0.5]).astype(np.float32),
        numbers=numbers[rows].astype(np.float32),
        penalty=4 * penalty,
        iterations=150,
        progress=progress,
    )


@dataclass(frozen=True)
class Phrases:
    """Words and pairs, each counted once a text and scaled by its naive Bayes ratio."""

    codes: NDArray[np.int32]
    """Sorted, from zero, which stands for an unknown phrase."""
    scales: Numbers
    weights: Numbers

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.codes)

    def contributions(self, reading: Reading, salience: Numbers) -> Numbers:
        known, greatest, places = _strongest(self._vocabulary.rows(_phrases(reading)), salience)
        values, twice = greatest * self.scales[known], np.tile(salience, 2)
        added = values * self.weights[known] / np.sqrt(values @ values + _UNHEARD)
        single, pair = np.split((added / np.bincount(places, twice))[places] * twice, 2)
        return np.asarray(single + (pair + np.roll(pair, 1)) / 2)

    def to_arrays(self, name: str) -> Arrays:
        numbers = np.stack([self.scales, self.weights]).astype(np.float16)
        return {f"{name}.codes": self.codes, f"{name}.numbers": numbers}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Phrases":
        scales, weights = arrays[f"{name}.numbers"].astype(np.float32)
        return cls(arrays[f"{name}.codes"], scales, weights)


def fit_phrases(
    readings: Sequence[Reading],
    saliences: Sequence[Numbers],
    signs: Numbers,
    start: Numbers,
    penalty: float,
    progress: Progress = silent,
) -> tuple[Phrases, float]:
    """What to add to `start`, which holds log odds, and a bias. A phrase must occur in two texts."""
    found = [_strongest(_phrases(each), own)[:2] for each, own in zip(readings, saliences, strict=True)]
    texts = np.repeat(np.arange(len(found)), [len(codes) for codes, _ in found])
    codes, places, counts = np.unique(
        np.concatenate([[0], *(codes for codes, _ in found)]), return_inverse=True, return_counts=True
    )
    places, is_kept = places[1:], (counts >= 2) & (codes != 0)
    inside, outside = (np.bincount(places, side[texts], len(codes)) + 1 for side in (signs > 0, signs < 0))
    ratios = np.log(inside / outside * max(1, outside[is_kept].sum()) / max(1, inside[is_kept].sum()))
    scales = abs(ratios) ** 0.5 * np.log((len(found) + 1) / np.minimum(counts, len(found))) ** 0.2 * is_kept
    values = np.concatenate([greatest for _, greatest in found]) * scales[places]
    values /= np.sqrt(np.bincount(texts, values**2) + _UNHEARD)[texts]
    used = values > 0
    hashed = csr_matrix((values[used], (texts[used], codes[places[used]])), shape=(len(found), HASHES))
    model = _fit(hashed, np.full((len(found), 1), 0.3), signs, start, penalty, progress)
    assert model.dense is not None
    kept = np.append(0, model.vocabulary).astype(np.int32)
    weights = np.append(0, np.diff(model.weights)[:, 0])
    return Phrases(kept, scales[np.searchsorted(codes, kept)], weights), 0.3 * float(
        np.diff(model.dense)[0, 0]
    )


def _damping(reading: Reading) -> float:
    """More words make a verdict surer, though ever less so, or every long text would get an extreme one."""
    return float((reading.size + 4) ** 0.5 * (1 + reading.size / 60) ** 0.3)


def structure_contributions(reading: Reading, weights: Numbers) -> Numbers:
    return weighted_rows(reading, weights) / _damping(reading)


def fit_structure(
    readings: Sequence[Reading], signs: Numbers, start: Numbers, penalty: float, least: float
) -> tuple[Numbers, float]:
    """Weights for `NAMES`, and a bias. Counts of all words are left out: they would colour neutral ones."""
    features = np.array([structure_features(each) / _damping(each) for each in readings])
    kept = selected(features, np.sign(signs), least) & _IS_POLAR
    numbers = np.column_stack([features[:, kept], np.ones(len(features))])
    model = _fit(
        csr_matrix((len(features), HASHES), dtype=np.float32), numbers, signs, start, penalty, silent
    )
    assert model.dense is not None
    weights, found = np.zeros(len(NAMES), np.float32), np.diff(model.dense)[:, 0]
    weights[kept] = found[:-1]
    return weights, float(found[-1])


@dataclass(frozen=True)
class Expert:
    structure: Numbers
    phrases: Phrases
    bias: float = 0

    def contributions(self, reading: Reading, salience: Numbers | None = None) -> Numbers:
        """To the log odds that the text is positive."""
        salience = np.ones(len(reading.rows)) if salience is None else salience
        return structure_contributions(reading, self.structure) + self.phrases.contributions(
            reading, salience
        )

    def to_arrays(self, name: str) -> Arrays:
        structure = np.append(self.structure, self.bias).astype(np.float32)
        return {f"{name}.structure": structure, **self.phrases.to_arrays(name)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Expert":
        structure = arrays[f"{name}.structure"]
        return cls(structure[:-1], Phrases.from_arrays(arrays, name), float(structure[-1]))
