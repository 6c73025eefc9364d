"""Parses and suggestions for whole documents, streamed so that memory stays flat."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import groupby, starmap
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.passages import find_passages
from annotator.core.progress import Progress, silent, stage
from annotator.core.relabelling import as_offered
from annotator.core.schema import builtin_layers, derived_layers, get_layer
from annotator.jobs.pools import HERE, Pool, processes
from annotator.jobs.reading import checked
from annotator.jobs.tasks import (
    Result,
    Task,
    active_models,
    batches,
    due_chains,
    due_passages,
    save_result,
    sheet_task,
)
from annotator.store.cache import WHOLE
from annotator.store.models import active_model
from annotator.store.project import Project
from annotator.store.sheet import Sheet

T = TypeVar("T")
Models = dict[str, dict[str, str]]
"""By language and layer."""


def _analyse(tasks: Sequence[Task], project: Path | None) -> list[Result]:
    # Imported late: spaCy takes seconds, which a job on gold trees or in other processes need not pay.
    if any(task.models or not task.is_parsed() for task in tasks):
        from annotator.jobs.engine import analyse

        return analyse(tasks, project)
    return [Result(task.sentences, {}) for task in tasks]


def _run(
    entries: Iterable[tuple[T, Task]], project: Project | None, pool: Pool = HERE
) -> Iterator[tuple[T, Task, Result]]:
    """Results in the order of the tasks, each with the tag that came with its task."""
    path = project.path.absolute() if project else None
    calls = ((batch, partial(_analyse, [task for _, task in batch], path)) for batch in batches(entries))
    for batch, results in pool.run(calls):
        yield from ((tag, task, result) for (tag, task), result in zip(batch, results, strict=True))


def _passage_tasks(
    documents: Iterable[Document], models: Models
) -> Iterator[tuple[tuple[int, Document], Task]]:
    for number, document in enumerate(documents):
        starts = [sentence.start for sentence in document.sentences]
        passages = find_passages(document.text, [sentence.span for sentence in document.sentences])
        for start, end in passages or [(0, 0)]:
            given = document.sentences[bisect_left(starts, start) : bisect_left(starts, end)]
            yield (
                (number, document),
                Task(document.lang, start, document.text[start:end], given, models[document.lang]),
            )


def analysed(
    documents: Iterable[Document],
    layers: Sequence[str],
    project: Project | None = None,
    pool: Pool = HERE,
    progress: Progress = silent,
    size: int = 0,
) -> Iterator[tuple[Document, Result]]:
    """Each document with its suggestions or, without `layers`, its sentences. `size` counts characters."""

    def models(names: list[str]) -> Models:
        return {
            lang: active_models(project, lang, names) if project else dict.fromkeys(names, "")
            for lang in LANGUAGES
        }

    derived = {
        layer: import_module(f"annotator.analysis.{layer}.deriving").Deriver(project)
        for layer in layers
        if layer in derived_layers()
    }
    sources = (source for deriver in derived.values() for source in deriver.sources)
    modelled = [layer for layer in dict.fromkeys((*layers, *sources)) if layer not in derived_layers()]
    known = project.layers() if project else builtin_layers()
    chained = [layer for layer in modelled if known[layer].is_whole]
    tasks = _passage_tasks(documents, models([layer for layer in modelled if layer not in chained]))

    def completed(document: Document, whole: Result) -> tuple[Document, Result]:
        for layer, deriver in derived.items():
            whole.suggestions[layer] = deriver.derive(document, whole.sentences, whole.suggestions)
        wanted = {layer: whole.suggestions[layer] for layer in layers}
        wanted |= {layer: as_offered(wanted[layer], known[layer]) for layer in layers if layer in known}
        return document, Result(whole.sentences if chained or not layers else [], wanted)

    def by_passage() -> Iterator[tuple[Document, Result]]:
        done = 0
        for _, passages in groupby(_run(tasks, project, pool), key=lambda entry: entry[0][0]):
            whole = Result([], {layer: [] for layer in modelled})
            for (_, document), task, result in passages:  # noqa: B007 - it is the group's document
                whole.sentences += result.sentences if chained or derived or not layers else []
                for layer, items in result.suggestions.items():
                    whole.suggestions[layer] += items
                done += len(task.text)
                progress("Predicting" if layers else "Parsing", min(1.0, done / size) if size else 0)
            yield document, whole

    if not chained:
        yield from starmap(completed, by_passage())
        return
    resolvers = models(chained)
    wholes = (
        ((each, whole), Task(each.lang, 0, each.text, whole.sentences, resolvers[each.lang]))
        for each, whole in by_passage()
    )
    for (document, whole), _, result in _run(wholes, project, pool):
        yield completed(document, Result(whole.sentences, whole.suggestions | result.suggestions))


def predict(
    documents: Iterable[Document | str],
    layers: Iterable[str] | None = None,
    *,
    project: Project | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> Iterator[Document]:
    """The documents with suggestions in place of their annotations, from `project`'s models if it has any."""
    names = layer_names(layers, project)
    with processes(jobs) as pool:
        yield from predicted(list(bare(documents)), names, project, pool, progress)


