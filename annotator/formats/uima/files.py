"""A file of either format to documents, and back."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.files import read_bytes, read_text
from annotator.formats.interchange.documents import as_document, record_beside, write_documents
from annotator.formats.interchange.model import Annotated
from annotator.formats.markup import parse_xml
from annotator.formats.uima import type_system
from annotator.formats.uima.syntax import into_tokens
from annotator.formats.uima.tsv_reader import read_tsv
from annotator.formats.uima.tsv_writer import serialise_tsv
from annotator.formats.uima.types import UIMA
from annotator.formats.uima.xmi_reader import read_xmi
from annotator.formats.uima.xmi_writer import serialise_xmi
from annotator.syntax.alpino.nodes import ILLEGAL

_FIRST_VIEW = "_InitialView"


@lru_cache(maxsize=1)
def _parsed(data: bytes) -> dict[str, type_system.Declared]:
    """An export repeats one large type system beside every file."""
    return type_system.read_type_system(type_system.NAME, data)


def _declared(path: Path) -> dict[str, type_system.Declared]:
    for name in (f"{path.stem}.{type_system.NAME}", type_system.NAME, type_system.NAME.lower()):
        if (beside := path.with_name(name)).is_file():
            try:
                return _parsed(read_bytes(beside))
            except InputError as error:
                raise InputError(str(error).replace(type_system.NAME, str(beside), 1)) from error
    return {}


def views(path: Path, known_text: str = "") -> list[tuple[str, Annotated]]:
    """The file's texts, each with what to add to its id. `known_text` has what the file may lack of it."""
    if path.suffix.lower() not in (".xmi", ".xml"):
        return [("", read_tsv(str(path), read_text(path), known_text))]
    root = parse_xml(path, read_bytes(path), huge=True)
    if not root.tag.endswith("}XMI"):
        raise InputError.at(path, None, "this is not UIMA XMI. Export it again as UIMA CAS XMI (XML 1.0).")
    found = list(read_xmi(str(path), root, _declared(path)))
    for _, each in found:
        if known_text and each.text == ILLEGAL.sub(" ", known_text):
            each.text = known_text
            for token in (token for sentence in each.sentences for token in sentence.tokens):
                token.form = known_text[token.start : token.end]
    return [("" if name == _FIRST_VIEW or not found[1:] else f"#{name}", each) for name, each in found]


def read_file(path: Path, id: str) -> Iterator[Document]:
    ours = record_beside(path)
    for view, source in views(path, ours.text if ours else ""):
        into_tokens(source, ours.layers if ours else ())
        yield as_document(path, id + view, source, UIMA, None if view else ours)


def write_tsv(documents: Iterable[Document], path: Path) -> list[str]:
    return write_documents(documents, path, UIMA, serialise_tsv, ".tsv")


def write_xmi(documents: Iterable[Document], path: Path) -> list[str]:
    types = type_system.TypeSystem()

    def serialise(source: Annotated, id: str, losses: set[str], aside: set[str]) -> bytes:
        data = serialise_xmi(source, id, losses, aside)
        types.add(source.types.values())
        return data

    return write_documents(documents, path, UIMA, serialise, ".xmi", (type_system.NAME, types.serialise))
