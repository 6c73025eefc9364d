"""XML from elsewhere, parsed without reading any other file."""

import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, cast

from lxml import etree

from annotator.core.errors import InputError

DEEPEST = 250
TOO_DEEP = f"elements nest more than {DEEPEST} deep. Flatten the tree, or leave this file out."


def parse_xml(
    place: Path | str, data: bytes, *, keep_blanks: bool = False, huge: bool = False
) -> etree._Element:
    """`keep_blanks` is for mixed content. `huge` admits a text or attribute of over 10 MB."""
    if not data.strip():
        raise InputError.at(place, None, "the file is empty. Leave it out.")
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_blank_text=not keep_blanks, huge_tree=huge
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        problem = f"this is not well-formed XML ({error.msg}). Mend it, or save it again as UTF-8."
        raise InputError.at(place, error.lineno, TOO_DEEP if "depth" in error.msg else problem) from error
    doctype: Any = root.getroottree().docinfo.internalDTD
    if (doctype is not None and doctype.entities()) or next(root.iter(etree.Entity), None) is not None:
        raise InputError.at(place, None, "this file uses entities of its own. Write out their text.")
    if huge and is_too_deep(root):  # The parser's own limit is lifted too.
        raise InputError.at(place, None, TOO_DEEP)
    return root


def parse_xml_text(place: Path | str, text: str) -> etree._Element:
    """Of a file that is decoded already, whatever encoding it declares."""
    return parse_xml(place, re.sub(r"^\s*<\?xml[^>]*\?>", "", text).encode())


def is_too_deep(root: etree._Element) -> bool:
    return bool(root.xpath(f"boolean({'/*' * (DEEPEST + 1)})"))


def root_tag(source: Path | bytes) -> str:
    """Without reading on. It is "" for a faulty file: the reader that gets it says what is wrong."""
    parser = etree.XMLPullParser(["start"], resolve_entities=False, no_network=True, recover=True)
    with (
        suppress(OSError, etree.XMLSyntaxError),
        source.open("rb") if isinstance(source, Path) else BytesIO(source) as stream,
    ):
        while chunk := stream.read(1024):
            parser.feed(chunk)
            for _, root in parser.read_events():
                return str(root.tag).rpartition("}")[2] if isinstance(root, etree._Element) else ""
    return ""


def line_of(element: etree._Element) -> int | None:
    return cast("int | None", element.sourceline)
