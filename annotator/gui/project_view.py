"""An open project: the top bar, the workspaces under it, and taking in texts."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from annotator.core.documents import Document
from annotator.core.items import Place, new_id
from annotator.core.people import GOLD, person_name
from annotator.gui.actions import SPECS, Actions
from annotator.gui.annotate.workspace import AnnotateWorkspace
from annotator.gui.feed import Feed
from annotator.gui.hints import Hints
from annotator.gui.notice import invitation
from annotator.gui.session import Session
from annotator.gui.settings import Settings
from annotator.gui.tabs import WorkspaceTabs
from annotator.gui.teamwork import Teamwork
from annotator.gui.theme import font
from annotator.gui.tour import Tour, can_tour
from annotator.gui.widgets import (
    Elided,
    ask_for_text,
    button,
    column,
    configured,
    frame,
    guarded,
    literal,
    row,
    tip,
)
from annotator.gui.worker import Worker
from annotator.gui.workspaces import WORKSPACES, Handlers, Workspace, workspace_class
from annotator.jobs.intake import import_documents
from annotator.store.importing import Imported
from annotator.store.project import Project

_ROOM_FOR_FILES = 1200
"""In a narrower window, adding and exporting are left to the File menu."""
_WITHOUT_TEXTS = (("import", "add files"), ("paste", "paste a text"))


class ProjectView(QWidget):
    handlers_changed = Signal()

    def __init__(self, project: Project, worker: Worker, actions: Actions, settings: Settings) -> None:
        super().__init__()
        self._actions, self._settings = actions, settings
        self.session = session = Session(self, project, settings.annotator)
        self.feed = Feed(session, worker)
        self.annotate = AnnotateWorkspace(session, self.feed, actions, settings)
        self.page: Workspace = self.annotate
        self.pages: dict[str, Workspace] = {}
        self._adjudicator = session.annotator
        """Who is at the keyboard while the gold is being edited."""
        self.team = team = Teamwork(
            self, session, lambda: [each.uid for each in self.annotate.documents.selected()]
        )
        self._stack = QStackedWidget()
        self._add_page("annotate", self.annotate)
        self.tabs = WorkspaceTabs(actions)
        self._invitation, self.tour = invitation(actions), Tour(self, actions)
        self._stack.addWidget(self._invitation)
        title = Elided("strong")
        configured(title, text=project.path.stem, toolTip=tip(str(project.path)))
        title.setMaximumWidth(QFontMetrics(font(15, bold=True)).horizontalAdvance(title.text()) + 8)
        self.person, people = button("", look="menu"), QMenu(self)
        self.person.setAccessibleName("Who is annotating")
        self.person.setMenu(people)
        self._files = frame(
            row(
                button("Add texts…", actions["import"].trigger, "quiet"),
                button("Export…", actions["export"].trigger, "quiet"),
                spacing=4,
            )
        )
        self._guide = button("Tour", self.tour.resume, "quiet")
        left = row(title, self._guide, team.guidelines, team.clashes, spacing=4, grow=title)
        left.addStretch()
        sides = frame(left), frame(row(None, self._files, team.blind, self.person, spacing=4))
        bar = row(sides[0], self.tabs, sides[1], margins=(14, 3, 12, 0))
        for side in sides:
            bar.setStretchFactor(side, 1)
        self.setLayout(column(frame(bar, "bar"), self.tour, self._stack, spacing=0, grow=self._stack))
        people.aboutToShow.connect(lambda: guarded(self._list_people)(people))
        self.tabs.currentChanged.connect(lambda index: self._show_page(list(WORKSPACES)[index]))
        session.going_to.connect(self._go_to)
        session.sheet_changed.connect(self.handlers_changed)
        session.reloaded.connect(self._show_person)
        session.documents_changed.connect(self._raise_page)
        self._raise_page()
        self._show_person()
        team.refresh()

    def begin(self) -> None:
        """Once the page is in the window."""
        self.annotate.bookmarks.resume()
        if self.annotate.editor.layer.name not in self.session.layers:
            self.annotate.use_layer(self.session.layers[0])
        self._take_keys()
        QTimer.singleShot(0, self, guarded(self.team.greet))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._files.setVisible(self.width() >= _ROOM_FOR_FILES)

    def _go_to(self, layer: str, place: Place) -> None:
        homes = (name for name, about in WORKSPACES.items() if layer in about.layers)
        # The gold is edited in Annotate alone.
        name = "annotate" if self.session.annotator == GOLD else next(homes, "annotate")
        self.show_workspace(name).go_to(layer, place)

    def _add_page(self, name: str, page: Workspace) -> None:
        self.pages[name] = page
        self._stack.addWidget(page)
        page.handlers_changed.connect(self.handlers_changed)

    def show_workspace(self, name: str) -> Workspace:
        self.tabs.setCurrentIndex(list(WORKSPACES).index(name))
        return self.pages[name]

    def _show_page(self, name: str) -> None:
        self.session.leaving.emit()
        if name != "annotate" and self.session.annotator == GOLD:
            self.session.switch_annotator(self._adjudicator)
        if name not in self.pages:
            self._add_page(name, workspace_class(name)(self.session, self.feed, self._actions, self.annotate))
        self.page = self.pages[name]
        is_stepping = self.tabs.hasFocus()  # With the arrow keys, which must be able to go on.
        self._raise_page()
        if is_stepping:
            self.tabs.setFocus()
        else:
            self._take_keys()
        self.handlers_changed.emit()

    def _raise_page(self) -> None:
        about = list(WORKSPACES.values())[self.tabs.currentIndex()]
        is_idle = about.needs_texts and not self.session.entries
        self._stack.setCurrentWidget(self._invitation if is_idle else self.page)

    def _take_keys(self) -> None:
        (self._stack.currentWidget() or self).setFocus()

    def hints(self) -> Hints:
        return _WITHOUT_TEXTS if self._stack.currentWidget() is self._invitation else self.page.hints()

    def _offered(self) -> list[str]:
        return [name for name, about in WORKSPACES.items() if about.when_blind or not self.session.is_blind]

    def handlers(self) -> Handlers:
        return {
            "undo": self.session.undo,
            "redo": self.session.redo,
            "export": self._export,
            "next_panel": self.focusNextChild,  # Where Tab means something else.
            **({"tour": self.tour.go_on} if self._guide.isVisibleTo(self) else {}),
            **({} if self.session.is_blind else {"annotator": self._ask_name}),
            **{name: partial(self._enter, name) for name in self._offered()},
            **{name: partial(self._call, spec.calls) for name, spec in SPECS.items() if spec.calls},
            **self.team.handlers(),
            **self.page.handlers(),
        }

    def _enter(self, name: str) -> None:
        self.show_workspace(name)
        self._take_keys()

    def _call(self, function: str) -> None:
        module, name = function.split(":")
        getattr(import_module(f"annotator.gui.{module}"), name)(self)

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
        name = self.person.fontMetrics().elidedText(self.session.annotator, Qt.TextElideMode.ElideRight, 130)
        self.person.setText(literal(name))
        self.person.setEnabled(not self.session.is_blind)
        self._guide.setVisible(is_sample := can_tour(self.session))
        if not is_sample:
            self.tour.hide()
        self.tabs.offer(self._offered())
        self.handlers_changed.emit()

    def add_text(self, text: str) -> None:
        name = " ".join(text[:200].split()[:6])[:60]
        document = Document(id=f"pasted-{new_id()[:8]}", name=name, text=text.removeprefix("\ufeff"))
        self._show_added(import_documents(self.session.project, [document], self.session.annotator))

    def add_files(self, paths: Sequence[Path]) -> None:
        from annotator.gui.importing import Adding

        Adding(self, self.session, self._show_added).add(paths)

    def _show_added(self, report: Imported) -> None:
        self.show_workspace("annotate")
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
