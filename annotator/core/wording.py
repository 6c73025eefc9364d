"""Small pieces of English that messages share."""

from datetime import datetime


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def quoted(words: str) -> str:
    """Short and on one line, as in the title of a step."""
    return f"“{shortened(' '.join(words.split()), 29)}”"


def percent(share: float | None) -> str:
    return "undefined" if share is None else f"{100 * share:.1f}%"


def coefficient(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def when(time: str) -> str:
    """A stored time, as the local clock showed it."""
    return datetime.fromisoformat(time).astimezone().strftime("%d %b %Y, %H:%M")
