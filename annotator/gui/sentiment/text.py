"""The document, with each word coloured by how it draws the verdict, and each segment faded by its weight."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip

from annotator.analysis.sentiment.results import Mark, Statement
from annotator.core.items import Item
from annotator.gui.annotate import layout as laid
from annotator.gui.annotate.pages import Pages
from annotator.gui.rows import write
from annotator.gui.sentiment.analyst import Analyst
from annotator.gui.sentiment.drawing import account_for, draw_pull, opacity, times
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, tip

_FAINTEST = 0.06
_FURTHEST = 500
"""Sentences through which one key looks for a coloured word."""


class ColouredText(Pages):
    moved = Signal()

    def __init__(self, analyst: Analyst) -> None:
        super().__init__()
        self.setAccessibleName("The text, coloured by sentiment")
        self._analyst, self.position = analyst, 0
        self._shown: object = None
        analyst.changed.connect(self._follow)
        analyst.session.sheet_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        sheet = self._analyst.session.sheet
        if (shown := sheet and (sheet.entry.uid, sheet.entry.revision)) != self._shown:
            self._shown, self.position = shown, -1
            self.set_text(sheet.text if sheet else "", sheet.passages if sheet else [])
        self.viewport().update()
        self.moved.emit()

    @property
    def sentence(self) -> Statement | None:
        return account.at(self.position) if (account := self._analyst.account) else None

    def _coloured(self, sentence: Statement) -> list[tuple[Mark, float]]:
        account, way = self._analyst.account, self._analyst.way
        pulls = ((mark, account.pull(mark, sentence, way) if account else 0) for mark in sentence.marks)
        return [
            (mark, pull)
            for mark, pull in pulls
            if (abs(pull) > _FAINTEST if way == "learned" else mark.polarity)
        ]

    def _mark_at(self, position: int) -> Mark | None:
        sentence = account.at(position) if (account := self._analyst.account) else None
        marks = self._coloured(sentence) if sentence else ()
        return next((mark for mark, _ in marks if mark.start <= position < mark.end), None)

    def account_at(self, position: int) -> str:
        """Of the coloured word there, if there is one."""
        account, mark = self._analyst.account, self._mark_at(position)
        if not (account and mark and (sentence := account.at(position))):
            return ""
        return account_for(self._text[mark.start : mark.end], mark, sentence, self._analyst.way)

    def go_to(self, position: int) -> None:
        self.position = position
        self.reveal(position)
        self.viewport().update()
        self.moved.emit()

    def step_sentence(self, step: int) -> None:
        if (account := self._analyst.account) and (sentence := account.at(self.position, step)):
            self.go_to(sentence.start)

    def step_word(self, step: int) -> None:
        account, sentence = self._analyst.account, self.sentence
        here = mark.start if (mark := self._mark_at(self.position)) else self.position
        for _ in range(_FURTHEST):
            if not (account and sentence):
                return
            if beyond := [
                mark for mark, _ in self._coloured(sentence)[::step] if (mark.start - here) * step > 0
            ]:
                self.go_to(beyond[0].start)
                return
            following = account.at(sentence.start, step)
            sentence = None if following is sentence else following

    def _notes(self, sentence: Statement) -> list[tuple[int, int, str]]:
        """What stands above the words: the weights of segments, or else negation and amplification."""
        if self._analyst.way == "structure":
            return [
                (
                    each.start,
                    each.end,
                    f"{each.element[2:] if each.element[0] == 'S' else 'nucleus'} {times(each.weight)}",
                )
                for each in (sentence.segments if len(sentence.segments) > 1 else ())
            ]
        return [
            (mark.start, mark.end, "negated" if mark.modifier < 0 else times(mark.modifier))
            for mark, _ in self._coloured(sentence)
            if mark.modifier != 1 and mark.polarity
        ]

    def decorate(self, index: int, layout: laid.PassageLayout) -> None:
        account = self._analyst.account
        if layout.source != (source := (account, self._analyst.way)):
            layout.source = source
            notes = (
                note
                for each in (account.within(layout.span) if account else ())
                for note in self._notes(each)
            )
            layout.place(
                [
                    laid.Mark(Item(id=str(start), fragments=((start, end),)), text, "grey")
                    for start, end, text in notes
                ]
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for _, layout, y in self.visible():
                painter.resetTransform()
                painter.translate(self.left, y)
                self._paint_passage(painter, layout, -y, self.viewport().height() - y)

    def _paint_passage(
        self, painter: QPainter, layout: laid.PassageLayout, top: float, bottom: float
    ) -> None:
        account, size = self._analyst.account, self.metrics.size
        lines = [line for line in layout.lines if line.bottom + size >= top and line.top <= bottom]
        sentences = account.within((lines[0].span[0], lines[-1].span[1])) if account and lines else []
        focus = self.sentence
        if focus and focus in sentences:
            for box in layout.boxes((focus.start, focus.end)):
                painter.fillRect(box.adjusted(-3, -2, 3, 2), colour("accent", 22))
        for mark, pull in (each for sentence in sentences for each in self._coloured(sentence)):
            for box in layout.boxes((mark.start, mark.end)):
                draw_pull(painter, box, pull)
                if mark.start <= self.position < mark.end:
                    painter.setPen(QPen(colour("accent"), 1.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(box.adjusted(-2, -1, 2, 1), 4, 4)
        for line in lines:
            layout.draw_text(painter, line)
        if account and self._analyst.way == "structure":
            for segment in (each for sentence in sentences for each in sentence.segments):
                veil = colour("paper", round(255 * (1 - opacity(segment.weight, account.heaviest))))
                for box in layout.boxes((segment.start, segment.end)):
                    painter.fillRect(box.adjusted(-1, 0, 1, 0), veil)
        for tag in (tag for line in lines for tag in line.tags):
            write(
                painter,
                QRectF(tag.box).translated(0, 3),
                tag.mark.text,
                font(self.metrics.label_size),
                "muted",
                CENTRE,
            )

    def _position_at(self, point: QPointF) -> int | None:
        return found[0].position_at(found[1]) if (found := self.locate(point)) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (position := self._position_at(event.position())) is not None:
            self.position = position
            self.viewport().update()
            self.moved.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            position = self._position_at(QPointF(event.pos()))
            said = "" if position is None else self.account_at(position)
            QToolTip.showText(event.globalPos(), said and tip(said), self.viewport())
            return True
        return super().viewportEvent(event)
