"""One person's entities in one document: their own chains, continued by the suggested ones.

A suggested mention goes with the nearest earlier mention of its suggested chain that the person has
placed. So whatever a model proposes, what they joined stays joined and what they split stays split.
"""

from bisect import bisect_left, insort
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count

from msgspec.structs import replace

from annotator.core.chains import is_link, is_mention
from annotator.core.items import Item, Suggestion
from annotator.core.spans import Fragments, Span, covers, gaps

Claims = Callable[[Fragments], Item | None]
"""The person's own mention that stands for a suggested place."""


class Entities:
    """Kept up to date edit by edit, since a novel has too many mentions to go through for each."""

    def __init__(
        self,
        own: Iterable[Item],
        suggested: Iterable[Item],
        reviewed: list[Span],
        passage_at: Callable[[int], int],
    ) -> None:
        self._reviewed, self._passage_at = reviewed, passage_at
        self.own: dict[str, Item] = {}
        self.links: dict[str, dict[str, Item]] = {}
        """By the id of the anaphor."""
        self.origins = Counter[Suggestion | None]()
        """Of the person's own chains, the suggested ones that they were made from."""
        self.proposed: dict[Fragments, Item] = {}
        self.clusters: dict[str, list[Item]] = {}
        self._proposed_in: dict[int, list[Fragments]] = {}
        self._longest = 0
        self._given_names: dict[str, str] = {}
        self.shown: dict[Fragments, Item] = {}
        self.entity_of: dict[Fragments, str] = {}
        self.members: dict[str, set[Fragments]] = {}
        """Without rejected mentions. An entity's id is its own chain's, or else its suggested chain's."""
        self._own_at: dict[Fragments, Item] = {}
        self._moved_from: dict[Fragments, Item] = {}
        self._in_passage: dict[int, set[Fragments]] = {}
        self._ordered: dict[str, list[Fragments]] = {}
        self._ranks: dict[str, tuple[int, int, str]] = {}
        self._by_size: list[str] = []
        self._resized: set[str] = set()
        self.edition = 0
        self._colours = count()
        self._colour_of: dict[str, int] = {}
        deque(self.taking_in(own, suggested), 0)

    def taking_in(self, own: Iterable[Item], suggested: Iterable[Item]) -> Iterator[None]:
        """Fills an empty one in small steps, between which the window can draw."""
        for item in suggested:
            if is_mention(item):
                self.proposed[item.fragments] = item
                self._proposed_in.setdefault(self._passage_at(item.start), []).append(item.fragments)
                self._longest = max(self._longest, item.end - item.start)
            elif not item.parent:
                self._given_names[item.id] = item.label
            yield
        for index in sorted(self._proposed_in):
            for place in sorted(set(self._proposed_in[index])):
                self.clusters.setdefault(self.proposed[place].parent, []).append(self.proposed[place])
            yield
        for item in own:
            self._enter(item)
            yield
        for cluster in self.clusters:
            self._follow(cluster)
            yield
        for entity in self.members:
            self._rank(entity)
            yield
        self._resized.clear()
        for entity in self._by_size:  # Handed out by size, so that the main entities never share one.
            self._colour_of[entity] = next(self._colours)
            yield

    def claim(self, place: Fragments) -> Item | None:
        return self._own_at.get(place) or self._moved_from.get(place)

    def walk(self, cluster: str, claim: Claims) -> Iterator[tuple[Item, str | None]]:
        """Each suggested mention of a chain with the entity that it falls to; None if it is not open."""
        pairs = [(item, claim(item.fragments)) for item in self.clusters[cluster]]
        entity = next((own.parent for _, own in pairs if own and own.status != "rejected"), cluster)
        for item, own in pairs:
            if own and own.status != "rejected":
                entity = own.parent
            is_closed = (
                own or (item.suggestion and item.suggestion.prompted) or covers(self._reviewed, item.span)
            )
            yield item, None if is_closed else entity

    def _follow(self, cluster: str) -> None:
        for item, entity in self.walk(cluster, self.claim):
            if item.fragments not in self._own_at and self.entity_of.get(item.fragments) != entity:
                self._hide(item.fragments)
                if entity:
                    self._show(item, entity)

    def _show(self, item: Item, entity: str) -> None:
        place = item.fragments
        self.shown[place], self.entity_of[place] = item, entity
        self._in_passage.setdefault(self._passage_at(place[0][0]), set()).add(place)
        if item.status != "rejected":
            self.members.setdefault(entity, set()).add(place)
            self._ordered.pop(entity, None)
            self._resized.add(entity)

    def _hide(self, place: Fragments) -> None:
        if (item := self.shown.pop(place, None)) is None:
            return
        entity = self.entity_of.pop(place)
        self._in_passage[self._passage_at(place[0][0])].remove(place)
        if item.status != "rejected":
            self.members[entity].remove(place)
            self._ordered.pop(entity, None)
            self._resized.add(entity)
            if not self.members[entity]:
                del self.members[entity]

    def _enter(self, item: Item) -> None:
        self.own[item.id] = item
        if not item.parent:
            self.origins[item.suggestion] += 1
        if is_link(item):
            self.links.setdefault(item.parent, {})[item.id] = item
        elif is_mention(item):
            self._hide(item.fragments)
            self._own_at[item.fragments] = item
            if item.suggestion and item.suggestion.fragments:
                self._moved_from[item.suggestion.fragments] = item
            self._show(item, item.parent)

    def _leave(self, item: Item) -> None:
        del self.own[item.id]
        if not item.parent:
            self.origins[item.suggestion] -= 1
        self.links.get(item.parent, {}).pop(item.id, None)
        if self._own_at.get(item.fragments) is item:
            del self._own_at[item.fragments]
            self._hide(item.fragments)
        if item.suggestion and self._moved_from.get(item.suggestion.fragments) is item:
            del self._moved_from[item.suggestion.fragments]

    def clusters_of(self, items: Iterable[Item | None]) -> set[str]:
        """The suggested chains in which these mentions have a say."""
        places = {
            place
            for item in items
            if item
            for place in (item.fragments, item.suggestion and item.suggestion.fragments)
        }
        return {self.proposed[place].parent for place in places if place and place in self.proposed}

    def apply(self, changed: Mapping[str, Item | None], reviewed: list[Span]) -> None:
        earlier = [self.own[record] for record in changed if record in self.own]
        touched = self.clusters_of([*earlier, *changed.values()])
        colours = {
            item.parent: self._colour_of.get(self.entity_of.get(item.fragments, ""))
            for item in changed.values()
            if item and is_mention(item)
        }
        touched |= {self.proposed[place].parent for place in self._opened_or_closed(reviewed)}
        self._reviewed = reviewed
        for item in earlier:
            self._leave(item)
        for item in filter(None, changed.values()):
            self._enter(item)
        for cluster in touched:
            self._follow(cluster)
        # A suggested entity keeps its colour when it becomes the person's own.
        gone = (each for each in self._resized if each in self._ranks and each not in self.members)
        freed = {self._colour_of.get(entity) for entity in gone}
        for entity in self._resized:
            self._rank(entity)
        for entity in [
            each for each in self._resized if each in self.members and each not in self._colour_of
        ]:
            colour = colours.get(entity)
            self._colour_of[entity] = (
                colour if colour is not None and colour in freed else next(self._colours)
            )
        self._resized.clear()
        self.edition += 1

    def _opened_or_closed(self, reviewed: list[Span]) -> Iterator[Fragments]:
        """The undecided suggestions that reach into text which was reviewed and is not, or the reverse."""
        if reviewed is self._reviewed:
            return
        old, new = set(self._reviewed), set(reviewed)
        gone, come = sorted(old - new), sorted(new - old)
        for these, those in ((gone, come), (come, gone)):
            for start, end in (part for stretch in these for part in gaps(stretch, those)):
                for index in range(self._passage_at(start - self._longest), self._passage_at(end) + 1):
                    for place in self._proposed_in.get(index, ()):
                        if place[0][0] < end and start < place[-1][1] and place not in self._own_at:
                            yield place

    def mentions(self, entity: str) -> list[Fragments]:
        """In the order of the text."""
        if entity not in self._ordered:
            self._ordered[entity] = sorted(self.members.get(entity, ()))
        return self._ordered[entity]

    def _rank(self, entity: str) -> None:
        if entity in self._ranks:
            del self._by_size[self.rank(entity)], self._ranks[entity]
        if entity in self.members:
            self._ranks[entity] = -len(self.members[entity]), self.mentions(entity)[0][0][0], entity
            insort(self._by_size, entity, key=self._ranks.__getitem__)

    def by_size(self) -> list[str]:
        return self._by_size.copy()

    def rank(self, entity: str) -> int:
        """Its place in `by_size`."""
        return bisect_left(self._by_size, self._ranks[entity], key=self._ranks.__getitem__)

    def colour(self, entity: str) -> int:
        return self._colour_of.get(entity, 0)

    def given_name(self, entity: str) -> str:
        return self.own[entity].label if entity in self.own else self._given_names.get(entity, "")

    def standing_links(self, mention: str) -> list[Item]:
        """Those that lead to a mention that is still there."""
        links = self.links.get(mention, {}).values()
        return [
            link
            for link in links
            if link.status != "rejected"
            and (target := self.own.get(link.target))
            and target.status != "rejected"
        ]

    def in_passage(self, index: int) -> list[Item]:
        """As plain spans whose label is their entity, so that they can be worked on like any others."""
        places = sorted(
            self._in_passage.get(index, ()), key=lambda place: (place[0][0], -place[-1][1], place)
        )
        return [replace(self.shown[place], parent="", label=self.entity_of[place]) for place in places]

    def as_items(self) -> list[Item]:
        """Each chain, followed by its mentions and their links."""
        by_entity: dict[str, list[Item]] = {}
        for place in sorted(self.shown):
            by_entity.setdefault(self.entity_of[place], []).append(self.shown[place])
        items = []
        for entity, mentions in by_entity.items():
            statuses = {mention.status for mention in mentions}
            chain = self.own.get(entity) or Item(id=entity, label=self.given_name(entity))
            items.append(replace(chain, status="accepted" if "accepted" in statuses else max(statuses)))
            for mention in mentions:
                items.append(replace(mention, parent=entity))
                items += self.standing_links(mention.id)
        return items
