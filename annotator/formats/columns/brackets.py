"""Columns of brackets, such as `(ARG0*`, `*`, `*)`."""

import re
from collections.abc import Iterable, Sequence

from annotator.core.sentences import Tree
from annotator.formats.columns.blocks import Block
from annotator.formats.columns.propositions import VERB, Part, Proposition, canonical, pieces, spelt

NOTHING = ("*", "-", "_", "")
_CELL = re.compile(r"((?:\([^()*]+)*)\*?(\)*)")


def check_balance(cells: Iterable[tuple[Block, int, str]], column: str) -> None:
    """`cells` come with their block and row."""
    opened: list[tuple[Block, int]] = []
    for block, row, cell in cells:
        if cell not in NOTHING:
            opened += [(block, row)] * cell.count("(")
            closing = cell.count(")")
            if closing > len(opened):
                problem = f"{cell!r} in the {column} column closes a bracket that was never opened."
                raise block.error(row, f"{problem} Add the opening bracket, or take this one out.")
            del opened[len(opened) - closing :]
    if opened:
        block, row = opened[-1]
        raise block.error(row, f"a bracket opened in the {column} column is never closed. Add its `)`.")


def read_column(block: Block, cells: Sequence[str]) -> list[Part]:
    check_balance(((block, row, cell) for row, cell in enumerate(cells)), "role")
    parts = []
    opened: list[tuple[str, int]] = []
    for row, cell in enumerate(cells):
        if cell not in NOTHING:
            if not (match := _CELL.fullmatch(cell)):
                raise block.error(
                    row, f"{cell!r} is no role. Write a span as (ARG0* on its first word, *) on its last."
                )
            opened += [(label, row) for label in match[1].split("(")[1:]]
            for _ in match[2]:
                label, first = opened.pop()
                parts.append(Part(canonical(label), first, list(range(first, row + 1))))
    return parts


def write_column(tree: Tree, proposition: Proposition, losses: set[str]) -> list[str]:
    """No brackets nest, which scorers would refuse. The predicate comes first, then the shorter roles."""
    cells = ["*"] * len(tree.tokens)
    taken: set[int] = set()
    arguments = sorted(proposition.arguments, key=lambda part: len(part.words))
    for part in (proposition.predicate._replace(label=VERB), *arguments):
        free = [word for word in part.words if word not in taken]
        if free != part.words:
            losses.add(
                "Roles of one predicate cannot overlap here: the longer lost the words that they share."
            )
        taken.update(free)
        for label, _, words in (
            pieces(part._replace(words=free), spelt(part.label, "ARG"), tree) if free else ()
        ):
            cells[words[0]] = f"({label}*"
            cells[words[-1]] += ")"
    return cells
