import csv
import json

import pytest
from driver import mark, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from search_samples import corpus, found

import annotator
from annotator import AnnotatorError, ChangePlan, Document, Edit, Item, Query
from annotator.analysis.search import finding
from annotator.core.definitions import new_layer
from annotator.core.items import suggest
from annotator.jobs import mending
from annotator.store import cache, decisions
from annotator.store.defining import save_layer
from annotator.store.sheet import Sheet
from annotator.syntax.corrections import with_field


@pytest.fixture
def filled(project):
    annotator.import_documents(project, corpus(), "ann")
    return project


def sheet_of(project, name, person="ann"):
    return Sheet(project, next(entry for entry in project.entries() if entry.id == name), person)


def suggest_signs(project, name, words, label="CMV1"):
    sheet = sheet_of(project, name)
    for start, end in sheet.passages:
        spans = [
            (at, at + len(words)) for at in range(start, end) if sheet.text.startswith(f" {words} ", at - 1)
        ]
        items = [suggest((span,), ((label, 0.8),), "test") for span in spans]
        cache.save_suggestions(project, sheet.entry.uid, "signs", start, cache.IMPORTED, items)


def bring(project, tmp_path, *documents, person="ann"):
    annotator.import_documents(
        project, annotator.read(write_jsonl(tmp_path / "in.jsonl", *documents)), person
    )


@pytest.mark.parametrize(
    ("conditions", "hits"),
    [
        ({"word": "de"}, ["De", "De"]),
        ({"word": "zij", "match_case": True}, ["zij"]),
        ({"word": "b*de"}, ["belde"]),
        ({"word": "het|een kind|appel"}, ["Het kind", "een appel"]),
        ({"word": "zong,"}, []),
        ({"word": "appel ."}, ["appel ."]),
        ({"lemma": "ETEN"}, ["at", "at"]),
        ({"lemma": "eten", "genre": "fiction"}, ["at"]),
        ({"lemma": "eten * appel"}, ["at een appel"]),
        ({"lemma": "eten", "tag": "* NOUN"}, ["at soep"]),
        ({"tag": "PUNCT DET"}, []),
        ({"tag": "WW|vd|vrij|zonder"}, ["geopend", "gelachen"]),
        ({"tag": "WW(inf*"}, ["slapen"]),
        ({"word": "het", "tag": "VNW"}, ["het"]),
        ({"regex": r"\bge\w+"}, ["geopend", "gelachen"]),
        ({"label": "ssev"}, ["die", "omdat"]),
        ({"label": "SSEV", "tag": "SCONJ"}, ["omdat"]),
        ({"label": "call.*"}, ["belde … op"]),
        ({"role": "Arg0"}, ["Het kind", "Zij"]),
        ({"role": "Arg0", "label": "eat.01"}, ["Het kind"]),
        ({"role": "Arg*", "lemma": "appel"}, ["een appel"]),
        ({"role": "Arg0", "xpath": '//node[@rel="su" and @cat="np"]'}, ["Het kind"]),
        ({"word": "en", "layer": "signs"}, ["en"]),
        ({"word": "en", "layer": "signs", "state": "unreviewed"}, ["en", "en"]),
        ({"word": "dat|omdat", "layer": "signs", "state": "unmarked"}, ["dat"]),
    ],
)
def test_conditions_combine(filled, conditions, hits):
    assert found(filled, **conditions) == hits


