"""How common words are: by the wordfreq package, or by lists that the user has installed."""

import unicodedata
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from math import log10
from pathlib import Path
from typing import Literal

from annotator.core.folders import data_folder
from annotator.core.installed import read_installed

ListKind = Literal["frequencies", "easy"]
_COVERED, _EASY_WORDS = 0.77, 3000
_RAREST = 1e-8


@lru_cache(maxsize=100_000)
def spelling(form: str) -> str:
    """As word lists have it."""
    return unicodedata.normalize("NFC", form.casefold()).replace("’", "'")


class Reference:
    """The language at large, with which a text's words are compared."""

    def __init__(self, shares: Mapping[str, float], easy: frozenset[str] = frozenset()) -> None:
        self._shares, self._easy = shares, easy

    def share(self, word: str) -> float:
        """Of all running words. A word with a hyphen that is not listed is as rare as its rarest part."""
        if share := self._shares.get(word):
            return share
        if word[:1].isdigit():  # Lists leave numbers out, and readers do not find them hard.
            return 1e-4
        parts = [part for part in word.replace("'", "-").replace(".", "-").split("-") if part]
        return min((self._shares.get(part, self._unlisted) for part in parts), default=self._unlisted)

    def zipf(self, word: str) -> float:
        """The logarithm of its count in a billion words: 7 for "the", 3 for a word seen once in a million."""
        return log10(self.share(word)) + 9

    @cached_property
    def _unlisted(self) -> float:
        return max(_RAREST, min(self._shares.values()) / 2)

    @cached_property
    def _ranked(self) -> list[str]:
        return sorted(self._shares, key=self._shares.__getitem__, reverse=True)

    @cached_property
    def frequent(self) -> frozenset[str]:
        """The commonest words, which together make up 77% of running text."""
        covered = accumulate(map(self._shares.__getitem__, self._ranked))
        enough = next((at for at, share in enumerate(covered, 1) if share >= _COVERED), None)
        return frozenset(self._ranked[:enough])

    @cached_property
    def easy(self) -> frozenset[str]:
        """For Dale and Chall's formula. Their own list is not free, so the commonest words stand in."""
        return self._easy or frozenset(self._ranked[:_EASY_WORDS])


def _packaged_shares(lang: str) -> Mapping[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict(lang, "large")


@cache
def packaged_reference(lang: str) -> Reference:
    """The score always uses this one, so that it means the same on every machine."""
    return Reference(_packaged_shares(lang))


def list_file(lang: str, kind: ListKind) -> Path:
    return data_folder() / "word-lists" / f"{lang}-{kind}.json"


def installed_lists(lang: str) -> tuple[int, int]:
    """When the user's frequencies and easy words were installed; 0 for none."""
    own, easy = list_file(lang, "frequencies"), list_file(lang, "easy")
    return own.stat().st_mtime_ns if own.is_file() else 0, easy.stat().st_mtime_ns if easy.is_file() else 0


def user_reference(lang: str) -> Reference:
    """For the formulas and the features."""
    times = installed_lists(lang)
    return _user_reference(lang, times) if any(times) else packaged_reference(lang)


@lru_cache(maxsize=2)
def _user_reference(lang: str, times: tuple[int, int]) -> Reference:
    shares = _read(list_file(lang, "frequencies")) if times[0] else _packaged_shares(lang)
    return Reference(shares, frozenset(_read(list_file(lang, "easy")) if times[1] else ()))


def _read(path: Path) -> dict[str, float]:
    return read_installed(path, dict[str, float], "word list")
