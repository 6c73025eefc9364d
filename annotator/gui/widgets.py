"""Small building blocks. Whatever they are given is shown as typed, never as markup."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from html import escape
from itertools import pairwise
from typing import ParamSpec, TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from annotator.core.errors import AnnotatorError

P = ParamSpec("P")
Made = TypeVar("Made", bound=QObject)
Part = QWidget | QLayout | int | None
"""A number is that much space; None is all the space that is left."""
Margins = int | tuple[int, int, int, int]
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
DATA = Qt.ItemDataRole.UserRole


def guarded(function: Callable[P, object]) -> Callable[P, None]:
    """For a slot: a failure that the user can mend becomes a message."""

    @wraps(function)
    def run(*arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            function(*arguments, **keywords)
        except AnnotatorError as error:
            show_problem(None, str(error))

    return run


def _message_box(parent: QWidget | None, icon: QMessageBox.Icon, message: str) -> QMessageBox:
    windows = [
        window
        for window in QApplication.topLevelWidgets()
        if window.inherits("QMainWindow") and window.isVisible()
    ]
    box = QMessageBox(icon, "Annotator", message, parent=parent or next(iter(windows), None))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def show_problem(parent: QWidget | None, message: str) -> None:
    box = _message_box(parent, QMessageBox.Icon.Warning, message)
    # A fault in painting would otherwise raise a new box at every frame.
    if any(
        isinstance(other, QMessageBox) and other.isVisible() and other.text() == message
        for other in QApplication.topLevelWidgets()
    ):
        box.deleteLater()
    else:
        box.open()


def show_notice(parent: QWidget, message: str) -> None:
    _message_box(parent, QMessageBox.Icon.Information, message).open()


def ask_to_choose(parent: QWidget, message: str, offers: Mapping[str, Callable[[], object]]) -> None:
    """A button for each offer, and one to cancel."""
    box = _message_box(parent, QMessageBox.Icon.Question, message)
    for verb, then in offers.items():
        offer = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
        offer.clicked.connect(lambda _=False, then=then: guarded(then)())
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.open()


def ask_to_confirm(parent: QWidget, message: str, verb: str, then: Callable[[], object]) -> None:
    ask_to_choose(parent, message, {verb: then})


def ask_for_text(
    parent: QWidget, title: str, prompt: str, initial: str, then: Callable[[str], object]
) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.setTextValue(initial)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.textValueSelected.connect(lambda text: text.strip() and guarded(then)(" ".join(text.split())))
    dialog.resize(380, 0)
    dialog.open()


def configured(made: Made, **properties: object) -> Made:
    """Set inherited Qt properties, which the type stubs leave out of constructors."""
    for name, value in properties.items():
        getattr(made, f"set{name[0].upper()}{name[1:]}")(value)
    return made


def label(text: str = "", look: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("look", look)
    made.setWordWrap(wrap)
    return made


class Elided(QLabel):
    """A one-line label that shortens its text, so that no text changes the layout."""

    def __init__(self, look: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), self.alignment(), shown)


class Dropdown(QComboBox):
    """For choices that change the project: a wheel that passes over one must not turn it."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def literal(text: str) -> str:
    """For buttons, menus and tabs, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tip(text: str) -> str:
    """For tooltips, which guess whether their text is markup."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>"


def button(text: str, on_click: Callable[[], object] | None = None, look: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("look", look)
    # A click leaves the keyboard with the text.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if on_click:
        made.clicked.connect(lambda: guarded(on_click)())
    return made


def _fill(layout: QBoxLayout, parts: Sequence[Part], margins: Margins, spacing: int, grow: Part) -> None:
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))


def row(*parts: Part, margins: Margins = 0, spacing: int = 8, grow: Part = None) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), parts, margins, spacing, grow)
    return layout


def column(*parts: Part, margins: Margins = 0, spacing: int = 8, grow: Part = None) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, margins, spacing, grow)
    return layout


def frame(layout: QLayout, look: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def three_panels(left: QWidget, centre: QWidget, right: QWidget) -> QVBoxLayout:
    """A list, the text and what is in focus, equally wide in every workspace."""
    panels = QSplitter(handleWidth=1, childrenCollapsible=False)
    for panel in (left, centre, right):
        panels.addWidget(panel)
    panels.setStretchFactor(1, 1)
    panels.setSizes([232, 720, 328])
    return column(panels)


def tab_after(anchor: QWidget, part: QWidget) -> None:
    """Qt puts whatever is made later at the very end of the way that Tab goes."""
    stops, each = [anchor], anchor
    while (each := each.nextInFocusChain() or anchor) is not anchor:
        if part.isAncestorOf(each) and each.focusPolicy() & Qt.FocusPolicy.TabFocus:
            stops.append(each)
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def table(name: str, *headings: str) -> QTreeWidget:
    """Rows of plain text."""
    made = QTreeWidget()
    made.setAccessibleName(name)
    made.setHeaderLabels(headings)
    made.setHeaderHidden(not any(headings))
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    return made


class Meter(QWidget):
    """What long work is doing, over a bar."""

    def __init__(self) -> None:
        super().__init__()
        self.message, self.bar = Elided(), QProgressBar(textVisible=False)
        self.setLayout(column(self.message, self.bar, spacing=4))

    def report(self, message: str, share: float) -> None:
        self.message.setText(f"{message}…")
        self.bar.setRange(0, 1000 if share else 0)
        self.bar.setValue(round(share * 1000))