@pytest.mark.parametrize(
    ("xpath", "hits"),
    [
        ('//node[@rel="su" and (@lemma="kind" or node[@rel="hd" and @lemma="kind"])]', ["Het kind"]),
        ('//node[@rel="obj1" and ../node[@rel="hd" and @lemma="eten"]]', ["een appel", "soep en brood"]),
        ('//node[@cat="rel" and node[@rel="rhd"] and node[@cat="ssub"]]', ["die zong"]),
        ('//node[@cat="cp" and node[@rel="cmp" and @lemma="omdat"]]', ["omdat het regende"]),
        ('//node[@cat="ppart" and node[@rel="obj1"]/@index = ../node[@rel="su"]/@index]', ["geopend"]),
        ('//node[@cat="inf"]/node[@rel="su" and @index and not(@word or @cat)]', ["Jan Smit"]),
        (
            '//node[@cat="conj" and count(node[@cat="smain"]) > 1]',
            ["Zij belde hem op en hij kwam", "Piet Paal kookte en bakte"],
        ),
        ('//node[@rel="svp" and number(@begin) > ../node[@rel="hd"]/number(@end)]', ["op"]),
        (
            '//node[@cat="ssub" and node[@rel="vc"]/node[@wvorm="vd"]/number(@begin) '
            '< node[@rel="hd"]/number(@begin)]',
            ["zij gelachen had"],
        ),
        ('/alpino_ds[metadata/meta[@name="genre" and @value="news"]]//node[@cat="mwu"]', ["Jan Smit"]),
        ('//node[@lemma="soep" and @pt="n" or @lemma="deur"]', ["deur", "soep"]),
        ('//node[@lemma="soep"] | //node[@lemma="deur"]', ["deur", "soep"]),
        ('//node[@cat="mwu" and not(@rel="obj1" and @cat="np")]/node[1]', ["Jan", "Piet"]),
        ('//node[@pt="ww" and matches(@word, "^ko")]', ["kookte"]),
    ],
)
def test_typical_xpath_queries(filled, xpath, hits):
    assert found(filled, xpath=xpath) == hits


@pytest.mark.parametrize(
    ("conditions", "problem"),
    [
        ({"word": " "}, "nothing to search"),
        ({"regex": "(a"}, "not valid"),
        ({"xpath": "//node["}, "not valid"),
        ({"xpath": "count(//node)"}, "values, not nodes"),
        ({"xpath": "//node/@rel"}, "values, not nodes"),
        ({"layer": "sings"}, "no layer named"),
        ({"label": "CEV", "annotator": "bob"}, "no work by 'bob'"),
        ({"word": "en", "state": "unmarked"}, "Say which"),
    ],
)
def test_a_faulty_query_says_what_is_wrong(filled, conditions, problem):
    with pytest.raises(AnnotatorError, match=problem):
        found(filled, **conditions)


def test_a_runaway_regular_expression_is_stopped(project, monkeypatch):
    monkeypatch.setattr(finding, "PATIENCE", 0.05)
    annotator.import_documents(project, [Document(id="a", text="a" * 60 + "!", lang="en")], "ann")
    with pytest.raises(AnnotatorError, match="was stopped"):
        found(project, regex="(a|aa)+$")


def test_accents_are_found_however_they_are_written(project):
    text = "😀 cafe\u0301 en idee\u0308n, CAFÉ, cafe, İzmir’s\r\ncafé"
    annotator.import_documents(project, [Document(id="a", text=text, lang="nl")], "ann")
    for query in (Query(word="café"), Query(word="cafe\u0301"), Query(regex="(?i)café")):
        hits = annotator.search(project, query)
        assert [text[hit.start : hit.end] for hit in hits] == ["cafe\u0301", "CAFÉ", "café"]
        assert hits.counts["match"] == {"café": 3}
    assert found(project, word="cafe") == ["cafe"]
    assert found(project, word="ide*n") == ["idee\u0308n"]
    assert found(project, word="izmir's café") == ["İzmir’s café"]


@given(
    st.lists(st.sampled_from(["é", "e\u0301", "e", "x", "😀", " ", "\n\n", "İ", "q\u0301", "-"]), max_size=25)
)
@settings(max_examples=15)
def test_word_hits_slice_the_word(tmp_path_factory, letters):
    text = "".join(letters) + " xé ."
    with annotator.Project(tmp_path_factory.mktemp("p") / "p.annotator", create=True) as project:
        annotator.import_documents(project, [Document(id="a", text=text, lang="nl")], "ann")
        hits = annotator.search(project, Query(word="xé"))
        assert {text[hit.start : hit.end] for hit in hits} <= {"xé", "xe\u0301"}
        assert hits[-1].end == len(text) - 2


def test_what_is_not_parsed_is_reported_or_parsed(project):
    annotator.import_documents(
        project, [Document(id="a", text="They don't run.\n\nShe ran.", lang="en")], "ann"
    )
    hits = annotator.search(project, Query(lemma="run"), parse=False)
    assert (list(hits), hits.gaps.messages()) == ([], ["Not parsed yet: 2 of 2 paragraphs."])
    hits = annotator.search(project, Query(lemma="run"))
    assert ([hit.match for hit in hits], hits.gaps.messages()) == (["run", "ran"], [])
    assert [found(project, word=word) for word in ("n't", "do", "don't", "do*")] == [
        ["n't"],
        ["do"],
        ["don't"],
        ["do"],
    ]
    assert "Suggestions are missing" in annotator.search(project, Query(label="CEV")).gaps.messages()[0]
    assert annotator.search(project, Query(label="CEV"), predict=True).gaps.messages() == []


