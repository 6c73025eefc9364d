"""Points and options in words and colours."""

import re
from typing import NamedTuple

from annotator.analysis.adjudication.docket import Docket, Hearing
from annotator.analysis.adjudication.points import Option, Point, claim
from annotator.core.items import Item
from annotator.core.opinions import is_implicit
from annotator.core.schema import builtin_layers
from annotator.gui.annotate.entity_choices import short
from annotator.gui.annotate.opinion_choices import look
from annotator.gui.theme import ENTITY_HUES

_CHAIN_SAMPLE = 4


class Offer(NamedTuple):
    key: str
    label: str
    hue: str
    words: str
    people: str
    is_taken: bool
    option: Option | None
    """None rejects all."""


def label_look(item: Item, hearing: Hearing) -> tuple[str, str]:
    flags = "".join(f" [{flag}]" for flag in item.values.get("flags") or ())
    if hearing.layer not in builtin_layers():
        return short(item.label) or "?", ENTITY_HUES[sum(item.label.encode()) % len(ENTITY_HUES)]
    layer = hearing.sheet.layer(hearing.layer)
    if layer.shape == "opinion":
        return look(item, layer)
    return (item.label[:24] or "?") + flags, layer.hue(item.label)


def words(point: Point, hearing: Hearing) -> str:
    return Item(id="", fragments=point.fragments).quote(hearing.sheet.text)[:200]


def heading(point: Point, hearing: Hearing) -> str:
    """A bare comma says little, so it comes with its neighbours."""
    if any(map(str.isalnum, said := words(point, hearing))) or not point.fragments:
        return said
    text, start, end = hearing.sheet.text, point.fragments[0][0], point.fragments[-1][1]
    before, after = (
        re.search(r"\S*\s*\Z", text[max(0, start - 30) : start]),
        re.match(r"\s*\S*", text[end : end + 30]),
    )
    return " ".join(f"{before[0] if before else ''}{said}{after[0] if after else ''}".split())


def question(point: Point, hearing: Hearing) -> str:
    of = f" of “{short(words(point.above, hearing))}”" if point.above else ""
    part = f" of this {point.kind}{of}" if of else ""
    if point.is_agreed:
        return f"Everyone agrees on this{f' {point.kind}{of}' if of else ''}."
    if len(point.options) == 1:
        what = {"part": f"this as a part{of}", "link": "this link"}.get(point.kind, "this")
        return f"Not everyone marked {what}."
    if len({option.item.fragments for option in point.options}) > 1:
        return f"People differ on the edges{part}."
    return f"People differ on {'the chain' if point.kind == 'mention' else 'the label'}{part}."


def _is_taken(point: Point, option: Option) -> bool:
    gold = point.gold
    if not gold or gold.status != "accepted" or claim(gold, point.kind) != claim(option.item, point.kind):
        return False
    if point.kind != "mention":
        return True
    joined = [
        each
        for each in point.options
        if each.follows and each.follows.gold and each.follows.gold.parent == gold.parent
    ]
    return option in joined if joined else not option.follows or len(point.options) == 1


def offers(point: Point, docket: Docket, hearing: Hearing) -> list[Offer]:
    def names(people: list[int]) -> str:
        return ", ".join(hearing.people[person] for person in people)

    found = []
    for rank, option in enumerate(point.options, 1):
        text, hue = label_look(option.item, hearing)
        said = "the sentence" if is_implicit(option.item) else option.item.quote(hearing.sheet.text)[:200]
        if option.end:
            said = f"to “{words(option.end, hearing)}”"
        elif point.kind == "mention":
            chain, earlier = list[str](), option.follows
            while earlier and len(chain) < _CHAIN_SAMPLE:
                chain.append(short(words(earlier, hearing)))
                earlier = next(
                    (each.follows for each in earlier.options if option.people[0] in each.people), None
                )
            flags = "".join(f" [{flag}]" for flag in option.item.values.get("flags") or ())
            text, hue = ("same as" if chain else "new entity") + flags, "blue" if chain else "orange"
            has_own_edges = len({each.item.fragments for each in point.options}) > 1
            said = " · ".join(chain) + (f" (as “{said}”)" if has_own_edges else "") if chain else said
        key = str(rank) if rank < 10 else ""
        found.append(Offer(key, text, hue, said, names(option.people), _is_taken(point, option), option))
    nobody = names(point.absent) or "Reject every version"
    return [*found, Offer("0", "nothing", "grey", "", nobody, docket.is_dropped(point), None)]


def remarks(point: Point, hearing: Hearing) -> str:
    """People's notes and doubts, and the guideline of each label at stake."""
    lines = [
        hearing.people[person] + " was unsure" * item.unsure + (f": {item.note}" if item.note else ".")
        for person, item in point.items.items()
        if item.unsure or item.note
    ]
    known = hearing.sheet.layer(hearing.layer).labels if hearing.layer in builtin_layers() else {}
    for name in dict.fromkeys(option.item.label for option in point.options):
        if label := known.get(name):
            lines.append(f"{label.name}: {label.gloss}\n{label.guideline}".strip())
    return "\n\n".join(lines)
