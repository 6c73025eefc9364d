"""Predicting a corpus of any size into a file: in parts, side by side, and resuming after an interruption.

A part is predicted alone wherever it runs, so the output does not depend on how the work was spread.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.progress import Progress, silent, stage
from annotator.formats import jsonl
from annotator.formats.drafts import is_stream, unwritable
from annotator.formats.files import Location, destination, writing
from annotator.jobs.cluster import cluster
from annotator.jobs.fingerprints import installation, project_settings
from annotator.jobs.pools import HERE, Pool, processes
from annotator.jobs.predicting import bare, layer_names, predicted
from annotator.jobs.tasks import BATCH
from annotator.store.project import Project

_LONG = 4 * BATCH
"""A part of more characters holds a long document, whose passages are spread over the pool instead."""


class _Part(NamedTuple):
    key: str
    """Of the texts and of all else that decides the result, so that no stale one is ever resumed."""
    size: int


class _Order(NamedTuple):
    layers: list[str]
    project: Path | None
    settings: str
    """The project's when the run began."""


def predict_to_file(
    documents: Iterable[Document | str],
    path: Location,
    layers: Iterable[str] | None = None,
    *,
    project: Project | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> float:
    """Write suggestions as JSON Lines. Returns the share that an interrupted run had done already."""
    path, names = destination(path), layer_names(layers, project)
    if path.is_dir():
        raise AnnotatorError(f"{path} cannot be written (it is a folder). Name a file.")
    order = _Order(names, project.path.absolute() if project else None, project_settings(project, names))
    conditions = f"{installation()} {names} {order.settings}".encode()
    with _pool(jobs, scheduler) as pool, _journal(path) as journal:
        parts = [_enter(journal, each, conditions) for each in _in_parts(bare(documents))]
        finished = {key for (key,) in journal.execute("SELECT key FROM results")}
        due = [part for part in dict.fromkeys(parts) if part.key not in finished]
        size = sum(part.size for part in parts) or 1
        done = resumed = sum(part.size for part in parts if part.key in finished)

        def texts(part: _Part) -> bytes:
            return bytes(journal.execute("SELECT body FROM texts WHERE key = ?", [part.key]).fetchone()[0])

        def long_ones() -> Iterator[tuple[_Part, bytes]]:
            for part in (each for each in due if each.size > _LONG):
                share = stage(progress, done / size, (done + part.size) / size)
                yield part, _predict_part(texts(part), order, pool, share)

        short = (each for each in due if each.size <= _LONG)
        calls = ((part, partial(_predict_part, texts(part), order)) for part in short)
        for results in (pool.run(calls), long_ones()):
            for part, lines in results:
                with journal:
                    journal.execute("REPLACE INTO results VALUES (?, ?)", (part.key, lines))
                done += part.size
                progress("Predicting", done / size)
        with writing(path) as stream:
            for part in parts:
                (lines,) = journal.execute("SELECT body FROM results WHERE key = ?", [part.key]).fetchone()
                stream.write(zlib.decompress(lines))
    return resumed / size


@contextmanager
def _pool(jobs: int, scheduler: str | None) -> Iterator[Pool]:
    if scheduler and jobs > 1:
        raise AnnotatorError("A cluster has its own workers. Give a number of jobs or a scheduler, not both.")
    with cluster(scheduler) if scheduler else processes(jobs) as pool:
        yield pool


@contextmanager
def _journal(output: Path) -> Iterator[sqlite3.Connection]:
    """A file beside the output, which stays only if the work is cut short with something to show."""
    with TemporaryDirectory() if is_stream(output) else nullcontext(output.parent) as folder:
        path = Path(folder, f"{output.name}.unfinished")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(output, error) from error
        try:
            with closing(sqlite3.connect(path, timeout=0)) as journal:
                journal.executescript(
                    """PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL;
                    CREATE TEMP TABLE texts (key TEXT PRIMARY KEY, body BLOB); BEGIN EXCLUSIVE;
                    CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, body BLOB); COMMIT;"""
                )
                try:
                    yield journal
                except BaseException:
                    if not journal.execute("SELECT 1 FROM results").fetchone():
                        journal.close()
                        path.unlink()
                    raise
            path.unlink()
        except sqlite3.Error as error:
            cure = _CURES.get(getattr(error, "sqlite_errorname", ""), "Choose another place.")
            raise AnnotatorError(f"{output} cannot be written ({error}). {cure.format(path)}") from error


_CURES = {
    "SQLITE_BUSY": "Another prediction is writing it; wait for that, or choose another name.",
    "SQLITE_FULL": "Free some space, and run the same command again to go on.",
    "SQLITE_NOTADB": "Delete {}, which is damaged.",
    "SQLITE_CORRUPT": "Delete {}, which is damaged.",
}


def _in_parts(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Each fills one batch of the parser, or is a single document."""
    part: list[Document] = []
    size = 0
    for document in documents:
        size += len(document.text) + 10
        if part and size > BATCH:
            yield part
            part, size = [], len(document.text)
        part.append(document)
    if part:
        yield part


def _enter(journal: sqlite3.Connection, documents: list[Document], conditions: bytes) -> _Part:
    body = msgspec.json.encode(documents)
    part = _Part(sha256(conditions + body).hexdigest(), sum(len(each.text) for each in documents))
    journal.execute("REPLACE INTO texts VALUES (?, ?)", (part.key, zlib.compress(body, 1)))
    return part


def _predict_part(texts: bytes, order: _Order, pool: Pool = HERE, progress: Progress = silent) -> bytes:
    documents = msgspec.json.decode(zlib.decompress(texts), type=list[Document])
    with Project(order.project, read_only=True) if order.project else nullcontext() as opened:
        lines = b"".join(map(jsonl.line, predicted(documents, order.layers, opened, pool, progress)))
        if project_settings(opened, order.layers) != order.settings:
            raise AnnotatorError(
                f"The models or layers of {order.project} changed during the run, and one file must not mix "
                "two versions. Run it again, with a copy of the project if people are working in it."
            )
    return zlib.compress(lines, 1)
