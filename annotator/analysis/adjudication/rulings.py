"""An adjudicator's decisions. Each function is one command: one transaction, one step of the gold's undo."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from annotator.analysis.adjudication.docket import Docket, Hearing, is_accepted, needs
from annotator.analysis.adjudication.points import Option, Point
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, Place, Status, new_id, now
from annotator.core.people import GOLD
from annotator.core.spans import Span, gaps, intersection, touch, union
from annotator.store.decisions import quoted
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.reviews import Reviews


def place_of(point: Point) -> Place:
    """Where to look for it, in the gold if that has it."""
    if point.kind == "link" and point.above:
        return place_of(point.above)
    own = point.gold.fragments if point.gold else point.fragments
    return place_of(point.above)[1] if point.above else (), own


class _Ruling:
    def __init__(self, docket: Docket, reviews: Reviews) -> None:
        self._docket, self._reviews, self._time = docket, reviews, now()
        self.changed: dict[str, Item] = {}

    def _write(self, item: Item) -> Item:
        self.changed[item.id] = self._docket.gold[item.id] = item
        return item

    def put(self, point: Point, option: Option, status: Status, chain: str = "") -> Item:
        """Whose it was, and on what suggestion, stays with the people's own versions."""
        item, above, end = option.item, point.above and point.above.gold, option.end and option.end.gold
        if point.kind == "mention":
            chain = chain or (point.gold.parent if point.gold else self._new_chain(option))
        point.gold = self._write(
            Item(
                id=point.gold.id if point.gold else new_id(),
                fragments=item.fragments,
                label=item.label,
                parent=above.id if above else chain,
                target=end.id if end else item.target,
                values=item.values,
                status=status,
                decided=self._time,
                note=point.gold.note if point.gold else "",
            )
        )
        return point.gold

    def _new_chain(self, option: Option) -> str:
        """With the name and type that this person gave theirs."""
        theirs = self._docket.chains[option.item.parent]
        return self._write(Item(id=new_id(), label=theirs.label, values=theirs.values, decided=self._time)).id

    def provide_for(self, point: Point, option: Option) -> None:
        """Choosing someone's argument or link is also choosing their predicate or mentions."""
        for need in needs(point, option):
            if not is_accepted(need):
                self.accept(need, _option_of(need, option.people[0]))

    def accept(self, point: Point, option: Option) -> None:
        self.provide_for(point, option)
        if point.kind == "mention":
            self._join(point, option)
        else:
            self.put(point, option, "accepted")

    def _join(self, point: Point, option: Option) -> None:
        """Mentions that follow this one go where it goes."""
        docket, anchor, seen = self._docket, option.follows, {point}
        while anchor and anchor not in seen and docket.is_dropped(anchor):
            seen.add(anchor)
            anchor = _option_of(anchor, option.people[0]).follows
        was = point.gold.parent if point.gold else ""
        mates = [other for other in docket.points if other.gold and other.gold.parent == was] if was else []
        tail = _tail(point, mates)
        if anchor and anchor not in seen:
            # An anchor that is still open is held, undecided, so that its chain can grow meanwhile.
            chain = (anchor.gold or self.put(anchor, anchor.options[0], "suggested")).parent
        else:
            chain = was if was and len(tail) == len(mates) else self._new_chain(option)
        self.put(point, option, "accepted", chain)
        for other in tail:
            if other.gold and other.gold.parent != chain:
                other.gold = self._write(replace(other.gold, parent=chain, decided=self._time))

    def clear_way(self, point: Point, near: Iterable[Point]) -> None:
        layer = self._docket.sheet.layers().get(self._docket.layer)
        for other in near if layer and layer.flat and point.gold else ():
            place = other.gold.fragments if other.gold else other.fragments
            is_choice_left = not other.gold and not all(
                touch(option.item.fragments, place_of(point)[1]) for option in other.options
            )
            if other is not point and not is_choice_left and touch(place, place_of(point)[1]):
                self.put(other, other.options[0], "rejected")

    def take_tree(self, sentence: Span, people: Sequence[int]) -> None:
        """The first one's, whole: parts of different people's trees need not make a tree."""
        if not people:
            raise AnnotatorError(
                "Everyone's tree has this part. Choose one of their trees, or edit the gold."
            )
        taken = {
            self.put(
                point, _option_of(point, people[0]), "accepted" if people[0] in point.items else "rejected"
            ).id
            for point in self._docket.within(sentence)
        }
        for item in list(self._docket.gold.values()):
            if item.id not in taken and item.status != "rejected" and sentence[0] <= item.start < sentence[1]:
                self._write(replace(item, status="rejected", decided=self._time))

    def take_agreed(self, points: Iterable[Point]) -> int:
        count = 0
        for point in points:
            if self._docket.is_open(point) and self._docket.is_takeable(point):
                self.accept(point, point.options[0])
                count += 1
        return count

    def review(self, span: Span) -> None:
        """A sentence is gold, for training and export, once nothing in it is open."""
        docket, sheet = self._docket, self._docket.sheet
        waiting: list[Span] = []
        for point in docket.within(span):
            if (not waiting or point.position >= waiting[-1][1]) and docket.is_open(point):
                waiting.append(sheet.unit_span(docket.layer, point.position))
        for start, end in intersection(docket.shared, gaps(span, union(waiting))):
            if sheet.shape(docket.layer) == "document":
                self._reviews.mark((0, len(sheet.text)))
            elif (words := sheet.text[start:end]).strip():
                self._reviews.mark((end - len(words.lstrip()), start + len(words.rstrip())))

    def changes(self) -> Iterator[Change]:
        entry = self._docket.sheet.entry
        for item in self.changed.values():
            parent = self._docket.gold.get(item.parent)
            position = parent.start if parent and parent.fragments else item.start
            # No lemma: the verb list counts people's choices, of which this is a copy.
            yield Change(item.id, "item", entry.uid, item, self._docket.layer, position, entry.revision)


