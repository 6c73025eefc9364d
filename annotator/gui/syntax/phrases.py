"""The sentence as the Alpino tree that an export would hold, with the roles of the predicate in focus."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QWidget

from annotator.core.sentences import Sentence
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.layout import label_width
from annotator.gui.annotate.painting import draw_pill
from annotator.gui.syntax.diagram import Diagram, draw_centred, text_width
from annotator.gui.theme import colour, font
from annotator.gui.widgets import column

if TYPE_CHECKING:
    from lxml.etree import _Element

_ROW, _WORDS = 37, 52


class Node(NamedTuple):
    x: float
    depth: int
    rel: str
    category: str
    words: tuple[int, ...]
    """For an index node, those of its full node."""
    children: list["Node"]
    word: int | None = None

    @property
    def centre(self) -> QPointF:
        return QPointF(self.x, 22 + self.depth * _ROW)


class PhraseTree(Diagram):
    selected = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setAccessibleName("Alpino tree")
        self.nodes: list[Node] = []

    def source(self) -> object:
        return self.sentence, self.sentence and self.editor.sheet.entry.lang

    def arrange(self, sentence: Sentence) -> None:
        from annotator.syntax.alpino import phrase_tree

        top = phrase_tree(sentence, self.editor.sheet.entry.lang)
        full = {
            node.get("index"): node for node in top.iter("node") if node.get("index") and not _is_empty(node)
        }
        self.nodes, self.xs, x = [], [0.0] * len(sentence.tokens), 12.0

        def place(element: "_Element", depth: int) -> Node:
            """Leaves come in the order of the tree, as Dact draws it, so that no branches cross."""
            nonlocal x
            children = [
                place(child, depth + 1)
                for child in sorted(element.findall("node"), key=lambda child: int(child.get("begin", 0)))
            ]
            index, word = element.get("index"), int(element.get("begin", 0)) if element.get("word") else None
            category = " ".join(
                filter(None, (element.get("cat") or element.get("pt"), index and f"[{index}]"))
            )
            if children:
                middle = (children[0].x + children[-1].x) / 2
            else:
                width = (
                    max(
                        44,
                        text_width(element.get("word", ""), font(16, serif=True)),
                        text_width(category, font(12)),
                    )
                    + 14
                )
                middle, x = x + width / 2, x + width
            if word is not None:
                self.xs[word] = middle
            source = full.get(index, element)
            words = tuple(
                sorted(int(leaf.get("begin", 0)) for leaf in source.iter("node") if leaf.get("word"))
            )
            self.nodes.append(
                node := Node(middle, depth, element.get("rel", ""), category, words, children, word)
            )
            return node

        place(top, 0)
        self.setMinimumSize(round(x + 12), max(node.depth for node in self.nodes) * _ROW + _WORDS + 34)

    def draw(self, painter: QPainter, sentence: Sentence) -> None:
        base, editor = self.height() - _WORDS + 22, self.editor
        painter.setPen(QPen(colour("muted", 130), 1))
        for node in self.nodes:
            for child in node.children:
                painter.drawLine(
                    QPointF(node.x, node.centre.y() + 15), QPointF(child.x, child.centre.y() - 12)
                )
            if node.word is not None:
                painter.fillRect(
                    QRectF(node.x, node.centre.y() + 16, 0.6, max(0, base - node.centre.y() - 28)),
                    colour("line"),
                )
        focused, predicate = tuple(self.focused_words()), editor.focus.predicate
        for node in self.nodes:
            backing = "wash" if node.words == focused else "paper"
            draw_centred(painter, node.x, node.centre.y() - 6, node.rel, font(11), "muted", backing)
            draw_centred(
                painter, node.x, node.centre.y() + 8, node.category, font(12, bold=True), "ink", backing
            )
            if node.word is not None:
                draw_centred(
                    painter,
                    node.x,
                    base,
                    sentence.tokens[node.word].form,
                    font(16, serif=True),
                    "ink",
                    "wash" if node.word in focused else "",
                )
        for item in editor.items_at(predicate.start) if predicate else ():
            if predicate and predicate.id in (item.id, item.parent) and item.status != "rejected":
                x, text = self.xs[(sentence.indices(item.fragments) or [0])[0]], item.label
                draw_pill(
                    painter,
                    QPointF(round(x - label_width(text, 10) / 2), base + 12),
                    text,
                    editor.layer.hue(text),
                    item.status,
                    10,
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A node gives its words as the selection."""
        if self.sentence and self.nodes:
            node = min(self.nodes, key=lambda node: (event.position() - node.centre).manhattanLength())
            self.editor.select(self.sentence.fragments(node.words))
            self.selected.emit()


def _is_empty(node: "_Element") -> bool:
    return not node.get("word") and node.find("node") is None


class PhraseView(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.tree = PhraseTree(editor)
        self.setLayout(column(self.tree.area))
