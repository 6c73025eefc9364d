"""What retraining adds to the starter model: for each question, linear weights on its log probabilities.

A question that the sentences never answer, such as the category in a corpus without any, is left alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.special import softmax

from annotator.core.progress import Progress, stage
from annotator.layers.aspects.features import Terms
from annotator.layers.aspects.marks import UNKNOWN, Marks
from annotator.layers.aspects.reading import Question, Reading
from annotator.learning.codes import Codes, as_hashed
from annotator.learning.linear import Linear, Scores, fit_linear
from annotator.learning.model import Arrays, Model


class _Pace(NamedTuple):
    penalty: float
    numbers: float
    """The scale of the numeric features, beside symbolic ones of 1."""
    floor: float
    """The least probability that an answer starts from, so that corrections can overrule the starter."""
    trust: float = 1.0
    """The weight of the starter's log probabilities."""


PACES = {
    "terms": _Pace(3, 0.045, 0.0001, 0.7),
    "implicit": _Pace(1, 0.15, 0.01),
    "categories": _Pace(1, 0.3, 0.01),
    "several": _Pace(4, 0.15, 0.01),
    "polarity": _Pace(10, 0.15, 0.005),
    "tags": _Pace(4, 0, 0.003),
    "grades": _Pace(4, 0, 0.01),
}
_ITERATIONS = 45


def _inputs(name: str, question: Question) -> tuple[csr_matrix, Scores]:
    """Sparse features and dense ones. Most candidate terms have no numbers, so theirs go with the sparse."""
    codes, numbers = question.evidence()
    numbers = (numbers * PACES[name].numbers).astype(np.float32)
    if name != "terms":
        return as_hashed(codes), numbers
    values = np.column_stack([numbers, codes != 0])
    columns = np.column_stack([(numbers != 0) * np.arange(1, numbers.shape[1] + 1), codes])
    matrix = as_hashed(columns)
    matrix.data[:] = values[columns != 0]
    return matrix, numbers[:, :0]


def _start(name: str, shares: Scores, columns: int) -> Scores:
    padded = np.pad(shares, ((0, 0), (0, columns - shares.shape[1])))
    return np.asarray(PACES[name].trust * np.log(padded + PACES[name].floor))


class Adaptation:
    def __init__(self, labels: list[str], model: Model | None) -> None:
        arrays, settings = (model.arrays, model.settings) if model else ({}, {})
        self.labels: list[str] = settings.get("labels", labels)
        """The starter's categories and then the user's or, in a scheme of their own, only the user's."""
        self._is_own_scheme = self.labels[: len(labels)] != labels
        self._corrections = {
            name: Linear.from_arrays(arrays, name) for name in PACES if f"{name}.weights" in arrays
        }
        self.knows_categories = "categories" in self._corrections
        """Whether the user gives them, so that a target is only right with the right one."""

    def answer(self, name: str, question: Question) -> Scores:
        if not (correction := self._corrections.get(name)):
            return question.shares
        scores = correction.scores(*_inputs(name, question))
        if not (name == "categories" and self._is_own_scheme):
            scores += _start(name, question.shares, scores.shape[1])
        return np.asarray(softmax(scores, axis=1))


def category_labels(starter: list[str], used: Iterable[str]) -> list[str]:
    """Two categories or more, none of them the starter's, are a scheme that replaces it."""
    own = sorted(set(used) - {""})
    new = [label for label in own if label not in starter]
    return new if len(new) == len(own) > 1 else starter + new


