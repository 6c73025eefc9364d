"""A text as the numbers that the score is made from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from annotator.analysis.readability.cues import Floats, Vocabulary, cue_counts, cue_values, oriented, starter
from annotator.analysis.readability.features import Profile
from annotator.analysis.readability.frequencies import packaged_reference, spelling
from annotator.analysis.readability.tallies import COMMON, CONTENT, Word
from annotator.learning.codes import code, cross
from annotator.learning.features import unit_rows

Vector = NDArray[np.float32]
_QUANTILES = np.array((0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95))
_ZIPF_STEP, _EDGE, _SAMPLED = 0.6, 30, 10_000
_ZIPF_MARKS = np.arange(1.5, 7, _ZIPF_STEP)
_COMMONEST = 6.5
"""A word of this Zipf value says nothing of what a text is about."""
_OPENING = 0.06
"""The share of a text after which a word counts half as much as the first."""


class Bag(NamedTuple):
    """Values by sorted hashes, so that a model holds no words."""

    codes: NDArray[np.int32]
    values: Vector


class Description(NamedTuple):
    counts: Floats
    """Of the cues, over the whole text."""
    features: Vector
    """The 87."""
    cues: Vector
    measures: Vector
    """Of wording and cohesion."""
    opening: Vector
    """How hard the words are, the earliest counting most."""
    meanings: Vector
    """Mean word vectors: one in which early and rare words count most, and one in which all count alike."""
    rates: Bag
    """Of tags, relations, marks and all else that is tallied."""
    patterns: Bag
    """Runs of up to three common words and tags, the earliest counting most."""
    letters: Bag
    """Runs of four."""


def describe(profile: Profile) -> tuple[Description, Floats]:
    """With the counts of the cues in each sentence."""
    vocabulary = Vocabulary(profile, starter(profile.lang).directions)
    by_sentence = cue_counts(profile, vocabulary)
    counts, words = by_sentence.sum(axis=0), [word for words in profile.words for word in words]
    types = list({(word.spelling, word.upos): word for word in words}.values())
    by_class = {upos: [word for word in types if word.upos == upos] for upos in sorted(CONTENT)}
    values = cue_values(counts)
    measures = [
        *_wording(profile, types, by_class, vocabulary),
        *_build(profile, words, vocabulary),
        *_course(words, vocabulary),
    ]
    tags = Counter(f"tag {token.xpos}" for sentence in profile.sentences for token in sentence.tokens)
    letters = np.concatenate([_letter_codes(word) for word in profile.spellings])
    description = Description(
        counts,
        np.log1p(profile.features(packaged_reference(profile.lang)), dtype=np.float32),
        oriented(np.where(np.isnan(values), starter(profile.lang).typical, values)).astype(np.float32),
        np.array(measures, np.float32),
        _opening(words, vocabulary),
        _meanings(words, vocabulary, profile.lang),
        _rates({**profile.total, **tags}, profile.size),
        _patterns(profile),
        _counted(letters),
    )
    return description, by_sentence


def _mean(values: Sequence[float] | Floats, default: float) -> float:
    return float(sum(values) / len(values)) if len(values) else default


def _wording(
    profile: Profile, types: list[Word], by_class: Mapping[str, list[Word]], vocabulary: Vocabulary
) -> Iterator[float]:
    """How frequency and abstractness are spread over the different words."""

    def scales(words: Sequence[Word]) -> Floats:
        rows, zipf = vocabulary.rows_of(words), np.array([word.zipf for word in words])
        return np.array(
            [zipf, zipf - vocabulary.bookish[rows], vocabulary.bookish[rows], vocabulary.abstract[rows]]
        )

    content = np.sort(scales([word for own in by_class.values() for word in own] or types))
    yield from content[:, np.rint(_QUANTILES * (content.shape[1] - 1)).astype(int)].ravel()
    for own in by_class.values():
        yield from scales(own or types)[[1, 3]].mean(axis=1)
    plain = [word for word in types if word.upos != "PROPN"] or types
    as_spelt = np.array([packaged_reference(profile.lang).zipf(word.spelling) for word in plain])
    for zipf in (as_spelt, as_spelt - vocabulary.bookish[vocabulary.rows_of(plain)]):
        yield from np.sqrt(np.maximum(0, 1 - abs(zipf - _ZIPF_MARKS[:, None]) / _ZIPF_STEP).sum(axis=1))
        yield from (np.sort(zipf)[:5].mean(), np.sqrt(np.maximum(0, 5 - zipf).sum()))
    names = [word.zipf for word in types if word.upos == "PROPN"]
    grammatical = [word.zipf for word in plain if word.upos not in CONTENT and word.upos != "NUM"] or [7.0]
    yield from (len(names) ** 0.5, sum(max(0, 4.5 - zipf) for zipf in names) ** 0.5, len(types) ** 0.5)
    yield from (_mean(grammatical, 7), min(grammatical), _mean([word.zipf for word in types], 0))
    yield _mean([word.letters for word in types], 0)
    yield float(np.sqrt((~vocabulary.vectors.any(axis=1)).mean()))


def _build(profile: Profile, words: list[Word], vocabulary: Vocabulary) -> Iterator[float]:
    """How the text is put together: its sentences, its opening, and how each sentence follows on."""
    lengths = np.array([len(own) for own in profile.words])
    yield from np.log([lengths.max(), lengths.min(), lengths[0], len(words), profile.paragraphs])
    yield from (lengths.std() ** 0.5, max(tally["rarity"] for tally in profile.tallies) ** 0.5)
    yield from (_mean([word.zipf for word in end], 0) for end in (words[:_EDGE], words[-_EDGE:]))
    content = [[word for word in own if word.upos in CONTENT] for own in profile.words]
    lemmas = [{word.lemma for word in own} for own in content]
    yield _mean([not one.isdisjoint(other) for one, other in pairwise(lemmas)], 0.5)
    rows = vocabulary.rows_of([word for own in content for word in own])
    yield len(set().union(*lemmas)) / max(1, len(rows))
    pointers = np.cumsum([0, *map(len, content)])
    shape = len(content), len(vocabulary.rows)
    sums = csr_matrix((np.ones(len(rows), np.float32), rows, pointers), shape=shape) @ vocabulary.vectors
    yield float(np.linalg.norm(sums.sum(axis=0))) / max(1, len(rows))
    sums = unit_rows(sums)
    yield _mean(np.einsum("ij,ij->i", sums[1:], sums[:-1]), 0.6)


def _course(words: list[Word], vocabulary: Vocabulary) -> Iterator[float]:
    """The first third against the last, how alike successive words are, and how often nouns recur."""
    third = max(1, len(words) // 3)
    for part in (words[:third], words[-third:]):
        content = [word for word in part if word.upos in CONTENT] or part
        yield from (_mean([word.zipf for word in content], 0), _mean([word.syllables for word in content], 0))
        yield from (_mean([word.upos == upos for word in part], 0) for upos in ("PRON", "PROPN"))
    run = vocabulary.vectors[vocabulary.rows_of([word for word in words[:_SAMPLED] if word.upos in CONTENT])]
    yield _mean(np.einsum("ij,ij->i", run[1:], run[:-1]), 0.3)
    uses = sorted(Counter(word.lemma for word in words if word.upos in ("NOUN", "PROPN")).values())
    yield from (sum(uses[-1:]) ** 0.5, sum(uses[-3:]) ** 0.5, _mean([count == 1 for count in uses], 1))


def _prominence(count: int) -> Floats:
    """Of each of so many words in a row. People judge a text mostly by how it begins."""
    return 1 / (_OPENING + np.arange(count) / count)


def _opening(words: list[Word], vocabulary: Vocabulary) -> Vector:
    rows, zipf = vocabulary.rows_of(words), np.array([word.zipf for word in words])
    spoken = zipf - vocabulary.bookish[rows]
    scales = [
        *(zipf, vocabulary.bookish[rows], vocabulary.abstract[rows], [word.letters for word in words]),
        *np.maximum(0, COMMON - np.array([zipf, spoken])),
        *np.maximum(0, 1 - abs(spoken - np.arange(1.5, 7)[:, None])),
    ]
    return np.asarray(np.average(np.array(scales), axis=1, weights=_prominence(len(words))), np.float32)


def _meanings(words: list[Word], vocabulary: Vocabulary, lang: str) -> Vector:
    rarity = np.maximum(0.01, [_COMMONEST - word.zipf for word in words])
    weights = np.bincount(vocabulary.rows_of(words), rarity * _prominence(len(words)))
    shares, senses = (weights / weights.sum()).astype(np.float32), starter(lang).senses(list(vocabulary.rows))
    return np.concatenate([shares @ vocabulary.vectors, shares @ senses, senses.mean(axis=0)])


def _rates(counts: Mapping[str, float], size: int) -> Bag:
    by_code = dict(sorted((code(name), count) for name, count in counts.items() if count))
    return Bag(np.array([*by_code], np.int32), np.sqrt(np.array([*by_code.values()], np.float32) / size))


def _counted(codes: NDArray[np.int64]) -> Bag:
    distinct, counts = np.unique(codes, return_counts=True)
    return Bag(distinct.astype(np.int32), 1 + np.log(counts, dtype=np.float32))


@lru_cache(maxsize=100_000)
def _letter_codes(word: str) -> NDArray[np.int64]:
    marked = f"<{word[:40]}>"
    return np.array([code(marked[at : at + 4]) for at in range(max(1, len(marked) - 3))])


@lru_cache(maxsize=100_000)
def _pattern_code(form: str, tag: str, lang: str) -> int:
    word = spelling(form)
    return code(word if word.isalpha() and packaged_reference(lang).zipf(word) > COMMON else tag)


def _patterns(profile: Profile) -> Bag:
    tokens = (token for sentence in profile.sentences for token in sentence.tokens)
    run = np.array([_pattern_code(token.form, token.xpos or token.upos, profile.lang) for token in tokens])
    runs = [run, cross("two", run[:-1], run[1:]), cross("three", run[:-2], run[1:-1], run[2:])]
    distinct, which = np.unique(np.concatenate(runs), return_inverse=True)
    weights = np.bincount(which, np.concatenate([_prominence(len(each)) for each in runs]))
    return Bag(distinct.astype(np.int32), np.sqrt(weights, dtype=np.float32))
