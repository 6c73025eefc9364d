"""The one path by which records change: a command, which is one transaction and can be undone."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec import Struct

from annotator.core.items import Place, now
from annotator.store.database import Database
from annotator.store.rows import COLUMNS, Kind, Row, first_stamp, new_stamp


class Change(NamedTuple):
    id: str
    kind: Kind
    document: str
    body: object
    """None deletes the record."""
    layer: str = ""
    position: int = 0
    revision: int = 1
    lemma: str | None = None
    owner: str = ""
    """If not the person who gives the command."""
    exported: str | None = None
    """When the export that it comes from was made."""


class Command(Struct, frozen=True, omit_defaults=True):
    title: str
    document: str = ""
    layer: str = ""
    place: Place = ((), ())
    """Where to look after undoing it."""


class Reversal(NamedTuple):
    command: Command
    kept: int
    """How many records stayed, because somebody else has since changed or built on them."""
    records: list[str]


class _Version(Struct, array_like=True, gc=False):
    """A record as it must become, provided that `expected` is still who last wrote it."""

    id: str
    expected: str
    annotator: str
    revision: int
    position: int
    body: str | None
    merged: tuple[str | None, str, str | None, str | None] | None = None
    """The body that a merge left, and the lineage, held versions and clash to go back to.

    Undoing a merge is no change of the record: the same file must be news again afterwards.
    """


class History:
    def __init__(self, database: Database) -> None:
        self._db = database

    def commit(self, annotator: str, command: Command, changes: Iterable[Change]) -> None:
        stamp, reverse = new_stamp(), []
        with self._db.transaction():
            for change in changes:
                owner = change.owner or annotator
                body = None if change.body is None else msgspec.json.encode(change.body).decode()
                before = self._current(change.id) or (owner, change.revision, change.position, None)
                if before[-1] == body:
                    continue
                reverse.append(_Version(change.id, owner, *before))
                self._db.query(
                    """INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)
                    ON CONFLICT (id) DO UPDATE SET annotator = excluded.annotator,
                    revision = excluded.revision, position = excluded.position, body = excluded.body,
                    lineage = lineage || ' ' || ?,
                    lemma = coalesce(lemma, excluded.lemma), exported = excluded.exported""",
                    *(change.id, change.kind, change.document, change.layer, owner),
                    *(change.revision, change.position, body, first_stamp(change.kind, body) or stamp),
                    *(change.lemma, change.exported, stamp),
                )
            self._log(annotator, command, reverse)

    def adopt(self, annotator: str, command: Command, rows: list[tuple[Row | None, Row]]) -> None:
        """Write rows that bring their own lineage, each given after the one that it replaces."""
        reverse = []
        for before, row in rows:
            was = before or row._replace(body=None, lineage="", held=None, clash=None)
            merged = (row.body, was.lineage, was.held, was.clash)
            reverse.append(
                _Version(row.id, row.annotator, was.annotator, was.revision, was.position, was.body, merged)
            )
        with self._db.transaction():
            self._db.run_many(
                f"""INSERT INTO records ({COLUMNS}) VALUES ({", ".join("?" * len(Row._fields))})
                ON CONFLICT (id) DO UPDATE SET annotator = excluded.annotator, revision = excluded.revision,
                position = excluded.position, body = excluded.body, lineage = excluded.lineage,
                lemma = coalesce(lemma, excluded.lemma), exported = NULL, held = excluded.held,
                clash = excluded.clash""",
                (row for _, row in rows),
            )
            self._log(annotator, command, reverse)

    def _log(self, annotator: str, command: Command, reverse: list[_Version]) -> None:
        if reverse:
            self._db.query("DELETE FROM commands WHERE annotator = ? AND undone = 1", annotator)
            self._db.query(
                "INSERT INTO commands (annotator, time, command, reverse) VALUES (?, ?, ?, ?)",
                *(annotator, now(), _json(command), _json(reverse)),
            )

    def edition(self) -> tuple[object, ...]:
        """Differs whenever the records may."""
        return tuple(self._db.query("SELECT count(*), sum(undone), max(time) FROM commands")[0])

    def next_undo(self, annotator: str) -> Command | None:
        return found[1] if (found := self._next(annotator, undone=False)) else None

    def next_redo(self, annotator: str) -> Command | None:
        return found[1] if (found := self._next(annotator, undone=True)) else None

    def undo(self, annotator: str) -> Reversal | None:
        return self._reverse(annotator, undone=False)

    def redo(self, annotator: str) -> Reversal | None:
        return self._reverse(annotator, undone=True)

    def _current(self, record: str) -> tuple[str, int, int, str | None] | None:
        rows = self._db.query("SELECT annotator, revision, position, body FROM records WHERE id = ?", record)
        return rows[0] if rows else None

    def _next(self, annotator: str, *, undone: bool) -> tuple[int, Command] | None:
        rows = self._db.query(
            f"""SELECT id, command FROM commands WHERE annotator = ? AND undone = ?
            ORDER BY id {"ASC" if undone else "DESC"} LIMIT 1""",
            *(annotator, undone),
        )
        return (rows[0][0], msgspec.json.decode(rows[0][1], type=Command)) if rows else None

    def _reverse(self, annotator: str, *, undone: bool) -> Reversal | None:
        with self._db.transaction():
            if not (found := self._next(annotator, undone=undone)):
                return None
            number, command = found
            stored = self._db.value("SELECT reverse FROM commands WHERE id = ?", number)
            versions = msgspec.json.decode(stored, type=list[_Version])
            spared = set() if undone else self._in_use_by_others(annotator, versions)
            stamp, opposite = new_stamp(), []
            for version in reversed(versions):
                current = self._current(version.id)
                if not current or current[0] != version.expected or version.id.partition(":")[0] in spared:
                    continue
                if version.merged:
                    if current[-1] == version.merged[0]:
                        opposite.append(self._restore(version, version.merged[1:], current))
                    continue
                opposite.append(_Version(version.id, version.annotator, *current))
                self._db.query(
                    """UPDATE records SET annotator = ?, revision = ?, position = ?, body = ?,
                    lineage = lineage || ' ' || ? WHERE id = ?""",
                    *(version.annotator, version.revision, version.position, version.body, stamp, version.id),
                )
            self._db.query(
                "UPDATE commands SET undone = ?, reverse = ? WHERE id = ?",
                not undone,
                _json(opposite),
                number,
            )
        return Reversal(command, len(versions) - len(opposite), [version.id for version in opposite])

    def _restore(
        self, version: _Version, traces: tuple[str | None, ...], current: tuple[str, int, int, str | None]
    ) -> _Version:
        ((lineage, held, clash),) = self._db.query(
            "SELECT lineage, held, clash FROM records WHERE id = ?", version.id
        )
        self._db.query(
            """UPDATE records SET annotator = ?, revision = ?, position = ?, body = ?, lineage = ?, held = ?,
            clash = ? WHERE id = ?""",
            *(version.annotator, version.revision, version.position, version.body, *traces, version.id),
        )
        return _Version(version.id, version.annotator, *current, (version.body, lineage, held, clash))

    def _in_use_by_others(self, annotator: str, versions: list[_Version]) -> set[str]:
        """Documents that undoing an import would take from under other people's work.

        Their trees stay with them: a tree's id starts with its document's.
        """
        removed = {version.id for version in versions if version.body is None}
        documents = self._db.query("SELECT id FROM records WHERE kind = 'document'") if removed else []
        return {
            document
            for (document,) in documents
            if document in removed
            and any(
                record not in removed
                for (record,) in self._db.query(
                    """SELECT id FROM records WHERE kind IN ('item', 'review', 'tree') AND document = ?
                    AND annotator != ? AND body IS NOT NULL""",
                    *(document, annotator),
                )
            )
        }


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
