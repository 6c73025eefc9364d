"""The one path by which records change: a command, which is one transaction and can be undone."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import msgspec
from msgspec import Struct

from annotator.core.errors import AnnotatorError
from annotator.core.items import Place, now
from annotator.store.database import Database
from annotator.store.editions import Editions
from annotator.store.filing import Change, filed, is_in_the_way
from annotator.store.revisions import ORIGINAL, as_json, fingerprint
from annotator.store.rows import COLUMNS, Row, first_stamp, new_stamp, read_rows


class Command(Struct, frozen=True, omit_defaults=True):
    title: str
    document: str = ""
    layer: str = ""
    place: Place = ((), ())
    """Where to look after undoing it."""
    revision: int = ORIGINAL
    """That in which the file keeps the place."""
    recuts: str = ""
    """"mend" or "tree", if it cuts the document anew with such records. It is undone whole or not at all."""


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
    left: int | None = None
    """For another person's record: a fingerprint of the body that the command left, which must still be."""


def _is_on_the_original(change: Change) -> bool:
    """A decision on a text that was not mended when it was opened. Stored bodies come with their owner."""
    has_place = change.kind in ("item", "review", "tree") and change.body is not None
    return has_place and change.revision == ORIGINAL and not change.owner


class History:
    def __init__(self, database: Database) -> None:
        self._db = database
        self.editions = Editions(database)

    def commit(self, annotator: str, command: Command, changes: Iterable[Change]) -> None:
        stamp, reverse, written = new_stamp(), [], []
        is_mended = cache(lambda uid: self.editions.revision(uid) != ORIGINAL)
        with self._db.transaction():
            for given in changes:
                is_as_seen = given.revision < 0 or (_is_on_the_original(given) and is_mended(given.document))
                change = self._filed(given) if is_as_seen else given
                owner = change.owner or annotator
                body = None if change.body is None else msgspec.json.encode(change.body).decode()
                before = self._current(change.id) or (owner, change.revision, change.position, None)
                if before[-1] == body and (body is None or before[1] == change.revision):
                    continue
                if change.kind == "mend":
                    self._absorb(change.id)
                written.append(change.id)
                left = fingerprint(body) if owner != annotator else None
                reverse.append(_Version(change.id, owner, *before, left=left))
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
            self._follow(written, are_trees_laid_out=True)
            self._log(annotator, command, reverse)

    def _filed(self, change: Change) -> Change:
        edition = self.editions.of(change.document)
        if not edition or edition.revision != change.revision:
            raise AnnotatorError(
                "This text has just been mended in another window or program. Nothing was changed; try again."
            )
        return filed(self._db, edition, change)

    def _absorb(self, record: str) -> None:
        """One mend can be made in several copies. Whoever takes it back takes back all of those."""
        for row in read_rows(self._db, "id = ? AND held IS NOT NULL", record):
            stamps = sorted({stamp for variant in row.variants for stamp in variant.stamps})
            self._db.query("UPDATE records SET lineage = ? WHERE id = ?", " ".join(stamps), record)

    def _follow(self, records: list[str], *, are_trees_laid_out: bool = False) -> None:
        """Keep the editions in step. An import lays the passages around its trees."""
        if not (parts := [record for record in records if ":" in record]):
            return
        rows = self._db.query(
            """SELECT document, kind, id FROM records
            WHERE id IN (SELECT value FROM json_each(?)) AND +kind IN ('mend', 'tree')""",
            as_json(parts),
        )
        imported, changed = set(records if are_trees_laid_out else ()), dict[str, dict[str, list[str]]]()
        for uid, kind, record in rows:
            changed.setdefault(uid, {}).setdefault(kind, []).append(record)
        for uid, kinds in changed.items():
            if "mend" in kinds or uid not in imported:
                self.editions.follow(uid, kinds.get("tree", ()), is_mended="mend" in kinds)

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
            for uid in {row.document for _, row in rows if row.revision != ORIGINAL}:
                self.editions.follow(uid)
            self._follow([row.id for _, row in rows if row.kind in ("mend", "tree")])
            self._log(annotator, command, reverse)

    def _log(self, annotator: str, command: Command, reverse: list[_Version]) -> None:
        if reverse:
            command = self.editions.anchored(command)
            self._db.query("DELETE FROM commands WHERE annotator = ? AND undone = 1", annotator)
            self._db.query(
                "INSERT INTO commands (annotator, time, command, reverse) VALUES (?, ?, ?, ?)",
                *(annotator, now(), as_json(command), as_json(reverse)),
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
            if command.recuts and self._is_overtaken(command, versions):
                spared.add(command.document)
            stamp, opposite = new_stamp(), []
            for version in reversed(versions):
                current = self._current(version.id)
                is_spared = version.id in spared or version.id.partition(":")[0] in spared
                if not current or current[0] != version.expected or is_spared:
                    continue
                if version.merged:
                    if current[-1] == version.merged[0]:
                        opposite.append(self._restore(version, version.merged[1:], current))
                    continue
                if version.left and version.left != fingerprint(current[-1]):
                    continue
                left = version.left and fingerprint(version.body)
                opposite.append(_Version(version.id, version.annotator, *current, left=left))
                self._db.query(
                    """UPDATE records SET annotator = ?, revision = ?, position = ?, body = ?,
                    lineage = lineage || ' ' || ? WHERE id = ?""",
                    *(version.annotator, version.revision, version.position, version.body, stamp, version.id),
                )
            self._db.query(
                "UPDATE commands SET undone = ?, reverse = ? WHERE id = ?",
                not undone,
                as_json(opposite),
                number,
            )
            records = [version.id for version in opposite]
            self._follow(records)
            command = self.editions.followed(command)
        return Reversal(command, len(versions) - len(opposite), records)

    def _is_overtaken(self, command: Command, versions: list[_Version]) -> bool:
        """Whether somebody else has since mended or corrected the same words."""
        if any((self._current(each.id) or ("",))[0] != each.expected for each in versions):
            return True
        coming = [(each.revision, each.body) for each in versions if each.body]
        edition = self.editions.present(command.document)
        return is_in_the_way(self._db, edition, command.recuts, coming, {each.id for each in versions})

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
        """Documents and layers that undoing an import would take from under other people's work.

        A document's trees and mends stay with it: their ids start with the document's.
        """
        if not (removed := {version.id for version in versions if version.body is None}):
            return set()
        holders = self._db.query(
            """SELECT id, layer FROM records
            WHERE kind = 'document' OR (kind = 'scheme' AND id = 'layer:' || layer)"""
        )
        return {
            holder
            for holder, layer in holders
            if holder in removed
            and any(
                record not in removed
                for (record,) in self._db.query(
                    f"""SELECT id FROM records WHERE kind IN ('item', 'review', 'tree', 'mend')
                    AND {"layer" if layer else "document"} = ? AND annotator != ? AND body IS NOT NULL""",
                    *(layer or holder, annotator),
                )
            )
        }
