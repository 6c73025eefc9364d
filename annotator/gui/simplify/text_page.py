"""The two columns, and beside them all that can be said of the sentence in focus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from annotator.analysis.rewrites.pairs import Pair
from annotator.analysis.rewrites.rivals import shown_version
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.fields import keyed_button, show_keys
from annotator.gui.simplify.columns import MARGIN, Columns
from annotator.gui.simplify.marks import Legend
from annotator.gui.simplify.ratings import Ratings
from annotator.gui.simplify.review import Review
from annotator.gui.simplify.steps import StepTree
from annotator.gui.simplify.wording import WordingField
from annotator.gui.widgets import Elided, column, configured, frame, guarded, label, row
from annotator.gui.workspaces import Handlers
from annotator.store.rewrites import ERRORS, STATEMENTS, drafts

PANEL = 328
_ERROR_KEYS = "1234567890R"


def _state(pair: Pair) -> tuple[str, str]:
    if pair.status == "suggested":
        if not pair.is_parsed:
            return "Not parsed yet", ""
        if pair.sheet.is_blind:
            return "Not reviewed", "Blind: word it yourself, or accept it as it is."
        undone = f"{counted(len(pair.undone), 'step')} undone." if pair.undone else ""
        return ("Suggested", undone) if pair.is_changed else ("Left alone", undone or "No rule fits.")
    state = "Rejected" if pair.status == "rejected" else "Edited" if pair.is_edited else "Accepted"
    is_overtaken = not (pair.is_edited or pair.follows_steps or pair.sheet.is_blind) and pair.is_parsed
    return state, "The simplifier now has it otherwise. Reopen to follow." if is_overtaken else ""


class TextPage(QWidget):
    def __init__(self, review: Review, actions: Actions) -> None:
        super().__init__()
        self._review, self._session, self._actions = review, review.session, actions
        self._is_waiting = True
        """For the first look at a document, or for the parser, before going to an open sentence."""
        self.columns, self.wording = Columns(review), WordingField(review)
        self.steps, self.ratings = StepTree(), Ratings(list(STATEMENTS))
        self.state, self.remark, self.errors = Elided("heading"), Elided("muted"), Elided()
        keyed = partial(keyed_button, actions)
        self.buttons = {
            name: keyed(name, title, look)
            for name, title, look in (
                ("accept", "Accept", "primary"),
                ("reject", "Reject", ""),
                ("edit_wording", "Edit", "quiet"),
                ("reopen", "Reopen", "quiet"),
                ("undo_step", "Undo", "quiet"),
                ("go_to_sign", "Sign", "quiet"),
                ("name_error", "Name", "quiet"),
                ("next_statement", "Skip", "quiet"),
            )
        }
        accept, reject, edit, reopen, undo, sign, name, skip = self.buttons.values()
        panel = column(
            row(self.state, reopen, edit, spacing=0, grow=self.state),
            *(self.remark, 4, row(accept, reject), 6),
            *(row(label("Steps", "caption"), None, sign, undo, spacing=0), self.steps),
            row(label("Errors", "caption"), 8, self.errors, name, spacing=0, grow=self.errors),
            *(row(label("Ratings", "caption"), None, skip), self.ratings),
            margins=(14, 6, 10, 8),
            spacing=1,
            grow=self.steps,
        )
        self._panel = configured(frame(panel), fixedWidth=PANEL)
        sides = row(label("Original", "caption")), row(label("Simplified", "caption"), None, Legend(), 12)
        halves = [frame(side) for side in sides]
        titles = row(*halves, margins=(MARGIN, 3, 0, 3), spacing=10)
        for half in halves:
            titles.setStretchFactor(half, 1)
        text = column(frame(titles, "paperbar"), self.columns, self.wording, spacing=0, grow=self.columns)
        self.setLayout(row(text, self._panel, spacing=0, grow=text))
        self.setFocusProxy(self.columns)

        self.columns.addActions(actions.in_the_text)
        self.columns.opened.connect(actions["edit_wording"].trigger)
        self.steps.currentItemChanged.connect(self._show_sign)
        self.steps.itemDoubleClicked.connect(actions["go_to_sign"].trigger)
        self.wording.closed.connect(self._edited)
        review.changed.connect(guarded(self._refresh))
        review.moved.connect(guarded(self._moved))
        self._session.sheet_changed.connect(self._begin)

    def showEvent(self, event: QShowEvent) -> None:
        show_keys(self, self._actions)
        guarded(self._refresh)()
        guarded(self.columns.reveal)()

    def _begin(self) -> None:
        self._is_waiting = True
        self._refresh()

    def _moved(self) -> None:
        self._is_waiting = False
        if self.isVisible():
            self.wording.follow(pair := self._review.pair)
            self._refresh()
            self.columns.reveal()
            self._is_waiting = bool(pair and not pair.is_parsed)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        pair = self._review.pair
        self.columns.drafts = list(drafts(pair.sheet)) if pair else []
        self._panel.setVisible(pair is not None)
        self.steps.show_steps(pair)
        self._show_sign()
        if not pair:
            return
        state, remark = _state(pair)
        self.state.setText(state)
        configured(self.remark, text=remark, toolTip=remark)
        self.errors.setText(", ".join(ERRORS.get(name, name) for name in pair.errors))
        self.ratings.show_ratings((pair, shown_version(pair)) if pair.is_changed else None)
        self.buttons["reopen"].setVisible(pair.status != "suggested" or bool(pair.undone))
        self.buttons["reject"].setEnabled(pair.is_changed)
        for name in ("undo_step", "go_to_sign"):
            self.buttons[name].setEnabled(bool(pair.steps))
        self.columns.setAccessibleDescription(f"{pair.original}\n{state}: {' '.join(pair.sentences)}")
        if self._is_waiting and pair.is_parsed:
            self._is_waiting = False
            self._review.seek(_is_due, 1, "", skips=False)

    def _show_sign(self) -> None:
        self.columns.sign = step.sign if (step := self.steps.step) else None
        self.columns.viewport().update()

    def _next(self, step: int = 1) -> None:
        self._review.seek(_is_due, step, "No sentence is open.")

    def _on_pair(self, act: Callable[[Pair], object]) -> None:
        if (pair := self._review.pair) and (pair.is_parsed or pair.item):
            self._review.stop_search()
            self.wording.put_aside()
            self.columns.reveal()
            act(pair)

    def _once_found(self, act: Callable[[Pair], object]) -> None:
        """A key that comes during a search was meant for the next sentence, which nobody has seen yet."""
        if not self._review.is_searching:
            self._on_pair(act)

    def _decide(self, pair: Pair, decide: Callable[[], object], *, advances: bool = False) -> None:
        decide()
        self._review.note_decision(pair)
        if advances:
            self._next()

    def _accept(self) -> None:
        """While a wording is being typed, that is what the button means."""
        if self.wording.isVisible():
            self.wording.accept.click()
        else:
            self._once_found(lambda pair: self._decide(pair, pair.accept, advances=True))

    def _reject(self, pair: Pair) -> None:
        if pair.is_changed:
            self._decide(pair, pair.reject, advances=True)
        else:
            self._session.said.emit("Nothing was changed here. Edit the wording, or name the error.")

    def _reopen(self, pair: Pair) -> None:
        if pair.item or pair.status != "suggested":
            self._decide(pair, pair.reopen)

    def _undo_step(self, pair: Pair) -> None:
        if pair.status != "suggested" and not pair.follows_steps:
            self._session.said.emit(
                "This wording does not come from these steps. Edit it, or reopen it first."
            )
        elif step := self.steps.step:
            self._decide(pair, partial(pair.reopen, "Undo a step in", pair.undone | {step.key}))

    def _go_to_sign(self, pair: Pair) -> None:
        span = step.sign if (step := self.steps.step) else pair.span
        self._session.go_to(pair.sheet.entry.uid, "signs", ((), (span,)))

    def _edit(self, pair: Pair) -> None:
        self.wording.edit(pair, self.columns.text_size)
        if layout := self.layout():
            layout.activate()
        self.columns.reveal()

    def _edited(self, is_accepted: bool) -> None:
        if self.isVisible():
            self.columns.setFocus()
        self._refresh()
        if is_accepted:
            self._next()

    def _name_error(self, pair: Pair) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for key, (name, title) in zip(_ERROR_KEYS, ERRORS.items(), strict=True):
            toggle = guarded(partial(self._toggle_error, pair.span[0], name))
            configured(
                menu.addAction(f"&{key}  {title}", toggle), checkable=True, checked=name in pair.errors
            )
        menu.popup(self.errors.mapToGlobal(QPoint(0, 0)) - QPoint(0, menu.sizeHint().height()))
        menu.setFocus()  # Or its digits would go on rating.

    def _toggle_error(self, position: int, name: str) -> None:
        if pair := self._review.at(position):
            errors = [each for each in pair.errors if each != name] + [name] * (name not in pair.errors)
            self._decide(pair, partial(pair.name_errors, errors))

    def handlers(self) -> Handlers:
        review = self._review
        acts: dict[str, Callable[[Pair], object]] = {
            "reopen": self._reopen,
            "undo_step": self._undo_step,
            "go_to_sign": self._go_to_sign,
            "edit_wording": self._edit,
            "name_error": self._name_error,
            "copy": lambda pair: QApplication.clipboard().setText(" ".join(pair.wording)),
        }
        return {
            **{name: partial(self._on_pair, act) for name, act in acts.items()},
            **self.ratings.handlers(),
            "accept": self._accept,
            "reject": partial(self._once_found, self._reject),
            "next": self._next,
            "previous": partial(self._next, -1),
            "next_item": partial(review.seek, _is_marked, 1, ""),
            "previous_item": partial(review.seek, _is_marked, -1, ""),
            **dict.fromkeys(("line_down", "next_sentence"), partial(review.step, 1)),
            **dict.fromkeys(("line_up", "previous_sentence"), partial(review.step, -1)),
            "next_step": partial(self.steps.choose_next, 1),
            "previous_step": partial(self.steps.choose_next, -1),
        }


def _is_due(pair: Pair) -> bool:
    """Someone who works blind goes through every sentence."""
    return pair.is_open or (pair.sheet.is_blind and pair.status == "suggested")


def _is_marked(pair: Pair) -> bool:
    return pair.item is not None or pair.is_changed
