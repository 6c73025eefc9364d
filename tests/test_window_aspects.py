"""Targets, categories, polarities and opinions, through the window."""

from driver import LEFT, PLAIN, mark, read_jsonl
from PySide6.QtCore import QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from annotator.core.opinions import is_implicit, polarity
from annotator.learning.verdicts import UNMARKED
from annotator.store.models import activate
from annotator.store.queues import Doubt

TEXT = "The onion soup was lovely but far too dear, and the waiter was not very kind. Never again."


def suggested(words, label, name, *opinions, **more):
    parts = [mark(TEXT, *opinion) for opinion in opinions]
    return mark(TEXT, words, label, polarity=name, opinions=parts, status="suggested", model="m", **more)


SUGGESTIONS = [
    suggested("onion soup", "Food-Quality", "positive", ("lovely", "positive")),
    suggested("onion soup", "Food-Prices", "negative", ("far too dear", "very_negative")),
    suggested("waiter", "Ambience-General", "positive"),
    suggested("Never again.", "Restaurant-General", "negative", ("Never again", "negative"), implicit=True),
]


def begin(user, *items, more=()):
    user.open({"text": TEXT, "lang": "en", "layers": {"aspects": list(items)}}, *more, layer="aspects")


def begin_blank(user):
    """The text counts as reviewed, so nothing is suggested."""
    begin(user)
    user.click("The")


def targets(user, *statuses):
    items = user.items(*statuses)
    text = user.session.sheet.text
    return sorted((each.quote(text), each.label, polarity(each)) for each in items if not each.parent)


def pills(user):
    user.canvas.repaint()
    return [
        tag.mark.text for _, layout, _ in user.canvas.visible() for line in layout.lines for tag in line.tags
    ]


def test_a_target_its_category_and_its_polarity_take_three_keys(user):
    begin_blank(user)
    user.press(".", "f", "4")
    assert targets(user, "accepted") == [("onion soup", "Food-Quality", "positive")]
    user.press(".", "s", "2")
    user.press("Ctrl+Down", "0", "r", "1")
    user.restart()
    assert pills(user) == ["+ Food-Quality", "– Service-General", "– – Restaurant-General (implicit)"]
    *_, implicit = read_jsonl(user.export("jsonl", "out.jsonl"))[0]["layers"]["aspects"]
    assert (TEXT[implicit["start"] : implicit["end"]], implicit["implicit"]) == ("Never again.", True)


def test_each_category_of_a_target_is_decided_apart_with_its_own_opinions(user):
    begin(user, *SUGGESTIONS)
    seen = []
    for key in ("Return", "Return", "Del"):
        seen.append((user.focused_words, user.focus.item.label))
        user.press(key)
    assert seen == [
        ("onion soup", "Food-Prices"),
        ("far too dear", "very_negative"),
        ("onion soup", "Food-Quality"),
    ]
    assert user.focused_words == "waiter"
    user.press("s")
    assert user.focused_words == "waiter"
    user.press("2")
    user.restart()
    assert targets(user, "accepted") == [
        ("onion soup", "Food-Prices", "negative"),
        ("waiter", "Service-General", "negative"),
    ]
    assert targets(user, "rejected") == [("onion soup", "Food-Quality", "positive")]
    assert [is_implicit(each) for each in user.items("suggested") if not each.parent] == [True]


def test_a_wrong_polarity_costs_one_key(user):
    begin(user, *SUGGESTIONS[2:])
    user.press("2")
    assert targets(user, "accepted") == [("waiter", "Ambience-General", "negative")]
    assert user.focused_words == "Never again."


def test_a_further_category_leaves_the_suggested_ones_and_all_move_together(user):
    begin(user, *SUGGESTIONS[:2])
    user.press("Ins", "o", "3", "Shift+Down")
    assert targets(user) == [
        ("soup", "Food-Prices", "negative"),
        ("soup", "Food-Quality", "positive"),
        ("soup", "Food-Style&Options", "neutral"),
    ]
    assert targets(user, "accepted") == [("soup", "Food-Style&Options", "neutral")]
    user.press("f")
    assert [label for _, label, _ in targets(user)] == ["Food-Prices", "Food-Quality"]


def test_a_category_that_the_target_has_already_is_not_overwritten(user):
    begin(user, SUGGESTIONS[0])
    user.press("Return", "Return", "Ins", "f")
    assert "has Food-Quality already" in user.window.message.text()
    user.press("p", "2")
    assert ("onion soup", "Food-Quality", "positive") in targets(user, "accepted")
    assert "lovely" in user.words("accepted")


