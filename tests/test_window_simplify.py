"""The Simplify workspace, by keys and clicks."""

import json

import pytest
from driver import LEFT, PLAIN, read_jsonl
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog
from rewrite_samples import PARTY, RIVAL, SENTENCES, TEXT, TIDE

from annotator.gui.simplify.switches import Switches


class Reader:
    def __init__(self, user):
        self.user = user

    @property
    def workspace(self):
        return self.user.window.view.pages["simplify"]

    @property
    def page(self):
        return self.workspace.text

    @property
    def pair(self):
        return self.workspace.review.pair

    def press(self, *keys):
        for key in keys:
            self.user.press(key)
            self.user.wait(lambda: not self.workspace.review.is_searching)

    def go(self, number):
        self.press("Home", *["Down"] * (number + 1))
        assert self.pair.original == SENTENCES[number]

    def measured(self):
        self.user.wait(lambda: self.workspace.measures.figures)
        return self.workspace.measures.figures


@pytest.fixture
def reader(user):
    user.open({"id": "tide", "lang": "en", "text": TEXT})
    made = Reader(user)
    made.press("Ctrl+2")
    return made


def test_every_decision_by_key_lasts_undoes_and_travels(user, reader, command):
    page = reader.page
    assert reader.pair.sentences == TIDE and page.state.text() == "Suggested"
    row = page.columns.row(reader.pair)
    assert [(TEXT[start:end], kind) for (start, end), kind in row.left.marks] == [(", and", "dropped")]
    reader.press("5", "4", "R", "2", "Return")
    assert reader.pair.sentences == PARTY
    reader.press("U")
    assert len(reader.pair.sentences) == 2 and page.remark.text() == "1 step undone."
    reader.press("N")
    QTest.keyClick(QApplication.activePopupWidget(), "5")
    user.activate()
    assert page.errors.text() == "Incorrect transformation"
    reader.press("Tab", "1", "Del")
    assert reader.pair.original == SENTENCES[2]  # It is still open.
    reader.press("Ctrl+1", "Ctrl+Z")
    assert reader.page.isVisible() and (reader.pair.original, reader.pair.status) == (
        SENTENCES[3],
        "suggested",
    )
    reader.press("Ctrl+Y")
    assert reader.pair.wording == [SENTENCES[3]]

    user.restart()
    reader.press("Ctrl+2")
    assert reader.pair.undone and reader.pair.errors == ["transformation"]
    (document,) = read_jsonl(exported := user.export("jsonl", "out.jsonl"))
    decisions = [each for each in document["layers"]["simplification"] if each.get("decided")]
    assert [each["status"] for each in decisions] == ["accepted", "suggested", "rejected"]
    assert decisions[0]["sentences"] == TIDE
    assert document["layers"]["ratings"][0]["ratings"] == {
        "grammar": 5,
        "original grammar": 4,
        "original ease": 2,
    }
    command("import", "copy.annotator", exported)
    figures = [
        json.loads(command("simplification", each, "--json")) for each in (user.path, "copy.annotator")
    ]
    assert figures[0] == figures[1] and figures[0]["errors"] == {"transformation": 1}
    assert figures[0]["rules"] == {
        "compound": {"right": 1, "applied": 1},
        "object": {"right": 0, "applied": 1},
    }


def test_signs_clauses_and_switches_change_what_is_open_and_nothing_else(user, reader):
    reader.press("S")
    assert user.canvas.hasFocus() and (user.focused_words, user.focus.item.label) == (", and", "CEV")
    reader.press("Del", "Ctrl+2")
    assert reader.pair.sentences == [SENTENCES[0]]
    reader.press("Ctrl+Z", "Ctrl+2", "Return")

    user.run("switch schemes")
    switches = user.dialog(Switches)
    QTest.mouseClick(switches.schemes["compound"], LEFT, pos=QPoint(8, 8))
    assert reader.pair.sentences == [SENTENCES[2]]
    assert reader.workspace.review.at(TEXT.index("tide")).sentences == TIDE
    user.push(switches.usual)
    QTest.keyClicks(switches.spans, "by the")
    switches.accept()
    user.activate()
    reader.go(3)
    assert len(reader.pair.sentences) == 2
    reader.press("Ctrl+1")
    clause = next(each for each in user.session.sheet.all_items("clauses") if "letter" in each.quote(TEXT))
    user.session.go_to(user.session.sheet.entry.uid, "clauses", ((), clause.fragments))
    reader.press("Del", "Ctrl+2")
    assert reader.pair.sentences == [SENTENCES[3]]


