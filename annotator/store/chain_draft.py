"""Changes to a person's chains, gathered so that they commit as one command."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from annotator.core.chains import is_mention
from annotator.core.items import Item, Suggestion, new_id, now
from annotator.core.schema import Layer
from annotator.core.spans import Fragments
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.reviews import Reviews
from annotator.store.sheet import Sheet

NEW = "new"
"""In place of an entity's id: one that does not exist yet."""
_WAS_IN_ANOTHER, _WAS_NEW = "in another chain", "a new entity"
"""The suggested label of a mention that was moved. One that is where it was suggested has none."""


class ChainDraft:
    def __init__(self, sheet: Sheet, layer: Layer) -> None:
        self.sheet, self.layer, self.entities = sheet, layer, sheet.entities(layer.name)
        self.reviews = Reviews(sheet, layer.name)
        self._changed: dict[str, Item | None] = {}
        self._placed: dict[Fragments, Item | None] = {}
        """By the place where a mention was shown or suggested, and where it now is."""
        self._chains: dict[str, str] = {}
        """What has become of an entity."""
        self._loosened: set[str] = set()
        self._moved: set[str] = set()
        self._time = now()

    def write(self, item: Item) -> Item:
        self._changed[item.id] = item = replace(item, decided=self._time)
        return item

    def delete(self, item: Item) -> None:
        self._changed[item.id] = None
        if item.fragments:
            self._placed[item.fragments] = None

    def chain(self, entity: str) -> str:
        """The person's own chain for an entity, made if it was only suggested."""
        if entity not in self._chains and entity not in self.entities.own and entity not in self._changed:
            chain = Item(id=new_id(), label=self.entities.given_name(entity), suggestion=self._origin(entity))
            self._chains[entity] = self.write(chain).id
            if entity in self.entities.clusters:
                self._loosened.add(entity)
        return self._chains.get(entity, entity)

    def _origin(self, entity: str) -> Suggestion | None:
        """By which a merge knows one suggested chain that was taken up in two copies."""
        if entity not in self.entities.clusters:
            return None
        origin = Suggestion(fragments=self.entities.clusters[entity][0].fragments)
        return None if self.entities.origins[origin] else origin

    def rename(self, entity: str, name: str) -> None:
        chain = self.chain(entity)
        self.write(replace(self._changed.get(chain) or self.entities.own[chain], label=name))

    def put(self, place: Fragments, entity: str | None = None, **changes: Any) -> Item:
        """Change the mention at a place, or make one. A suggestion becomes the person's own copy."""
        earlier = self._placed.get(place) or self.entities.shown.get(place)
        item = earlier or Item(id=new_id(), fragments=place)
        if earlier and earlier.id not in self.entities.own and earlier.id not in self._changed:
            proposal = replace(earlier.suggestion or Suggestion(), ranking=(), fragments=place)
            item = replace(earlier, id=new_id(), suggestion=proposal)
        parent = self.chain(entity or self.entities.entity_of.get(place) or item.parent)
        if entity and entity != self.entities.entity_of.get(place):
            self._moved.add(item.id)
        if (item := replace(item, parent=parent, **changes)) != earlier:
            item = self._placed[place] = self._placed[item.fragments] = self.write(item)
            if item.suggestion and item.suggestion.fragments:
                self._placed[item.suggestion.fragments] = item
        return item

    def join(self, entity: str, into: str) -> None:
        chain, entities = self.chain(into), self.entities
        kept = self._changed.get(chain) or entities.own[chain]
        values = (entities.own[entity].values if entity in entities.own else {}) | kept.values
        if (joined := replace(kept, label=kept.label or entities.given_name(entity), values=values)) != kept:
            self.write(joined)
        self._chains[entity] = chain
        # All are pinned, so that the join holds however a later model groups them.
        for place in (*entities.mentions(into), *entities.mentions(entity)):
            self.put(place, chain)

    def _claim(self, place: Fragments) -> Item | None:
        own = self._placed[place] if place in self._placed else self.entities.claim(place)
        # A mention that was moved away still stands for a place only if that is where it was suggested.
        return own if own and place in (own.fragments, own.suggestion and own.suggestion.fragments) else None

    def _hold_others_in_place(self) -> None:
        """Open suggestions follow the person's mentions. Pin, still undecided, any that would stray."""
        entities = self.entities
        earlier = [entities.own.get(record) for record in self._changed]
        for cluster in self._loosened | entities.clusters_of([*earlier, *self._changed.values()]):
            while stray := next(self._strays(cluster), None):
                self.put(stray)

    def _strays(self, cluster: str) -> Iterator[Fragments]:
        for item, entity in self.entities.walk(cluster, self._claim):
            place = item.fragments
            was_open = self.entities.shown.get(place) is item and place not in self._placed
            if entity and was_open and entity != self._chains.get(was := self.entities.entity_of[place], was):
                yield place

    def _chain_at(self, place: Fragments) -> str | None:
        """Of what stands for a place, once this command is done."""
        if own := self._claim(place):
            return None if own.status == "rejected" else own.parent
        entity = self.entities.entity_of.get(place)
        return entity and self._chains.get(entity, entity)

    def _note_departures(self) -> None:
        """Agreement must know a suggestion that was taken from one that was put in another chain."""
        moved = [item for record in self._moved if (item := self._changed.get(record)) and item.suggestion]
        for cluster in self.entities.clusters_of(moved):
            before = None
            for place in (each.fragments for each in self.entities.clusters[cluster]):
                if (own := self._claim(place)) and own.id in self._moved and own.suggestion:
                    if before:
                        label = "" if own.parent == before else _WAS_IN_ANOTHER
                    else:
                        label = _WAS_NEW if self._refers_back(own) else ""
                    self.put(own.fragments, own.parent, suggestion=replace(own.suggestion, label=label))
                before = self._chain_at(place) or before

    def _refers_back(self, mention: Item) -> bool:
        joined = (entity for entity, chain in self._chains.items() if chain == mention.parent)
        mates = (place for entity in (mention.parent, *joined) for place in self.entities.mentions(entity))
        return any(
            place < mention.fragments and self._chain_at(place) == mention.parent
            for place in (*mates, *self._placed)
        )

    def review_finished_sentences(self) -> None:
        """Deciding a sentence's last suggestion is what reviews it."""
        sheet, shown = self.sheet, self.entities.shown
        was_open = [place for place in self._placed if place in shown and shown[place].status == "suggested"]
        for start, end in sorted({sheet.sentence_span(place[0][0]) for place in was_open}):
            inside = [
                item
                for item in sheet.items(self.layer.name, sheet.passage_at(start))
                if start <= item.start < end
            ]
            if all((self._placed.get(item.fragments) or item).status != "suggested" for item in inside):
                self.reviews.mark((start, end))

    def commit(self, title: str, place: Fragments) -> None:
        self._hold_others_in_place()
        self._note_departures()
        entry, layer = self.sheet.entry, self.layer.name
        changes = [
            Change(
                record,
                "item",
                entry.uid,
                item,
                layer,
                item.start if item and is_mention(item) else 0,
                entry.revision,
            )
            for record, item in self._changed.items()
        ]
        command = Command(title, entry.uid, layer, ((), place))
        self.sheet.project.history.commit(self.sheet.annotator, command, changes + self.reviews.changes)
        self.reviews.note_committed()
        self.sheet.note_chain_decision(layer, self._changed, self.reviews.stretches)
