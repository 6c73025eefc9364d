"""HTML: the text that a browser would show, without the page's menus."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.documents.flow import Role, collapsed, document_of, paragraphs
from annotator.formats.files import read_text
from annotator.formats.markup import TOO_DEEP, is_too_deep
from annotator.formats.packages import check_elements

_BLOCKS = (
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td th tr ul"
)
_HIDDEN = "title script style template noscript nav svg iframe select button textarea audio video rt rp"
_ROLES: dict[object, Role | str] = {
    **dict.fromkeys(_BLOCKS.split(), Role.BLOCK),
    **dict.fromkeys(_HIDDEN.split(), Role.HIDDEN),
    "br": "\n",
}
_UNDISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def read(path: Path, name: str) -> Iterator[Document]:
    # The bytes are a surer guide than the charset that a page declares, which outlives saving it anew.
    data = read_text(path).encode()
    check_elements(path, [data])
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(data, parser)
    if root is not None and is_too_deep(root):
        raise InputError.at(path, None, TOO_DEEP)
    found = [] if root is None else paragraphs(root, _role, _shown)
    yield document_of(
        path, name, (re.sub(r" +", " ", each).replace(" \n", "\n").replace("\n ", "\n") for each in found)
    )


def _role(element: etree._Element) -> Role | str:
    if element.get("hidden") is not None or _UNDISPLAYED.search(element.get("style", "")):
        return Role.HIDDEN
    return _ROLES.get(element.tag, Role.INLINE)


def _shown(text: str, holder: etree._Element) -> str:
    is_verbatim = "\n" in text and (
        holder.tag == "pre" or next(holder.iterancestors("pre"), None) is not None
    )
    return text.replace("\r\n", "\n") if is_verbatim else collapsed(text)
