"""The languages that the program knows."""

import re
from functools import cache

LANGUAGES = {"en": "English", "nl": "Dutch"}
_SPELLINGS = {
    "eng": "en",
    "english": "en",
    "engels": "en",
    "nld": "nl",
    "dut": "nl",
    "dutch": "nl",
    "nederlands": "nl",
}
_SAMPLE = 20_000


def language_code(name: str) -> str | None:
    """ "nl" for `NL`, `nl-BE` or `Dutch`; None for another language."""
    stem = re.split(r"[-_]", name.strip().lower())[0]
    return stem if stem in LANGUAGES else _SPELLINGS.get(stem)


@cache
def _function_words() -> tuple[set[str], set[str]]:
    from stopwordsiso import stopwords

    # The English list holds every two-letter country code, "de" and "nl" among them.
    short = {"a", "i", "am", "an", "as", "at", "be", "by", "do", "he", "if", "in", "is", "it", "me", "my"}
    short |= {"no", "of", "on", "or", "so", "to", "up", "us", "we"}
    return {word for word in stopwords("en") if len(word) > 2} | short, stopwords("nl")


def guess_language(text: str, default: str = "en") -> str:
    """`default` is for a text that gives nothing away."""
    english, dutch = _function_words()
    words = re.findall(r"[^\W\d]+", text[:_SAMPLE].lower())
    lead = sum((word in dutch) - (word in english) for word in words)
    return "nl" if lead > 0 else "en" if lead < 0 else default
