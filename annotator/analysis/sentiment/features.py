"""The source's features of structure: sixteen sums over the text, and over each rhetorical element."""

import numpy as np
from numpy.typing import NDArray

from annotator.analysis.sentiment.reading import Numbers, Reading
from annotator.analysis.sentiment.schemes import ELEMENTS

_SUMS = [
    *(
        f"{measure} {variant}"
        for variant in ("plain", "negated", "amplified", "both")
        for measure in ("score", "words", "positive", "negative")
    ),
    "emoticons",
]
_PARTS = ["text", *(f"{level} {name}" for level in ("top", "leaf") for name in ELEMENTS)]
NAMES = [f"{part}: {name}" for part in _PARTS for name in _SUMS]


def _row_sums(reading: Reading) -> Numbers:
    rows = reading.rows
    plain = rows["score"] * ~rows["is_emoticon"]
    negated = np.where(rows["negated"], -plain, plain)
    columns = [
        column
        for score in (plain, negated, plain * rows["amplifier"], negated * rows["amplifier"])
        for column in (score, rows["is_word"], score > 0, score < 0)
    ]
    return np.stack([*columns, rows["score"] * rows["is_emoticon"]], axis=1, dtype=np.float32)


def _parts(reading: Reading) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """For each segment, where its top-level element and its own stand in `_PARTS`."""
    return 1 + reading.elements(0), 1 + len(ELEMENTS) + reading.elements(-1)


def structure_features(reading: Reading) -> Numbers:
    """In the order of `NAMES`."""
    segments, table = reading.rows["segment"], np.zeros((len(_PARTS), len(_SUMS)), np.float32)
    firsts = np.flatnonzero(np.diff(segments, prepend=-1))
    sums = np.add.reduceat(_row_sums(reading), firsts)
    table[0] = sums.sum(axis=0)
    for parts in _parts(reading):
        np.add.at(table, parts[segments[firsts]], sums)
    return table.ravel()


def weighted_rows(reading: Reading, weights: Numbers) -> Numbers:
    """What each row adds to the product of the features and these weights."""
    table, (top, leaf) = weights.reshape(len(_PARTS), len(_SUMS)), _parts(reading)
    by_segment = table[0] + table[top] + table[leaf]
    return np.asarray(np.einsum("ij,ij->i", _row_sums(reading), by_segment[reading.rows["segment"]]))


def correlations(features: Numbers, classes: Numbers) -> Numbers:
    """Pearson's r for each column; 0 for a constant one."""
    centred, wanted = features - features.mean(axis=0), classes - classes.mean()
    spread = np.linalg.norm(centred, axis=0) * np.linalg.norm(wanted)
    return np.asarray(wanted @ centred / np.where(spread > 1e-9, spread, np.inf))


def selected(features: Numbers, classes: Numbers, least: float = 0.1) -> NDArray[np.bool_]:
    return np.asarray(abs(correlations(features, classes)) >= least)
