"""The sentence in focus as a discourse tree, with the weight of each segment."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from annotator.analysis.sentiment.results import WAYS, Statement
from annotator.core.discourse import tree_of
from annotator.core.spans import Span, overlaps
from annotator.gui.actions import Actions
from annotator.gui.discourse.figure import Look, TreeFigure
from annotator.gui.fields import keyed_button
from annotator.gui.sentiment.analyst import Account, Analyst
from annotator.gui.sentiment.drawing import hue, opacity, signed, times
from annotator.gui.sentiment.text import ColouredText
from annotator.gui.theme import colour
from annotator.gui.widgets import Elided, column, configured, frame, guarded, label, row
from annotator.store.tree_decisions import items_in

DISCOURSE = "discourse"


class _Drawing(QWidget):
    figure: TreeFigure | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), colour("paper"))
            if self.figure:
                self.figure.paint(painter)


class SentencePanel(QWidget):
    def __init__(self, analyst: Analyst, text: ColouredText, actions: Actions) -> None:
        super().__init__()
        self._analyst, self._text = analyst, text
        self.share, self.word = label("", "caption"), Elided("muted")
        self.drawing = configured(_Drawing(), accessibleName="Discourse tree of the sentence")
        self._area = configured(
            QScrollArea(widgetResizable=True), widget=self.drawing, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self._correct = keyed_button(actions, "correct_discourse", "Correct the tree", "quiet")
        bar = row(self.share, 8, self.word, self._correct, margins=(14, 1, 6, 1), grow=self.word)
        self.setLayout(column(frame(bar, "bar"), self._area, spacing=0, grow=self._area))
        text.moved.connect(guarded(self._refresh))

    def resizeEvent(self, event: QResizeEvent) -> None:
        guarded(self._refresh)()

    def _refresh(self) -> None:
        analyst, sentence = self._analyst, self._text.sentence
        share = sentence.shares[list(WAYS).index(analyst.way)] if sentence else 0
        self.share.setText(f"This sentence adds {signed(share)}" if sentence else "")
        self.word.setText(self._text.account_at(self._text.position))
        self._text.setAccessibleDescription(f"{self.share.text().capitalize()} {self.word.text()}")
        self._correct.setEnabled(sentence is not None)
        figure = self._figure(analyst.account, sentence) if analyst.account and sentence else None
        self.drawing.figure = figure
        self.drawing.setMinimumSize(figure.size.toSize() if figure else self._area.minimumSize())
        self.drawing.update()

    def _figure(self, account: Account, statement: Statement) -> TreeFigure | None:
        sheet, way = self._analyst.session.sheet, self._analyst.way
        if sheet and not sheet.sentence_at(statement.start):  # The worker may have parsed it only just now.
            sheet.forget(sheet.passage_at(statement.start))
        if not (sheet and (sentence := sheet.sentence_at(statement.start))):
            return None

        def look(span: Span) -> Look:
            marks = (mark for mark in statement.marks if overlaps((mark.start, mark.end), span))
            pull = next((account.pull(mark, statement, way) for mark in marks), 0)
            return Look(hue(pull), pull < 0, pull > 0, 0.7 + 0.3 * abs(pull)) if abs(pull) > 0.06 else Look()

        tree = tree_of(sentence, items_in(sheet, DISCOURSE, sentence))
        weights = {
            node.span: each.weight
            for node in (tree.segments() if way == "structure" else ())
            for each in statement.segments
            if node.start <= each.start < node.end
        }
        return TreeFigure(
            tree,
            sheet.text,
            sheet.layer(DISCOURSE),
            self.width() - 16,
            words=[(token.start, token.end) for token in sentence.tokens],
            look=look,
            opacity={span: opacity(weight, account.heaviest) for span, weight in weights.items()},
            captions={span: times(weight) for span, weight in weights.items()},
        )
