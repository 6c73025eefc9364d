"""Several people's work on the same documents, read in bulk for comparing."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.core.items import Item, in_reading_order, with_status
from annotator.core.spans import Span, bridged
from annotator.store.project import Entry, Project

_REVIEWS = """FROM records WHERE kind = 'review' AND body IS NOT NULL
AND document IN (SELECT id FROM records WHERE kind = 'document' AND body IS NOT NULL)"""


class Version(NamedTuple):
    """One person's work on one layer of one document."""

    items: list[Item]
    """Those that stand: no rejections, and nothing that hangs from one."""
    reviewed: list[Span]
    """Sorted, and apart."""


class Parallel(NamedTuple):
    entry: Entry
    text: str
    passages: list[Span]
    versions: list[Version]
    """In the order in which the people were named."""


def reviewers_by_layer(project: Project) -> dict[str, list[str]]:
    """Also of layers that have no definition."""
    people: dict[str, list[str]] = {}
    for layer, name in project.db.query(f"SELECT DISTINCT layer, annotator {_REVIEWS}"):
        people.setdefault(layer, []).append(name)
    return {layer: sorted(names, key=str.casefold) for layer, names in sorted(people.items())}


def reviews_by_document(project: Project, layer: str) -> dict[str, dict[str, list[Span]]]:
    """By uid and person, the stretches as they were recorded."""
    reviews: dict[str, dict[str, list[Span]]] = {}
    for uid, name, bodies in project.db.query(
        f"SELECT document, annotator, group_concat(body) {_REVIEWS} AND layer = ? GROUP BY 1, 2", layer
    ):
        reviews.setdefault(uid, {})[name] = project.decode(f"[{bodies}]", list[Span])
    return reviews


def read_parallel(
    project: Project, entry: Entry, layer: str, people: Sequence[str], reviews: dict[str, list[Span]]
) -> Parallel:
    """`reviews` is this document's part of `reviews_by_document`."""
    text, passages = project.text(entry)
    versions = [
        Version(_accepted(project.items(entry.uid, layer, name)), bridged(reviews[name], text))
        if name in reviews
        else Version([], [])
        for name in people
    ]
    return Parallel(entry, text, passages, versions)


def _accepted(items: list[Item]) -> list[Item]:
    if all(item.status == "accepted" for item in items):
        return items
    return with_status(in_reading_order(items) if any(item.parent for item in items) else items, "accepted")
