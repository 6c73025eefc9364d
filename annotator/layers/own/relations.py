"""Relations: the spans are found first, and then each ordered pair in a sentence is labelled or dropped."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.documents import Example
from annotator.core.items import Item, suggest
from annotator.core.progress import Progress, stage
from annotator.core.sentences import Sentence, Tree
from annotator.core.vectors import Vector
from annotator.layers.own import spans
from annotator.layers.own.choosing import NONE, chances, fit, learnable, offers
from annotator.layers.own.words import lemma
from annotator.learning.codes import Codes, code
from annotator.learning.linear import Linear, Scores
from annotator.learning.model import Model

_NAMES = (
    *("source_label", "target_label", "source_head", "target_head", "source_upos", "target_upos"),
    *("source_relation", "target_relation", "order", "distance", "spans_between", "alike_between"),
    *("path", "path_length", "common_head", "first_between", "last_between"),
)
_CONJUNCTIONS = [
    [_NAMES.index(name) for name in names.split()]
    for names in (
        "",
        *_NAMES,
        "source_label target_label",
        *(
            f"source_label target_label {more}"
            for more in ("order", "order spans_between", "order alike_between")
        ),
        *(
            f"source_label target_label {more}"
            for more in ("order distance", "path_length", "path", "common_head")
        ),
        *(
            "order first_between",
            "order last_between",
            "order first_between last_between",
            "path common_head",
        ),
        *(
            "source_relation target_relation common_head",
            "source_head target_label",
            "source_label target_head",
        ),
    )
]
_FURTHEST, _LEAST, _PENALTY = 12, 0.4, 0.5


class _Pair(NamedTuple):
    source: Item
    target: Item
    values: tuple[str, ...]


def _pairs(sentence: Sentence, items: Sequence[Item]) -> Iterator[_Pair]:
    tokens, tree = sentence.tokens, Tree(sentence.tokens)
    ends = [
        (item, indices, (head := tree.head_of(indices)), [head, *tree.ancestors(head)])
        for item in sorted(items, key=lambda item: item.span)
        if not item.parent and item.status != "rejected" and (indices := sentence.indices(item.fragments))
    ]
    for one, other in permutations(range(len(ends)), 2):
        if abs(one - other) > _FURTHEST:
            continue
        (source, _, head, up), (target, _, goal, down) = ends[one], ends[other]
        early, late = sorted((one, other))
        between, passed = tokens[ends[early][1][-1] + 1 : ends[late][1][0]], ends[early + 1 : late]
        top = next((index for index in up if index in down), None)
        steps = [f"<{tokens[index].rel}" for index in up if index not in down]
        steps += [f">{tokens[index].rel}" for index in reversed(down) if index not in up]
        alike = [any(each[0].label == end.label for each in passed) for end in (source, target)]
        values = (
            *(source.label, target.label, lemma(tokens[head]), lemma(tokens[goal])),
            *(tokens[head].upos, tokens[goal].upos, tokens[head].rel, tokens[goal].rel),
            *("before" if one < other else "after", str(len(between).bit_length()), str(min(len(passed), 4))),
            "".join("y" if each else "n" for each in alike),
            *("".join(steps[:5]), str(min(len(steps), 7)), "" if top is None else lemma(tokens[top])),
            *((lemma(between[0]), lemma(between[-1])) if between else ("", "")),
        )
        yield _Pair(source, target, values)


def _features(pairs: Sequence[_Pair]) -> tuple[Codes, Scores]:
    rows = [
        [
            code("\n".join([str(rank), *(pair.values[at] for at in parts)]))
            for rank, parts in enumerate(_CONJUNCTIONS)
        ]
        for pair in pairs
    ]
    return np.array(rows, np.int64).reshape(-1, len(_CONJUNCTIONS)), np.zeros((len(pairs), 0), np.float32)


def _labelled(examples: Sequence[Example]) -> Iterator[tuple[Sentence, _Pair, str | None]]:
    for example in examples:
        sentence, items = example.sentence, example.items
        labels = {
            (item.parent, item.target): item.label
            for item in items
            if is_link(item) and item.status != "rejected"
        }
        for pair in _pairs(sentence, items):
            yield sentence, pair, labels.get((pair.source.id, pair.target.id))


class Predictor(spans.Predictor):
    feature_names: Sequence[str] = _NAMES
    shape = "link"

    def __init__(self, lang: str, adaptation: Model | None = None) -> None:
        super().__init__(lang, adaptation)
        if adaptation:
            self._relater = Linear.from_arrays(adaptation.arrays, "relations")

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        found = super().suggest(examples)
        if not (self.model and (labels := self.model.settings["relations"])):
            return found
        pairs = [
            (items, pair)
            for each, items in zip(examples, found, strict=True)
            for pair in _pairs(each.sentence, items)
        ]
        shares = chances(self._relater, *_features([pair for _, pair in pairs]))
        for row, ranking in offers(shares, labels, _LEAST):
            items, pair = pairs[row]
            items.append(
                replace(suggest((), ranking, self.model.name, parent=pair.source.id), target=pair.target.id)
            )
        return found

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        model, cases = super().adapt(examples, name, stage(progress, 0, 0.8)), list(_labelled(examples))
        labels = learnable(label for _, _, label in cases if label is not None)
        column: dict[str | None, int] = {label: number for number, label in enumerate(labels, 1)}
        targets = np.array([column.get(label, 0) for _, _, label in cases], np.int64)
        features = _features([pair for _, pair, _ in cases])
        relater = fit(*features, targets, len(labels) + 1, _PENALTY, stage(progress, 0.8, 1))
        return Model(
            name, model.settings | {"relations": labels}, model.arrays | relater.to_arrays("relations")
        )

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        """A row for each ordered pair of spans in a sentence, with the source as its `parent`."""
        for sentence, (source, target, values), label in _labelled(examples):
            yield Vector(
                values, NONE if label is None else label, sentence, target.fragments, source.fragments
            )
