"""The words that a click or a key takes as a target or as an opinion expression."""

from annotator.core.sentences import ROOT, Sentence, Tree
from annotator.core.spans import Fragments

_NOUNS = ("NOUN", "PROPN")
_JOINED = ("compound", "flat")


def term(sentence: Sentence, index: int) -> Fragments:
    """A noun with the nouns that it forms a compound or a name with; nothing for another word."""
    tokens, tree = sentence.tokens, Tree(sentence.tokens)
    while tokens[index].rel in _JOINED and tokens[index].head != ROOT:
        index = tokens[index].head
    if tokens[index].upos not in _NOUNS:
        return ()
    members = [index]
    for member in members:
        members += tree.dependents(member, *_JOINED)
    return sentence.fragments(range(min(members), max(members) + 1))


def terms(sentence: Sentence) -> list[Fragments]:
    nouns = (index for index, token in enumerate(sentence.tokens) if token.upos in _NOUNS)
    return sorted({found for index in nouns if (found := term(sentence, index))})


def expression(sentence: Sentence, index: int) -> Fragments:
    """A word with the negations and intensifiers right before it."""
    tokens, first = sentence.tokens, index
    while first and tokens[first - 1].rel == "advmod" and tokens[first - 1].upos in ("ADV", "ADJ", "PART"):
        first -= 1
    return sentence.fragments(range(first, index + 1))
