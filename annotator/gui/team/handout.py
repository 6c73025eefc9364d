"""The dialog that hands out work."""

from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QSpinBox,
    QWidget,
)

from annotator.core.errors import AnnotatorError
from annotator.core.wording import counted
from annotator.gui.choosing import choose_folder
from annotator.gui.session import Session
from annotator.gui.team.guidelines import GuidelinesField
from annotator.gui.widgets import button, column, configured, frame, label, literal, row, show_notice
from annotator.gui.worker import Job
from annotator.jobs.teamwork import Division, Handout, deal, shared_counts, text_sizes

_MOST_SHOWN = 4


def _unused_folder(project: Path) -> Path:
    """A second round must not meet the files of the first."""
    names = (f"{project.stem} hand-outs{f' {number}' * (number > 1)}" for number in count(1))
    return next(path for path in map(project.with_name, names) if not path.exists())


class HandoutDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, selected: list[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Hand out work")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._session, project = parent, session, session.project
        self._uids, self._sizes = list(session.entries), text_sizes(project)
        self.people = configured(
            QLineEdit(placeholderText="Names, separated by commas"), accessibleName="People"
        )
        self.documents = configured(QListWidget(), accessibleName="Documents", uniformItemSizes=True)
        self.documents.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.documents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.documents.addItems([" ".join(entry.name.split()) for entry in session.entries.values()])
        if len(selected) > 1:
            for uid in selected:
                self.documents.item(self._uids.index(uid)).setSelected(True)
        else:
            self.documents.selectAll()
        self.layers = {
            name: configured(QCheckBox(literal(layer.title)), checked=True)
            for name, layer in session.project.layers().items()
        }
        self.overlap = configured(
            QSpinBox(suffix="%", maximum=100, singleStep=10, value=20), accessibleName="Overlap"
        )
        self.readers = configured(QSpinBox(minimum=2), accessibleName="People for each shared document")
        for field in (self.overlap, self.readers):
            configured(field, buttonSymbols=QSpinBox.ButtonSymbols.NoButtons, fixedWidth=56)
        self.blind = QCheckBox("Blind: no suggestions, and nobody else's work")
        self.guidelines = GuidelinesField(project.guidelines())
        folder = _unused_folder(project.path.absolute())
        self.folder = configured(QLineEdit(str(folder)), accessibleName="Folder")
        self.chosen, self.preview = label(look="caption"), label(look="muted", wrap=True)
        self.write = button("Write the files", self._write, "primary")
        self.write.setDefault(True)
        browse = button(
            "Choose…",
            lambda: choose_folder(
                self, "A folder for the files", lambda path: self.folder.setText(str(path))
            ),
        )
        form = QFormLayout(verticalSpacing=10)
        form.addRow("People", self.people)
        layers = configured(QGridLayout(), horizontalSpacing=12, verticalSpacing=4)
        for number, box in enumerate(self.layers.values()):
            layers.addWidget(configured(box, maximumWidth=180), *divmod(number, 4))
        form.addRow("Layers", layers)
        form.addRow(
            "Overlap", row(self.overlap, label("of the documents go to"), self.readers, label("people"), None)
        )
        form.addRow("", self.blind)
        form.addRow("Guidelines", self.guidelines)
        form.addRow("Folder", row(self.folder, browse))
        listing = configured(frame(column(self.documents, margins=4), "card"), fixedWidth=230)
        left = column(self.chosen, listing, grow=listing, spacing=4)
        buttons = row(self.preview, button("Cancel", self.reject), self.write, grow=self.preview)
        self.setLayout(column(row(left, form, spacing=18, grow=form), buttons, margins=18, spacing=16))
        self.resize(860, 440)
        self.people.setFocus()
        for signal in (self.people.textChanged, self.overlap.valueChanged, self.readers.valueChanged):
            signal.connect(self._follow)
        for signal in (self.documents.itemSelectionChanged, *(box.toggled for box in self.layers.values())):
            signal.connect(self._follow)
        self._follow()

    def _plan(self) -> Division:
        people = [name.strip() for name in self.people.text().replace(";", ",").split(",") if name.strip()]
        numbers = sorted(index.row() for index in self.documents.selectedIndexes())
        return Division(
            people,
            [self._uids[number] for number in numbers],
            [name for name, box in self.layers.items() if box.isChecked()],
            self.overlap.value() if len(people) > 1 else 0,
            self.readers.value(),
            self.blind.isChecked(),
            self.guidelines.text(),
        )

    def _follow(self) -> None:
        plan = self._plan()
        self.chosen.setText(f"{len(plan.documents):,} of {counted(len(self._uids), 'document')} selected")
        try:
            if not plan.layers:
                raise AnnotatorError("Choose at least one layer.")
            shares = deal({uid: self._sizes[uid] for uid in plan.documents}, plan)
        except AnnotatorError as error:
            self.preview.setText(str(error))
            self.write.setEnabled(False)
            return
        lines = [
            Handout(person, "", len(uids), shared).summary()
            for person, uids, shared in zip(plan.people, shares, shared_counts(shares), strict=True)
        ]
        self.preview.setText("; ".join(lines[:_MOST_SHOWN]) + ("; …" if len(lines) > _MOST_SHOWN else "."))
        self.write.setEnabled(True)

    def _write(self) -> None:
        window, session, project = self._window, self._session, self._session.project.path.absolute()
        folder = project.parent / Path(self.folder.text().strip()).expanduser()

        def done(written: list[Handout]) -> None:
            self.accept()  # Only now, so that a refusal does not cost what was filled in.
            session.reload()
            lines = [f"{Path(each.path).name}  –  {each.summary()}" for each in written]
            advice = "Send each person their file. When they send it back, drop it on this window."
            show_notice(window, "\n\n".join([f"Wrote to {folder}:", "\n".join(lines), advice]))

        request = session.call(
            "teamwork:hand_out", folder=str(folder), plan=self._plan(), annotator=session.annotator
        )
        session.lock_during(Job(self, "Handing out work", request, list[Handout], done))
