"""The scale on which an assessor places texts, each as a numbered chip."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from annotator.gui.readability.panels import paint_bands
from annotator.gui.rows import write
from annotator.gui.theme import colour, font
from annotator.gui.widgets import CENTRE, RIGHT, configured

_MARGIN, _CHIP, _FOOT = 28, 22, 36
_STEPS = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}


class Chip(NamedTuple):
    number: int
    score: float


class Scale(QWidget):
    chosen = Signal(str)
    placed = Signal(int)
    """The chosen text's new score."""

    def __init__(self) -> None:
        super().__init__()
        configured(
            self,
            accessibleName="Scale from 0, easy, to 100, hard",
            fixedHeight=132,
            focusPolicy=Qt.FocusPolicy.StrongFocus,
        )
        self.chips: dict[str, Chip] = {}
        self._current, self._number = "", 0
        self._dragged: int | None = None
        self._grip: float | None = None
        """Where a chip was pressed, until the pointer has moved enough to mean a drag."""

    def show_chips(self, chips: Mapping[str, Chip], current: str, number: int) -> None:
        self.chips, self._current, self._number = dict(chips), current, number
        self.setAccessibleDescription(
            "; ".join(f"text {each.number} at {each.score:g}" for each in chips.values())
        )
        self.update()

    def x_of(self, score: float) -> float:
        return _MARGIN + (self.width() - 2 * _MARGIN) * score / 100

    def _score_at(self, x: float) -> int:
        return max(0, min(100, round(100 * (x - _MARGIN) / (self.width() - 2 * _MARGIN))))

    def boxes(self) -> dict[str, tuple[Chip, QRectF]]:
        """Chips that would touch are stacked, more tightly if there are many."""
        chips = self.chips | (
            {} if self._dragged is None else {self._current: Chip(self._number, self._dragged)}
        )
        ends, levels = list[float](), {}
        for uid, chip in sorted(chips.items(), key=lambda each: each[1][::-1]):
            width = max(
                _CHIP + 4, QFontMetricsF(font(12, bold=True)).horizontalAdvance(str(chip.number)) + 12
            )
            left = self.x_of(chip.score) - width / 2
            level = next((at for at, end in enumerate(ends) if end + 2 <= left), len(ends))
            ends[level : level + 1] = [left + width]
            levels[uid] = chip, level, left, width
        lowest = self.height() - _FOOT - _CHIP - 8
        pitch = min(_CHIP + 3, (lowest - 2) / max(1, len(ends) - 1))
        return {
            uid: (chip, QRectF(left, lowest - level * pitch, width, _CHIP))
            for uid, (chip, level, left, width) in sorted(
                levels.items(), key=lambda each: each[0] == self._current
            )
        }

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if hit := [uid for uid, (_, box) in self.boxes().items() if box.contains(event.position())]:
            self._grip = event.position().x()
            self.chosen.emit(hit[-1])
        else:
            self._grip = None
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_held = self._grip is not None and abs(event.position().x() - self._grip) < 4
        if self._current and event.buttons() & Qt.MouseButton.LeftButton and not is_held:
            self._grip, self._dragged = None, self._score_at(event.position().x())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        score, self._dragged = self._dragged, None
        if score is not None:
            self.placed.emit(score)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._current and (step := _STEPS.get(event.key())):
            step *= 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            chip = self.chips.get(self._current)
            self.placed.emit(max(0, min(100, round(chip.score) + step)) if chip else 50)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            bar = QRectF(_MARGIN, self.height() - _FOOT, self.width() - 2 * _MARGIN, 8)
            paint_bands(painter, bar)
            under = QRectF(bar.left(), bar.bottom() + 4, bar.width(), 18)
            write(painter, under, "0 easy", font(12, bold=True), "muted")
            write(painter, under, "hard 100", font(12, bold=True), "muted", RIGHT)
            for score in (20, 40, 60, 80):
                write(
                    painter,
                    QRectF(self.x_of(score) - 20, under.top(), 40, 18),
                    str(score),
                    font(12),
                    "muted",
                    CENTRE,
                )
            boxes = self.boxes()
            if not boxes:
                hint = "Read the text, then click where it belongs, or press a digit or an arrow."
                write(
                    painter,
                    QRectF(0, 0, self.width(), bar.top()),
                    hint if self._current else "",
                    font(14),
                    "muted",
                    CENTRE,
                )
            painter.setPen(colour("muted"))
            for _, box in boxes.values():
                painter.drawLine(QLineF(box.center().x(), box.bottom(), box.center().x(), bar.top()))
            for uid, (chip, box) in boxes.items():
                is_current = uid == self._current
                painter.setPen(
                    QPen(
                        colour(
                            "ink" if is_current and self.hasFocus() else "accent" if is_current else "muted"
                        ),
                        1,
                    )
                )
                painter.setBrush(colour("accent" if is_current else "raised"))
                painter.drawRoundedRect(box, 6, 6)
                write(
                    painter,
                    box,
                    str(chip.number),
                    font(12, bold=True),
                    "paper" if is_current else "ink",
                    CENTRE,
                )
