"""The protocols on a task that is no layer, and that notes what it is shown."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.learning.experiments import plans
from annotator.learning.experiments.plans import Plan
from annotator.learning.experiments.protocols import conduct
from annotator.learning.experiments.significance import Estimate, f_measure, holm
from annotator.learning.experiments.splits import Splitter
from annotator.learning.experiments.task import Piece


class Quiz:
    """It gets a piece right if "useful" is on, "harmful" is off, and its depth is 3; partly for each."""

    def __init__(self, genres=("a", "b", "c")):
        self.pieces = [Piece(f"{genre}{at // 5}", genre, 1) for genre in genres for at in range(60)]
        self.attempts = []

    def attempt(self, setup, train, test, progress):
        self.attempts.append((setup, train, test))
        skill = ("useful" not in setup.off) + ("harmful" in setup.off) + (("depth", 3) in setup.options)
        return (test % 4 <= skill)[:, None] * [1.0, 0] + [0, 1]

    def measure(self, sums):
        return np.repeat(sums[:, :1] / sums[:, 1:], 3, axis=1)

    def switches(self):
        return ["useful", "harmful", "idle"]

    def hyperparameters(self, learner):
        return {"depth": [1, 2, 3, 4]}

    def gold_inputs(self):
        return {"tags": np.arange(50)}

    def documents(self, members):
        return {self.pieces[member].document for member in members}


def plan(protocol, **settings):
    return Plan("", protocol, ("ib1",), folds=3, **settings)


@pytest.mark.parametrize("protocol", [name for name in plans.PROTOCOLS if name != "simplified"])
def test_no_document_is_on_both_sides_and_a_seed_repeats_the_run(protocol):
    quiz, again, other, shares = Quiz(), Quiz(), Quiz(), []
    found = conduct(quiz, plan(protocol), lambda _, share: shares.append(share))
    assert quiz.attempts and not any(quiz.documents(a) & quiz.documents(b) for _, a, b in quiz.attempts)
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] <= 1
    assert conduct(again, plan(protocol)) == found
    conduct(other, plan(protocol, seed=2))
    assert list(quiz.attempts[0][2]) == list(again.attempts[0][2]) != list(other.attempts[0][2])


def test_the_search_finds_the_best_setup_without_seeing_what_it_is_scored_on():
    found = conduct(quiz := Quiz(), plan("search"))
    *searched, (_, _, held_out), (best, _, also_held_out) = quiz.attempts
    assert list(held_out) == list(also_held_out) and len(held_out) == 45
    assert not any(np.isin(held_out, [*train, *test]).any() for _, train, test in searched)
    (search,) = found.searches
    assert (search.options, best.off - {"idle"}, found.outcomes[1].score) == ({"depth": 3}, {"harmful"}, 1)
    assert len(searched) <= 3 * search.tried, "no setup is tried twice"
    assert len(search.best) < 21 and search.best == sorted(search.best)


def test_cancelling_the_search_passes_through_the_library_in_silence(capsys):
    def cancel(message, share):
        if share:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        conduct(Quiz(), plan("search"), cancel)
    assert capsys.readouterr() == ("", "")


def test_the_genre_grid_holds_the_amount_of_data_equal():
    quiz = Quiz()
    outcomes = [each for each in conduct(quiz, plan("genres")).outcomes if each.genre == "a"]
    assert [each.trained_on for each in outcomes] == [40, 40, 40, 120, 160, 60, 60]
    assert {each.tested_on for each in outcomes} == {60}
    own_shares = [int((train < 60).sum()) for _, train, _ in quiz.attempts[:11]]
    assert own_shares == [40, 40, 40, 0, 13, 13, 13, 0, 40, 40, 40]


def test_ablation_tells_a_real_difference_from_none():
    gains = {each.condition: each.difference for each in conduct(Quiz(), plan("ablation")).outcomes}
    assert gains["Without useful"].gain == -0.25 and gains["Without useful"].is_significant
    assert gains["Without harmful"].low > 0
    assert (gains["Without idle"].gain, gains["Without idle"].p) == (0, 1)


def test_equal_learners_are_seldom_called_different_and_three_documents_never_prove_it():
    def estimate(right):
        counts = np.stack([right, 0 * right + 20, right, 0 * right + 20], axis=1)[:, None]
        return Estimate(counts, np.arange(len(right)), f_measure, 1)

    random = np.random.default_rng(0)
    pairs = ([estimate(random.binomial(20, 0.7, 30)) for _ in "ab"] for _ in range(60))
    assert sum(one.against(other, "").is_significant for one, other in pairs) <= 7
    assert estimate(np.array([20, 19, 20])).against(estimate(np.array([2, 1, 3])), "").p == 0.25
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


@given(st.lists(st.integers(1, 30), min_size=1, max_size=12), st.integers(2, 10), st.integers(0, 99))
def test_folds_test_every_piece_once_and_samples_nest(sizes, wanted, seed):
    pieces = [Piece(str(number), "", 1) for number, size in enumerate([*sizes, 1]) for _ in range(size)]
    splitter = Splitter(pieces, seed)
    folds = splitter.folds(everything := splitter.everything, wanted)
    assert sorted(np.concatenate([test for _, test in folds])) == list(everything)
    assert all(len(train) and len(test) and len(train) + len(test) == len(pieces) for train, test in folds)
    assert set(splitter.sample(everything, 3)) <= set(splitter.sample(everything, 9))