def _answers(
    reading: Reading, starter: list[str], labels: list[str]
) -> Iterator[tuple[str, Question, Codes, Codes]]:
    """Each question with some of its rows and the people's answers to them."""
    marks, terms = Marks(reading.examples, reading.batch), Terms(reading.batch)

    def whole(name: str, question: Question, answers: Codes) -> tuple[str, Question, Codes, Codes]:
        return name, question, np.arange(len(answers)), answers

    yield whole("terms", reading.terms(terms), marks.terms(terms).astype(np.int64))
    yield whole("implicit", reading.implicit(), marks.implicit().astype(np.int64))
    if not marks.aspects:
        return
    inquiry, owners = reading.about(marks.targets()), np.array([aspect.owner for aspect in marks.aspects])
    categories, several = inquiry.categories()
    guessed = categories.shares.argmax(axis=1)[owners]
    given = np.array([labels.index(each.category) if each.category else UNKNOWN for each in marks.aspects])
    # No category is no answer, unless the starter sees none either.
    agreed = (given == UNKNOWN) & (guessed == starter.index(""))
    yield "categories", categories, owners, np.where(agreed, guessed, given)
    counts = np.bincount(owners, given != UNKNOWN).astype(np.int64)
    yield whole("several", several, np.where(counts > 0, counts > 1, UNKNOWN))
    named = [starter.index(each.category) if each.category in starter else UNKNOWN for each in marks.aspects]
    polarity, *words = inquiry.opinions(
        owners, np.where((given == UNKNOWN) | np.less(named, 0), guessed, named)
    )
    yield whole("polarity", polarity, np.array([aspect.polarity for aspect in marks.aspects]))
    yield from map(whole, ("tags", "grades"), words, marks.tags(inquiry.views))


class Cases(NamedTuple):
    hashed: csr_matrix
    numbers: Scores
    shares: Scores
    answers: Codes


class Lesson:
    """A batch of reviewed sentences, as far as it is the same whatever else is learnt."""

    def __init__(self, reading: Reading, starter: list[str]) -> None:
        used = {item.label for example in reading.examples for item in example.items if not item.parent}
        self._labels = starter + sorted(used - set(starter))
        self._cases = {}
        for name, question, rows, answers in _answers(reading, starter, self._labels):
            known = answers != UNKNOWN
            if known.any():
                columns = *_inputs(name, question), question.shares
                hashed, numbers, shares = (each[rows[known]] for each in columns)
                self._cases[name] = Cases(hashed, numbers, shares, answers[known])

    def cases(self, labels: list[str]) -> Iterator[tuple[str, Cases]]:
        for name, own in self._cases.items():
            if name == "categories":
                columns = np.array(
                    [labels.index(each) if each in labels else UNKNOWN for each in self._labels]
                )
                known = (answers := columns[own.answers]) != UNKNOWN
                own = Cases(own.hashed[known], own.numbers[known], own.shares[known], answers[known])
            yield name, own


def learn(lessons: Iterable[Lesson], starter: list[str], labels: list[str], progress: Progress) -> Arrays:
    """`labels` are the `category_labels`."""
    cases: dict[str, list[Cases]] = defaultdict(list)
    for lesson in lessons:
        for name, found in lesson.cases(labels):
            cases[name].append(found)
    arrays: Arrays = {}
    for number, (name, own) in enumerate(cases.items()):
        matrices, numbers, shares, answered = zip(*own, strict=True)
        answers = np.concatenate(answered)
        # Never to mark a term or an implicit target, or to give any category, is to leave that task out.
        if name in ("terms", "implicit", "categories") and not answers.any():
            continue
        start = _starting_scores(name, np.concatenate(shares), starter, labels)
        part = stage(progress, number / len(cases), (number + 1) / len(cases))
        fitted = fit_linear(
            vstack(matrices, "csr"),
            answers,
            start,
            numbers=np.concatenate(numbers),
            penalty=PACES[name].penalty,
            iterations=_ITERATIONS,
            progress=part,
        )
        arrays |= fitted.to_arrays(name)
    return arrays


def _starting_scores(name: str, shares: Scores, starter: Sequence[str], labels: Sequence[str]) -> Scores:
    if name != "categories":
        return _start(name, shares, shares.shape[1])
    if labels[: len(starter)] == starter:
        return _start(name, shares, len(labels))
    return np.zeros((len(shares), len(labels)), np.float32)
