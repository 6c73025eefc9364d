"""Documents out of a project, as one person has them."""

from collections.abc import Collection

from msgspec.structs import replace

from annotator.core.chains import is_link
from annotator.core.documents import Document, within
from annotator.core.items import Item, now, with_status
from annotator.core.people import GOLD
from annotator.core.spans import Fragments, Span, bridged, covers, gaps, intersection
from annotator.store import cache
from annotator.store.entities import Entities
from annotator.store.project import Entry, Project
from annotator.store.sheet import Sheet


def as_document(sheet: Sheet, layers: Collection[str] | None = None) -> Document:
    """The person's decisions, what is still suggested to them, and the trees that were given."""
    project, entry = sheet.project, sheet.entry
    worked_on = [layer for layer, person in project.contributions(entry.uid) if person == sheet.annotator]
    present = sorted({*worked_on, *cache.suggested_layers(project, entry.uid)})
    wanted = [layer for layer in present if layers is None or layer in layers]
    trees = project.trees(entry.uid)
    return Document(
        id=entry.id,
        text=sheet.text,
        lang=entry.lang,
        name=entry.name if entry.name != entry.id else "",
        meta=entry.meta,
        annotator=sheet.annotator if worked_on else "",
        exported=now() if worked_on or any(tree.source == "corrected" for tree in trees) else "",
        layers={layer: sheet.all_items(layer) for layer in wanted},
        reviewed={layer: sheet.reviewed(layer) for layer in wanted},
        sentences=trees,
        mends=list(edition.mends.mends) if (edition := project.editions.of(entry.uid)) else [],
        definitions={
            name: each for name, each in project.definitions().items() if layers is None or name in layers
        },
    )


def reviewers(project: Project, entry: Entry, layer: str, text: str) -> dict[str, list[Span]]:
    """What each person reviewed of a document: the gold first, and then the one who did most."""
    people = [person for worked_on, person in project.contributions(entry.uid) if worked_on == layer]
    stretches = {person: bridged(project.reviewed(entry.uid, layer, person), text) for person in people}
    return dict(
        sorted(
            stretches.items(), key=lambda pair: (pair[0] != GOLD, sum(start - end for start, end in pair[1]))
        )
    )


def pooled_document(project: Project, entry: Entry, layers: Collection[str] | None = None) -> Document:
    """One version out of everyone's: each stretch from the gold, or else from whoever reviewed most."""
    pooled = as_document(Sheet(project, entry, ""), layers)
    whole = (0, len(pooled.text))
    for layer in sorted(
        {layer for layer, _ in project.contributions(entry.uid) if layers is None or layer in layers}
    ):
        people = reviewers(project, entry, layer, pooled.text)
        leader = next((person for person in people if person != GOLD), GOLD)
        shape = schema.shape if (schema := project.layers().get(layer)) else ""
        if shape == "chain":  # Two people's chains cannot be spliced.
            people = {person: people[person] for person in people if person in (GOLD, leader)}
        reviewed = bridged([span for spans in people.values() for span in spans], pooled.text)
        items: list[Item] = []
        free, where = [whole], dict[str, Fragments]()
        if shape == "chain" and len(people) > 1:
            items, people = _continued(Sheet(project, entry, GOLD), Sheet(project, entry, leader), layer), {}
        for person, stretches in people.items():
            # The one who did most also speaks for what nobody reviewed.
            share = intersection(free, stretches) + (gaps(whole, reviewed) if person == leader else [])
            version = Sheet(project, entry, person).all_items(layer)
            where |= {item.id: item.fragments for item in version} if shape == "link" else {}
            items += version if len(people) == 1 else within(version, sorted(share))
            free = intersection(free, gaps(whole, stretches))
        if shape == "link":
            items = _rejoined(items, where)
        pooled = replace(
            pooled, layers=pooled.layers | {layer: items}, reviewed=pooled.reviewed | {layer: reviewed}
        )
    return pooled


def _rejoined(items: list[Item], where: dict[str, Fragments]) -> list[Item]:
    """A relation into somebody else's stretch ends at their span in that place, or is left out."""
    present = {item.id for item in items}
    standing = {item.fragments: item.id for item in items if item.fragments and item.status != "rejected"}
    return [
        replace(item, target=end) if is_link(item) else item
        for item in items
        if (end := item.target if item.target in present else standing.get(where.get(item.target, ()), ""))
        or not is_link(item)
    ]


def _continued(gold: Sheet, person: Sheet, layer: str) -> list[Item]:
    """The gold chains, which go on as the person's do where they are not adjudicated yet."""
    theirs, settled = with_status(person.all_items(layer), "accepted", "suggested"), gold.reviewed(layer)
    offered = [
        replace(item, suggestion=None) if item.suggestion and item.suggestion.prompted else item
        for item in theirs
    ]
    decided = [item for item in gold.entities(layer).own.values() if item.status != "suggested"]
    items = Entities(decided, offered, settled, gold.passage_at).as_items()
    where = {item.id: item.fragments for item in theirs}
    standing = {item.fragments: item.id for item in items if item.fragments and item.status != "rejected"}
    linked = {(item.parent, item.target) for item in decided}
    for link in filter(is_link, theirs):
        source, target = standing.get(where[link.parent]), standing.get(where[link.target])
        is_open = not covers(settled, max(where[link.parent][0], where[link.target][0]))
        if source and target and is_open and (source, target) not in linked:
            items.append(replace(link, parent=source, target=target))
    return items
