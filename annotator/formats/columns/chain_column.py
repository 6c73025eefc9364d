"""The coreference column of CoNLL-2012."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count

from annotator.core.chains import is_link
from annotator.core.items import Item
from annotator.formats.columns.brackets import NOTHING
from annotator.formats.columns.chain_brackets import (
    DOUBLES,
    Bracket,
    Places,
    as_mentions,
    read_brackets,
    writable,
    write_brackets,
)
from annotator.formats.mentions import Runs, Words, in_order, name_chains, with_chains

_COLUMN = "the coreference column"


def read_chains(cells: Sequence[str], places: Places, words: Words) -> list[Item]:
    mentions = as_mentions(read_brackets(cells, _COLUMN, places.refuse), words, places.warn)
    return with_chains([item for _, item in mentions.values()], {})


def write_chains(items: Sequence[Item], cells: Sequence[str], words: Words, losses: set[str]) -> list[str]:
    """The imported `cells`, with those rewritten that no longer tell the truth."""
    faults: list[int] = []
    old = read_brackets(cells, _COLUMN, lambda at, _: faults.append(at))
    earlier = {place: bracket for place, (bracket, _) in as_mentions(old, words, lambda *_: None).items()}
    placed = _placed(items, words, losses)
    taken = {bracket.key for bracket in old}
    names, _ = name_chains(
        list(placed.values()),
        [earlier[place].key if place in earlier else None for place in placed],
        (name for name in map(str, count(1)) if name not in taken),
    )
    wanted = [Bracket(names[item.parent], place) for place, item in placed.items()]
    if not faults and set(wanted) == set(earlier.values()):
        return list(cells)
    new = writable(wanted, set(old))
    if len(new) < len(wanted):
        losses.add(
            "Mentions that cross an earlier one of their own chain were left out: brackets cannot say it."
        )
    if len(earlier) < len(old):
        losses.add(DOUBLES)
    filled = [cell for cell in cells if cell not in NOTHING]
    is_joined = not any("|" in cell for cell in filled) and any(
        re.search(r".\(|\).", cell) for cell in filled
    )
    marks_inside = any(not re.search("[()]", cell) for cell in filled)
    before, after = (
        write_brackets(each, "" if is_joined and not marks_inside else "|", marks_inside=marks_inside)
        for each in (old, new)
    )
    empties = Counter(cell for cell in cells if cell in NOTHING)
    empty = max(empties, key=empties.__getitem__, default="-")
    return [
        cell if not faults and at in after and before.get(at) == after[at] else after.get(at, empty)
        for at, cell in enumerate(cells)
    ]


def _placed(items: Sequence[Item], words: Words, losses: set[str]) -> dict[Runs, Item]:
    if any(map(is_link, items)):
        losses.add("Links other than identity were left out.")
    if any(item.label for item in items if not item.parent):
        losses.add("The names of chains were left out.")
    if any(item.values.get("flags") for item in items):
        losses.add("The flags of mentions and links were left out.")
    if any(item.values.keys() - {"flags"} for item in items):
        losses.add("The attributes of chains and mentions were left out.")
    placed: dict[Runs, Item] = {}
    for item in in_order(items):
        runs = words.runs(item.fragments)
        if runs[1:]:
            losses.add("Discontinuous mentions were written with the words in their gaps.")
        elif runs and words.fragments(runs) != item.fragments:
            losses.add("Mentions that did not start and end with a word were fitted to whole words.")
        place = ((runs[0][0], runs[-1][1]),) if runs else ()
        if not place or place in placed:
            losses.add("Mentions that cover no word, or then the same words as another, were left out.")
        if place and (place not in placed or words.fragments(place) == item.fragments):
            placed[place] = item
    return placed
