"""What there is to decide, given several people's versions. Shapes are read from the items."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from msgspec.structs import replace

from annotator.analysis.alignment import Case, Kind, People, align, antecedents, near_misses
from annotator.core.items import Item
from annotator.core.opinions import is_implicit
from annotator.core.spans import Fragments
from annotator.store.project import EVERYWHERE
from annotator.store.versions import Version


@dataclass(eq=False, slots=True)
class Option:
    """What one or more people made of a point."""

    item: Item
    people: list[int]
    follows: "Point | None" = None
    """Of a mention, the one by which its chain is known; None if it starts one."""
    end: "Point | None" = None
    """Of a link, where it leads."""


@dataclass(eq=False, slots=True)
class Point:
    """One thing in the text, though people may differ on its edges."""

    kind: Kind
    position: int
    """Where it is decided: a part with its whole, and a link at its later end."""
    reviewers: People
    items: dict[int, Item]
    """By person."""
    options: list[Option] = field(default_factory=list)
    """The one that most people chose comes first."""
    above: "Point | None" = None
    """What it is a part of, or a link from."""
    gold: Item | None = None

    @property
    def is_agreed(self) -> bool:
        return len(self.options) == 1 and len(self.items) == len(self.reviewers)

    @property
    def fragments(self) -> Fragments:
        return self.options[0].item.fragments or (self.above.fragments if self.above else ())

    @property
    def absent(self) -> list[int]:
        return [person for person in self.reviewers if person not in self.items]


def claim(item: Item, kind: Kind) -> tuple[object, ...]:
    """What people must share to agree. Other values, such as a lemma or a head, are nobody's decision."""
    values = item.values
    decided = (values.get(key) or "" for key in ("polarity", "flags", "sentences"))
    said = (is_implicit(item), *decided) if values else ()
    return item.fragments, "" if kind == "mention" else item.label, str(said) if any(said) else ""


def find_points(versions: Sequence[Version]) -> list[Point]:
    """In text that two or more people reviewed, in the order of deciding."""
    cases = align(versions)
    parts: list[dict[str, list[Item]]] = [{} for _ in versions]
    for held, version in zip(parts, versions, strict=True):
        for item in version.items:
            if item.parent and item.fragments and not item.target:
                held.setdefault(item.parent, []).append(item)
    points = []
    for point in _points([case for case in cases if case.kind in ("whole", "mention")], None):
        points += [point, *_parts(point, parts)] if any(parts) else [point]
    owner = {(person, item.id): point for point in points for person, item in point.items.items()}
    _follow_chains([case for case in cases if case.kind == "mention"], owner)
    points += _links(versions, owner)
    for point in points:
        if len(point.options) > 1:
            point.options.sort(key=lambda option: -len(option.people))
    return sorted(points, key=lambda point: point.position)


def _points(cases: list[Case], above: Point | None) -> Iterator[Point]:
    """Cases that overlap are one point, as long as nobody marked both."""
    marked = {id(case): {at: item for at, item in enumerate(case.items) if item} for case in cases}
    lone = [case for case in cases if len(case.markers) < len(case.reviewers)]
    leader = {id(case): id(case) for case in lone}
    for first, second in combinations(range(len(cases[0].items)), 2) if len(lone) > 1 else ():
        for pair in near_misses(lone, first, second):
            ends = [id(case) for case in pair]
            while ends != (ends := [leader[end] for end in ends]):
                pass
            if marked[ends[0]].keys().isdisjoint(marked[ends[1]]):
                marked[ends[0]] |= marked.pop(ends[1])
                leader[ends[1]] = ends[0]
    for case in cases:
        if items := marked.get(id(case)):
            items = dict(sorted(items.items()))
            reviewers = tuple(sorted({*case.reviewers, *items})) if id(case) in leader else case.reviewers
            position = above.position if above else min(item.start for item in items.values())
            point = Point(case.kind, position, reviewers, items, above=above)
            if case.kind != "mention":
                _offer(point, dict.fromkeys(items, (None, None)))
            yield point


def _offer(point: Point, ties: dict[int, tuple[Point | None, Point | None]]) -> None:
    options: dict[object, Option] = {}
    for person, item in point.items.items():
        key = (claim(item, point.kind), ties[person])
        options.setdefault(key, Option(item, [], *ties[person])).people.append(person)
    point.options = list(options.values())


def _parts(whole: Point, parts: list[dict[str, list[Item]]]) -> Iterator[Point]:
    """Among those who have the whole, and as if they had all given it the same edges."""
    if not any(item.id in parts[person] for person, item in whole.items.items()):
        return
    versions = [Version([], [])] * len(parts)
    for person, item in whole.items.items():
        stand_in = replace(item, fragments=((0, 1),), parent="", target="")
        versions[person] = Version([stand_in, *parts[person].get(item.id, ())], [EVERYWHERE])
    for point in _points([case for case in align(versions, 1) if case.kind == "part"], whole):
        yield point
        yield from _parts(point, parts)


def _follow_chains(cases: list[Case], owner: dict[tuple[int, str], Point]) -> None:
    """A chain is known by the previous mention that all marked, or else by the next, or else by any."""
    earlier = {people: antecedents(cases, people) for people in {case.reviewers for case in cases}}
    at: dict[tuple[int, Fragments], Point] = {}
    first: dict[tuple[int, str], Point] = {}
    for case in cases:
        for person, item in enumerate(case.items):
            if item:
                point = at[person, item.fragments] = owner[person, item.id]
                if len(case.markers) == len(case.reviewers):
                    first.setdefault((person, item.parent), point)
    ties: dict[Point, dict[int, tuple[Point | None, Point | None]]] = {}
    latest: dict[tuple[int, str], Point] = {}
    for case in cases:
        for person, place in zip(case.reviewers, earlier[case.reviewers][case.place[1]], strict=True):
            if item := case.items[person]:
                point, chain = owner[person, item.id], (person, item.parent)
                follows = at.get((person, place)) if place else first.get(chain) or latest.get(chain)
                ties.setdefault(point, {})[person] = (None if follows is point else follows, None)
                latest[chain] = point
    for point, tied in ties.items():
        _offer(point, tied)


def _links(versions: Sequence[Version], owner: dict[tuple[int, str], Point]) -> Iterator[Point]:
    """They meet if their ends are the same points. Only those who have both ends have a say."""
    held: dict[tuple[Point, Point], list[dict[int, Item]]] = {}
    for person, version in enumerate(versions):
        for link in sorted((item for item in version.items if item.target), key=lambda item: item.label):
            source, end = owner.get((person, link.parent)), owner.get((person, link.target))
            if source and end:
                slots = held.setdefault((source, end), [])
                free = [slot for slot in slots if person not in slot]
                alike = [slot for slot in free if any(other.label == link.label for other in slot.values())]
                if not free:
                    slots.append({})
                (alike or free or slots[-1:])[0][person] = link
    for (source, end), slots in held.items():
        reviewers = tuple(person for person in source.items if person in end.items)
        for items in slots:
            point = Point("link", max(source.position, end.position), reviewers, items, above=source)
            _offer(point, dict.fromkeys(items, (None, end)))
            yield point
