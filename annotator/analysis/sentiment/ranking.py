"""Documents by how plainly they are for, or against, what a query names."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from annotator.analysis.sentiment.reading import Reading
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.core.words import spelling

STOP_WORDS = frozenset(("the", "a", "an", "of", "in", "at", "and", "de", "het", "een", "van", "op", "en"))
_K1, _B, _K3 = 1.2, 0.75, 1000
_BALANCE = {True: (0.2, 0.5), False: (0.6, 0.6)}
"""For a positive and a negative search: the share of relevance in a sentence's and a document's score."""
_SATELLITES = {
    "attribution": (0.531, 2),
    "background": (-0.219, -2),
    "cause": (1.218, -0.011),
    "comparison": (-1.219, -2),
    "condition": (-0.886, -2),
    "contrast": (-1.232, -2),
    "elaboration": (2, 2),
    "enablement": (2, 1.221),
    "evaluation": (0.939, -2),
    "explanation": (2, 2),
    "joint": (-1.583, 1.88),
    "temporal": (-2, -0.448),
}
"""Hogenboom's (2015) weights, for a positive and a negative search. All else weighs 1."""


class Part(NamedTuple):
    """A top-level segment."""

    element: str
    words: int
    polar: int
    """How many of its words have the polarity that is sought."""


class Passage(NamedTuple):
    """A sentence, or a whole document."""

    terms: Counter[str]
    """Only those of the query."""
    length: int
    span: Span = (0, 0)
    parts: Sequence[Part] = ()


class Statistics(NamedTuple):
    size: int
    mean_length: float
    holders: Counter[str]

    @classmethod
    def of(cls, passages: Collection[Passage]) -> "Statistics":
        holders = Counter(term for each in passages for term in each.terms)
        return cls(len(passages), sum(each.length for each in passages) / max(1, len(passages)), holders)


def relevance(passage: Passage, query: Mapping[str, int], among: Statistics) -> float:
    """A term that stands everywhere would count for nothing, so it counts as if one passage lacked it."""
    damping = _K1 * (1 - _B + _B * passage.length / (among.mean_length or 1))
    return sum(
        _K1 * uses / (uses + damping)
        * (_K3 * query[term] / (query[term] + _K3))
        * log((among.size + (among.holders[term] == among.size)) / among.holders[term]) ** 2
        for term, uses in passage.terms.items()
    )  # fmt: skip


def density(parts: Sequence[Part]) -> float:
    return sum(part.polar for part in parts) / max(1, sum(part.words for part in parts))


def weighted_density(parts: Sequence[Part], is_positive: bool) -> float:
    weights = {f"S-{relation}": pair[not is_positive] for relation, pair in _SATELLITES.items()}
    return sum(weights.get(part.element, 1) * part.polar / part.words for part in parts if part.words)


def sentence_score(relevant: float, polar: float, is_positive: bool) -> float:
    share = _BALANCE[is_positive][0]
    return share * relevant + (1 - share) * polar


def document_score(relevant: float, sentence: float, is_positive: bool) -> float:
    share = _BALANCE[is_positive][1]
    return share * relevant + (1 - share) * sentence


def passages(sentences: Sequence[Sentence], query: Collection[str]) -> list[Passage]:
    """Without their parts. A term matches a word as it is spelt, or its lemma."""
    matches = cache(lambda form, lemma: [term for term in {spelling(form), spelling(lemma)} if term in query])
    return [
        Passage(
            Counter(term for token in each.tokens for term in matches(token.form, token.lemma)),
            len(each.tokens),
            each.span,
        )
        for each in sentences
    ]


def parts(reading: Reading, sentences: int, is_positive: bool) -> list[list[Part]]:
    """Of each sentence that was read."""
    rows, values = reading.rows, reading.values * (1 if is_positive else -1)
    polar: dict[tuple[int, str, int], list[bool]] = {}
    for sentence, segment, value in zip(
        rows["sentence"].tolist(), rows["segment"].tolist(), values.tolist(), strict=True
    ):
        polar.setdefault((sentence, reading.paths[segment][0], reading.tops[segment]), []).append(value > 0)
    found: list[list[Part]] = [[] for _ in range(sentences)]
    for (sentence, name, _), words in polar.items():
        found[sentence].append(Part(name, len(words), sum(words)))
    return found


def rank(
    documents: Mapping[str, Sequence[Passage]], query: Mapping[str, int], is_positive: bool
) -> list[tuple[str, float, Span]]:
    """Those that speak of the query with a word of that polarity, best first, each with its key sentence."""
    wholes = {
        key: Passage(
            sum((each.terms for each in own if each.terms), Counter()), sum(each.length for each in own)
        )
        for key, own in documents.items()
    }
    among = Statistics.of(wholes.values())
    retrieved = {key: relevance(whole, query, among) for key, whole in wholes.items() if whole.terms}
    among = Statistics.of(sentences := [each for key in retrieved for each in documents[key]])
    best_document = max(retrieved.values(), default=1)
    best_sentence = max((relevance(each, query, among) for each in sentences if each.terms), default=1)

    def score(sentence: Passage, polar: float) -> float:
        return sentence_score(relevance(sentence, query, among) / best_sentence, polar, is_positive)

    ranked = []
    for key, relevant in retrieved.items():
        if polar := [each for each in documents[key] if density(each.parts)]:
            chosen = max(polar, key=lambda each: score(each, density(each.parts)))
            own = weighted_density(chosen.parts, is_positive)
            ranked.append(
                (key, document_score(relevant / best_document, score(chosen, own), is_positive), chosen.span)
            )
    return sorted(ranked, key=lambda found: -found[1])
