"""What a page shows while it has nothing else to show."""

from PySide6.QtWidgets import QFrame, QWidget

from annotator.gui.actions import Actions
from annotator.gui.widgets import CENTRE, button, column, configured, label, row

_WIDTH = 440


class Notice(QFrame):
    """In the middle: how things stand, what to do about it, and the buttons for that."""

    def __init__(self, title: str = "", message: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.title = configured(label(title, "heading"), alignment=CENTRE)
        self.message = configured(label(message, "muted", wrap=True), alignment=CENTRE, fixedWidth=_WIDTH)
        parts = self.title, row(None, self.message, None), 8, row(None, *buttons, None)
        self.setLayout(column(None, *parts, None, margins=(12, 0, 12, 24)))
        if buttons:
            self.setFocusProxy(buttons[0])

    def say(self, title: str, message: str) -> None:
        self.title.setText(title)
        self.message.setText(message)


def invitation(actions: Actions) -> Notice:
    """For a project without texts."""
    notice = Notice(
        "No texts yet",
        "Drop files or a folder here, or paste a text.",
        button("Add files…", actions["import"].trigger, "primary"),
        button("Add a folder…", actions["import_folder"].trigger),
    )
    notice.setProperty("look", "paper")
    return notice
