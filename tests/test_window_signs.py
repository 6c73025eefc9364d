"""Correcting signs in the window, by keyboard and mouse."""

from itertools import combinations

import pytest
from driver import mark, read_jsonl
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from annotator.gui.annotate.painting import handles

TEXT = "The kettle boiled, and Bea poured tea or coffee. Her guest, who was late, said that he had run."
SIGNS = [", and", "or", ", who", ",", "that"]


def test_the_first_suggestion_comes_into_focus_and_each_costs_one_key(user):
    user.open(TEXT)
    assert user.words("suggested") == SIGNS
    assert user.focused_words == ", and"
    user.press("Return", "Del")
    assert user.labelled("accepted") == [(", and", "CEV")]
    assert user.words("rejected") == ["or"]
    assert user.focused_words == ", who"
    second = user.focus.item.suggestion.ranking[1][0]
    user.press("2")
    assert (", who", second) in user.labelled("accepted")
    user.press("Tab")
    assert user.focused_words == "that"
    user.press("Shift+Tab")
    assert user.focused_words == ","


def test_typed_letters_relabel(user):
    user.open(TEXT)
    user.type("cmad")
    user.press("Return")
    (item,) = user.items("accepted")
    assert (item.label, item.suggestion.label) == ("CMAdv", "CEV")
    assert user.canvas.hasFocus()
    user.type("zzz")
    user.press("Return", "Esc")
    assert len(user.items("accepted")) == 1
    assert user.canvas.hasFocus()


def test_a_sentence_is_reviewed_by_its_last_decision_or_by_one_key(user):
    user.open(TEXT)
    sheet, first_end = user.session.sheet, TEXT.index(" Her")
    user.press("Return")
    assert sheet.reviewed("signs") == []
    user.press("Return")
    assert sheet.reviewed("signs") == [(0, first_end)]
    user.press("Space")
    assert sheet.reviewed("signs") == [(0, len(TEXT))]
    assert user.words("accepted") == SIGNS
    user.wait(lambda: user.workspace.documents.tally.shares(sheet.entry.uid).get("signs") == 1)
    user.press("Ctrl+R")
    assert sheet.reviewed("signs") == [(0, first_end)]
    assert user.words("accepted") == SIGNS


def test_a_rejected_suggestion_can_be_taken_back_by_its_label(user):
    user.open(TEXT)
    user.press("Del")
    _, layout, y = next(user.canvas.visible())
    user.click(layout.tags[user.items("rejected")[0].id].box.center().toPoint() + QPoint(user.canvas.left, y))
    user.press("Return")
    assert user.words("accepted") == [", and"]


def test_spans_are_drawn_resized_and_deleted_by_keys(user):
    user.open(TEXT)
    user.press("Right", "Shift+Right")
    assert user.focused_words == "Bea poured"
    user.type("special")
    user.press("Return", "Shift+Right", "Shift+Down")
    assert user.labelled("accepted") == [("poured tea", "SPECIAL")]
    user.press("Del")
    assert user.words("accepted") == []
    assert user.words("suggested") == SIGNS


def test_a_boundary_is_dragged_by_its_handle(user):
    user.open(TEXT)
    _, layout, y = next(user.canvas.visible())
    grip = handles(layout, user.focus.fragments)[1].toPoint() + QPoint(user.canvas.left, y)
    user.drag(grip, user.point(TEXT.index(" poured"), -2))
    assert user.words("accepted") == [", and Bea"]
    assert user.words("suggested") == SIGNS[1:]


def test_undo_reaches_across_documents_and_restarts(user):
    user.open(TEXT, "Mice and rats fled.")
    user.press("Return", "Ctrl+PgDown", "Del")
    user.restart()
    user.press("Ctrl+Z")
    assert user.words("suggested") == ["and"]
    user.press("Ctrl+Z")
    assert (user.session.sheet.text, user.focused_words, user.words("accepted")) == (TEXT, ", and", [])
    user.restart()
    user.press("Ctrl+Shift+Z")
    assert user.words("accepted") == [", and"]


def test_a_selection_after_an_emoji_counts_code_points(user):
    user.open("😀 The stew was cold.")
    user.drag(user.point(6, 1), user.point(10, -1))
    user.press("1")
    assert [item.fragments for item in user.items("accepted")] == [((6, 10),)]


def test_combining_accents_stay_whole_and_are_found(user):
    text = "Het cafe\u0301 en de idee\u0308n bleven."
    user.open(text)
    assert [item.span for item in user.items()] == [(10, 12)]
    user.press("Left")
    assert user.focused_words == "cafe\u0301"
    user.press("Right", "Right", "Right")
    assert user.focused_words == "idee\u0308n"
    user.press("Ctrl+F")
    user.workspace.find_bar.field.insert("CAFÉ")
    assert (user.focused_words, user.workspace.find_bar.count.text()) == ("cafe\u0301", "1 of 1")


def test_a_selection_from_a_run_of_spaces_snaps_and_survives_conllu(user, command):
    text = "Rain fell     yet nobody minded."
    user.open(text)
    user.drag(user.point(11), user.point(16))
    user.press("1")
    assert [item.span for item in user.items("accepted")] == [(14, 17)]
    command("convert", user.export("conllu", "out.conllu"), "--format", "jsonl", "-o", "back.jsonl")
    (document,) = read_jsonl(user.folder / "back.jsonl")
    assert [document["text"][sign["start"] : sign["end"]] for sign in document["layers"]["signs"]] == ["yet"]


