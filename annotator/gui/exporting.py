"""The export dialog."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from annotator.core.people import GOLD
from annotator.core.schema import derived_layers
from annotator.formats import FORMATS, Format, export_formats
from annotator.formats.drafts import Draft, commit_all, discard_all
from annotator.gui.choosing import ask_to_replace, choose_new_file
from annotator.gui.importing import notes_list
from annotator.gui.session import Session
from annotator.gui.widgets import button, column, configured, guarded, label, row
from annotator.gui.worker import Job
from annotator.store.rewrites import DECISIONS

_HOLDS = {
    "text": "Holds everything: decisions, rejections, notes, open suggestions and what was reviewed.",
    "opinions": "Every sentence with its accepted targets, their categories and their polarity.",
    "sentences": "Every sentence with its tree and its accepted annotations.",
    "vectors": "A row for each instance in the reviewed sentences, and a side file that names the features.",
    "wordings": "Each sentence with the wording that was accepted for it. Any other stays as it is.",
}
_ALSO, _ALSO_OPEN = "Also predict and write whatever is unreviewed", "Also take the suggestions that are open"


class LossesDialog(QDialog):
    """What a format cannot hold, while the export can still be called off."""

    def __init__(self, parent: QWidget, format: str, path: Path, notes: list[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Before you export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.notes = notes_list("What the export leaves out or changes", notes)
        self.export = button("Export", self.accept, "primary")
        self.export.setDefault(True)
        heading = label(f"Exporting as {format}", "heading", wrap=True)
        state = f"{path.name} has not been written yet. The project keeps everything, and so does JSON Lines."
        buttons = row(None, button("Cancel", self.reject), self.export)
        parts = heading, self.notes, label(state, "muted", wrap=True), buttons
        self.setLayout(column(*parts, margins=18, spacing=12, grow=self.notes))
        self.resize(600, 320)
        self.export.setFocus()


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, layer: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._session, self._layer_in_use = parent, session, layer
        self.format, self.layer, self.person = QComboBox(maxVisibleItems=24), QComboBox(), QComboBox()
        for entry in export_formats():
            self.format.addItem(entry.title, entry.name)
        people = [session.annotator] if session.is_blind else session.project.annotators()
        for name in people:
            self.person.addItem("The gold, and elsewhere whoever did most" if name == GOLD else name, name)
        if not session.is_blind:
            self.person.addItem("Everyone", None)
        self.person.setCurrentIndex(
            next((people.index(name) for name in (GOLD, session.annotator) if name in people), len(people))
        )
        self.suggestions = QCheckBox(_ALSO)
        self.suggestions.setEnabled(not session.is_blind)
        self.path = configured(
            QLineEdit(str(session.project.path.absolute().with_suffix(""))), accessibleName="File"
        )
        self.holds = label(look="muted", wrap=True)
        self.holds.setMinimumHeight(40)
        self.holds.setAlignment(Qt.AlignmentFlag.AlignTop)
        browse, cancel = button("Choose…", self._browse), button("Cancel", self.reject)
        self.export = button("Export", self._export, "primary")
        self.export.setDefault(True)
        self._form = form = QFormLayout(verticalSpacing=8)
        for title, field in (
            ("Format", self.format),
            ("", self.holds),
            ("Layer", self.layer),
            ("Work of", self.person),
            ("", self.suggestions),
        ):
            form.addRow(title, field)
        form.addRow("To", row(self.path, browse))
        self.setLayout(column(form, row(None, cancel, self.export), margins=18, spacing=16))
        self.setMinimumWidth(560)
        self._suffix = ""
        if layer == DECISIONS:
            self.format.setCurrentIndex(self.format.findData("simplified-html"))
        self.format.currentIndexChanged.connect(self._follow_format)
        self._follow_format()

    @property
    def _format(self) -> Format:
        return FORMATS[self.format.currentData()]

    def _follow_format(self) -> None:
        entry = self._format
        self.holds.setText(entry.about or _HOLDS[entry.holds])
        self.suggestions.setText(_ALSO_OPEN if entry.holds == "wordings" else _ALSO)
        self._form.setRowVisible(self.layer, entry.holds != "wordings")
        self.layer.clear()
        if entry.holds != "vectors":
            self.layer.addItem("All layers", None)
        for layer in (
            self._session.definitions | (derived_layers() if entry.holds == "text" else {})
        ).values():
            if entry.holds != "opinions" or layer.shape == "opinion":
                self.layer.addItem(layer.title, layer.name)
        if entry.holds == "vectors":
            self.layer.setCurrentIndex(max(0, self.layer.findData(self._layer_in_use)))
        self.path.setText(self.path.text().removesuffix(self._suffix) + entry.suffixes[0])
        self._suffix = entry.suffixes[0]

    def _browse(self) -> None:
        choose_new_file(self, "Export to", Path(self.path.text()), lambda path: self.path.setText(str(path)))

    def _export(self) -> None:
        project = self._session.project.path.absolute()
        path = project.parent / Path(self.path.text().strip()).expanduser()
        request = self._session.call(
            "exporting:prepare",
            path=str(path),
            format=self._format.name,
            layer=self.layer.currentData(),
            annotator=self.person.currentData(),
            suggestions=self.suggestions.isChecked(),
        )
        window, session = self._window, self._session

        title = self._format.title

        def commit(drafts: list[Draft]) -> None:
            commit_all(drafts)
            session.said.emit(f"Exported to {path}.")

        def prepared(outcome: tuple[list[str], list[Draft]]) -> None:
            notes, drafts = outcome
            session.reload()
            if not notes:
                commit(drafts)
                return
            review = LossesDialog(window, title, path, notes)
            review.accepted.connect(lambda: guarded(commit)(drafts))
            review.destroyed.connect(lambda: discard_all(drafts))
            review.open()

        def start() -> None:
            self.accept()
            Job(window, "Exporting", request, tuple[list[str], list[Draft]], prepared)

        ask_to_replace(self, path, start)
