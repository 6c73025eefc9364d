"""Tells when an open project's file is no longer the one that was opened, and holds what that could lose.

A sync program may overwrite the file in place, and the work in it is then gone. But the latest backup and the
rows written since, which are kept in memory, add up to that work again.
"""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from annotator.core.errors import AnnotatorError
from annotator.store.backups import back_up, backups, reading, require_sound
from annotator.store.database import DAMAGE, Database

_KEYS = {
    "records": ("id",),
    "texts": ("document", "revision"),
    "revisions": ("document", "revision"),
    "editions": ("document",),
    "commands": ("id",),
    "state": ("key",),
}
_MILESTONE = """WITH RECURSIVE people (name) AS (
    SELECT min(annotator) FROM commands
    UNION ALL SELECT (SELECT min(annotator) FROM commands WHERE annotator > name)
    FROM people WHERE name NOTNULL
)
SELECT (SELECT id || time || command FROM commands WHERE annotator = name AND undone = 0 ORDER BY id DESC)
FROM people UNION ALL SELECT id || active FROM models"""
"""Each person's last step, and the models: it differs when work was done, and not for new suggestions."""
_MOST_SEALS = 20
Key = tuple[Any, ...]
"""A table, and the primary key of a row."""


class Look(NamedTuple):
    identity: tuple[int, int]
    size: int
    times: tuple[int, int]


def look_at(path: Path) -> Look | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Look((status.st_dev, status.st_ino), status.st_size, (status.st_mtime_ns, status.st_ctime_ns))


def _where(table: str) -> str:
    return " AND ".join(f"{column} = ?" for column in _KEYS[table])


