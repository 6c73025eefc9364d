"""Suggestions as they were before a mend cut into them, since imported ones cannot be made again."""

from collections.abc import Sequence

from msgspec import Struct

from annotator.core.items import Item, with_status
from annotator.store import packing
from annotator.store.database import Database
from annotator.store.edition import Edition
from annotator.store.revisions import as_json, decoded


class Batch(Struct, array_like=True):
    """One passage's, as the table of suggestions had them."""

    layer: str
    stamp: str
    body: bytes


def _extents(items: Sequence[Item]) -> dict[str, list[int]]:
    return {item.id: [end - start for start, end in item.fragments] for item in items}


class SetAside:
    def __init__(self, database: Database, old: Edition, new: Edition) -> None:
        self._db, self._old, self._new, self._key = database, old, new, f"set aside:{new.uid}"
        stored = database.value("SELECT value FROM state WHERE key = ?", self._key)
        self._batches = decoded(database, stored or "[]", list[Batch])

    def _items(self, batch: Batch, edition: Edition) -> list[Item]:
        return packing.unpacked(self._db, edition, batch.body, Item)

    def keep(self, batch: Batch) -> None:
        """If this change of the text alters any of them. A model's present ones are simply made again."""
        if batch.stamp not in (packing.IMPORTED, ""):
            return
        before = _extents(self._items(batch, self._old))
        if before == _extents(self._items(batch, self._new)):
            return
        if not before.keys() <= {item.id for each in self._batches for item in self._items(each, self._old)}:
            self._batches.append(batch)
            self._db.query("REPLACE INTO state VALUES (?, ?)", self._key, as_json(self._batches))

    def bring_back(self, suggested: dict[str, list[Item]], modelled: set[str]) -> None:
        """Those whose words have returned, and the first extent of those that are still there."""
        for batch in reversed(self._batches):
            present = {item.id: item for item in suggested.get(batch.layer, ())}
            earlier = {item.id for item in self._items(batch, self._old)}
            back = {
                item.id: item
                for item in self._items(batch, self._new)
                if item.id in present or item.id not in earlier
            }
            if back:
                merged = {**back, **{id: item for id, item in present.items() if id not in back}}
                suggested[batch.layer] = with_status(merged.values(), "suggested")
                modelled |= set() if batch.stamp == packing.IMPORTED else {batch.layer}