def test_work_before_and_after_an_export_is_kept(user):
    user.open(TEXT)
    user.press("Return")
    (exported,) = read_jsonl(user.export("jsonl", "out.jsonl"))
    user.press("Return")
    user.restart()
    assert user.words("accepted") == SIGNS[:2]
    assert [sign["status"] for sign in exported["layers"]["signs"]] == ["accepted"] + ["suggested"] * 4
    assert exported["annotator"] == "first"


def test_a_rejection_holds_for_one_text_and_one_person(user):
    user.open({"id": "one", "text": TEXT}, {"id": "two", "text": TEXT})
    user.press("Del", "Ctrl+PgDown")
    assert user.words("suggested") == SIGNS
    user.press("Ctrl+PgUp")
    user.become("second")
    assert user.words("suggested") == SIGNS
    user.press("Ctrl+Z")
    assert "nothing to undo" in user.window.message.text()
    user.become("first")
    assert user.words("suggested") == SIGNS[1:]


def test_accepting_confident_suggestions_is_one_step(user):
    user.open(TEXT)
    before = user.items()
    confident = [item for item in before if item.suggestion.confidence > 0.9]
    user.run("accept confident")
    user.answer("90")
    accepted = user.items("accepted")
    assert len(accepted) == len(confident) > 0
    for decided, proposed in zip(accepted, confident, strict=True):
        assert decided.suggestion.model == proposed.suggestion.model != ""
        assert decided.suggestion.confidence == proposed.suggestion.confidence
    assert user.session.sheet.reviewed("signs") == []
    user.press("Ctrl+Z")
    assert user.items() == before


def test_an_unsure_item_is_listed_with_its_note_and_stays_open(user):
    user.open(TEXT, "Another text.")
    user.press("Tab", "Ctrl+U", "Ctrl+M")
    user.type("<b>ask</b> the team")
    user.press("Ctrl+PgDown", "Ctrl+Shift+U")
    cases = user.workspace.worklists.unsure.cases
    assert [lead.caption.split(" · ")[1] for lead in cases.rows] == ["<b>ask</b> the team"]
    user.click_row(cases, 0)
    assert (user.focused_words, user.focus.item.status) == ("or", "suggested")
    assert user.workspace.inspector.note.text() == "<b>ask</b> the team"


def test_a_note_that_is_being_typed_survives_closing(user):
    user.open(TEXT)
    user.press("Ctrl+M")
    user.type("half a thought")
    user.restart()
    assert user.items()[0].note == "half a thought"


def test_a_hidden_layer_draws_nothing_and_takes_no_blind_decision(user):
    user.open(TEXT)
    user.press("Ctrl+Shift+H")
    assert next(user.canvas.visible())[1].tags == {}
    user.press("Return")
    assert user.words("accepted") == []
    assert len(next(user.canvas.visible())[1].tags) == len(SIGNS)


def test_digits_work_with_shift_and_keys_can_be_rebound(user):
    user.open(TEXT)
    QTest.keyClick(user.canvas, "1", Qt.KeyboardModifier.ShiftModifier)
    assert user.words("accepted") == SIGNS[:1]
    user.run("change keys")
    dialog = user.dialog()
    belgian = next(
        each for each in dialog.findChildren(type(user.window.view.person)) if "Belgian" in each.text()
    )
    user.push(belgian)
    row = dialog.list.findItems("Reject or delete", Qt.MatchFlag.MatchRecursive)[0]
    dialog.list.scrollToItem(row)
    QTest.mouseClick(
        dialog.list.viewport(), Qt.MouseButton.LeftButton, pos=dialog.list.visualItemRect(row).center()
    )
    user.press("F8")
    user.wait(lambda: row.text(1) == "F8")
    dialog.accept()
    user.activate()
    user.press("&", "Del", "F8")
    assert (user.words("accepted"), user.words("rejected")) == (SIGNS[:2], [", who"])
    assert type(user.window.settings).load().keys["reject"] == "F8"


@pytest.mark.parametrize("zoom", ["Ctrl+0", "Ctrl+=", "Ctrl+-"])
def test_crowded_labels_overlap_neither_each_other_nor_the_text(user, zoom):
    text = "a, " * 120 + "end."
    signs = [mark(text, ",", "COMBINATORY", 3 * number) for number in range(120)]
    user.open({"text": text, "lang": "en", "layers": {"signs": signs}})
    user.press(zoom, zoom, zoom)
    _, layout, _ = next(user.canvas.visible())
    boxes = [tag.box for tag in layout.tags.values()]
    assert len(boxes) == 120
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert not any(box.intersects(line) for box in boxes for line in layout.boxes(layout.span))
    width = user.canvas.viewport().width()
    assert all(
        box.left() + user.canvas.left >= 0 and box.right() + user.canvas.left <= width for box in boxes
    )


def test_tab_ends_on_the_sentences_that_had_no_suggestion(user):
    user.open("Nobody spoke. Tea or coffee came. All drank.")
    shares = user.workspace.documents.tally.shares
    user.press("Return", "Tab")
    assert user.focused_words == "All"
    assert 0 < shares(user.session.sheet.entry.uid)["signs"] < 0.5
    user.press("Space", "Tab", "Space")
    assert shares(user.session.sheet.entry.uid)["signs"] == 1
