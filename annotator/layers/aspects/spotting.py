"""How retraining corrects the starter's terms, in two passes.

The first scores each candidate alone. The second sees how its rivals in the sentence fared, and how often
people marked the same words. It learns from folds that the first has not seen, or it would overrate that.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.special import expit

from annotator.core.progress import Progress, stage
from annotator.layers.aspects.features import Flags, Terms
from annotator.layers.aspects.marks import UNKNOWN
from annotator.layers.aspects.reading import Reading
from annotator.learning.codes import Codes, as_hashed, runs
from annotator.learning.linear import Linear, Scores, fit_linear
from annotator.learning.model import Arrays

_TRUST, _FLOOR = 0.45, 0.0001
"""The weight of the starter's log odds, and its least probability, so that corrections can overrule it."""
_NUMBERS, _PENALTY, _SECOND_PENALTY = 0.07, 6, 25
_FOLDS, _ITERATIONS = 4, 40
_THINNING = 4
"""Of the unmarked candidates that the starter finds hopeless, one in this many is learnt from."""
_CONTENDER = -4.5
"""The log odds after the first pass that earn a second."""


class Candidates:
    """Those of one batch, with no more of it than both passes need."""

    def __init__(self, reading: Reading, terms: Terms) -> None:
        batch, question = reading.batch, reading.terms(terms)
        self.starter = question.shares[:, 1]
        self.start = _TRUST * np.log((self.starter + _FLOOR) / (1 - self.starter + _FLOOR))
        codes, numbers = question.evidence()
        self.hashed, self.hopeful = as_hashed(codes), np.asarray(numbers.any(axis=1))
        self.numbers = (_NUMBERS * numbers[self.hopeful]).astype(np.float32)
        """Of the hopeful ones only."""
        self.keys, self.traits = terms.keys(), reading.traits(terms)
        self.home = batch.sentence[terms.first]
        self._first, self._last, self._head = terms.first, terms.last, terms.head
        self._opening, self._governor = batch.firsts[self.home], batch.head
        self._conjunct = batch.has(batch.rel, "conj")
        self._lemma = np.unique(batch.sentence << 31 | batch.lemma, return_inverse=True)[1]

    def numbers_of(self, rows: Codes) -> Scores:
        hopeful = self.hopeful[rows]
        numbers = np.zeros((len(rows), self.numbers.shape[1]), np.float32)
        numbers[hopeful] = self.numbers[np.cumsum(self.hopeful)[rows[hopeful]] - 1]
        return numbers

    def odds(self, first_pass: Linear, rows: Codes) -> Scores:
        scores = first_pass.scores(self.hashed[rows], self.numbers_of(rows))
        return np.asarray(self.start[rows] + scores[:, 1] - scores[:, 0])

    def standing(self, odds: Scores) -> Scores:
        """Each one's place among the others in its sentence, given the log odds of all."""
        home, head, governor, chances = self.home, self._head, self._governor, expit(odds)
        owner, members = runs(self._first, self._last - self._first + 1)
        size = len(governor)
        covered = np.bincount(members, chances[owner], size)
        earlier = np.cumsum(covered) - covered
        below = covered * (governor != np.arange(size))
        conjoined = np.bincount(governor, below * self._conjunct, size) + self._conjunct * covered[governor]
        overlapping = _highest(owner, _highest(members, odds[owner])[members])
        columns = (
            odds,
            _highest(home, odds)[home] - odds,
            overlapping - odds,
            covered[head] - chances,
            np.bincount(home, chances)[home] - covered[head],
            earlier[self._first] - earlier[self._opening],
            (np.bincount(self._lemma, covered)[self._lemma] - covered)[head],
            covered[governor[head]],
            np.bincount(governor, below, size)[head],
            conjoined[head],
        )
        return np.column_stack([*columns, self.start, self.traits])


def _highest(groups: Codes, values: Scores) -> Scores:
    highest = np.full(groups.max() + 1, -np.inf, values.dtype)
    np.maximum.at(highest, groups, values)
    return highest


class _Memory(NamedTuple):
    keys: Codes
    counts: Scores
    """How often each was marked, how often it occurred, and how often the starter expected it marked."""

    @classmethod
    def of(cls, keys: Codes, marked: Codes, starter: Scores) -> "_Memory":
        distinct, rows = np.unique(keys.ravel(), return_inverse=True)
        weights = (np.repeat(each, keys.shape[1]) for each in (marked, np.ones(len(keys)), starter))
        counts = np.column_stack([np.bincount(rows, each, len(distinct)) for each in weights])
        # Most runs of words occur once, unmarked and unexpected.
        kept = (counts > (0, 1, 0.02)).any(axis=1)
        return cls(distinct[kept], counts[kept].astype(np.float32))

    def recall(self, keys: Codes) -> Scores:
        rows = np.searchsorted(self.keys, keys)
        known = np.append(self.keys, -1)[rows] == keys
        counts = np.zeros((*keys.shape, 3), np.float32)
        counts[known] = self.counts[rows[known]]
        marked, seen, expected = np.moveaxis(counts, -1, 0)
        return np.hstack([(marked + 0.2) / (seen + 1), np.log1p(seen), (marked + 0.5) / (expected + 0.5)])


