"""Searching and describing a project, from start to finish."""

import weakref
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

import msgspec

from annotator.analysis.search.concordance import Concordance
from annotator.analysis.search.gaps import Gaps
from annotator.analysis.search.index import Index
from annotator.analysis.search.overview import Overview, Survey
from annotator.analysis.search.query import Hit, Order, Query
from annotator.core.progress import Progress, silent, stage
from annotator.core.sentences import Sentence
from annotator.formats.files import Location, destination, writing
from annotator.formats.spreadsheets import write_spreadsheet
from annotator.jobs.naming import named_person
from annotator.store.project import Entry, Project
from annotator.store.sheet import Sheet

if TYPE_CHECKING:
    from annotator.syntax.alpino import Element

HIT_COLUMNS = (
    *("document", "genre", "start", "end", "left", "match", "right"),
    *("layer", "label", "detail", "state", "annotator"),
)
HIT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
_INDEXES = weakref.WeakKeyDictionary[Project, Index]()


def index_of(project: Project) -> Index:
    """It lasts as long as the project does, so that only the first search has to read it."""
    if (assignment := project.assignment()) and assignment.is_blind:
        project.only = assignment.person
    if project not in _INDEXES:
        _INDEXES[project] = Index(weakref.proxy(project))
    return _INDEXES[project]


def as_tree(entry: Entry, sentence: Sentence) -> "Element":
    """As an export has it, with the document's metadata."""
    from annotator.formats.alpino.meta import settle_types, write_meta
    from annotator.formats.alpino.writer import sentence_tree

    root = sentence_tree(sentence, entry.lang, entry.id)
    write_meta(root, entry.meta, settle_types([entry.meta], [root]))
    return root


def fill_gaps(
    project: Project,
    unparsed: dict[str, list[int]],
    unsuggested: dict[str, dict[str, list[int]]],
    progress: Progress = silent,
) -> None:
    """Parse and predict what `Gaps` lists, and keep the results in the project."""
    from annotator.jobs.predicting import fill_cache, resolve_chains
    from annotator.jobs.tasks import due_passages

    wanted = {*unparsed, *(uid for documents in unsuggested.values() for uid in documents)}
    sheets = [Sheet(project, entry, "") for entry in project.entries() if entry.uid in wanted]
    work = []
    for sheet in sheets:
        uid = sheet.entry.uid
        due = due_passages(sheet, [layer for layer in unsuggested if uid in unsuggested[layer]])
        work += [(sheet, index, due.get(index, {})) for index in sorted({*due, *unparsed.get(uid, ())})]
    fill_cache(project, work, stage(progress, 0, 0.9))
    resolve_chains(project, sheets, list(unsuggested), stage(progress, 0.9, 1))


def _run(work: Concordance | Survey, message: str, progress: Progress) -> None:
    while not work.is_done:
        progress(message, work.share_done)
        work.advance()


def _has_filled(project: Project, gaps: Gaps, parse: bool, predict: bool, progress: Progress) -> bool:
    unparsed, unsuggested = gaps.unparsed if parse else {}, gaps.unsuggested if predict else {}
    if unparsed or unsuggested:
        fill_gaps(project, unparsed, unsuggested, progress)
    return bool(unparsed or unsuggested)


def _known_name(project: Project, name: str) -> str:
    return name if project.only else named_person(project, name)


def search(
    project: Project,
    query: Query,
    order: Order = "document",
    *,
    parse: bool = True,
    predict: bool = False,
    progress: Progress = silent,
) -> Concordance:
    """What lemmas, tags and XPath need is parsed first. The result's `gaps` say what was still lacking."""
    index = index_of(project)
    query = msgspec.structs.replace(query, annotator=_known_name(project, query.annotator))
    _run(hits := Concordance(index, query, as_tree), "Searching", progress)
    if _has_filled(project, hits.gaps, parse, predict, progress):
        _run(hits := Concordance(index, query, as_tree), "Searching", progress)
    hits.sort(order)
    return hits


def overview(
    project: Project,
    layer: str = "signs",
    annotator: str = "",
    *,
    suggestions: bool = False,
    parse: bool = True,
    progress: Progress = silent,
) -> Overview:
    """With `suggestions`, the open ones count too, and those that are missing are made first."""
    index = index_of(project)
    annotator = _known_name(project, annotator)
    _run(survey := Survey(index, layer, annotator, suggestions=suggestions), "Counting", progress)
    if _has_filled(project, survey.gaps, parse, parse, progress):
        _run(survey := Survey(index, layer, annotator, suggestions=suggestions), "Counting", progress)
    return survey.result()


def hit_line(hit: Hit) -> bytes:
    gapped = {"fragments": hit.place[1]} if hit.place[1][1:] else {}
    return msgspec.json.encode({name: getattr(hit, name) for name in HIT_COLUMNS} | gapped) + b"\n"


def write_hits(hits: Iterable[Hit], path: Location) -> None:
    """In the format that the name ends in."""
    path = destination(path, *HIT_SUFFIXES)
    rows = chain[Sequence[object]]([HIT_COLUMNS], map(attrgetter(*HIT_COLUMNS), hits))
    if (suffix := path.suffix.lower()) == ".xlsx":
        from annotator.formats.tables.writer import write_sheets

        write_sheets({"Hits": rows}, path)
    elif suffix == ".jsonl":
        with writing(path) as stream:
            stream.writelines(map(hit_line, hits))
    else:
        write_spreadsheet(rows, path)


def write_overview(figures: Overview, path: Location) -> None:
    """As CSV with a row for each figure, which is what a pivot table or R wants."""
    path = destination(path, ".csv")
    rows: list[tuple[object, ...]] = [("genre", "figure", "layer", "of", "value")]
    for part in figures.parts:
        own: list[tuple[object, ...]] = [
            *((name, "", "", getattr(part, name)) for name in ("documents", "sentences", "tokens")),
            *(("share reviewed", layer, "", part.progress(layer)) for layer in figures.titles),
            *(("label", figures.layer, label, part.labels.get(label, 0)) for label in figures.labels),
            *(("sentences with so many items", figures.layer, *pair) for pair in sorted(part.spread.items())),
            ("items per sentence", figures.layer, "", part.per_sentence),
        ]
        rows += [(part.genre, *row) for row in own]
    write_spreadsheet(rows, path)
