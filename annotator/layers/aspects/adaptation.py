"""What retraining adds to the starter model: for each question, linear weights on its log probabilities.

A question that the sentences never answer, such as the category in a corpus without any, is left alone.
Terms have a learner of their own, in `spotting`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.special import softmax

from annotator.core.progress import Progress, stage
from annotator.layers.aspects.decoding import starter_terms
from annotator.layers.aspects.features import Flags, Terms
from annotator.layers.aspects.marks import UNKNOWN, Marks
from annotator.layers.aspects.reading import Question, Reading
from annotator.layers.aspects.spotting import Candidates, Spotter, learn_terms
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
    "implicit": _Pace(1, 0.15, 0.01),
    "categories": _Pace(1, 0.3, 0.01),
    "several": _Pace(4, 0.15, 0.01),
    "polarity": _Pace(10, 0.15, 0.005, 0.6),
    "tags": _Pace(4, 0, 0.003),
    "grades": _Pace(4, 0, 0.01),
}
_ITERATIONS = 45


def _inputs(name: str, question: Question) -> tuple[csr_matrix, Scores]:
    codes, numbers = question.evidence()
    return as_hashed(codes), (numbers * PACES[name].numbers).astype(np.float32)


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
        self.spotter = Spotter(arrays) if "terms.weights" in arrays else None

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
    reading: Reading, marks: Marks, starter: list[str], labels: list[str]
) -> Iterator[tuple[str, Question, Codes, Codes]]:
    """Each question with some of its rows and the people's answers to them."""

    def whole(name: str, question: Question, answers: Codes) -> tuple[str, Question, Codes, Codes]:
        return name, question, np.arange(len(answers)), answers

    yield whole("implicit", reading.implicit(), marks.implicit())
    marks.deal_out(lambda: list(starter_terms(reading, Terms(reading.batch))))
    if not marks.aspects:
        return
    inquiry, owners = reading.about(marks.targets()), np.array([aspect.owner for aspect in marks.aspects])
    categories, several = inquiry.categories()
    guessed = categories.shares.argmax(axis=1)[owners]
    given = np.array([labels.index(each.category) if each.category else UNKNOWN for each in marks.aspects])
    # No category is no answer, unless the starter sees none either.
    agreed = (given == UNKNOWN) & (guessed == starter.index(""))
    agreed &= ~np.isin(owners, [aspect.owner for aspect in marks.aspects if aspect.is_guess])
    yield "categories", categories, owners, np.where(agreed, guessed, given)
    # The categories of a sentence may be those of as many targets.
    is_target = np.array([not aspect.is_sentence_level for aspect in marks.aspects])
    counts = np.bincount(owners, is_target & (given != UNKNOWN)).astype(np.int64)
    yield whole("several", several, np.where(counts > 0, counts > 1, UNKNOWN))
    named = [starter.index(each.category) if each.category in starter else UNKNOWN for each in marks.aspects]
    senses = np.where((given == UNKNOWN) | np.less(named, 0), guessed, named)
    polarity, *words = inquiry.opinions(owners, senses)
    yield whole("polarity", polarity, np.array([aspect.polarity for aspect in marks.aspects]))
    yield from map(whole, ("tags", "grades"), words, marks.tags(inquiry.views))


class Cases(NamedTuple):
    hashed: csr_matrix
    numbers: Scores
    shares: Scores
    answers: Codes
    guesses: Codes
    """For a guess, the row of its target and of its aspect in the lesson; otherwise UNKNOWN twice."""
    names: Scores
    """For categories, the meaning of each target's head."""

    def where(self, kept: Flags) -> "Cases":
        columns: list[Any] = [each[kept] for each in self]
        return Cases(*columns)


