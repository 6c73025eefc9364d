"""The answers to one question as a table, with a row for each case and each two people who met it."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from annotator.analysis.agreement.questions import (
    ELSEWHERE,
    REFERS,
    STARTS,
    Question,
)
from annotator.analysis.agreement.report import UNMARKED, Instance
from annotator.analysis.agreement.table import MATCHED, MISSED, NEAR, NONE, PARTIAL, REPEATED, Table
from annotator.analysis.alignment import Case, People, Trail, near_misses
from annotator.core.spans import Fragments
from annotator.store.versions import Parallel


class Aligned(NamedTuple):
    parallel: Parallel
    cases: list[Case]


class _Codes(dict[str, int]):
    def __missing__(self, label: str) -> int:
        return self.setdefault(label, len(self))


@dataclass
class Answers:
    question: Question
    people: int
    codes: _Codes = field(default_factory=lambda: _Codes({UNMARKED: NONE}))
    instances: list[Instance] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    passages: list[int] = field(default_factory=list)
    """Like `cases`, one for each instance."""
    _rows: list[int] = field(default_factory=list)

    def table(self) -> Table:
        columns = np.array(self._rows, dtype=np.int64).reshape(-1, len(Table._fields)).T
        return Table(*np.ascontiguousarray(columns))

    def add(self, number: int, document: Aligned) -> None:
        question, codes, rows = self.question, self.codes, self._rows
        cases = [case for case in document.cases if case.kind in question.kinds]
        if not cases:
            return
        parents = (
            {case.place[1]: case.markers for case in document.cases if case.kind in ("whole", "part")}
            if question.needs_parent
            else {}
        )
        pairs, starts = _Pairs(cases), [start for start, _ in document.parallel.passages]
        words = _Words(document.parallel.text)
        for case in cases:
            people = parents.get(case.place[0], ()) if question.needs_parent else case.reviewers
            answers, taken = self._answers(case, people)
            people = tuple(person for person in people if answers[person] is not None)
            marked = len(people) - answers.count(UNMARKED)
            if len(people) < 2 or not marked:
                continue
            is_mention, pooled = case.kind == "mention", question.pooled if case.kind == "whole" else None
            for first, second in combinations(people, 2):
                one, other = answers[first] or "", answers[second] or ""
                if is_mention:
                    one, other = pairs.steps(case, first, second)
                elif pooled:
                    one, other = _pooled(one, other, *pooled)
                if not case.is_first and question.finds:
                    found = REPEATED
                else:
                    found = MATCHED if len(case.markers) == self.people else pairs.found(case, first, second)
                rows += (
                    *(len(self.cases), first * self.people + second, codes[one], codes[other]),
                    *(len(people), marked, found, taken[first] and taken[second] and one == other),
                )
            if case.kind in ("mention", "link"):
                answers = words.of(case, answers)
            self.instances.append(Instance(number, case.place, answers))
            self.cases.append(case)
            self.passages.append(bisect_right(starts, case.anchor))

    def _answers(self, case: Case, people: People) -> tuple[list[str | None], list[bool]]:
        """By person: the answer, and whether it was a suggestion taken as it came."""
        question = self.question
        answers: list[str | None] = [None] * self.people
        taken = [False] * self.people
        for person in people:
            if item := case.items[person]:
                answers[person] = question.answer(item)
                taken[person] = item.suggestion is not None and question.took_suggestion(item)
            elif question.finds:
                answers[person] = UNMARKED
        return answers, taken


class _Pairs:
    """What depends on which two people are compared, worked out for a document when first needed."""

    def __init__(self, cases: list[Case]) -> None:
        self._cases = cases
        self._lone = [case for case in cases if len(case.markers) < len(case.reviewers)]
        self._near: dict[People, dict[int, int]] = {}
        self._trails: defaultdict[People, Trail] = defaultdict(Trail)

    def found(self, case: Case, first: int, second: int) -> int:
        if (first in case.markers) == (second in case.markers):
            return MATCHED if first in case.markers else REPEATED
        if (first, second) not in self._near:
            self._near[first, second] = {
                id(half): outcome
                for pair in near_misses(self._lone, first, second)
                for half, outcome in zip(pair, (PARTIAL, NEAR), strict=True)
            }
        return self._near[first, second].get(id(case), MISSED)

    def steps(self, case: Case, first: int, second: int) -> tuple[str, str]:
        """Antecedents are no categories: all that counts is whether two are the same. Ask in order."""
        one, other = case.items[first], case.items[second]
        ours, theirs = self._trails[first, second].step(case, (one, other))
        return _step(ours), ELSEWHERE if ours and theirs and ours != theirs else _step(theirs)


def _step(previous: Fragments | None) -> str:
    return REFERS if previous else UNMARKED if previous is None else STARTS


def _pooled(one: str, other: str, shared: str, differing: str) -> tuple[str, str]:
    """Rolesets are no categories either."""
    if UNMARKED in (one, other):
        return one if one == UNMARKED else shared, other if other == UNMARKED else shared
    return shared, shared if one == other else differing


class _Words:
    """Names the other end of a link, or of a step in a chain. It must see the mentions in order."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._latest: dict[tuple[int, str], str] = {}

    def of(self, case: Case, answers: list[str | None]) -> list[str | None]:
        words = " ".join([self._text[start:end] for start, end in case.target or case.place[1]])
        words = " ".join(words[:60].split())
        quote = f"“{words if len(words) < 25 else words[:23] + '…'}”"
        said, after = answers.copy(), f"after {quote}"
        for person, item in enumerate(case.items):
            if item and case.kind == "link":
                said[person] = f"{answers[person]} → {quote}"
            elif item:
                said[person] = self._latest.get((person, item.parent), STARTS)
                self._latest[person, item.parent] = after
        return said
