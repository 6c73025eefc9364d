"""Work on the simplified text of whole documents: measuring it, and taking in other systems' output."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from annotator.analysis.rewrites.figures import UNCHANGED, Figures, Tally
from annotator.analysis.rewrites.pairs import (
    INPUTS,
    Pair,
    document_pairs,
    pooled_pairs,
    project_options,
)
from annotator.analysis.rewrites.rivals import OURS, REVIEWED
from annotator.analysis.rewrites.wordings import on_one_line, split_sentences
from annotator.analysis.simplification import Options
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.items import Item
from annotator.core.people import GOLD
from annotator.core.progress import Progress, silent, stage
from annotator.core.spans import Span, trimmed
from annotator.core.wording import counted
from annotator.formats import jsonl
from annotator.formats.files import Location, destination, read_text, writing
from annotator.jobs.naming import chosen_entries
from annotator.jobs.predicting import fill_cache
from annotator.jobs.tasks import due_passages
from annotator.store.project import Entry, Project
from annotator.store.reading import reviewers
from annotator.store.rewrites import DECISIONS, RATINGS, listed, store_outputs
from annotator.store.sheet import Sheet

Outputs = list[tuple[Entry, dict[Span, list[str]]]]


def ready_sheets(
    project: Project, entries: Sequence[Entry], annotator: str, progress: Progress
) -> Iterator[Sheet]:
    """With their signs and clauses. Without a name: as the busiest reviewer has each."""
    shared = (Sheet(project, entry, "") for entry in entries)
    due = [(sheet, *each) for sheet in shared for each in due_passages(sheet, INPUTS).items()]
    if due:
        fill_cache(project, due, progress)
    for entry in entries:
        people = (
            name
            for layer in (DECISIONS, *INPUTS)
            for name in reviewers(project, entry, layer, project.text(entry)[0])
            if (layer, name) != (DECISIONS, GOLD)
        )
        yield Sheet(project, entry, annotator or next(people, ""))


def standing_pairs(sheet: Sheet, options: Options, *, pools: bool) -> Iterator[Pair]:
    """If it `pools`, each sentence is the gold's, or else that of the busiest reviewer who decided on it."""
    project, entry = sheet.project, sheet.entry
    people = reviewers(project, entry, DECISIONS, sheet.text) if pools and not sheet.is_blind else {}
    if not people.keys() - {sheet.annotator}:
        return document_pairs(sheet, options)
    return pooled_pairs([Sheet(project, entry, name) for name in people], sheet, options)


def _judgements(sheet: Sheet) -> dict[Span, dict[str, list[Item]]]:
    """By sentence and person. What the gold holds is a copy of someone's."""
    project, uid = sheet.project, sheet.entry.uid
    found: dict[Span, dict[str, list[Item]]] = {}
    for layer, rater in project.contributions(uid):
        if layer == RATINGS and rater != GOLD and (rater == sheet.annotator or not sheet.is_blind):
            for item in project.items(uid, RATINGS, rater):
                found.setdefault(item.span, {}).setdefault(rater, []).append(item)
    return found


def measure_simplification(
    project: Project, document: str = "", annotator: str = "", progress: Progress = silent
) -> Figures:
    """Of one document or the project, under the project's switches."""
    entries, options, tally = chosen_entries(project, document), project_options(project), Tally()
    for number, sheet in enumerate(ready_sheets(project, entries, annotator, stage(progress, 0, 0.5))):
        judged = _judgements(sheet)
        for pair in standing_pairs(sheet, options, pools=not annotator):
            progress("Measuring", 0.5 + 0.5 * (number + pair.span[0] / len(sheet.text)) / len(entries))
            tally.add(pair)
            for items in judged.pop(pair.span, {}).values():
                tally.add_judgements(items, pair)
        for items in (items for by_rater in judged.values() for items in by_rater.values()):
            tally.add_judgements(items, None)
    return tally.figures()


