"""Lists beside the text that lead back into it: what is worth a look, and the Dutch verb list."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QHeaderView, QLineEdit, QStackedWidget, QTreeWidgetItem, QWidget

from annotator.core.schema import DUMMY, builtin_layers
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.queues import DoubtList, ReviewQueue, go_to_row
from annotator.gui.cases import CaseList, Lead
from annotator.gui.feed import Feed
from annotator.gui.session import Session
from annotator.gui.theme import colour
from annotator.gui.widgets import RIGHT, button, column, configured, frame, guarded, label, row, table
from annotator.store.project import Found

_MOST_VERBS = 300


class _LiveList(QWidget):
    """Refills after decisions, but only while it can be seen, and not between two quick keys."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._timer = QTimer(self, singleShot=True, interval=150)
        self._timer.timeout.connect(lambda: self.isVisible() and guarded(self.fill)())
        session.decided.connect(self._timer.start)
        session.reloaded.connect(self._timer.start)

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self.fill)()

    def fill(self) -> None:
        raise NotImplementedError

    def lead(self, found: Found, caption: str) -> Lead:
        parent = self.session.project.item(found.item.parent) if found.item.parent else None
        place = parent.fragments if parent else (), found.item.fragments
        return Lead(found.document, found.layer, place, caption, [found.item.label])


class UnsureList(_LiveList):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cases = CaseList(
            session, "Unsure items", "Items that you flag as unsure are listed here, with their notes."
        )
        self.setLayout(column(self.cases))

    def fill(self) -> None:
        flagged = self.session.project.unsure(self.session.annotator)
        self.cases.set_rows(
            [
                self.lead(found, " · ".join(filter(None, (found.item.label, found.item.note))))
                for found in flagged
                if found.layer in self.session.definitions
            ]
        )

    def step(self) -> None:
        go_to_row(self.cases, self.cases.currentIndex().row() + 1)


Worklist = ReviewQueue | DoubtList | UnsureList


class Worklists(QWidget):
    """One tab for three lists, since the panel is narrow. Whoever works blind has only Unsure."""

    def __init__(self, editor: Editor, feed: Feed) -> None:
        super().__init__()
        self._session = editor.session
        self.queue, self.doubts, self.unsure = (
            ReviewQueue(editor, feed),
            DoubtList(editor),
            UnsureList(editor.session),
        )
        self._stack = QStackedWidget()
        pages: dict[str, Worklist] = {"Queue": self.queue, "Doubts": self.doubts, "Unsure": self.unsure}
        self.buttons = {
            page: configured(button(title, partial(self.show_list, page), "quiet"), checkable=True)
            for title, page in pages.items()
        }
        for page in pages.values():
            self._stack.addWidget(page)
        self._switch = frame(row(*self.buttons.values(), margins=(8, 8, 8, 0), spacing=2))
        self.setLayout(column(self._switch, self._stack, spacing=6, grow=self._stack))
        self.show_list(self.queue)
        self.follow_blindness()

    def show_list(self, page: Worklist) -> None:
        self._stack.setCurrentWidget(page)
        for each, switch in self.buttons.items():
            switch.setChecked(each is page)

    def follow_blindness(self) -> None:
        self._switch.setVisible(not self._session.is_blind)
        if self._session.is_blind:
            self.show_list(self.unsure)


class VerbList(_LiveList):
    """Which English rolesets the team has given each Dutch verb, most used first."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layer = next(layer.name for layer in builtin_layers().values() if layer.shape == "predicate")
        self.filter = configured(
            QLineEdit(placeholderText="Find a verb or roleset"), accessibleName="Find a verb"
        )
        self.dummies = QCheckBox("All dummies")
        self.verbs = table("Verbs", "Verb", "Roleset", "Uses")
        self.verbs.header().setStretchLastSection(False)
        self.verbs.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verbs.header().setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self.cases = CaseList(session, "Uses", "")
        self.remark = label(look="muted", wrap=True)
        self.setLayout(
            column(
                column(self.filter, self.dummies, self.remark, margins=(10, 10, 10, 0)),
                self.verbs,
                self.cases,
            )
        )
        self.filter.textChanged.connect(self.fill)
        self.dummies.toggled.connect(self.fill)
        self.verbs.itemSelectionChanged.connect(self._show_cases)

    def fill(self) -> None:
        uses, typed = self.session.project.verb_uses(self._layer, "nl"), self.filter.text().strip().lower()
        self._pairs = [
            (verb, roleset, count)
            for verb in sorted(uses, key=lambda verb: (-uses[verb].total(), verb))
            for roleset, count in uses[verb].most_common()
            if (typed in verb or typed in roleset.lower())
            and (roleset == DUMMY or not self.dummies.isChecked())
        ]
        chosen = [(entry.text(0), entry.text(1)) for entry in self.verbs.selectedItems()]
        self.verbs.clear()
        for verb, roleset, count in self._pairs[:_MOST_VERBS]:
            entry = QTreeWidgetItem(self.verbs, [verb, roleset, f"{count:,}"])
            entry.setTextAlignment(2, RIGHT)
            entry.setForeground(1, colour("orange" if roleset == DUMMY else "ink"))
            entry.setSelected((verb, roleset) in chosen)
        remark = (
            f"The {_MOST_VERBS} most used of {len(self._pairs):,}." if len(self._pairs) > _MOST_VERBS else ""
        )
        self.remark.setText(
            remark
            if uses
            else "The rolesets that anyone gives Dutch verbs gather here, and are offered first from then on."
        )
        self.remark.setVisible(bool(self.remark.text()))
        self._show_cases()

    def _show_cases(self) -> None:
        chosen = [(entry.text(0), entry.text(1)) for entry in self.verbs.selectedItems()]
        if not chosen and self.dummies.isChecked():
            chosen = [(verb, roleset) for verb, roleset, _ in self._pairs]
        self.cases.set_rows(
            [
                self.lead(found, f"{verb} · {roleset} · {found.annotator}")
                for verb, roleset in chosen
                for found in self.session.project.verb_cases(self._layer, verb, roleset)
                if self.session.entries[found.document].lang == "nl"
            ]
        )
