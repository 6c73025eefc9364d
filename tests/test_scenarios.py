"""What users of other tools have lost or been misled by, tried on every layer."""

import pytest
from driver import read_jsonl
from every_layer import LAST, LAYERS, TEXT, document, respelt, said, shown, suggested, take_in, work

import annotator
from annotator.analysis.adjudication.docket import Hearing
from annotator.analysis.adjudication.rulings import rule
from annotator.core.people import GOLD

pytestmark = pytest.mark.parametrize("layer", LAYERS)
WHOLE_FORMATS = {"jsonl": "jsonl", "conllu": "conllu"} | dict.fromkeys(
    ("alpino", "brat", "webanno", "xmi", "folia"), "zip"
)


def half_done(layer, id="d1"):
    """The first sentence is reviewed, and the second has suggestions."""
    reviewed = {layer: [] if layer == "document" else [[0, 10]]}
    return document(layer, suggested(work(layer)), id, reviewed=reviewed)


def exported(project, **options):
    annotator.export(project, path := project.path.with_name("out.jsonl"), **options)
    return read_jsonl(path)


def mend(project, old, new, person="Cas"):
    start = annotator.document_text(project, "d1").index(old)
    return annotator.mend_text(project, "d1", start, start + len(old), new, person)


def side_with(project, layer, person):
    """On every point that is open."""
    hearing = Hearing(project, project.entries()[0], layer)
    for docket in map(hearing.docket, range(len(hearing))):
        for point in sorted(docket.points, key=lambda point: point.is_agreed):
            if docket.is_open(point):
                rule(docket, point, next((each for each in point.options if person in each.people), None))


def test_mended_work_comes_back_from_every_format_with_its_shape(project, tmp_path, layer):
    take_in(project, "Ann", document(layer))
    expected = respelt(respelt(shown(project, layer, "Ann"), "teh", "these"), "It rained", "Rain fell hard")
    mend(project, "teh", "these"), mend(project, "It rained", "Rain fell hard")
    assert shown(project, layer, "Ann") == expected
    for format, suffix in WHOLE_FORMATS.items():
        annotator.export(project, path := tmp_path / f"{format}.{suffix}", format)
        with annotator.Project(tmp_path / f"{format}.annotator", create=True) as other:
            annotator.import_documents(other, annotator.read(path), "Ann")
            assert shown(other, layer, "Ann") == expected, format
            assert other.layer(layer) == project.layer(layer), format
        assert annotator.import_documents(project, annotator.read(path), "Bob").joined, format
        assert shown(project, layer, "Bob") == expected, format


def test_a_label_is_renamed_for_everyone_and_one_undo_reverts_it(project, layer):
    """Of a published scheme, one that it does not list."""
    entries = work(layer)
    if layer in ("coreference", "chain"):
        entries[0]["mentions"][0]["id"] = "kim"
        entries[1]["mentions"][0]["links"] = [{"target": "kim", "label": "odd"}]
    else:
        entries[-1]["label"] = "odd"
    for person in ("Ann", "Bob"):
        take_in(project, person, document(layer, entries), document(layer, entries, id="d2"))
    mend(project, "teh", "these", "Dan")
    before, lines = exported(project), shown(project, layer, "Bob")
    assert annotator.rename_labels(project, layer, {"odd": "even"}, "Cas") == 4
    assert shown(project, layer, "Bob") == respelt(lines, "odd", "even")
    assert "odd" not in str([each["layers"] for each in exported(project)])
    assert annotator.measure_agreement(project, layer).as_json()["f1"] == 1
    assert not annotator.search(project, annotator.Query(layer=layer, label="odd"))
    project.history.undo("Cas")
    assert exported(project) == before


def test_a_format_without_room_for_a_layer_says_so_first(project, tmp_path, layer):
    take_in(project, "Ann", document(layer))
    for format in ("conll2009", "conll2012", "semeval2014", "semeval2016", "rs3"):
        path, listed = tmp_path / f"out{annotator.formats.get_format(format).suffixes[0]}", []
        annotator.export(project, path, format, confirm=listed.extend)
        back = [line for each in annotator.read(path) for line in said(each.layers.get(layer, []), each.text)]
        assert len(back) >= len(shown(project, layer, "Ann")) or any(
            word in note for note in listed for word in (layer, "other than", "Opinion expressions")
        ), (format, listed)


def test_agreement_rests_on_what_both_reviewed(project, layer):
    take_in(project, "Ann", document(layer))
    take_in(project, "Bob", document(layer, id="d2"))
    assert "nothing to compare" in annotator.measure_agreement(project, layer).as_json()["verdict"]
    take_in(project, "Bob", document(layer))
    mend(project, "teh", "these")
    assert annotator.measure_agreement(project, layer).as_json()["f1"] == 1
    take_in(project, "Ann", document(layer, work(layer, differs=True), id="d2"))
    counts = [each.counts for each in annotator.measure_agreement(project, layer).comparisons]
    assert any(each.agreed < each.cases for each in counts)


