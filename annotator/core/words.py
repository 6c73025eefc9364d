"""Letters and words as a reader sees them, however many code points they take."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from annotator.core.spans import Span

INVISIBLE = "\ufeff\u200b"
ACCENTS = "\u0300-\u036f"
LETTER = rf"[\w{ACCENTS}]"


def one_character_a_letter(text: str) -> tuple[str, Sequence[int]]:
    """A stand-in for `text` in which no cut parts a letter from its accent, and its offsets in `text`."""
    if text.isascii():
        return text, range(len(text) + 1)
    import regex

    letters = regex.findall(r"\X", text)
    # A letter that begins with a space is a stray accent; it counts as the accent.
    plain = "".join(
        " " if letter in INVISIBLE else unicodedata.normalize("NFC", letter.lstrip() or " ")[0]
        for letter in letters
    )
    return plain, list(accumulate(map(len, letters), initial=0))


def spelling(form: str) -> str:
    """As lexicons and the word tables of models have it."""
    return unicodedata.normalize("NFC", form.lower().replace("’", "'"))


def rough_words(text: str, offset: int) -> list[Span]:
    """Words and marks, to select by until the parser's tokens are there."""
    plain, starts = one_character_a_letter(text)
    return [
        (offset + starts[word.start()], offset + starts[word.end()]) for word in re.finditer(r"\w+|\S", plain)
    ]


def search_pattern(query: str) -> re.Pattern[str]:
    """Finds `query` in any case, across line breaks, and however its accents are encoded."""

    def spellings(character: str) -> str:
        if character in "'’":
            return "['’]"
        apart = unicodedata.normalize("NFD", character)
        return re.escape(character) if apart == character else f"(?:{character}|{re.escape(apart)})"

    words = ("".join(map(spellings, word)) for word in unicodedata.normalize("NFC", query).split())
    return re.compile(r"\s+".join(words) + f"(?![{ACCENTS}])", re.IGNORECASE)
