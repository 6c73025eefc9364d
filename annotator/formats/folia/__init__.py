"""FoLiA, the XML of Frog, FLAT and SoNaR."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from annotator.core.documents import Document
from annotator.formats.markup import root_tag

# Every XML file is asked about, so the reader and the writer are imported only when used.


def is_folia(path: Path) -> bool:
    return root_tag(path) == "FoLiA"


def read(path: Path, name: str = "") -> Iterator[Document]:
    from annotator.formats.folia.reader import read_file

    yield read_file(path, (name or path.stem).removesuffix(".folia"))


def write(documents: Iterable[Document], path: Path) -> list[str]:
    from annotator.formats.folia.writer import write_folia

    return write_folia(documents, path)
