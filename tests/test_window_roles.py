"""Correcting roles and syntax in the window."""

import zipfile

from driver import LEFT, mark, read_jsonl
from lxml import etree
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

TEXT = "The old baker sold a loaf of bread to a child and smiled."
FRAME = """<frameset><predicate lemma="sell"><roleset id="sell.01" name="give for money">
<aliases><alias pos="v">sell</alias></aliases>
<roles><role n="0" descr="vendor"/><role n="1" descr="wares"/></roles></roleset></predicate></frameset>"""


def bare(text, *predicates, lang="en"):
    """Reviewed, so that nothing else is suggested."""
    return {"text": text, "lang": lang, "layers": {"roles": list(predicates)}}


def arguments(user, *statuses):
    predicate = user.focus.predicate
    pairs = zip(user.items(*statuses), user.labelled(*statuses), strict=True)
    return [pair for item, pair in pairs if item.parent == predicate.id]


def test_tab_walks_a_predicate_and_then_its_arguments(user):
    user.open(TEXT, layer="roles")
    assert (user.focused_words, user.focus.item.label) == ("sold", "sell.01")
    tags = next(user.canvas.visible())[1].tags.values()
    assert sorted(tag.mark.text for tag in tags) == ["Arg0", "Arg1", "Arg2", "sell.01", "smile.01"]
    user.press("Return", "Return", "Return", "t")
    assert user.focused_words == "smiled"
    assert arguments(user) == [("The old baker", "Arg0")]
    assert user.labelled("accepted")[1:] == [
        ("The old baker", "Arg0"),
        ("a loaf of bread", "Arg1"),
        ("to a child", "ArgM-TMP"),
    ]


def test_the_table_lists_the_predicates_and_leads_to_their_arguments(user):
    user.open(TEXT, layer="roles")
    table = user.workspace.sentence_panel.predicates
    assert [table.item(row, 0).text() for row in range(table.rowCount())] == [
        "sold · sell.01",
        "smiled · smile.01",
    ]
    user.click_row(table, 1, 1)
    assert (user.focused_words, user.focus.predicate.label) == ("The old baker", "smile.01")
    user.press("Return")
    assert user.labelled("accepted") == [("The old baker", "Arg0")]


def test_a_click_takes_the_phrase_which_grows_and_shrinks_along_the_tree(user):
    user.open(bare(TEXT, mark(TEXT, "sold", "sell.01")), layer="roles")
    user.click("sold")
    user.click("bread")
    assert user.focused_words == "a loaf of bread"
    user.press("-")
    assert user.focused_words == "of bread"
    user.press("-")
    assert user.focused_words == "bread"
    user.press("+", "1", "+")
    assert arguments(user) == [("a loaf of bread", "Arg1")]


def test_an_argument_is_added_without_a_mouse(user):
    user.open(bare(TEXT, mark(TEXT, "sold", "sell.01")), layer="roles")
    user.press("Ctrl+Right", "Left", "+", "0")
    assert arguments(user) == [("The old baker", "Arg0")]
    user.press("/")
    user.type("r-arg0")
    user.press("Return")
    assert arguments(user) == [("The old baker", "R-Arg0")]


def test_a_new_predicate_takes_its_particle_and_gets_suggested_arguments(user):
    text = "Mijn tante ruimde de zolder gisteren op."
    user.open(bare(text, lang="nl"), layer="roles")
    user.click("ruimde")
    user.press("Ctrl+Return")
    assert user.focused_words == "ruimde … op"
    user.type("tidy")
    user.press("Return")
    user.settle()
    assert user.labelled("accepted") == [("ruimde … op", "tidy.01")]
    assert ("Mijn tante", "Arg0") in arguments(user, "suggested")
    user.click("op.", Qt.KeyboardModifier.ControlModifier)
    assert user.words("accepted") == ["ruimde"]


