"""Rich Text Format."""

import re
from collections.abc import Iterator
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.documents.flow import document_of
from annotator.formats.files import read_text
from annotator.formats.markup import warn
from annotator.formats.packages import damaged

_CAVEATS = {
    r"\\footnote\b": "its footnotes were left out",
    r"\\deleted(?![a-z0])": "it has tracked changes, and deleted words came in with the rest",
}


def read(path: Path, name: str) -> Iterator[Document]:
    source = read_text(path).strip("\0 \t\r\n")
    if not source.startswith("{\\rtf"):
        raise damaged(path, "it is of another kind than its name says")
    if not source.endswith("}"):
        raise damaged(path, "its end is missing")
    # The library would put bars between cells and addresses after links, and end lines as paragraphs.
    source = re.sub(r"(?<!\\)\\(?:nest)?cell(?![a-z])", r"\\par", source)
    source = re.sub(r"(?<!\\)\\line(?![a-z]) ?", r"{\\uc0\\u8232}", source)
    source = re.sub(r'HYPERLINK(?=\s+["\\])', "", source)
    try:
        text = rtf_to_text(source)  # type: ignore[no-untyped-call]
        text = text.encode("utf-16", "surrogatepass").decode("utf-16")  # RTF spells an emoji in two halves.
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise damaged(path, error) from error
    for sign, caveat in _CAVEATS.items():
        if re.search(sign, source):
            warn(InputError.at(path, None, f"{caveat}. If that matters, save it as .docx and import that."))
    yield document_of(path, name, (each.replace("\u2028", "\n") for each in text.split("\n")))
