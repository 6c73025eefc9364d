"""Several people's versions of one layer of a document, lined up case by case.

People are numbers: their places in the list of versions. The shape of a layer is read from its items.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from annotator.core.items import Item, Place
from annotator.core.spans import Fragments, Span, covers, intersection
from annotator.store.versions import Version

Kind = Literal["whole", "part", "mention", "link"]
"""A span, predicate or target; an argument or expression of one; a mention of a chain; a link."""
People = tuple[int, ...]
_Key = tuple[int, Place, Kind, Fragments, str]


class Stretch(NamedTuple):
    span: Span
    reviewers: People


class Case(Struct, gc=False):
    """A place that somebody marked. Where a person has several items in it, there is a case for each."""

    kind: Kind
    place: Place
    """Of a link, that of the item from which it starts."""
    target: Fragments
    """Where a link ends."""
    anchor: int
    """The position that decides who reviewed it: its own start, or that of what it is a part of."""
    reviewers: People
    items: list[Item | None]
    """By person. None for those who did not review it, too."""
    markers: People
    """Those with any item in this place, in this case or a neighbouring one."""
    is_first: bool
    """Among the cases of its place."""


def stretches(versions: Sequence[Version]) -> list[Stretch]:
    """The reviewed text, cut wherever the people who reviewed it change."""
    if versions and all(version.reviewed == versions[0].reviewed for version in versions):
        return [Stretch(span, tuple(range(len(versions)))) for span in versions[0].reviewed]
    edges = sorted({edge for version in versions for span in version.reviewed for edge in span})
    found = []
    for span in pairwise(edges):
        people = tuple(person for person, version in enumerate(versions) if covers(version.reviewed, span))
        if people:
            found.append(Stretch(span, people))
    return found


def align(versions: Sequence[Version], fewest: int = 2) -> list[Case]:
    """The cases in text that at least `fewest` people reviewed, in reading order, each before its parts.

    Items meet if their fragments are the same, and those of their parents. A chain is no case.
    """
    shared = [stretch for stretch in stretches(versions) if len(stretch.reviewers) >= fewest]
    starts = [stretch.span[0] for stretch in shared]
    held: dict[_Key, list[tuple[int, Item]]] = {}
    for person, version in enumerate(versions):
        for key, item in _keyed(version.items):
            held.setdefault(key, []).append((person, item))
    cases = []
    nobody: list[Item | None] = [None] * len(versions)
    for key in sorted(held):
        anchor, place, kind, target, _ = key
        index = bisect_right(starts, anchor) - 1
        if index < 0 or anchor >= shared[index].span[1]:
            continue
        reviewers, items, markers, is_crowded = shared[index].reviewers, nobody.copy(), [], False
        for person, item in held[key]:
            if items[person] is not None:
                is_crowded = True
            elif person in reviewers:
                items[person] = item
                markers.append(person)
        if is_crowded:
            slots = _deal([each for each in held[key] if each[0] in reviewers])
            for number, slot in enumerate(slots):
                items = [slot.get(person) for person in range(len(versions))]
                cases.append(Case(kind, place, target, anchor, reviewers, items, tuple(markers), not number))
        elif markers:
            cases.append(Case(kind, place, target, anchor, reviewers, items, tuple(markers), True))
    return cases


def _keyed(items: list[Item]) -> Iterator[tuple[_Key, Item]]:
    holders = {item.parent for item in items}
    by_id = {item.id: item for item in items} if any(item.parent or item.target for item in items) else {}
    for item in items:
        own, parent = item.fragments, by_id.get(item.parent)
        above = parent.fragments if parent else ()
        if (item.parent and parent is None) or (not own and item.id in holders):
            continue
        anchor = above[0][0] if above else own[0][0] if own else 0
        if not item.target:
            yield (anchor, (above, own), "part" if above else "mention" if parent else "whole", (), ""), item
        elif end := by_id.get(item.target):
            yield (anchor, (above, own) if own else ((), above), "link", end.fragments, ""), item
        elif not parent:  # A judgement of a pair, which names the other document.
            yield (anchor, ((), own), "whole", (), item.target), item


def _deal(held: list[tuple[int, Item]]) -> list[dict[int, Item]]:
    """Equal items meet first, then those with the same label, then the rest. A repeat counts once."""
    equal: dict[tuple[str, str], dict[int, Item]] = {}
    for person, item in held:
        # Of the values, only a polarity makes two items of one label different claims.
        equal.setdefault((item.label, str(item.values.get("polarity", ""))), {}).setdefault(person, item)
    slots = [(key[0], equal[key]) for key in sorted(equal, key=lambda key: (-len(equal[key]), key))]
    for is_strict in (True, False):
        waiting, slots = slots, []
        for label, group in waiting:
            for other, slot in slots:
                if (other == label or not is_strict) and slot.keys().isdisjoint(group):
                    slot.update(group)
                    break
            else:
                slots.append((label, group))
    return [slot for _, slot in slots]


def near_misses(cases: Iterable[Case], first: int, second: int) -> list[tuple[Case, Case]]:
    """Places that only the first marked, each with an overlapping one that only the second did.

    No place is used twice, and those that overlap most pair up first.
    """
    siblings: dict[tuple[object, ...], list[Case]] = {}
    for case in cases:
        is_lone = (first in case.markers) != (second in case.markers)
        if is_lone and case.is_first and case.place[1] and {first, second} <= {*case.reviewers}:
            # An implicit target spans its sentence, and is no longer version of the words in it.
            is_implicit = any(item and item.values.get("implicit") for item in case.items)
            siblings.setdefault((case.kind, case.place[0], case.target, is_implicit), []).append(case)
    candidates = []
    for lone in siblings.values():
        reaching: list[Case] = []
        for case in sorted(lone, key=lambda case: case.place[1]):
            reaching = [other for other in reaching if other.place[1][-1][1] > case.place[1][0][0]]
            for other in reaching:
                if (first in case.markers) != (first in other.markers) and (share := _overlap(case, other)):
                    candidates.append((share, (case, other) if first in case.markers else (other, case)))
            reaching.append(case)
    taken: set[int] = set()
    pairs = []
    for _, pair in sorted(candidates, key=lambda candidate: -candidate[0]):
        if taken.isdisjoint(map(id, pair)):
            taken.update(map(id, pair))
            pairs.append(pair)
    return pairs


def _overlap(one: Case, other: Case) -> float:
    both = sum(end - start for start, end in intersection(one.place[1], other.place[1]))
    return both and both / sum(end - start for start, end in one.place[1] + other.place[1])


class Trail(dict[tuple[int, str], Fragments]):
    """Follows some people's chains through the mentions, which it must be given in order."""

    def step(self, case: Case, items: Sequence[Item | None]) -> list[Fragments | None]:
        """For each one's item, the previous mention in its chain that all of them marked.

        That is () at the start of a chain, and None for someone who lacks the mention. So a mention that
        one person overlooked is one disagreement, and what chains are called does not matter.
        """
        previous: list[Fragments | None] = []
        is_shared = case.is_first and all(items)
        for seat, item in enumerate(items):
            if item:
                previous.append(self.get(chain := (seat, item.parent), ()))
                if is_shared:
                    self[chain] = item.fragments
            else:
                previous.append(None)
        return previous


def antecedents(cases: Iterable[Case], people: People) -> dict[Fragments, list[Fragments | None]]:
    trail = Trail()
    return {
        case.place[1]: trail.step(case, [case.items[person] for person in people])
        for case in cases
        if case.kind == "mention" and case.is_first
    }
