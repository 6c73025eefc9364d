"""Word's .docx and OpenDocument's .odt, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from annotator.core.documents import Document
from annotator.core.errors import InputError
from annotator.formats.documents.flow import Role, collapsed, document_of, paragraphs
from annotator.formats.markup import parse_xml
from annotator.formats.packages import damaged, package_parts

# By local name, since the strict and the transitional flavour of .docx differ only in their namespaces.
_WORD: dict[str, Role | str] = {
    "p": Role.BLOCK,
    "txbxContent": Role.ASIDE,
    **dict.fromkeys(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"), Role.HIDDEN),
    **dict.fromkeys(("tab", "ptab"), "\t"),
    **dict.fromkeys(("br", "cr"), "\n"),
    "noBreakHyphen": "-",
}
_OPEN: dict[str, Role | str] = {
    **dict.fromkeys(("p", "h"), Role.BLOCK),
    **dict.fromkeys(("note-body", "text-box", "custom-shape"), Role.ASIDE),
    **dict.fromkeys(("tracked-changes", "annotation", "note-citation", "number", "forms"), Role.HIDDEN),
    **dict.fromkeys(("title", "desc", "binary-data", "ruby-text", "table-of-content-source"), Role.HIDDEN),
    "tab": "\t",
    "line-break": "\n",
}
_MOST_SPACES = 100


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: etree._Element, name: str) -> str | None:
    return element.get(str(element.tag).removesuffix(_name(element)) + name)


def read_word(path: Path, name: str) -> Iterator[Document]:
    _, parts = package_parts(path)
    main = next((part for part in parts if re.fullmatch(r"word/document\d*\.xml", part)), None)
    if main is None:
        raise damaged(path, "it holds no Word document")
    found: list[str] = []
    for part in (main, "word/footnotes.xml", "word/endnotes.xml"):
        if part in parts:
            root = parse_xml(f"{path}/{part}", parts[part], keep_blanks=True)
            found += paragraphs(root, _word_role, lambda text, holder: text if _name(holder) == "t" else "")
    yield document_of(path, name, found)


def _word_role(element: etree._Element) -> Role | str:
    name = _name(element)
    if name == "r" and len(element):
        for hidden in element[0].iterchildren("{*}vanish"):
            if _attribute(hidden, "val") not in ("0", "false", "off"):
                return Role.HIDDEN
    return _WORD.get(name, Role.INLINE)


def read_open(path: Path, name: str) -> Iterator[Document]:
    _, parts = package_parts(path)
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise InputError.at(path, None, "it has a password. Save a copy without one.")
    if "content.xml" not in parts:
        raise damaged(path, "it holds no OpenDocument text")
    root = parse_xml(f"{path}/content.xml", parts["content.xml"], keep_blanks=True, huge=True)
    body = root.find("{*}body/{*}text")
    if body is None:
        raise damaged(path, "it holds no OpenDocument text")
    hidden = {
        _attribute(style, "name")
        for style in root.iterfind("{*}automatic-styles/{*}style")
        for properties in style.iterfind("{*}text-properties")
        if any(str(key).endswith("}display") and value == "none" for key, value in properties.items())
    }

    def role(element: etree._Element) -> Role | str:
        is_hidden = hidden and _name(element) == "span" and _attribute(element, "style-name") in hidden
        return Role.HIDDEN if is_hidden else _open_role(element)

    yield document_of(path, name, paragraphs(body, role, collapsed))


def _open_role(element: etree._Element) -> Role | str:
    name = _name(element)
    if name == "s":
        count = (_attribute(element, "c") or "")[:9]
        return " " * min(int(count), _MOST_SPACES) if count.isdecimal() else " "
    if name == "title" and ":text:" in str(element.tag):  # The field that shows the title, not a picture's.
        return Role.INLINE
    return _OPEN.get(name, Role.INLINE)
