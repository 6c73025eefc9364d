"""Negation and amplification."""

from collections.abc import Sequence

from annotator.analysis.sentiment.words import Word
from annotator.core.sentences import ROOT, Token

_NEGATORS = {
    "en": "not n't no never nothing none nobody neither nor without hardly barely scarcely cannot nt",
    "nl": "niet geen nooit niets niks niemand nergens noch zonder nauwelijks amper weinig allesbehalve"
    " allerminst geenszins",
}
_AMPLIFIERS = {
    "en": {
        1.5: "extremely incredibly absolutely utterly totally completely exceptionally unbelievably hugely"
        " insanely terribly awfully amazingly outrageously extraordinarily",
        1.25: "very really so highly truly deeply super thoroughly especially particularly most entirely"
        " seriously remarkably definitely",
        0.9: "pretty quite rather fairly",
        0.5: "slightly somewhat bit little mildly marginally almost kinda sorta",
    },
    "nl": {
        1.5: "ontzettend enorm extreem uiterst ongelooflijk ongelofelijk absoluut totaal volkomen compleet"
        " buitengewoon verschrikkelijk vreselijk waanzinnig hartstikke onwijs ronduit volstrekt",
        1.25: "heel hele erg zeer echt zo super bijzonder helemaal flink behoorlijk werkelijk zwaar",
        0.9: "vrij best nogal tamelijk redelijk aardig",
        0.5: "beetje ietwat iets enigszins lichtelijk tikje bijna",
    },
}
NEGATORS = {lang: frozenset(words.split()) for lang, words in _NEGATORS.items()}
AMPLIFIERS = {
    lang: {word: factor for factor, words in groups.items() for word in words.split()}
    for lang, groups in _AMPLIFIERS.items()
}
_NO_NEGATION = {
    *(("not", "only"), ("not", "just"), ("nothing", "but"), ("no", "doubt"), ("without", "doubt")),
    *(("niet", "alleen"), ("zonder", "twijfel"), ("zonder", "meer"), ("niets", "dan"), ("niets", "anders")),
}
_CAN = frozenset(("could", "ca", "can", "kon", "kan", "konden"))
_STOPS = frozenset(
    (*",;:.!?()–—…", "...", "--", "but", "although", "though", "because", "maar", "want", "omdat")
)
_TOO, _EXCESS = {"en": "too", "nl": "te"}, -0.4
_SLOTS = 2
_CONTENT = frozenset(("ADJ", "NOUN", "VERB", "PROPN", "INTJ"))
_GRADABLE = frozenset(("ADJ", "ADV"))


def modify(
    tokens: Sequence[Token], words: Sequence[Word], scores: list[float], lang: str
) -> tuple[list[bool], list[float]]:
    """For each token, whether it is negated and how it is amplified. Modifiers lose their own `scores`.

    A negator reaches over the next two words of substance in its clause, and back to its own verb.
    """
    negators, amplifiers = NEGATORS[lang], AMPLIFIERS[lang]
    negated, factors, slots = [False] * len(tokens), [1.0] * len(tokens), 0
    for at, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if (spelt := word.spelt) in negators:
            scores[at] = 0
            if not _is_idiom(tokens, words, at):
                slots = _SLOTS
                _negate_verb(tokens, at, negated, lang)
        elif spelt == _TOO[lang] and at + 1 < len(tokens) and tokens[at + 1].upos in _GRADABLE and not slots:
            if token.upos == "ADV":  # Too much of anything is bad.
                scores[at], scores[at + 1] = 0, min(scores[at + 1], _EXCESS)
        elif spelt in _STOPS:
            slots = 0
        elif (
            spelt in amplifiers
            and at + 1 < len(tokens)
            and (scores[at + 1] or tokens[at + 1].upos in _GRADABLE)
            and (token.upos != "ADJ" or tokens[at + 1].upos != "NOUN")
        ):
            scores[at], factors[at + 1] = 0, factors[at] * amplifiers[spelt]
        elif slots:
            # The source counts every word, and so misses "not a very good film".
            negated[at] = True
            slots -= token.upos in _CONTENT or bool(scores[at])
            if scores[at] and not _goes_on(tokens, at):
                slots = 0
    return negated, factors


def _goes_on(tokens: Sequence[Token], at: int) -> bool:
    """After "not clean", "and" opens a new judgement, and "or" does not."""
    return at + 1 < len(tokens) and tokens[at + 1].form.lower() not in ("and", "en")


def _is_idiom(tokens: Sequence[Token], words: Sequence[Word], at: int) -> bool:
    """Such as "not only good" and "couldn't be happier"."""
    after = [word.spelt for word in words[at + 1 : at + 7]]
    if after and (words[at].spelt, after[0]) in _NO_NEGATION:
        return True
    is_comparative = any(
        token.xpos in ("JJR", "RBR") or "Degree=Cmp" in token.feats for token in tokens[at + 1 : at + 6]
    )
    return at > 0 and words[at - 1].spelt in _CAN and (is_comparative or "enough" in after)


def _negate_verb(tokens: Sequence[Token], at: int, negated: list[bool], lang: str) -> None:
    """Dutch puts the finite verb first: "het beviel me niet"."""
    head = tokens[at].head
    if lang == "nl" and ROOT < head < at and tokens[head].upos == "VERB" and tokens[at].upos == "ADV":
        negated[head] = True
