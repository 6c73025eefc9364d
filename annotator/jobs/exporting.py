"""Documents and projects out to files."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

from msgspec.structs import replace

from annotator.analysis.rewrites.pairs import INPUTS
from annotator.core.documents import Document, Excerpt, by_sentence, reviewed_examples, reviewed_excerpt
from annotator.core.errors import AnnotatorError
from annotator.core.items import with_status
from annotator.core.people import GOLD
from annotator.core.progress import Progress, silent, stage
from annotator.core.schema import builtin_layers, derived_layers, get_layer, has_chains
from annotator.core.vectors import Vector
from annotator.core.wording import counted
from annotator.formats import Format, get_format
from annotator.jobs.predicting import analysed, fill_cache, resolve_chains
from annotator.jobs.reading import Location, checked, destination
from annotator.jobs.tasks import due_passages
from annotator.jobs.wordings import export_wordings, with_open_wordings, write_wordings
from annotator.store.project import Entry, Project
from annotator.store.reading import as_document, pooled_document
from annotator.store.rewrites import DECISIONS, WORDING_LAYERS
from annotator.store.sheet import Sheet


def write(
    documents: Iterable[Document],
    path: Location,
    format: str = "jsonl",
    *,
    layer: str | None = None,
    suggestions: bool | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Write documents, parsing them if the format needs it, and return notes on what was left out.

    Suggestions go into every format but TiMBL's, whose rows are for training. With `suggestions` they
    go there too, and layers that a document lacks are predicted.
    """
    entry, path, notes = get_format(format), destination(path), list[str]()
    if entry.holds == "wordings":
        return write_wordings(documents, path, entry, layer, suggestions, progress)
    documents = (_only(checked(document), layer) for document in documents)
    if suggestions:
        documents = _with_suggestions(documents, _predicted_layers(entry, layer))
    elif suggestions is None:
        suggestions = entry.holds != "vectors"
    if entry.holds == "text":
        return entry.write(documents, path)
    standing = list(_standing(_without_wordings(documents, notes), suggestions, notes))
    if entry.holds == "vectors":
        return _write_vectors(standing, path, entry, layer, suggestions, progress) + notes
    if entry.holds == "spans":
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
    progress: Progress = silent,
) -> list[str]:
    """Write a project's documents. `suggestions` predicts all that is unreviewed, and writes that too.

    Without an `annotator`, JSON Lines gets a line for each document and person; other formats get
    each stretch of text once, from the gold or else from the person who reviewed most of its document.
    The annotator "gold" asks for that one version in any format.
    """
    entry, entries, notes = get_format(format), project.entries(), list[str]()
    if not entries:
        raise AnnotatorError(f"{project.path} holds no documents. Import a text first.")
    if annotator and annotator.lower() == GOLD.strip("()") and annotator not in project.annotators():
        annotator = GOLD
    if annotator not in (None, "", GOLD):
        project.require_annotator(str(annotator))
    elif (annotator or entry.holds != "text") and len(project.annotators()) > 1:
        chains = "" if entry.holds == "wordings" else " and for all of a document's chains,"
        notes.append(
            f"This project holds several people's work. Where they reviewed the same text,{chains} only the "
            "one who did most of it was taken, unless it was adjudicated. Name a person to get theirs."
        )
    if entry.holds == "wordings":
        whose = "" if annotator in (None, GOLD) else str(annotator)
        return export_wordings(project, destination(path), entry, layer, whose, suggestions, progress) + notes
    if layer and not any(layer == known for each in entries for known, _ in project.contributions(each.uid)):
        layer = get_layer(layer, or_derived=True).name
    derives = suggestions and layer == DECISIONS and entry.holds == "text"
    if suggestions:
        sheets = [Sheet(project, each, "") for each in entries]
        names = list(INPUTS) if derives else _predicted_layers(entry, layer)
        work = [(sheet, *due) for sheet in sheets for due in due_passages(sheet, names).items()]
        fill_cache(project, work, stage(progress, 0, 0.7))
        resolve_chains(project, sheets, names, stage(progress, 0.7, 0.8))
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


def _versions(project: Project, entry: Entry, annotator: str | None, format: Format) -> Iterator[Document]:
    if format.holds == "text" and annotator == GOLD:
        yield pooled_document(project, entry)
        return
    if format.holds == "text":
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
    )


def _predicted_layers(format: Format, layer: str | None) -> list[str]:
    """Those that were asked for and that the format has room for. A derived one has to be named."""
    if layer and layer.lower() in derived_layers():
        return [layer.lower()] if format.holds == "text" else []
    return [
        name
        for name, each in builtin_layers().items()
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


def _without_wordings(documents: Iterable[Document], notes: list[str]) -> Iterator[Document]:
    """In a format for annotations they would be whole sentences without a label, and nothing else."""
    found = False
    for document in documents:
        layers = {name: items for name, items in document.layers.items() if name not in WORDING_LAYERS}
        found |= any(document.layers.get(name) for name in WORDING_LAYERS)
        yield replace(document, layers=layers)
    if found:
        notes.append("Left out: simplified wordings and their ratings, which JSON Lines holds.")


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


def _write_vectors(
    documents: list[Document],
    path: Path,
    format: Format,
    layer: str | None,
    suggestions: bool,
    progress: Progress,
) -> list[str]:
    present = [name for name in builtin_layers() if any(document.layers.get(name) for document in documents)]
    if len(present) > 1:
        raise AnnotatorError(
            f"TiMBL vectors are of one layer. Choose one with --layer: {', '.join(present)}."
        )
    nothing = AnnotatorError(
        f"There are no reviewed {get_layer(layer).name if layer else 'annotations'} to make vectors of. "
        "Review some sentences, or ask for suggestions to be included (--suggestions)."
    )
    if not present:
        raise nothing
    from annotator.formats.timbl import side_file, write_vectors
    from annotator.jobs.engine import predictor, resolver

    (name,) = present
    documents = [document for document in documents if name in document.layers]

    def vectors(document: Document) -> Iterator[Vector]:
        sentences, items = document.sentences, document.layers[name]
        if has_chains(name):
            excerpt = Excerpt(sentences, items) if suggestions else reviewed_excerpt(document, name)
            return resolver(name, document.lang).vectors(excerpt)
        examples = by_sentence(sentences, items) if suggestions else reviewed_examples(document, name)
        return predictor(name, document.lang).vectors(examples)

    instances = (
        (document, vector) for document in _parsed(documents, progress) for vector in vectors(document)
    )
    if (first := next(instances, None)) is None:
        raise nothing
    names = (resolver if has_chains(name) else predictor)(name, documents[0].lang).feature_names
    rows = write_vectors(chain([first], instances), names, path, format.name)
    return [
        f"{side_file(path).name} names the features and traces the {counted(rows, 'row')} to their sentences."
    ]
