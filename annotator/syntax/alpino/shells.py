"""The phrases that function words head. UD hangs these words from a content word; Alpino nests them."""

from enum import IntEnum
from typing import NamedTuple

from annotator.syntax.alpino.words import R_PRONOUNS, Word, position


class Kind(IntEnum):
    """Roughly from the outside in."""

    PREPOSITION = 0
    COMPLEMENTISER = 1
    WH = 2
    OM = 3
    FINITE = 4
    TE = 5
    AUXILIARY = 6
    PREDICATE = 7
    """A preposition or complementiser under a copula: *is van belang*."""
    CORE = 8


class Shell(NamedTuple):
    kind: Kind
    word: Word


VERBS = (Kind.FINITE, Kind.AUXILIARY)
_INFINITIVE_MARKERS = ("te", "to")
_IN_PREDICATE = ("det", "amod", "nmod", "nummod", "acl", "appos", "compound", "obj", "ccomp", "xcomp")
_OUTSIDE_CLAUSE = ("cc", "conj", "parataxis", "mark", "discourse", "vocative", "advcl", "csubj")
_CLAUSE_ADVERBS = (
    *(
        "niet",
        "ook",
        "nog",
        "al",
        "wel",
        "nu",
        "dan",
        "toch",
        "dus",
        "echter",
        "er",
        "altijd",
        "nooit",
        "weer",
    ),
    *("not", "n't", "also", "still", "already", "now", "then", "never", "always", "often", "probably"),
)
_EQUATIVES = ("zo", "even", "evenveel", "zoveel", "hetzelfde", "dezelfde", "zodanig", "te", "genoeg", "zo'n")


def is_link(word: Word) -> bool:
    """A conjunction that may tie a sentence to the one before it."""
    return word.kind == "cc" or (word.kind == "mark" and word.tag.get("conjtype") == "neven")


def shells_of(word: Word) -> list[Shell]:
    """Outermost first, ending with the word itself."""
    verbs = sorted(
        word.dependents("aux", "cop"),
        key=lambda verb: (verb.form != "pv", verb.kind == "cop", verb.rel == "aux:pass", verb.form == "vd"),
    )
    shells = [Shell(Kind.FINITE if verb.form == "pv" else Kind.AUXILIARY, verb) for verb in verbs]
    shells.append(Shell(Kind.FINITE if word.is_finite and not verbs else Kind.CORE, word))
    marks = [mark for mark in word.dependents("mark") if not is_link(mark)]
    # A further preposition after the word closes the first, as in "tot nu toe".
    cases = [
        case for count, case in enumerate(word.dependents("case")) if not count or case.index < word.index
    ]
    outer: list[Shell] = []
    for marker in sorted([*marks, *cases], key=position):
        if marker.kind == "mark" and marker.lemma in _INFINITIVE_MARKERS and word.is_clause:
            plain = [place for place, shell in enumerate(shells) if shell.kind > Kind.TE]
            following = [place for place in plain if shells[place].word.index == marker.index + 1]
            shells.insert([*following, *plain, 0][0], Shell(Kind.TE, marker))
        elif _marks_predicate(word, marker, marks):
            shells.insert(-1, Shell(Kind.PREDICATE, marker))
        elif marker.kind == "case":
            outer.append(Shell(Kind.PREPOSITION, marker))
        else:
            outer.append(Shell(Kind.OM if marker.lemma == "om" else Kind.COMPLEMENTISER, marker))
    if wh := _wh_word(word):
        before = [shell for shell in outer if shell.word.index < wh.index]
        if all(shell.word.lemma not in ("dat", "omdat", "of", "that", "because") for shell in before):
            outer.insert(len(before), Shell(Kind.WH, wh))
    return outer + shells


