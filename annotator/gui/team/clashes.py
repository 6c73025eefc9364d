"""The dialog that shows clashes and settles them, one after another."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from annotator.gui.session import Session
from annotator.gui.widgets import button, column, frame, guarded, label, row
from annotator.jobs.clash_reports import Reporter
from annotator.store.clashes import Clash, Side, find_clashes, settle


class ClashDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settle clashes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._reporter = session, Reporter(session.project)
        self._clashes, self._number = find_clashes(session.project), 0
        self.count, self.title = label(look="caption"), label(look="heading", wrap=True)
        self.problem, self.context = label(look="muted", wrap=True), label(look="quote", wrap=True)
        self.keeps: list[QPushButton] = []
        self._sides = column()
        self.skip = button("Skip", self._skip)
        self.latest = button("Keep the latest of all", self._keep_latest, "quiet")
        self._later = button("Later", self.reject)
        buttons = row(self.latest, None, self.skip, self._later)
        heading = column(self.count, self.title, self.problem, spacing=2)
        self.setLayout(column(heading, self.context, self._sides, None, buttons, margins=18, spacing=12))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        for rank in range(9):
            QShortcut(QKeySequence(str(rank + 1)), self, partial(self._press, rank))
        self.resize(680, 360)
        self.setFocus()  # Not on a button, where a stray space would settle something.
        self._show()

    def _show(self) -> None:
        clash = self._clashes[self._number]
        account = self._reporter.account(clash)
        self.count.setText(f"Clash {self._number + 1:,} of {len(self._clashes):,}")
        self.title.setText(account.title)
        standing = (
            "All are in the project for now." if clash.is_of_texts else "The first stands until you choose."
        )
        self.problem.setText(f"{account.problem} {standing}")
        self.context.setText(account.context)
        self.context.setVisible(bool(account.context))
        self.skip.setEnabled(len(self._clashes) > 1)
        while (old := self._sides.takeAt(0)) and (card := old.widget()):
            card.hide()
            card.deleteLater()
        offers: list[tuple[str, Side | None]] = list(zip(account.sides, clash.sides, strict=True))
        offers += [("All of them, as separate documents", None)] if clash.is_of_texts else []
        self.keeps = []
        for rank, (text, side) in enumerate(offers, 1):
            self.keeps.append(keep := button("Keep", partial(self._settle, [(clash, side)])))
            keep.setAutoDefault(False)
            said = label(text, wrap=True)
            parts = row(label(str(rank), "strong"), said, keep, margins=10, spacing=12, grow=said)
            self._sides.addWidget(frame(parts, "card"))
            keep.setAccessibleName(f"Keep {text}")
        for first, second in pairwise((*self.keeps, self.latest, self.skip, self._later)):
            QWidget.setTabOrder(first, second)

    def _press(self, rank: int) -> None:
        if rank < len(self.keeps):
            self.keeps[rank].click()

    def _skip(self) -> None:
        self._number = (self._number + 1) % len(self._clashes)
        guarded(self._show)()

    def _keep_latest(self) -> None:
        self._settle([(clash, None) for clash in self._clashes])

    def _settle(self, choices: list[tuple[Clash, Side | None]]) -> None:
        session = self._session
        settle(session.project, choices, session.annotator)
        session.reload()
        self._clashes = find_clashes(session.project)
        if self._clashes:
            self._number %= len(self._clashes)
            self._show()
        else:
            session.said.emit("Every clash is settled.")
            self.accept()
