"""What a merge could not decide, and a person's choice in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from annotator.core.spans import touch
from annotator.store.history import Command
from annotator.store.merging import Pairs, counted_clashes
from annotator.store.project import Project
from annotator.store.reconciling import OTHER_TEXT, Family, decode_item, extent, meaning, origin, reconcile
from annotator.store.revisions import leveller
from annotator.store.rows import Row, Variant, new_stamp, read_rows


class Side(NamedTuple):
    row: Row
    variant: Variant


class Clash(NamedTuple):
    key: str
    sides: list[Side]
    """The one that stands for now comes first."""

    @property
    def is_of_texts(self) -> bool:
        return self.key.startswith(OTHER_TEXT)


def find_clashes(project: Project) -> list[Clash]:
    groups: dict[str, list[Row]] = {}
    for row in sorted(
        read_rows(project.db, "clash IS NOT NULL"),
        key=lambda row: (row.document, row.layer, row.position, row.id),
    ):
        groups.setdefault(row.clash or "", []).append(row)
    found = []
    for key, rows in groups.items():
        sides: dict[object, Side] = {}
        level = leveller(project.db, rows[0].kind, rows[0].document, {row.id: row.variants for row in rows})
        for row in sorted(rows, key=lambda row: row.id != key):
            for variant in row.variants[:1] if key.startswith(OTHER_TEXT) else row.variants:
                sides.setdefault(meaning(row.kind, level(variant)), Side(row, variant))
        found.append(Clash(key, list(sides.values())))
    return found


def settle(project: Project, choices: Sequence[tuple[Clash, Side | None]], annotator: str) -> None:
    """One step of undo. Of differing texts, None keeps all. The choice outdates every side, in any copy."""
    by_family: dict[Family, list[tuple[Clash, Side]]] = {}
    for clash, chosen in choices:
        for side in clash.sides if clash.is_of_texts else [chosen or clash.sides[0]]:
            is_kept = chosen in (None, side)
            outcome = side if is_kept else Side(side.row, side.variant._replace(body=None))
            by_family.setdefault(Family.of(side.row), []).append((clash, outcome))
    with project.db.transaction():
        pairs: Pairs = []
        for family, outcomes in by_family.items():
            pairs += _settled(project, family, family.rows(project.db), outcomes)
        project.history.adopt(annotator, Command(f"Settle {counted_clashes(len(choices))}"), pairs)


def _settled(
    project: Project, family: Family, rows: dict[str, Row], outcomes: list[tuple[Clash, Side]]
) -> Iterator[tuple[Row, Row]]:
    stamp, variants = new_stamp(), {record: row.variants for record, row in rows.items()}
    members: dict[str | None, list[str]] = {}
    for row in rows.values():
        members.setdefault(row.clash, []).append(row.id)

    def decide(record: str, variant: Variant) -> None:
        stamps = sorted({stamp}.union(*(each.stamps for each in variants[record])))
        variants[record] = [variant._replace(lineage=" ".join(stamps))]

    heirs: dict[str, str] = {}
    level = leveller(project.db, family.kind, family.document, variants)
    for clash, (row, chosen) in outcomes:
        decide(row.id, chosen)
        for record in members.get(clash.key, ()):
            other = variants[record][0]
            if record != row.id and not _are_apart(family.kind, level(chosen), level(other)):
                decide(record, other._replace(body=None))
                heirs[record] = row.id
    # The arguments of a predicate that gave way go to the one that was chosen.
    for record, held in variants.items() if heirs and family.kind == "item" else ():
        variants[record] = [_passed_on(variant, heirs, stamp) for variant in held]
    keys = {clash.key for clash, _ in outcomes}
    cleared = {record: row._replace(clash=None) if row.clash in keys else row for record, row in rows.items()}
    return (
        (rows[row.id], row) for row in reconcile(project, family, cleared, variants) if row != rows[row.id]
    )


def _are_apart(kind: str, one: str | None, other: str | None) -> bool:
    """Two short spans can both clash with a long one, and not with each other."""
    if not (one and other):
        return False
    if kind == "item" and origin(decode_item(one)) == origin(decode_item(other)) != ():
        return False
    these, those = extent(kind, one), extent(kind, other)
    return these != those and not touch(these, those)


def _passed_on(variant: Variant, heirs: dict[str, str], stamp: str) -> Variant:
    item = decode_item(variant.body) if variant.body else None
    if not item or not (item.parent in heirs or item.target in heirs):
        return variant
    item = replace(
        item, parent=heirs.get(item.parent, item.parent), target=heirs.get(item.target, item.target)
    )
    return variant._replace(body=msgspec.json.encode(item).decode(), lineage=f"{variant.lineage} {stamp}")
