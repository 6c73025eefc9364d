"""A column file as blocks of comments and rows, which know their place for messages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median_low

from annotator.core.errors import InputError
from annotator.core.sentences import ROOT, Sentence, Token, find_cycle
from annotator.formats.files import read_text, warn, writing

LONGEST_SENTENCE = 5_000
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|$)")
_BREAKS = re.compile(r"\s*[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]\s*")


@dataclass(slots=True)
class Block:
    path: Path | None
    """None for a block kept from an earlier import, whose faults were reported then."""
    strict: bool = False
    """Whether a cycle is an error, or only costs the sentence its tree."""
    comments: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    """The line numbers of the comments, then of the rows."""
    breaks: int = 1
    """For the comments that end a file, the number of line ends after them."""

    @property
    def text(self) -> str:
        return "\n".join(self.comments + self.lines)

    def rows(self, least: int | None = None) -> list[list[str]]:
        """Empty cells at the end, as spreadsheets add them, are dropped down to `least` columns."""
        rows = [_cells(line) for line in self.lines]
        for row in rows if least else ():
            while len(row) > (least or 0) and not row[-1]:
                row.pop()
        return rows

    def error(self, row: int, problem: str) -> InputError:
        """Rows count from 0; the comments lie before that."""
        return InputError.at(
            self.path or "A stored sentence", self.numbers[len(self.comments) + row], problem
        )

    def warn(self, row: int, problem: str) -> None:
        if self.path:
            warn(self.error(row, problem))

    def check_width(self, rows: Sequence[Sequence[str]], width: int, layout: str) -> None:
        for index, row in enumerate(rows):
            if len(row) != width:
                found = f"{len(row)} column{'s' * (len(row) != 1)}"
                cure = "Separate columns with one tab, and start a comment with #."
                raise self.error(index, f"{found} where {layout} has {width}. {cure}")


def _cells(line: str) -> list[str]:
    if "\t" not in line:
        return line.split()
    return [cell.strip(" ") for cell in line.split("\t")] if " " in line else line.split("\t")


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The width of most rows, so that a message points at the odd one."""
    return median_low(map(len, rows))


def read_blocks(path: Path, strict: bool = True) -> Iterator[Block]:
    """The file's sentences. Comments after the last come as a block without rows."""
    found = False
    for block in _split(read_text(path), path):
        block.strict = strict
        found = found or bool(block.lines)
        yield block
    if not found:
        raise InputError.at(path, None, "the file holds comments but no words. Choose one with sentences.")


def kept_block(text: str) -> Block:
    return next(_split(text, None))


def _split(text: str, path: Path | None) -> Iterator[Block]:
    block = Block(path)
    for number, match in enumerate(_LINE.finditer(text), 1):
        line = match[1].lstrip("\ufeff")  # Joined files keep their byte-order marks.
        start = line.lstrip()[:1]
        if block.lines and start in ("", "#"):
            yield block
            block = Block(path)
        if start:
            (block.comments if start == "#" else block.lines).append(line)
            block.numbers.append(number)
            end = match.end(1)
        if len(block.lines) > LONGEST_SENTENCE:
            problem = f"a sentence of more than {LONGEST_SENTENCE} words starts here."
            raise block.error(0, f"{problem} Put a blank line after each sentence.")
    if block.numbers:
        block.breaks = len(re.findall(r"\r*\n|\r", text[end:]))
        yield block


def write_lines(documents: Iterable[list[str]], path: Path) -> None:
    with writing(path) as stream:
        for lines in documents:
            stream.write("".join(f"{line}\n" for line in lines).encode())


def split_comment(comment: str) -> tuple[str, str]:
    """("sent_id", "7") for `# sent_id = 7`."""
    key, _, value = comment.lstrip()[1:].partition("=")
    return key.strip(), value.strip()


def filled(cell: str) -> str:
    return "" if cell == "_" else cell


def one_line(value: str) -> str:
    return value if value.isprintable() else _BREAKS.sub(" ", value).strip()


def as_cell(value: str) -> str:
    return one_line(value) or "_"


def number(cell: str) -> int | None:
    return int(cell) if cell.isdecimal() and len(cell) < 10 else None


def check_id(block: Block, row: int, cell: str, expected: int) -> None:
    if number(cell) != expected:
        cure = "Number the words from 1, and put a blank line after each sentence."
        raise block.error(row, f"the word's number is {cell!r} where {expected} should follow. {cure}")


def check_form(block: Block, row: int, cell: str) -> None:
    if not cell:
        raise block.error(row, "the word's form is empty. Fill it in, or take the line out.")


def attach(block: Block, tokens: Sequence[Token], heads: Sequence[str], rows: Sequence[int]) -> bool:
    """Give the tokens, which stand in `rows`, their heads. Says whether that makes a whole tree."""
    missing = []
    for token, cell, row in zip(tokens, heads, rows, strict=True):
        head = number(cell)
        if not filled(cell):
            missing.append(row)
        elif head is None or head > len(tokens):
            cure = f"Give a word's number (1 to {len(tokens)}), or 0 for the root."
            raise block.error(row, f"the head {cell!r} is no word of this sentence. {cure}")
        else:
            token.head = head - 1
    if (index := find_cycle(tokens)) is not None:
        problem = f"the tree has a cycle: word {index + 1} ({tokens[index].form}) depends on itself."
        if block.strict:
            raise block.error(rows[index], f"{problem} Correct its head, or that of a word above it.")
        block.warn(rows[index], f"{problem} The parser will replace this tree.")
    elif not missing:
        return True
    elif len(missing) < len(tokens):
        block.warn(missing[0], "this word has no head, so the parser will replace the sentence's tree.")
    for token in tokens:
        token.head, token.rel = ROOT, ""
    return False


def head_cells(sentence: Sentence) -> list[str]:
    if sentence.lacks_tree():
        return ["_"] * len(sentence.tokens)
    return [str(token.head + 1) for token in sentence.tokens]
