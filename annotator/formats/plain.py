"""Plain text: a file is a document."""

from collections.abc import Iterator
from pathlib import Path

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.files import read_text

_MARKED_UP = (".rtf", ".html", ".htm", ".doc", ".docx", ".odt", ".pdf")


def read(path: Path, name: str) -> Iterator[Document]:
    if path.suffix.lower() in _MARKED_UP:
        raise InputError.at(
            path, None, f"{path.suffix} files hold markup. Save the text as plain text (.txt)."
        )
    yield Document(id=name, text=read_text(path))
