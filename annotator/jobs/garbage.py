"""Garbage collection in a process that does long work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """Tokens and features come by the million, and form no cycles."""
    gc.set_threshold(50_000)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For one job in a script's process, which keeps its own setting."""
    thresholds = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
