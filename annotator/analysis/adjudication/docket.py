"""The points of one stretch of a document, with what the gold already says of each."""

from bisect import bisect_left

from msgspec.structs import replace

from annotator.analysis.adjudication.points import Option, Point, claim, find_points
from annotator.analysis.alignment import stretches
from annotator.core.items import Item
from annotator.core.people import GOLD
from annotator.core.spans import Span, bridged, covers, gaps, intersection, touch, union
from annotator.store.project import EVERYWHERE, Entry, Project
from annotator.store.rewrites import DECISIONS, listed
from annotator.store.sheet import Sheet
from annotator.store.versions import Version, standing


class Hearing:
    """One layer of one document. It is aligned a passage at a time, unless its items reach further."""

    def __init__(self, project: Project, entry: Entry, layer: str) -> None:
        self.sheet, self.layer = Sheet(project, entry, GOLD), layer
        names = (name for worked_on, name in project.contributions(entry.uid) if worked_on == layer)
        is_mended = project.editions.of(entry.uid) is not None
        reviewed = {
            name: bridged(
                (
                    project.reviews(entry.uid, layer, name).values()
                    if is_mended
                    else project.reviewed(entry.uid, layer, name)
                ),
                self.sheet.text,
            )
            for name in sorted(names, key=str.casefold)
            if name != GOLD
        }
        self.people = [name for name in reviewed if reviewed[name]]
        self.reviewed = [reviewed[name] for name in self.people]
        cut = stretches([Version([], spans) for spans in self.reviewed])
        self.shared = union(each.span for each in cut if len(each.reviewers) > 1)
        self.is_of_wordings = layer == DECISIONS
        self._is_whole = self.sheet.shape(layer) in ("", "chain", "link", "document")
        self._dockets: dict[int, Docket] = {}

    def __len__(self) -> int:
        return 1 if self._is_whole else len(self.sheet.passages)

    def index_at(self, position: int) -> int:
        return 0 if self._is_whole else self.sheet.passage_at(position)

    def docket(self, index: int) -> "Docket":
        if index not in self._dockets:
            self._dockets[index] = Docket(self, EVERYWHERE if self._is_whole else self.sheet.reach(index))
        return self._dockets[index]

    def release(self, index: int) -> None:
        self._dockets.pop(index, None)

    def is_finished(self) -> bool:
        """Whether the gold covers all the text that several people reviewed."""
        gold, text = self.sheet.reviewed(self.layer), self.sheet.text
        return not any(
            text[start:end].strip()
            for span in self.shared
            for start, end in gaps(span, intersection(gold, [span]))
        )

    def reread_gold(self, index: int) -> None:
        self.sheet.forget()
        if index in self._dockets:
            self._dockets[index].read_gold()