class Watch:
    """Every write leaves a seal in the file. Another window keeps that seal; another file lacks it."""

    def __init__(self, db: Database, on_refusal: Callable[[], object] = bool) -> None:
        self.db, self._on_refusal = db, on_refusal
        self.seal = f"seal:{os.urandom(8).hex()}"
        self.writes = 0
        self.base: Path | None = None
        """The backup that the trail goes on from."""
        self._trail: dict[Key, tuple[int, Any]] = {}
        """Each row as it now is, or None, after the number of the write that made it so."""
        self._touched: dict[Key, None] = {}
        self.missed = 0
        """The last write before which there is work that neither the base nor the trail has."""
        self.attach()
        self._milestone = db.query(_MILESTONE)
        if not self._resume():
            self.missed = 1
        with suppress(AnnotatorError):  # On a full disk, the first write that succeeds leaves the seal.
            db.query(
                """DELETE FROM state WHERE rowid IN (SELECT rowid FROM state WHERE key GLOB 'seal:*'
                ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                _MOST_SEALS,
            )

    def _resume(self) -> bool:
        for backup in backups(self.db.path)[:1]:
            with suppress(sqlite3.Error), reading(backup.file) as copy:
                is_same_format = copy.execute("PRAGMA user_version").fetchall() == self.db.query(
                    "PRAGMA user_version"
                )
                if is_same_format and copy.execute(_MILESTONE).fetchall() == self._milestone:
                    self.base = backup.file
        return bool(self.base)

    def attach(self) -> None:
        """To the database's connection, whenever that is a new one."""
        db, self.is_lost, self._seen = self.db, False, look_at(self.db.path)
        self.identity = self._seen and self._seen.identity
        db.connection.create_function("touched", -1, lambda *key: self._touched.setdefault(key))
        for table, columns in (_KEYS | {"models": ("id",)}).items():
            for event, row in (("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")):
                key = ", ".join(f"{row}.{column}" for column in columns)
                # BEFORE, to hear of a write that fails; but a command has no id until AFTER.
                db.query(
                    f"""CREATE TEMP TRIGGER {table}_{event} {"AFTER" if table == "commands" else "BEFORE"}
                    {event} ON main.{table} BEGIN SELECT touched('{table}', {key}); END"""
                )
        db.watcher, self._seen = self, None

    @property
    def has_news(self) -> bool:
        """Whether there is work that no backup has."""
        return bool(self.missed) or any(key[0] != "state" for key in self._trail)

    def check(self) -> None:
        """Never waits for another program that holds the file."""
        if self.is_lost or look_at(self.db.path) == self._seen:
            return
        self.db.connection.execute("PRAGMA busy_timeout = 0")
        try:
            with suppress(AnnotatorError):
                self.before_write()
                if self.missed > self.writes:  # A copy from before that work must not pass for this file.
                    with self.db.transaction():
                        pass
        finally:
            self.db.connection.execute(f"PRAGMA busy_timeout = {self.db.PATIENCE * 1000}")

    def lost(self) -> AnnotatorError | None:
        look, connection = look_at(self.db.path), self.db.connection
        if not look or look.identity != self.identity:
            self.is_lost = True
        elif look != self._seen and not self.is_lost:
            try:
                # SQLite would trust the pages that it holds, if the other file had seen as many writes.
                connection.execute("PRAGMA shrink_memory")
                self.is_lost = self.writes > 0 and self._writes_in(connection) != self.writes
                if (milestone := connection.execute(_MILESTONE).fetchall()) != self._milestone:
                    self._milestone, self.missed = milestone, self.writes + 1
                self._seen = look
            except sqlite3.DatabaseError as error:
                self.is_lost = error.sqlite_errorname.startswith((*DAMAGE, "SQLITE_ERROR"))
        if not self.is_lost:
            return None
        return AnnotatorError(
            f"{self.db.path} has just been moved, replaced or deleted by another program. Earlier work is "
            "safe, but this last step was not made. Try it again."
        )

    def _writes_in(self, connection: sqlite3.Connection) -> int:
        rows = connection.execute("SELECT value FROM state WHERE key = ?", (self.seal,)).fetchall()
        return int(rows[0][0]) if rows else 0

    def before_write(self) -> None:
        self._touched.clear()
        if problem := self.lost():
            raise problem

    def commit(self) -> None:
        db, number = self.db, self.writes + 1
        # Again, since the file may have changed while this write waited its turn.
        self.is_lost |= self.writes > 0 and not db.value(
            "SELECT 1 FROM state WHERE key = ? AND value = ?", self.seal, str(self.writes)
        )
        if problem := self.lost():
            raise problem
        db.query("REPLACE INTO state VALUES (?, ?)", self.seal, str(number))
        rows = {
            key: (
                number,
                next(iter(db.query(f"SELECT * FROM {key[0]} WHERE {_where(key[0])}", *key[1:])), None),
            )
            for key in self._touched
            if key[0] in _KEYS
        }
        milestone = db.query(_MILESTONE)
        db.query("COMMIT")
        self._seen, self._milestone, self.writes = look_at(db.path), milestone, number
        self._trail |= rows
        # The trail has no models, and none of the suggestions that came with a text.
        if any(key[0] in ("models", "texts") for key in self._touched):
            self.missed = number

    def after_failure(self) -> None:
        if any(key[0] != "state" for key in self._touched):
            self._on_refusal()

    def back_up(self, between_steps: Callable[[], object], on_copied: Callable[[], object]) -> Path:
        """For another thread. Afterwards `rebase` on the result."""
        writes = self.writes

        def finish(copy: sqlite3.Connection) -> None:
            on_copied()
            if self.is_lost or self._writes_in(copy) < writes:
                raise sqlite3.OperationalError("the file was replaced meanwhile")
            require_sound(copy)

        return back_up(self.db.connection, self.db.path, between_steps=between_steps, finish=finish)

    def rebase(self, base: Path, writes: int) -> None:
        """On a backup that was begun after so many writes."""
        self.base, self.missed = base, self.missed if self.missed > writes else 0
        self._trail = {key: each for key, each in self._trail.items() if each[0] > writes}

    def rescue(self) -> Path:
        """Once the file is lost: a backup of the project as this window last had it."""
        path, look = self.db.path, look_at(self.db.path)
        # A file without a name can still be read, but a journal under that name is then another file's.
        if not (look and look.identity == self.identity) and not Path(f"{path}-journal").exists():
            with suppress(sqlite3.DatabaseError):
                return back_up(self.db.connection, path, "replaced", finish=require_sound)
        for base in filter(None, [self.base, *(each.file for each in backups(path)), path]):
            try:
                with reading(base) as source:
                    return back_up(source, path, "replaced", finish=self._replay)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                    raise
        raise FileNotFoundError(0, "there is no backup of it yet")

    def _replay(self, copy: sqlite3.Connection) -> None:
        require_sound(copy)
        copy.execute("BEGIN")
        for table in _KEYS:
            columns = [column[1] for column in copy.execute(f"PRAGMA table_info({table})")]
            rows = {key[1:]: row for key, (_, row) in self._trail.items() if key[0] == table}
            copy.executemany(
                f"DELETE FROM {table} WHERE {_where(table)}", [key for key in rows if not rows[key]]
            )
            copy.executemany(
                f"""INSERT INTO {table} VALUES ({", ".join("?" * len(columns))}) ON CONFLICT DO UPDATE
                SET {", ".join(f"{column} = excluded.{column}" for column in columns)}""",
                filter(None, rows.values()),
            )
        copy.execute("REPLACE INTO state VALUES (?, ?)", (self.seal, str(self.writes)))
        copy.execute("COMMIT")
