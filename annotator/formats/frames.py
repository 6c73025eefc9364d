"""The PropBank frame files, which say what each roleset and its numbered roles mean.

They are installed once into a small database, so that the window need not read any XML.
"""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotator.core.errors import AnnotatorError
from annotator.core.folders import data_folder, installed_places
from annotator.core.progress import Progress, silent
from annotator.formats.files import writing

_FILE, _VERSION = "propbank-frames.sqlite", 1
_SCHEMA = f"""
CREATE TABLE rolesets (
    name TEXT PRIMARY KEY COLLATE NOCASE, meaning TEXT, roles TEXT, words TEXT
) WITHOUT ROWID;
CREATE TABLE lemmas (lemma TEXT, name TEXT, rank INTEGER, PRIMARY KEY (lemma, name)) WITHOUT ROWID;
PRAGMA user_version = {_VERSION};
"""
_OWN, _ALIAS, _WITH_PARTICLE = range(3)


@dataclass(frozen=True)
class Roleset:
    name: str
    """Such as "sell.01"."""
    meaning: str
    roles: dict[str, str]
    """Such as "Arg0": "seller"."""


class Frames:
    """Each look-up opens the file anew, so that it works from any thread and across a new installation."""

    def __init__(self, path: Path) -> None:
        self._uri = f"{path.resolve().as_uri()}?mode=ro"

    def get(self, name: str) -> Roleset | None:
        return next(iter(self._select("WHERE name = ?", [_key(name)])), None)

    def for_lemma(self, lemma: str) -> list[Roleset]:
        """The lemma's own rolesets, then those of which it is an alias, then those of its particle verbs."""
        return self._select("JOIN lemmas USING (name) WHERE lemma = ? ORDER BY rank, name", [_key(lemma)])

    def search(self, typed: str, limit: int = 20) -> list[Roleset]:
        """Names that start with `typed`, then meanings that have a word starting with each of its words."""
        prefix, words = _key(typed), _words(typed)[:20]
        if not words or limit <= 0:
            return []
        named = "name BETWEEN ? AND ?"
        bounds = [prefix, f"{prefix}\U0010ffff"]
        found = self._select(f"WHERE {named} ORDER BY name LIMIT ?", [*bounds, limit])
        if len(found) < limit:
            meant = " AND ".join("instr(words, ?)" for _ in words)
            found += self._select(
                f"WHERE {meant} AND NOT {named} ORDER BY NOT instr(words, ?), length(words), name LIMIT ?",
                [*(f" {word}" for word in words), *bounds, f" {' '.join(words)} ", limit - len(found)],
            )
        return found

    def is_sound(self) -> bool:
        try:
            return self._rows("PRAGMA user_version", []) == [(_VERSION,)]
        except AnnotatorError:
            return False

    def _select(self, rest: str, values: Sequence[object]) -> list[Roleset]:
        rows = self._rows(f"SELECT name, meaning, roles FROM rolesets {rest}", values)
        return [Roleset(name, meaning, json.loads(roles)) for name, meaning, roles in rows]

    def _rows(self, query: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
        try:
            with closing(sqlite3.connect(self._uri, uri=True)) as database:
                return database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise AnnotatorError(
                f"{frames_path()} cannot be read ({error}). Install the frames again."
            ) from error


def frames_path() -> Path:
    return data_folder() / _FILE


def open_frames() -> Frames | None:
    """None if they have yet to be installed, or must be installed again."""
    return next(filter(Frames.is_sound, map(Frames, installed_places(_FILE))), None)


def install_frames(source: Path | None = None, progress: Progress = silent) -> int:
    """From an archive or a folder, or else from the public repository. Returns the number of rolesets."""
    from annotator.formats.frame_files import read_rolesets

    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        for name, meaning, roles, aliases in read_rolesets(source, progress):
            name = "_".join(name.split())
            row = name, meaning, json.dumps(roles), f" {' '.join(_words(meaning))} "
            database.execute("INSERT OR IGNORE INTO rolesets VALUES (?, ?, ?, ?)", row)
            database.executemany("INSERT OR IGNORE INTO lemmas VALUES (?, ?, ?)", _lemmas(name, aliases))
        database.commit()
        count: int = database.execute("SELECT count(*) FROM rolesets").fetchone()[0]
        with writing(frames_path()) as stream:
            stream.write(database.serialize())
    return count


def _lemmas(name: str, aliases: dict[str, str]) -> Iterable[tuple[str, str, int]]:
    """Best rank first."""
    own = _key(name.rpartition(".")[0] or name)
    yield own, name, _OWN
    yield from ((_key(alias), name, _ALIAS) for alias in aliases)
    # A light verb, as in make_sale, is no particle verb: "make" would list hundreds of rolesets.
    for verb in (own, *(_key(alias) for alias, word_class in aliases.items() if word_class == "v")):
        yield verb.partition("_")[0], name, _WITH_PARTICLE


def _key(words: str) -> str:
    return "_".join(words.lower().split())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
