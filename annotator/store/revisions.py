"""The revisions of a text that records count their offsets in.

A record names only the mends in or against it, so a mend elsewhere never has to rewrite it.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from annotator.core.carrying import Carrier
from annotator.core.items import Item
from annotator.core.mends import Mend, Revision, compatible
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.store.database import Database
from annotator.store.rows import Variant

T = TypeVar("T")
ORIGINAL = 1
UNMENDED = Revision()


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def decoded(database: Database, stored: str | bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(stored, type=kind)
    except msgspec.DecodeError as error:
        raise database.damaged() from error


def fingerprint(value: object) -> int:
    """Above `ORIGINAL`, and small enough for any reader of JSON."""
    return 2 + int(hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:13], 16)


def mend_id(uid: str, mend: Mend) -> str:
    """The same in every copy, so that one typo mended in two is mended once."""
    return f"{uid}:mend:{fingerprint(mend):x}"


def tree_id(uid: str, start: int) -> str:
    """The same in every copy, so that two corrections of one sentence meet in a merge; sorts by place."""
    return f"{uid}:{start:019}"


def register(database: Database, uid: str, mends: tuple[Mend, ...]) -> int:
    if not mends:
        return ORIGINAL
    number = fingerprint(mends)
    database.query("INSERT OR IGNORE INTO revisions VALUES (?, ?, ?)", uid, number, as_json(mends))
    return number


def read_revision(database: Database, uid: str, number: int) -> Revision:
    if number == ORIGINAL:
        return UNMENDED
    stored = database.value("SELECT mends FROM revisions WHERE document = ? AND revision = ?", uid, number)
    return Revision(decoded(database, stored or "", list[Mend]))


def original_text(database: Database, uid: str) -> tuple[str, list[Span]]:
    """As it was imported, with its passages."""
    rows = database.query("SELECT text, passages FROM texts WHERE document = ? AND revision = 1", uid)
    if not rows:
        raise database.damaged()
    return rows[0][0], decoded(database, rows[0][1], list[Span])


def leveller(
    database: Database, kind: str, uid: str, variants: Mapping[str, Iterable[Variant]]
) -> Callable[[Variant], str | None]:
    """Gives the bodies of these items or trees in one revision, so that their places can be compared.

    Which one follows from the variants alone, and so not from the order of merging.
    """
    numbers = {variant.revision for held in variants.values() for variant in held if variant.body}
    if len(numbers) < 2 or kind not in ("item", "tree"):
        return lambda variant: variant.body
    seen = {number: read_revision(database, uid, number) for number in numbers}
    common = compatible(sorted({mend for revision in seen.values() for mend in revision.mends}))
    original = original_text(database, uid)[0]
    text = cache(lambda: common.applied(original))

    @cache
    def carrier(number: int) -> Carrier:
        return Carrier(seen[number].to(common), 0, len(original) + seen[number].growth[-1], text)

    @cache
    def levelled(variant: Variant) -> str | None:
        if variant.body is None:
            return None
        if kind == "tree":
            sentence = carrier(variant.revision).sentence(decoded(database, variant.body, Sentence))
            return as_json(sentence) if sentence else None
        item = carrier(variant.revision).item(decoded(database, variant.body, Item))
        return as_json(replace(item, mended=False)) if item else None

    return levelled
