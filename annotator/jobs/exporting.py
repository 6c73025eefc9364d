"""Documents and projects out to files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby

from msgspec.structs import replace

from annotator.analysis.rewrites.pairs import INPUTS
from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.items import with_status
from annotator.core.people import GOLD
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import Layer, builtin_layers, derived_layers
from annotator.core.wording import counted
from annotator.formats import Format, get_format
from annotator.formats.drafts import Draft, commit_all, discard_all, held_back
from annotator.formats.files import Location, destination
from annotator.jobs.blindness import refuse_if_blind
from annotator.jobs.naming import person_meant
from annotator.jobs.predicting import analysed, bring_up_to_date
from annotator.jobs.reading import checked
from annotator.jobs.vectors import export_vectors
from annotator.jobs.wordings import export_wordings, with_open_wordings, write_wordings
from annotator.store.project import Entry, Project
from annotator.store.reading import as_document, pooled_document
from annotator.store.rewrites import DECISIONS, WORDING_LAYERS
from annotator.store.sheet import Sheet
from annotator.store.verdicts import judged_layers

Confirm = Callable[[list[str]], object]
"""Gets the notes on what was left out while the destination is still untouched. False leaves it so."""


def write(
    documents: Iterable[Document],
    path: Location,
    format: str = "jsonl",
    *,
    layer: str | None = None,
    suggestions: bool | None = None,
    confirm: Confirm | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Write documents, parsing them if the format needs it, and return notes on what was left out.

    Suggestions go into every format but TiMBL's, whose rows are for training. With `suggestions` they
    go there too, and layers that a document lacks are predicted.
    """
    if confirm:
        with held_back() as drafts:
            notes = write(documents, path, format, layer=layer, suggestions=suggestions, progress=progress)
        return _settle(notes, drafts, confirm)
    entry, path, notes = get_format(format), destination(path), list[str]()
    if entry.holds == "wordings":
        return write_wordings(documents, path, entry, layer, suggestions, progress)
    documents = (_only(checked(document), layer) for document in documents)
    if suggestions:
        documents = _with_suggestions(documents, _predicted_layers(entry, layer, builtin_layers()))
    elif suggestions is None:
        suggestions = entry.holds != "vectors"
    if entry.holds == "text":
        return entry.write(documents, path)
    standing = list(_standing(_without_wordings(documents, entry, notes), suggestions, notes))
    if entry.holds == "vectors":
        return (
            export_vectors(standing, partial(_parsed, progress=progress), path, entry, layer, suggestions)
            + notes
        )
    if entry.holds in ("spans", "rows"):
        return entry.write(standing, path) + notes
    if entry.holds == "opinions":
        return entry.write(_with_breaks(standing, progress), path) + notes
    return entry.write(_parsed(standing, progress), path) + notes


