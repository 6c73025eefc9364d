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


def is_reusing() -> bool:
    return _KEPT.get() is not None


def in_batches(
    what: Hashable, things: Sequence[T], source: Callable[[T], object], weigh: Callable[[T], int], most: int
) -> Iterator[list[T]]:
    """Runs that end once they weigh `most`. Within `reusing`, one that was cut before is cut alike.

    So learnt and held-back sentences are not read again when they come together.
    """
    earlier: dict[int, list[object]] = reused((in_batches, what), (), dict)
    first = 0
    while first < len(things):
        known = earlier.get(id(source(things[first])), [])
        batch = things[first : first + len(known)]
        if not known or list(map(id, known)) != [id(source(each)) for each in batch]:
            last, weight = first, 0
            while last < len(things) and weight < most:
                last, weight = last + 1, weight + weigh(things[last])
            batch = things[first:last]
            earlier[id(source(batch[0]))] = list(map(source, batch))
        first += len(batch)
        yield list(batch)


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
