"""What comes of everyone's judgements: scores, agreement, a retrained model, and experiments."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from annotator.analysis.readability.reports import Assessment, PairFindings, PairPlan
from annotator.analysis.readability.tables import (
    Table,
    assessment_tables,
    experiment_tables,
    experiment_title,
)
from annotator.core.languages import LANGUAGES
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.experiments.intervals import IntervalChart, Mark
from annotator.gui.fields import captioned, choice_field, number_field
from annotator.gui.notice import Notice
from annotator.gui.readability.base import Inquiry, Part, export_by_job
from annotator.gui.readability.grid import Column, Grid
from annotator.gui.session import Session
from annotator.gui.tables import figure_table
from annotator.gui.trainer import Subject, Trainer
from annotator.gui.widgets import Elided, button, column, configured, frame, label, row
from annotator.gui.workspaces import Handlers
from annotator.learning.experiments.plans import LARGEST_SEED, MOST_FOLDS
from annotator.store.assessments import SCALE

_COLUMNS = (
    Column("Text", attrgetter("name"), str, 190),
    Column(
        "Score",
        attrgetter("score"),
        "{:.0f}".format,
        hint="What fits all judgements best, from 0 (easy) to 100",
    ),
    Column("Placed", attrgetter("placements"), hint="By so many people"),
    Column("Pairs", attrgetter("comparisons"), hint="Compared so many times"),
    *(
        Column(
            side.title(),
            attrgetter(side),
            "{:.0%}".format,
            hint=f"The share of its pairs in which it is {side}",
        )
        for side in ("easier", "harder")
    ),
    Column("   Comments", lambda text: " · ".join(text.notes), "   {}".format, 160),
)
_UNJUDGED = (
    "Place texts under Scale, or compare them under Pairs. Their scores and people's agreement show here."
)
_METHOD = (
    "A support vector machine learns from people's judgements which of two texts is the easier, with and "
    "without the features of coreference and roles. Split by text, it is tested on unseen texts."
)
_LAST = "readability:experiment"


def _area() -> QScrollArea:
    area = configured(QScrollArea(widgetResizable=True), accessibleName="Results")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def _fill(area: QScrollArea, above: list[QWidget], tables: list[Table], notes: list[str]) -> None:
    titled = (column(label(each.title, "strong"), figure_table(*each), spacing=0) for each in tables)
    remarks = label("\n".join(notes), "muted", wrap=True)
    area.setWidget(frame(column(*above, *titled, remarks, None, margins=(0, 0, 12, 12), spacing=10), "paper"))


class JudgementsPage(Part):
    def __init__(
        self, session: Session, commands: Actions, inquiry: Inquiry, opens: Callable[[str], None]
    ) -> None:
        super().__init__(session, commands)
        self._inquiry, self._opens, self._trainer = inquiry, opens, Trainer.of(session)
        self.found: Assessment | None = None
        self._edition: object = None
        self.grid, self.summary, self._area = (
            Grid("Judged texts"),
            Elided("muted"),
            configured(_area(), fixedWidth=440),
        )
        self.grid.horizontalHeader().setStretchLastSection(True)
        self.export = button(
            "Save as CSV…",
            partial(
                export_by_job,
                self,
                session,
                "Save the judged scores",
                "judgements.csv",
                "assessing:export_judgements",
            ),
            "quiet",
        )
        self.retrain = button("Retrain the score", self._retrain, "primary")
        heading = row(self.summary, self.export, self.retrain, spacing=6, grow=self.summary)
        body = row(self.grid, self._area, spacing=20, grow=self.grid)
        self._judged = frame(column(heading, body, margins=(18, 12, 12, 0), spacing=10, grow=body))
        self._unjudged = Notice("No judgements yet", _UNJUDGED)
        self._unjudged.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # For the keys that turn the page.
        self.setLayout(column(self._judged, self._unjudged))
        self.take_keys(self.grid, self._area, self._unjudged)
        self.grid.doubleClicked.connect(self._open)
        self._trainer.changed.connect(self._show_training)
        self._show(None, None)

    def refresh(self) -> None:
        if (edition := self.session.project.history.edition()) != self._edition:
            request = self.session.call("assessing:assess_readability")
            self._inquiry.ask(
                request, edition, Assessment, partial(self._show, edition), self.summary.setText
            )

    def _show(self, edition: object, found: Assessment | None) -> None:
        self.found, self._edition, texts = found, edition, found.texts if found else []
        self.grid.show_rows(_COLUMNS if texts else (), texts)
        people = ", ".join(each.name for each in found.assessors) if found else ""
        self.summary.setText(f"{counted(len(texts), 'text')} judged by {people}." if texts else "")
        self._arrange(is_empty=bool(found and not texts))
        notes = ["Agreement takes two people on the same texts; the last two figures take both tools."]
        _fill(self._area, [], assessment_tables(found) if found and texts else [], notes if texts else [])
        self.export.setEnabled(bool(texts))
        self._show_training()

    def _arrange(self, *, is_empty: bool) -> None:
        had_keys = self.hasFocus()
        self._unjudged.setVisible(is_empty)
        self.setFocusProxy(self._unjudged if is_empty else self.grid)
        self._judged.setVisible(not is_empty)
        if had_keys:
            self.setFocus()

    def _show_training(self) -> None:
        is_busy = any(subject.layer == SCALE for subject in self._trainer.jobs)
        self.retrain.setText("Cancel retraining" if is_busy else "Retrain the score")
        self.retrain.setEnabled(is_busy or bool(self.found and self.found.texts))

    def _retrain(self) -> None:
        busy, entries = [each for each in self._trainer.jobs if each.layer == SCALE], self.session.entries
        for subject in busy:
            self._trainer.cancel(subject)
        if self.found and not busy:
            for lang in sorted({entries[text.uid].lang for text in self.found.texts if text.uid in entries}):
                self._trainer.start(Subject(SCALE, lang))
                self._trainer.latest = Subject(SCALE, lang)
            self.session.said.emit("Retraining the score. Models shows its progress and its history.")

    def _open(self) -> None:
        if self.grid.chosen:
            self._opens(self.grid.chosen)

    def handlers(self) -> Handlers:
        return {"open_scored": self._open, "sort_column": self.grid.sort_by_current}


class ExperimentsPage(Part):
    def __init__(self, session: Session, commands: Actions) -> None:
        super().__init__(session, commands)
        self.found: PairFindings | None = None
        self.inquiry, self._area, usual = Inquiry(), _area(), PairPlan()
        self.choices = {
            "task": choice_field("Task", {"binary": "Binary", "five-way": "Five-way"}),
            "split": choice_field("Split", {"text": "By text", "pair": "By pair (flatters)"}),
            "search": choice_field(
                "Genetic search",
                {"none": "None", "groups": "Over groups", "features": "Over single features"},
            ),
            "lang": choice_field("Language", {"": "Most judged", **LANGUAGES}),
        }
        self.folds, self.seed = (
            number_field("Folds", 2, MOST_FOLDS, usual.folds),
            number_field("Seed", 0, LARGEST_SEED, usual.seed),
        )
        self.automatic, self.start = QCheckBox("Layers as predicted"), button("Run", self._run, "primary")
        self.automatic.setToolTip("Leave out people's corrections of coreference and roles.")
        fields = map(captioned, (*self.choices.values(), self.folds, self.seed))
        rest = column(None, row(self.automatic, 6, self.start, self.inquiry))
        self.setLayout(
            column(
                row(*fields, 4, rest, None), self._area, margins=(18, 12, 12, 0), spacing=16, grow=self._area
            )
        )
        self.take_keys(self.start, self._area)

    def refresh(self) -> None:
        if self._area.widget() is None:
            if found := self.session.project.recall(_LAST, PairFindings):
                self._show(found)
            else:
                self._say(_METHOD, "No experiments yet")

    def _say(self, message: str, title: str = "No result") -> None:
        self._area.setWidget(frame(column(Notice(title, message)), "paper"))

    def _run(self) -> None:
        plan = {name: field.currentData() for name, field in self.choices.items()}
        plan |= {
            "folds": self.folds.value(),
            "seed": self.seed.value(),
            "is_automatic": self.automatic.isChecked(),
        }
        self.inquiry.ask(
            self.session.call("pair_experiments:run_pair_experiment", plan=plan),
            self.session.project.history.edition(),
            PairFindings,
            self._keep,
            self._say,
        )

    def _keep(self, found: PairFindings) -> None:
        self._show(found)
        self.session.project.remember(_LAST, msgspec.to_builtins(found))

    def _show(self, found: PairFindings) -> None:
        self.found = found
        marks = [
            Mark(each.setup, each.accuracy, each.low, each.high, "blue" if number else "grey", number == 1)
            for number, each in enumerate(found.outcomes)
        ]
        above = [label(experiment_title(found), "quote", wrap=True), IntervalChart("Accuracy", marks)]
        _fill(self._area, above, experiment_tables(found), found.notes)
