"""The dialog that lists every key and changes it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QTreeWidgetItem, QWidget

from annotator.gui.actions import DIGITS, MENUS, Actions
from annotator.gui.theme import font
from annotator.gui.widgets import DATA, button, column, configured, label, row, table

# The top row without Shift.
_LAYOUTS = {"Belgian digits": "&é\"'(§è!çà", "French digits": "&é\"'(-è_çà"}


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._actions = actions
        self.list = table("Actions", "Action", "Key")
        self.list.setColumnWidth(0, 350)
        self.list.setIndentation(12)
        self._rows: dict[str, QTreeWidgetItem] = {}
        for title, groups in MENUS.items():
            heading = QTreeWidgetItem(self.list, [title])
            heading.setFont(0, font(14, bold=True))
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            for spec in (spec for group in groups for spec in group):
                self._rows[spec.name] = QTreeWidgetItem(heading, [spec.title])
                self._rows[spec.name].setData(0, DATA, spec.name)
        self.list.expandAll()
        self.recorder = configured(QKeySequenceEdit(maximumSequenceLength=1), enabled=False)
        self.recorder.setFinishingKeyCombinations([])  # Tab is a key like any other.
        self.recorder.setAccessibleName("New key")
        self.remark = label(
            "Click an action, or press Enter on it, then press its new key.", "muted", wrap=True
        )
        buttons = [button(name, partial(self._use_top_row, keys)) for name, keys in _LAYOUTS.items()]
        buttons += [button("Defaults", self._reset), button("Done", self.accept, "primary")]
        clear = button("No key", lambda: self._rebind(QKeySequence()))
        for each in (*buttons, clear):
            each.setAutoDefault(False)
        recording = row(label("New key"), self.recorder, clear)
        self.setLayout(
            column(self.list, recording, self.remark, row(*buttons[:-1], None, buttons[-1]), margins=14)
        )
        self.resize(580, 620)
        self.list.itemClicked.connect(self._listen)
        self.list.itemActivated.connect(self._listen)
        self.recorder.editingFinished.connect(self._recorded)
        self._show_keys()

    def _listen(self, entry: QTreeWidgetItem) -> None:
        self.recorder.setEnabled(bool(entry.data(0, DATA)))
        self.recorder.clear()
        self.recorder.setFocus()

    def _recorded(self) -> None:
        if not (key := self.recorder.keySequence()).isEmpty():
            self.recorder.clear()
            self._rebind(key)
            self.list.setFocus()

    def _rebind(self, key: QKeySequence) -> None:
        if (entry := self.list.currentItem()) and (name := entry.data(0, DATA)):
            loser = self._actions.rebind(name, key)
            self._show_keys(f"“{loser}” gave up that key." if loser else "Changed.")

    def _use_top_row(self, keys: str) -> None:
        for digit, key in zip(DIGITS, keys, strict=True):
            self._actions.rebind(f"label_{digit}", QKeySequence(ord(key.upper())))
        self._show_keys("The top row now gives labels without Shift.")

    def _reset(self) -> None:
        self._actions.reset_keys()
        self._show_keys("All keys are back at their defaults.")

    def _show_keys(self, remark: str = "") -> None:
        for name, entry in self._rows.items():
            entry.setText(1, self._actions.key(name))
        if remark:
            self.remark.setText(remark)
