"""The Models workspace: retrain, see what it gained, and choose the model in use."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSignalBlocker
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QStackedWidget

from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.experiments import ExperimentsPage
from annotator.gui.feed import Feed
from annotator.gui.models.card import ModelCard, title
from annotator.gui.models.report import ReportView
from annotator.gui.notice import Notice
from annotator.gui.rows import RowList, write
from annotator.gui.session import Session
from annotator.gui.tabs import page_bar, page_tabs
from annotator.gui.theme import font
from annotator.gui.trainer import Subject, Trainer
from annotator.gui.widgets import RIGHT, column, configured, frame, guarded, row, tip
from annotator.gui.workspaces import Workspace
from annotator.store.models import Training, active_model, has_starter, trainings, yardstick
from annotator.store.verdicts import judged_layers

_METHOD = (
    "Retraining fits a model to what people have reviewed or judged, while you go on "
    "annotating. A fifth of that is held back, and the new model takes over only if it does no worse on "
    "it than the model in use.\n\nIts history, learning curve and errors will show here."
)


class _Row(NamedTuple):
    subject: Subject
    title: str
    state: str
    score: str


class _Subjects(RowList[_Row]):
    def describe(self, row: _Row) -> str:
        return f"{row.title}\n{row.state} {row.score}"

    def paint_row(self, painter: QPainter, box: QRectF, row: _Row) -> None:
        write(painter, box.adjusted(14, 5, -12, -24), row.title, font(14, bold=True), "ink")
        lower = box.adjusted(14, 25, -12, -5)
        write(painter, lower.adjusted(0, 0, -44, 0), row.state, font(12), "muted")
        write(painter, lower, row.score, font(12, bold=True), "accent", RIGHT)


class Page(Workspace):
    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__(session, feed, actions, annotate)
        self.page, self.tabs = ModelsPage(session), page_tabs(("Retraining", "Experiments"))
        self.experiments: ExperimentsPage | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self.page)
        self.setLayout(column(page_bar(self.tabs, None), self._stack, spacing=0, grow=self._stack))
        self.setFocusProxy(self.page)
        self.tabs.currentChanged.connect(guarded(self._turn))

    def _turn(self, number: int) -> None:
        if not self.experiments:  # When first wanted, since it takes several frames.
            self.experiments = ExperimentsPage(self.session)
            self._stack.addWidget(self.experiments)
        self._stack.setCurrentIndex(number)
        self.setFocusProxy(self.experiments if number else self.page)
        if not self.tabs.hasFocus():
            self.setFocus()


class ModelsPage(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._trainer = session, Trainer.of(session)
        self._all = self._subjects()
        self._subject = self._trainer.latest or self._all[0]
        self.subjects = configured(_Subjects("Models", 48), fixedWidth=232)
        self.card, self.report = ModelCard(session, self._subject), ReportView(session)
        self.automatic = QCheckBox("Retrain in the background")
        self.automatic.setToolTip(
            tip("As corrections gather in this project. Suggestions on screen never change.")
        )
        self._method = Notice("Not retrained yet", _METHOD)
        side = column(self.subjects, row(self.automatic, margins=(14, 0, 0, 12)), margins=(0, 6, 0, 0))
        body = column(
            self.card, self.report, self._method, margins=(18, 12, 18, 10), spacing=10, grow=self.report
        )
        body.setStretchFactor(self._method, 1)
        paper = frame(body, "paper")
        self.setLayout(row(side, paper, spacing=0, grow=paper))
        self.setFocusProxy(self.subjects)
        self.subjects.selectionModel().currentRowChanged.connect(self._choose_row)
        self.automatic.toggled.connect(guarded(self._trainer.set_automatic))
        self.report.history.wanted.connect(guarded(self.card.use))
        self.card.imported.connect(guarded(self.choose))
        for signal in (session.reloaded, self._trainer.changed):
            signal.connect(lambda: guarded(self.refresh)() if self.isVisible() else None)

    def _subjects(self) -> list[Subject]:
        return [
            Subject(layer, lang)
            for layer in (*self._session.definitions, *judged_layers())
            for lang in LANGUAGES
        ]

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self.refresh)()

    def _choose_row(self) -> None:
        if (number := self.subjects.currentIndex().row()) >= 0 and self._all[number] != self._subject:
            guarded(self.choose)(self._all[number])

    def choose(self, subject: Subject) -> None:
        self._subject = subject
        self.refresh()

    def _row(self, subject: Subject, used: Training | None) -> _Row:
        name = title(subject, self._session)
        if subject in self._trainer.jobs:
            return _Row(subject, name, "Retraining…", "")
        if not used:
            return _Row(subject, name, "Starter model" if has_starter(subject.layer) else "No model yet", "")
        by = yardstick(subject.layer)
        state = f"{'Imported, ' if used.origin == 'imported' else ''}{counted(used.sentences, by.unit)}"
        return _Row(subject, name, f"{state} learnt", by.shown(used.after) if used.held_back else "")

    def refresh(self) -> None:
        self._all = self._subjects()
        self._subject = self._subject if self._subject in self._all else self._all[0]
        project, subject = self._session.project, self._subject
        everything = {each.id: each for each in trainings(project)}
        self.subjects.set_rows(
            [self._row(each, everything.get(active_model(project, *each))) for each in self._all]
        )
        self.subjects.choose(self._all.index(subject))
        with QSignalBlocker(self.automatic):
            self.automatic.setChecked(self._trainer.is_automatic)
        history = [each for each in everything.values() if (each.layer, each.lang) == subject]
        active = active_model(project, *subject)
        self.card.refresh(subject, history, active)
        self.report.setVisible(bool(history))
        self._method.setVisible(not history)
        if history:
            self.report.show_history(history, active)
