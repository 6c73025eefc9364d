"""Text, tokens and sentence breaks, mended under people's work."""

import shutil
from pathlib import Path

import pytest
from driver import read_jsonl
from team_samples import at, bring, chains, fork, labelled, sheet, span, suggest_chains

import annotator
from annotator.core.definitions import new_layer
from annotator.core.items import Item
from annotator.core.people import GOLD
from annotator.core.schema import get_layer
from annotator.jobs import mending as api
from annotator.jobs.clash_reports import Reporter
from annotator.jobs.experiments import runs
from annotator.jobs.tasks import due_passages
from annotator.learning.experiments.plans import Plan
from annotator.store import assessments, cache, chain_decisions, decisions, models, polarities, rewrites
from annotator.store.homecoming import document_uid
from annotator.store.versions import read_parallels

TEXT = "Kim saw teh cat, and she fed it.\n\nLee left, but he came back.\n\nThe end came."
DUTCH = "Dhr. Smit zag 's avonds o.a. zo'n auto. Hij kocht hem, en reed weg."
CONLLU = """# sent_id = s1
# text = Kim saw teh cat.
1\tKim\tKim\tPROPN\t_\t_\t2\tnsubj\t_\t_
2\tsaw\tsee\tVERB\t_\t_\t0\troot\t_\t_
3\tteh\tteh\tDET\t_\t_\t4\tdet\t_\t_
4\tcat\tcat\tNOUN\t_\t_\t2\tobj\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

# sent_id = s2
# text = He 's here
1\tHe\the\tPRON\t_\t_\t3\tnsubj\t_\t_
2\t's\tbe\tAUX\t_\t_\t3\tcop\t_\t_
3\there\there\tADV\t_\t_\t0\troot\t_\t_

"""


def text(project):
    return sheet(project, "").text


def mend(project, old, new, person="ann"):
    return api.mend_text(project, project.entries()[0].uid, *span(old, text(project)), new, person)


def add(project, person, words, label="CEV"):
    return decisions.add(sheet(project, person), get_layer("signs"), (span(words, text(project)),), label)


def flagged(project, person):
    return [(flag.layer, flag.was, flag.is_gone) for flag in api.list_flagged(project, person)]


def tokens(project):
    return [" ".join(token.form for token in each.tokens) for each in sheet(project, "").known_sentences()]


def mark(words, label="", **more):
    return at(words, label, TEXT, **more)


@pytest.fixture
def team(project):
    roles = [mark("saw", "see.01", arguments=[mark("Kim", "Arg0"), mark("teh cat", "Arg1")])]
    bring(project, "ann", TEXT, signs=[mark(", and", "CEV"), mark(", but", "CEV")], roles=roles)
    bring(project, "bob", TEXT, signs=[mark("but", "CEV")], coreference=chains(["teh cat", "it"], text=TEXT))
    return project


@pytest.fixture
def treebank(project, tmp_path):
    (path := tmp_path / "gold.conllu").write_text(CONLLU)
    annotator.import_documents(project, annotator.read(path, lang="en"), "ann")
    return project


def test_later_spans_follow_touched_ones_are_flagged_and_the_original_is_kept(team):
    stored = team.db.query("SELECT * FROM records")
    assert mend(team, "teh", "these").summary() == "Change “teh” to “these”: 2 annotations flagged."
    assert text(team) == TEXT.replace("teh", "these")
    assert api.document_text(team, "d1", original=True) == TEXT
    assert labelled(team, "ann") == [(", and", "CEV"), (", but", "CEV")]
    assert labelled(team, "bob", "coreference") == [("these cat", ""), ("it", "")]
    assert sheet(team, "bob").reviewed("signs") == [(0, len(TEXT) + 2)]
    assert flagged(team, "ann") == [("roles", "teh cat", False)]
    assert team.db.query("SELECT * FROM records WHERE kind != 'mend'") == stored
    assert [
        [each.quote(text(team)) for each in version.items]
        for version in next(read_parallels(team, "signs", ["bob", "ann"])).versions
    ] == [["but"], [", and", ", but"]]

    api.clear_flags(team, api.list_flagged(team, "bob"), "bob")
    assert (flagged(team, "bob"), len(flagged(team, "ann"))) == ([], 1)
    team.history.undo("ann")
    assert (text(team), flagged(team, "ann")) == (TEXT, [])
    assert flagged(team, "bob") == [("coreference", "these cat", False)]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("cat", "cats", "teh cats"),
        ("teh", "the big", "the big"),
        ("teh cat", "all teh cat", "teh cat"),
        ("teh ", "", "cat"),
        (" cat", "", "teh"),
        ("teh cat", "tehcat", "tehcat"),
        ("cat", "cafe\u0301 😀", "teh cafe\u0301 😀"),
    ],
)
def test_a_span_keeps_to_its_words(team, old, new, words):
    mend(team, old, new)
    assert labelled(team, "bob", "coreference")[0][0] == words.replace("the big", "the big cat")


