"""The layer in use and the focus on it, with every way of moving that. No widgets."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QObject, Signal

from annotator.core.items import Item, Place, Suggestion, places, proposed_label
from annotator.core.opinions import is_implicit, merged, polarity
from annotator.core.schema import Layer, builtin_layers
from annotator.core.spans import Fragments, Span, covers, gaps, intersection
from annotator.gui.annotate.focus import Focus, resolved
from annotator.gui.annotate.stepping import following_document, following_item, order_of
from annotator.gui.session import Session
from annotator.store.draft import open_items
from annotator.store.sheet import Sheet


class Cursor(QObject):
    leaving = Signal()
    changed = Signal()
    moved = Signal()
    """The keyboard moved the focus, which must now be scrolled into view."""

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
        session.singled_out.connect(self.focus_category)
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
        return resolved(focus, self.sheet, self.layer, self._latest) if self.session.sheet else Focus()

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
        if self.session.sheet and (self.layer.is_whole or self.has_relations):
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

    def focus_category(self, labels: Collection[str | None]) -> None:
        """Several targets can share the place in focus, so a list must say which of them it led to."""
        focus = self.focus
        if self.has_opinions and focus.item and not focus.parent:
            there = [
                each
                for at, each in places(self.items_at(focus.position))
                if at == focus.place and each.status != "rejected"
            ]
            found = [each for each in there if each.label in labels] or [
                each
                for each in there
                if (name := polarity(each)) and (name in labels or merged(name) in labels)
            ]
            if found and focus.item not in found:
                self.focus_item(found[0])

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
