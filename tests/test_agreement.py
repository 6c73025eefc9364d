"""Agreement, through the command."""

import csv
import json

import pytest
from driver import mark, write_jsonl
from lxml import html

import annotator
from annotator.core.people import GOLD
from annotator.core.schema import get_layer
from annotator.store import chain_decisions, decisions
from annotator.store.importing import store_documents
from annotator.store.sheet import Sheet

TEXT = "x , " * 100


def signs(*labels, **more):
    items = [mark(TEXT, ",", label, 4 * number) for number, label in enumerate(labels) if label]
    return {"id": "d", "lang": "en", "text": TEXT, "layers": {"signs": items}, **more}


@pytest.fixture
def compare(command, tmp_path):
    def run(*versions, layer="signs", options=("--json",), fails=False):
        for name, version in zip("ABCD", versions, strict=False):
            command(
                "import", "work.annotator", write_jsonl(tmp_path / "in.jsonl", version), "--annotator", name
            )
        output = command("agreement", "work.annotator", "--layer", layer, *options, fails=fails)
        return json.loads(output) if "--json" in options and not fails else output

    return run


def test_kappa_by_hand(compare):
    report = compare(signs("CEV", "CEV", "CMV1", "SSEV"), signs("CEV", "CMV1", "CMV1", "SSEV"))
    assert (report["cohen_kappa"], report["f1"]) == (pytest.approx((0.75 - 0.3125) / (1 - 0.3125)), 0.75)


def test_spans_that_one_person_marked_count(compare):
    report = compare(signs("CEV", "CLN", "CEV", "CLN", "CEV"), signs("CEV"))
    assert (report["agreed"], report["marked_by_one"], report["f1"]) == (1, 4, pytest.approx(1 / 3))
    assert report["cohen_kappa"] < 0.2
    assert "1 matched · 0 partial · 4 missed" in compare(options=())


def test_only_what_both_reviewed_counts(compare):
    report = compare(signs("CEV", "CLN", "CLV"), signs("CEV", "CLN", "CMP", reviewed={"signs": [[0, 8]]}))
    assert (report["cases"], report["cohen_kappa"]) == (2, 1)


def test_different_documents_give_nothing_to_compare(compare):
    report = compare(signs("CEV"), signs("CEV", id="other"))
    assert (report["cohen_kappa"], "nothing to compare" in report["verdict"]) == (None, True)


def test_one_slip_in_a_hundred_shows_raw_agreement_and_the_skew(compare):
    text = compare(signs(*["CEV"] * 100), signs(*["CEV"] * 99, "CLN"), options=())
    assert all(words in text for words in ("0.000", "99.0%", "CEV makes up 99.5% of the labels"))


def test_one_label_only_makes_kappa_undefined(compare):
    assert "Kappa is undefined" in compare(signs("CEV", "CEV"), signs("CEV", "CEV"), options=())


def test_roles_are_compared_predicate_by_predicate(compare):
    text = "Zij probeerde hem op te bellen"

    def version(second):
        agent = [mark(text, "Zij", "Arg0")]
        call = {
            "fragments": [[18, 20], [24, 30]],
            "label": "call.02",
            "arguments": [mark(text, "Zij", second)],
        }
        return {
            "id": "d",
            "text": text,
            "layers": {"roles": [mark(text, "probeerde", "try.01", arguments=agent), call]},
        }

    assert compare(version("Arg0"), version("A0"), layer="roles")["f1"] == 1
    report = compare(version("Arg0"), version("Arg1"), layer="roles")
    assert (report["f1"], report["parts"]["arguments"]["f1"]) == (0.75, 0.5)
    assert (report["parts"]["predicates"]["cases"], report["parts"]["predicates"]["f1"]) == (2, 1)


def version(text, layer, *items, **more):
    return {"id": "d", "lang": "en", "text": text, "layers": {layer: list(items)}, **more}


