"""No unexpected error is silent, and none brings a storm of dialogs."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

import annotator
from annotator.core import logbook
from annotator.gui.safety import faults
from annotator.gui.safety.false_start import explained
from annotator.gui.worker import Job
from annotator.jobs import messages

pytestmark = pytest.mark.qt_no_exception_capture


@pytest.fixture(autouse=True)
def log(monkeypatch, tmp_path):
    monkeypatch.setenv("ANNOTATOR_SETTINGS", str(tmp_path / "settings.json"))
    return logbook.log_file()


@pytest.fixture
def install(user, monkeypatch):
    for module, hook in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(module, hook, getattr(module, hook))
    monkeypatch.setattr(faults, "note_crashes", bool)
    return faults.Faults(user.window, user.window.say).install


def fail():
    raise ValueError("<b>no such thing</b>")


def run(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=200, check=False
    )


@pytest.mark.parametrize(
    "start", [lambda: QTimer.singleShot(0, fail), lambda: threading.Thread(target=fail).start()]
)
def test_an_error_gets_a_dialog_and_its_repeat_the_status_bar(user, install, log, start):
    install()
    start()
    message = user.read_message()
    assert "<b>no such thing</b>" in message and str(log) in message
    start()
    user.wait(lambda: user.window.message.text() == message)
    assert (user.dialogs(), log.read_text().count("in fail")) == ([], 1)


BROKEN_PAINT = """
import annotator.cli
from annotator.gui import welcome, window
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

def look(self):
    self.update()
    if box := QApplication.activeModalWidget():
        print(box.text())
        box.accept()
    looks.append(QTimer.singleShot(5, lambda: look(self)) if len(looks) < 30 else QApplication.quit())

def paint(self, event):
    painter = welcome.QPainter(self)
    painter.drawText(0, 0, str(1 / 0))

looks, welcome._Motto.paintEvent, window.Window._prepare = [], paint, look
annotator.cli.main()
"""


def test_an_error_in_painting_gets_one_dialog(log):
    ended = run(BROKEN_PAINT)
    assert (ended.returncode, ended.stdout.count("ZeroDivisionError")) == (0, 1), ended.stderr
    assert log.read_text().count("in paint") == 1


def test_a_workers_error_and_its_crash_are_shown_and_logged(user, project, log):
    request = messages.Call(str(project.path), "teamwork:nothing")
    Job(user.window, "Working", request, object, bool)
    assert "Something unexpected went wrong (AttributeError" in user.read_message()
    assert "in perform" in log.read_text()
    job = Job(user.window, "Working", request, object, bool)
    job.worker.process.waitForStarted()
    job.worker.process.kill()
    assert "stopped unexpectedly" in user.read_message()
    assert "A worker stopped" in log.read_text()


def test_a_crash_of_the_window_is_reported_at_the_next_start(user, install, log):
    crashed = run(
        "import os, resource, annotator.cli, annotator.gui.window as window\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "window.Window.start = lambda *_: os.abort()\n"
        "annotator.cli.main()"
    )
    assert crashed.returncode == -signal.SIGABRT
    install()
    assert "crashed last time" in user.read_message()
    assert "in open_window" in log.read_text()
    assert not faults.log_crash()


def test_a_command_prints_one_line(log):
    failed = run(
        "import sys, annotator.cli, annotator.api\n"
        "annotator.api.Project, sys.argv[1:] = None, ['layer', 'list', 'work.annotator']\n"
        "annotator.cli.main()"
    )
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert str(log) in failed.stderr and "TypeError" in log.read_text()


def test_a_window_that_cannot_open_says_why(monkeypatch, log):
    monkeypatch.setenv("QT_QPA_PLATFORM", "papyrus")
    monkeypatch.setenv("PATH", "")  # No program to show it on a developer's screen.
    failed = run("import annotator.cli; annotator.cli.main()")
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "The window cannot open" in failed.stderr and "papyrus" in log.read_text()
    missing = "libxcb-cursor.so.0: cannot open shared object file: No such file or directory"
    assert "libxcb-cursor.so.0. Install libxcb-cursor0" in explained(missing)


def test_the_log_stays_small(log):
    for _ in range(30):
        logbook.note("x" * 100_000)
    assert sum(each.stat().st_size for each in log.parent.glob("*.log")) < 2_300_000


def test_a_cancelled_job_leaves_no_draft_and_no_temporary_file(user, project, tmp_path):
    texts = [annotator.Document(id=str(number), lang="en", text="Tea or milk.") for number in range(200)]
    annotator.import_documents(project, texts, "first")
    plan = {"people": [f"person {number}" for number in range(200)]}
    request = messages.Call(
        str(project.path), "teamwork:hand_out", {"folder": str(tmp_path / "out"), "plan": plan}
    )
    job = Job(user.window, "Handing out", request, object, bool)
    temporary = Path(job.worker.process.processEnvironment().value("TMPDIR"))
    user.wait(lambda: any(tmp_path.glob("out/*.part/*")))
    assert temporary.exists()
    job.reject()
    assert (list(tmp_path.glob("out/*")), temporary.exists()) == ([], False)


def test_an_answer_that_cannot_be_read_ends_the_job(user, project, log):
    request = messages.Call(str(project.path), "intake:take_in", {"paths": [], "annotator": "first"})
    Job(user.window, "Working", request, bool, bool)
    assert "ValidationError" in user.read_message()
    assert user.dialogs() == []
