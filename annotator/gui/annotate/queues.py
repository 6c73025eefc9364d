"""Lists that a worker draws up: the sentences most worth reviewing, and the decisions that a model doubts."""

from typing import Any

from PySide6.QtCore import QModelIndex, QRectF, QTimer
from PySide6.QtGui import QFontMetricsF, QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from annotator.analysis.agreement.report import UNMARKED
from annotator.core.spans import covers
from annotator.gui.annotate.editor import Editor
from annotator.gui.cases import CaseList, Lead
from annotator.gui.errands import Errand, Errands
from annotator.gui.feed import Feed
from annotator.gui.rows import RowList, write
from annotator.gui.theme import font
from annotator.gui.trainer import Trainer
from annotator.gui.widgets import RIGHT, Meter, button, column, frame, guarded, label, row
from annotator.store.queues import Doubt, Queued, settle_doubt


class _Drawn(QWidget):
    """Drawn up when first seen, and again for another layer or person."""

    function: str
    kind: Any

    def __init__(self, editor: Editor, cases: RowList[Any], errands: Errands) -> None:
        super().__init__()
        self.editor, self.session, self._errands = editor, editor.session, errands
        self._drawn_for: object = None
        self.remark, self.meter = label(look="muted", wrap=True), Meter()
        self.again = button("Draw up again", self.draw_up, "quiet")
        self.cancel = button("Cancel", lambda: self._fail("Cancelled."), "quiet")
        self._busy = frame(row(self.meter, self.cancel, spacing=2, grow=self.meter))
        self._buttons = row(self.again, None, spacing=2)
        foot = column(self._busy, self._buttons, margins=(12, 0, 4, 6), spacing=0)
        self.setLayout(column(row(self.remark, margins=(12, 0, 10, 0)), cases, foot, spacing=6, grow=cases))
        self._set_busy(False)
        self.session.reloaded.connect(self.keep_up)

    def showEvent(self, event: QShowEvent) -> None:
        self.keep_up()

    def _wanted_for(self) -> tuple[str, str, object]:
        """A mended text has other places."""
        return self.editor.layer.name, self.session.annotator, self.session.project.editions.revisions()

    def keep_up(self) -> None:
        if self._drawn_for != self._wanted_for():
            self._drawn_for = None
            self._errands.cancel(self)
            self.fill([])
            if self.isVisible():
                self.remark.clear()
                self.draw_up()

    def draw_up(self) -> None:
        self._drawn_for = layer, annotator, _ = self._wanted_for()
        request = self.session.call(f"queues:{self.function}", layer=layer, annotator=annotator)
        self._set_busy(True)
        self._errands.put(self, Errand(request, self.kind, self._done, self._fail, self.meter.report))

    def _set_busy(self, is_busy: bool) -> None:
        self._busy.setVisible(is_busy)
        self.again.setVisible(not is_busy)

    def _done(self, found: list[Any]) -> None:
        self._set_busy(False)
        self.fill([each for each in found if each.document in self.session.entries])

    def _fail(self, message: str) -> None:
        self._errands.cancel(self)
        self._set_busy(False)
        self.remark.setText(message)

    def fill(self, found: list[Any]) -> None:
        raise NotImplementedError


class _Sentences(RowList[Queued]):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Review queue", 66)
        self._editor = editor
        self.done: set[Queued] = set()

    def _name(self, row: Queued) -> str:
        entry = self._editor.session.entries.get(row.document)
        return entry.name if entry else ""

    def _state(self, row: Queued) -> str:
        unit = "a sentence" if self._editor.has_chains else "likely wrong"
        return "Reviewed" if row in self.done else f"{row.errors:.1f} {unit}"

    def describe(self, row: Queued) -> str:
        return f"{row.words}\n{self._name(row)} · {self._state(row)}"

    def paint_row(self, painter: QPainter, box: QRectF, row: Queued) -> None:
        face, room = font(14, serif=True), box.adjusted(12, 4, -8, -4)
        shade, words = "muted" if row in self.done else "ink", row.words.split(" ")
        fits = QFontMetricsF(face).horizontalAdvance
        cut = next(
            (at for at in range(1, len(words)) if fits(" ".join(words[: at + 1])) > room.width()), len(words)
        )
        for number, line in enumerate((words[:cut], words[cut:])):
            write(
                painter,
                QRectF(room.left(), room.top() + 19 * number, room.width(), 20),
                " ".join(line),
                face,
                shade,
            )
        foot, state = room.adjusted(0, 40, 0, 0), self._state(row)
        write(painter, foot, state, font(12), "green" if row in self.done else "muted", RIGHT)
        taken = QFontMetricsF(font(12)).horizontalAdvance(state) + 10
        write(painter, foot.adjusted(0, 0, -taken, 0), self._name(row), font(12), "muted")


