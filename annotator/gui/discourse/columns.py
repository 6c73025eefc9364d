"""Segments side by side, each a column of wrapped words."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from annotator.core.spans import Span

GUTTER, LINE = 14, 20
_NARROWEST, _WIDEST_WORD, _MOST_LINES = 72, 260, 7


class Word(NamedTuple):
    span: Span
    text: str
    box: QRectF
    """From the top left of its column."""


class Column(NamedTuple):
    left: float
    width: float
    height: float
    words: list[Word]


def lay_out(text: str, segments: Sequence[Sequence[Span]], face: QFont, width: float) -> list[Column]:
    """In as few lines as fit the width. A sentence that is too long even so gets wider."""
    metrics = QFontMetricsF(face)
    space = metrics.horizontalAdvance(" ")
    runs = [_runs(text, words, metrics) for words in segments]
    for lines in range(1, _MOST_LINES + 1):
        wrapped = [_wrapped(own, space, lines) for own in runs]
        widths = [max(_NARROWEST, *(word.box.right() for word in words)) for words in wrapped]
        if sum(widths) + GUTTER * (len(widths) - 1) <= width:
            break
    columns, left = [], max(0, (width - sum(widths) - GUTTER * (len(widths) - 1)) / 2)
    for words, own in zip(wrapped, widths, strict=True):
        ends = {word.box.top(): word.box.right() for word in words}
        for word in words:
            word.box.translate((own - ends[word.box.top()]) / 2, 0)
        columns.append(Column(left, own, len(ends) * LINE, words))
        left += own + GUTTER
    return columns


_Run = list[tuple[Span, str, float]]
"""Words with no space between them, and their widths."""


def _runs(text: str, words: Sequence[Span], metrics: QFontMetricsF) -> list[_Run]:
    runs: list[_Run] = []
    for span in words:
        shown = " ".join(text[slice(*span)].split())
        while (size := metrics.horizontalAdvance(shown)) > _WIDEST_WORD:
            shown = shown[: min(len(shown) - 2, 40)] + "…"
        if not (runs and runs[-1][-1][0][1] == span[0] and _width(runs[-1]) < _WIDEST_WORD / 2):
            runs.append([])
        runs[-1].append((span, shown, size))
    return runs


def _width(run: _Run) -> float:
    return sum(size for _, _, size in run)


def _wrapped(runs: Sequence[_Run], space: float, lines: int) -> list[Word]:
    sizes = list(map(_width, runs))
    limit = max(_NARROWEST, *sizes, (sum(sizes) + space * len(sizes)) / lines + 24)
    words, x, y = [], 0.0, 0
    for run, size in zip(runs, sizes, strict=True):
        if x and x + size > limit:
            x, y = 0, y + LINE
        for span, shown, own in run:
            words.append(Word(span, shown, QRectF(x, y, own, LINE)))
            x += own
        x += space
    return words
