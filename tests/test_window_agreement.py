"""The Agreement workspace."""

import subprocess
import sys

import pytest
from driver import mark
from PySide6.QtWidgets import QFileDialog

TEXT = "Wind rose and rain fell, but we sailed or rowed."


def version(name, *labels):
    signs = [mark(TEXT, words, label) for words, label in zip(("and", ", but", "or"), labels, strict=True)]
    return {"id": "d", "text": TEXT, "annotator": name, "meta": {"genre": "log"}, "layers": {"signs": signs}}


@pytest.fixture
def page(user):
    user.open(
        "Another text.",
        *(version("first", "CEV", "CEV", "CLV"), version("second", "CEV", "CEV", "CMV1")),
        version("third & co", "CLN", "CEV", "CLV"),
    )
    user.press("Ctrl+3")
    page = user.window.view.pages["agreement"]
    user.wait(lambda: page.report)
    return page


def toggle(page, name):
    menu = page.people.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == name).trigger()


def test_people_are_chosen_and_a_cell_of_the_heat_map_opens_its_case(user, page):
    view = page.view
    assert (page.people.text(), len(view.cases.rows)) == ("first, second and third && co", 2)
    toggle(page, "third && co")
    user.wait(lambda: page.report)
    overall, finding = view.cards[:2]
    assert (overall.value.text(), finding.counts.text()) == ("0.400", "3 matched · 0 partial · 0 missed")
    user.click_row(view.matrix, view.matrix.labels.index("CLV"), view.matrix.labels.index("CMV1"))
    assert [lead.caption for lead in view.cases.rows] == ["first: CLV; second: CMV1"]
    user.click_row(view.cases, 0)
    assert user.canvas.isVisible()
    assert (user.session.sheet.text, user.focused_words, user.focus.item.label) == (TEXT, "or", "CLV")
    user.press("Delete", "Ctrl+3")
    user.wait(lambda: finding.counts.text() == "2 matched · 0 partial · 1 missed")
    toggle(page, "second")
    assert ("at least two" in page.message.text(), view.isVisible()) == (True, False)


def test_a_breakdown_opens_its_disputes_and_the_report_is_saved(user, page):
    view, pairs = page.view, page.view.tables["pair"]
    view.tabs.setCurrentWidget(pairs)
    user.click_row(pairs, 1)
    assert view.title.text() == "Disagreements: first and third & co · 1 case"
    assert [row.name for row in view.tables["genre"].rows] == ["log"]
    user.push(page.exports[".html"])
    user.dialog(QFileDialog).accept()
    saved = user.folder / "work-signs-agreement.html"
    user.wait(lambda: saved.exists() and not user.dialogs())
    assert view.cards[0].value.text() in saved.read_text("utf-8")


def test_a_layer_without_definition_is_offered_and_measuring_can_be_cancelled(user):
    names = [
        {"id": "d", "text": TEXT, "annotator": name, "layers": {"names": [mark(TEXT, words, "Thing")]}}
        for name, words in (("first", "Wind"), ("second", "Wind rose"))
    ]
    user.open(*names)
    user.press("Ctrl+3")
    page = user.window.view.pages["agreement"]
    user.push(page.cancel)
    assert (page.layer.currentText(), page.message.text()) == ("Names", "Measuring was cancelled.")
    user.push(page.again)
    user.wait(lambda: page.report)
    assert page.view.cards[1].counts.text() == "0 matched · 1 partial · 0 missed"
    user.click_row(page.view.cases, 1)
    assert (user.canvas.isVisible(), user.dialogs()) == (True, [])


def test_the_workspace_leaves_numpy_to_the_worker():
    check = "import sys, annotator.gui.agreement; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_low_window_keeps_its_room_for_the_details(user, page):
    card, size = page.view.cards[0], user.window.size()
    try:
        user.window.resize(user.window.minimumSize())
        user.wait(lambda: not card.meaning.isVisible())
        assert "Corrected for chance" in card.toolTip()
    finally:
        user.window.resize(size)
    user.wait(card.meaning.isVisible)
