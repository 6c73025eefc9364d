"""Between annotated texts and documents, with the record beside each file."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import msgspec

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.items import in_reading_order
from annotator.core.languages import language_code
from annotator.formats import sidecars
from annotator.formats.bundles import Names, safe_name, write_files
from annotator.formats.files import read_bytes, warn, writing
from annotator.formats.interchange.layers_in import read_layers
from annotator.formats.interchange.layers_out import Writing
from annotator.formats.interchange.model import Annotated, Dialect
from annotator.formats.interchange.record import Record, with_details, worth_keeping

Serialiser = Callable[[Annotated, str, set[str], set[str]], bytes]
"""Takes the document's id, and adds to the losses and to the things that only the record holds."""
Shared = tuple[str, Callable[[], bytes]]
"""The name of a file that serves all documents, and what makes it once they are written."""


def record_beside(path: Path) -> Record | None:
    return sidecars.beside(path, Record)


def as_document(path: Path, id: str, source: Annotated, dialect: Dialect, ours: Record | None) -> Document:
    for name, type in source.types.items():
        if ours and name in ours.layers:
            type.layer, type.label = ours.layers[name], ours.labels.get(name, type.label)
    layers, definitions = read_layers(str(path), source, dialect)
    if not (lang := language_code(source.lang) or "") and source.lang:
        problem = f"the language {source.lang!r} is neither English nor Dutch, so suggestions will be poor."
        warn(InputError.at(path, None, problem))
    document = Document(
        id=id,
        text=source.text,
        lang=lang,
        meta=dict(source.meta),
        layers=layers,
        sentences=source.sentences,
        definitions=definitions,
    )
    is_same_text = bool(ours and ours.text == source.text)
    if ours and is_same_text:
        for name in layers.keys() & ours.details.keys():
            items = with_details(layers[name], ours.details[name], source.sentences, len(source.text))
            layers[name] = in_reading_order(items)
    is_untouched = bool(ours and is_same_text and ours.checksum == sidecars.checksum(read_bytes(path)))
    document.reviewed = sidecars.reviewed(layers, len(source.text), ours, is_untouched)
    document.layers = {name: [] for name in document.reviewed} | layers
    if ours:
        document.id, document.lang, document.name = ours.id, ours.lang or lang, ours.name
        document.meta = ours.meta if is_untouched else ours.meta | document.meta
        document.definitions |= ours.definitions
    return document


def write_documents(
    documents: Iterable[Document],
    path: Path,
    dialect: Dialect,
    serialise: Serialiser,
    suffix: str,
    shared: Shared | None = None,
) -> list[str]:
    """To a folder, a zip or, if there is only one, a file."""
    losses: set[str] = set()
    aside: set[str] = set()

    def pair(document: Document) -> tuple[bytes, bytes]:
        made = Writing(document, dialect, losses, aside)
        made.result.meta = {key: value for key, value in document.meta.items() if isinstance(value, str)}
        data = serialise(made.result, document.id, losses, aside)
        about = Record(
            *(document.id, sidecars.checksum(data), document.lang, document.name, document.meta),
            reviewed={name: document.reviewed.get(name, []) for name in document.layers | document.reviewed},
            text=document.text,
            layers={name: type.layer for name, type in made.result.types.items() if type.layer},
            labels={name: type.label for name, type in made.result.types.items() if type.layer},
            definitions=sidecars.definitions(document),
            details={name: kept for name, each in made.details.items() if (kept := worth_keeping(each))},
        )
        return data, msgspec.json.encode(about) + b"\n"

    def files() -> Iterator[tuple[str, bytes]]:
        names = Names()
        for document in documents:
            stem, (data, about) = names.free(safe_name(document.id)), pair(document)
            yield stem + suffix, data
            yield Path(stem + suffix).stem + sidecars.SUFFIX, about
        if shared:
            yield shared[0], shared[1]()

    last = "." + suffix.rpartition(".")[2]
    if path.suffix.lower() in (last, ".xml") and not path.is_dir():
        if len(only := list(islice(documents, 2))) != 1:
            raise AnnotatorError(f"{path} can hold one document only. Name a folder or a .zip.")
        data, about = pair(only[0])
        single = {path: data, path.with_name(path.stem + sidecars.SUFFIX): about}
        single |= {path.with_name(f"{path.stem}.{shared[0]}"): shared[1]()} if shared else {}
        for name, content in single.items():
            with writing(name) as stream:
                stream.write(content)
    else:
        write_files(
            files(), path, lambda folder: sidecars.earlier_export(folder, (last,), shared and shared[0])
        )
    beside = f"Only in the {sidecars.SUFFIX} files, which other programs ignore: {'; '.join(sorted(aside))}."
    return sorted(losses) + ([beside] if aside else [])