class ReviewQueue(_Drawn):
    """Finishing a sentence that was reached from here leads on to the next, in whichever document."""

    function, kind = "review_queue", list[Queued]

    def __init__(self, editor: Editor, feed: Feed) -> None:
        self.cases = _Sentences(editor)
        super().__init__(editor, self.cases, Errands(editor))  # It needs no model, and waits for none.
        self._feed = feed
        self._is_following = self._is_finished = self._is_stale = self._steps_when_drawn = False
        self._completed: Queued | None = None
        """The sentence in hand, once it is reviewed."""
        editor.ruled.connect(self._note_ruling)
        self.cases.clicked.connect(self._follow)
        self.cases.activated.connect(self._follow)
        self.session.decided.connect(self._note_decision)
        self.session.reloaded.connect(self._mark_reviewed)
        self.session.documents_changed.connect(lambda: self._note_progress("changed"))
        feed.progressed.connect(self._note_progress)

    def _note_progress(self, activity: str) -> None:
        """New suggestions make for another order."""
        self._is_stale |= bool(activity)
        if not activity:
            self.keep_up()

    def keep_up(self) -> None:
        super().keep_up()
        if self._is_stale and self.isVisible() and self._feed.is_idle:
            self.draw_up()

    def draw_up(self) -> None:
        self._is_stale = False
        super().draw_up()

    def _in_focus(self) -> Queued | None:
        sheet = self.session.sheet
        here = sheet and (sheet.entry.uid, self.editor.sentence)
        return next((each for each in self.cases.rows if (each.document, each.sentence) == here), None)

    def fill(self, found: list[Queued]) -> None:
        """The sentence in hand stays, at the top."""
        held = self._in_focus() if found and self._is_following else None
        others = [
            each
            for each in found
            if not held or (each.document, each.sentence) != (held.document, held.sentence)
        ]
        self.cases.done.clear()
        self.cases.set_rows([held, *others] if held else others)
        self.cases.choose(0 if held else -1)
        self._mark_reviewed()
        self.remark.setText(
            "No unreviewed sentence has doubtful suggestions."
            if not found
            else "Documents, by the errors to expect in their chains."
            if self.editor.has_chains
            else "The model learns most from these. Each leads on to the next."
        )
        if self._drawn_for and self._steps_when_drawn:
            self._steps_when_drawn = False
            if found and self.isVisible():
                self._step_on()

    def _mark_reviewed(self) -> None:
        if sheet := self.session.sheet:
            reviewed = sheet.reviewed(self.editor.layer.name)
            here = {each for each in self.cases.rows if each.document == sheet.entry.uid}
            self.cases.done = self.cases.done - here | {
                each for each in here if covers(reviewed, each.sentence)
            }
            self.cases.viewport().update()

    def _note_decision(self) -> None:
        self._steps_when_drawn = False
        if not self.cases.rows:
            return
        held = self._in_focus()
        was_open = held not in self.cases.done
        self._mark_reviewed()
        self._is_following &= held is not None and self.isVisible()
        is_done = self._is_following and held in self.cases.done and not self.editor.has_chains
        self._completed = held if is_done and (was_open or held == self._completed) else None

    def _note_ruling(self, is_done: bool) -> None:
        """After a category or a boundary the focus stays: the next key is meant for the same item."""
        if (held := self._completed) and held in self.cases.rows:
            if is_done:
                self._is_finished, self._completed = True, None
                self.cases.choose(self.cases.rows.index(held))
                QTimer.singleShot(0, self, guarded(self.lead_on))
            else:
                self.session.said.emit("This sentence is reviewed. Enter leads on to the next in the queue.")

    def lead_on(self) -> None:
        """Once a decision has moved the focus, and before another key can act on where it landed."""
        if self._is_finished:
            self._is_finished = False
            self._step_on()

    def step(self) -> None:
        if held := self._in_focus():
            self.cases.choose(self.cases.rows.index(held))
        self._step_on()

    def _step_on(self) -> None:
        rows, after = self.cases.rows, self.cases.currentIndex().row() + 1
        order = [*range(after, len(rows)), *range(after)]
        if (number := next((each for each in order if rows[each] not in self.cases.done), None)) is not None:
            self._go(number)
        elif rows or self in self._errands:
            self._steps_when_drawn = True
            if self not in self._errands:
                self.draw_up()

    def _follow(self, index: QModelIndex) -> None:
        guarded(self._go)(index.row())

    def _go(self, number: int) -> None:
        entry, self._is_following = self.cases.rows[number], True
        self.cases.choose(number)
        self.session.go_to(entry.document, "", ((), (entry.sentence,)))
        if self.session.sheet and self.session.sheet.entry.uid == entry.document:
            self.editor.focus_sentence(entry.sentence)


