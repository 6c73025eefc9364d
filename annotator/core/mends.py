"""Changes to a text, and how offsets follow them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from annotator.core.spans import Span, trimmed
from annotator.core.words import LETTER, rough_words

_WORD = re.compile(rf"{LETTER}+|\S")
_LETTERS = re.compile(f"{LETTER}+")
_MID_WORD = re.compile(LETTER * 2)


class Mend(NamedTuple):
    """At `start` in the text before it, `old` gave way to `new`."""

    start: int
    old: str
    new: str

    @property
    def end(self) -> int:
        return self.start + len(self.old)


def is_mid_word(text: str, position: int) -> bool:
    return position > 0 and bool(_MID_WORD.match(text, position - 1))


def in_whole_words(text: str, span: Span, words: str) -> Mend:
    """The same change, with the rest of any word that it starts or ends in."""
    start, end = span
    while start and _LETTERS.match(text, start - 1, start):
        start -= 1
    end = rest.end() if (rest := _LETTERS.match(text, end)) else end
    old, new = text[start:end], text[start : span[0]] + words + text[span[1] : end]
    # A word beside it that stays whole must not be mistaken for one within it.
    lead, trail = span[0] - start, end - span[1]
    if not (is_mid_word(old, lead) or is_mid_word(new, lead)):
        start, old, new = span[0], old[lead:], new[lead:]
    if not (is_mid_word(old, len(old) - trail) or is_mid_word(new, len(new) - trail)):
        old, new = old[: len(old) - trail], new[: len(new) - trail]
    return Mend(start, old, new)


def words_at(text: str, span: Span) -> Span:
    """Where a mend left no words, the nearest one stands for its place."""
    start, end = trimmed(text, span)
    if start < end:
        return start, end
    first = max(0, start - 200)
    words = rough_words(text[first : start + 200], first)
    return next((word for word in words if word[1] > start), words[-1] if words else span)


def collide(one: Mend, other: Mend) -> bool:
    """Whether they cannot both be made: they overlap, or insert in one place."""
    return (one.start < other.end and other.start < one.end) or one[:2] == other[:2]


def _shared(these: Sequence[str], those: Sequence[str]) -> int:
    unequal = (at for at, (one, other) in enumerate(zip(these, those, strict=False)) if one != other)
    return next(unequal, min(len(these), len(those)))


def differences(old: str, new: str, offset: int = 0) -> list[Mend]:
    """The fewest whole words to change, so that a span on *cat* comes to cover *cats*."""
    before, after = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    these, those = [word[0] for word in before], [word[0] for word in after]
    head = _shared(these, those)
    tail = _shared(these[head:][::-1], those[head:][::-1])
    from difflib import SequenceMatcher  # Not at the window's start.

    matcher = SequenceMatcher(None, these[head : len(these) - tail], those[head : len(those) - tail])
    pairs = [(at, at) for at in range(head)]
    for kind, first, last, start, end in matcher.get_opcodes():
        is_respaced = "".join(these[head + first : head + last]) == "".join(those[head + start : head + end])
        if kind == "equal" or (last - first == end - start and not is_respaced):
            pairs += zip(range(head + first, head + last), range(head + start, head + end), strict=True)
    pairs += [(len(these) - at, len(those) - at) for at in range(tail, 0, -1)]
    mends, here, there = [], 0, 0
    ends = (len(old), len(old)), (len(new), len(new))
    for one, other in [*((before[left].span(), after[right].span()) for left, right in pairs), ends]:
        mends.append(_tight(offset + here, old[here : one[0]], new[there : other[0]]))
        mends.append(Mend(offset + one[0], old[slice(*one)], new[slice(*other)]))
        here, there = one[1], other[1]
    return [mend for mend in mends if mend.old != mend.new]


def _tight(start: int, old: str, new: str) -> Mend:
    """Without the white space that both have around them."""
    lead = min(_shared(old, new), len(old) - len(old.lstrip()))
    old, new = old[lead:], new[lead:]
    trail = min(_shared(old[::-1], new[::-1]), len(old) - len(old.rstrip()))
    return Mend(start + lead, old[: len(old) - trail], new[: len(new) - trail])


def _inside(mend: Mend, at: int, *, is_end: bool) -> int:
    """Where a boundary within the old words comes to lie in the new ones."""
    old, new = mend.old, mend.new
    if "".join(old.split()) == "".join(new.split()):
        letters = [index for index, letter in enumerate(new) if not letter.isspace()]
        count = len("".join(old[:at].split()))
        return [0, *(index + 1 for index in letters)][count] if is_end else [*letters, len(new)][count]
    if is_mid_word(old, at) and new.endswith(old[at:]):
        return len(new) - len(old) + at
    if is_mid_word(old, at) and new.startswith(old[:at]):
        return at
    is_past = old[:at].strip() if is_end else not old[at:].strip()
    return len(new) if is_past else 0


class Revision:
    """Mends that lead from one text to another: in order, and without collisions."""

    def __init__(self, mends: Iterable[Mend] = ()) -> None:
        self.mends = tuple(mends)
        self._starts, self._ends = [mend.start for mend in self.mends], [mend.end for mend in self.mends]
        self.growth: list[int] = list(
            accumulate((len(mend.new) - len(mend.old) for mend in self.mends), initial=0)
        )
        """By how much the text has grown before each mend, and in all."""

    @cached_property
    def back(self) -> "Revision":
        return Revision(
            Mend(mend.start + grown, mend.new, mend.old)
            for mend, grown in zip(self.mends, self.growth, strict=False)
        )

    def applied(self, text: str, offset: int = 0) -> str:
        pieces, position = list[str](), 0
        for mend in self.mends:
            pieces += text[position : mend.start - offset], mend.new
            position = mend.end - offset
        return "".join([*pieces, text[position:]])

    def fits(self, text: str) -> bool:
        return self.is_orderly() and all(text.startswith(mend.old, mend.start) for mend in self.mends)

    def leads_to(self, text: str) -> bool:
        return self.is_orderly() and all(text.startswith(mend.old, mend.start) for mend in self.back.mends)

    def is_orderly(self) -> bool:
        is_sorted = self.mends == tuple(sorted(self.mends)) and min(self._starts, default=0) >= 0
        return is_sorted and not any(map(collide, self.mends, self.mends[1:]))

    def near(self, start: int, end: int) -> slice:
        """The mends in or against a stretch."""
        return slice(bisect_left(self._ends, start), bisect_right(self._starts, end))

    def touches(self, start: int, end: int) -> bool:
        """Whether the stretch itself is changed."""
        return bisect_right(self._ends, start) < bisect_left(self._starts, end)

    def start(self, position: int) -> int:
        """Where a span comes to start: after whatever was inserted there."""
        index = bisect_right(self._ends, position)
        if index < len(self.mends) and (mend := self.mends[index]).start < position:
            position = mend.start + _inside(mend, position - mend.start, is_end=False)
        return position + self.growth[index]

    def end(self, position: int) -> int:
        index = bisect_left(self._starts, position)
        if index and (mend := self.mends[index - 1]).end > position:
            return mend.start + _inside(mend, position - mend.start, is_end=True) + self.growth[index - 1]
        return position + self.growth[index]

    def around(self, start: int, end: int) -> Span:
        """Where a stretch comes to lie, together with all that was changed in or against it."""
        near = self.near(start, end)
        if near.start < near.stop:
            start, end = min(start, self._starts[near.start]), max(end, self._ends[near.stop - 1])
        return start + self.growth[near.start], end + self.growth[near.stop]

    def to(self, other: "Revision", *, by_word: bool = True) -> "Revision":
        """From the text that these mends make to the one that others make of the same original."""
        if not self.mends:
            return other
        ours, theirs = set(self.mends), set(other.mends)
        found, grown = list[Mend](), 0
        for cluster in _clusters(sorted(ours | theirs)):
            start, original = cluster[0].start, ""
            for mend in cluster:
                original += mend.old[start + len(original) - mend.start :]
            sides = (Revision(mend for mend in cluster if mend in side) for side in (ours, theirs))
            old, new = (side.applied(original, start) for side in sides)
            if not ours.issuperset(cluster) or not theirs.issuperset(cluster):
                is_plain = len(cluster) == 1 or not by_word
                found += [Mend(start + grown, old, new)] if is_plain else differences(old, new, start + grown)
            grown += len(old) - len(original)
        return Revision(found)

    def then(self, edit: Mend, original: str) -> "Revision":
        """With a further change, given in the mended text. It joins the mends that it runs into."""
        back, near = self.back.mends, self.back.near(edit.start, edit.end)
        hit = [
            at
            for at in range(near.start, near.stop)
            if collide(edit, back[at]) or not (edit.old or back[at].new)
        ]
        if not hit:
            at = bisect_right(back, edit.start, key=lambda mend: mend.end)
            return Revision(
                [*self.mends[:at], edit._replace(start=edit.start - self.growth[at]), *self.mends[at:]]
            )
        first, last = back[hit[0]], back[hit[-1]]
        start = min(edit.start, first.start) - self.growth[hit[0]]
        end = max(edit.end, last.end) - self.growth[hit[-1] + 1]
        new = first.old[: max(0, edit.start - first.start)] + edit.new + last.old[edit.end - last.start :]
        before, after, old = self.mends[: hit[0]], self.mends[hit[-1] + 1 :], original[start:end]
        finest = Revision([*before, *differences(old, new, start), *after])
        return finest if finest.is_orderly() else Revision([*before, Mend(start, old, new), *after])


def _clusters(mends: Sequence[Mend]) -> Iterator[list[Mend]]:
    """Runs of mends that collide."""
    cluster, end = list[Mend](), 0
    for mend in mends:
        if cluster and mend.start >= end and not collide(mend, cluster[-1]):
            yield cluster
            cluster = []
        cluster.append(mend)
        end = max(end, mend.end)
    if cluster:
        yield cluster


def compatible(mends: Iterable[Mend]) -> Revision:
    """Of those that collide, the first given."""
    kept: list[Mend] = []
    for mend in mends:
        at = bisect_left(kept, mend)
        if not any(collide(mend, other) for other in kept[max(0, at - 1) : at + 1]):
            kept.insert(at, mend)
    return Revision(kept)