def _option_of(point: Point, person: int) -> Option:
    return next((option for option in point.options if person in option.people), point.options[0])


def _tail(point: Point, mates: list[Point]) -> set[Point]:
    """A mention with those of its gold chain that are in that chain through it."""
    tail, chain = {point}, set(mates)
    for other in sorted(mates, key=lambda other: other.position < point.position):
        anchors = {option.follows for option in other.options} & chain
        if anchors and anchors <= tail:
            tail.add(other)
    return tail


def rule(docket: Docket, point: Point, option: Option | None) -> None:
    """Take an option, or with None reject all. What people agree on in that sentence comes along."""
    sheet, reviews = docket.sheet, Reviews(docket.sheet, docket.layer)
    ruling, sentence = _Ruling(docket, reviews), sheet.unit_span(docket.layer, point.position)
    near = docket.within(sentence)
    try:
        if option and docket.is_dropped(point) and any(other.above is point for other in near):
            reviews.unmark(sentence)  # Its parts have yet to be looked at.
            sheet.note_decision(docket.layer, sheet.passage_at(point.position), reviews.stretches, set())
        if sheet.shape(docket.layer) == "tree":
            ruling.take_tree(sentence, option.people if option else point.absent)
        elif option:
            ruling.accept(point, option)
            ruling.clear_way(point, near)
        else:
            for need in reversed(_ancestry(point)):
                if not need.gold:
                    ruling.put(need, need.options[0], "suggested")
            ruling.put(point, point.options[0], "rejected")
        ruling.take_agreed(near)
        ruling.review(sentence)
        what = quoted(sheet, Item(id="", fragments=place_of(point)[1]))
        command = Command(
            f"{'Adjudicate' if option else 'Reject'} {what}", sheet.entry.uid, docket.layer, place_of(point)
        )
        sheet.project.history.commit(GOLD, command, [*ruling.changes(), *reviews.changes])
    except BaseException:
        sheet.forget()
        docket.read_gold()
        raise
    sheet.note_decision(docket.layer, sheet.passage_at(point.position), reviews.stretches, set())


def _ancestry(point: Point) -> list[Point]:
    return [each for need in needs(point, point.options[0]) for each in (need, *_ancestry(need))]


def agreed_changes(hearing: Hearing) -> tuple[int, list[Change]]:
    """How many points everyone agrees on, and what puts them into the gold. This uses the hearing up."""
    reviews, count, changes = Reviews(hearing.sheet, hearing.layer), 0, list[Change]()
    for index in range(len(hearing)):
        if (docket := hearing.docket(index)).shared:
            ruling = _Ruling(docket, reviews)
            count += ruling.take_agreed(docket.points)
            ruling.review((docket.shared[0][0], docket.shared[-1][1]))
            changes += ruling.changes()
    return count, changes + reviews.changes
