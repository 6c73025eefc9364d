"""Drawing a laid-out passage. Suggestions are outlined, a person's work is filled."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen, QPixmap

from annotator.core.opinions import is_implicit
from annotator.core.spans import Fragments, Span, covers, intersection
from annotator.gui import theme
from annotator.gui.annotate.layout import Line, Mark, PassageLayout, Tag, label_width
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE


class Emphasis(NamedTuple):
    """What stands out from the marks."""

    item: str
    predicate: str
    fragments: Fragments
    sentence: Span | None
    reviewed: Sequence[Span]
    hits: Sequence[Span]
    entity: str = ""
    is_aiming: bool = False
    """Whether a relation is about to be made, from `predicate` to `item`."""
    present_hit: Fragments = ()
    """Where the focus cannot show it, since that is on the whole document."""


@lru_cache(maxsize=1024)
def _pill(text: str, hue: str, status: str, size: int, ratio: float, _: theme.Theme) -> QPixmap:
    box = QRectF(0, 0, label_width(text, size), size + 5)
    picture = QPixmap(round(box.width() * ratio + 0.49), round(box.height() * ratio + 0.49))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        _draw_pill(painter, box, text, hue, status, size)
    return picture


def _draw_pill(painter: QPainter, box: QRectF, text: str, hue: str, status: str, size: int) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    edge, fill, ink = {
        "accepted": (colour(hue), colour(hue), colour("paper")),
        "suggested": (colour(hue, 190), colour("paper"), colour(hue)),
        "rejected": (colour(hue, 0), colour(hue, 0), colour("muted")),
        "link": (colour(hue, 0), colour(hue, 45), colour(hue)),
    }[status]
    radius = 0 if status == "link" else size / 3
    painter.setPen(QPen(edge, 1))
    painter.setBrush(fill)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
    painter.setPen(ink)
    painter.setFont(font(size, bold=status != "rejected", struck=status == "rejected"))
    painter.drawText(box, CENTRE, text)


def draw_pill(painter: QPainter, corner: QPointF, text: str, hue: str, status: str, size: int) -> None:
    """Drawn once and then copied, since a page holds dozens of the same few labels."""
    if painter.paintEngine().type() != QPaintEngine.Type.Raster:  # A figure keeps real text.
        painter.save()
        _draw_pill(
            painter,
            QRectF(corner.x(), corner.y(), label_width(text, size), size + 5),
            text,
            hue,
            status,
            size,
        )
        painter.restore()
        return
    painter.drawPixmap(
        corner, _pill(text, hue, status, size, painter.device().devicePixelRatioF(), theme.current())
    )


def handles(layout: PassageLayout, fragments: Fragments) -> tuple[QPointF, QPointF] | None:
    """Where the start and the end can be taken hold of."""
    boxes = [box for fragment in fragments for box in layout.boxes(fragment)]
    return (
        (boxes[0].bottomLeft() + QPointF(-3, 1), boxes[-1].bottomRight() + QPointF(3, 1)) if boxes else None
    )


def paint_passage(
    painter: QPainter, layout: PassageLayout, top: float, bottom: float, emphasis: Emphasis
) -> None:
    """`top` and `bottom` are the edges of the view, measured from the passage's top."""
    lines = [line for line in layout.lines if line.bottom + layout.metrics.lead >= top and line.top <= bottom]
    if emphasis.sentence:
        _fill(
            painter,
            layout,
            [emphasis.sentence],
            colour("green" if covers(emphasis.reviewed, emphasis.sentence) else "accent", 20),
        )
    _fill(painter, layout, emphasis.hits, colour("found"))
    _fill(painter, layout, emphasis.present_hit, colour("accent", 70))
    if not emphasis.item:
        _fill(painter, layout, emphasis.fragments, colour("accent", 70))
    reviewed = intersection(emphasis.reviewed, [layout.span])
    for line in lines:
        _paint_margin(painter, layout, line, reviewed)
        for mark, left, right in line.strokes:
            _paint_stroke(painter, line, mark, left, right, emphasis)
        layout.draw_text(painter, line)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if source := layout.tags.get(emphasis.predicate):
        for tag in layout.tags.values():
            if tag.mark.item.parent == emphasis.predicate and tag.mark.item.status != "rejected":
                _paint_arc(painter, layout, source, tag, tag.mark.item.id == emphasis.item)
        if emphasis.is_aiming and (aimed := layout.tags.get(emphasis.item)):
            trial = replace(source.mark.item, target=emphasis.item, status="suggested")
            _paint_arc(
                painter,
                layout,
                source._replace(mark=Mark(trial, "", "accent", is_relation=True)),
                aimed,
                True,
            )
    for tag in layout.tags.values():
        if (antecedent := layout.tags.get(tag.mark.item.target)) and tag.mark.item.status != "rejected":
            _paint_arc(
                painter, layout, tag, antecedent, tag.mark.is_relation and tag.mark.item.id == emphasis.item
            )
    for line in lines:
        for tag in line.tags[::-1]:  # The upper row first: its leaders pass behind the lower one.
            _paint_tag(painter, layout, line, tag, tag.mark.item.id == emphasis.item)
    if grips := handles(layout, emphasis.fragments):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("accent"))
        for grip in grips:
            painter.drawEllipse(grip, 2.6, 2.6)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _fill(painter: QPainter, layout: PassageLayout, spans: Sequence[Span], shade: QColor) -> None:
    for span in spans:
        for box in layout.boxes(span):
            painter.fillRect(box.adjusted(-1, 0, 1, 0), shade)


