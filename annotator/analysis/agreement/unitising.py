"""Krippendorff's unitising alpha (2004), over characters and jointly for all labels.

All the text that the same people reviewed is one continuum. Both kinds of disagreement are kept for each
unit, as sums of squares, so that continua pool and units can be resampled with their documents.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from annotator.analysis.agreement.answers import Aligned, Answers
from annotator.analysis.agreement.table import Floats, Integers, Sample, groups, ratio
from annotator.analysis.alignment import People, stretches
from annotator.core.opinions import is_implicit


class Units(NamedTuple):
    """One person's units of one label, in order and without overlap."""

    starts: Integers
    ends: Integers
    instances: Integers


def joined(starts: Integers, ends: Integers, instances: Integers) -> Units:
    """Spans that overlap become one unit; those that only touch stay two."""
    order = np.argsort(starts, kind="stable")
    starts, reach = starts[order], np.maximum.accumulate(ends[order])
    is_new = starts >= np.concatenate([[0], reach])[:-1]
    return Units(starts[is_new], reach[np.roll(is_new, -1)], instances[order][is_new])


def disagreements(people: Sequence[Units], length: int) -> tuple[Floats, Floats]:
    """For each unit, its share of Krippendorff's Do and De, times the people and the length squared."""
    count = len(people)
    observed = [
        sum((_against(own, other) for other in people if other is not own), np.zeros(len(own.starts)))
        for own in people
    ]
    sizes = np.concatenate([own.ends - own.starts for own in people]).astype(np.float64)
    gaps = np.sort(np.concatenate([np.append(own.starts, length) - np.append(0, own.ends) for own in people]))
    fitting = np.searchsorted(gaps, sizes)
    room = np.append(np.cumsum(gaps[::-1])[::-1], 0)[fitting] - (len(gaps) - fitting) * (sizes - 1)
    chance = (len(sizes) - 1) / 3 * (2 * sizes**3 - 3 * sizes**2 + sizes) + sizes**2 * room
    whole = float(count * length)
    return np.concatenate(observed) / (count - 1), 2 * whole * chance / (
        whole * (whole - 1) - sizes @ (sizes - 1)
    )


def _against(own: Units, other: Units) -> Floats:
    first = np.searchsorted(other.ends, own.starts, "right")
    touched = np.searchsorted(other.starts, own.ends) - first
    ours = np.repeat(np.arange(len(first)), touched)
    theirs = np.arange(len(ours)) + np.repeat(first - (np.cumsum(touched) - touched), touched)
    shifts = (own.starts[ours] - other.starts[theirs]) ** 2 + (own.ends[ours] - other.ends[theirs]) ** 2
    # A unit in a gap counts from both sides, and the gap does not come by to say so.
    alone = 2.0 * (own.ends - own.starts) ** 2 * (touched == 0)
    return np.asarray(np.bincount(ours, shifts, len(first)) + alone, dtype=np.float64)


def unitising_alpha(answers: Answers, documents: Sequence[Aligned], sample: Sample) -> Floats:
    observed, expected = sample.zeros(), sample.zeros()
    for team, length, spans in _continua(answers, documents):
        for _, rows in groups(spans[:, 0]):
            labelled = spans[rows]
            people = [joined(*labelled[labelled[:, 1] == person, 2:].T) for person in team]
            instances = np.concatenate([own.instances for own in people])
            seen, chance = disagreements(people, length)
            observed += sample.total(instances, seen)
            expected += sample.total(instances, chance)
    return 1 - ratio(observed, expected)


def _continua(answers: Answers, documents: Sequence[Aligned]) -> Iterator[tuple[People, int, Integers]]:
    """Each with a row for every fragment: its label, person, start, end and instance."""
    lengths: dict[People, int] = {}
    layouts = []
    for document in documents:
        pieces = stretches(document.parallel.versions)
        shifts = []
        for (start, end), team in pieces:
            shifts.append(lengths.get(team, 0) - start)
            lengths[team] = shifts[-1] + end
        layouts.append(([piece.span[0] for piece in pieces], [piece.span[1] for piece in pieces], shifts))
    spans: dict[People, list[int]] = {team: [] for team in lengths}
    is_labelled = answers.question.kinds == ("whole",) and not answers.question.pooled
    for number, (instance, case) in enumerate(zip(answers.instances, answers.cases, strict=True)):
        starts, ends, shifts = layouts[instance.document]
        piece, rows = bisect_right(starts, case.anchor) - 1, spans[case.reviewers]
        limit, shift = ends[piece], shifts[piece]
        for person, item in enumerate(case.items):
            if item and not (item.values and is_implicit(item)):
                code = answers.codes[instance.answers[person] or ""] if is_labelled else 0
                for start, end in item.fragments:
                    if start < end and start < limit:
                        rows += code, person, start + shift, (end if end < limit else limit) + shift, number
    for team, rows in spans.items():
        if rows:
            yield team, lengths[team], np.array(rows, dtype=np.int64).reshape(-1, 5)