def test_annotations_on_deleted_words_are_listed_and_come_back_with_them(team):
    assert mend(team, "saw ", "").hidden == 3
    assert (labelled(team, "ann", "roles"), flagged(team, "ann")) == ([], [("roles", "saw", True)])
    api.clear_flags(team, api.list_flagged(team, "ann"), "ann")
    assert flagged(team, "ann") == []
    api.restore_text(team, "d1", api.list_mends(team, "d1")[0].mend, "bob")
    assert labelled(team, "ann", "roles") == [("saw", "see.01"), ("Kim", "Arg0"), ("teh cat", "Arg1")]


def test_own_layers_rewrites_ratings_and_the_gold_follow(project, tmp_path):
    kim, lee = (Item(id=name, fragments=(span(name, TEXT),), label="Person") for name in ("Kim", "Lee"))
    layers = {
        "people": [kim, lee, Item(id="link", parent="Kim", target="Lee", label="knows")],
        "genre": [Item(id="genre", fragments=((0, len(TEXT)),), label="tale")],
    }
    definitions = {"genre": new_layer("Genre", "document", ["tale"])}
    document = annotator.Document(id="d1", text=TEXT, lang="en", layers=layers, definitions=definitions)
    for person in ("ann", GOLD):
        annotator.import_documents(project, [document], person)
    sentence = span("Lee left, but he came back.", TEXT)
    rewrites.decide(sheet(project, "ann"), sentence, None, "accepted", "Edit", "", sentences=["Lee left."])
    rating = {"sentences": ["Lee left."], "systems": ["ours"], "ratings": {"ease": 4}}
    rewrites.judge(sheet(project, "ann"), sentence, "Rate", [rating])

    api.mend_text(project, "d1", 0, 0, "Once, ", "bob")
    mend(project, "Lee", "Leo", "bob")
    for person in ("ann", GOLD):
        assert labelled(project, person, "people") == [("Kim", "Person"), ("Leo", "Person")]
        assert [item.span for item in project.items(document_uid(document), "genre", person)] == [
            (0, len(TEXT) + 6)
        ]
    assert [layer for layer, *_ in flagged(project, "ann")] == [
        "genre",
        "people",
        "ratings",
        "simplification",
    ]
    for layer in (rewrites.DECISIONS, rewrites.RATINGS):
        assert labelled(project, "ann", layer) == [("Leo left, but he came back.", "")]

    mend(project, "Leo ", "", "bob")
    assert [item.label for item in sheet(project, "ann").items("people", 0)] == ["Person"]
    project.history.undo("bob")
    assert [item.label for item in sheet(project, "ann").items("people", 0)] == ["Person", "knows"]


def test_the_cases_of_a_retraining_and_an_experiment_keep_to_their_words(team):
    uid = team.entries()[0].uid
    mend(team, "Kim saw", "Kimberly at last saw")
    places = [((), (span(words, text(team)),)) for words in ("at last", ", but")]
    cases = [models.Case(uid, place, "CEV", "CLN") for place in places]
    details = models.Details([models.Question("Signs", [], [models.Confusion("CEV", "CLN", 2, cases)])])
    models.save_model(team, models.Training("m", "signs", "en", "", 1), details, b"")
    divergences = [runs.Divergence(uid, "", place, "", "", "", "", "", "neither", "") for place in places]
    about = dict.fromkeys(("time", "version", "fingerprint", "measure"), "")
    lists = {"outcomes": [], "searches": [], "notes": [], "contrast": runs.Contrast(cases=divergences)}
    runs.save_run(team, runs.Run(plan=Plan("signs"), sentences=1, documents=1, **about, **lists))
    mend(team, "Kimberly", "Old Kimberly")
    models.save_details(team, "m", models.details_of(team, "m"))  # As when its learning curve is measured.
    mend(team, "teh", "the black")
    (question,) = models.details_of(team, "m").questions
    for stored in (question.confusions[0].cases, runs.saved_run(team, 1).contrast.cases):
        assert [text(team)[slice(*case.place[1][0])] for case in stored] == ["at last", ", but"]


