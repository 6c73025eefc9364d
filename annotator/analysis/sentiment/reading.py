"""A text as every method sees it: a row for each token or emoticon, with its polarity and its segment."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.analysis.sentiment.emoticons import find_emoticons
from annotator.analysis.sentiment.modifiers import modify
from annotator.analysis.sentiment.schemes import ELEMENTS, Path, element
from annotator.analysis.sentiment.words import CLOSED, Polarities, Word
from annotator.core.discourse import paths, tree_of
from annotator.core.documents import deal
from annotator.core.items import Item
from annotator.core.passages import find_passages
from annotator.core.sentences import ROOT, Sentence
from annotator.learning.codes import code

Numbers = NDArray[np.floating[Any]]
_ROW = np.dtype(
    [
        *((name, np.int32) for name in ("start", "end", "code", "sentence", "segment")),
        *((name, np.float32) for name in ("score", "amplifier")),
        *((name, np.bool_) for name in ("negated", "is_word", "is_emoticon")),
    ]
)
_SHORTEST = 2


@dataclass(frozen=True)
class Reading:
    lang: str
    rows: NDArray[Any]
    paths: list[Path]
    """For each segment."""
    tops: list[int]
    """For each segment, where the child of the root that holds it starts."""
    paragraphs: NDArray[np.int32]
    """For each sentence."""

    @cached_property
    def size(self) -> int:
        """In words and emoticons."""
        return int(np.count_nonzero(self.rows["is_word"] | self.rows["is_emoticon"]))

    @property
    def is_too_short(self) -> bool:
        return self.size < _SHORTEST

    @property
    def modifiers(self) -> Numbers:
        return np.where(self.rows["negated"], -self.rows["amplifier"], self.rows["amplifier"])

    @property
    def values(self) -> Numbers:
        """Polarities after negation and amplification."""
        return np.asarray(self.rows["score"] * self.modifiers)

    def elements(self, level: int) -> NDArray[np.int_]:
        """For each segment, the place in `ELEMENTS` of its top-level node (0) or of itself (-1)."""
        return np.array([ELEMENTS[path[level]] for path in self.paths], int)


def _scores(sentence: Sentence, words: Sequence[Word], polarities: Polarities) -> list[float]:
    """A sense counts as much as all that is known of its word. An expression goes before both."""
    scores = [word.score for word in words]
    if senses := polarities.senses:
        pairs = zip(sentence.tokens, words, strict=True)
        lemmas = {word.lemma for token, word in pairs if token.upos not in CLOSED}
        for at, (token, word) in enumerate(zip(sentence.tokens, words, strict=True)):
            if not word.is_own and (score := senses.score(word.lemma, token.upos, lemmas)) is not None:
                scores[at] = (word.score + score) / 2
    for at, token in enumerate(sentence.tokens):
        is_particle = token.rel == "compound:prt" and token.head != ROOT
        if (first := token.head if is_particle else at - 1) >= 0:
            score = polarities.expression(words[first].lemma, words[at].spelt, is_particle)
            if score is not None:
                scores[first], scores[at] = score, 0
    return scores


def read(
    text: str, sentences: Sequence[Sentence], discourse: Iterable[Item], polarities: Polarities
) -> Reading:
    lang, rows, found_paths = polarities.lang, list[tuple[Any, ...]](), list[Path]()
    emoticons, starts = find_emoticons(text, polarities)[::-1], [sentence.start for sentence in sentences]
    openings = [start for start, _ in find_passages(text)]
    paragraphs = [bisect_right(openings, start) for start in starts]
    covered, tops = 0, list[int]()
    for number, (sentence, items) in enumerate(zip(sentences, deal(starts, list(discourse)), strict=True)):
        while emoticons and emoticons[-1].start < sentence.start:  # Not all sentences need be read.
            emoticons.pop()
        tokens, first = sentence.tokens, len(found_paths)
        words = [polarities.word(token.form, token.lemma, token.upos) for token in tokens]
        scores = _scores(sentence, words, polarities)
        negated, factors = modify(tokens, words, scores, lang)
        steps = list(paths(tree_of(sentence, items)))
        found_paths += [tuple(element(step.role, step.relation) for step in path) for path in steps]
        tops += [path[0].span[0] for path in steps]
        ends, segment = [path[-1].span[1] for path in steps], 0
        # An emoticon after a full stop comments on the sentence that it follows.
        owner = number - (number > 0 and paragraphs[number - 1] == paragraphs[number])
        for token, word, score, factor, is_negated in zip(
            tokens, words, scores, factors, negated, strict=True
        ):
            while token.start >= ends[segment] and segment + 1 < len(ends):
                segment += 1
            end = min(token.end, emoticons[-1].start) if emoticons else token.end
            if covered <= token.start < end:
                is_word = word.spelt.isalnum() or any(map(str.isalnum, word.spelt))
                place = token.start, end, word.code, (owner := number), first + segment
                rows.append((*place, score, factor, is_negated, is_word, False))
            while emoticons and emoticons[-1].start < token.end:
                start, covered, feeling = emoticons.pop()
                place = start, covered, code(":)" if feeling > 0 else ":("), owner, first + segment
                rows.append((*place, feeling, 1, False, False, True))
    return Reading(lang, np.array(rows, _ROW), found_paths, tops, np.array(paragraphs, np.int32))
