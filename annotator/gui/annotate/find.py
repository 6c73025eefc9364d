"""Find in the text."""

from bisect import bisect_left
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from annotator.core.words import search_pattern
from annotator.gui.annotate.canvas import Canvas
from annotator.gui.annotate.editor import Editor
from annotator.gui.widgets import button, configured, label, row

_COUNTED = 2_000


class FindBar(QFrame):
    def __init__(self, editor: Editor, canvas: Canvas) -> None:
        super().__init__()
        configured(self, visible=False)
        self.setProperty("look", "paperbar")
        self._editor, self._canvas = editor, canvas
        self.field = configured(
            QLineEdit(placeholderText="Find in the text", maxLength=500), accessibleName="Find in the text"
        )
        self.count = label(look="muted")
        steps = (
            button("Previous", lambda: self.step(-1), "quiet"),
            button("Next", lambda: self.step(1), "quiet"),
        )
        self.setLayout(
            row(
                self.field,
                self.count,
                *steps,
                button("Done", self.close_bar, "quiet"),
                margins=(16, 6, 12, 6),
                grow=self.field,
            )
        )
        self.field.textChanged.connect(lambda: self.step(0))
        editor.session.sheet_changed.connect(self._forget)

    def _forget(self) -> None:
        self._canvas.present_hit = None
        self.count.clear()

    def open_bar(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()
        self._canvas.present_hit = None
        self.step(0)

    def close_bar(self) -> None:
        self.hide()
        self._canvas.search = None
        self._canvas.viewport().update()
        self._canvas.setFocus()

    def step(self, direction: int) -> None:
        """With 0, stay on the present hit if it still matches."""
        self._canvas.search = pattern = (
            search_pattern(self.field.text()) if self.field.text().strip() else None
        )
        self._canvas.viewport().update()
        self.count.clear()
        if not pattern or not self._editor.session.sheet:
            return
        self.show()
        text, found = self._editor.sheet.text, self._canvas.present_hit
        origin = found[0] if found else self._editor.origin
        if direction < 0:
            hits = [hit.span() for hit in pattern.finditer(text)]
            found = hits[bisect_left(hits, (origin, 0)) - 1] if hits else None
        else:
            hit = pattern.search(text, origin + (direction if found else 0)) or pattern.search(text)
            found = hit.span() if hit else None
        self._canvas.present_hit = found
        if not found:
            self.count.setText("Not found")
            return
        first = [hit.start() for hit in islice(pattern.finditer(text), _COUNTED + 1)]
        number = bisect_left(first, found[0]) + 1
        self.count.setText(
            f"{number:,} of {len(first):,}" if len(first) <= _COUNTED else f"Over {_COUNTED:,}"
        )
        if self._editor.has_verdicts:  # The focus stays on the whole document.
            self._canvas.reveal(found[0])
        elif span := self._editor.sheet.snap(*found):
            self._editor.focus_place(((), (span,)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_bar()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)
