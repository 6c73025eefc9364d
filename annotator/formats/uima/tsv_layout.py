"""The lines of WebAnno TSV 3: the layers that it declares, its rows, and the text behind them."""

import re
from dataclasses import dataclass, field
from itertools import chain

from annotator.core.errors import InputError
from annotator.core.sentences import Sentence, Token
from annotator.core.spans import Span
from annotator.formats.files import warn
from annotator.formats.interchange.model import STRING, TOKEN, Annotated, Kind, Type
from annotator.formats.uima.tsv_cells import unescaped
from annotator.formats.uima.types import DEPENDENCY, SENTENCE_ID, completed, family
from annotator.formats.utf16 import Units

KINDS: dict[str, Kind] = {"T_SP": "span", "T_CH": "chain", "T_RL": "relation"}
FURTHEST = 40_000_000
_ROW = re.compile(r"([0-9]+-[0-9]+(\.[0-9]+)?)\t([0-9]{1,12})-([0-9]{1,12})(?:\t(.*))?", re.DOTALL)
_NAME = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")
_ROLE = re.compile(r"ROLE_[^:]*:([^.]*)_(.+)")


@dataclass
class Columns:
    type: Type
    first: int
    names: list[str]
    """As declared. A slot has two columns, and a relation's last is that of its source."""


@dataclass(slots=True)
class Row:
    line: int
    id: str
    is_token: bool
    span: Span
    form: str
    cells: list[str]


@dataclass
class Block:
    id: str = ""
    lines: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


def slot_of(column: str) -> tuple[str, str] | None:
    """The feature and the type of its links."""
    match = column.startswith("ROLE_") and _ROLE.fullmatch(column)
    return (match[1], match[2]) if match else None


def parse(place: str, content: str) -> tuple[list[Columns], list[Block], dict[str, str]]:
    """The layers, the sentences, and what other comments in the header say."""
    layers: list[Columns] = []
    blocks: list[Block] = []
    meta: dict[str, str] = {}
    width = 0
    for number, line in enumerate(re.split(r"\r*\n|\r", content), 1):
        if not line.strip():
            continue
        if match := _ROW.fullmatch(line):
            if not blocks:
                blocks.append(Block())
            form, *cells = (match[5] or "").split("\t")
            if len(cells) < width or any(cell.strip() for cell in cells[width:]):
                found = len((match[5] or "").rstrip().split("\t")) + 2
                problem = (
                    f"has {found} columns, but the header declares {width + 3}. Mend the row or the header."
                )
                raise InputError.at(place, number, problem)
            span = int(match[3]), int(match[4])
            blocks[-1].rows.append(Row(number, match[1], not match[2], span, form, cells))
            continue
        # A spreadsheet pads short rows with tabs, and quotes some.
        line = line.rstrip("\t")
        line = line[1:-1].replace('""', '"') if line.startswith('"#') and line.endswith('"') else line
        key, _, value = line[1:].partition("=")
        if not line.startswith("#"):
            problem = 'this is no row of WebAnno TSV, such as "1-1<tab>0-3<tab>Ann". Mend or delete it.'
            if re.match(r'"?[0-9]+-[0-9]+"?[;,]|"[0-9]+-[0-9]+"', line):
                problem = (
                    "the columns are quoted, or parted by semicolons or commas. Save the file with tabs."
                )
            raise InputError.at(place, number, problem)
        if key == "FORMAT" and not value.startswith("WebAnno TSV 3"):
            raise InputError.at(place, number, f"this is {value}. Export it again as WebAnno TSV 3.")
        if key in ("FORMAT", *KINDS) and blocks:
            raise InputError.at(
                place, number, "a second header starts here. Give each document its own file."
            )
        if key in KINDS:
            layers.append(_declared(place, number, KINDS[key], value.strip(), width))
            width += len(layers[-1].names)
        elif key in ("Text", "Sentence.id"):
            if not blocks or blocks[-1].rows:
                blocks.append(Block())
            if key == "Text":
                blocks[-1].lines.append(value)
            else:
                blocks[-1].id = unescaped(value)
        elif value and key != "FORMAT" and not blocks:
            meta[key.strip()] = value.strip()
    if not any(row.is_token for block in blocks for row in block.rows):
        raise InputError.at(place, None, "there are no tokens in this file. Export it again.")
    return layers, [block for block in blocks if block.rows], meta


