"""People's judgements of readability: texts placed on a scale, in batches, and pairs compared."""

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, new_id, now
from annotator.core.wording import counted
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.project import Entry, Found, Project
from annotator.store.reviews import Reviews
from annotator.store.sheet import Sheet
from annotator.store.verdicts import score_of, verdict_among

SCALE = "readability"
"""A person has one item on a text: their latest `score`, and under `batches` every one that they gave it."""
PAIRS = "readability-pairs"
"""An item lies on the text with the lower uid, its `target` is the other, and its `easier` is an answer."""
ANSWERS = {
    100: "Left much easier",
    50: "Left somewhat easier",
    0: "Equally difficult",
    -50: "Right somewhat easier",
    -100: "Right much easier",
}
OPEN, UNBATCHED = "", "imported"
"""The batch that is not submitted yet, and that of scores which came from a file."""


class Comparison(NamedTuple):
    person: str
    left: str
    right: str
    easier: float
    """By how much the left text is, from -100 to 100."""


def batches_of(item: Item | None) -> dict[str, float]:
    """Oldest first."""
    if item is None or (score := score_of(item)) is None:
        return {}
    try:
        return dict(msgspec.convert(item.values.get("batches"), list[tuple[str, float]])) or {
            UNBATCHED: score
        }
    except msgspec.ValidationError:
        return {UNBATCHED: score}


def _items(project: Project, layer: str, person: str | None, uid: str | None = None) -> list[Found]:
    """In one query, since the window asks."""
    documents = "SELECT ?3" if uid else "SELECT id FROM records WHERE kind = 'document' AND body IS NOT NULL"
    rows = project.db.query(
        f"""SELECT document, annotator, revision, body FROM records INDEXED BY records_by_place
        WHERE kind = 'item' AND document IN ({documents}) AND layer = ?1
        AND +annotator = coalesce(?2, annotator) AND body IS NOT NULL""",
        *(layer, project.only or person, *([uid] if uid else [])),
    )
    return [
        Found(document, layer, who, item)
        for document, who, revision, body in rows
        for item in project.editions.items(document, [(revision, body)])
    ]


def own_placements(project: Project, person: str, uid: str | None = None) -> dict[str, Item]:
    """By uid. Among scores from a file, the whole text's is the longest."""
    found = (each for each in _items(project, SCALE, person, uid) if each.item.status == "accepted")
    ordered = sorted(found, key=lambda each: (each.item.end - each.item.start, each.item.decided))
    return {each.document: each.item for each in ordered if batches_of(each.item)}


def comparisons(project: Project, person: str | None = None) -> list[Comparison]:
    """Each person's latest answer for each pair. Those with a text that was removed are left out."""
    present, latest = {entry.uid for entry in project.entries()}, {}
    for uid, _, who, item in sorted(_items(project, PAIRS, person), key=lambda found: found.item.decided):
        easier = item.values.get("easier")
        is_answer = isinstance(easier, int | float) and abs(easier) <= 100 and item.status == "accepted"
        if easier is not None and is_answer and item.target in present and item.target != uid:
            left, right = sorted((uid, item.target))
            latest[who, left, right] = Comparison(who, left, right, easier if left == uid else -easier)
    return list(latest.values())


def _changes(sheet: Sheet, layer: str, item: Item, *, deletes: bool = False) -> list[Change]:
    entry, reviews = sheet.entry, Reviews(sheet, layer)
    (reviews.unmark if deletes else reviews.mark)((0, len(sheet.text)))
    body = None if deletes else replace(item, decided=now(), mended=False)
    return [*reviews.changes, Change(item.id, "item", entry.uid, body, layer, item.start, entry.revision)]


def _whole(sheet: Sheet, target: str = "") -> Item:
    return Item(id=new_id(), fragments=((0, len(sheet.text)),), target=target)


def _with_batches(item: Item, batches: dict[str, float]) -> Item:
    return replace(
        item, values=item.values | {"score": [*batches.values()][-1], "batches": [*batches.items()]}
    )


def place_text(
    project: Project, entry: Entry, person: str, score: float | None, note: str | None = None
) -> None:
    """Put a text on the person's scale, from 0 (easy) to 100 (hard). None takes it off again."""
    if score is not None and not 0 <= score <= 100:
        raise AnnotatorError(f"{score} is not on the scale. Give a score from 0 (easy) to 100 (hard).")
    sheet = Sheet(project, entry, person)
    earlier = verdict_among(project.items(entry.uid, SCALE, person), sheet.text, SCALE)
    item, given = earlier or _whole(sheet), batches_of(earlier)
    batches = {name: each for name, each in given.items() if name != OPEN}
    batches |= {} if score is None else {OPEN: score}
    if batches == given and note in (None, item.note):
        return
    item = replace(
        _with_batches(item, batches) if batches else item, note=item.note if note is None else note
    )
    title = f"Take “{entry.name}” off the scale" if score is None else f"Place “{entry.name}” at {score:g}"
    project.history.commit(
        person, Command(title, entry.uid, SCALE), _changes(sheet, SCALE, item, deletes=not batches)
    )


def submit_batch(project: Project, person: str) -> int:
    """Clear the person's scale for the next texts. Returns how many were on it."""
    batch, changes = new_id()[:8], []
    placed = {uid: item for uid, item in own_placements(project, person).items() if OPEN in batches_of(item)}
    for uid, item in placed.items():
        if entry := project.entry(uid):
            closed = _with_batches(item, {name or batch: score for name, score in batches_of(item).items()})
            changes += _changes(Sheet(project, entry, person), SCALE, closed)
    project.history.commit(person, Command(f"Submit a batch of {counted(len(placed), 'text')}"), changes)
    return len(placed)


def compare_texts(project: Project, left: Entry, right: Entry, person: str, easier: int) -> None:
    """`easier` is by how much the left text is: 100, 50, 0, -50 or -100."""
    if easier not in ANSWERS or left.uid == right.uid:
        raise AnnotatorError("Compare two different texts, and answer 100, 50, 0, -50 or -100.")
    title = f"Compare “{left.name}” with “{right.name}”"
    if right.uid < left.uid:
        left, right, easier = right, left, -easier
    sheet = Sheet(project, left, person)
    earlier = (item for item in project.items(left.uid, PAIRS, person) if item.target == right.uid)
    item = replace(next(earlier, _whole(sheet, right.uid)), values={"easier": easier}, status="accepted")
    project.history.commit(person, Command(title, layer=PAIRS), _changes(sheet, PAIRS, item))
