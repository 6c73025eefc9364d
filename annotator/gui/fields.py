"""The fields of forms, and buttons that show their keys."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QPushButton, QSpinBox, QWidget

from annotator.gui.actions import Actions
from annotator.gui.session import Session
from annotator.gui.widgets import Dropdown, button, column, configured, frame, guarded, label, literal


def offer(box: QComboBox, titles: Mapping[str, str]) -> None:
    """By value. What was chosen stays so if it is still on offer."""
    if [(box.itemData(at), box.itemText(at)) for at in range(box.count())] != list(titles.items()):
        chosen = box.currentData()
        box.clear()
        for value, title in titles.items():
            box.addItem(title, value)
        box.setCurrentIndex(max(0, box.findData(chosen)))


def choice_field(name: str, titles: Mapping[str, str]) -> Dropdown:
    made = configured(Dropdown(maxVisibleItems=20), accessibleName=name)
    offer(made, titles)
    return made


def narrow_choice(name: str) -> QComboBox:
    """As narrow as the layout likes, however long its items."""
    box = configured(QComboBox(maxVisibleItems=20, minimumContentsLength=8), accessibleName=name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def number_field(name: str, least: int, most: int, value: int) -> QSpinBox:
    made = configured(QSpinBox(), accessibleName=name, buttonSymbols=QAbstractSpinBox.ButtonSymbols.NoButtons)
    return configured(made, minimum=least, maximum=most, value=value, keyboardTracking=False, fixedWidth=68)


def captioned(field: QWidget) -> QWidget:
    field.setFixedHeight(32)  # Each kind of field has another height by nature.
    return frame(column(label(field.accessibleName(), "caption"), field, spacing=2))


def keyed_button(actions: Actions, name: str, title: str, look: str = "") -> QPushButton:
    return configured(button(title, actions[name].trigger, look), objectName=name, accessibleName=title)


def show_keys(page: QWidget, actions: Actions) -> None:
    """On the buttons that `keyed_button` made; keys can be changed at any time."""
    for each in page.findChildren(QPushButton):
        if name := each.objectName():
            key = actions.key(name)
            each.setText(literal(each.accessibleName() + (f"  ({key})" if key else "")))


class DocumentPicker(Dropdown):
    """The project's documents, with the one that is shown chosen."""

    picked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, accessibleName="Document", focusPolicy=Qt.FocusPolicy.TabFocus, fixedWidth=280)
        self._session = session
        self.activated.connect(lambda number: guarded(self._pick)(number))
        session.documents_changed.connect(self._fill)
        session.sheet_changed.connect(self._follow)
        session.reloaded.connect(self._follow)
        self._fill()

    def _fill(self) -> None:
        self.clear()
        self.addItems([" ".join(entry.name.split()) for entry in self._session.entries.values()])
        self._follow()

    def _follow(self) -> None:
        if (sheet := self._session.sheet) and sheet.entry.uid in self._session.entries:
            self.setCurrentIndex(list(self._session.entries).index(sheet.entry.uid))

    def _pick(self, number: int) -> None:
        self._session.show(list(self._session.entries)[number])
        self.picked.emit()
