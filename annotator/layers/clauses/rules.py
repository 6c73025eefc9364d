"""The span and type around a sign, read off a tree in Universal Dependencies.

On treebank trees this yields training data; on the parser's it is one of the model's features.
"""

from typing import NamedTuple

from annotator.core import clauses
from annotator.core.sentences import ROOT
from annotator.layers.signs.finder import Sign
from annotator.layers.signs.outline import NOTHING, Outline
from annotator.layers.signs.rules import SPEECH_VERBS, second_conjunct

_CLAUSES = frozenset(("acl", "advcl", "ccomp", "csubj", "parataxis"))
_IN_NOUN_PHRASE = frozenset(("det", "amod", "compound", "nummod", "nmod", "flat"))
_COMPLEMENTISERS = frozenset(("that", "dat", "of"))
_TEMPORAL = frozenset(("when", "while", "toen", "terwijl", "wanneer"))
_SENTENTIAL = frozenset(("which", "wat", "hetgeen"))
_DEGREES = frozenset(
    ("so", "such", "zo", "zó", "zulk", "zulke", "zo'n", "zoveel", "zodanig", "dermate", "dusdanig")
)
_CLEFTING = frozenset(("who", "that", "die", "dat"))
_DUMMIES = frozenset(("it", "het", "'t"))
_GENERIC_HEADS = """
all any anyone anything each every everyone everything fact kind no one people person some someone something
sort thing those way
al alle alles degeen degene ding diegene elk elke feit geen ieder iedere iedereen iemand iets manier mens
niemand niets persoon sommige soort wijze
"""
_GENERIC = frozenset(_GENERIC_HEADS.split())


class Guess(NamedTuple):
    label: str
    """Empty if the tree shows no clause here. The rest is then the nearest thing to one."""
    first: int
    last: int
    clause: int
    """The head of what the sign opens."""
    governor: int


def lineage(outline: Outline, index: int) -> list[int]:
    """The token and its ancestors."""
    found = [index]
    while (index := outline.tokens[index].head) != ROOT:
        found.append(index)
    return found


def guess(outline: Outline, sign: Sign, coordinates: bool) -> Guess:
    after = outline.word_after(sign.last)
    if after == NOTHING:
        return Guess("", sign.first, sign.last, sign.last, sign.last)
    return _compound(outline, sign, after) if coordinates else _complex(outline, sign, after)


def _compound(outline: Outline, sign: Sign, after: int) -> Guess:
    tokens, before = outline.tokens, outline.word_before(sign.first)
    if before == NOTHING:
        return Guess("", sign.first, len(tokens) - 1, after, sign.last)
    if (second := second_conjunct(outline, sign.last)) != NOTHING:
        top = head = tokens[second].head
        final = max(child for child in outline.children[head] if outline.rels[child] == "conj")
    else:
        left, right = lineage(outline, before), lineage(outline, after)
        shared = set(left) & set(right)
        top = next((node for node in left if node in shared), left[-1])
        head, second = (
            top if is_on_side else next((node for node in reversed(line) if node not in shared), line[0])
            for line, is_on_side in ((left, top < sign.first), (right, top > sign.last))
        )
        final = second
    first = outline.left[top]
    if outline.rels[first] == "mark" and "mark" not in outline.child_rels(second) and first < before:
        first += 1
    is_clause = outline.has_subject(second) or (outline.is_finite(second) and not outline.has_subject(head))
    label = clauses.COMPOUND if is_clause else ""
    return Guess(label, min(first, before), max(outline.right[final], after), second, head)


def _complex(outline: Outline, sign: Sign, after: int) -> Guess:
    tokens, rels = outline.tokens, outline.rels
    if sign.word:
        if any(rels[child] == "acl" for child in outline.children[sign.last]):
            return _headless(outline, sign, after)
        line = lineage(outline, sign.last)[1:] or [sign.last]
        clause = next((node for node in line if rels[node] in _CLAUSES or outline.has_subject(node)), after)
    else:
        starting = outline.starting_at(after)
        is_led = not starting or rels[after] == "cc"
        clause = max(tokens[after].head, after) if is_led else starting[-1]
        clause = next(
            (node for node in lineage(outline, clause)[:2] if _reports(outline, node, sign)), clause
        )
    last = max(outline.right[clause], after)
    # In "said that A and that B", the second clause is of the first one's type.
    attached = tokens[clause].head if rels[clause] == "conj" and sign.word else clause
    governor = attached if tokens[attached].head == ROOT else tokens[attached].head
    label, first = _type(outline, sign, attached, governor)
    own = sign.first if sign.word else after
    return Guess(label, own if first == NOTHING else min(first, own), last, clause, governor)


def _headless(outline: Outline, sign: Sign, after: int) -> Guess:
    """Trees hang a relative clause without a head from its own pronoun."""
    head, last = outline.tokens[sign.last].head, max(outline.right[sign.last], after)
    if (
        sign.mark == ","
        and sign.word in _SENTENTIAL
        and 0 <= head < sign.first
        and outline.rels[sign.last] != "obj"
    ):
        return Guess(clauses.NON_NOMINAL, _verb_start(outline, head), last, after, head)
    return Guess(clauses.WH_CLAUSE, sign.last, last, after, sign.last)


