"""Telling where a project file has changed, by comparing fingerprints of what it holds.

Every change of a record changes its lineage, and a parse or suggestions that are made again get a new row.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotator.analysis.search.blocks import BITS
from annotator.store.database import Database

_RUN = 11
"""Records are read in runs of 2**11 rows, since nobody can write while a query runs."""
_LARGEST_COMMAND = 500_000
_RECORDS = f"""SELECT kind, document, layer, revision, position >> {BITS},
    CASE kind WHEN 'review' THEN coalesce(json_extract(body, '$[1]'), 0) >> {BITS} ELSE 0 END,
    group_concat(lineage) FROM records NOT INDEXED WHERE rowid >= ?1 << {_RUN} AND rowid < ?1 + 1 << {_RUN}
    AND kind IN ('item', 'review', 'tree') GROUP BY 1, 2, 3, 4, 5, 6"""
_CACHES = {"parses": ("''", "''"), "suggestions": ("layer", "stamp")}
"""For each table, what stands for the layer and what else can change in a row."""


class Spot(NamedTuple):
    kind: str
    document: str
    layer: str
    revision: int
    first: int
    """A position without its lowest bits, like `last`; negative for the whole document."""
    last: int


class Watcher:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._prints: dict[object, dict[tuple[Any, ...], int]] = {}
        self._totals: dict[str, object] = {}
        self._commands: dict[int, tuple[int, str]] | None = None

    def _compare(self, part: object, rows: list[Any]) -> Iterator[Spot]:
        prints = {row[:-1]: hash(row[-1]) for row in rows}
        earlier, self._prints[part] = self._prints.get(part, {}), prints
        return map(Spot._make, {spot for spot, _ in earlier.items() ^ prints.items()})

    def in_records(self) -> list[Spot]:
        commands = {row[0]: row[1:] for row in self._db.query("SELECT id, undone, time FROM commands")}
        runs = self._runs_touched(commands)
        if runs is None:
            runs = range(((self._db.value("SELECT max(rowid) FROM records") or 0) >> _RUN) + 1)
        spots = [spot for run in runs for spot in self._compare(run, self._db.query(_RECORDS, run))]
        self._commands = commands
        return spots

    def _runs_touched(self, commands: dict[int, tuple[int, str]]) -> Iterable[int] | None:
        """Going by the commands that were given, undone or redone since. None if those cannot tell."""
        if self._commands is None:
            return None
        for number, (undone, time) in self._commands.items() - commands.items():
            if not undone and commands.get(number) != (1, time):  # Undone and then forgotten.
                return None
        runs: set[int] = set()
        for number, _ in commands.items() - self._commands.items():
            size = self._db.value("SELECT length(reverse) FROM commands WHERE id = ?", number)
            if size is None or size > _LARGEST_COMMAND:
                return None
            query = f"""SELECT DISTINCT records.rowid >> {_RUN} FROM commands, json_each(reverse) AS version
            CROSS JOIN records ON records.id = json_extract(version.value, '$[0]') WHERE commands.id = ?"""
            runs.update(run for (run,) in self._db.query(query, number))
        return runs

    def in_cache(self, table: str) -> list[Spot]:
        layer, mark = _CACHES[table]
        totals = hash(self._db.query(f"SELECT count(*), total(rowid), group_concat({mark}) FROM {table}")[0])
        if totals == self._totals.get(table):
            return []
        rows = self._db.query(
            f"""SELECT '{table}', document, {layer}, 1, passage >> {BITS}, 0, group_concat(rowid || {mark})
            FROM {table} GROUP BY 2, 3, 5"""
        )
        self._totals[table] = totals
        return list(self._compare(table, rows))
