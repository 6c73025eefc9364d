"""Rich Text Format."""

import re
from collections.abc import Iterator
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.documents.flow import document_of
from annotator.formats.files import read_text, warn
from annotator.formats.packages import damaged

_RESPELLINGS = {
    r"(?:nest)?cell(?![a-z])": r"\\par",
    r"line(?![a-z]) ?": r"{\\uc0\\u8232}",
    r"field(?=\{)": r"\\field ",
    r"f(?=\d)": r"\n\\f",
}
"""The library puts bars between cells, ends lines as paragraphs and adds addresses to links. Its search
for links and for fonts takes quadratic time in a file without line ends."""
_GROUP = re.compile(r"(?<!\\)\{((?:\s*+\\[a-z]++-?\d*+)*+)((?:[^{}\\]|\\.)*+)\}", re.DOTALL)
"""One without groups in it: its opening control words, and the rest."""
_SHOWN_AGAIN = re.compile(r"\\(?:plain|v0|deleted0)")
_CAVEATS = {
    r"\\shptxt\b": "its text boxes were left out",
    r"\\footnote\b": "its footnotes were left out",
    r"\\deleted(?![a-z0])": "it has tracked changes, and some deleted words came in with the rest",
}


def _if_shown(group: re.Match[str]) -> str:
    """Word processors give list numbers, hidden text and deleted words a group of their own."""
    words = set(re.findall(r"[a-z]+\d*", group[1]))
    is_hidden = words & {"deleted", "v"} and not _SHOWN_AGAIN.search(group[0])
    return "{}" if is_hidden or words & {"listtext", "pntext"} else group[0]


def read(path: Path, name: str) -> Iterator[Document]:
    source = read_text(path).strip("\0 \t\r\n")
    if not source.startswith("{\\rtf"):
        raise damaged(path, "it is of another kind than its name says")
    if not source.endswith("}"):
        raise damaged(path, "its end is missing")
    source = _GROUP.sub(_if_shown, source)
    for pattern, replacement in _RESPELLINGS.items():
        source = re.sub(rf"(?<!\\)\\{pattern}", replacement, source)
    try:
        text = rtf_to_text(source)  # type: ignore[no-untyped-call]
        text = text.encode("utf-16", "surrogatepass").decode("utf-16")  # RTF spells an emoji in two halves.
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise damaged(path, error) from error
    for sign, caveat in _CAVEATS.items():
        if re.search(sign, source):
            warn(InputError.at(path, None, f"{caveat}. If that matters, save it as .docx and import that."))
    yield document_of(path, name, (each.replace("\u2028", "\n") for each in text.split("\n")))