def test_a_missed_predicate_is_no_dispute_about_its_roles(compare):
    text = "Kim tried to leave"

    def verb(word, roleset):
        return mark(text, word, roleset, arguments=[mark(text, "Kim", "Arg0")])

    report = compare(
        version(text, "roles", verb("tried", "try.01"), verb("leave", "leave.11")),
        version(text, "roles", verb("tried", "try.02")),
        layer="roles",
    )
    predicates, arguments = report["parts"]["predicates"], report["parts"]["arguments"]
    assert (report["cases"], report["agreed"], report["missed"]) == (4, 1, 2)
    assert (predicates["matched"], predicates["missed"], predicates["label_agreement"]) == (1, 1, 0)
    assert (arguments["cases"], arguments["f1"]) == (1, 1)


def test_any_number_of_people_and_each_pair_as_if_alone(compare):
    report = compare(signs("CEV", "CLN", ""), signs("CLN", "CEV", ""), signs("CEV", "CLN", "CLV"))
    assert (report["annotators"], report["cases"], report["agreed"]) == (["A", "B", "C"], 8, 2)
    assert report["fleiss_kappa"] == pytest.approx((1 / 3 - 23 / 81) / (1 - 23 / 81))
    for pair in report["by_pair"]:
        first, second = pair["name"].split(" and ")
        alone = compare(options=("--json", "--annotator", first.lower(), "--annotator", second))
        assert (alone["cohen_kappa"], alone["f1"]) == (pair["cohen_kappa"], pair["f1"])


def test_finding_is_reported_apart_from_labelling_on_a_layer_without_definition(compare):
    text = "The old mill by the river turns again"
    ours = [mark(text, "old mill", "Thing"), mark(text, "river", "Place"), mark(text, "again", "Time")]
    theirs = [mark(text, "The old", "Thing"), mark(text, "mill", "Thing"), mark(text, "river", "Thing")]
    report = compare(version(text, "names", *ours), version(text, "names", *theirs), layer="Names")
    assert [report[name] for name in ("matched", "partial", "missed")] == [1, 1, 2]
    assert (report["span_f1"], report["overlap_f1"]) == pytest.approx((1 / 3, 2 / 3))
    assert (report["f1"], report["label_agreement"]) == (0, 0)


def test_opinions_are_compared_on_target_category_polarity_and_expression(compare):
    text = "The soup was cheap and good, but the waiter was very rude."

    def review(*soups, waiter):
        rude = [mark(text, "very rude", waiter)]
        targets = [mark(text, "soup", label, polarity=polarity) for label, polarity in soups]
        return version(text, "aspects", *targets, mark(text, "waiter", "", polarity=waiter, opinions=rude))

    report = compare(
        review(("Food-Prices", "positive"), ("Food-Quality", "neutral"), waiter="very_negative"),
        review(("Food-Quality", "neutral"), waiter="negative"),
        layer="aspects",
    )
    assert (report["span_f1"], report["matched"], report["missed"], report["f1"]) == (1, 2, 0, 0.8)
    polarity, expressions = report["parts"]["polarity"], report["parts"]["expressions"]
    assert (polarity["cases"], polarity["label_kappa"], polarity["weighted_kappa"]) == pytest.approx(
        (2, 1 / 3, 0.5)
    )
    assert polarity["alpha_ordinal"] > polarity["label_alpha"]
    assert (expressions["span_f1"], expressions["f1"]) == (1, 0)


def chained(text, *chains, links=()):
    def mention(word):
        own = [{"label": label, "target": target} for source, label, target in links if source == word]
        return mark(text, word, "", id=word, links=own)

    named = [{"label": chain, "mentions": [mention(word) for word in chain]} for chain in chains]
    return version(text, "coreference", *named)


