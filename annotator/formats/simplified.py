"""Simplified text for reading: by itself, as a parallel table, and as a page with both sides."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from annotator.formats.files import writing
from annotator.formats.spreadsheets import write_spreadsheet

Pieces = list[tuple[str, str]]
"""A sentence in stretches, each with "moved", "copied", "added", "dropped" or nothing."""
_TAGS = {"moved": "span", "copied": "span", "added": "ins", "dropped": "del"}
_SIGNS = {"suggested": "○", "accepted": "✓", "edited": "✓", "rejected": "✕"}
_COLUMNS = ("document", "start", "end", "original", "simplified", "status", "rules", "errors")
_STYLE = """\
:root { color-scheme: light dark; --paper: #fdfcf9; --ink: #20232a; --muted: #666a72; --line: #dfdbd1;
  --purple: #80408f; --blue: #1f5fa8; --green: #3c7730; --red: #b3332a }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #1b1d21; --ink: #e6e3dc; --muted: #9da3ad; --line: #3a3f47;
    --purple: #d29be0; --blue: #7fb2f0; --green: #93cc82; --red: #f28b82 } }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1.5rem; background: var(--paper); color: var(--ink);
  font: 1rem/1.5 "Source Sans Pro", system-ui, sans-serif }
header p, th, .same td:last-child { color: var(--muted) }
h1 { font-size: 1.5rem; margin: 0 }
h2 { font-size: 1.15rem; margin: 2rem 0 0.25rem; overflow-wrap: anywhere }
.legend > * { margin-right: 0.8em; white-space: nowrap }
table { width: 100%; border-collapse: collapse; table-layout: fixed }
th { position: sticky; top: 0; padding: 0.4rem 0; background: var(--paper); text-align: left;
  box-shadow: 0 1px var(--line); font-size: 0.75rem; letter-spacing: 0.05em; text-transform: uppercase }
td { padding: 0.35rem 0; vertical-align: top; overflow-wrap: anywhere;
  font: 1.1rem/1.55 "Source Serif Pro", Georgia, serif }
tr { break-inside: avoid }
td p { margin: 0 0 0.2em }
.opens td { padding-top: 1.2rem }
.status { width: 3rem; text-align: center; color: var(--green) }
.suggested .status { color: var(--blue) }
.rejected .status { color: var(--red) }
.moved { text-decoration: underline wavy var(--purple) 1px; text-underline-offset: 0.2em }
.copied { text-decoration: underline double var(--blue) 1px; text-underline-offset: 0.2em }
.added { text-decoration: none; border: 1px solid #5a9c4a88; border-radius: 3px; background: #5a9c4a22 }
.dropped { text-decoration: line-through var(--red); background: #d0554a1f }
"""


class Line(NamedTuple):
    span: tuple[int, int]
    gap: str
    """What parts it from the line before: nothing, a space, or one or two line ends."""
    original: Pieces
    wording: list[Pieces]
    status: str
    """A key of `_SIGNS`, or "unreviewed"."""
    rules: list[str]
    errors: list[str]


class Reworded(NamedTuple):
    id: str
    name: str
    lang: str
    lines: list[Line]


def _plain(*sentences: Pieces) -> str:
    return " ".join(" ".join("".join(words for words, _ in pieces).split()) for pieces in sentences)


def _save(content: bytes, path: Path) -> None:
    with writing(path) as stream:
        stream.write(content)


def write_text(documents: Sequence[Reworded], path: Path, _summary: str) -> None:
    texts = (
        f"# {' '.join(each.name.split())}\n\n" * (len(documents) > 1)
        + "".join(line.gap + _plain(*line.wording) for line in each.lines)
        for each in documents
    )
    _save(("\n\n".join(texts) + "\n").encode(), path)


def write_table(documents: Sequence[Reworded], path: Path, _summary: str) -> None:
    rows = (
        (
            *(" ".join(each.id.split()), *line.span, _plain(line.original), _plain(*line.wording)),
            *(line.status, *(" ".join(" ".join(names).split()) for names in (line.rules, line.errors))),
        )
        for each in documents
        for line in each.lines
    )
    write_spreadsheet([_COLUMNS, *rows], path, "\t")


def _marked(pieces: Pieces) -> str:
    return "".join(
        f'<{_TAGS[kind]} class="{kind}" title="{kind}">{escape(words)}</{_TAGS[kind]}>'
        if kind
        else escape(words)
        for words, kind in pieces
    )


def _section(document: Reworded) -> Iterator[str]:
    lang = f'lang="{escape(document.lang)}"'
    yield f"<h2>{escape(document.name)}</h2>\n<table>"
    yield '<thead><tr><th>Original</th><th class="status"></th><th>Simplified</th></tr></thead>'
    for line in document.lines:
        is_same = _plain(line.original) == _plain(*line.wording)
        looks = " ".join([line.status, *["same"] * is_same, *["opens"] * ("\n" in line.gap)])
        wording = "".join(f"<p>{_marked(pieces)}</p>" for pieces in line.wording)
        yield (
            f'<tr class="{looks}"><td {lang}><p>{_marked(line.original)}</p></td>'
            f'<td class="status" title="{line.status}">{_SIGNS.get(line.status, "")}</td>'
            f"<td {lang}>{wording}</td></tr>"
        )
    yield "</table>"


def write_page(documents: Sequence[Reworded], path: Path, summary: str) -> None:
    name = f"{escape(documents[0].name)}: original" if len(documents) == 1 else "Original"
    legend = " ".join(_marked([(kind, kind)]) for kind in _TAGS)
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{name} and simplified</title>\n<style>\n{_STYLE}</style>\n</head>\n<body>",
        f"<header><h1>Original and simplified</h1><p>{escape(summary)}</p>",
        f'<p class="legend">{legend} <span>✓ accepted</span> <span>✕ rejected, so the original stays</span> '
        "<span>○ open suggestion</span></p></header>",
        *(part for document in documents for part in _section(document)),
        "</body>\n</html>\n",
    ]
    _save("\n".join(parts).encode(), path)
