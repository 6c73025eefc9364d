"""Documents out as a brat collection, in a folder or a zip."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError
from annotator.core.schema import builtin_layers
from annotator.formats import sidecars
from annotator.formats.brat import collection
from annotator.formats.brat.configuration import Configuration
from annotator.formats.brat.layers_out import Marking
from annotator.formats.brat.standoff import serialise
from annotator.formats.bundles import Names, safe_name, write_files


def write(documents: Iterable[Document], path: Path) -> list[str]:
    if path.suffix.lower() in (".ann", ".txt"):
        raise AnnotatorError(f"brat needs several files, so {path} cannot hold it. Name a folder or a .zip.")
    losses: set[str] = set()
    lost_fields: set[str] = set()

    def files() -> Iterator[tuple[str, bytes]]:
        configuration, names, layers = Configuration(), Names(), set[str]()
        for document in documents:
            marking = Marking(document.text, losses, lost_fields)
            for name, items in document.layers.items():
                marking.add(name, layer := document.schema(name), items)
                if layer and name not in layers:
                    configuration.offer(layer)
                layers.add(name)
            configuration.note(marking.marks)
            if any(sentence.source != "parser" for sentence in document.sentences):
                losses.add("Imported and corrected tokens and trees were left out.")
            stem = names.free(safe_name(document.id))
            # A text that starts with a byte-order mark of its own gets one more, which reading drops.
            text = document.text.encode("utf-8-sig" if document.text.startswith("\ufeff") else "utf-8")
            annotations = serialise(marking.marks).encode()
            reviewed = {name: document.reviewed.get(name, []) for name in document.layers | document.reviewed}
            about = sidecars.Record(
                document.id,
                sidecars.checksum(text, annotations),
                document.lang,
                document.name,
                document.meta,
                reviewed,
                sidecars.definitions(document),
            )
            yield f"{stem}.txt", text
            yield f"{stem}.ann", annotations
            yield stem + sidecars.SUFFIX, msgspec.json.encode(about) + b"\n"
        for builtin in () if layers else builtin_layers().values():
            configuration.offer(builtin)
        yield collection.ANNOTATION, configuration.text().encode()

    write_files(
        files(), path, lambda folder: sidecars.earlier_export(folder, (".txt", ".ann"), collection.ANNOTATION)
    )
    fields = (
        [f"These fields of items were left out: {', '.join(sorted(lost_fields))}."] if lost_fields else []
    )
    return sorted(losses) + fields