class Spotter:
    def __init__(self, arrays: Arrays) -> None:
        self._first_pass = Linear.from_arrays(arrays, "terms")
        self._memory = _Memory(arrays["terms.keys"], arrays["terms.counts"])
        self._second_pass, self._centre = arrays["terms.second"], arrays["terms.centre"]

    def chances(self, candidates: Candidates) -> Scores:
        odds = candidates.odds(self._first_pass, np.arange(len(candidates.start)))
        if len(rows := np.flatnonzero(odds > _CONTENDER)):
            known = np.hstack([candidates.standing(odds)[rows], self._memory.recall(candidates.keys[rows])])
            odds[rows] += _with_constant(known - self._centre) @ self._second_pass
        return np.asarray(expit(odds))


def _with_constant(numbers: Scores) -> Scores:
    return np.column_stack([numbers, np.full(len(numbers), 3)]).astype(np.float32)


def _fit(
    hashed: csr_matrix, numbers: Scores, odds: Scores, answers: Codes, penalty: float, progress: Progress
) -> Linear:
    start = np.column_stack([0 * odds, odds]).astype(np.float32)
    return fit_linear(
        hashed, answers, start, numbers=numbers, penalty=penalty, iterations=_ITERATIONS, progress=progress
    )


def _first_passes(
    batches: Sequence[Candidates], answers: Codes, folds: Codes, progress: Progress
) -> list[Linear]:
    """One without each fold, and last one that has learnt everything."""
    hopeful = np.concatenate([each.hopeful for each in batches])
    drawn = np.random.default_rng(0).integers(_THINNING, size=len(answers)) == 0
    learnt: Flags = (answers > 0) | (answers == 0) & (hopeful | drawn)
    rows = [np.flatnonzero(own) for own in _by_batch(learnt, batches)]
    hashed = vstack([each.hashed[own] for each, own in zip(batches, rows, strict=True)], "csr")
    numbers = np.vstack([each.numbers_of(own) for each, own in zip(batches, rows, strict=True)])
    # Thinning raises the odds among the hopeless by a known factor, which need not be learnt.
    odds = (np.concatenate([each.start for each in batches]) + np.log(_THINNING) * ~hopeful)[learnt]
    passes = []
    for fold in range(_FOLDS + 1):
        own, part = folds[learnt] != fold, stage(progress, fold / (_FOLDS + 1), (fold + 1) / (_FOLDS + 1))
        passes.append(_fit(hashed[own], numbers[own], odds[own], answers[learnt][own], _PENALTY, part))
    return passes


def _by_batch(values: np.ndarray, batches: Sequence[Candidates]) -> list[np.ndarray]:
    return np.split(values, np.cumsum([len(each.start) for each in batches])[:-1])


def _unseen_standing(without: Sequence[Linear], batch: Candidates, folds: Codes) -> tuple[Scores, Flags]:
    """Of the contenders, by the first pass that has not learnt them, and which those are."""
    odds = np.hstack([batch.odds(without[fold], np.flatnonzero(folds == fold)) for fold in np.unique(folds)])
    return batch.standing(odds)[odds > _CONTENDER], odds > _CONTENDER


def _second_pass(numbers: Scores, answers: Codes, progress: Progress) -> tuple[Scores, Scores]:
    """Weights, and the means to subtract first. `numbers` open with the log odds to correct."""
    cases = numbers if len(numbers) else np.zeros((1, numbers.shape[1]))
    centre, spread = cases.mean(axis=0), cases.std(axis=0) + 0.1
    inputs, no_codes = _with_constant((numbers - centre) / spread), np.zeros((len(numbers), 1), np.int64)
    dense = _fit(as_hashed(no_codes), inputs, numbers[:, 0], answers, _SECOND_PENALTY, progress).dense
    assert dense is not None
    return (dense[:, 1] - dense[:, 0]) / np.append(spread, 1), centre


def learn_terms(batches: Sequence[Candidates], answers: Codes, progress: Progress) -> Arrays:
    """What a `Spotter` needs. `answers` has 1, 0 or UNKNOWN for all candidates, batch after batch."""
    known = answers != UNKNOWN
    opens = np.concatenate([np.diff(each.home, prepend=-1) > 0 for each in batches])
    sentence = np.maximum(np.cumsum(opens & known) - 1, 0)
    folds = sentence * _FOLDS // (sentence[-1] + 1)
    *without, first_pass = _first_passes(batches, answers, folds, stage(progress, 0, 0.9))
    unseen = map(partial(_unseen_standing, without), batches, _by_batch(folds, batches))
    standing, contends = map(np.concatenate, zip(*unseen, strict=True))
    keys, starter = np.vstack([each.keys for each in batches]), np.hstack([each.starter for each in batches])

    def memory(rows: Flags) -> _Memory:
        return _Memory.of(keys[rows & known], answers[rows & known], starter[rows & known])

    recalled = [memory(folds != fold).recall(keys[contends & (folds == fold)]) for fold in range(_FOLDS)]
    numbers, remembered = np.hstack([standing, np.vstack(recalled)])[known[contends]], memory(known)
    weights, centre = _second_pass(numbers, answers[contends & known], stage(progress, 0.9, 1))
    return first_pass.to_arrays("terms") | {
        "terms.keys": remembered.keys,
        "terms.counts": remembered.counts,
        "terms.second": weights,
        "terms.centre": centre,
    }
