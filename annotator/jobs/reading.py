"""Files and folders in, documents out."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.languages import guess_language, language_code
from annotator.core.progress import Progress, silent
from annotator.formats import FORMATS, Format
from annotator.formats.bundles import sibling, zip_holds
from annotator.formats.files import natural
from annotator.store.database import is_project

LONGEST_TEXT = 20_000_000
Location = str | PathLike[str]


def readable_suffixes() -> dict[str, Format]:
    return {
        suffix: entry for entry in reversed(FORMATS.values()) if entry.reader for suffix in entry.suffixes
    }


def checked(document: Document | str, number: int = 1, lang: str | None = None) -> Document:
    """A document within the size limit, with its language: `lang`, its own, or a guess."""
    if isinstance(document, str):
        document = Document(id=f"text-{number}", text=document)
    if len(document.text) > LONGEST_TEXT:
        raise AnnotatorError(
            f"Document {document.id!r} has over {LONGEST_TEXT:,} characters. Split it into parts."
        )
    stated = lang or document.lang or guess_language(document.text)
    if not (code := language_code(stated)):
        raise AnnotatorError(
            f"The language {stated!r} of {document.id!r} is neither English (en) nor Dutch (nl)."
        )
    return document if code == document.lang else replace(document, lang=code)


def read(
    *paths: Location,
    lang: str | None = None,
    on_error: Callable[[AnnotatorError], None] | None = None,
    progress: Progress = silent,
) -> list[Document]:
    """The documents in files and folders. A bad file raises, or goes to `on_error` and is left out."""
    documents: list[Document] = []
    sources = [source for path in paths for source in _sources(Path(path))]
    # The two files of a brat document are one source.
    texts = {path for path, _ in sources if path.suffix.lower() == ".txt"}
    sources = [
        (path, name)
        for path, name in sources
        if path.suffix.lower() != ".ann" or sibling(path, ".txt") not in texts
    ]
    for number, (path, name) in enumerate(sources):
        progress(f"Reading {path.name}", number / len(sources))
        try:
            documents += [checked(document, lang=lang) for document in _read(path, name)]
        except AnnotatorError as error:
            if on_error is None:
                raise
            on_error(error)
    return documents


def _read(path: Path, name: str) -> Iterable[Document]:
    if path.is_dir():
        if not _holds_trees(path):
            raise InputError.at(
                path, None, f"no file to read here. Known kinds: {' '.join(sorted(readable_suffixes()))}."
            )
        return FORMATS["alpino"].read(path)
    if path.is_file() and is_project(path):
        raise InputError.at(path, None, "this is a project, not a text. Open it, or export from it.")
    if path.suffix.lower() == ".xml" and _is_mmax2_part(path):
        raise InputError.at(
            path, None, "this is part of an MMAX2 corpus. Choose its .mmax file or its folder."
        )
    entry = _format_of(path)
    if entry.name == "brat":
        from annotator.formats import brat

        return brat.read(path, name)
    documents = entry.read(path)
    # Files of one name in different subfolders must not become one id.
    return (replace(document, id=name) for document in documents) if entry.name == "text" else documents


def _format_of(path: Path) -> Format:
    """By suffix and, where formats share one, by what is in the file or beside it."""
    suffix = path.suffix.lower()
    if (suffix == ".zip" and zip_holds(path, ".ann")) or (suffix == ".txt" and sibling(path, ".ann")):
        return FORMATS["brat"]
    if _is_semeval(path):
        return FORMATS["semeval2016"]  # One reader takes all years.
    return readable_suffixes().get(suffix, FORMATS["jsonl" if suffix == ".json" else "text"])


def _is_semeval(path: Path) -> bool:
    if path.suffix.lower() not in (".xml", ".zip"):
        return False
    from annotator.formats.semeval import is_semeval

    return is_semeval(path)


def _holds_trees(folder: Path) -> bool:
    """Alpino keeps a sentence a file, so there a folder is the unit to read."""
    return any(
        not (_is_mmax2_part(file) or _is_semeval(file))
        for file in folder.glob("*.[xX][mM][lL]")
        if file.name[0] != "."
    )


def _is_mmax2_part(path: Path) -> bool:
    from annotator.formats.mmax2 import is_part

    return path.is_file() and is_part(path) and not _is_semeval(path)


def _sources(path: Path) -> list[tuple[Path, str]]:
    return (list(_walk(path, "")) if path.is_dir() else []) or [(path, path.stem)]


def _walk(folder: Path, prefix: str) -> Iterator[tuple[Path, str]]:
    try:
        children = sorted(folder.iterdir(), key=lambda child: natural(child.name))
    except OSError as error:
        raise InputError.at(
            folder, None, f"cannot be read ({error.strerror}). Check its permissions."
        ) from error
    if _holds_trees(folder):
        yield folder, prefix
    suffixes = readable_suffixes().keys() - {".xml"}
    for child in children:
        if child.name.startswith((".", "~$")):
            continue
        if child.is_dir() and not child.is_symlink():
            yield from _walk(child, f"{prefix}{child.name}/")
        elif child.suffix.lower() in suffixes or _is_semeval(child):
            yield child, prefix + child.stem


def destination(path: Location) -> Path:
    if (path := Path(path)).is_file() and is_project(path):
        raise AnnotatorError(f"{path} is a project, which writing to it would destroy. Choose another name.")
    return path
