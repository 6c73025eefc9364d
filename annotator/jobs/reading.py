"""Files and folders in, documents out."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from annotator.core.documents import Document
from annotator.core.errors import AnnotatorError, InputError
from annotator.core.languages import guess_language, language_code
from annotator.core.progress import Progress, silent, stage
from annotator.formats.bundles import as_packed, unpacked
from annotator.formats.files import Location
from annotator.formats.recognition import (
    Source,
    format_of,
    packed_sources,
    packed_suffixes,
    sources,
    without_twins,
)
from annotator.formats.tables import UnclearColumnError
from annotator.store.database import is_project

LONGEST_TEXT = 20_000_000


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
    column: str | None = None,
    on_error: Callable[[AnnotatorError], None] | None = None,
    progress: Progress = silent,
) -> list[Document]:
    """The documents in files, folders and zips. A bad file raises, or goes to `on_error` and is left out.

    `column` names the column of a table that holds the texts.
    """
    return list(stream(*paths, lang=lang, column=column, on_error=on_error, progress=progress))


def stream(
    *paths: Location,
    lang: str | None = None,
    column: str | None = None,
    on_error: Callable[[AnnotatorError], None] | None = None,
    progress: Progress = silent,
) -> Iterator[Document]:
    """As `read`, with only one file or zip in memory at a time."""
    found = [source for path in paths for source in sources(Path(path))]
    return _Reading(lang, column, on_error).of(found, progress)


def read_tables(
    paths: Iterable[Location],
    members: Collection[str],
    column: str,
    on_error: Callable[[AnnotatorError], None],
    progress: Progress,
) -> list[Document]:
    """Once it is known which column holds their texts. Of zips, only these members are read again."""
    found = [source for path in dict.fromkeys(paths) for source in sources(Path(path))]
    return list(_Reading(None, column, on_error, members).of(found, progress))


@dataclass(frozen=True)
class _Reading:
    lang: str | None
    column: str | None
    on_error: Callable[[AnnotatorError], None] | None
    members: Collection[str] | None = None

    def of(self, found: list[Source], progress: Progress) -> Iterator[Document]:
        found = without_twins(found)
        for number, source in enumerate(found):
            share = stage(progress, number / len(found), (number + 1) / len(found))
            share(f"Reading {source.path.name}", 0)
            try:
                documents = [checked(each, lang=self.lang) for each in self._of_one(source, share)]
            except AnnotatorError as error:
                if self.on_error is None:
                    raise
                self.on_error(error)
            else:
                yield from documents

    def _of_one(self, source: Source, progress: Progress) -> Iterable[Document]:
        path = source.path
        if source.problem:
            raise source.problem
        if source.trees:
            from annotator.formats import alpino

            return alpino.read(path, source.trees)
        if path.is_file() and is_project(path):
            raise InputError.at(path, None, "this is a project, not a text. Open it, or export from it.")
        if entry := format_of(path):
            return entry.read(path, source.name, self.column)
        return self._of_zip(source, progress)

    def _of_zip(self, source: Source, progress: Progress) -> list[Document]:
        report = self.on_error
        with unpacked(source.path, *packed_suffixes(), on_error=report) as folder:

            def member(path: Path) -> str:
                return f"{source.path.name}/{path.relative_to(folder).as_posix()}"

            def on_error(error: AnnotatorError) -> None:
                if isinstance(error, UnclearColumnError):
                    error.path, error.member = source.path, error.member or member(error.path)
                if report:
                    report(as_packed(error, folder, source.path))

            found = [
                each
                for each in packed_sources(folder, source)
                if self.members is None
                or member(each.path) in self.members
                or each.path.suffix.lower() == ".zip"
            ]
            inner = _Reading(self.lang, self.column, on_error if report else None, self.members)
            return list(inner.of(found, progress))
