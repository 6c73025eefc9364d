"""The Sentiment workspace, by keys and clicks."""

from driver import read_jsonl
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox
from wordnet_samples import DUTCH, SENSES, written

MEAL = (
    "😀 We came at eight.\n\nThe soup was not tasty, and the waiter was very rude. "
    "Although the view is lovely, the beds are awful."
)


def opened(user, *texts):
    user.open(*texts)
    user.press("Ctrl+7")
    page = user.window.view.pages["sentiment"]
    settle(user, page)
    return page


def settle(user, page):
    user.wait(lambda: page.analyst.is_idle and page.analyst.account)
    assert not page.grab().isNull()


def test_reading_the_reasons_and_correcting_a_tree(user):
    page = opened(user, MEAL, "Fine")
    user.press("V", "V", "Right", "Right")
    assert page.sentence.word.text().startswith("“tasty”: +0.") and "negated" in page.sentence.word.text()
    user.press("Right")
    assert "“rude”" in page.sentence.word.text() and "amplifier × 1.25" in page.sentence.word.text()
    assert "not tasty" in [each.words for each in page.verdict.reasons.rows]

    user.click_row(page.verdict.methods, 1)
    user.press("Down")
    concession, main = page.text.sentence.segments
    assert concession.element == "S-contrast" and concession.weight < main.weight
    assert len(page.sentence.drawing.figure.tree.segments()) == 2
    before = dict(page.verdict.methods.rows)
    user.press("D", "*", "Ctrl+7")
    settle(user, page)
    after = dict(page.verdict.methods.rows)
    assert page.text.sentence.segments[0].element == "N-contrast"
    assert after["structure"].score > before["structure"].score and after["lexicon"] == before["lexicon"]

    page.emoticons.setFocus()
    user.press("End")
    settle(user, page)
    assert dict(page.verdict.methods.rows)["lexicon"].score < before["lexicon"].score
    user.press("Ctrl+PgDown")
    settle(user, page)
    assert page.verdict.heading.text() == "Too short to score" and not page.verdict.methods.rows
    user.press("Down", "Right", "D", "V")
    assert page.isVisible() and not user.dialogs()


def test_verdicts_are_kept_undone_and_learnt_from(user):
    page = opened(
        user, "That trick was sick.", "The breakfast was lovely.", "The breakfast was stale and cold."
    )
    panel = page.verdict

    def own():
        return [name for name, each in panel.calls.items() if each.isChecked()], sum(
            each.is_lit for each in panel.own_stars
        )

    user.press("Shift+N")
    assert own() == (["negative"], 0)
    user.push(panel.own_stars[4])
    assert own() == (["positive"], 5)
    user.press("Del")
    assert own() == ([], 0)
    user.press("Ctrl+Z")
    assert own() == (["positive"], 5) and page.isVisible()

    user.press("Ctrl+F")
    user.type("breakfast")
    user.press("Return")
    user.wait(lambda: page.analyst.hits)
    assert [hit.sentence for hit in page.documents.list.rows] == ["The breakfast was lovely."]
    user.press("Tab", "Down")
    user.wait(lambda: page.analyst.hits)
    user.click_row(page.documents.list, 0)
    assert user.session.sheet.text == "The breakfast was stale and cold."
    user.press("1")
    settle(user, page)
    first = next(iter(user.session.entries))
    before = page.analyst.verdicts[first]["learned"].score
    user.push(panel.retrain)
    user.wait(lambda: page.analyst.verdicts[first]["learned"].score > before)

    user.restart()
    found = [each["layers"].get("sentiment", []) for each in read_jsonl(user.export("jsonl", "out.jsonl"))]
    assert [[(item["label"], item["stars"]) for item in each] for each in found] == [
        [("positive", 5)],
        [],
        [("negative", 1)],
    ]


def test_building_a_lexicon_from_a_wordnet(user, monkeypatch):
    def choose(path):
        dialog = user.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def push(title):
        box = user.dialog(QMessageBox)
        user.push(next(each for each in box.buttons() if each.text() == title))

    page = opened(user, {"text": "De ontvangst was hip.", "lang": "nl"})
    user.window.view.feed.hold()
    monkeypatch.setenv("ANNOTATOR_DATA", str(user.folder / "data"))
    said = []
    user.session.said.connect(said.append)
    for count, text in enumerate((DUTCH, SENSES), 1):
        user.run("Install a wordnet")
        choose(written(user.folder / f"{count}.txt", text))
        user.wait(lambda count=count: len(said) == count)
        user.activate()
    user.run("lexicon by mapping")
    choose(user.folder / "mapped.tsv")
    push("Install")
    user.wait(lambda: said[-1] == "Installed 5 Dutch words.")
    assert "hip\tadj\t0.875" in (user.folder / "mapped.tsv").read_text() and page.isVisible()