def _sentence_spans(project: Project, document: str, progress: Progress) -> list[tuple[Sheet, list[Span]]]:
    sheets = ready_sheets(project, chosen_entries(project, document), "", progress)
    return [(sheet, [each.span for each in sheet.known_sentences()]) for sheet in sheets]


def write_sentences(project: Project, path: str, document: str = "", progress: Progress = silent) -> int:
    """A line for each sentence, as input for another system."""
    file = destination(path)
    found = _sentence_spans(project, document, progress)
    lines = [on_one_line(sheet.text[start:end]) + "\n" for sheet, spans in found for start, end in spans]
    with writing(file) as stream:
        stream.write("".join(lines).encode())
    return len(lines)


def _from_lines(project: Project, path: Path, text: str, document: str, progress: Progress) -> Outputs:
    found = _sentence_spans(project, document, progress)
    wanted = sum(len(spans) for _, spans in found)
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    # An empty line is a sentence that the system left alone, unless the count says otherwise.
    if len(lines) < wanted or any(map(str.strip, lines[wanted:])):
        lines = [line for line in lines if line.strip()]
        if len(lines) != wanted:
            raise InputError.at(
                path,
                None,
                f"it has {counted(len(lines), 'line')}, but the {'document' if document else 'project'} has "
                f"{counted(wanted, 'sentence')}. Nothing was imported. Save the sentences, a line each, and "
                "run the other system on that file.",
            )
    rest = iter(lines)
    return [
        (
            sheet.entry,
            {
                (start, end): split_sentences(line, [on_one_line(sheet.text[start:end])])
                for (start, end), line in zip(spans, rest, strict=False)
                if line.strip()
            },
        )
        for sheet, spans in found
    ]


def _from_json(project: Project, path: Path) -> Outputs:
    by_text: dict[str, list[Entry]] = {}
    for entry in project.entries():
        by_text.setdefault(project.text(entry)[0], []).append(entry)
    outputs: dict[str, tuple[Entry, dict[Span, list[str]]]] = {}
    for given in jsonl.read(path):
        items = [item for item in given.layers.get(DECISIONS, ()) if item.status != "rejected"]
        if given.text not in by_text:
            problem = "has a text that is not in the project. Add that text first, or take it out of the file"
        elif DECISIONS not in given.layers:
            problem = f'has no layer "{DECISIONS}". Add one, empty if the system changed nothing'
        elif not all(item.start < item.end and listed(item, "sentences") for item in items):
            problem = 'has an item without "start", "end" or "sentences". Complete or remove it'
        else:
            wordings = {trimmed(given.text, item.span): listed(item, "sentences") for item in items}
            twins = by_text[given.text]
            for entry in [each for each in twins if each.id == given.id] or twins:
                outputs[entry.uid] = entry, wordings
            continue
        raise InputError.at(path, None, f"document {given.id!r} {problem}. Nothing was imported.")
    return list(outputs.values())


def import_system(
    project: Project,
    path: Location,
    system: str,
    annotator: str,
    document: str = "",
    progress: Progress = silent,
) -> str:
    """JSON Lines finds its documents by their text; a plain file has a line a sentence of `document`."""
    file, system = Path(path), on_one_line(system)
    if system.casefold() in ("", *map(str.casefold, (OURS, REVIEWED, UNCHANGED))):
        raise AnnotatorError(f"A system cannot be named “{system}”. Choose another name.")
    text = read_text(file)
    is_json = file.suffix.lower() in (".jsonl", ".json", ".ndjson") or text.lstrip().startswith('{"')
    outputs = _from_json(project, file) if is_json else _from_lines(project, file, text, document, progress)
    store_outputs(project, system, outputs, annotator)
    sentences = counted(sum(len(wordings) for _, wordings in outputs), "sentence")
    return f"Imported the output of {system} for {sentences} in {counted(len(outputs), 'document')}."
