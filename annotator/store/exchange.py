"""Another copy of a project, read as data and checked before any of it is believed."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.languages import LANGUAGES
from annotator.core.people import MODELS
from annotator.core.schema import Group
from annotator.core.sentences import ROOT, Sentence
from annotator.core.spans import Span
from annotator.store.project import GUIDELINES, Entry, Project, tree_id
from annotator.store.rows import COLUMNS, Row, Variant

_LINEAGE = re.compile(r"( ?[0-9a-f]{12,32}\b)*")
_DECODERS = {
    kind: msgspec.json.Decoder(body)
    for kind, body in {
        "document": Entry,
        "item": Item,
        "review": Span,
        "tree": Sentence,
        "scheme": tuple[Group, ...],
        GUIDELINES: str,
    }.items()
}


class Text(NamedTuple):
    document: str
    revision: int
    passages: str
    text: str


class Copy(NamedTuple):
    path: Path
    rows: list[Row]
    texts: list[Text]


def unsound(path: Path, problem: str) -> AnnotatorError:
    return AnnotatorError(f"{path} is damaged: {problem}. Nothing was merged; ask for a new copy.")


def read_copy(path: Path) -> Copy:
    if not path.is_file():
        raise AnnotatorError(f"There is no file {path}. Nothing was merged; check the name.")
    with Project(path, read_only=True) as other:
        other.db.query("BEGIN")  # One state of it, even if someone is at work in it.
        other.db.require_whole()
        records = other.db.query(f"SELECT {COLUMNS} FROM records ORDER BY rowid")
        texts = other.db.query("SELECT document, revision, passages, text FROM texts")
    try:
        copy = Copy(path, msgspec.convert(records, list[Row]), msgspec.convert(texts, list[Text]))
        lengths = {(each.document, each.revision): len(each.text) for each in copy.texts}
        for each in copy.texts:
            if not _fit(msgspec.json.decode(each.passages, type=list[Span]), len(each.text)):
                raise unsound(path, f"the passages of document {each.document[:40]!r} lie outside its text")
        for row in copy.rows:
            if not _LINEAGE.fullmatch(row.lineage) or not all(
                _is_sound(row, variant, lengths) for variant in {row.shown, *row.variants}
            ):
                raise unsound(path, f"the {row.kind} {row.id[:50]!r} does not fit its document")
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise unsound(path, f"a record cannot be read ({str(error)[:100]})") from error
    return copy


def _fit(spans: list[Span] | tuple[Span, ...], length: int) -> bool:
    return all(0 <= start <= end <= length for start, end in spans)


def _is_sound(row: Row, variant: Variant, lengths: dict[tuple[str, int], int]) -> bool:
    is_owned = row.kind in ("item", "review")
    if is_owned and (variant.annotator != row.annotator or row.annotator in ("", *MODELS)):
        return False
    if variant.lineage != row.lineage and not _LINEAGE.fullmatch(variant.lineage):
        return False
    if variant.body is None:
        return True
    body = _DECODERS[GUIDELINES if row.id == GUIDELINES else row.kind].decode(variant.body)
    length = lengths.get((row.document, variant.revision), -1)
    match row.kind:
        case "scheme":
            return not row.document and row.id == (f"scheme:{row.layer}" if row.layer else GUIDELINES)
        case "document":
            is_known = body.lang in LANGUAGES and (row.id, body.revision) in lengths
            return is_known and body.uid == row.id == row.document and not row.layer
        case "tree":
            words = [(token.start, token.end) for token in body.tokens]
            is_tied = all(ROOT <= token.head < len(words) for token in body.tokens)
            return (
                bool(words)
                and is_tied
                and _fit(words, length)
                and row.id == tree_id(row.document, body.start)
            )
        case "review":
            return _fit([body], length)
    return length >= 0 and body.id == row.id != body.parent and _fit(body.fragments, length)
