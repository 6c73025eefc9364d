"""The Experiments page and the nearest examples, by keys and clicks."""

import pytest
from experiment_samples import signs_document
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from annotator.gui.neighbours import NeighboursDialog


@pytest.fixture
def page(user):
    user.open(*(signs_document(number) for number in range(6)))
    user.press("Ctrl+4")
    tabs = user.window.view.pages["models"].tabs
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(1).center())
    return user.window.view.pages["models"].experiments


def choose(box, title):
    QTest.keyClicks(box, title)
    assert box.currentText().startswith(title)


def test_choose_cancel_run_read_export_and_delete(user, page):
    form = page.form
    choose(form.protocol, "Feature")
    assert not form.learners["adapted"].isEnabled() and form.plan().learners == ("ib1",)
    for expected in ("Tick at least one learner.", ""):
        QTest.mouseClick(form.learners["ib1"], Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
        user.push(page.start)
        assert page.remark.text() == expected
    user.push(page.cancel)
    assert page.remark.text().startswith("Cancelled") and not page.runs.rows and not page.worker.process
    user.push(form.more)
    form.folds.setFocus()
    user.press("Ctrl+A")
    user.type("3")
    user.push(page.start)
    user.wait(lambda: page.shown)
    assert (page.shown.run.plan.folds, page.shown.run.sentences) == (3, 24)
    assert "With all features it scores 100.0%" in page.shown.verdict.text()
    assert (
        page.shown.tables[0].topLevelItem(1).text(0) == "Without sign" == page.shown.charts[0].marks[1].name
    )
    user.push(page.again)
    user.wait(lambda: len(page.runs.rows) == 2)
    assert page.shown.run.number == 2 and page.shown.run.outcomes == page.runs.rows[1].outcomes
    user.click_row(page.runs, 1)
    user.push(page.export)
    user.dialog(QFileDialog).accept()
    assert "Without sign" in (user.folder / "work-run-1.csv").read_text("utf-8")
    user.push(page.delete)
    user.push(next(each for each in user.dialog(QMessageBox).buttons() if each.text() == "Delete"))
    assert [run.number for run in page.runs.rows] == [2] == [page.shown.run.number]
    choose(form.layer, "Coref")
    user.push(page.start)
    user.wait(lambda: "no reviewed sentences with coreference" in page.remark.text())


def test_the_nearest_examples_of_a_suggestion_open_their_places(user):
    unreviewed = {"id": "new", "lang": "en", "text": "The cook and the guard rested."}
    user.open(unreviewed, *(signs_document(number) for number in range(3)))
    home = user.session.sheet.entry.uid
    assert user.focus.item.status == "suggested"
    user.press("Ctrl+Shift+N")
    dialog = user.dialog(NeighboursDialog)
    user.wait(lambda: dialog.explanation)
    assert (
        dialog.verdict.text().startswith("Of 12 reviewed examples, the")
        and dialog.explanation.label == "CMN1"
    )
    differences = [dialog.features.topLevelItem(at) for at in range(3)]
    assert ("word-1", "cook") in [(entry.text(0), entry.text(2)) for entry in differences]
    choose(dialog.options.weighting, "none")
    user.wait(lambda: set(dialog.explanation.weights) == {1})
    user.click_row(dialog.examples, 0)
    assert user.session.sheet.entry.uid != home and user.focus.item.label == "CMN1"
    user.click_row(dialog.case, 0)
    assert (user.session.sheet.entry.uid, user.focused_words) == (home, "and")
    user.activate()
    user.press("Ctrl+W")
    user.wait(lambda: not user.dialogs())
