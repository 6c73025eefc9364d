"""The Team menu, and the buttons in the top bar that tell of guidelines, blind mode and clashes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from annotator.gui.choosing import choose_files
from annotator.gui.session import Session
from annotator.gui.widgets import button, label
from annotator.gui.worker import Job
from annotator.gui.workspaces import Handlers
from annotator.store.database import SUFFIX
from annotator.store.merging import Merged, count_clashes, counted_clashes

_AT_ONCE = 1_000_000
"""Files of fewer bytes than this are merged sooner than a process would start."""


class Teamwork(QObject):
    """Its dialogs load when they are first wanted, to keep the start short."""

    def __init__(self, view: QWidget, session: Session, selected: Callable[[], list[str]]) -> None:
        super().__init__(view)
        self._view, self._session, self._selected = view, session, selected
        self.blind = label("Blind", "caption")
        self.blind.setToolTip("Suggestions and other people's work are hidden.")
        self.guidelines = button("Guidelines", self._show_guidelines, "quiet")
        self.clashes = button("", self._settle, "primary")
        session.reloaded.connect(self.refresh)

    def refresh(self) -> None:
        session = self._session
        count = 0 if session.is_blind else count_clashes(session.project)
        self.clashes.setText(counted_clashes(count))
        self.clashes.setVisible(bool(count))
        self.guidelines.setVisible(bool(session.assignment or session.project.guidelines()))
        self.blind.setVisible(session.is_blind)

    def greet(self) -> None:
        """Whoever opens a hand-out sees what is asked, until they have read these very guidelines."""
        project = self._session.project
        if self._session.assignment and project.recall("guidelines read", str) != project.guidelines():
            self._show_guidelines()
            project.remember("guidelines read", project.guidelines())

    def handlers(self) -> Handlers:
        session = self._session
        handlers: Handlers = {"guidelines": self._show_guidelines}
        if not (session.assignment and session.assignment.is_blind):
            handlers["blind"] = session.toggle_blind
        if not session.is_blind:
            handlers |= {
                "hand_out": self._hand_out,
                "merge_files": lambda: choose_files(
                    self._view, "Merge files", f"Projects (*{SUFFIX})", self.merge
                ),
                "clashes": self._settle,
            }
        return handlers

    def _show_guidelines(self) -> None:
        from annotator.gui.team.guidelines import GuidelinesDialog

        dialog = GuidelinesDialog(self._view, self._session)
        dialog.accepted.connect(self.refresh)
        dialog.open()

    def _hand_out(self) -> None:
        from annotator.gui.team.handout import HandoutDialog

        self._session.leaving.emit()
        HandoutDialog(self._view, self._session, self._selected()).open()

    def merge(self, paths: Sequence[Path]) -> None:
        from annotator.jobs.teamwork import merge

        session = self._session
        session.leaving.emit()
        if sum(path.stat().st_size for path in paths if path.is_file()) < _AT_ONCE:
            self._merged(merge(session.project, list(map(str, paths)), session.annotator))
            return
        files = [str(path.absolute()) for path in paths]
        request = session.call("teamwork:merge", paths=files, annotator=session.annotator)
        session.lock_during(Job(self._view, "Merging", request, Merged, self._merged))

    def _merged(self, report: Merged) -> None:
        self._session.reload()
        self._session.said.emit(report.summary())
        if report.clashes and report.records:
            self._settle()

    def _settle(self) -> None:
        from annotator.gui.team.clashes import ClashDialog

        self._session.leaving.emit()
        if count_clashes(self._session.project):
            ClashDialog(self._view, self._session).open()
        else:
            self._session.said.emit("There are no clashes.")