def test_half_typed_wording_is_never_lost(user, reader):
    reader.press("W", "Ctrl+A", "Del", "Return")
    assert "cannot be empty" in user.read_message()
    user.type("The tide <b>turned. Dr. Lee's boat")
    user.restart()
    reader.press("Ctrl+2", "W")
    user.type(" stayed")
    QTest.mouseClick(reader.page.columns.viewport(), LEFT, PLAIN, QPoint(60, 25))
    assert reader.pair.original == "😀 News" and not reader.page.wording.isVisible()
    reader.press("Down", "W")
    user.type(".")
    reader.press("Return")
    reader.go(0)
    assert reader.pair.sentences == ["The tide <b>turned.", "Dr. Lee's boat stayed."]
    assert reader.page.state.text() == "Edited" and not reader.page.columns.drafts
    reader.press("U", "Del")
    reader.go(0)
    reader.press("Return")
    reader.go(0)
    assert reader.pair.wording[1] == "Dr. Lee's boat stayed."


def test_compare_blind_reveal_and_agree(user, reader, command):
    (path := user.folder / "rival.txt").write_text("\n".join(RIVAL), "utf-8")
    user.run("import another system")
    user.activate(user.dialog(QFileDialog))
    user.type(str(path))
    user.press("Return")
    user.activate(user.dialog(QInputDialog))
    user.type("Rival")
    user.press("Return")
    page = reader.workspace.compare
    user.wait(lambda: page.versions and not user.dialogs())
    user.activate()
    for name in ("second", "first"):
        user.become(name)
        for original in (SENTENCES[0], SENTENCES[3]):  # Elsewhere the two systems agree.
            assert page.original.text() == original
            for _ in page.versions:
                is_rival = page.versions[page.chosen].systems == ["Rival"]
                reader.press(*("234" if is_rival else "555"), "Down")
            reader.press(*["Down"] * (page.versions[0].systems == ["Rival"]), "Return")
    user.push(page.reveal)
    figures = reader.measured()
    assert (figures.preferences["Annotator"].won, figures.preferences["Rival"].lost) == (4, 4)
    assert reader.workspace.measures.tables["Ratings"].topLevelItem(1).text(1) == "2.00 (4)"

    report = json.loads(command("agreement", user.path, "--layer", "ratings", "--json"))
    assert report["alpha_interval"] == 1
    reader.press("T")
    assert reader.page.isVisible()
    reader.press("Ctrl+3")
    agreement = user.window.view.pages["agreement"]
    user.wait(lambda: agreement.report)
    assert {"Ease", "Grammar", "Meaning", "Preferred"} <= {
        each.title for each in agreement.report.comparisons
    }


def test_blind_work_shows_no_proposal(user, reader):
    user.run("work blind")
    reader.go(0)
    assert reader.page.isVisible() and reader.pair.sentences == [SENTENCES[0]] and not reader.page.steps.step
    assert not user.window.commands["compare_systems"].isEnabled()
    reader.press("Return")
    assert reader.pair.original == SENTENCES[1]
    user.run("work blind")
    reader.go(0)
    assert reader.pair.sentences == [SENTENCES[0]] and reader.pair.item.suggestion is None


def test_tab_goes_on_to_the_next_document_with_an_open_sentence(user):
    dutch = "De trein was te laat, en de bus stond in de file."
    user.open(*({"lang": "en", "text": text} for text in SENTENCES[:2]), {"lang": "nl", "text": dutch})
    reader = Reader(user)
    reader.press("Ctrl+2", "Return")
    assert reader.pair.sentences == ["De trein was te laat.", "De bus stond in de file."]
    reader.press("Del")
    assert user.window.message.text() == "No sentence is open."
    reader.press("Ctrl+Z", "Ctrl+Z")
    assert (reader.pair.sentences, reader.pair.status) == (TIDE, "suggested")


def test_scrolling_lays_out_only_what_is_in_view(user):
    user.open({"lang": "en", "text": "\n\n".join([SENTENCES[0]] * 60)}, {"lang": "en", "text": " "})
    reader = Reader(user)
    reader.press("Ctrl+2")
    columns, length = reader.page.columns, len(user.session.sheet.text)
    assert 3 < len(list(columns.visible())) < 20
    reader.press("End")
    *_, (last, row, y) = columns.visible()
    bar = columns.verticalScrollBar()
    assert last.span[1] == length and y + row.height <= columns.viewport().height()
    assert bar.value() == bar.maximum()
    reader.press("Tab")
    assert reader.pair.span[0] == bar.value() == 0
    reader.press("PgDown")
    assert next(columns.visible())[0].span[0] > 0
    reader.press("Ctrl+PgDown", "Return", "Tab", "W", "1", "C", "Return", "T")
    assert reader.pair is None


def test_either_accept_button_takes_what_is_being_typed(user, reader):
    reader.press("W")
    user.type(" It was safe.")
    user.push(reader.page.buttons["accept"])
    reader.go(0)
    assert reader.pair.wording == [*TIDE, "It was safe."] and not reader.page.columns.drafts
