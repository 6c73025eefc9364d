"""The main window: the welcome page or a project, under the menus."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.resources import as_file, files
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from annotator.core.errors import AnnotatorError
from annotator.core.folders import projects_folder
from annotator.core.languages import LANGUAGES
from annotator.core.logbook import note_error
from annotator.core.schema import builtin_layers
from annotator.core.wording import counted
from annotator.formats.frames import open_frames
from annotator.formats.recognition import readable_suffixes
from annotator.gui.actions import SPECS, Actions
from annotator.gui.banner import Banner
from annotator.gui.choosing import choose_file, choose_files, choose_folder, choose_new_file
from annotator.gui.hints import hint_line
from annotator.gui.safety.faults import show_log
from annotator.gui.settings import Settings
from annotator.gui.theme import apply_style_sheet, apply_theme, icon_path
from annotator.gui.tour import STOPS, Stop
from annotator.gui.welcome import Welcome
from annotator.gui.widgets import (
    Elided,
    ask_to_choose,
    column,
    configured,
    frame,
    guarded,
    label,
    literal,
    show_problem,
)
from annotator.gui.worker import Job, Worker
from annotator.jobs import messages
from annotator.jobs.intake import login_name, take_in
from annotator.jobs.tasks import Task
from annotator.store.cache import follow_lexicons
from annotator.store.database import SUFFIX, DamagedProjectError, is_project
from annotator.store.project import Project
from annotator.syntax.installer import missing_pipelines

if TYPE_CHECKING:
    from annotator.gui.project_view import ProjectView
    from annotator.gui.safety.keeper import Keeper

_HINTS = (("open", "open a project"), ("import", "open texts"), ("paste", "paste a text"))


class Window(QMainWindow):
    def __init__(self) -> None:
        self.settings = settings = Settings.load()
        settings.annotator = settings.annotator or login_name()
        apply_theme(settings.theme)
        super().__init__()
        configured(self, acceptDrops=True)
        self.commands, self.worker, self.banner = Actions(self, settings), Worker(self), Banner()
        self.view: ProjectView | None = None
        self.keeper: Keeper | None = None
        self.page: QWidget | None = None
        self._body = column(self.banner, spacing=0)
        self.setCentralWidget(frame(self._body))
        self.message, self.activity = Elided("muted"), label(look="muted")
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(12, 0, 10, 0)
        self.statusBar().addWidget(self.message, 1)
        self.statusBar().addPermanentWidget(self.activity)
        self._quiet = QTimer(self, singleShot=True, interval=8000)
        self._quiet.timeout.connect(self.show_hints)
        self.banner.cleared.connect(lambda: self.view and self.view.feed.resume())
        self.commands.edit_menu.aboutToShow.connect(self._name_undo)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.setMinimumSize(1020, 600)
        if not self.restoreGeometry(settings.geometry):
            self.resize((self.screen().availableSize() * 0.93).boundedTo(QSize(1400, 880)))

    def start(self, paths: Sequence[Path] = ()) -> None:
        """Show the window. All that can wait does, until it has been painted."""
        problem = None
        try:
            self.open_paths(paths)
        except AnnotatorError as error:
            problem = str(error)
        except Exception as error:  # One project that cannot be shown must not keep the window shut.
            problem = note_error(error)
        if not self.page:
            self._show_welcome()
        apply_style_sheet()
        self.show()
        if self.view:
            self.view.annotate.bookmarks.restore()  # Again, now that the page has its size.
        if problem:
            show_problem(self, problem)
        QTimer.singleShot(50, self, self._prepare)

    def _prepare(self) -> None:
        self.setWindowIcon(QIcon(icon_path("annotator")))
        if missing_pipelines():
            self.banner.install()
        elif not self.worker.process:
            # Loading spaCy takes seconds, which the user can spend on choosing a text.
            warm_up = messages.Analyse(
                "", [Task("en", 0, "Ready, and waiting.", [], dict.fromkeys(builtin_layers(), ""))]
            )
            self.worker.ask(warm_up, object, lambda _: None, lambda _: None)

    def _shut_project(self) -> None:
        if self.view and self.keeper:
            guarded(self.view.session.leaving.emit)()
            self.keeper.close()
            self.view.shut()
        self.view = self.keeper = None

    def _set_page(self, page: QWidget, title: str, view: "ProjectView | None" = None) -> None:
        self._shut_project()
        if self.page:
            self.page.setParent(None)
            self.page.deleteLater()
        self.page, self.view = page, view
        self._body.addWidget(page, 1)
        self.setWindowTitle(title)
        self.activity.clear()
        self._bind()

    def _show_welcome(self) -> None:
        self._set_page(
            welcome := Welcome(self.commands, self.settings, self._open_or_restore, self.open_sample),
            "Annotator",
        )
        welcome.setFocus()

    def _bind(self) -> None:
        texts = f"Texts and corpora ({' '.join(f'*{suffix}' for suffix in sorted(readable_suffixes()))})"
        handlers: dict[str, Callable[[], object]] = {
            "new": lambda: choose_new_file(self, "New project", self._proposal(), self._create_project),
            "open": lambda: choose_file(self, "Open project", f"Projects (*{SUFFIX})", self._open_or_restore),
            "sample": self.open_sample,
            "import": lambda: choose_files(self, "Add files", texts, self.open_paths),
            "import_folder": lambda: choose_folder(
                self, "Add a folder", lambda path: self.open_paths([path])
            ),
            "paste": lambda: self._take(QApplication.clipboard().mimeData()),
            "download_frames": partial(self._install_frames, None),
            "install_frames": lambda: choose_file(
                self, "The PropBank frames", "Archives (*.zip *.xz *.gz)", self._install_frames
            ),
            **{f"lexicon_{lang}": partial(self._choose_lexicon, lang) for lang in LANGUAGES},
            "restore": lambda: self._choose_backup(self.view.session.project.path if self.view else None),
            "show_log": partial(show_log, self),
            "quit": self.close,
            "keys": self._change_keys,
            "palette": self._find_command,
            **{f"theme_{name}": partial(self._use_theme, name) for name in ("system", "light", "dark")},
        }
        self.commands.bind_only(
            handlers | ({"close": self._show_welcome, **self.view.handlers()} if self.view else {})
        )
        if not self._quiet.isActive():
            self.show_hints()

    def say(self, message: str) -> None:
        self.message.setText(message)
        self._quiet.start()

    def show_hints(self) -> None:
        self.message.setText(hint_line(self.commands, self.view.hints() if self.view else _HINTS))

    def _find_command(self) -> None:
        from annotator.gui.palette import Palette

        Palette(self, self.commands).open()

    def _change_keys(self) -> None:
        from annotator.gui.keys import KeysDialog

        dialog = KeysDialog(self, self.commands)
        dialog.finished.connect(self.show_hints)
        dialog.open()

    def _name_undo(self) -> None:
        if self.view:
            history, person = self.view.session.project.history, self.view.page.undoer
            for name, command in (("undo", history.next_undo(person)), ("redo", history.next_redo(person))):
                self.commands[name].setText(
                    literal(SPECS[name].title + (f": {command.title}" if command else ""))
                )

    def _use_theme(self, name: str) -> None:
        self.settings.theme = name
        self.settings.save()
        self._follow_theme()

    def _follow_theme(self) -> None:
        apply_theme(self.settings.theme)
        if self.view:
            self.view.session.reload()

    def _proposal(self) -> Path:
        return (
            Path(self.settings.recent[0]).parent if self.settings.recent else Path.home()
        ) / f"Untitled{SUFFIX}"

    def _create_project(self, path: Path) -> None:
        if path.exists():
            raise AnnotatorError(
                f"{path} exists already, and a project is never overwritten. Open it, or choose another name."
            )
        self.open_project(path, create=True)

    def open_project(
        self, path: Path, *, create: bool = False, fill: Callable[[Project], object] | None = None
    ) -> "ProjectView":
        from annotator.gui.project_view import ProjectView  # Not needed for the welcome page.
        from annotator.gui.safety.keeper import Keeper

        project = Project(path, create=create)
        try:
            project.db.require_writable()
            follow_lexicons(project)
            if fill:
                fill(project)
            view = ProjectView(project, self.worker, self.commands, self.settings)
            keeper = Keeper(view, self.worker, self.open_project)
        except BaseException:
            project.close()
            raise
        view.session.said.connect(self.say)
        view.feed.progressed.connect(self.activity.setText)
        view.feed.stalled.connect(self.banner.explain)
        view.handlers_changed.connect(self._bind)
        self._set_page(view, f"{path.stem} – Annotator", view)
        self.keeper = keeper
        view.begin()
        self.settings.recent = list(dict.fromkeys([str(path.absolute()), *self.settings.recent]))[:10]
        self.settings.save()
        return view

    def _open_or_restore(self, path: Path) -> bool:
        """Returns whether it opened."""
        try:
            return bool(self.open_project(path))
        except AnnotatorError as error:
            from annotator.store.backups import backups

            if not (backups(path) and (isinstance(error, DamagedProjectError) or not path.exists())):
                raise
            offer = {"Restore a backup…": partial(self._choose_backup, path)}
            QTimer.singleShot(0, self, partial(ask_to_choose, self, str(error), offer))
            return False

    def _choose_backup(self, path: Path | None) -> None:
        from annotator.gui.safety.restoring import choose_backup

        choose_backup(self, path, self.open_project)

    def open_sample(self, stop: Stop | None = None) -> None:
        """The first time, the tour begins by itself."""
        path = projects_folder() / f"Sample{SUFFIX}"
        stop = stop or (None if path.exists() else STOPS[0])

        def fill(project: Project) -> None:
            if not project.entries():
                with as_file(files("annotator") / "resources" / "samples" / "sample.jsonl") as sample:
                    take_in(project, [sample], "Sample")

        view = self.open_project(path, create=True, fill=fill)
        if stop:
            view.tour.visit(stop)

    def _view_for_texts(self) -> "ProjectView":
        """Texts without a project gather in one, so that opening a file again resumes the work on it."""
        return self.view or self.open_project(projects_folder() / f"My texts{SUFFIX}", create=True)

    def open_paths(self, paths: Sequence[Path]) -> None:
        projects = [path for path in paths if not path.is_dir() and is_project(path)]
        if len(projects) > 1:
            raise AnnotatorError("One window holds one project. Open them one at a time.")
        if projects and not self._open_or_restore(projects[0]):
            return
        if texts := [path for path in paths if path not in projects]:
            self._view_for_texts().add_files(texts)

    def _take(self, data: QMimeData | None) -> None:
        if data and (paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]):
            projects = [path for path in paths if path.is_file() and is_project(path)]
            if self.view and projects == paths and self.commands["merge_files"].isEnabled():
                self._offer_merge(self.view, projects)
            else:
                self.open_paths(paths)
        elif data and data.text().strip():
            self._view_for_texts().add_text(data.text())
        else:
            self.say("There is no text to paste.")

    def _offer_merge(self, view: "ProjectView", paths: list[Path]) -> None:
        what = f"“{paths[0].name}”" if len(paths) == 1 else counted(len(paths), "file")
        question = f"Merge the work in {what} into “{view.session.project.path.stem}”? You can undo this."
        opening = {"Open it instead": partial(self.open_paths, paths)} if len(paths) == 1 else {}
        ask_to_choose(self, question, {"Merge": partial(view.team.merge, paths)} | opening)

    def _install_frames(self, source: Path | None) -> None:
        def done(count: int) -> None:
            self.say(f"Installed {counted(count, 'roleset')}.")
            if self.view:
                self.view.annotate.labels.frames = open_frames()
                self.view.annotate.editor.refresh()

        Job(
            self,
            "Installing the PropBank frames",
            messages.InstallFrames(str(source) if source else None),
            int,
            done,
        )

    def _choose_lexicon(self, lang: str) -> None:
        def done(count: int) -> None:
            self.say(f"Installed {counted(count, f'{LANGUAGES[lang]} word')}.")
            if self.view:
                follow_lexicons(self.view.session.project)
                self.view.session.outdated.emit()

        def install(source: Path) -> None:
            Job(self, "Installing the lexicon", messages.InstallLexicon(str(source), lang), int, done)

        choose_file(self, "A sentiment lexicon", "Lexicons (*.xml *.txt *.tsv *.csv *.xz)", install)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        # Always a copy: on a move, the source would delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        guarded(self._take)(event.mimeData())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.view:
            guarded(self.view.session.catch_up)()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._shut_project()
        for worker in self.findChildren(Worker):
            worker.stop()
        self.settings.geometry = bytes(self.saveGeometry().data())
        self.settings.save()