def _paint_margin(painter: QPainter, layout: PassageLayout, line: Line, reviewed: Sequence[Span]) -> None:
    """A bar beside reviewed text, paler where only a part of the line is."""
    share = sum(end - start for start, end in intersection(reviewed, [line.span]))
    if share:
        is_whole = share >= line.span[1] - line.span[0] - 2
        top = line.top if line.top else line.text_top
        painter.fillRect(
            QRectF(-layout.metrics.size * 1.6, top, 3, line.bottom - top),
            colour("green", 200 if is_whole else 70),
        )


def _paint_stroke(
    painter: QPainter, line: Line, mark: Mark, left: float, right: float, emphasis: Emphasis
) -> None:
    box = QRectF(left - 1, line.text_top, right - left + 2, line.bottom - line.text_top)
    status, bottom = mark.item.status, line.bottom + 3 * mark.level
    if not mark.text:  # Of a layer that is not being worked on.
        painter.fillRect(QRectF(left, bottom + 1, right - left, 1), colour("muted", 150))
        return
    if is_implicit(mark.item):
        if status != "rejected":
            painter.fillRect(
                QRectF(left - 4, box.top() + 2, 1 + (status == "accepted"), box.height() - 2),
                colour(mark.hue),
            )
        return
    # Spans that nest cover much of the text, so only the item or the entity in focus is tinted.
    is_tinted = (
        mark.item.label == emphasis.entity and status != "rejected"
        if mark.is_mention
        else status == "accepted" and not mark.nests
    )
    if mark.item.id == emphasis.item or is_tinted:
        painter.fillRect(
            box, colour(mark.hue, 72 if mark.item.id == emphasis.item else 50 if mark.is_mention else 34)
        )
    elif mark.item.parent and status == "suggested":  # An argument is long; its extent must show.
        painter.fillRect(box, colour(mark.hue, 24))
    if status == "accepted":
        painter.fillRect(QRectF(box.left(), bottom - 2, box.width(), 2), colour(mark.hue))
    elif status == "suggested":
        painter.setPen(QPen(colour(mark.hue), 1, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(box.left(), bottom - 1, box.right(), bottom - 1))


def _paint_tag(painter: QPainter, layout: PassageLayout, line: Line, tag: Tag, is_focused: bool) -> None:
    box, mark = tag.box, tag.mark
    foot = min(max(tag.anchor, box.left() + 4), box.right() - 4)
    painter.setPen(QPen(colour(mark.hue, 150), 1))
    painter.drawLine(QLineF(foot, box.bottom(), tag.anchor, line.text_top + 1))
    draw_pill(
        painter,
        box.topLeft(),
        mark.text,
        mark.hue,
        "link"
        if mark.item.target and (not mark.is_relation or mark.item.status == "accepted")
        else mark.item.status,
        layout.metrics.label_size,
    )
    if is_focused:
        painter.setPen(QPen(colour("ink"), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(-1.75, -1.75, 1.75, 1.75), 5, 5)


def _foot(layout: PassageLayout, tag: Tag) -> QPointF:
    """Where an arc meets a label: clear of the relations that stand above it, or else on top of those."""
    box, tags = tag.box, layout.lines[tag.line].tags
    above = [other.box for other in tags if other.mark.is_relation and other.box.top() < box.top()]
    for x in (box.center().x(), box.left() + 5, box.right() - 5):
        if not any(other.left() - 3 < x < other.right() + 3 for other in above):
            return QPointF(x, box.top() - 2)
    return QPointF(box.left() + 8, min(other.top() for other in above) - 2)


def _paint_arc(painter: QPainter, layout: PassageLayout, source: Tag, target: Tag, is_focused: bool) -> None:
    """To another line, an arc runs out at one margin and comes back in at the other, as reading does."""
    metrics, path = layout.metrics, QPainterPath()
    start, end = (_foot(layout, tag) for tag in (source, target))

    def crest(tag: Tag, reach: float) -> float:
        lowest = min(other.box.top() for other in layout.lines[tag.line].tags)
        return lowest - 2 - metrics.arc_height * (0.45 + 0.6 * min(1, reach / metrics.width * 1.6))

    def rise(foot: QPointF, towards: float, height: float) -> None:
        bend = max(-2.5 * metrics.size, min(2.5 * metrics.size, towards - foot.x()))
        path.moveTo(foot)
        path.quadTo(foot.x() + bend / 8, height, foot.x() + bend, height)
        path.lineTo(towards, height)

    if source.line == target.line:
        middle, height = (start.x() + end.x()) / 2, crest(source, abs(end.x() - start.x()))
        rise(start, middle, height)
        rise(end, middle, height)
    else:
        margins = (metrics.width + metrics.size, -metrics.size)[:: 1 if target.line > source.line else -1]
        rise(start, margins[0], crest(source, metrics.width))
        rise(end, margins[1], crest(target, abs(end.x() - margins[1])))
    hue, styles = source.mark.hue if source.mark.item.target else target.mark.hue, Qt.PenStyle
    style = (
        styles.DashDotLine
        if source.mark.item.target and not source.mark.is_relation
        else styles.SolidLine
        if (source if source.mark.is_relation else target).mark.item.status == "accepted"
        else styles.DashLine
    )
    painter.strokePath(path, QPen(colour(hue), 2 if is_focused else 1.2, style))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(hue))
    tip = start if target.mark.points_at_parent else end
    painter.drawPolygon([tip + QPointF(0, 2), tip + QPointF(-3.5, -3.5), tip + QPointF(3.5, -3.5)])
