"""The Search workspace: the concordance and the overview, kept up to date while they can be seen."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from annotator.analysis.search.query import Query, escaped
from annotator.analysis.search.replies import Choices
from annotator.gui.actions import Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.feed import Feed
from annotator.gui.hints import UNDO, Hints
from annotator.gui.search.concordance import ConcordancePage
from annotator.gui.search.desk import Desk
from annotator.gui.search.overview import OverviewPage
from annotator.gui.session import Session
from annotator.gui.tabs import page_bar, page_tabs
from annotator.gui.widgets import column, frame
from annotator.gui.workspaces import Handlers, Workspace

if TYPE_CHECKING:
    from annotator.gui.project_view import ProjectView

_RESTS_AFTER = 900_000
"""Milliseconds out of sight, after which the worker gives back the memory of its index."""


class Page(Workspace):
    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__(session, feed, actions, annotate)
        self.desk = Desk(self, session)
        self.concordance = ConcordancePage(session, feed, self.desk)
        self.overview = OverviewPage(session, feed, self.desk)
        self.tabs, self._stack = page_tabs(("Concordance", "Overview")), QStackedWidget()
        for page in (self.concordance, self.overview):
            self._stack.addWidget(page)
        self.setLayout(column(frame(column(page_bar(self.tabs, None), self._stack, spacing=0), "paper")))
        self._rest = QTimer(self, singleShot=True, interval=_RESTS_AFTER)
        self._rest.timeout.connect(self.desk.end)
        self._viewer: object = None
        self.tabs.currentChanged.connect(self._turn)
        self.desk.lost.connect(self.concordance.lose_hits)
        self.concordance.handlers_changed.connect(self.handlers_changed)
        self.concordance.table.addActions(actions.in_the_text)
        self.overview.asked.connect(self.search)
        session.reloaded.connect(self._catch_up)
        session.decided.connect(self._catch_up)
        feed.progressed.connect(self._follow_feed)

    @property
    def _shows_hits(self) -> bool:
        return self._stack.currentWidget() is self.concordance

    def hints(self) -> Hints:
        if self._shows_hits:
            return ("find", "change the query"), ("overview", "overview"), UNDO
        return (("search_project", "search"),)

    def handlers(self) -> Handlers:
        return self.concordance.handlers() if self._shows_hits else {}

    def search(self, query: Query) -> None:
        self.concordance.form.show_query(query)
        self.tabs.setCurrentIndex(0)
        self.concordance.take_focus()

    def _turn(self, number: int) -> None:
        self._stack.setCurrentIndex(number)
        self._catch_up()
        self.handlers_changed.emit()

    def _pause(self) -> None:
        self.concordance.pause()
        for key in ("begin", "survey", "warm"):
            self.desk.drop(key)

    def _catch_up(self) -> None:
        if not self.isVisible():
            return
        session, concordance = self.session, self.concordance
        self._pause()
        if self._viewer != (viewer := (session.annotator, session.is_blind)):
            self._viewer = viewer
            concordance.forget()  # What someone else could see must not show for a moment.
            self.overview.forget()
        concordance.form.offer_layers(session.definitions)
        concordance.await_search()
        self.desk.ask(
            "begin",
            "begin",
            Choices,
            self._begin,
            lambda _: self._begin(Choices([], [])),
            viewer=session.annotator,
        )

    def _begin(self, choices: Choices) -> None:
        self.concordance.form.offer_choices(choices)
        self.overview.offer_choices(choices)
        (self.concordance.search if self._shows_hits else self.overview.count)()
        self._warm(False)

    def _warm(self, is_done: bool) -> None:
        if not is_done:
            self.desk.ask("warm", "warm", bool, self._warm, lambda _: None, viewer=self.session.annotator)

    def _follow_feed(self, doing: str) -> None:
        """When the background work is over, what was incomplete need no longer be."""
        gaps = (self.concordance if self._shows_hits else self.overview).gaps
        if not doing and gaps.fill.isVisible() and self.window().isActiveWindow():
            self._catch_up()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self._shows_hits:
            self.overview.setFocus()
        elif self.concordance.table.currentIndex().isValid():
            self.concordance.table.setFocus()
        else:
            self.concordance.take_focus()

    def showEvent(self, event: QShowEvent) -> None:
        self._rest.stop()
        if not event.spontaneous():
            self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._pause()
            self._rest.start()


def _page(view: "ProjectView") -> Page:
    page = view.show_workspace("search")
    assert isinstance(page, Page)
    return page


def search_project(view: "ProjectView") -> None:
    """From the text, for the words in focus."""
    sheet, fragments = view.session.sheet, view.annotate.editor.focus.fragments
    words = (
        sheet.text[slice(*fragments[0])].split() if sheet and fragments and view.annotate.isVisible() else []
    )
    page = _page(view)
    page.search(Query(word=escaped(" ".join(words))) if 0 < len(words) <= 6 else page.concordance.form.query)


def show_overview(view: "ProjectView") -> None:
    page = _page(view)
    page.tabs.setCurrentIndex(1)
    page.overview.setFocus()
