"""Kills the real window and its workers at random moments, and checks the project each time.

python tests/killing.py ROUNDS

To keep rounds cheap, the window is a fork of this process, and a worker a fork of one that has loaded spaCy.
"""

import json
import os
import random
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from collections import Counter
from pathlib import Path

from driver import write_jsonl
from learning_samples import convention
from victim import live, view

import annotator
from annotator.core.progress import silent
from annotator.jobs import messages
from annotator.jobs.tasks import due_passages
from annotator.store.backups import backups, reading
from annotator.store.models import trainings
from annotator.store.sheet import Sheet

ACTIVITIES = ("edits", "imports", "merges", "mends", "retraining")
TEXT = "\n\n".join(f"Ida liked boat {number}, but its crew sang or slept. She left." for number in range(12))
_STAND_IN = """import os, socket, sys
life, held = os.pipe()
socket.send_fds(socket.socket(fileno=int(sys.argv[1])), [b"."], [0, 1, life])
os.read(os.pipe()[0], 1)"""
"""What the window starts as a worker: it hands its pipes to a fork, which lives as long as it does."""


def fork(work):
    if not (pid := os.fork()):
        try:
            work()
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)
    return pid


def serve_workers(template, orders):
    from annotator.jobs import training, worker  # noqa: F401
    from annotator.jobs.predicting import fill_cache, resolve_chains

    def work(requests, replies, life):
        os.dup2(requests, 0)
        os.dup2(replies, 1)
        threading.Thread(target=lambda: os.read(life, 1) or os.kill(os.getpid(), signal.SIGKILL)).start()
        worker.main()

    with annotator.Project(template, create=True) as project:
        learnt = annotator.read(write_jsonl(template.with_suffix(".jsonl"), *convention(12)))
        annotator.import_documents(project, annotator.predict([TEXT]), "coordinator")
        annotator.import_documents(project, learnt, "coordinator")
        sheets = [Sheet(project, entry, "") for entry in project.entries()]
        for sheet in sheets:
            due = due_passages(sheet, sheet.layers(), range(len(sheet.passages)))
            fill_cache(project, [(sheet, *each) for each in due.items()], silent)
        resolve_chains(project, sheets, list(project.layers()), silent)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    orders.send(b".")
    while pipes := socket.recv_fds(orders, 1, 3)[1]:
        fork(lambda: work(*pipes))
        for pipe in pipes:
            os.close(pipe)


def kill_once(path, activity, seed):
    """Returns what the window last showed, and whether the kill cut a write short."""
    chance, (heard, reports) = random.Random(seed), os.pipe()
    pid = fork(lambda: os.setpgid(0, 0) or live(path, activity, seed, reports))
    os.close(reports)
    journal = Path(f"{path}-journal")
    with os.fdopen(heard) as stream:
        try:
            lines = [stream.readline()]
            began = time.monotonic()
            lines += [
                stream.readline() for _ in range(4 if activity == "retraining" else chance.randint(1, 3))
            ]
            time.sleep(chance.random() * (time.monotonic() - began))
            # Most moments are between writes, so every other kill waits for one.
            patience = time.monotonic() + 5 * (seed // 10 % 2)
            while not journal.exists() and time.monotonic() < patience:
                time.sleep(0.0005)
        finally:
            os.killpg(pid, signal.SIGKILL)
        assert os.waitpid(pid, 0)[1] == signal.SIGKILL, "the window had ended by itself"
        lines += stream
    return json.loads([line for line in lines if line.endswith("\n")][-1]), journal.exists()


def check(path, shown, models):
    def is_as_shown():
        entries = project.entries()
        return view(entries, Sheet(project, entries[0], "first")) == shown

    with annotator.Project(path) as project:
        with project.db.transaction():  # Waits for a worker that is still dying.
            assert project.db.value("PRAGMA integrity_check") == "ok"
        assert len(trainings(project, "signs", "en")) >= models
        # The step under way may have been stored too, but only whole.
        if not is_as_shown():
            is_ahead = project.history.undo("first") and is_as_shown()
            if not is_ahead:  # That step may itself have been an undo.
                project.history.redo("first")
                project.history.redo("first")
            assert is_as_shown(), "a decision that was shown is lost"
    for backup in backups(path):
        with reading(backup.file) as copy:
            assert copy.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def run(rounds, folder):
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "ANNOTATOR_SETTINGS": str(folder / "settings.json")}
    os.environ |= {"TMPDIR": str(folder), "QT_LOGGING_RULES": "default.warning=false"}
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    template, (ours, theirs) = folder / "template.annotator", socket.socketpair()
    server = fork(lambda: ours.close() or serve_workers(template, theirs))
    theirs.close()
    assert ours.recv(1)
    ours.set_inheritable(True)
    messages.worker_command = lambda: [sys.executable, "-S", "-c", _STAND_IN, str(ours.fileno())]
    kills, cut_short = Counter(), Counter()
    for seed in rounds:
        activity = ACTIVITIES[seed % 5]
        path = Path(shutil.copy(template, folder / f"{seed}.annotator"))
        (shown, models), is_cut_short = kill_once(path, activity, seed)
        try:
            check(path, shown, models)
        except AssertionError as error:
            raise AssertionError(f"round {seed}, during {activity}") from error
        kills[activity] += 1
        cut_short[activity] += is_cut_short
    ours.close()
    os.waitpid(server, 0)
    for activity, count in kills.items():
        print(
            f"{activity:12} {count:4} kills, {cut_short[activity]:3} in the middle of a write, nothing lost"
        )


def main(*rounds):
    with tempfile.TemporaryDirectory() as folder:
        run(range(*rounds), Path(folder))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
