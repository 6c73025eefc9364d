"""The role columns of Universal Propositions, in the layouts of its versions 1 and 2."""

from collections.abc import Sequence

from annotator.core.sentences import Sentence, Tree
from annotator.formats.columns.blocks import Block, as_cell, filled, number
from annotator.formats.columns.propositions import (
    REST_OF_VERB,
    Part,
    Proposition,
    canonical,
    from_head,
    pieces,
    proposition,
    read_head_columns,
    spelt,
)
from annotator.formats.columns.universal import ID, STANDARD, Table

COLUMNS = ("UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS")
_FIRST = len(STANDARD)


def read_roles(block: Block, table: Table, sentence: Sentence) -> list[Proposition] | None:
    """None if the sentence has no role columns."""
    if COLUMNS[0] in table.extra:
        return _read_lists(block, table, Tree(sentence.tokens))
    words = table.words()
    if table.extra or len(words[0]) == _FIRST:
        return None
    rolesets = [filled(row[_FIRST]) for row in words]
    cells = [row[_FIRST + 1 :] for row in words]
    return read_head_columns(block, Tree(sentence.tokens), rolesets, cells, table.word_rows()[0])


def role_cells(table: Table, row: Sequence[str]) -> list[str]:
    return [row[_FIRST + table.extra.index(name)] if name in table.extra else "_" for name in COLUMNS]


def _read_lists(block: Block, table: Table, tree: Tree) -> list[Proposition]:
    found = []
    for index, row in enumerate(table.rows):
        roleset, heads, spans = map(filled, role_cells(table, row))
        if roleset and row[ID].isdecimal():
            predicate = int(row[ID]) - 1
            pairs = _pair(_entries(block, index, heads), _entries(block, index, spans))
            parts = [_part(block, index, tree, predicate, *pair) for pair in pairs]
            found.append(proposition(roleset, predicate, filter(None, parts)))
        elif roleset or heads or spans:
            block.warn(index, "these roles are left out: a predicate must be a word and have a roleset.")
    return found


def _entries(block: Block, row: int, cell: str) -> list[tuple[str, list[int]]]:
    entries = []
    for entry in cell.split("|") if cell else ():
        label, _, place = entry.rpartition(":")
        numbers = [number(part) for part in place.split("-", 1)]
        if not label or None in numbers:
            raise block.error(row, f"{entry!r} is no role. Write a head as A0:3 and a span as A0:1-3.")
        entries.append((label, [each - 1 for each in numbers if each is not None]))
    return entries


def _pair(
    heads: list[tuple[str, list[int]]], spans: list[tuple[str, list[int]]]
) -> list[tuple[str, int | None, range | None]]:
    """The first head with a label goes with the first span with that label, and so on."""
    waiting = [(label, range(place[0], place[-1] + 1)) for label, place in spans]
    pairs: list[tuple[str, int | None, range | None]] = []
    for label, (head, *_) in heads:
        match = next((index for index, (other, _) in enumerate(waiting) if other == label), None)
        pairs.append((label, head, None if match is None else waiting.pop(match)[1]))
    return pairs + [(label, None, span) for label, span in waiting]


def _part(
    block: Block, row: int, tree: Tree, predicate: int, label: str, head: int | None, span: range | None
) -> Part | None:
    size = len(tree.tokens)
    if head is not None and not 0 <= head < size:
        block.warn(row, f"the role {label} is left out: its head is word {head + 1} of only {size}.")
        return None
    if span and span[0] >= 0 and span[-1] < size:
        return Part(canonical(label), tree.head_of(span) if head is None else head, list(span))
    if span is not None:
        outcome = "it is left out" if head is None else "its head's phrase is used instead"
        block.warn(row, f"the span of the role {label} lies outside the sentence: {outcome}.")
    return None if head is None else from_head(tree, label, head, [predicate])


def write_roles(sentence: Sentence, propositions: Sequence[Proposition]) -> list[list[str]]:
    """The three cells of each word."""
    tree = Tree(sentence.tokens)
    cells = [["_"] * len(COLUMNS) for _ in sentence.tokens]
    for predicate, arguments in propositions:
        parts = [Part(REST_OF_VERB, word, [word]) for word in predicate.words if word != predicate.head]
        parts += [piece for part in arguments for piece in pieces(part, spelt(part.label, "A"), tree)]
        parts.sort(key=lambda part: (part.head, part.label, part.words))
        heads = "|".join(f"{part.label}:{part.head + 1}" for part in parts)
        spans = "|".join(f"{part.label}:{part.words[0] + 1}-{part.words[-1] + 1}" for part in parts)
        cells[predicate.head] = [as_cell(predicate.label), heads or "_", spans or "_"]
    return cells
