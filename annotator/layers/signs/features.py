"""What the model knows of a sign: the words around it, the stretches between signs, and the parse."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from annotator.core.sentences import ROOT, Token
from annotator.layers.signs.finder import Sign
from annotator.layers.signs.outline import NOTHING, Outline
from annotator.layers.signs.rules import SPEECH_VERBS, classify, first_conjunct, second_conjunct
from annotator.learning.codes import Codes, code, cross

NAMES = (
    *("sign", "rule", "previous_sign", "previous_rule", "next_sign", "next_rule"),
    *("word-2", "word-1", "word+1", "word+2", "tag-3", "tag-2", "tag-1", "tag", "tag+1", "tag+2", "tag+3"),
    *("relation", "relation-1", "relation+1"),
    *("ending", "ending_relation", "ending_lemma", "starting", "starting_relation", "starting_lemma"),
    *("first_conjunct", "second_conjunct", "first_dependents", "second_dependents"),
    *("left_word", "left_tag", "left_length", "left_verbs", "left_shape"),
    *("right_length", "right_verbs", "right_shape", "finite_before", "finite_after"),
    *("quotes", "speech", "list", "ends"),
)
_COMBINED = [
    tuple(NAMES.index(name) for name in names.split())
    for names in (
        *("sign rule", "sign word-1", "sign word+1", "sign tag-1", "sign tag+1", "sign tag relation"),
        *("word-2 word-1", "word+1 word+2", "word-1 sign word+1"),
        *("sign tag-1 tag+1", "sign tag+1 tag+2", "sign tag-2 tag-1", "tag+1 tag+2 tag+3"),
        *("tag-2 tag-1 tag+1 tag+2", "sign relation-1 relation+1"),
        *(
            "rule previous_rule",
            "rule next_rule",
            "sign previous_sign previous_rule",
            "sign next_sign next_rule",
        ),
        *("sign ending ending_relation", "sign starting starting_relation", "sign ending starting"),
        *("sign ending_relation starting_relation", "first_conjunct second_conjunct"),
        *("sign previous_sign left_word", "sign previous_sign left_tag left_verbs", "sign left_shape"),
        *("sign right_shape", "sign left_verbs right_verbs", "sign finite_before finite_after"),
        *("sign previous_sign left_length", "sign next_sign right_length", "sign quotes speech"),
        *("rule list", "rule finite_before right_verbs", "sign list tag+1"),
    )
]
_SHAPES = {
    "NOUN": "N",
    "PROPN": "N",
    "PRON": "O",
    "DET": "D",
    "ADJ": "A",
    "ADV": "R",
    "ADP": "P",
    "NUM": "Q",
    "SCONJ": "S",
    "INTJ": "I",
    "PART": "T",
    "CCONJ": "C",
}
_EDGE = "<edge>"
ANCHORS = 5
TOKEN_FEATURES = 4
_REACH = 40
"""Tokens: what lies further away says nothing of a sign, and would make long sentences slow."""


def combine(values: Codes) -> Codes:
    """The features of signs, given the codes of their values: each value alone, then in combinations."""
    combined = [cross(str(columns), *values.T[list(columns)]) for columns in _COMBINED]
    return np.column_stack([cross("value", np.arange(len(NAMES)), values), *combined])


def has_value(features: Codes, name: str, values: Iterable[str]) -> NDArray[np.bool_]:
    """For each row of a result of `combine`."""
    column = NAMES.index(name)
    return np.isin(features[:, column], cross("value", column, np.array([code(value) for value in values])))


def _size(count: int) -> str:
    return str(count) if count < 4 else "4-6" if count < 7 else "7-12" if count < 13 else "13+"


class Description:
    """A sentence with its signs."""

    def __init__(self, tokens: Sequence[Token], signs: Sequence[Sign], lang: str) -> None:
        outline = self.outline = Outline(tokens)
        self.signs = signs
        self.rules = [classify(outline, sign, lang) for sign in signs]
        # Padded at the end, which index -1 reaches too.
        edge = [_EDGE] * 3
        self.words = outline.words + edge
        self.tags = ["|".join(token.xpos.split("|", 2)[:2]) or token.upos for token in tokens] + edge
        self.rels = outline.rels + edge
        for index in outline.quotes:
            self.words[index] = self.tags[index] = '"'
        self.shape = "".join(
            ("F" if "=Fin" in token.feats or token.xpos == "MD" else "V")
            if token.upos in ("VERB", "AUX")
            else _SHAPES.get(token.upos, ".")
            for token in tokens
        )
        self.speech = "".join("s" if token.lemma in SPEECH_VERBS else "." for token in tokens)

    def values(self, position: int) -> list[str]:
        """For one of the signs, a value for each of NAMES."""
        outline, sign, words, tags, rels = (
            self.outline,
            self.signs[position],
            self.words,
            self.tags,
            self.rels,
        )
        first, last, size = sign.first, sign.last, len(outline.tokens)
        previous = self.signs[position - 1] if position else None
        following = self.signs[position + 1] if position + 1 < len(self.signs) else None
        start, end = previous.last + 1 if previous else 0, following.first if following else size
        before, after = outline.word_before(first), outline.word_after(last)
        opener = outline.word_after(start - 1)
        left, right = self.shape[start:first].replace(".", ""), self.shape[last + 1 : end].replace(".", "")
        near = max(0, first - _REACH)
        speaks_before = "s" in self.speech[max(start, first - 8) : first]
        speaks_after = "s" in self.speech[last : min(end, last + 7)]
        return [
            sign.form,
            self.rules[position],
            previous.form if previous else _EDGE,
            self.rules[position - 1] if previous else _EDGE,
            following.form if following else _EDGE,
            self.rules[position + 1] if following else _EDGE,
            *(words[first - 2], words[first - 1], words[last + 1], words[last + 2]),
            *(tags[first - 3], tags[first - 2], tags[first - 1], tags[last]),
            *(tags[last + 1], tags[last + 2], tags[last + 3]),
            *(rels[last], rels[before], rels[after]),
            *self._phrase(outline.ending_at(before)),
            *self._phrase(outline.starting_at(after)),
            *self._conjuncts(last),
            *(words[opener], tags[opener], _size(len(left)), _verbs(left), _squeeze(left)[:4]),
            *(_size(len(right)), _verbs(right), _squeeze(right)[:4]),
            str(min(2, self.shape.count("F", near, first))),
            str(min(2, self.shape.count("F", last, last + _REACH))),
            self._quotes(before, first, after),
            f"{speaks_before:d}{speaks_after:d}",
            self._list(position),
            words[size - 1] if not outline.is_word[-1] else "word",
        ]

    def anchors(self, position: int) -> list[int]:
        """The sign, the words beside it, and the heads of the phrases on either side."""
        outline, sign = self.outline, self.signs[position]
        before, after = outline.word_before(sign.first), outline.word_after(sign.last)
        if (second := second_conjunct(outline, sign.last)) != NOTHING:
            heads = [first_conjunct(outline, second), second]
        else:
            heads = [
                (phrases or [NOTHING])[-1]
                for phrases in (outline.ending_at(before), outline.starting_at(after))
            ]
        return [sign.last if index == NOTHING else index for index in (sign.last, before, after, *heads)]

    def token_values(self) -> list[list[str]]:
        """TOKEN_FEATURES columns, with a value for each token."""
        tokens = self.outline.tokens
        kinds = [("A" if token.form[0].isupper() else "a") + token.form[-2:] for token in tokens]
        for sign, rule in zip(self.signs, self.rules, strict=True):
            kinds[sign.last] = rule
        for quote in self.outline.quotes:
            kinds[quote] = self._facing(quote)
        rels = [token.rel + ("<" if token.head < index else ">") for index, token in enumerate(tokens)]
        return [self.words, self.tags, rels, kinds]

    def _facing(self, quote: int) -> str:
        tokens = self.outline.tokens
        return "(" if quote + 1 < len(tokens) and tokens[quote].end == tokens[quote + 1].start else ")"

    def _phrase(self, phrases: list[int]) -> tuple[str, str, str]:
        if not phrases:
            return "none", "none", "none"
        phrase = phrases[-1]
        token = self.outline.tokens[phrase]
        side = "" if token.head == ROOT else ">" if token.head > phrase else "<"
        return self.outline.category(phrase), token.rel + side, token.lemma.lower() or self.words[phrase]

    def _conjuncts(self, index: int) -> tuple[str, ...]:
        outline = self.outline
        second = second_conjunct(outline, index)
        if second == NOTHING:
            return ("none",) * 4
        pair = first_conjunct(outline, second), second
        dependents = [outline.child_rels(conjunct) - {"cc", "conj", "punct"} for conjunct in pair]
        return (
            *(f"{outline.category(conjunct)}/{self.tags[conjunct]}" for conjunct in pair),
            *("+".join(sorted(rels)[:3]) or "bare" for rels in dependents),
        )

    def _quotes(self, before: int, first: int, after: int) -> str:
        """Whether the sign lies in a quotation, and the quotation marks beside it."""
        beside, earlier = "", 0
        for quote in self.outline.quotes:
            if quote < before:
                earlier += 1
            elif quote < after or after == NOTHING:
                beside += "<" if quote < first else self._facing(quote)
        return f"{earlier % 2}{beside[:2]}"

    def _list(self, position: int) -> str:
        """The first sign from here on that is no bare comma, and how many commas lead up to it."""
        ahead = self.signs[position + 1 : position + 6]
        for commas, sign in enumerate(ahead):
            if sign.form != ",":
                return f"{min(commas, 2)}{sign.form}"
        return f"{min(len(ahead), 2)}"


def _verbs(shape: str) -> str:
    """The first kind of verb in a stretch, and whether anything that could be its subject comes before."""
    for kind in "FV":
        if (found := shape.find(kind)) >= 0:
            return kind + ("s" if "N" in shape[:found] or "O" in shape[:found] else "")
    return "none"


def _squeeze(shape: str) -> str:
    return "".join([kind for kind, last in zip(shape, " " + shape, strict=False) if kind != last])
