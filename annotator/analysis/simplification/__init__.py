"""Splitting a sentence into simpler ones at its signs. Plain Python, fast enough for the window to call."""

from annotator.analysis.simplification.engine import simplify
from annotator.analysis.simplification.results import (
    RULES,
    SCHEMES,
    SOURCE_SCHEMES,
    Options,
    Output,
    Simplification,
    Step,
    Word,
)

__all__ = [
    "RULES",
    "SCHEMES",
    "SOURCE_SCHEMES",
    "Options",
    "Output",
    "Simplification",
    "Step",
    "Word",
    "simplify",
]
