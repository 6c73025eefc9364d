"""The dialog in which a project defines its own categories."""

from string import ascii_lowercase

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from annotator.core.errors import AnnotatorError
from annotator.core.opinions import NO_CATEGORY_KEY, as_categories
from annotator.core.schema import Label, get_layer
from annotator.gui.session import Session
from annotator.gui.widgets import LEFT, RIGHT, button, column, configured, label, row

_ABOUT = (
    "The categories are part of the project, for everyone in it. Annotations keep the category that they "
    "have, also if you take it off this list. The model suggests a new category once it has been retrained "
    "on examples of it."
)


class CategoriesDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, layer: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Categories")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._layer = session, session.project.layer(layer)
        self._uses = session.project.label_uses(layer)
        self.table = configured(QTableWidget(0, 5), accessibleName="Categories", wordWrap=False)
        self.table.setHorizontalHeaderLabels(["Name", "Key", "In short", "Guideline", "Uses"])
        self.table.verticalHeader().hide()
        header = configured(self.table.horizontalHeader(), defaultAlignment=LEFT, highlightSections=False)
        for number, width in enumerate((190, 44, 210, 0, 56)):
            header.resizeSection(number, width)
        header.setSectionResizeMode(3, QHeaderView.ResizeMode.Stretch)
        self.problem = label(wrap=True)
        self.add, self.remove = button("Add", self._add), button("Remove", self._remove)
        self.in_use = button("Take those in use", self._take_used, "quiet")
        self.in_use.setToolTip("Replace the list by the categories that the project's annotations have")
        self.in_use.setEnabled(bool(self._uses))
        self.defaults = button("Restaurant categories", lambda: self._fill(get_layer(layer).labels), "quiet")
        self.save = button("Save", self._save, "primary")
        buttons = (
            self.add,
            self.remove,
            self.in_use,
            self.defaults,
            None,
            button("Cancel", self.reject),
            self.save,
        )
        for each in filter(None, buttons):
            each.setAutoDefault(False)
        parts = label(_ABOUT, "muted", wrap=True), self.table, self.problem, row(*buttons)
        self.setLayout(column(*parts, margins=16, grow=self.table))
        self.resize(880, 580)
        self._fill(self._layer.labels)

    def _fill(self, labels: dict[str, Label]) -> None:
        self.table.setRowCount(0)
        for each in labels.values():
            self._append(each)

    def _append(self, category: Label) -> None:
        number, uses = self.table.rowCount(), self._uses.get(category.name, 0)
        self.table.insertRow(number)
        texts = category.name, category.key, category.gloss, category.guideline, f"{uses:,}" if uses else ""
        cells = [QTableWidgetItem(text) for text in texts]
        cells[4].setTextAlignment(RIGHT)
        # A new name would leave the annotations behind under the old one.
        for fixed in (cells[0], cells[4]) if uses else (cells[4],):
            fixed.setFlags(fixed.flags() & ~Qt.ItemFlag.ItemIsEditable)
        for place, cell in enumerate(cells):
            self.table.setItem(number, place, cell)

    def _add(self) -> None:
        self._append(Label("", ""))
        self.table.setCurrentCell(self.table.rowCount() - 1, 0)
        self.table.edit(self.table.currentIndex())

    def _remove(self) -> None:
        for number in sorted({index.row() for index in self.table.selectedIndexes()}, reverse=True):
            self.table.removeRow(number)

    def _take_used(self) -> None:
        listed = {each.name: each for each in self._listed()}
        labels = {name: listed.get(name, Label(name, "")) for name in self._uses}
        taken = {NO_CATEGORY_KEY, *(each.key for each in labels.values())}
        for name, each in labels.items():  # The most used come first, and so get their own initial.
            if not each.key:
                letters = name.lower() + ascii_lowercase
                key = next((letter for letter in letters if letter.isalpha() and letter not in taken), "")
                labels[name] = replace(each, key=key)
                taken.add(key)
        self._fill(labels)

    def _listed(self) -> list[Label]:
        known, labels = get_layer(self._layer.name).labels | self._layer.labels, []
        for number in range(self.table.rowCount()):
            cells = (self.table.item(number, place) for place in range(4))
            name, key, gloss, guideline = (" ".join(cell.text().split()) if cell else "" for cell in cells)
            if name or key or gloss or guideline:
                labels.append(
                    replace(
                        known.get(name, Label(name, "")), key=key.lower(), gloss=gloss, guideline=guideline
                    )
                )
        return labels

    def _save(self) -> None:
        self.table.setCurrentCell(-1, -1)  # Takes in what is still being typed.
        session, labels = self._session, self._listed()
        try:
            is_default = labels == list(get_layer(self._layer.name).labels.values())
            groups = None if is_default else as_categories(labels, self._layer)
            session.project.define_labels(self._layer.name, groups, session.annotator)
        except AnnotatorError as error:
            self.problem.setText(str(error))
            return
        self.accept()
        session.reload()
