"""A person's decisions on simplified sentences, their ratings, and other systems' output."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from annotator.core.items import Item, Status, Suggestion, new_id, now
from annotator.core.spans import Span
from annotator.store import assessments
from annotator.store.decisions import quoted
from annotator.store.filing import Change
from annotator.store.history import Command
from annotator.store.project import Entry, Project
from annotator.store.reviews import Reviews
from annotator.store.sheet import Sheet

DECISIONS = "simplification"
RATINGS = "ratings"
"""A layer apart, since agreement leaves out rejected items, and a rejected wording's ratings must count.

An item's `target` names the wording, so that only ratings of the same words are compared.
"""
OUTPUTS = "system-outputs"
"""An item's `target` is its system. One without a place says that the system saw the document."""
WORDING_LAYERS = (DECISIONS, RATINGS, OUTPUTS, assessments.SCALE, assessments.PAIRS, "sentiment")
"""They are open in every hand-out, and only JSON Lines can hold them."""

ERRORS = {
    "sign-tagging": "Sign mis-tagged",
    "missing-pattern": "Missing pattern",
    "no-span": "No span detected",
    "tokenisation": "Tokenisation or word class",
    "transformation": "Incorrect transformation",
    "left-conjoin-wide": "Left conjoin too wide",
    "left-conjoin-narrow": "Left conjoin too narrow",
    "matrix-np-narrow": "Matrix NP too narrow",
    "matrix-np-wide": "Matrix NP too wide",
    "relative-clause-wide": "Relative clause too wide",
    "restrictive": "Restrictive clause misread",
}
STATEMENTS = {
    "grammar": "The simplified text is grammatical",
    "original grammar": "The original is grammatical",
    "ease": "The simplified text is easy to understand",
    "original ease": "The original is easy to understand",
    "meaning": "Both mean the same",
}
"""The categories of error and the statements are those of Evans (2020)."""
ON_THE_VERSION = ("grammar", "ease", "meaning")
SCALE = ("Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree")


def listed(item: Item | None, key: str) -> list[str]:
    """Files may hold anything under our keys."""
    value = item.values.get(key) if item else None
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def ratings_in(item: Item | None) -> dict[str, float]:
    given = item.values.get("ratings") if item else None
    pairs = given.items() if isinstance(given, dict) else ()
    return {name: value for name, value in pairs if name in STATEMENTS and isinstance(value, int | float)}


def digest(wording: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(" ".join(wording).split()).encode()).hexdigest()[:12]


def _commit(sheet: Sheet, layer: str, verb: str, span: Span, items: Sequence[Item]) -> None:
    entry, reviews = sheet.entry, Reviews(sheet, layer)
    (reviews.unmark if items[0].status == "suggested" else reviews.mark)(span)
    changes = [
        Change(
            item.id,
            "item",
            entry.uid,
            replace(item, decided=now(), mended=False),
            layer,
            item.start,
            entry.revision,
        )
        for item in items
    ]
    command = Command(f"{verb} {quoted(sheet, items[0])}", entry.uid, layer, ((), (span,)))
    sheet.project.history.commit(sheet.annotator, command, reviews.changes + changes)
    sheet.note_decision(layer, sheet.passage_at(span[0]), reviews.stretches, set())


def decide(
    sheet: Sheet, span: Span, earlier: Item | None, status: Status, verb: str, model: str, **values: Any
) -> None:
    """An empty value is dropped. `model` names what proposed a change, if anything did."""
    item = earlier or Item(
        id=new_id(), fragments=(span,), suggestion=Suggestion(model, fragments=(span,)) if model else None
    )
    kept = {key: value for key, value in (item.values | values).items() if value or key not in values}
    item = replace(item, status=status, values=kept, mended=False)
    if item != earlier:
        _commit(sheet, DECISIONS, verb, span, [item])


def _judgements(sheet: Sheet, span: Span) -> list[Item]:
    return [item for item in sheet.view(RATINGS, sheet.passage_at(span[0])).own if item.span == span]


def judgement(sheet: Sheet, span: Span, wording: Sequence[str]) -> Item | None:
    target = digest(wording)
    return next((item for item in _judgements(sheet, span) if item.target == target), None)


def judge(sheet: Sheet, span: Span, verb: str, verdicts: Sequence[Mapping[str, Any]]) -> None:
    """Each verdict has a wording's `sentences` and `systems`, and `ratings` or `preferred`."""
    items = []
    for values in verdicts:
        wording = values["sentences"]
        item = judgement(sheet, span, wording) or Item(id=new_id(), fragments=(span,), target=digest(wording))
        systems = sorted({*listed(item, "systems"), *values["systems"]})
        items.append(replace(item, values={**item.values, **values, "systems": systems}))
    if "preferred" in verdicts[0]:  # A new choice replaces one among wordings that have changed since.
        present = {item.id for item in items}
        items += [
            replace(item, values={key: value for key, value in item.values.items() if key != "preferred"})
            for item in _judgements(sheet, span)
            if item.id not in present and "preferred" in item.values
        ]
    _commit(sheet, RATINGS, verb, span, items)


def drafts(sheet: Sheet) -> dict[int, str]:
    """Half-typed wordings by where their sentences start. As no decisions yet, they stay in this copy."""
    return sheet.project.recall(f"wording:{sheet.entry.uid}:{sheet.annotator}", dict[int, str]) or {}


def keep_draft(sheet: Sheet, start: int, text: str) -> None:
    before = drafts(sheet)
    after = {at: words for at, words in (before | {start: text}).items() if words.strip()}
    if after != before:
        sheet.project.remember(f"wording:{sheet.entry.uid}:{sheet.annotator}", after)


def store_outputs(
    project: Project, system: str, outputs: Iterable[tuple[Entry, Mapping[Span, list[str]]]], annotator: str
) -> None:
    """In these documents it takes the place of what the system gave before."""

    def changes() -> Iterator[Change]:
        for entry, wordings in outputs:
            for owner in (name for layer, name in project.contributions(entry.uid) if layer == OUTPUTS):
                for item in project.items(entry.uid, OUTPUTS, owner):
                    if item.target == system:
                        yield Change(item.id, "item", entry.uid, None, OUTPUTS, item.start, owner=owner)
            items = [Item(id=new_id(), target=system, decided=now())]
            items += [
                replace(items[0], id=new_id(), fragments=(span,), values={"sentences": sentences})
                for span, sentences in wordings.items()
            ]
            for item in items:
                yield Change(item.id, "item", entry.uid, item, OUTPUTS, item.start, entry.revision)

    project.history.commit(annotator, Command(f"Import the output of {system}"), changes())
