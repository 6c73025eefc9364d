"""The coefficients and their intervals, against textbooks, scikit-learn and a plain bootstrap."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest
from driver import write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import annotator
from annotator.analysis.agreement.measuring import measure
from annotator.analysis.agreement.unitising import disagreements, joined
from annotator.analysis.alignment import align, near_misses
from annotator.core.items import Item, new_id
from annotator.core.schema import Layer
from annotator.store.project import Entry
from annotator.store.versions import Parallel, Version

_NAMES = {"observed": "label_agreement", "scott_pi": "fleiss_kappa"}


def measured(*documents):
    """Each document is rows of one label for each person, or None."""
    parallels = []
    for number, rows in enumerate(documents):
        versions = [
            Version(
                [
                    Item(id=new_id(), fragments=((at, at + 1),), label=label)
                    for at, label in enumerate(own)
                    if label
                ],
                [(0, len(rows))],
            )
            for own in zip(*rows, strict=True)
        ]
        entry = Entry(str(number), str(number), str(number), "en", {})
        parallels.append(Parallel(entry, "x" * len(rows), [(0, len(rows))], versions))
    people = list("ABCDEF"[: len(documents[0][0])])
    return measure(Layer("codes", "Codes", "span", "span"), people, parallels).as_json()


@given(st.lists(st.tuples(*[st.sampled_from(["1", "2", "3", None])] * 2).filter(any), min_size=1))
def test_kappas_are_scikit_learns(rows):
    report, both = measured(rows), [row for row in rows if all(row)]
    for name, pairs, weights in (
        ("cohen_kappa", rows, None),
        ("label_kappa", both, None),
        ("weighted_kappa", both, "linear"),
        ("quadratic_kappa", both, "quadratic"),
    ):
        if len({label for pair in pairs for label in pair}) < 2:
            assert report.get(name) is None
        else:
            sides = np.array([[int(label or 0) for label in pair] for pair in pairs]).T
            assert report[name] == pytest.approx(cohen_kappa_score(*sides, labels=range(4), weights=weights))


def test_intervals_are_those_of_resampling_documents_and_never_change():
    random = np.random.default_rng(5)
    documents = []
    for care in random.choice([0.3, 0.95], 40):  # Whole documents are easy or hard.
        truth = random.choice(list("abc"), 25)
        other = np.where(random.random(25) < care, truth, random.choice(list("abc"), 25))
        documents.append(list(zip(truth.tolist(), other.tolist(), strict=True)))
    report = measured(*documents)
    shares = np.array([np.mean([one == other for one, other in rows]) for rows in documents])
    plain = np.quantile(random.choice(shares, (5000, 40)).mean(1), (0.025, 0.975))
    assert report["intervals"]["observed_agreement"] == pytest.approx(plain, abs=0.012)
    assert all(low <= report[name] <= high for name, (low, high) in report["intervals"].items())
    assert ("40 documents" in report["method"], measured(*documents)) == (True, report)
    as_one = measured([row for rows in documents for row in rows])
    assert np.ptp(as_one["intervals"]["observed_agreement"]) < 0.6 * np.ptp(plain)


_MARKS = st.lists(st.tuples(st.integers(0, 6), st.integers(1, 3), st.sampled_from("ab")), max_size=6)


@given(st.lists(_MARKS, min_size=2, max_size=4))
def test_every_distinct_item_is_in_one_case_and_equal_ones_meet(people):
    versions = [
        Version(
            [Item(id=new_id(), fragments=((at, at + size),), label=label) for at, size, label in own],
            [(0, 9)],
        )
        for own in people
    ]
    cases = align(versions)
    for person, own in enumerate(people):
        items = [item for case in cases if (item := case.items[person])]
        assert sorted((item.start, item.end - item.start, item.label) for item in items) == sorted(set(own))
    same = [case for case in cases if all(case.items[:2]) and case.items[0].label == case.items[1].label]
    assert len(same) == len(set(people[0]) & set(people[1]))
    assert (
        max(Counter(case.place for pair in near_misses(cases, 0, 1) for case in pair).values(), default=1)
        == 1
    )


@pytest.fixture
def textbook(corpora):
    return json.loads((corpora / "data" / "agreement-textbook" / "cases.json").read_text("utf-8"))


@pytest.fixture
def coded(command, tmp_path):
    """The report on the spans of each rater, who reviewed all the text or only those spans."""

    def run(name, length, raters, *options, is_all_reviewed):
        documents = [
            {
                "id": "d",
                "lang": "en",
                "text": "x" * length,
                "annotator": f"rater {number}",
                "layers": {"codes": own},
            }
            | (
                {}
                if is_all_reviewed
                else {"reviewed": {"codes": [[each["start"], each["end"]] for each in own]}}
            )
            for number, own in enumerate(raters)
        ]
        command("import", f"{name}.annotator", write_jsonl(tmp_path / "in.jsonl", *documents))
        return json.loads(command("agreement", f"{name}.annotator", "--layer", "codes", "--json", *options))

    return run


def test_the_textbook_cases_of_coding(textbook, coded):
    assert len(textbook["coding"]) == 10
    for case in textbook["coding"]:
        rows = [labels for count, labels in case["rows"] for _ in range(count)]
        raters = [
            [
                {"start": at, "end": at + 1, "label": str(label)}
                for at, label in enumerate(own)
                if label is not None
            ]
            for own in zip(*rows, strict=True)
        ]
        distances = [word for each in case.get("custom_distance", ()) for word in ("--distance", *each)]
        report = coded(case["id"], len(rows), raters, *distances, is_all_reviewed=False)
        found = {name: report[_NAMES.get(name, name)] for name in case["expected"]}
        assert found == pytest.approx(case["expected"], abs=case["tolerance"]), case["id"]


def test_the_textbook_cases_of_unitising(textbook, coded):
    assert len(textbook["unitizing"]) == 2
    for case in textbook["unitizing"]:
        origin, length, expected = case["continuum"]["start"], case["continuum"]["length"], case["expected"]
        raters = [[] for _ in range(case["raters"])]
        for unit in case["units"]:
            start = unit["start"] - origin
            raters[unit["rater"]].append(
                {"start": start, "end": start + unit["length"], "label": unit["category"]}
            )
        found = {"observed_disagreement": {}, "expected_disagreement": {}, "alpha_u": {}}
        for label in expected["observed_disagreement"]:
            spans = [
                [(each["start"], each["end"], 0) for each in own if each["label"] == label] for own in raters
            ]
            sums = disagreements([joined(*np.array(own).T) for own in spans], length)
            seen, chance = (each.sum() / (len(raters) * length**2) for each in sums)
            for values, value in zip(found.values(), (seen, chance, 1 - seen / chance), strict=True):
                values[label] = value
        found["alpha_u_joint"] = coded(case["id"], length, raters, is_all_reviewed=True)["alpha_unitising"]
        for name, value in expected.items():
            assert found[name] == pytest.approx(value, abs=case["tolerance"]), (case["id"], name)


def test_measeval_from_brat_has_its_published_f1(corpora, project, tmp_path):
    shutil.unpack_archive(corpora / "data" / "measeval-iaa" / "dev.tar.xz", tmp_path)
    for person in ("annotator1", "annotator2"):
        annotator.import_documents(project, annotator.read(tmp_path / person, lang="en"), person)
    report = annotator.measure_agreement(project, "spans")
    assert (len(report.documents), report.comparisons[0].counts.agreed) == (218, 528)
    assert report.f1 == pytest.approx(2 * 528 / (811 + 793))
