"""The project's guidelines: written by the coordinator, read by those who get a hand-out."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFrame, QPlainTextEdit, QWidget

from annotator.core.wording import counted
from annotator.formats.files import read_text
from annotator.gui.choosing import choose_file
from annotator.gui.session import Session
from annotator.gui.theme import font
from annotator.gui.widgets import button, column, configured, label, row


class GuidelinesField(QFrame):
    """Plain text: what comes in a file is never taken for markup."""

    def __init__(self, text: str, *, is_editable: bool = True) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._given = text
        self.field = configured(
            QPlainTextEdit(
                placeholderText="What everyone should know. They see it when they open their file."
            ),
            accessibleName="Guidelines",
            plainText=text,
            readOnly=not is_editable,
            tabChangesFocus=True,
            frameShape=QFrame.Shape.NoFrame,
            font=font(15, serif=True),
        )
        self._shown = self.field.toPlainText()
        load = button("From a file…", self._load, "quiet")
        self.setLayout(column(self.field, row(None, load), margins=6, spacing=0))
        load.setVisible(is_editable)

    def _load(self) -> None:
        choose_file(
            self, "Guidelines", "Text (*.txt *.md)", lambda path: self.field.setPlainText(read_text(path))
        )

    def text(self) -> str:
        """Qt changes line ends, which alone must not count as an edit."""
        return self._given if self.field.toPlainText() == self._shown else self.field.toPlainText()


class GuidelinesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Guidelines")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, assignment, text = session, session.project.assignment(), session.project.guidelines()
        self.guidelines = GuidelinesField(text, is_editable=not assignment)
        if assignment:
            layers = ", ".join(
                layer.title.lower()
                for name, layer in session.project.layers().items()
                if name in assignment.layers
            )
            title = f"Work for {assignment.person}"
            self.terms = label(
                f"{assignment.coordinator} asks you to annotate {layers} in "
                f"{counted(len(session.entries), 'document')}"
                f"{', blind: without suggestions' if assignment.is_blind else ''}. "
                "Confirm each sentence that you have finished. "
                "Everything is saved as you go, so just send this file back.",
                wrap=True,
            )
            buttons = [button("Close", self.accept, "primary")]
        else:
            title, self.terms = "Guidelines", label("They go along with all work that you hand out.", "muted")
            buttons = [button("Cancel", self.reject), button("Keep", self._keep, "primary")]
        buttons[-1].setDefault(True)
        parts = (label(title, "heading", wrap=True), self.terms, self.guidelines, row(None, *buttons))
        self.setLayout(column(*parts, margins=18, spacing=12, grow=self.guidelines))
        self.guidelines.setVisible(is_shown := bool(text or not assignment))
        self.resize(640, 480 if is_shown else 0)

    def _keep(self) -> None:
        self._session.project.set_guidelines(self.guidelines.text(), self._session.annotator)
        self.accept()
