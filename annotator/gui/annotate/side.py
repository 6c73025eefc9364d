"""The left-hand panel: the documents, the lists for review, and one tab that is the layer's own."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QWidget

from annotator.gui.annotate.chaining import Chaining
from annotator.gui.annotate.documents import DocumentList
from annotator.gui.annotate.editor import Editor
from annotator.gui.annotate.entity_panel import EntityPanel
from annotator.gui.annotate.lists import VerbList, Worklist, Worklists
from annotator.gui.feed import Feed
from annotator.gui.tabs import show_tab
from annotator.gui.widgets import tab_after

if TYPE_CHECKING:
    from annotator.gui.annotate.summary import Summary


class SidePanel(QTabWidget):
    def __init__(self, editor: Editor, chaining: Chaining, feed: Feed) -> None:
        super().__init__(documentMode=True, usesScrollButtons=False)
        self._editor = editor
        self.documents, self.worklists = DocumentList(editor.session), Worklists(editor, feed)
        self.verbs, self.entity_panel = VerbList(editor.session), EntityPanel(editor, chaining)
        self.summary: Summary | None = None
        self.setMinimumWidth(232)
        self.setAccessibleName("Lists")
        self.tabBar().setDrawBase(False)
        for title, page in (
            ("Documents", self.documents),
            ("Review", self.worklists),
            ("Verbs", self.verbs),
            ("Entities", self.entity_panel),
        ):
            self.addTab(page, title)
        self.arrange()

    def arrange(self) -> None:
        editor, shown = self._editor, self.currentWidget()
        if editor.has_opinions and not self.summary:
            from annotator.gui.annotate.summary import Summary

            self.summary = Summary(editor)
            self.addTab(self.summary, "Chart")
            tab_after(self.tabBar(), self.summary)
        own: QWidget | None = (
            self.entity_panel if editor.has_chains else self.summary if editor.has_opinions else self.verbs
        )
        if editor.is_own and not editor.has_chains:
            own = self.documents
        for index in range(2, self.count()):
            show_tab(self.tabBar(), index, self.widget(index) is own)
        if editor.has_chains or shown not in (self.documents, self.worklists, own):
            self.setCurrentWidget(self.entity_panel if editor.has_chains else self.documents)

    def show_summary(self) -> None:
        if self.summary:
            self.setCurrentWidget(self.summary)
            self.summary.chart.setFocus()

    def show_list(self, page: Worklist) -> None:
        """The key that shows a list also steps through it; the queue's goes to its first sentence at once."""
        was_shown = page.isVisible()
        self.worklists.show_list(page)
        self.setCurrentWidget(self.worklists)
        if was_shown or page is self.worklists.queue:
            page.step()
        else:
            page.cases.setFocus()

    def show_verbs(self) -> None:
        self.setCurrentWidget(self.verbs)
        self.verbs.verbs.setFocus()
