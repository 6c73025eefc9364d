"""The simplified text out to files, each sentence with its standing wording."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from annotator.analysis.rewrites.marks import Marks, original_marks, output_marks
from annotator.analysis.rewrites.pairs import Pair, project_options
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.progress import Progress, silent, stage
from annotator.core.spans import Span
from annotator.core.wording import counted
from annotator.formats import Format
from annotator.formats.simplified import Line, Pieces, Reworded
from annotator.jobs.intake import import_documents
from annotator.jobs.reading import checked
from annotator.jobs.rewrites import ready_sheets, standing_pairs
from annotator.store.project import Entry, Project
from annotator.store.rewrites import DECISIONS

_OFFERED = "offered by the file"
"""Marks a suggestion that a file holds. It is stored as decided, or the simplifier would word it afresh."""


def _pieces(text: str, span: Span, marks: Marks) -> Pieces:
    pieces, position = [], span[0]
    for (start, end), kind in marks:
        pieces += [(text[position:start], ""), (text[start:end], kind)]
        position = end
    return [*pieces, (text[position : span[1]], "")]


def _gap(before: Pair | None, pair: Pair) -> str:
    if before is None:
        return ""
    between = pair.sheet.text[before.span[1] : pair.span[0]]
    line_ends = len(f".{between}.".splitlines()) - 1 if before.index != pair.index else 0
    return "\n" * min(2, line_ends) or " " * bool(between)


def _status(pair: Pair) -> str:
    if pair.status == "suggested":
        return "suggested" if pair.is_changed else "unreviewed"
    if pair.item and _OFFERED in pair.item.values:
        return "suggested"
    return "edited" if pair.is_edited and pair.status == "accepted" else pair.status


def _line(pair: Pair, gap: str, status: str) -> Line:
    text = pair.sheet.text
    if status in ("unreviewed", "rejected") or not pair.is_changed:
        original = _pieces(text, pair.span, [])
        return Line(pair.span, gap, original, [original], status, [], pair.errors)
    original = _pieces(text, pair.span, original_marks(text, pair.shown))
    wording = [_pieces(each.text, (0, len(each.text)), output_marks(each)) for each in pair.shown.outputs]
    return Line(pair.span, gap, original, wording, status, pair.rules, pair.errors)


def _check_layer(format: Format, layer: str | None) -> None:
    if layer and layer.lower() != DECISIONS:
        raise AnnotatorError(f"{format.name} holds only the layer {DECISIONS}. Leave out --layer.")


def export_wordings(
    project: Project,
    path: Path,
    format: Format,
    layer: str | None,
    annotator: str,
    suggestions: bool,
    progress: Progress,
) -> list[str]:
    """Without an `annotator`, everyone's decisions are pooled. The note says what became of open ones."""
    _check_layer(format, layer)
    entries, options = project.entries(), project_options(project)
    documents, counts = [], Counter[str]()
    for number, sheet in enumerate(ready_sheets(project, entries, annotator, stage(progress, 0, 0.7))):
        lines, before, entry = [], None, sheet.entry
        for pair in standing_pairs(sheet, options, pools=not annotator):
            progress("Simplifying", 0.7 + 0.3 * (number + pair.span[0] / len(sheet.text)) / len(entries))
            status = _status(pair)
            if pair.status == status == "suggested" and not suggestions:
                counts["left out"] += 1
                status = "unreviewed"
            counts[status] += status != "unreviewed" and pair.is_changed
            lines.append(_line(pair, _gap(before, pair), status))
            before = pair
        documents.append(Reworded(entry.id, entry.name, entry.lang, lines))
    total = sum(len(each.lines) for each in documents)
    changed = counts["accepted"] + counts["edited"] + counts["suggested"]
    said = [f"{changed:,} of {counted(total, 'sentence')} simplified."]
    for verb, count in (("Included", counts["suggested"]), ("Left out", counts["left out"])):
        said += [f"{verb}: {counted(count, 'open suggestion')} that nobody has accepted."] * bool(count)
    format.write_wordings(documents, path, " ".join(said))
    return [" ".join(said)]


def with_open_wordings(project: Project, entry: Entry, document: Document, annotator: str) -> Document:
    """The person's decisions, and an item for each suggestion that is open to them."""
    (sheet,) = ready_sheets(project, [entry], annotator, silent)
    pairs = standing_pairs(sheet, project_options(project), pools=not annotator)
    items = [item for item in document.layers.get(DECISIONS, ()) if item.status != "suggested"]
    items += [pair.as_suggestion() for pair in pairs if pair.is_open]
    return replace(
        document,
        layers={DECISIONS: sorted(items, key=lambda item: item.start)},
        reviewed={DECISIONS: document.reviewed.get(DECISIONS, [])},
    )


def _as_given(document: Document, suggestions: bool | None) -> Document:
    items = document.layers.get(DECISIONS, [])
    if suggestions is False or all(item.status != "suggested" for item in items):
        return document
    held = [
        replace(item, status="accepted", values=item.values | {_OFFERED: True})
        if item.status == "suggested"
        else item
        for item in items
    ]
    return replace(
        document, layers=document.layers | {DECISIONS: held}, reviewed={DECISIONS: []} | document.reviewed
    )


def write_wordings(
    documents: Iterable[Document],
    path: Path,
    format: Format,
    layer: str | None,
    suggestions: bool | None,
    progress: Progress,
) -> list[str]:
    """By way of a project, so that the files' signs and clauses count just as they do in the window.

    Unless `suggestions` says otherwise, the simplifier is asked only if no document has wordings.
    """
    _check_layer(format, layer)
    given = [_as_given(checked(document), suggestions) for document in documents]
    if suggestions is None:
        suggestions = not any(DECISIONS in document.layers for document in given)
    with TemporaryDirectory() as folder, Project(Path(folder) / "scratch.annotator", create=True) as project:
        import_documents(project, given, None, stage(progress, 0, 0.1))
        return export_wordings(project, path, format, layer, "", suggestions, stage(progress, 0.1, 1))
