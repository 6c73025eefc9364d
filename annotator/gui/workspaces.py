"""The workspaces, and what each must do. They are made when first shown, to keep the start short."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.core.items import Place
from annotator.gui.actions import Actions
from annotator.gui.feed import Feed
from annotator.gui.hints import Hints
from annotator.gui.session import Session
from annotator.store.rewrites import DECISIONS, RATINGS

if TYPE_CHECKING:
    from annotator.gui.annotate.workspace import AnnotateWorkspace

Handlers = dict[str, Callable[[], object]]


class About(NamedTuple):
    purpose: str
    when_blind: bool = False
    """Whether it is there for someone who may see no suggestions and nobody else's work."""
    starts_group: bool = False
    needs_texts: bool = True
    layers: tuple[str, ...] = ()
    """Those whose items are shown here, and not in Annotate."""


# Making annotations, checking and learning from them, and analysing texts. The nth tab has the key Ctrl+n.
WORKSPACES = {
    "annotate": About("Accept and correct suggestions, layer by layer", when_blind=True),
    "simplify": About("Split long sentences", when_blind=True, layers=(DECISIONS, RATINGS)),
    "agreement": About("Measure how far people agree", starts_group=True),
    "models": About("Retrain on your corrections, and run experiments", needs_texts=False),
    "adjudicate": About("Settle people's differences into a gold standard"),
    "readability": About("Score how hard texts are, and judge them", when_blind=True, starts_group=True),
    "sentiment": About("See whether a text is for or against, and why"),
    "search": About("Find words, labels and trees, and survey the corpus", when_blind=True),
}


class Workspace(QWidget):
    """The base of the class `Page` in `gui/NAME/workspace.py`. It gets the keyboard when it is shown."""

    handlers_changed = Signal()
    """Or the hints."""

    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: "AnnotateWorkspace") -> None:
        super().__init__()
        self.session, self.feed, self.commands, self.annotate = session, feed, actions, annotate

    @property
    def undoer(self) -> str:
        """Whose steps Undo takes back here."""
        return self.session.annotator

    def handlers(self) -> Handlers:
        """By the name of a command, what it does while this workspace is shown."""
        return {}

    def hints(self) -> Hints:
        """The few keys that matter most here, for the status bar."""
        return ()

    def go_to(self, layer: str, place: Place) -> None:
        """Show a place in the session's document, on one of the layers that `WORKSPACES` gives it."""

    def zooming(self, follow: Callable[[], object]) -> Handlers:
        """The size of the type is that of Annotate, everywhere."""

        def then_follow(zoom: Callable[[], object]) -> Callable[[], object]:
            return lambda: (zoom(), follow())

        return {name: then_follow(zoom) for name, zoom in self.annotate.zooms().items()}


def workspace_class(name: str) -> type[Workspace]:
    page: type[Workspace] = import_module(f"annotator.gui.{name}.workspace").Page
    return page
