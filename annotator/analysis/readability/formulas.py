"""The classic formulas. Each gives None for a text without words."""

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
