"""Agreement between two people."""

import json
from collections import Counter

import pytest
from driver import mark, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from annotator.analysis.agreement import cohen_kappa

TEXT = "x , " * 100


def signs(*labels, **more):
    items = [mark(TEXT, ",", label, 4 * number) for number, label in enumerate(labels) if label]
    return {"id": "d", "lang": "en", "text": TEXT, "layers": {"signs": items}, **more}


@pytest.fixture
def compare(command, tmp_path):
    def run(*versions, layer="signs", options=("--json",), fails=False):
        for name, version in zip("ABC", versions, strict=False):
            command(
                "import", "work.annotator", write_jsonl(tmp_path / "in.jsonl", version), "--annotator", name
            )
        output = command("agreement", "work.annotator", "--layer", layer, *options, fails=fails)
        return json.loads(output) if "--json" in options and not fails else output

    return run


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_kappa_is_scikit_learns(pairs):
    if len({label for pair in pairs for label in pair}) == 1:
        assert cohen_kappa(Counter(pairs)) is None
    else:
        assert cohen_kappa(Counter(pairs)) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_kappa_by_hand(compare):
    report = compare(signs("CEV", "CEV", "CMV1", "SSEV"), signs("CEV", "CMV1", "CMV1", "SSEV"))
    assert (report["cohen_kappa"], report["f1"]) == (pytest.approx((0.75 - 0.3125) / (1 - 0.3125)), 0.75)


def test_spans_that_one_person_marked_count(compare):
    report = compare(signs("CEV", "CLN", "CEV", "CLN", "CEV"), signs("CEV"))
    assert (report["agreed"], report["marked_by_one"], report["f1"]) == (1, 4, pytest.approx(1 / 3))
    assert report["cohen_kappa"] < 0.2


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


def test_two_of_three_people_must_be_named(compare):
    versions = signs("CEV", "CLN"), signs("CLN", "CEV"), signs("CEV", "CLN")
    assert "from: A, B, C" in compare(*versions, fails=True)
    assert compare(options=("--json", "--annotator", "A", "--annotator", "C"))["cohen_kappa"] == 1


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
    assert compare(version("Arg0"), version("Arg1"), layer="roles")["f1"] == 0.75
