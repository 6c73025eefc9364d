"""Sentences laid end to end, with what the parse says of each word and of the phrase that it heads."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from annotator.core.sentences import ROOT, Sentence, Token, Tree
from annotator.layers.discourse.connectives import plain_word
from annotator.learning.codes import Codes, code

FACTS = ("plain", "upos", "rel", "form", "marker", "subject", "size", "word", "lemma", "xpos", "shape")
_INTRODUCING = ("mark", "cc", "case")
_CLAUSAL = ("acl", "advcl", "ccomp", "parataxis")
_SIZES = "0123344455556666666"
_VERB_FORMS = {
    "VB": "bare",
    "VBG": "participle",
    "VBN": "past",
    "WW|inf": "bare",
    "WW|od": "participle",
    "WW|vd": "past",
}
_FINITE = ("VBD", "VBP", "VBZ", "MD", "WW|pv")
_QUESTION_WORDS = frozenset(("which", "who", "what", "where", "when", "how", "why", "that"))


class Reading:
    """Each array has a last entry that stands for no word, so -1 can be looked up."""

    def __init__(self, sentences: Sequence[Sentence], lang: str) -> None:
        self.lang, self.sentences = lang, sentences
        self.lengths = np.array([len(each.tokens) for each in sentences])
        self.firsts = np.cumsum(self.lengths) - self.lengths
        self.facts: list[tuple[str, ...]] = []
        """The values of FACTS."""
        places: list[tuple[int, ...]] = []
        for sentence in sentences:
            places += self._add(sentence.tokens)
        self.facts.append(("",) * len(FACTS))
        self.heads, self.depths, self.lefts, self.rights, self.openers, self.closers, self.clause_closers = (
            np.array([*places, (-1,) * 7]).T
        )
        """A phrase's edges leave out punctuation. A word's opener heads the largest phrase that it opens."""
        self.codes = {
            fact: np.fromiter(map(code, values), np.int64, len(values))
            for fact, values in zip(FACTS, zip(*self.facts, strict=True), strict=True)
        }
        self.size = len(places)
        index, owners = np.arange(self.size), np.repeat(np.arange(len(sentences)), self.lengths)
        self.positions = index - self.firsts[owners]
        self.remaining = self.lengths[owners] - self.positions - 1

    def shifted(self, step: int) -> Codes:
        """For each word, the one that many places on in its sentence."""
        is_there = self.positions >= -step if step < 0 else self.remaining >= step
        return np.where(is_there, np.arange(self.size) + step, -1)

    def _add(self, tokens: Sequence[Token]) -> list[tuple[int, ...]]:
        offset, size, children = len(self.facts), len(tokens), Tree(tokens).children
        plain = [plain_word(token, self.lang) for token in tokens]
        is_word = [token.upos != "PUNCT" for token in tokens]
        order, depths = [at for at, token in enumerate(tokens) if token.head == ROOT], [0] * size
        for at in order:
            order += children[at]
            depths[at] = 0 if tokens[at].head == ROOT else depths[tokens[at].head] + 1
        lefts, rights = list(range(size)), list(range(size))
        openers, closers, clause_closers = [-1] * size, [-1] * size, [-1] * size
        for at in reversed(order):
            if is_word[at]:
                openers[lefts[at]] = closers[rights[at]] = at + offset
                if tokens[at].rel.startswith(_CLAUSAL):
                    clause_closers[rights[at]] = at + offset
                if (head := tokens[at].head) != ROOT:
                    lefts[head], rights[head] = min(lefts[head], lefts[at]), max(rights[head], rights[at])
        # A mark opens what the next word opens, and closes what the word before it closes.
        for at in range(1, size):
            if not is_word[at]:
                closers[at], clause_closers[at] = closers[at - 1], clause_closers[at - 1]
            if not is_word[back := size - 1 - at]:
                openers[back] = openers[back + 1]
        for at, token in enumerate(tokens):
            form, marker, subject = _verb_form(token.xpos), "", ""
            for child in children[at]:
                rel = tokens[child].rel
                if rel in _INTRODUCING:
                    marker = marker or plain[child]
                elif rel.startswith(("aux", "cop")) and form != "finite":
                    form = _verb_form(tokens[child].xpos)
                elif "subj" in rel or rel == "expl":
                    subject = "subject"
            if not marker and form and plain[lefts[at]] in _QUESTION_WORDS:
                marker = plain[lefts[at]]
            rel = token.rel if token.rel == "acl:relcl" else token.rel.partition(":")[0]
            if self.lang == "nl":
                rel = _as_in_english(rel, form, marker)
                # An auxiliary that ends its clause stands where English has the main verb.
                if rel in ("aux", "cop") and token.head < at and closers[at] == at + offset:
                    plain[at], closers[at] = "VERB", -1
            self.facts.append(
                (
                    *(plain[at], token.upos, rel, form, marker, subject),
                    _SIZES[min(rights[at] - lefts[at], len(_SIZES) - 1)],
                    *(token.form.lower(), token.lemma.lower(), token.xpos, _shape(tokens, at)),
                )
            )
        return [
            (
                -1 if token.head == ROOT else token.head + offset,
                depths[at] if is_word[at] else size,
                *(lefts[at] + offset, rights[at] + offset, openers[at], closers[at], clause_closers[at]),
            )
            for at, token in enumerate(tokens)
        ]


def _as_in_english(rel: str, form: str, marker: str) -> str:
    if rel == "conj" and marker == "because":  # "Want" joins main clauses.
        return "advcl"
    return "xcomp" if rel == "ccomp" and marker == "to" and form != "finite" else rel


@lru_cache(maxsize=1024)
def _verb_form(xpos: str) -> str:
    if xpos.startswith(_FINITE):
        return "finite"
    return _VERB_FORMS.get("|".join(xpos.split("|")[:2]), "")


def _shape(tokens: Sequence[Token], at: int) -> str:
    """With whether it touches its neighbours, which tells an opening quotation mark from a closing one."""
    token = tokens[at]
    first = token.form[:1]
    before = "<" if at and tokens[at - 1].end == token.start else ""
    after = ">" if at + 1 < len(tokens) and tokens[at + 1].start == token.end and not first.isalnum() else ""
    return (
        before
        + ("A" if first.isupper() else "9" if first.isdigit() else "a" if first.isalpha() else "")
        + after
    )
