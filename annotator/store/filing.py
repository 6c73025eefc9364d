"""Changes to a mended document, from the offsets that people see into those that the file keeps."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.core.carrying import extent
from annotator.core.items import Item
from annotator.core.mends import Mend, collide
from annotator.core.sentences import Sentence
from annotator.core.spans import gaps, intersection
from annotator.store.database import Database
from annotator.store.edition import Edition
from annotator.store.revisions import ORIGINAL, decoded, tree_id
from annotator.store.rows import Kind

LONGEST_SENTENCE = 10_000
"""Of those that are joined by hand."""


class Change(NamedTuple):
    id: str
    kind: Kind
    document: str
    body: object
    """None deletes the record."""
    layer: str = ""
    position: int = 0
    revision: int = ORIGINAL
    """That of the document's entry. A body that goes back as it was stored names its own, and its owner."""
    lemma: str | None = None
    owner: str = ""
    """If not the person who gives the command."""
    exported: str | None = None
    """When the export that it comes from was made."""


def filed(database: Database, edition: Edition, change: Change) -> Change:
    body, revision = change.body, ORIGINAL
    if isinstance(body, Item) and (body.fragments or body.suggestion):
        local = edition.local(extent(body))
        body, revision = local.carrier.item(body), edition.numbered(local)
    elif isinstance(body, Sentence):
        local = edition.local(body.span)
        body, revision = local.carrier.sentence(body), edition.numbered(local)
    elif isinstance(body, tuple):
        local = edition.local(body)
        body, revision = local.carrier.span(body), edition.numbered(local)
    record = _tree_record(database, edition, change.position) if change.kind == "tree" else change.id
    position = edition.filed(change.position) if change.position else 0
    return change._replace(id=record, body=body, revision=revision, position=position)


def _tree_record(database: Database, edition: Edition, start: int) -> str:
    """That of the tree which starts there, or else one that is free: a mend can move a sentence's start."""
    for record in edition.tree_records((start, start + 1)):
        return record
    record, count = tree_id(edition.uid, edition.filed(start)), 0
    while database.value("SELECT body IS NOT NULL FROM records WHERE id = ?", record + "+" * count):
        count += 1
    return record + "+" * count


def is_in_the_way(
    database: Database, edition: Edition, kind: str, coming: Sequence[tuple[int, str]], going: set[str]
) -> bool:
    """Whether mends or trees, as revisions and bodies, would overlap any besides the records `going`."""
    if kind == "mend":
        rows = database.query(
            "SELECT id, body FROM records WHERE kind = 'mend' AND document = ? AND body IS NOT NULL",
            edition.uid,
        )
        staying = [decoded(database, body, Mend) for record, body in rows if record not in going]
        mends = [decoded(database, body, Mend) for _, body in coming]
        return any(collide(mend, other) for mend in mends for other in staying)
    spans = [tree.span for revision, body in coming if (tree := edition.sentence(revision, body))]
    # Two sentences can share the words of one mend without being at odds.
    mended = [(mend.start, mend.end) for mend in edition.mends.back.mends]
    return any(
        record not in going and any(gaps(shared, mended) for shared in intersection([span], [other.span]))
        for span in spans
        for record, other in edition.tree_records((max(0, span[0] - LONGEST_SENTENCE), span[1])).items()
    )
