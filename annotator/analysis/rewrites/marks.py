"""Which words of an original and of its wording are marked, for the window and for the exported page."""

from collections.abc import Iterable

from annotator.analysis.simplification.results import Output, Simplification
from annotator.core.spans import Span

Marks = list[tuple[Span, str]]
"""Sorted and apart, each "moved", "copied", "added" or "dropped"."""


def _runs(text: str, marks: Iterable[tuple[Span, str]]) -> Marks:
    runs: Marks = []
    for (start, end), kind in sorted(marks):
        (first, last), before = runs[-1] if runs else ((0, 0), "")
        if kind == before and not text[last:start].strip():
            runs[-1] = (first, max(last, end)), kind
        elif end > last:
            runs.append(((max(start, last), end), kind))
    return runs


def original_marks(text: str, result: Simplification) -> Marks:
    """With offsets in the document's text."""
    words = (word for output in result.outputs for word in output.words)
    moved = [(word.origin, "moved") for word in words if word.origin and word.change == "moved"]
    return _runs(text, moved + [(span, "dropped") for span in result.dropped])


def output_marks(output: Output) -> Marks:
    changed = (word for word in output.words if word.change != "kept")
    return _runs(output.text, (((word.start, word.end), word.change) for word in changed))
