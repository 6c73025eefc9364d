"""The dialog that renames what a built-in scheme leaves open: rolesets, and labels from other corpora."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QTreeWidgetItem, QWidget

from annotator.core.errors import AnnotatorError
from annotator.core.schema import Layer
from annotator.gui.layers import saving
from annotator.gui.session import Session
from annotator.gui.widgets import button, column, configured, label, row, table
from annotator.store import defining

_ABOUT = (
    "The scheme's own labels stay as they are. Any other can be renamed, or merged into another, in "
    "everyone's work. You can undo this."
)


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, layer: Layer) -> None:
        uses = defining.label_counts(session.project, layer)[0]
        self._uses = {name: uses[name] for name in sorted(uses, key=str.casefold) if name not in layer.labels}
        if not self._uses:
            defining.require_changeable(session.project, layer)
        super().__init__(parent)
        self.setWindowTitle(f"Rename a label of {layer.title}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._layer = session, layer
        self.labels = table("Labels", "Label", "Uses")
        self.labels.addTopLevelItems([QTreeWidgetItem([name, f"{n:,}"]) for name, n in self._uses.items()])
        self.labels.setColumnWidth(0, 300)
        self.labels.setCurrentIndex(self.labels.model().index(0, 0))
        self.name = configured(QLineEdit(), accessibleName="New name", placeholderText="New name")
        self.problem = label(wrap=True)
        self.rename = configured(button("Rename", self._rename, "primary"), default=True)
        buttons = row(self.name, button("Cancel", self.reject), self.rename, grow=self.name)
        parts = label(_ABOUT, "muted", wrap=True), self.labels, self.problem, buttons
        self.setLayout(column(*parts, margins=18, grow=self.labels))
        self.resize(500, 440)
        self.labels.setFocus()

    def _rename(self) -> None:
        old = list(self._uses)[self.labels.currentIndex().row()]
        if (new := self._layer.canonical(self.name.text())) in ("", old):
            self.name.setFocus()
            return

        def done() -> None:
            self.accept()
            self._session.reload()

        try:
            saving.save(self, self._session, self._layer, ({old: new}, {}), self._uses[old], done)
        except AnnotatorError as error:
            self.problem.setText(str(error))