def test_people_states_and_blindness(filled):
    suggest_signs(filled, "tale", "en")
    sheet, signs = sheet_of(filled, "tale", "bob"), filled.layer("signs")
    first, second = sheet.all_items("signs")
    assert found(filled, "state", label="CMV1") == ["suggested", "suggested"]
    decisions.accept(sheet, signs, first, label="CEV")
    decisions.reject(sheet, signs, second)
    assert found(filled, "annotator", label="CEV|CMV1") == ["ann", "bob"]
    assert found(filled, "state", label="CEV|CMV1", annotator="ANN") == ["accepted", "suggested", "suggested"]
    assert found(filled, "label", state="rejected") == ["CMV1"]
    assert found(filled, "label", state="corrected") == ["CEV"]
    annotator.hand_out(filled, filled.path.parent / "out", annotator.Division(["cat"], blind=True))
    with annotator.Project(next((filled.path.parent / "out").iterdir())) as handout:
        assert found(handout, layer="signs") == []
        with pytest.raises(AnnotatorError, match="works blind"):
            found(handout, annotator="ann")


def test_results_follow_trees_removals_and_merges(filled, tmp_path):
    assert found(filled, lemma="eten") == ["at", "at"]
    objects = '//node[@rel="obj1" and ../node[@lemma="eten"]]'
    assert len(found(filled, xpath=objects)) == 2
    sheet = sheet_of(filled, "news")
    decisions.correct_tree(sheet, with_field(sheet.sentence_at(0), 2, "lemma", "vreten"), "Correct")
    assert (found(filled, "document", lemma="eten"), len(found(filled, xpath=objects))) == (["tale"], 1)
    filled.history.undo("ann")
    assert found(filled, "document", lemma="eten") == ["news", "tale"]
    filled.remove([sheet.entry.uid], "ann", "Remove")
    assert (found(filled, "document", word="at"), found(filled, label="SSEV")) == (["tale"], [])
    filled.history.undo("ann")
    (copy := tmp_path / "copy.annotator").write_bytes(filled.path.read_bytes())
    with annotator.Project(copy) as other:
        ChangePlan(
            annotator.search(other, Query(word="dat")), "bob", Edit("annotate", "SSEV", "signs")
        ).apply()
    assert found(filled, label="SSEV") == ["die", "omdat"]
    annotator.merge(filled, [copy], "ann")
    assert found(filled, label="SSEV") == ["die", "omdat", "dat"]
    filled.history.undo("ann")
    assert found(filled, label="SSEV") == ["die", "omdat"]


def test_only_a_fragment_that_is_cut_short_ends_in_an_ellipsis(project):
    text = "Ann " + "x" * 500 + " Bob"
    items = [Item(id="a", fragments=((0, 3), (505, 508))), Item(id="b", fragments=((4, 504),))]
    annotator.import_documents(project, [Document(id="a", text=text, layers={"people": items})], "ann")
    assert found(project, layer="people") == ["Ann … Bob", "x" * 400 + "…"]


def test_own_layers_of_every_shape_and_renamed_labels(project, tmp_path):
    text = "Ann met Bob. She left."
    ann, bob = (Item(id=name, fragments=((at, at + 3),), label="PER") for name, at in (("a", 0), ("b", 8)))
    layers = {
        "people": [ann, bob, Item(id="r", parent="a", target="b", label="knows")],
        "mood": [Item(id="m", fragments=((0, len(text)),), label="calm")],
        "coreference": [
            Item(id="c", label="Ann"),
            *(Item(id=str(at), parent="c", fragments=((at, at + 3),)) for at in (0, 13)),
        ],
    }
    mood = new_layer("Mood", "document", ["calm"])
    documents = [
        Document(id="a", text=text, lang="en", layers=layers, definitions={"mood": mood}),
        Document(id="b", text="Bob left too.", lang="en"),
    ]
    annotator.import_documents(project, documents, "ann")
    assert found(project, label="PER") == ["Ann", "Bob"]
    assert found(project, "detail", role="knows", label="PER") == ["of Ann (PER)"]
    assert found(project, layer="coreference", label="Ann") == ["Ann", "She"]
    assert found(project, "document", word="left", label="calm") == ["a"]
    people = project.layer("people")
    group = replace(people.groups[0], labels=(replace(people.groups[0].labels[0], name="Person"),))
    save_layer(project, replace(people, groups=(group,)), "ann", ({"PER": "Person"}, {}))
    assert (found(project, label="PER"), found(project, label="Person")) == ([], ["Ann", "Bob"])
    project.history.undo("ann")
    assert found(project, label="PER") == ["Ann", "Bob"]


