"""Several people's work on the same documents, read in bulk for comparing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from annotator.core.items import Item, in_reading_order, with_status
from annotator.core.progress import Progress, silent
from annotator.core.spans import Span, bridged
from annotator.store.project import Entry, Project
from annotator.store.revisions import ORIGINAL

_IS_REVIEW = "kind = 'review' AND body IS NOT NULL"
_REVIEWS = f"""FROM records WHERE {_IS_REVIEW}
AND document IN (SELECT id FROM records WHERE kind = 'document' AND body IS NOT NULL)"""
_ITEMS = """FROM records INDEXED BY records_by_person WHERE kind = 'item' AND body IS NOT NULL
AND layer = ? AND document IN (SELECT value FROM json_each(?))"""
_TEXTS = "SELECT document, text, passages FROM texts WHERE document IN (SELECT value FROM json_each(?))"
_AT_ONCE = 100
"""Documents: a query for each would take most of the time in a corpus of single sentences."""
_ITEM_LIST, _SPAN_LIST = list[Item], list[Span]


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
    # From one pair to the next in the index, where DISTINCT would read every review.
    after = f"SELECT * FROM (SELECT layer, annotator FROM records WHERE {_IS_REVIEW} AND {{}} LIMIT 1)".format
    query = f"""{after("layer = ?1 AND annotator > ?2 ORDER BY annotator")}
    UNION ALL {after("layer > ?1 ORDER BY layer, annotator")} LIMIT 1"""
    layer = name = ""
    while rows := project.db.query(query, layer, name):
        layer, name = rows[0]
        if project.db.value(f"SELECT 1 {_REVIEWS} AND layer = ? AND annotator = ? LIMIT 1", layer, name):
            people.setdefault(layer, []).append(name)
    return {layer: sorted(names, key=str.casefold) for layer, names in sorted(people.items())}


def read_parallels(
    project: Project, layer: str, people: Sequence[str], fewest: int = 2, progress: Progress = silent
) -> Iterator[Parallel]:
    """The documents of which at least `fewest` of these people reviewed something, in the project's order."""
    reviews = _bodies(project, f"{_REVIEWS} AND layer = ?", layer)
    entries = [
        entry for entry in project.entries() if sum((entry.uid, name) in reviews for name in people) >= fewest
    ]
    for first in range(0, len(entries), _AT_ONCE):
        progress("Reading", first / len(entries))
        batch = entries[first : first + _AT_ONCE]
        uids = msgspec.json.encode([entry.uid for entry in batch]).decode()
        items = _bodies(project, _ITEMS, layer, uids)
        texts = {uid: rest for uid, *rest in project.db.query(_TEXTS, uids)}
        for entry in batch:
            if entry.uid not in texts:
                raise project.db.damaged()
            if entry.revision != ORIGINAL:
                yield _mended(project, entry, layer, people)
                continue
            text, passages = texts[entry.uid]
            versions = [
                Version(
                    standing(project.decode(items.get(key, "[]"), _ITEM_LIST)),
                    bridged(project.decode(reviews[key], _SPAN_LIST), text),
                )
                if (key := (entry.uid, name)) in reviews
                else Version([], [])
                for name in people
            ]
            yield Parallel(entry, text, project.decode(passages, _SPAN_LIST), versions)


def _mended(project: Project, entry: Entry, layer: str, people: Sequence[str]) -> Parallel:
    text, passages = project.text(entry)
    versions = [
        Version(standing(project.items(entry.uid, layer, name)), bridged(stretches, text))
        if (stretches := project.reviewed(entry.uid, layer, name))
        else Version([], [])
        for name in people
    ]
    return Parallel(entry, text, passages, versions)


def _bodies(project: Project, source: str, *parameters: object) -> dict[tuple[str, str], str]:
    """By document and person, as a JSON list."""
    rows = project.db.query(
        f"SELECT document, annotator, group_concat(body) {source} GROUP BY 1, 2", *parameters
    )
    return {(uid, name): f"[{bodies}]" for uid, name, bodies in rows}


def standing(items: list[Item]) -> list[Item]:
    if all(item.status == "accepted" for item in items):
        return items
    return with_status(in_reading_order(items) if any(item.parent for item in items) else items, "accepted")
