"""brat in: either file of a pair, or a zip of pairs."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.brat import record
from annotator.formats.brat.layers_in import read_layers
from annotator.formats.brat.offsets import settle
from annotator.formats.brat.scheme import SPANS, layer_of
from annotator.formats.brat.standoff import parse
from annotator.formats.bundles import sibling, zip_members
from annotator.formats.files import decoded, read_bytes

Files = Callable[[str], bytes | None]
"""A document's files by suffix, and its folder's configuration by name."""


def read(path: Path, id: str = "") -> Iterator[Document]:
    if path.suffix.lower() == ".zip":
        yield from _archive(path)
        return

    def files(suffix: str) -> bytes | None:
        if suffix == path.suffix.lower():
            return read_bytes(path)
        found = sibling(path, suffix) if suffix[0] == "." else path.with_name(suffix)
        return read_bytes(found) if found and found.is_file() else None

    yield _document(str(path.with_suffix("")), id or path.stem, files)


def _archive(path: Path) -> Iterator[Document]:
    members = dict(zip_members(path, ".txt", ".ann", record.SUFFIX, record.CONFIGURATION))
    members = {name.with_suffix(name.suffix.lower()): data for name, data in members.items()}
    annotated = [name for name in members if name.suffix == ".ann"]
    # Ids start below the folder that was packed, so that two people's archives meet.
    levels = zip(*(name.parts[:-1] for name in annotated), strict=False)
    top = tuple(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels))
    texts = [name for name in members if name.suffix == ".txt" and name.parts[: len(top)] == top]
    for name in dict.fromkeys(name.with_suffix(".txt") for name in annotated + texts):

        def files(suffix: str, name: PurePosixPath = name) -> bytes | None:
            return members.get(name.with_suffix(suffix) if suffix[0] == "." else name.with_name(suffix))

        stem = name.with_suffix("")
        yield _document(f"{path}/{stem}", "/".join(stem.parts[len(top) :]), files)


def _document(stem: str, id: str, files: Files) -> Document:
    place, data, annotations = f"{stem}.ann", files(".txt"), files(".ann")
    if data is None:
        raise InputError.at(place, None, f"its text is missing. Put {Path(stem).name}.txt beside it.")
    text = decoded(f"{stem}.txt", data)
    if annotations is None:
        return Document(id=id, text=text)
    marks = parse(place, decoded(place, annotations))
    settle(place, text, [mark for mark in marks if mark.kind == "entity"])
    layers = read_layers(place, marks)
    given = files(record.SUFFIX)
    ours = record.decode(stem + record.SUFFIX, given, record.Record) if given else None
    is_untouched = bool(ours and ours.checksum == record.checksum(data, annotations))
    reviewed = record.reviewed(layers, len(text), ours, is_untouched)
    if ours is None:
        configured = _configured_layers(files(record.CONFIGURATION) or b"")
        reviewed = reviewed or {name: [(0, len(text))] for name in configured}
        return Document(id=id, text=text, layers={name: [] for name in reviewed} | layers, reviewed=reviewed)
    layers = {name: [] for name in reviewed} | layers
    return Document(
        id=ours.id,
        text=text,
        lang=ours.lang,
        name=ours.name,
        meta=ours.meta,
        layers=layers,
        reviewed=reviewed,
    )


def _configured_layers(configuration: bytes) -> list[str]:
    """The layers on which a document without annotations was found to have none."""
    types = re.findall(r"^[ \t]*([\w-]+)\s*$", configuration.decode(errors="replace"), re.MULTILINE)
    return list(dict.fromkeys(layer.name for type in types if (layer := layer_of(type)))) or [SPANS]
