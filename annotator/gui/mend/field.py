"""A field that opens under the selected words."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from annotator.core.errors import AnnotatorError
from annotator.core.spans import Span
from annotator.gui.annotate.canvas import Canvas
from annotator.gui.session import Session
from annotator.gui.theme import SERIF, colour
from annotator.gui.widgets import column, configured, label
from annotator.store.mending import LONGEST_MEND

LINE_BREAK = "↵"
_PASSING = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
_MARGIN = 8


class MendField(QFrame):
    """Enter gives the words to `then`. If that raises, the field stays and says why."""

    def __init__(
        self,
        canvas: Canvas,
        session: Session,
        span: Span,
        words: str,
        name: str,
        hint: str,
        then: Callable[[str], object],
    ) -> None:
        super().__init__(canvas)
        self.setProperty("look", "card")
        self._canvas, self._span, self._then, self._is_busy = canvas, span, then, False
        self.field = configured(QLineEdit(maxLength=LONGEST_MEND), accessibleName=name, text=words)
        self.field.setAccessibleDescription(hint)
        self.field.setStyleSheet(f'font-family: "{SERIF}"; font-size: {min(canvas.metrics.size, 24)}px')
        self.hint = label(hint, "muted", wrap=True)
        self.setLayout(column(label(name, "caption"), self.field, self.hint, margins=10, spacing=4))
        self.field.installEventFilter(self)
        self.field.textChanged.connect(self._place)
        canvas.scrolled.connect(self._place)
        session.leaving.connect(self._leave)
        self._place()
        self.show()
        self.field.setFocus()

    def _place(self) -> None:
        """Under the words or, where there is no room, over them."""
        canvas, room = self._canvas, self._canvas.viewport().rect()
        wanted = self.field.fontMetrics().horizontalAdvance(self.field.text()[:200]) + 80
        width = min(max(380, wanted), room.width() - 2 * _MARGIN)
        self.resize(width, self.heightForWidth(width))
        start, end = self._span
        layout = canvas.passage(canvas.index_of(start))
        line = layout.lines[layout.line_of(min(end - 1, layout.span[1]))]
        top = canvas.y_of(start) or 0
        y = top + line.text_top - layout.lines[layout.line_of(start)].top + canvas.metrics.text_height + 6
        if y + self.height() > room.height():
            y = top - self.height()
        x = canvas.left + layout.x_of(layout.line_of(start), start) - 18
        self.move(
            round(max(_MARGIN, min(x, room.width() - width - _MARGIN))),
            round(max(0, min(y, room.height() - self.height()))),
        )

    def _leave(self) -> None:
        if not self._is_busy:
            self._is_busy = True
            if self.field.hasFocus():
                self._canvas.setFocus()
            self.hide()
            self.deleteLater()

    def _apply(self) -> None:
        self._is_busy = True
        try:
            self._then(self.field.text())
        except AnnotatorError as error:
            self.hint.setText(str(error))
            self.hint.setStyleSheet(f"color: {colour('red').name()}")
            self._is_busy = False
            self._place()
        else:
            self._is_busy = False
            self._leave()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in _PASSING:
            self._leave()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No key goes on to the text, where it could be a label."""
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.field.insert(LINE_BREAK)
            else:
                self._apply()

    def mousePressEvent(self, event: QEvent) -> None:
        event.accept()
