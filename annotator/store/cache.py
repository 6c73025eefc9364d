"""Parses and suggestions. They belong to nobody and can be made again, so undo passes them by."""

import zlib
from collections.abc import Sequence

import msgspec

from annotator.core.items import Item
from annotator.core.languages import LANGUAGES
from annotator.core.lexicons import installed_files
from annotator.core.schema import builtin_layers
from annotator.core.sentences import Sentence
from annotator.core.version import VERSION
from annotator.store.project import Entry, Project

WHOLE = -1
"""In place of a passage: the suggestions are for the whole document."""
IMPORTED = "imported"
"""The stamp of suggestions that came from a file. They stay until someone changes the model or a tree."""


def stamp(lang: str, model: str) -> str:
    """Starter models change with the program's version."""
    return f"{VERSION}/{lang}/{model}"


def _packed(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value), 1)


def load_parse(project: Project, entry: Entry, passage: int) -> list[Sentence]:
    stored = project.db.value(
        "SELECT body FROM parses WHERE document = ? AND passage = ? AND lang = ?",
        entry.uid,
        passage,
        entry.lang,
    )
    return project.decode(stored, list[Sentence]) if stored else []


def save_parse(project: Project, entry: Entry, passage: int, sentences: Sequence[Sentence]) -> None:
    parsed = [sentence for sentence in sentences if sentence.source in ("parser", "tokens")]
    project.db.query(
        "REPLACE INTO parses VALUES (?, ?, ?, ?)", entry.uid, passage, entry.lang, _packed(parsed)
    )


def parsed_passages(project: Project, entry: Entry, between: tuple[int, int]) -> set[int]:
    rows = project.db.query(
        "SELECT passage FROM parses WHERE document = ? AND passage BETWEEN ? AND ? AND lang = ?",
        *(entry.uid, *between, entry.lang),
    )
    return {passage for (passage,) in rows}


def load_suggestions(project: Project, uid: str, layer: str, passage: int) -> list[Item]:
    stored = project.db.value(
        "SELECT body FROM suggestions WHERE document = ? AND layer = ? AND passage = ?", uid, layer, passage
    )
    return project.decode(stored, list[Item]) if stored else []


def save_suggestions(
    project: Project, uid: str, layer: str, passage: int, stamp: str, items: Sequence[Item]
) -> None:
    project.db.query(
        "REPLACE INTO suggestions VALUES (?, ?, ?, ?, ?)", uid, layer, passage, stamp, _packed(items)
    )
    # People's predicates get their lemma from here: imports may lack it, and corrections change it.
    project.db.run_many(
        """UPDATE records INDEXED BY records_by_place SET lemma = ?1 WHERE kind = 'item' AND document = ?2
        AND layer = ?3 AND position = ?4 AND lemma IS NOT ?1 AND json_extract(body, '$.parent') IS NULL""",
        [(item.values["lemma"], uid, layer, item.start) for item in items if item.values.get("lemma")],
    )


def stamps(project: Project, uid: str, layer: str, between: tuple[int, int]) -> dict[int, str]:
    """What made the suggestions of each passage that has any."""
    query = (
        "SELECT passage, stamp FROM suggestions WHERE document = ? AND layer = ? AND passage BETWEEN ? AND ?"
    )
    return dict(project.db.query(query, uid, layer, *between))


def suggested_layers(project: Project, uid: str) -> list[str]:
    return [
        layer
        for (layer,) in project.db.query("SELECT DISTINCT layer FROM suggestions WHERE document = ?", uid)
    ]


def outdate(project: Project, uid: str, passage: int) -> None:
    """Have a passage predicted again; its suggestions show until then."""
    project.db.query("UPDATE suggestions SET stamp = '' WHERE document = ? AND passage = ?", uid, passage)


def follow_lexicons(project: Project) -> None:
    """Have opinions predicted again if a sentiment lexicon was installed or removed since last time."""
    installed = [f"{path.name} {time}" for lang in LANGUAGES for path, time in installed_files(lang)]
    if installed != (project.recall("lexicons", list[str]) or []):
        with project.db.transaction():
            project.db.run_many(
                "UPDATE suggestions SET stamp = '' WHERE layer = ? AND stamp != ?",
                [(name, IMPORTED) for name, layer in builtin_layers().items() if layer.shape == "opinion"],
            )
            project.remember("lexicons", installed)