def test_targets_that_become_one_keep_the_opinions_of_both(user):
    begin(user, SUGGESTIONS[0], suggested("The", "Food-Quality", "negative", ("dear", "negative")))
    user.press("Space")
    user.click("The")
    user.workspace.editor.reshape(((4, 14),))
    user.restart()
    assert user.words("accepted") == ["onion soup", "lovely", "dear"]


def test_a_second_implicit_target_leaves_the_first(user):
    begin_blank(user)
    user.press("0", "f", "4", "0", "s", "2")
    assert [each[1:] for each in targets(user)] == [
        ("Food-Quality", "positive"),
        ("Service-General", "negative"),
    ]
    assert all(map(is_implicit, user.items()))
    user.press("0", "4", "Del", "0", "1")
    assert targets(user, "accepted")[0][1:] == ("", "very_negative")


def test_undo_and_the_chart_lead_to_the_category_that_they_mean(user):
    begin(user, *SUGGESTIONS)
    user.press("Return", "Return", "Return", "Ctrl+Z")
    assert (user.focus.item.label, user.focus.item.status) == ("Food-Quality", "suggested")
    user.run("Chart by")
    summary = user.workspace.side.summary
    user.wait(lambda: summary.chart.rows and not summary.census.is_counting)
    for category in ("Food-Prices", "Food-Quality"):
        user.click_row(summary.chart, [name for name, _ in summary.chart.rows].index(category))
        user.click_row(summary.cases, 0)
        assert user.focus.item.label == category


def test_a_case_of_agreement_opens_the_category_that_it_is_about(user):
    def version(name, *categories):
        items = [mark(TEXT, "onion soup", each, polarity="positive") for each in categories]
        return {"id": "d", "text": TEXT, "lang": "en", "annotator": name, "layers": {"aspects": items}}

    both = ("Food-Prices", "Food-Quality")
    user.open(version("first", *both), version("second", *both), layer="aspects")
    user.press("Ctrl+3")
    page = user.window.view.pages["agreement"]
    user.wait(lambda: page.report)
    for category in (*both, both[0]):
        user.press("Ctrl+3")
        cell = page.view.matrix.labels.index(category)
        user.click_row(page.view.matrix, cell, cell)
        user.click_row(page.view.cases, 0)
        assert user.canvas.isVisible() and user.focus.item.label == category


def test_the_queue_waits_for_the_polarity_that_follows_a_category(user):
    begin(user, *({**each, "confidence": at / 10} for at, each in enumerate(SUGGESTIONS[2:], 1)))
    user.press("Ctrl+Shift+Q")
    user.wait(lambda: user.workspace.worklists.queue.cases.selected())
    assert user.focused_words == "waiter"
    user.press("s", "2")
    assert targets(user, "accepted") == [("waiter", "Service-General", "negative")]
    assert user.focused_words == "waiter"
    user.press("Return")
    assert user.workspace.worklists.queue.cases.currentIndex().row() == 1


def test_a_sure_opinion_is_not_accepted_about_a_doubtful_target(user):
    items = [
        {**each, "confidence": share, "opinions": [{**each["opinions"][0], "confidence": 0.99}]}
        for each, share in zip(SUGGESTIONS, (0.95, 0.4), strict=False)
    ]
    begin(user, *items)
    user.run("accept confident")
    dialog = user.dialog()
    assert dialog.count.text() == "2 of 4 open suggestions"
    user.push(dialog.go)
    assert user.words("accepted") == ["onion soup", "lovely"]


def test_a_doubt_about_unmarked_words_can_be_kept_and_a_flag_settles_none(user):
    begin(user, mark(TEXT, "onion soup", "Food-Quality", polarity="negative"))
    doubts, uid = user.workspace.worklists.doubts, user.session.sheet.entry.uid
    doubts._drawn_for = doubts._wanted_for()  # The worker's part is tested with the models.
    places = ((4, 14), "negative"), ((0, TEXT.index(" Never")), UNMARKED), ((52, 58), UNMARKED)
    doubts.fill([Doubt(uid, ((), (span,)), wanted, "positive", 0.5) for span, wanted in places])
    user.run("model doubts")
    user.click_row(doubts.cases, 0)
    user.press("Ctrl+U", "Ctrl+Z")
    assert len(doubts.cases.rows) == 3
    user.push(doubts.keep)
    assert user.focus.implies
    user.press("Del")
    assert len(doubts.cases.rows) == 1
    assert targets(user, "accepted") == [("onion soup", "Food-Quality", "negative")]


