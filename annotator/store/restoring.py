"""Putting a backup to use: as a project again, or together with the file that has taken a project's place."""

import shutil
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from annotator.core.errors import AnnotatorError
from annotator.core.folders import projects_folder
from annotator.store.backups import Backup, drafted, flush, reading
from annotator.store.cache import IMPORTED
from annotator.store.database import SUFFIX, DamagedProjectError
from annotator.store.exchange import Copy, Text
from annotator.store.merging import merge_copies
from annotator.store.project import Project
from annotator.store.rows import COLUMNS, Row
from annotator.store.watch import Watch, look_at

SETTLES, GIVES_UP = 0.25, 5.0
"""Seconds without a change after which a file is read, and after which it will not become whole any more."""


class Outcome(NamedTuple):
    path: Path
    """Where the work goes on."""
    message: str
    is_routine: bool = False


class _OwnCopy(Project):
    def is_blind(self, person: str) -> bool:
        """What comes in was in this very project a moment ago, so it shows nobody anything new."""
        return False


def _free_name(path: Path, remark: str) -> Path:
    names = (
        f"{path.stem} ({remark}{f', {number}' if number > 1 else ''}){SUFFIX}" for number in range(1, 10**6)
    )
    return next(each for each in map(path.with_name, names) if not each.exists())


def _put(backup: Path, path: Path, remark: str = "") -> Path:
    """Copy a backup to a path, and return where the file that had this path is now, under the remark."""
    aside = _free_name(path, remark or "set aside")
    with drafted(path.parent) as draft:
        shutil.copyfile(backup, draft)
        flush(draft)
        # A journal that stayed behind would be played back into the new file.
        for ending in ("", "-journal"):
            with suppress(FileNotFoundError):
                Path(f"{path}{ending}").rename(f"{aside}{ending}")
        draft.rename(path)
    return aside


def _home(path: Path) -> Path:
    """The path itself, unless its folder is gone."""
    if path.parent.is_dir():
        return path
    projects_folder().mkdir(parents=True, exist_ok=True)
    elsewhere = projects_folder() / path.name
    return _free_name(elsewhere, "restored") if elsewhere.exists() else elsewhere


def _is_damaged(path: Path) -> bool:
    try:
        with Project(path, read_only=True) as project:
            project.db.require_whole()
    except AnnotatorError as error:
        return isinstance(error, DamagedProjectError)
    return False


def last_step(backup: Backup) -> str:
    """To tell backups apart by."""
    with suppress(sqlite3.Error), reading(backup.file) as copy:
        query = """SELECT annotator, json_extract(command, '$.title') FROM commands WHERE NOT undone
        ORDER BY id DESC LIMIT 1"""
        return "".join(f"{person}: {title}" for person, title in copy.execute(query))
    return "Cannot be read"


def restore(backup: Backup) -> Outcome:
    """No file is overwritten: beside a sound project, the backup becomes a project of its own."""
    if not backup.file.exists() or _is_damaged(backup.file):
        raise AnnotatorError("This backup is damaged or gone. Nothing was changed; choose another.")
    path, done = _home(backup.project), f"Restored the backup of {backup.time:%d %B %Y, %H:%M}"
    if not path.exists():
        _put(backup.file, path)
        return Outcome(path, f"{done} as {path}.")
    if _is_damaged(path):
        return Outcome(
            path, f"{done}. The damaged file is kept as “{_put(backup.file, path, 'damaged').name}”."
        )
    _put(backup.file, copy := _free_name(path, f"as on {backup.time:%Y-%m-%d %H.%M}"))
    return Outcome(copy, f"{done} as {copy}. “{path.name}”, with any newer work, is unchanged.")


def _wait_for_quiet(path: Path, seconds: float) -> bool:
    """Whether the file changed before it fell quiet; if it did, quiet means `SETTLES`."""
    look, since, has_changed = look_at(path), time.monotonic(), False
    while time.monotonic() - since < (SETTLES if has_changed else seconds):
        time.sleep(0.02)
        if (latest := look_at(path)) != look:
            look, since, has_changed = latest, time.monotonic(), True
    return has_changed


