"""What Alpino XML has no place for, as JSON in `data`: the document, the exact text, and whole items."""

import json
import re
import zlib
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from annotator.core.items import Item
from annotator.core.schema import Layer
from annotator.core.sentences import Token
from annotator.core.spans import Fragments, Span
from annotator.formats.alpino.marks import OURS
from annotator.formats.alpino.trees import Source
from annotator.syntax.alpino.nodes import Element

DOCUMENT = f"{OURS}document"
SENTENCE = f"{OURS}sentence"
ITEM = f"{OURS}item"
KEPT_NAME = "alpino.file"
"""In `Sentence.original`: older treebanks identify a sentence by its file alone."""
Record = TypeVar("Record")
_UNSAFE = re.compile(r"[\ufffe\uffff]|(?<=\|)\||(?<=-)-")
_SHAPE = ("rel", "cat", "index", "begin", "word", "lemma", "postag")


class DocumentRecord(Struct, omit_defaults=True):
    """In every file, so that any selection of files can be read."""

    id: str
    number: int = 1
    """Tells documents of one id apart."""
    lang: str = "nl"
    name: str = ""
    annotator: str = ""
    layers: list[str] = []
    meta: dict[str, Any] | None = None
    """Only if the metadata would read back as something else."""
    definitions: dict[str, Layer] = {}
    """Of the layers that are a project's own; only in a document's first file."""


class SentenceRecord(Struct, omit_defaults=True):
    at: int
    """Where `text` starts in the document. All other offsets in the file count from there."""
    text: str
    """The sentence with the space after it."""
    tokens: list[Token]
    tree: int
    """A checksum, which tells whether `tokens` still describe the tree."""
    reviewed: dict[str, list[Span]] = {}
    file: str = ""
    """The name that an imported tree had."""


class ItemRecord(Struct, omit_defaults=True):
    layer: str
    item: Item
    shown: bool = False
    """Its label stands on a node. That label counts, and if it is gone so is the item."""
    tag: str = ""
    """Of a chain, and of a mention's chain."""


def encode(record: Struct) -> str:
    """JSON that XML text, an XML comment and GrETEL's results can all hold."""
    text = msgspec.json.encode(record).decode()
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def decode(source: Source, element: Element, text: str, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise damaged(source, element, str(error)) from error


def damaged(source: Source, element: Element, cause: str) -> Exception:
    name = element.get("name") or "closing comment"
    return source.error(element, f"the {name} is damaged ({cause}). Mend or delete it, or export again.")


def records(source: Source, name: str, kind: type[Record]) -> list[tuple[Element, Record]]:
    found = (data for data in source.top.iter("data") if data.get("name") == name)
    return [(data, decode(source, data, data.text or "", kind)) for data in found]


def checksum(top: Element) -> int:
    """Indifferent to ids, to labels, and to the order of attributes."""
    shape = [[*map(node.get, _SHAPE), len(node.findall("node"))] for node in top.iter("node")]
    return zlib.crc32(json.dumps(shape).encode())


def shifted(spans: Fragments | list[Span], by: int) -> Fragments:
    return tuple((start + by, end + by) for start, end in spans)


def moved(item: Item, by: int) -> Item:
    suggestion = item.suggestion and replace(
        item.suggestion, fragments=shifted(item.suggestion.fragments, by)
    )
    return replace(item, fragments=shifted(item.fragments, by), suggestion=suggestion)


def moved_tokens(tokens: list[Token], by: int) -> list[Token]:
    return [replace(token, start=token.start + by, end=token.end + by) for token in tokens]
