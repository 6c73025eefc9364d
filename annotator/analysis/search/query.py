"""What is asked of a search, and what comes of it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import force_setattr

from annotator.core.errors import AnnotatorError
from annotator.core.items import Place

NONE = "(none)"
"""In place of a label, genre or person, both in counts and in queries."""
LONGEST_FIELD = 5_000
State = Literal[
    "",
    "accepted",
    "suggested",
    "rejected",
    "corrected",
    "unsure",
    "noted",
    "mended",
    "reviewed",
    "unreviewed",
    "unmarked",
]
Order = Literal["document", "left", "match", "right", "label", "state", "annotator", "genre"]
Facet = Literal["label", "genre", "match", "annotator"]
_OF_TEXT = ("reviewed", "unreviewed", "unmarked")
_PIECE = re.compile(r"\\.|\*+|.", re.DOTALL)


class Query(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that is filled in must hold. In words, lemmas, tags and labels, `*` is a wildcard and `|` "or"."""

    word: str = ""
    lemma: str = ""
    tag: str = ""
    regex: str = ""
    xpath: str = ""
    layer: str = ""
    label: str = ""
    role: str = ""
    """The label of a part, such as an argument. `label` is then that of its predicate."""
    annotator: str = ""
    state: State = ""
    genre: str = ""
    match_case: bool = False
    """For `word`."""

    def __post_init__(self) -> None:
        for name in ("word", "lemma", "tag", "xpath", "layer", "label", "role", "annotator", "genre"):
            force_setattr(self, name, getattr(self, name).strip())

    @property
    def reads_text(self) -> bool:
        return bool(self.word or self.regex or self.needs_parse)

    @property
    def needs_parse(self) -> bool:
        return bool(self.lemma or self.tag or self.xpath)

    @property
    def finds_items(self) -> bool:
        """Whether the hits are annotations and suggestions, and not plain stretches of text."""
        if self.label or self.role:
            return True
        is_about_text = self.reads_text and self.state in _OF_TEXT
        return bool(self.layer or self.annotator or self.state) and not is_about_text

    @property
    def is_empty(self) -> bool:
        return not (self.reads_text or self.finds_items)

    def check(self) -> None:
        if self.is_empty:
            raise AnnotatorError("There is nothing to search for. Give a word, lemma, tag, label or layer.")
        if self.state not in get_args(State):
            raise AnnotatorError(
                f"There is no state {self.state!r}. Choose from: {', '.join(get_args(State)[1:])}."
            )
        if max(map(len, (self.word, self.lemma, self.tag, self.regex, self.xpath))) > LONGEST_FIELD:
            raise AnnotatorError(f"A condition has over {LONGEST_FIELD:,} characters. Shorten it.")
        if self.state == "unmarked" and self.finds_items:
            raise AnnotatorError(
                "Only text can be unmarked. Give a word, lemma or tag, and no label or role."
            )
        if self.state and not self.finds_items and not self.layer:
            raise AnnotatorError(f"Text is {self.state} on a layer. Say which.")


class Hit(Struct, frozen=True, gc=False):
    uid: str
    """The document's, in the project."""
    document: str
    genre: str
    place: Place
    """The fragments of the predicate or target that it belongs to, if any, and its own."""
    left: str
    match: str
    right: str
    layer: str = ""
    label: str = ""
    detail: str = ""
    """A polarity, or what an argument or link belongs to."""
    state: str = ""
    annotator: str = ""

    @property
    def start(self) -> int:
        return self.place[1][0][0]

    @property
    def end(self) -> int:
        return self.place[1][-1][1]


def lowered(text: str) -> str:
    """In lower case and with one kind of apostrophe, without any change of length."""
    return text.replace("İ", "i").lower().replace("’", "'").replace("ς", "σ")


def folded(text: str) -> str:
    return lowered(unicodedata.normalize("NFC", text))


def escaped(name: str) -> str:
    """A pattern for just this name."""
    return re.sub(r"[\\*|]", r"\\\g<0>", name)


def alternatives(pattern: str) -> list[list[str | None]]:
    """The characters of each alternative, with None for a wildcard. A bar on its own is just a bar."""
    found: list[list[str | None]] = [[]]
    for piece in _PIECE.findall(pattern):
        if piece == "|":
            found.append([])
        else:
            found[-1].append(None if piece[0] == "*" else piece[-1])
    return [each for each in found if each] or [list(pattern)]


def as_regex(pieces: Iterable[str | None], wildcard: str) -> str:
    return "".join(wildcard if piece is None else re.escape(piece) for piece in pieces)


class Names(dict[str, bool]):
    """Tells whether a name fits a pattern, in any case, and remembers the answer."""

    def __init__(self, pattern: str) -> None:
        options = alternatives(pattern := folded(pattern))
        self._regex = re.compile("|".join([re.escape(pattern), *map(_whole_name, options)]), re.DOTALL)
        is_plain = not any(None in option for option in options)
        self._plain = {pattern, *("".join(filter(None, each)) for each in options)} if is_plain else None

    def __missing__(self, name: str) -> bool:
        self[name] = fits = any(self._regex.fullmatch(folded(each)) for each in self.spellings(name))
        return fits

    def spellings(self, name: str) -> Iterable[str]:
        return (name,)

    def among(self, names: frozenset[str]) -> frozenset[str]:
        return frozenset(filter(self.__getitem__, names))

    def among_folded(self, names: frozenset[str]) -> frozenset[str]:
        return self.among(names) if self._plain is None else names.intersection(self._plain)


def _whole_name(pieces: list[str | None]) -> str:
    """Atomic groups keep a pattern with many wildcards from trying every division of a name."""
    first, *rest = as_regex(pieces, "\0*").split("\0*")
    return (
        first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + "".join(f".*{part}" for part in rest[-1:])
    )


class Tags(Names):
    """For names of the form "UPOS\\tXPOS\\tFEATS". CGN tags go by their class or as `WW(pv,tgw,ev)`."""

    def __init__(self, pattern: str) -> None:
        super().__init__(
            _in_brackets(pattern) if re.fullmatch(r"[A-Z]+(\|[a-z\d*-]+)+", pattern) else pattern
        )

    def spellings(self, name: str) -> Iterable[str]:
        upos, xpos, feats = name.split("\t", 2)
        return upos, xpos.partition("|")[0].partition("(")[0], xpos, _in_brackets(xpos), *feats.split("|")


def _in_brackets(tag: str) -> str:
    first, *parts = tag.split("|")
    return f"{first}({','.join(parts)})" if parts else tag
