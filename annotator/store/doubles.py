"""Items that a merge of labels makes the same, such as a target with both of two categories."""

from collections.abc import Iterator, Sequence

import msgspec

from annotator.core.items import Item
from annotator.store.filing import Change
from annotator.store.project import Project

_Key = tuple[str, str, int]


def without_doubles(project: Project, layer: str, renamed: Sequence[Change]) -> list[Change]:
    """The changes, with deletions for the doubles. One that says anything of its own stays."""
    changes = {change.id: change for change in renamed}
    crowded = project.db.query(
        """SELECT document, annotator, position FROM records WHERE kind = 'item' AND layer = ?
        AND body IS NOT NULL AND json_extract(body, '$.parent') IS NULL
        GROUP BY 1, 2, 3 HAVING count(*) > 1""",
        layer,
    )
    touched = {(change.document, change.owner, change.position) for change in renamed}
    query = "SELECT json_extract(body, '$.target') FROM records WHERE kind = 'item' AND layer = ?"
    places = touched.intersection(crowded)
    ends = {end for (end,) in project.db.query(query, layer)} if places else set()
    for key in places:
        changes |= {change.id: change for change in _deletions(project, layer, key, changes, ends)}
    return list(changes.values())


def _deletions(
    project: Project, layer: str, key: _Key, changes: dict[str, Change], ends: set[str]
) -> Iterator[Change]:
    uid, owner, position = key
    rows = project.db.query(
        """SELECT id, revision, body FROM records WHERE kind = 'item' AND document = ? AND layer = ?
        AND position = ? AND +annotator = ? AND body IS NOT NULL ORDER BY rowid""",
        *(uid, layer, position, owner),
    )
    revisions = {record: revision for record, revision, _ in rows}
    items = [
        changed if record in changes and isinstance(changed := changes[record].body, Item) else stored
        for record, _, body in rows
        for stored in [project.decode(body, Item)]
    ]

    def claim(item: Item) -> bytes:
        said = item.fragments, item.label, item.target, item.status, item.values, item.note, item.unsure
        return msgspec.json.encode((revisions[item.id], *said), order="sorted")

    def parts(whole: Item) -> list[Item]:
        return [item for item in items if item.parent == whole.id]

    kept: list[Item] = []
    wholes = [item for item in items if item.fragments and not item.parent and item.status == "accepted"]
    for item in sorted(wholes, key=lambda item: -len(parts(item))):
        is_double = any(
            claim(other) == claim(item) and {*map(claim, parts(item))} <= {*map(claim, parts(other))}
            for other in kept
            if item.id in changes or other.id in changes
        )
        if is_double and item.id not in ends:
            for each in (item, *parts(item)):
                yield Change(each.id, "item", uid, None, layer, position, revisions[each.id], None, owner)
        else:
            kept.append(item)