def test_an_opinion_takes_its_negation_and_can_be_about_two_targets(user):
    begin_blank(user)
    for noun, key in (("waiter", "s"), ("soup", "f")):
        user.click(noun)
        user.press(key)
        user.click("kind")
        assert user.focused_words == "not very kind"
        user.press("1")
    assert targets(user) == [
        ("onion soup", "Food-Quality", "negative"),
        ("waiter", "Service-General", "negative"),
    ]
    assert pills(user).count("very negative") == 1
    exported = read_jsonl(user.export("jsonl", "out.jsonl"))[0]["layers"]["aspects"]
    assert [
        [(TEXT[each["start"] : each["end"]], each["label"]) for each in target["opinions"]]
        for target in exported
    ] == [[("not very kind", "very_negative")]] * 2


def test_a_rejected_target_stays_away_under_another_model(user):
    begin(user, suggested("onion soup", "Drinks-Quality", "neutral"), SUGGESTIONS[2])
    user.press("Del")
    activate(user.session.project, "aspects", "en", "")
    user.restart()
    assert user.items("suggested")
    assert not [words for words, _, _ in targets(user, "suggested") if "soup" in words]


def test_a_project_defines_its_own_categories_and_can_undo_that(user):
    begin(user, *SUGGESTIONS[:3])
    user.run("Change the categories")
    dialog = user.dialog()
    dialog.table.selectAll()
    user.push(dialog.remove)
    for name in ("Kitchen", "Staff"):
        user.push(dialog.add)
        user.type(name)
        user.press("Tab")
        user.type("k")
        user.press("Return")
    user.push(dialog.save)
    assert "already that of “Kitchen”" in dialog.problem.text()
    dialog.table.item(1, 1).setText("S")
    user.push(dialog.save)
    user.activate()
    assert [(words, label) for words, label, _ in targets(user)] == [("onion soup", ""), ("waiter", "")]
    user.click("waiter")
    user.press("s")
    assert targets(user, "accepted") == [("waiter", "Staff", "positive")]
    user.restart()
    assert list(user.workspace.editor.layer.labels) == ["Kitchen", "Staff"]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert len(targets(user, "suggested")) == 3


def test_a_bar_of_the_summary_opens_its_sentences(user):
    other = "Rude staff."
    done = {
        "text": other,
        "lang": "en",
        "layers": {"aspects": [mark(other, "staff", "Service-General", polarity="negative")]},
    }
    begin(user, *SUGGESTIONS, more=[done])
    user.run("Chart by")
    summary = user.workspace.side.summary
    user.wait(lambda: summary.total.text() == "4 targets, 4 of them suggested")
    user.click("waiter")
    user.press("s", "2")
    user.wait(lambda: ("Service-General", {"negative": 1}) in summary.chart.rows)
    summary.scope.setCurrentText("Project")
    summary.suggestions.click()
    user.wait(lambda: summary.chart.rows == [("Service-General", {"negative": 2})])
    chart = summary.chart
    bar = chart.segments(QRectF(chart.visualRect(chart.model().index(0))), chart.rows[0])["negative"]
    QTest.mouseClick(chart.viewport(), LEFT, PLAIN, bar.center().toPoint())
    assert summary.caption.text() == "Service-General · negative · 2"
    user.click_row(summary.cases, 1)
    assert (user.session.sheet.text, user.focused_words) == (other, "staff")


def test_an_installed_lexicon_has_the_suggestions_made_again(user, monkeypatch):
    user.open("The staff was friendly.", layer="aspects")
    (before, *_), lexicon = user.items(), user.folder / "mine.tsv"
    lexicon.write_text("friendly\t-1\n")
    monkeypatch.setenv("ANNOTATOR_DATA", str(user.folder / "data"))
    user.run("English sentiment lexicon")
    dialog = user.dialog(QFileDialog)
    user.activate(dialog)
    user.type(str(lexicon))
    dialog.accept()
    user.wait(lambda: user.window.message.text() == "Installed 1 English word.")
    user.settle()
    assert user.items()[0].id != before.id
