"""Distinctions that Alpino makes and UD does not, such as *ld* against *mod*.

Rules say which answers a dependency allows and which is usual. For Dutch, a linear model picks among them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from annotator.syntax.alpino.nodes import Node
from annotator.syntax.alpino.words import FUNCTION_WORDS, Word

MODEL = "alpino-nl.json"
Weights = dict[str, dict[str, dict[str, float]]]
"""By topic, feature and answer."""


class Question(NamedTuple):
    topic: str
    answers: Sequence[str]
    """The usual one first."""
    word: Word
    head: Word | None
    node: Node | None = None
    context: str = ""

    def features(self, marks_arguments: bool) -> list[str]:
        """`marks_arguments` tells a tree that has `obl:arg` from one that calls everything `obl`."""
        word, head = self.word, self.head
        cat = self.node.full.conjuncts()[0].cat if self.node else ""
        marker = "+".join(map(_name, word.dependents("case", "mark"))) or (
            _name(word) if word.pt == "bw" else ""
        )
        own = f"{self.answers[0]} {word.rel} {self.context}"
        shape = f"{own} {cat or word.pt}"
        found = [
            own,
            f"{shape} shape",
            f"{own} word={_name(word)}",
            f"{shape} tag={word.tag['postag']}",
            f"{shape} marker={marker}",
            f"{own} marker={marker} word={_name(word)}",
            *(f"{shape} has={name}" for name in _dependents(word)),
        ]
        if head:
            distance = max(-3, min(3, word.index - head.index))
            governor = _name(head)
            found += [
                f"{shape} head={governor}",
                f"{shape} head={head.pt} {head.form} {head.rel}",
                f"{shape} distance={distance} {head.pt} {head.tag.get('graad')}",
                f"{own} word={_name(word)} distance={distance} {head.pt}",
                f"{own} word={_name(word)} head={governor}",
                f"marker={marker} head={governor} {cat}",
                f"marker={marker} stem={head.lemma[-5:]} {cat}",
                f"{own} marker={marker} gap={_gap(word, head)} {head.form or head.pt}",
                *(f"{shape} beside={name}" for name in _dependents(head, word)),
            ]
            if word.rel == "obl" and not marks_arguments:
                found += [f"plain {feature}" for feature in found]
        return list(dict.fromkeys(found))


Chooser = Callable[[Question], str]


def _name(word: Word) -> str:
    """The same whether a lemma marks its compounds and particles or not."""
    if len(word.parts) > 1:
        return "NAME" if word.pt in ("spec", "tw") else f"{word.parts[0].lemma}…{word.parts[-1].lemma}"
    if word.token.upos in ("PROPN", "NUM"):
        return word.token.upos
    return word.dutch_lemma.lower().replace("_", "")


def _dependents(word: Word, but: Word | None = None) -> Iterator[str]:
    for child in word.children[:20]:
        if child is not but:
            is_closed = child.kind in FUNCTION_WORDS or child.pt in ("vz", "bw")
            yield f"{child.rel}:{child.lemma}" if is_closed else child.rel


def _gap(word: Word, head: Word) -> int:
    """How many of the head's other dependents stand between the two; negative before the head."""
    low, high = sorted((word.index, head.index))
    between = sum(
        low < child.index < high for child in head.children[:20] if child.kind not in FUNCTION_WORDS
    )
    return min(between + 1, 3) * (1 if word.index > head.index else -1)


def by_rule(question: Question) -> str:
    return question.answers[0]


def by_model(weights: Weights, marks_arguments: bool) -> Chooser:
    def choose(question: Question) -> str:
        scores = dict.fromkeys(question.answers, 0.0)
        table = weights[question.topic]
        for feature in question.features(marks_arguments):
            for answer, weight in table.get(feature, {}).items():
                if answer in scores:
                    scores[answer] += weight
        return max(scores, key=scores.__getitem__)

    return choose


@cache
def dutch_weights() -> Weights:
    return msgspec.json.decode(
        (files("annotator") / "resources" / "models" / MODEL).read_bytes(), type=Weights
    )


def options(usual: str, *others: str) -> list[str]:
    return list(dict.fromkeys((usual, *others)))
