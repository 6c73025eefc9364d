"""Brackets that name a chain, such as `(7`, `7)` and `(e7[1/2]-person)`, in CoNLL-2012 and CorefUD."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from annotator.core.items import Item, new_id
from annotator.formats.columns.blocks import Block
from annotator.formats.columns.brackets import NOTHING
from annotator.formats.mentions import Runs, Words

DOUBLES = "Where the imported file had the same words in a second mention, that one was left out."
_PIECE = re.compile(r"(\(?)([^()|]+)(\)?)|[()]")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
Fault = Callable[[int, str], None]
"""Is told the cell and the problem."""


class Bracket(NamedTuple):
    """A mention as a file has it."""

    key: str
    """The file's name for its chain."""
    runs: Runs
    """In cells, which are words unless the file has empty nodes."""
    fields: tuple[str, ...] = ()
    """What the opening bracket says, if it has fields."""


class Places(list[tuple[Block, int]]):
    """The block and the row of each cell."""

    def refuse(self, cell: int, problem: str) -> None:
        block, row = self[cell]
        raise block.error(row, problem)

    def warn(self, cell: int, problem: str) -> None:
        block, row = self[cell]
        block.warn(row, problem)


def read_brackets(
    cells: Iterable[str], column: str, fault: Fault, key_field: int = 0, width: int = 0
) -> list[Bracket]:
    """In the order in which they open. With a `width`, a bracket has that many fields, parted by `-`."""
    found: list[tuple[str, list[tuple[int, int]], tuple[str, ...]]] = []
    opened: dict[str, list[tuple[int, int]]] = {}
    awaited: dict[str, list[int]] = {}
    for at, cell in enumerate(cells):
        for piece in _PIECE.finditer("" if cell in NOTHING else cell):
            opens, text, closes = piece.groups()
            if not text:
                fault(at, f"{cell!r} in {column} has a bracket without a chain. Write them as (7 and 7).")
                continue
            fields = tuple(text.split("-", width - 1)) if width else ()
            name = fields[key_field] if len(fields) > key_field else text
            part = _PART.fullmatch(name) if width else None
            if opens and not name:
                fault(at, f"{cell!r} in {column} names no chain. Add its id.")
            elif opens and part and int(part[2]) > 1 and not awaited.get(name):
                fault(at, f"the part {name} in {column} follows no earlier part. Number the parts from 1.")
            elif opens:
                if part and int(part[2]) > 1:
                    number = awaited[name].pop()
                else:
                    number = len(found)
                    found.append((part[1] if part else name, [], fields))
                opened.setdefault(name, []).append((number, at))
            if closes and opened.get(name):
                number, first = opened[name].pop()
                found[number][1].append((first, at + 1))
                if part and int(part[2]) < int(part[3]):
                    awaited.setdefault(f"{part[1]}[{int(part[2]) + 1}/{part[3]}]", []).append(number)
            elif closes:
                problem = f"{cell!r} in {column} closes a bracket that was never opened."
                fault(at, f"{problem} Add ({name} on the mention's first word, or take this one out.")
            elif not opens and width:
                fault(at, f"{cell!r} in {column} is no mention. Write one as (e7 and e7).")
            elif not opens and not opened.get(name):  # CLIN26 repeats the name on the words inside a mention.
                fault(at, f"{cell!r} in {column} stands outside a mention of {name}. Add its brackets.")
    for first, name in sorted((first, name) for name, stack in opened.items() for _, first in stack):
        fault(first, f"a bracket opened in {column} is never closed. Add its `{name})`.")
    for name, number in ((name, number) for name, stack in awaited.items() for number in stack):
        fault(found[number][1][0][0], f"this mention in {column} lacks its part {name}. Add it.")
    return [Bracket(key, tuple(runs), fields) for key, runs, fields in found if runs]


def as_mentions(
    brackets: Sequence[Bracket], words: Words, warn: Fault, in_words: Callable[[Runs], Runs] = tuple
) -> dict[Runs, tuple[Bracket, Item]]:
    """By place, the first mention there, with its chain's key as parent."""
    found: dict[Runs, tuple[Bracket, Item]] = {}
    for bracket in brackets:
        fragments = words.fragments(in_words(bracket.runs))
        if (place := words.runs(fragments)) in found:
            problem = f"these words are a mention of {found[place][0].key} already"
            warn(bracket.runs[0][0], f"{problem}, so that of {bracket.key} is left out.")
        elif place:
            found[place] = bracket, Item(id=new_id(), fragments=fragments, parent=bracket.key)
    return found


def writable(brackets: Sequence[Bracket], imported: Collection[Bracket]) -> list[Bracket]:
    """Without those that would be read as something else, since they cross an earlier one of their chain."""
    kept = []
    reaching: dict[str, list[Bracket]] = {}
    for new in sorted(brackets, key=lambda bracket: bracket.runs):
        near = [each for each in reaching.get(new.key, ()) if each.runs[-1][1] > new.runs[0][0]]
        if not any(_clash(each, new) and not (each in imported and new in imported) for each in near):
            near.append(new)
            kept.append(new)
        reaching[new.key] = near
    return kept


def _clash(one: Bracket, other: Bracket) -> bool:
    pairs = (sorted((this, that)) for this in one.runs for that in other.runs)
    return bool(one.runs[1:] and other.runs[1:]) or any(a < c < b < d for (a, b), (c, d) in pairs)


def write_brackets(
    brackets: Iterable[Bracket], separator: str, key_field: int = 0, *, marks_inside: bool = False
) -> dict[int, str]:
    """By cell, in the order that CorefUD asks for: longer mentions open first and close last."""
    runs = []
    for key, own, fields in brackets:
        for number, (first, end) in enumerate(own, 1):
            name = f"{key}[{number}/{len(own)}]" if own[1:] else key
            text = "-".join([*fields[:key_field], name, *fields[key_field + 1 :]])
            runs.append((first, end - 1, name, text))
    cells: dict[int, tuple[list[str], list[str], list[str]]] = {}
    for first, last, name, text in sorted(runs, key=lambda run: (run[0], -run[1], run[2])):
        if first == last:
            cells.setdefault(first, ([], [], []))[1].append(f"({text})")
            continue
        cells.setdefault(first, ([], [], []))[0].append(f"({text}")
        cells.setdefault(last, ([], [], []))[2].insert(0, f"{name})")
        for at in range(first + 1, last) if marks_inside else ():
            cells.setdefault(at, ([], [], []))[1].append(name)
    return {
        at: separator.join([*closing, *opening, *single] if opening else [*single, *closing])
        for at, (opening, single, closing) in cells.items()
    }
