"""Has a worker retrain: when asked, and unasked as corrections gather."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.core.items import now
from annotator.gui.errands import Errand, Errands
from annotator.gui.session import Session
from annotator.gui.widgets import guarded
from annotator.store.models import Training, decisions_since, trainings

_FEWEST_DECISIONS, _GROWTH, _MOST_DECISIONS = 40, 0.2, 500
"""Decisions between two retrainings: a share of the number of sentences learnt, within bounds."""
_LOOKS_AFTER = 4_000
_SWITCH = "retrains in the background"


class Subject(NamedTuple):
    layer: str
    lang: str


class Trainer(QObject):
    changed = Signal()
    progressed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self.errands = session, Errands(self)
        self.jobs: dict[Subject, bool] = {}
        """Each with whether someone asked for it."""
        self.progress: dict[Subject, tuple[str, float]] = {}
        self.remarks: dict[Subject, str] = {}
        """Why the latest attempt came to nothing."""
        self.latest: Subject | None = None
        """What was last worked on."""
        self._tried: dict[Subject, str] = {}
        self._worked_on: set[Subject] = set()
        self.timer = QTimer(self, singleShot=True, interval=_LOOKS_AFTER)
        self.timer.timeout.connect(guarded(self._start_if_due))

    @classmethod
    def of(cls, session: Session) -> "Trainer":
        return session.findChild(cls) or cls(session)

    @property
    def is_automatic(self) -> bool:
        return self._session.project.recall(_SWITCH, bool) is not False

    def set_automatic(self, is_on: bool) -> None:
        self._session.project.remember(_SWITCH, is_on)
        for subject in [each for each, is_asked in self.jobs.items() if not (is_asked or is_on)]:
            self.cancel(subject)

    def start(self, subject: Subject, *, is_asked: bool = True) -> None:
        if subject in self.jobs:
            return
        self.jobs[subject], self._tried[subject] = is_asked, now()
        self.remarks.pop(subject, None)
        request = self._session.call(
            "training:train" if is_asked else "training:train_unasked", **subject._asdict()
        )
        done, failed, report = (partial(each, subject) for each in (self._done, self._failed, self._report))
        self.errands.put(subject, Errand(request, list[Training], done, failed, report))
        self.changed.emit()

    def cancel(self, subject: Subject) -> None:
        if subject in self.jobs:
            self.errands.cancel(subject)
            # It may have been stored in the moment before it was stopped.
            latest = trainings(self._session.project, *subject, most=1)
            if not (stored := [each for each in latest if each.time >= self._tried[subject]]):
                self.remarks[subject] = "Cancelled. The model in use is unchanged."
            self._done(subject, stored)

    def _report(self, subject: Subject, message: str, share: float) -> None:
        self.progress[subject] = message, share
        self.progressed.emit()

    def _done(self, subject: Subject, reports: list[Training]) -> None:
        is_asked = self.jobs.pop(subject)
        for report in reports:
            if report.adopted:
                self._session.outdated.emit()
            if is_asked or report.adopted:
                self._session.said.emit(report.summary())
        self.changed.emit()

    def _failed(self, subject: Subject, message: str) -> None:
        self.remarks[subject] = message
        if self.jobs.pop(subject):
            self._session.said.emit(message)
        self.changed.emit()

    def note_decision(self, subject: Subject) -> None:
        self._worked_on.add(subject)
        self.latest = subject
        if not self.timer.isActive():
            self.timer.start()

    def _start_if_due(self) -> None:
        project = self._session.project
        if self._session.is_locked or not self.is_automatic:
            return
        while self._worked_on:
            subject = self._worked_on.pop()
            last = next(iter(trainings(project, *subject, most=1)), None)
            since = max(self._tried.get(subject, ""), last.time if last else "")
            due = min(max(_FEWEST_DECISIONS, _GROWTH * last.sentences if last else 0), _MOST_DECISIONS)
            if decisions_since(project, *subject, since, _MOST_DECISIONS) >= due:
                self.start(subject, is_asked=False)
