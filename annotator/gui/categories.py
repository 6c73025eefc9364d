"""The dialog in which a project defines, renames and merges its own categories."""

from collections.abc import Iterable
from string import ascii_lowercase

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from annotator.core.errors import AnnotatorError
from annotator.core.opinions import NO_CATEGORY_KEY, as_categories
from annotator.core.schema import Label, get_layer
from annotator.gui.layers import saving
from annotator.gui.layers.label_table import COLOUR, LabelTable
from annotator.gui.session import Session
from annotator.gui.widgets import button, column, label, row
from annotator.store.defining import label_counts

_ABOUT = (
    "The categories are part of the project, for everyone in it. A new name or a merge changes everyone's "
    "annotations; a category that you only take off the list stays on them. The model suggests a new "
    "category once it has been retrained on examples of it."
)


class CategoriesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, layer: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Categories")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._layer = session, session.project.layer(layer)
        self._uses = label_counts(session.project, self._layer)[0]
        self.labels = LabelTable("Categories", self._uses, keeps_used=False)
        self.table, self.add, self.remove = self.labels.table, self.labels.add, self.labels.remove
        self.table.hideColumn(COLOUR)  # Colour tells the polarity.
        self.problem = label(wrap=True)
        self.labels.said.connect(self.problem.setText)
        self.in_use = button("Take those in use", self._take_used, "quiet")
        self.in_use.setToolTip("Replace the list by the categories that the project's annotations have")
        self.in_use.setEnabled(bool(self._uses))
        self.defaults = button(
            "Restaurant categories", lambda: self._fill(get_layer(layer).labels.values()), "quiet"
        )
        self.save = button("Save", self._save, "primary")
        buttons = row(self.in_use, self.defaults, None, button("Cancel", self.reject), self.save)
        parts = label(_ABOUT, "muted", wrap=True), self.labels, self.problem, buttons
        self.setLayout(column(*parts, margins=16, grow=self.labels))
        saving.keep_enter_for_cells(self)
        self.resize(780, 640)
        self._fill(self._layer.labels.values())

    def _fill(self, labels: Iterable[Label]) -> None:
        self.labels.fill([(each, "grey") for each in labels])

    def _take_used(self) -> None:
        listed, renames = {each.name: each for each, _ in self.labels.labels()}, self.labels.renames()
        labels = {
            name: listed.get(name, Label(name)) for name in (renames.get(old, old) for old in self._uses)
        }
        taken = {NO_CATEGORY_KEY, *(each.key for each in labels.values())}
        for name, each in labels.items():  # The most used come first, and so get their own initial.
            if not each.key:
                letters = name.lower() + ascii_lowercase
                key = next((letter for letter in letters if letter.isalpha() and letter not in taken), "")
                labels[name] = replace(each, key=key)
                taken.add(key)
        self._fill(labels.values())

    def _save(self) -> None:
        labels, renames = [each for each, _ in self.labels.labels()], self.labels.renames()
        layer = get_layer(self._layer.name)

        def done() -> None:
            self.accept()
            self._session.reload()

        try:
            if labels != list(layer.labels.values()):
                layer = replace(layer, groups=as_categories(labels, layer))
            saving.save(
                self, self._session, layer, (renames, {}), sum(self._uses[old] for old in renames), done
            )
        except AnnotatorError as error:
            self.problem.setText(str(error))