class DoubtList(_Drawn):
    """A decision on one, even the same again, takes it off the list for good."""

    function, kind = "doubted_decisions", list[Doubt]

    def __init__(self, editor: Editor) -> None:
        self.cases = CaseList(editor.session, "Doubted decisions", "")
        super().__init__(editor, self.cases, Trainer.of(editor.session).errands)
        self._doubts: list[Doubt] = []
        self._next = 0
        self.keep = button("Keep it", self._keep, "quiet")
        self.keep.setToolTip("Leave your decision as it is, and go to the next doubt")
        self._buttons.insertWidget(0, self.keep)
        self.keep.hide()
        editor.ruled.connect(self._note_ruling)
        for signal in (self.cases.clicked, self.cases.activated):
            signal.connect(self._focus_category)
        self.cases.selectionModel().currentRowChanged.connect(self._note_row)

    def _done(self, found: list[Any]) -> None:
        self._next = 0
        super()._done(found)

    def fill(self, found: list[Doubt]) -> None:
        self._doubts, layer = found, self.editor.layer.name
        self.cases.set_rows([Lead(each.document, layer, each.place, _caption(each)) for each in found])
        self.keep.hide()
        self.remark.setText(
            "Decisions at odds with your other work. Change one, or keep it."
            if found
            else "The model doubts none of your decisions."
        )

    def _note_row(self, index: QModelIndex) -> None:
        if index.isValid():
            self._next = index.row() + 1
        self.keep.setVisible(index.isValid())

    def _focus_category(self, index: QModelIndex) -> None:
        doubt, editor = self._doubts[index.row()], self.editor
        if editor.focus.place != doubt.place:  # A whole sentence is doubted, not the first item in it.
            editor.imply() if editor.has_opinions else editor.focus_place(doubt.place)
        editor.focus_category([doubt.wanted])

    def _note_ruling(self) -> None:
        here = self.session.sheet and (self.session.sheet.entry.uid, self.editor.focus.place)
        there = [at for at, each in enumerate(self._doubts) if (each.document, each.place) == here]
        if there:
            self._settle(chosen if (chosen := self.cases.currentIndex().row()) in there else there[0])

    def _settle(self, number: int) -> None:
        settle_doubt(self.session.project, *self._wanted_for()[:2], self._doubts[number])
        self.fill(self._doubts[:number] + self._doubts[number + 1 :])
        self._next = number

    def _keep(self) -> None:
        if (number := self.cases.currentIndex().row()) >= 0:
            self._settle(number)
            self.step()

    def step(self) -> None:
        go_to_row(self.cases, self._next)


def go_to_row(cases: CaseList, number: int) -> None:
    """Past the last comes the first."""
    if cases.rows:
        cases.choose(number % len(cases.rows))
        cases.activated.emit(cases.currentIndex())


def _caption(doubt: Doubt) -> str:
    return f"{'Unmarked' if doubt.wanted == UNMARKED else doubt.wanted}, or {doubt.offered}?"
