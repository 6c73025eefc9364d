"""An RST diagram: a bar for each span, a stem down to its nucleus, and an arrow from each satellite."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPen, QPolygonF

from annotator.core.discourse import NUCLEUS, Node, relation_of, tree_of
from annotator.core.schema import Layer, builtin_layers
from annotator.core.spans import Span
from annotator.core.words import rough_words
from annotator.gui.annotate.layout import label_width
from annotator.gui.annotate.painting import draw_pill
from annotator.gui.discourse.columns import LINE, Word, lay_out
from annotator.gui.syntax.diagram import draw_centred
from annotator.gui.theme import colour, font
from annotator.store.sheet import Sheet
from annotator.store.tree_decisions import items_in

MARGIN, _LEVEL, _RISE, _LABEL, _TEXT = 12, 36, 19, 11, 15
_LONGEST_LABEL = 20


class Look(NamedTuple):
    """Of a word."""

    shade: str = "ink"
    italic: bool = False
    underline: bool = False
    strength: float = 1.0


class Shape(NamedTuple):
    node: Node
    bar: QLineF
    box: QRectF
    """Around the bar, and a segment's words."""
    words: Sequence[Word]
    """Placed in the figure."""


class Tag(NamedTuple):
    node: Node
    """The satellite, or the first of the nuclei."""
    text: str
    box: QRectF


class TreeFigure:
    def __init__(
        self,
        tree: Node,
        text: str,
        layer: Layer,
        width: float,
        *,
        words: Sequence[Span] = (),
        look: Callable[[Span], Look] = lambda _: Look(),
        opacity: Mapping[Span, float] | None = None,
        captions: Mapping[Span, str] | None = None,
    ) -> None:
        """`opacity` is by node, and `captions` go under segments."""
        self.tree, self._layer, self._look = tree, layer, look
        self._opacity, self._captions = opacity or {}, captions or {}
        words = list(dict.fromkeys(words)) or rough_words(text[tree.start : tree.end], tree.start)
        grouped = [
            [word for word in words if segment.start <= word[0] < segment.end] or [segment.span]
            for segment in tree.segments()
        ]
        self._columns = iter(lay_out(text, grouped, font(_TEXT, serif=True), width - 2 * MARGIN))
        self.shapes: dict[Span, Shape] = {}
        self.tags: list[Tag] = []
        self._place(tree, MARGIN)
        right, bottom = (
            max(edge(each.box) for each in self.shapes.values()) for edge in (QRectF.right, QRectF.bottom)
        )
        self.size = QSizeF(max(width, right + MARGIN - 5), bottom + MARGIN - 5)

    def _place(self, node: Node, y: float) -> QLineF:
        words, height = [], 6.0
        if node.children:
            bars = [self._place(child, y + _LEVEL) for child in node.children]
            bar = QLineF(bars[0].x1(), y, bars[-1].x2(), y)
            named = next(child for child in node.children if child.label != NUCLEUS)
            text = relation_of(named.label)[:_LONGEST_LABEL]
            box = QRectF(0, 0, label_width(text, _LABEL), _LABEL + 5)
            middle = (bars[0].center().x() + bars[-1].center().x()) / 2
            box.moveCenter(QPointF(middle, y + _LEVEL - (_RISE if named.role == "S" else 13)))
            self.tags.append(Tag(named, text, QRectF(box.toRect())))
        else:
            column = next(self._columns)
            bar = QLineF(left := MARGIN + column.left, y, left + column.width, y)
            words = [word._replace(box=word.box.translated(left, y + 5)) for word in column.words]
            height = 9 + column.height + 16 * (node.span in self._captions)
        self.shapes[node.span] = Shape(
            node, bar, QRectF(bar.x1() - 5, y - 6, bar.dx() + 10, height + 6), words
        )
        return bar

    def word_at(self, point: QPointF) -> Span | None:
        words = (word for shape in self.shapes.values() for word in shape.words)
        return next((word.span for word in words if word.box.contains(point)), None)

    def node_at(self, point: QPointF) -> Node | None:
        """By its relation's name, its bar or its words."""
        parts: list[Tag | Shape] = [*self.tags, *self.shapes.values()]
        return next((each.node for each in parts if each.box.contains(point)), None)

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape in self.shapes.values():
            self._paint_links(painter, shape)
            painter.setOpacity(self._opacity.get(shape.node.span, 1))
            painter.setPen(QPen(colour("ink" if shape.words else "muted"), 1.5 if shape.words else 1))
            painter.drawLine(shape.bar)
            self._paint_words(painter, shape)
        for node, text, box in self.tags:
            painter.setOpacity(1)
            painter.fillRect(box.adjusted(1, 1, -1, -1), colour("paper"))
            painter.setOpacity(max(0.45, self._opacity.get(node.span, 1)))
            status = "suggested" if _is_suggested(node) else "accepted"
            draw_pill(painter, box.topLeft(), text, self._layer.hue(node.label), status, _LABEL)
        painter.restore()

    def _paint_links(self, painter: QPainter, shape: Shape) -> None:
        children = shape.node.children
        feet = [self.shapes[child.span].bar.center() for child in children]
        for at, (child, foot) in enumerate(zip(children, feet, strict=True)):
            shade = colour("muted" if child.label == NUCLEUS else self._layer.hue(child.label))
            painter.setOpacity(self._opacity.get(child.span, 1))
            painter.setPen(
                QPen(shade, 1.2, Qt.PenStyle.DashLine if _is_suggested(child) else Qt.PenStyle.SolidLine)
            )
            if child.role == "S":
                _paint_arrow(painter, foot, feet[1 - at])
            else:
                x = foot.x() if child.label == NUCLEUS else (feet[0].x() + feet[-1].x()) / 2
                painter.drawLine(QPointF(x, shape.bar.y1()), foot)

    def _paint_words(self, painter: QPainter, shape: Shape) -> None:
        opacity = painter.opacity()
        for word in shape.words:
            look, face = self._look(word.span), font(_TEXT, serif=True)
            if look.italic or look.underline:
                face = QFont(face)
                face.setItalic(look.italic)
                face.setUnderline(look.underline)
            painter.setOpacity(opacity * look.strength)
            painter.setFont(face)
            painter.setPen(colour(look.shade))
            painter.drawText(QPointF(word.box.left(), word.box.top() + LINE - 5), word.text)
        if shape.words and (caption := self._captions.get(shape.node.span)):
            painter.setOpacity(1)
            draw_centred(painter, shape.bar.center().x(), shape.box.bottom() - 10, caption, font(12), "muted")


