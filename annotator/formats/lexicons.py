"""Sentiment lexicons: reading the published ones and a user's own, and keeping them for all projects."""

import csv
import lzma
import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple
from unicodedata import normalize

import msgspec

from annotator.core.errors import InputError
from annotator.core.languages import LANGUAGES, language_code
from annotator.core.lexicons import Lexicon, lexicons_folder
from annotator.formats.files import decoded, read_bytes, read_text, warn, writing
from annotator.formats.markup import line_of, parse_xml_text

LARGEST = 64 * 2**20
_WORD_COLUMNS = ("word", "woord", "term", "form", "token", "lemma")
_SCORE_COLUMNS = ("score", "polarity", "polariteit", "sentiment", "valence", "value", "waarde")
_SENTIWORDNET = ["term", "valence", "score", "pos"]
_NAMED = {"positive": 1.0, "positief": 1.0, "pos": 1.0, "+": 1.0, "neutral": 0.0, "neutraal": 0.0}
_NAMED |= {"negative": -1.0, "negatief": -1.0, "neg": -1.0, "-": -1.0}
_CLASSES = {
    spelling: upos
    for upos, spellings in {
        "ADJ": "a s jj jjr jjs adj adjective",
        "NOUN": "n nn nns noun",
        "VERB": "v vb vbd vbg vbn vbp vbz verb",
        "ADV": "r rb rbr rbs adv adverb",
    }.items()
    for spelling in spellings.split()
}
_VADER = re.compile(r"^([^\t\r\n]+)\t(-?[\d.]+)\t[\d.]+\t\"?\[", re.MULTILINE)
_VADER_SCALE = 4
_LIST_SIGN = re.compile(r"(posi|nega)tie?[vf]", re.IGNORECASE)
_SUMS = re.compile(r"(grand |sub-?|eind)?tota+l\b.*|(sum|som|count|aantal)( of .*| van .*| woorden)?|n")
_STATISTICS = re.compile(r"average|mean|median|gemiddelde?|mediaan|(min|max)(imum)?")
_STRAY = 2
"""A few scores that are over this many times as large as all others are on no common scale with them."""

Entry = tuple[str, str, float]
"""A word, its part of speech as the file spells it, and a score."""


class _Row(NamedTuple):
    line: int
    word: str
    kind: str
    score: float


def read_lexicon(path: Path) -> Lexicon:
    """Pattern's XML, VADER, Hu and Liu's lists, flat SentiWordNet or a table of words and scores."""
    text, lang, published = unpacked_text(path), "en", True
    if re.match(r"\s*<(\?xml|!--|sentiment)", text):
        root = parse_xml_text(path, text)
        lang = language_code(root.get("language", "")) or ""
        entries = [
            (word.get("form", ""), word.get("pos", ""), _score(word.get("polarity", ""), path, line_of(word)))
            for word in root.iter("word")
        ]
    elif rated := _VADER.findall(text):
        entries = [(word, "", _score(score, path, None) / _VADER_SCALE) for word, score in rated]
    elif (listed := _word_list(text, path)) is not None:
        entries, published = listed, "Opinion Lexicon" in text
        lang = "en" * published
    else:
        entries, published = _table(text, path)
        lang = "en" * published
    if not (scores := _averaged(entries)):
        raise InputError.at(path, None, "no words with scores were found. Give a word and a score a line.")
    return Lexicon(scores, lang, published)


def unpacked_text(path: Path) -> str:
    data, packed = read_bytes(path), path.suffix.lower() == ".xz"
    if packed:
        unpacker = lzma.LZMADecompressor()
        try:
            data = unpacker.decompress(data, LARGEST + 1)
        except lzma.LZMAError as error:
            raise InputError.at(path, None, "this is no sound .xz file. Fetch it again.") from error
        if not unpacker.eof and len(data) <= LARGEST:
            raise InputError.at(path, None, "this .xz file is cut short. Fetch it again.")
    if len(data) > LARGEST:
        raise InputError.at(path, None, f"larger than {LARGEST // 2**20} MB. Split it into smaller files.")
    return decoded(path, data) if packed else read_text(path)


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", ".").replace("−", "-").replace("–", "-"))
    except ValueError:
        return _NAMED.get(cell.lower())
    return number if math.isfinite(number) else None