_STEPS = st.tuples(
    st.sampled_from(["accept", "reject", "add", "confirm", "undo", "redo"]),
    st.integers(0, 5),
    st.sampled_from(["ann", "bob"]),
)


@given(st.lists(_STEPS, max_size=8))
@settings(max_examples=12)
def test_a_kept_index_answers_as_a_fresh_one(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("p") / "p.annotator"
    text = ("\n" * 9_000).join(["Cats and dogs or fish."] * 6)  # Several blocks.
    queries = [{"layer": "signs"}, {"state": "reviewed"}, {"layer": "signs", "annotator": "importer"}]
    with annotator.Project(path, create=True) as project:
        project.db.query("PRAGMA synchronous = OFF")
        first = Item(id="a", fragments=((0, 4),), label="CEV")
        annotator.import_documents(
            project, [Document(id="a", text=text, lang="en", layers={"roles": [first]})], "importer"
        )
        suggest_signs(project, "a", "and")
        signs = project.layer("signs")
        for action, passage, person in steps:
            for query in queries:
                found(project, **query)
            sheet = sheet_of(project, "a", person)
            start, end = sheet.passages[passage]
            if action in ("undo", "redo"):
                getattr(project.history, action)(person)
            elif action == "add":
                decisions.add(sheet, signs, ((start + 14, start + 16),), "CLN")
            elif action == "confirm":
                decisions.confirm(sheet, signs, (start, end))
            elif items := sheet.items("signs", passage):
                getattr(decisions, action)(sheet, signs, items[0])
            with annotator.Project(path) as fresh:
                for query in (Query(**each) for each in queries):
                    assert list(annotator.search(project, query)) == list(annotator.search(fresh, query))


def test_sorting_goes_by_the_nearest_words(filled):
    hits = annotator.search(filled, Query(word="en"), "left")
    assert [hit.left.split()[-1] for hit in hits] == ["kookte", "op", "soep"]
    hits.sort("right", descending=True)
    assert [hit.right.split()[0] for hit in hits] == ["hij", "brood", "bakte"]
    assert hits.counts["genre"] == {"news": 1, "fiction": 2}


def test_relabelling_many_is_one_step_and_spares_other_people(filled):
    suggest_signs(filled, "tale", "en")
    hits = annotator.search(filled, Query(word="en", layer="signs"))
    plan = ChangePlan(hits, "bob", Edit("relabel", "cmv2"))
    assert (plan.changed, plan.skipped) == ({"CMV1 → CMV2": 2}, {"someone else's work": 1})
    assert found(filled, label="CMV2") == []
    plan.apply()
    assert found(filled, "annotator", label="CMV2", state="corrected") == ["bob", "bob"]
    assert sheet_of(filled, "tale", "bob").reviewed("signs") == []
    with pytest.raises(AnnotatorError, match="has changed"):
        plan.apply()
    assert filled.history.undo("bob").command.title == "Relabel 2 hits as CMV2"
    assert found(filled, "state", word="en", layer="signs") == ["accepted", "suggested", "suggested"]
    hits = annotator.search(filled, Query(label="CEV"))
    assert not ChangePlan(hits, "ann", Edit("relabel", "CVE")).changed


def test_annotating_many_takes_whole_words_and_replaces_nothing(filled):
    hits = annotator.search(filled, Query(regex="mdat het|ie zo|at z"))
    plan = ChangePlan(hits, "ann", Edit("annotate", "CEV", "signs"))
    assert (plan.changed, plan.skipped) == ({"new → CEV": 1}, {"another of your annotations is there": 2})
    plan.apply()
    assert found(filled, label="CEV") == ["en", "dat zij"]
    hits = annotator.search(filled, Query(lemma="eten"))
    plan = ChangePlan(hits, "ann", Edit("annotate", "eat.01", "roles"))
    assert (plan.apply(), plan.skipped) == (1, {"already so": 1})
    assert filled.verb_uses("roles", "nl")["eten"]["eat.01"] >= 1


def test_a_polarity_keeps_the_category(project, tmp_path):
    text = "The soup was cold."
    aspects = [mark(text, "soup", "Food-Quality", polarity="positive")]
    bring(project, tmp_path, {"text": text, "lang": "en", "layers": {"aspects": aspects}})
    ChangePlan(annotator.search(project, Query(label="positive")), "ann", Edit("relabel", "negative")).apply()
    assert [(hit.label, hit.detail) for hit in annotator.search(project, Query(label="negative"))] == [
        ("Food-Quality", "negative")
    ]


def test_the_overview_counts_each_text_once(filled):
    again = corpus()[0]
    again.layers, again.reviewed = {"signs": again.layers["signs"][:1]}, {"signs": [(0, 60)]}
    annotator.import_documents(filled, [again], "bob")
    suggest_signs(filled, "tale", "en")
    figures = annotator.overview(filled)
    news, fiction = figures.genres
    assert (figures.whole.documents, figures.whole.sentences, figures.whole.tokens) == (2, 8, 47)
    assert (news.progress("signs"), fiction.progress("signs"), news.progress("roles")) == (1, 0, 0)
    assert (news.labels, news.spread) == ({"SSEV": 2, "CEV": 1}, {0: 4, 1: 1, 2: 1})
    assert (news.per_sentence, fiction.per_sentence) == (0.5, None)
    assert annotator.overview(filled, suggestions=True).genres[1].per_sentence == 1
    assert annotator.overview(filled, annotator="bob").whole.labels == {"SSEV": 1}
    assert annotator.overview(filled, "roles").whole.labels == {"Arg0": 2, "Arg1": 1}


def test_the_commands(filled, command, tmp_path):
    assert "Het kind [at] een appel" in command("search", filled.path, "--lemma", "eten")
    first = json.loads(command("search", filled.path, "--label", "call.02", "--json"))
    assert (first["document"], len(first["fragments"]), first["annotator"]) == ("news", 2, "ann")
    counts = command("search", filled.path, "--layer", "signs", "--count", "label", "--json")
    assert json.loads(counts) == {"label": {"SSEV": 2, "CEV": 1}}
    change = ("search", filled.path, "dat", "--annotate", "signs", "SSEV")
    assert "--as" in command(*change, fails=True)
    assert "nothing was changed" in command(*change, "--as", "ANN")
    assert found(filled, label="SSEV") == ["die", "omdat"]
    command(*change, "--as", "ANN", "--apply")
    assert found(filled, "annotator", label="SSEV") == ["ann"] * 3
    assert ".csv" in command("search", filled.path, "en", "-o", "hits.txt", fails=True)
    bring(filled, tmp_path, {"id": "sum", "text": "=1+1 zebra", "lang": "en"})
    for suffix in ("csv", "xlsx"):
        command("search", filled.path, "zebra", "-o", f"hits.{suffix}")
    (row,) = csv.DictReader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines())
    assert (row["left"], row["match"], row["start"]) == ("'=1+1 ", "zebra", "5")
    assert "signs per sentence" in command("overview", filled.path, "--no-parse")
    command("overview", filled.path, "--no-parse", "-o", "figures.csv")
    assert "news,label,signs,SSEV,3" in (tmp_path / "figures.csv").read_text("utf-8-sig")


def test_results_follow_mended_text_and_tokens(filled):
    assert (found(filled, word="kind"), found(filled, lemma="bellen")) == (["kind"], ["belde"])
    text = sheet_of(filled, "news").text
    mending.mend_text(filled, "news", 4, 8, "kleuter", "ann")
    assert (found(filled, word="kind"), found(filled, word="kleuter")) == ([], ["kleuter"])
    assert (found(filled, role="Arg0"), found(filled, label="CEV")) == (["Het kleuter", "Zij"], ["en"])
    assert found(filled, "start", lemma="bellen") == [text.index("belde") + 3]
    plan = ChangePlan(annotator.search(filled, Query(word="dat")), "ann", Edit("annotate", "SSEV", "signs"))
    plan.apply()
    assert found(filled, label="SSEV") == ["die", "omdat", "dat"]
    mending.split_token(filled, "news", text.index("omdat") + 3 + 2, "ann")
    assert found(filled, word="om") == ["om"]
    for _ in range(3):
        filled.history.undo("ann")
    assert (found(filled, word="om|kleuter"), found(filled, role="Arg0")) == ([], ["Het kind", "Zij"])
