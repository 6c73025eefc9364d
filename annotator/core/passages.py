"""Passages: the paragraphs in which a text is laid out, parsed and predicted."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from annotator.core.spans import Span

LONGEST = 2_500
"""Longer paragraphs are cut, so that no step takes longer than a frame or holds up the worker."""

_WIDEST_WRAP = 120
_LINE = re.compile(r"\S(?:[^\r\n\f\u2028\u2029]*\S)?")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")
_CLOSED = re.compile(r"[.!?…:][\"'”’»)\]]*$")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|[Dd]hr|[Mm]evr|[A-Z])\.$")
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s")
_CUTS = (
    re.compile(r"(?<=\w\w\w)[.!?…][\"'”’»)]*\s+(?=[\"'“‘]?[A-Z])"),
    re.compile(r"[.!?;]\s+"),
    re.compile(r"\s+"),
)


def find_passages(text: str, sentences: Sequence[Span] = ()) -> list[Span]:
    """Paragraphs without their outer space. Given `sentences` are never cut."""
    if sentences:
        return _around(text, sentences)
    return [piece for paragraph in _paragraphs(text) for piece in _cut(text, *paragraph)]


def _paragraphs(text: str) -> Iterator[Span]:
    block: list[Span] = []
    for match in _LINE.finditer(text):
        if block and _BLANK_LINE.search(text, block[-1][1], match.start()):
            yield from _unwrap(text, block)
            block = []
        block.append(match.span())
    if block:
        yield from _unwrap(text, block)


def _unwrap(text: str, lines: list[Span]) -> Iterator[Span]:
    """Tell hard-wrapped lines, which run on, from lines that are paragraphs."""
    closed = [
        bool(_CLOSED.search(tail := text[max(start, end - 12) : end])) and not _TITLE.search(tail)
        for start, end in lines
    ]
    width = max(end - start for start, end in lines)
    wrapped = width <= _WIDEST_WRAP and sum(closed[:-1]) * 2 <= len(lines) - 1
    first = lines[0][0]
    for ((start, end), (following, _)), is_closed in zip(pairwise(lines), closed, strict=False):
        if wrapped:
            breaks = is_closed and end - start < width * 0.6
        else:
            breaks = not _TITLE.search(text[max(start, end - 12) : end])
        if _BULLET.match(text, following) or (breaks and not text[following].islower()):
            yield first, end
            first = following
    yield first, lines[-1][1]


def _cut(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST:
        limit = start + LONGEST
        matches = (list(pattern.finditer(text, start + LONGEST // 3, limit)) for pattern in _CUTS)
        cut = next((found[-1].end() for found in matches if found), limit)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end


def _around(text: str, sentences: Sequence[Span]) -> list[Span]:
    passages: list[Span] = []
    position = 0
    for start, end in sentences:
        gap = text[position:start]
        passages += [(position + first, position + last) for first, last in find_passages(gap)]
        if passages and not gap.strip(" ") and end - passages[-1][0] <= LONGEST:
            start = passages.pop()[0]
        passages.append((start, end))
        position = end
    return passages + [(position + first, position + last) for first, last in find_passages(text[position:])]
