"""Assessing by placing texts on one scale, a batch at a time. No model's opinion shows here."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSignalBlocker
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit

from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.fields import number_field
from annotator.gui.readability.base import Part
from annotator.gui.readability.prose import Prose
from annotator.gui.readability.scale import Chip, Scale
from annotator.gui.rows import RowList, write
from annotator.gui.session import Session
from annotator.gui.theme import font
from annotator.gui.widgets import RIGHT, button, column, configured, frame, guarded, label, row
from annotator.gui.workspaces import Handlers
from annotator.store.assessments import OPEN, batches_of, own_placements, place_text, submit_batch
from annotator.store.project import Entry


class _Row(NamedTuple):
    number: int
    name: str
    score: float | None
    is_open: bool


class _Texts(RowList[_Row]):
    def describe(self, row: _Row) -> str:
        state = (
            "not placed"
            if row.score is None
            else f"{'placed' if row.is_open else 'submitted'} at {row.score:g}"
        )
        return f"{row.number}. {row.name}: {state}"

    def paint_row(self, painter: QPainter, box: QRectF, row: _Row) -> None:
        write(
            painter,
            QRectF(box.left(), box.top(), 38, box.height()),
            str(row.number),
            font(12, bold=True),
            "muted",
            RIGHT,
        )
        write(painter, box.adjusted(48, 0, -52, 0), row.name, font(14), "ink")
        score = "" if row.score is None else f"{'' if row.is_open else '✓ '}{row.score:.0f}"
        write(
            painter,
            box.adjusted(0, 0, -12, 0),
            score,
            font(13, bold=row.is_open),
            "accent" if row.is_open else "muted",
            RIGHT,
        )


class ScalePage(Part):
    def __init__(self, session: Session, commands: Actions) -> None:
        super().__init__(session, commands)
        self._entry: Entry | None = None
        self._person, self._edition = "", tuple[object, ...]()
        self._batches: dict[str, dict[str, float]] = {}
        self._notes: dict[str, str] = {}
        self.texts, self.prose, self.scale = (
            _Texts("Texts to place", 32),
            Prose("The text to place", 18),
            Scale(),
        )
        self.score = configured(number_field("Score", -1, 100, -1), specialValueText="–")
        self.note = configured(
            QLineEdit(), accessibleName="Comment", placeholderText="Comment: what makes it easy or difficult?"
        )
        self.remove = button("Take off", partial(self._place, None), "quiet")
        self.submit = button("Submit the batch", self._submit, "primary")
        fields = row(
            label("Score", "caption"),
            self.score,
            self.remove,
            self.note,
            8,
            self.submit,
            margins=(28, 0, 28, 12),
            grow=self.note,
        )
        foot = frame(column(self.scale, fields, margins=(0, 8, 0, 0), spacing=0), "card")
        body = column(self.prose, row(foot, margins=(14, 6, 14, 12)), spacing=0, grow=self.prose)
        side = configured(
            frame(column(self.texts, margins=(0, 6, 0, 0))), fixedWidth=250, autoFillBackground=True
        )
        self.setLayout(row(side, body, spacing=0, grow=body))
        self.take_keys(self.scale, self.texts, self.prose)
        self.texts.selectionModel().currentRowChanged.connect(
            lambda index: guarded(self._choose)(index.row())
        )
        self.scale.chosen.connect(guarded(session.show))
        self.scale.placed.connect(guarded(self._place))
        self.score.valueChanged.connect(lambda value: guarded(self._place)(value if value >= 0 else None))
        for signal in (self.note.editingFinished, session.leaving):
            signal.connect(guarded(self._keep_note))

    def _choose(self, number: int) -> None:
        if number >= 0:
            self.session.show(list(self.session.entries)[number])

    def refresh(self) -> None:
        session, sheet = self.session, self.session.sheet
        if (session.annotator, edition := session.project.history.edition()) != (self._person, self._edition):
            self._person, self._edition = session.annotator, edition
            self._batches, self._notes = {}, {}
            self._read()
        if (entry := sheet.entry if sheet else None) != self._entry:
            self._entry = entry
            self.prose.set_text(
                sheet.text if sheet else "", sheet.passages if sheet and sheet.text.strip() else []
            )
        self._show()

    def _read(self, uid: str | None = None) -> None:
        for document, item in own_placements(self.session.project, self._person, uid).items():
            self._batches[document], self._notes[document] = batches_of(item), item.note

    def _show(self) -> None:
        entries, uid = self.session.entries, self._entry.uid if self._entry else ""
        rows, chips, current = [], {}, 0
        for number, entry in enumerate(entries.values(), 1):
            batches = self._batches.get(entry.uid)
            rows.append(
                _Row(
                    number,
                    entry.name,
                    [*batches.values()][-1] if batches else None,
                    bool(batches and OPEN in batches),
                )
            )
            current = number if entry.uid == uid else current
            if batches and OPEN in batches:
                chips[entry.uid] = Chip(number, batches[OPEN])
        with QSignalBlocker(self.texts.selectionModel()), QSignalBlocker(self.score):
            self.texts.set_rows(rows)
            self.texts.choose(current - 1)
            self.score.setValue(round(chips[uid].score) if uid in chips else -1)
        self.texts.scrollTo(self.texts.currentIndex())
        self.scale.show_chips(chips, uid, current)
        if not self.note.isModified():
            self.note.setText(self._notes.get(uid, ""))
        self.score.setEnabled(bool(uid))
        for widget in (self.note, self.remove):
            widget.setEnabled(uid in chips)
        self.submit.setEnabled(bool(chips))
        self.submit.setText(f"Submit {counted(len(chips), 'text')}" if chips else "Submit the batch")

    def _place(self, score: float | None) -> None:
        session, entry = self.session, self._entry
        if entry and not session.is_locked:
            place_text(
                session.project,
                entry,
                self._person,
                score,
                self.note.text().strip() if self.note.isModified() else None,
            )
            self.note.setModified(False)
            self._batches.pop(entry.uid, None)
            self._notes.pop(entry.uid, None)
            self._read(entry.uid)
            self._edition = session.project.history.edition()
            session.decided.emit()

    def _keep_note(self) -> None:
        if (
            self.note.isModified()
            and self._entry
            and OPEN in (batches := self._batches.get(self._entry.uid, {}))
        ):
            self._place(batches[OPEN])

    def _submit(self) -> None:
        self._keep_note()
        if count := submit_batch(self.session.project, self._person):
            self.session.decided.emit()
            self.session.said.emit(
                f"Submitted a batch of {counted(count, 'text')}. The scale is clear for the next."
            )

    def handlers(self) -> Handlers:
        return {
            "submit_batch": self._submit,
            "take_off": partial(self._place, None),
            "next_to_place": partial(self.session.show_neighbour, 1),
            **{f"label_{digit}": partial(self._place, 10 * digit) for digit in range(10)},
        }
