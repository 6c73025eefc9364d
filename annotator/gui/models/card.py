"""The model in use for one layer and language, with what can be done about it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted, when
from annotator.gui.choosing import choose_file, save_as
from annotator.gui.session import Session
from annotator.gui.trainer import Subject, Trainer
from annotator.gui.widgets import Elided, Meter, button, column, label, row
from annotator.gui.worker import Job
from annotator.store.assessments import PAIRS, SCALE
from annotator.store.models import MODEL_SUFFIX, Training, activate, has_starter, yardstick
from annotator.store.verdicts import judged_layers

_ROUGH = 30


def title(subject: Subject, session: Session) -> str:
    layer = session.definitions.get(subject.layer) or judged_layers().get(subject.layer)
    return f"{layer.title if layer else subject.layer}, {LANGUAGES[subject.lang]}"


def _account(last: Training) -> str:
    by = yardstick(last.layer)
    if last.origin == "imported":
        return f"Imported. It learnt from {counted(last.sentences, by.unit)} of another project."
    if not last.held_back:
        return f"Learnt from {counted(last.sentences, by.unit)}: too few to hold any back for a score."
    held_back = counted(last.held_back, f"held-back {by.unit}")
    return (
        f"{by.measure} before and after the latest retraining, on {held_back} of {last.sentences:,} reviewed."
        + (" It did worse, so it was not put to use." if last.is_worse else "")
        + (" So few give only a rough figure." if last.held_back < _ROUGH else "")
    )


class ModelCard(QFrame):
    imported = Signal(object)
    """With the Subject of the file, which need not be the one shown."""

    def __init__(self, session: Session, subject: Subject) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._session, self._trainer, self.subject = session, Trainer.of(session), subject
        self.worker = self._trainer.errands.worker
        self._used: Training | None = None
        self.retrain = button("Retrain", lambda: self._trainer.start(self.subject), "primary")
        self.cancel = button("Cancel", lambda: self._trainer.cancel(self.subject))
        self.starter = button("Use the starter model", lambda: self.use(""), "quiet")
        self.export = button("Export…", self._choose_export, "quiet")
        self.import_ = button("Import…", self._choose_import, "quiet")
        self.title, self.in_use, self.meter = Elided("strong"), Elided("muted"), Meter()
        self.score, self.remark = label(look="figure"), label(wrap=True)
        names = column(self.title, self.in_use, spacing=0)
        buttons = self.starter, self.import_, self.export, 4, self.retrain, self.cancel
        outcome = row(self.score, self.remark, self.meter, spacing=18, grow=self.remark)
        outcome.setStretchFactor(self.meter, 1)
        outcome.addStrut(42)  # As high with a score as without.
        self.setLayout(column(row(names, *buttons, spacing=2, grow=names), outcome, margins=(16, 12, 14, 10)))
        self._trainer.progressed.connect(self._report)

    def _report(self) -> None:
        if self.subject in self._trainer.jobs:
            self.meter.report(*self._trainer.progress[self.subject])

    def refresh(self, subject: Subject, history: list[Training], active: str) -> None:
        is_busy, last = subject in self._trainer.jobs, history[0] if history else None
        self.subject, self._used = subject, next((each for each in history if each.id == active), None)
        self._report()
        used = self._used
        verb = "imported" if used and used.origin == "imported" else "retrained"
        self.title.setText(title(subject, self._session))
        starts, by = has_starter(subject.layer), yardstick(subject.layer)
        untrained = "In use: the starter model" if starts else "No model yet, so nothing is suggested"
        self.in_use.setText(f"In use: {verb} {when(used.time)}" if used else untrained)
        self.starter.setText("Use the starter model" if starts else "Use no model")
        for widget, is_shown in (
            (self.retrain, not is_busy),
            (self.cancel, is_busy),
            (self.meter, is_busy),
            (self.remark, not is_busy),
            (self.starter, used is not None),
            (self.export, used is not None),
            (self.score, bool(last and last.held_back and not is_busy)),
        ):
            widget.setVisible(is_shown)
        self.score.setText(f"{by.shown(last.before)}  →  {by.shown(last.after)}" if last else "")
        project = self._session.project
        people = project.annotators(*subject)
        if subject.layer == SCALE:
            people = sorted({*people, *project.annotators(PAIRS, subject.lang)}, key=str.casefold)
        self.retrain.setEnabled(bool(people))
        ready = (
            f"Ready to learn from the work of {', '.join(people)}."
            if people
            else f"Nothing is reviewed yet. Review some {LANGUAGES[subject.lang]} {by.unit}s, then retrain."
        )
        self.remark.setText(self._trainer.remarks.get(subject) or (_account(last) if last else ready))

    def use(self, model: str) -> None:
        activate(self._session.project, *self.subject, model)
        self._trainer.remarks.pop(self.subject, None)
        self._session.reload()

    def _choose_export(self) -> None:
        subject = self.subject

        def write(path: Path) -> None:
            request = self._session.call("model_files:export_model", path=str(path), **subject._asdict())
            Job(
                self,
                "Exporting the model",
                request,
                Training,
                lambda _: self._session.said.emit(f"Wrote {path}."),
            )

        proposal = self._session.beside_project(f"{subject.layer}-{subject.lang}{MODEL_SUFFIX}")
        save_as(self, "Export the model in use", proposal, write)

    def _choose_import(self) -> None:
        def done(training: Training) -> None:
            self._session.reload()
            self._session.said.emit(training.summary())
            self.imported.emit(Subject(training.layer, training.lang))

        def read(path: Path) -> None:
            Job(
                self,
                "Importing the model",
                self._session.call("model_files:import_model", path=str(path)),
                Training,
                done,
            )

        choose_file(self, "Import a model", f"Models (*{MODEL_SUFFIX})", read)
