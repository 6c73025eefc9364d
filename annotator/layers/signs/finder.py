"""Which tokens are signs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from annotator.core.sentences import Token

MARKS = frozenset(",;:")
CONJUNCTIONS = {"en": frozenset(("and", "but", "or")), "nl": frozenset(("en", "maar", "of"))}

# Dutch writes "in which" as one word.
_AFTER_WAAR = "aan achter bij boven door in mee na naar naast om onder op over tegen toe tussen uit van voor"
SUBORDINATORS = {
    "en": frozenset(("that", "what", "when", "where", "which", "while", "who")),
    "nl": frozenset(
        ("dat", "die", "wat", "wie", "waar", "wanneer", "toen", "terwijl", "welk", "welke", "hetgeen")
    )
    | {f"waar{preposition}" for preposition in _AFTER_WAAR.split()} - {"waarom"},
}
WORDS = {lang: CONJUNCTIONS[lang] | SUBORDINATORS[lang] for lang in CONJUNCTIONS}


class Sign(NamedTuple):
    """One token, or a mark and the word after it."""

    first: int
    last: int
    mark: str
    word: str
    """In lower case."""

    @property
    def form(self) -> str:
        return self.mark + self.word

    @classmethod
    def over(cls, tokens: Sequence[Token], first: int, last: int) -> "Sign":
        mark = tokens[first].form if tokens[first].form in MARKS else ""
        return cls(first, last, mark, "" if mark and first == last else tokens[last].form.lower())

    def span(self, tokens: Sequence[Token]) -> tuple[int, int]:
        return tokens[self.first].start, tokens[self.last].end


def find_signs(tokens: Sequence[Token], lang: str) -> list[Sign]:
    words = WORDS[lang]
    signs: list[Sign] = []
    for index, token in enumerate(tokens):
        if token.form in MARKS:
            if not _is_glued(tokens, index, "0123456789") and not is_low_quote(tokens, index):
                signs.append(Sign(index, index, token.form, ""))
        elif (word := token.form.lower()) in words and not _is_glued(tokens, index, "-"):
            if signs and signs[-1].last == index - 1 and not signs[-1].word:
                signs[-1] = Sign(index - 1, index, signs[-1].mark, word)
            else:
                signs.append(Sign(index, index, "", word))
    return signs


def is_low_quote(tokens: Sequence[Token], index: int) -> bool:
    """Dutch newspapers open a quotation with two commas, which the tokeniser may part."""
    return tokens[index].form == "," and any(
        one.form == other.form and one.end == other.start
        for one, other in pairwise(tokens[max(0, index - 1) : index + 2])
    )


def _is_glued(tokens: Sequence[Token], index: int, glue: str) -> bool:
    """Whether a token lies inside a number or a compound, as in "9:30" and "salt-and-pepper"."""
    if not 0 < index < len(tokens) - 1:
        return False
    before, token, after = tokens[index - 1 : index + 2]
    return (
        before.end == token.start
        and token.end == after.start
        and before.form[-1] in glue
        and after.form[0] in glue
        and "--" not in (before.form, after.form)
    )
