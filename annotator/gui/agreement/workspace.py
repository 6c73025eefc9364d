"""Choosing what to compare, having a worker measure it, and exporting the report."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QTabBar

from annotator.analysis.agreement.report import Agreement, listed
from annotator.core.people import GOLD, PROJECT_MODEL, STARTER_MODEL
from annotator.core.schema import builtin_layers
from annotator.core.wording import counted
from annotator.gui.actions import Actions
from annotator.gui.agreement.view import ComparisonView
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.choosing import save_as
from annotator.gui.feed import Feed
from annotator.gui.hints import Hints
from annotator.gui.notice import Notice
from annotator.gui.session import Session
from annotator.gui.tabs import page_bar
from annotator.gui.widgets import (
    Elided,
    Meter,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    literal,
    row,
    tip,
)
from annotator.gui.worker import Job, Worker
from annotator.gui.workspaces import Workspace
from annotator.jobs import messages
from annotator.store.models import active_model
from annotator.store.versions import reviewers_by_layer

_LONGEST_NAMES = 36


class Page(Workspace):
    def __init__(self, session: Session, feed: Feed, actions: Actions, annotate: AnnotateWorkspace) -> None:
        super().__init__(session, feed, actions, annotate)
        self.worker = Worker(self)
        self.report: Agreement | None = None
        self._first_layer = annotate.editor.layer.name
        self._measured: object = None
        self._asked_for: object = None
        self._offered: list[str] = []
        self._reviewers: list[str] = []
        self._choices: dict[str, bool] = {}
        """Who has been ticked or unticked. Anyone else takes part if they are a person."""
        self.layer = configured(QComboBox(), accessibleName="Layer", minimumWidth=140)
        self.people = configured(button("", look="menu"), accessibleName="Who is compared", menu=QMenu(self))
        self.scope = Elided("muted")
        self.exports = {
            suffix: button(f"Save as {suffix[1:].upper()}…", partial(self._export, suffix), "quiet")
            for suffix in (".html", ".csv")
        }
        self.parts = configured(QTabBar(drawBase=False, expanding=False), accessibleName="What is compared")
        self.view, self.meter = ComparisonView(session), Meter()
        self.meter.setFixedWidth(220)
        self.cancel, self.again = (
            button("Cancel", self._cancel, "quiet"),
            button("Measure", self._measure_again, "primary"),
        )
        self._busy = frame(row(self.meter, self.cancel))
        self._notice = Notice("", "", self.again)
        self.message = self._notice.message
        choices = self.layer, label("between"), self.people, self.scope
        heading = page_bar(*choices, self._busy, *self.exports.values(), grow=self.scope)
        layout = column(
            self.parts, self._notice, self.view, margins=(18, 12, 18, 10), spacing=10, grow=self.view
        )
        layout.setStretchFactor(self._notice, 1)
        body = frame(layout, "paper")
        self.setLayout(column(heading, body, spacing=0, grow=body))
        self.setFocusProxy(self.layer)
        self._say("")
        self.layer.activated.connect(lambda: guarded(self.measure)())
        self.people.menu().aboutToShow.connect(self._list_people)
        self.parts.currentChanged.connect(self._show_part)
        session.reloaded.connect(lambda: guarded(self.measure)() if self.isVisible() else None)

    def showEvent(self, event: QShowEvent) -> None:
        guarded(self.measure)()

    def hints(self) -> Hints:
        return (("adjudicate", "settle the differences"),)

    def _compared(self) -> list[str]:
        return [
            name
            for name in self._offered
            if self._choices.get(name, name in self._reviewers and name != GOLD)
        ]

    def _list_people(self) -> None:
        menu, compared = self.people.menu(), self._compared()
        menu.clear()
        for name in self._offered:
            if name == STARTER_MODEL:
                menu.addSeparator()
            action = configured(menu.addAction(literal(name)), checkable=True, checked=name in compared)
            action.triggered.connect(partial(guarded(self._choose), name, name not in compared))

    def _choose(self, name: str, takes_part: bool, *_: object) -> None:
        self._choices[name] = takes_part
        self.measure()

    def _offer_choices(self) -> list[str]:
        """Returns the retrained models in use."""
        project = self.session.project
        reviewers = reviewers_by_layer(project)
        titles = {name: layer.title for name, layer in project.layers().items()}
        titles |= {name: name.capitalize() for name in reviewers if name not in titles}
        layer = self.layer.currentData()
        if layer not in titles:  # At first the layer in use, unless only another has something to compare.
            layer = max([self._first_layer, *titles], key=lambda name: min(2, len(reviewers.get(name, ()))))
        self.layer.clear()
        for name, title in titles.items():
            self.layer.addItem(title, name)
        self.layer.setCurrentIndex(self.layer.findData(layer))
        languages = sorted({entry.lang for entry in self.session.entries.values()})
        retrained = [active_model(project, layer, lang) for lang in languages]
        self._reviewers = reviewers.get(layer, [])
        self._offered = sorted(self._reviewers, key=lambda name: name == GOLD)
        self._offered += [STARTER_MODEL] * (layer in builtin_layers()) + [PROJECT_MODEL] * any(retrained)
        return retrained

    def measure(self) -> None:
        retrained, project = self._offer_choices(), self.session.project
        layer, people = self.layer.currentData(), self._compared()
        names = listed(people) if people else "nobody"
        self.people.setText(
            literal(names if len(names) <= _LONGEST_NAMES else counted(len(people), "annotator"))
        )
        self.people.setToolTip(tip(names))
        # Coming back from a case, everything stays as it was left unless something has changed.
        if (state := (layer, people, retrained, project.history.edition())) == self._measured:
            return
        self._measured = state
        if self.worker.is_busy:
            self.worker.stop()
        if len(people) < 2:
            self._say(self._too_few(layer))
            return
        if (layer, people) != self._asked_for:
            self._say("")
        self._asked_for = layer, people
        self._set_busy(True)
        self.meter.report("Comparing", 0)
        self.worker.ask(
            self._request("measure_agreement"),
            Agreement,
            self._show,
            lambda failure: self._fail(failure.message),
            self.meter.report,
        )

    def _request(self, job: str, **more: str) -> messages.Call:
        layer, people = self.layer.currentData(), self._compared()
        return self.session.call(f"comparing:{job}", layer=layer, annotators=people, **more)

    def _too_few(self, layer: str) -> str:
        if len(self._reviewers) > 1:
            return "Agreement takes two. Choose at least two names above."
        who = f"only {self._reviewers[0]} has" if self._reviewers else "nobody has"
        model = " Or let a model stand in: choose it above." if self._reviewers and self._offered[1:] else ""
        return (
            f"Agreement takes two people, and so far {who} reviewed {layer}. Switch who is annotating at the "
            f"top right and review the same text again, or bring in a colleague's work.{model}"
        )

    def _set_busy(self, is_busy: bool) -> None:
        self._busy.setVisible(is_busy)
        for export in self.exports.values():
            export.setVisible(not is_busy)
            export.setEnabled(self.report is not None)

    def _cancel(self) -> None:
        self.worker.stop()
        self._fail("Measuring was cancelled.")

    def _fail(self, message: str) -> None:
        self._say(message)
        self._notice.title.setText("Not measured")
        self.again.show()

    def _measure_again(self) -> None:
        self._measured = None
        self.measure()

    def _say(self, message: str, report: Agreement | None = None) -> None:
        self.report = report
        self._notice.say("Nothing to compare yet", message)
        self._notice.setVisible(bool(message))
        self.scope.setText(report.extent if report else "")
        self.view.setVisible(report is not None)
        self.parts.setVisible(report is not None and len(report.comparisons) > 1)
        self.again.hide()
        self._set_busy(False)

    def _show(self, report: Agreement) -> None:
        if not report.comparisons:
            self._say(report.verdict())
            return
        chosen, self.report = self.parts.tabText(self.parts.currentIndex()), None
        while self.parts.count():
            self.parts.removeTab(0)
        titles = [literal(comparison.title) for comparison in report.comparisons]
        for title in titles:
            self.parts.addTab(title)
        self.parts.setCurrentIndex(titles.index(chosen) if chosen in titles else 0)
        self._say("", report)
        self._show_part()

    def _show_part(self) -> None:
        if self.report:
            self.view.show_comparison(self.report, self.report.comparisons[self.parts.currentIndex()])

    def _export(self, suffix: str) -> None:
        layer = "".join(filter(str.isalnum, self.layer.currentData()))

        def write(path: Path) -> None:
            saved = partial(self.session.said.emit, f"Saved the report as {path}.")
            Job(
                self,
                "Writing the report",
                self._request("save_agreement", path=str(path)),
                None,
                lambda _: saved(),
            )

        save_as(self, "Save the report", self.session.beside_project(f"{layer}-agreement{suffix}"), write)
