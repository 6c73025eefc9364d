"""What a workspace must do. Each is made when it is first shown, which keeps the start short."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.gui.actions import Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.feed import Feed
from annotator.gui.session import Session


class Workspace(QWidget):
    """The base of the class `Page` in `gui/NAME/workspace.py`. It gets the keyboard when it is shown."""

    handlers_changed = Signal()

    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__()
        self.session, self.feed, self.commands, self.annotate = session, feed, actions, annotate

    def handlers(self) -> dict[str, Callable[[], object]]:
        """By the name of a command, what it does while this workspace is shown."""
        return {}


def workspace_class(name: str) -> type[Workspace]:
    page: type[Workspace] = import_module(f"annotator.gui.{name}.workspace").Page
    return page
