"""Corpora of many files, in a folder or a zip."""

import os
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from annotator.core.errors import AnnotatorError, InputError, InputWarning
from annotator.formats.drafts import drafting
from annotator.formats.files import natural, unreadable, writing

LARGEST_MEMBER = 64 * 2**20
LARGEST_EXPANSION = 2**30
MOST_MEMBERS = 500_000
DEEPEST_ZIP = 3
DEEPEST_FOLDER = 50
TOO_MANY_FOLDERS = f"folders nest more than {DEEPEST_FOLDER} deep. Move the files higher up."
_UNPACK = "Unpack the archive and import the folder."
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
Finder = Callable[[Path], list[Path]]
"""Gives the files of an earlier export in a folder, and raises if the folder is not fit to write to."""


@dataclass
class _Room:
    """How much of the limits is used."""

    files: int = 0
    size: int = 0


_unpacking: ContextVar[tuple[int, _Room] | None] = ContextVar("unpacking", default=None)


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


def zip_names(path: Path) -> list[str]:
    with _opened(path) as archive:
        return [member.filename for member in _members(archive, ())]


def zip_members(path: Path, *suffixes: str, cure: str = _UNPACK) -> Iterator[tuple[PurePosixPath, bytes]]:
    """In natural order."""
    with _opened(path) as archive:
        members = _members(archive, suffixes)
        _spend(path, members, _Room())
        for member in members:
            _check(path, member, cure)
        for member in sorted(members, key=lambda member: natural(member.filename.rpartition(".")[0])):
            with archive.open(member) as stream:
                yield PurePosixPath(member.filename.replace("\\", "/")), stream.read(member.file_size)


@contextmanager
def unpacked(
    path: Path, *suffixes: str, on_error: Callable[[InputError], None] | None = None
) -> Iterator[Path]:
    """The zip's files, or those with these suffixes, in a temporary folder. Messages name the zip instead.

    A member that cannot be unpacked raises, or goes to `on_error`. Zips in zips share the limits.
    """
    depth, room = _unpacking.get() or (0, _Room())
    if depth >= DEEPEST_ZIP:
        raise InputError.at(path, None, f"zips nest more than {DEEPEST_ZIP} deep. Unpack them first.")
    with TemporaryDirectory(prefix="annotator-") as scratch:
        (folder := Path(scratch).resolve() / (path.stem.strip(".") or "zip")).mkdir()
        with _opened(path) as archive:
            members = _members(archive, suffixes)
            _spend(path, members, room)
            for member in members:
                try:
                    _unpack(path, archive, member, folder)
                except InputError as error:
                    if on_error is None:
                        raise
                    on_error(error)
        token = _unpacking.set((depth + 1, room))
        try:
            with warnings.catch_warnings(record=True) as remarks:
                warnings.simplefilter("always", InputWarning)
                yield folder
        except AnnotatorError as error:
            raise as_packed(error, folder, path) from error.__cause__
        finally:
            _unpacking.reset(token)
            for remark in remarks:
                message = str(remark.message).replace(str(folder), str(path))
                warnings.warn(message, remark.category, stacklevel=1)


def as_packed(error: AnnotatorError, folder: Path, path: Path) -> AnnotatorError:
    """An error about a file that was unpacked into `folder`, naming its place in the zip."""
    error.args = (str(error).replace(str(folder), str(path)),)
    return error


def _members(archive: zipfile.ZipFile, suffixes: tuple[str, ...]) -> list[zipfile.ZipInfo]:
    return [
        member
        for member in archive.infolist()
        if is_wanted(member.filename, *(suffixes or ("",))) and not member.filename.endswith(("/", "\\"))
    ]


def _spend(path: Path, members: list[zipfile.ZipInfo], room: _Room) -> None:
    size = sum(member.file_size for member in members)
    if room.files + len(members) > MOST_MEMBERS or room.size + size > LARGEST_EXPANSION:
        limits = f"{MOST_MEMBERS:,} files or {LARGEST_EXPANSION // 2**20:,} MB unpacked"
        raise InputError.at(path, None, f"holds more than {limits}. Split it into smaller archives.")
    room.files += len(members)
    room.size += size


def _check(path: Path, member: zipfile.ZipInfo, cure: str = _UNPACK) -> None:
    if member.file_size > LARGEST_MEMBER:
        problem = f"{member.filename} unpacks to more than {LARGEST_MEMBER // 2**20} MB"
    # Python unpacks the other methods without a bound on memory.
    elif member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        problem = f"{member.filename} is encrypted or packed in an unusual way"
    else:
        return
    raise InputError.at(path, None, f"{problem}. {cure}")


def _unpack(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> None:
    _check(path, member)
    parts = [part for part in re.split(r"[/\\]", member.filename) if part.strip(". ")]
    if len(parts) > DEEPEST_FOLDER:
        raise InputError.at(path, None, TOO_MANY_FOLDERS)
    try:
        with archive.open(member) as stream:
            data = stream.read(member.file_size)
        # On Windows a colon would name a drive, outside the folder.
        target = folder.joinpath(*(part.replace(":", "_") if os.name == "nt" else part for part in parts))
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as copy:
            copy.write(data)
    except (*_ZIP_FAULTS, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        problem = f"{member.filename} is damaged or cannot be unpacked ({reason}). Pack it again."
        raise InputError.at(path, None, problem) from error


def write_files(files: Iterable[tuple[str, bytes]], path: Path, earlier_export: Finder) -> None:
    """Whole or not at all. An earlier export at `path` is replaced."""
    if path.suffix.lower() == ".zip":
        with writing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files:
                archive.writestr(name, data)
        return
    if path.exists() and not path.is_dir():
        raise AnnotatorError(f"{path} is a file. Name a folder to write to, or a file that ends in .zip.")
    with drafting(path, is_folder=True) as draft:
        folder, scratch = Path(draft.target), Path(draft.scratch)
        earlier = earlier_export(path) if path.exists() else []
        scratch.mkdir()
        # Drafts have suffixes of their own, so that no reader takes in what a crash leaves behind.
        draft.moves = [(str(file.absolute()), f"{scratch}/{at}.old") for at, file in enumerate(earlier)]
        for at, (name, data) in enumerate(files):
            (new := scratch / f"{at}.new").write_bytes(data)
            draft.moves.append((str(new), str(folder / name)))


class Names:
    """File names that differ on any file system."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._numbers: dict[str, Iterator[int]] = {}

    def free(self, wanted: str) -> str:
        name = wanted
        while name.lower() in self._taken:
            name = f"{wanted}-{next(self._numbers.setdefault(wanted.lower(), count(2)))}"
        self._taken.add(name.lower())
        return name