def _marks_predicate(word: Word, marker: Word, marks: list[Word]) -> bool:
    if not word.dependents("cop"):
        return False
    if marker.kind == "case":
        return all(mark.index < marker.index or mark.lemma in _INFINITIVE_MARKERS for mark in marks)
    return any(other.index < marker.index for other in word.dependents("cop", "aux", "nsubj"))


def _wh_word(word: Word) -> Word | None:
    """The relative or question word that opens this clause."""
    is_relative = word.rel == "acl:relcl"
    has_room = word.is_finite or (word.is_clause and word.dependents("mark"))
    if word.kind == "xcomp" or not (has_room or is_relative):
        return None
    own = [inner for child in word.children if _may_be_fronted(child, word) for inner in child.subtree()]
    opening = sorted([word, *own], key=position)[:3]
    for inner in opening:
        if inner.is_wh:
            # In "wat denk je dat hij doet", the word opens the clause above.
            has_left = word.kind == "ccomp" and word.head and inner.index < word.head.index < word.index
            return None if has_left else inner
        if inner.pt != "vz":
            break
    return (
        opening[0]
        if is_relative and opening[0].lemma in ("die", "dat", "wat", "welk", "that", "toen")
        else None
    )


def _may_be_fronted(child: Word, word: Word) -> bool:
    if child.kind in _OUTSIDE_CLAUSE or (child.kind == "case" and word.is_verb):
        return False
    return (
        not child.is_clause
        or child.kind in ("xcomp", "aux", "cop")
        or (child.kind == "ccomp" and child.index > word.index)
    )


def shared_shells(first: list[Shell], others: list[list[Shell]]) -> int:
    """How many of the first conjunct's shells hold the whole coordination: *van* in *van A en B*."""
    outermost = min(other[0].kind for other in others)
    if outermost == Kind.PREPOSITION and first[0].kind != Kind.PREPOSITION:
        return next((place for place, shell in enumerate(first) if shell.kind == Kind.PREDICATE), 0)
    return next((place for place, shell in enumerate(first[:-1]) if shell.kind >= outermost), len(first) - 1)


def marker_shell(dependent: Word, shells: list[Shell]) -> int | None:
    """The place of the preposition or complementiser that a dependent goes with, as in *vlak voor hem*."""
    word = shells[-1].word
    for place, shell in enumerate(shells):
        if shell.kind in (Kind.PREPOSITION, Kind.PREDICATE) and dependent.kind == "case":
            return place
        if shell.kind == Kind.PREPOSITION and dependent.kind == "expl" and dependent.lemma in R_PRONOUNS:
            return place
        if (
            shell.kind in (Kind.PREPOSITION, Kind.COMPLEMENTISER, Kind.OM)
            and dependent.kind in ("advmod", "obl", "amod", "nmod")
            and dependent.index < shell.word.index < word.index
            and not (dependent.is_wh and word.is_clause)
        ):
            return place
    return None


def in_predicate(dependent: Word, word: Word) -> bool:
    """Whether a dependent of a copula's complement is usually part of that complement, not of the clause."""
    if (
        dependent.kind in _IN_PREDICATE
        or dependent.rel in ("obl:arg", "obl:agent")
        or is_comparison(dependent, word)
    ):
        return True
    is_gradable = word.pt in ("adj", "ww", "bw") or word.tag.get("pdtype") == "grad"
    if not is_gradable or dependent.parts[-1].index != word.index - 1:
        return False
    if dependent.kind == "obl":
        return not dependent.dependents("case")
    return dependent.kind == "advmod" and dependent.lemma not in _CLAUSE_ADVERBS


def is_comparison(dependent: Word, word: Word) -> bool:
    """The *dan ik* of *groter dan ik*."""
    marks = {mark.lemma for mark in dependent.dependents("mark", "case")}
    if dependent.index < word.index or word.is_verb:
        return False
    is_graded = word.lemma in _EQUATIVES or word.tag.get("graad") == "comp"
    return bool(marks & {"dan", "than"}) or (is_graded and bool(marks & {"als", "dat", "om"}))
