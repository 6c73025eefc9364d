"""From rows of cells to documents: where the header is, and which column holds the texts."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.languages import guess_language, language_code
from annotator.formats.files import warn
from annotator.formats.tables import UnclearColumnError

_SURE = ("text", "tekst")
_LIKELY = (
    *("texts", "teksten", "sentence", "zin", "content", "inhoud", "body", "full text", "review"),
    *("review text", "recensie", "tweet", "message", "bericht", "paragraph", "alinea"),
    *("sentences", "zinnen", "reviews", "recensies", "tweets"),
)
_LANGUAGE = ("lang", "language", "taal")
SURELY = 2
_TITLE_ROWS = 20
MOST_COLUMNS = 1000
MOST_ROWS = 1_000_000
TOO_MANY_ROWS = f"has over {MOST_ROWS:,} rows. Split it into parts."


class Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def _key(cell: str) -> str:
    return " ".join(cell.lower().replace("_", " ").split())


def names_texts(row: Row, column: str | None) -> int:
    """How surely a row is a header that names the column of texts, from 0 to SURELY."""
    keys = {_key(cell) for cell in row.cells if len(cell) < 500}
    if not keys.isdisjoint(_SURE) or (column and not column.isdecimal() and _key(column) in keys):
        return SURELY
    return int(not keys.isdisjoint(_LIKELY) and _is_header(row))


class Table:
    def __init__(self, path: Path, place: str, rows: list[Row], column: str | None) -> None:
        """`rows` are not empty. `place` is the file, with the sheet if there are several."""
        self.path, self.place, self.wanted = path, place, column
        start, has_header = _start(rows[: 3 * _TITLE_ROWS], column)
        self.header = rows[start] if has_header else None
        self.rows = rows[start + has_header :]
        width = max(len(row.cells) for row in rows[start:])
        if width > MOST_COLUMNS:
            raise InputError.at(place, None, f"has over {MOST_COLUMNS:,} columns. Remove those not needed.")
        given = self.header.cells if self.header else []
        self.names: list[str] = []
        seen = Counter[str]()
        for at in range(width):
            name = (" ".join(given[at].split()) if at < len(given) else "") or f"column {at + 1}"
            seen[_key(name)] += 1
            self.names.append(name if seen[_key(name)] == 1 else f"{name} ({seen[_key(name)]})")
        self.keys = [_key(name) for name in self.names]

    def _cells(self, at: int, most: int | None = None) -> list[str]:
        return [row.cells[at] for row in self.rows[:most] if at < len(row.cells) and row.cells[at].strip()]

    def named_column(self) -> int | None:
        """The one that was asked for, or else that its name gives away."""
        if self.wanted:
            numbers = [str(at + 1) for at in range(len(self.keys))]
            return next(
                (each.index(key) for each in (self.keys, numbers) if (key := _key(self.wanted)) in each), None
            )
        for names in (_SURE, _LIKELY):
            found = [at for at, key in enumerate(self.keys) if key.removesuffix(" (2)") in names]
            if len(found) == 1 and (names is _SURE or self._length(found[0]) >= 2):
                return found[0]
            if found:
                break
        return None

    def _length(self, at: int) -> float:
        """The mean number of words in a cell."""
        cells = self._cells(at, 500)
        return sum(any(map(str.isalpha, word)) for cell in cells for word in cell[:500].split()) / max(
            1, len(cells)
        )

    def text_column(self) -> int:
        if (named := self.named_column()) is not None:
            return named
        lengths = {at: self._length(at) for at in range(len(self.names))}
        prose = [at for at, length in lengths.items() if length >= 3] if len(lengths) > 1 else [0]
        if len(prose) == 1 and not self.wanted:
            title = self.names[prose[0]]
            if self.header and " " in title and not title.startswith("column ") and not title.endswith("?"):
                doubt = f"{title!r} was taken for a column's name. If it is a text, add a header above it."
                warn(InputError.at(self.place, self.header.number, doubt))
            return prose[0]
        columns = {
            self.names[at]: "".join(self._cells(at, 50)[:1])[:200]
            for at in sorted(lengths, key=lambda at: -lengths[at])
        }
        problem = (
            f"there is no column {self.wanted!r}"
            if self.wanted
            else "it is not clear which column holds the texts"
        )
        listed = ", ".join(repr(name[:40]) for name in self.names[:20]) + (", …" if len(columns) > 20 else "")
        error = UnclearColumnError(
            f'{self.place}: {problem}. Call it "text", or name it with --column: {listed}.'
        )
        error.path, error.columns = self.path, columns
        raise error

    def documents(self, name: str) -> list[Document]:
        if not self.rows:
            raise InputError.at(self.place, None, "there are no rows below the header. Add the texts.")
        at = self.text_column()
        rows = [row for row in self.rows if at < len(row.cells) and row.cells[at].strip()]
        if not rows:
            raise InputError.at(self.place, None, f"the column {self.names[at]!r} is empty. Name another.")
        if blank := [row for row in self.rows if at >= len(row.cells) or not row.cells[at].strip()]:
            self._remark(blank, f"nothing in the column {self.names[at]!r}", "left out")
        # The overview and search group by "genre", however the header spells it.
        names = [
            key if key in ("id", "genre", *_LANGUAGE) else name
            for name, key in zip(self.names, self.keys, strict=True)
        ]
        metas = [
            {
                names[other]: value
                for other, cell in enumerate(row.cells)
                if other != at and (value := cell.strip())
            }
            for row in rows
        ]
        texts = [row.cells[at] for row in rows]
        has_ids = len({meta["id"] for meta in metas if "id" in meta}) == len(metas)
        languages = self._languages(rows, texts, metas)
        return [
            Document(id=meta.pop("id") if has_ids else f"{name}-{number}", text=text, lang=lang, meta=meta)
            for number, (text, lang, meta) in enumerate(zip(texts, languages, metas, strict=True), 1)
        ]

    def _languages(self, rows: list[Row], texts: list[str], metas: list[dict[str, str]]) -> list[str]:
        """A text too short to tell has the language of the table."""
        key = next((key for key in _LANGUAGE if key in self.keys), "")
        usual = guess_language(" ".join(text[:200] for text in texts[:100]))
        languages, foreign = [], []
        for row, text, meta in zip(rows, texts, metas, strict=True):
            if code := language_code(meta.get(key, "")):
                del meta[key]
            elif key in meta:
                foreign.append(row)
            languages.append(code or guess_language(text, usual))
        if foreign:
            self._remark(foreign, "a language other than English or Dutch", "taken for the nearer of these")
        return languages

    def _remark(self, rows: list[Row], fault: str, outcome: str) -> None:
        others = f", as were {len(rows) - 1:,} more" if len(rows) > 1 else ""
        warn(InputError.at(self.place, rows[0].number, f"this row has {fault}. It was {outcome}{others}."))


def _start(rows: list[Row], column: str | None) -> tuple[int, bool]:
    """The first row below any titles, and whether it is a header."""
    widest = max(row.filled for row in rows)
    first = next(at for at, row in enumerate(rows) if 2 * row.filled > widest)
    named = [at for at, row in enumerate(rows[:_TITLE_ROWS]) if names_texts(row, column)]
    sure = [at for at in named if names_texts(rows[at], column) == SURELY]
    if widest == 1:
        return (named[0], True) if named and named[0] < 3 else (0, False)
    # A header may be mostly empty, but a word alone in the corner is a title.
    sparse = [at for at in named if at < first and (rows[at].filled > 1 or not rows[at].cells[0].strip())]
    if first in named or sparse:
        return first if first in named else sparse[-1], True
    # A title may take several cells. But below a header, "text" is a value, such as a kind of message.
    for at in sure:
        row, top = rows[at], rows[first]
        is_title = top.filled < row.filled or row.number - top.number > at - first or not _is_header(top)
        if is_title and _is_header(row):
            return at, True
    return first, _is_header(rows[first])


def _is_header(row: Row) -> bool:
    """Names are no numbers or dates, and no sentences other than a survey's questions."""
    cells = [cell.strip() for cell in row.cells]
    return not any(
        re.fullmatch(r"[-\d.,:/ ]+", cell)
        or (len(cell.split()) > (2 if cell.endswith((".", "!")) else 5) and not cell.endswith(("?", ":")))
        for cell in cells
    )