def test_chains_get_chain_scores_whatever_they_are_called(compare):
    text = "a b c d"
    report = compare(
        chained(text, "abc", "d", links=[("d", "bridge", "a")]),
        chained(text, "cd", "ab", links=[("d", "bridge", "a"), ("c", "bound", "b")]),
        chained(text, "d", "cba"),
        layer="coreference",
        options=("--json", "--annotator", "A", "--annotator", "B"),
    )
    scores = annotator.ChainScores()
    scores.add(["abc", "d"], ["ab", "cd"])
    assert (report["conll"], report["lea"]) == pytest.approx((scores.conll, scores.by_metric["lea"].f1))
    assert (report["span_f1"], report["agreed"], report["cases"]) == (1, 2, 4)
    assert (report["parts"]["links"]["agreed"], report["parts"]["links"]["missed"]) == (1, 1)
    assert [pair["f1"] for pair in compare(layer="coreference")["by_pair"]] == [0.5, 1, 0.5]


def test_ratings_as_labels_or_as_values_get_the_same_weighted_figures(compare):
    def rated(*ratings):
        spans = [mark(TEXT, ",", "", 4 * number) for number in range(len(ratings))]
        labels = [span | {"label": str(rating)} for span, rating in zip(spans, ratings, strict=True)]
        values = [
            span | {"ratings": {"grammar": rating}} for span, rating in zip(spans, ratings, strict=True)
        ]
        return {"id": "d", "text": TEXT, "layers": {"labels": labels, "values": values}}

    labels = compare(rated(1, 2, 10, 4, 5), rated(2, 2, 9, 5, 5), layer="labels")
    values = compare(layer="values")
    for name in ("weighted_kappa", "quadratic_kappa", "alpha_ordinal", "alpha_interval"):
        assert labels[name] == values[name] > values["label_kappa"]
    assert [row["name"] for row in values["by_label"]] == ["1", "2", "4", "5", "9", "10"]


def test_criteria_that_are_rated_on_one_span_stay_apart(compare):
    def rated(**scores):
        items = [
            mark(TEXT, ",", name, 4 * at, score=score)
            for name in scores
            for at, score in enumerate(scores[name])
        ]
        return version(TEXT, "ratings", *items)

    parts = compare(rated(ease=(1, 5), grammar=(1, 5)), rated(grammar=(5, 1), ease=(1, 5)), layer="ratings")[
        "parts"
    ]
    assert {name: part["weighted_kappa"] for name, part in parts.items()} == {
        "value:ease score": 1,
        "value:grammar score": -1,
    }


def test_with_one_label_the_verdict_rests_on_f1(compare):
    verdict = compare(signs(*["CEV"] * 50), signs("", *["CEV"] * 50))["verdict"]
    assert verdict.startswith("F1 is 0.980. With one label kappa says little")


def test_the_report_says_how_much_agreement_is_a_shared_suggestion(compare, tmp_path):
    offered = signs("CEV", "CLN", "CLV", "CLV")
    for item in offered["layers"]["signs"]:
        item["status"] = "suggested"
    offered["layers"]["coreference"] = [
        {"status": "suggested", "mentions": signs("x", "x")["layers"]["signs"]}
    ]
    with annotator.Project(tmp_path / "work.annotator", create=True) as project:
        annotator.import_documents(project, annotator.read(write_jsonl(tmp_path / "in.jsonl", offered)), "A")
        for person, labels in (("A", "CEV CLN CMP CLV"), ("B", "CEV CLN CMP CEV")):
            sheet = Sheet(project, project.entries()[0], person)
            for item, label in zip(sheet.all_items("signs"), labels.split(), strict=True):
                decisions.accept(sheet, get_layer("signs"), item, label=label)
            chain_decisions.confirm(sheet, get_layer("coreference"), (0, len(TEXT)))
    report = compare()
    assert (report["agreed"], report["shared_suggestions"]) == (3, 2)
    assert report["unaided_kappa"] == pytest.approx(1 / 3)
    assert "Shared suggestions make up 66.7% of the agreement" in report["verdict"]
    assert compare(layer="coreference")["suggestion_share"] == 1


def test_rejections_and_open_suggestions_are_not_marks(compare):
    theirs = signs("CEV", "CLN", "CLV", reviewed={"signs": [[0, 400]]})
    theirs["layers"]["signs"][1]["status"], theirs["layers"]["signs"][2]["status"] = "rejected", "suggested"
    assert compare(signs("CEV"), theirs)["cases"] == 1


