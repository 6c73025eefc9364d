"""Someone who tries any command of the window, and anything in the dialogs that come up."""

import random
import shutil
from collections import Counter

from driver import mark, write_jsonl
from layer_samples import corpus
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

import annotator
from annotator.analysis.search.query import Query
from annotator.core.people import GOLD
from annotator.gui.actions import SPECS
from annotator.gui.project_view import WORKSPACES
from annotator.gui.worker import Job
from annotator.store.sheet import Sheet

TEXTS = (
    "Nora Pike, who builds boats, sold one to her brother. He painted it. "
    "The soup was cold but cheap.\n\nShe missed him 😀.",
    "De bakker belde zijn zus op, maar zij sliep. Toen ze wakker werd, at ze zijn taart.",
)
_LEAVE = ("new", "open", "sample", "close", "quit", "restore", "show_log", "tour", "keys", "palette")
_INSTALL = ("download_", "install_", "lexicon_", "build_", "word_lists")
COMMANDS = [name for name in SPECS if name not in _LEAVE and not name.startswith(_INSTALL)]
"""All but those that leave the project or change the computer, which no undo takes back."""
_ON_HITS = ("annotate_hits", "relabel_hits", "accept_hits", "reject_hits", "open_hit", "save_hits")
_WORDS = ("soup", "her brother", "CEV", "Kim", "2", "x y")


def shown(sheet):
    """Without ids, which change whenever suggestions are made again."""
    return [
        (
            sorted((item.fragments, item.label, item.status) for item in sheet.all_items(layer)),
            sheet.reviewed(layer),
        )
        for layer in sheet.layers()
    ]


def state(project):
    records = project.db.query("SELECT id, annotator, body FROM records WHERE body IS NOT NULL ORDER BY id")
    return records, [(entry.name, project.text(entry)[0]) for entry in project.entries()], project.layers()