def test_verdicts_on_a_whole_text_outlast_what_is_added_to_it(team):
    polarities.give_verdict(sheet(team, "ann"), 4)
    assessments.place_text(team, team.entries()[0], "ann", 30)
    mend(team, "end came.", "end came. Nobody had expected that it would come so very soon.")
    assert polarities.stars_of(polarities.own_verdict(sheet(team, "ann"))) == 4
    assessments.place_text(team, team.entries()[0], "ann", 60)
    mend(team, "Kim saw", "Once upon a time, and long before the rest of it, Kim saw")
    (item,) = team.items(team.entries()[0].uid, assessments.SCALE, "ann")
    assert (item.span, item.values["score"]) == ((0, len(text(team))), 60)
    assert list(assessments.own_placements(team, "ann").values()) == [item]


def test_a_copy_in_the_first_format_is_merged_into_a_mended_project_and_left_as_it_is(tmp_path):
    stored = Path(__file__).parent / "data" / "format-1.annotator"
    old, before = shutil.copy(stored, tmp_path / "old.annotator"), stored.read_bytes()
    with annotator.Project(shutil.copy(stored, tmp_path / "new.annotator")) as project:
        api.mend_text(project, project.entries()[0].uid, 0, 0, "Well, ", "ann")
        assert annotator.merge(project, [old], "ann").summary().startswith("Nothing new.")
    assert old.read_bytes() == before


def test_an_older_step_is_undone_in_its_place_after_another_persons_mend(team):
    item = add(team, "bob", "he")
    decisions.accept(sheet(team, "bob"), get_layer("signs"), item, fragments=(span("came", TEXT),))
    mend(team, "Kim", "Kimberley")
    place = team.history.undo("bob").command.place
    assert labelled(team, "bob") == [("he", "CEV"), ("but", "CEV")]
    assert place[1] == ((item.start + 6, item.end + 6),)


def test_a_mend_that_someone_has_mended_further_is_not_undone_under_them(team):
    mend(team, "teh", "thee")
    mend(team, "thee", "the", "bob")
    assert team.history.undo("ann").kept
    assert "saw the cat" in text(team)


def test_new_text_is_unreviewed_and_can_be_annotated(team):
    mend(team, "Lee", "A dog ran by, or so.\n\nAnd then, rain fell.\n\nLee")
    view = sheet(team, "ann")
    assert [view.text[start : start + 3] for start, _ in view.passages] == ["Kim", "A d", "And", "Lee", "The"]
    assert [view.text[end - 3 : end] for _, end in view.reviewed("signs")] == ["it.", "me."]
    add(team, "ann", ", or")
    mend(team, "dog", "large dog")
    assert [each.quote(text(team)) for each in sheet(team, "ann").items("signs", 1)] == [", or"]
    assert sheet(team, "ann").items("signs", 2) == []


def test_only_the_mended_passage_is_parsed_again_and_a_rejection_holds(project, tmp_path):
    bring(project, "ann", TEXT)
    annotator.export(project, tmp_path / "out.jsonl", layer="signs", suggestions=True)
    view = sheet(project, "ann")
    (suggested,) = view.items("signs", 1)
    decisions.reject(view, get_layer("signs"), suggested)
    mend(project, "teh", "these")
    view = sheet(project, "ann")
    assert list(due_passages(view, ["signs"])) == [0]
    assert [each.quote(view.text) for each in view.items("signs", 0)] == [", and"]
    assert [(each.quote(view.text), each.status) for each in view.items("signs", 1)] == [
        (", but", "rejected")
    ]
    assert tokens(project) == ["Lee left , but he came back .", "The end came ."]
    assert cache.load_parse(project, view.entry, view.passages[1][0])[0].start == view.text.index("Lee")