def _is_scorelike(cell: str) -> bool:
    return cell in _NAMED or bool(re.search(r"\d|^(nan|n/?a|-?inf(inity)?)$", cell))


def _score(cell: str, path: Path, line: int | None) -> float:
    if (number := _number(cell)) is None:
        problem = f"“{cell[:40]}” is no score" if cell else "the score is missing"
        raise InputError.at(path, line, f"{problem}. Give a number such as -0.5, or positive or negative.")
    return number


def _word_list(text: str, path: Path) -> list[Entry] | None:
    """A word a line, all of one polarity, which the heading or the file's name gives."""
    words = [word for line in text.splitlines() if (word := line.strip()) and word[0] not in ";#"]
    if not words or sum(bool(re.search(r"[\t,;]|\s[-+]?[\d.]+$", word)) for word in words) * 2 >= len(words):
        return None
    heading = re.search(r"Opinion Lexicon: (\w+)", text)
    signs = {sign.lower() for sign in _LIST_SIGN.findall(heading[1] if heading else path.name)}
    if len(signs) != 1:
        problem = "these words have no scores. Add a column, or put positive or negative in the file's name."
        raise InputError.at(path, None, problem)
    return [(word, "", 1.0 if "posi" in signs else -1.0) for word in words]


def _rows(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    lines = [line.strip(" ") for line in text.splitlines()]
    sample = [line for line in lines if line and line[0] != "#"][:200]
    separator = next((mark for mark in "\t;," if sum(mark in line for line in sample) * 2 > len(sample)), "")
    for number, line in enumerate(lines, 1):
        try:
            cells = (
                next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if separator else None
            )
        except csv.Error as error:
            raise InputError.at(path, number, f"this is no row of a table ({error}). Remove it.") from error
        cells = [cell.strip() for cell in cells or line.rsplit(None, 1)]
        if any(cells) and not line.startswith("#"):
            yield number, cells


def _table(text: str, path: Path) -> tuple[list[Entry], bool]:
    """The entries, scaled to lie between -1 and 1, and whether they are SentiWordNet's."""
    rows = list(_rows(text, path))
    heads = [[cell.lower() for cell in cells] for _, cells in rows[:10]]
    named = (n for n, head in enumerate(heads) if {*head} & {*_WORD_COLUMNS} and {*head} & {*_SCORE_COLUMNS})
    if (top := next(named, None)) is not None:
        head, rows = heads[top], rows[top + 1 :]
        word, score = (
            next(head.index(name) for name in names if name in head)
            for names in (_WORD_COLUMNS, _SCORE_COLUMNS)
        )
    else:
        # A title, or headings of the user's own, come before the first row that seems to hold a score.
        scored = (
            n for n, head in enumerate(heads) if sum(map(bool, head)) > 1 and any(map(_is_scorelike, head))
        )
        head, rows = [], rows[next(scored, 0) :]
        first = rows[0][1] if rows else []
        numeric = [column for column, cell in enumerate(first) if _number(cell) is not None]
        numeric = [column for column in numeric if first[column].lower() not in _NAMED] or numeric[-1:]
        if len(numeric) > 1:
            problem = "several columns could be the score. Put word and score above the right columns."
            raise InputError.at(path, rows[0][0], problem)
        score = numeric[0] if numeric else 1
        word = next((column for column, cell in enumerate(first) if cell and column != score), 0)
    found = []
    for line, cells in rows:
        row = dict(enumerate(cells))
        kind = row.get(head.index("pos"), "") if "pos" in head else ""
        if any(cells[len(head or rows[0][1]) :]):
            raise InputError.at(path, line, "this row has too many columns. Write decimals with a point.")
        found.append(_Row(line, row.get(word, ""), kind, _score(row.get(score, ""), path, line)))
    found = _without_summaries(found, path)
    scale = _scale(found, path)
    return [(each.word, each.kind, each.score / scale) for each in found], head == _SENTIWORDNET


def _without_summaries(rows: list[_Row], path: Path) -> list[_Row]:
    """*Total*, *mean* and *average* are words too, so it takes their place or their score to tell."""

    def name(row: _Row) -> str:
        return row.word.lower().rstrip(": ")

    named = {row for row in rows if _SUMS.fullmatch(name(row)) or _STATISTICS.fullmatch(name(row))}
    plain = [row for row in rows if row.word and row not in named]
    if not plain:
        return rows
    scores = [row.score for row in plain]
    largest, summaries = max(1, *map(abs, scores)), set()
    for row in named:
        if _SUMS.fullmatch(name(row)):
            is_stray, results = abs(row.score) > largest, [math.fsum(scores), len(scores)]
        else:
            is_stray, results = False, [fmean(scores), median(scores)]
            results = {"min": [min(scores)], "max": [max(scores)]}.get(name(row)[:3], results)
        is_outside = len(plain) > 1 and not plain[0].line < row.line < plain[-1].line
        if is_stray or (is_outside and any(abs(row.score - each) < 0.006 for each in results)):
            summaries.add(row)
    for row in sorted(summaries):
        warn(InputError.at(path, row.line, f"“{row.word[:40]}” sums up other rows, so it was left out."))
    return [row for row in rows if row.word and row not in summaries]


def _scale(rows: list[_Row], path: Path) -> float:
    """What to divide by. One cell sets it for all, so that must be no stray one, and the user is told."""
    ranked = sorted(rows, key=lambda row: -abs(row.score))
    if not rows or (scale := abs(ranked[0].score)) <= 1:
        return 1
    line, largest = ranked[0].line, f"“{ranked[0].word[:40]}” has {ranked[0].score:g}"
    few = len(rows) // 50 + 1 if len(rows) > 3 else 0
    for above, below in pairwise(ranked[: few + 1]):
        if abs(above.score) > _STRAY * max(1, abs(below.score)):
            problem = f"{largest}, far beyond the other scores. Correct it, or remove the row."
            raise InputError.at(path, line, problem)
    if min(row.score for row in rows) > 0:
        problem = f"all scores are positive, up to {scale:g}. Shift them so that 0 is neutral and 1 the most."
        raise InputError.at(path, None, problem)
    warn(InputError.at(path, line, f"{largest}, so all scores were divided by {scale:g}."))
    return scale


def word_key(word: str) -> str:
    return normalize("NFC", " ".join(word.lower().replace("’", "'").replace("_", " ").split()))


def _averaged(entries: Iterable[Entry]) -> dict[str, dict[str, float]]:
    senses: dict[str, dict[str, list[float]]] = {}
    for word, kind, score in entries:
        if word := word_key(word):
            senses.setdefault(word, {}).setdefault(_CLASSES.get(kind.lower(), ""), []).append(score)
    return {word: {upos: round(fmean(each), 3) for upos, each in own.items()} for word, own in senses.items()}


def install_lexicon(path: Path | str, lang: str | None = None) -> tuple[str, int]:
    """Keep a lexicon, in place of any from a file of the same name. Returns its language and its size."""
    path = Path(path)
    lexicon = read_lexicon(path)
    code = language_code(lang or lexicon.lang)
    if code is None:
        raise InputError.at(path, None, "its language is not known. Choose English or Dutch (--lang en|nl).")
    if lexicon.lang not in ("", code):
        problem = f"this lexicon is {LANGUAGES[lexicon.lang]}, not {LANGUAGES[code]}. Install it as that."
        raise InputError.at(path, None, problem)
    lexicon.lang = code
    with writing(lexicons_folder(code) / f"{Path(path.name.removesuffix('.xz')).stem}.json") as stream:
        stream.write(msgspec.json.encode(lexicon))
    return code, len(lexicon.scores)
