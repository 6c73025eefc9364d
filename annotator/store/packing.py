"""Parses and suggestions as the file has them: like records, in offsets that later mends leave alone."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from annotator.core.carrying import Carrier, extent
from annotator.core.items import Item
from annotator.core.mends import Mend, Revision
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.store.database import Database
from annotator.store.edition import Edition, hull
from annotator.store.revisions import UNMENDED, decoded

T = TypeVar("T", Item, Sentence)
WHOLE = -1
"""In place of a passage: the suggestions are for the whole document."""
IMPORTED = "imported"
"""The stamp of suggestions that came from a file. They stay until someone changes the model or a tree."""
_PART, _NEXT_ITEM = 32_000, b'},{"id":'


class _Mended(Struct, Generic[T]):
    mends: list[Mend]
    things: list[T]


_SHAPES: dict[type, Any] = {Item: list[Item] | _Mended[Item], Sentence: list[Sentence] | _Mended[Sentence]}


def key(edition: Edition | None, passage: int) -> float:
    """What a passage is filed under, given its start."""
    return edition.key(passage) if edition and passage != WHOLE else passage


def start(edition: Edition | None, key: float) -> int:
    return edition.position(key) if edition and key != WHOLE else int(key)


def _hull(things: Sequence[T]) -> Span:
    return hull(extent(each) if isinstance(each, Item) else each.span for each in things)


def _carried(carrier: Carrier, things: Sequence[T]) -> list[T]:
    if things and isinstance(things[0], Item):
        return carrier.items(things)
    return carrier.sentences(things)  # type: ignore[arg-type, return-value]


def packed(edition: Edition | None, things: Sequence[T]) -> bytes:
    value: object = things
    if edition and things:
        mends, carrier = edition.local(_hull(things))
        value = _Mended(list(mends), _carried(carrier, things)) if mends else _carried(carrier, things)
    return zlib.compress(msgspec.json.encode(value), 1)


def unpacked(database: Database, edition: Edition | None, stored: bytes, kind: type[T]) -> list[T]:
    try:
        value: list[T] | _Mended[T] = decoded(database, zlib.decompress(stored), _SHAPES[kind])
    except zlib.error as error:
        raise database.damaged() from error
    things: list[T] = value if isinstance(value, list) else value.things
    if not (edition and things):
        return things
    seen = UNMENDED if isinstance(value, list) else Revision(value.mends)
    return _carried(edition.carrier(seen, _hull(things)), things)


def unpacked_in_parts(database: Database, edition: Edition | None, stored: bytes) -> Iterator[list[Item]]:
    """The same items, a millisecond's worth at a time; but those of a mended text are carried all at once."""
    inflater, waiting = zlib.decompressobj(), b""
    for at in range(0, 0 if edition else len(stored), _PART):
        try:
            waiting += inflater.decompress(stored[at : at + _PART])
        except zlib.error as error:
            raise database.damaged() from error
        # A cut inside an item's values leaves brackets open, so it waits for more.
        with suppress(ValueError, msgspec.DecodeError):
            cut = waiting.rindex(_NEXT_ITEM) + 1
            items, waiting = (
                msgspec.json.decode(waiting[:cut] + b"]", type=list[Item]),
                b"[" + waiting[cut + 1 :],
            )
            yield items
    is_plain = inflater.eof and waiting.startswith(b"[")
    yield decoded(database, waiting, list[Item]) if is_plain else unpacked(database, edition, stored, Item)
