"""CoNLL-2012: roles and coreference in brackets. Its other columns are kept as they came, for the way out.

PropBank's own releases stop after the roles and have no sense, speaker or name columns. Some
coreference corpora give only the word's number, the word and the coreference column, with or without
the document's name and part in front.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import add
from pathlib import Path
from typing import Literal, NamedTuple

from annotator.core.documents import Document
from annotator.core.schema import DUMMY
from annotator.core.sentences import Sentence, Token, Tree
from annotator.formats.columns.bare import as_word, as_xpos, note_foreign, with_propositions
from annotator.formats.columns.blocks import (
    Block,
    kept_block,
    number,
    one_line,
    read_blocks,
    usual_width,
)
from annotator.formats.columns.brackets import NOTHING, check_balance, read_column, write_column
from annotator.formats.columns.chain_brackets import Places
from annotator.formats.columns.chain_column import read_chains, write_chains
from annotator.formats.columns.drafts import Draft
from annotator.formats.columns.propositions import (
    REST_OF_VERB,
    ROLES,
    VERB,
    Proposition,
    as_items,
    miscount,
    proposition,
    same_roles,
)
from annotator.formats.files import writing
from annotator.formats.mentions import COREFERENCE, Words

KEPT = "conll2012"
KEPT_ENDING = "conll2012.ending"
"""The lines after a sentence, where that is not one blank line."""
NAME, PART, NUMBER, WORD, POS, PARSE, LEMMA, FRAMESET, SENSE, SPEAKER, ENTITY = range(11)
BEGIN = re.compile(r"\s*#\s*begin document\s*(?:\((.*)\)|([^;]*));?\s*(?:part\s+(\d{1,9}))?", re.IGNORECASE)
_END = re.compile(r"\s*#\s*end document", re.IGNORECASE)
_SENSE = r"\d+|[A-Z]{2}"
_PROPBANK, _FULL = 8, 12
Layout = Literal["short", "named", "parted", "propbank", "full"]
_BRIEF: dict[Layout, tuple[int, ...]] = {
    "short": (NUMBER, WORD),
    "named": (NAME, NUMBER, WORD),
    "parted": (NAME, PART, NUMBER, WORD),
}
"""The layouts without roles, and their columns before that of coreference."""


class Table(NamedTuple):
    """A sentence in any layout, with `-` in the columns that the layout lacks."""

    block: Block
    layout: Layout
    rows: list[list[str]]
    """From NAME to ENTITY."""
    roles: list[list[str]]
    """By column."""
    coreference: list[str]


def read(path: Path) -> Iterator[Document]:
    return read_from(read_blocks(path), path)


def read_from(blocks: Iterable[Block], path: Path) -> Iterator[Document]:
    for count, (tables, ending) in enumerate(_documents(blocks), 1):
        fallback = path.stem if count == 1 else f"{path.stem}-{count}"
        draft = Draft(Document(id=_document_id(tables[0]) or fallback, text=""))
        unbroken = len(tables) == 1 and tables[0].layout == "short"
        for table in _cut(tables[0]) if unbroken else tables:
            tokens = [Token(0, 0, row[WORD] or "_", xpos=_xpos(row)) for row in table.rows]
            sentence = Sentence(tokens, "tokens", {KEPT: table.block.text})
            if unbroken:
                sentence.original[KEPT_ENDING] = ""
            draft.add_words(sentence)
            if items := as_items(sentence, _propositions(table)):
                draft.document.layers.setdefault(ROLES, []).extend(items)
        if ending:
            sentence.original[KEPT_ENDING] = ending
        cells = [cell for table in tables for cell in table.coreference]
        places = Places((table.block, row) for table in tables for row in range(len(table.rows)))
        chains = read_chains(cells, places, Words(draft.document.sentences))
        if chains or tables[0].layout in _BRIEF:
            draft.document.layers[COREFERENCE] = chains
            draft.cover_all(COREFERENCE)
        # A document without one predicate was annotated for something else.
        if ROLES in draft.document.layers or tables[0].layout == "propbank":
            draft.cover_all(ROLES)
        yield draft.finish()


def _documents(blocks: Iterable[Block]) -> Iterator[tuple[list[Table], str]]:
    """The sentences of each document, and the comments and blank lines that close it."""
    tables: list[Table] = []
    for block in blocks:
        closing = next((at + 1 for at, line in enumerate(block.comments) if _END.match(line)), 0)
        closing = closing if block.lines else len(block.comments)
        ending = _ending(tables[-1].block, block, closing) if tables and closing else ""
        del block.comments[:closing], block.numbers[:closing]
        table = _table(block) if block.lines else None
        if tables and (
            ending
            or not table
            or any(map(BEGIN.match, block.comments))
            or (
                table.rows[0][NAME] != tables[-1].rows[0][NAME]
                and not any(map(BEGIN.match, tables[0].block.comments))
            )
        ):
            yield tables, ending
            tables = []
        tables += [table] if table else []
    if tables:
        yield tables, ""


def _ending(last: Block, following: Block, closing: int) -> str:
    """The first `closing` comments of the following block, with the line ends around them."""
    numbers = [last.numbers[-1] + 1, *following.numbers, following.numbers[-1] + following.breaks]
    breaks = ["\n" * (after - before) for before, after in pairwise(numbers[: closing + 2])]
    return "".join(map(add, breaks, [*following.comments[:closing], ""]))


def _table(block: Block) -> Table:
    rows = block.rows()
    width = usual_width(rows)
    if brief := next((name for name, columns in _BRIEF.items() if width <= len(columns) + 1), None):
        rows = block.rows(least=len(_BRIEF[brief]) + 1)
        block.check_width(rows, len(_BRIEF[brief]) + 1, "this layout of CoNLL-2012")
        given = [dict(zip(_BRIEF[brief], row, strict=False)) for row in rows]
        padded = [[cells.get(at, empty) for at, empty in enumerate("-0--------*")] for cells in given]
        table = Table(block, brief, padded, [], [row[-1] for row in rows])
    else:
        block.check_width(rows, max(width, _PROPBANK), "this CoNLL-2012 sentence")
        columns = [list(column) for column in zip(*rows, strict=True)]
        if width < _FULL or any("*" in cell for cell in columns[-1]):
            padded = [[*row[:_PROPBANK], *"--*"] for row in rows]
            table = Table(block, "propbank", padded, columns[_PROPBANK:], ["-"] * len(rows))
        else:
            table = Table(
                block, "full", [row[: ENTITY + 1] for row in rows], columns[ENTITY + 1 : -1], columns[-1]
            )
    previous = -1
    for index, row in enumerate(table.rows):
        if not row[WORD]:
            block.warn(index, "the word is empty, and is shown as _.")
        if (current := number(row[NUMBER])) is None or current <= previous:
            cure = "Number the words in order, and put a blank line after each sentence."
            raise block.error(index, f"the word's number is {row[NUMBER]!r}, which cannot stand here. {cure}")
        previous = current
    for column, title in ((PARSE, "parse"), (ENTITY, "name")):
        check_balance(((block, index, row[column]) for index, row in enumerate(table.rows)), title)
    return table


def _cut(table: Table) -> Iterator[Table]:
    """Sentences for a document that marks none: they end at a full stop, or a quotation mark after one.

    No sentence ends inside a mention.
    """
    words = [row[WORD] for row in table.rows]
    block = table.block
    start, closed, depth = 0, False, 0
    for end, word in enumerate([*words, None]):
        if word is None or (closed and not re.fullmatch(r"[.!?”’)\]]+|''", word)):
            comments = [] if start else block.comments
            part = Block(block.path, comments=comments, lines=block.lines[start:end])
            yield Table(part, table.layout, table.rows[start:end], [], table.coreference[start:end])
            start, closed = end, False
        depth += sum(cell.count("(") - cell.count(")") for cell in table.coreference[end : end + 1])
        closed = not depth and (closed or word in (".", "!", "?"))


def _document_id(table: Table) -> str:
    if match := next(filter(None, map(BEGIN.match, table.block.comments)), None):
        name, part = (match[1] or match[2] or "").strip(), int(match[3] or 0)
        return f"{name}/part-{part}" if part else name
    return "" if table.layout == "short" else table.rows[0][NAME]


def _xpos(row: Sequence[str]) -> str:
    return "" if row[POS] in NOTHING else as_xpos(row[POS])


def _propositions(table: Table) -> list[Proposition]:
    rolesets = {
        index: f"{row[LEMMA]}.{row[FRAMESET]}" if re.fullmatch(_SENSE, row[FRAMESET]) else row[FRAMESET]
        for index, row in enumerate(table.rows)
        if row[FRAMESET] not in NOTHING
    }
    columns = [read_column(table.block, column) for column in table.roles]
    while len(columns) > len(rolesets) and not columns[-1]:
        columns.pop()
    if rolesets and len(rolesets) != len(columns):
        raise table.block.error(0, miscount(len(rolesets), len(columns)))
    found = []
    for parts in columns:
        verb = [word for part in parts if part.label in (VERB, REST_OF_VERB) for word in part.words]
        head = next((index for index in rolesets if index in verb or not verb), min(verb, default=None))
        if head is None:
            raise table.block.error(0, "a column of roles has no predicate. Mark that with (V*).")
        found.append(proposition(rolesets.pop(head, DUMMY), head, parts))
    if rolesets:
        raise table.block.error(min(rolesets), "this predicate has no (V*) in a column of its own. Add one.")
    return found


def write(documents: Iterable[Document], path: Path) -> list[str]:
    losses: set[str] = set()
    with writing(path) as stream:
        owed = ""
        for document in documents:
            if text := "\n".join(_document_lines(document, losses)):
                stream.write((owed + text).encode())
                owed = "\n"
                ending = document.sentences[-1].original.get(KEPT_ENDING) or "\n"
        # CLIN26's files stop short of their last line end.
        stream.write(owed.encode() if owed and ending.endswith("\n") else b"")
    return sorted(losses)


def _document_lines(document: Document, losses: set[str]) -> list[str]:
    pairs = list(with_propositions(document, losses, (ROLES, COREFERENCE)))
    kept = [_table(kept_block(each.original[KEPT])) if KEPT in each.original else None for each, _ in pairs]
    if not pairs:
        return []
    first = kept[0]
    layout: Layout = (
        first.layout if first and all(each and each.layout == first.layout for each in kept) else "full"
    )
    chains = document.layers.get(COREFERENCE, [])
    if (layout in _BRIEF and document.layers.get(ROLES)) or (layout == "propbank" and chains):
        layout = "full"
    fits = [each and len(each.rows) == len(pair[0].tokens) for each, pair in zip(kept, pairs, strict=True)]
    cells = [
        cell
        for table, fit, (sentence, _) in zip(kept, fits, pairs, strict=True)
        for cell in (table.coreference if table and fit else "-" * len(sentence.tokens))
    ]
    column = iter(write_chains(chains, cells, Words(document.sentences), losses))
    as_it_came = bool(first and first.layout == layout and _document_id(first) in ("", document.id))
    match = re.fullmatch(r"(.+)/part-([1-9]\d*)", document.id)
    name, part = match.groups() if match else (document.id, "0")
    lines = [] if as_it_came else [f"#begin document ({one_line(name)}); part {part:0>3}"]
    place = first.rows[0][:NUMBER] if first and as_it_came else [as_word(name).replace("#", "_"), part]
    for index, ((sentence, propositions), table) in enumerate(zip(pairs, kept, strict=True)):
        note_foreign(sentence, KEPT, losses)
        comments = table.block.comments if table else []
        lines += [line for line in comments if (as_it_came and not index) or not BEGIN.match(line)]
        if table and not fits[index]:
            losses.add("Where words were split or merged, parse, names and speakers were left out.")
            table = None
        if not table:
            losses.add("CoNLL-2012 holds no dependency trees, lemmas or features: they were left out.")
        where = [place[NAME], str(index)] if layout == "propbank" else place
        mentions = list(islice(column, len(sentence.tokens)))
        lines += _lines(
            sentence, propositions, mentions, table, layout, None if table and as_it_came else where, losses
        )
        ending = sentence.original.get(KEPT_ENDING, "\n").splitlines() if as_it_came else [""]
        if index < len(pairs) - 1:  # Words that are numbered afresh must start a sentence.
            ending = [""] if ending or not all(fits[index : index + 2]) else []
        lines += ending
    last = next(line for line in reversed(lines) if line)
    if any(map(BEGIN.match, lines)) and not last.lstrip().startswith("#"):
        lines.append("#end document")
    return lines


def _lines(
    sentence: Sentence,
    propositions: Sequence[Proposition],
    coreference: list[str],
    kept: Table | None,
    layout: Layout,
    place: Sequence[str] | None,
    losses: set[str],
) -> list[str]:
    """`place` replaces the document's name and part in the rows."""
    size = len(sentence.tokens)
    rows = (
        [list(row) for row in kept.rows] if kept else [[*"-------------"[:ENTITY], "*"] for _ in range(size)]
    )
    for index, (row, token) in enumerate(zip(rows, sentence.tokens, strict=True)):
        if place:
            row[:WORD] = *place, str(index)
        row[WORD] = row[WORD] if (row[WORD] or "_") == token.form else as_word(token.form)
        if not kept or (sentence.source == "corrected" and token.xpos != _xpos(row)):
            row[POS] = as_word(token.xpos or token.upos, "-")
        if not kept:
            row[PARSE] = "(TOP" * (index == 0) + "*" + ")" * (index == size - 1)
    if kept and kept.layout == layout and same_roles(_propositions(kept), propositions):
        if rows == kept.rows and coreference == kept.coreference:
            return kept.block.lines
        columns = kept.roles
    else:
        _mark_predicates(rows, propositions, layout)
        columns = [write_column(Tree(sentence.tokens), each, losses) for each in propositions]
    separator = " " if kept and kept.layout == layout and "\t" not in kept.block.lines[0] else "\t"
    lines = []
    for row, mention, *roles in zip(rows, coreference, *columns, strict=True):
        if layout in _BRIEF:
            cells = [*(row[at] for at in _BRIEF[layout]), mention]
        else:
            cells = [*row[:_PROPBANK], *roles] if layout == "propbank" else [*row, *roles, mention]
        lines.append(separator.join(cells))
    return lines


def _mark_predicates(rows: list[list[str]], propositions: Sequence[Proposition], layout: Layout) -> None:
    rolesets = {predicate.head: as_word(predicate.label) for predicate, _ in propositions}
    for index, row in enumerate(rows):
        if roleset := rolesets.get(index):
            match = re.fullmatch(rf"(.+)\.({_SENSE})", roleset)
            lemma, sense = match.groups() if match else (row[WORD], roleset)
            if layout == "full":
                row[LEMMA], row[FRAMESET] = lemma, sense
            elif row[FRAMESET] != roleset:
                row[LEMMA], row[FRAMESET] = lemma.partition("_")[0] or lemma, roleset
        elif row[FRAMESET] not in NOTHING:
            row[LEMMA], row[FRAMESET] = "-" if row[SENSE] in NOTHING else row[LEMMA], "-"
