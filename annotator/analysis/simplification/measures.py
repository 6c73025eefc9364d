"""How close simplified text comes to a reference, how often each rule is right, and what it gains."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from annotator.analysis.readability.counts import Counts, count
from annotator.analysis.simplification.results import Simplification, Step
from annotator.core.sentences import Sentence

MATCH = 0.95
"""Two sentences count as the same above this similarity."""
_SIZES = range(1, 5)
_Grams = Counter[tuple[str, ...]]


def _grams(text: str, size: int, times: int = 1) -> _Grams:
    words = re.findall(r"\w+|[^\w\s]", text.lower())
    return Counter([tuple(words[at : at + size]) for at in range(len(words) - size + 1)] * times)


def sari(cases: Iterable[tuple[str, str, Sequence[str]]]) -> float:
    """From 0 to 100, over triples of an original, an output and its references.

    It is the mean F1 of the 1- to 4-grams that are added, kept and deleted, with counts pooled.
    """
    shared: Counter[tuple[int, int]] = Counter()
    total: Counter[tuple[int, int]] = Counter()
    for original, output, references in cases:
        for size in _SIZES:
            source, ours = (_grams(text, size, len(references)) for text in (original, output))
            theirs = sum((_grams(text, size) for text in references), _Grams())
            for kind, (one, other) in enumerate(
                zip(_edits(source, ours), _edits(source, theirs), strict=True)
            ):
                shared[size, kind] += (one & other).total()
                total[size, kind] += one.total() + other.total()
    return 100 * sum(2 * shared[key] / total[key] for key in +total) / (3 * len(_SIZES))


def _edits(source: _Grams, result: _Grams) -> tuple[_Grams, _Grams, _Grams]:
    return Counter(result.keys() - source.keys()), source & result, source - result


def similarity(one: str, other: str) -> float:
    """One less the Levenshtein distance in characters over the greater length."""
    return Levenshtein.normalized_similarity(one, other)


def matches(output: Sequence[str], reference: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs of an output and a reference sentence, taken best first while they are similar enough."""
    ranked = sorted(
        (-similarity(ours, theirs), here, there)
        for here, ours in enumerate(output)
        for there, theirs in enumerate(reference)
    )
    pairs: dict[int, int] = {}
    for score, here, there in ranked:
        if -score > MATCH and here not in pairs and there not in pairs.values():
            pairs[here] = there
    return list(pairs.items())


class Overlap(NamedTuple):
    precision: float
    recall: float
    f1: float


def levenshtein_f1(cases: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Overlap:
    """Evans's measure, over pairs of output and reference sentences, with counts pooled."""
    found = given = wanted = 0
    for output, reference in cases:
        found += len(matches(output, reference))
        given, wanted = given + len(output), wanted + len(reference)
    return Overlap(found / (given or 1), found / (wanted or 1), 2 * found / (given + wanted or 1))


class Accuracy(NamedTuple):
    right: int
    applied: int

    @property
    def share(self) -> float:
        return self.right / self.applied


def rule_accuracy(cases: Iterable[tuple[Simplification, Sequence[str]]]) -> dict[str, Accuracy]:
    """By rule, over pairs of a result and the reviewed sentences.

    A step is right if the reviewer kept both its sentences, as they are or as a later step split them.
    """
    right: Counter[str] = Counter()
    applied: Counter[str] = Counter()
    for result, reviewed in cases:
        for step in result.step.walk() if result.step else ():
            applied[step.rule] += 1
            right[step.rule] += _is_kept(step, reviewed)
    return {rule: Accuracy(right[rule], times) for rule, times in applied.most_common()}


def _is_kept(step: Step, reviewed: Sequence[str]) -> bool:
    return all(
        matches([sentence], reviewed) or (further and _is_kept(further, reviewed))
        for sentence, further in zip(step.after, step.then, strict=True)
    )


def before_and_after(
    sentence: Sentence, result: Simplification, lang: str, wording: Sequence[str] | None = None
) -> tuple[Counts, Counts]:
    """Counts for the readability formulas, which add up over sentences.

    `wording` is a person's own version, whose words take the classes that they had in the result.
    """
    before = count([[(token.form, token.upos) for token in sentence.tokens]], lang)
    after = [
        [(output.text[word.start : word.end], word.upos) for word in output.words]
        for output in result.outputs
    ]
    if wording is not None and list(wording) != result.sentences:
        classes = {token.form.lower(): token.upos for token in sentence.tokens}
        classes |= {form.lower(): upos for words in after for form, upos in words}
        after = [
            [(form, classes.get(form.lower(), "X")) for form in re.findall(r"\w+(?:[.,]\d+)*", text)]
            for text in wording
        ]
    return before, count(after, lang)
