"""The export dialog."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from annotator.core.people import GOLD
from annotator.core.schema import builtin_layers, derived_layers
from annotator.formats import FORMATS, Format, export_formats
from annotator.gui.choosing import choose_new_file
from annotator.gui.session import Session
from annotator.gui.widgets import ask_to_confirm, button, column, configured, label, row, show_notice
from annotator.gui.worker import Job
from annotator.jobs import messages
from annotator.store.rewrites import DECISIONS

_HOLDS = {
    "text": "Holds everything: decisions, rejections, notes, open suggestions and what was reviewed.",
    "spans": "Each text with its accepted annotations, and the configuration that brat needs to show them.",
    "opinions": "Every sentence with its accepted targets, their categories and their polarity.",
    "sentences": "Every sentence with its tree and its accepted annotations.",
    "vectors": "A row for each instance in the reviewed sentences, and a side file that names the features.",
    "wordings": "Each sentence with the wording that was accepted for it. Any other stays as it is.",
}
_ALSO, _ALSO_OPEN = "Also predict and write whatever is unreviewed", "Also take the suggestions that are open"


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
        self.holds.setText(_HOLDS[entry.holds])
        self.suggestions.setText(_ALSO_OPEN if entry.holds == "wordings" else _ALSO)
        self._form.setRowVisible(self.layer, entry.holds != "wordings")
        self.layer.clear()
        if entry.holds != "vectors":
            self.layer.addItem("All layers", None)
        for layer in (builtin_layers() | (derived_layers() if entry.holds == "text" else {})).values():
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
        arguments = {
            "path": str(path),
            "format": self._format.name,
            "layer": self.layer.currentData(),
            "annotator": self.person.currentData(),
            "suggestions": self.suggestions.isChecked(),
        }
        request = messages.Call(str(project), "exporting:export", arguments)
        window, session = self._window, self._session

        def done(notes: list[str]) -> None:
            session.reload()
            session.said.emit(f"Exported to {path}.")
            if notes:
                show_notice(window, "\n\n".join([f"Exported to {path}.", *notes]))

        def start() -> None:
            self.accept()
            Job(window, "Exporting", request, list[str], done)

        if path.is_file():
            ask_to_confirm(self, f"{path} exists already. Replace it?", "Replace", start)
        else:
            start()
