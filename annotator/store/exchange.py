"""Another copy of a project, read as data and checked before any of it is believed."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec

from annotator.core.definitions import SHAPES
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item
from annotator.core.languages import LANGUAGES
from annotator.core.mends import Mend, Revision
from annotator.core.people import MODELS
from annotator.core.schema import Group, Layer
from annotator.core.sentences import ROOT, Sentence
from annotator.core.spans import Span
from annotator.store.project import DEFINITION, GUIDELINES, Entry, Project
from annotator.store.revisions import ORIGINAL, fingerprint, mend_id, tree_id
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
        "mend": Mend,
        GUIDELINES: str,
        DEFINITION: Layer,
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
    revisions: list[tuple[str, int, str]]


class _Texts(NamedTuple):
    originals: dict[str, str]
    lengths: dict[tuple[str, int], int]
    """By document and revision."""
    mended: set[str]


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
        revisions = other.db.query("SELECT document, revision, mends FROM revisions")
    try:
        copy = Copy(
            *(path, msgspec.convert(records, list[Row]), msgspec.convert(texts, list[Text])),
            msgspec.convert(revisions, list[tuple[str, int, str]]),
        )
        originals = {each.document: each.text for each in copy.texts if each.revision == ORIGINAL}
        lengths = {(uid, ORIGINAL): len(text) for uid, text in originals.items()}
        for uid, number, stored in copy.revisions:
            revision = Revision(msgspec.json.decode(stored, type=list[Mend]))
            if (
                uid not in originals
                or number != fingerprint(revision.mends)
                or not revision.fits(originals[uid])
            ):
                raise unsound(path, f"a revision of document {uid[:40]!r} does not fit its text")
            lengths[uid, number] = len(originals[uid]) + revision.growth[-1]
        for each in copy.texts:
            if not _fit(msgspec.json.decode(each.passages, type=list[Span]), len(each.text)):
                raise unsound(path, f"the passages of document {each.document[:40]!r} lie outside its text")
        known = _Texts(originals, lengths, {row.document for row in copy.rows if row.kind == "mend"})
        for row in copy.rows:
            if not _LINEAGE.fullmatch(row.lineage) or not all(
                _is_sound(row, variant, known) for variant in {row.shown, *row.variants}
            ):
                raise unsound(path, f"the {row.kind} {row.id[:50]!r} does not fit its document")
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise unsound(path, f"a record cannot be read ({str(error)[:100]})") from error
    return copy


def _fit(spans: list[Span] | tuple[Span, ...], length: int) -> bool:
    return all(0 <= start <= end <= length for start, end in spans)


def _is_sound(row: Row, variant: Variant, texts: _Texts) -> bool:
    originals, lengths, mended = texts
    is_owned = row.kind in ("item", "review")
    if is_owned and (variant.annotator != row.annotator or row.annotator in ("", *MODELS)):
        return False
    if variant.lineage != row.lineage and not _LINEAGE.fullmatch(variant.lineage):
        return False
    if variant.body is None:
        return True
    kind = DEFINITION if row.kind == "scheme" and row.id.startswith(DEFINITION) else row.kind
    body = _DECODERS[GUIDELINES if row.id == GUIDELINES else kind].decode(variant.body)
    length = lengths.get((row.document, variant.revision), -1)
    match row.kind:
        case "scheme" if kind == DEFINITION:
            is_named = row.id == DEFINITION + row.layer and body.name == row.layer
            return is_named and not row.document and body.shape in SHAPES
        case "mend":
            is_named = row.id == mend_id(row.document, body) and not row.layer
            return is_named and length >= 0 and Revision([body]).fits(originals[row.document])
        case "scheme":
            return not row.document and row.id == (f"scheme:{row.layer}" if row.layer else GUIDELINES)
        case "document":
            is_known = body.lang in LANGUAGES and row.id in originals and body.revision == ORIGINAL
            return is_known and body.uid == row.id == row.document and not row.layer
        case "tree":
            words = [(token.start, token.end) for token in body.tokens]
            is_tied = all(ROOT <= token.head < len(words) for token in body.tokens)
            # Where there are mends, a sentence need no longer start where it is filed.
            is_named = row.id == tree_id(row.document, words[0][0] if words else 0) or (
                row.document in mended
                and bool(re.fullmatch(rf"{re.escape(row.document)}:\d{{19}}\+*", row.id))
            )
            return bool(words) and is_tied and _fit(words, length) and is_named
        case "review":
            return _fit([body], length)
    return length >= 0 and body.id == row.id != body.parent and _fit(body.fragments, length)
