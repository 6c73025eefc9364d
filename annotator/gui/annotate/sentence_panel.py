"""The panel under the text: the sentence in focus as a table of predicates and as trees."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from annotator.gui.actions import Actions
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.predicates import PredicateTable
from annotator.gui.settings import Settings
from annotator.gui.tabs import show_tab
from annotator.gui.widgets import tab_after


class SentencePanel(QTabWidget):
    wants_room = Signal(int)
    finished = Signal()
    """The keyboard can go back to the text."""

    def __init__(self, editor: Editor, settings: Settings, actions: Actions) -> None:
        super().__init__(documentMode=True)
        self.setMinimumHeight(110)
        self.setAccessibleName("The sentence in focus")
        self.tabBar().setDrawBase(False)
        self._editor, self._settings, self._actions = editor, settings, actions
        self.predicates = PredicateTable(editor)
        self.predicates.itemClicked.connect(self.finished)
        self.addTab(self.predicates, "Predicates")
        self.currentChanged.connect(self._ask_for_room)
        self.arrange()

    def _add_trees(self) -> None:
        """When the panel is first wanted, to keep the start short."""
        from annotator.gui.discourse.view import TreeView
        from annotator.gui.syntax.dependencies import DependencyView
        from annotator.gui.syntax.phrases import PhraseView

        if self.count() == 1:
            self.dependencies, self.phrases = DependencyView(self._editor), PhraseView(self._editor)
            self.phrases.tree.selected.connect(self.finished)
            self.discourse = TreeView(self._editor, self._actions)
            self.discourse.tree.finished.connect(self.finished)
            self.addTab(self.discourse, "Discourse")
            self.addTab(self.dependencies, "Dependencies")
            self.addTab(self.phrases, "Alpino tree")
            for view in (self.discourse, self.dependencies, self.phrases):
                tab_after(self.tabBar(), view)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._ask_for_room)  # Once the window has its sizes.

    def _ask_for_room(self) -> None:
        if self.isVisible():
            self.wants_room.emit((190, 320, 330, 400)[self.currentIndex()])

    def arrange(self) -> None:
        own = [self._editor.has_predicates, self._editor.has_trees]
        """Whether the layer has each of the first tabs."""
        if is_wanted := any(own) or self._settings.shows_syntax:
            self._add_trees()
        for index, is_own in enumerate(own[: self.count()]):
            show_tab(self.tabBar(), index, is_own)
            if is_own and (self._editor.has_trees or not self._settings.shows_syntax):
                self.setCurrentIndex(index)
        self.setHidden(not is_wanted)
        self._ask_for_room()

    def toggle_syntax(self) -> None:
        self._settings.shows_syntax = self.isHidden() or self.currentIndex() < 2
        self.arrange()
        if self._settings.shows_syntax:
            self.setCurrentWidget(self.dependencies)
