"""A project's own layers, through the window."""

from collections import Counter

from driver import mark, read_jsonl
from layer_samples import TEXT, corpus
from PySide6.QtWidgets import QApplication, QMessageBox

import annotator
from annotator.core.schema import Label
from annotator.store.reading import pooled_document


def begin(user, shape, labels=(), relations=(), texts=(TEXT,)):
    user.open(*texts)
    annotator.define_layer(
        user.session.project, annotator.new_layer("Own", shape, labels, relations), "first"
    )
    user.session.reload()
    user.workspace.use_layer("own")
    user.canvas.setFocus()


def pills(user):
    user.canvas.repaint()
    return [
        tag.mark.text for _, layout, _ in user.canvas.visible() for line in layout.lines for tag in line.tags
    ]


def pill(user, text):
    for _, layout, y in user.canvas.visible():
        for tag in (tag for line in layout.lines for tag in line.tags):
            if tag.mark.text == text:
                return tag.box.center().toPoint() + type(user.point(0))(int(user.canvas.left), int(y))
    raise AssertionError(f"no label {text} is on screen")


def relations(user, status="accepted"):
    items = user.session.sheet.all_items("own")
    words = {item.id: item.quote(user.session.sheet.text) for item in items}
    return [
        (words[each.parent], each.label, words[each.target])
        for each in items
        if each.target and each.status == status
    ]


def give(user, *pairs):
    for words, key in pairs:
        user.click(words)
        user.press(key)


def test_enter_after_a_new_label_begins_the_next(user):
    user.open(TEXT)
    user.run("New layer")
    user.type("Places")
    user.push(user.dialog().labels.add)
    for name in ("town", "sea"):
        user.type(name)
        user.press("Return")
    user.press("Ctrl+Return")
    assert list(user.session.definitions["places"].labels) == ["town", "sea"]


def test_a_layer_is_defined_used_and_undone_without_a_mouse(user):
    user.open(TEXT)
    user.run("New layer")
    dialog = user.dialog()
    user.type("<b>R&D</b>")
    for name, key in (("Person", "p"), ("<i>Firm", "p")):
        user.push(dialog.labels.add)
        user.type(name)
        user.press("Tab")
        user.type(key)
        user.press("Return")
    user.press("Ctrl+Return")
    assert "both have the key p" in dialog.problem.text()
    dialog.labels.table.item(1, 1).setText("")
    user.press("Ctrl+Return")
    user.activate()
    tabs = user.workspace.header.layers.bar
    assert tabs.tabText(tabs.currentIndex()) == "<b>R&&D</b>"
    give(user, ("Emma", "p"), ("Toyota", "1"))
    user.click("Intel")
    user.type("Rival")
    user.press("Return")
    assert pills(user) == ["Person", "<i>Firm", "Rival"]
    user.restart()
    assert user.labelled("accepted") == [("Emma", "Person"), ("Toyota", "<i>Firm"), ("Intel", "Rival")]
    user.press(*["Ctrl+Z"] * 5)
    assert not user.session.project.own_layers()
    assert user.workspace.editor.layer.name == "signs"


def test_relations_are_made_by_key_and_by_dragging_and_follow_their_ends(user):
    begin(
        user, "relation", ["PER", "ORG"], [Label("works-for", key="w"), "sued-by"], [TEXT + "\n\nSo was Ann."]
    )
    give(user, ("Toyota", "2"), ("Mark", "1"), ("Intel", "2"), ("Ann", "1"), ("Emma", "1"))
    user.press(">", "w")
    user.click("Ann")
    user.press(">", "1")
    user.drag(pill(user, "ORG"), user.at("Mark"))
    user.press("Tab", "w")
    assert relations(user) == [
        ("Emma", "works-for", "Toyota"),
        ("Toyota", "works-for", "Intel"),
        ("Ann", "sued-by", "Intel"),
    ]
    user.click(pill(user, "works-for →"))
    user.press("1")
    assert relations(user)[0] == ("Emma", "sued-by", "Toyota")
    user.click("Intel")
    user.press("Del")
    assert relations(user) == [("Emma", "sued-by", "Toyota")]
    user.press("Ctrl+Z")
    assert len(relations(user)) == 3
    (exported,) = read_jsonl(user.export("jsonl", "out.jsonl"))
    assert exported["layer_definitions"]["own"]["shape"] == "relation"
    assert sum(len(span.get("links", ())) for span in exported["layers"]["own"]) == 3


