"""Tables as CSV that a spreadsheet opens safely."""

import codecs
import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import BinaryIO


def as_spreadsheet(
    columns: Sequence[str], rows: Iterable[Mapping[str, object]], delimiter: str = ","
) -> bytes:
    stream = io.BytesIO()
    write_spreadsheet(
        chain([columns], ([row.get(name, "") for name in columns] for row in rows)), stream, delimiter
    )
    return stream.getvalue()


def write_spreadsheet(rows: Iterable[Sequence[object]], stream: BinaryIO, delimiter: str = ",") -> None:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    stream.write(codecs.BOM_UTF8)
    csv.writer(codecs.getwriter("utf-8")(stream), delimiter=delimiter).writerows(
        map(cell, row) for row in rows
    )


def cell(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    if isinstance(value, str):
        return f"'{value}" if _is_formula(value) else value
    return round(value, 6) if isinstance(value, float) else value


def as_typed(value: str) -> str:
    """Undoes `cell`."""
    return value[1:] if value.startswith("'") and _is_formula(value) else value


def _is_formula(value: str) -> bool:
    """Also behind apostrophes, so that one of the text's own can be told from the one that guards it."""
    return value.lstrip("'").lstrip().startswith(("=", "+", "-", "@"))
