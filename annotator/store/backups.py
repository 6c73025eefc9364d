"""Whole copies of projects, kept outside their folders: making them, listing them and thinning them out."""

import hashlib
import os
import re
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple, cast

from annotator.core.folders import settings_file

Occasion = Literal["routine", "upgrade", "replaced"]
MOST_ROUTINE, MOST_OTHERS = 12, 4
PROJECT_BYTES, ALL_BYTES = 2 * 10**9, 6 * 10**9
_SPARE_BYTES = 200 * 10**6
"""A routine backup leaves this much of the disk for the work itself."""
_PAGES, _FLUSHES_EVERY = 128, 8
"""A decision waits for at most one step of so many pages, and its flush for those of so many steps."""
_NAME = re.compile(r"(\d{13})-(routine|upgrade|replaced)\.annotator")
_ORIGIN = "project.txt"


class Backup(NamedTuple):
    seconds: float
    file: Path
    project: Path
    occasion: Occasion
    size: int

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.seconds)


class DamagedError(sqlite3.DatabaseError):
    """The project did not pass its check, and must not push sound backups out."""

    sqlite_errorname = "SQLITE_CORRUPT"


def backups_folder() -> Path:
    return settings_file().with_name("backups")


def _folder(project: Path) -> Path:
    digest = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:12]
    return backups_folder() / f"{project.resolve().stem[:40]}-{digest}"


def _in(folder: Path) -> list[Backup]:
    found = []
    with suppress(OSError):
        project = Path(os.fsdecode((folder / _ORIGIN).read_bytes()))
        for file in folder.iterdir():
            if name := _NAME.fullmatch(file.name):
                with suppress(FileNotFoundError):  # Another window thins them out too.
                    size = file.stat().st_size
                    found.append(Backup(int(name[1]) / 1000, file, project, cast(Occasion, name[2]), size))
    return sorted(found, reverse=True)


def backups(project: Path | None = None) -> list[Backup]:
    """Those of one project or of all, the newest first."""
    folders = [_folder(project)] if project else backups_folder().glob("*/")
    return sorted((backup for folder in folders for backup in _in(folder)), reverse=True)


def reading(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True))


def require_room(project: Path) -> None:
    backups_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    if shutil.disk_usage(backups_folder()).free < project.stat().st_size + _SPARE_BYTES:
        raise OSError("the disk is nearly full")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A name for a file that is gone afterwards, unless it was renamed."""
    draft = folder / f".annotator-{os.urandom(6).hex()}.draft"
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def flush(file: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())


def back_up(
    source: sqlite3.Connection,
    project: Path,
    occasion: Occasion = "routine",
    *,
    between_steps: Callable[[], object] = bool,
    finish: Callable[[sqlite3.Connection], object] = bool,
) -> Path:
    """The source may go on working in another thread, and what it writes meanwhile is taken along.

    `between_steps` and `finish`, which gets the copy, may raise to give up.
    """
    folder = _folder(project)
    backups_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    if not _in(folder):
        (folder / _ORIGIN).write_bytes(os.fsencode(project.resolve()))
    steps = count(1)

    def pause(*_: int) -> None:
        between_steps()
        if next(steps) % _FLUSHES_EVERY == 0:
            flush(draft)
        time.sleep(0.0005)  # SQLite's lock is not fair: without this, nobody else would get it.

    with drafted(folder) as draft:
        with closing(sqlite3.connect(draft, isolation_level=None)) as copy:
            # Flushed between steps instead, when the source does not have to wait for it.
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            source.backup(copy, pages=_PAGES, progress=pause, sleep=0.005)
            finish(copy)
        flush(draft)
        # Later than all the others, even if the clock was put back.
        number = max([time.time_ns() // 10**6, *(round(each.seconds * 1000) + 1 for each in _in(folder))])
        file = draft.replace(folder / f"{number:013}-{occasion}.annotator")
    with suppress(OSError):
        _thin_out(folder)
    return file


def require_sound(copy: sqlite3.Connection) -> None:
    if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise DamagedError


def _least_missed(kept: list[Backup]) -> Backup:
    """The one that leaves the smallest gap for its age, so that backups lie further apart as they age."""

    def gap(at: int) -> float:
        return (kept[at - 1].seconds - kept[at + 1].seconds) / (kept[0].seconds - kept[at].seconds + 600)

    return kept[min(range(1, len(kept) - 1), key=gap, default=-1)]


def surplus(all_of_one: list[Backup]) -> list[Backup]:
    """Of one project's backups. The newest, and one more, stay whatever their size."""
    routine = [each for each in all_of_one if each.occasion == "routine"]
    others = [each for each in all_of_one if each.occasion != "routine"][:MOST_OTHERS]
    while len(routine) > MOST_ROUTINE:
        routine.remove(_least_missed(routine))
    while len(routine + others) > 2 and sum(each.size for each in routine + others) > PROJECT_BYTES:
        if len(routine) > 2 or len(others) < 2:
            routine.remove(_least_missed(routine))
        else:
            others.pop()
    return [each for each in all_of_one if each not in routine + others]


def _thin_out(folder: Path) -> None:
    for backup in surplus(_in(folder)):
        backup.file.unlink(missing_ok=True)
    everything = backups()
    newest = {each.project: each for each in reversed(everything)}
    excess = sum(each.size for each in everything) - ALL_BYTES
    # A project's last backup goes last.
    for backup in sorted(everything, key=lambda each: (newest[each.project] == each, each.seconds)):
        if excess > 0 and backup.file.parent != folder:
            backup.file.unlink(missing_ok=True)
            excess -= backup.size
    for draft in backups_folder().glob("*/*.draft"):  # Of a process that was killed.
        if time.time() - draft.stat().st_mtime > 3600:
            draft.unlink()
