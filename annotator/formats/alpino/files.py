"""A treebank's files: a folder or a zip with a sentence a file."""

import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from annotator.core.errors import AnnotatorError, InputError
from annotator.formats.files import natural, read_bytes, writing

LARGEST_MEMBER = 64 * 2**20
LARGEST_EXPANSION = 2**30
MOST_MEMBERS = 500_000
SIGNATURE = "Written by Annotator"
"""Opens the comment that ends each of our files."""
_OUR_NAME = re.compile(r"\d+-[\w.-]+-\d+(?:-[\w.-]+)?\.xml")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)


class TreeFile(NamedTuple):
    place: str
    """For messages."""
    folder: str
    stem: str
    data: bytes


def safe_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", name)[:60].strip("._-") or "text"


def original_stem(stem: str, document_id: str) -> str:
    """The name that an imported tree had before an export numbered it."""
    return re.sub(rf"^\d+-{re.escape(safe_name(document_id))}-\d+-", "", stem)


def _is_tree(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return name.lower().endswith(".xml") and not any(
        part.startswith((".", "__MACOSX")) and part != ".." for part in parts
    )


def tree_files(path: Path) -> Iterator[TreeFile]:
    """In natural order. A folder's subfolders are treebanks of their own."""
    try:
        if path.is_dir():
            found = [child for child in path.iterdir() if _is_tree(child.name) and not child.is_dir()]
            for child in sorted(found, key=lambda child: natural(child.stem)):
                yield TreeFile(str(child), path.resolve().name, child.stem, read_bytes(child))
        elif path.suffix.lower() == ".zip":
            yield from _members(path)
        else:
            yield TreeFile(str(path), path.stem, path.stem, read_bytes(path))
    except OSError as error:
        problem = f"cannot be read ({error.strerror}). Check its name and permissions."
        raise InputError.at(path, None, problem) from error


def _members(path: Path) -> Iterator[TreeFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if _is_tree(member.filename)]
            _check_members(path, members)
            for member in sorted(members, key=lambda member: natural(member.filename[:-4])):
                name = PurePosixPath(member.filename.replace("\\", "/"))
                with archive.open(member) as stream:
                    data = stream.read(member.file_size)
                yield TreeFile(f"{path}/{name}", "/".join(name.parts[:-1]) or path.stem, name.stem, data)
    except _ZIP_FAULTS as error:
        raise InputError.at(
            path, None, f"this is no zip, or a damaged one ({error}). Pack it again."
        ) from error


def _check_members(path: Path, members: list[zipfile.ZipInfo]) -> None:
    if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > LARGEST_EXPANSION:
        limits = f"{MOST_MEMBERS:,} trees or {LARGEST_EXPANSION // 2**20:,} MB unpacked"
        raise InputError.at(path, None, f"holds more than {limits}. Split it into smaller archives.")
    for member in members:
        if member.file_size > LARGEST_MEMBER:
            problem = f"{member.filename} unpacks to more than {LARGEST_MEMBER // 2**20} MB"
        # Python unpacks the other methods without a bound on memory.
        elif member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            problem = f"{member.filename} is encrypted or packed in an unusual way"
        else:
            continue
        raise InputError.at(path, None, f"{problem}. Unpack the archive and import the folder.")


def write_files(files: Iterable[tuple[str, bytes]], path: Path) -> None:
    """Whole or not at all. An earlier export at `path` is replaced."""
    if path.suffix.lower() == ".zip":
        with writing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files:
                archive.writestr(name, data)
        return
    if path.exists() and not path.is_dir():
        raise AnnotatorError(f"{path} is a file. Name a folder for the trees, or a file that ends in .zip.")
    try:
        _write_folder(files, path)
    except OSError as error:
        raise AnnotatorError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error


def _write_folder(files: Iterable[tuple[str, bytes]], folder: Path) -> None:
    is_new = not folder.exists()
    earlier = [] if is_new else _earlier_export(folder)
    draft = folder / f".{os.urandom(6).hex()}.part"
    draft.mkdir(parents=True)
    done: list[tuple[Path, Path]] = []
    try:
        # Drafts do not end in .xml, so that no reader takes what a crash leaves behind for trees.
        moves = [(file, draft / f"{file.name}.old") for file in earlier]
        for name, data in files:
            (new := draft / f"{name}.new").write_bytes(data)
            moves.append((new, folder / name))
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        shutil.rmtree(draft)
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
    shutil.rmtree(draft)


def _earlier_export(folder: Path) -> list[Path]:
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
    if stranger := next((entry for entry in others if not ours or _is_tree(entry.name)), None):
        raise AnnotatorError(
            f"{folder} holds other files than an earlier export, such as {stranger.name}. "
            "Choose a new or empty folder."
        )
    return ours
