"""The Simplify workspace: the text side by side, the blind comparison and the measures."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from annotator.core.items import Place
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.choosing import choose_file, save_as
from annotator.gui.exporting import ExportDialog
from annotator.gui.feed import Feed
from annotator.gui.fields import DocumentPicker
from annotator.gui.hints import UNDO, Hints
from annotator.gui.session import Session
from annotator.gui.simplify.compare_page import ComparePage
from annotator.gui.simplify.measures_page import MeasuresPage
from annotator.gui.simplify.review import Review
from annotator.gui.simplify.switches import Switches
from annotator.gui.simplify.text_page import TextPage
from annotator.gui.tabs import page_bar, page_tabs, show_tab
from annotator.gui.widgets import (
    ask_for_text,
    button,
    column,
)
from annotator.gui.worker import Job
from annotator.gui.workspaces import Handlers, Workspace
from annotator.jobs import messages
from annotator.store.rewrites import DECISIONS, RATINGS

PAGES = ("side_by_side", "compare_systems", "measure_simplification")
_TITLES = ("Side by side", "Compare", "Measures")
_TEXT, _COMPARE = range(2)
_RATE = ("label_1–label_5", "rate")
_HINTS: tuple[Hints, ...] = (
    (("next", "next"), ("accept", "accept"), ("reject", "reject"), ("edit_wording", "edit"), _RATE, UNDO),
    (
        ("next", "skip"),
        ("line_down", "next version"),
        ("accept", "prefer"),
        ("reject", "neither"),
        _RATE,
        UNDO,
    ),
    (("side_by_side", "back to the text"), ("next_document", "next document")),
)


class Page(Workspace):
    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__(session, feed, actions, annotate)
        self.review = review = Review(self, session)
        self.text, self.measures = TextPage(review, actions), MeasuresPage(review, actions)
        self.compare = ComparePage(review, actions, actions["measure_simplification"].trigger)
        self.documents = DocumentPicker(session)
        self.tabs = page_tabs(_TITLES)
        self._stack, self._pages = QStackedWidget(), (self.text, self.compare, self.measures)
        for page in self._pages:
            self._stack.addWidget(page)
        self.schemes = button("Schemes…", actions["schemes"].trigger, "quiet")
        header = page_bar(self.tabs, 6, self.documents, None, self.schemes)
        self.setLayout(column(header, self._stack, spacing=0, grow=self._stack))
        self.setFocusProxy(self.text)

        self.tabs.currentChanged.connect(self._show_page)
        self.documents.picked.connect(self.setFocus)
        self.text.columns.scrolled.connect(feed.look_at)
        # As in Annotate, a retrained model leaves alone what is on screen.
        is_watched, in_sight, columns = feed.is_watched, feed.in_sight, self.text.columns
        feed.is_watched = lambda: is_watched() or columns.isVisible()
        feed.in_sight = lambda: (
            {each.index for each, *_ in columns.visible()} if columns.isVisible() else in_sight()
        )
        for signal in (session.sheet_changed, session.reloaded):
            signal.connect(self._follow_blindness)
        self._follow_blindness()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_zoom()

    def hideEvent(self, event: QHideEvent) -> None:
        self.review.stop_search()

    def go_to(self, layer: str, place: Place) -> None:
        """A rating is made on either page, and undoing it must not give a version's system away."""
        if layer != RATINGS or self.tabs.currentIndex() != _COMPARE:
            self.tabs.setCurrentIndex(_TEXT)
        self.review.go_to(place[1][0][0] if place[1] else 0)
        self.setFocus()

    def _show_page(self, index: int) -> None:
        self.session.leaving.emit()
        self.review.stop_search()
        self._stack.setCurrentIndex(index)
        self.setFocusProxy(self._pages[index])
        if not self.tabs.hasFocus():
            self.setFocus()
        self.handlers_changed.emit()

    def _follow_blindness(self) -> None:
        session = self.session
        if session.is_blind and self.tabs.currentIndex() == _COMPARE:
            self.tabs.setCurrentIndex(_TEXT)
        show_tab(self.tabs, _COMPARE, not session.is_blind)
        self.schemes.setVisible(not session.is_blind)

    def _follow_zoom(self) -> None:
        self.text.columns.text_size = self.compare.text_size = self.annotate.canvas.metrics.size
        self.review.changed.emit()

    def _zoomed(self) -> None:
        self._follow_zoom()
        self.text.columns.reveal()

    def _show_switches(self) -> None:
        switches = self.findChild(Switches) or Switches(self, self.review)
        switches.show()
        switches.activateWindow()

    def _export(self) -> None:
        self.session.leaving.emit()
        ExportDialog(self, self.session, DECISIONS).open()

    def _call(self, function: str, **arguments: str) -> messages.Call:
        session = self.session
        session.leaving.emit()
        uid = session.sheet.entry.uid if session.sheet else ""
        return session.call(f"rewrites:{function}", document=uid, **arguments)

    def _import_system(self) -> None:
        session = self.session

        def done(summary: str) -> None:
            session.reload()
            self.tabs.setCurrentIndex(_COMPARE)
            self.compare.begin()
            session.said.emit(summary)

        def start(path: Path, name: str) -> None:
            request = self._call("import_system", path=str(path), system=name, annotator=session.annotator)
            session.lock_during(Job(self, "Importing", request, str, done))

        def name(path: Path) -> None:
            prompt = "Its name, which stays hidden while you compare"
            ask_for_text(self, "Another system", prompt, path.stem, partial(start, path))

        choose_file(self, "Another system's output", "Simplified text (*.jsonl *.txt)", name)

    def _save_sentences(self) -> None:
        def save(path: Path) -> None:
            def done(count: int) -> None:
                self.session.said.emit(f"Wrote {counted(count, 'sentence')} to {path}.")

            Job(self, "Saving the sentences", self._call("write_sentences", path=str(path)), int, done)

        proposal = self.session.project.path.with_name("sentences.txt")
        save_as(self, "Save the sentences, a line each", proposal, save)

    def hints(self) -> Hints:
        return _HINTS[self.tabs.currentIndex()]

    def handlers(self) -> Handlers:
        session, page = self.session, self._stack.currentWidget()
        found: Handlers = {
            **{name: partial(self.tabs.setCurrentIndex, index) for index, name in enumerate(PAGES)},
            **self.zooming(self._zoomed),
            "next_document": partial(session.show_neighbour, 1),
            "previous_document": partial(session.show_neighbour, -1),
            "export": self._export,
            "schemes": self._show_switches,
            "import_system": self._import_system,
            "save_sentences": self._save_sentences,
            **(page.handlers() if isinstance(page, TextPage | ComparePage) else {}),
        }
        hidden = ("schemes", "compare_systems", "import_system") if session.is_blind else ()
        return (
            {name: handler for name, handler in found.items() if name not in hidden} if session.sheet else {}
        )
