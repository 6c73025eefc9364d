"""What is in focus in the text, and how that is found again when the items change."""

from typing import NamedTuple

from annotator.core.items import Item, Place, places, proposed_label
from annotator.core.opinions import is_implicit
from annotator.core.schema import Layer
from annotator.core.spans import Fragments
from annotator.store.sheet import Sheet


class Focus(NamedTuple):
    fragments: Fragments = ()
    """Those of the item, or the words that are selected."""
    item: Item | None = None
    predicate: Item | None = None
    """The one whose arguments are shown; the item itself if that is a predicate.

    On a layer of opinions it is the target, and its arguments are the expressions about it.
    """
    implies: bool = False
    """Whether the sentence is selected to become an implicit target, beside any that it has."""
    relates: bool = False
    """Whether the span in this place is being aimed at, for a relation from `predicate`."""
    is_whole: bool = False
    """Whether it is the document that gets a label."""

    @property
    def has_edges(self) -> bool:
        """An implicit target is as long as its sentence, and a relation has no words of its own."""
        is_fixed = self.item and (is_implicit(self.item) or self.item.target)
        return not (self.implies or self.relates or self.is_whole or is_fixed)

    @property
    def parent(self) -> Item | None:
        """The predicate of which the item, or the selection, is an argument."""
        return None if self.item and not self.item.parent else self.predicate

    @property
    def place(self) -> Place:
        return self.parent.fragments if self.parent else (), self.fragments

    @property
    def position(self) -> int:
        return self.predicate.start if self.predicate else self.fragments[0][0] if self.fragments else 0


def resolved(focus: Focus, sheet: Sheet, layer: Layer, latest: str) -> Focus:
    """The same focus among the items as they now are: suggestions change ids when decided or remade.

    `latest` is the id of the item that was last decided.
    """
    if layer.shape == "document":
        standing = sorted(
            sheet.items(layer.name, 0),
            key=lambda item: (item.status == "rejected", item.status != "accepted"),
        )
        return Focus(((0, len(sheet.text)),), next(iter(standing), None), is_whole=True)
    if not focus.fragments or focus.is_whole:
        return Focus()
    if focus.implies:
        return focus
    by_place = places(sheet.items(layer.name, sheet.passage_at(focus.position)))
    holders = {other.parent for at, other in by_place if at == focus.place}

    def find(item: Item | None, place: Place, parent: Item | None = None) -> Item | None:
        def likeness(other: Item) -> tuple[bool, ...]:
            if item and item.id:
                return other.id == item.id, proposed_label(other) == proposed_label(item)
            # Of a target's categories, the one that an undo has just changed or reopened.
            is_standing, is_open = other.status != "rejected", other.status == "suggested"
            return other.id in holders, is_standing, other.id == latest, is_open

        same = (other for at, other in by_place if at == place and (not parent or other.parent == parent.id))
        return max(same, key=likeness, default=None)

    parent = focus.parent and find(focus.parent, ((), focus.parent.fragments))
    if focus.relates and parent:
        return focus._replace(predicate=parent)
    item = find(focus.item, (parent.fragments if parent else (), focus.fragments), parent)
    if layer.shape == "link" and parent and not item:  # The relation is gone, and its source remains.
        return Focus(parent.fragments, parent, parent)
    leads = layer.has_parts or layer.shape == "link"
    return Focus(focus.fragments, item, parent or (item if leads else None))