class Walker:
    def __init__(self, user, seed):
        self.user, self.chance, self.steps, self.tried = user, random.Random(seed), [], set()
        self._offered = Counter()
        shared = [
            {"id": str(number), "text": text, "annotator": person, "layers": {"signs": signs}}
            for number, text in enumerate(TEXTS)
            for person, label in (("second", "CEV"), ("third", "SSEV"))
            for signs in [[mark(text, ",", label)]]
        ]
        own = corpus(("span", "relation", "document", "chain", "predicate")[seed % 5])[:2]
        user.window.settings.annotator = "coordinator"
        user.open(*shared, *own)
        user.become("first")
        user.settle()
        self.project = user.session.project
        self.start, self._first_step = state(self.project), self._last_step()[0]
        with annotator.Project(shutil.copy(user.path, user.folder / "back.annotator")) as back:
            annotator.import_documents(back, [annotator.Document(id="more", text="Tea or milk.")], "second")
        write_jsonl(user.folder / "more.jsonl", {"text": "Bread and jam, or nothing."})
        QApplication.clipboard().setText("It rained, so we left.")

    def _last_step(self):
        return self.project.db.query("SELECT id, annotator FROM commands WHERE NOT undone ORDER BY id DESC")[
            0
        ]

    def walk(self):
        """A stay at each layer and workspace, until it has no command left to try."""
        places = [("annotate", layer) for layer in self.user.session.layers]
        places += [(name, "") for name in WORKSPACES if name != "annotate"]
        for place in self.chance.sample(places, len(places)):
            for number in range(150):
                self._go_to(*place)
                if number >= 6 and self.tried.issuperset(self._enabled()):
                    break
                self.step()
        self.undo_everything()
        assert state(self.project) == self.start

    def _enabled(self):
        return [name for name in COMMANDS if self.user.window.commands[name].isEnabled()]

    def _do(self, name):
        self.steps.append(name)
        self.tried.add(name)
        self.user.window.commands[name].trigger()

    def _go_to(self, workspace, layer):
        user, view = self.user, self.user.window.view
        if user.session.is_blind and self.chance.random() < 0.7:
            self._do("blind")
        if view.tabs.currentIndex() != list(WORKSPACES).index(workspace):
            self._do(workspace)
            self.deal_with_what_came_up()
        if workspace == "search" and not self.tried.issuperset(_ON_HITS):
            page = view.pages[workspace]
            page.search(Query(layer="signs"))
            page.concordance.search()
            user.wait(lambda: not page.concordance.is_searching)
            user.window.setFocus()
        if layer in user.session.layers and layer != user.workspace.editor.layer.name:
            self.steps.append(layer)
            user.workspace.use_layer(layer)
            self._do("next")

    def step(self):
        user, chance, enabled = self.user, self.chance, self._enabled()
        self._offered.update(enabled)
        new, kind = [name for name in enabled if name not in self.tried], chance.random()
        if kind < 0.15 and user.canvas.isVisible():
            one, other = (QPoint(chance.randrange(40, 700), chance.randrange(10, 240)) for _ in range(2))
            self.steps.append("mouse")
            user.drag(one, one if kind < 0.1 else other)
        else:
            # What is seldom on offer goes first.
            choices = new if new and kind < 0.7 else enabled
            self._do(*chance.choices(choices, [self._offered[name] ** -2 for name in choices]))
        self.deal_with_what_came_up()
        if sheet := user.session.sheet:
            assert sheet.text == self.project.text(sheet.entry)[0]
            decided = [
                [
                    ([item for item in items if item[2] != "suggested"], reviewed)
                    for items, reviewed in shown(each)
                ]
                for each in (sheet, Sheet(self.project, sheet.entry, sheet.annotator))
            ]
            assert decided[0] == decided[1]

    def deal_with_what_came_up(self):
        user = self.user
        for turn in range(30):
            QApplication.processEvents()
            user.wait(lambda: not any(isinstance(each, Job) for each in user.dialogs()))
            if self.steps[-1] in _ON_HITS:  # What they would change is worked out first.
                QTest.qWait(100)
            dialog = QApplication.activeModalWidget() or next(iter(user.dialogs()), None)
            if popup := QApplication.activePopupWidget():
                for key in [Qt.Key.Key_Down] * self.chance.randrange(1, 4) + [Qt.Key.Key_Return]:
                    QTest.keyClick(popup, key)
                popup.close()
            elif not dialog:
                break
            elif isinstance(dialog, QMessageBox):
                self.steps.append(dialog.text())
                assert "unexpected" not in dialog.text()
                self.chance.choice(dialog.buttons()).click()
            elif turn > 7:
                dialog.reject()
            elif isinstance(dialog, QFileDialog):
                self._name_file(dialog)
            else:
                self._poke(dialog)
        user.activate()
        field = QApplication.focusWidget()
        if isinstance(field, QLineEdit | QPlainTextEdit) and not field.isReadOnly():
            QTest.keyClicks(field, self.chance.choice(_WORDS))
            user.press("Return")
            if QApplication.focusWidget() is field:
                user.press("Esc")
                field.clearFocus()
            self.deal_with_what_came_up()

    def _name_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            name = f"saved-{len(self.steps)}"
        else:
            name = "back.annotator" if "annotator" in dialog.nameFilters()[0] else "more.jsonl"
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            (self.user.folder / (name := "folder")).mkdir(exist_ok=True)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.user.folder / name))
        dialog.accept()

    def _poke(self, dialog):
        kinds = QAbstractButton | QLineEdit | QPlainTextEdit | QComboBox | QAbstractItemView
        parts = [each for each in dialog.findChildren(QWidget) if isinstance(each, kinds)]
        parts = [each for each in parts if each.isVisible() and each.isEnabled()]
        parts = [
            each for each in parts if not (isinstance(each, QAbstractButton) and each.text() == "Cancel")
        ]
        part = self.chance.choice(parts) if parts else None
        self.steps.append(f"{dialog.windowTitle()}: {type(part).__name__}")
        match part:
            case QAbstractButton():
                self.steps.append(part.text())
                if not getattr(part, "menu", bool)():  # Which would wait for a choice.
                    part.click()
            case QComboBox():
                part.setCurrentIndex(self.chance.randrange(max(1, part.count())))
            case QAbstractItemView():
                self.user.click_row(part, self.chance.randrange(3))
            case QLineEdit() | QPlainTextEdit():
                part.selectAll()
                QTest.keyClicks(part, self.chance.choice(_WORDS))

    def undo_everything(self):
        user, commands = self.user, self.user.window.commands
        while True:
            user.session.leaving.emit()
            if user.session.is_blind:
                commands["blind"].trigger()
            number, person = self._last_step()
            if number <= self._first_step:
                return
            commands["adjudicate" if person == GOLD else "annotate"].trigger()
            if person not in (GOLD, user.session.annotator):
                user.session.switch_annotator(person)
            commands["undo"].trigger()
            self.deal_with_what_came_up()
            assert self._last_step()[0] != number