def test_the_verb_list_offers_the_most_used_roleset_and_gathers_dummies(user):
    user.open("De boer vulde de boot. De schipper vulde het ruim. De kok vulde de kelder.", layer="roles")
    user.type("stuff.01")
    user.press("Return")
    assert [item.label for item in user.items() if not item.parent] == ["stuff.01"] * 3
    user.become("second")
    user.click("vulde het")
    assert [choice.label for choice in user.workspace.chooser().choices() if choice.key == "1"] == [
        "stuff.01"
    ]
    user.press("0")
    user.run("list dutch verbs")
    verbs = user.workspace.side.verbs
    assert verbs.verbs.topLevelItemCount() == 2
    QTest.mouseClick(verbs.dummies, LEFT, pos=QPoint(8, verbs.dummies.height() // 2))
    assert [lead.caption.split(" · ")[1:] for lead in verbs.cases.rows] == [["dummy", "second"]]


def test_installed_frames_say_what_each_role_means(user, monkeypatch):
    user.open(TEXT, layer="roles")
    monkeypatch.setenv("ANNOTATOR_DATA", str(user.folder / "data"))
    with zipfile.ZipFile(user.folder / "frames.zip", "w") as archive:
        archive.writestr("frames/sell.xml", FRAME)
    user.run("frames from an archive")
    dialog = user.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(user.folder / "frames.zip"))
    dialog.accept()
    user.wait(lambda: "1 roleset" in user.window.message.text())
    user.activate()
    guide = user.workspace.inspector.guide
    assert all(words in guide.text() for words in ("give for money", "vendor", "wares"))
    user.press("Tab")
    assert "vendor" in guide.text()


def test_a_rejected_sign_and_role_stay_gone_after_retraining_and_a_restart(user):
    user.open(TEXT + " Nobody came or called.", "Tom wrote a letter, and she read it or burnt it.")
    user.press("Del")
    user.workspace.use_layer("roles")
    user.press("Ctrl+Up")
    user.click("sold")
    user.press("Tab", "Del", "Ctrl+PgDown", "Space")
    user.workspace.use_layer("signs")
    user.press("Space")
    for layer in ("signs", "roles"):
        card = user.retrain(layer)
        user.wait(lambda card=card: not card.worker.is_busy)
        assert "retrained" in card.in_use.text(), card.remark.text()
    user.press("Ctrl+1", "Ctrl+PgUp")
    user.restart()
    assert user.words("suggested") == ["or"]
    assert "retrained" in user.items("suggested")[0].suggestion.model
    user.workspace.use_layer("roles")
    user.click("sold")
    assert [words for words, _ in arguments(user, "suggested")] == ["a loaf of bread", "to a child"]


def test_suggestions_and_exports_follow_a_corrected_tree(user):
    user.open("De kok snijdt de taart met een mes.", layer="roles")
    assert ("met een mes", "ArgM-MNR") in arguments(user) or ("met een mes", "Arg2") in arguments(user)
    user.press("Ctrl+T")
    view = user.workspace.sentence_panel.dependencies
    arcs = view.arcs
    user.drag(*(QPoint(round(arcs.xs[word]), arcs.height() - 40) for word in (7, 4)), arcs)
    view.relation.setFocus()
    view.relation.setCurrentText("nmod:poss")
    user.press("Up")
    view.lemma.setFocus()
    user.press("Ctrl+A")
    user.type("lemmet")
    user.press("Return")
    user.settle()
    knife = user.session.sheet.sentence_at(0).tokens[7]
    assert (knife.head, knife.rel, knife.lemma) == (4, "nmod", "lemmet")
    assert ("de taart met een mes", "Arg1") in arguments(user)
    with zipfile.ZipFile(user.export("alpino", "trees.zip")) as archive:
        tree = etree.fromstring(archive.read(archive.namelist()[0]))
    assert tree.xpath('//node[@rel="obj1"]/node[@cat="pp"]//node[@lemma="lemmet"]')
    user.canvas.setFocus()
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    user.settle()
    assert user.session.sheet.sentence_at(0).source == "parser"
    assert ("de taart", "Arg1") in arguments(user)


def test_a_node_of_the_alpino_tree_selects_its_words(user):
    user.open(
        bare("De kok snijdt de taart.", mark("De kok snijdt", "snijdt", "cut.01"), lang="nl"), layer="roles"
    )
    user.click("snijdt")
    panel = user.workspace.sentence_panel
    QTest.mouseClick(panel.tabBar(), LEFT, pos=panel.tabBar().tabRect(panel.indexOf(panel.phrases)).center())
    tree = panel.phrases.tree
    tree.grab()
    node = next(node for node in tree.nodes if node.rel == "obj1")
    QTest.mouseClick(tree, LEFT, pos=node.centre.toPoint())
    user.press("1")
    (document,) = read_jsonl(user.export("jsonl", "out.jsonl"))
    assert [
        (each["start"], each["end"], each["label"]) for each in document["layers"]["roles"][0]["arguments"]
    ] == [(14, 22, "Arg1")]


def test_a_predicate_that_is_taken_back_gets_its_arguments_again(user):
    user.open("Nobody came.", layer="roles")
    user.press("Del", "Return")
    assert (user.words("suggested"), user.session.sheet.reviewed("roles")) == (["Nobody"], [])


def test_an_argument_stays_clear_of_its_predicate_and_in_its_sentence(user):
    text = "Cats chase mice. Dogs sleep."
    user.open(bare(text, mark(text, "chase", "chase.01")), layer="roles")
    user.click("chase")
    user.drag(user.point(1), user.point(14))
    user.press("1", "Shift+Right", "Shift+Right")
    assert arguments(user) == [("Cats … mice.", "Arg1")]