def test_tokens_and_sentences_are_split_and_merged_under_existing_work_and_undone(project, tmp_path):
    document = annotator.Document(id="d", text=DUTCH, lang="nl")
    annotator.import_documents(project, [document], "ann")
    add(project, "bob", ", en")

    def exported():
        annotator.export(project, tmp_path / "out.conllu", "conllu", layer="signs", suggestions=True)
        (read,) = annotator.read(tmp_path / "out.conllu")
        assert labelled(project, "bob") == [(", en", "CEV")]
        return ["|".join(token.form for token in each.tokens) for each in read.sentences]

    before = exported()
    steps = [
        api.merge_tokens(project, "d", *span("'s avonds", DUTCH), "ann"),
        api.split_token(project, "d", DUTCH.index("'n"), "ann"),
        api.join_sentences(project, "d", DUTCH.index("Hij"), "ann"),
        api.split_sentence(project, "d", DUTCH.index("en reed"), "ann"),
    ]
    *_, first, second = exported()
    assert first.endswith("zag|'s avonds|o.a.|zo|'n|auto|.|Hij|kocht|hem|,")
    assert (second, steps[-1].astride) == ("en|reed|weg|.", 1)
    for _ in steps:
        project.history.undo("ann")
    assert exported() == before


def test_sentences_join_across_passages(team):
    api.join_sentences(team, "d1", TEXT.index("Lee"), "bob")
    assert (len(sheet(team, "").passages), tokens(team)[0]) == (
        2,
        "Kim saw teh cat , and she fed it . Lee left , but he came back .",
    )
    assert labelled(team, "ann") == [(", and", "CEV"), (", but", "CEV")]
    team.history.undo("bob")
    assert len(sheet(team, "").passages) == 3


def test_a_given_tree_keeps_its_arcs_and_given_tokens_stay(treebank, tmp_path):
    mend(treebank, "teh", "the big")
    mend(treebank, "here", "here now.")
    assert tokens(treebank) == ["Kim saw the big cat .", "He 's here now ."]
    api.split_sentence(treebank, treebank.entries()[0].uid, text(treebank).index("the"), "bob")
    annotator.export(treebank, tmp_path / "out.conllu", "conllu")
    (read,) = annotator.read(tmp_path / "out.conllu")
    assert [[token.rel for token in each.tokens] for each in read.sentences] == [
        ["nsubj", "root"],
        ["det", "dep", "root", "punct"],
        ["nsubj", "cop", "root", "dep", "punct"],
    ]
    assert "# sent_id = s2\n# text = He 's here now.\n" in (tmp_path / "out.conllu").read_text()
    for person in ("bob", "ann", "ann"):
        treebank.history.undo(person)
    annotator.export(treebank, tmp_path / "out.conllu", "conllu")
    assert (tmp_path / "out.conllu").read_text() == CONLLU


@pytest.mark.parametrize(
    ("format", "suffix"), [("alpino", ""), ("conll2012", ".conll"), ("semeval2016", ".xml")]
)
def test_a_corpus_goes_back_out_with_its_mended_words(treebank, tmp_path, format, suffix):
    given, mended = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    annotator.export(treebank, given, format)
    with annotator.Project(tmp_path / "other.annotator", create=True) as other:
        annotator.import_documents(other, annotator.read(given, lang="en"), "ann")
        mend(other, "teh", "these")
        annotator.export(other, mended, format)
        assert [each.text for each in annotator.read(mended)] == [text(other)]
        assert "these" in text(other)


def test_an_export_brings_the_mends_flags_and_original_along(team, tmp_path):
    mend(team, "teh", "these")
    annotator.export(team, path := tmp_path / "out.jsonl")
    report = annotator.import_documents(team, annotator.read(path))
    assert (report.joined, report.decisions, len(team.entries())) == (1, 0, 1)
    with annotator.Project(tmp_path / "new.annotator", create=True) as other:
        annotator.import_documents(other, annotator.read(path))
        assert api.document_text(other, "d1", original=True) == TEXT
        assert [flag[0] for flag in flagged(other, "ann")] == ["roles"]
        annotator.export(other, again := tmp_path / "again.jsonl")
        assert read_jsonl(again) == read_jsonl(path)


def test_work_on_the_original_or_in_another_format_joins_the_mended_document(team, tmp_path):
    mend(team, "teh", "these")
    bring(team, "cas", TEXT, signs=[mark("teh", "CEV"), mark("but", "CEV")])
    assert labelled(team, "cas") == [("these", "CEV"), ("but", "CEV")]
    assert flagged(team, "cas")
    annotator.export(team, tmp_path / "brat", "brat", annotator="cas")
    annotator.import_documents(team, annotator.read(tmp_path / "brat"), "dan")
    assert (labelled(team, "dan"), len(team.entries())) == (labelled(team, "cas"), 1)


