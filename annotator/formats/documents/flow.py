"""The running text of a tree of markup."""

import re
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path

from lxml import etree

from annotator.core.documents import Document
from annotator.core.errors import InputError

_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\xad\ufeff]|^[\uf020-\uf0ff](?=\\s)")
"""Control characters and optional hyphens, which would split words; and bullets from a symbol font."""


class Role(Enum):
    INLINE = auto()
    BLOCK = auto()
    HIDDEN = auto()
    ASIDE = auto()
    """A footnote or text box, which would break into a sentence if it stayed where it is anchored."""


Roles = Callable[[etree._Element], Role | str]
"""What an element is to the text, or the characters that it stands for."""
Spacing = Callable[[str, etree._Element], str]
"""What shows of characters that lie directly in an element."""


def paragraphs(root: etree._Element, role_of: Roles, shown: Spacing) -> list[str]:
    """Asides come last. The parsers bound the depth, and so the recursion."""
    pieces: list[list[str]] = [[]]
    asides = [root]

    def enter(element: etree._Element) -> None:
        if element.text:
            pieces[-1].append(shown(element.text, element))
        for child in element:
            role = role_of(child) if isinstance(child.tag, str) else Role.HIDDEN
            if role is Role.INLINE:
                enter(child)
            elif role is Role.BLOCK:
                pieces.append([])
                enter(child)
                pieces.append([])
            elif role is Role.ASIDE:
                asides.append(child)
            elif isinstance(role, str):
                pieces[-1].append(role)
            if child.tail:
                pieces[-1].append(shown(child.tail, element))

    for aside in asides:
        enter(aside)
        pieces.append([])
    return ["".join(parts) for parts in pieces if parts]


def collapsed(text: str, _: object = None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text)


def document_of(path: Path, name: str, found: Iterable[str]) -> Document:
    text = "\n\n".join(filter(None, (_UNSEEN.sub("", paragraph).strip() for paragraph in found)))
    if not text:
        raise InputError.at(path, None, "there is no text in it. Choose a file that holds text.")
    return Document(id=name, text=text)
