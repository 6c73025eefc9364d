"""Documents cut into runs of passages. What is read of a run is kept until the index drops it."""

import sys
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from annotator.analysis.search.composing import Composed
from annotator.analysis.search.notes import Note
from annotator.analysis.search.query import NONE, folded, lowered
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Span
from annotator.core.words import rough_words
from annotator.store.project import Entry
from annotator.store.sheet import Sheet

BITS = 14
"""A block holds the passages whose starts differ in no higher bit: some 3,000 tokens."""
_folded = lru_cache(maxsize=2**17)(folded)


class Column(NamedTuple):
    values: list[str]
    """One for each token."""
    distinct: frozenset[str]


class Notes(NamedTuple):
    """One person's view of one layer."""

    notes: list[Note]
    labels: frozenset[str]


def as_notes(notes: Iterable[Note]) -> Notes:
    listed = list(notes)
    names = {name for note in listed for name in (note.label or NONE, note.polarity or note.label or NONE)}
    return Notes(listed, frozenset(names))


def sentences_of(sheet: Sheet, passages: range) -> Iterator[tuple[int, list[Sentence], bool]]:
    """Each passage's sentences as far as they are known, and whether that is all the way."""
    for index in passages:
        parsed = sheet.sentences(index)
        yield index, sheet.given(index) if parsed is None else parsed, parsed is not None
        sheet.forget(index)


class Tokens:
    def __init__(self, sheet: Sheet, passages: range) -> None:
        self.unparsed: list[int] = []
        self.sentences: list[Span] = []
        self.size = 0
        """The number of tokens; in passages that are not parsed, of words and marks."""
        tokens, self.firsts = list[Token](), list[int]()
        for index, sentences, is_parsed in sentences_of(sheet, passages):
            for sentence in sentences:
                self.firsts.append(len(tokens))
                self.sentences.append(sentence.span)
                tokens += sentence.tokens
            if is_parsed:
                self.size += sum(len(sentence.tokens) for sentence in sentences)
            else:
                self.unparsed.append(index)
                start, end = sheet.passages[index]
                self.size += len(rough_words(sheet.text[start:end], start))
        self.starts = array("q", [token.start for token in tokens])
        self.ends = array("q", [token.end for token in tokens])
        lemmas = [_folded(token.lemma) for token in tokens]
        tags = [sys.intern(f"{token.upos}\t{token.xpos}\t{token.feats}") for token in tokens]
        self.lemmas, self.tags = Column(lemmas, frozenset(lemmas)), Column(tags, frozenset(tags))
        self.inner: dict[str, list[Span]] = {}
        """By their text, the tokens that begin or end inside a word, as `do` and `n't` do."""
        text, starts, ends = sheet.text, self.starts, self.ends
        for at in [at for at, (end, start) in enumerate(zip(ends, starts[1:], strict=False)) if end == start]:
            if text[ends[at] - 1 : ends[at] + 1].isalnum():
                for start, end in ((starts[at], ends[at]), (starts[at + 1], ends[at + 1])):
                    self.inner.setdefault(Composed(text[start:end], 0).text, []).append((start, end))

        self.uncut = {
            at for spans in self.inner.values() for start, end in spans for at in range(start + 1, end)
        }
        """The positions inside those, where no word ends: `don` is none."""

    def in_one_sentence(self, first: int, last: int) -> bool:
        return bisect_right(self.firsts, first) == bisect_right(self.firsts, last)


class Source:
    """A document."""

    def __init__(self, entry: Entry, lineage: str, text: str, passages: list[Span]) -> None:
        self.entry, self.lineage, self.text, self.passages = entry, lineage, text, passages
        self.genre = str(entry.meta.get("genre") or "").strip()
        self.blocks: list[Block] = []
        for _, run in groupby(range(len(passages)), lambda index: passages[index][0] >> BITS):
            indices = list(run)
            self.blocks.append(Block(self, len(self.blocks), range(indices[0], indices[-1] + 1)))
        self.workers: dict[str, list[str]] | None = None
        """By layer, the people with work on it."""
        self.reviewed: dict[str, dict[str | None, list[Span]]] = {}
        """By layer and person."""

    def block_at(self, position: int) -> "Block":
        return self.blocks[max(0, bisect_right(self.blocks, position, key=lambda block: block.start) - 1)]

    def between(self, first: int, last: int) -> list["Block"]:
        return self.blocks[self.block_at(first).number : self.block_at(last).number + 1]


class Block:
    def __init__(self, source: Source, number: int, passages: range) -> None:
        self.source, self.number, self.passages = source, number, passages
        self.start, self.end = source.passages[passages[0]][0], source.passages[passages[-1]][1]
        self.tokens: Tokens | None = None
        self.trees: Any = None
        """What `trees.py` keeps."""
        self.notes: dict[str, dict[str | None, Notes]] = {}
        """By layer and person; None is everyone."""
        self.stamps: dict[str, list[str]] = {}

    @cached_property
    def composed(self) -> Composed:
        return Composed(self.source.text[self.start : self.end], self.start)

    @cached_property
    def lowered(self) -> str:
        return lowered(self.composed.text)

    def in_one_passage(self, start: int, end: int) -> bool:
        passages = self.source.passages
        return end <= passages[bisect_right(passages, start, key=lambda passage: passage[0]) - 1][1]
