"""The Readability workspace: a text's score, the table, both assessment tools, and their results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from annotator.analysis.readability.frequencies import ListKind, list_file
from annotator.core.languages import LANGUAGES
from annotator.gui.actions import Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.choosing import choose_file
from annotator.gui.feed import Feed
from annotator.gui.fields import DocumentPicker
from annotator.gui.hints import UNDO, Hints
from annotator.gui.readability.base import Inquiry, Part, export_by_job
from annotator.gui.readability.pairs_page import PairsPage
from annotator.gui.readability.prose import Prose
from annotator.gui.readability.results import ExperimentsPage, JudgementsPage
from annotator.gui.readability.scale_page import ScalePage
from annotator.gui.readability.table_page import TablePage
from annotator.gui.readability.text_page import TextPage
from annotator.gui.session import Session
from annotator.gui.tabs import page_bar, page_tabs, show_tab
from annotator.gui.trainer import Trainer
from annotator.gui.widgets import ask_to_choose, column, guarded
from annotator.gui.worker import Job
from annotator.gui.workspaces import Handlers, Workspace

PAGES = ("text", "table", "scale", "pairs", "judgements", "experiments")
_WHEN_BLIND = ("scale", "pairs")
_SMALLER = {"text": 0, "scale": 1, "pairs": 2}
"""Than the type in Annotate."""
_IN_A_TABLE = (("open_scored", "open the text"), ("sort_column", "sort by this column"))
_HINTS: dict[str, Hints] = {
    "text": (
        ("next_hardest", "next hard sentence"),
        ("open_scored", "open it"),
        ("next_document", "next text"),
    ),
    "table": _IN_A_TABLE,
    "scale": (("label_1–label_9", "place"), ("next_to_place", "next text"), ("take_off", "take off"), UNDO),
    "pairs": (("label_1–label_5", "answer"), UNDO),
    "judgements": _IN_A_TABLE,
}


class Page(Workspace):
    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__(session, feed, actions, annotate)
        self.inquiry, self._stack = Inquiry(), QStackedWidget()
        self.pages: dict[str, Part] = {}
        self._makers: dict[str, Callable[[], Part]] = {
            "text": partial(TextPage, session, actions, self.inquiry),
            "table": partial(TablePage, session, actions, self.inquiry, self._open),
            "scale": partial(ScalePage, session, actions),
            "pairs": partial(PairsPage, session, actions),
            "judgements": partial(JudgementsPage, session, actions, self.inquiry, self._open),
            "experiments": partial(ExperimentsPage, session, actions),
        }
        self.tabs = page_tabs(map(str.title, PAGES))
        self.tabs.addActions(actions.in_the_text)
        self.documents = DocumentPicker(session)
        header = page_bar(self.tabs, 6, self.documents, None, self.inquiry)
        self.setLayout(column(header, self._stack, spacing=0, grow=self._stack))
        self.tabs.currentChanged.connect(lambda: guarded(self._show_page)())
        self.documents.picked.connect(partial(self._switch_to, "text"))
        for signal in (session.sheet_changed, session.reloaded):
            signal.connect(self._follow_blindness)
        Trainer.of(session).changed.connect(lambda: self.page.catch_up())
        self._follow_blindness()
        self._show_page()

    @property
    def name(self) -> str:
        return PAGES[self.tabs.currentIndex()]

    @property
    def page(self) -> Part:
        return self.pages[self.name]

    def _switch_to(self, name: str) -> None:
        self.tabs.setCurrentIndex(PAGES.index(name))
        self.setFocus()

    def _open(self, uid: str) -> None:
        self.session.show(uid)
        self._switch_to("text")

    def _show_page(self) -> None:
        self.session.leaving.emit()
        if self.name not in self.pages:
            self.pages[self.name] = self._makers[self.name]()
            self._stack.addWidget(self.page)
        self._stack.setCurrentWidget(self.page)
        self.documents.setVisible(self.name == "text")
        self.setFocusProxy(self.page)
        if not self.tabs.hasFocus():
            self.setFocus()
        self._follow_zoom()
        self.handlers_changed.emit()

    def _follow_blindness(self) -> None:
        session = self.session
        if session.is_blind and self.name not in _WHEN_BLIND:
            self.inquiry.forget()
            self.tabs.setCurrentIndex(PAGES.index(_WHEN_BLIND[0]))
        for index, name in enumerate(PAGES):
            show_tab(self.tabs, index, name in _WHEN_BLIND or not session.is_blind)

    def _follow_zoom(self) -> None:
        for prose in self.page.findChildren(Prose):
            prose.set_look(self.annotate.canvas.metrics.size - _SMALLER[self.name], False)

    def _export(self, format: str) -> None:
        ending, person = f"readability.{'csv' if format == 'csv' else 'data'}", self.session.annotator
        export_by_job(
            self,
            self.session,
            "Save the table",
            ending,
            "readability:export_readability",
            format=format,
            annotator=person,
        )

    def _choose_list(self) -> None:
        session = self.session
        lang = session.sheet.entry.lang if session.sheet else "en"

        def install(kind: ListKind, path: Path | None) -> None:
            def done(summary: str) -> None:
                session.said.emit(summary)
                self.page.catch_up()

            request = session.call("readability:install_list", path=path and str(path), lang=lang, kind=kind)
            Job(self, "Installing the list", request, str, done)

        kinds: dict[ListKind, str] = {"frequencies": "frequencies", "easy": "easy words"}
        offers: Handlers = {}
        for kind, title in kinds.items():
            offers[f"Install {title}…"] = partial(
                choose_file, self, f"A list of {title}", "Lists (*.txt *.csv *.tsv)", partial(install, kind)
            )
            if list_file(lang, kind).is_file():
                offers[f"Remove your {title}"] = partial(install, kind, None)
        ask_to_choose(
            self,
            f"Your own {LANGUAGES[lang]} lists serve the formulas and features in every project. "
            "Frequencies have a word and its count on each line; easy words, for Dale-Chall, only a word.",
            offers,
        )

    def hints(self) -> Hints:
        return _HINTS.get(self.name, ())

    def handlers(self) -> Handlers:
        session = self.session
        sighted: Handlers = {
            "readability_csv": partial(self._export, "csv"),
            "readability_timbl": partial(self._export, "timbl"),
            "word_lists": self._choose_list,
        }
        return {
            **{
                f"readability_{name}": partial(self._switch_to, name)
                for name in (_WHEN_BLIND if session.is_blind else PAGES)
            },
            **self.zooming(self._follow_zoom),
            "next_document": partial(session.show_neighbour, 1),
            "previous_document": partial(session.show_neighbour, -1),
            **({} if session.is_blind else sighted),
            **self.page.handlers(),
        }