def layer_names(layers: Iterable[str] | None, project: Project | None) -> list[str]:
    """By default, all that have a model: a project's own layers have none until they are trained."""
    known = project.layers() if project else builtin_layers()
    untrained = {
        name
        for name in known.keys() - builtin_layers().keys()
        if not (project and any(active_model(project, name, lang) for lang in LANGUAGES))
    }
    names = [get_layer(name, or_derived=True, among=known).name for name in layers or ()]
    if lacking := [name for name in names if name in untrained]:
        raise AnnotatorError(f"{lacking[0]} has no model yet. Review some text, then run `annotator train`.")
    return list(dict.fromkeys(names)) or [name for name in known if name not in untrained]


def bare(documents: Iterable[Document | str]) -> Iterator[Document]:
    """Without anything that people added."""
    for number, document in enumerate(documents, 1):
        yield replace(
            checked(document, number), annotator="", exported="", layers={}, reviewed={}, definitions={}
        )


def predicted(
    documents: Sequence[Document], layers: list[str], project: Project | None, pool: Pool, progress: Progress
) -> Iterator[Document]:
    size = sum(len(document.text) for document in documents)
    own = {name: each for name, each in project.definitions().items() if name in layers} if project else {}
    for document, result in analysed(documents, layers, project, pool, progress, size):
        yield replace(
            document, layers=result.suggestions, reviewed={name: [] for name in layers}, definitions=own
        )


def fill_cache(
    project: Project, work: Sequence[tuple[Sheet, int, dict[str, str]]], progress: Progress
) -> None:
    """Parse these passages of a project, predict the layers given with each, and keep the results."""
    tasks = (((sheet, index), sheet_task(sheet, index, models)) for sheet, index, models in work)
    for number, ((sheet, index), task, result) in enumerate(_run(tasks, project)):
        progress("Predicting" if task.models else "Parsing", number / len(work))
        save_result(sheet, index, task, result)


def resolve_chains(
    project: Project, sheets: Sequence[Sheet], layers: Sequence[str], progress: Progress
) -> None:
    """Bring the suggested chains of parsed documents up to date."""
    fill_cache(
        project, [(sheet, WHOLE, due) for sheet in sheets if (due := due_chains(sheet, layers))], progress
    )


def resolve_document(project: Project, uid: str, progress: Progress) -> None:
    """For the window, which may have removed the document since it asked."""
    if entry := project.entry(uid):
        resolve_chains(project, [Sheet(project, entry, "")], list(project.layers()), progress)


def bring_up_to_date(
    project: Project, sheets: Sequence[Sheet], layers: Sequence[str], progress: Progress
) -> None:
    """Parse these documents, and keep whichever suggestions on these layers are missing or stale."""
    work = [(sheet, *due) for sheet in sheets for due in due_passages(sheet, layers).items()]
    fill_cache(project, work, stage(progress, 0, 0.85))
    resolve_chains(project, sheets, layers, stage(progress, 0.85, 1))
