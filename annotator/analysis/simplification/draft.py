"""A sentence between two steps. It carries its tree along, so that nothing is parsed twice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from annotator.core.sentences import ROOT, Token, Tree
from annotator.core.spans import Span

ADDED = -1
"""The offsets of a word that is not in the text."""
SEPARATORS = frozenset((",", ";", ":", "-", "--", "–", "—"))
NOMINAL = ("NOUN", "PROPN")
_FINITE = ("VBD", "VBZ", "VBP", "MD", "WW|pv")


class Draft(Tree):
    """Without its final stop and quotation marks. Words that a rule makes wait beyond `size`."""

    __slots__ = ("lang", "quotes", "root", "size")

    def __init__(self, tokens: list[Token], lang: str, quotes: Mapping[int, int]) -> None:
        super().__init__(tokens)
        self.tokens: list[Token] = tokens
        self.lang, self.quotes, self.size = lang, quotes, len(tokens)
        self.root = next((index for index, token in enumerate(tokens) if token.head == ROOT), 0)

    def word(self, index: int) -> str:
        """In lower case; "" outside the sentence."""
        return self.tokens[index].form.lower() if 0 <= index < self.size else ""

    def words(self, indices: Iterable[int]) -> set[str]:
        return {self.word(index) for index in indices}

    def lemma(self, index: int) -> str:
        return self.tokens[index].lemma.lower()

    def rel(self, index: int) -> str:
        return self.tokens[index].rel.partition(":")[0]

    def head(self, index: int) -> int:
        return self.tokens[index].head

    def upos(self, index: int) -> str:
        return self.tokens[index].upos if 0 <= index < self.size else ""

    def xpos(self, index: int) -> str:
        return self.tokens[index].xpos if 0 <= index < self.size else ""

    def quote(self, index: int) -> int | None:
        """Which quotation the word lies in."""
        return self.quotes.get(self.tokens[index].start)

    def dependent(self, index: int, *rels: str) -> int | None:
        return next(iter(self.dependents(index, *rels)), None)

    def subject(self, clause: int) -> int | None:
        return self.dependent(clause, "nsubj", "csubj", "expl")

    def verbs(self, clause: int) -> list[int]:
        return sorted([clause, *self.dependents(clause, "aux", "cop")])

    def is_finite(self, index: int) -> bool:
        return self.xpos(index).startswith(_FINITE)

    def finite(self, clause: int) -> int | None:
        return next(filter(self.is_finite, self.verbs(clause)), None)

    def is_clause(self, index: int) -> bool:
        return self.finite(index) is not None and self.subject(index) is not None

    def is_past(self, clause: int) -> bool:
        verb = self.finite(clause)
        return verb is not None and self.xpos(verb).startswith(("VBD", "WW|pv|verl"))

    def trimmed(self, start: int, stop: int) -> range:
        while start < stop and self.word(start) in SEPARATORS:
            start += 1
        while start < stop and self.word(stop - 1) in SEPARATORS:
            stop -= 1
        return range(start, stop)

    def extent(self, index: int) -> range:
        """From the first to the last word under this one, with any bracket that closes there."""
        words = [each for each in self.subtree(index) if self.upos(each) != "PUNCT"] or [index]
        start, stop = words[0], words[-1] + 1
        while self.word(stop) in (")", "]") and self.open_brackets(range(start, stop)) > 0:
            stop += 1
        return range(start, stop)

    def open_brackets(self, indices: Iterable[int]) -> int:
        forms = "".join(self.tokens[index].form for index in indices)
        return forms.count("(") + forms.count("[") - forms.count(")") - forms.count("]")

    def tops(self, stretch: range) -> list[int]:
        """The words whose heads lie elsewhere. A constituent has one."""
        return [index for index in stretch if self.head(index) not in stretch and self.upos(index) != "PUNCT"]

    def top(self, stretch: range) -> int | None:
        """The head of the largest constituent, or of a clause if the stretch holds one."""
        return max(
            self.tops(stretch),
            key=lambda index: (self.finite(index) is not None, len(self.subtree(index))),
            default=None,
        )

    def opened_at(self, start: int) -> int | None:
        """The head of a modifier that begins at this word."""
        if not 0 < start < self.size:
            return None
        chain = [start, *self.ancestors(start)]
        word = next((each for each in reversed(chain) if self.extent(each).start >= start), start)
        extent = self.extent(word)
        return word if extent.start == start and self.tops(extent) == [word] else None

    def without(self, start: int, stop: int) -> list[int]:
        return [*range(start), *range(stop, self.size)]

    def add(self, form: str, upos: str, xpos: str = "", rel: str = "dep", head: int = ROOT) -> int:
        return self._wait(Token(ADDED, ADDED, form, form, upos, xpos, head=head, rel=rel))

    def add_words(self, words: str, upos: str = "ADV") -> list[int]:
        return [self.add(word, "PUNCT" if word == "," else upos) for word in words.split()]

    def respelt(self, index: int, form: str, xpos: str = "") -> int:
        """Another form of a word, which takes its place in the tree if the word itself is left out."""
        return self._wait(replace(self.tokens[index], form=form, xpos=xpos or self.xpos(index)))

    def _wait(self, token: Token) -> int:
        self.tokens.append(token)
        self.children.append([])
        return len(self.tokens) - 1

    def rebuilt(
        self, order: Sequence[int], root: int, attach: Mapping[int, tuple[int, str]] | None = None
    ) -> "Draft":
        """These words as a sentence. One that loses its head hangs from the root, unless `attach` says."""
        while order and self.tokens[order[-1]].form in SEPARATORS:
            order = order[:-1]
        while order and self.tokens[order[0]].form == ",":
            order = order[1:]
        places = {self.tokens[old].start: new for new, old in reversed(list(enumerate(order)))}
        own = {old: new for new, old in enumerate(order)}

        def place(old: int) -> int | None:
            if old in own or old == ROOT or self.tokens[old].start == ADDED:
                return own.get(old)
            return places.get(self.tokens[old].start)

        top = place(root) or 0
        tokens = []
        for new, old in enumerate(order):
            token = self.tokens[old]
            head, rel = (attach or {}).get(old, (token.head, token.rel))
            found = place(head)
            if new == top:
                found, rel = ROOT, "root"
            tokens.append(replace(token, head=top if found in (None, new) else found, rel=rel))
        return Draft(tokens, self.lang, self.quotes)


class Trigger(NamedTuple):
    """A sign as it stands in a draft, with the span that the clauses layer gives it."""

    first: int
    last: int
    sign: Span
    label: str
    span: range | None = None
    span_type: str = ""
    is_certain: bool = False
    """A person decided on the sign or the span, which then outweighs the parse."""


class Split(NamedTuple):
    rule: str
    first: Draft
    second: Draft
