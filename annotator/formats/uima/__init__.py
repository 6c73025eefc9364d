"""INCEpTION's formats, WebAnno TSV 3 and UIMA XMI, as single files or as the export of a project."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from annotator.core.documents import Document
from annotator.formats.bundles import zip_members, zip_names
from annotator.formats.files import head
from annotator.formats.uima.layout import PROJECT, whose

_MARK = "#FORMAT=WebAnno"

# Every folder and table is asked about, so the readers and writers are imported only when used.


def is_tsv(path: Path) -> bool:
    return _MARK in head(path)


def is_xmi(path: Path) -> bool:
    from annotator.formats.markup import root_tag

    return root_tag(path) == "XMI"


def is_type_system(path: Path) -> bool:
    from annotator.formats.markup import root_tag

    return root_tag(path) == "typeSystemDescription"


def is_export(path: Path) -> bool:
    """Of a zip, whatever folders it was packed in; of a folder, only if it is the export itself."""
    if path.is_dir():
        files = chain(path.glob("annotation/*/*"), path.glob("curation/*/*"), path.glob("*.*/*"))
        works = (file for file in files if whose(file.relative_to(path)))
        return (path / PROJECT).is_file() or any(file.suffix != ".tsv" or is_tsv(file) for file in works)
    names = zip_names(path)
    work = next((name for name in names if whose(Path(name))), "")
    if work.endswith(".tsv") and _MARK.encode() not in next(zip_members(path, work.lower()))[1].replace(
        b"\0", b""
    ):
        work = ""  # Tables that happen to lie in such folders.
    return bool(work) or any(Path(name).name == PROJECT for name in names)


def read(path: Path, name: str = "") -> Iterator[Document]:
    from annotator.formats.uima import exports, files

    if path.is_dir() or path.suffix.lower() == ".zip":
        return iter(exports.read_export(path))
    return files.read_file(path, name or path.stem)


def write_tsv(documents: Iterable[Document], path: Path) -> list[str]:
    from annotator.formats.uima import files

    return files.write_tsv(documents, path)


def write_xmi(documents: Iterable[Document], path: Path) -> list[str]:
    from annotator.formats.uima import files

    return files.write_xmi(documents, path)
