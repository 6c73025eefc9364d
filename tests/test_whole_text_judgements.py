"""Verdicts on whole texts, where they meet imports, exports and mends."""

import pytest
from every_layer import TEXT, document, take_in

import annotator
from annotator.gui.mend.dialog import MendsDialog


@pytest.mark.parametrize("place", [{}, {"start": 0, "end": len(TEXT) - 1}])
def test_a_verdict_from_a_file_meets_one_from_the_window(project, place):
    for number, (label, score) in enumerate([("negative", 10), ("positive", 60)]):
        layers = {"sentiment": [{"label": label, **place}], "readability": [{"score": score, **place}]}
        take_in(project, "Bob", {"id": f"d{number}", "text": TEXT, "layers": layers})
        annotator.rate_sentiment(project, f"d{number}", label, "Ann")
        annotator.place_text(project, project.entries()[number], "Ann", score)
    for layer in ("sentiment", "readability"):
        assert annotator.measure_agreement(project, layer).cohen_kappa == 1


def test_verdicts_go_into_tables_and_are_missed_aloud_elsewhere(project, tmp_path):
    take_in(project, "Ann", document("sentiment", [{"label": "negative", "stars": 2}]))
    annotator.export(project, table := tmp_path / "out.csv", "csv")
    assert ",sentiment," in table.read_text("utf-8") and ",negative," in table.read_text("utf-8")
    assert "sentiment" in " ".join(annotator.export(project, tmp_path / "out.zip", "brat"))


def test_the_key_for_flags_passes_verdicts_and_then_lists_them(user):
    user.open(document("sentiment", [{"label": "negative"}]), document("span"), layer="span")
    annotator.mend_text(user.session.project, "d1", TEXT.index("teh"), TEXT.index(" cafe"), "the", "first")
    user.restart()
    user.press("F9")
    assert user.focused_words == "the cafe\u0301"
    user.press("Return", "F9")
    assert user.dialog(MendsDialog)
