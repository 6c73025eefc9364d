"""The window on large projects: its start, its keys on every layer, and its workspaces."""

import os
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from large_projects import PERSON, large_project
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from running import Figure
from starting import BARE, time_starts
from window import DECIDING, PAGING, time_keys, wait

from annotator import Project, Query
from annotator.gui.application import create_application
from annotator.gui.project_view import WORKSPACES, ProjectView
from annotator.gui.settings import Settings
from annotator.gui.trainer import Trainer
from annotator.gui.window import Window
from annotator.gui.worker import Worker
from annotator.store.backups import backups_folder

MILLION = 1_000_000
SMALL, CORPUS, NOVEL = "10,000 tokens", "1,000 documents", "one document"
_FRAME, _STALL = "at most 16", "at most 100"
_QUIET, _PATIENCE = 0.25, 4
"""Seconds: without work, after which a workspace is ready; and for which it is watched at most."""
_KEYS = {
    "link": ["Ctrl+Right", "2", "Ctrl+Right", "Ctrl+Right", ">", "1"],
    "tree": ["Return", "Return", "Space"],
}


@cache
def _copy(corpora: Path, name: str) -> Path:
    os.environ["ANNOTATOR_SETTINGS"] = str(Path("settings.json").absolute())
    backups_folder().touch()  # In the way of backups, which are timed apart.
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    settings = Settings.load()
    settings.annotator = PERSON
    settings.save()
    built = large_project(corpora, 10_000 if name == SMALL else MILLION, in_one=name == NOVEL)
    copy = Path(shutil.copy(built, f"{name}.annotator")).absolute()
    with copy.open("rb+") as stream:  # Or the first decision would wait for the whole file to reach the disk.
        os.fsync(stream.fileno())
    return copy


@contextmanager
def _opened(path: Path) -> Iterator[ProjectView]:
    if not QApplication.instance():
        create_application()
    window = Window()
    window.resize(1400, 880)
    window.start([path])
    window.activateWindow()
    view = window.view
    assert view
    Trainer.of(view.session).set_automatic(False)
    QTest.qWait(100)
    wait(lambda: view.feed.is_idle and not window.worker.is_busy)
    yield view
    view.session.show(next(iter(view.session.entries)))
    view.annotate.use_layer("signs")
    window.close()


def _watched(view: ProjectView, name: str, act: Callable[[], object]) -> float:
    """The most milliseconds for which the window did not answer, from `act` until all is quiet."""
    loop, pulse = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    workers = []
    began = last = busy = time.perf_counter()
    longest = 0.0

    def beat() -> None:
        nonlocal last, busy, longest
        now = time.perf_counter()
        if now - last > 0.004 or any(worker.is_busy for worker in workers):
            busy = now
        longest, last = max(longest, now - last), now
        if now > busy + _QUIET or now > began + _PATIENCE:
            loop.quit()

    act()
    workers = view.findChildren(Worker)
    pulse.timeout.connect(beat)
    pulse.start()
    loop.exec()
    pulse.stop()
    state = "quiet after" if last > busy + _QUIET else "still at work after"
    print(f"{name:43} longest stall {longest * 1000:5.0f} ms, {state} {busy - began:.1f} s")
    return longest * 1000


def _worst(what: str, figures: dict[str, float], target: str) -> Figure:
    name = max(figures, key=figures.__getitem__)
    return f"{what} (worst: {name})", figures[name], target


def start(corpora: Path) -> Iterator[Figure]:
    projects = {name: [_copy(corpora, name)] for name in (CORPUS, NOVEL)}
    Project(empty := Path("empty.annotator"), create=True).close()
    seconds = time_starts({"the welcome page": [], "an empty project": [empty], **projects}, 7)
    yield f"start: {CORPUS} / an empty project", seconds[CORPUS] / seconds["an empty project"], "at most 2"
    for name in ("the welcome page", *projects):
        yield f"start: {name} / a bare window", seconds[name] / seconds[BARE], "at most 2.5"


def _is_ready(view: ProjectView) -> bool:
    return view.feed.is_idle and not view.annotate.chaining.is_reading


def keys(corpora: Path) -> Iterator[Figure]:
    for name in (CORPUS, NOVEL):
        with _opened(_copy(corpora, name)) as view:
            session, annotate, times = view.session, view.annotate, defaultdict[str, dict[str, float]](dict)
            for layer, definition in session.definitions.items():
                what = f"{name}, {layer}"
                session.show(next(iter(session.entries)))
                annotate.canvas.scroll_to(0)
                times["change layer"][layer] = _watched(
                    view, f"{what}: change to it", partial(annotate.use_layer, layer)
                )
                wait(partial(_is_ready, view))
                annotate.editor.focus_sentence(session.sheet.sentence_span(0))
                annotate.canvas.setFocus()
                for action, pressed, count in (
                    ("decide", _KEYS.get(definition.shape, DECIDING), 60),
                    ("undo", ["Ctrl+Z"], 20),
                    ("scroll", PAGING if name == NOVEL else PAGING * 3 + ["PgUp"] * 3, 40),
                    ("switch", ["Ctrl+PgDown", "Ctrl+PgUp"] if name == NOVEL else ["Ctrl+PgDown"], 30),
                ):
                    times[action][layer] = time_keys(f"{what}: {action}", pressed, count)
        yield _worst(f"{name}: change layer, longest ms", times.pop("change layer"), _STALL)
        yield from (_worst(f"{name}: {action}, 95% ms", each, _FRAME) for action, each in times.items())


def _show(view: ProjectView, workspace: str) -> None:
    page = view.show_workspace(workspace)
    if workspace == "search":
        page.search(Query(word="the"))


def workspaces(corpora: Path) -> Iterator[Figure]:
    for name in (SMALL, CORPUS, NOVEL):
        with _opened(_copy(corpora, name)) as view:
            stalls = {}
            for workspace in list(WORKSPACES)[1:]:
                stalls[workspace] = _watched(view, f"{name}, {workspace}", partial(_show, view, workspace))
                view.show_workspace("annotate")
                for worker in view.findChildren(Worker):
                    worker.stop()
        yield _worst(f"{name}: open a workspace, longest ms", stalls, _STALL)
