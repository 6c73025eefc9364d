"""Editing coreference in the window, as entities."""

import re

from driver import LEFT, read_jsonl
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

TEXT = "Mara met Joost at the mill. She liked him, and her dog liked the wheel. Joost fed the dog."
CTRL = Qt.KeyboardModifier.ControlModifier


def suggested(text, *chains):
    """Each chain is a pattern that finds its mentions."""
    layer = [
        {
            "status": "suggested",
            "mentions": [{"start": hit.start(), "end": hit.end()} for hit in re.finditer(chain, text)],
        }
        for chain in chains
    ]
    return {"text": text, "lang": "en", "layers": {"coreference": layer}}


def start(user, *chains):
    user.open(
        suggested(TEXT, *(chains or (r"Mara|She|her\b", "Joost|him", "her dog|the dog"))), layer="coreference"
    )


def chains(user):
    chaining = user.workspace.chaining
    return sorted(
        [chaining.words(place) for place in chaining.entities.mentions(each)]
        for each in chaining.entities.members
    )


def label_of(user, words):
    _, layout, y = next(user.canvas.visible())
    tag = next(tag for tag in layout.tags.values() if tag.mark.item.quote(TEXT) == words)
    return tag.box.center().toPoint() + QPoint(user.canvas.left, y)


def test_an_entity_lights_up_and_keys_step_through_it(user):
    start(user)
    panel = user.workspace.entity_panel
    assert [panel.list.model().index(row).data() for row in range(3)] == ["Mara", "Joost", "her dog"]
    shade = user.canvas.viewport().grab().toImage().pixelColor(spot := user.at("him") + QPoint(0, -8))
    user.click_row(panel.list, 1)
    assert user.canvas.viewport().grab().toImage().pixelColor(spot) != shade
    visited = []
    for key in ("Alt+Right", "]", "Alt+Right", "["):
        user.press(key)
        visited.append(user.focus.item.start)
    assert visited == [TEXT.index("him"), TEXT.rindex("Joost"), TEXT.index("Joost"), TEXT.rindex("Joost")]
    user.press("Shift+Return")
    assert user.words("accepted") == ["Joost", "him", "Joost"]


def test_a_mention_joins_a_chain_by_key_by_name_and_by_dragging(user):
    start(user)
    user.click("She")
    user.press("0")
    assert ["She"] in chains(user)
    user.click("She")
    user.type("joo")
    user.press("Return")
    assert ["Joost", "She", "him", "Joost"] in chains(user)
    user.drag(label_of(user, "She"), user.at("Mara"))
    assert ["Mara", "She", "her"] in chains(user)
    panel = user.workspace.entity_panel.list
    row = panel.viewport().mapToGlobal(panel.visualRect(panel.model().index(2)).center())
    user.drag(label_of(user, "him"), user.canvas.viewport().mapFromGlobal(row))
    assert ["him", "her dog", "the dog"] in chains(user)
    assert user.words("accepted") == ["She", "him"]


def test_a_click_takes_the_noun_phrase_and_other_occurrences_follow(user):
    start(user, "Mara|She")
    user.click("mill")
    assert user.focused_words == "the mill"
    user.click("Joost")
    user.press("0", "Ctrl+D")
    assert chains(user) == [["Joost", "Joost"], ["Mara", "She"]]


def test_chains_merge_and_split_by_multi_selection(user):
    start(user)
    panel = user.workspace.entity_panel

    def also(view, row):
        QTest.mouseClick(view.viewport(), LEFT, CTRL, view.visualRect(view.model().index(row)).center())

    user.click_row(panel.list, 0)
    also(panel.list, 1)
    user.push(panel.merge)
    assert ["Mara", "Joost", "She", "him", "her", "Joost"] in chains(user)
    assert user.words("accepted") == []
    user.click_row(panel.mentions, 1)
    also(panel.mentions, 3)
    user.push(panel.split)
    assert chains(user) == [["Joost", "him"], ["Mara", "She", "her", "Joost"], ["her dog", "the dog"]]


