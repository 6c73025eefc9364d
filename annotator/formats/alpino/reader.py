"""Alpino XML in: a file, a folder or a zip, ours or anybody's."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lxml import etree

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.alpino.draft import Draft
from annotator.formats.alpino.files import SIGNATURE, loose_files, tree_files
from annotator.formats.alpino.records import DOCUMENT, DocumentRecord, decode, records
from annotator.formats.alpino.trees import Source, parse_trees

_LASSY_PLACE = re.compile(r"(?:\.(?:p|head|s|u)\.\d+)+(?:\.\d+)?$")
_NUMBER = re.compile(r"(?:[-_.:/\\ ]s?\d+|(?<!\d)\d+)$")


def read(path: Path, files: Sequence[Path] = ()) -> Iterator[Document]:
    """Nothing is given until every file has been read. `files` picks the trees in a mixed folder."""
    drafts: dict[tuple[str, str, int], Draft] = {}
    for file in loose_files(path, files) if files else tree_files(path):
        for source in parse_trees(file):
            ours = _our_header(source)
            header = ours or DocumentRecord(_foreign_id(source), number=0)
            key = file.folder, header.id, header.number
            if key not in drafts:
                drafts[key] = Draft(header)
            drafts[key].add(source)
    if not drafts:
        raise InputError.at(path, None, "there are no Alpino trees (.xml files) here. Choose another place.")
    yield from [draft.finish() for draft in drafts.values()]


def _our_header(source: Source) -> DocumentRecord | None:
    for _, header in records(source, DOCUMENT, DocumentRecord):
        return header
    for comment in source.root.itersiblings(etree.Comment):
        before, _, text = (comment.text or "").partition(SIGNATURE)
        if not before.strip() and text.strip():
            return decode(source, comment, text, DocumentRecord)
    return None


def _foreign_id(source: Source) -> str:
    """The part of the sentence's id before its number, or else the folder."""
    sentid = next(source.root.iterchildren("sentence")).get("sentid", "")
    for pattern, name in ((_LASSY_PLACE, sentid), (_LASSY_PLACE, source.file.stem), (_NUMBER, sentid)):
        if (match := pattern.search(name[:500])) and match.start():
            return name[: match.start()]
    return source.file.folder
