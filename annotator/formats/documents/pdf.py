"""PDF with a text layer. It holds only placed lines, so paragraphs are told from their layout."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.wording import counted
from annotator.formats.documents.flow import document_of
from annotator.formats.files import read_bytes, warn
from annotator.formats.packages import damaged
from annotator.formats.utf16 import Units

MOST_PAGES = 10_000
_BROKEN = "\ufffe"
"""PDFium's sign for a hyphen at the end of a line."""
_LINE = re.compile(rf"[^\s{_BROKEN}][^\r\n{_BROKEN}]*{_BROKEN}?")
_GAP = re.compile(r"\s+")
_ENDS = re.compile(r"""[.!?:…]["'”’)\]]*$""")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|pagina|p|blz)\W+)?\d{1,4}(?:\W+(?:(?:of|van) )?\d{1,4})?\W*", re.IGNORECASE
)
_OCR = "Have the text recognised (OCR), and import the result."


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def is_level_with(self, other: "_Box") -> bool:
        return self.bottom < (other.bottom + other.top) / 2 < self.top


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


def read(path: Path, name: str) -> Iterator[Document]:
    try:
        with closing(pypdfium2.PdfDocument(read_bytes(path))) as pdf:
            if len(pdf) > MOST_PAGES:
                raise InputError.at(path, None, f"has over {MOST_PAGES:,} pages. Split it into parts.")
            pages, scans = [], []
            for number, page in enumerate(pdf, 1):
                with closing(page):
                    pages.append(_shown(page))
                    if not pages[-1] and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                        scans.append(number)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError.at(path, None, "it is encrypted. Save a copy without a password.") from error
        raise damaged(path, "it is damaged, or no PDF") from error
    if not any(pages):
        raise InputError.at(path, None, f"there is no text in it, so it may be a scan. {_OCR}")
    if scans:
        problem = f"left out {counted(len(scans), 'page')} with only pictures, first page {scans[0]}."
        warn(InputError.at(path, None, f"{problem} If that is a scan: {_OCR.replace('Have', 'have')}"))
    text = "\n".join(_paragraphs(_without_margins(pages)))
    yield document_of(path, name, _mended(text).split("\n"))


def _shown(page: pypdfium2.PdfPage) -> list[_Line]:
    """Some programs also draw the last line of the page before, beyond the edge."""
    _, bottom, _, top = page.get_bbox()
    lines = _lines(page.get_textpage())
    return [line for line in lines if bottom - line.height <= line.bottom <= top or not line.height]


def _lines(page: pypdfium2.PdfTextPage) -> Iterator[_Line]:
    text = page.get_text_range(errors="replace").replace("\x02", _BROKEN)
    units = Units(text)

    def box(offset: int) -> _Box:
        index = raw.FPDFText_GetCharIndexFromTextIndex(page, units.theirs(offset))
        return _Box(*page.get_charbox(index, loose=True)) if index >= 0 else _Box(0, 0, 0, 0)

    def line(start: int, end: int, first: _Box, last: _Box) -> _Line:
        # A footnote's mark at either end is smaller and higher than the line itself.
        _, bottom, _, top = max(first, last, key=lambda each: each.top - each.bottom)
        return _Line(text[start:end], first.left, last.right, bottom, top - bottom)

    for match in _LINE.finditer(text):
        start, end = match.start(), match.start() + len(match[0].rstrip())
        first, last = box(start), box(end - 1)
        if not first.is_level_with(last):  # PDFium misses some line ends.
            for gap in _GAP.finditer(text, start, end):
                if not first.is_level_with(following := box(gap.end())):
                    yield line(start, gap.start(), first, box(gap.start() - 1))
                    start, first = gap.end(), following
        yield line(start, end, first, last)


def _without_margins(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Page numbers and running heads would land in the middle of sentences."""

    def margins(page: list[_Line]) -> set[_Line]:
        """The highest and the lowest line, where they stand apart from the rest."""
        ordered = sorted(page, key=lambda line: line.bottom)
        ends = (ordered[:2], ordered[:-3:-1]) if len(page) > 1 else ()
        return {
            outer
            for outer, inner in ends
            if abs(outer.bottom - inner.bottom) > (1.4 if outer.text.isdecimal() else 1.7) * inner.height
        }

    def pattern(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    outer = [margins(page) for page in pages]
    seen = Counter(pattern(line) for lines in outer for line in lines)
    often = max(3, len(pages) // 3)
    return [
        [
            line
            for line in page
            if line not in lines or not (seen[pattern(line)] >= often or _PAGE_NUMBER.fullmatch(line.text))
        ]
        for page, lines in zip(pages, outer, strict=True)
    ]


def _paragraphs(pages: list[list[_Line]]) -> Iterator[str]:
    lines = [line for page in pages for line in page]
    if not lines:
        return
    # The step within paragraphs, from the lines that plainly run on.
    steps = [
        (above.bottom - below.bottom) / above.height
        for above, below in pairwise(lines)
        if above.bottom > below.bottom and above.height > 0 and below.text[0].islower()
    ]
    step = median_low(steps) if steps else 1.1
    widths = sorted(line.right - line.left for line in lines)
    width = widths[len(widths) * 4 // 5]
    parts = [lines[0].text]
    for above, below in pairwise(lines):
        if _is_break(above, below, step, width):
            yield " ".join(parts)
            parts = []
        parts.append(below.text)
    yield " ".join(parts)


def _is_break(above: _Line, below: _Line, step: float, width: float) -> bool:
    drop = above.bottom - below.bottom
    if above.text.endswith(_BROKEN) or abs(drop) < above.height / 2:
        return False
    if drop > 1.25 * step * above.height or below.text[0] in "•▪◦":
        return True
    if below.text[0].islower():
        return False
    if abs(above.height - below.height) > 0.15 * above.height:
        return True
    # Room that the next line's first word would have fitted in.
    letter = (below.right - below.left) / len(below.text)
    room = width - (above.right - above.left) - letter * (len(below.text.split()[0]) + 1)
    if _ENDS.search(above.text):
        return room > 0.05 * width or (drop > 0 and below.left - above.left > above.height / 2)
    return room > 0.3 * width


def _mended(text: str) -> str:
    """Ligatures are spelt out. A hyphen at the end of a line goes, unless the word has it elsewhere too."""
    text = re.sub("[\ufb00-\ufb06]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = text.replace("\u02bc", "’")  # Fonts give the two one glyph, and this one counts as a letter.
    compounds = set(re.findall(r"\b(?=(\w+-\w+))", text.lower())) if _BROKEN in text else set()

    def joined(match: re.Match[str]) -> str:
        before, after = match.groups()
        is_split = before[-1:].islower() and after[:1].islower()
        return before if is_split and f"{before}-{after}".lower() not in compounds else f"{before}-"

    return re.sub(rf"(?<!\w)(\w*){_BROKEN} ?(?=(\w*))", joined, text) if _BROKEN in text else text
