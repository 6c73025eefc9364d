"""Small pieces of English that messages share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None) -> str:
    return "undefined" if share is None else f"{100 * share:.1f}%"


def coefficient(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
