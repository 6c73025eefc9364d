"""The window as `killing.py` runs it: at one task for ever, and telling what it shows after each step."""

import json
import os
import random

from driver import User, write_jsonl
from learning_samples import convention
from PySide6.QtTest import QTest

import annotator
from annotator.gui import importing, project_view, teamwork  # noqa: F401
from annotator.gui.application import create_application
from annotator.gui.trainer import Subject, Trainer
from annotator.gui.window import Window
from annotator.store.models import trainings

_KEYS = ("Return", "Del", "2", "3", "Space", "Shift+Right", "Tab", "Ctrl+U", "Ctrl+Z")


def view(entries, sheet):
    decided = [
        [layer, *map(list, item.fragments), item.label, item.status, item.unsure]
        for layer in sheet.layers()
        for item in sheet.all_items(layer)
        if item.status != "suggested"
    ]
    return {"documents": len(entries), "text": sheet.text, "decided": sorted(decided, key=str)}


class Waiter:
    def waitUntil(self, condition, timeout):
        while not condition():
            QTest.qWait(5)


class Victim(User):
    def edits(self):
        self.workspace.use_layer(random.choice(self.session.layers))
        self.press("Tab")
        for key in random.choices(_KEYS, k=4):
            # The first step is the import of the text itself.
            if key != "Ctrl+Z" or self.session.project.history.next_undo("first"):
                self.press(key)
                yield

    def mends(self):
        self.press("Tab", "F4")
        self.type(random.choice(("and", "or else", "x")))
        self.press("Return")
        yield
        self.press(random.choice(("F8", "Shift+F8")))
        yield

    def _news(self):
        return write_jsonl(self.folder / "news.jsonl", *convention(40, first=random.randrange(10**9)))

    def _after_the_job(self):
        self.wait(lambda: not self.session.is_locked)
        self.session.show(None)
        yield

    def imports(self):
        self.window.open_paths([self._news()])
        yield from self._after_the_job()

    def merges(self):
        (back := self.folder / "back.annotator").unlink(missing_ok=True)
        with annotator.Project(back, create=True) as other:
            annotator.import_documents(other, annotator.read(self._news()), "second")
        self.window.view.team.merge([back])
        yield from self._after_the_job()

    def retraining(self):
        trainer = Trainer.of(self.session)
        trainer.start(Subject("signs", "en"))
        yield from self.edits()
        self.wait(lambda: not trainer.jobs)
        yield


def live(path, activity, seed, reports):
    random.seed(seed)
    if seed // 5 % 2:  # As for large files.
        importing._AT_ONCE = teamwork._AT_ONCE = 0
    create_application()
    window = Window()
    window.settings.annotator = "first"
    window.start([path])
    victim = Victim(window, Waiter(), path.parent)
    session = victim.session
    while True:
        for _ in getattr(victim, activity)():
            for dialog in victim.dialogs():
                dialog.reject()
            victim.activate()
            window.repaint()
            models = len(trainings(session.project, "signs", "en"))
            os.write(reports, f"{json.dumps([view(session.entries, session.sheet), models])}\n".encode())
