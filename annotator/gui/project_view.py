"""An open project: the top bar, the workspaces under it, and taking in texts."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabBar, QWidget

from annotator.core.documents import Document
from annotator.core.items import Place, new_id
from annotator.core.people import GOLD, person_name
from annotator.gui.actions import SPECS, Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.feed import Feed
from annotator.gui.session import Session
from annotator.gui.settings import Settings
from annotator.gui.tabs import show_tab
from annotator.gui.teamwork import Teamwork
from annotator.gui.widgets import (
    ask_for_text,
    button,
    column,
    configured,
    frame,
    guarded,
    label,
    literal,
    row,
)
from annotator.gui.worker import Worker
from annotator.gui.workspaces import Workspace, workspace_class
from annotator.jobs.intake import import_documents
from annotator.store import rewrites
from annotator.store.importing import Imported
from annotator.store.project import Project

if TYPE_CHECKING:
    from annotator.gui.adjudicate.workspace import AdjudicateWorkspace
    from annotator.gui.simplify.workspace import SimplifyWorkspace

WORKSPACES = (
    "annotate",
    "simplify",
    "agreement",
    "models",
    "adjudicate",
    "readability",
    "sentiment",
    "search",
)
_WHEN_BLIND = ("annotate", "simplify", "readability", "search")


class ProjectView(QWidget):
    handlers_changed = Signal()

    def __init__(self, project: Project, worker: Worker, actions: Actions, settings: Settings) -> None:
        super().__init__()
        self._actions, self._settings = actions, settings
        self.session = session = Session(self, project, settings.annotator)
        self.feed = Feed(session, worker)
        self.annotate = AnnotateWorkspace(session, self.feed, actions, settings)
        self.pages: dict[str, QWidget] = {"annotate": self.annotate}
        self.adjudicate: AdjudicateWorkspace | None = None
        self.simplify: SimplifyWorkspace | None = None
        self._adjudicator = session.annotator
        """Who is at the keyboard while the gold is being edited."""
        self.team = team = Teamwork(
            self, session, lambda: [each.uid for each in self.annotate.documents.selected()]
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self.annotate)
        self.tabs = configured(
            QTabBar(drawBase=False, usesScrollButtons=False),
            accessibleName="Workspace",
            focusPolicy=Qt.FocusPolicy.TabFocus,
        )
        for name in WORKSPACES:
            self.tabs.addTab(name.title())
        title = label(
            self.fontMetrics().elidedText(project.path.stem, Qt.TextElideMode.ElideRight, 220), "strong"
        )
        title.setMinimumWidth(40)
        self.person, people = button("", look="menu"), QMenu(self)
        self.person.setAccessibleName("Who is annotating")
        self.person.setMenu(people)
        buttons = (
            button("Add texts…", actions["import"].trigger, "quiet"),
            button("Export…", actions["export"].trigger, "quiet"),
        )
        sides = (
            frame(row(title, team.guidelines, team.clashes, None)),
            frame(row(None, *buttons, team.blind, self.person, spacing=4)),
        )
        bar = row(sides[0], self.tabs, sides[1], margins=(14, 3, 12, 0))
        for side in sides:
            bar.setStretchFactor(side, 1)
        self.setLayout(column(frame(bar, "bar"), self._stack, spacing=0, grow=self._stack))
        people.aboutToShow.connect(lambda: guarded(self._list_people)(people))
        self.tabs.currentChanged.connect(lambda index: self._show_page(WORKSPACES[index]))
        session.going_to.connect(self._go_to)
        session.sheet_changed.connect(self.handlers_changed)
        self.annotate.layer_changed.connect(self.handlers_changed)
        session.reloaded.connect(self._show_person)
        self._show_person()
        team.refresh()

    def begin(self) -> None:
        """Once the page is in the window."""
        self.annotate.bookmarks.resume()
        if self.annotate.editor.layer.name not in self.session.layers:
            self.annotate.use_layer(self.session.layers[0])
        self.annotate.canvas.setFocus()
        QTimer.singleShot(0, self, guarded(self.team.greet))

    @property
    def undoer(self) -> str:
        """Whose steps Undo takes back."""
        return GOLD if self._stack.currentWidget() is self.adjudicate else self.session.annotator

    def _edit_gold(self, uid: str, layer: str, place: Place) -> None:
        self.session.switch_annotator(GOLD)
        self.session.go_to(uid, layer, place)

    def _go_to(self, layer: str, place: Place) -> None:
        is_rewrite = layer in (rewrites.DECISIONS, rewrites.RATINGS) and self.session.annotator != GOLD
        self._switch_to("simplify" if is_rewrite else "annotate")
        if is_rewrite and self.simplify:
            self.simplify.go_to(layer, place)

    def _switch_to(self, name: str) -> None:
        self.tabs.setCurrentIndex(WORKSPACES.index(name))

    def _show_page(self, name: str) -> None:
        self.session.leaving.emit()
        if name != "annotate" and self.session.annotator == GOLD:
            self.session.switch_annotator(self._adjudicator)
        if name == "adjudicate" and not self.adjudicate:
            from annotator.gui.adjudicate.workspace import AdjudicateWorkspace

            self.adjudicate = AdjudicateWorkspace(
                self.session, self._actions, self.annotate.editor.layer.name
            )
            self.adjudicate.wants_editor.connect(self._edit_gold)
            self.pages[name] = self.adjudicate
            self._stack.addWidget(self.adjudicate)
        if name == "simplify" and not self.simplify:
            from annotator.gui.simplify.workspace import SimplifyWorkspace

            self.pages[name] = self.simplify = SimplifyWorkspace(
                self.session, self.feed, self._actions, self.annotate
            )
            self.simplify.page_changed.connect(self.handlers_changed)
            self._stack.addWidget(self.simplify)
        if name in WORKSPACES[5:] and name not in self.pages:
            page = workspace_class(name)(self.session, self.feed, self._actions, self.annotate)
            page.handlers_changed.connect(self.handlers_changed)
            self.pages[name] = page
            self._stack.addWidget(page)
        if name not in self.pages:  # Made when first wanted, to keep the start short.
            from annotator.gui.agreement import AgreementWorkspace
            from annotator.gui.models import ModelsWorkspace

            session, layer = self.session, self.annotate.editor.layer.name
            self.pages[name] = (
                AgreementWorkspace(session, layer) if name == "agreement" else ModelsWorkspace(session)
            )
            self._stack.addWidget(self.pages[name])
        self._stack.setCurrentWidget(self.pages[name])
        if name == "annotate":
            self.annotate.canvas.setFocus()
        elif name not in ("agreement", "models"):
            self.pages[name].setFocus()
        self.handlers_changed.emit()

    def handlers(self) -> dict[str, Callable[[], object]]:
        page, is_blind = self._stack.currentWidget(), self.session.is_blind
        own = self.annotate.handlers() if page is self.annotate else {}
        if self.adjudicate and page is self.adjudicate:
            own = self.adjudicate.handlers()
        elif self.simplify and page is self.simplify:
            own = self.simplify.handlers()
        elif isinstance(page, Workspace):
            own = page.handlers()
        return {
            "undo": self.session.undo,
            "redo": self.session.redo,
            "export": self._export,
            **({} if is_blind else {"annotator": self._ask_name}),
            **{name: partial(self._switch_to, name) for name in (_WHEN_BLIND if is_blind else WORKSPACES)},
            **{name: partial(self._call, spec.calls) for name, spec in SPECS.items() if spec.calls},
            **self.team.handlers(),
            **own,
        }

    def _call(self, function: str) -> None:
        module, name = function.split(":")
        getattr(import_module(f"annotator.gui.{module}"), name)(self)

    def show_workspace(self, name: str) -> QWidget:
        self._switch_to(name)
        return self.pages[name]

    def _export(self) -> None:
        from annotator.gui.exporting import ExportDialog

        self.session.leaving.emit()
        ExportDialog(self, self.session, self.annotate.editor.layer.name).open()

    def _list_people(self, menu: QMenu) -> None:
        menu.clear()
        for name in sorted({self.session.annotator, *self.session.project.annotators()}, key=str.casefold):
            action = menu.addAction(literal(name), guarded(partial(self._switch_person, name)))
            action.setCheckable(True)
            action.setChecked(name == self.session.annotator)
        menu.addSeparator()
        menu.addAction("Someone else…", self._ask_name)

    def _ask_name(self) -> None:
        ask_for_text(
            self,
            "Who is annotating?",
            "Decisions are recorded under the name",
            self.session.annotator,
            self._switch_person,
        )

    def _switch_person(self, name: str) -> None:
        name, earlier = self.session.project.spelling_of(name), self.session.annotator
        if name != GOLD:
            self._adjudicator = name = person_name(name)
            if not self.session.assignment:
                self._settings.annotator = name
                self._settings.save()
        self.session.switch_annotator(name)
        if earlier != name:
            self.session.said.emit(f"Now annotating as {name}. What {earlier} decided stays under that name.")

    def _show_person(self) -> None:
        name = self.person.fontMetrics().elidedText(self.session.annotator, Qt.TextElideMode.ElideRight, 180)
        self.person.setText(literal(name))
        is_blind = self.session.is_blind
        self.person.setEnabled(not is_blind)
        if is_blind and WORKSPACES[self.tabs.currentIndex()] not in _WHEN_BLIND:
            self._switch_to("annotate")
        for index, name in enumerate(WORKSPACES):
            show_tab(self.tabs, index, not is_blind or name in _WHEN_BLIND)
        self.handlers_changed.emit()

    def add_text(self, text: str) -> None:
        name = " ".join(text[:200].split()[:6])[:60]
        document = Document(id=f"pasted-{new_id()[:8]}", name=name, text=text.removeprefix("\ufeff"))
        self._show_added(import_documents(self.session.project, [document], self.session.annotator))

    def add_files(self, paths: Sequence[Path]) -> None:
        from annotator.gui.importing import Adding

        Adding(self, self.session, self._show_added).add(paths)

    def _show_added(self, report: Imported) -> None:
        self._switch_to("annotate")
        self.session.reload(report.documents[0])
        self.session.said.emit(report.summary())
        self.annotate.canvas.setFocus()

    def shut(self) -> None:
        self.session.leaving.emit()
        self.feed.hold()
        for worker in self.findChildren(Worker):
            worker.stop()
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.session.close()
