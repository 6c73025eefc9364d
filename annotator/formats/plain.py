"""Plain text: a file is a document."""

from collections.abc import Iterator
from pathlib import Path

from annotator.core.documents import Document
from annotator.formats.files import read_text


def read(path: Path, name: str) -> Iterator[Document]:
    yield Document(id=name, text=read_text(path))