@pytest.mark.parametrize("blind", [False, True])
def test_work_in_a_handout_lands_in_the_text_as_both_have_mended_it(team, tmp_path, blind):
    mend(team, "Kim", "Kimberley")
    (handout,) = annotator.hand_out(team, tmp_path / "out", annotator.Division(["cas"], blind=blind))
    mend(team, "teh", "these")
    with annotator.Project(handout.path) as own:
        add(own, "cas", "teh")
        mend(own, "left", "went away", "cas")
        add(own, "cas", "away")
    assert "1 mend of the text" in annotator.merge(team, [handout.path], "ann").summary()
    assert text(team).startswith("Kimberley saw these cat, and she fed it.\n\nLee went away, but")
    assert labelled(team, "cas") == [("these", "CEV"), ("away", "CEV")]
    assert flagged(team, "cas") == [("signs", "teh", False)]


def test_the_same_mend_in_two_copies_is_one_and_different_ones_clash(team):
    with fork(team, "other") as other:
        for project, word in ((team, "the"), (other, "these")):
            mend(project, "end", "finish")
            mend(project, "teh", word)
    assert annotator.merge(team, [other.path], "ann").clashes == 1
    assert text(team) == TEXT.replace("teh", "these").replace("end", "finish")
    (clash,) = annotator.find_clashes(team)
    assert Reporter(team).account(clash).sides[1].startswith("Change “teh” to “the” (ann")
    annotator.settle(team, [(clash, clash.sides[1])], "ann")
    mend(team, "finish", "end")
    assert not annotator.merge(team, [other.path], "ann").clashes
    assert text(team) == TEXT.replace("teh", "the")


def test_a_suggested_chain_that_is_taken_up_in_differently_mended_copies_is_one(project):
    suggest_chains(project, ["Lee", "she"])
    with fork(project, "other") as other:
        mend(other, "Kim", "Kimberley")
        for copy, words in ((project, "Lee"), (other, "she")):
            view, place = sheet(copy, "ann"), (span(words, text(copy)),)
            entity = view.entities("coreference").entity_of[place]
            chain_decisions.move(view, get_layer("coreference"), [place], entity)
    annotator.merge(project, [other.path], "ann")
    chain, *mentions = sorted(project.items(view.entry.uid, "coreference", "ann"), key=lambda each: each.span)
    assert [(each.quote(view.text), each.parent) for each in mentions] == [
        ("Lee", chain.id),
        ("she", chain.id),
    ]
    assert chain.suggestion.fragments == mentions[0].fragments


@pytest.mark.parametrize("earlier", ["teh", "the"])
def test_a_decision_from_before_another_windows_mend_is_refused(team, earlier):
    mend(team, "teh", earlier)
    stale = sheet(team, "bob")
    with annotator.Project(team.path) as other:
        mend(other, "Kim", "Kimberley")
    with pytest.raises(annotator.AnnotatorError, match="another window"):
        decisions.add(stale, get_layer("signs"), (span("she", TEXT),), "CEV")


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        (api.mend_text, ("d1", 5, 500, "x"), "no stretch"),
        (api.mend_text, ("d1", 0, len(TEXT), " "), "no text"),
        (api.mend_text, ("d1", 0, 3, "x" * 50_001), "50,000"),
        (api.mend_text, ("d1", 0, 3, "\ud800"), "no text can have"),
        (api.mend_text, ("d2", 0, 3, "x"), "no document"),
        (api.split_token, ("d1", 3), "no word at 3"),
    ],
)
def test_a_bad_mend_is_refused(team, call, arguments, message):
    with pytest.raises(annotator.AnnotatorError, match=message):
        call(team, *arguments)
    assert text(team) == TEXT


def test_a_letter_is_not_split_from_its_accent(project):
    bring(project, "ann", "Twee idee\u0308n.")
    with pytest.raises(annotator.AnnotatorError, match="not between two letters"):
        api.split_token(project, "d1", 9)


def test_a_copy_with_a_mend_that_does_not_fit_is_refused(team):
    with fork(team, "other") as other:
        mend(other, "teh", "the")
        other.db.query("""UPDATE records SET body = '[9,"teh","the"]' WHERE kind = 'mend'""")
    with pytest.raises(annotator.AnnotatorError, match="does not fit"):
        annotator.merge(team, [other.path], "ann")