class Lesson:
    """A batch of reviewed sentences, as far as it is the same whatever else is learnt."""

    def __init__(self, reading: Reading, starter: list[str]) -> None:
        used = {item.label for example in reading.examples for item in example.items if not item.parent}
        self._labels = starter + sorted(used - set(starter))
        marks, terms = Marks(reading.examples, reading.batch), Terms(reading.batch)
        self.terms = marks.terms(terms)
        self.candidates = Candidates(reading, terms) if (self.terms != UNKNOWN).any() else None
        self._cases = {}
        for name, question, rows, answers in _answers(reading, marks, starter, self._labels):
            known = answers != UNKNOWN
            if known.any():
                columns = *_inputs(name, question), question.shares
                hashed, numbers, shares = (each[rows[known]] for each in columns)
                guesses = np.full((len(answers), 2), UNKNOWN)
                for row, aspect in enumerate(marks.aspects if name in ("categories", "polarity") else ()):
                    guesses[row] = (aspect.owner, row) if aspect.is_guess else UNKNOWN
                names = np.zeros((len(shares), 0), np.float32)
                if name == "categories":
                    names = reading.batch.shared[reading.batch.kind[marks.targets().head[rows[known]]]]
                self._cases[name] = Cases(hashed, numbers, shares, answers[known], guesses[known], names)

    def cases(self, labels: list[str], number: int) -> Iterator[tuple[str, Cases]]:
        """The lesson's `number` keeps its guesses apart from those of others."""
        for name, own in self._cases.items():
            if name == "categories":
                columns = np.array(
                    [labels.index(each) if each in labels else UNKNOWN for each in self._labels]
                )
                own = own._replace(answers=columns[own.answers]).where(columns[own.answers] != UNKNOWN)
            yield name, own._replace(guesses=np.where(own.guesses < 0, UNKNOWN, own.guesses + (number << 32)))


def learn(lessons: Sequence[Lesson], starter: list[str], labels: list[str], progress: Progress) -> Arrays:
    """`labels` are the `category_labels`."""
    cases: dict[str, list[Cases]] = defaultdict(list)
    for number, lesson in enumerate(lessons):
        for name, found in lesson.cases(labels, number):
            cases[name].append(found)
    arrays: Arrays = {}
    # Never to mark a term or an implicit target, or to give any category, is to leave that task out.
    if any((lesson.terms > 0).any() for lesson in lessons):
        marked = np.concatenate([lesson.terms for lesson in lessons if lesson.candidates])
        candidates = [lesson.candidates for lesson in lessons if lesson.candidates]
        arrays |= learn_terms(candidates, marked, stage(progress, 0, 0.7))
    progress = stage(progress, 0.7, 1)
    rejected = np.zeros(0, np.int64)
    for number, name in enumerate(name for name in PACES if name in cases):
        matrices, *columns = zip(*cases[name], strict=True)
        own = Cases(vstack(matrices, "csr"), *map(np.concatenate, columns))
        if name in ("implicit", "categories") and not own.answers.any():
            continue
        part = stage(progress, number / len(cases), (number + 1) / len(cases))
        start = _starting_scores(name, own.shares, starter, labels)
        if name == "categories" and (own.guesses >= 0).any():
            rejected = _worse_guesses(own, start, stage(part, 0, 0.5))
            part = stage(part, 0.5, 1)
        kept = ~np.isin(own.guesses[:, 1], rejected)
        arrays |= _fit(name, own.where(kept), start[kept], part).to_arrays(name)
    return arrays


def _fit(name: str, cases: Cases, start: Scores, progress: Progress) -> Linear:
    return fit_linear(
        cases.hashed,
        cases.answers,
        start,
        numbers=cases.numbers,
        penalty=PACES[name].penalty,
        iterations=_ITERATIONS,
        progress=progress,
    )


def _worse_guesses(cases: Cases, start: Scores, progress: Progress) -> Codes:
    """Learnt with all of its sentence's categories, a term leans to the one that always comes with it.

    Only the term is looked at, since the words around it tell of the other categories.
    """
    numbers, no_codes = np.hstack([0.3 * cases.names, cases.shares]), cases.hashed[:, :0]
    fitted = fit_linear(no_codes, cases.answers, start, numbers=numbers, progress=progress)
    scores = (start + fitted.scores(no_codes, numbers))[np.arange(len(start)), cases.answers]
    targets, guesses = cases.guesses[np.lexsort((-scores, cases.guesses[:, 0]))].T
    return np.asarray(guesses[(np.diff(targets, prepend=UNKNOWN) == 0) & (targets != UNKNOWN)])


def _starting_scores(name: str, shares: Scores, starter: Sequence[str], labels: Sequence[str]) -> Scores:
    if name != "categories":
        return _start(name, shares, shares.shape[1])
    if labels[: len(starter)] == starter:
        return _start(name, shares, len(labels))
    return np.zeros((len(shares), len(labels)), np.float32)
