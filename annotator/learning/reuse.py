"""Retraining puts the same sentences before the starter model several times. This has it read them once."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
_KEPT: ContextVar[dict[Hashable, Any] | None] = ContextVar("kept", default=None)


@contextmanager
def reusing() -> Iterator[None]:
    """For work in one language. An inner one joins the outer."""
    outer = _KEPT.get()
    token = _KEPT.set({} if outer is None else outer)
    try:
        yield
    finally:
        _KEPT.reset(token)


def reused(what: Hashable, sources: Sequence[object], make: Callable[[], T]) -> T:
    """What `make` gives or, within `reusing`, what it gave before for these very objects.

    Layers consult each other, so `what` should hold a class or function of the caller's own.
    """
    if (kept := _KEPT.get()) is None:
        return make()
    key = what, *map(id, sources)
    if key not in kept:
        kept[key] = make(), tuple(sources)  # While they live, no other object can take their ids.
    found: T = kept[key][0]
    return found
