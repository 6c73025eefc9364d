"""One sentence once for each person and once for the gold, word under word."""

from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTextOption
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from annotator.analysis.adjudication.docket import Docket, Hearing
from annotator.analysis.adjudication.points import Point
from annotator.core.items import Item, words_of
from annotator.core.spans import Span, covers, overlaps
from annotator.gui.adjudicate.wording import label_look
from annotator.gui.annotate.entity_choices import short
from annotator.gui.annotate.layout import Mark, Metrics, PassageLayout
from annotator.gui.annotate.painting import Emphasis, paint_passage
from annotator.gui.rows import write
from annotator.gui.theme import ENTITY_HUES, colour, font
from annotator.gui.widgets import configured

_SIZE = 17
_MARGIN = 32
_WIDEST = 860
_HEAD = 24
_CONTEXT_LINE = 22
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
    if hearing.sheet.shape(hearing.layer) == "document":  # Its opening stands for it.
        edges = []
    return min(start, point.position, *edges), max(end, point.position + 1, *edges)


def _lines_around(layout: PassageLayout, point: Point, most: int) -> Span:
    """As many of a sentence's lines as let all versions be seen at once, and at least the point's own."""
    places = [item.span for item in point.items.values() if item.fragments] or [*point.fragments]
    if not places or (places[0][0] <= layout.span[0] and layout.span[1] < places[0][1]):  # A whole document.
        places = [(layout.span[0], layout.span[0] + 1)]
    first = layout.line_of(min(start for start, _ in places))
    last = max(first, layout.line_of(max(end for _, end in places) - 1))
    towards = layout.line_of(point.position)
    while last - first + 1 < min(most, len(layout.lines)):
        goes_up = towards < first or (towards <= last and (last - first) % 2 == 0)
        if first and (goes_up or last + 1 == len(layout.lines)):
            first -= 1
        else:
            last += 1
    return layout.lines[first].span[0], layout.lines[last].span[1]


def draw_lane(painter: QPainter, box: QRectF, title: str, *, is_gold: bool) -> None:
    """The frame round the text in `box`, with its title."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colour("olive", 150) if is_gold else colour("line"))
    painter.setBrush(colour("found", 36) if is_gold else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box.adjusted(-17.5, 0.5, 17.5, -0.5), 8, 8)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    line = QRectF(box.left(), box.top() + 6, box.width(), 18)
    write(painter, line, title, font(12, bold=True), "olive" if is_gold else "muted")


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
        self._bottom, self._context = 0.0, 1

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
        text, whole = hearing.sheet.text, point.above if point.kind == "part" else point
        sentence = shown_span(point, hearing)
        near = [other for other in docket.within(sentence) if other.kind != "part" or other.above is whole]
        people = [at for at, spans in enumerate(hearing.reviewed) if covers(spans, (point.position,) * 2)]
        metrics = Metrics(_SIZE, self._width, any(other.above for other in near))
        room = self.viewport().height() - (len(people) + 1) * (_HEAD + metrics.paragraph_gap + 4) - 16
        most = (room - 2 * _CONTEXT_LINE) // ((len(people) + 1) * metrics.pitch)
        span = _lines_around(PassageLayout(text, sentence, metrics), point, most)
        self._before = " ".join(text[max(0, span[0] - 400) : span[0]].split())
        self._after = " ".join(text[span[1] : span[1] + 400].split())
        spare = room - (len(people) + 1) * metrics.pitch * len(PassageLayout(text, span, metrics).lines)
        needed = (
            QFontMetricsF(font(15, serif=True)).horizontalAdvance(self._before) // (self._width * 0.9) + 1
        )
        self._context = int(max(1, min(3, needed, spare // _CONTEXT_LINE)))
        top = float(16 + (self._context * _CONTEXT_LINE if self._before else 0))
        for person in [*people, None]:
            items = {other: item for other in near if (item := _item_of(other, person, docket))}
            marks = [_mark(other, item, person, items, hearing, docket) for other, item in items.items()]
            layout = PassageLayout(text, span, metrics)
            layout.place([mark for mark in marks if mark.item.fragments and overlaps(mark.item.span, span)])
            own, above = items.get(point), items.get(whole) if whole else None
            emphasis = Emphasis(
                own.id if own else "", above.id if above else "", (), None, (), () if own else point.fragments
            )
            entity = next((mark.item.label for mark in marks if own and mark.item.id == own.id), "")
            emphasis = emphasis._replace(entity=entity)
            name = "" if person is None else hearing.people[person]
            self.lanes.append(
                Lane(name, layout, emphasis, top, {item.id: other for other, item in items.items()})
            )
            top += _HEAD + layout.height + 4
        self._bottom = top
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.verticalScrollBar().setRange(0, max(0, round(top) - self.viewport().height()))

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
                box = QRectF(0, lane.top, self._width, _HEAD + lane.layout.height - 4)
                draw_lane(painter, box, lane.name or "Gold", is_gold=not lane.name)
                painter.save()
                painter.translate(0, lane.top + _HEAD)
                paint_passage(painter, lane.layout, 0, lane.layout.height, lane.emphasis)
                painter.restore()

    def _paint_context(self, painter: QPainter) -> None:
        painter.setFont(font(15, serif=True))
        painter.setPen(colour("muted"))
        elided, modes = painter.fontMetrics().elidedText, Qt.TextElideMode
        before = elided(self._before, modes.ElideLeft, round(self._width * (0.9 * self._context + 0.05)))
        after = elided(self._after, modes.ElideRight, round(self._width * 2.7))
        above = QRectF(0, 0, self._width, self.lanes[0].top - 7)
        painter.drawText(above, before, QTextOption(Qt.AlignmentFlag.AlignBottom))
        painter.drawText(QRectF(0, self._bottom, self._width, 4 * _CONTEXT_LINE), after, QTextOption())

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
        text = short(words_of(first.fragments, hearing.sheet.text))
        item = replace(item, label=str(id(first)))  # Those of one label are tinted together.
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
    is_relation = point.kind == "link" and hearing.sheet.shape(hearing.layer) == "link"
    return Mark(
        item,
        text,
        hue,
        is_mention=point.kind == "mention",
        points_at_parent=is_about,
        is_relation=is_relation,
    )
