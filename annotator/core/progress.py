"""How long work reports on itself. A callback cancels the work by raising."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is going on and the share of it that is done, from 0 to 1."""


def silent(message: str, share: float) -> None:
    """The default for callers who do not watch."""


def stage(progress: Progress, first: float, last: float) -> Progress:
    """Report a part of the work as the stretch from `first` to `last` of the whole."""
    return lambda message, share: progress(message, first + share * (last - first))
