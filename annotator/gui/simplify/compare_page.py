"""The versions of a sentence by several systems, under letters that do not tell whose they are."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QWidget

from annotator.analysis.rewrites.pairs import Pair
from annotator.analysis.rewrites.rivals import Version, prefer, preference, systems_in, versions
from annotator.analysis.rewrites.wordings import on_one_line
from annotator.gui.actions import Actions
from annotator.gui.fields import keyed_button, show_keys
from annotator.gui.notice import Notice
from annotator.gui.simplify.ratings import Ratings
from annotator.gui.simplify.review import Review
from annotator.gui.simplify.text_page import PANEL
from annotator.gui.theme import font
from annotator.gui.widgets import Elided, button, column, configured, frame, guarded, label, row
from annotator.gui.workspaces import Handlers
from annotator.store.rewrites import ON_THE_VERSION

_WELCOME = (
    "Import another system's output for this document to compare it with Annotator's. You then see the "
    "versions of each sentence in a random order, without their names, and rate them or choose the best.\n\n"
    "It can be JSON Lines with a layer “simplification”, or a plain file with a line for each sentence."
)
_DONE = "You have compared every sentence that differs."
_ALIKE = "The systems have the same wording here."
_VERDICTS = {"yes": " · preferred", "tie": " · no preference"}


def _letter(number: int) -> str:
    return chr(ord("A") + number) if number < 26 else str(number + 1)


def _is_due(pair: Pair) -> bool:
    rivals = versions(pair) if systems_in(pair.sheet) else []
    return len(rivals) > 1 and not all(preference(pair, each) for each in rivals)


class _Card(QFrame):
    def __init__(self, choose: Callable[[], object]) -> None:
        super().__init__()
        self._choose, self.name, self.words = choose, label(look="caption"), label(wrap=True)
        self.setStyleSheet(
            '[look="chosen"] { background: palette(base); border: 3px solid palette(accent); '
            'border-radius: 8px; } [look="card"] { padding: 2px; }'
        )
        self.setLayout(column(self.name, self.words, margins=(16, 10, 16, 12), spacing=4))

    def mark(self, is_chosen: bool) -> None:
        if self.property("look") != (look := "chosen" if is_chosen else "card"):
            self.setProperty("look", look)
            self.style().polish(self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose()


class ComparePage(QWidget):
    def __init__(self, review: Review, actions: Actions, reveal: Callable[[], object]) -> None:
        super().__init__()
        self._review, self._actions, self.text_size = review, actions, 19
        self.versions: list[Version] = []
        self.chosen = 0
        self.cards: list[_Card] = []
        self.context, self.original = label(look="muted", wrap=True), label(wrap=True)
        self.remark, self.name = label(look="muted", wrap=True), Elided("heading")
        self.ratings, self._stack = Ratings(ON_THE_VERSION), column(spacing=10)
        keyed = partial(keyed_button, actions)
        self._files = Notice(
            "Nothing to compare yet",
            _WELCOME,
            button("Import a system's output…", actions["import_system"].trigger, "primary"),
            button("Save the sentences…", actions["save_sentences"].trigger),
        )
        self._source = frame(column(self.context, 10, label("Original", "caption"), self.original, spacing=4))
        body = column(
            self._source, self._stack, self.remark, self._files, margins=22, spacing=14, grow=self._files
        )
        body.addStretch()
        self._area = configured(QScrollArea(widgetResizable=True), accessibleName="Versions")
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setWidget(frame(body, "paper"))
        self.reveal = button("Reveal the result", reveal)
        panel = column(
            self.name,
            row(keyed("accept", "Prefer", "primary"), keyed("reject", "Neither")),
            row(keyed("line_down", "Next version", "quiet"), None, keyed("next", "Skip", "quiet"), spacing=0),
            *(6, label("Ratings", "caption"), self.ratings, None, self.reveal),
            margins=(14, 6, 10, 12),
        )
        self._panel = configured(frame(panel), fixedWidth=PANEL)
        self.setLayout(row(self._area, self._panel, spacing=0, grow=self._area))
        self.setFocusProxy(self._area)
        self._area.addActions(actions.in_the_text)
        review.changed.connect(guarded(self._refresh))
        review.moved.connect(guarded(partial(self._choose, 0)))
        review.session.sheet_changed.connect(guarded(self.begin))

    def showEvent(self, event: QShowEvent) -> None:
        show_keys(self, self._actions)
        guarded(self.begin)()

    def begin(self) -> None:
        self._refresh()
        if self.isVisible():
            self._next(1, skips=False)

    def _next(self, step: int, *, skips: bool = True) -> None:
        if (sheet := self._review.session.sheet) and systems_in(sheet):
            self._review.seek(_is_due, step, _DONE, skips=skips)

    def _choose(self, number: int) -> None:
        self.chosen = number
        self._refresh()
        if self.versions and self.isVisible():
            self._area.ensureWidgetVisible(self.cards[self.chosen])

    def _set(self, shown: QLabel, text: str) -> None:
        configured(shown, text=text, visible=bool(text), font=font(self.text_size, serif=True))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        pair = self._review.pair
        is_ready = bool(pair and systems_in(pair.sheet))
        found = versions(pair) if pair and is_ready and pair.is_parsed else []
        self.versions = found if len(found) > 1 else []
        self.chosen %= len(self.versions) or 1
        self._source.setVisible(is_ready)
        self._panel.setVisible(is_ready)
        self._files.setVisible(not is_ready)
        remark = "" if self.versions or not is_ready else _ALIKE if found else "Not parsed yet."
        configured(self.remark, text=remark, visible=bool(remark))
        while len(self.cards) < len(self.versions):
            self.cards.append(_Card(partial(self._choose, len(self.cards))))
            self._stack.addWidget(self.cards[-1])
        for number, card in enumerate(self.cards):
            card.setVisible(number < len(self.versions))
        if not pair:
            return
        before = self._review.beside(pair, -1)
        self._set(self.context, on_one_line(before.original[-400:]) if before else "")
        self._set(self.original, pair.original)
        for number, (card, version) in enumerate(zip(self.cards, self.versions, strict=False)):
            card.name.setText(f"Version {_letter(number)}{_VERDICTS.get(preference(pair, version), '')}")
            self._set(card.words, " ".join(version.sentences))
            card.mark(number == self.chosen)
        self.name.setText(f"Version {_letter(self.chosen)}" if self.versions else "")
        self.ratings.show_ratings((pair, self.versions[self.chosen]) if self.versions else None)

    def _prefer(self, *, is_tie: bool) -> None:
        if self.versions and (pair := self._review.pair) and not self._review.is_searching:
            prefer(pair, self.versions, None if is_tie else self.versions[self.chosen])
            self._refresh()
            self._next(1)

    def handlers(self) -> Handlers:
        def differs(pair: Pair) -> bool:
            return len(versions(pair)) > 1

        return {
            **self.ratings.handlers(),
            "accept": partial(self._prefer, is_tie=False),
            "reject": partial(self._prefer, is_tie=True),
            "next": partial(self._next, 1),
            "previous": partial(self._next, -1),
            "line_down": lambda: self._choose(self.chosen + 1),
            "line_up": lambda: self._choose(self.chosen - 1),
            **dict.fromkeys(("next_item", "next_sentence"), partial(self._review.seek, differs, 1, "")),
            **dict.fromkeys(
                ("previous_item", "previous_sentence"), partial(self._review.seek, differs, -1, "")
            ),
        }
