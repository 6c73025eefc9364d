"""The labels on offer, each with its key, gloss and probability."""

from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from annotator.gui.actions import Actions
from annotator.gui.annotate.choices import Choice
from annotator.gui.annotate.layout import label_width
from annotator.gui.annotate.painting import draw_pill
from annotator.gui.rows import RowList, write
from annotator.gui.theme import font
from annotator.gui.widgets import CENTRE, RIGHT


class ChoiceList(RowList[Choice]):
    def __init__(self, actions: Actions) -> None:
        super().__init__("Labels", 27)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._actions, self._indents, self._accepted = actions, dict[Choice, float](), list[str]()

    def offer(self, choices: list[Choice], current: int, accepted: list[str]) -> None:
        self._indents, self._accepted = {}, accepted
        # The glosses under a heading line up, but not for the sake of one long label.
        for _, section in groupby(choices, lambda choice: choice.is_heading):
            glossed = [choice for choice in section if choice.gloss]
            widths = sorted(label_width(each.label, 12) for each in glossed)
            self._indents = {each: widths[len(widths) * 9 // 10] for each in glossed} | self._indents
        self.set_rows(choices)
        self.choose(current)
        self.scrollToTop()

    def step(self, direction: int) -> None:
        ahead = range(
            self.currentIndex().row() + direction, len(self.rows) if direction > 0 else -1, direction
        )
        self.choose(
            next((number for number in ahead if not self.rows[number].is_heading), self.currentIndex().row())
        )

    def describe(self, row: Choice) -> str:
        return f"{row.label} {row.gloss}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Choice) -> None:
        if row.is_heading:
            write(painter, box.adjusted(6, 6, 0, 0), row.label, font(12, bold=True), "muted")
            return
        if row.key:
            key = self._actions.key(f"label_{row.key}").lower() if row.key.isdigit() else row.key
            write(
                painter,
                QRectF(box.left() + 2, box.top(), 22, box.height()),
                key,
                font(13, bold=True),
                "muted",
                CENTRE,
            )
        status = "accepted" if row.meaning in self._accepted else "suggested"
        draw_pill(painter, box.topLeft() + QPointF(26, 5), row.label, row.hue, status, 12)
        if row.note:
            write(painter, box.adjusted(0, 0, -4, 0), row.note, font(13), "muted", RIGHT)
        left = 32 + max(self._indents.get(row, 0), label_width(row.label, 12))
        write(painter, box.adjusted(left, 0, -6 - 8 * len(row.note), 0), row.gloss, font(13), "ink")
