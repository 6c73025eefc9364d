"""What has to be made again when a document's text changes: its passages, and what is kept by passage."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from annotator.core.carrying import BREAK
from annotator.core.documents import deal
from annotator.core.items import Item
from annotator.core.mends import Revision
from annotator.core.passages import LONGEST, find_passages
from annotator.core.spans import Span, trimmed
from annotator.store import packing
from annotator.store.database import Database
from annotator.store.edition import Edition
from annotator.store.revisions import as_json, decoded
from annotator.store.set_aside import Batch, SetAside

_SPAN = re.compile(r"\((\d+), (\d+)\)")


class Region(NamedTuple):
    """The passages from `first` up to `last`, with the mends in or against them."""

    first: int
    last: int
    start: int
    end: int


def regions(passages: Sequence[Span], change: Revision) -> list[Region]:
    found: list[Region] = []
    for mend in change.mends:
        first = bisect_left(passages, mend.start, key=lambda passage: passage[1])
        last = bisect_right(passages, mend.end, key=lambda passage: passage[0])
        start, end = mend.start, mend.end
        if first < last:
            start, end = min(start, passages[first][0]), max(end, passages[last - 1][1])
        if found and start <= found[-1].end:
            first, _, start, _ = found.pop()
        found.append(Region(first, last, start, end))
    return found


def _moved(passages: Sequence[Span], change: Revision, remade: Callable[[Region], list[Span]]) -> list[Span]:
    moved, done = list[Span](), 0
    for region in regions(passages, change):
        grown = change.growth[change.near(region.start, region.end).start]
        moved += [(start + grown, end + grown) for start, end in passages[done : region.first]]
        moved += remade(region)
        done = region.last
    grown = change.growth[-1]
    return moved + [(start + grown, end + grown) for start, end in passages[done:]]


def mended_passages(edition: Edition, original: Sequence[Span]) -> list[Span]:
    """A passage is cut anew only if a mend has brought or taken a line break, or has made it too long."""
    mends, text = edition.mends, edition.text()

    def remade(region: Region) -> list[Span]:
        start, end = trimmed(text, mends.around(region.start, region.end))
        inside = mends.mends[mends.near(region.start, region.end)]
        has_breaks = any(BREAK.search(mend.old + mend.new) for mend in inside)
        is_grown = end - start > max(2 * LONGEST, region.end - region.start + LONGEST)
        if region.last == region.first + 1 and not (has_breaks or is_grown):
            return [(start, end)] if start < end else []
        passages = [(start + first, start + last) for first, last in find_passages(text[start:end])]
        return joined(passages, [tree.span for tree in edition.trees((start, end))])

    return _moved(original, mends, remade)


def crossed(passages: Sequence[Span], sentence: Span) -> slice | None:
    """The passages of a sentence that lies in several."""
    first = bisect_right(passages, sentence[0], key=lambda passage: passage[1])
    last = bisect_left(passages, sentence[1], key=lambda passage: passage[0])
    return slice(first, last) if last > first + 1 else None


def joined(passages: list[Span], sentences: Iterable[Span]) -> list[Span]:
    """No sentence is cut."""
    for sentence in sentences:
        if run := crossed(passages, sentence):
            passages[run] = [(passages[run.start][0], passages[run.stop - 1][1])]
    return passages


def refile(database: Database, old: Edition, before: list[Span], new: Edition, after: list[Span]) -> None:
    """Passages that changed lose their parse. Their suggestions move along, and show until remade."""
    change, uid = old.mends.to(new.mends, by_word=False), new.uid
    touched = {at for region in regions(before, change) for at in range(region.first, region.last)}
    untouched = [passage for at, passage in enumerate(before) if at not in touched]
    present, moved = set(after), _moved(before, change, lambda _: [])
    stale = [before[at] for at in sorted(touched)]
    stale += [was for was, now in zip(untouched, moved, strict=True) if now not in present]
    starts = sorted(start for start, _ in present.difference(moved))
    suggested: dict[str, list[Item]] = {}
    modelled, aside = set[str](), SetAside(database, old, new)
    for start, _ in stale if before else [(0, 0)]:
        where, filed = "WHERE document = ? AND passage = ?", (uid, old.key(start))
        for layer, stamp, body in database.query(
            f"SELECT layer, stamp, body FROM suggestions {where}", *filed
        ):
            suggested.setdefault(layer, []).extend(packing.unpacked(database, new, body, Item))
            modelled |= set() if stamp == packing.IMPORTED else {layer}
            aside.keep(Batch(layer, stamp, body))
        database.query(f"DELETE FROM parses {where}", *filed)
        database.query(f"DELETE FROM suggestions {where}", *filed)
    aside.bring_back(suggested, modelled)
    for layer, items in suggested.items():
        stamp = "" if layer in modelled else packing.IMPORTED
        for start, here in zip(starts, deal(starts, items), strict=True):
            if here:
                row = uid, layer, new.key(start), stamp, packing.packed(new, here)
                database.query("REPLACE INTO suggestions VALUES (?, ?, ?, ?, ?)", *row)
    if change.mends:
        database.query(
            "UPDATE suggestions SET stamp = '' WHERE document = ? AND passage = ? AND stamp != ?",
            *(uid, packing.WHOLE, packing.IMPORTED),
        )
        _move_drafts(database, uid, change)
        _move_doubts(database, uid, change)


def _move_drafts(database: Database, uid: str, change: Revision) -> None:
    """Half-typed wordings are kept by where their sentences start."""
    for key, value in database.query("SELECT key, value FROM state WHERE key GLOB ?", f"wording:{uid}:*"):
        drafts = decoded(database, value, dict[int, str])
        moved = {change.end(start): words for start, words in drafts.items()}
        database.query("UPDATE state SET value = ? WHERE key = ?", as_json(moved), key)


def _move_doubts(database: Database, uid: str, change: Revision) -> None:
    """Those that a person has settled are known by a key that spells their place."""

    def moved(doubt: str) -> str:
        return _SPAN.sub(lambda span: str((change.start(int(span[1])), change.end(int(span[2])))), doubt)

    for key, value in database.query(
        "SELECT key, value FROM state WHERE key GLOB 'settled *' AND instr(value, ?)", uid
    ):
        doubts = [
            moved(each) if each.startswith(uid) else each for each in decoded(database, value, list[str])
        ]
        database.query("UPDATE state SET value = ? WHERE key = ?", as_json(doubts), key)
