"""The SQLite connection: durability, format versions, and errors in a user's words."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, Protocol

from annotator.core.errors import AnnotatorError

APPLICATION_ID = 0x414E4E4F  # "ANNO"
SUFFIX = ".annotator"
DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

_DAMAGED = "is damaged or cut short. Nothing was changed; get a new copy, or restore it from a backup."
_WRITES = ("INSERT", "REPLACE", "UPDATE", "DELETE")
_READ_ONLY = "cannot be written: it or its folder is read-only. Copy it to a folder of your own."
_PROBLEMS = {
    "SQLITE_NOTADB": "is not an Annotator project, or is damaged. Nothing was changed; choose another file.",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_READONLY_DBMOVED": "was moved, replaced or deleted while it was open. Open it again.",
    "SQLITE_READONLY": _READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened or created. Check that it and its folder are not read-only.",
    "SQLITE_FULL": "cannot grow: the disk is full. Earlier work is safe; free some space and try again.",
    "SQLITE_IOERR_WRITE": "cannot be written: the disk is full or failing. Earlier work is safe; free some "
    "space and try again.",
    "SQLITE_BUSY": "is being written by another program. Try again when that has finished.",
}


class DamagedProjectError(AnnotatorError):
    """A backup may be the cure."""


class Watcher(Protocol):
    """Has a say in every write. See `watch.py`."""

    def lost(self) -> AnnotatorError | None: ...
    def before_write(self) -> None: ...
    def commit(self) -> None: ...
    def after_failure(self) -> None: ...


def migrations() -> list[str]:
    """The script that leads to each format version, from 1."""
    scripts = sorted((files("annotator") / "schemas" / "sql").iterdir(), key=lambda script: script.name)
    return [script.read_text("utf-8") for script in scripts]


def is_project(path: Path) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with path.open("rb") as stream:
            return stream.read(16) == b"SQLite format 3\0"
    except OSError:
        return False


class Database:
    PATIENCE = 20
    """Seconds to wait for another program that holds the file."""

    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        self.path, self._is_copy = path, False
        self.watcher: Watcher | None = None
        if not create and not path.is_file():
            raise AnnotatorError(
                f"There is no project {path}. Check the name, or create it with `annotator import`."
            )
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AnnotatorError(
                f"{path} cannot be created ({error.strerror}). Choose another folder."
            ) from error
        self._connect(create, read_only)

    def _connect(self, create: bool, read_only: bool) -> None:
        with self._explaining():
            address = self.path.absolute().as_uri() + "?mode=ro" if read_only else self.path.absolute()
            # A backup is made through this connection, from another thread.
            self.connection = sqlite3.connect(
                address, isolation_level=None, timeout=self.PATIENCE, uri=read_only, check_same_thread=False
            )
        try:
            # The default rollback journal, not WAL: the one file is whole after every decision.
            self.query("PRAGMA synchronous = EXTRA")
            self.query("PRAGMA cache_size = -65536")
            self._migrate(create, read_only)
        except BaseException:
            self.close()
            raise

    def reconnect(self) -> None:
        """To the file that now has this path, without a watcher. On failure all stays as it was."""
        fresh = Database(self.path)
        self.close()
        self.connection, self.watcher = fresh.connection, None

    def close(self) -> None:
        self.connection.close()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        """All rows at once, so that no reader keeps a writer waiting."""
        if self.watcher and not self.connection.in_transaction and sql.startswith(_WRITES):
            with self.transaction():
                return self.query(sql, *parameters)
        try:  # Not `_explaining`, which would take as long as a small query does.
            return self.connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.query(sql, *parameters)
        return rows[0][0] if rows else None

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(), self._explaining():
            self.connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when it ends. An inner one joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        if self.watcher:
            self.watcher.before_write()
        self.query("BEGIN IMMEDIATE")
        try:
            yield
            if self.watcher:
                self.watcher.commit()
            else:
                self.query("COMMIT")
        except BaseException as error:
            self.connection.rollback()
            if self.watcher and isinstance(error.__cause__, sqlite3.Error):
                self.watcher.after_failure()
            raise

    def require_writable(self) -> None:
        """Fail now rather than at the first decision."""
        self.query("BEGIN IMMEDIATE")
        try:
            self.query(f"PRAGMA application_id = {APPLICATION_ID}")
        finally:
            self.connection.rollback()

    def require_whole(self) -> None:
        """Read every page, since a file that was cut short on its way can look sound at first."""
        size = self.value("PRAGMA page_count") * self.value("PRAGMA page_size")
        is_cut_short = not self._is_copy and self.path.stat().st_size < size
        if is_cut_short or self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()

    def outside_changes(self) -> int:
        """A number that changes whenever another connection has written."""
        return int(self.value("PRAGMA data_version"))

    def damaged(self) -> AnnotatorError:
        return DamagedProjectError(f"{self.path} {_DAMAGED}")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.DatabaseError) -> AnnotatorError:
        if self.watcher and (lost := self.watcher.lost()):
            return lost
        name = getattr(error, "sqlite_errorname", "")
        known = (problem for code, problem in _PROBLEMS.items() if name.startswith(code))
        problem = next(known, f"could not be read or written ({error}). Earlier work is as it was.")
        kind = DamagedProjectError if name.startswith(DAMAGE) else AnnotatorError
        return kind(f"{self.path} {problem}")

    def _migrate(self, create: bool, read_only: bool) -> None:
        scripts = migrations()
        is_blank = not self.value("SELECT count(*) FROM sqlite_schema")
        if is_blank and not create:
            raise DamagedProjectError(f"{self.path} is empty, so it is no project. Choose another file.")
        if not is_blank and self.value("PRAGMA application_id") != APPLICATION_ID:
            raise AnnotatorError(f"{self.path} is another program's database, not an Annotator project.")
        version = self.value("PRAGMA user_version")
        if version > len(scripts):
            raise AnnotatorError(
                f"{self.path} was saved by a newer Annotator (format {version}; this one reads up to "
                f"{len(scripts)}). Nothing was changed; update Annotator to open it."
            )
        # Projects pass from hand to hand, and must bring no program along.
        for (code,) in self.query(
            "SELECT sql FROM sqlite_schema WHERE type IN ('trigger', 'view') OR rootpage = 0"
        ):
            if not any(f"{code};" in script for script in scripts):
                raise AnnotatorError(
                    f"{self.path} was altered by another program, and holds SQL that is not Annotator's. "
                    "Nothing was changed; get a new copy."
                )
        if version < len(scripts):
            if not is_blank and (read_only or not self._is_writable()):
                self._go_on_in_a_copy()
            elif not is_blank:
                from annotator.store.backups import back_up

                # The upgrade is all or nothing, so a computer without room for backups can still make it.
                with suppress(OSError, sqlite3.Error):
                    back_up(self.connection, self.path, "upgrade")
            with self.transaction():
                # Read again under the lock: another process may have got here first.
                for script in scripts[self.value("PRAGMA user_version") :]:
                    for statement in _statements(script):
                        self.query(statement)
                self.query(f"PRAGMA application_id = {APPLICATION_ID}")
                self.query(f"PRAGMA user_version = {len(scripts)}")
            if self._is_copy:
                self.query("PRAGMA query_only = ON")

    def _is_writable(self) -> bool:
        return os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)

    def _go_on_in_a_copy(self) -> None:
        """An older file that must stay as it is can still be read: a temporary copy of it is upgraded."""
        self.require_whole()
        copy = sqlite3.connect("", isolation_level=None)
        with self._explaining():
            self.connection.backup(copy)
        self.connection.close()
        self.connection, self._is_copy = copy, True


def _statements(script: str) -> Iterator[str]:
    # Not executescript, which would commit the transaction that makes an upgrade all or nothing.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
