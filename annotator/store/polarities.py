"""A person's verdict on the sentiment of a whole document."""

from msgspec.structs import replace

from annotator.core.errors import AnnotatorError
from annotator.core.items import Item, new_id, now
from annotator.core.wording import counted
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.reviews import Reviews
from annotator.store.sheet import Sheet
from annotator.store.verdicts import verdict_among

LAYER = "sentiment"
SIGNS = {"positive": 1, "neutral": 0, "negative": -1}


def stars_of(item: Item | None) -> int | None:
    """Files may hold anything under the key. Half stars go up."""
    stars = item.values.get("stars") if item else None
    if isinstance(stars, bool) or not isinstance(stars, int | float) or not 0.5 <= stars <= 5:
        return None
    return int(stars + 0.5)


def _items(sheet: Sheet) -> list[Item]:
    return sheet.project.items(sheet.entry.uid, LAYER, sheet.annotator)


def own_verdict(sheet: Sheet) -> Item | None:
    return verdict_among(_items(sheet), sheet.text, LAYER)


def give_verdict(sheet: Sheet, verdict: str | int | None) -> None:
    """A polarity, or stars, which imply one. None takes the verdict back."""
    if verdict not in (None, *SIGNS, *range(1, 6)):
        raise AnnotatorError(f"{verdict!r} is no verdict. Give {', '.join(SIGNS)}, or 1 to 5 stars.")
    entry, span, reviews = sheet.entry, (0, len(sheet.text)), Reviews(sheet, LAYER)
    earlier = own_verdict(sheet)
    wholes = [item for item in _items(sheet) if verdict_among([item], sheet.text, LAYER)]
    bodies: dict[str, Item | None] = dict.fromkeys(item.id for item in wholes)
    if verdict is None:
        title = f"Take back the sentiment of “{entry.name}”"
        reviews.unmark(span)
    else:
        item = earlier or Item(id=new_id(), fragments=(span,))
        values = {key: value for key, value in item.values.items() if key not in ("stars", "score")}
        if isinstance(verdict, int):
            label = "positive" if verdict > 3 else "negative" if verdict < 3 else "neutral"
            title, values = f"Give “{entry.name}” {counted(verdict, 'star')}", values | {"stars": verdict}
        else:
            title, label = f"Call “{entry.name}” {verdict}", verdict
        if (
            earlier
            and not earlier.mended
            and earlier.label == label
            and verdict in (label, stars_of(earlier))
        ):
            return
        bodies[item.id] = replace(item, label=label, values=values, decided=now(), mended=False)
        reviews.mark(span)
    changes = [Change(key, "item", entry.uid, body, LAYER, 0, entry.revision) for key, body in bodies.items()]
    sheet.project.history.commit(sheet.annotator, Command(title, entry.uid, LAYER), reviews.changes + changes)
    sheet.note_decision(LAYER, 0, reviews.stretches, set())
