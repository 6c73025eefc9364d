"""The sentence as dependency arcs, with a form that corrects the chosen word."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QLineEdit, QWidget

from annotator.core.sentences import ROOT, Sentence
from annotator.gui.annotate.editor import Editor
from annotator.gui.syntax.diagram import Diagram, draw_centred, text_width
from annotator.gui.theme import colour, font
from annotator.gui.widgets import Dropdown, column, configured, guarded, label, row
from annotator.store.decisions import correct_tree
from annotator.syntax.corrections import RELATIONS, WORD_CLASSES, with_field, with_head

_LEVEL, _WORDS = 19, 62


class Arcs(Diagram):
    chosen = Signal()
    attached = Signal(int)
    """The chosen word was dropped on this one."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setAccessibleName("Dependency tree")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.word = 0
        self._levels: list[int] = []
        self._widths: list[float] = []
        self._followed: object = None
        self._dragged_to: QPointF | None = None

    def refresh(self) -> None:
        super().refresh()
        if self.isVisible():
            place = self.editor.focus.place
            if place != self._followed and (words := self.focused_words()):
                self.word = words[0]
            self._followed, self.word = place, max(0, min(self.word, len(self.xs) - 1))
            self.chosen.emit()

    def arrange(self, sentence: Sentence) -> None:
        tokens, x = sentence.tokens, 12.0
        self._widths = [
            max(
                text_width(token.form, font(16, serif=True)),
                *(text_width(text, font(11)) for text in (token.lemma, token.upos, token.rel)),
            )
            + 18
            for token in tokens
        ]
        for width in self._widths:
            self.xs.append(x + width / 2)
            x += width
        self._levels, over_gap = [0] * len(tokens), [0] * len(tokens)
        for index in sorted(range(len(tokens)), key=lambda index: abs(index - tokens[index].head)):
            if tokens[index].head != ROOT:
                first, last = sorted((index, tokens[index].head))
                self._levels[index] = level = max(over_gap[first:last]) + 1
                over_gap[first:last] = [level] * (last - first)
        self.setMinimumSize(round(x + 12), (max(self._levels) + 1) * _LEVEL + _WORDS + 12)

    def draw(self, painter: QPainter, sentence: Sentence) -> None:
        base, top_level = self.height() - _WORDS, max(self._levels) + 1
        chosen = None if self.is_figure else self.word
        if chosen is not None:
            width = self._widths[chosen] - 6
            painter.fillRect(QRectF(self.xs[chosen] - width / 2, base + 2, width, _WORDS - 6), colour("wash"))
        labels = []
        for index, token in enumerate(sentence.tokens):
            x, shade = self.xs[index], "accent" if index == chosen else "muted"
            draw_centred(painter, x, base + 14, token.form, font(16, serif=True), "ink")
            draw_centred(painter, x, base + 33, token.lemma, font(11), "muted")
            draw_centred(painter, x, base + 48, token.upos, font(11, bold=True), "muted")
            y, path = base - (self._levels[index] or top_level) * _LEVEL, QPainterPath(QPointF(x, base))
            if token.head == ROOT:
                path.lineTo(x, y)
                labels.append((x, y, token.rel, shade))
            else:
                side = 1 if token.head > index else -1
                foot = self.xs[token.head] - side * 6
                path.lineTo(x, y + 8)
                path.quadTo(x, y, x + side * 8, y)
                path.lineTo(foot - side * 8, y)
                path.quadTo(foot, y, foot, y + 8)
                path.lineTo(foot, base)
                labels.append(((x + foot) / 2, y, token.rel, shade))
            painter.strokePath(
                path,
                QPen(colour(shade, 255 if index == chosen else 150), 1.8 if index == chosen else 1),
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(shade))
            painter.drawPolygon([QPointF(x, base + 2), QPointF(x - 3, base - 4), QPointF(x + 3, base - 4)])
        for x, y, text, shade in labels:
            draw_centred(painter, x, y, text, font(11, bold=shade == "accent"), shade, "paper")
        if self._dragged_to:
            painter.setPen(QPen(colour("accent"), 1.5, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(self.xs[self.word], base), self._dragged_to)

    def _word_at(self, x: float) -> int:
        return min(range(len(self.xs)), key=lambda index: abs(self.xs[index] - x) - self._widths[index] / 2)

    def _choose(self, index: int) -> None:
        if 0 <= index < len(self.xs):
            self.word = index
            self.area.ensureVisible(round(self.xs[index]), self.height(), 60, 0)
            self.chosen.emit()
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.xs:
            self._choose(self._word_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.xs:
            self._dragged_to = event.position() if self._word_at(event.position().x()) != self.word else None
            self.area.ensureVisible(round(event.position().x()), self.height(), 30, 0)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        target, self._dragged_to = self._dragged_to, None
        self.update()
        if target and self.xs:
            self.attached.emit(self._word_at(target.x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._choose(self.word + (1 if event.key() == Qt.Key.Key_Right else -1))
        else:
            super().keyPressEvent(event)


class DependencyView(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self.arcs = editor, Arcs(editor)
        self.head, self.relation, self.word_class = (
            configured(Dropdown(maxVisibleItems=20), accessibleName=name)
            for name in ("Head", "Relation", "Word class")
        )
        self.tag, self.lemma = (configured(QLineEdit(), accessibleName=name) for name in ("Tag", "Lemma"))
        self.head.setToolTip("Or drag a word onto its new head")
        form = row(margins=(10, 0, 10, 8), spacing=6)
        for field in (self.head, self.relation, self.word_class, self.tag, self.lemma):
            field.setMinimumWidth(60)
            form.addLayout(column(label(field.accessibleName(), "caption"), field, spacing=1), 1)
        self.setLayout(column(self.arcs.area, form, spacing=4, grow=self.arcs.area))
        self.arcs.chosen.connect(self._show_word)
        self.arcs.attached.connect(self._attach)
        self.head.activated.connect(lambda row: self._attach(self.head.itemData(row)))
        self.relation.textActivated.connect(lambda value: self._set("rel", "relation", value))
        self.word_class.textActivated.connect(lambda value: self._set("upos", "word class", value))
        self.tag.editingFinished.connect(lambda: self._typed(self.tag, "xpos"))
        self.lemma.editingFinished.connect(lambda: self._typed(self.lemma, "lemma"))

    def _show_word(self) -> None:
        sentence, word = self.arcs.sentence, self.arcs.word
        for field in (self.head, self.relation, self.word_class, self.tag, self.lemma):
            field.setEnabled(sentence is not None)
        for box in (self.head, self.relation, self.word_class):
            box.clear()
        if not sentence:
            return
        token = sentence.tokens[word]
        self.head.addItem("(root)", ROOT)
        for index, other in enumerate(sentence.tokens):
            if index != word:
                self.head.addItem(f"{other.form}  {index + 1}", index)
        self.head.setCurrentIndex(self.head.findData(token.head))
        relations = ["root"] if token.head == ROOT else RELATIONS
        for box, values, value in (
            (self.relation, relations, token.rel),
            (self.word_class, WORD_CLASSES, token.upos),
        ):
            box.addItems(sorted({*values, value}))
            box.setCurrentText(value)
        for line, text in ((self.tag, token.xpos), (self.lemma, token.lemma)):
            line.setText(text)
            line.setCursorPosition(0)

    def _typed(self, line: QLineEdit, field: str) -> None:
        if line.isModified():
            line.setModified(False)
            self._set(field, line.accessibleName().lower(), " ".join(line.text().split()))

    def _attach(self, head: int) -> None:
        self._correct("head", lambda sentence: with_head(sentence, self.arcs.word, head))

    def _set(self, field: str, name: str, value: str) -> None:
        self._correct(name, lambda sentence: with_field(sentence, self.arcs.word, field, value))

    @guarded
    def _correct(self, name: str, change: Callable[[Sentence], Sentence]) -> None:
        sentence, session = self.arcs.sentence, self._editor.session
        if sentence and (corrected := change(sentence)).tokens != sentence.tokens:
            sheet = self._editor.sheet
            correct_tree(sheet, corrected, f"Change the {name} of “{sentence.tokens[self.arcs.word].form}”")
            session.outdated.emit()
            session.passage_changed.emit(sheet.entry.uid, sheet.passage_at(sentence.start))
            session.decided.emit()
