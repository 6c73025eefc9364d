"""A person's decisions. Each function is one command: one transaction, one step of undo.

An argument is given with its `parent`, since it is stored in its predicate's passage.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from annotator.core import wording
from annotator.core.items import Item, new_id, with_status
from annotator.core.opinions import merged, polarity
from annotator.core.schema import Layer
from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments, Span
from annotator.core.wording import counted
from annotator.store import cache
from annotator.store.draft import Draft, open_items
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.revisions import tree_id
from annotator.store.sheet import Sheet
from annotator.store.targets import same_target


def quoted(sheet: Sheet, item: Item) -> str:
    return wording.quoted(item.quote(sheet.text))


def accept(sheet: Sheet, layer: Layer, item: Item, parent: Item | None = None, **changes: Any) -> Item:
    """Accept an item, with another `label` or other `fragments` if need be."""
    draft = Draft(sheet, layer, (parent or item).start)
    decided = draft.put(item, status="accepted", mended=False, **changes)
    is_moved = decided.fragments != item.fragments and not layer.is_relation(item)
    is_target = layer.shape == "opinion" and not parent
    if is_moved and is_target:  # Its other categories go along.
        for other in draft.shown.values():
            if other.id != item.id and same_target(other, item) and other.status != "rejected":
                draft.clear_way(draft.put(other, fragments=decided.fragments))
    if is_moved or is_target or item.status == "rejected":
        draft.clear_way(decided)
    if item.status == "rejected" and layer.shape == "predicate" and not parent:
        draft.reviews.unmark(sheet.sentence_span(item.start))  # Its arguments have yet to be looked at.
    else:
        draft.review_if_finished()
    is_relabelled = (decided.label, decided.values) != (item.label, item.values)
    verb = "Resize" if is_moved else "Relabel" if is_relabelled else "Accept"
    draft.commit(f"{verb} {quoted(sheet, item)}", draft.place(item))
    return decided


def reject(sheet: Sheet, layer: Layer, item: Item, parent: Item | None = None) -> Item:
    """The rejection is kept, so that no later model brings the item back."""
    draft = Draft(sheet, layer, (parent or item).start)
    decided = draft.put(item, status="rejected")
    draft.review_if_finished()
    draft.commit(f"{'Reject' if item.suggestion else 'Delete'} {quoted(sheet, item)}", draft.place(item))
    return decided


def annotate(sheet: Sheet, layer: Layer, item: Item, parent: Item | None, *, unsure: bool, note: str) -> Item:
    """Flag an item or write a note on it, without deciding it."""
    draft = Draft(sheet, layer, (parent or item).start)
    changed = draft.put(item, unsure=unsure, note=note)
    verb = "Note on" if unsure == item.unsure else "Flag" if unsure else "Unflag"
    draft.commit(f"{verb} {quoted(sheet, item)}", draft.place(item))
    return changed


def add(
    sheet: Sheet, layer: Layer, fragments: Fragments, label: str, parent: Item | None = None, **values: Any
) -> Item:
    item = Item(
        id=new_id(), fragments=fragments, label=label, parent=parent.id if parent else "", values=values
    )
    draft = Draft(sheet, layer, (parent or item).start)
    for shown in draft.shown.values():
        if draft.doubles(item, shown):
            # The polarity that was just given goes before that of a deleted target.
            is_void = layer.shape == "opinion" and shown.status != "accepted"
            kept = shown.values | values if is_void else values | shown.values
            return accept(sheet, layer, shown, parent, label=label, values=kept)
    if layer.shape == "opinion" and parent and not polarity(parent):
        draft.put(parent, values=parent.values | {"polarity": merged(label)})
    elif layer.shape == "opinion" and not parent:
        # A further category must not hide the suggested ones beside it.
        for other in draft.shown.values():
            if same_target(other, item):
                draft.put(other)
    added = draft.put(item)
    draft.clear_way(added)
    with sheet.project.db.transaction():
        if layer.shape == "predicate" and not parent:
            # Its arguments have yet to be suggested and looked at.
            draft.reviews.unmark(sheet.sentence_span(item.start))
            cache.outdate(sheet.project, sheet.entry.uid, sheet.passages[draft.index][0])
        else:
            draft.review_if_finished()
        draft.commit(f"Add {quoted(sheet, item)}", draft.place(item))
    return added


def relate(sheet: Sheet, layer: Layer, source: Item, target: Item, label: str) -> Item:
    """Add a relation between two spans, or relabel the one that is there. Its target may lie anywhere."""
    draft = Draft(sheet, layer, source.start)
    link = Item(id=new_id(), label=label, parent=source.id, target=target.id)
    changes: list[Change] = []
    if target.id not in draft.shown:
        there = Draft(sheet, layer, target.start)
        link = replace(link, target=there.put(target, status="accepted").id)
        changes = there.changes()
    present = next((each for each in draft.shown.values() if draft.doubles(link, each)), link)
    related = draft.put(present, label=label, status="accepted")
    draft.review_if_finished()
    title = f"Relate {quoted(sheet, source)} to {quoted(sheet, target)}"
    draft.commit(title, (source.fragments, target.fragments), changes)
    return replace(related, fragments=target.fragments)


def confirm(sheet: Sheet, layer: Layer, sentence: Span) -> None:
    """Accept what is still open in a sentence, and record that it was reviewed."""
    draft = Draft(sheet, layer, sentence[0])
    waiting = open_items(draft.view.items, sentence)
    for item in waiting:
        draft.put(item, status="accepted")
    draft.reviews.mark(sentence)
    unit = "document" if layer.shape == "document" else "sentence"
    draft.commit(f"Confirm {unit}", draft.place(waiting[0]) if waiting else ((), (sentence,)))


def reopen(sheet: Sheet, layer: Layer, sentence: Span) -> None:
    """Take a sentence out of training and agreement; the decisions in it stay."""
    draft = Draft(sheet, layer, sentence[0])
    draft.reviews.unmark(sentence)
    draft.commit("Reopen document" if layer.shape == "document" else "Reopen sentence", ((), (sentence,)))


def confidence(item: Item) -> float:
    """Of an open suggestion that nobody has flagged; 0 for anything else."""
    is_open = item.status == "suggested" and not item.unsure
    return (is_open and item.suggestion and item.suggestion.confidence) or 0


def is_confident(item: Item, threshold: float) -> bool:
    return confidence(item) > threshold


def hurdles(items: Sequence[Item]) -> list[tuple[float, Item]]:
    """Each open suggestion, with the threshold under which it is accepted.

    A part's confidence takes its predicate or target for granted, so it waits until that one passes too.
    """
    standing = with_status(items, "suggested", "accepted")
    wholes = {item.id: confidence(item) for item in standing if item.fragments and item.status == "suggested"}
    return [
        (min(confidence(item), wholes.get(item.parent, 1)), item)
        for item in standing
        if item.fragments and item.status == "suggested"
    ]


def accept_above(sheet: Sheet, layer: Layer, threshold: float) -> int:
    """Accept the document's confident suggestions. Nobody read their sentences, so those stay unreviewed."""
    changes: list[Change] = []
    count = 0
    for start, _ in sheet.passages:
        draft = Draft(sheet, layer, start)
        for hurdle, item in hurdles(draft.view.items):
            if hurdle > threshold:
                draft.put(item, status="accepted")
                count += 1
        changes += draft.changes()
    command = Command(f"Accept {counted(count, 'suggestion')}", sheet.entry.uid, layer.name)
    sheet.project.history.commit(sheet.annotator, command, changes)
    sheet.forget()
    return count


def correct_tree(sheet: Sheet, sentence: Sentence, title: str) -> None:
    """Trees are shared: everyone's suggestions and exports follow the correction."""
    entry, index, start = sheet.entry, sheet.passage_at(sentence.start), sentence.start
    corrected = replace(sentence, source="corrected")
    change = Change(tree_id(entry.uid, start), "tree", entry.uid, corrected, "", start, entry.revision)
    sheet.project.history.commit(
        sheet.annotator, Command(title, entry.uid, "", ((), (sentence.span,))), [change]
    )
    sheet.forget(index)
