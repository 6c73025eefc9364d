"""The classic formulas. Each gives None for a text without words."""

from math import sqrt
from typing import NamedTuple

from annotator.analysis.readability.counts import Counts

_DOUMA_GRADES = ((0, 18), (30, 16), (50, 12), (60, 10), (70, 8), (80, 7), (90, 6), (100, 5), (120, 3))
"""Flesch's bands of reading ease, which Douma kept, with the years of schooling at each edge."""


def _linear(counts: Counts, base: float, per_word: float, per_syllable: float) -> float | None:
    if not counts.words:
        return None
    return base + per_word * counts.words / counts.sentences + per_syllable * counts.syllables / counts.words


def flesch_kincaid(counts: Counts) -> float | None:
    """An American school grade, for English."""
    return _linear(counts, -15.59, 0.39, 11.8)


def flesch_douma(counts: Counts) -> float | None:
    """Reading ease for Dutch, from about 0 (hard) to 120 (easy)."""
    return _linear(counts, 207, -0.93, -77)


def grade_level(counts: Counts, lang: str) -> float | None:
    """Years of schooling: Flesch-Kincaid for English, and for Dutch the band of the Flesch-Douma score."""
    if lang == "en":
        return flesch_kincaid(counts)
    if (ease := flesch_douma(counts)) is None:
        return None
    upper = next((at for at, (edge, _) in enumerate(_DOUMA_GRADES) if at and ease <= edge), -1)
    (low, harder), (high, easier) = _DOUMA_GRADES[upper - 1], _DOUMA_GRADES[upper]
    return harder + (easier - harder) * (ease - low) / (high - low)


def idea_density(counts: Counts) -> float | None:
    """Ideas a word. Lower is easier."""
    return counts.ideas / counts.words if counts.words else None


class Measures(NamedTuple):
    """What the other formulas need beside `Counts`, each as a share of the words."""

    letters: float
    polysyllables: float
    seven_letters: float
    types: float
    frequent: float
    unfamiliar: float


TITLES = {
    "flesch": ("Flesch reading ease", "higher is easier"),
    "flesch_kincaid": ("Flesch-Kincaid", "school grade"),
    "fog": ("Gunning fog", "school grade"),
    "smog": ("SMOG", "school grade"),
    "ari": ("Automated readability index", "school grade"),
    "coleman_liau": ("Coleman-Liau", "school grade"),
    "dale_chall": ("Dale-Chall", "5 is easy, 10 hard"),
    "flesch_douma": ("Flesch-Douma", "higher is easier"),
    "brouwer": ("Leesindex Brouwer", "higher is easier"),
    "clib": ("CLIB", "higher is easier"),
    "lix": ("LIX", "20 is easy, 60 hard"),
}


def classical(counts: Counts, per_word: Measures, lang: str) -> dict[str, float]:
    """Those of the language, by their names in `TITLES`."""
    if not counts.words:
        return {}
    length = counts.words / counts.sentences
    if lang == "en":
        found = {
            "flesch": _linear(counts, 206.835, -1.015, -84.6),
            "flesch_kincaid": flesch_kincaid(counts),
            "fog": 0.4 * (length + 100 * per_word.polysyllables),
            "smog": 3.1291 + 1.043 * sqrt(30 * per_word.polysyllables * length),
            "ari": 4.71 * per_word.letters + 0.5 * length - 21.43,
            "coleman_liau": 5.88 * per_word.letters - 29.6 / length - 15.8,
            "dale_chall": 15.79 * per_word.unfamiliar
            + 0.0496 * length
            + 3.6365 * (per_word.unfamiliar > 0.05),
        }
    else:
        lexical = 46 - 6.603 * per_word.letters + 47.4 * per_word.frequent - 36.5 * per_word.types
        found = {
            "flesch_douma": flesch_douma(counts),
            "brouwer": _linear(counts, 195, -2, -67),
            "clib": lexical + 142.5 / length,
        }
    found["lix"] = length + 100 * per_word.seven_letters
    return {name: value for name, value in found.items() if value is not None}
