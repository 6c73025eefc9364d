"""Scores on Evans's span corpus: the source's token F1, and exact spans from raw text."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from clauses_data import UNKNOWN, Judged, Lesson

from annotator.core.clauses import COMPOUND, clause_around
from annotator.core.documents import Example
from annotator.core.items import Item
from annotator.layers.clauses.predictor import Predictor
from annotator.syntax.parser import parse

TASKS = {True: "compound clauses", False: "complex constituents"}


class Raw(NamedTuple):
    gold: list[object]
    judged: list[tuple[bool, bool, float]]
    """For each suggestion, whether it is right, whether its edges are, and its confidence."""
    unjudged: list[tuple[bool, bool, float]]


def predicted_tags(
    predictor: Predictor, sequences: Sequence[Judged], lessons: Sequence[Lesson]
) -> list[list[str]]:
    tagged = []
    for sequence, answer in zip(sequences, predictor.judge([each.trigger for each in lessons]), strict=True):
        label, span = "", (0, 0)
        if answer:
            tokens, (_, first, last) = answer.trigger.context.outline.tokens, answer.extents[0]
            label, span = answer.ranking[0][0], (tokens[first].start, tokens[last].end)
        tagged.append(sequence.tagged(label, span))
    return tagged


def token_f1(
    sequences: Sequence[Judged], tagged: Sequence[list[str]], coordinates: bool, register: str = ""
) -> float:
    """Micro-averaged over all tags. Every token has one, so precision, recall and F1 are the same."""
    verdicts = [
        theirs == ours
        for sequence, tags in zip(sequences, tagged, strict=True)
        if sequence.coordinates == coordinates and register in ("", sequence.register)
        for theirs, ours in zip(sequence.tags, tags, strict=True)
    ]
    return sum(verdicts) / len(verdicts)


def raw_verdicts(predictor: Predictor, sequences: Sequence[Judged]) -> dict[bool, Raw]:
    """By task, from the text alone: the parser splits it and the model finds its own triggers.

    People judged only the signs that Evans's tagger took for triggers, so only a suggestion that belongs
    to one of those can be called right or wrong.
    """
    by_text = defaultdict[str, list[Judged]](list)
    for sequence in sequences:
        by_text[sequence.text].append(sequence)
    parses = list(parse(((text, 0) for text in by_text), "en"))
    suggested = iter(predictor.suggest([Example(each, []) for sentences in parses for each in sentences]))
    found = {coordinates: Raw([], [], []) for coordinates in TASKS}
    for own, sentences in zip(by_text.values(), parses, strict=True):
        items = [item for _ in sentences for item in next(suggested)]
        for coordinates in {each.coordinates for each in own}:
            judged = [
                each
                for each in own
                if each.coordinates == coordinates and each.trigger and each.label != UNKNOWN
            ]
            gold = {(each.span, each.label) for each in judged if each.label}
            signs = [
                Item(id="", fragments=(each.trigger,), label="CEV" if coordinates else "SSEV")
                for each in judged
            ]
            around = [clause_around(sign, items) for sign in signs]
            raw = found[coordinates]
            raw.gold.extend(gold)
            for item in items:
                if (item.label == COMPOUND) == coordinates:
                    is_right = (item.span, item.label) in gold
                    has_edges = any(item.span == span for span, _ in gold)
                    (raw.judged if has_edges or item in around else raw.unjudged).append(
                        (is_right, has_edges, item.suggestion.confidence)
                    )
    return found


def report(predictor: Predictor, sequences: Sequence[Judged], lessons: Sequence[Lesson]) -> None:
    tagged, raw = predicted_tags(predictor, sequences, lessons), raw_verdicts(predictor, sequences)
    for coordinates, task in TASKS.items():
        registers = [
            f"{name} {token_f1(sequences, tagged, coordinates, name):.3f}"
            for name in ("health", "literature", "news")
        ]
        print(f"{task}: token F1 {token_f1(sequences, tagged, coordinates):.3f} ({', '.join(registers)})")
        gold, judged, unjudged = raw[coordinates]
        right, placed = (sum(each[column] for each in judged) for column in (0, 1))
        both = len(gold) + len(judged)
        print(
            f"  raw text, {len(gold)} spans: P {right / len(judged):.3f}, R {right / len(gold):.3f}, "
            f"F1 {2 * right / both:.3f}; without types {2 * placed / both:.3f}; "
            f"with {len(unjudged)} unjudged suggestions as wrong {2 * right / (both + len(unjudged)):.3f}"
        )
    for low, high in ((0, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 1.01)):
        band = [
            (right, sure) for each in raw.values() for right, _, sure in each.judged if low <= sure < high
        ]
        right, sure = np.mean(band, axis=0)
        print(f"Confidence from {low}, mean {sure:.2f}: {right:.0%} of {len(band)} right", flush=True)
