"""What is in focus in the text, and the decisions that can be made on it. No widgets."""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from annotator.core.items import Item, Place, Suggestion, places, proposed_label
from annotator.core.opinions import is_implicit
from annotator.core.schema import Layer, builtin_layers
from annotator.core.spans import Fragments, Span, covers, gaps, intersection
from annotator.core.wording import counted
from annotator.gui.annotate.stepping import following_document, following_item, order_of
from annotator.gui.session import Session
from annotator.store import chain_decisions, decisions, tree_decisions
from annotator.store.draft import open_items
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


class Editor(QObject):
    leaving = Signal()
    changed = Signal()
    moved = Signal()
    """The keyboard moved the focus, which must now be scrolled into view."""
    ruled = Signal(bool)
    """A decision on what is in focus, not a note or an undo; with whether the person is done with it."""

    def __init__(self, session: Session, is_pending: Callable[[str, int], bool]) -> None:
        super().__init__(session)
        self.session, self._is_pending = session, is_pending
        self._layer = next(iter(session.definitions.values()))
        self.focus = Focus()
        self.origin = 0
        """Where stepping starts while nothing is in focus: the top of the page."""
        self._awaited: Callable[[], object] | None = None
        self._is_deciding = False
        self._latest = ""
        """The id of the item that was last decided."""
        session.sheet_changed.connect(self._start_afresh)
        session.reloaded.connect(self.refresh)
        session.passage_changed.connect(self._passage_changed)
        session.document_changed.connect(self._document_changed)

    @property
    def sheet(self) -> Sheet:
        assert self.session.sheet
        return self.session.sheet

    @property
    def layer(self) -> Layer:
        """With the project's own labels."""
        return self.session.definitions.get(self._layer.name, self._layer)

    @property
    def has_opinions(self) -> bool:
        return self.layer.shape == "opinion"

    @property
    def has_predicates(self) -> bool:
        return self.layer.shape == "predicate"

    @property
    def has_chains(self) -> bool:
        return self.layer.shape == "chain"

    @property
    def has_relations(self) -> bool:
        return self.layer.shape == "link"

    @property
    def has_verdicts(self) -> bool:
        return self.layer.shape == "document"

    @property
    def is_own(self) -> bool:
        """Whether the layer is the project's own."""
        return self.layer.name not in builtin_layers()

    @property
    def has_trees(self) -> bool:
        return self.layer.shape == "tree"

    @property
    def _decisions(self) -> ModuleType:
        if self.has_trees:
            return tree_decisions
        return chain_decisions if self.has_chains else decisions

    @property
    def sentence(self) -> Span | None:
        """On a layer of documents, the whole text."""
        return self.sheet.unit_span(self.layer.name, self.focus.position) if self.focus.fragments else None

    def items_at(self, position: int) -> list[Item]:
        return self.sheet.items(self.layer.name, self.sheet.passage_at(position))

    def is_reviewed(self, sentence: Span) -> bool:
        return covers(self.sheet.reviewed(self.layer.name), sentence)

    def set_focus(self, focus: Focus, *, reveal: bool) -> None:
        self.leaving.emit()
        self.focus, self._awaited = self._resolved(focus), None
        self.changed.emit()
        if reveal:
            self.moved.emit()

    def _resolved(self, focus: Focus) -> Focus:
        """The same focus among the items as they now are: suggestions change ids when decided or remade."""
        if self.has_verdicts and self.session.sheet:
            standing = sorted(
                self.items_at(0), key=lambda item: (item.status == "rejected", item.status != "accepted")
            )
            return Focus(((0, len(self.sheet.text)),), next(iter(standing), None), is_whole=True)
        if not focus.fragments or focus.is_whole:
            return Focus()
        if focus.implies:
            return focus
        by_place = places(self.items_at(focus.position))

        holders = {other.parent for at, other in by_place if at == focus.place}

        def find(item: Item | None, place: Place, parent: Item | None = None) -> Item | None:
            def likeness(other: Item) -> tuple[bool, ...]:
                if item and item.id:
                    return other.id == item.id, proposed_label(other) == proposed_label(item)
                # Of a target's categories, the one that an undo has just changed or reopened.
                is_standing, is_open = other.status != "rejected", other.status == "suggested"
                return other.id in holders, is_standing, other.id == self._latest, is_open

            same = (
                other for at, other in by_place if at == place and (not parent or other.parent == parent.id)
            )
            return max(same, key=likeness, default=None)

        parent = focus.parent and find(focus.parent, ((), focus.parent.fragments))
        if focus.relates and parent:
            return focus._replace(predicate=parent)
        item = find(focus.item, (parent.fragments if parent else (), focus.fragments), parent)
        if self.has_relations and parent and not item:  # The relation is gone, and its source remains.
            return Focus(parent.fragments, parent, parent)
        leads = self.layer.has_parts or self.has_relations
        return Focus(focus.fragments, item, parent or (item if leads else None))

    def opinion(self) -> Suggestion | None:
        """The present model's on the item in focus, if it has one, rather than that of an earlier model."""
        if not (item := self.focus.item):
            return None
        view = self.sheet.view(self.layer.name, self.sheet.passage_at(self.focus.position))
        return view.behind.get(item.id, item).suggestion

    def refresh(self) -> None:
        if self.session.sheet:
            self.focus = self._resolved(self.focus)
            self.changed.emit()

    def _start_afresh(self) -> None:
        self.focus, self.origin, self._awaited = self._resolved(Focus()), 0, None
        self.changed.emit()

    def _passage_changed(self, uid: str, index: int) -> None:
        if self.session.sheet and uid == self.sheet.entry.uid and not self._is_deciding:
            if index == self.sheet.passage_at(self.focus.position):
                self.refresh()
            if self._awaited:
                self._awaited()

    def _document_changed(self, uid: str) -> None:
        if self.session.sheet and (self.layer.is_whole or self.layer.shape == "link"):
            self._passage_changed(uid, self.sheet.passage_at(self.focus.position))

    def use_layer(self, layer: Layer) -> None:
        has_place = self.session.sheet and self.focus.fragments and not self.focus.is_whole
        sentence = self.sheet.sentence_span(self.focus.position) if has_place else None
        self.leaving.emit()
        self._layer = layer
        self.focus = self._resolved(Focus())
        if sentence:
            self.focus_sentence(sentence, reveal=False)
        else:
            self.changed.emit()

    def focus_item(self, item: Item, near: int | None = None, *, reveal: bool = True) -> None:
        """`near` is its predicate's position, if that may lie in another passage."""
        siblings = self.items_at(item.start if near is None else near)
        parent = next((other for other in siblings if other.id == item.parent), None)
        self.set_focus(Focus(item.fragments, item, parent), reveal=reveal)

    def focus_place(self, place: Place, *, reveal: bool = True) -> None:
        parent = Item(id="", fragments=place[0]) if place[0] else None
        self.set_focus(Focus(place[1], None, parent), reveal=reveal)

    def focus_category(self, fits: Callable[[Item], bool]) -> None:
        """Several targets can share the place in focus, so a list must say which of them it led to."""
        focus = self.focus
        if self.has_opinions and focus.item and not focus.parent:
            there = (each for at, each in places(self.items_at(focus.position)) if at == focus.place)
            if found := next((each for each in there if each.status != "rejected" and fits(each)), None):
                self.focus_item(found)

    def imply(self) -> None:
        """To a suggested implicit target, to correct it, or else to a new one; never to an accepted one."""
        if not (sentence := self.sentence):
            return
        waiting = open_items(self.items_at(sentence[0]), sentence)
        if suggested := next(filter(is_implicit, waiting), None):
            self.focus_item(suggested, reveal=False)
        else:
            self.set_focus(Focus((sentence,), implies=True), reveal=False)

    def select(self, fragments: Fragments, *, reveal: bool = True) -> None:
        """Within the sentence of the predicate in focus, words are selected as its argument."""
        predicate, sentence = None if self.has_relations else self.focus.predicate, self.sentence
        stays = predicate and sentence and fragments and sentence[0] <= fragments[0][0] < sentence[1]
        is_argument = (
            stays and predicate and fragments != predicate.fragments and predicate.status != "rejected"
        )
        argument = self._as_argument(fragments, predicate) if is_argument else ()
        self.set_focus(Focus(argument or fragments, None, predicate if argument else None), reveal=reveal)

    def _as_argument(self, fragments: Fragments, predicate: Item | None) -> Fragments:
        """An argument lies in its predicate's sentence, and does not hold the predicate."""
        if not predicate:
            return fragments
        inside = intersection(fragments, [self.sheet.sentence_span(predicate.start)])
        return tuple(
            part
            for span in inside
            for rest in gaps(span, () if self.has_opinions else predicate.fragments)
            if (part := self.sheet.snap(*rest))
        )

    def focus_sentence(self, sentence: Span, *, reveal: bool = True) -> None:
        """Its first open suggestion, else its first item, else its first word."""
        items = self.items_at(sentence[0])
        inside = open_items(items, sentence) or [
            item
            for item in items
            if not item.parent and item.status == "accepted" and sentence[0] <= item.start < sentence[1]
        ]
        if inside:
            self.focus_item(inside[0], sentence[0], reveal=reveal)
        elif word := self.sheet.snap(sentence[0], sentence[0] + 1):
            self.focus_place(((), (word,)), reveal=reveal)

    def focus_first_in_view(self, bottom: Callable[[], int]) -> None:
        """The first suggestion on the page, as soon as there is one; the page is not scrolled for it."""
        self._awaited = None
        for index in range(self.sheet.passage_at(self.origin), self.sheet.passage_at(bottom()) + 1):
            if waiting := open_items(self.sheet.items(self.layer.name, index), (self.origin, bottom())):
                self.focus_item(waiting[0], self.sheet.passages[index][0], reveal=False)
                return
            if self._is_pending(self.layer.name, index):
                self._awaited = partial(self.focus_first_in_view, bottom)
                return

    def deselect(self) -> None:
        """From an argument back to its predicate, and from there to nothing."""
        if self.focus.parent:
            self.focus_item(self.focus.parent)
        else:
            self.set_focus(Focus(), reveal=False)

    def step(self, direction: int, *, open_only: bool = True, wraps: bool = True) -> bool:
        """To the next suggestion or item. If it is still being predicted, the focus follows when it comes."""
        if self.has_verdicts:
            return self._step_document(direction, open_only=open_only, wraps=wraps)
        start = self.focus.place if self.focus.fragments else ((), ((self.origin, len(self.sheet.text) + 1),))
        is_pending = partial(self._is_pending, self.layer.name)
        target = self.focus.predicate if self.has_opinions else None
        here = order_of(start, proposed_label(target) if target else "")
        found = following_item(self.sheet, self.layer, here, direction, open_only, is_pending, wraps)
        self._awaited = None
        if isinstance(found, int):
            self._awaited = partial(self.step, direction, open_only=open_only, wraps=wraps)
        elif found:
            self.focus_item(*found)
        elif wraps and open_only and (self._go_to_unreviewed() or self._go_to_unreviewed(0)):
            self.session.said.emit("No suggestion is left, but this sentence has yet to be confirmed.")
        elif wraps:
            self.session.said.emit("This document is reviewed." if open_only else "Nothing is marked yet.")
        return found is not None

    def _step_document(self, direction: int, *, open_only: bool, wraps: bool) -> bool:
        session = self.session
        uid = following_document(self.sheet, self.layer, list(session.entries), direction, open_only, wraps)
        if uid:
            session.show(uid)
        elif wraps:
            session.said.emit(
                "Every other document is reviewed." if open_only else "There is no other document."
            )
        return bool(uid)

    def _go_to_unreviewed(self, position: int | None = None) -> bool:
        """To the first such sentence from a position on; by default, after the one in focus."""
        sheet = self.sheet
        if position is None:
            position = self.sentence[1] if self.sentence else self.origin
        for start, end in gaps((position, len(sheet.text)), sheet.reviewed(self.layer.name)):
            if word := sheet.snap(start, end):
                self.focus_sentence(sheet.sentence_span(word[0]))
                return True
        return False

    def _note_change(self) -> None:
        self._is_deciding = True
        try:
            self.session.passage_changed.emit(
                self.sheet.entry.uid, self.sheet.passage_at(self.focus.position)
            )
        finally:
            self._is_deciding = False
        self.session.decided.emit()

    def _decided(self, item: Item | None, *, advance: bool) -> None:
        self._note_change()
        self.ruled.emit(advance)
        self._follow(item, advance=advance)

    def _follow(self, item: Item | None, *, advance: bool = False) -> None:
        focus, self._latest = self.focus, item.id if item else ""
        if item and self.has_opinions and not item.parent:
            self.focus = Focus(item.fragments, item, item)
        elif item and item.fragments not in ((), focus.fragments):
            self.focus = Focus(item.fragments, item, focus.parent)
        if not (advance and self.step(1, wraps=False)):
            self.refresh()
            if advance:
                self.session.said.emit("No suggestion is left further on. Press Tab for what is unreviewed.")

    def _item_to_decide(self) -> Item | None:
        self.leaving.emit()
        self._awaited = None
        return self.focus.item

    def decide(self, make: Callable[[], Item | None]) -> None:
        """Any other decision, which returns the item to go on with."""
        self._item_to_decide()
        self._decided(make(), advance=False)

    def accept(self) -> None:
        if item := self._item_to_decide():
            self._decided(
                self._decisions.accept(self.sheet, self.layer, item, self.focus.parent),
                advance=item.status != "rejected",
            )
        elif self.focus.fragments:
            self.session.said.emit(
                f"Choose a label for the {'document' if self.has_verdicts else 'selected words'}."
            )

    def reject(self) -> None:
        if (item := self._item_to_decide()) and item.status != "rejected":
            self._decided(
                self._decisions.reject(self.sheet, self.layer, item, self.focus.parent),
                advance=item.status == "suggested" and not (self.has_verdicts or self.has_trees),
            )
        elif self.focus.fragments:  # It stays unmarked, which is an answer to a doubt.
            self.ruled.emit(False)

    def give_label(self, label: str, lemma: str | None = None) -> None:
        """Relabel the item, or make one of the selection. A `lemma` goes with a new predicate."""
        if self.focus.item:
            self.change(label=label)
        else:
            self.add(label, self.focus.parent, **({"lemma": lemma} if lemma else {}))

    def change(self, *, advances: bool = True, **changes: Any) -> None:
        if item := self._item_to_decide():
            decided = self._decisions.accept(self.sheet, self.layer, item, self.focus.parent, **changes)
            self._decided(decided, advance=advances and item.status == "suggested" and not self.has_trees)

    def add(self, label: str, parent: Item | None, **values: Any) -> None:
        self._item_to_decide()
        if self.focus.fragments:
            added = self._decisions.add(self.sheet, self.layer, self.focus.fragments, label, parent, **values)
            self._decided(added, advance=False)
            if self.has_predicates and not added.parent:
                self.session.outdated.emit()

    def reshape(self, fragments: Fragments) -> None:
        """Move the boundaries of the item or the selection."""
        fragments = self._as_argument(fragments, self.focus.parent)
        if fragments in ((), self.focus.fragments) or not self.focus.has_edges:
            return
        if (item := self._item_to_decide()) and item.status != "rejected":
            self._decided(
                self._decisions.accept(self.sheet, self.layer, item, self.focus.parent, fragments=fragments),
                advance=False,
            )
        else:
            self.set_focus(Focus(fragments, None, self.focus.parent), reveal=False)

    def annotate(self, *, unsure: bool | None = None, note: str | None = None) -> None:
        if item := self.focus.item:
            unsure, note = item.unsure if unsure is None else unsure, item.note if note is None else note
            if (unsure, note) != (item.unsure, item.note):
                changed = self._decisions.annotate(
                    self.sheet, self.layer, item, self.focus.parent, unsure=unsure, note=note
                )
                self._note_change()
                self._follow(changed)

    def toggle_unsure(self) -> None:
        if item := self._item_to_decide():
            self.annotate(unsure=not item.unsure)

    def step_sentence(self, direction: int) -> bool:
        sentence = self.sentence
        if self.has_verdicts:
            return self.step(direction, open_only=False, wraps=False)
        if sentence is None:
            self.focus_sentence(self.sheet.sentence_span(self.origin))
            return True
        index = self.sheet.passage_at(sentence[0])
        nearby = [
            span
            for passage in range(max(0, index - 1), min(index + 2, len(self.sheet.passages)))
            for span in [each.span for each in self.sheet.sentences(passage) or ()]
            or [self.sheet.passages[passage]]
        ]
        if is_there := 0 <= (wanted := nearby.index(sentence) + direction) < len(nearby):
            self.focus_sentence(nearby[wanted])
        return is_there

    def confirm_sentence(self) -> None:
        self._item_to_decide()
        if (sentence := self.sentence) is None:
            self.step_sentence(1)
        elif self._is_pending(self.layer.name, self.sheet.passage_at(sentence[0])):
            self.session.said.emit("This sentence's suggestions are still on their way.")
        else:
            self._decisions.confirm(self.sheet, self.layer, sentence)
            self._note_change()
            self.ruled.emit(True)
            self.refresh()
            if self.has_verdicts:
                self.step(1)
            elif not self._go_to_unreviewed():
                self.session.said.emit("All is reviewed from here to the end of the document.")

    def reopen_sentence(self) -> None:
        self._item_to_decide()
        if sentence := self.sentence:
            self._decisions.reopen(self.sheet, self.layer, sentence)
            self._note_change()
            self.refresh()

    def accept_above(self, threshold: float) -> None:
        self._item_to_decide()
        count = self._decisions.accept_above(self.sheet, self.layer, threshold)
        self.session.reload()
        self.session.said.emit(
            f"Accepted {counted(count, 'suggestion')}. Their sentences count as reviewed once confirmed."
        )