def _reports(outline: Outline, verb: int, sign: Sign) -> bool:
    """Whether a verb of speech after the sign has what was said elsewhere."""
    is_complete = any(outline.rels[child] == "ccomp" and child > verb for child in outline.children[verb])
    return verb > sign.last and outline.tokens[verb].lemma in SPEECH_VERBS and not is_complete


def _type(outline: Outline, sign: Sign, clause: int, governor: int) -> tuple[str, int]:
    """With the first token, or NOTHING if the span is the clause alone."""
    rel, upos = outline.rels[clause], outline.tokens[governor].upos
    if not sign.word and (_reports(outline, clause, sign) or outline.words[outline.left[clause]] == "aldus"):
        return clauses.REPORTING, NOTHING
    is_stressed = upos in ("PROPN", "PRON") or (
        upos == "NOUN" and (rel != "acl" or sign.word in ("who", "die"))
    )
    if sign.form in _CLEFTING and is_stressed and governor < sign.first and _has_dummy(outline, governor):
        return clauses.CLEFT, outline.left[governor]
    if rel == "acl" and governor < sign.first and upos != "VERB":
        is_restrictive = not sign.mark and _is_generic(outline, governor)
        return clauses.RESTRICTIVE if is_restrictive else clauses.COMPLEX_NP, _noun_start(outline, governor)
    if not sign.word:
        if outline.category(clause) != "EV":
            return "", NOTHING
        return clauses.ADVERBIAL if rel in ("advcl", "conj") else clauses.INDEPENDENT, NOTHING
    if clause == governor and ("?" in outline.words[-2:] or clause == sign.last):
        return "", NOTHING  # A direct question.
    if sign.word in _COMPLEMENTISERS:
        return _complement(outline, sign, clause, governor)
    is_sentential = sign.word in _SENTENTIAL or (sign.word.startswith("waar") and sign.word != "waar")
    is_loose = rel in ("advcl", "acl", "parataxis") or (sign.mark == "," and rel in ("conj", "appos"))
    if is_sentential and is_loose and governor < sign.first:
        return clauses.NON_NOMINAL, _verb_start(outline, governor)
    if sign.word in _TEMPORAL and rel not in ("ccomp", "csubj"):
        return clauses.ADVERBIAL, NOTHING
    return clauses.ADVERBIAL if rel == "advcl" and sign.word in (
        "where",
        "waar",
    ) else clauses.WH_CLAUSE, NOTHING


def _complement(outline: Outline, sign: Sign, clause: int, governor: int) -> tuple[str, int]:
    if governor >= sign.first:
        return clauses.INDEPENDENT if outline.rels[sign.last] == "mark" else "", NOTHING
    rel, upos = outline.rels[clause], outline.tokens[governor].upos
    near = range(max(0, sign.first - 8), sign.first - 1)
    degrees = [
        index for index in near if outline.words[index] in _DEGREES and outline.tokens[index].head > index
    ]
    if degrees and (rel == "advcl" or upos != "VERB") and outline.tokens[governor].lemma not in SPEECH_VERBS:
        return clauses.INTENSIFYING, degrees[-1]
    is_cleft = _has_dummy(outline, governor) and (rel == "csubj" or upos != "VERB")
    if is_cleft or (rel == "csubj" and outline.words[outline.left[governor]] in ("what", "wat")):
        return clauses.CLEFT, outline.left[governor]
    if rel == "csubj" and upos != "VERB":
        return clauses.INDEPENDENT, NOTHING
    if rel == "advcl":
        return clauses.ADVERBIAL, NOTHING
    if upos == "ADJ":
        is_graded = (
            governor
            and outline.rels[governor - 1] == "advmod"
            and outline.tokens[governor - 1].head == governor
        )
        return clauses.ADJECTIVAL, governor - bool(is_graded)
    if upos in ("NOUN", "PROPN", "PRON"):
        return clauses.COMPLEX_NP, _noun_start(outline, governor)
    return clauses.VERBAL, _verb_start(outline, governor)


def _has_dummy(outline: Outline, index: int) -> bool:
    return any(
        outline.rels[child] in ("expl", "nsubj") and outline.words[child] in _DUMMIES
        for child in outline.children[index]
    )


def _is_generic(outline: Outline, noun: int) -> bool:
    token = outline.tokens[noun]
    determiners = {
        outline.words[child]
        for child in outline.children[noun]
        if outline.tokens[child].rel in ("det", "nmod:poss")
    }
    if token.upos in ("PRON", "DET") or not _GENERIC.isdisjoint((token.lemma, *determiners)):
        return True
    return token.upos == "NOUN" and not determiners


def _noun_start(outline: Outline, noun: int) -> int:
    """A preposition, a copula and a subject hang from the noun too, but are no part of its phrase."""
    if outline.rels[noun] in ("appos", "flat") and outline.tokens[noun].head < noun:
        noun = outline.tokens[noun].head
    parts = [
        outline.left[child] for child in outline.children[noun] if outline.rels[child] in _IN_NOUN_PHRASE
    ]
    return min([noun, *parts])


def _verb_start(outline: Outline, verb: int) -> int:
    while verb and outline.rels[verb - 1] == "aux":
        verb -= 1
    return verb
