"""Formats that give both offsets and the words at them: where the words really are."""

import re
import unicodedata

from annotator.core.spans import Span


def same_words(one: str, other: str) -> bool:
    """Whatever their spacing and the encoding of their accents."""
    return one == other or _bare(one) == _bare(other)


def _bare(words: str) -> str:
    return unicodedata.normalize("NFC", "".join(words.split()))


def certain_place(text: str, quote: str, stated: Span | None) -> Span | None:
    """Where a quote stands whose offsets are wrong: at one of the stated ends, or at its only occurrence."""
    if not (letters := _bare(quote)):
        return None
    pattern = re.compile(r"\s*".join(map(_either_encoding, letters)))
    found = [match.span() for match in pattern.finditer(text)]
    words = [span for span in found if not any(_splits_word(text, at) for at in span)]
    start, end = stated or (-1, -1)
    candidates = (
        [span for span in found if span[0] == start and (span in words or span[1] == end + 1)]
        or [span for span in words if span[1] == end]
        or words
    )
    return candidates[0] if len(candidates) == 1 else None


def _either_encoding(letter: str) -> str:
    return f"(?:{re.escape(letter)}|{re.escape(unicodedata.normalize('NFD', letter))})"


def _splits_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and (text[at - 1 : at + 1].isalnum() or unicodedata.combining(text[at]) > 0)
