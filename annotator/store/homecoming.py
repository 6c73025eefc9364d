"""Which of a project's documents a file holds, though either text may have been mended."""

import hashlib
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from annotator.core.carrying import Carrier
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import now
from annotator.core.mends import Revision, compatible
from annotator.core.spans import Span
from annotator.store.edition import Edition
from annotator.store.filing import Change
from annotator.store.project import Project
from annotator.store.revisions import ORIGINAL, mend_id


def _original(document: Document) -> str:
    revision = Revision(document.mends)
    if not revision.leads_to(document.text):
        raise AnnotatorError(
            f"The mends of document {document.id!r} do not lead to its text. Nothing was imported. "
            'Remove its "mends" to import it as a text of its own.'
        )
    return revision.back.applied(document.text)


def document_uid(document: Document) -> str:
    """The same id and original text are the same document, in any copy of any project."""
    text = _original(document) if document.mends else document.text
    return hashlib.sha256(msgspec.json.encode([document.id, text])).hexdigest()[:24]


def as_imported(document: Document) -> tuple[str, list[Span]]:
    """Its original text, and where its sentences lay in that."""
    if not document.mends:
        return document.text, [sentence.span for sentence in document.sentences]
    text = _original(document)
    carrier = Carrier(Revision(document.mends).back, 0, len(document.text), lambda: text)
    return text, [each.span for each in carrier.sentences(document.sentences)]


class Homes:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._mended: dict[str, list[str]] = {}
        for entry in project.entries() if project.editions.revisions() else ():
            if entry.revision != ORIGINAL:
                self._mended.setdefault(entry.id, []).append(entry.uid)

    def find(self, document: Document) -> tuple[str, Document]:
        """Its uid. A format without room for mends gets them back if it has the text as it now reads."""
        uid = document_uid(document)
        if document.id in self._mended and not (document.mends or self._project.entry(uid)):
            for edition in map(self._project.editions.present, self._mended[document.id]):
                if edition.text() == document.text:
                    return edition.uid, replace(document, mends=list(edition.mends.mends))
        return uid, document


def new_mends(project: Project, uid: str, document: Document, *, is_new: bool) -> Iterator[Change]:
    """The file's mends, but for those that somebody took back here, or made otherwise."""
    standing = project.editions.standing(uid).mends
    query = (
        "SELECT id FROM records WHERE kind = 'mend' AND document = ? AND exported IS NULL AND lineage != ''"
    )
    known = set() if is_new else {record for (record,) in project.db.query(query, uid)}
    offered = [mend for mend in document.mends if mend_id(uid, mend) not in known]
    for mend in sorted(set(compatible([*standing, *offered]).mends).difference(standing)):
        yield Change(
            mend_id(uid, mend), "mend", uid, mend, "", mend.start, exported=document.exported or now()
        )


def carried(document: Document, edition: Edition) -> Document:
    """On the text as the project now has it."""
    if tuple(document.mends) == edition.mends.mends:
        return document
    carrier = edition.from_whole(Revision(document.mends))
    return replace(
        document,
        text=edition.text(),
        mends=list(edition.mends.mends),
        layers={name: carrier.items(items) for name, items in document.layers.items()},
        reviewed={
            name: [part for stretch in stretches for part in carrier.reviewed(stretch)]
            for name, stretches in document.reviewed.items()
        },
        sentences=carrier.sentences(document.sentences),
    )