def test_documents_are_labelled_one_after_another(user):
    begin(
        user,
        "document",
        ["news", "fiction"],
        texts=["One text.\n\nIn two parts.", "Another text.", "A third."],
    )
    user.press("1", "2", "Tab", "Tab", "1", "Tab")
    assert user.session.sheet.text == "Another text."
    assert "none yet" in user.workspace.verdict_bar.accessibleName()
    user.press("Ctrl+Z")
    assert (user.session.sheet.text, user.session.sheet.reviewed("own")) == ("A third.", [])
    first = read_jsonl(user.export("jsonl", "out.jsonl"))[0]
    assert [(each["label"], each["end"]) for each in first["layers"]["own"]] == [
        ("fiction", len(first["text"]))
    ]
    assert first["reviewed"]["own"] == [[0, len(first["text"])]]


def test_a_documents_label_is_adjudicated_and_the_gold_is_exported(user):
    user.open(
        {"id": "d", "text": " One text.\n\nIn two parts.\n", "layers": {"own": [{"label": "news"}]}},
        layer="own",
    )
    user.become("Bob")
    user.type("fiction")
    user.press("Return", "Ctrl+5")
    user.wait(lambda: user.window.view.pages["adjudicate"].walk.point)
    user.press("1")
    project = user.session.project
    assert [item.label for item in pooled_document(project, project.entries()[0]).layers["own"]] == [
        "fiction"
    ]


def test_chains_of_ones_own_are_kept_apart_from_coreference(user):
    begin(user, "chain", ["part of"], texts=["Emma left. Then Emma came back."])
    user.click("Emma")
    user.press("0", "Ctrl+D")
    assert [item.start for item in user.items("accepted")] == [0, 16]
    assert len({item.parent for item in user.items("accepted")}) == 1
    assert not user.session.project.items(user.session.sheet.entry.uid, "coreference", "first")


def test_an_imported_layer_shows_up_and_suggests_after_training(user):
    user.open({"text": TEXT, "lang": "en"}, *corpus("relation")[::2], *corpus("relation")[1::6], layer="own")
    assert user.workspace.editor.layer.shape == "link"
    assert not user.items()
    card = user.retrain("own")
    user.wait(lambda: card.export.isVisible())
    user.press("Ctrl+1")
    user.wait(lambda: relations(user, "suggested"))
    assert relations(user, "suggested")[0] == ("Emma", "works-for", "Toyota")
    user.click(pill(user, "works-for →"))
    user.press("Return")
    assert user.labelled("accepted") == [("Emma", "PER"), ("Toyota", "ORG")]
    assert relations(user) == [("Emma", "works-for", "Toyota")]
    assert user.session.sheet.reviewed("own") == [(0, 22)]


def test_labels_are_renamed_and_merged_in_one_step(user):
    spans = [mark(TEXT, "Emma", "PER"), mark(TEXT, "Toyota", "ORG"), mark(TEXT, "Intel", "FIRM")]
    user.open({"text": TEXT, "layers": {"own": spans}}, layer="own")
    user.press("Ctrl+Shift+L")
    dialog = user.dialog()
    user.activate(dialog)
    labels = dialog.labels
    labels.table.item(0, 0).setText("Person")
    user.click_row(labels.table, 2)
    user.push(labels.remove)
    assert "Merge it into another label" in dialog.problem.text()
    labels.merge_menu.aboutToShow.emit()
    labels.merge_menu.actions()[1].trigger()
    QApplication.clipboard().setText("Place\ta town\nORG\n")
    labels.table.setFocus()
    user.press("Ctrl+V", "Esc")
    user.dialog(QMessageBox).reject()
    user.push(dialog.save)
    user.activate()
    assert pills(user) == ["Person", "ORG", "ORG"]
    assert list(user.workspace.editor.layer.labels) == ["Person", "ORG", "Place"]
    user.press("Ctrl+Z")
    assert pills(user) == ["PER", "ORG", "FIRM"]


