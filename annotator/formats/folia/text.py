"""The text of a FoLiA document, which any level of its structure may spell, and where each element lies."""

import re
from collections.abc import Iterator

from annotator.core.errors import InputError
from annotator.core.spans import Span
from annotator.formats.folia.vocabulary import NAMESPACE, Element, tag_of
from annotator.formats.markup import line_of
from annotator.syntax.alpino.nodes import ILLEGAL

_IN_LINE = ("w", "hiddenw", "s", "part", "quote", "ref", "label", "term")
_LINES = ("item", "row", "cell", "utt", "event", "def", "ex", "br")
_BLOCKS = (
    *("text", "speech", "div", "p", "head", "list", "table", "tablehead", "figure", "caption", "note"),
    *("entry", "listitem", "whitespace"),
)
STRUCTURE = frozenset((*_IN_LINE, *_LINES, *_BLOCKS))
_SPACE, _XML_SPACE = re.compile(r"\s*"), re.compile(r"[ \t\r\n]+")
_CORRECTION = f"{{{NAMESPACE}}}correction"
_PRESERVE = "{http://www.w3.org/XML/1998/namespace}space"


class InconsistentError(InputError):
    """Two levels spell the text differently."""


def writable(text: str) -> str:
    """With as many characters, all of which XML allows."""
    return ILLEGAL.sub(lambda at: " " if at[0].isspace() else "\ufffd", text)


def current(element: Element) -> list[Element]:
    """Its children as corrected, each correction after what it puts in place."""
    found = []
    for child in element:
        if child.tag == _CORRECTION:
            found += [
                each for version in child.iterchildren("{*}new", "{*}current") for each in current(version)
            ]
        found.append(child)
    return found


def content(element: Element, tag: str = "t") -> Element | None:
    found = (each for each in current(element) if tag_of(each) == tag)
    return next((each for each in found if each.get("class", "current") == "current"), None)


def spelt(text: Element) -> str:
    """Line breaks in the XML are only its layout, unless it says otherwise."""

    def pieces(element: Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            tag = tag_of(child)
            if tag in ("br", "t-whitespace"):
                yield "\0"
            elif tag == "t-hspace":
                yield " "
            elif tag.startswith("t-") and tag != "t-hbr":
                yield from pieces(child)
            yield child.tail or ""

    whole = "".join(pieces(text)) if len(text) else text.text or ""
    if text.get(_PRESERVE) != "preserve":
        whole = _XML_SPACE.sub(" ", whole)
    return (re.sub(" ?\0 ?", "\n", whole) if "\0" in whole else whole).strip()


class Layout:
    """The highest element that has a text gives it, and those within are found in that."""

    def __init__(self, place: str, body: Element, known: str = "", *, words_first: bool = False) -> None:
        self.spans: dict[Element, Span] = {}
        self.sentences: list[list[Element]] = []
        self._place, self._words_first = place, words_first
        self._tag = "t" if next(body.iter("{*}t"), None) is not None else "ph"
        self._pieces: list[str] = []
        self._length, self._gap = 0, ""
        self._guide, self._base, self._at = writable(known), 0, 0
        self._sentence: Element | None = None
        self._visit(body, None)
        if self._guide[self._at :].strip():
            raise self._inconsistent(body, self._guide[self._at :], "")
        self.text = known or "".join(self._pieces)

    def _inconsistent(self, element: Element, above: str, below: str) -> InputError:
        problem = (
            f"inconsistent text: the parts spell {below[:30]!r} where the whole has {above.strip()[:30]!r}."
        )
        return InconsistentError.at(self._place, line_of(element), f"{problem} Correct one of the two <t>.")

    def _append(self, words: str) -> int:
        gap, self._gap = self._gap if self._length else "", ""
        self._pieces += (gap, words)
        self._length += len(gap) + len(words)
        return self._length - len(words)

    def _find(self, element: Element, words: str) -> Span:
        space = _SPACE.match(self._guide, self._at)
        start = space.end() if space else self._at
        if self._guide.startswith(words, start):
            return start, start + len(words)
        at = start
        for letter in "".join(words.split()):
            while self._guide[at : at + 1].isspace():
                at += 1
            if self._guide[at : at + 1] != letter:
                raise self._inconsistent(element, self._guide[start:], words)
            at += 1
        return start, at

    def _position(self) -> int:
        return self._base + self._at if self._guide else self._length

    def _visit(self, element: Element, sentence: Element | None) -> None:
        tag = tag_of(element)
        gap = "\n\n" if tag in _BLOCKS else "\n" if tag in _LINES else ""
        self._gap = max(self._gap, gap, key=_strength)
        parts = [] if tag == "w" else [child for child in current(element) if tag_of(child) in STRUCTURE]
        own = None if tag == "hiddenw" else content(element, self._tag)
        words = spelt(own) if own is not None else ""
        is_spelt_below = any(content(each, self._tag) is not None for each in _within(parts))
        if words and not (is_spelt_below and self._words_first):
            self._spelt(element, words, parts, sentence, is_spelt_below)
        else:
            self._parts(element, parts, sentence)
        if tag == "w" and words:
            holder = sentence if sentence is not None else element.getparent()
            if holder is not self._sentence:
                self.sentences.append([])
            self._sentence = holder
            self.sentences[-1].append(element)
        is_glued = element.get("space") == "no" or tag in ("hiddenw", "part", "quote", "ref")
        self._gap = max(self._gap, gap or ("" if is_glued else " "), key=_strength)

    def _parts(self, element: Element, parts: list[Element], sentence: Element | None) -> None:
        sentence = element if sentence is None and tag_of(element) in ("s", "utt") else sentence
        for part in parts:
            self._visit(part, sentence)
        filled = [span for part in parts if (span := self.spans[part])[0] < span[1]]
        self.spans[element] = (
            (filled[0][0], filled[-1][1]) if filled else (self._position(), self._position())
        )

    def _spelt(
        self,
        element: Element,
        words: str,
        parts: list[Element],
        sentence: Element | None,
        is_spelt_below: bool,
    ) -> None:
        is_top = not self._guide
        if is_top:
            self._guide, self._base, self._at = words, self._append(words), 0
        start, end = self._find(element, words)
        if parts:
            self._parts(element, parts, sentence)
            if is_spelt_below and self._at != end:
                raise self._inconsistent(element, self._guide[self._at : end], self._guide[end : self._at])
        self._at, self.spans[element] = end, (self._base + start, self._base + end)
        if is_top:
            self._guide, self._gap = "", ""


def _strength(gap: str) -> tuple[int, int]:
    return gap.count("\n"), len(gap)


def _within(parts: list[Element]) -> Iterator[Element]:
    waiting = parts[::-1]
    while waiting:
        if tag_of(part := waiting.pop()) != "hiddenw":
            yield part
            waiting += (child for child in current(part) if tag_of(child) in STRUCTURE)
