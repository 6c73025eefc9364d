"""Decisions on a layer of trees. Each stores a sentence's whole tree, so that its spans never cross."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from annotator.core import tree_edits
from annotator.core.discourse import SINGLE, Node, tree_of
from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, new_id
from annotator.core.schema import Layer
from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments, Span
from annotator.core.wording import quoted
from annotator.store.decisions import accept_above, annotate, reopen
from annotator.store.draft import Draft
from annotator.store.sheet import Sheet

__all__ = ["accept", "accept_above", "add", "annotate", "confirm", "reject", "reopen"]


def items_in(sheet: Sheet, layer: str, sentence: Sentence) -> list[Item]:
    shown = sheet.items(layer, sheet.passage_at(sentence.start))
    return [item for item in shown if sentence.start <= item.start < sentence.end]


class Pruning:
    """One sentence's tree, and the one command that changes it."""

    def __init__(self, sheet: Sheet, layer: Layer, position: int) -> None:
        if not (sentence := sheet.sentence_at(position)):
            raise AnnotatorError("This sentence is still being parsed. Try again in a moment.")
        self._sheet, self._layer, self._items = sheet, layer, items_in(sheet, layer.name, sentence)
        self.tree = tree_of(sentence, self._items)
        self._gaps = [
            (one.end, other.start) for one, other in pairwise(sentence.tokens) if one.end <= other.start
        ]

    def gap_before(self, start: int) -> Span | None:
        return next((gap for gap in self._gaps if gap[1] == start), None)

    def gap_after(self, end: int) -> Span | None:
        return next((gap for gap in self._gaps if gap[0] == end), None)

    def node_at(self, span: Span) -> Node:
        """The smallest that holds it."""
        return tree_edits.lineage(self.tree, (max(span[0], self.tree.start), min(span[1], self.tree.end)))[-1]

    def commit(self, title: str, tree: Node, focus: Span, *, reviews: bool = False) -> Item:
        """Returns the item of the node that now holds `focus`, or else the first."""
        draft, wanted = Draft(self._sheet, self._layer, tree.start), tree.stored()
        spans = {node.span for node in wanted}
        # A person's own item goes before a suggestion in its place, and keeps its note wherever it moves.
        placed = {item.fragments: item for item in sorted(self._items, key=lambda item: not item.suggestion)}
        spare = {item.id for item in self._items if item.span not in spans}
        stored: dict[Span, Item] = {}
        for node in wanted:
            item = placed.get((node.span,)) or (node.item if node.item and node.item.id in spare else None)
            item = item or Item(id=new_id())
            spare.discard(item.id)
            stored[node.span] = draft.put(
                item, fragments=(node.span,), label=node.label, status="accepted", mended=False
            )
        kept = {item.id for item in stored.values()}
        for item in self._items:
            if item.id not in kept:
                draft.drop(item)
        if reviews or any(item.status == "suggested" for item in self._items):
            draft.reviews.mark(tree.span)
        focused = stored.get(tree_edits.lineage(tree, focus)[-1].span) or stored[wanted[0].span]
        draft.commit(title, ((), (self.node_at(focus).span,)))
        return focused

    def change(
        self, verb: str, span: Span, edit: Callable[[Node], Node], focus: Span | None = None
    ) -> Item | None:
        """None if the edit would change nothing."""
        if tree_edits.bare(changed := edit(self.tree)) == tree_edits.bare(self.tree):
            return None
        return self.commit(f"{verb} {quoted(self._sheet.text[slice(*span)])}", changed, focus or span)


def accept(sheet: Sheet, layer: Layer, item: Item, parent: Item | None = None, **changes: Any) -> Item:
    """Accept the item's whole tree; or give the item another `label`, or other `fragments`."""
    pruning = Pruning(sheet, layer, item.start)
    if "fragments" in changes:
        return _resize(pruning, item.span, changes["fragments"]) or item
    if changes.get("label", item.label) != item.label or item.status == "rejected":
        return add(sheet, layer, item.fragments, changes.get("label", item.label))
    return pruning.commit("Accept tree", pruning.tree, item.span, reviews=not changes)


def _resize(pruning: Pruning, span: Span, fragments: Fragments) -> Item | None:
    start, end = fragments[0][0], fragments[-1][1]
    if start != span[0]:
        old, new = pruning.gap_before(span[0]), pruning.gap_before(start)
    else:
        old, new = pruning.gap_after(span[1]), pruning.gap_after(end)
    if not (old and new):
        return None
    return pruning.change("Resize", span, lambda tree: tree_edits.move_boundary(tree, old, new), (start, end))


def add(sheet: Sheet, layer: Layer, fragments: Fragments, label: str, parent: Item | None = None) -> Item:
    pruning = Pruning(sheet, layer, fragments[0][0])
    tree = pruning.tree
    span = max(fragments[0][0], tree.start), min(fragments[-1][1], tree.end)
    if label == SINGLE:
        return pruning.commit("Join the sentence", Node(*tree.span, SINGLE), span)
    if span == tree.span:
        raise AnnotatorError(f"A whole sentence cannot be {label}. Select the words of one part first.")
    changed = tree_edits.enclose(tree, span, pruning.gap_before(span[0]), pruning.gap_after(span[1]), label)
    verb = "Relabel" if pruning.node_at(span).span == span else "Add"
    return pruning.commit(f"{verb} {quoted(sheet.text[slice(*span)])}", changed, span)


def reject(sheet: Sheet, layer: Layer, item: Item, parent: Item | None = None) -> Item:
    """Words cannot leave the tree: a segment joins its sister, and a larger node becomes one segment."""
    pruning = Pruning(sheet, layer, item.start)
    span = pruning.node_at(item.span).span
    if not (joined := pruning.change("Join", span, lambda tree: tree_edits.dissolve(tree, span))):
        raise AnnotatorError(
            "This sentence is one segment already. To split it, select a part and label that."
        )
    return joined


def confirm(sheet: Sheet, layer: Layer, sentence: Span) -> None:
    pruning = Pruning(sheet, layer, sentence[0])
    pruning.commit("Confirm sentence", pruning.tree, pruning.tree.stored()[0].span, reviews=True)
