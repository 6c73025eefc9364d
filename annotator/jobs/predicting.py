"""Parses and suggestions for whole documents, streamed so that memory stays flat."""

import multiprocessing
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from functools import partial
from importlib import import_module
from itertools import chain, groupby, starmap
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.passages import find_passages
from annotator.core.progress import Progress, silent
from annotator.core.schema import builtin_layers, derived_layers, get_layer, has_chains
from annotator.jobs.garbage import collect_seldom
from annotator.jobs.reading import checked
from annotator.jobs.tasks import Result, Task, active_models, batches, due_chains, save_result, sheet_task
from annotator.store.cache import WHOLE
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


class _Runner:
    """Runs tasks here or, with several jobs, in processes that stay for as long as it is open."""

    def __init__(self, project: Project | None, jobs: int = 1) -> None:
        self._project, self._jobs = project.path if project else None, jobs
        spawning = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(jobs, spawning, collect_seldom) if jobs > 1 else None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def run(self, entries: Iterable[tuple[T, Task]]) -> Iterator[tuple[T, Task, Result]]:
        """Results in the order of the tasks, each with the tag that came with its task."""
        running: deque[tuple[list[tuple[T, Task]], Callable[[], list[Result]]]] = deque()
        try:
            for batch in chain(batches(entries), [[]]):
                work = partial(_analyse, [task for _, task in batch], self._project)
                running.append((batch, self._pool.submit(work).result if self._pool and batch else work))
                while running and (not batch or len(running) > 2 * (self._jobs - 1)):
                    done, results = running.popleft()
                    yield from (
                        (tag, task, result) for (tag, task), result in zip(done, results(), strict=True)
                    )
        except BrokenProcessPool as error:
            raise AnnotatorError(
                "A worker process died, perhaps for lack of memory. Try fewer jobs."
            ) from error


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
    jobs: int = 1,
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
    chained = [layer for layer in modelled if has_chains(layer)]
    tasks = _passage_tasks(documents, models([layer for layer in modelled if layer not in chained]))

    def completed(document: Document, whole: Result) -> tuple[Document, Result]:
        for layer, deriver in derived.items():
            whole.suggestions[layer] = deriver.derive(document, whole.sentences, whole.suggestions)
        wanted = {layer: whole.suggestions[layer] for layer in layers}
        return document, Result([] if layers else whole.sentences, wanted)

    def by_passage() -> Iterator[tuple[Document, Result]]:
        done = 0
        for _, passages in groupby(runner.run(tasks), key=lambda entry: entry[0][0]):
            whole = Result([], {layer: [] for layer in modelled})
            for (_, document), task, result in passages:  # noqa: B007 - it is the group's document
                whole.sentences += result.sentences if chained or derived or not layers else []
                for layer, items in result.suggestions.items():
                    whole.suggestions[layer] += items
                done += len(task.text)
                progress("Predicting" if layers else "Parsing", min(1.0, done / size) if size else 0)
            yield document, whole

    with closing(_Runner(project, jobs)) as runner:
        if not chained:
            yield from starmap(completed, by_passage())
            return
        resolvers = models(chained)
        wholes = (
            ((each, whole), Task(each.lang, 0, each.text, whole.sentences, resolvers[each.lang]))
            for each, whole in by_passage()
        )
        for (document, whole), _, result in runner.run(wholes):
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
    names = list(dict.fromkeys(get_layer(name, or_derived=True).name for name in layers or builtin_layers()))
    bare = [
        replace(checked(document, number), annotator="", exported="", layers={}, reviewed={})
        for number, document in enumerate(documents, 1)
    ]
    size = sum(len(document.text) for document in bare)
    for document, result in analysed(bare, names, project, jobs, progress, size):
        yield replace(document, layers=result.suggestions, reviewed={name: [] for name in names})


def fill_cache(
    project: Project, work: Sequence[tuple[Sheet, int, dict[str, str]]], progress: Progress
) -> None:
    """Parse these passages of a project, predict the layers given with each, and keep the results."""
    tasks = (((sheet, index), sheet_task(sheet, index, models)) for sheet, index, models in work)
    for number, ((sheet, index), task, result) in enumerate(_Runner(project).run(tasks)):
        progress("Predicting" if task.models else "Parsing", number / len(work))
        save_result(sheet, index, task, result)


def resolve_chains(
    project: Project, sheets: Sequence[Sheet], layers: Sequence[str], progress: Progress
) -> None:
    """Bring the suggested chains of parsed documents up to date."""
    fill_cache(
        project, [(sheet, WHOLE, due) for sheet in sheets if (due := due_chains(sheet, layers))], progress
    )
