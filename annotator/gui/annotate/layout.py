"""One passage as lines of text with labels above them that never overlap."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextLayout, QTextLine, QTextOption

from annotator.core.items import Item
from annotator.core.opinions import is_implicit
from annotator.core.spans import Span
from annotator.gui.theme import colour, font

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_BREAK = re.compile(r"[^\S\r\n]*[\r\n\u2028\u2029\x85\f\v]\s*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_PLAY = 16
GAP = 3
"""Between neighbouring labels."""


class Units:
    """Qt counts UTF-16 units and the project counts code points. This is where they meet."""

    def __init__(self, text: str, offset: int) -> None:
        self._offset = offset
        self._wide = [match.start() for match in _ASTRAL.finditer(text)]
        self._wide_units = [index + count for count, index in enumerate(self._wide)]

    def to_qt(self, position: int) -> int:
        return position - self._offset + bisect_left(self._wide, position - self._offset)

    def from_qt(self, unit: int) -> int:
        return self._offset + unit - bisect_left(self._wide_units, unit)


class Metrics(NamedTuple):
    """Sizes in pixels, all following from that of the text."""

    size: int
    width: int
    has_arcs: bool

    @property
    def text_font(self) -> QFont:
        return font(self.size, serif=True)

    @property
    def label_size(self) -> int:
        return max(9, round(self.size * 0.61))

    @property
    def label_height(self) -> int:
        return self.label_size + 5

    @property
    def text_height(self) -> int:
        return round(self.size * 1.35)

    @property
    def arc_height(self) -> int:
        return round(self.size * 0.85) if self.has_arcs else 0

    @property
    def lead(self) -> int:
        return round(self.size * 0.4)

    @property
    def paragraph_gap(self) -> int:
        return self.size

    @property
    def pitch(self) -> int:
        """Of a line with one row of labels. That row is always kept free, so suggestions move no text."""
        return self.lead + self.arc_height + self.label_height + GAP + self.text_height


class Mark(NamedTuple):
    item: Item
    text: str
    hue: str
    level: int = 0
    """How many underlines of the spans that it holds lie above its own."""
    nests: bool = False
    is_mention: bool = False
    points_at_parent: bool = False
    is_relation: bool = False


@dataclass
class Line:
    shaped: QTextLine
    span: Span
    top: float = 0
    text_top: float = 0
    bottom: float = 0
    tags: list["Tag"] = field(default_factory=list)
    strokes: list[tuple[Mark, float, float]] = field(default_factory=list)
    """The part of each mark that lies on this line, from left to right."""


class Tag(NamedTuple):
    """A label in its place."""

    mark: Mark
    box: QRectF
    anchor: float
    """The middle of the words that it labels."""
    line: int


@cache
def label_width(text: str, size: int) -> float:
    return round(QFontMetricsF(font(size, bold=True)).horizontalAdvance(text) + size * 0.9)


def spread(centres: Sequence[float], widths: Sequence[float], left: float, right: float) -> list[float]:
    """Left edges that keep boxes in order, apart and within bounds, each as near its centre as can be."""
    clusters: list[
        tuple[float, int, float]
    ] = []  # The sum of its members' wishes for its edge; their number; its width.

    def edge(cluster: tuple[float, int, float]) -> float:
        return max(left, min(cluster[0] / cluster[1], right - cluster[2] + GAP))

    for centre, width in zip(centres, widths, strict=True):
        cluster = (centre - width / 2, 1, width + GAP)
        while clusters and edge(clusters[-1]) + clusters[-1][2] > edge(cluster):
            wishes, count, extent = clusters.pop()
            cluster = (wishes + cluster[0] - cluster[1] * extent, count + cluster[1], extent + cluster[2])
        clusters.append(cluster)
    edges: list[float] = []
    for cluster in clusters:
        x = edge(cluster)
        for width in widths[len(edges) : len(edges) + cluster[1]]:
            edges.append(x)
            x += width + GAP
    return edges


class PassageLayout:
    def __init__(self, text: str, span: Span, metrics: Metrics) -> None:
        self.span, self.metrics = span, metrics
        words = text[span[0] : span[1]]
        self._units = Units(words, span[0])
        # A wrapped line's end shows as one space, padded with characters of no width to keep the offsets.
        shown = _CONTROL.sub(" ", _BREAK.sub(lambda match: "\u200b" * (len(match[0]) - 1) + " ", words))
        self._layout = QTextLayout(shown, metrics.text_font)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self.lines: list[Line] = []
        self._layout.beginLayout()
        while (shaped := self._layout.createLine()).isValid():
            shaped.setLineWidth(metrics.width)
            first = shaped.textStart()
            self.lines.append(
                Line(shaped, (self._units.from_qt(first), self._units.from_qt(first + shaped.textLength())))
            )
        self._layout.endLayout()
        self._starts = [line.span[0] for line in self.lines]
        self._xs: dict[tuple[int, int], float] = {}
        self.source: object = None
        """Whatever the marks were made from, to tell when they are stale."""
        self._marks: Sequence[Mark] | None = None
        self.tags: dict[str, Tag] = {}
        self.height = 0.0

    def line_of(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)

    def line_at(self, y: float) -> Line:
        return next((line for line in self.lines if y < line.bottom + self.metrics.lead / 2), self.lines[-1])

    def x_of(self, number: int, position: int) -> float:
        if (number, position) not in self._xs:
            self._xs[number, position] = self.lines[number].shaped.cursorToX(self._units.to_qt(position))[0]  # type: ignore[index]
        return self._xs[number, position]

    def position_at(self, point: QPointF, *, between: bool = False) -> int:
        """The character under a point or, if `between`, the nearest boundary of two."""
        line = self.line_at(point.y())
        mode = (
            QTextLine.CursorPosition.CursorBetweenCharacters
            if between
            else QTextLine.CursorPosition.CursorOnCharacter
        )
        position = self._units.from_qt(line.shaped.xToCursor(point.x(), mode))
        return position if between else min(position, max(line.span[0], line.span[1] - 1))

    def extents(self, span: Span) -> Iterator[tuple[int, float, float]]:
        """Each line that a span touches, with where it starts and ends there."""
        for number in range(self.line_of(span[0]), self.line_of(span[1] - 1) + 1):
            line = self.lines[number]
            start, end = max(span[0], line.span[0]), min(span[1], line.span[1])
            if start < end:
                left, right = sorted((self.x_of(number, start), self.x_of(number, end)))
                yield number, left, min(right, line.shaped.naturalTextWidth())

    def boxes(self, span: Span) -> list[QRectF]:
        height = self.metrics.text_height
        return [
            QRectF(left, self.lines[number].text_top, right - left, height)
            for number, left, right in self.extents(span)
        ]

    def draw_text(self, painter: QPainter, line: Line) -> None:
        painter.setPen(colour("ink"))
        baseline = round(line.text_top + self.metrics.size * 1.02)
        line.shaped.draw(painter, QPointF(0, baseline - line.shaped.ascent()))

    def place(self, marks: Sequence[Mark]) -> None:
        if marks == self._marks:
            return
        metrics, self._marks = self.metrics, marks
        wanted: list[list[tuple[float, float, Mark]]] = [[] for _ in self.lines]
        for line in self.lines:
            line.tags, line.strokes = [], []
        for mark in marks:
            for rank, fragment in enumerate(mark.item.fragments):
                # An implicit target is marked where its sentence begins.
                # So is a span without width, at the character beside it.
                start, is_point = min(fragment[0], self.span[1] - 1), fragment[0] == fragment[1]
                parts = list(
                    self.extents((start, start + 1) if is_point or is_implicit(mark.item) else fragment)
                )
                parts = [(number, left, left if is_point else right) for number, left, right in parts]
                for number, left, right in () if mark.item.target else parts:
                    self.lines[number].strokes.append((mark, left, right))
                if parts and mark.text and not (rank and mark.item.target):
                    number, left, right = parts[0]
                    # A later fragment, such as a verb's particle, repeats the label as a continuation.
                    shown = mark._replace(text=f"… {mark.text}") if rank else mark
                    right = left - 6 if is_implicit(mark.item) else right
                    wanted[number].append(
                        ((left + right) / 2, label_width(shown.text, metrics.label_size), shown)
                    )
        y, slack, step = 0.0, metrics.size, metrics.label_height + GAP
        for number, (line, labels) in enumerate(zip(self.lines, wanted, strict=True)):
            labels.sort(key=lambda label: label[0])
            rows = _rows([each for each in labels if not each[2].is_relation], metrics.width + 2 * slack)
            if relations := [each for each in labels if each[2].is_relation]:
                rows += _rows(relations, metrics.width + 2 * slack)
            line.top = y
            line.text_top = y + metrics.lead + metrics.arc_height + len(rows) * step
            y = line.bottom = line.text_top + metrics.text_height
            for level, members in enumerate(rows, 1):
                edges = spread(
                    [each[0] for each in members],
                    [each[1] for each in members],
                    -slack,
                    metrics.width + slack,
                )
                for x, (centre, width, mark) in zip(edges, members, strict=True):
                    box = QRectF(round(x), line.text_top - level * step, width, metrics.label_height)
                    line.tags.append(Tag(mark, box, centre, number))
        self.tags = {tag.mark.item.id: tag for line in self.lines[::-1] for tag in line.tags[::-1]}
        self.height = y + metrics.paragraph_gap


def _rows(labels: list[tuple[float, float, Mark]], room: float) -> list[list[tuple[float, float, Mark]]]:
    """One row if the labels fit with some play; otherwise neighbours take turns over several."""
    count = 1
    while count < len(labels) and any(
        sum(width + GAP for _, width, _ in labels[first::count]) > room * 0.9 for first in range(count)
    ):
        count += 1
    # A target's long label must not push an opinion's off its words.
    if count == 1 and any(mark.points_at_parent for _, _, mark in labels):
        centres, widths = [each[0] for each in labels], [each[1] for each in labels]
        edges = spread(centres, widths, 0, room)
        count += any(
            not x - _PLAY < centre < x + width + _PLAY
            for x, centre, width in zip(edges, centres, widths, strict=True)
        )
    return [labels[first::count] for first in range(count)]
