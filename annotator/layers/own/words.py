"""The tokens of several sentences laid end to end, as codes and word vectors."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from annotator.core.sentences import ROOT, Sentence, Token
from annotator.learning.codes import Codes, code
from annotator.learning.features import unit_rows
from annotator.learning.linear import Scores
from annotator.syntax.parser import word_vectors

_EDGE = code("<edge>")


@lru_cache(maxsize=2**15)
def outline(form: str) -> str:
    """`Xx` for a capitalised word, `d.d` for a decimal."""
    kinds = (
        "X" if each.isupper() else "x" if each.isalpha() else "d" if each.isdigit() else each for each in form
    )
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))[:6]


def lemma(token: Token) -> str:
    return (token.lemma or token.form).lower()


def banded(numbers: Codes) -> Codes:
    """Small numbers apart, and large ones by their order of size."""
    return (
        np.searchsorted([1, 2, 3, 4, 5, 7, 10, 16, 32, 64], np.abs(numbers), "right") * np.sign(numbers) + 20
    )


class Words:
    def __init__(self, sentences: Sequence[Sentence], lang: str) -> None:
        self.sentences, self._lang = sentences, lang
        self.tokens = [token for sentence in sentences for token in sentence.tokens]
        lengths = [len(sentence.tokens) for sentence in sentences]
        self.firsts = [0, *accumulate(lengths)]
        self.sentence = np.repeat(np.arange(len(sentences)), lengths)
        self.every = np.arange(len(self.tokens))
        heads = np.array([token.head for token in self.tokens], np.int64)
        self.head = np.where(heads == ROOT, self.every, heads + np.array(self.firsts)[self.sentence])
        """A root is its own."""
        self.form, self.lemma = self.codes(lambda token: token.form.lower()), self.codes(lemma)
        self.upos, self.xpos = self.codes(lambda token: token.upos), self.codes(lambda token: token.xpos)
        self.rel, self.outline = (
            self.codes(lambda token: token.rel),
            self.codes(lambda token: outline(token.form)),
        )

    def codes(self, of: Callable[[Token], str]) -> Codes:
        return np.array([code(of(token)) for token in self.tokens], np.int64)

    def beside(self, column: Codes, at: Codes, step: int) -> Codes:
        """What the column has so many tokens further on, within the sentence."""
        there = np.clip(at + step, 0, len(self.tokens) - 1)
        return np.where(
            (there == at + step) & (self.sentence[there] == self.sentence[at]), column[there], _EDGE
        )

    @cached_property
    def vectors(self) -> Scores:
        return unit_rows(word_vectors([token.form for token in self.tokens], self._lang))

    @cached_property
    def depth(self) -> Codes:
        depth, above = np.zeros(len(self.tokens), np.int64), self.every
        while (rises := self.head[above] != above).any() and depth.max() < 100:
            depth, above = depth + rises, self.head[above]
        return depth

    @cached_property
    def edges(self) -> tuple[Codes, Codes]:
        """The first and the last token under each."""
        first, last = self.every.copy(), self.every.copy()
        for level in range(int(self.depth.max(initial=0)), 0, -1):
            here = self.every[self.depth == level]
            np.minimum.at(first, self.head[here], first[here])
            np.maximum.at(last, self.head[here], last[here])
        return first, last

    def heads_of(self, first: Codes, last: Codes) -> Codes:
        """Of each run of tokens, the one nearest the root; of several, the last."""
        depth = self.depth.tolist()
        heads = [
            min(range(end, start - 1, -1), key=depth.__getitem__)
            for start, end in zip(first, last, strict=True)
        ]
        return np.array(heads, np.int64)
