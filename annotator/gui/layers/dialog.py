"""The dialog in which a layer of the project's own is defined or changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QPlainTextEdit, QTabWidget, QWidget

from annotator.core.definitions import SHAPES, Coloured, coloured, layer_name, new_layer
from annotator.core.errors import AnnotatorError
from annotator.core.languages import LANGUAGES
from annotator.core.schema import Group, Label, Layer, Shape
from annotator.core.wording import counted
from annotator.gui.choosing import save_as
from annotator.gui.layers import saving
from annotator.gui.layers.label_table import KEY, LabelTable
from annotator.gui.session import Session
from annotator.gui.tabs import show_tab
from annotator.gui.widgets import Dropdown, ask_to_confirm, button, column, configured, frame, label, row
from annotator.store import defining

_SHAPES = {
    "span": ("Labels", "Stretches of text with a label, such as names, terms or errors."),
    "link": ("Labels of spans", "Spans, and labelled arrows from one to another, such as who works where."),
    "chain": ("Links between mentions", "Mentions of one thing, gathered into chains. It needs no labels."),
    "document": ("Labels", "One label for each whole document, such as its topic or stance."),
    "predicate": ("Labels", "Spans with labelled arguments."),
}


def _regrouped(labels: Sequence[Coloured], before: tuple[Group, ...]) -> tuple[Group, ...]:
    """Labels stay under the heading that a file gave them."""
    headings = {each.name: group.name for group in before for each in group.labels}
    runs = groupby(labels, lambda pair: (headings.get(pair[0].name, ""), pair[1]))
    return tuple(Group(name, hue, tuple(each for each, _ in run)) for (name, hue), run in runs)


class LayerDialog(QDialog):
    def __init__(
        self, parent: QWidget, session: Session, layer: Layer | None, use: Callable[[str], object]
    ) -> None:
        """Without a layer, a new one, whose name `use` then gets."""
        super().__init__(parent)
        self.setWindowTitle("Change the layer" if layer else "New layer")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._before, self._use = session, layer, use
        self._uses = defining.label_counts(session.project, layer) if layer else (Counter(), Counter())
        layer = layer or new_layer("")
        self.title = configured(
            QLineEdit(layer.title, placeholderText="Such as Entities"), accessibleName="Title"
        )
        self.shape = configured(Dropdown(), accessibleName="Shape", minimumWidth=130)
        is_fixed = bool(self._before) and defining.has_work(session.project, layer.name)
        free: list[Shape] = ["span", "link", "chain", "document"]
        for shape in dict.fromkeys(
            [*(free[: 2 * (layer.shape == "span")] if is_fixed else free), layer.shape]
        ):
            self.shape.addItem(SHAPES[shape].capitalize(), shape)
        self.shape.setCurrentIndex(self.shape.findData(layer.shape))
        self.shape.setEnabled(self.shape.count() > 1)
        self.about = label(look="muted")
        self.overlap = configured(QCheckBox("Spans may overlap"), checked=not layer.flat)
        self.guideline = configured(
            QPlainTextEdit(layer.remarks.get("en", ""), tabChangesFocus=True),
            placeholderText="What to mark on this layer, and what not. Annotators see it beside the text.",
            accessibleName="The layer's guideline",
        )
        self.guideline.setProperty("look", "field")
        self.labels, self.relations = (
            LabelTable("Labels", self._uses[0]),
            LabelTable("Relations", self._uses[1]),
        )
        self.tabs, self.problem = QTabWidget(documentMode=True), label(wrap=True)
        self.tabs.setAccessibleName("Parts of the layer")
        self.tabs.tabBar().setDrawBase(False)
        for page, title in (
            (self.labels, "Labels"),
            (self.relations, "Labels of relations"),
            (self.guideline, "Guideline"),
        ):
            self.tabs.addTab(frame(column(page, margins=(0, 8, 0, 0))), title)
        for table, groups in ((self.labels, layer.groups), (self.relations, layer.links)):
            listed = coloured(groups)
            names = {each.name for each, _ in listed}
            table.fill([*listed, *((Label(name), "grey") for name in table.uses if name not in names)])
            table.said.connect(self.problem.setText)
        self.to_file = button("Save as a file…", self._choose_file, "quiet")
        self.remove = button("Remove the layer…", self._ask_to_remove, "quiet")
        self.save = button("Save" if self._before else "Create", self._save, "primary")
        self.save.setToolTip("Ctrl+Enter")
        fields = row(
            column(label("Title", "caption"), self.title, spacing=3),
            column(label("Shape", "caption"), self.shape, spacing=3),
            spacing=12,
        )
        fields.setStretch(0, 1)
        buttons = row(self.to_file, self.remove, None, button("Cancel", self.reject), self.save)
        about = row(self.about, None, self.overlap)
        about.addStrut(self.overlap.sizeHint().height())
        self.setLayout(column(fields, about, self.tabs, self.problem, buttons, margins=16, grow=self.tabs))
        self.remove.setVisible(bool(self._before))
        saving.keep_enter_for_cells(self)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.save.click)
        self.shape.currentIndexChanged.connect(self._follow_shape)
        self._follow_shape()
        self.resize(780, 600)
        self._as_opened = self._drafted()
        for table in (self.labels, self.relations):
            table.table.setCurrentCell(0, 0)

    def _follow_shape(self) -> None:
        shape = self.shape.currentData()
        self.tabs.setTabText(0, _SHAPES[shape][0])
        self.about.setText(_SHAPES[shape][1])
        show_tab(self.tabs.tabBar(), 1, shape == "link")
        self.overlap.setVisible(shape in ("span", "link"))
        self.labels.table.setColumnHidden(KEY, shape == "chain")  # There, the keys choose entities.

    def _drafted(self) -> Layer:
        title, shape, before = " ".join(self.title.text().split()), self.shape.currentData(), self._before
        guideline = self.guideline.toPlainText().strip()
        return replace(
            new_layer(title, shape, name=before.name if before else layer_name(title)),
            groups=_regrouped(self.labels.labels(), before.groups if before else ()),
            links=_regrouped(self.relations.labels(), before.links if before else ())
            if shape == "link"
            else (),
            flat=shape in ("span", "link") and not self.overlap.isChecked(),
            remarks=dict.fromkeys(LANGUAGES, guideline) if guideline else {},
            origin=before.origin if before else {},
        )

    def _checked(self) -> Layer | None:
        layer = self._drafted()
        others = [
            each for each in self._session.definitions.values() if not self._before or each.name != layer.name
        ]
        try:
            if any(
                each.name == layer.name or each.title.casefold() == layer.title.casefold() for each in others
            ):
                raise AnnotatorError(
                    f"The project has a layer “{layer.title}” already. Choose another title."
                )
            defining.require_usable(self._session.project, layer)
            if layer.shape == "document" and not layer.labels:
                raise AnnotatorError("A document layer needs labels to choose from. Add some.")
        except AnnotatorError as error:
            self.problem.setText(str(error))
            return None
        return layer

    def _save(self) -> None:
        if not (layer := self._checked()):
            return
        renames = self.labels.renames(), self.relations.renames()
        size = sum(uses[old] for uses, names in zip(self._uses, renames, strict=True) for old in names)
        session, is_new, use = self._session, not self._before, self._use

        def done() -> None:
            self.accept()
            session.reload()
            if is_new:
                use(layer.name)
            elif size:
                session.said.emit(
                    f"Renamed the label of {counted(size, 'annotation')}. Undo takes that back."
                )

        saving.save(self, session, layer, renames, size, done)

    def reject(self) -> None:
        """Esc is close to the keys that end a cell, and a scheme takes long to type."""
        if self._drafted() == self._as_opened:
            super().reject()
        else:
            ask_to_confirm(
                self,
                "The layer has changes that are not saved. Discard them?",
                "Discard",
                lambda: self.done(0),
            )

    def _choose_file(self) -> None:
        from annotator.formats.layer_files import write_layer

        if not (layer := self._checked()):
            return

        def write(path: Path) -> None:
            write_layer(layer, path)
            self.problem.setText(f"Wrote {path}.")

        proposal = self._session.project.path.absolute().with_name(f"{layer_name(layer.name)}.toml")
        save_as(self, "Save the layer's definition", proposal, write)

    def _ask_to_remove(self) -> None:
        session, layer = self._session, self._before
        assert layer
        people, size = (
            session.project.annotators(layer.name),
            defining.count_work(session.project, layer.name),
        )
        work = (
            f", with {counted(size, 'decision')}{' by ' + ', '.join(people) if people else ''}"
            if size
            else ""
        )

        def done() -> None:
            self.accept()
            session.reload()
            session.said.emit(f"Removed the layer “{layer.title}”. Undo brings it back.")

        message = f"Remove the layer “{layer.title}”{work}? You can undo this."
        ask_to_confirm(self, message, "Remove", lambda: saving.remove(self, session, layer.name, size, done))
