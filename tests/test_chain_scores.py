import json
import tarfile
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.formats.columns.chain_brackets import read_brackets
from annotator.learning.chain_scores import METRICS, ChainScores

PARTITIONS = st.dictionaries(st.integers(0, 11), st.integers(0, 3), min_size=1).map(
    lambda homes: [{each for each in homes if homes[each] == chain} for chain in set(homes.values())]
)


def scored(gold, predicted, singletons=True):
    scores = ChainScores(singletons)
    scores.add(gold, predicted)
    return scores


def test_a_worked_example():
    scores = scored(["abc", "de"], ["ab", "cde"])
    f1 = {name: score.f1 for name, score in scores.by_metric.items()}
    assert f1 == pytest.approx(
        {
            "muc": 2 / 3,
            "b_cubed": 11 / 15,
            "ceaf_m": 0.8,
            "ceaf_e": 0.8,
            "blanc": 7 / 12,
            "lea": 0.6,
            "mentions": 1,
        }
    )
    assert scores.as_json()["conll"] == pytest.approx((2 / 3 + 11 / 15 + 0.8) / 3)


def test_lea_on_the_example_of_its_paper():
    lea = scored(["abc", "defg"], ["ab", "cd", "fghi"]).by_metric["lea"]
    assert (lea.recall, lea.precision) == pytest.approx((5 / 21, 1 / 3))


def test_singletons_count_only_on_request():
    assert scored(["ab", "c"], ["ab", "d"], singletons=False).conll == 1
    assert scored(["ab", "c"], ["ab", "d"]).by_metric["ceaf_e"].f1 == 0.5
    assert scored(["a", "b"], ["a", "bc"]).by_metric["lea"].recall == 0.5


def test_what_is_undefined_is_none():
    assert scored(["a"], [], singletons=False).conll is None
    assert set(scored(["ab"], []).by_metric.values()) == {(None, 0, 0)}
    assert set(scored([], ["ab"]).by_metric.values()) == {(0, None, 0)}


def test_documents_are_pooled_and_keep_their_mentions_apart():
    scores = scored(["abcd"], ["abcd"])
    scores.add(["ab"], ["ac"])
    assert scores.by_metric["muc"].recall == 3 / 4


@given(PARTITIONS, PARTITIONS)
def test_ceaf_and_blanc_agree_with_trying_every_possibility(gold, predicted):
    found = scored(gold, predicted).by_metric
    orders = [
        list(zip(gold, order, strict=False))
        for order in permutations(predicted + [set()] * (4 - len(predicted)))
    ]
    best = max(
        sum(2 * len(key & other) / (len(key) + len(other)) for key, other in order) for order in orders
    )
    assert found["ceaf_e"].recall == pytest.approx(best / len(gold))
    most = max(sum(len(key & other) for key, other in order) for order in orders)
    assert found["ceaf_m"].precision == pytest.approx(most / sum(map(len, predicted)))

    def pairs(chains):
        joined = {pair for chain in chains for pair in combinations(sorted(chain), 2)}
        return joined, set(combinations(sorted(set().union(*chains)), 2)) - joined

    recalls = [
        len(key & other) / len(key) for key, other in zip(pairs(gold), pairs(predicted), strict=True) if key
    ]
    assert found["blanc"].recall == pytest.approx(sum(recalls) / max(1, len(recalls)))
    assert list(found) == list(METRICS)


def test_a_matrix_that_is_too_large_gives_way_to_a_linear_program(monkeypatch):
    gold, predicted = [{1, 2, 3, 4}, {5, 6}, {7, 8}], [{1, 2, 5, 6}, {3, 4, 7}, {8, 9}]
    dense = scored(gold, predicted).by_metric["ceaf_e"]
    monkeypatch.setattr("annotator.learning.chain_scores._MOST_CELLS", 0)
    assert scored(gold, predicted).by_metric["ceaf_e"] == pytest.approx(dense)


def test_the_reference_scorers_cases(corpora):
    folder = corpora / "data/coref-scorer-cases"
    with tarfile.open(folder / "cases.tar.xz") as archive:
        files = {
            each.name.rpartition("/")[2]: archive.extractfile(each).read().decode()
            for each in archive
            if each.isfile()
        }

    def chains(name):
        cells = [line.split()[-1] for line in files[name].splitlines() if line.strip() and line[0] != "#"]
        found = {}
        for bracket in read_brackets(cells, name, lambda _, problem: pytest.fail(problem)):
            found.setdefault(bracket.key, []).append(bracket.runs)
        return found.values()

    names = {"bcub": "b_cubed", "ceafm": "ceaf_m", "ceafe": "ceaf_e"}
    checked = 0
    for case in json.loads((folder / "expected.json").read_text()):
        found = scored(chains(case["key"]), chains(case["response"])).by_metric
        for name, expected in case["expected"].items():
            assert found[names.get(name, name)].as_json() == pytest.approx(expected, abs=1e-4), (
                case["id"],
                name,
            )
            checked += 1
    assert checked == 91
