"""A mended document as it now reads, and its records in and out of those offsets."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from annotator.core.carrying import Carrier, apart, extent, whole
from annotator.core.documents import anchors
from annotator.core.items import Item, Place
from annotator.core.mends import Mend, Revision, words_at
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.store.database import Database
from annotator.store.revisions import ORIGINAL, UNMENDED, decoded, read_revision, register, tree_id

_MARGIN = 256
"""How far from a mend a record may have come to start, with the white space that the mend left."""
_LETTER = 2**-22
"""Half the gap between two offsets of the original has room for more letters than a mend may have."""


class Local(NamedTuple):
    """The revision in which something is written down, and the way into it."""

    mends: tuple[Mend, ...]
    carrier: Carrier


class Edition:
    def __init__(
        self,
        database: Database,
        uid: str,
        revision: int,
        length: int,
        mends: Revision,
        text: Callable[[], str],
    ) -> None:
        self._db, self.uid, self.revision, self.mends, self.text = database, uid, revision, mends, text
        self.length = length
        """Of the original."""
        self._seen = {ORIGINAL: UNMENDED}
        self._carriers: dict[tuple[Revision, int, int], Carrier] = {}

    def seen(self, number: int) -> Revision:
        if number not in self._seen:
            self._seen[number] = read_revision(self._db, self.uid, number)
        return self._seen[number]

    def carrier(self, seen: Revision, span: Span) -> Carrier:
        """For what lies within `span` of the revision `seen`. Only the mends near it are looked at."""
        near = self.mends.near(*original_span(seen, span))
        if (key := (seen, near.start, near.stop)) not in self._carriers:
            change = seen.to(Revision(self.mends.mends[near]))
            self._carriers[key] = Carrier(
                change, self.mends.growth[near.start], self.length + seen.growth[-1], self.text
            )
        return self._carriers[key]

    def from_whole(self, seen: Revision) -> Carrier:
        """For anything in the revision `seen`."""
        return Carrier(seen.to(self.mends), 0, self.length + seen.growth[-1], self.text)

    def local(self, span: Span) -> Local:
        near = self.mends.back.near(*span)
        return Local(self.mends.mends[near], Carrier(UNMENDED, -self.mends.growth[near.start], -1, self.text))

    def numbered(self, local: Local) -> int:
        return register(self._db, self.uid, local.mends)

    def key(self, position: int) -> float:
        """Its offset in the original or, in words that a mend brought, a fraction that sorts in place."""
        back = self.mends.back
        index: int = back.near(position + 1, position + 1).start
        if index == len(back.mends) or (inside := position - back.mends[index].start) < 0:
            return position + back.growth[index]
        mend = self.mends.mends[index]
        if mend.old:
            return mend.start + inside * _LETTER if inside else mend.start
        return mend.start - 0.5 + inside * _LETTER

    def position(self, key: float) -> int:
        """The other way round."""
        whole_part, fraction = math.floor(key), key % 1
        if fraction >= 0.5:
            return self.mends.end(whole_part + 1) + round((fraction - 0.5) / _LETTER)
        return self.mends.start(whole_part) + round(fraction / _LETTER)

    def filed(self, position: int) -> int:
        return math.floor(self.key(position) + 0.5)

    def search(self, within: Span) -> tuple[Span, bool]:
        """Where what starts `within` is filed, and whether other things may be filed there too."""
        back, (start, end) = self.mends.back, within
        edges = [back.near(edge - _MARGIN, edge + _MARGIN) for edge in within]
        if all(near.start == near.stop for near in edges):
            return (start - self.mends.growth[edges[0].start], end - self.mends.growth[edges[1].start]), False
        start, end = back.around(start - _MARGIN, end + _MARGIN)
        return (max(0, start), end + 1), True

    def item(self, revision: int, item: Item) -> Item | None:
        return (
            self.carrier(self.seen(revision), extent(item)).item(item)
            if item.fragments or item.suggestion
            else item
        )

    def items(self, rows: Sequence[tuple[int, str]], within: Span | None = None) -> list[Item]:
        """From revisions and bodies; with `within`, those that start there, or whose predicate does."""
        stored = decoded(self._db, f"[{','.join(body for _, body in rows)}]", list[Item])
        items = whole([(item, self.item(row[0], item)) for row, item in zip(rows, stored, strict=True)])
        if within is None:
            return items
        starts = anchors(items)
        return [item for item in items if within[0] <= starts[item.id] < within[1]]

    def reviewed(self, revision: int, stretch: Span) -> list[Span]:
        if revision == ORIGINAL and (near := self.mends.near(*stretch)).start == near.stop:
            grown = self.mends.growth[near.start]  # The short way, since a novel has one for each sentence.
            return [(stretch[0] + grown, stretch[1] + grown)]
        return self.carrier(self.seen(revision), stretch).reviewed(stretch)

    def sentence(self, revision: int, body: str) -> Sentence | None:
        stored = decoded(self._db, body, Sentence)
        return self.carrier(self.seen(revision), stored.span).sentence(stored)

    def tree_records(self, within: Span) -> dict[str, Sentence]:
        (start, end), is_wider = self.search(within)
        first, last = tree_id(self.uid, start), tree_id(self.uid, end)
        query = """SELECT id, revision, body FROM records
        WHERE id >= ? AND id < ? AND body IS NOT NULL ORDER BY id"""
        rows = self._db.query(query, first, last)
        if is_wider:  # The one before may have a claim to the same words.
            rows[:0] = self._db.query(f"{query} DESC LIMIT 1", tree_id(self.uid, 0), first)
        trees = apart((record, self.sentence(revision, body)) for record, revision, body in rows)
        return {record: tree for record, tree in trees.items() if within[0] <= tree.start < within[1]}

    def trees(self, within: Span) -> list[Sentence]:
        return list(self.tree_records(within).values())

    def place(self, revision: int, place: Place) -> Place:
        carrier = self.carrier(self.seen(revision), hull([*place[0], *place[1]]))
        fragments = carrier.fragments(place[1])
        if not fragments:  # Its words are gone.
            gap = self.mends.start(self.seen(revision).back.start(place[1][0][0]))
            return (), (words_at(self.text(), (gap, gap)),)
        return carrier.fragments(place[0]), fragments


def original_span(seen: Revision, span: Span) -> Span:
    """The stretch of the original that holds both a span of a revision and that revision's mends."""
    if not seen.mends:
        return span
    start, end = seen.back.around(*span)
    return min(start, seen.mends[0].start), max(end, seen.mends[-1].end)


def hull(spans: Iterable[Span]) -> Span:
    edges = [edge for span in spans for edge in span]
    return min(edges, default=0), max(edges, default=0)
