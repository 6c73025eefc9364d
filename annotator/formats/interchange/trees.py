"""Dependencies as the trees of sentences, where they are whole and in Universal Dependencies."""

from collections.abc import Sequence

from msgspec.structs import replace

from annotator.core.sentences import ROOT, Sentence, Token, find_cycle
from annotator.core.spans import Fragments
from annotator.formats.interchange.model import Annotation

UPOS = frozenset(
    ("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT")
) | {"SCONJ", "SYM", "VERB", "X"}
_RELATIONS = frozenset(
    (
        *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj"),
        *("cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith"),
        *("iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct"),
        *("reparandum", "root", "vocative", "xcomp"),
    )
)
_UNIVERSAL_SHARE = 0.95
"""Other schemes share many labels with UD, and a UD corpus may have a few of its own."""


def plant(sentences: Sequence[Sentence], arcs: Sequence[Annotation], label: str) -> set[Annotation]:
    """Returns the arcs that became trees. The models would misread any other, so those stay relations."""
    known = sum(arc.text(label).lower().partition(":")[0] in _RELATIONS for arc in arcs)
    if not arcs or known < _UNIVERSAL_SHARE * len(arcs):
        return set()
    homes: dict[Fragments, tuple[int, int]] = {
        ((token.start, token.end),): (at, index)
        for at, sentence in enumerate(sentences)
        for index, token in enumerate(sentence.tokens)
    }
    found: list[list[tuple[int, int, Annotation]]] = [[] for _ in sentences]
    for arc in arcs:
        head, dependent = (homes.get(end.fragments) for end in arc.ends or ())
        if head and dependent and head[0] == dependent[0]:
            found[head[0]].append((dependent[1], head[1], arc))
    planted: set[Annotation] = set()
    for sentence, own in zip(sentences, found, strict=True):
        tokens = [replace(token, rel="root") for token in sentence.tokens]
        for index, head_index, arc in own:
            if index != head_index:
                tokens[index].head, tokens[index].rel = head_index, arc.text(label) or "dep"
        has_one_head_each = len({index for index, _, _ in own}) == len(own)
        # A root may go without an arc; more words without one mean that the work is unfinished.
        is_whole = len(own) == len(tokens) or sum(token.head == ROOT for token in tokens) == 1
        if has_one_head_each and is_whole and find_cycle(tokens) is None:
            sentence.tokens, sentence.source = tokens, "imported"
            planted.update(arc for _, _, arc in own)
    return planted


def unrelated(sentences: Sequence[Sentence], arcs: Sequence[Annotation]) -> list[Sentence]:
    """The sentences whose trees are written. The arcs of a layer of dependencies keep the parser's out."""
    taken = {end.span[0] for arc in arcs for end in arc.ends or ()}
    return [
        sentence
        for sentence in sentences
        if (not arcs or sentence.source in ("imported", "corrected"))
        and all(token.rel and token.start not in taken for token in sentence.tokens)
    ]


def has_remarks(token: Token) -> bool:
    """Whether its MISC says more than the text does."""
    return bool(token.misc) and not all(each.startswith("Space") for each in token.misc.split("|"))