def test_merged_interleaved_chains_are_whole_again_after_undo_from_elsewhere(user):
    text = " ".join(f"Ada{number} saw Bob{number}." for number in range(20))
    user.open(suggested(text, r"Ada\d+", r"Bob\d+"), "Another text.", layer="coreference")
    before = chains(user)
    user.press("Shift+Return", "Ctrl+J", "1")
    assert [len(chain) for chain in chains(user)] == [40]
    user.press("Ctrl+PgDown", "Ctrl+Z")
    assert chains(user) == before


def test_links_and_flags_are_drawn_apart_and_exported(user):
    start(user)
    user.click("wheel")
    user.press("Ctrl+B")
    user.click("mill")
    user.run("flag the link: modality")
    user.click("him")
    user.push(user.workspace.inspector.links.links["predicative"])
    user.press("Esc")
    user.run("flag the link: time")
    tags = next(user.canvas.visible())[1].tags.values()
    assert [(tag.mark.text, tag.mark.hue) for tag in tags if tag.mark.item.target] == [
        ("bridge: the mill [modality]", "red")
    ]
    (document,) = read_jsonl(user.export("jsonl", "out.jsonl"))
    mentions = {
        TEXT[each["start"] : each["end"]]: each
        for chain in document["layers"]["coreference"]
        for each in chain["mentions"]
    }
    (link,) = mentions["the wheel"]["links"]
    assert (link["target"], link["flags"], mentions["him"]["flags"]) == (
        mentions["the mill"]["id"],
        ["modality"],
        ["time"],
    )


def test_a_deleted_mention_and_chain_stay_gone_when_the_model_runs_again(user):
    user.open(
        "Nora Pike bought a boat. She painted it red, and she sailed it home. Nora was proud.",
        layer="coreference",
    )
    nora, boat = chains(user)
    user.click("She")
    user.press("Del")
    user.click("boat")
    user.press("Shift+Del")
    user.session.project.db.query("DELETE FROM suggestions")
    user.restart()
    assert boat[0] == "a boat"
    assert chains(user) == [[words for words in nora if words != "She"]]


def test_a_mention_drawn_from_a_run_of_spaces_survives_conll(user, command):
    text = "Then     Mara left."
    user.open({"text": text, "lang": "en", "layers": {"coreference": []}}, layer="coreference")
    user.drag(user.point(6), user.point(11))
    user.press("0")
    for format, name in (("conllu", "out.conllu"), ("conll2012", "out.conll")):
        command("convert", user.export(format, name), "--format", "jsonl", "-o", "back.jsonl")
        (document,) = read_jsonl(user.folder / "back.jsonl")
        ((mention,),) = [chain["mentions"] for chain in document["layers"]["coreference"]]
        assert document["text"][mention["start"] : mention["end"]] == "Mara"


def test_every_layer_is_corrected_and_distant_chains_merge_without_a_mouse(user):
    text = "Ilse sang and she danced.\n\n" + "Rain fell.\n\n" * 60 + "The singer bowed before she left."
    user.open(suggested(text, "Ilse|she(?= danced)", "The singer|she(?= left)"))
    user.press("2", "Ctrl+L", "Ctrl+L", "Ctrl+Up", "Home", "Esc", "Esc", "Tab", "Tab", "t")
    user.press("Ctrl+L", "Home", "Esc", "Tab", "Ctrl+J")
    user.type("singer")
    user.press("Return", "Return")
    assert chains(user) == [["Ilse", "she", "The singer", "she"]]
    sheet = user.session.sheet
    decided = [
        [item for item in sheet.all_items(layer) if item.status == "accepted" and item.fragments]
        for layer in ("signs", "roles", "coreference")
    ]
    assert [len(items) for items in decided] == [1, 1, 1]
    assert decided[1][0].label == "ArgM-TMP"


def test_a_boundary_passes_suggested_and_rejected_mentions_and_leaves_them_be(user):
    text = "Anna de Vries Smit left, and she waved."
    user.open(suggested(text, "Anna de|she", "Anna de Vries"), layer="coreference")
    user.click("de Vries")
    user.press("Del")
    assert user.words("rejected") == ["Anna de"]
    user.drag(user.point(0, 1), user.point(3))
    user.press("0", "Shift+Right", "Shift+Right")
    assert chains(user) == [["Anna de Vries"], ["Anna de Vries Smit"], ["she"]]
    assert user.words("rejected") == ["Anna de"]
