"""The command palette: type a few letters of any action."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidgetItem, QWidget

from annotator.gui.actions import SPECS, Actions
from annotator.gui.theme import colour
from annotator.gui.widgets import DATA, RIGHT, column, table


class Palette(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find a command")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._actions = actions
        self.field = QLineEdit(placeholderText="Type a command")
        self.field.setAccessibleName("Command")
        self.list = table("Commands", "", "")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, 130)
        self.setLayout(column(self.field, self.list, margins=12))
        self.resize(520, 440)
        self.field.textChanged.connect(self._fill)
        self.field.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self._fill("")

    def _fill(self, typed: str) -> None:
        self.list.clear()
        words = typed.casefold().split()
        matching = [
            spec
            for spec in SPECS.values()
            if self._actions[spec.name].isEnabled() and all(word in spec.title.casefold() for word in words)
        ]
        for spec in sorted(matching, key=lambda spec: not spec.title.casefold().startswith(typed.casefold())):
            entry = QTreeWidgetItem(self.list, [spec.title, self._actions.key(spec.name)])
            entry.setData(0, DATA, spec.name)
            entry.setTextAlignment(1, RIGHT)
            entry.setForeground(1, colour("muted"))
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _run(self) -> None:
        if entry := self.list.currentItem():
            action = self._actions[entry.data(0, DATA)]
            self.accept()
            action.trigger()
