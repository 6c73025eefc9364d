import re

import pytest
from lxml import etree
from PySide6.QtWidgets import QApplication, QFileDialog
from search_samples import corpus, found

import annotator
from annotator.gui.search.change_dialog import ChangeDialog
from annotator.gui.search.figure_dialog import FigureDialog


@pytest.fixture
def page(user):
    documents = corpus()
    documents[1].name = "<b>tale</b>"
    with annotator.Project(user.path, create=True) as project:
        annotator.import_documents(project, documents, "first")
    user.window.open_paths([user.path])
    user.window.view.feed.hold()  # No suggestions, so that the hits are known.
    user.press("Ctrl+8")
    return user.window.view.pages["search"]


def hits(user, page):
    shown = page.concordance
    user.wait(lambda: not shown.is_searching and shown.query == shown.form.query)
    return [shown.table.hit_at(number) for number in range(shown.table.count)]


def ask(user, page, **fields):
    page.concordance.form.clear.click()
    for name, text in fields.items():
        page.concordance.form.fields[name].setFocus()
        user.type(text)
    user.press("Return")
    return hits(user, page)


def save_to(user, name):
    dialog = user.dialog(QFileDialog)
    dialog.selectFile(str(user.folder / name))
    dialog.accept()
    user.wait((user.folder / name).exists)
    user.activate()
    return user.folder / name


def test_search_open_change_and_undo_by_keyboard(user, page):
    shown = page.concordance
    user.type("en")
    assert [hit.document for hit in hits(user, page)] == ["news", "<b>tale</b>", "<b>tale</b>"]
    assert [tuple(count[:2]) for count in shown.counts.list.rows] == [("fiction", 2), ("news", 1)]
    user.press("Down", "Down", "Return")
    assert (user.session.sheet.entry.id, user.focused_words) == ("tale", "en")
    user.press("Ctrl+8")
    hits(user, page)
    assert (shown.table.hasFocus(), shown.table.currentIndex().row()) == (True, 1)
    user.press("Ctrl+C")
    assert "kookte [en] bakte" in QApplication.clipboard().text()

    user.run("annotate the hits")
    dialog = user.dialog(ChangeDialog)
    user.type("CMV1")
    user.wait(dialog.apply.isEnabled)
    assert [step.what for step in dialog.steps.steps] == ["CEV → CMV1", "new → CMV1", "new → CMV1"]
    assert found(user.session.project, label="CMV1") == []
    user.press("Return")
    user.wait(lambda: not user.dialogs())
    user.activate()
    assert len(ask(user, page, label="CMV1")) == 3
    assert shown.gaps.isVisible() and "Suggestions are missing" in shown.gaps.message.text()
    shown.table.setFocus()
    user.press("Ctrl+Z")
    assert hits(user, page) == []

    ask(user, page, word="en")
    shown.counts.list.setFocus()
    shown.counts.list.choose(0)
    user.press("Return")
    assert [hit.genre for hit in hits(user, page)] == ["fiction", "fiction"]
    shown.order.setFocus()
    user.press("Down", "Down", "Down")
    assert [hit.right.split()[0] for hit in hits(user, page)] == ["bakte", "brood"]
    user.push(shown.buttons["save_hits"])
    assert len(save_to(user, "hits.csv").read_text("utf-8-sig").splitlines()) == 3


def test_a_runaway_search_can_be_stopped_and_a_faulty_one_is_explained(user, page):
    shown = page.concordance
    assert ask(user, page, xpath="//node[") == []
    assert "not valid" in shown.message.text()
    shown.form.fields["xpath"].setText("//node[count(" + "//node[" * 9 + "@word" + "]" * 9 + ") < 0]")
    user.press("Return")
    user.qtbot.wait(300)
    assert shown.is_searching
    user.press("Esc")
    assert "stopped" in shown.message.text()
    assert [hit.match for hit in ask(user, page, lemma="eten")] == ["at", "at"]


def test_what_is_not_parsed_is_announced_and_can_be_completed(user, page):
    annotator.import_documents(
        user.session.project, [annotator.Document(id="new", text="Wij eten.", lang="nl")], "first"
    )
    user.session.reload()
    gaps = page.concordance.gaps
    assert len(ask(user, page, lemma="eten")) == 2
    assert gaps.message.text() == "Incomplete. Not parsed yet: 1 of 3 paragraphs."
    user.push(gaps.fill)
    user.wait(lambda: not user.dialogs() and not gaps.isVisible())
    assert [hit.match for hit in hits(user, page)] == ["at", "at", "eten"]


def test_the_overview_leads_to_the_cases_and_blindness_hides_others(user, page):
    user.press("Ctrl+Shift+O")
    overview = page.overview
    user.wait(lambda: overview.figures)
    assert overview.sizes.table[2][:6] == ["news", "1", "6", "37", "0.50", "100%"]
    assert overview.labels.table[1] == ["SSEV", "2 (66.7%)", "2 (66.7%)", "–"]
    overview.labels.setFocus()
    user.press("Return")
    assert [hit.match for hit in hits(user, page)] == ["die", "omdat"]
    user.become("second")
    assert len(hits(user, page)) == 2
    user.session.toggle_blind()
    assert hits(user, page) == []


def test_figures_are_cropped_white_and_hold_real_text(user, page):
    user.window.commands["theme_dark"].trigger()
    try:
        ask(user, page, role="Arg1")
        user.press("Down", "Ctrl+Shift+E")
        dialog = user.dialog(FigureDialog)
        wanted = {
            "labels": {"eat.01", "Arg0", "Arg1"},
            "dependencies": {"nsubj", "appel"},
            "alpino": {"smain", "su"},
        }
        for kind, words in wanted.items():
            dialog.kind.setCurrentIndex(dialog.kind.findData(kind))
            svg = etree.fromstring(dialog.figure.as_svg())
            texts = {"".join(text.itertext()) for text in svg.iter("{*}text")}
            assert words <= texts and not list(svg.iter("{*}image"))
            image = dialog.figure.image(1)
            rows = [{image.pixel(x, y) for x in range(image.width())} for y in range(image.height())]
            assert rows[0] == rows[-1] == {0xFFFFFFFF}
            assert len(set().union(*rows[:6])) > 1 and len(set().union(*rows[-6:])) > 1
        width = dialog.figure.box.width()
        user.push(dialog.exports[".pdf"])
        pdf = save_to(user, "tree.pdf").read_bytes()
        assert b"/FontFile2" in pdf and b"/Subtype /Image" not in pdf
        assert float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1]) == pytest.approx(width * 0.75, abs=1)
    finally:
        user.window.commands["theme_light"].trigger()
