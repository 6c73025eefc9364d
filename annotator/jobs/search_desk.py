"""The Search workspace's worker. It keeps the index and the hits between calls.

Each call does a slice of the work and returns, so that the first hits show at once and a new query can take
the place of an old one without the process, and its index, being lost.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from annotator.analysis.search.changing import ChangePlan, Edit
from annotator.analysis.search.concordance import Concordance
from annotator.analysis.search.index import Index
from annotator.analysis.search.overview import Overview, Survey
from annotator.analysis.search.query import NONE, Hit, Order, Query
from annotator.analysis.search.replies import PAGE, Choices, Preview, Status
from annotator.core.errors import AnnotatorError
from annotator.core.progress import Progress
from annotator.jobs.searching import as_tree, index_of, write_hits, write_overview
from annotator.store.project import Project

T = TypeVar("T")
Ranges = list[tuple[int, int]]
_SLICE, _IDLE_SLICE = 0.08, 0.025
_MOST_COUNTS, _MOST_STEPS = 300, 2_000


@dataclass
class _Desk:
    reader: Project | None = None
    """A connection that stays open, since only such a one can tell whether the file has changed."""
    hits: Concordance | None = None
    order: tuple[Order, bool] = ("document", False)
    plan: ChangePlan | None = None
    survey: Survey | None = None
    warmed: int = 0


_DESK = _Desk()


def _index(project: Project, viewer: str) -> Index:
    if not _DESK.reader:
        _DESK.reader = Project(project.path, read_only=True)
    _DESK.reader.only = viewer if project.is_blind(viewer) else None
    return index_of(_DESK.reader)


def _kept(value: T | None) -> T:
    if value is None:
        raise AnnotatorError("The search was interrupted. Search again.")
    return value


def _work(work: Concordance | Survey, is_enough: Callable[[], bool] = bool) -> None:
    end = time.perf_counter() + _SLICE
    while not (work.is_done or is_enough() or time.perf_counter() > end):
        work.advance()


def begin(project: Project, viewer: str, progress: Progress) -> Choices:
    """The workspace has come into view."""
    index = _index(project, viewer)
    index.refresh()
    _DESK.warmed = 0
    sources = index.sources.values()
    people = {name for source in sources for layer in index.layers for name in index.workers(source, layer)}
    genres = {source.genre or NONE for source in sources}
    return Choices(
        sorted(people, key=str.casefold), sorted(genres, key=str.casefold) if genres - {NONE} else []
    )


def warm(project: Project, viewer: str, progress: Progress) -> bool:
    """Read a little of what a search may need, tokens first. Returns whether all is read."""
    index, end = _index(project, viewer), time.perf_counter() + _IDLE_SLICE
    blocks, kinds = index.blocks, [None, *(layer for layer in index.layers if layer in index.used)]
    while _DESK.warmed < len(blocks) * len(kinds) and time.perf_counter() < end:
        kind, number = divmod(_DESK.warmed, len(blocks))
        if layer := kinds[kind]:
            index.notes(blocks[number], layer, index.project.only)
            index.stamps(blocks[number], layer)
        elif blocks[number].lowered:
            index.tokens(blocks[number])
        _DESK.warmed += 1
    return _DESK.warmed >= len(blocks) * len(kinds)


def start(
    project: Project,
    viewer: str,
    query: Query,
    order: Order,
    descending: bool,
    first: int,
    progress: Progress,
) -> Status:
    _DESK.hits = _DESK.plan = None
    _DESK.hits = hits = Concordance(_index(project, viewer), query, as_tree)
    _DESK.order = order, descending
    _work(hits, lambda: len(hits) >= PAGE // 2)
    return _status(hits, first)


def proceed(project: Project, first: int, progress: Progress) -> Status:
    _work(hits := _kept(_DESK.hits))
    return _status(hits, first)


def sort(project: Project, order: Order, descending: bool, progress: Progress) -> Status:
    _DESK.order = order, descending
    return _status(_kept(_DESK.hits), 0)


def _status(hits: Concordance, first: int) -> Status:
    if hits.is_done:
        hits.sort(_DESK.order[0], descending=_DESK.order[1])
    counts = {name: counter.most_common(_MOST_COUNTS) for name, counter in hits.counts.items()}
    return Status(
        *(
            len(hits),
            hits.documents,
            hits.share_done,
            hits.is_done,
            first,
            hits[first : first + PAGE],
            counts,
        ),
        *(hits.gaps.messages() if hits.is_done else [], hits.gaps.can_be_filled),
    )


def page(project: Project, first: int, progress: Progress) -> list[Hit]:
    return _kept(_DESK.hits)[first : first + PAGE]


def _rows(ranges: Ranges) -> list[int] | None:
    return sorted({row for first, last in ranges for row in range(first, last)}) or None


def save(project: Project, path: str, progress: Progress) -> None:
    write_hits(_kept(_DESK.hits), path)


def preview(project: Project, annotator: str, edit: Edit, ranges: Ranges, progress: Progress) -> Preview:
    _DESK.plan = None
    _DESK.plan = plan = ChangePlan(_kept(_DESK.hits), annotator, edit, _rows(ranges), progress)
    return Preview(
        plan.title, plan.changed.most_common(), plan.skipped.most_common(), plan.steps(0, _MOST_STEPS)
    )


def apply(project: Project, progress: Progress) -> int:
    plan, _DESK.plan = _kept(_DESK.plan), None
    return plan.apply(project)


def fill(project: Project, of_survey: bool, progress: Progress) -> dict[str, object]:
    """The arguments for `fill_gaps`, which runs elsewhere so that this process stays light."""
    gaps = _kept(_DESK.survey).gaps if of_survey else _kept(_DESK.hits).gaps
    return {"unparsed": gaps.unparsed, "unsuggested": gaps.unsuggested}


def start_survey(
    project: Project, viewer: str, layer: str, annotator: str, suggestions: bool, progress: Progress
) -> float | Overview:
    _DESK.survey = Survey(_index(project, viewer), layer, annotator, suggestions=suggestions)
    return continue_survey(project, progress)


def continue_survey(project: Project, progress: Progress) -> float | Overview:
    """The share that is done, or else the result."""
    _work(survey := _kept(_DESK.survey))
    return survey.result() if survey.is_done else survey.share_done


def save_overview(project: Project, figures: Overview, path: str, progress: Progress) -> None:
    write_overview(figures, path)
