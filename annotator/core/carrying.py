"""Annotations, reviewed stretches and trees, carried from one revision of a text to another."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from annotator.core.items import Item
from annotator.core.mends import Revision
from annotator.core.opinions import is_implicit
from annotator.core.recutting import only, recut, still_true
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Fragments, Span, gaps, trimmed, union
from annotator.core.words import LETTER

Key = TypeVar("Key")
UNREAD = 4
"""From this many added words on, a mend is new text, which those who reviewed the old one have not read."""
BREAK = re.compile(r"[\r\n\f\u2028\u2029]")
_TOKEN = re.compile(rf"{LETTER}+(?:[-'’.]{LETTER}+)*|\S")
_ENDS_SENTENCE = re.compile(r"[.!?…][\"'”’»)\]]*\s")


def extent(item: Item) -> Span:
    """Of all the offsets that it holds."""
    if not (item.suggestion and (proposed := item.suggestion.fragments)):
        return item.span
    if not item.fragments:  # A chain remembers where the suggested one began.
        return proposed[0][0], proposed[-1][1]
    return min(item.start, proposed[0][0]), max(item.end, proposed[-1][1])


def _shifted(item: Item, offset: int) -> Item:
    if not offset:
        return item
    if (proposal := item.suggestion) and proposal.fragments:
        proposed = tuple([(start + offset, end + offset) for start, end in proposal.fragments])
        proposal = replace(proposal, fragments=proposed)
    fragments = tuple([(start + offset, end + offset) for start, end in item.fragments])
    return replace(item, fragments=fragments, suggestion=proposal)


class Carrier:
    """Moves things through `change`, and then by a constant `offset`.

    `length` is that of the text that they come from. The one that they go to is read only where it changed.
    """

    __slots__ = ("_change", "_length", "_offset", "_text")

    def __init__(self, change: Revision, offset: int, length: int, text: Callable[[], str]) -> None:
        self._change, self._offset, self._length, self._text = change, offset, length, text

    def span(self, span: Span, *, is_sentence: bool = False) -> Span | None:
        """None if its words are gone. A sentence takes in the words that were added to it at either end."""
        change, offset, (start, end) = self._change, self._offset, span
        near = change.near(start, end)
        if near.start == near.stop:
            offset += change.growth[near.start]
            return start + offset, end + offset
        if span == (0, self._length):
            return (0, length) if (length := len(self._text())) else None
        first, last = change.start(start) + offset, change.end(end) + offset
        if start == end:
            return last, last
        if is_sentence:
            first, last = self._continued(span, first, last)
        elif not change.touches(start, end):
            return first, last
        first, last = trimmed(self._text(), (first, last))
        return (first, last) if first < last else None

    def _continued(self, span: Span, first: int, last: int) -> Span:
        for mend in self._change.mends[self._change.near(*span)]:
            if mend.old or BREAK.search(mend.new):
                continue
            if mend.start == span[0] and not _ENDS_SENTENCE.search(mend.new):
                first -= len(mend.new)
            elif mend.start == span[1] and not _ENDS_SENTENCE.search(
                self._text()[max(0, last - 3) : last] + mend.new
            ):
                last += len(mend.new)
        return first, last

    def fragments(self, fragments: Fragments, *, is_sentence: bool = False) -> Fragments:
        moved = [new for span in fragments if (new := self.span(span, is_sentence=is_sentence))]
        return tuple(union(moved) if len(moved) > 1 else moved)

    def item(self, item: Item) -> Item | None:
        """Flagged if a person decided it and its words differ; None if they are all gone."""
        if (near := self._change.near(*extent(item))).start == near.stop:
            return _shifted(item, self._offset + self._change.growth[near.start])
        is_sentence = is_implicit(item) or "sentences" in item.values
        fragments = self.fragments(item.fragments, is_sentence=is_sentence)
        if item.fragments and not fragments:
            return None
        if (proposal := item.suggestion) and proposal.fragments:
            proposed = self.fragments(proposal.fragments, is_sentence=is_sentence)
            proposal = replace(proposal, fragments=proposed or fragments)
        is_touched = item.status == "accepted" and any(
            self._change.touches(*old) or old[1] - old[0] != new[1] - new[0]
            for old, new in zip(item.fragments, (*fragments, *item.fragments), strict=False)
        )
        return replace(item, fragments=fragments, suggestion=proposal, mended=item.mended or is_touched)

    def items(self, items: Iterable[Item]) -> list[Item]:
        return whole([(item, self.item(item)) for item in items])

    def reviewed(self, stretch: Span) -> list[Span]:
        """Without what has been added unread."""
        if not (moved := self.span(stretch, is_sentence=True)):
            return []
        near = self._change.near(*stretch)
        unread = [
            (back.start + self._offset, back.end + self._offset)
            for back in self._change.back.mends[near]
            if len(back.old.split()) - len(back.new.split()) >= UNREAD
        ]
        rests = (trimmed(self._text(), rest) for rest in gaps(moved, unread)) if unread else [moved]
        return [(start, end) for start, end in rests if start < end]

    def sentence(self, sentence: Sentence) -> Sentence | None:
        """Changed words become tokens afresh."""
        change, offset = self._change, self._offset
        near = change.near(*sentence.span)
        if near.start == near.stop:
            offset += change.growth[near.start]
            moved = [
                replace(each, start=each.start + offset, end=each.end + offset) for each in sentence.tokens
            ]
            return replace(sentence, tokens=moved) if offset else sentence
        if not (span := self.span(sentence.span, is_sentence=True)):
            return None
        tokens = self._refitted(sentence.tokens, span)
        is_same = [each.form for each in tokens] == [each.form for each in sentence.tokens]
        original = sentence.original if is_same else still_true(sentence.original)
        return Sentence(tokens, sentence.source, original) if tokens else None

    def sentences(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        return list(apart(enumerate(map(self.sentence, sentences))).values())

    def _refitted(self, old: Sequence[Token], span: Span) -> list[Token]:
        change, offset, text = self._change, self._offset, self._text()
        tokens = [
            replace(each, start=change.start(each.start) + offset, end=change.end(each.end) + offset)
            for each in old
        ]
        kept = [index for index, each in enumerate(old) if not change.touches(each.start, each.end)]
        edges = [(-1, span[0], span[0]), *((at, tokens[at].start, tokens[at].end) for at in kept)]
        last, end = len(old), span[1]
        for index, before, start in reversed(
            edges
        ):  # From the back, so that earlier tokens keep their numbers.
            words = [word.span() for word in _TOKEN.finditer(text, start, end)]
            is_one = last == index + 2 and len(text[start:end].split()) == 1
            if is_one and not _TOKEN.fullmatch(old[index + 1].form):  # Such as an abbreviation.
                words = [(words[0][0], words[-1][1])]
            if words or last > index + 1:
                tokens = recut(tokens, index + 1, last, words, text)
            last, end = index, before
        return tokens


def whole(carried: Sequence[tuple[Item, Item | None]]) -> list[Item]:
    """Without those that are gone, all that hangs from or leads to them, and chains that they leave empty."""
    gone = {before.id: before.parent for before, item in carried if item is None}
    items = [item for _, item in carried if item]
    if not gone:
        return items
    while lost := {item.id: item.parent for item in items if item.parent in gone or item.target in gone}:
        items, gone = [item for item in items if item.id not in lost], gone | lost
    emptied = set(gone.values()) - {item.parent for item in items}
    return [item for item in items if item.fragments or item.id not in emptied]


def apart(sentences: Iterable[tuple[Key, Sentence | None]]) -> dict[Key, Sentence]:
    """In order, each without what an earlier one has: one mend can rewrite both sides of a break."""
    result, end = dict[Key, Sentence](), 0
    for key, sentence in sorted(
        ((key, each) for key, each in sentences if each), key=lambda pair: pair[1].span
    ):
        if sentence.start >= end:
            result[key] = sentence
        elif kept := [at for at, token in enumerate(sentence.tokens) if token.start >= end]:
            result[key] = Sentence(
                only(sentence.tokens, kept), sentence.source, still_true(sentence.original)
            )
        end = max(end, sentence.end)
    return result
