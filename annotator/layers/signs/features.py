"""What the model knows of a sign: the words around it, the stretches between signs, and the parse."""

from collections.abc import Sequence

from annotator.core.sentences import ROOT
from annotator.layers.signs.finder import Sign
from annotator.layers.signs.outline import NOTHING, Outline
from annotator.layers.signs.rules import SPEECH_VERBS, classify, first_conjunct, second_conjunct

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
_REACH = 40
"""Tokens: what lies further away says nothing of a sign, and would make long sentences slow."""


def describe(outline: Outline, signs: Sequence[Sign], lang: str) -> list[list[str]]:
    """For each sign, a value for each of NAMES."""
    sentence = _Sentence(outline, signs, lang)
    return [sentence.values(position) for position in range(len(signs))]


def expand(values: Sequence[str]) -> list[str]:
    """A sign's values, alone and combined, as features."""
    features = [name + "=" + value for name, value in zip(NAMES, values, strict=True)]
    return features + [" ".join([features[column] for column in columns]) for columns in _COMBINED]


def _size(count: int) -> str:
    return str(count) if count < 4 else "4-6" if count < 7 else "7-12" if count < 13 else "13+"


class _Sentence:
    def __init__(self, outline: Outline, signs: Sequence[Sign], lang: str) -> None:
        self.outline, self.signs, tokens = outline, signs, outline.tokens
        self.rules = [classify(outline, sign, lang) for sign in signs]
        # Padded at the end, which index -1 reaches too.
        edge = ["<edge>"] * 3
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
        return [
            sign.form,
            self.rules[position],
            previous.form if previous else "<edge>",
            self.rules[position - 1] if previous else "<edge>",
            following.form if following else "<edge>",
            self.rules[position + 1] if following else "<edge>",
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
            f"{'s' in self.speech[max(start, first - 8) : first]:d}{'s' in self.speech[last : min(end, last + 7)]:d}",
            self._list(position),
            words[size - 1] if not outline.is_word[-1] else "word",
        ]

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
        tokens, beside, earlier = self.outline.tokens, "", 0
        for quote in self.outline.quotes:
            if quote < before:
                earlier += 1
            elif quote < after or after == NOTHING:
                opens = quote + 1 < len(tokens) and tokens[quote].end == tokens[quote + 1].start
                beside += "<" if quote < first else "(" if opens else ")"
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
