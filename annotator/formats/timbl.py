"""Instance files for TiMBL, which has no quoting and skips a malformed line without failing."""

import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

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
    rows, sources = [], []
    for document, vector in vectors:
        rows.append([encode(value) for value in (*vector.values, vector.label)])
        source = {"row": len(rows), "document": document.id, "sentence": vector.sentence.span}
        for key, fragments in (("item", vector.fragments), ("predicate", vector.parent)):
            if fragments:
                source |= {
                    key: fragments,
                    f"{key}_text": Item(id="", fragments=fragments).quote(document.text),
                }
        sources.append(source)
    header = _arff_header([*names, "class"], rows) if option == "ARFF" else []
    ending = "." if option == "C4.5" else ""
    about = {
        "command": shlex.join(["timbl", "-F", option, "-f", path.name, "-t", "leave_one_out"]),
        "features": names,
        "encoding": ENCODING,
        "rows": sources,
    }
    with writing(path) as instances, writing(side_file(path)) as side:
        instances.writelines(f"{line}\n".encode() for line in header)
        instances.writelines(f"{separator.join(row)}{ending}\n".encode() for row in rows)
        side.write(msgspec.json.encode(about).replace(b'{"row":', b'\n{"row":') + b"\n")
    return len(rows)


def _arff_header(names: Sequence[str], rows: list[list[str]]) -> list[str]:
    attributes = [
        f"@attribute {encode(name)} {{{','.join(sorted({row[column] for row in rows}))}}}"
        for column, name in enumerate(names)
    ]
    return ["@relation annotator", *attributes, "@data"]
