"""Tokens and dependency trees in Universal Dependencies, anchored in the text."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from annotator.core.spans import Fragments, Span, gaps
from annotator.core.words import INVISIBLE

ROOT = -1


class Token(Struct, array_like=True, gc=False):
    """Fields as in CoNLL-U, with "" where that has "_". Offsets are the document's."""

    start: int
    end: int
    form: str
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    """Penn tags for English; for Dutch, CGN tags spelt as in UD: `WW|pv|tgw|ev`."""
    feats: str = ""
    head: int = ROOT
    """The index of the head in the sentence, from 0."""
    rel: str = ""
    deps: str = ""
    misc: str = ""


class Sentence(Struct, omit_defaults=True):
    tokens: list[Token]
    source: Literal["parser", "tokens", "imported", "corrected"] = "parser"
    """"tokens" came without a tree, which the parser then adds over the same tokens."""
    original: dict[str, str] = {}
    """By format, what an imported sentence held beyond its tokens, so that it goes back out whole."""

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def span(self) -> Span:
        return self.start, self.end

    def lacks_tree(self) -> bool:
        return self.source == "tokens" and not all(token.rel for token in self.tokens)

    def indices(self, fragments: Fragments) -> list[int]:
        """The tokens that `fragments` touch."""
        return sorted(
            {
                index
                for start, end in fragments
                for index, token in enumerate(self.tokens)
                if token.start < end and start < token.end
            }
        )

    def fragments(self, indices: Iterable[int]) -> Fragments:
        """A fragment for each run of adjacent tokens."""
        runs: list[Span] = []
        previous = None
        for index in sorted(set(indices)):
            token = self.tokens[index]
            start = runs.pop()[0] if previous == index - 1 else token.start
            runs.append((start, token.end))
            previous = index
        return tuple(runs)


class Tree:
    """A sentence's dependents, for walking down as well as up."""

    __slots__ = ("children", "tokens")

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.children: list[list[int]] = [[] for _ in tokens]
        for index, token in enumerate(tokens):
            if token.head != ROOT:
                self.children[token.head].append(index)

    def dependents(self, index: int, *rels: str) -> list[int]:
        """The children in one of these relations; `nsubj` includes `nsubj:pass`."""
        return [
            child
            for child in self.children[index]
            if (rel := self.tokens[child].rel) in rels or rel.partition(":")[0] in rels
        ]

    def subtree(self, index: int) -> list[int]:
        found = [index]
        for member in found:
            found.extend(self.children[member])
        return sorted(found)

    def ancestors(self, index: int) -> list[int]:
        """Nearest first."""
        found = []
        while (index := self.tokens[index].head) != ROOT:
            found.append(index)
        return found

    def head_of(self, indices: Sequence[int]) -> int:
        """The token nearest the root, punctuation aside."""
        return min(
            indices, key=lambda index: (self.tokens[index].upos == "PUNCT", len(self.ancestors(index)))
        )


def find_cycle(tokens: Sequence[Token]) -> int | None:
    """A token that is its own ancestor, if there is one."""
    walk_of = [-1] * len(tokens)
    for walk in range(len(tokens)):
        index = walk
        while index != ROOT and walk_of[index] < 0:
            walk_of[index] = walk
            index = tokens[index].head
        if index != ROOT and walk_of[index] == walk:
            return index
    return None


def uncovered(text: str, offset: int, sentences: Sequence[Sentence]) -> list[tuple[str, int]]:
    """The words of a passage that lie outside its sentences, each stretch with its offset."""
    left = gaps((offset, offset + len(text)), [sentence.span for sentence in sentences])
    stretches = ((text[start - offset : end - offset], start) for start, end in left)
    return [(words, start) for words, start in stretches if "".join(words.split()).strip(INVISIBLE)]
