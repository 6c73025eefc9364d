"""The Sentiment workspace: documents on the left, the coloured text, and the verdict with its reasons."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from annotator.analysis.sentiment.results import Options
from annotator.analysis.sentiment.schemes import WEIGHTINGS
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.choosing import choose_file, save_as
from annotator.gui.feed import Feed
from annotator.gui.fields import choice_field, show_keys
from annotator.gui.hints import UNDO, Hints
from annotator.gui.rows import write
from annotator.gui.sentiment.analyst import Analyst
from annotator.gui.sentiment.documents import Documents
from annotator.gui.sentiment.drawing import draw_pull
from annotator.gui.sentiment.sentence import DISCOURSE, SentencePanel
from annotator.gui.sentiment.text import ColouredText
from annotator.gui.sentiment.verdicts import VerdictPanel
from annotator.gui.session import Session
from annotator.gui.tabs import page_bar
from annotator.gui.theme import font
from annotator.gui.trainer import Subject, Trainer
from annotator.gui.widgets import (
    CENTRE,
    Dropdown,
    ask_to_choose,
    ask_to_confirm,
    column,
    configured,
    frame,
    guarded,
    label,
    three_panels,
)
from annotator.gui.worker import Job
from annotator.gui.workspaces import Handlers, Workspace
from annotator.jobs import messages
from annotator.store.polarities import LAYER, SIGNS, give_verdict

_ROOM_FOR_A_LEGEND = 1200
_SCOPES = {"paragraph": "By paragraph", "sentence": "By sentence", "off": "Ignored"}


class _Legend(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box, word, pull in (
                (QRectF(3, 2, 28, 20), "for", 0.7),
                (QRectF(41, 2, 52, 20), "against", -0.7),
            ):
                draw_pull(painter, box, pull)
                write(painter, box, word, font(13, serif=True), "ink", CENTRE)


def _dropdown(name: str, choices: dict[str, str], chosen: str) -> Dropdown:
    made = configured(choice_field(name, choices), focusPolicy=Qt.FocusPolicy.TabFocus)
    made.setCurrentIndex(made.findData(chosen))
    made.setMinimumWidth(122)
    return made


class Page(Workspace):
    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__(session, feed, actions, annotate)
        self.analyst = analyst = Analyst(self, session)
        self.documents = configured(Documents(analyst), minimumWidth=232)
        self.weighting = _dropdown("Weighting", WEIGHTINGS, analyst.options.weighting)
        self.emoticons = _dropdown("Emoticons", _SCOPES, analyst.options.emoticons)
        self.text = ColouredText(analyst)
        self.sentence = SentencePanel(analyst, self.text, actions)
        self.verdict = configured(VerdictPanel(analyst, actions), minimumWidth=290)
        self.emoticons.setToolTip("How far an emoticon or emoji overrules the lexicon's words")
        self._legend = legend = _Legend()
        legend.setFixedSize(96, 24)
        settings = (
            label("Weighting", "caption"),
            self.weighting,
            label("Emoticons", "caption"),
            self.emoticons,
        )
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for part in (self.text, self.sentence):
            split.addWidget(part)
        split.setSizes([680, 320])
        middle = frame(column(page_bar(legend, None, *settings), split, spacing=0, grow=split))
        self.setLayout(three_panels(self.documents, middle, self.verdict))
        self.setFocusProxy(self.text)
        self.text.addActions(actions.in_the_text)
        self.documents.chosen.connect(self.text.go_to)
        self.documents.list.clicked.connect(lambda: self.text.setFocus())
        self.documents.list.activated.connect(lambda: self.text.setFocus())
        self.verdict.wanted.connect(self.text.go_to)
        for rows in (self.verdict.methods, self.verdict.reasons):
            rows.clicked.connect(lambda: self.text.setFocus())
        self.weighting.activated.connect(lambda: guarded(self._choose_options)(weighs=True))
        self.emoticons.activated.connect(lambda: guarded(self._choose_options)(weighs=False))
        self._trainer = Trainer.of(session)
        self._trainer.changed.connect(self._show_training)
        session.sheet_changed.connect(self._show_training)

    def showEvent(self, event: QShowEvent) -> None:
        show_keys(self, self.commands)
        self._follow_zoom()
        self.analyst.set_awake(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._legend.setVisible(self.width() >= _ROOM_FOR_A_LEGEND)

    def hideEvent(self, event: QHideEvent) -> None:
        self.analyst.set_awake(False)

    def _follow_zoom(self) -> None:
        self.text.set_look(self.annotate.canvas.metrics.size, False)

    def _choose_options(self, *, weighs: bool) -> None:
        """The method that the choice bears on comes into view."""
        if weighs or self.analyst.way == "learned":
            self.analyst.set_way("structure" if weighs else "lexicon")
        self.analyst.set_options(Options(self.weighting.currentData(), self.emoticons.currentData()))

    def _subject(self) -> Subject:
        return Subject(LAYER, self.session.sheet.entry.lang if self.session.sheet else "")

    def _give(self, verdict: str | int | None) -> None:
        if sheet := self.session.sheet:
            give_verdict(sheet, verdict)
            self._trainer.note_decision(self._subject())
            self.verdict.refresh()
            self.documents.list.own.cache_clear()
            self.documents.list.viewport().update()

    def _retrain(self) -> None:
        if (subject := self._subject()) in self._trainer.jobs:
            self._trainer.cancel(subject)
        else:
            self._trainer.start(subject)

    def _show_training(self) -> None:
        self.verdict.retrain.setText(
            "Stop retraining" if self._subject() in self._trainer.jobs else "Retrain"
        )

    def _correct(self) -> None:
        if (sheet := self.session.sheet) and (sentence := self.text.sentence):
            first = sentence.segments[0] if sentence.segments else sentence
            self.session.go_to(sheet.entry.uid, DISCOURSE, ((), ((first.start, first.end),)))

    def _copy(self) -> None:
        if (sheet := self.session.sheet) and (sentence := self.text.sentence):
            QApplication.clipboard().setText(sheet.text[sentence.start : sentence.end])

    def _find(self) -> None:
        self.documents.query.setFocus()
        self.documents.query.selectAll()

    def _next_panel(self) -> None:
        panels = self.text, self.verdict.methods, self.verdict.reasons, self.documents.list
        here = next((at for at, each in enumerate(panels) if each.hasFocus()), -1)
        panels[(here + 1) % len(panels)].setFocus()

    def _installed(self, message: str) -> None:
        self.session.outdated.emit()
        self.session.said.emit(message)

    def _install_wordnet(self) -> None:
        def install(path: Path) -> None:
            Job(self, "Installing", self.analyst.call("install", path=str(path)), str, self._installed)

        kinds = "Wordnets and polarities of synsets (*.xml *.gz *.xz *.txt)"
        choose_file(self, "A wordnet in WN-LMF, or polarities of synsets", kinds, install)

    def _build(self, method: str, seeds: Path | None = None) -> None:
        def use(path: Path) -> None:
            request = messages.InstallLexicon(str(path), "nl")
            Job(
                self,
                "Installing",
                request,
                int,
                lambda size: self._installed(f"Installed {counted(size, 'Dutch word')}."),
            )

        def offer(path: Path, size: int) -> None:
            said = f"Wrote {counted(size, 'word')} to {path.name}. Installed, it goes before the starter's."
            ask_to_confirm(
                self,
                f"{said} Such a lexicon has many errors, so you may want to edit it first.",
                "Install",
                partial(use, path),
            )

        def build(path: Path) -> None:
            request = self.analyst.call("build", path=str(path), method=method, seeds=str(seeds or ""))
            Job(self, "Building the lexicon", request, int, partial(offer, path))

        save_as(self, "Save the lexicon", self.session.project.path.with_name(f"{method}-nl.tsv"), build)

    def _build_from_seeds(self) -> None:
        build = partial(self._build, "sprop")
        own = partial(choose_file, self, "Seed words", "Words and scores (*.tsv *.csv *.txt)", build)
        ask_to_choose(self, "Which words should it start from?", {"The usual 24": build, "My own…": own})

    def hints(self) -> Hints:
        return (
            *(("next_word", "next word"), ("line_down", "next sentence"), ("next_method", "next method")),
            *(("label_1–label_5", "give stars"), ("find", "rank by opinion"), UNDO),
        )

    def handlers(self) -> Handlers:
        text, session = self.text, self.session
        always: Handlers = {
            "install_wordnet": self._install_wordnet,
            "build_by_mapping": partial(self._build, "smap"),
            "build_from_seeds": self._build_from_seeds,
        }
        if not session.sheet:
            return always
        return {
            **always,
            **self.zooming(self._follow_zoom),
            **{f"call_{name}": partial(self._give, name) for name in SIGNS},
            **{f"label_{stars}": partial(self._give, stars) for stars in range(1, 6)},
            **dict.fromkeys(("line_down", "next_sentence"), partial(text.step_sentence, 1)),
            **dict.fromkeys(("line_up", "previous_sentence"), partial(text.step_sentence, -1)),
            "next_word": partial(text.step_word, 1),
            "previous_word": partial(text.step_word, -1),
            "next_document": partial(session.show_neighbour, 1),
            "previous_document": partial(session.show_neighbour, -1),
            "reject": partial(self._give, None),
            "retrain_sentiment": self._retrain,
            "next_method": self.analyst.next_way,
            "correct_discourse": self._correct,
            "copy": self._copy,
            "find": self._find,
            "next_panel": self._next_panel,
        }
