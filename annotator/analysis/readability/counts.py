"""Sentences, words, syllables and ideas: what the formulas are made of."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

_DICTIONARIES = {"en": "en_US", "nl": "nl_NL"}
_IDEAS = frozenset(("VERB", "ADJ", "ADV", "ADP", "CCONJ", "SCONJ"))
_CLITIC = re.compile(r"n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)
_SILENT = re.compile(
    r"(?:(?<![^aeiouyl]l)e|(?<![td])(?<![^aeiouylr]l)ed|(?<![scxzg])(?<![cs]h)(?<![^aeiouyl]l)es)$"
)


_GLIDE = re.compile(r"(?<=aa|oo|oe|.u)i(?=[ei])|(?<=e)i(?=e)")
"""The i of Dutch "mooie", which parts two syllables."""


class Counts(Struct, frozen=True):
    sentences: int = 0
    words: int = 0
    syllables: int = 0
    ideas: int = 0
    """Verbs, adjectives, adverbs, prepositions and conjunctions."""

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@cache
def _hyphenator(lang: str) -> Any:
    import pyphen  # type: ignore[import-untyped,unused-ignore]

    return pyphen.Pyphen(lang=_DICTIONARIES[lang], left=1, right=1)


@lru_cache(maxsize=50_000)
def syllables(word: str, lang: str) -> int:
    """At least one. Hyphenation avoids breaks such as "ma-ny", so vowels are counted too."""
    total = 0
    for part in re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", word.lower())):
        pieces = _hyphenator(lang).inserted(part).split("-")
        spoken = _SILENT.sub("", part) if lang == "en" else _GLIDE.sub("j", part)
        by_vowels = len(re.findall("[aeiouyàáèéêíóôú]+|[äëïöü][aeiouy]*", spoken))
        total += max(by_vowels, sum(bool(re.search("[^b-df-hj-np-tv-xz]", piece)) for piece in pieces))
    return max(1, total)


def is_word(form: str, lang: str) -> bool:
    """Neither punctuation nor an English clitic, which belongs to the word before it."""
    return any(map(str.isalnum, form)) and not (lang == "en" and _CLITIC.fullmatch(form))


def count(sentences: Iterable[Iterable[tuple[str, str]]], lang: str) -> Counts:
    """Each sentence is given as its tokens' forms and universal word classes."""
    total = Counts()
    for sentence in sentences:
        words = [(syllables(form, lang), upos) for form, upos in sentence if is_word(form, lang)]
        total += Counts(
            int(bool(words)),
            len(words),
            sum(size for size, _ in words),
            sum(upos in _IDEAS for _, upos in words),
        )
    return total
