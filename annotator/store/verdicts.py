"""What people say of whole documents: a label, or a score."""

from collections import Counter
from collections.abc import Iterable
from math import fsum, isfinite

from annotator.core.items import Item
from annotator.core.people import GOLD
from annotator.core.schema import Layer, derived_layers
from annotator.store.project import Project

_NEARLY_ALL = 0.9


def judged_layers() -> dict[str, Layer]:
    """Those whose model judges whole texts, as `analysis/whole_texts.py` describes."""
    return {name: layer for name, layer in derived_layers().items() if layer.shape == "judgement"}


def score_of(item: Item | None) -> float | None:
    """Files may hold anything under the key."""
    score = item.values.get("score") if item else None
    is_number = isinstance(score, int | float) and not isinstance(score, bool) and isfinite(score)
    return float(score) if score is not None and is_number else None


def verdict_among(items: Iterable[Item], text: str, layer: str) -> Item | None:
    """The latest accepted item that speaks of the whole text and has what the layer asks for."""
    least, has_labels = _NEARLY_ALL * len(text.strip()), bool(derived_layers()[layer].labels)
    whole = [
        item
        for item in items
        if item.status == "accepted"
        and not (item.parent or item.target)
        and (not item.fragments or item.end - item.start >= least)
        and (item.label if has_labels else score_of(item) is not None)
    ]
    return max(whole, key=lambda item: item.decided, default=None)


def verdicts_by_person(project: Project, layer: str) -> dict[str, dict[str, Item]]:
    """By document and person, the gold among them. Someone who works blind gets only their own."""
    found: dict[str, dict[str, Item]] = {}
    for entry in project.entries():
        if people := [person for worked_on, person in project.contributions(entry.uid) if worked_on == layer]:
            text = project.text(entry)[0]
            for person in people:
                if verdict := verdict_among(project.items(entry.uid, layer, person), text, layer):
                    found.setdefault(entry.uid, {})[person] = verdict
    return found


def pooled_verdicts(project: Project, layer: str) -> dict[str, Item]:
    """By document: the gold's, or else the commonest label with the mean score. A tie is no verdict."""
    pooled = {}
    for uid, by_person in verdicts_by_person(project, layer).items():
        given = [by_person[GOLD]] if GOLD in by_person else list(by_person.values())
        schema = derived_layers()[layer]
        (label, votes), *others = Counter(schema.canonical(item.label) for item in given).most_common()
        scores = [score for item in given if (score := score_of(item)) is not None]
        if not others or others[0][1] < votes:
            values = {"score": fsum(scores) / len(scores)} if scores else {}
            pooled[uid] = Item(id=uid, fragments=given[0].fragments, label=label, values=values)
    return pooled
