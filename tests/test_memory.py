"""The memory-based learner, against TiMBL itself."""

import runpy
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.learning.memory import Memory
from annotator.learning.memory_options import MemoryOptions
from annotator.learning.symbols import Alphabet

BENCHMARK = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "memory.py"))
ours, timbl, rows = (BENCHMARK[name] for name in ("ours", "timbl", "rows"))
needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="TiMBL is not installed")
OPTIONS = [
    MemoryOptions(),
    MemoryOptions(3, weighting="none"),
    MemoryOptions(19, weighting="information-gain", voting="inverse-distance"),
    MemoryOptions(3, "mvdm", "chi-square"),
    MemoryOptions(7, "mvdm", "shared-variance", "exponential"),
]


def test_the_published_gain_ratios_and_accuracy_on_diminutives(corpora):
    train, test = (corpora / "data" / "timbl-dimin" / name for name in ("dimin.train", "dimin.test"))
    stored = Alphabet().encode_rows(rows(train), 13)
    published = [24892, 27552, 18677, 52621, 47699, 24472, 34953, 43984, 46817, 42845, 185070, 325372]
    assert np.rint(Memory(stored[:, :-1], stored[:, -1]).weights * 1e6).tolist() == published
    answers = ours(train, test, MemoryOptions())
    assert sum(answer == row[-1] for answer, row in zip(answers, rows(test), strict=True)) == 919
    if shutil.which("timbl"):
        # After a tie, TiMBL 6.5 drops inverse-linear weights for some rows, so they are tried only here.
        for options in (*OPTIONS, MemoryOptions(5, voting="inverse-linear")):
            assert ours(train, test, options) == timbl(train, test, options)


@needs_timbl
@pytest.mark.parametrize("options", OPTIONS)
def test_every_answer_is_timbls_where_ties_and_unseen_values_abound(tmp_path, options):
    random = Random(7)
    for name, size, values in (("train", 400, "aabcd"), ("test", 300, "abcde")):
        cases = [random.choices(values, k=5) for _ in range(size)]
        lines = [",".join([*case, random.choice([*case[:2], "x"]).upper()]) + "\n" for case in cases]
        (tmp_path / name).write_text("".join(lines))
    files = tmp_path / "train", tmp_path / "test"
    assert ours(*files, options) == timbl(*files, options)


@given(st.integers(1, 700), st.integers(1, 5), st.integers(1, 6), st.integers(0, 99))
def test_the_neighbours_are_all_instances_at_the_nearest_distances(size, width, depth, seed):
    random = np.random.default_rng(seed)
    stored, query = (random.integers(4, size=(rows, width + 1), dtype=np.int32) for rows in (size, 1))
    memory = Memory(stored[:, :-1], stored[:, -1], MemoryOptions(weighting="none"))
    distances = (stored != query)[:, :-1].sum(axis=1)
    (found,) = memory.neighbours(query[:, :-1], depth)
    assert sorted(found.stored) == list(np.flatnonzero(distances <= np.unique(distances)[:depth][-1]))
    assert found.distance == pytest.approx(distances[found.stored], abs=1e-5)
