"""The label of the whole document, above its text."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.layout import label_width
from annotator.gui.annotate.marks import caption_of
from annotator.gui.annotate.painting import draw_pill
from annotator.gui.rows import write
from annotator.gui.theme import font
from annotator.gui.widgets import RIGHT

_SIZE = 14


class VerdictBar(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setProperty("look", "paperbar")
        self.setFixedHeight(38)
        self._editor = editor
        self.hide()
        editor.changed.connect(self._refresh)

    def _refresh(self) -> None:
        editor = self._editor
        self.setVisible(editor.has_verdicts and bool(editor.session.sheet))
        if editor.has_verdicts:
            item = editor.focus.item
            self.setAccessibleName(
                f"The document's label: {f'{item.label}, {item.status}' if item else 'none yet'}"
            )
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        editor = self._editor
        if not editor.session.sheet:
            return
        with QPainter(self) as painter:
            box, uids = QRectF(self.rect()).adjusted(18, 0, -14, 0), list(editor.session.entries)
            place = f"Document {uids.index(editor.sheet.entry.uid) + 1:,} of {len(uids):,}"
            write(painter, box, place, font(13), "muted", RIGHT)
            box.adjust(0, 0, -150, 0)
            shown = [item for item in editor.items_at(0) if item.status != "rejected" or item.suggestion]
            for item in shown:  # An imported document may have several.
                text = caption_of(item, editor.layer)
                draw_pill(
                    painter, QPointF(box.left(), 9), text, editor.layer.hue(item.label), item.status, _SIZE
                )
                box.adjust(label_width(text, _SIZE) + 8, 0, 0, 0)
            remark = "for the whole document" if shown else "This document has no label yet."
            write(painter, box, remark, font(13), "muted")