def test_adjudication_holds_through_mends_and_leaves_the_other_layers(project, layer):
    other = "roles" if layer == "signs" else "signs"
    take_in(project, "Ann", document(layer), document(other))
    take_in(project, "Bob", document(layer, work(layer, differs=True)))
    mend(project, "teh", "these")
    side_with(project, layer, 1)
    mend(project, "rained", "poured down"), mend(project, "needed", "wanted")
    assert shown(project, layer, GOLD) == shown(project, layer, "Bob") != shown(project, layer, "Ann")
    exported(project, annotator="gold")
    (result,) = annotator.read(project.path.with_name("out.jsonl"))
    assert said(result.layers[layer], result.text) == shown(project, layer, "Bob")
    assert said(result.layers[other], result.text) == shown(project, other, "Ann")


def test_words_tokens_and_sentences_are_mended_under_work_and_undone(project, layer):
    take_in(project, "Ann", document(layer))
    take_in(project, "Bob", document(layer, suggested(work(layer))))
    before, lines = exported(project), shown(project, layer, "Ann")
    offered = shown(project, layer, "Bob", "suggested")
    annotator.split_token(project, "d1", TEXT.index("cause"), "Cas")
    annotator.merge_tokens(project, "d1", TEXT.index("Kim"), TEXT.index(" teh"), "Cas")
    annotator.split_sentence(project, "d1", TEXT.index("she"), "Cas")
    annotator.join_sentences(project, "d1", LAST[0], "Cas")
    assert shown(project, layer, "Ann") == lines
    mend(project, "teh", "these")
    flagged = {flag.item.id for flag in annotator.list_flagged(project, "Ann")}
    assert len(flagged) == sum("teh" in line[0] for line in lines)
    mend(project, "Kim sold these cafe\u0301, because she needed the money", "Yes")
    mend(project, "😀 Yes.", "")
    assert annotator.document_text(project, "d1", original=True) == TEXT
    while project.history.undo("Cas"):
        pass
    assert shown(project, layer, "Bob", "suggested") == offered
    assert exported(project) == before


def test_work_from_a_hand_out_lands_in_the_mended_text(project, tmp_path, layer):
    take_in(project, "Ann", document(layer))
    (handout,) = annotator.hand_out(project, tmp_path / "out", annotator.Division(["Bob"], blind=True))
    with annotator.Project(handout.path) as copy:
        take_in(copy, "Bob", document(layer))
        mend(copy, "rained", "poured down")
    mend(project, "teh", "these")
    annotator.merge(project, [handout.path], "Cas")
    assert shown(project, layer, "Bob") == shown(project, layer, "Ann")
    assert annotator.measure_agreement(project, layer).as_json()["f1"] == 1


def test_suggestions_stay_suggestions_and_unreviewed_text_unreviewed(project, tmp_path, layer):
    take_in(project, "Ann", half_done(layer))
    for format in ("jsonl", "conllu", "alpino"):
        annotator.export(
            project,
            path := tmp_path / f"{format}.{WHOLE_FORMATS[format]}",
            format,
            layer=layer,
            suggestions=True,
        )
        with annotator.Project(tmp_path / f"{format}.annotator", create=True) as other:
            annotator.import_documents(other, annotator.read(path), "Ann")
            assert shown(other, layer, "Ann") == [], format
            assert shown(other, layer, "Ann", "suggested") == shown(project, layer, "Ann", "suggested") != []
            assert all(end <= LAST[0] for _, end in other.reviewed(other.entries()[0].uid, layer, "Ann"))


def test_words_are_mended_by_key_and_accepting_clears_the_flag(user, layer):
    user.open(document(layer), layer=layer)
    user.press("Ctrl+F")
    user.type("because" if layer in ("signs", "clauses") else "teh")
    user.press("Esc", "F4")
    if layer == "document":
        assert "on another layer" in user.window.message.text()
        return
    user.type("since")
    user.press("Return")
    user.settle()
    assert annotator.list_flagged(user.session.project, "first")
    user.press("F9", "Return")
    assert not annotator.list_flagged(user.session.project, "first")
    assert any("since" in line[0] for line in shown(user.session.project, layer, "first"))


def test_decisions_by_key_are_ones_own_and_outlast_an_export_a_mend_and_a_restart(user, layer):
    user.open(*(half_done(layer, id) for id in ("d1", "d2")), layer=layer)

    def seen(status, person="first", number=0):
        return shown(user.session.project, layer, person, status, number)

    offered = seen("suggested")
    user.run("accept confident")
    user.answer("90")
    assert (seen("accepted"), seen("suggested")) == (offered, [])
    assert {(each.suggestion.model, each.suggestion.confidence) for each in user.items()} == {
        ("theirs", 0.95)
    }
    user.press("Ctrl+Z")
    assert (seen("accepted"), seen("suggested")) == ([], offered)

    user.press(*([] if user.focus.item else ["Tab"]), "Return")
    assert seen("accepted")
    user.export("jsonl", "half.jsonl")
    user.press("Ctrl+Z", "Del")
    decided = [seen(status) for status in ("accepted", "rejected", "suggested")]
    assert decided[2] != offered and decided[0] + decided[1]
    assert set(seen("suggested", "second")) >= set(offered) == set(seen("suggested", number=1))
    mend(user.session.project, "rained", "poured")
    user.restart()
    assert [seen(status) for status in ("accepted", "rejected")] == [
        respelt(each, "rained", "poured") for each in decided[:2]
    ]
    assert not {line[0] for line in seen("rejected")} & {line[0] for line in seen("suggested")}
