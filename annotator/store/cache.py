"""Parses and suggestions. They belong to nobody and can be made again, so undo passes them by."""

from collections.abc import Iterator, Sequence
from typing import Any

from annotator.core.items import Item
from annotator.core.languages import LANGUAGES
from annotator.core.lexicons import installed_files
from annotator.core.schema import builtin_layers
from annotator.core.sentences import Sentence
from annotator.core.version import VERSION
from annotator.store import packing
from annotator.store.packing import IMPORTED as IMPORTED
from annotator.store.packing import WHOLE as WHOLE
from annotator.store.project import Entry, Project


def stamp(lang: str, model: str) -> str:
    """Starter models change with the program's version."""
    return f"{VERSION}/{lang}/{model}"


def _by_passage(
    project: Project, uid: str, between: tuple[int, int], query: str, *parameters: object
) -> dict[int, Any]:
    """`query` selects a passage and a value, and ends by asking for the first passage and the last."""
    edition = project.editions.of(uid)
    rows = project.db.query(query, uid, *parameters, *(packing.key(edition, edge) for edge in between))
    return {packing.start(edition, key): value for key, value in rows} if edition else dict(rows)


def load_parse(project: Project, entry: Entry, passage: int) -> list[Sentence]:
    edition = project.editions.of(entry.uid)
    stored = project.db.value(
        "SELECT body FROM parses WHERE document = ? AND passage = ? AND lang = ?",
        *(entry.uid, packing.key(edition, passage), entry.lang),
    )
    return packing.unpacked(project.db, edition, stored, Sentence) if stored else []


def save_parse(project: Project, entry: Entry, passage: int, sentences: Sequence[Sentence]) -> None:
    parsed = [sentence for sentence in sentences if sentence.source in ("parser", "tokens")]
    edition = project.editions.of(entry.uid)
    project.db.query(
        "REPLACE INTO parses VALUES (?, ?, ?, ?)",
        *(entry.uid, packing.key(edition, passage), entry.lang, packing.packed(edition, parsed)),
    )


def parsed_passages(project: Project, entry: Entry, between: tuple[int, int]) -> set[int]:
    query = "SELECT passage, 1 FROM parses WHERE document = ? AND lang = ? AND passage BETWEEN ? AND ?"
    return set(_by_passage(project, entry.uid, between, query, entry.lang))


def _stored_suggestions(project: Project, uid: str, layer: str, key: float) -> bytes | None:
    query = "SELECT body FROM suggestions WHERE document = ? AND layer = ? AND passage = ?"
    stored: bytes | None = project.db.value(query, uid, layer, key)
    return stored


def load_suggestions(project: Project, uid: str, layer: str, passage: int) -> list[Item]:
    edition = project.editions.of(uid)
    stored = _stored_suggestions(project, uid, layer, packing.key(edition, passage))
    return packing.unpacked(project.db, edition, stored, Item) if stored else []


def load_chains(project: Project, uid: str, layer: str) -> Iterator[list[Item]]:
    """The suggestions for the whole document, in small parts."""
    if stored := _stored_suggestions(project, uid, layer, WHOLE):
        yield from packing.unpacked_in_parts(project.db, project.editions.of(uid), stored)


def chains_edition(project: Project, uid: str, layer: str) -> object:
    """Differs once the suggestions for the whole document have been made again."""
    query = """SELECT stamp, length(body) FROM suggestions WHERE document = ? AND layer = ? AND passage = ?"""
    return project.db.query(query, uid, layer, WHOLE)


def save_suggestions(
    project: Project, uid: str, layer: str, passage: int, stamp: str, items: Sequence[Item]
) -> None:
    edition = project.editions.of(uid)
    project.db.query(
        "REPLACE INTO suggestions VALUES (?, ?, ?, ?, ?)",
        *(uid, layer, packing.key(edition, passage), stamp, packing.packed(edition, items)),
    )
    # People's predicates get their lemma from here: imports may lack it, and corrections change it.
    project.db.run_many(
        """UPDATE records INDEXED BY records_by_place SET lemma = ?1 WHERE kind = 'item' AND document = ?2
        AND layer = ?3 AND position = ?4 AND lemma IS NOT ?1 AND json_extract(body, '$.parent') IS NULL""",
        [
            (item.values["lemma"], uid, layer, edition.filed(item.start) if edition else item.start)
            for item in items
            if item.values.get("lemma")
        ],
    )


def stamps(project: Project, uid: str, layer: str, between: tuple[int, int]) -> dict[int, str]:
    """What made the suggestions of each passage that has any."""
    query = (
        "SELECT passage, stamp FROM suggestions WHERE document = ? AND layer = ? AND passage BETWEEN ? AND ?"
    )
    return _by_passage(project, uid, between, query, layer)


def suggested_layers(project: Project, uid: str) -> list[str]:
    return [
        layer
        for (layer,) in project.db.query("SELECT DISTINCT layer FROM suggestions WHERE document = ?", uid)
    ]


def outdate(project: Project, uid: str, passage: int) -> None:
    """Have a passage predicted again; its suggestions show until then."""
    key = packing.key(project.editions.of(uid), passage)
    project.db.query("UPDATE suggestions SET stamp = '' WHERE document = ? AND passage = ?", uid, key)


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
