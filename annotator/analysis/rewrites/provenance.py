"""A document in both its forms, so that what is found in either can be laid on the original's words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotator.analysis.rewrites.pairs import Pair
from annotator.core.chains import is_link
from annotator.core.documents import Document
from annotator.core.items import Item, Place, with_status
from annotator.core.opinions import polarity
from annotator.core.schema import Layer
from annotator.core.sentences import Sentence, Token, Tree
from annotator.core.spans import Fragments

NONE = -1


class Claim(NamedTuple):
    """An item, reduced to words of the original. Splitting changes extents, so only heads are compared."""

    parent: int
    head: int
    """Words by their number in the document; NONE for no parent, or for words that were added."""
    kind: str
    """What it is counted under."""
    label: str


class Form:
    """A text in which each word names the word of the original that it stands for."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._sentences: list[Sentence] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._origins: list[int] = []
        self.homes: dict[int, set[int]] = {}
        """By word of the original, where the sentences that have it start."""

    def add(self, gap: str, text: str, words: Sequence[tuple[int, int, int]], *, are_tokens: bool) -> None:
        at = self._length + len(gap)
        self._parts += gap, text
        self._length = at + len(text)
        for start, end, origin in words:
            self._starts.append(at + start)
            self._ends.append(at + end)
            self._origins.append(origin)
            self.homes.setdefault(origin, set()).add(at)
        if are_tokens and words:
            tokens = [Token(at + start, at + end, text[start:end]) for start, end, _ in words]
            self._sentences.append(Sentence(tokens, "tokens"))

    def document(self, lang: str) -> Document:
        """Without trees: both forms get the parser's, or gold ones would favour the original."""
        return Document(id="", text="".join(self._parts), lang=lang, sentences=self._sentences)

    def origins(self, fragments: Fragments) -> list[int]:
        return [
            origin
            for start, end in fragments
            for origin in self._origins[bisect_right(self._ends, start) : bisect_left(self._starts, end)]
            if origin != NONE
        ]


def is_simplified(pair: Pair) -> bool:
    return pair.is_changed and pair.status != "rejected" and any(pair.tokens)


class Twins:
    def __init__(self, pairs: Sequence[Pair], *, with_context: bool) -> None:
        """Without context the forms hold only the sentences that change."""
        self.tokens = [token for pair in pairs for sentence in pair.tokens for token in sentence]
        self.original, self.simplified, self.source = Form(), Form(), Form()
        """`source` is the document as it stands in the project."""
        self.changed: dict[int, Pair] = {}
        """By word."""
        self._ranks: list[tuple[bool, int]] = []
        words = [(token.start, token.end, number) for number, token in enumerate(self.tokens)]
        self.source.add("", "", words, are_tokens=False)
        passage = -1
        for pair in pairs:
            first, is_changed = len(self._ranks), is_simplified(pair)
            self._ranks += _ranks(pair)
            if is_changed:
                self.changed |= dict.fromkeys(range(first, len(self._ranks)), pair)
            if is_changed or with_context:
                self._add(pair, first, " " if pair.index == passage else "\n\n", is_changed)
                passage = pair.index
        self.kept = self.simplified.homes.keys() - {NONE}

    def _add(self, pair: Pair, first: int, gap: str, is_changed: bool) -> None:
        for tokens in filter(None, pair.tokens):
            at = tokens[0].start
            words = [(each.start - at, each.end - at, number) for number, each in enumerate(tokens, first)]
            for form in (self.original,) if is_changed else (self.original, self.simplified):
                form.add(gap, pair.sheet.text[at : tokens[-1].end], words, are_tokens=True)
            first += len(tokens)
        for output in pair.shown.outputs if is_changed else ():
            words = [
                (
                    word.start,
                    word.end,
                    min(self.source.origins((word.origin,) if word.origin else ()), default=NONE),
                )
                for word in output.words
            ]
            # Words that were traced by their spelling have no class, and are not cut as the parser would.
            self.simplified.add(gap, output.text, words, are_tokens=all(word.upos for word in output.words))
            gap = " "

    def _head(self, form: Form, item: Item) -> int:
        return min(form.origins(item.fragments), key=self._ranks.__getitem__, default=NONE)

    def claims(self, form: Form, items: Sequence[Item], layer: Layer) -> dict[Claim, Item]:
        standing = [each for each in with_status(items, "accepted", "suggested") if not is_link(each)]
        found = self._links(form, standing) if layer.shape == "chain" else self._labels(form, standing, layer)
        return dict(found)

    def _labels(self, form: Form, items: Sequence[Item], layer: Layer) -> Iterator[tuple[Claim, Item]]:
        heads = {item.id: self._head(form, item) for item in items}
        for item in items:
            if item.parent and heads[item.parent] == NONE:
                continue
            is_predicate = layer.shape == "predicate" and not item.parent
            label = " ".join(
                filter(None, (layer.scored_as(item.label), "" if item.parent else polarity(item)))
            )
            kind = "predicate" if is_predicate else item.label or layer.noun
            yield Claim(heads.get(item.parent, NONE), heads[item.id], kind, label or layer.noun), item

    def _links(self, form: Form, items: Sequence[Item]) -> Iterator[tuple[Claim, Item]]:
        """Each mention with the one before it in its chain, among the words that both forms have."""
        chains: dict[str, dict[int, Item]] = {}
        for item in items:
            if item.parent and (head := self._head(form, item)) in self.kept:
                chains.setdefault(item.parent, {})[head] = item
        for mentions in chains.values():
            for before, head in pairwise(sorted(mentions)):
                token = self.tokens[before]
                yield Claim(NONE, head, "mention", f"after “{token.form}” at {token.start}"), mentions[head]

    def place(self, form: Form, item: Item, parent: Item | None) -> Place:
        """Where it lies in the project's text."""

        def fragments(of: Item | None) -> Fragments:
            runs: list[tuple[int, int]] = []
            for number in sorted(set(form.origins(of.fragments if of else ()))):
                runs.append((runs.pop()[0] if runs and runs[-1][1] == number - 1 else number, number))
            return tuple((self.tokens[first].start, self.tokens[last].end) for first, last in runs)

        return fragments(parent), fragments(item)


def _ranks(pair: Pair) -> Iterator[tuple[bool, int]]:
    """The head of a stretch is its word nearest the root, punctuation aside."""
    for sentence in pair.parses:
        tree = Tree(sentence.tokens)
        for index, token in enumerate(sentence.tokens):
            if pair.span[0] <= token.start < pair.span[1]:
                yield token.upos == "PUNCT", len(tree.ancestors(index))
