"""The open project, who is annotating, and which document is shown. Views listen; none knows another."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QDialog

from annotator.core.items import Place
from annotator.gui.shelf import Shelf
from annotator.jobs import messages
from annotator.store.history import Reversal
from annotator.store.project import Entry, Project
from annotator.store.sheet import Sheet


class Session(QObject):
    documents_changed = Signal()
    layers_changed = Signal()
    """A layer has come or gone, or its definition has changed."""
    leaving = Signal()
    """The document or the person is about to change, or the project to close."""
    sheet_changed = Signal()
    passage_changed = Signal(str, int)
    """A document's uid and a passage of it."""
    document_changed = Signal(str)
    """Chains have changed, anywhere in the document with this uid."""
    reloaded = Signal()
    """Anything may have changed."""
    decided = Signal()
    outdated = Signal()
    """Some suggestions must be made again."""
    going_to = Signal(str, object)
    """A layer, or "" for the present one, and a Place in the document shown."""
    singled_out = Signal(object)
    """Categories or polarities, which tell one of several targets in the place that was just gone to."""
    said = Signal(str)
    unlocked = Signal()

    def __init__(self, parent: QObject, project: Project, annotator: str) -> None:
        super().__init__(parent)
        self.assignment = project.assignment()
        self.project, self.annotator = project, self.assignment.person if self.assignment else annotator
        self._follow_blindness()
        self.entries: dict[str, Entry] = {entry.uid: entry for entry in project.entries()}
        self.sheet: Sheet | None = None
        self.shelf = Shelf(self, project)
        self.shelf.finished.connect(self.document_changed)
        self.document_changed.connect(self.shelf.forget)
        self.is_locked = False
        """Whether a worker is importing or merging, and holds the file meanwhile."""
        self._outside_changes = project.db.outside_changes()
        self.definitions = project.layers()
        """As they were at the last reload. Reading them never waits for a worker that holds the file."""

    @property
    def layers(self) -> list[str]:
        """Those to work on: in a hand-out, the ones that were asked for."""
        assigned = self.assignment.layers if self.assignment else ()
        return [name for name in self.definitions if name in assigned] or list(self.definitions)

    @property
    def is_blind(self) -> bool:
        return self.project.only is not None

    def call(self, function: str, /, **arguments: object) -> messages.Call:
        """For a worker: "module:function" in `jobs`, on this project."""
        return messages.Call(str(self.project.path.absolute()), function, arguments)

    def beside_project(self, ending: str) -> Path:
        """A name to propose for a file that is written from the project."""
        path = self.project.path.absolute()
        return path.with_name(f"{path.stem}-{ending}")

    def _follow_blindness(self) -> None:
        self.project.only = self.annotator if self.project.is_blind(self.annotator) else None

    def toggle_blind(self) -> None:
        self.leaving.emit()
        self.project.set_blind(self.annotator, not self.is_blind)
        self.sheet, shown = None, self.sheet
        self.reload(shown.entry.uid if shown else None)
        self.said.emit(
            "Blind: suggestions and other people's work are hidden." if self.is_blind else "No longer blind."
        )

    def set_locked(self, is_locked: bool) -> None:
        self.is_locked = is_locked
        self.shelf.pause(is_locked)
        if not is_locked:
            self.unlocked.emit()

    def lock_during(self, job: QDialog) -> None:
        self.set_locked(True)
        job.finished.connect(lambda: self.set_locked(False))

    def close(self) -> None:
        self.is_locked, self.sheet = True, None
        self.shelf.pause(True)
        self.blockSignals(True)
        self.project.close()

    def catch_up(self) -> None:
        """With what another window or a command has written."""
        if not self.is_locked and self.project.db.outside_changes() != self._outside_changes:
            self.reload()

    def change_document(self, entry: Entry, title: str, **changes: str) -> None:
        self.project.update_entry(entry, self.annotator, title, **changes)
        self.reload()

    def show(self, uid: str | None) -> None:
        entry = self.entries.get(uid or "") or next(iter(self.entries.values()), None)
        if self.sheet and (self.sheet.entry, self.sheet.annotator) == (entry, self.annotator):
            return
        sheet = self.shelf.take(entry, self.annotator) if entry else None
        self.leaving.emit()
        self.sheet = sheet
        self.sheet_changed.emit()

    def show_neighbour(self, step: int) -> None:
        uids = list(self.entries)
        if self.sheet and 0 <= (index := uids.index(self.sheet.entry.uid) + step) < len(uids):
            self.show(uids[index])

    def go_to(self, uid: str, layer: str, place: Place, labels: Collection[str | None] = ()) -> None:
        if uid in self.entries:
            self.show(uid)
            self.going_to.emit(layer, place)
            self.singled_out.emit(labels)

    def switch_annotator(self, name: str) -> None:
        self.leaving.emit()
        self.annotator = name
        self.reload()

    def reload(self, show: str | None = None) -> None:
        """Catch up with a change that may reach beyond one passage."""
        self._outside_changes = self.project.db.outside_changes()
        self._follow_blindness()
        before = list(self.entries.values())
        self.entries = {entry.uid: entry for entry in self.project.entries()}
        if before != list(self.entries.values()):
            self.documents_changed.emit()
        self.shelf.forget()
        if self.sheet:
            self.sheet.forget()
        if self.project.layers() != self.definitions:
            self.definitions = self.project.layers()
            self.layers_changed.emit()
        self.show(show if show in self.entries else self.sheet.entry.uid if self.sheet else None)
        self.reloaded.emit()

    def undo(self) -> None:
        self.leaving.emit()
        self._reversed("undo", "Undid", self.project.history.undo(self.annotator))

    def redo(self) -> None:
        self._reversed("redo", "Redid", self.project.history.redo(self.annotator))

    def _reversed(self, verb: str, past: str, reversal: Reversal | None) -> None:
        if reversal is None:
            self.said.emit(f"There is nothing to {verb}.")
            return
        command = reversal.command
        if command.layer and command.place[1] and self.sheet and self.sheet.entry.uid == command.document:
            index = self.sheet.passage_at((command.place[0] or command.place[1])[0][0])
            self.sheet.note_undo(command.layer, index, reversal.records)
            if self.sheet.shape(command.layer) in ("chain", "link"):
                self.document_changed.emit(command.document)
            else:
                self.passage_changed.emit(command.document, index)
            self.decided.emit()
        else:
            self.reload(command.document)
        if command.place[1]:
            self.go_to(command.document, command.layer, command.place)
        kept = " What others have since changed or built on stays." if reversal.kept else ""
        self.said.emit(f"{past}: {command.title}.{kept}")
