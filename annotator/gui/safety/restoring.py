"""Choosing a backup to go back to."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QHeaderView, QTreeWidgetItem

from annotator.core.errors import AnnotatorError
from annotator.gui.safety.chores import Chore, reason, wait_for
from annotator.gui.widgets import RIGHT, button, column, configured, label, row, show_notice, table, tip
from annotator.store.backups import Backup, backups
from annotator.store.restoring import last_step, restore

if TYPE_CHECKING:
    from annotator.gui.window import Window

_OCCASIONS = {"upgrade": "Before an upgrade", "replaced": "Before the file was replaced"}


class RestoreDialog(QDialog):
    def __init__(
        self, parent: "Window", project: Path | None, open_project: Callable[[Path], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Restore a backup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._open_project = parent, open_project
        self._is_blind = bool(parent.view and parent.view.session.is_blind)
        self._paths = list(dict.fromkeys(each.project for each in backups()))
        self._shown: list[Backup] = []
        self.projects = configured(QComboBox(), accessibleName="Project", minimumContentsLength=20)
        self.projects.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.projects.addItems(
            [f"{path.stem}{'' if path.exists() else ' (gone)'}  –  {path.parent}" for path in self._paths]
        )
        self.list = table("Backups", "Made", "Last step", "Size")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.list.headerItem().setTextAlignment(2, RIGHT)
        self.restore = configured(button("Restore", self._restore, "primary"), default=True)
        promise = (
            "Nothing is overwritten. If the project is still sound, the backup opens as a copy beside it."
        )
        self.setLayout(
            column(
                row(label("Project"), self.projects, grow=self.projects),
                self.list,
                label(promise, "muted", wrap=True),
                row(None, button("Cancel", self.reject), self.restore),
                margins=18,
                spacing=12,
            )
        )
        self.resize(720, 460)
        if project and project.resolve() in self._paths:
            self.projects.setCurrentIndex(self._paths.index(project.resolve()))
        self.projects.currentIndexChanged.connect(self._fill)
        self.list.itemDoubleClicked.connect(self.restore.click)
        self._fill()
        self.list.setFocus()

    def _fill(self) -> None:
        self.list.clear()
        self._shown = backups(self._paths[self.projects.currentIndex()]) if self._paths else []
        for backup in self._shown:
            step = " · ".join(
                filter(None, (_OCCASIONS.get(backup.occasion), "" if self._is_blind else last_step(backup)))
            )
            size = f"{max(backup.size / 10**6, 0.1):,.1f} MB"
            entry = QTreeWidgetItem(self.list, [f"{backup.time:%d %b %Y, %H:%M:%S}    ", step, size])
            entry.setTextAlignment(2, RIGHT)
            entry.setToolTip(1, tip(step))
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)
        self.restore.setEnabled(bool(first))

    def _restore(self) -> None:
        backup, window, open_project = (
            self._shown[self.list.currentIndex().row()],
            self._window,
            self._open_project,
        )

        def done() -> None:
            try:
                outcome = chore.result()
            except OSError as error:
                raise AnnotatorError(
                    f"The backup cannot be put in {backup.project.parent} ({reason(error)}). "
                    f"Copy {backup.file} to another folder, and open it there."
                ) from error
            open_project(outcome.path)
            show_notice(window, outcome.message)

        self.accept()
        chore = Chore(lambda: restore(backup))
        wait_for(window, "Restoring", chore, done)


def choose_backup(parent: "Window", project: Path | None, open_project: Callable[[Path], object]) -> None:
    if backups():
        RestoreDialog(parent, project, open_project).open()
    else:
        show_notice(parent, "There are no backups yet. They are made while a project is open in the window.")
