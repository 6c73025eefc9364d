"""What brat has no place for, in a small file beside each exported document."""

import zlib
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from annotator.core.errors import AnnotatorError, InputError
from annotator.core.spans import Span

SUFFIX = ".annotator.json"
CONFIGURATION = "annotation.conf"


class Record(Struct, omit_defaults=True):
    id: str
    checksum: int
    """Of the text and its annotations, which tells whether somebody has worked on them since."""
    lang: str = ""
    name: str = ""
    meta: dict[str, Any] = {}
    reviewed: dict[str, list[Span]] = {}


def checksum(text: bytes, annotations: bytes) -> int:
    return zlib.crc32(b"\n".join([text, *sorted(annotations.splitlines())]))


def decode(place: Path | str, data: bytes) -> Record:
    try:
        return msgspec.json.decode(data, type=Record)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise InputError.at(place, None, f"damaged ({error}). Delete it, or export again.") from error


def earlier_export(folder: Path) -> list[Path]:
    """Our files in a folder that is fit to write to. Work done in brat is never overwritten."""
    entries = {entry for entry in folder.iterdir() if not entry.name.startswith(".")}
    ours: set[Path] = set()
    for entry in sorted(entry for entry in entries if entry.name.endswith(SUFFIX)):
        pair = [entry.with_name(entry.name.removesuffix(SUFFIX) + suffix) for suffix in (".txt", ".ann")]
        if entries.issuperset(pair):
            if checksum(*map(Path.read_bytes, pair)) != decode(entry, entry.read_bytes()).checksum:
                raise AnnotatorError(
                    f"{pair[1]} or its text was changed since the last export. Choose a new or empty folder."
                )
            ours |= {entry, *pair, folder / CONFIGURATION} & entries
    if strangers := sorted(
        entry for entry in entries - ours if not ours or entry.suffix.lower() in (".txt", ".ann")
    ):
        raise AnnotatorError(
            f"{folder} holds other files than an earlier export, such as {strangers[0].name}. "
            "Choose a new or empty folder."
        )
    return sorted(ours)
