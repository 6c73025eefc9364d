"""A sentence, each wording that people gave it, and the gold, with the changed words marked."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from annotator.analysis.adjudication.docket import Docket, Hearing, is_accepted
from annotator.analysis.adjudication.points import Point
from annotator.analysis.rewrites.marks import output_marks
from annotator.analysis.rewrites.wordings import traced
from annotator.core.items import Item
from annotator.gui.adjudicate.lanes import draw_lane
from annotator.gui.simplify.marks import Block
from annotator.gui.theme import colour
from annotator.gui.widgets import configured
from annotator.store.rewrites import listed

_SIZE, _MARGIN, _HEAD = 17, 32, 28


class Card(NamedTuple):
    title: str
    blocks: list[Block]

    @property
    def height(self) -> int:
        return _HEAD + sum(block.height for block in self.blocks) + 6


class Rewordings(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        configured(self, accessibleName="People's wordings", frameShape=QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)
        self.cards: list[Card] = []
        """The gold's is the last."""
        self._shown: tuple[Hearing, Docket, Point] | None = None

    @property
    def _width(self) -> int:
        return max(200, self.viewport().width() - 2 * _MARGIN)

    def show_point(self, shown: tuple[Hearing, Docket, Point] | None) -> None:
        self._shown, self.cards = shown, []
        self.viewport().update()
        if not shown:
            return
        hearing, docket, point = shown
        text, spans = hearing.sheet.text, [item.span for item in point.items.values()]
        start, end = min(spans)[0], max(end for _, end in spans)
        original = [Block(text[start:end], start, [], _SIZE, self._width)]

        def blocks(item: Item) -> list[Block]:
            outputs = traced(text, item.span, listed(item, "sentences")).outputs
            return [Block(each.text, 0, output_marks(each), _SIZE, self._width) for each in outputs]

        def title(words: str, people: list[int]) -> str:
            return " · ".join(filter(None, (words, ", ".join(hearing.people[each] for each in people))))

        self.cards = [Card(title("Original", point.absent), original)]
        for rank, option in enumerate(point.options, 1):
            self.cards.append(Card(title(f"Version {rank}", option.people), blocks(option.item)))
        if docket.is_open(point):
            self.cards.append(Card("Gold · still open", []))
        else:
            gold = blocks(point.gold) if point.gold and is_accepted(point) else original
            self.cards.append(Card("Gold", gold))
        bar, room = self.verticalScrollBar(), self.viewport().height()
        bar.setPageStep(room)
        bar.setRange(0, max(0, sum(card.height + 8 for card in self.cards) + 24 - room))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_point(self._shown)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), colour("paper"))
            painter.translate(_MARGIN, 16 - self.verticalScrollBar().value())
            for card in self.cards:
                box = QRectF(0, 0, self._width, card.height)
                draw_lane(painter, box, card.title, is_gold=card is self.cards[-1])
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                top = _HEAD
                for block in card.blocks:
                    block.draw(painter, QPointF(0, top), "ink")
                    top += block.height
                painter.translate(0, card.height + 8)
