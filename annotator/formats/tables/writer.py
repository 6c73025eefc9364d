"""Annotations and texts out, as tables for a spreadsheet, R or pandas."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from annotator.core.documents import Document
from annotator.core.items import Item, in_reading_order
from annotator.core.wording import counted
from annotator.formats.files import writing
from annotator.formats.spreadsheets import write_spreadsheet

_TEXT_COLUMNS = ("id", "lang", "text")
_COLUMNS = (
    *("document", "lang", "annotator", "layer", "item", "part of", "target", "start", "end", "fragments"),
    *("before", "words", "after", "label", "status", "confidence", "unsure", "note", "decided"),
)
_WIDTHS = {"text": 100, "before": 45, "words": 28, "after": 45, "document": 18, "label": 16, "id": 18}
_CONTEXT = 60
_LONGEST_CELL, _SHEET_ROWS, _SHEET_COLUMNS = 32_767, 1_048_576, 16_384
"""Excel's limits."""

Cells = list[object]


class _Table:
    """Fixed columns, and then one for each field that any row has."""

    def __init__(self, fixed: Sequence[str], *fields: Iterable[str]) -> None:
        self.columns = list(fixed)
        self.fields = [list(dict.fromkeys(names)) for names in fields]
        taken = set(fixed)
        for name in chain(*self.fields):
            while name.lower() in taken:
                name = f"meta {name}"
            taken.add(name.lower())
            self.columns.append(name)

    def cells(self, kind: int, values: dict[str, Any]) -> Cells:
        found = (values.get(name, "") for name in self.fields[kind])
        return [
            each if isinstance(each, str | int | float) else msgspec.json.encode(each).decode()
            for each in found
        ]


def _texts(documents: list[Document]) -> Iterator[Sequence[object]]:
    table = _Table(_TEXT_COLUMNS, (name for document in documents for name in document.meta))
    yield table.columns
    for document in {(each.id, each.text): each for each in documents}.values():
        yield [document.id, document.lang, document.text, *table.cells(0, document.meta)]


def _annotations(documents: list[Document]) -> Iterator[Sequence[object]]:
    values = (
        name for each in documents for items in each.layers.values() for item in items for name in item.values
    )
    table = _Table(_COLUMNS, values, (name for document in documents for name in document.meta))
    yield table.columns
    for document in documents:
        whose, meta = [document.id, document.lang, document.annotator], table.cells(1, document.meta)
        if not any(document.layers.values()):  # So that a count by document shows its zero.
            opening = {"after": " ".join(document.text[:_CONTEXT].split())}
            yield [*whose, *(opening.get(name, "") for name in _COLUMNS[3:]), *table.cells(0, {}), *meta]
        for layer, items in document.layers.items():
            ordered = in_reading_order(items)
            numbers = {item.id: number for number, item in enumerate(ordered, 1)}
            for item in ordered:
                ties = [numbers[item.id], numbers.get(item.parent, ""), numbers.get(item.target, item.target)]
                rest = [*_place(item, document.text), *_decision(item), *table.cells(0, item.values)]
                yield [*whose, layer, *ties, *rest, *meta]


def _place(item: Item, text: str) -> Cells:
    if not item.fragments:
        return [""] * 6
    start, end = item.span
    before, after = text[max(0, start - _CONTEXT) : start].split(), text[end : end + _CONTEXT].split()
    parts = "; ".join(f"{first} {last}" for first, last in item.fragments) if len(item.fragments) > 1 else ""
    # The outer words may have been cut through.
    before, after = before[start > _CONTEXT :], after[: -1 if end + _CONTEXT < len(text) else None]
    return [start, end, parts, " ".join(before), item.quote(text), " ".join(after)]


def _decision(item: Item) -> Cells:
    confidence = item.suggestion.confidence if item.suggestion else None
    shown = "" if confidence is None else confidence
    return [item.label, item.status, shown, "yes" if item.unsure else "", item.note, item.decided]


def _losses(documents: list[Document]) -> list[str]:
    losses = []
    if any(sentence.source != "parser" for each in documents for sentence in each.sentences):
        losses.append("Left out: imported and corrected tokens and trees.")
    if any(any(each.layers.values()) or any(each.reviewed.values()) for each in documents):
        losses.append("Left out: which stretches were reviewed. Annotations do not import back from a table.")
    return losses


def write_annotations(documents: Iterable[Document], path: Path) -> list[str]:
    documents = list(documents)
    write_spreadsheet(_annotations(documents), path)
    return [
        "Left out: the texts beyond each annotation's context. csv-texts and xlsx hold them.",
        *_losses(documents),
    ]


def write_texts(documents: Iterable[Document], path: Path) -> list[str]:
    documents = list(documents)
    write_spreadsheet(_texts(documents), path)
    count = sum(len(items) for document in documents for items in document.layers.values())
    return [f"Left out: {counted(count, 'annotation')}, which csv and xlsx hold."] * bool(count) + _losses(
        documents
    )


def write_workbook(documents: Iterable[Document], path: Path) -> list[str]:
    documents = list(documents)
    sheets = (
        {"Annotations": _annotations(documents)}
        if any(any(each.layers.values()) for each in documents)
        else {}
    )
    return write_sheets(sheets | {"Texts": _texts(documents)}, path) + _losses(documents)


def write_sheets(sheets: dict[str, Iterator[Sequence[object]]], path: Path) -> list[str]:
    """Each starts with its header. Text is stored as text, whatever it looks like."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    cut = dropped = 0
    with writing(path) as stream, TemporaryDirectory(prefix="annotator-") as scratch:
        book = Workbook(
            stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True, "nan_inf_to_errors": True}
        )
        for title, rows in sheets.items():
            header, part = next(rows), 1
            dropped += max(0, len(header) - _SHEET_COLUMNS)
            for first in rows:  # A full sheet goes on in the next.
                own = chain([first], islice(rows, _SHEET_ROWS - 2))
                cut += _fill(book, f"{title} {part}" if part > 1 else title, header[:_SHEET_COLUMNS], own)
                part += 1
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
    too_long = (
        f"Cut short: {counted(cut, 'cell')} past Excel's {_LONGEST_CELL:,} characters. CSV holds them whole."
    )
    too_wide = f"Left out: {counted(dropped, 'column')} past Excel's {_SHEET_COLUMNS:,}."
    return [too_long] * bool(cut) + [too_wide] * bool(dropped)


def _fill(book: Any, title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> int:
    """Returns how many cells were too long."""
    sheet, bold, cut, number = book.add_worksheet(title), book.add_format({"bold": True}), 0, 0
    sheet.freeze_panes(1, 0)
    for at, name in enumerate(header):
        sheet.set_column(at, at, _WIDTHS.get(str(name), 12))
        sheet.write_string(0, at, name, bold)
    for number, cells in enumerate(rows, 1):
        for at, value in enumerate(cells):
            if value == "":
                continue
            if not isinstance(value, str):
                sheet.write(number, at, value)
                continue
            if len(value) > _LONGEST_CELL // 2:  # Excel counts in UTF-16.
                short = value.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore")
                cut, value = cut + (short != value), short
            if value.startswith("<r>") and value.endswith(
                "</r>"
            ):  # The library would take this for its markup.
                sheet.write_rich_string(number, at, value[0], value[1], value[2:])
            else:
                sheet.write_string(number, at, value)
    sheet.autofilter(0, 0, number, len(header) - 1)
    return cut