def rejoin(watch: Watch, ours: Path, person: str) -> Outcome:
    """Bring the work in the rescued copy `ours` together with whatever is now at the project's path."""
    path = watch.db.path
    _wait_for_quiet(path, SETTLES)
    while _is_damaged(path) and _wait_for_quiet(path, GIVES_UP):
        pass  # It is still on its way.
    if not path.exists():
        for other in path.parent.glob(f"*{SUFFIX}"):
            if (look := look_at(other)) and look.identity == watch.identity:
                return Outcome(other, f"The project was renamed to “{other.name}”.", is_routine=True)
        _put(ours, home := _home(path))
        return Outcome(
            home,
            f"“{path.name}” was moved or deleted while it was open. All your work was saved again as {home}, "
            "and you go on there. To move a project, close it first.",
        )
    if _can_join(ours, path):
        _join(ours, path, person, watch.seal)
        message = (
            "Another program replaced the project's file. Your work and the work in it are together again."
        )
        return Outcome(path, message, is_routine=True)
    return Outcome(
        path,
        f"Another program replaced “{path.name}” with a file that is damaged or not this project. All your "
        f"work was put back, and that file is kept as “{_put(ours, path).name}”.",
    )


def _can_join(ours: Path, path: Path) -> bool:
    """A hand-out is not the project that it came from, and a blind one must not learn of other people."""
    with (
        Project(ours, read_only=True) as own,
        suppress(AnnotatorError),
        Project(path, read_only=True) as other,
    ):
        other.db.require_whole()
        uids = [{uid for (uid,) in each.db.query("SELECT document FROM texts")} for each in (own, other)]
        return own.assignment() == other.assignment() and bool(uids[0] & uids[1] or not all(uids))
    return False


def _join(ours: Path, path: Path, person: str, seal: str) -> None:
    with _OwnCopy(path) as project:
        db = project.db
        db.query("ATTACH ? AS ours", str(ours))
        with db.transaction():
            rows = db.query(
                f"""SELECT {COLUMNS} FROM ours.records AS own WHERE kind = 'document' OR NOT EXISTS (
                    SELECT 1 FROM main.records
                    WHERE id = own.id AND lineage = own.lineage AND held IS own.held
                ) ORDER BY rowid"""
            )
            texts = db.query(
                """SELECT document, revision, passages, text FROM ours.texts
                WHERE document NOT IN (SELECT document FROM main.texts)"""
            )
            revisions = db.query("SELECT * FROM ours.revisions")
            merge_copies(
                project, [Copy(ours, [*map(Row._make, rows)], [*map(Text._make, texts)], revisions)], person
            )
            # What a merge leaves behind, since it belongs to one copy of a project. This is that same copy.
            db.query(
                """UPDATE main.records AS here SET body = NULL, lineage = own.lineage FROM ours.records AS own
                WHERE here.kind = 'document' AND own.id = here.id AND own.body IS NULL
                AND own.lineage GLOB here.lineage || ' *'"""
            )
            db.query("DELETE FROM main.commands WHERE annotator = ?", person)
            db.query(
                """INSERT INTO main.commands SELECT NULL, annotator, undone, time, command, reverse
                FROM ours.commands WHERE annotator = ? ORDER BY id""",
                person,
            )
            db.query(
                """INSERT INTO main.models SELECT id, layer, lang, active AND NOT EXISTS (
                    SELECT 1 FROM main.models WHERE layer = own.layer AND lang = own.lang AND active
                ), report, body FROM ours.models AS own WHERE id NOT IN (SELECT id FROM main.models)"""
            )
            db.query(
                "INSERT OR IGNORE INTO main.suggestions SELECT * FROM ours.suggestions WHERE stamp = ?",
                IMPORTED,
            )
            db.query("INSERT OR IGNORE INTO main.state SELECT * FROM ours.state WHERE key NOT GLOB 'seal:*'")
            db.query(
                "REPLACE INTO main.state SELECT * FROM ours.state WHERE key IN (?, ?)",
                seal,
                f"blind:{person}",
            )
