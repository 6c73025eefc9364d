"""Instance files for TiMBL, which has no quoting and skips a malformed line without failing."""

import re
import shlex
import shutil
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from annotator.core.documents import Document
from annotator.core.items import Item
from annotator.core.vectors import Vector
from annotator.formats.files import writing

_STYLES = {
    "timbl": ("Tabbed", "\t"),
    "timbl-c45": ("C4.5", ","),
    "timbl-columns": ("Columns", " "),
    "timbl-arff": ("ARFF", ","),
}
# Not percent-encoding: % starts a comment in ARFF.
_UNSAFE = re.compile(r"""[\s\x00-\x1f\x7f\ufeff~,%@?'"{}\\]|\.\Z""")
ENCODING = "~ and two hex digits stand for a byte of UTF-8; ~ alone is an empty value."


@lru_cache(maxsize=2**16)
def encode(value: str) -> str:
    return _UNSAFE.sub(lambda found: "".join(f"~{byte:02X}" for byte in found[0].encode()), value) or "~"


def decode(value: str) -> str:
    if value == "~":
        return ""
    return re.sub(
        r"(?:~[0-9A-F]{2})+", lambda found: bytes.fromhex(found[0].replace("~", "")).decode(), value
    )


def side_file(path: Path) -> Path:
    return path.with_name(path.name + ".about.json")


def write_vectors(
    vectors: Iterable[tuple[Document, Vector]], names: Sequence[str], path: Path, style: str
) -> int:
    """Write the instances, and beside them what the columns are and where each row came from."""
    option, separator = _STYLES[style]
    ending, count = "." if option == "C4.5" else "", 0
    seen: list[set[str]] = [set() for _ in (*names, "class")]
    command = shlex.join(["timbl", "-F", option, "-f", path.name, "-t", "leave_one_out"])
    about = msgspec.json.encode({"command": command, "features": names, "encoding": ENCODING})
    # Pairs of mentions run into the millions, so the rows wait on disk for ARFF's header, not in memory.
    with writing(path) as instances, writing(side_file(path)) as side, TemporaryFile() as rows:
        side.write(about[:-1] + b',"rows":[')
        for count, (document, vector) in enumerate(vectors, 1):
            row = [encode(value) for value in (*vector.values, vector.label)]
            rows.write(f"{separator.join(row)}{ending}\n".encode())
            for values, value in zip(seen, row, strict=True) if option == "ARFF" else ():
                values.add(value)
            side.write(
                (b",\n" if count > 1 else b"\n") + msgspec.json.encode(_source(count, document, vector))
            )
        side.write(b"]}\n")
        if option == "ARFF":
            instances.write(_arff_header([*names, "class"], seen).encode())
        rows.seek(0)
        shutil.copyfileobj(rows, instances)
    return count


def _source(row: int, document: Document, vector: Vector) -> dict[str, object]:
    source: dict[str, object] = {"row": row, "document": document.id, "sentence": vector.sentence.span}
    for key, fragments in (("item", vector.fragments), ("partner", vector.parent)):
        if fragments:
            source |= {key: fragments, f"{key}_text": Item(id="", fragments=fragments).quote(document.text)}
    return source


def _arff_header(names: Sequence[str], seen: list[set[str]]) -> str:
    attributes = [
        f"@attribute {encode(name)} {{{','.join(sorted(values))}}}"
        for name, values in zip(names, seen, strict=True)
    ]
    return "\n".join(["@relation annotator", *attributes, "@data", ""])
