"""Reading and writing files: what every format needs."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from annotator.core.errors import AnnotatorError, InputError, InputWarning
from annotator.formats.drafts import drafting, is_holding_back, is_stream, unwritable
from annotator.store.database import is_project

Location = str | PathLike[str]
LARGEST_FILE = 512 * 2**20
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_UTF8_LETTER = re.compile(rb"\xc3[\x80-\xbf]|\xe2\x80[\x80-\xbf]")


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts 2 before 10."""
    parts = re.split(r"([0-9]+)", name.lower())
    return [
        (len(digits := part.lstrip("0")), digits) if part.isascii() and part.isdigit() else (0, part)
        for part in parts
    ]


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError.at(path, None, f"cannot be read ({error.strerror}). Check its name and permissions.")


def warn(problem: InputError) -> None:
    """Of a fault that does not keep the rest of the file out."""
    warnings.warn(str(problem), InputWarning, stacklevel=3)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError.at(
                path, None, f"larger than {LARGEST_FILE // 2**20} MB. Split it into smaller files."
            )
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def read_text(path: Path) -> str:
    """The file's text without a byte-order mark; line ends stay as they are."""
    text = decoded(path, read_bytes(path))
    if not text.strip():
        raise InputError.at(path, None, "the file is empty. Choose one that holds text.")
    return text


def head(path: Path) -> str:
    """How a file starts, to recognise its format by. Only ASCII is kept, so the encoding does not matter."""
    try:
        with path.open("rb") as stream:
            return stream.read(4096).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return ""


def decoded(path: Path | str, data: bytes) -> str:
    """As `read_text`, for a file that may be empty or lie in an archive."""
    import chardet

    if not data:
        return ""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError.at(path, None, "this is a binary file, not text. Save it as plain text (UTF-8).")
    if encoding == "Windows-1252" and _UTF8_LETTER.search(data):
        raise InputError.at(path, None, "damaged: partly UTF-8 and partly not. Save it again as UTF-8.")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        problem = f"damaged at byte {error.start}: that is not {encoding}. Save it again as UTF-8."
        raise InputError.at(path, None, problem) from error


def destination(path: Location, *suffixes: str) -> Path:
    """Where a user wants a file, checked before the work starts. With `suffixes`, it must have one."""
    if (path := Path(path)).is_file() and is_project(path):
        raise AnnotatorError(f"{path} is a project, which writing to it would destroy. Choose another name.")
    if suffixes and path.suffix.lower() not in suffixes:
        choices = " or ".join(filter(None, (", ".join(suffixes[:-1]), suffixes[-1])))
        raise AnnotatorError(f"{path} cannot be written in that format. End its name in {choices}.")
    return path


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Write a file whole or not at all, so that a failure leaves the old one as it was."""
    if is_stream(path) and not is_holding_back():
        try:
            with path.open("wb") as stream:
                yield stream
        except OSError as error:
            raise unwritable(path, error) from error
        return
    with drafting(path) as draft, Path(draft.scratch).open("xb") as stream:
        yield stream
