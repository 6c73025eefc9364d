"""The field in which a person words a sentence. What is typed is kept until it is accepted or discarded."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from annotator.analysis.rewrites.pairs import Pair
from annotator.analysis.rewrites.wordings import split_sentences
from annotator.core.errors import AnnotatorError
from annotator.gui.simplify.review import Review
from annotator.gui.theme import font
from annotator.gui.widgets import Elided, button, column, configured, guarded, row
from annotator.store.rewrites import drafts, keep_draft

LONGEST = 10_000
"""Characters. More is a slip of the clipboard, and would be slow to align."""


def typed_sentences(text: str, known: list[str]) -> list[str]:
    if len(text) > LONGEST:
        raise AnnotatorError(f"A wording can have at most {LONGEST:,} characters. Shorten it.")
    if not (sentences := split_sentences(text, known)):
        raise AnnotatorError("A wording cannot be empty. To keep the original, discard it and reject.")
    return sentences


class WordingField(QFrame):
    closed = Signal(bool)
    """Whether the wording was accepted."""

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.setProperty("look", "banner")
        self._review, self._key = review, 0
        self._pair: Pair | None = None
        self.field = configured(
            QPlainTextEdit(tabChangesFocus=True), accessibleName="Wording", fixedHeight=124
        )
        self.accept, self.discard = (
            button("Accept", self._accept, "primary"),
            button("Discard", self._discard),
        )
        hint = configured(
            Elided("muted"), text="Enter accepts · Shift+Enter starts a line · Esc keeps a draft"
        )
        buttons = row(hint, self.discard, self.accept, grow=hint)
        self.setLayout(column(self.field, buttons, margins=(18, 10, 14, 10)))
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=300)
        self._timer.timeout.connect(guarded(self._keep))
        self.field.textChanged.connect(lambda: self._timer.isActive() or self._timer.start())
        self.field.installEventFilter(self)
        review.session.leaving.connect(guarded(self.put_aside))

    def edit(self, pair: Pair, size: int) -> None:
        self.put_aside()
        held = ((at, text) for at, text in drafts(pair.sheet).items() if pair.span[0] <= at < pair.span[1])
        self._key, text = next(held, (pair.span[0], "\n".join(pair.sentences)))
        self.field.setFont(font(size, serif=True))
        self.field.setPlainText(text)
        self.field.moveCursor(QTextCursor.MoveOperation.End)
        self._pair = pair
        self.show()
        self.field.setFocus()

    def follow(self, pair: Pair | None) -> None:
        if self._pair and not (pair and pair.span == self._pair.span):
            self.put_aside()

    def _keep(self) -> None:
        if self._review.session.is_locked:
            self._timer.start()
        elif pair := self._pair:
            text = self.field.toPlainText()
            keep_draft(pair.sheet, self._key, "" if text == "\n".join(pair.sentences) else text)

    def put_aside(self) -> None:
        if self._pair:
            self._keep()
            self._close(False)

    def _close(self, is_accepted: bool) -> None:
        self._pair = None
        self._timer.stop()
        self.hide()
        self.closed.emit(is_accepted)

    def _discard(self, *, is_accepted: bool = False) -> None:
        if self._pair:
            keep_draft(self._pair.sheet, self._key, "")
            self._close(is_accepted)

    def _accept(self) -> None:
        if not (self._pair and (pair := self._review.pair)):
            return
        pair.reword(typed_sentences(self.field.toPlainText(), [*pair.sentences, pair.original]))
        self._review.note_decision(pair)
        self._discard(is_accepted=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Escape:
            guarded(self.put_aside)()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return False
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.field.insertPlainText("\n")
        else:
            guarded(self._accept)()
        return True
