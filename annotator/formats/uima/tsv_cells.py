"""The escapes of WebAnno TSV."""

import re

NOTHING, NO_VALUE = "_", "*"
_LETTERS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}
_MEANINGS = {letter: character for character, letter in _LETTERS.items()}
_NUMBERED = re.compile(r"((?:[^\\]|\\.)*?)\[([0-9]{1,9}(?:_[0-9]{1,9})?)\]", re.DOTALL)
_IN_VALUES, _IN_TEXT = re.compile(r"[\\\[\]|_;*\t\n\r]|->"), re.compile(r"[\\\t\r\f\x08]")


def _escape(match: re.Match[str]) -> str:
    return "\\" + _LETTERS.get(match[0], match[0])


def escaped_value(value: str) -> str:
    return _IN_VALUES.sub(_escape, value)


def escaped_text(text: str) -> str:
    return _IN_TEXT.sub(_escape, text)


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\([\\\[\]|_;*tnrfb]|->)", lambda at: _MEANINGS.get(at[1], at[1]), text)


def split(cell: str, separator: str) -> list[str]:
    """At each separator that is not escaped."""
    if "\\" not in cell:
        return cell.split(separator)
    parts, start = [], 0
    for match in re.finditer(rf"\\(?:->|.)|({re.escape(separator)})", cell):
        if match[1]:
            parts.append(cell[start : match.start()])
            start = match.end()
    return [*parts, cell[start:]]


def numbered(entry: str) -> tuple[str, str]:
    """`PER[3]` as its value, still escaped, and the number that tells its annotation from others."""
    match = entry.endswith("]") and _NUMBERED.fullmatch(entry)
    return (match[1], match[2]) if match else (entry, "")


def value_of(entry: str) -> str:
    return "" if entry in (NOTHING, NO_VALUE) else unescaped(entry)
