"""The Models workspace, retraining in the background, the queues and accepting by confidence."""

from learning_samples import NOUNS, convention
from PySide6.QtWidgets import QFileDialog, QLineEdit

from annotator.gui.trainer import Trainer
from annotator.store.models import trainings

HARD = "He ordered, I think, soup, bread and, of course, more and less salt, or what passed for it."
MIDDLING = "The cook, tired and cross, washed and dried cups and the plates."


def name_file(user, path):
    dialog = user.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def test_retraining_shows_its_gain_and_its_errors_and_can_be_rolled_back(user):
    user.open("We bought bread or cheese.", *convention(40))
    assert user.labelled() != [("or", "COMBINATORY")]
    card = user.retrain()
    user.push(card.cancel)
    assert "unchanged" in card.remark.text()
    user.push(card.retrain)
    user.wait(lambda: card.score.isVisible())
    assert card.score.text() == "50.0%  →  100.0%"
    assert "8 held-back sentences of 40" in card.remark.text()
    user.settle()
    assert user.labelled() == [("or", "COMBINATORY")]

    report = user.window.view.pages["models"].page.report
    user.wait(lambda: report.curve.series)
    curve = report.curve.series[0].points
    assert (curve[0], curve[-1]) == ((0, 0.5), (32, 1))
    rows = [report.labels.table.topLevelItem(number) for number in range(2)]
    assert [(row.text(0), row.text(3), row.text(5)) for row in rows] == [
        ("CEV", "100.0%", "100.0%"),
        ("COMBINATORY", "100.0%", "0.0%"),
    ]
    user.push(card.export)
    name_file(user, user.folder / "ours.model")
    user.wait(lambda: (user.folder / "ours.model").exists() and not user.dialogs())
    user.push(card.starter)
    user.settle()
    assert user.labelled() != [("or", "COMBINATORY")]
    user.push(card.import_)
    name_file(user, user.folder / "text.jsonl")
    assert "not a model" in user.read_message()
    user.push(report.history.use)
    user.settle()
    assert user.labelled() == [("or", "COMBINATORY")]

    report.setCurrentIndex(2)
    cell = report.matrix.labels.index("COMBINATORY")
    user.click_row(report.matrix, cell, cell)
    assert report.confusions.title.text().endswith("8 cases")
    user.click_row(report.confusions.cases, 0)
    assert user.canvas.isVisible() and (user.focused_words, user.focus.item.label) == ("or", "COMBINATORY")


def test_corrections_retrain_in_the_background_sparing_what_is_in_sight_and_a_slip_is_doubted(user):
    text = "\n\n".join(f"We bought {NOUNS[number % 11]} or figs in {2000 + number}." for number in range(90))
    user.open(text, *convention(60), *convention(1, "CMV1", 70))
    trainer, project = Trainer.of(user.session), user.session.project
    trainer.timer.setInterval(0)
    user.press("Ctrl+4")
    switch = user.window.view.pages["models"].page.automatic
    assert switch.isChecked()
    switch.click()
    user.press("Ctrl+1")
    for _ in range(40):
        user.type("/combinatory")
        user.press("Return")
    assert not trainer.jobs and not trainer.timer.isActive()
    switch.click()
    user.type("/combinatory")
    user.press("Return")
    seen = user.focus.item
    user.wait(lambda: "The new model is in use" in user.window.message.text())
    user.settle()
    assert [each.origin for each in trainings(project)] == ["background"]
    in_sight = {index for index, _, _ in user.canvas.visible()}
    waiting = {user.session.sheet.passage_at(item.start): item.label for item in user.items("suggested")}
    assert {index for index, label in waiting.items() if label != "COMBINATORY"} == in_sight & waiting.keys()
    user.session.reload()
    user.settle()
    assert user.focus.item == seen
    user.press("Ctrl+PgDown")
    user.settle()
    user.press("Ctrl+PgUp")
    assert {item.label for item in user.items("suggested")} == {"COMBINATORY"}

    doubts = user.workspace.worklists.doubts  # In this test, to share the worker that is loaded.
    user.run("model doubts")
    user.wait(lambda: doubts.cases.rows)
    assert [row.caption for row in doubts.cases.rows] == ["CMV1, or COMBINATORY?"]
    user.run("model doubts")
    assert (user.focused_words, user.focus.item.label) == ("or", "CMV1")
    user.press("Return")
    assert not doubts.cases.rows


def test_the_queue_leads_from_sentence_to_sentence_across_documents(user):
    user.open(f"She said that it rained. {MIDDLING}", f"Nothing here. {HARD}", HARD)
    queue = user.workspace.worklists.queue
    user.press("Ctrl+Shift+Q")
    user.wait(lambda: queue.cases.selected())
    assert [row.words for row in queue.cases.rows][:2] == [HARD, MIDDLING]

    def sentence():
        return user.session.sheet.text[slice(*user.workspace.editor.sentence)]

    assert sentence() == HARD
    user.press("Return")
    assert sentence() == HARD
    user.press("Space")
    assert sentence() == MIDDLING and [row.words for row in queue.cases.done] == [HARD]
    user.press("Ctrl+Z")
    assert sentence() == HARD and not queue.cases.done
    user.press("Ctrl+Shift+Q")
    assert sentence() == MIDDLING

    user.session.toggle_blind()
    assert not queue.isVisible()
    assert not any(
        user.window.commands[name].isEnabled() for name in ("list_queue", "list_doubts", "accept_above")
    )


def test_the_count_and_the_errors_to_expect_follow_the_threshold(user):
    user.open(HARD)
    confidences = sorted(item.suggestion.confidence for item in user.items())
    user.run("accept confident")
    dialog = user.dialog()
    user.session.passage_changed.emit(user.session.sheet.entry.uid, 0)
    assert not dialog.go.isEnabled()  # Until what has arrived is counted.
    user.wait(dialog.go.isEnabled)
    for threshold in (0, 70):
        dialog.slider.setValue(threshold)
        above = [each for each in confidences if each > threshold / 100]
        assert dialog.count.text() == f"{len(above)} of {len(confidences)} open suggestions"
        assert f"Expect {1 - sum(above) / len(above):.1%}" in dialog.errors.text()
    user.push(dialog.go)
    assert 0 < len(user.items("accepted")) == len(above) < len(confidences)