def test_gold_takes_part_only_by_name(compare, command, tmp_path):
    compare(signs("CEV", "CLN"), signs("CEV", "CLV"))
    gold = annotator.read(write_jsonl(tmp_path / "gold.jsonl", signs("CEV", "CLN")))
    with annotator.Project(tmp_path / "work.annotator") as project:
        store_documents(project, gold, GOLD)
    assert compare()["annotators"] == ["A", "B"]
    assert compare(options=("--json", "--annotator", GOLD))["annotators"] == ["A", "B", GOLD]
    assert compare(options=("--json", "--annotator", GOLD, "--annotator", "A"))["f1"] == 1


def test_a_model_stands_in_as_an_annotator(compare):
    text = "The lamp flickered, and we left. Tea or coffee?"
    (predicted,) = annotator.predict([text], ["signs"])
    first, second = (
        {"start": item.start, "end": item.end, "label": item.label} for item in predicted.layers["signs"]
    )
    ours = version(text, "signs", first, second | {"label": "SSEV"})
    assert "let a model stand in" in compare(ours, fails=True)
    report = compare(options=("--json", "--model", "starter"))
    assert (report["annotators"], report["f1"], report["span_f1"]) == (["A", "(starter model)"], 0.5, 1)
    assert "no retrained model" in compare(options=("--model", "project"), fails=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--layer", "sings"), "no layer named 'sings'. Choose from: signs"),
        (("--annotator", "A"), "at least two different people to compare, from: A, B"),
        (("--annotator", "A", "--annotator", "Z"), "no work by 'Z'"),
        (("-o", "report.pdf"), "End its name in .html, .htm or .csv"),
        (("--distance", "CEV", "CVE", "0.5"), "'CVE', which is no label"),
        (("--distance", "CEV", "CLN", "nan"), "cannot be nan apart"),
    ],
)
def test_a_bad_request_gets_its_cure(compare, options, message):
    assert message in compare(signs("CEV"), signs("CLN"), options=options, fails=True)


def test_breakdowns_and_exports_keep_the_users_text_as_text(command, tmp_path):
    odd = '=1+1 <script>alert("é")</script>\x01'
    for person, last in (("A", "CLN"), ("B <b>", "CLV")):
        documents = (
            signs("CEV", "CLN", id="one", meta={"genre": "news"}),
            signs("CEV", last, id="two", name=odd, meta={"genre": odd}),
        )
        command(
            "import", "p.annotator", write_jsonl(tmp_path / "in.jsonl", *documents), "--annotator", person
        )
    arguments = "agreement", "p.annotator", "--layer", "signs"
    report = json.loads(command(*arguments, "--json", "-o", "r.html", "-o", "r.csv"))
    assert [(row["name"], row["f1"]) for row in report["by_document"]] == [("one", 1), (odd, 0.5)]
    assert [(row["name"], row["f1"]) for row in report["by_genre"]] == [(odd, 0.5), ("news", 1)]
    assert {row["name"]: row["f1"] for row in report["by_label"]} == pytest.approx(
        {"CEV": 1, "CLN": 2 / 3, "CLV": 0}
    )
    assert "news" in command(*arguments, "--by", "genre")

    page = html.parse(tmp_path / "r.html").getroot()
    assert not page.xpath("//script | //link | //*[@src] | //a[not(starts-with(@href, '#'))]")
    (link,) = page.xpath("//td[@title='CLN / CLV']/a/@href")
    assert f"A: CLN; B <b>: CLV · {odd[:-1]}" in page.get_element_by_id(link[1:]).text_content()

    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as lines:
        values = {
            (row["breakdown"], row["name"], row["measure"]): row["value"] for row in csv.DictReader(lines)
        }
    assert float(values["all", "overall", "cohen_kappa"]) == pytest.approx(report["cohen_kappa"], abs=1e-6)
    assert values["genre", f"'{odd}", "f1"] == "0.5"
