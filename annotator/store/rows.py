"""Records as the file has them, and the lineage that tells which of two copies of one is the newer."""

import hashlib
import os
import time
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

import msgspec

from annotator.store.database import Database

Kind = Literal["document", "item", "review", "tree", "scheme", "mend"]


class Variant(NamedTuple):
    """A record as one copy of the project has it."""

    annotator: str
    revision: int
    position: int
    body: str | None
    lineage: str

    @property
    def stamps(self) -> frozenset[str]:
        return frozenset(self.lineage.split())

    @property
    def recency(self) -> list[str]:
        return sorted(self.lineage.split(), reverse=True)

    @property
    def time(self) -> datetime | None:
        """Of its last change, by the clock of the machine on which that was made."""
        milliseconds = int(max(self.lineage.split(), default="0")[:11], 16)
        return datetime.fromtimestamp(milliseconds / 1000) if milliseconds else None


class Row(NamedTuple):
    id: str
    kind: Kind
    document: str
    layer: str
    annotator: str
    revision: int
    position: int
    body: str | None
    lineage: str
    lemma: str | None
    held: str | None
    clash: str | None

    @property
    def shown(self) -> Variant:
        return Variant(*self[4:9])

    @property
    def variants(self) -> list[Variant]:
        if self.held is None:
            return [self.shown] if self.lineage or self.body else []
        held = msgspec.json.decode(self.held, type=list[Variant])
        is_changed_since = all(self.lineage != variant.lineage for variant in held)
        return newest([*held, self.shown] if is_changed_since else held)

    def showing(self, shown: Variant, variants: list[Variant], clash: str | None) -> "Row":
        held = None if variants == [shown] else msgspec.json.encode(variants).decode()
        return Row._make((*self[:4], *shown, self.lemma, held, clash))


COLUMNS = ", ".join(Row._fields)


def read_rows(database: Database, where: str, *parameters: object) -> list[Row]:
    return list(map(Row._make, database.query(f"SELECT {COLUMNS} FROM records WHERE {where}", *parameters)))


def newest(variants: Iterable[Variant]) -> list[Variant]:
    """Those from which no other descends, the latest first. Of two with one lineage, the first given."""
    distinct: dict[frozenset[str], Variant] = {}
    for variant in variants:
        distinct.setdefault(variant.stamps, variant)
    kept = [variant for stamps, variant in distinct.items() if not any(stamps < other for other in distinct)]
    return sorted(kept, key=lambda variant: variant.recency, reverse=True) if len(kept) > 1 else kept


def new_stamp() -> str:
    """Unique, and sorts by time."""
    return f"{time.time_ns() // 10**6:011x}{os.urandom(3).hex()}"


def first_stamp(kind: Kind, body: str | None) -> str | None:
    """What people share starts from its content, so that two imports of one text have one lineage."""
    if kind in ("item", "review", "mend") or body is None:
        return None
    return "0" * 11 + hashlib.sha256(body.encode()).hexdigest()[:12]
