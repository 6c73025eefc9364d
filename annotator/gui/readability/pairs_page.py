"""Assessing by comparing two random texts on five points. Neither names nor scores show here."""

import random
from collections import defaultdict
from functools import partial
from itertools import combinations

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QSizePolicy

from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.fields import number_field
from annotator.gui.readability.base import Part
from annotator.gui.readability.prose import Prose
from annotator.gui.session import Session
from annotator.gui.widgets import CENTRE, button, column, configured, frame, label, row
from annotator.gui.workspaces import Handlers
from annotator.store.assessments import ANSWERS, compare_texts, comparisons
from annotator.store.project import Entry

_PAUSE, _USUAL_PAUSE, _TRIES = "readability:pause", 5, 200


class PairsPage(Part):
    def __init__(self, session: Session, commands: Actions) -> None:
        super().__init__(session, commands)
        self.pair: tuple[Entry, Entry] | None = None
        self._answered: set[frozenset[str]] = set()
        self._sides: dict[frozenset[str], tuple[str, str]] = {}
        """How answered pairs were shown, so that undo brings one back as it was."""
        self._state: tuple[str, object] = "", None
        self._left = 0
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(lambda: self._wait(self._left - 1))
        self.left, self.right = Prose("The left text", 17), Prose("The right text", 17)
        self.answers = {
            easier: configured(
                button(f"{key}   {title}", partial(self._answer, easier)),
                fixedHeight=38,
                styleSheet="text-align: left",
            )
            for key, (easier, title) in enumerate(ANSWERS.items(), 1)
        }
        self.question = configured(
            label("Which text is easier to read?", "strong", wrap=True), alignment=CENTRE
        )
        self.remark, self.done = (
            configured(label(look="muted", wrap=True), alignment=CENTRE) for _ in range(2)
        )
        self.remark.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.remark.setFixedHeight(44)
        self.skip, self.pause = (
            button("Skip this pair", self._draw, "quiet"),
            number_field("Seconds to read before answering", 0, 120, 0),
        )
        self.pause.setFixedWidth(44)
        pause = row(None, label("Pause", "muted"), self.pause, label("s", "muted"), None, spacing=6)
        middle = column(
            None,
            self.question,
            6,
            *self.answers.values(),
            self.skip,
            self.remark,
            None,
            self.done,
            pause,
            margins=(14, 14, 14, 12),
            spacing=6,
        )
        layout = row(
            self.left,
            configured(frame(middle), fixedWidth=224, autoFillBackground=True),
            self.right,
            spacing=0,
        )
        for side in (self.left, self.right):
            layout.setStretchFactor(side, 1)
        self.setLayout(layout)
        self.take_keys(self.left, self.right, self.skip, *self.answers.values())
        self.pause.valueChanged.connect(self._set_pause)

    def _set_pause(self, seconds: int) -> None:
        self.session.project.remember(_PAUSE, seconds)
        self._wait(min(self._left, seconds))

    def refresh(self) -> None:
        session, project = self.session, self.session.project
        if (state := (session.annotator, project.history.edition())) == self._state:
            return
        with QSignalBlocker(self.pause):
            self.pause.setValue(_USUAL_PAUSE if (pause := project.recall(_PAUSE, int)) is None else pause)
        answered = {frozenset((each.left, each.right)) for each in comparisons(project, session.annotator)}
        undone = [
            self._sides[each]
            for each in self._answered - answered
            if each in self._sides and each <= session.entries.keys()
        ]
        is_same_person, self._state, self._answered = state[0] == self._state[0], state, answered
        if is_same_person and len(undone) == 1:
            self._show((session.entries[undone[0][0]], session.entries[undone[0][1]]), 0)
        elif not (is_same_person and self.pair and self._is_open(*self.pair)):
            self._draw()

    def _is_open(self, left: Entry, right: Entry) -> bool:
        is_present = all(self.session.entries.get(each.uid) == each for each in (left, right))
        return is_present and frozenset((left.uid, right.uid)) not in self._answered

    def _draw(self) -> None:
        """A pair in one language that this person has not answered, and if possible not the present one."""
        by_language = defaultdict(list)
        for entry in self.session.entries.values():
            by_language[entry.lang].append(entry)
        groups, present = (
            [each for each in by_language.values() if len(each) > 1],
            [each.uid for each in self.pair or ()],
        )
        drawn = (
            (random.sample(group, 2) for group in random.choices(groups, [*map(len, groups)], k=_TRIES))
            if groups
            else iter(())
        )
        remaining = (random.sample(pair, 2) for group in groups for pair in combinations(group, 2))
        for left, right in (pair for pairs in (drawn, remaining) for pair in pairs):
            if self._is_open(left, right) and not (left.uid in present and right.uid in present):
                self._show((left, right), self.pause.value())
                return
        self._show(self.pair if self.pair and self._is_open(*self.pair) else None, 0)

    def _show(self, pair: tuple[Entry, Entry] | None, pause: int) -> None:
        self.pair = pair
        for prose, entry in zip((self.left, self.right), pair or (None, None), strict=True):
            prose.set_text(*(self.session.project.text(entry) if entry else ("", [])))
        self.done.setText(f"You have compared {counted(len(self._answered), 'pair')}.")
        self.skip.setEnabled(bool(pair))
        self._wait(pause)

    def _wait(self, seconds: int) -> None:
        self._left = seconds
        if any(each.hasFocus() for each in self.answers.values()) and seconds:
            self.left.setFocus()
        for each in self.answers.values():
            each.setEnabled(bool(self.pair) and not seconds)
        self._clock.start() if seconds else self._clock.stop()
        none_left = (
            "You have compared every pair." if self._answered else "Add at least two texts in one language."
        )
        self.remark.setText(f"Read both first ({seconds} s)" if seconds else "" if self.pair else none_left)

    def _answer(self, easier: int) -> None:
        session = self.session
        if self.pair and not self._left and not session.is_locked:
            left, right = self.pair
            compare_texts(session.project, left, right, session.annotator, easier)
            self._answered.add(key := frozenset((left.uid, right.uid)))
            self._sides[key], self._state = (
                (left.uid, right.uid),
                (session.annotator, session.project.history.edition()),
            )
            self._draw()
            session.decided.emit()

    def handlers(self) -> Handlers:
        answers = {f"label_{key}": partial(self._answer, easier) for key, easier in enumerate(ANSWERS, 1)}
        return {"skip_pair": self._draw, **answers}