def _declared(place: str, line: int, kind: Kind, declaration: str, first: int) -> Columns:
    name, *names = declaration.split("|")
    names = names or [""]
    type = Type(family(name), kind)
    rest = names[::-1]
    is_sound = kind != "chain" or len(names) == 2
    if kind == "relation":
        is_sound = rest[0].startswith("BT_")
        base = family(rest.pop(0).removeprefix("BT_"))
        type.base = TOKEN if type.name == DEPENDENCY else base
    while rest:
        if slot := slot_of(feature := rest.pop()):
            is_sound = is_sound and bool(rest) and kind == "span"
            type.slots[slot[0]] = slot[1], family(rest.pop()) if rest else ""
        elif feature:
            type.features[feature] = STRING
    spelt = [name, type.base or name, *type.features, *type.slots, *chain(*type.slots.values())]
    if not (is_sound and all(map(_NAME.fullmatch, spelt))):
        raise InputError.at(place, line, "this layer is not declared in full. Export the file again.")
    return Columns(completed(type), first, names)


def lay_out(place: str, blocks: list[Block], known: str) -> Annotated:
    """Puts the rows' offsets in code points. The `known` text stands if it has every token in its place."""
    try:
        text, spans = _fitted(place, blocks, known, in_units=True) if known else ("", [])
    except InputError:
        known = ""
    if not known:
        try:
            text, spans = _fitted(place, blocks, "", in_units=True)
        except InputError as error:
            try:
                text, spans = _fitted(place, blocks, "", in_units=False)
            except InputError:
                raise error from None
            warn(
                InputError.at(
                    place, None, "the offsets count characters, not UTF-16 units, and were converted."
                )
            )
    for row, span in zip((row for block in blocks for row in block.rows), spans, strict=True):
        row.span = span
    sentences = [
        Sentence(tokens, "tokens", {SENTENCE_ID: block.id} if block.id else {})
        for block in blocks
        if (tokens := [Token(*row.span, text[slice(*row.span)]) for row in block.rows if row.is_token])
    ]
    return Annotated(text, sentences)


def _fitted(place: str, blocks: list[Block], known: str, *, in_units: bool) -> tuple[str, list[Span]]:
    text = known or _text(place, blocks, in_units)
    units, spans, position = Units(text if in_units else ""), [], 0
    for row in (row for block in blocks for row in block.rows):
        start, end = units.ours(row.span[0]), units.ours(row.span[1])
        there = text[start:end]
        is_placed = start <= end <= len(text) and (not row.is_token or position <= start)
        if not is_placed or (
            row.is_token and there not in (row.form, unescaped(row.form), _unquoted(row.form))
        ):
            problem = f"{row.form[:40]!r} should run from {row.span[0]} to {row.span[1]}"
            found = f"the text has {there[:40]!r} there" if is_placed else "that overlaps or leaves the text"
            raise InputError.at(place, row.line, f"{problem}, but {found}. Correct the offsets or #Text.")
        position = end if row.is_token else position
        spans.append((start, end))
    return text, spans


def _unquoted(form: str) -> str:
    return form[1:-1].replace('""', '"') if form[:1] == form[-1:] == '"' else form


def _text(place: str, blocks: list[Block], in_units: bool) -> str:
    """The format keeps only the length of what stands between sentences."""
    pieces: list[str] = []
    position = 0
    for block in blocks:
        first = block.rows[0]
        if not position <= first.span[0] <= FURTHEST:
            problem = f"this sentence cannot start at {first.span[0]}, after one that ends at {position}."
            raise InputError.at(place, first.line, f"{problem} Offsets must count from the document's start.")
        if not block.lines:
            raise InputError.at(place, first.line, "this sentence has no #Text line. Add it.")
        gap, raw = first.span[0] - position, "\n".join(block.lines)
        width = max(row.span[1] for row in block.rows) - first.span[0]
        # Some programs write the text without escapes, and some with space around it.
        spellings = [each.strip() for each in (unescaped(raw), raw)] + [unescaped(raw)]
        lengths = [Units(each).length if in_units else len(each) for each in spellings]
        best = lengths.index(width) if width in lengths else 0
        pieces += [("\n" * min(gap, 2) if pieces else "").rjust(gap), spellings[best]]
        position += gap + lengths[best]
    return "".join(pieces)
