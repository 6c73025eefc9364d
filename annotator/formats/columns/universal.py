"""One sentence of CoNLL-U or CoNLL-U Plus, taken apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from annotator.core.sentences import Sentence, Token
from annotator.formats.columns.blocks import (
    Block,
    attach,
    check_form,
    check_id,
    filled,
    kept_block,
    split_comment,
    usual_width,
)
from annotator.formats.columns.comments import is_newpar
from annotator.formats.columns.spacing import Layout, Unit, lay_out

STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(STANDARD))
DECLARATION = "global.columns"
KEPT = "conllu"
KEPT_TRAILER = "conllu.trailer"
KEPT_COLUMNS = "conllu.columns"
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d{1,9}\.\d{1,9}")


@dataclass(slots=True)
class Table:
    """Each row has the ten standard cells, then those of `extra` or of UP 1.0's unnamed columns."""

    comments: list[str]
    rows: list[list[str]]
    extra: Sequence[str] = ()

    def word_rows(self) -> list[int]:
        return [index for index, row in enumerate(self.rows) if row[ID].isdecimal()]

    def words(self) -> list[list[str]]:
        return [row for row in self.rows if row[ID].isdecimal()]

    def surface(self) -> list[tuple[list[str], list[list[str]]]]:
        """The row of each token in the text, with the rows of its words."""
        found: list[tuple[list[str], list[list[str]]]] = []
        last = 0
        for row in self.rows:
            if "-" in row[ID]:
                found.append((row, []))
                last = int(row[ID].partition("-")[2])
            elif "." in row[ID]:
                continue
            elif int(row[ID]) <= last:
                found[-1][1].append(row)
            else:
                found.append((row, [row]))
        return found

    def value(self, key: str) -> str | None:
        return next((value for name, value in map(split_comment, self.comments) if name == key), None)

    def opens_paragraph(self) -> bool:
        return any(is_newpar(split_comment(comment)[0]) for comment in self.comments)

    def layout(self) -> Layout:
        units = [Unit(row[FORM], row[MISC], [word[FORM] for word in words]) for row, words in self.surface()]
        return lay_out(units, self.value("text") or "")


def read_table(block: Block, columns: Sequence[str]) -> Table:
    """`columns` is what `# global.columns` declares, if anything."""
    width = len(columns or STANDARD)
    rows = block.rows(least=width)
    extra = [name for name in columns if name not in STANDARD]
    if columns:
        block.check_width(rows, width, "# global.columns")
        places = [columns.index(name) if name in columns else None for name in (*STANDARD, *extra)]
        rows = [["_" if place is None else row[place] for place in places] for row in rows]
        if "ID" not in columns:
            rows = [[str(index), *row[1:]] for index, row in enumerate(rows, 1)]
    else:
        # Role columns may follow, though ranges and empty nodes can do without them.
        wide = max(width, usual_width([row for row in rows if row[ID].isdecimal()] or rows))
        for row in rows:
            if len(row) == width and not row[ID].isdecimal():
                row += ["_"] * (wide - width)
        block.check_width(rows, wide, "CoNLL-U" if wide == width else "the rest of the sentence")
    _check_rows(block, rows)
    return Table(list(block.comments), rows, extra)


def _check_rows(block: Block, rows: Sequence[Sequence[str]]) -> None:
    words = sum(row[ID].isdecimal() for row in rows)
    count = covered = 0
    for index, row in enumerate(rows):
        check_form(block, index, row[FORM])
        if not row[ID].isdecimal() and (match := _RANGE.fullmatch(row[ID])):
            if not covered < count + 1 == int(match[1]) <= int(match[2]) <= words:
                cure = "Put it just before its first word, and let it end within the sentence."
                raise block.error(index, f"the range {row[ID]} does not fit the words after it. {cure}")
            covered = int(match[2])
        elif not words or not _EMPTY_NODE.fullmatch(row[ID]):
            count += 1
            check_id(block, index, row[ID], count)


def as_sentence(block: Block, table: Table, layout: Layout) -> Sentence:
    """With offsets from the sentence's own start."""
    words = table.words()
    tokens = [
        Token(
            start,
            end,
            row[FORM],
            row[LEMMA] if row[FORM] == "_" else filled(row[LEMMA]),
            filled(row[UPOS]),
            filled(row[XPOS]),
            filled(row[FEATS]),
            rel=filled(row[DEPREL]),
            deps=filled(row[DEPS]),
            misc=filled(row[MISC]),
        )
        for row, (start, end) in zip(words, layout.spans, strict=True)
    ]
    has_tree = attach(block, tokens, [row[HEAD] for row in words], table.word_rows())
    return Sentence(tokens, "imported" if has_tree else "tokens", {KEPT: block.text})


def kept_table(sentence: Sentence) -> tuple[Block, Table] | None:
    """The sentence as it was imported, if that was from CoNLL-U."""
    if KEPT not in sentence.original:
        return None
    block = kept_block(sentence.original[KEPT])
    return block, read_table(block, sentence.original.get(KEPT_COLUMNS, "").split())
