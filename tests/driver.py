"""A person at the window: real keys and clicks in, what is on screen out."""

import json
import os

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from annotator.gui.exporting import LossesDialog

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
PATIENCE = int(os.environ.get("ANNOTATOR_TEST_PATIENCE", 90)) * 1000


def write_jsonl(path, *documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents), encoding="utf-8")
    return path


def read_jsonl(path):
    """Without the time of export, so that two exports can be compared."""
    documents = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [{key: value for key, value in each.items() if key != "exported"} for each in documents]


def mark(text, words, label, after=0, **more):
    start = text.index(words, after)
    return {"start": start, "end": start + len(words), "label": label, **more}


class User:
    def __init__(self, window, qtbot, folder):
        self.window, self.qtbot, self.folder = window, qtbot, folder
        self.path = folder / "work.annotator"
        settings = window.settings
        settings.annotator, settings.zoom, settings.shows_syntax = "first", 0, False
        settings.hidden_layers.clear()
        window.commands.reset_keys()
        self.activate()

    def leave(self):
        for dialog in self.dialogs():
            dialog.reject()
        self.window.commands["close"].trigger()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def activate(self, widget=None):
        widget = widget or self.window
        widget.activateWindow()
        self.wait(widget.isActiveWindow)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        self.wait(lambda: self.window.view.feed.is_idle)

    def open(self, *texts, layer="signs"):
        """A new project with these texts, or JSON Lines documents, and their suggestions."""
        documents = [{"text": text} if isinstance(text, str) else text for text in texts]
        self.window.open_project(self.path, create=True)
        self.window.open_paths([write_jsonl(self.folder / "text.jsonl", *documents)])
        self.workspace.use_layer(layer)
        self.settle()
        if not self.focus.fragments:
            self.press("Tab")

    def restart(self):
        self.press("Ctrl+W")
        self.window.open_paths([self.path])
        self.settle()

    @property
    def session(self):
        return self.window.view.session

    @property
    def workspace(self):
        return self.window.view.annotate

    @property
    def canvas(self):
        return self.workspace.canvas

    @property
    def focus(self):
        return self.workspace.editor.focus

    @property
    def focused_words(self):
        return " … ".join(self.session.sheet.text[start:end] for start, end in self.focus.fragments)

    def items(self, *statuses):
        sheet = self.session.sheet
        items = sheet.all_items(self.workspace.editor.layer.name)
        return [item for item in items if item.fragments and (not statuses or item.status in statuses)]

    def words(self, *statuses):
        return [item.quote(self.session.sheet.text) for item in self.items(*statuses)]

    def labelled(self, *statuses):
        return list(zip(self.words(*statuses), (item.label for item in self.items(*statuses)), strict=True))

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type(self, text):
        for character in text:
            QTest.keyClicks(QApplication.focusWidget(), character)

    def run(self, title):
        """Through the command palette."""
        self.press("Ctrl+K")
        self.activate(self.dialog())
        self.type(title)
        self.press("Return")
        self.activate(self.dialog() if self.dialogs() else None)

    def dialogs(self):
        return [
            each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible()
        ]

    def dialog(self, kind=QDialog):
        self.wait(lambda: any(isinstance(each, kind) for each in self.dialogs()))
        return next(each for each in self.dialogs() if isinstance(each, kind))

    def answer(self, text):
        dialog = self.dialog()
        self.activate(dialog)
        self.press("Ctrl+A")
        self.type(text)
        self.press("Return")
        self.activate()

    def read_message(self):
        box = self.dialog(QMessageBox)
        text = box.text()
        box.accept()
        self.activate()
        return text

    def become(self, name):
        self.run("who is annotating")
        self.answer(name)

    def point(self, position, shift=0):
        """Where the character at a position starts on screen."""
        for _, layout, y in self.canvas.visible():
            if layout.span[0] <= position <= layout.span[1]:
                number = layout.line_of(position)
                x = self.canvas.left + layout.x_of(number, position) + shift
                return QPointF(x, y + layout.lines[number].text_top + 10).toPoint()
        raise AssertionError(f"{position} is not on screen")

    def at(self, words):
        return self.point(self.session.sheet.text.index(words), 3)

    def click(self, point, modifier=PLAIN):
        QTest.mouseClick(
            self.canvas.viewport(), LEFT, modifier, self.at(point) if isinstance(point, str) else point
        )

    def drag(self, start, end, widget=None):
        widget = widget or self.canvas.viewport()
        QTest.mousePress(widget, LEFT, PLAIN, start)
        QTest.mouseMove(widget, QPoint((start.x() + end.x()) // 2, end.y()))
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, PLAIN, end)

    def click_row(self, view, row, column=0):
        QTest.mouseClick(
            view.viewport(), LEFT, PLAIN, view.visualRect(view.model().index(row, column)).center()
        )

    def push(self, button):
        QTest.mouseClick(button, LEFT)

    def retrain(self, layer="signs", lang="en"):
        self.press("Ctrl+4")
        page = self.window.view.pages["models"].page
        self.click_row(page.subjects, [row.subject for row in page.subjects.rows].index((layer, lang)))
        card = page.card
        self.push(card.retrain)
        return card

    def prepare_export(self, format, name):
        """Up to the list of what the format cannot hold, if there is one."""
        self.press("Ctrl+E")
        dialog = self.dialog()
        dialog.format.setCurrentIndex(dialog.format.findData(format))
        dialog.path.setText(name)
        self.push(dialog.export)
        self.wait(lambda: all(isinstance(each, QMessageBox | LossesDialog) for each in self.dialogs()))

    def export(self, format, name):
        self.prepare_export(format, name)
        for review in self.dialogs():
            assert isinstance(review, LossesDialog), review.text()
            self.push(review.export)
        self.activate()
        return self.folder / name
