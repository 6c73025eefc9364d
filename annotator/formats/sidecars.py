"""What a format has no place for, in a small file beside each exported document."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.items import Item
from annotator.core.schema import Layer, is_reserved
from annotator.core.spans import Span, intersection, union
from annotator.formats.files import read_bytes

SUFFIX = ".annotator.json"


class Record(Struct, omit_defaults=True):
    id: str
    checksum: int
    """Of the text and its annotations, which tells whether somebody has worked on them since."""
    lang: str = ""
    name: str = ""
    meta: dict[str, Any] = {}
    reviewed: dict[str, list[Span]] = {}
    definitions: dict[str, Layer] = {}


Kind = TypeVar("Kind", bound=Record)


def definitions(document: Document) -> dict[str, Layer]:
    own = (document.schema(name) for name in document.layers if not is_reserved(name))
    return document.definitions | {layer.name: layer for layer in own if layer}


def checksum(text: bytes, annotations: bytes = b"") -> int:
    return zlib.crc32(b"\n".join([text, *sorted(annotations.splitlines())]))


def decode(place: Path | str, data: bytes, kind: type[Kind]) -> Kind:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise InputError.at(place, None, f"damaged ({error}). Delete it, or export again.") from error


def beside(path: Path, kind: type[Kind]) -> Kind | None:
    side = path.with_name(path.stem + SUFFIX)
    return decode(side, read_bytes(side), kind) if side.is_file() else None


def reviewed(
    layers: Mapping[str, Sequence[Item]], length: int, ours: Record | None, is_untouched: bool
) -> dict[str, list[Span]]:
    """What the record says while nobody has worked on the file; else all of a layer without suggestions."""
    whole: list[Span] = [(0, length)]
    found = {
        name: [] if any(item.status == "suggested" for item in items) else whole
        for name, items in layers.items()
    }
    stated = (
        {name: intersection(union(spans), whole) for name, spans in ours.reviewed.items()} if ours else {}
    )
    if is_untouched:
        return found | stated
    return stated | {name: spans or stated.get(name, []) for name, spans in found.items()}


def earlier_export(folder: Path, suffixes: Sequence[str], shared: str | None) -> list[Path]:
    """Our files in a folder that is fit to write to. Work done in another program is never overwritten."""
    entries = {entry for entry in folder.iterdir() if not entry.name.startswith(".")}
    ours: set[Path] = set()
    for entry in sorted(entry for entry in entries if entry.name.endswith(SUFFIX)):
        files = [entry.with_name(entry.name.removesuffix(SUFFIX) + suffix) for suffix in suffixes]
        if entries.issuperset(files):
            if checksum(*map(Path.read_bytes, files)) != decode(entry, entry.read_bytes(), Record).checksum:
                what = f"{files[-1]} or its text" if files[1:] else files[0]
                raise AnnotatorError(
                    f"{what} was changed since the last export. Choose a new or empty folder."
                )
            ours |= {entry, *files, folder / (shared or entry.name)} & entries
    if strangers := sorted(entry for entry in entries - ours if not ours or entry.suffix.lower() in suffixes):
        raise AnnotatorError(
            f"{folder} holds other files than an earlier export, such as {strangers[0].name}. "
            "Choose a new or empty folder."
        )
    return sorted(ours)
