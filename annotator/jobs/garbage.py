"""Garbage collection in a process that does long work."""

import gc


def collect_seldom() -> None:
    """Tokens and features come by the million, and form no cycles."""
    gc.set_threshold(50_000)
