"""What a project without texts shows."""

from PySide6.QtWidgets import QWidget

from annotator.gui.actions import Actions
from annotator.gui.widgets import button, column, frame, label, row


def invitation(actions: Actions) -> QWidget:
    hint = label("Drop files or a folder here, or paste a text.", "muted")
    buttons = row(
        None,
        button("Add files…", actions["import"].trigger, "primary"),
        button("Add a folder…", actions["import_folder"].trigger),
        None,
    )
    return frame(
        column(
            None,
            row(None, label("No texts yet", "heading"), None),
            row(None, hint, None),
            8,
            buttons,
            None,
        ),
        "paper",
    )
