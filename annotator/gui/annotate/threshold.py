"""Accepting all suggestions above a confidence, with the errors to expect of it."""

import time
from bisect import bisect_right
from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QSlider, QSpinBox, QWidget

from annotator.core.wording import counted, percent
from annotator.gui.annotate.editor import Editor
from annotator.gui.widgets import button, column, configured, guarded, label, row
from annotator.store.decisions import confidence, hurdles
from annotator.store.models import active_model, outcomes_in_use

_SLICE = 0.006
_USUAL = 90


class ThresholdDialog(QDialog):
    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Accept confident suggestions", minimumWidth=460)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._editor, sheet, layer = editor, editor.sheet, editor.layer.name
        self._bands = outcomes_in_use(sheet.project, layer, sheet.entry.lang)
        self._is_starter = not active_model(sheet.project, layer, sheet.entry.lang)
        self._chances: list[tuple[float, float]] = []
        """Of each open suggestion, the threshold under which it is accepted, and its confidence."""
        self._unread: Iterator[int] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(guarded(self._read))
        self.threshold = configured(
            QSpinBox(suffix="%", maximum=99, value=_USUAL), accessibleName="Confidence"
        )
        self.threshold.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.slider = configured(QSlider(Qt.Orientation.Horizontal), maximum=99, value=_USUAL)
        self.slider.setAccessibleName("Confidence")
        self.count, self.errors = label(look="strong"), label()
        self.evidence = configured(label(look="muted", wrap=True), alignment=Qt.AlignmentFlag.AlignTop)
        self.evidence.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.go = configured(button("Accept", self.accept, "primary"), default=True)
        self.setLayout(
            column(
                label("Accept this document's suggestions with a confidence above"),
                row(self.slider, self.threshold, spacing=12, grow=self.slider),
                6,
                column(self.count, self.errors, self.evidence, spacing=3),
                row(None, button("Cancel", self.reject), self.go),
                margins=18,
            )
        )
        self.slider.valueChanged.connect(self.threshold.setValue)
        self.threshold.valueChanged.connect(self.slider.setValue)
        self.threshold.valueChanged.connect(self._show)
        self.accepted.connect(lambda: guarded(editor.accept_above)(self.threshold.value() / 100))
        self.threshold.setFocus()
        # Suggestions may still be arriving, and only those that were counted may be accepted.
        editor.session.passage_changed.connect(self._note_change)
        editor.session.document_changed.connect(self._note_change)
        self._start_over()
        self._read()

    def _note_change(self, uid: str) -> None:
        if self.isVisible() and uid == self._editor.sheet.entry.uid:
            self._start_over()
            self._timer.start()

    def _start_over(self) -> None:
        self._chances, self._unread = [], iter(range(len(self._editor.sheet.passages)))
        self.go.setEnabled(False)

    def _read(self) -> None:
        """A little at a time, since the document may be a novel."""
        deadline = time.perf_counter() + _SLICE
        for index in self._unread or ():
            items = self._editor.sheet.items(self._editor.layer.name, index)
            self._chances += [(hurdle, confidence(item)) for hurdle, item in hurdles(items)]
            if time.perf_counter() > deadline:
                self.count.setText("Counting…")
                self._timer.start()
                return
        self._unread = None
        self._chances.sort()
        self._show()

    def _show(self) -> None:
        if self._unread:
            return
        least = self.threshold.value()
        above = [each for _, each in self._chances[bisect_right(self._chances, (least / 100, 1)) :]]
        wrong = len(above) - sum(above)
        self.count.setText(f"{len(above):,} of {counted(len(self._chances), 'open suggestion')}")
        amount = f"about {wrong:,.0f}" if wrong >= 1 else "less than one"
        self.errors.setText(
            f"Expect {percent(wrong / len(above))} of them to be wrong: {amount}."
            if above
            else "None is that sure."
        )
        self.go.setEnabled(bool(above))
        bands = [band for band in self._bands if band.percent > least]
        tried, failed = sum(band.count for band in bands), sum(band.wrong for band in bands)
        self.evidence.setText(
            f"On this project's held-back work, {failed:,} of {tried:,} such suggestions were wrong "
            f"({percent(failed / tried)})."
            if tried
            else "No held-back suggestion in this project was that sure."
            if self._bands
            else f"That is the {'starter ' * self._is_starter}model's own estimate. On a new kind of text it "
            "may be too low; retraining checks it against your work."
        )
