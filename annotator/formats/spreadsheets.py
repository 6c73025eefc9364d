"""Tables as CSV that a spreadsheet opens safely."""

import codecs
import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from annotator.formats.files import writing


def in_columns(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[Sequence[object]]:
    """The header, and then the rows, with an empty cell for what one lacks."""
    yield columns
    yield from ([row.get(name, "") for name in columns] for row in rows)


def write_spreadsheet(rows: Iterable[Sequence[object]], path: Path, delimiter: str = "") -> None:
    """By default with tabs in a .tsv, and else with commas."""
    delimiter = delimiter or ("\t" if path.suffix.lower() == ".tsv" else ",")
    with writing(path) as stream:
        stream.write(codecs.BOM_UTF8)  # Without it, Excel misreads UTF-8.
        writer = csv.writer(codecs.getwriter("utf-8")(stream), delimiter=delimiter)
        writer.writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    if isinstance(value, str):
        return f"'{value}" if _is_formula(value) else value
    return round(value, 6) if isinstance(value, float) else value


def as_typed(value: str) -> str:
    """Undoes `_cell`."""
    return value[1:] if value.startswith("'") and _is_formula(value) else value


def _is_formula(value: str) -> bool:
    """Also behind apostrophes, so that one of the text's own can be told from the one that guards it."""
    return value.lstrip("'").lstrip().startswith(("=", "+", "-", "@"))
