"""Spans of code points, end exclusive, and sets of them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

Span = tuple[int, int]
Fragments = tuple[Span, ...]


def overlaps(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def union(spans: Iterable[Span]) -> list[Span]:
    """The same stretch of text as sorted spans that do not touch."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def intersection(these: Sequence[Span], those: Sequence[Span]) -> list[Span]:
    """What two results of `union` share."""
    shared = []
    here, there = bisect_right(these, those[0][0], key=lambda span: span[1]) if those else 0, 0
    while here < len(these) and there < len(those):
        if overlaps(these[here], those[there]):
            shared.append((max(these[here][0], those[there][0]), min(these[here][1], those[there][1])))
        if these[here][1] < those[there][1]:
            here += 1
        else:
            there += 1
    return shared


def covers(stretches: Sequence[Span], span: Span) -> bool:
    """Whether `span` lies within one of `stretches`, a result of `union`."""
    index = bisect_right(stretches, span[0], key=lambda stretch: stretch[0]) - 1
    return index >= 0 and span[1] <= stretches[index][1]


def bridged(spans: Iterable[Span], text: str) -> list[Span]:
    """Like `union`, but white space does not keep spans apart."""
    if not (ordered := sorted(spans)):
        return []
    joined, (first, last) = [], ordered[0]
    for start, end in ordered:  # In one lean pass, since a novel has a review for each sentence.
        if start > last and not text[last:start].isspace():
            joined.append((first, last))
            first, last = start, end
        elif end > last:
            last = end
    return [*joined, (first, last)]


def gaps(span: Span, inside: Iterable[Span]) -> list[Span]:
    """What is left of `span` without the sorted spans `inside`."""
    left, position = [], span[0]
    for start, end in inside:
        left.append((position, min(start, span[1])))
        position = max(position, end)
    return [(start, end) for start, end in [*left, (position, span[1])] if start < end]


def touch(these: Fragments, those: Fragments) -> bool:
    return any(one[0] < other[1] and other[0] < one[1] for one in these for other in those)


def trimmed(text: str, span: Span) -> Span:
    words = text[span[0] : span[1]]
    start = span[0] + len(words) - len(words.lstrip())
    return start, start + len(words.strip())
