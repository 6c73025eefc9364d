"""The log of unexpected errors, which the window, its workers and the commands share."""

import faulthandler
import sys
import time
from contextlib import suppress
from pathlib import Path

from annotator.core.folders import settings_file
from annotator.core.version import VERSION

_MOST_BYTES = 1_000_000


def log_file() -> Path:
    return settings_file().with_name("annotator.log")


def note(text: str) -> None:
    """Never fails: the fault that is being noted may be a full disk."""
    path = log_file()
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')}  Annotator {VERSION} on {sys.platform}"
    with suppress(OSError):
        if path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".old.log"))
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="backslashreplace") as stream:
            stream.write(f"{heading}\n{text.rstrip()}\n\n")


def note_error(error: BaseException) -> str:
    """Returns what to tell the user."""
    from traceback import format_exception

    note("".join(format_exception(error)))
    cause = "the computer ran out of memory" if isinstance(error, MemoryError) else repr(error)[:200]
    return f"Something unexpected went wrong ({cause}). Earlier work is safe. Details are in {log_file()}."


def note_crashes(path: Path | None = None) -> None:
    """Have a crash below Python leave its place in the log, or in another file."""
    path = path or log_file()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        faulthandler.enable(path.open("ab"))
