"""One sentence once for each person and once for the gold, word under word."""

from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTextOption
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from annotator.analysis.adjudication.docket import Docket, Hearing
from annotator.analysis.adjudication.points import Point
from annotator.core.items import Item
from annotator.core.spans import Span, covers, overlaps
from annotator.gui.adjudicate.wording import label_look
from annotator.gui.annotate.entity_choices import short
from annotator.gui.annotate.layout import Mark, Metrics, PassageLayout
from annotator.gui.annotate.painting import Emphasis, paint_passage
from annotator.gui.rows import write
from annotator.gui.theme import ENTITY_HUES, colour, font
from annotator.gui.widgets import configured

_SIZE = 18
_MARGIN = 32
_WIDEST = 860
_HEAD = 24
_CONTEXT = 84
_LONGEST = 420
"""Characters on either side of the point, in a sentence that is longer or not parsed."""


class Lane(NamedTuple):
    name: str
    layout: PassageLayout
    emphasis: Emphasis
    top: float
    points: dict[str, Point]
    """By the id of their marks."""


def shown_span(point: Point, hearing: Hearing) -> Span:
    text, (start, end) = hearing.sheet.text, hearing.sheet.sentence_span(point.position)
    if point.position - start > _LONGEST:
        start = text.find(" ", point.position - _LONGEST, point.position) + 1 or point.position - _LONGEST
    if end - point.position > _LONGEST:
        end = max(text.rfind(" ", point.position, point.position + _LONGEST), point.position + 1)
    edges = [edge for item in point.items.values() if item.fragments for edge in item.span]
    return min(start, point.position, *edges), max(end, point.position + 1, *edges)


class Lanes(QAbstractScrollArea):
    chosen = Signal(object)
    """With the Point whose label was clicked."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="People's versions", frameShape=QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)
        self.lanes: list[Lane] = []
        self._shown: tuple[Hearing, Docket, Point] | None = None
        self._before = self._after = ""
        self._bottom = 0.0

    @property
    def _width(self) -> int:
        return max(200, min(_WIDEST, self.viewport().width() - 2 * _MARGIN))

    @property
    def left(self) -> int:
        return (self.viewport().width() - self._width) // 2

    def show_point(self, shown: tuple[Hearing, Docket, Point] | None) -> None:
        self._shown, self.lanes = shown, []
        self.viewport().update()
        if not shown:
            return
        hearing, docket, point = shown
        text, span = hearing.sheet.text, shown_span(point, hearing)
        self._before = " ".join(text[max(0, span[0] - 400) : span[0]].split())
        self._after = " ".join(text[span[1] : span[1] + 400].split())
        whole = point.above if point.kind == "part" else point
        near = [other for other in docket.within(span) if other.kind != "part" or other.above is whole]
        people = [at for at, spans in enumerate(hearing.reviewed) if covers(spans, (point.position,) * 2)]
        has_arcs = any(other.above for other in near)
        top = float(_CONTEXT if self._before else 16)
        for person in [*people, None]:
            items = {other: item for other in near if (item := _item_of(other, person, docket))}
            marks = [_mark(other, item, person, items, hearing, docket) for other, item in items.items()]
            layout = PassageLayout(text, span, Metrics(_SIZE, self._width, has_arcs))
            layout.place([mark for mark in marks if mark.item.fragments and overlaps(mark.item.span, span)])
            own, above = items.get(point), items.get(whole) if whole else None
            emphasis = Emphasis(
                own.id if own else "", above.id if above else "", (), None, (), () if own else point.fragments
            )
            name = "" if person is None else hearing.people[person]
            self.lanes.append(
                Lane(name, layout, emphasis, top, {item.id: other for other, item in items.items()})
            )
            top += _HEAD + layout.height + 4
        self._bottom = top
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.verticalScrollBar().setRange(0, max(0, round(top) + 16 - self.viewport().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_point(self._shown)

    def changeEvent(self, event: QEvent) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), colour("paper"))
            if not self.lanes:
                return
            painter.translate(self.left, -self.verticalScrollBar().value())
            self._paint_context(painter)
            for lane in self.lanes:
                box = QRectF(-18, lane.top, self._width + 36, _HEAD + lane.layout.height - 4)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(colour("line") if lane.name else colour("olive", 150))
                painter.setBrush(Qt.BrushStyle.NoBrush if lane.name else colour("found", 36))
                painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                title = QRectF(0, lane.top + 6, self._width, 18)
                write(
                    painter,
                    title,
                    lane.name or "Gold",
                    font(12, bold=True),
                    "muted" if lane.name else "olive",
                )
                painter.save()
                painter.translate(0, lane.top + _HEAD)
                paint_passage(painter, lane.layout, 0, lane.layout.height, lane.emphasis)
                painter.restore()

    def _paint_context(self, painter: QPainter) -> None:
        painter.setFont(font(15, serif=True))
        painter.setPen(colour("muted"))
        room, metrics = self._width * 2.6, painter.fontMetrics()
        before = metrics.elidedText(self._before, Qt.TextElideMode.ElideLeft, round(room))
        after = metrics.elidedText(self._after, Qt.TextElideMode.ElideRight, round(room))
        painter.drawText(
            QRectF(0, 0, self._width, _CONTEXT - 10), before, QTextOption(Qt.AlignmentFlag.AlignBottom)
        )
        painter.drawText(QRectF(0, self._bottom + 4, self._width, _CONTEXT), after, QTextOption())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for lane in self.lanes:
            at = event.position() - QPointF(self.left, lane.top + _HEAD - self.verticalScrollBar().value())
            for line in lane.layout.lines:
                if tag := next((tag for tag in line.tags if tag.box.contains(at)), None):
                    self.chosen.emit(lane.points[tag.mark.item.id])
                    return


def _item_of(point: Point, person: int | None, docket: Docket) -> Item | None:
    if person is not None:
        return point.items.get(person)
    if docket.is_open(point):  # Still to come: agreed work as it will be, and a question for the rest.
        first = point.options[0].item
        return replace(first, status="suggested", label=first.label if point.is_agreed else "")
    return None if docket.is_dropped(point) else point.gold


def _mark(
    point: Point, item: Item, person: int | None, lane: dict[Point, Item], hearing: Hearing, docket: Docket
) -> Mark:
    """In people's lanes, only what they differ on is filled."""
    text, hue = label_look(item, hearing)
    if point.kind == "mention":
        first = docket.first_mention(point, person)
        text = short(Item(id="", fragments=first.fragments).quote(hearing.sheet.text))
        hue = ENTITY_HUES[docket.points_before(first) % len(ENTITY_HUES)]
    if item.status == "suggested" and not point.is_agreed:
        text, hue = "?", "grey"
    elif person is not None and point.is_agreed:
        item = replace(item, status="suggested")
    above = lane.get(point.above) if point.above else None
    if point.kind == "link":
        end = lane.get(point.options[0].end or point)
        item = replace(item, parent="", fragments=point.fragments, target=end.id if end else item.target)
    elif point.kind == "part":
        item = replace(item, parent=above.id if above else "")
    is_about = point.kind == "part" and "polarity" in (above.values if above else {})
    return Mark(item, text, hue, is_mention=point.kind == "mention", points_at_parent=is_about)
