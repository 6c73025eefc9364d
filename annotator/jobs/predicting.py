"""Parses and suggestions for whole documents, streamed so that memory stays flat."""

import multiprocessing
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.passages import find_passages
from annotator.core.progress import Progress, silent
from annotator.core.schema import builtin_layers, get_layer
from annotator.jobs.reading import checked
from annotator.jobs.tasks import Result, Task, active_models, batches, save_result, sheet_task
from annotator.store.project import Project
from annotator.store.sheet import Sheet

T = TypeVar("T")


def _analyse(tasks: Sequence[Task], project: Path | None) -> list[Result]:
    # Imported late: spaCy takes seconds, which a job on gold trees or in other processes need not pay.
    if any(task.models or not task.is_parsed() for task in tasks):
        from annotator.jobs.engine import analyse

        return analyse(tasks, project)
    return [Result(task.sentences, {}) for task in tasks]


def run_tasks(
    entries: Iterable[tuple[T, Task]], project: Path | None, jobs: int = 1
) -> Iterator[tuple[T, Task, Result]]:
    """Results in the order of the tasks, each with the tag that came with its task."""

    def tagged(batch: list[tuple[T, Task]], results: list[Result]) -> Iterator[tuple[T, Task, Result]]:
        return ((tag, task, result) for (tag, task), result in zip(batch, results, strict=True))

    if jobs == 1:
        for batch in batches(entries):
            yield from tagged(batch, _analyse([task for _, task in batch], project))
        return
    running: deque[tuple[list[tuple[T, Task]], Future[list[Result]]]] = deque()
    try:
        with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
            for batch in batches(entries):
                running.append((batch, pool.submit(_analyse, [task for _, task in batch], project)))
                if len(running) > 2 * jobs:
                    batch, future = running.popleft()
                    yield from tagged(batch, future.result())
            for batch, future in running:
                yield from tagged(batch, future.result())
    except BrokenProcessPool as error:
        raise AnnotatorError("A worker process died, perhaps for lack of memory. Try fewer jobs.") from error


def analysed(
    documents: Iterable[Document],
    layers: Sequence[str],
    project: Project | None = None,
    jobs: int = 1,
    progress: Progress = silent,
    size: int = 0,
) -> Iterator[tuple[Document, Result]]:
    """Each document with all its sentences and suggestions. `size` is the number of characters to expect."""
    models = {
        lang: active_models(project, lang, layers) if project else dict.fromkeys(layers, "")
        for lang in LANGUAGES
    }

    def tasks() -> Iterator[tuple[tuple[int, Document], Task]]:
        for number, document in enumerate(documents):
            starts = [sentence.start for sentence in document.sentences]
            for start, end in find_passages(document.text, [each.span for each in document.sentences]) or [
                (0, 0)
            ]:
                given = document.sentences[bisect_left(starts, start) : bisect_left(starts, end)]
                yield (
                    (number, document),
                    Task(document.lang, start, document.text[start:end], given, models[document.lang]),
                )

    done = 0
    results = run_tasks(tasks(), project.path if project else None, jobs)
    for _, passages in groupby(results, key=lambda entry: entry[0][0]):
        whole = Result([], {layer: [] for layer in layers})
        for (_, document), task, result in passages:  # noqa: B007 - it is the group's document
            whole.sentences += [] if layers else result.sentences
            for layer, items in result.suggestions.items():
                whole.suggestions[layer] += items
            done += len(task.text)
            progress("Predicting" if layers else "Parsing", min(1.0, done / size) if size else 0)
        yield document, whole


def predict(
    documents: Iterable[Document | str],
    layers: Iterable[str] | None = None,
    *,
    project: Project | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> Iterator[Document]:
    """The documents with suggestions in place of their annotations, from `project`'s models if it has any."""
    names = list(dict.fromkeys(get_layer(name).name for name in layers or builtin_layers()))
    bare = [
        replace(checked(document, number), annotator="", layers={}, reviewed={})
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
    for number, ((sheet, index), task, result) in enumerate(run_tasks(tasks, project.path)):
        progress("Predicting" if task.models else "Parsing", number / len(work))
        save_result(sheet, index, task, result)
