"""Points and options in words and colours."""

import re
from typing import NamedTuple

from annotator.analysis.adjudication.docket import Docket, Hearing
from annotator.analysis.adjudication.latecomers import is_taken
from annotator.analysis.adjudication.points import Option, Point
from annotator.analysis.agreement.report import listed
from annotator.core.items import Item, words_of
from annotator.core.opinions import is_implicit, polarity
from annotator.core.wording import counted
from annotator.gui.annotate.entity_choices import short
from annotator.gui.annotate.opinion_choices import look
from annotator.gui.theme import ENTITY_HUES
from annotator.store import rewrites

_CHAIN_SAMPLE = 4
_PARTS = {"predicate": "argument of", "opinion": "opinion about"}
_LABELS = {"predicate": ("roleset", "role"), "opinion": ("category", "polarity")}
"""By shape: of a whole, and of a part."""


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
    if hearing.layer not in hearing.sheet.layers():
        return short(item.label) or "?", ENTITY_HUES[sum(item.label.encode()) % len(ENTITY_HUES)]
    layer = hearing.sheet.layer(hearing.layer)
    if layer.shape == "opinion":
        return look(item, layer)
    return (item.label[:24] or ("?" if layer.labels else layer.noun)) + flags, layer.hue(
        item.label, of_links=layer.is_relation(item)
    )


def words(point: Point, hearing: Hearing) -> str:
    return words_of(point.fragments, hearing.sheet.text)[:200]


def heading(point: Point, hearing: Hearing) -> str:
    """A bare comma says little, so it comes with its neighbours."""
    if hearing.sheet.shape(hearing.layer) == "document":
        return hearing.sheet.entry.name
    if any(map(str.isalnum, said := words(point, hearing))) or not point.fragments:
        return said
    text, start, end = hearing.sheet.text, point.fragments[0][0], point.fragments[-1][1]
    before, after = (
        re.search(r"\S*\s*\Z", text[max(0, start - 30) : start]),
        re.match(r"\s*\S*", text[end : end + 30]),
    )
    return " ".join(f"{before[0] if before else ''}{said}{after[0] if after else ''}".split())


def question(point: Point, hearing: Hearing) -> str:
    layer = hearing.sheet.layers().get(hearing.layer)
    shape, this, of = layer.shape if layer else "", "this", ""
    if point.above:
        kind = "link from" if point.kind == "link" else _PARTS.get(shape, "part of")
        this = f"this {kind} “{short(words(point.above, hearing))}”"
        of = f" of {this}"
    if point.is_agreed:
        return f"Everyone agrees on {this}."
    if shape == "tree":
        return "People's trees differ here. A choice takes the whole tree of the first who is named."
    if hearing.is_of_wordings:
        return f"People differ on {'the wording' if len(point.options) > 1 else 'whether to change this'}."
    if len(point.options) == 1:
        return f"Not everyone marked {this}."
    items = [option.item for option in point.options]
    if len({item.fragments for item in items}) > 1:
        return f"People differ on the edges{of}."
    if point.kind == "mention":
        is_about_chain = len({option.follows for option in point.options}) > 1
        return f"People differ on the {'chain' if is_about_chain else 'flags'}."
    subjects = {
        _LABELS.get(shape, ("label", "label"))[bool(point.above)]: {item.label for item in items},
        **({} if point.above else {"polarity": set(map(polarity, items))}),
    }
    differing = [subject for subject, answers in subjects.items() if len(answers) > 1]
    return f"People differ on the {listed(differing or ['details'])}{of}."


def late_news(point: Point, hearing: Hearing, late: list[int]) -> str:
    names = listed([hearing.people[person] for person in late])
    if not point.gold or point.gold.status == "suggested":
        return f"The sentence is gold, but has no decision on this mark by {names}."
    return f"Work by {names} came after this was settled, and differs from the gold. Choose again."


def offers(point: Point, docket: Docket, hearing: Hearing) -> list[Offer]:
    def names(people: list[int]) -> str:
        return ", ".join(hearing.people[person] for person in people)

    found = []
    for rank, option in enumerate(point.options, 1):
        text, hue = label_look(option.item, hearing)
        said = "the sentence" if is_implicit(option.item) else option.item.quote(hearing.sheet.text)[:200]
        if hearing.is_of_wordings:
            sentences = rewrites.listed(option.item, "sentences")
            text, hue, said = counted(len(sentences), "sentence"), "blue", " ".join(sentences)[:200]
        elif hearing.sheet.shape(hearing.layer) == "document":
            said = "the whole document"
        elif option.end:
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
        found.append(Offer(key, text, hue, said, names(option.people), is_taken(point, option), option))
    nobody = names(point.absent) or "Reject every version"
    none = "the original" if hearing.is_of_wordings else "nothing"
    if hearing.sheet.shape(hearing.layer) == "tree" and not point.absent:
        return found
    return [*found, Offer("0", none, "grey", "", nobody, docket.is_dropped(point), None)]


def remarks(point: Point, hearing: Hearing) -> str:
    """People's notes and doubts, and the guideline of each label at stake."""
    lines = [
        hearing.people[person] + " was unsure" * item.unsure + (f": {item.note}" if item.note else ".")
        for person, item in point.items.items()
        if item.unsure or item.note
    ]
    layer = hearing.sheet.layers().get(hearing.layer)
    known = {} if not layer else layer.link_labels if point.kind == "link" and layer.links else layer.labels
    for name in dict.fromkeys(option.item.label for option in point.options):
        if (label := known.get(name)) and (label.gloss or label.guideline):
            lines.append(f"{label.name}: {label.gloss}\n{label.guideline}".strip())
    return "\n\n".join(lines)
