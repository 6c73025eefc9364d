"""A project's texts as they stand: the trees and suggestions, with people's corrections laid over them."""

from collections.abc import Iterator, Sequence

from annotator.core.documents import Document
from annotator.core.items import with_status
from annotator.core.progress import Progress, silent, stage
from annotator.jobs.predicting import bring_up_to_date
from annotator.store.project import Entry, Project
from annotator.store.reading import pooled_document
from annotator.store.sheet import Sheet

_AT_ONCE = 100


def standing_texts(
    project: Project,
    entries: Sequence[Entry],
    layers: Sequence[str],
    annotator: str = "",
    progress: Progress = silent,
) -> Iterator[tuple[Entry, Document]]:
    """With one person's corrections or, without a name, everyone's. What is missing is predicted and kept."""
    for first in range(0, len(entries), _AT_ONCE):
        sheets = [Sheet(project, entry, "") for entry in entries[first : first + _AT_ONCE]]
        part = stage(progress, first / len(entries), (first + len(sheets)) / len(entries))
        bring_up_to_date(project, sheets, layers, stage(part, 0, 0.9))
        for number, shared in enumerate(sheets):
            part("Reading", 0.9 + 0.1 * number / len(sheets))
            yield shared.entry, _standing(shared, layers, annotator)


def _standing(shared: Sheet, layers: Sequence[str], annotator: str) -> Document:
    project, entry = shared.project, shared.entry
    if annotator or not any(layer in layers for layer, _ in project.contributions(entry.uid)):
        sheet = Sheet(project, entry, annotator) if annotator else shared
        items = {layer: sheet.all_items(layer) for layer in layers}
    else:
        items = pooled_document(project, entry, layers).layers
    return Document(
        id=entry.id,
        text=shared.text,
        lang=entry.lang,
        name=entry.name,
        meta=entry.meta,
        layers={layer: with_status(items.get(layer, ()), "accepted", "suggested") for layer in layers},
        sentences=shared.known_sentences(),
    )
