"""Plain text: a file is a document."""

from collections.abc import Iterator
from pathlib import Path

from annotator.core.documents import Document
from annotator.formats.files import read_text


def read(path: Path) -> Iterator[Document]:
    yield Document(id=path.stem, text=read_text(path))