def _is_suggested(node: Node) -> bool:
    return bool(node.item and node.item.status == "suggested")


def _paint_arrow(painter: QPainter, source: QPointF, target: QPointF) -> None:
    """It lands beside the nucleus's stem."""
    way = 1 if target.x() > source.x() else -1
    tip, lift = target - QPointF(7 * way, 1), QPointF(0, _RISE * 4 / 3)
    path = QPainterPath(source)
    path.cubicTo(
        source - lift + QPointF(8 * way, 0), tip - lift - QPointF(14 * way, 0), tip - QPointF(2 * way, 3)
    )
    painter.strokePath(path, painter.pen())
    head = QPainterPath()
    head.addPolygon(QPolygonF([tip, tip - QPointF(1.2 * way, 8.5), tip - QPointF(7.5 * way, 4)]))
    painter.fillPath(head, painter.pen().color())


def figure_at(sheet: Sheet, layer: Layer, position: int, width: float) -> TreeFigure | None:
    if not (sentence := sheet.sentence_at(position)):
        return None
    tree = tree_of(sentence, items_in(sheet, layer.name, sentence))
    return TreeFigure(
        tree, sheet.text, layer, width, words=[(each.start, each.end) for each in sentence.tokens]
    )


def figure(sheet: Sheet, position: int) -> tuple[QSizeF, Callable[[QPainter], None]] | None:
    """To export: the size and the painter of a sentence's tree."""
    layer = next(each for each in builtin_layers().values() if each.shape == "tree")
    found = figure_at(sheet, layer, position, 720)
    return (found.size, found.paint) if found else None
