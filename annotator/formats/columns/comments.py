"""Our own comments in CoNLL-U: what a document is, its items, and what was reviewed.

Everything is anchored in its own sentence, so that sentences can be cut out or reordered.
"""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.items import Item, new_id
from annotator.core.languages import language_code
from annotator.core.schema import Layer
from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments, Span
from annotator.formats.columns.blocks import Block, one_line, split_comment

OURS = "annotator::"
DOCUMENT = f"{OURS}document"
REVIEWED = f"{OURS}reviewed"
LAYER = f"{OURS}layer::"
META = "meta::"
_FAULTS = (msgspec.MsgspecError, ValueError, TypeError, RecursionError)


class Header(Struct, omit_defaults=True):
    """What `# newdoc id` and `# meta::` cannot say about a document."""

    id: str = ""
    lang: str = ""
    name: str = ""
    annotator: str = ""
    meta: dict[str, Any] = {}
    definitions: dict[str, Layer] = {}


class Notes(Struct):
    """What one sentence's comments say."""

    layers: dict[str, list[Item]] = {}
    reviewed: dict[str, list[Span]] | None = None


def is_newdoc(key: str) -> bool:
    return key.lower() in ("newdoc", "newdoc id", "newdoc_id")


def is_newpar(key: str) -> bool:
    return key.lower() in ("newpar", "newpar id", "newpar_id")


def read_header(block: Block) -> Header:
    given = Header()
    stated = Header()
    for row, key, value in _entries(block):
        if is_newdoc(key):
            stated.id = value
        elif key.startswith(META):
            stated.meta[key.removeprefix(META)] = value
        elif key.lower() in ("lang", "language"):
            stated.lang = value
        elif key == DOCUMENT:
            try:
                given = msgspec.json.decode(value, type=Header)
            except _FAULTS as error:
                raise block.error(row, _damaged(key, error)) from error
    lang = given.lang or stated.lang
    lang = language_code(lang) or lang
    return replace(given, id=given.id or stated.id, lang=lang, meta=stated.meta | given.meta)


def header_comments(document: Document) -> list[str]:
    plain = {
        key: value
        for key, value in document.meta.items()
        if isinstance(value, str) and value == one_line(value).strip() and re.fullmatch(r"[\w:.-]+", key)
    }
    spelt = one_line(document.id).strip()
    header = Header(
        "" if spelt == document.id else document.id,
        document.lang,
        document.name,
        document.annotator,
        {key: value for key, value in document.meta.items() if key not in plain},
        document.used_definitions(),
    )
    lines = [f"# newdoc id = {spelt}", *(f"# {META}{key} = {value}" for key, value in plain.items())]
    return lines if header == Header() else [*lines, _comment(DOCUMENT, header)]


def read_notes(block: Block, sentence: Sentence) -> Notes:
    notes = Notes()
    for row, key, value in _entries(block):
        try:
            if key == REVIEWED:
                reviewed = msgspec.json.decode(value, type=dict[str, list[Span]])
                notes.reviewed = {name: list(_shift(at, sentence.start)) for name, at in reviewed.items()}
            elif key.startswith(LAYER):
                records = msgspec.json.decode(value, type=list[dict[str, Any]])
                items = [
                    msgspec.convert({"id": new_id()} | _placed(each, sentence), Item) for each in records
                ]
                notes.layers.setdefault(key.removeprefix(LAYER), []).extend(items)
        except _FAULTS as error:
            raise block.error(row, _damaged(key, error)) from error
    return notes


def note_comments(notes: Notes, sentence: Sentence) -> list[str]:
    lines = [
        _comment(LAYER + name, [_anchored(msgspec.to_builtins(item), sentence) for item in items])
        for name, items in notes.layers.items()
        if items
    ]
    if notes.reviewed is not None:
        reviewed = {name: _shift(spans, -sentence.start) for name, spans in notes.reviewed.items()}
        lines.append(_comment(REVIEWED, reviewed))
    return lines


def runs(indices: Sequence[int]) -> list[list[int]]:
    """Sorted indices as runs of neighbours."""
    groups = groupby(enumerate(indices), lambda pair: pair[1] - pair[0])
    return [[index for _, index in group] for _, group in groups]


def _entries(block: Block) -> Iterator[tuple[int, str, str]]:
    for row, comment in enumerate(block.comments, -len(block.comments)):
        yield row, *split_comment(comment)


def _damaged(key: str, error: Exception) -> str:
    return f"the comment {key} is damaged ({error}). Mend or delete it, or export the file again."


def _comment(key: str, value: object) -> str:
    text = msgspec.json.encode(value).decode()
    # Some programs end a line at these too.
    return f"# {key} = " + re.sub("[\x85\u2028\u2029]", lambda match: json.dumps(match[0])[1:-1], text)


def _shift(spans: Sequence[Span], by: int) -> Fragments:
    if any(end < start for start, end in spans):
        raise ValueError("a stretch ends before it starts")
    return tuple((start + by, end + by) for start, end in spans)


def _anchored(record: dict[str, Any], sentence: Sentence) -> dict[str, Any]:
    """An item or its suggestion, placed by word numbers, or by characters where words cannot say it."""
    if record.get("suggestion"):
        record["suggestion"] = _anchored(record["suggestion"], sentence)
    fragments = tuple((start, end) for start, end in record.pop("fragments", ()))
    indices = sentence.indices(fragments)
    if sentence.fragments(indices) != fragments:
        return {"characters": _shift(fragments, -sentence.start)} | record
    words = ",".join(f"{run[0] + 1}-{run[-1] + 1}" if run[1:] else f"{run[0] + 1}" for run in runs(indices))
    return {"words": words} | record if words else record


def _placed(record: dict[str, Any], sentence: Sentence) -> dict[str, Any]:
    if isinstance(record.get("suggestion"), dict):
        record["suggestion"] = _placed(record["suggestion"], sentence)
    if "characters" in record:
        record["fragments"] = _shift(msgspec.convert(record["characters"], list[Span]), sentence.start)
    elif "words" in record:
        indices: list[int] = []
        for run in str(record["words"]).split(","):
            first, _, last = run.partition("-")
            if not 1 <= int(first) <= int(last or first) <= len(sentence.tokens):
                raise ValueError(f"the sentence has no words {run}")
            indices += range(int(first) - 1, int(last or first))
        record["fragments"] = sentence.fragments(indices)
    return record
