"""A project file and what can be asked of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.schema import Group, Layer, builtin_layers, get_layer, is_reserved
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.store.database import Database
from annotator.store.filing import Change
from annotator.store.history import Command, History
from annotator.store.revisions import ORIGINAL, as_json, decoded, tree_id

T = TypeVar("T")
EVERYWHERE: Span = (0, 2**62)
GUIDELINES = "scheme:guidelines"
DEFINITION = "layer:"
"""Starts the id of the record that defines a layer of the project's own."""
_REVIEWS = """FROM records WHERE kind = 'review' AND document = ? AND layer = ? AND annotator = ?
AND body IS NOT NULL"""
_LIVE = "document IN (SELECT id FROM records WHERE kind = 'document' AND body IS NOT NULL)"


class Entry(Struct, frozen=True):
    """A document in the project's list."""

    uid: str
    id: str
    name: str
    lang: str
    meta: dict[str, Any]
    revision: int = ORIGINAL
    """Differs whenever the text or its passages do."""


class Assignment(Struct, frozen=True):
    """What makes a project a hand-out."""

    person: str
    layers: tuple[str, ...]
    is_blind: bool
    coordinator: str


class Found(NamedTuple):
    document: str
    layer: str
    annotator: str
    item: Item


class Project:
    """One SQLite file. Every change is on disk when the call that makes it returns."""

    def __init__(self, path: str | PathLike[str], *, create: bool = False, read_only: bool = False) -> None:
        self.path = Path(path)
        self.db = Database(self.path, create=create, read_only=read_only)
        self.history = History(self.db)
        self.editions = self.history.editions
        self.only: str | None = None
        """Set for someone who works blind: lists of people and of labels in use then know of nobody else."""
        self._layers: tuple[object, dict[str, Layer]] = None, {}

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def decode(self, stored: str | bytes, kind: type[T]) -> T:
        return decoded(self.db, stored, kind)

    def _bodies(self, kind: type[list[T]], where: str, *parameters: object) -> list[T]:
        rows = self.db.query(f"SELECT body FROM records WHERE body IS NOT NULL AND {where}", *parameters)
        return self.decode(f"[{','.join(body for (body,) in rows)}]", kind)

    def entries(self) -> list[Entry]:
        """The documents, in the order in which they came."""
        entries = self._bodies(list[Entry], "kind = 'document' ORDER BY rowid")
        mended = self.editions.revisions()
        return [replace(each, revision=mended[each.uid]) if each.uid in mended else each for each in entries]

    def entry(self, uid: str) -> Entry | None:
        entries = self._bodies(list[Entry], "id = ?", uid)
        return replace(entries[0], revision=self.editions.revision(uid)) if entries else None

    def text(self, entry: Entry) -> tuple[str, list[Span]]:
        """The text as it now reads, and its passages."""
        return self.editions.text(entry.uid)

    def item(self, record: str) -> Item | None:
        rows = self.db.query(
            """SELECT document, revision, body FROM records
            WHERE id = ? AND +kind = 'item' AND body IS NOT NULL""",
            record,
        )
        return next(iter(self.editions.items(rows[0][0], [rows[0][1:]])), None) if rows else None

    def items(self, uid: str, layer: str, annotator: str | None, within: Span = EVERYWHERE) -> list[Item]:
        """One person's items or, with None, everyone's."""
        # The plus keeps SQLite on the index by place, which reads only the stretch asked for.
        where = """kind = 'item' AND document = ? AND layer = ? AND position >= ? AND position < ?
        AND +annotator = coalesce(?, annotator)"""
        if not (edition := self.editions.of(uid)):
            return self._bodies(list[Item], where, uid, layer, *within, annotator)
        filed, is_wider = edition.search(within)
        rows = self.db.query(
            f"SELECT revision, body FROM records WHERE body IS NOT NULL AND {where}",
            uid,
            layer,
            *filed,
            annotator,
        )
        items = edition.items(rows, within if is_wider else None)
        here = {item.id for item in items}
        return [item for item in items if not is_link(item) or item.target in here or self.item(item.target)]

    def items_in_parts(self, uid: str, layer: str, annotator: str) -> Iterator[list[Item]]:
        """All of one person's, a millisecond's worth at a time; but those of a mended text all at once."""
        if self.editions.of(uid):
            yield self.items(uid, layer, annotator)
            return
        query = """SELECT rowid, body FROM records INDEXED BY records_by_person WHERE document = ?
        AND kind = 'item' AND layer = ? AND annotator = ? AND body IS NOT NULL AND rowid > ?
        ORDER BY rowid LIMIT 300"""
        last = 0
        while rows := self.db.query(query, uid, layer, annotator, last):
            last = rows[-1][0]
            yield self.decode(f"[{','.join(body for _, body in rows)}]", list[Item])

    def _reviews(
        self, uid: str, layer: str, annotator: str, near: Span | None = None
    ) -> dict[str, list[Span]]:
        edition = self.editions.of(uid)
        narrowing = "AND position < ? AND json_extract(body, '$[1]') > ?" if near and not edition else ""
        rows = self.db.query(
            f"SELECT id, revision, body {_REVIEWS} {narrowing}",
            *(uid, layer, annotator),
            *(near[::-1] if near and narrowing else ()),
        )
        spans = self.decode(f"[{','.join(row[2] for row in rows)}]", list[Span])
        return {
            record: edition.reviewed(revision, span) if edition else [span]
            for (record, revision, _), span in zip(rows, spans, strict=True)
        }

    def reviews(self, uid: str, layer: str, annotator: str, near: Span | None = None) -> dict[str, Span]:
        """By record, from the first word that it covers to the last. Some that miss `near` are left out."""
        found = self._reviews(uid, layer, annotator, near)
        return {record: (parts[0][0], parts[-1][1]) for record, parts in found.items() if parts}

    def reviewed(self, uid: str, layer: str, annotator: str) -> list[Span]:
        """The stretches that someone went through, without text that was put in since."""
        if not self.editions.of(uid):
            joined = self.db.value(f"SELECT group_concat(body) {_REVIEWS}", uid, layer, annotator)
            return self.decode(f"[{joined or ''}]", list[Span])
        return [part for parts in self._reviews(uid, layer, annotator).values() for part in parts]

    def kinds_and_lemmas(self, records: Sequence[str]) -> list[tuple[str, str, str | None]]:
        query = "SELECT id, kind, lemma FROM records WHERE id IN (SELECT value FROM json_each(?))"
        return self.db.query(query, as_json(records))

    def trees(self, uid: str, within: Span = EVERYWHERE) -> list[Sentence]:
        """Sentences that were imported or corrected."""
        if edition := self.editions.of(uid):
            return edition.trees(within)
        where = "id >= ? AND id < ? ORDER BY id"
        return self._bodies(list[Sentence], where, tree_id(uid, within[0]), tree_id(uid, within[1]))

    def workers(self, kind: str, uids: Iterable[str], layer: str | None = None) -> list[tuple[str, str, str]]:
        """Each document, layer and person with an "item" or a "review" there."""
        # From one to the next in the index, where DISTINCT would read every annotation.
        first = """(SELECT {0} FROM records INDEXED BY records_by_person WHERE document = uid
        AND kind = ?1 AND body IS NOT NULL AND {1} ORDER BY {0} LIMIT 1)""".format
        return self.db.query(
            f"""WITH RECURSIVE layers (uid, name) AS (
                SELECT value, coalesce(?3, '') FROM json_each(?2) UNION ALL
                SELECT uid, {first("layer", "layer > name")} FROM layers WHERE name IS NOT NULL AND ?3 IS NULL
            ), people (uid, name, person) AS (
                SELECT uid, name, {first("annotator", "layer = name")} FROM layers WHERE name > '' UNION ALL
                SELECT uid, name, {first("annotator", "layer = name AND annotator > person")}
                FROM people WHERE person IS NOT NULL
            ) SELECT * FROM people WHERE person = coalesce(?4, person)""",
            *(kind, as_json(list(uids)), layer, self.only),
        )

    def all_workers(self, uids: Sequence[str], layer: str | None = None) -> set[tuple[str, str, str]]:
        return {*self.workers("item", uids, layer), *self.workers("review", uids, layer)}

    def contributions(self, uid: str) -> list[tuple[str, str]]:
        """Each layer and person with work on a document."""
        return sorted((layer, person) for _, layer, person in self.all_workers([uid]))

    def annotators(self, layer: str | None = None, lang: str | None = None) -> list[str]:
        """Those who have reviewed something on a layer or, without one, decided anything."""
        uids = [entry.uid for entry in self.entries() if lang in (None, entry.lang)]
        found = self.workers("review", uids, layer) if layer else self.all_workers(uids)
        return sorted({person for _, _, person in found}, key=str.casefold)

    def spelling_of(self, name: str) -> str:
        """As the project already has it, so that a change of case makes no second person."""
        return next((known for known in self.annotators() if known.casefold() == name.casefold()), name)

    def require_annotator(self, name: str) -> None:
        if name not in (known := self.annotators()):
            people = f"It holds work by: {', '.join(known)}." if known else "It holds nobody's work yet."
            raise AnnotatorError(f"{self.path} holds no work by {name!r}. {people}")

    def _found(self, index: str, where: str, *parameters: object) -> list[Found]:
        rows = self.db.query(
            f"""SELECT document, layer, annotator, revision, body FROM records INDEXED BY {index}
            WHERE {where} AND {_LIVE} AND +annotator = coalesce(?, annotator) ORDER BY document, position""",
            *(*parameters, self.only),
        )
        return [
            Found(uid, layer, who, item)
            for uid, layer, who, revision, body in rows
            for item in self.editions.items(uid, [(revision, body)])
        ]

    def unsure(self, annotator: str) -> list[Found]:
        return self._found("records_unsure", "annotator = ? AND json_extract(body, '$.unsure')", annotator)

    def verb_uses(
        self, layer: str, lang: str, lemma: str | None = None, only: str | None = None
    ) -> dict[str, Counter[str]]:
        """The shared verb list: how often everyone has given each lemma each roleset."""
        counts = """SELECT lemma AS verb, json_extract(body, '$.label') AS roleset, count(*) AS uses, document
        FROM records WHERE layer = ?1 AND body IS NOT NULL AND json_extract(body, '$.status') IS NULL
        AND annotator = coalesce(?2, annotator)"""
        if lemma is None:
            rows = self.db.query(
                f"""SELECT verb, roleset, uses FROM ({counts} AND lemma IS NOT NULL AND +document IN (
                    SELECT id FROM records WHERE kind = 'document' AND json_extract(body, '$.lang') = ?3
                ) GROUP BY 1, 2)""",
                *(layer, only or self.only, lang),
            )
        else:  # For one verb, listing all documents would take longer than the rest.
            rows = self.db.query(
                f"""SELECT verb, roleset, sum(uses) FROM ({counts} AND lemma = ?4 GROUP BY 1, 2, 4) AS part
                WHERE (SELECT json_extract(body, '$.lang') FROM records WHERE id = part.document) = ?3
                GROUP BY 2""",
                *(layer, only or self.only, lang, lemma),
            )
        uses: dict[str, Counter[str]] = {}
        for verb, roleset, count in rows:
            uses.setdefault(verb, Counter())[roleset or ""] = count
        return uses

    def verb_cases(self, layer: str, lemma: str, roleset: str) -> list[Found]:
        cases = self._found("records_by_lemma", "layer = ? AND lemma = ? AND body IS NOT NULL", layer, lemma)
        return [case for case in cases if case.item.status == "accepted" and case.item.label == roleset]

    def update_entry(self, entry: Entry, annotator: str, title: str, **changes: str) -> None:
        changed = Change(entry.uid, "document", entry.uid, replace(entry, revision=ORIGINAL, **changes))
        self.history.commit(annotator, Command(title, entry.uid), [changed])

    def remove(self, uids: list[str], annotator: str, title: str) -> None:
        """Annotations stay in the file, so undo or a new import brings the documents back whole."""
        changes = [Change(uid, "document", uid, None) for uid in uids]
        self.history.commit(annotator, Command(title, uids[0]), changes)

    def layers(self) -> dict[str, Layer]:
        """The built-in layers, with the project's labels where it has changed them, and then its own."""
        rows = self.db.query(
            """SELECT id, layer, body FROM records INDEXED BY records_by_place
            WHERE kind = 'scheme' AND document = '' AND layer > '' AND body IS NOT NULL ORDER BY rowid"""
        )
        if rows != self._layers[0]:
            layers = dict(builtin_layers())
            for record, name, body in rows:
                if record == f"scheme:{name}" and name in builtin_layers():
                    layers[name] = replace(layers[name], groups=self.decode(body, tuple[Group, ...]))
                elif record == DEFINITION + name and not is_reserved(name):
                    layers[name] = self.decode(body, Layer)
            self._layers = rows, layers
        return self._layers[1]

    def own_layers(self) -> dict[str, Layer]:
        return {name: layer for name, layer in self.layers().items() if name not in builtin_layers()}

    def definitions(self) -> dict[str, Layer]:
        """What must travel with its documents: its own layers, and built-in ones with its own labels."""
        return {
            name: layer for name, layer in self.layers().items() if layer is not builtin_layers().get(name)
        }

    def layer(self, name: str, *, or_derived: bool = False) -> Layer:
        return get_layer(name, or_derived=or_derived, among=self.layers())

    def guidelines(self) -> str:
        return "".join(self._bodies(list[str], "id = ?", GUIDELINES))

    def set_guidelines(self, text: str, annotator: str) -> None:
        change = Change(GUIDELINES, "scheme", "", text if text.strip() else None)
        self.history.commit(annotator, Command("Change the guidelines"), [change])

    def assignment(self) -> Assignment | None:
        return self.recall("assignment", Assignment)

    def is_blind(self, person: str) -> bool:
        """By the terms of a hand-out, or by the person's own choice."""
        assignment = self.assignment()
        return bool((assignment and assignment.is_blind) or self.recall(f"blind:{person}", bool))

    def set_blind(self, person: str, is_blind: bool) -> None:
        self.remember(f"blind:{person}", is_blind)

    def recall(self, key: str, kind: type[T]) -> T | None:
        stored = self.db.value("SELECT value FROM state WHERE key = ?", key)
        return None if stored is None else self.decode(stored, kind)

    def remember(self, key: str, value: object) -> None:
        self.db.query("REPLACE INTO state VALUES (?, ?)", key, msgspec.json.encode(value).decode())


def definition_change(name: str, layer: Layer | None) -> Change:
    """Of a built-in layer, a project keeps only the labels, and only if they are its own."""
    if known := builtin_layers().get(name):
        groups = layer.groups if layer and layer.groups != known.groups else None
        return Change(f"scheme:{name}", "scheme", "", groups, name)
    return Change(DEFINITION + name, "scheme", "", layer, name)
