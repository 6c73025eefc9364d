"""Changes to one passage of one layer, gathered so that they commit as one command."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from annotator.core.documents import anchors
from annotator.core.items import Item, Place, Suggestion, new_id, now, with_status
from annotator.core.schema import Layer
from annotator.core.spans import Span, touch
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.relations import as_stored
from annotator.store.reviews import Reviews
from annotator.store.sheet import Sheet
from annotator.store.targets import same_target


def open_items(items: list[Item], sentence: Span) -> list[Item]:
    """The suggestions in a sentence that wait for a decision."""
    standing = with_status(items, "suggested", "accepted")
    starts = anchors(standing)
    return [
        item
        for item in standing
        if item.status == "suggested" and sentence[0] <= starts[item.id] < sentence[1]
    ]


class Draft:
    def __init__(self, sheet: Sheet, layer: Layer, position: int) -> None:
        self.sheet, self.layer, self.position = sheet, layer, position
        self.index = sheet.passage_at(position)
        self.view = sheet.view(layer.name, self.index)
        self.shown = {item.id: item for item in self.view.items}
        self._own = {item.id: item for item in self.view.own}
        self._copies: dict[str, str] = {}
        self._changed: dict[str, Item] = {}
        self.reviews = Reviews(sheet, layer.name)

    def place(self, item: Item) -> Place:
        return self.shown[item.parent].fragments if item.parent in self.shown else (), item.fragments

    def put(self, item: Item, **changes: Any) -> Item:
        """A suggestion becomes the person's own copy, which remembers what was proposed."""
        is_relation = self.layer.is_relation(item)
        item = as_stored(item) if is_relation else item
        earlier = self._own.get(self._copies.get(item.id, item.id))
        if earlier is None and item.status == "suggested":
            proposal = replace(item.suggestion or Suggestion(), label=item.label, fragments=item.fragments)
            self._copies[item.id] = new_id()
            item = replace(item, id=self._copies[item.id], suggestion=proposal)
        if is_relation:  # To accept a relation is to accept what it relates.
            status = {"status": "accepted"} if changes.get("status", item.status) == "accepted" else {}
            source, target = (
                self.put(self.shown[end], **status).id if end in self.shown else end
                for end in (item.parent, item.target)
            )
            item = replace(item, parent=source, target=target)
        elif earlier is None and item.parent in self.shown:
            item = replace(item, parent=self.put(self.shown[item.parent]).id)
        item = replace(earlier or item, **changes)
        if item != earlier:
            item = self._own[item.id] = self._changed[item.id] = replace(item, decided=now())
        return item

    def drop(self, item: Item) -> None:
        """Remove it without a rejection, if it is the person's own."""
        if item.id in self._own:
            self._changed[item.id] = self._own.pop(item.id)

    def doubles(self, item: Item, other: Item) -> bool:
        """Whether they are in one place; a target is there once for each of its categories."""
        if self.layer.shape == "opinion" and not item.parent:
            return same_target(item, other) and item.label == other.label
        if self.layer.is_relation(item):
            return (item.parent, item.target) == (other.parent, other.target)
        return (item.parent, item.fragments) == (other.parent, other.fragments)

    def clear_way(self, item: Item) -> None:
        """Drop the person's earlier items that cannot stand beside this one."""
        rivals = {
            other.id
            for other in self._own.values()
            if other.id != item.id
            and other.parent == item.parent
            and (
                self.doubles(item, other)
                or (self.layer.flat and other.status != "rejected" and touch(other.fragments, item.fragments))
            )
        }
        if self.layer.shape == "opinion":
            self._adopt_parts(item, rivals)
        for other in list(self._own.values()):
            if rivals & {other.id, other.parent, other.target}:
                self._changed[other.id] = self._own.pop(other.id)

    def _adopt_parts(self, item: Item, rivals: set[str]) -> None:
        """When two targets become one, it has the opinions of both."""
        standing = {at for at in rivals if self._own[at].status != "rejected"}
        has = {part.fragments for part in self._own.values() if part.parent == item.id}
        for part in list(self._own.values()):
            if part.parent in standing and part.fragments not in has:
                self.put(part, parent=item.id)

    def review_if_finished(self) -> None:
        """Deciding a sentence's last suggestion is what reviews it."""
        sentence = self.sheet.unit_span(self.layer.name, self.position)
        if self.layer.shape == "document":  # To label it is to review it, and a wrong suggestion says little.
            is_labelled = any(item.status == "accepted" for item in self._own.values())
            (self.reviews.mark if is_labelled else self.reviews.unmark)(sentence)
        elif open_items(self.view.items, sentence):
            after = self.sheet.compose(self.layer.name, list(self._own.values()), self.view.suggested)
            if not open_items(after.items, sentence):
                self.reviews.mark(sentence)

    def changes(self) -> list[Change]:
        entry, starts = self.sheet.entry, anchors([*self._changed.values(), *self._own.values()])
        return self.reviews.changes + [
            Change(
                *(record, "item", entry.uid, self._own.get(record), self.layer.name),
                *(starts[record], entry.revision, item.values.get("lemma")),
            )
            for record, item in self._changed.items()
        ]

    def commit(self, title: str, place: Place, besides: Sequence[Change] = ()) -> None:
        command = Command(title, self.sheet.entry.uid, self.layer.name, place)
        self.sheet.project.history.commit(self.sheet.annotator, command, [*besides, *self.changes()])
        self.reviews.note_committed()
        lemmas = {lemma for item in self._changed.values() if (lemma := item.values.get("lemma"))}
        self.sheet.note_decision(self.layer.name, self.index, self.reviews.stretches, lemmas)