class Docket:
    def __init__(self, hearing: Hearing, reach: Span) -> None:
        self.sheet, self.layer, self._reach = hearing.sheet, hearing.layer, reach
        self.shared = intersection(hearing.shared, [reach])
        versions = [
            Version(self._changes(name) if hearing.is_of_wordings else standing(self._read(name)), reviewed)
            if (reviewed := intersection(spans, [reach]))
            else Version([], [])
            for name, spans in zip(hearing.people, hearing.reviewed, strict=True)
            if self.shared
        ]
        self.points = find_points(versions)
        self.chains = {item.id: item for each in versions for item in each.items if not item.fragments}
        self.positions = [point.position for point in self.points]
        self.gold: dict[str, Item] = {}
        self._firsts: dict[tuple[int, str], Point] = {}
        for point in reversed(self.points):
            if point.kind == "mention":
                self._firsts |= {(person, item.parent): point for person, item in point.items.items()}
        self.read_gold()

    def _read(self, name: str) -> list[Item]:
        return self.sheet.project.items(self.sheet.entry.uid, self.layer, name, self._reach)

    def _changes(self, name: str) -> list[Item]:
        """To accept a sentence as it is says the same as to reject a wording. Errors stay the person's."""
        return [
            replace(item, values={key: value for key, value in item.values.items() if key != "errors"})
            for item in standing(self._read(name))
            if " ".join(listed(item, "sentences")).split() not in ([], item.quote(self.sheet.text).split())
        ]

    def within(self, span: Span) -> list[Point]:
        return self.points[bisect_left(self.positions, span[0]) : bisect_left(self.positions, span[1])]

    def first_mention(self, point: Point, person: int | None) -> Point:
        """Of the chain in which a person, or with None the gold, has this mention."""
        if person is not None:
            return self._firsts[person, point.items[person].parent]
        if not point.gold:
            return self.first_mention(point, point.options[0].people[0])
        chain = point.gold.parent
        return next(
            (
                each
                for each in self.points
                if each.gold and each.gold.parent == chain and each.gold.status != "rejected"
            ),
            point,
        )

    def points_before(self, point: Point) -> int:
        return bisect_left(self.positions, point.position)

    def read_gold(self) -> None:
        """By place and not by id, since the gold can be edited, imported and merged like anyone's work."""
        self.gold = {item.id: item for item in self._read(GOLD)} if self.points else {}
        for point in self.points:
            point.gold = None
        free: dict[tuple[str, str], dict[object, list[Item]]] = {}
        for item in self.gold.values():
            parent = self.gold.get(item.parent)
            above = item.parent if parent and parent.fragments else ""
            free.setdefault((above, item.target if above else ""), {}).setdefault(item.fragments, []).append(
                item
            )
        waiting = self.points if free else []
        while waiting:  # Wholes, then their parts, then what hangs from those.
            ready = [point for point in waiting if all(need.gold for need in needs(point, point.options[0]))]
            pools = [(point, pool) for point in ready if (pool := free.get(_holders(point)))]
            for likeness in ("claim", "place", "overlap"):
                for point, pool in pools:
                    point.gold = point.gold or _take(pool, point, likeness)
            done = set(ready)
            waiting = [point for point in waiting if point not in done] if ready else []

    def is_moot(self, point: Point) -> bool:
        """It hangs from, or leads to, something that the gold lacks for good."""
        return any(self.is_dropped(need) for need in needs(point, point.options[0]))

    def is_dropped(self, point: Point) -> bool:
        if point.gold and point.gold.status != "suggested":
            return point.gold.status == "rejected" or self.is_moot(point)
        return not self.is_open(point)

    def is_open(self, point: Point) -> bool:
        if point.gold and point.gold.status != "suggested":
            return False
        is_closed = covers(self.sheet.reviewed(self.layer), (point.position, point.position + 1))
        return not is_closed and not (point.above and self.is_moot(point))

    def is_contested(self, point: Point) -> bool:
        return not point.is_agreed and not (point.above and self.is_moot(point))

    def tally(self) -> tuple[int, int, int]:
        """The numbers of disagreements, of those that are open, and of agreed points yet to be taken."""
        contested = [point for point in self.points if self.is_contested(point)]
        agreed = sum(self.is_open(point) and self.is_takeable(point) for point in self.points)
        return len(contested), sum(map(self.is_open, contested)), agreed

    def is_takeable(self, point: Point) -> bool:
        """Agreed, as is all that it depends on, unless that is in the gold already."""
        return point.is_agreed and all(
            is_accepted(need) or self.is_takeable(need) for need in needs(point, point.options[0])
        )


def is_accepted(point: Point) -> bool:
    return bool(point.gold and point.gold.status == "accepted")


def needs(point: Point, option: Option) -> list[Point]:
    return [need for need in (point.above, option.end) if need]


def _holders(point: Point) -> tuple[str, str]:
    above, end = (need.gold.id if need and need.gold else "" for need in (point.above, point.options[0].end))
    return above, end


def _take(pool: dict[object, list[Item]], point: Point, likeness: str) -> Item | None:
    for option in point.options:
        place = option.item.fragments
        if likeness == "overlap":
            near = (items for items in pool.values() if touch(items[0].fragments, place))
            found = next(near, [])
        else:
            found = pool.get(place, [])
        for item in found:
            is_alike = likeness != "claim" or claim(item, point.kind) == claim(option.item, point.kind)
            if is_alike and (item.fragments or item.target):
                found.remove(item)
                if not found:
                    del pool[item.fragments]
                return item
    return None
