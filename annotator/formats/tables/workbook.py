"""Excel workbooks in."""

import re
from collections.abc import Iterator
from datetime import date, time
from io import BytesIO
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.files import warn
from annotator.formats.packages import damaged, package_parts
from annotator.formats.tables.layout import Row, Table

MOST_CELLS = 20_000_000
_FILLED = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")


def read(path: Path, name: str, column: str | None) -> Iterator[Document]:
    """The sheets that name a column of texts; if none does, all of them."""
    sheets = _sheets(path)
    if not sheets:
        raise InputError.at(path, None, "all its cells are empty. Choose a file that holds text.")
    tables = {
        title: Table(path, f"{path}, sheet {title!r}" if len(sheets) > 1 else str(path), rows, column)
        for title, rows in sheets.items()
    }
    chosen = {title: table for title, table in tables.items() if table.named_column() is not None} or tables
    if others := [repr(title) for title in tables if title not in chosen]:
        warn(
            InputError.at(path, None, f"left out the sheets without a column of texts: {', '.join(others)}.")
        )
    for title, table in chosen.items():
        yield from table.documents(f"{name}/{title}" if len(chosen) > 1 else name)


def _sheets(path: Path) -> dict[str, list[Row]]:
    data, parts = package_parts(path)
    if "xl/workbook.xml" not in parts:
        raise damaged(path, "it holds no workbook")
    if sum(map(_area, parts.values())) > MOST_CELLS:
        cure = "Delete stray cells far from the table, or split it."
        raise InputError.at(path, None, f"its sheets stretch over more than {MOST_CELLS:,} cells. {cure}")
    found: dict[str, list[Row]] = {}
    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            for sheet in book.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                    values = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                        skip_empty_area=False
                    )
                    rows = (Row(number, list(map(_shown, cells))) for number, cells in enumerate(values, 1))
                    found[sheet.name] = [row for row in rows if any(map(str.strip, row.cells))]
    except (CalamineError, ValueError, OverflowError) as error:
        raise damaged(path, error) from error
    return {title: rows for title, rows in found.items() if rows}


def _area(part: bytes) -> int:
    """The library sets aside memory for every cell up to the last filled one, and aborts if it cannot."""
    height, letters = 0, {b"A"}
    for match in _FILLED.finditer(part):
        letters.add(match[1])
        height = max(height, int(match[2][:12]))
    last = max((each.upper()[:8] for each in letters), key=lambda each: (len(each), each))
    return height * sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))


def _shown(value: object) -> str:
    """As the same table would have it in CSV."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat() if isinstance(value, date | time) else str(value)
