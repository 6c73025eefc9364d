"""The Models workspace: retrain in the background, see what it gained, and choose the model in use."""

from datetime import datetime
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHeaderView, QScrollArea, QTreeWidgetItem

from annotator.core.languages import LANGUAGES
from annotator.core.schema import Layer, builtin_layers
from annotator.core.wording import counted, percent
from annotator.gui.session import Session
from annotator.gui.theme import font
from annotator.gui.widgets import DATA, Meter, button, column, configured, frame, guarded, label, row, table
from annotator.gui.worker import Worker
from annotator.jobs import messages
from annotator.store.models import Training, activate, active_model, trainings

_METHOD = (
    "Retraining adapts the starter model to the sentences that people have reviewed; you can go on "
    "annotating meanwhile. A fifth of them is held back to score the starter model (before) and the "
    "retrained one (after)."
)


def _when(training: Training) -> str:
    return datetime.fromisoformat(training.time).astimezone().strftime("%d %b %Y, %H:%M")


class ModelCard(QFrame):
    def __init__(self, session: Session, layer: Layer, lang: str) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._session, self.layer, self.lang, self.worker = session, layer, lang, Worker(self)
        self.retrain, self.cancel = button("Retrain", self._start, "primary"), button("Cancel", self._cancel)
        self.starter = button("Use the starter model", partial(self._use, ""), "quiet")
        self.in_use, self.score, self.remark, self.meter = (
            label(look="muted"),
            label(look="figure"),
            label(wrap=True),
            Meter(),
        )
        title = column(label(f"{layer.title}, {LANGUAGES[lang]}", "strong"), self.in_use, spacing=0)
        heading = row(title, None, self.starter, self.retrain, self.cancel)
        self.setLayout(
            column(heading, self.score, self.remark, self.meter, None, margins=(16, 12, 16, 10), spacing=2)
        )

    def refresh(self, remark: str = "") -> None:
        project, is_busy = self._session.project, self.worker.is_busy
        history = [each for each in trainings(project, self.layer.name) if each.lang == self.lang]
        active = active_model(project, self.layer.name, self.lang)
        used = next((each for each in history if each.id == active), None)
        self.in_use.setText(f"In use: retrained {_when(used)}" if used else "In use: the starter model")
        for widget, is_shown in (
            (self.retrain, not is_busy),
            (self.cancel, is_busy),
            (self.meter, is_busy),
            (self.remark, not is_busy),
            (self.starter, used is not None),
        ):
            widget.setVisible(is_shown)
        last = history[0] if history else None
        self.score.setVisible(bool(last and last.held_back))
        self.score.setText(f"{percent(last.before)}  →  {percent(last.after)}" if last else "")
        people = project.annotators(self.layer.name, self.lang)
        self.retrain.setEnabled(bool(people))
        if not last:
            status = (
                f"Ready to learn from the work of {', '.join(people)}."
                if people
                else f"Review some {LANGUAGES[self.lang]} sentences, then retrain."
            )
        elif last.held_back:
            held_back = counted(last.held_back, "held-back sentence")
            status = f"F1 before and after, on {held_back} of {last.sentences:,} reviewed."
            status += " It did worse, so it was not put to use." if last.is_worse else ""
            status += " So few give only a rough figure." if last.held_back < 30 else ""
        else:
            status = (
                f"Learnt from {counted(last.sentences, 'sentence')}: too few to hold any back for a score."
            )
        self.remark.setText(remark or status)

    def _start(self) -> None:
        request = messages.Train(str(self._session.project.path.absolute()), self.layer.name, self.lang)
        self.worker.ask(
            request,
            list[Training],
            self._done,
            lambda failure: self._stop(failure.message),
            self.meter.report,
        )
        self.meter.report("Starting", 0)
        self.refresh()

    def _stop(self, remark: str) -> None:
        self.worker.stop()
        self.refresh(remark)

    def _cancel(self) -> None:
        self._stop("Cancelled. The model in use is unchanged.")

    def _done(self, reports: list[Training]) -> None:
        self._stop("")
        self._session.reload()
        self._session.said.emit(reports[0].summary())

    def _use(self, model: str) -> None:
        activate(self._session.project, self.layer.name, self.lang, model)
        self._session.reload()


class ModelsWorkspace(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "paper")
        self._session = session
        self.cards = {
            (layer.name, lang): ModelCard(session, layer, lang)
            for layer in builtin_layers().values()
            for lang in LANGUAGES
        }
        grid = configured(QGridLayout(), spacing=12)
        for number, card in enumerate(self.cards.values()):
            grid.addWidget(card, *divmod(number, len(LANGUAGES)))
            grid.setColumnStretch(number % len(LANGUAGES), 1)
        self.history = table(
            "Retrainings", "When", "Model", "Sentences", "Held back", "F1 before", "F1 after", ""
        )
        self.history.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.use = button("Use the selected model", self._use_selected, "quiet")
        self._past = frame(
            column(row(label("Retrainings", "strong"), None, self.use), self.history, spacing=2)
        )
        layout = column(
            label("Models", "heading"),
            label(_METHOD, "muted", wrap=True),
            grid,
            self._past,
            margins=(28, 20, 28, 12),
            spacing=12,
            grow=self._past,
        )
        layout.addStretch()
        area = QScrollArea(widgetResizable=True)
        area.setWidget(frame(layout, "paper"))
        self.setLayout(column(area))
        self.history.setMinimumHeight(150)
        self.history.itemSelectionChanged.connect(
            lambda: self.use.setEnabled(bool(self.history.selectedItems()))
        )
        session.reloaded.connect(lambda: self.refresh() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self.refresh)()

    def refresh(self) -> None:
        project = self._session.project
        for card in self.cards.values():
            card.refresh()
        self.history.clear()
        self.use.setEnabled(False)
        history = [each for layer in builtin_layers() for each in trainings(project, layer)]
        for each in sorted(history, key=lambda each: each.time, reverse=True):
            scores = [percent(each.before), percent(each.after)] if each.held_back else ["–", "–"]
            state = "In use" if each.id == active_model(project, each.layer, each.lang) else ""
            name = f"{builtin_layers()[each.layer].title}, {LANGUAGES[each.lang]}"
            entry = QTreeWidgetItem(
                self.history,
                [_when(each), name, f"{each.sentences:,}", f"{each.held_back:,}", *scores, state],
            )
            entry.setData(0, DATA, f"{each.layer} {each.lang} {each.id}")
            entry.setFont(6, font(14, bold=True))
        self._past.setVisible(bool(history))

    def _use_selected(self) -> None:
        for entry in self.history.selectedItems():
            activate(self._session.project, *entry.data(0, DATA).split())
        self._session.reload()
