"""The retrainings of one layer and language, and how the chosen one did."""

from PySide6.QtWidgets import QComboBox, QTabWidget, QWidget

from annotator.core.wording import when
from annotator.gui.agreement.heat_map import HeatMap
from annotator.gui.errands import Errand
from annotator.gui.models.panels import Confidence, Errors, History, Labels, show_confusions, show_curve
from annotator.gui.plots import Axis, LineChart
from annotator.gui.session import Session
from annotator.gui.trainer import Trainer
from annotator.gui.widgets import Meter, button, column, configured, frame, guarded, label, row
from annotator.store.models import Details, Training, details_of, yardstick
from annotator.store.verdicts import judged_layers

_NO_SCORE = "Nothing was held back for this model. Review more, and retrain."
_UNMEASURED = "The learning curve shows how the score grows with the amount learnt."
_FOREIGN = "This model was imported. Retrain to score it on this project's work."


class ReportView(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Reports")
        self._session, self._errands = session, Trainer.of(session).errands
        self._trainings: dict[str, Training] = {}
        self.training: Training | None = None
        self._details = Details()
        self._revisions: dict[str, int] = {}
        """Of the mended texts, in which the cases lie."""
        self._failures: dict[str, str] = {}
        """By model, why it has no learning curve."""
        self._measuring = ""
        self.history, self.labels, self.matrix, self.confidence = History(), Labels(), HeatMap(), Confidence()
        self.curve, self.meter = (
            LineChart("Learning curve", Axis("Sentences learnt"), Axis("F1", True)),
            Meter(),
        )
        self.cancel = button("Cancel", lambda: self._stop("The learning curve was cancelled."), "quiet")
        self.again = button("Measure the learning curve", self._measure_again, "quiet")
        self._busy = frame(row(self.meter, self.cancel, grow=self.meter))
        self.by_label = Errors(session, self.labels, "On the held-back work. A row opens its errors.")
        self.confusions = Errors(
            session, self.matrix, "Rows: reviewed. Columns: the model. A cell opens its cases."
        )
        past = column(self.curve, self._busy, row(None, self.again, None), self.history, grow=self.curve)
        past.setStretchFactor(self.curve, 3)
        past.setStretchFactor(self.history, 2)
        pages: dict[str, QWidget] = {
            "History": frame(past),
            "By label": self.by_label,
            "Confusions": self.confusions,
            "Confidence": self.confidence,
        }
        for name, page in pages.items():
            self.addTab(frame(column(page, margins=(0, 10, 0, 0))), name)
        self.question = configured(QComboBox(), accessibleName="What is scored", minimumWidth=140)
        self.which = label(look="muted")
        self.setCornerWidget(frame(row(self.which, self.question, margins=(0, 0, 0, 3))))
        self.history.chosen.connect(guarded(self._choose))
        self.labels.chosen.connect(self.by_label.show_errors)
        self.matrix.chosen.connect(self.confusions.show_cases)
        self.question.activated.connect(self._show_question)
        self.currentChanged.connect(self._arrange_corner)

    def show_history(self, history: list[Training], active: str) -> None:
        """The chosen one stays chosen, as after mending one of its cases, unless there is a newer one."""
        is_same = list(self._trainings) == [each.id for each in history]
        self._trainings = {each.id: each for each in history}
        chosen = self.training.id if is_same and self.training else history[0].id
        self.history.show_history(history, active, chosen)

    def _choose(self, model: str) -> None:
        revisions = self._session.project.editions.revisions()
        if not self.training or (model, revisions) != (self.training.id, self._revisions):
            self._revisions = revisions
            self.training, self._details = self._trainings[model], details_of(self._session.project, model)
            asked = self.question.currentText()
            self.question.clear()
            self.question.addItems([each.title for each in self._details.questions])
            self.question.setCurrentText(asked)
            self.which.setText(when(self.training.time))
            self.confidence.show_details(self._details, self._excuse())
            self._show_question()
            self._arrange_corner()
            self._show_curve()

    def _excuse(self) -> str:
        return _FOREIGN if self.training and self.training.origin == "imported" else _NO_SCORE

    def _arrange_corner(self) -> None:
        self.which.setVisible(self.currentIndex() > 0)
        self.question.setVisible(self.currentIndex() in (1, 2) and self.question.count() > 1)
        for index in range(1, self.count()):
            self.setTabEnabled(index, bool(self._details.questions) and (index < 3 or not self._is_judged()))

    def _is_judged(self) -> bool:
        """Such a model has no calibrated confidences, and its cases open on the layer that is shown."""
        return self.training is not None and self.training.layer in judged_layers()

    def _show_question(self) -> None:
        questions = self._details.questions
        question = questions[self.question.currentIndex()] if questions else None
        self.labels.show_question(question)
        show_confusions(self.matrix, question)
        for errors in (self.by_label, self.confusions):
            errors.show_question(
                self.training.layer if self.training and not self._is_judged() else "", question
            )

    def _show_curve(self) -> None:
        """It takes several retrainings, so only the latest model's is measured unasked."""
        if not (training := self.training):
            return
        lacks = bool(training.held_back and not self._details.curve)
        is_latest = training.id == next(iter(self._trainings))
        if lacks and is_latest and self._measuring != training.id and training.id not in self._failures:
            self._measure(training)
        is_busy = self._measuring == training.id
        show_curve(
            self.curve,
            self._details,
            yardstick(training.layer),
            self._failures.get(training.id, _UNMEASURED if lacks else self._excuse()),
        )
        self._busy.setVisible(is_busy)
        self.again.setVisible(lacks and not is_busy)

    def _measure_again(self) -> None:
        if self.training:
            self._failures.pop(self.training.id, None)
            self._measure(self.training)
            self._show_curve()

    def _measure(self, training: Training) -> None:
        self._measuring = training.id
        request = self._session.call(
            "training:measure_curve", layer=training.layer, lang=training.lang, model=training.id
        )
        self._errands.put(
            self, Errand(request, None, lambda _: self._stop(""), self._stop, self.meter.report)
        )

    def _stop(self, failure: str) -> None:
        self._errands.cancel(self)
        model, self._measuring = self._measuring, ""
        self._failures[model] = failure
        if self.training and self.training.id == model:
            self._details = details_of(self._session.project, model)
            self._show_curve()
