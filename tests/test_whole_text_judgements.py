"""Verdicts on whole texts, where they meet imports, exports and mends."""

import pytest
from every_layer import TEXT, document, take_in

import annotator
from annotator.gui.mend.dialog import MendsDialog
from annotator.store.polarities import own_verdict, stars_of
from annotator.store.sheet import Sheet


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


@pytest.mark.parametrize("blind", [[], ["--blind"]])
def test_sentiment_verdicts_come_back_from_a_handout(project, command, tmp_path, blind):
    def verdicts(where, person):
        found = (own_verdict(Sheet(where, entry, person)) for entry in where.entries())
        return [each and (each.label, stars_of(each)) for each in found]

    take_in(project, "Ann", *({"id": f"d{number}", "text": f"{TEXT} {number}"} for number in range(3)))
    annotator.rate_sentiment(project, "d0", 5, "Ann")
    for name in ("d0", "d1"):
        annotator.rate_sentiment(project, name, "neutral", "Bob")
    command("handout", project.path, "--to", "Bob", *blind, "-o", "out")
    (path,) = (tmp_path / "out").glob("*.annotator")
    with annotator.Project(path) as copy:
        assert verdicts(copy, "Bob") == [("neutral", None), ("neutral", None), None]
        if blind:
            assert verdicts(copy, "Ann") == [None] * 3
        for name, verdict in (("d0", 1), ("d1", None), ("d2", "positive")):
            annotator.rate_sentiment(copy, name, verdict, "Bob")
    annotator.rate_sentiment(project, "d2", 4, "Ann")
    for _ in range(2):
        command("merge", project.path, path)
        assert verdicts(project, "Bob") == [("negative", 1), None, ("positive", None)]
        assert verdicts(project, "Ann") == [("positive", 5), None, ("positive", 4)]
