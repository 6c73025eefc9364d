"""Correcting rhetorical trees in the window."""

from discourse_samples import bracketed, document, unmark
from driver import LEFT, PLAIN
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from annotator.core.discourse import tree_of
from annotator.store.tree_decisions import items_in

RAIN = "[S-condition If it rains,] [nucleus we will stay at home.]"
LIST = "[N-joint Ida rowed] [N-joint [nucleus and Kim swam] [S-cause because it was hot.]]"
RAISED = "[nucleus [N-joint Ida rowed] [N-joint and Kim swam]] [S-cause because it was hot.]"


def tree(user, position=0):
    """Having checked that the items are just those of a valid tree."""
    sheet = user.session.sheet
    sentence = sheet.sentence_at(position)
    items = items_in(sheet, "discourse", sentence)
    assert [(item.span, item.label) for item in items] == [
        (node.span, node.label) for node in tree_of(sentence, items).stored()
    ]
    return bracketed(sheet.text, sentence, items)


def test_one_key_accepts_a_tree_and_one_undo_takes_that_back(user):
    user.open(unmark(RAIN)[0] + " We left.", layer="discourse")
    assert user.workspace.sentence_panel.discourse.isVisible()
    user.press("Return")
    assert user.labelled("accepted") == [
        ("If it rains,", "S-condition"),
        ("we will stay at home.", "nucleus"),
    ]
    assert user.focused_words == "We left."
    assert user.session.sheet.reviewed("discourse") == [(0, 34)]
    user.press("Ctrl+Z")
    assert (user.labelled("accepted"), user.session.sheet.reviewed("discourse")) == ([], [])


def test_a_tree_is_corrected_without_a_mouse_and_stays_so(user):
    user.open(unmark(RAIN)[0] + " We left.", layer="discourse")
    user.press("*")
    assert tree(user) == "[nucleus If it rains,] [S-condition we will stay at home.]"
    user.type("s-cau")
    user.press("Return")
    assert tree(user) == "[S-cause If it rains,] [nucleus we will stay at home.]"
    user.press("Shift+Right")
    assert tree(user) == "[S-cause If it rains, we] [nucleus will stay at home.]"
    user.press("Ctrl+Z", "Ctrl+Right", "Left", "Left", "Left", "|")
    assert tree(user).endswith("[nucleus [nucleus we will stay] [S-elaboration at home.]]")
    assert user.focused_words == "at home."
    user.press("+")
    assert user.focused_words == "we will stay at home."
    user.press("-", "<")
    assert tree(user) == "[nucleus If it rains, we will stay] [S-elaboration at home.]"
    user.press("Del", "Ctrl+R")
    user.restart()
    assert tree(user) == "[single If it rains, we will stay at home.]"


def test_keys_attach_a_satellite_elsewhere_and_notes_stay(user):
    noted = document(LIST)
    noted["layers"]["discourse"][-1]["note"] = "both?"
    user.open(noted, layer="discourse")
    user.click("because")
    user.press(")")
    assert (tree(user), user.focus.item.note) == (RAISED, "both?")
    user.press("(")
    assert tree(user) == LIST
    with user.qtbot.waitSignal(user.session.said) as said:
        user.press(">")
    assert tree(user) == LIST
    assert "No segment comes after" in said.args[0]


def test_the_mouse_drags_swaps_splits_and_joins(user):
    user.open(document(LIST), layer="discourse")
    user.click("Ida")
    view = user.workspace.sentence_panel.discourse
    canvas, text = view.tree, user.session.sheet.text

    def word(form):
        words = (each for shape in canvas.figure.shapes.values() for each in shape.words)
        return next(each.box for each in words if each.text == form)

    root = canvas.figure.shapes[0, len(text)].bar.center().toPoint()
    user.drag(word("because").center().toPoint(), root, canvas)
    assert tree(user) == RAISED
    cause = next(tag.box.center().toPoint() for tag in canvas.figure.tags if tag.text == "cause")
    QTest.mouseClick(canvas, LEFT, PLAIN, cause)
    QTest.mouseDClick(canvas, LEFT, PLAIN, cause)
    assert tree(user).endswith("[nucleus because it was hot.]")
    QTest.mouseClick(canvas, LEFT, PLAIN, (word("was").topLeft() + QPointF(-2, 8)).toPoint())
    assert tree(user).endswith("[nucleus [nucleus because it] [S-elaboration was hot.]]")
    user.push(view.tools["join_previous"])
    assert tree(user).endswith("[nucleus because it was hot.]")
    assert user.canvas.hasFocus()


def test_working_blind_a_tree_is_built_by_labelling_words(user):
    user.open("The pilot, who was ill, stayed ashore. We left.", layer="discourse")
    user.run("work blind")
    for dialog in user.dialogs():
        dialog.accept()
    user.activate()
    assert not user.items()
    user.drag(user.at("who"), user.point(22, 3))
    user.type("elab")
    user.press("Return", "Space", "Space")
    assert tree(user) == (
        "[N-same-unit [nucleus The pilot,] [S-elaboration who was ill,]] [N-same-unit stayed ashore.]"
    )
    assert user.labelled()[-1] == ("We left.", "single")


def test_confident_trees_are_accepted_whole_but_for_a_flagged_node(user):
    user.open(f"{unmark(RAIN)[0]} {unmark(RAIN)[0]}", layer="discourse")
    user.press("Ctrl+U")
    assert tree(user) == RAIN
    assert not user.items("accepted")
    user.workspace.editor.accept_above(0.1)
    assert user.words("suggested") == ["If it rains,"]
    assert tree(user) == tree(user, 40) == RAIN


def test_one_digit_adjudicates_a_sentence(user):
    people = (document(marked, id="one", annotator=name) for name, marked in (("ann", LIST), ("bo", RAISED)))
    user.open(*people, layer="discourse")
    user.press("Ctrl+5")
    walk = user.window.view.pages["adjudicate"].walk
    user.wait(lambda: walk.focus)
    hearing, docket, point = walk.focus
    winner = (LIST, RAISED)[point.options[0].people[0]]
    user.press("1")
    gold = hearing.sheet
    assert bracketed(gold.text, user.session.sheet.sentence_at(0), gold.all_items("discourse")) == winner
    assert not any(map(docket.is_open, docket.points))
