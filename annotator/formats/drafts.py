"""Files that are complete, but not yet in their place."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from tempfile import gettempdir

from msgspec import Struct

from annotator.core.errors import AnnotatorError


class Draft(Struct):
    """Plain data, so that a worker can write it and the window settle it."""

    target: str
    scratch: str
    """A hidden file, or a hidden folder of files."""
    moves: list[tuple[str, str]] | None = None
    """For a folder: the files of an earlier export out, and the new ones in."""

    def commit(self) -> None:
        """Whole or not at all."""
        target, scratch = Path(self.target), Path(self.scratch)
        try:
            if self.moves is not None:
                _move_all(self.moves, target)
            elif is_stream(target):
                with scratch.open("rb") as source, target.open("wb") as stream:
                    shutil.copyfileobj(source, stream)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                scratch.replace(target)
        except OSError as error:
            raise unwritable(target, error) from error
        finally:
            self.discard()

    def discard(self) -> None:
        remove_scratch(Path(self.scratch))


def remove_scratch(scratch: Path) -> None:
    with suppress(OSError):
        if scratch.is_dir():
            shutil.rmtree(scratch)
        else:
            scratch.unlink()


_held: ContextVar[list[Draft] | None] = ContextVar("held", default=None)
on_draft: ContextVar[Callable[[str], object]] = ContextVar("on_draft", default=bool)
"""Told of each draft before it is made, in a process that may be killed."""


def scratch_name(folder: Path, name: str) -> Path:
    scratch = folder.absolute() / f".{name[:50]}.{os.urandom(6).hex()}.part"
    on_draft.get()(str(scratch))
    return scratch


def unwritable(path: Path, error: OSError) -> AnnotatorError:
    return AnnotatorError(f"{path} cannot be written ({error.strerror}). Choose another place.")


def is_stream(path: Path) -> bool:
    """Such as a pipe, which cannot be replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def is_holding_back() -> bool:
    return _held.get() is not None


@contextmanager
def drafting(target: Path, *, is_folder: bool = False) -> Iterator[Draft]:
    """The block fills the draft, which then takes its place, unless drafts are being held back."""
    try:
        if target.is_dir() and not is_folder:
            raise AnnotatorError(f"{target} cannot be written (it is a folder). Name a file.")
        if is_stream(target):
            home = Path(gettempdir())
        else:
            target = target.resolve()
            # On the target's own file system, where moving is instant and all or nothing.
            home = next(place for place in (target, *target.parents) if place.is_dir())
        draft = Draft(str(target), str(scratch_name(home, target.name)), [] if is_folder else None)
        try:
            yield draft
        except BaseException:
            draft.discard()
            raise
    except OSError as error:
        raise unwritable(target, error) from error
    if (held := _held.get()) is None:
        draft.commit()
    else:
        held.append(draft)


@contextmanager
def held_back() -> Iterator[list[Draft]]:
    """What the block writes stays in drafts, for the caller to commit or discard."""
    drafts: list[Draft] = []
    token = _held.set(drafts)
    try:
        yield drafts
    except BaseException:
        discard_all(drafts)
        raise
    finally:
        _held.reset(token)


def commit_all(drafts: list[Draft]) -> None:
    try:
        for draft in drafts:
            draft.commit()
    finally:
        discard_all(drafts)


def discard_all(drafts: list[Draft]) -> None:
    for draft in drafts:
        draft.discard()


def _move_all(moves: list[tuple[str, str]], folder: Path) -> None:
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    done: list[tuple[str, str]] = []
    try:
        for source, target in moves:
            Path(source).rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            Path(target).rename(source)
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
