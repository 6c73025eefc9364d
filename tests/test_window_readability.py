"""The Readability workspace, with real keys and clicks."""

from driver import LEFT, PLAIN
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from readability_samples import EASY, HARD, graded

import annotator


def shown(user, key):
    user.press("Ctrl+6", key)
    workspace = user.window.view.pages["readability"]
    user.wait(lambda: workspace.inquiry.is_idle)
    return workspace.page


def judged(user):
    return {text.name: round(text.score) for text in annotator.assess_readability(user.session.project).texts}


def test_the_score_and_the_table_follow_corrections(user):
    user.open(
        {"id": "mixed", "text": f"😀 {EASY} {HARD}"},
        {"id": "word", "lang": "en", "text": "Hello"},
        layer="coreference",
    )
    page = shown(user, "Alt+1")
    first, text = page.found, user.session.sheet.text
    assert page.score.text() == f"{first.score:.0f}" and page.drivers.rows
    user.press("H")
    assert text[slice(*page.prose.focus)] == HARD and page.prose.focus in dict(page.prose.shaded)
    assert shown(user, "Alt+2").grid.rows[0].features == first.features
    user.press("Ctrl+1", "Shift+Del")
    assert shown(user, "Alt+1").found.features["numchains"] == first.features["numchains"] - 1
    assert page.found.score > first.score
    grid = shown(user, "Alt+2").grid
    assert grid.rows[0].score == page.found.score
    user.press("Ctrl+Z")
    assert shown(user, "Alt+1").found.score == first.score
    user.press("Ctrl+1")
    user.workspace.use_layer("roles")
    user.press("Tab", "Del")
    assert shown(user, "Alt+1").found.features["args"] < first.features["args"]
    shown(user, "Alt+2")
    user.press("O")
    assert [row.name for row in grid.rows] == ["word", "mixed"]
    user.press("Up", "Return")
    user.wait(lambda: page.band.text() == "Too short to score")
    assert page.score.text() == "–"


def test_placing_texts_on_the_scale(user):
    user.open(*({**each, "layers": {}} for each in graded(3)))
    page = shown(user, "Alt+3")
    user.press("2", "Right", "Return", "Left", "Shift+Right", "Return")
    QTest.mouseClick(page.scale, LEFT, PLAIN, QPoint(round(page.scale.x_of(90)), 100))
    assert judged(user) == {"t0": 21, "t1": 60, "t2": 90}
    grip = page.scale.boxes()[next(iter(user.session.entries))][1].center().toPoint()
    user.drag(grip, QPoint(round(page.scale.x_of(60)), grip.y()), page.scale)
    page.note.setFocus()
    user.type("short words")
    user.press("Ctrl+PgDown")
    assert judged(user) == {"t0": 60, "t1": 60, "t2": 90} and not page.note.text()
    user.push(page.submit)
    assert not page.scale.chips
    user.press("Ctrl+Z")
    assert len(page.scale.chips) == 3
    user.restart()
    texts = shown(user, "Alt+5").found.texts
    assert {text.name: text.notes for text in texts}["t0"] == ["first: short words"]


def test_comparing_pairs_blind(user):
    user.open(
        *({**each, "layers": {}} for each in graded(3)), {"lang": "nl", "text": "De kat zit op de mat."}
    )
    user.session.toggle_blind()
    user.press("Ctrl+6")
    workspace = user.window.view.pages["readability"]
    user.press("Alt+1")
    assert workspace.name == "scale" and not user.window.commands["readability_csv"].isEnabled()
    page = shown(user, "Alt+4")
    left, right = pair = page.pair
    user.press("1")
    assert page.pair == pair and not page.answers[100].isEnabled()
    page.pause.setValue(0)
    user.press("2")
    assert judged(user) == {left.name: 25, right.name: 75} and page.pair != pair
    user.press("Ctrl+Z")
    assert page.pair == pair and not judged(user)
    user.push(page.answers[0])
    user.press("3", "3")
    assert page.pair is None and page.remark.text() == "You have compared every pair."
    assert judged(user) == {"t0": 50, "t1": 50, "t2": 50}


def test_retraining_and_an_experiment(user):
    user.open(*graded(25))
    page = shown(user, "Alt+5")
    user.push(page.retrain)
    user.wait(lambda: page.retrain.text() == "Retrain the score")
    assert "retrained model" in shown(user, "Alt+1").basis.text()
    experiments = shown(user, "Alt+6")
    user.push(experiments.start)
    user.wait(lambda: experiments.found)
    assert experiments.found.outcomes[-1].accuracy > 0.8
    user.press("Ctrl+4")
    models = user.window.view.pages["models"].page
    assert "Pearson's r before and after" in models.card.remark.text()
    user.wait(lambda: models.report.curve.series)
    assert models.report.curve.series[0].points[-1][0] == 20
