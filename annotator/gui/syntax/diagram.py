"""What both pictures of a sentence share: following the focus, and scrolling sideways."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from annotator.core.sentences import Sentence
from annotator.gui.annotate.editor import Editor
from annotator.gui.theme import colour
from annotator.gui.widgets import CENTRE


def text_width(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text)


def draw_centred(
    painter: QPainter, x: float, y: float, text: str, face: QFont, shade: str, backing: str = ""
) -> None:
    box = QRectF(0, y - face.pixelSize() * 0.7, text_width(text, face) + 6, face.pixelSize() * 1.4)
    box.moveLeft(x - box.width() / 2)
    if backing:
        painter.fillRect(box, colour(backing))
    painter.setFont(face)
    painter.setPen(colour(shade))
    painter.drawText(box, CENTRE, text)


class Diagram(QWidget):
    """Redrawn when the sentence in focus changes, but only while it can be seen."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.sentence: Sentence | None = None
        self.xs: list[float] = []
        """The middle of each word."""
        self.area = QScrollArea(widgetResizable=True)
        self.area.setWidget(self)
        # The words are at the bottom, so that is the edge to keep in view.
        bar = self.area.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, bottom: bar.setValue(bottom))
        self._drawn: object = None
        self.is_figure = False
        editor.changed.connect(self.refresh)

    def source(self) -> object:
        """Everything that the picture depends on."""
        return self.sentence

    def arrange(self, sentence: Sentence) -> None:
        """Fill `xs` and set the minimum size."""
        raise NotImplementedError

    def draw(self, painter: QPainter, sentence: Sentence) -> None:
        raise NotImplementedError

    def focused_words(self) -> list[int]:
        if self.is_figure or not self.sentence:
            return []
        return self.sentence.indices(self.editor.focus.fragments)

    def make_figure(self, sentence: Sentence) -> None:
        """Lay a sentence out to be drawn elsewhere, with nothing in it chosen."""
        self.is_figure, self.sentence = True, sentence
        self.arrange(sentence)
        self.resize(self.minimumSize())

    def refresh(self) -> None:
        if not self.isVisible():
            return
        focus = self.editor.focus
        self.sentence = self.editor.sheet.sentence_at(focus.position) if focus.fragments else None
        if (source := self.source()) != self._drawn:
            self._drawn, self.xs = source, []
            if self.sentence:
                self.arrange(self.sentence)
            else:
                self.setMinimumSize(0, 0)
            self.resize(self.minimumSize().expandedTo(self.area.viewport().size()))
        if words := self.focused_words():
            self.area.ensureVisible(round(self.xs[words[0]]), self.height(), self.area.width() // 3, 0)
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.sentence:
                self.draw(painter, self.sentence)
            else:
                painter.setPen(colour("muted"))
                waiting = (
                    "This sentence is not parsed yet."
                    if self.editor.focus.fragments
                    else "Click a sentence to see its syntax."
                )
                painter.drawText(self.rect(), CENTRE, waiting)
