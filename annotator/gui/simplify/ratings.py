"""The statements, each with a scale of five. A digit rates the marked one and moves on to the next."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from annotator.analysis.rewrites.pairs import Pair
from annotator.analysis.rewrites.rivals import Version, rate, ratings_of
from annotator.gui.theme import font
from annotator.gui.widgets import button, column, configured, label
from annotator.gui.workspaces import Handlers
from annotator.store.rewrites import SCALE, STATEMENTS


class Ratings(QWidget):
    def __init__(self, statements: Sequence[str]) -> None:
        super().__init__()
        self._statements = statements
        self._subject: tuple[Pair, Version] | None = None
        self.current = 0
        self._names = [configured(label(), toolTip=STATEMENTS[name]) for name in statements]
        self.statement = label(look="muted", wrap=True)
        self.buttons = {
            (name, score): configured(
                button(str(score), partial(self._toggle, name, score)),
                checkable=True,
                accessibleName=f"{STATEMENTS[name]}: {words}",
                toolTip=words,
            )
            for name in statements
            for score, words in enumerate(SCALE, 1)
        }
        self.setStyleSheet(
            "QPushButton { padding: 0; border-radius: 5px; font-size: 13px; }"
            "QPushButton:checked { background: palette(accent); color: palette(base); font-weight: 600; }"
        )
        grid = configured(QGridLayout(), spacing=3)
        grid.setColumnStretch(0, 1)
        for number, name in enumerate(self._names):
            grid.addWidget(name, number, 0)
        for (statement, score), each in self.buttons.items():
            each.setFixedSize(26, 22)
            grid.addWidget(each, statements.index(statement), score)
        self.setLayout(column(grid, self.statement, spacing=4))

    def show_ratings(self, subject: tuple[Pair, Version] | None) -> None:
        old, self._subject = self._subject, subject
        given = ratings_of(*subject) if subject else {}
        if not (old and subject and (old[0].span, old[1]) == (subject[0].span, subject[1])):
            self.current = next((at for at, name in enumerate(self._statements) if name not in given), 0)
        self.setEnabled(subject is not None)
        for (name, score), each in self.buttons.items():
            each.setChecked(given.get(name) == score)
        for number, (name, shown) in enumerate(zip(self._statements, self._names, strict=True)):
            shown.setText(name.capitalize())
            shown.setFont(font(14, bold=number == self.current))
        said = STATEMENTS[self._statements[self.current]]
        self.statement.setText(f"“{said}.”\n1 strongly disagree, 5 strongly agree")

    def advance(self) -> None:
        self.current = (self.current + 1) % len(self._statements)
        self.show_ratings(self._subject)

    def _rate(self, name: str, score: int) -> None:
        if self._subject:
            try:
                rate(*self._subject, name, score)
                self.current = (self._statements.index(name) + bool(score)) % len(self._statements)
            finally:  # A button has already turned itself on.
                self.show_ratings(self._subject)

    def _toggle(self, name: str, score: int) -> None:
        self._rate(name, score if self.buttons[name, score].isChecked() else 0)

    def _press(self, score: int) -> None:
        self._rate(self._statements[self.current], score)

    def handlers(self) -> Handlers:
        digits = {f"label_{score}": partial(self._press, score) for score in range(len(SCALE) + 1)}
        return {"next_statement": self.advance, **digits}
