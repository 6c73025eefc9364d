"""Handing out, working blind, merging and adjudicating, in the window."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMessageBox
from team_samples import TEXT, add, at, bring, fork, labelled

import annotator
from annotator.core.people import GOLD
from annotator.gui.team.clashes import ClashDialog
from annotator.gui.team.guidelines import GuidelinesDialog


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    plain = Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, plain)
    )
    user.push(next(each for each in user.dialog(QMessageBox).buttons() if each.text() == "Merge"))


def test_blind_work_goes_out_and_comes_back(user):
    user.open(TEXT)
    user.run("hand out")
    dialog = user.dialog()
    user.type("Ann, Bob")
    dialog.blind.setChecked(True)
    dialog.layers["roles"].setChecked(False)
    dialog.guidelines.field.setPlainText("Mark <b>commas</b>.")
    assert "Bob: 1 document, 1 of them shared" in dialog.preview.text()
    user.push(dialog.write)
    assert "work-Ann.annotator" in user.read_message()

    user.window.open_paths([path := user.folder / "work hand-outs" / "work-Ann.annotator"])
    greeting = user.dialog(GuidelinesDialog)
    assert greeting.guidelines.field.toPlainText() == "Mark <b>commas</b>."
    greeting.accept()
    user.activate()
    user.settle()
    assert (user.session.annotator, user.window.settings.annotator, user.items()) == ("Ann", "first", [])
    assert not any(user.window.commands[name].isEnabled() for name in ("agreement", "annotator", "blind"))
    user.click("but")
    user.type("CEV")
    user.press("Return")
    assert [(item.label, item.suggestion) for item in user.items()] == [("CEV", None)]
    user.press("Ctrl+L")
    assert user.workspace.editor.layer.name not in ("signs", "roles")

    user.window.open_paths([user.path])
    drop(user, path)
    assert user.window.message.text() == "Merged 1 decision by Ann."
    user.activate()
    user.press("Ctrl+Z")
    assert user.session.project.annotators() == []


def test_blind_mode_in_a_shared_project(user, project):
    bring(project, "Ann", signs=[at(", but", "CEV")])
    user.window.open_paths([project.path])
    user.settle()
    user.press("Tab", "Return")
    assert user.items("suggested")
    assert user.workspace.header.others.isVisible()
    user.run("work blind")
    assert [(item.status, item.suggestion) for item in user.items()] == [("accepted", None)]
    assert not user.workspace.header.others.isVisible()
    assert user.session.project.annotators() == ["first"]
    user.restart()
    assert user.session.sheet.is_blind
    user.run("work blind")
    assert user.items("suggested")
    assert user.items("accepted")[0].suggestion


def test_a_clash_is_settled_by_key(user, project, monkeypatch):
    monkeypatch.setattr("annotator.gui.teamwork._AT_ONCE", 0)  # In a worker, as for large files.
    bring(project, "lead")
    with fork(project, "laptop") as laptop, fork(project, "desk") as desk:
        add(laptop, "Ann", ", but", "CLN")
        add(desk, "Ann", ", but", "CEV")
    user.window.open_paths([project.path])
    drop(user, laptop.path, desk.path)
    user.activate(dialog := user.dialog(ClashDialog))
    assert "[, but]" in dialog.context.text()
    assert user.window.view.team.clashes.text() == "1 clash"
    user.press("2")
    assert (labelled(project, "Ann"), user.dialogs()) == ([(", but", "CLN")], [])
    assert not user.window.view.team.clashes.isVisible()


def test_adjudicating_by_key(user, monkeypatch):
    monkeypatch.setattr("annotator.gui.adjudicate.workspace._AT_ONCE", 0)
    with annotator.Project(user.path, create=True) as project:
        bring(
            project,
            "Ann",
            signs=[at("Kim", "SSEV"), at("to", "SSEV"), at(", but", "CEV"), at(", and", "CEV")],
        )
        bring(project, "Bob", signs=[at("Kim", "SSEV"), at(", but", "CLN"), at(", and", "CLN")])
    user.window.open_paths([user.path])
    user.press("Ctrl+5")
    page, project = user.window.view.pages["adjudicate"], user.session.project
    user.wait(lambda: page.agenda.is_complete)
    assert [lane.name for lane in page.lanes.lanes] == ["Ann", "Bob", ""]
    assert page.take.text() == "Take the 1 agreed"
    user.press("Ctrl+G")
    user.wait(lambda: not user.dialogs())
    user.activate()
    user.press("Return")
    assert (labelled(project, GOLD), page.words.text()) == ([("Kim", "SSEV")], "to")
    user.press("Del", "1", "Ctrl+Z", "2")
    assert (labelled(project, GOLD)[1:], page.words.text()) == ([(", but", "CLN")], ", and")
    user.press("E")
    assert (user.session.annotator, user.focused_words) == (GOLD, ", and")
    user.type("CIN")
    user.press("Return", "Ctrl+5")
    user.wait(lambda: page.agenda.is_complete)
    assert (user.session.annotator, labelled(project, GOLD)[2:]) == ("first", [(", and", "CIN")])
    assert page.agenda.describe(page.agenda.rows[0]).endswith("Nothing is open")
    assert labelled(project, "Ann")[-1] == (", and", "CEV")
