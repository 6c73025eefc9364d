"""Files into the open project, with the questions and problems that they raise."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTreeWidgetItem, QWidget

from annotator.gui.session import Session
from annotator.gui.widgets import button, column, guarded, label, row, show_problem, table
from annotator.gui.worker import Job
from annotator.jobs.intake import Intake, Question, take_in
from annotator.store.importing import Imported

_AT_ONCE = 150_000
"""Files of fewer bytes than this come in sooner than a process would start."""
_NEVER_AT_ONCE = (".zip", ".docx", ".docm", ".odt", ".xlsx", ".xlsm", ".pdf")
"""Their size says little of the work, and a fault in a native library must not take the window with it."""
_FEW_PROBLEMS = 4


def notes_list(name: str, notes: Sequence[str]) -> QPlainTextEdit:
    """Any number of messages, to scroll through and to copy."""
    made = QPlainTextEdit("\n\n".join(notes), readOnly=True, tabChangesFocus=True)
    made.setAccessibleName(name)
    made.setProperty("look", "card")
    made.document().setDocumentMargin(10)
    return made


class ColumnDialog(QDialog):
    def __init__(self, parent: QWidget, question: Question, others: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add texts from a table")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.columns = table("Columns", "Column", "First cell")
        self.columns.addTopLevelItems(
            [QTreeWidgetItem([name, " ".join(cell.split())]) for name, cell in question.columns.items()]
        )
        self.columns.setColumnWidth(0, 230)
        self.columns.setCurrentIndex(self.columns.model().index(0, 0))
        self.columns.itemDoubleClicked.connect(self.accept)
        self.add = button("Add texts", self.accept, "primary")
        self.add.setDefault(True)
        alike = f" and of {others:,} more with these columns" if others else ""
        name = Path(question.member or question.path).name
        outcome = f"Each row of {name}{alike} becomes a text, with the rest as metadata."
        heading = label("Which column holds the texts?", "heading")
        buttons = row(None, button("Leave out", self.reject), self.add)
        parts = heading, label(outcome, "muted", wrap=True), self.columns, buttons
        self.setLayout(column(*parts, margins=18, spacing=12, grow=self.columns))
        self.resize(600, 340)


class ProblemsDialog(QDialog):
    def __init__(self, parent: QWidget, problems: Sequence[str], outcome: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add texts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problems = notes_list("Problems", problems)
        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        heading = label(f"{len(problems):,} problems", "heading")
        parts = heading, label(outcome, "muted", wrap=True), self.problems, row(None, close)
        self.setLayout(column(*parts, margins=18, spacing=12, grow=self.problems))
        self.resize(680, 440)


class Adding:
    """One choice of files, until each has come in or been accounted for."""

    def __init__(self, parent: QWidget, session: Session, show: Callable[[Imported], None]) -> None:
        self._parent, self._session, self._show = parent, session, show
        self._problems: list[str] = []
        self._questions: list[Question] = []
        self._summaries: list[str] = []

    def add(self, paths: Sequence[Path], column: str | None = None, members: Sequence[str] = ()) -> None:
        session = self._session
        is_light = all(path.is_file() and path.suffix.lower() not in _NEVER_AT_ONCE for path in paths)
        if is_light and sum(path.stat().st_size for path in paths) < _AT_ONCE:
            self._taken_in(take_in(session.project, paths, session.annotator, column))
            return
        session.leaving.emit()
        files = [str(path.absolute()) for path in paths]
        request = session.call(
            "intake:take_in", paths=files, annotator=session.annotator, column=column, members=members
        )
        session.lock_during(Job(self._parent, "Adding texts", request, Intake, self._taken_in))

    def _taken_in(self, intake: Intake) -> None:
        report, problems = intake
        if report.documents:
            self._show(report)
            self._summaries.append(report.summary())
        for problem in problems:
            if isinstance(problem, str):
                self._problems.append(problem)
            else:
                self._questions.append(problem)
        self._go_on()

    def _go_on(self) -> None:
        if self._questions:
            self._ask(self._questions[0])
            return
        problems, outcome = (
            list(dict.fromkeys(self._problems)),
            " ".join(self._summaries) or "Nothing was added.",
        )
        if len(problems) > _FEW_PROBLEMS:
            ProblemsDialog(self._parent, problems, outcome).open()
        elif problems:
            show_problem(self._parent, "\n\n".join([*problems, outcome]))

    def _ask(self, question: Question) -> None:
        alike = [each for each in self._questions if each.columns.keys() == question.columns.keys()]
        self._questions = [each for each in self._questions if each not in alike]
        dialog = ColumnDialog(self._parent, question, len(alike) - 1)

        def answered() -> None:
            chosen = list(question.columns)[dialog.columns.currentIndex().row()]
            self.add([Path(each.path) for each in alike], chosen, [each.member for each in alike])

        dialog.accepted.connect(lambda: guarded(answered)())
        dialog.rejected.connect(lambda: guarded(self._go_on)())
        dialog.open()
