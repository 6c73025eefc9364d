"""Every workspace and dialog, in the smallest window: names, the order of Tab, keys, room and markup."""

import pytest
from audit import MARKUP, faults, key_faults
from design_samples import marked_up
from driver import write_jsonl
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLabel, QPushButton, QVBoxLayout

from annotator.analysis.search.query import Query
from annotator.gui.hints import hint_line
from annotator.gui.tour import STOPS
from annotator.gui.worker import Worker
from annotator.gui.workspaces import WORKSPACES

SCREEN = QSize(1280, 720)
DIALOGS = {
    "annotate": "palette keys export annotator rename remove accept_above hand_out guidelines new_layer "
    "change_layer figure list_mends restore",
    "simplify": "schemes",
    "readability": "word_lists",
    "search": "relabel_hits",
}


@pytest.fixture
def cramped(user):
    size = user.window.size()
    user.window.resize(user.window.minimumSize())
    yield user
    user.window.resize(size)


def check(user, place):
    window = user.window
    user.wait(lambda: not any(worker.is_busy for worker in window.findChildren(Worker)))
    user.qtbot.wait(10)  # For layouts that are due.
    assert not faults(window, window.minimumSize()) + key_faults(window), place


def test_every_workspace_and_dialog(cramped):
    user, window = cramped, cramped.window
    check(user, "welcome")
    window.settings.annotator = f"{MARKUP} Ann"
    view = window.open_project(user.path, create=True)
    user.press("Ctrl+2")
    assert QApplication.focusWidget().text() == "Add files…"
    window.open_paths([write_jsonl(user.folder / "marked.jsonl", *marked_up())])
    user.settle()
    for layer in user.session.layers:
        user.workspace.use_layer(layer)
        user.press("Ctrl+Right")
        if user.window.commands["summary"].isEnabled():
            user.window.commands["summary"].trigger()
        check(user, layer)
    view.show_workspace("search").search(Query(layer="own"))
    for number, name in enumerate(WORKSPACES, 1):
        user.press(f"Ctrl+{number}")
        assert view.tabs.currentIndex() == number - 1 and view.page.isAncestorOf(QApplication.focusWidget())
        tabs = getattr(view.page, "tabs", None)
        for page in reversed(range(tabs.count() if tabs else 1)):
            if tabs:
                tabs.setCurrentIndex(page)
            check(user, f"{name}, page {page}")
        for command in DIALOGS.get(name, "").split():
            user.wait(window.commands[command].isEnabled)
            window.commands[command].trigger()
            user.activate(dialog := user.dialog())
            assert dialog.size().boundedTo(SCREEN) == dialog.size() and not faults(dialog, SCREEN), command
            dialog.reject()
            user.activate()


def test_the_audit_finds_what_it_looks_for(qtbot):
    qtbot.addWidget(dialog := QDialog())
    layout, lower, nameless = QVBoxLayout(dialog), QPushButton(MARKUP, dialog), QComboBox(dialog)
    for widget in (nameless, QLabel(MARKUP), lower):
        layout.addWidget(widget)
    dialog.show()
    found = [fault.split()[0] for fault in faults(dialog, QSize(10, 10))]
    assert found == ["needs", "no", "Tab", "not", "not"]


def test_the_arrows_go_through_the_workspaces_and_f6_leaves_the_text(user):
    user.open("Ida left, and Tom stayed.")
    view = user.window.view
    view.tabs.setFocus(Qt.FocusReason.TabFocusReason)
    user.press("Right", "Left", "Right")
    assert view.page is view.pages["simplify"] and view.tabs.hasFocus()
    user.press("Ctrl+2")
    assert view.page.text.columns.hasFocus() and "W  edit" in hint_line(user.window.commands, view.hints())
    user.press("F6")
    assert isinstance(QApplication.focusWidget(), QPushButton)


def test_the_tour_leads_to_every_layer_and_workspace(user):
    user.push(user.window.page.stops["Aspects"])
    view = user.window.view
    assert (user.session.sheet.entry.id, user.workspace.editor.layer.name) == ("copper-ladle", "aspects")
    user.push(view.tour.onward)
    assert user.workspace.editor.layer.name == "discourse" and "* swaps" in view.tour.advice.text()
    documents = {entry.id for entry in user.session.entries.values()}
    assert all(
        stop.document in {"", *documents} and stop.layer in {"", *user.session.layers} for stop in STOPS
    )
    assert {stop.workspace for stop in STOPS} == set(WORKSPACES)
    assert all(stop.advice.format_map(user.window.commands) for stop in STOPS)
    user.push(view.tour.end)
    assert not view.tour.isVisible() and user.canvas.hasFocus()
    user.press("Shift+F1", "Shift+F1")
    assert view.tour.isVisible() and view.page is view.pages["simplify"]
    user.run("work blind")
    assert not view.tour.isVisible() and not user.window.commands["tour"].isEnabled()
