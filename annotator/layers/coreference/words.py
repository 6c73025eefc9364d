"""A document's words as arrays, numbered through all its sentences."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from annotator.core.sentences import ROOT, Sentence
from annotator.core.spans import Fragments
from annotator.layers.coreference.lexicon import LEXICONS
from annotator.learning.codes import Codes, code, cross, table
from annotator.learning.features import unit_rows
from annotator.syntax.parser import word_vectors

_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 23, 35, 60, 100, 200])
_BUCKETS = np.searchsorted(_STEPS, np.arange(_STEPS[-1] + 1), side="right")


def bucket(counts: Codes) -> Codes:
    """From 0 to 13: exact up to four, then ever coarser."""
    return _BUCKETS.take(counts, mode="clip")


def coded(texts: Sequence[str]) -> Codes:
    return np.fromiter(map(code, texts), np.int64, len(texts))


@lru_cache(maxsize=2**16)
def plain(form: str) -> str:
    lower = form.lower().replace("’", "'")
    return lower.rstrip(".") or lower


class Words:
    def __init__(self, sentences: Sequence[Sentence], lang: str) -> None:
        self.lang, self.lexicon = lang, LEXICONS[lang]
        self.sentences = [sentence for sentence in sentences if sentence.tokens]
        self.tokens = tokens = [token for sentence in self.sentences for token in sentence.tokens]
        self.lengths = np.array([len(sentence.tokens) for sentence in self.sentences], np.int64)
        self.bounds = np.concatenate([[0], np.cumsum(self.lengths)])
        self.sentence = np.repeat(np.arange(len(self.lengths)), self.lengths)
        self.start = np.array([token.start for token in tokens], np.int64)
        self.end = np.array([token.end for token in tokens], np.int64)
        heads = np.array([token.head for token in tokens], np.int64)
        self.head = np.where(heads == ROOT, np.arange(len(tokens)), heads + self.bounds[self.sentence])
        """A root is its own head."""
        self.plain = [plain(token.form) for token in tokens]
        self.form = coded(self.plain)
        self.lemma = coded([plain(token.lemma or token.form) for token in tokens])
        self.upos = coded([token.upos for token in tokens])
        self.xpos = coded([token.xpos for token in tokens])
        self.feats = coded([token.feats for token in tokens])
        self.rel = coded([token.rel for token in tokens])
        # Sentences hold no white space, but more than one character of it is nearly always a blank line.
        breaks = self.start[self.bounds[1:-1]] - self.end[self.bounds[1:-1] - 1] > 1
        self.paragraph = np.concatenate([[0], np.cumsum(breaks)])[self.sentence]
        self._read_forms()
        self._read_trees()

    def __len__(self) -> int:
        return len(self.tokens)

    def _read_forms(self) -> None:
        rows: dict[str, int] = {}
        self.row = np.array([rows.setdefault(token.form, len(rows)) for token in self.tokens], np.int64)
        self.vectors = unit_rows(word_vectors(list(rows), self.lang))
        """Of unit length, for each `row`."""
        self.shape = np.array(
            [form[:1].isupper() + 2 * form.isupper() + 4 * form[:1].isdigit() for form in rows], np.int64
        )[self.row]
        self.suffix = coded([plain(form)[-3:] for form in rows])[self.row]

    def _read_trees(self) -> None:
        heads = self.head.tolist()
        self.children: dict[int, list[int]] = {}
        order: list[int] = []
        for word, head in enumerate(heads):
            (order if word == head else self.children.setdefault(head, [])).append(word)
        depth, first, last = [0] * len(heads), list(range(len(heads))), list(range(len(heads)))
        for word in order:
            for child in self.children.get(word, ()):
                depth[child] = depth[word] + 1
                order.append(child)
        for word in reversed(order):
            head = heads[word]
            if first[word] < first[head]:
                first[head] = first[word]
            if last[word] > last[head]:
                last[head] = last[word]
        self.depth, self.first, self.last = (np.array(each, np.int64) for each in (depth, first, last))

    def blocks(self, size: int) -> Iterator[slice]:
        """Runs of whole sentences, of about `size` words each."""
        cuts = np.searchsorted(self.bounds, np.linspace(0, len(self), max(1, round(len(self) / size)) + 1))
        return (slice(*pair) for pair in pairwise(np.unique(self.bounds[cuts]).tolist()))

    def extent(self, fragments: Fragments) -> tuple[int, int]:
        """The first and the last word that `fragments` touch."""
        first = self.end.searchsorted(fragments[0][0], side="right")
        return int(first), int(self.start.searchsorted(fragments[-1][1])) - 1

    def lexical_features(self, block: slice) -> Codes:
        return table(cross("form", self.form[block]), cross("suffix", self.suffix[block]))

    def syntactic_features(self, block: slice) -> Codes:
        head, rel = self.head[block], self.rel[block]
        offset = head - np.arange(block.start, block.stop)
        return table(
            cross("upos", self.upos[block]),
            cross("xpos", self.xpos[block]),
            cross("feats", self.feats[block]),
            cross("rel", rel),
            cross("rel under", rel, self.upos[head]),
            cross("head", np.sign(offset), np.minimum(bucket(abs(offset)), 6)),
            cross("shape", self.shape[block]),
        )
