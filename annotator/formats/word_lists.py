"""Word lists as people have them: a word and its count on each line, or only words."""

import csv
import re
from collections import defaultdict
from math import isclose, isfinite
from pathlib import Path
from statistics import median_low

from annotator.core.errors import InputError
from annotator.formats.files import read_text

_FEWEST = 10
_COUNTS = ("freqcount", "count", "frequency", "freq", "frequentie", "aantal")
_WORDS = ("word", "woord", "token", "form", "lemma")
_GROUPED = re.compile(
    r"[1-9]\d{0,2}(?P<mark>[.,\s])\d{3}(?:(?P=mark)\d{3})*(?P<fraction>(?!(?P=mark))[.,]\d+)?"
)


def _number(cell: str, *, are_counts: bool = False) -> float | None:
    if (grouped := _GROUPED.fullmatch(cell)) and (
        are_counts or grouped["fraction"] or grouped["mark"].isspace()
    ):
        cell = cell.replace(grouped["mark"], "")
    plain = cell.replace(",", ".")
    try:
        return number if plain[:1].isdigit() and isfinite(number := float(plain)) else None
    except ValueError:
        return None


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """Each with its line number."""
    numbered = enumerate(read_text(path).splitlines(), 1)
    lines = [(at, line) for at, line in numbered if line.strip().strip('\t;,"`-= ') and line[0] != "#"]
    opening = [line.replace(", ", ",") for _, line in lines[:50]]
    mark = next(
        (each for each in "\t; ," if 2 * sum(each in line.strip() for line in opening) > len(opening)), "\t"
    )

    def cells(line: str) -> list[str]:
        if mark == " " or '"' not in line or line.count('"') % 2:
            return line.split(None if mark == " " else mark)
        return next(csv.reader([line[:10_000]], delimiter=mark))

    rows = [(at, [cell.strip() for cell in cells(line)]) for at, line in lines]
    filled = [sum(map(bool, own)) for _, own in rows[:50]]
    # Titles above the table have fewer cells than its rows.
    return rows[next((at for at, count in enumerate(filled) if count >= median_low(filled)), 0) :]


def read_words(path: Path) -> list[str]:
    """Every word in the file."""
    words = [word for _, cells in _rows(path) for word in cells if any(map(str.isalpha, word))]
    if len(words) < _FEWEST:
        raise InputError.at(
            path, None, f"it has fewer than {_FEWEST} words. Give a list with a word on each line."
        )
    return words


def _columns(rows: list[list[str]]) -> tuple[int, int] | None:
    """Of the words and their counts: by their headings, or else by what they hold."""
    headings = [cell.casefold() for cell in rows[0]]
    body = [cells for cells in rows[1:200] if len(cells) == len(rows[1])]
    numeric = {
        at: values
        for at in range(len(rows[1]))
        if 2 * len(values := [each for cells in body if (each := _number(cells[at], are_counts=True))])
        > len(body)
    }
    worded = [at for at in range(len(rows[1])) if at not in numeric and any(cells[at] for cells in body)]
    uncounted = [at for at, values in numeric.items() if values != [*range(1, len(values) + 1)]]  # Not ranks.
    word, count = (
        next((headings.index(name) for name in names if name in headings), next(iter(others), None))
        for names, others in ((_WORDS, worded), (_COUNTS, uncounted))
    )
    return None if word is None or count is None else (word, count)


def read_frequencies(path: Path) -> dict[str, float]:
    """Counts, or frequencies in any unit that is proportional to them."""
    rows = _rows(path)
    if len(rows) < _FEWEST or not (columns := _columns([cells for _, cells in rows[:200]])):
        raise InputError.at(
            path,
            None,
            f"this is no list of {_FEWEST} or more words with their counts. "
            "Give a word and a count on each line.",
        )
    word, count = columns
    given = [cells[count] for _, cells in rows if len(cells) > count and cells[count][:1].isdigit()]
    # 1.234 is a count with a separator only in a list where rare words have plain whole numbers.
    are_counts = any(map(str.isdigit, given)) and all(
        each.isdigit() or _GROUPED.fullmatch(each) for each in given
    )
    found = defaultdict[str, float](float)
    for at, cells in rows:
        if len(cells) > max(columns) and (number := _number(cells[count], are_counts=are_counts)) is not None:
            found[cells[word]] += number
        elif at != rows[0][0]:
            raise InputError.at(path, at, "it lacks a word or a count. Mend or remove the line.")
    if (last := rows[-1][1][word]).casefold().startswith(("total", "totaal", "sum", "som")) and (
        isclose(2 * found[last], sum(found.values()), rel_tol=1e-3)
    ):
        del found[last]
    return {each: number for each, number in found.items() if each and number}