def test_much_work_is_renamed_and_removed_in_a_worker(user, monkeypatch):
    monkeypatch.setattr("annotator.gui.layers.saving._AT_ONCE", 0)
    user.open({"text": TEXT, "layers": {"own": [mark(TEXT, "Emma", "PER")]}}, layer="own")
    user.press("Ctrl+Shift+L")
    user.dialog().labels.table.item(0, 0).setText("Person")
    user.push(user.dialog().save)
    user.wait(lambda: not user.dialogs())
    user.activate()
    assert pills(user) == ["Person"]
    user.press("Ctrl+Shift+L")
    user.push(user.dialog().remove)
    user.push(next(each for each in user.dialog(QMessageBox).buttons() if each.text() == "Remove"))
    user.wait(lambda: "own" not in user.session.layers)
    user.activate()
    user.press("Ctrl+Z")
    user.workspace.use_layer("own")
    assert pills(user) == ["Person"]


def test_a_category_in_use_is_renamed_and_the_starter_model_follows(user):
    user.open("The soup was delicious. The pizza was tasty.", layer="aspects")
    old = user.focus.item.label
    user.press("Return")
    user.press("Ctrl+Shift+L")
    dialog = user.dialog()
    dialog.table.item(list(user.workspace.editor.layer.labels).index(old), 0).setText("Kitchen")
    user.push(dialog.save)
    user.activate()
    assert [(item.label, item.status) for item in user.items() if not item.parent] == [
        ("Kitchen", "accepted"),
        ("Kitchen", "suggested"),
    ]


def test_a_category_letter_on_an_opinion_starts_no_search(user):
    text = "The soup was cold."
    target = {
        **mark(text, "soup", "Food-Quality", polarity="negative"),
        "opinions": [mark(text, "cold", "negative")],
    }
    user.open({"text": text, "layers": {"aspects": [target]}}, layer="aspects")
    user.click("soup")
    said = []
    user.session.said.connect(said.append)
    user.press("Ctrl+Right", "f")
    assert user.focused_words == "cold"
    assert user.canvas.hasFocus()
    assert "digit" in said[-1]


def test_layers_that_do_not_fit_are_in_a_menu(user):
    user.open({"text": TEXT, "layers": {f"layer number {at}": [mark(TEXT, "Emma", "x")] for at in range(20)}})
    tabs = user.workspace.header.layers
    user.wait(lambda: tabs.more.text().endswith("more"))
    next(action for action in tabs.menu.actions() if action.text() == "Layer number 19").trigger()
    QApplication.processEvents()
    assert tabs.bar.tabText(tabs.bar.currentIndex()) == "Layer number 19"
    assert user.window.width() == 1280
    assert tabs.more.geometry().right() <= tabs.width()
    assert tabs.bar.width() >= tabs.bar.sizeHint().width()


def test_find_shows_its_hits_on_a_layer_of_documents(user):
    text = "\n\n".join(f"Boat {number} left." for number in range(60)) + "\n\nA ferry met a ferry."
    begin(user, "document", ["news"], texts=[text])

    def shades():
        """Behind the two hits."""
        image = user.canvas.viewport().grab().toImage()
        places = (user.point(at + 2) for at in (text.index("ferry"), text.rindex("ferry")))
        return [
            Counter(
                image.pixel(at.x() + x, at.y() + y) for x in range(-8, 8) for y in range(-6, 6)
            ).most_common(1)[0][0]
            for at in places
        ]

    user.press("Ctrl+F")
    user.type("ferry")
    assert user.canvas.top_position <= text.index("ferry") < user.canvas.bottom_position()
    present, other = shades()
    user.press("Return")
    assert shades() == [other, present]
    user.press("Esc")
    plain, same = shades()
    assert plain == same and len({present, other, plain}) == 3
    user.press("1")
    assert [item.span for item in user.session.sheet.all_items("own")] == [(0, len(text))]
