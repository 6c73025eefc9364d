"""A person's decisions on chains. Each function is one command.

The first ones mirror `decisions`, on mentions as a sheet shows them: spans whose label is their entity.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, new_id
from annotator.core.schema import Layer
from annotator.core.spans import Fragments, Span
from annotator.core.wording import counted
from annotator.store.chain_draft import NEW, ChainDraft
from annotator.store.decisions import is_confident, quoted
from annotator.store.entities import Entities
from annotator.store.sheet import Sheet


def accept(
    sheet: Sheet,
    layer: Layer,
    item: Item,
    parent: None = None,
    label: str | None = None,
    fragments: Fragments | None = None,
) -> Item:
    draft, fragments = ChainDraft(sheet, layer), fragments or item.fragments
    entities = draft.entities
    if fragments != item.fragments and (rival := entities.shown.get(fragments)):
        if rival.status == "accepted":
            raise AnnotatorError(f"{quoted(sheet, rival)} is a mention already. Delete one of the two.")
        if rival.id in entities.own:
            draft.delete(rival)
    decided = draft.put(item.fragments, label, status="accepted", fragments=fragments, mended=False)
    draft.review_finished_sentences()
    verb = "Resize" if fragments != item.fragments else "Accept" if label in (None, item.label) else "Move"
    draft.commit(f"{verb} {quoted(sheet, item)}", item.fragments)
    return decided


def reject(sheet: Sheet, layer: Layer, item: Item, parent: None = None) -> Item:
    draft = ChainDraft(sheet, layer)
    decided = draft.put(item.fragments, status="rejected")
    draft.review_finished_sentences()
    draft.commit(f"{'Reject' if item.suggestion else 'Delete'} {quoted(sheet, item)}", item.fragments)
    return decided


def annotate(sheet: Sheet, layer: Layer, item: Item, parent: None, *, unsure: bool, note: str) -> Item:
    draft = ChainDraft(sheet, layer)
    changed = draft.put(item.fragments, unsure=unsure, note=note)
    draft.commit(
        f"{'Note on' if unsure == item.unsure else 'Flag' if unsure else 'Unflag'} {quoted(sheet, item)}",
        item.fragments,
    )
    return changed


def add(sheet: Sheet, layer: Layer, fragments: Fragments, label: str, parent: None = None) -> Item:
    draft = ChainDraft(sheet, layer)
    added = draft.put(fragments, label, status="accepted")
    draft.commit(f"Add {quoted(sheet, added)}", fragments)
    return added


def confirm(sheet: Sheet, layer: Layer, sentence: Span) -> None:
    draft = ChainDraft(sheet, layer)
    for item in sheet.items(layer.name, sheet.passage_at(sentence[0])):
        if item.status == "suggested" and sentence[0] <= item.start < sentence[1]:
            draft.put(item.fragments, status="accepted")
    draft.reviews.mark(sentence)
    draft.commit("Confirm sentence", (sentence,))


def reopen(sheet: Sheet, layer: Layer, sentence: Span) -> None:
    draft = ChainDraft(sheet, layer)
    draft.reviews.unmark(sentence)
    draft.commit("Reopen sentence", (sentence,))


def accept_above(sheet: Sheet, layer: Layer, threshold: float) -> int:
    draft = ChainDraft(sheet, layer)
    confident = [place for place, item in draft.entities.shown.items() if is_confident(item, threshold)]
    for place in confident:
        draft.put(place, status="accepted")
    draft.commit(f"Accept {counted(len(confident), 'suggestion')}", ())
    return len(confident)


def merge(sheet: Sheet, layer: Layer, entities: Sequence[str], place: Fragments) -> None:
    """Join entities. Their suggested mentions stay undecided."""
    draft = ChainDraft(sheet, layer)
    largest, *others = sorted(entities, key=lambda entity: -len(draft.entities.members[entity]))
    for entity in others:
        draft.join(entity, largest)
    draft.commit(f"Merge {len(entities)} chains", place)


def move(sheet: Sheet, layer: Layer, places: Sequence[Fragments], entity: str) -> None:
    """Accept these mentions, or make them, as mentions of one entity."""
    draft = ChainDraft(sheet, layer)
    for place in places:
        draft.put(place, entity, status="accepted")
    draft.review_finished_sentences()
    draft.commit(
        f"{'Split off' if entity == NEW else 'Put in a chain'} {counted(len(places), 'mention')}", places[0]
    )


def decide_chain(sheet: Sheet, layer: Layer, entity: str, place: Fragments, *, accepts: bool) -> None:
    draft = ChainDraft(sheet, layer)
    for mention in draft.entities.mentions(entity):
        draft.put(mention, status="accepted" if accepts else "rejected")
    draft.review_finished_sentences()
    draft.commit("Confirm chain" if accepts else "Delete chain", place)


def rename(sheet: Sheet, layer: Layer, entity: str, name: str, place: Fragments) -> None:
    draft = ChainDraft(sheet, layer)
    draft.rename(entity, name)
    draft.commit(f"Name a chain “{name}”", place)


def link(sheet: Sheet, layer: Layer, anaphor: Fragments, antecedent: Fragments, label: str) -> None:
    """Both ends are accepted; words that are no mention yet become an entity of their own."""
    draft = ChainDraft(sheet, layer)
    source, target = (
        draft.put(place, None if place in draft.entities.shown else new_id(), status="accepted")
        for place in (anaphor, antecedent)
    )
    earlier = next(
        (each for each in draft.entities.standing_links(source.id) if each.target == target.id), None
    )
    draft.write(replace(earlier or Item(id=new_id(), parent=source.id, target=target.id), label=label))
    draft.review_finished_sentences()
    draft.commit(f"Link {quoted(sheet, source)} to {quoted(sheet, target)}", anaphor)


def unlink(sheet: Sheet, layer: Layer, mention: Item) -> None:
    draft = ChainDraft(sheet, layer)
    for each in draft.entities.standing_links(mention.id):
        draft.delete(each)
    draft.commit(f"Remove the links of {quoted(sheet, mention)}", mention.fragments)


def flag_bearer(entities: Entities, mention: Item) -> Item:
    """The mention's latest link or, if it has none, the mention for its link to its own chain."""
    return max(entities.standing_links(mention.id), key=lambda each: each.decided, default=mention)


def toggle_flag(sheet: Sheet, layer: Layer, mention: Item, flag: str) -> None:
    draft = ChainDraft(sheet, layer)
    bearer = flag_bearer(draft.entities, mention)
    flags = sorted(set(bearer.values.get("flags", ())) ^ {flag})
    values = {key: value for key, value in bearer.values.items() if key != "flags"} | (
        {"flags": flags} if flags else {}
    )
    if bearer is not mention:
        draft.write(replace(bearer, values=values))
    else:
        draft.put(mention.fragments, status="accepted", values=values)
        draft.review_finished_sentences()
    draft.commit(f"Flag {quoted(sheet, mention)}: {flag}", mention.fragments)
