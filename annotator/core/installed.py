"""Reading back what was installed in the data folder."""

from pathlib import Path
from typing import TypeVar

import msgspec

from annotator.core.errors import InputError

T = TypeVar("T")


def read_installed(path: Path, kind: type[T], noun: str) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError.at(path, None, f"this {noun} is damaged. Delete it, or install it again.") from error
