"""A document's mends, and the annotations whose words they changed, for their owner to look at again."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from annotator.core.carrying import extent
from annotator.core.items import Item, Place, now
from annotator.core.mends import Mend, words_at
from annotator.core.spans import Span
from annotator.core.wording import counted
from annotator.store.edition import Edition, original_span
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.project import Project
from annotator.store.revisions import mend_id
from annotator.store.rows import read_rows


class Flag(NamedTuple):
    document: str
    layer: str
    item: Item
    """As it now is or, if its words are gone, as it was."""
    place: Place
    was: str
    """The words that it was on."""
    is_gone: bool


class Made(NamedTuple):
    """A mend that stands."""

    mend: Mend
    """Its start counts in the original."""
    span: Span
    """Where its new words are."""
    annotator: str
    time: datetime | None


def mends_of(project: Project, uid: str) -> list[Made]:
    mends = project.editions.present(uid).mends
    rows = {row.id: row.shown for row in read_rows(project.db, "kind = 'mend' AND document = ?", uid)}
    return [
        Made(mend, (back.start, back.end), (row := rows[mend_id(uid, mend)]).annotator, row.time)
        for mend, back in zip(mends.mends, mends.back.mends, strict=True)
    ]


def flagged(project: Project, annotator: str) -> list[Flag]:
    """A person's, in the order of the documents and the text."""
    return [flag for entry in project.entries() for flag in in_document(project, entry.uid, annotator)]


def in_document(project: Project, uid: str, annotator: str) -> list[Flag]:
    edition = project.editions.of(uid)
    # A flag is stored only where it came with an import, or outlasted a change that was no decision.
    rows = project.db.query(
        """SELECT layer, revision, body FROM records INDEXED BY records_by_person
        WHERE document = ? AND kind = 'item' AND body IS NOT NULL AND annotator = ?
        AND (? OR instr(body, '"mended":true'))""",
        *(uid, annotator, bool(edition)),
    )
    if not rows:
        return []
    stored = project.decode(f"[{','.join(row[2] for row in rows)}]", list[Item])
    pairs = [(row[0], row[1], item) for row, item in zip(rows, stored, strict=True)]
    flags = _flags(project, edition or project.editions.present(uid), pairs)
    return sorted(flags, key=lambda flag: (flag.place[1], flag.layer, flag.place[0]))


def _flags(project: Project, edition: Edition, stored: Sequence[tuple[str, int, Item]]) -> Iterator[Flag]:
    for layer, revision, before in stored:
        if before.status != "accepted" or not before.fragments:
            continue
        seen = edition.seen(revision)
        if not (before.mended or seen.mends or edition.mends.touches(before.start - 1, before.end + 1)):
            continue
        item = edition.item(revision, before)
        # Clearing the flag of an item without words stores the flag, which it shows should they come back.
        if item.mended if item else not before.mended:
            start, end = original_span(seen, extent(before))
            words = seen.applied(project.editions.original(edition.uid)[0][start:end], start)
            was = " … ".join(words[first - start : last - start] for first, last in before.fragments)
            parent = project.item(before.parent) if item else None
            gap = edition.mends.start(seen.back.start(before.start))
            place = (
                parent.fragments if parent else (),
                item.fragments if item else (words_at(edition.text(), (gap, gap)),),
            )
            yield Flag(edition.uid, layer, item or before, place, " ".join(was.split()), item is None)


def clear_flags(project: Project, flags: Sequence[Flag], annotator: str) -> None:
    """The annotations stay as they now read. One step of undo."""

    def changes() -> Iterator[Change]:
        for flag in flags:
            for row in read_rows(
                project.db, "id = ? AND annotator = ? AND body IS NOT NULL", flag.item.id, annotator
            ):
                edition, item = project.editions.present(row.document), project.item(row.id)
                if item:
                    place = edition.position(row.position) if row.position else 0, edition.revision
                    body = replace(item, mended=False, decided=now())
                else:
                    place = row.position, row.revision
                    body = replace(project.decode(row.body or "", Item), mended=True)
                yield Change(row.id, "item", row.document, body, row.layer, *place, owner=annotator)

    if flags:
        title = f"Clear {counted(len(flags), 'flag')}"
        project.history.commit(annotator, Command(title, flags[0].document), changes())
