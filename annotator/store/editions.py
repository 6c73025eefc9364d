"""Keeps each mended document's edition in step with its records."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from typing import Any, Protocol, TypeVar, cast

from msgspec.structs import replace

from annotator.core.items import Item, Place
from annotator.core.mends import Mend, Revision, compatible
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.store.database import Database
from annotator.store.edition import Edition, hull
from annotator.store.following import crossed, joined, mended_passages, refile, regions
from annotator.store.revisions import ORIGINAL, UNMENDED, as_json, decoded, fingerprint, original_text


class Pointer(Protocol):
    """A struct that leads to a place in a text, and is kept outside the records."""

    @property
    def document(self) -> str: ...
    @property
    def place(self) -> Place: ...
    @property
    def revision(self) -> int:
        """That in which the file keeps the place."""


P = TypeVar("P", bound=Pointer)


def _moved(pointer: P, place: Place, revision: int) -> P:
    moved: P = replace(cast(Any, pointer), place=place, revision=revision)
    return moved


class Editions:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._known: dict[str, Edition] = {}
        self.original = lru_cache(2)(partial(original_text, database))
        self._text = lru_cache(2)(lambda uid, mends: mends.applied(self.original(uid)[0]))

    def _edition(self, uid: str, revision: int, length: int, mends: Revision) -> Edition:
        return Edition(self._db, uid, revision, length, mends, partial(self._text, uid, mends))

    def revision(self, uid: str) -> int:
        return self._db.value("SELECT revision FROM editions WHERE document = ?", uid) or ORIGINAL

    def revisions(self) -> dict[str, int]:
        """Of all documents that were ever mended."""
        return dict(self._db.query("SELECT document, revision FROM editions"))

    def of(self, uid: str) -> Edition | None:
        """None if the document was never mended, so that its offsets are as they are stored."""
        if (revision := self.revision(uid)) == ORIGINAL:
            return None
        if uid not in self._known or self._known[uid].revision != revision:
            ((revision, length, stored),) = self._db.query(
                "SELECT revision, length, mends FROM editions WHERE document = ?", uid
            )
            mends = Revision(decoded(self._db, stored, list[Mend]))
            self._known[uid] = self._edition(uid, revision, length, mends)
        return self._known[uid]

    def present(self, uid: str) -> Edition:
        return self.of(uid) or self._edition(uid, ORIGINAL, len(self.original(uid)[0]), UNMENDED)

    def passages(self, uid: str) -> list[Span]:
        stored = self._db.value(
            """SELECT coalesce((SELECT passages FROM editions WHERE document = ?1),
            (SELECT passages FROM texts WHERE document = ?1 AND revision = 1))""",
            uid,
        )
        return decoded(self._db, stored or "", list[Span])

    def text(self, uid: str) -> tuple[str, list[Span]]:
        edition = self.of(uid)
        return (edition.text(), self.passages(uid)) if edition else original_text(self._db, uid)

    def items(self, uid: str, rows: Sequence[tuple[int, str]]) -> list[Item]:
        """From the revisions and bodies of records, without those whose words were deleted."""
        if edition := self.of(uid):
            return edition.items(rows)
        return decoded(self._db, f"[{','.join(body for _, body in rows)}]", list[Item])

    def anchored(self, pointer: P) -> P:
        """To be stored: from the text as it now reads into offsets that later mends leave alone."""
        parent, own = pointer.place
        if not (own and (edition := self.of(pointer.document))):
            return pointer
        local = edition.local(hull([*parent, *own]))
        place = local.carrier.fragments(parent), local.carrier.fragments(own)
        return _moved(pointer, place, edition.numbered(local))

    def followed(self, pointer: P) -> P:
        """The other way round."""
        if not (pointer.place[1] and (edition := self.of(pointer.document))):
            return pointer
        return _moved(pointer, edition.place(pointer.revision, pointer.place), ORIGINAL)

    def standing(self, uid: str) -> Revision:
        """A merge leaves no mends that collide, but undoing one can. The latest stands then."""
        rows = self._db.query(
            "SELECT lineage, body FROM records WHERE kind = 'mend' AND document = ? AND body IS NOT NULL", uid
        )
        mends = decoded(self._db, f"[{','.join(body for _, body in rows)}]", list[Mend])
        if (revision := Revision(sorted(mends))).is_orderly():
            return revision
        times = (max(lineage.split(), default="") for lineage, _ in rows)
        return compatible(mend for _, mend in sorted(zip(times, mends, strict=True), reverse=True))

    def _trees(self, edition: Edition | None, records: Collection[str]) -> dict[str, Span]:
        rows = self._db.query(
            """SELECT id, revision, body FROM records
            WHERE id IN (SELECT value FROM json_each(?)) AND body IS NOT NULL ORDER BY id""",
            as_json(list(records)),
        )
        trees = (
            (record, edition.sentence(revision, body) if edition else decoded(self._db, body, Sentence))
            for record, revision, body in rows
        )
        return {record: tree.span for record, tree in trees if tree}

    def follow(self, uid: str, trees: Collection[str] = (), *, is_mended: bool = True) -> None:
        """After its mends or these trees have changed. A sentence across passages makes them one."""
        before = self.passages(uid)
        if not (is_mended or self.of(uid)) and not any(
            crossed(before, span) for span in self._trees(None, trees).values()
        ):
            return
        old, mends = self.present(uid), self.standing(uid)
        new = self._edition(uid, 0, old.length, old.mends if mends.mends == old.mends.mends else mends)
        stored = self._db.value("SELECT bridges FROM editions WHERE document = ?", uid)
        nearby = [
            record
            for region in regions(before, old.mends.to(mends, by_word=False))
            for record in old.tree_records((region.start, region.end))
        ]
        spans = self._trees(new, {*trees, *nearby, *decoded(self._db, stored or "[]", list[str])})
        after = mended_passages(new, self.original(uid)[1])
        bridges = {record: span for record, span in spans.items() if crossed(after, span)}
        after = joined(after, bridges.values())
        passages = as_json(after)
        new.revision = -fingerprint([mends.mends, passages])
        if new.revision != old.revision:
            self._db.query(
                "REPLACE INTO editions VALUES (?, ?, ?, ?, ?, ?)",
                *(uid, new.revision, new.length, as_json(mends.mends), as_json(list(bridges)), passages),
            )
            refile(self._db, old, before, new, after)
            self._known[uid] = new
        elif stored != as_json(list(bridges)):
            self._db.query("UPDATE editions SET bridges = ? WHERE document = ?", as_json(list(bridges)), uid)
        self._outdate(new, after, [spans[record] for record in trees if record in spans])

    def _outdate(self, edition: Edition, passages: list[Span], sentences: list[Span]) -> None:
        """The file's triggers do this too, but cannot tell apart the passages within one mend."""
        starts = {
            start
            for first, last in sentences
            if (near := edition.mends.back.near(first, last)).start < near.stop
            for start, end in passages
            if start <= first < end
        }
        self._db.run_many(
            "UPDATE suggestions SET stamp = '' WHERE document = ? AND passage = ?",
            [(edition.uid, edition.key(start)) for start in starts],
        )
