"""brat in: either file of a pair."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from annotator.core.definitions import combined, infer_layer
from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.core.items import Item
from annotator.core.schema import Layer
from annotator.formats import sidecars
from annotator.formats.brat import collection
from annotator.formats.brat.layers_in import read_layers
from annotator.formats.brat.offsets import settle
from annotator.formats.brat.scheme import SPANS, as_type
from annotator.formats.brat.standoff import parse
from annotator.formats.bundles import sibling
from annotator.formats.files import decoded, read_bytes

_configured_spans = lru_cache(maxsize=1)(collection.configured_spans)


def read(path: Path, id: str = "") -> Iterator[Document]:
    def own(suffix: str) -> bytes | None:
        found = path if suffix == path.suffix.lower() else sibling(path, suffix)
        return read_bytes(found) if found else None

    place, data, annotations = str(path.with_suffix(".ann")), own(".txt"), own(".ann")
    if data is None:
        raise InputError.at(place, None, f"its text is missing. Put {path.stem}.txt beside it.")
    document = Document(id=id or path.stem, text=decoded(path.with_suffix(".txt"), data))
    if annotations is None:
        yield document
        return
    marks, whole = parse(place, decoded(place, annotations)), (0, len(document.text))
    settle(place, document.text, [mark for mark in marks if mark.kind == "entity"])
    layers, ours = read_layers(place, marks), sidecars.beside(path, sidecars.Record)
    is_untouched = bool(ours and ours.checksum == sidecars.checksum(data, annotations))
    document.reviewed = sidecars.reviewed(layers, len(document.text), ours, is_untouched)
    if ours:
        document = replace(
            document, id=ours.id, lang=ours.lang, name=ours.name, meta=ours.meta, definitions=ours.definitions
        )
        for name in (name for name in layers if name in ours.definitions):
            layers[name] = _respelt(layers[name], ours.definitions[name])
            if ours.definitions[name].shape == "document":  # Its span lost the line breaks at its edges.
                layers[name] = [replace(item, fragments=(whole,)) for item in layers[name]]
    else:
        names = (collection.ANNOTATION, collection.VISUAL, collection.SHORTCUTS)
        texts = [_configuration(path.with_name(name)) for name in names]
        document.reviewed = document.reviewed or {
            name: [whole] for name in collection.configured_layers(texts[0])
        }
        if texts[0] and SPANS in document.reviewed:
            found = infer_layer(SPANS, layers.get(SPANS, []))
            document.definitions = {SPANS: combined(_configured_spans(*texts), found)}
    yield replace(document, layers={name: [] for name in document.reviewed} | layers)


def _respelt(items: list[Item], layer: Layer) -> list[Item]:
    """brat has no spaces or colons in its types, so those labels went out with underscores."""
    listed = [*layer.labels, *layer.link_labels]
    names = {as_type(name): name for name in listed} | {name: name for name in listed}
    return [replace(item, label=names.get(item.label, item.label)) for item in items]


def _configuration(path: Path) -> str:
    return decoded(path, read_bytes(path)) if path.is_file() else ""
