"""CSV and TSV in."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.files import LARGEST_FILE, read_text
from annotator.formats.spreadsheets import as_typed
from annotator.formats.tables.layout import MOST_ROWS, SURELY, TOO_MANY_ROWS, Row, Table, names_texts

_SAMPLE = 200


def read(path: Path, name: str, column: str | None) -> Iterator[Document]:
    text = re.sub(r"\r\n?", "\n", read_text(path))
    csv.field_size_limit(LARGEST_FILE)
    if stated := re.match(r"sep=([^\n\"])\n", text):  # Excel's own hint.
        text, delimiter = text[stated.end() - 1 :], stated[1]
    else:
        delimiter = _delimiter(path, text, column)
    rows = _all_rows(path, text, delimiter)
    if not rows:
        raise InputError.at(path, None, "all its cells are empty. Choose a file that holds text.")
    table = Table(path, str(path), rows, column)
    width = len((table.header or table.rows[0]).cells)
    for row in table.rows:
        if any(cell.strip() for cell in row.cells[width:]):
            problem = f"this row has {len(row.cells)} cells, but the first has {width}"
            raise InputError.at(
                path, row.number, f"{problem}. Put a text with {delimiter!r} in it in quotes."
            )
    yield from table.documents(name)


def _rows(path: Path, text: str, delimiter: str, *, quoted: bool = True) -> Iterator[Row]:
    """Those that are not empty."""
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=quoted,
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, [as_typed(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        cure = 'Put the whole cell in quotes, and write a quote inside it twice ("").'
        raise InputError.at(path, line, f"the quotes of this row do not pair up. {cure}") from error


def _all_rows(path: Path, text: str, delimiter: str) -> list[Row]:
    def rows(quoted: bool) -> list[Row]:
        found = list(islice(_rows(path, text, delimiter, quoted=quoted), MOST_ROWS + 1))
        if len(found) > MOST_ROWS:
            raise InputError.at(path, None, TOO_MANY_ROWS)
        return found

    if delimiter != "\t" or '"' not in text:
        return rows(True)
    # Spreadsheets quote in TSV, but scripts do not: there a quote is just part of the text.
    bare = rows(False)
    with suppress(InputError):
        quoted = rows(True)
        widths = {len(row.cells) for row in bare}
        if len(quoted) == len(bare) or len(widths) > 1 or widths == {1}:
            return quoted
    return bare


def _delimiter(path: Path, text: str, column: str | None) -> str:
    """The one that gives a header, or else the most regular table. A tab leaves a lone column whole."""
    # csv.Sniffer counts characters, and so takes the commas of prose for delimiters.
    candidates = "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|"
    start = text[:1_000_000]

    def merit(delimiter: str) -> tuple[int, float]:
        rows: list[Row] = []
        with suppress(InputError):
            for row in islice(_rows(path, start, delimiter, quoted=delimiter != "\t"), _SAMPLE):
                rows.append(row)  # Those before a fault still count.
        sureness = {row.number: names_texts(row, column) for row in rows[:20]}
        header = max(rows[:20], key=lambda row: (sureness[row.number], len(row.cells)), default=None)
        if header is None or (sureness[header.number] == SURELY and len(header.cells) == 1):
            return 0, 0
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        # In prose a space follows each comma; in a table hardly any does.
        is_prose = delimiter in ",;" and start.count(delimiter) == start.count(f"{delimiter} ")
        share = max(widths.values(), default=0) / len(rows)
        return sureness[header.number] * (len(header.cells) > 1), 0 if is_prose or share < 0.5 else share + (
            delimiter == "\t"
        )

    merits = {delimiter: merit(delimiter) for delimiter in candidates}
    best = max(merits, key=lambda delimiter: merits[delimiter])
    return best if any(merits[best]) else "\t"
