"""A treebank's files: a folder or a zip with a sentence a file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from annotator.core.errors import AnnotatorError
from annotator.formats.bundles import is_wanted, safe_name, zip_members, zip_names
from annotator.formats.files import natural, read_bytes, unreadable
from annotator.formats.markup import root_tag

SIGNATURE = "Written by Annotator"
"""Opens the comment that ends each of our files."""
_OUR_NAME = re.compile(r"\d+-[\w.-]+-\d+(?:-[\w.-]+)?\.xml")


class TreeFile(NamedTuple):
    place: str
    """For messages."""
    folder: str
    stem: str
    data: bytes


def original_stem(stem: str, document_id: str) -> str:
    """The name that an imported tree had before an export numbered it."""
    return re.sub(rf"^\d+-{re.escape(safe_name(document_id))}-\d+-", "", stem)


def is_packed_treebank(path: Path) -> bool:
    """A zip of nothing but trees is read as it is, which spares unpacking a file for each sentence."""
    if path.is_dir() or not all(is_wanted(name, ".xml") for name in zip_names(path)):
        return False
    return root_tag(next((data for _, data in zip_members(path, ".xml")), b"")) == "alpino_ds"


def loose_files(folder: Path, files: Iterable[Path]) -> Iterator[TreeFile]:
    name = folder.resolve().name
    for file in sorted(files, key=lambda file: natural(file.stem)):
        yield TreeFile(str(file), name, file.stem, read_bytes(file))


def tree_files(path: Path) -> Iterator[TreeFile]:
    """In natural order. A folder's subfolders are treebanks of their own."""
    try:
        if path.is_dir():
            found = [
                child for child in path.iterdir() if is_wanted(child.name, ".xml") and not child.is_dir()
            ]
            yield from loose_files(path, found)
        elif path.suffix.lower() == ".zip":
            for name, data in zip_members(path, ".xml"):
                yield TreeFile(f"{path}/{name}", "/".join(name.parts[:-1]) or path.stem, name.stem, data)
        else:
            yield TreeFile(str(path), path.stem, path.stem, read_bytes(path))
    except OSError as error:
        raise unreadable(path, error) from error


def earlier_export(folder: Path) -> list[Path]:
    """Our files in a folder that is fit to write to."""
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    ours: list[Path] = []
    others: list[Path] = []
    for entry in entries:
        is_ours = (
            _OUR_NAME.fullmatch(entry.name) and entry.is_file() and SIGNATURE.encode() in entry.read_bytes()
        )
        (ours if is_ours else others).append(entry)
    # Notes beside an earlier export are harmless, but other trees would become part of the treebank.
    if stranger := next((entry for entry in others if not ours or is_wanted(entry.name, ".xml")), None):
        raise AnnotatorError(
            f"{folder} holds other files than an earlier export, such as {stranger.name}. "
            "Choose a new or empty folder."
        )
    return ours
