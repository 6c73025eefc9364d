"""Where each person left off, in the project and in each document."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from PySide6.QtCore import QObject, QTimer

from annotator.core.errors import AnnotatorError
from annotator.core.items import Place
from annotator.gui.annotate.canvas import Canvas
from annotator.gui.annotate.editor import Editor


class Bookmark(Struct):
    document: str
    layer: str
    top: int
    focus: Place
    revision: int = 1


class Bookmarks(QObject):
    def __init__(self, editor: Editor, canvas: Canvas, use_layer: Callable[[str], None]) -> None:
        super().__init__(editor)
        self._editor, self._canvas, self._use_layer = editor, canvas, use_layer
        self._kept: Bookmark | None = None
        # Also kept as the work goes on, since not every session ends by quitting.
        self._timer = QTimer(self, singleShot=True, interval=1000)
        self._timer.timeout.connect(self.keep)
        editor.changed.connect(self._timer.start)
        canvas.scrolled.connect(self._timer.start)
        editor.session.leaving.connect(self.keep)
        editor.session.sheet_changed.connect(self.restore)

    def resume(self) -> None:
        session = self._editor.session
        last = session.project.recall(f"last/{session.annotator}", Bookmark)
        if last:
            self._use_layer(last.layer)
        session.show(last.document if last else None)
        if not session.sheet:
            session.sheet_changed.emit()

    def keep(self) -> None:
        self._timer.stop()
        editor = self._editor
        if not (sheet := editor.session.sheet) or editor.session.is_locked:
            return
        bookmark = Bookmark(
            sheet.entry.uid,
            editor.layer.name,
            self._canvas.top_position,
            editor.focus.place,
            sheet.entry.revision,
        )
        if bookmark != self._kept:
            # A place that cannot be kept is not worth a message; the next decision will raise one.
            with suppress(AnnotatorError), sheet.project.db.transaction():
                sheet.project.remember(f"last/{sheet.annotator}", bookmark)
                sheet.project.remember(f"place/{sheet.entry.uid}/{sheet.annotator}", bookmark)
                self._kept = bookmark

    def _last_here(self) -> Bookmark | None:
        if not (sheet := self._editor.session.sheet):
            return None
        return sheet.project.recall(f"place/{sheet.entry.uid}/{sheet.annotator}", Bookmark)

    def top(self) -> int:
        """Where the page of the document that is shown was left."""
        return bookmark.top if (bookmark := self._last_here()) else 0

    def restore(self) -> None:
        editor, self._kept = self._editor, None
        if not (sheet := editor.session.sheet):
            return
        if bookmark := self._last_here():
            self._canvas.scroll_to(bookmark.top)
        if (
            bookmark
            and (bookmark.layer, bookmark.revision) == (editor.layer.name, sheet.entry.revision)
            and bookmark.focus[1]
        ):
            editor.focus_place(bookmark.focus, reveal=False)
        else:
            editor.focus_first_in_view(self._canvas.bottom_position)
