"""Office files, which are zips of XML."""

from collections.abc import Iterable
from pathlib import Path

from annotator.core.errors import InputError
from annotator.formats.bundles import zip_members
from annotator.formats.files import read_bytes

MOST_ELEMENTS = 4_000_000
"""About a gigabyte as a tree."""
_COMPOUND_FILE = bytes.fromhex("d0cf11e0")


def package_parts(path: Path) -> tuple[bytes, dict[str, bytes]]:
    """The file, once it is known to be within the limits, and its XML parts by name."""
    data, suffix = read_bytes(path), path.suffix.lower()
    if data.startswith(_COMPOUND_FILE):
        problem = f"it has a password, or is in an older format than {suffix}"
        raise InputError.at(path, None, f"{problem}. Save a copy as {suffix} without a password.")
    if not data.startswith(b"PK"):
        raise damaged(path, "it is empty" if not data else "it is of another kind than its name says")
    cure = "Split it into parts, or save it as plain text or CSV."
    parts = {str(name): part for name, part in zip_members(path, ".xml", cure=cure)}
    check_elements(path, parts.values())
    return data, parts


def check_elements(path: Path, parts: Iterable[bytes]) -> None:
    if sum(part.count(b"<") - part.count(b"</") for part in parts) > MOST_ELEMENTS:
        raise InputError.at(
            path, None, f"has over {MOST_ELEMENTS:,} elements of markup. Split it into parts."
        )


def damaged(path: Path, reason: object) -> InputError:
    cure = "Open it in the program that made it, and save it again."
    return InputError.at(path, None, f"cannot be read as {path.suffix.lower()} ({str(reason)[:200]}). {cure}")
