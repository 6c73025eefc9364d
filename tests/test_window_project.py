"""Getting texts in, finding one's way, and the workspaces around the text."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from driver import write_jsonl
from learning_samples import convention
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

import annotator
from annotator.gui.theme import DARK, LIGHT
from annotator.syntax.installer import pipeline_path

LONG = "\n\n".join(f"Boat {number} left early, and its crew sang or slept." for number in range(300))


def names(user):
    return [entry.name for entry in user.session.entries.values()]


def test_the_welcome_page_opens_a_sample_in_both_languages(user):
    user.push(user.window.page.sample)
    user.settle()
    assert {entry.lang for entry in user.session.entries.values()} == {"en", "nl"}
    assert user.focus.item.status == "suggested"
    user.press("Return", "Ctrl+W")
    user.push(user.window.page.recent[0])
    assert len(user.items("accepted")) == 1


def test_pasted_text_shows_at_once_and_its_language_can_be_changed(user):
    QApplication.clipboard().setText("De kat sliep en de hond blafte.")
    user.press("Ctrl+V")
    assert (user.session.sheet.entry.lang, user.items()) == ("nl", [])
    assert next(user.canvas.visible())[1].lines[0].span == (0, 31)
    user.settle()
    assert user.words() == ["en"]
    user.workspace.header.language.setFocus()
    user.press("Up")
    user.settle()
    assert (user.session.sheet.entry.lang, user.words()) == ("en", [])


def test_a_dropped_folder_comes_in_but_for_its_bad_files(user):
    folder = user.folder / "texts"
    (folder / "old").mkdir(parents=True)
    for name, content in {
        "10.txt": b"Ten.",
        "2.TXT": b"Two.",
        "old/2.txt": b"Old.",
        "empty.txt": b"",
        "pic.txt": b"\x89PNG\r\n\x1a\n\0\0\1",
    }.items():
        (folder / name).write_bytes(content)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(folder)])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(300, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(300, 300), *how))
    message = user.read_message()
    assert "empty.txt: the file is empty" in message
    assert "pic.txt: this is a binary file" in message
    assert names(user) == ["2", "10", "old/2"]


def test_a_file_chosen_twice_resumes_its_document(user):
    (path := user.folder / "notes.txt").write_text("Ink and paper were scarce.")
    for _ in range(2):
        user.press("Ctrl+I")
        dialog = user.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        user.activate()
        user.settle()
        user.press("Return")
    assert (names(user), user.words("accepted")) == (["notes"], ["and"])


def test_a_project_that_cannot_be_opened_leaves_the_present_one_open(user):
    user.open("Salt and pepper.")
    (other := user.folder / "other.annotator").write_bytes(b"not a database, " * 100)
    user.press("Ctrl+O")
    dialog = user.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(other))
    dialog.accept()
    assert "other.annotator is not an Annotator project" in user.read_message()
    user.press("Return")
    assert user.words("accepted") == ["and"]


def test_documents_are_renamed_and_removed_and_come_back_whole(user):
    user.open({"id": "a", "text": "Salt and pepper."}, {"id": "b", "text": "Oil or butter."})
    user.press("Return", "F2")
    user.answer("<i>Spices</i> & more")
    assert user.workspace.header.name.text() == "<i>Spices</i> & more"
    user.run("remove document")
    box = user.dialog()
    assert "with the work of first" in box.text()
    user.push(next(button for button in box.buttons() if button.text() == "Remove"))
    user.activate()
    assert names(user) == ["b"]
    user.press("Ctrl+Z")
    assert (names(user), user.words("accepted")) == (["<i>Spices</i> & more", "b"], ["and"])
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert (names(user), user.session.sheet) == ([], None)


def test_the_visible_part_is_predicted_first_and_the_place_is_kept(user):
    user.window.open_project(user.path, create=True)
    arrived = []
    user.session.passage_changed.connect(lambda _, index: arrived.append(index))
    user.window.view.add_text(LONG)
    user.canvas.scroll_to(LONG.index("Boat 200"))
    user.settle()
    assert arrived[0] == 200
    assert sorted(arrived) == list(range(300))
    user.press("PgDown", "Ctrl+F")
    user.type("boat 250 ")
    user.press("Esc", "Tab")
    top, place = user.canvas.top_position, user.focus.place
    user.restart()
    assert (user.canvas.top_position, user.focus.place) == (top, place)
    assert top <= LONG.index("Boat 250") < user.canvas.bottom_position()
    user.press("End")
    assert user.canvas.bottom_position() == len(LONG)
    user.canvas.verticalScrollBar().triggerAction(
        user.canvas.verticalScrollBar().SliderAction.SliderToMinimum
    )
    assert user.canvas.top_position == 0


def test_a_worker_that_dies_is_replaced(user):
    user.open("Salt and pepper.")
    user.window.view.add_text(LONG)
    user.wait(lambda: user.window.worker.is_busy)
    os.kill(user.window.worker.process.processId(), signal.SIGKILL)
    user.settle()
    assert len(user.items("suggested")) == 600
    assert not user.window.banner.isVisible()


def test_a_missing_pipeline_is_explained_and_installed_from_a_folder(user, monkeypatch):
    source = pipeline_path("en").parent
    monkeypatch.setenv("ANNOTATOR_DATA", str(user.folder / "data"))
    user.window.worker.stop()
    user.open("Salt and pepper.")
    banner = user.window.banner
    assert "English pipeline (en_core_web_md) is not installed" in banner.message.text()
    user.click("pepper")
    user.press("1")
    assert user.words("accepted") == ["pepper"]
    user.push(banner.from_folder)
    dialog = user.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(source))
    dialog.accept()
    user.wait(lambda: user.words("suggested") == ["and"])
    assert not banner.isVisible()
    user.window.worker.stop()


def test_both_themes_and_zoom_reach_the_canvas(user):
    user.open("Salt and pepper.")
    for name, theme in (("dark", DARK), ("light", LIGHT)):
        user.run(f"{name} theme")
        assert user.canvas.viewport().grab().toImage().pixelColor(2, 2).name() == theme.paper
    width = user.at("pepper").x() - user.at("Salt").x()
    user.press("Ctrl+=")
    assert user.at("pepper").x() - user.at("Salt").x() > width


def test_edits_made_while_a_model_trains_survive_a_kill(tmp_path):
    path = tmp_path / "work.annotator"
    with annotator.Project(path, create=True) as project:
        annotator.import_documents(project, annotator.predict([LONG], ["signs"]), "first")
        annotator.import_documents(
            project, annotator.read(write_jsonl(tmp_path / "t.jsonl", *convention(400))), "first"
        )
    run = subprocess.run(
        [sys.executable, Path(__file__).with_name("edit_and_die.py"), path],
        stdout=subprocess.PIPE,
        timeout=200,
        check=False,
    )
    assert run.returncode == -signal.SIGKILL
    shown = json.loads(run.stdout)
    assert (len(shown["items"]), shown["is_training"], shown["heavy_modules"]) == (50, True, [])
    with annotator.Project(path) as project:
        stored = project.items(project.entries()[0].uid, "signs", "first")
        assert sorted([item.start, item.label, item.status] for item in stored) == shown["items"]
        assert project.db.value("PRAGMA integrity_check") == "ok"