def export(
    project: Project,
    path: Location,
    format: str = "jsonl",
    *,
    layer: str | None = None,
    annotator: str | None = None,
    suggestions: bool = False,
    confirm: Confirm | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Write a project's documents. `suggestions` predicts all that is unreviewed, and writes that too.

    Without an `annotator`, JSON Lines and tables get each document and person; other formats get
    each stretch of text once, from the gold or else from the person who reviewed most of its document.
    The annotator "gold" asks for that one version in any format.
    """
    if confirm:
        return _settle(*prepare(project, path, format, layer, annotator, suggestions, progress), confirm)
    entry, entries, notes = get_format(format), project.entries(), list[str]()
    if not entries:
        raise AnnotatorError(f"{project.path} holds no documents. Import a text first.")
    annotator = annotator and person_meant(project, annotator)
    if suggestions:
        refuse_if_blind(project, annotator or "")
    if annotator not in (None, "", GOLD):
        project.require_annotator(str(annotator))
    elif (annotator or not entry.is_by_person) and len(project.annotators()) > 1:
        chains = "" if entry.holds == "wordings" else " and for all of a document's chains,"
        notes.append(
            f"This project holds several people's work. Where they reviewed the same text,{chains} only the "
            "one who did most of it was taken, unless it was adjudicated. Name a person to get theirs."
        )
    if entry.holds == "wordings":
        whose = "" if annotator in (None, GOLD) else str(annotator)
        return export_wordings(project, destination(path), entry, layer, whose, suggestions, progress) + notes
    if layer and not any(layer == known for each in entries for known, _ in project.contributions(each.uid)):
        layer = project.layer(layer, or_derived=True).name
    derives = suggestions and layer == DECISIONS and entry.holds == "text"
    if suggestions:
        sheets = [Sheet(project, each, "") for each in entries]
        names = list(INPUTS) if derives else _predicted_layers(entry, layer, project.layers())
        bring_up_to_date(project, sheets, names, stage(progress, 0, 0.8))
        progress = stage(progress, 0.8, 1)

    def documents() -> Iterator[Document]:
        for number, each in enumerate(entries):
            progress("Gathering documents", number / len(entries) / 4)
            for version in _versions(project, each, annotator, entry):
                whose = "" if annotator == GOLD else version.annotator or annotator or ""
                yield with_open_wordings(project, each, version, whose) if derives else version

    return (
        write(
            documents(), path, format, layer=layer, suggestions=suggestions, progress=stage(progress, 0.25, 1)
        )
        + notes
    )


def prepare(
    project: Project,
    path: Location,
    format: str,
    layer: str | None,
    annotator: str | None,
    suggestions: bool,
    progress: Progress = silent,
) -> tuple[list[str], list[Draft]]:
    """As `export`, but the files stay drafts. Only writing them shows all that a format cannot hold."""
    with held_back() as drafts:
        notes = export(
            project,
            path,
            format,
            layer=layer,
            annotator=annotator,
            suggestions=suggestions,
            progress=progress,
        )
    return notes, drafts


def _settle(notes: list[str], drafts: list[Draft], confirm: Confirm) -> list[str]:
    try:
        if confirm(notes) is not False:
            commit_all(drafts)
    finally:
        discard_all(drafts)
    return notes


def _versions(project: Project, entry: Entry, annotator: str | None, format: Format) -> Iterator[Document]:
    if format.is_by_person and annotator == GOLD:
        yield pooled_document(project, entry)
        return
    if format.is_by_person:
        people = (
            [annotator] if annotator else sorted({person for _, person in project.contributions(entry.uid)})
        )
        yield from (as_document(Sheet(project, entry, person)) for person in people or [""])
        return
    sheet = Sheet(project, entry, annotator or "")
    document = as_document(sheet) if annotator and annotator != GOLD else pooled_document(project, entry)
    yield replace(document, sentences=sheet.known_sentences())


def _only(document: Document, layer: str | None) -> Document:
    if layer is None:
        return document
    return replace(
        document,
        layers={name: items for name, items in document.layers.items() if name == layer.lower()},
        reviewed={name: spans for name, spans in document.reviewed.items() if name == layer.lower()},
        definitions={name: each for name, each in document.definitions.items() if name == layer.lower()},
    )


def _predicted_layers(format: Format, layer: str | None, layers: Mapping[str, Layer]) -> list[str]:
    """Those that were asked for and that the format has room for. A derived one has to be named."""
    if layer and layer.lower() in derived_layers():
        return [layer.lower()] if format.holds == "text" else []
    return [
        name
        for name, each in layers.items()
        if (not layer or name == layer.lower()) and (format.holds != "opinions" or each.shape == "opinion")
    ]


def _with_suggestions(documents: Iterable[Document], wanted: list[str]) -> Iterator[Document]:
    """Predict the layers that a document lacks altogether."""
    for missing, run in groupby(documents, lambda each: [name for name in wanted if name not in each.layers]):
        if missing:
            for document, result in analysed(run, missing):
                yield replace(document, layers=document.layers | result.suggestions)
        else:
            yield from run


def _without_wordings(documents: Iterable[Document], format: Format, notes: list[str]) -> Iterator[Document]:
    """In a format for annotations they would be whole sentences without a label, and nothing else."""
    labelled = [name for name, each in judged_layers().items() if each.labels and format.holds == "rows"]
    unfit, found = set(WORDING_LAYERS).difference(labelled), False
    for document in documents:
        layers = {name: items for name, items in document.layers.items() if name not in unfit}
        found |= any(document.layers.get(name) for name in unfit)
        yield replace(document, layers=layers)
    if found:
        judged = "readability" if labelled else "readability or sentiment"
        notes.append(
            f"Left out: simplified wordings, ratings and judgements of {judged}, which JSON Lines holds."
        )


def _standing(documents: Iterable[Document], suggestions: bool, notes: list[str]) -> Iterator[Document]:
    """Without rejected items and, unless they are wanted, suggestions."""
    left_out = carried = 0
    for document in documents:
        layers = {}
        for name, items in document.layers.items():
            kept = standing = with_status(items, "accepted", "suggested")
            if not suggestions:
                holders = {item.parent for item in standing if item.status == "accepted"}
                kept = with_status(
                    (each for each in standing if each.status == "accepted" or each.id in holders),
                    "accepted",
                    "suggested",
                )
                carried += sum(bool(item.fragments) for item in kept if item.status == "suggested")
                left_out += sum(bool(item.fragments) for item in standing) - sum(
                    bool(item.fragments) for item in kept
                )
            if kept or document.reviewed.get(name):
                layers[name] = kept
        reviewed = {name: spans for name, spans in document.reviewed.items() if name in layers}
        yield replace(document, layers=layers, reviewed=reviewed)
    if left_out:
        notes.append(f"Left out: {counted(left_out, 'suggestion')} that nobody has accepted.")
    if carried:
        notes.append(f"Included for their accepted arguments: {counted(carried, 'undecided predicate')}.")


def _parsed(documents: list[Document], progress: Progress) -> Iterator[Document]:
    size = sum(len(document.text) for document in documents)
    for document, result in analysed(documents, [], progress=progress, size=size):
        yield replace(document, sentences=result.sentences)


def _with_breaks(documents: list[Document], progress: Progress) -> Iterator[Document]:
    """Parse only the documents that did not come with their sentence breaks."""
    from annotator.formats.semeval import kept_breaks

    parsed = _parsed([document for document in documents if not kept_breaks(document)], progress)
    for document in documents:
        yield document if kept_breaks(document) else next(parsed)
