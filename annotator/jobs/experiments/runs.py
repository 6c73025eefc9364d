"""Finished experiments, kept in the project. Like models, they are no one's work, so undo passes them by."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from annotator.core.errors import AnnotatorError
from annotator.core.items import Place
from annotator.learning.experiments.plans import Outcome, Plan, Search
from annotator.store.project import Project
from annotator.store.revisions import ORIGINAL

_KEY = "experiment:"
Side = Literal["original", "simplified", "neither", "unreviewed"]


class Divergence(Struct, omit_defaults=True):
    """A word to which a model gave other labels once its sentence was simplified."""

    document: str
    name: str
    """The document's."""
    place: Place
    words: str
    of: str
    """The word that it belongs to, such as an argument's predicate."""
    original: str
    simplified: str
    reviewed: str
    right: Side
    wording: str
    revision: int = ORIGINAL


class Tallies(Struct):
    """Cases in which both texts give the same, and the others by which was right."""

    same: int = 0
    original: int = 0
    simplified: int = 0
    neither: int = 0
    unreviewed: int = 0

    @property
    def differing(self) -> int:
        return self.original + self.simplified + self.neither + self.unreviewed


class Contrast(Struct):
    by_label: dict[str, Tallies] = {}
    cases: list[Divergence] = []
    left_out: int = 0

    def total(self) -> Tallies:
        return Tallies(*map(sum, zip(*map(astuple, self.by_label.values()), strict=True)))


class Run(Struct, kw_only=True):
    number: int = 0
    """From 1 in each project."""
    time: str
    version: str
    plan: Plan
    sentences: int
    documents: int
    fingerprint: str
    """Of the reviewed work: it tells whether two runs had the same."""
    measure: str
    seconds: float = 0
    outcomes: list[Outcome]
    searches: list[Search]
    notes: list[str]
    contrast: Contrast | None = None
    """Of original and simplified text."""


def _with_cases(run: Run, move: Callable[[Divergence], Divergence]) -> Run:
    contrast = run.contrast and replace(run.contrast, cases=list(map(move, run.contrast.cases)))
    return replace(run, contrast=contrast)


def run_numbers(project: Project) -> list[int]:
    """The latest first."""
    rows = project.db.query("SELECT key FROM state WHERE key GLOB ?", f"{_KEY}[0-9]*")
    return sorted((int(key.removeprefix(_KEY)) for (key,) in rows), reverse=True)


def saved_run(project: Project, number: int) -> Run:
    run = project.recall(f"{_KEY}{number}", Run)
    if run is None:
        known = ", ".join(map(str, run_numbers(project)))
        others = f"It has: {known}." if known else "It has none yet."
        raise AnnotatorError(f"{project.path} has no experiment {number}. {others}")
    return _with_cases(run, project.editions.followed)


def saved_runs(project: Project) -> list[Run]:
    return [saved_run(project, number) for number in run_numbers(project)]


def save_run(project: Project, run: Run) -> None:
    """Gives it a number that no run of this project has had."""
    with project.db.transaction():
        run.number = (project.recall(f"{_KEY}last", int) or 0) + 1
        project.remember(f"{_KEY}last", run.number)
        project.remember(f"{_KEY}{run.number}", _with_cases(run, project.editions.anchored))


def delete_run(project: Project, number: int) -> None:
    saved_run(project, number)
    project.db.query("DELETE FROM state WHERE key = ?", f"{_KEY}{number}")
