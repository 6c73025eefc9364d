"""Corpora of many files, in a folder or a zip."""

import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from annotator.core.errors import AnnotatorError, InputError
from annotator.formats.files import natural, unreadable, writing

LARGEST_MEMBER = 64 * 2**20
LARGEST_EXPANSION = 2**30
MOST_MEMBERS = 500_000
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
Finder = Callable[[Path], list[Path]]
"""Gives the files of an earlier export in a folder, and raises if the folder is not fit to write to."""


def safe_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", name)[:60].strip("._-") or "text"


def is_wanted(name: str, *suffixes: str) -> bool:
    """Whether a file has one of these suffixes and is not hidden."""
    return name.lower().endswith(suffixes) and not any(
        part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts
    )


def sibling(path: Path, suffix: str) -> Path | None:
    """The file of the same name with another suffix, if there is one."""
    names = (path.with_suffix(spelling) for spelling in (suffix, suffix.upper()))
    return next((name for name in names if name.is_file()), None)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _ZIP_FAULTS as error:
        problem = f"this is no zip, or a damaged one ({error}). Pack it again."
        raise InputError.at(path, None, problem) from error
    except OSError as error:
        raise unreadable(path, error) from error


def zip_holds(path: Path, suffix: str) -> bool:
    with _opened(path) as archive:
        return any(is_wanted(name, suffix) for name in archive.namelist())


def zip_members(path: Path, *suffixes: str) -> Iterator[tuple[PurePosixPath, bytes]]:
    """In natural order."""
    with _opened(path) as archive:
        members = [member for member in archive.infolist() if is_wanted(member.filename, *suffixes)]
        _check_members(path, members)
        for member in sorted(members, key=lambda member: natural(member.filename.rpartition(".")[0])):
            with archive.open(member) as stream:
                yield PurePosixPath(member.filename.replace("\\", "/")), stream.read(member.file_size)


def _check_members(path: Path, members: list[zipfile.ZipInfo]) -> None:
    if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > LARGEST_EXPANSION:
        limits = f"{MOST_MEMBERS:,} files or {LARGEST_EXPANSION // 2**20:,} MB unpacked"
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


def write_files(files: Iterable[tuple[str, bytes]], path: Path, earlier_export: Finder) -> None:
    """Whole or not at all. An earlier export at `path` is replaced."""
    if path.suffix.lower() == ".zip":
        with writing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files:
                archive.writestr(name, data)
        return
    if path.exists() and not path.is_dir():
        raise AnnotatorError(f"{path} is a file. Name a folder to write to, or a file that ends in .zip.")
    try:
        _write_folder(files, path, earlier_export)
    except OSError as error:
        raise AnnotatorError(f"{path} cannot be written ({error.strerror}). Choose another place.") from error


def _write_folder(files: Iterable[tuple[str, bytes]], folder: Path, earlier_export: Finder) -> None:
    is_new = not folder.exists()
    earlier = [] if is_new else earlier_export(folder)
    draft = folder / f".{os.urandom(6).hex()}.part"
    draft.mkdir(parents=True)
    done: list[tuple[Path, Path]] = []
    try:
        # Drafts have suffixes of their own, so that no reader takes in what a crash leaves behind.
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
