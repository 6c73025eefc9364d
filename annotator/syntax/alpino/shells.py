"""The phrases that function words head. UD hangs these words from a content word; Alpino nests them."""

from enum import IntEnum
from typing import NamedTuple

from annotator.syntax.alpino.words import Word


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
_NOMINAL = ("det", "amod", "nmod", "nummod", "acl", "appos", "compound", "clf")
_CLAUSE_ADVERBS = frozenset(
    """niet ook nog al wel nu dan toch dus echter er hier daar altijd nooit vaak weer zelfs maar
    toen misschien natuurlijk waarschijnlijk eigenlijk immers thans reeds meestal soms bovendien
    inmiddels overigens trouwens ooit eens pas alleen vooral inderdaad kennelijk blijkbaar zeker
    daarom daardoor daarbij daarmee hierdoor hierbij allemaal momenteel uiteraard derhalve wellicht
    not n't also still already now then never always often again even however here there probably
    perhaps actually usually sometimes just therefore""".split()
)


def is_link(word: Word) -> bool:
    """A conjunction that ties a sentence to the one before it."""
    return word.kind == "mark" and word.tag.get("conjtype") == "neven"


def shells_of(word: Word) -> list[Shell]:
    """Outermost first, ending with the word itself."""
    verbs = sorted(
        word.dependents("aux", "cop"),
        key=lambda verb: (verb.form != "pv", verb.kind == "cop", verb.rel == "aux:pass", verb.form == "vd"),
    )
    shells = [Shell(Kind.FINITE if verb.form == "pv" else Kind.AUXILIARY, verb) for verb in verbs]
    is_finite = word.is_verb and word.form == "pv" and not verbs
    shells.append(Shell(Kind.FINITE if is_finite else Kind.CORE, word))
    marks = [mark for mark in word.dependents("mark") if not is_link(mark)]
    outer: list[Shell] = []
    wh = _wh_word(word) if word.is_clause else None
    for marker in sorted([*marks, *_prepositions(word)], key=lambda marker: marker.index):
        if marker.kind == "mark" and marker.lemma in ("te", "to") and word.is_clause:
            following = (place for place, shell in enumerate(shells) if shell.word.index == marker.index + 1)
            plain = (place for place, shell in enumerate(shells) if shell.kind > Kind.FINITE)
            shells.insert(next(following, next(plain, 0)), Shell(Kind.TE, marker))
        elif _marks_predicate(word, marker, marks):
            shells.insert(-1, Shell(Kind.PREDICATE, marker))
        elif marker.kind == "case":
            outer.append(Shell(Kind.PREPOSITION, marker))
        else:
            outer.append(Shell(Kind.OM if marker.lemma == "om" else Kind.COMPLEMENTISER, marker))
    if wh and all(
        shell.kind != Kind.COMPLEMENTISER or shell.word.index > wh.index or shell.word.lemma in ("dan", "als")
        for shell in outer
    ):
        outer.insert(sum(shell.word.index < wh.index for shell in outer), Shell(Kind.WH, wh))
    return outer + shells


def _prepositions(word: Word) -> list[Word]:
    cases = word.dependents("case")
    return [case for case in cases if not closes_preposition(word, case)]


def closes_preposition(word: Word, case: Word) -> bool:
    """The *toe* of *tot nu toe*."""
    return case.kind == "case" and case.index > word.index and case is not word.dependents("case")[0]


def _marks_predicate(word: Word, marker: Word, marks: list[Word]) -> bool:
    copulas = word.dependents("cop")
    if not copulas:
        return False
    if marker.kind == "case":
        return all(mark.index < marker.index or mark.lemma in ("te", "to") for mark in marks)
    return any(other.index < marker.index for other in word.dependents("cop", "aux", "nsubj"))


def _wh_word(word: Word) -> Word | None:
    """The relative or question word that opens this clause."""
    own = [
        inner
        for child in word.children
        if child.kind not in ("cc", "conj", "parataxis", "mark", "discourse", "advcl", "csubj")
        and not (child.kind == "case" and word.is_verb)
        and not (child.is_clause and child.kind not in ("xcomp", "ccomp", "aux", "cop"))
        and not (child.kind == "ccomp" and child.index < word.index)
        for inner in child.subtree()
    ]
    verbs = [word, *word.dependents("aux", "cop")]
    if word.kind == "xcomp" or not (any(verb.form == "pv" for verb in verbs) or word.dependents("mark")):
        return None
    opening = sorted([word, *own], key=lambda inner: inner.index)[:3]
    for inner in opening:
        if inner.is_wh:
            return (
                inner
                if word.kind != "ccomp"
                or not word.head
                or inner.index > word.head.index
                or word.index < word.head.index
                else None
            )
        if inner.pt != "vz":
            break
    first = opening[0]
    if word.rel == "acl:relcl" and first.lemma in ("die", "dat", "wat", "welk", "that", "toen"):
        return first
    return None


def shared_shells(first: list[Shell], others: list[list[Shell]]) -> int:
    """How many of the first conjunct's shells hold the whole coordination: *van* in *van A en B*."""
    outermost = min(other[0].kind for other in others)
    if outermost == Kind.PREPOSITION and first[0].kind != Kind.PREPOSITION:
        return next((place for place, shell in enumerate(first) if shell.kind == Kind.PREDICATE), 0)
    return next((place for place, shell in enumerate(first[:-1]) if shell.kind >= outermost), len(first) - 1)


def shell_for(dependent: Word, shells: list[Shell]) -> int:
    """The place in `shells` of the phrase that a dependent of the content word belongs to."""
    word, core = shells[-1].word, len(shells) - 1
    verbs = [place for place, shell in enumerate(shells[:-1]) if shell.kind in VERBS]
    markers = [
        place for place, shell in enumerate(shells) if shell.kind in (Kind.PREPOSITION, Kind.PREDICATE)
    ]
    if dependent.kind == "case" and markers:
        return markers[0]
    if (
        dependent.kind == "expl"
        and dependent.lemma in ("er", "daar", "hier")
        and shells[0].kind == Kind.PREPOSITION
    ):
        return 0
    if dependent.kind in ("nsubj", "csubj") or (dependent.rel == "expl" and not word.dependents("ccomp")):
        return verbs[0] if verbs else core
    if dependent.kind in ("advmod", "obl", "amod", "nmod"):
        for place, shell in enumerate(shells):
            is_marker = shell.kind in (Kind.PREPOSITION, Kind.COMPLEMENTISER, Kind.OM)
            if (
                is_marker
                and dependent.index < shell.word.index < word.index
                and not (dependent.is_wh and word.is_clause)
            ):
                return place
    if verbs and not word.is_verb and not _in_predicate(dependent, word):
        return verbs[-1]
    if markers and dependent.index < shells[markers[-1]].word.index < word.index and not word.is_verb:
        return markers[-1]
    return core


def _in_predicate(dependent: Word, word: Word) -> bool:
    """Whether a dependent of a copula's complement is part of that complement, not of the clause."""
    if (
        dependent.kind in _NOMINAL
        or dependent.rel in ("obl:arg", "obl:agent")
        or dependent.kind in ("obj", "ccomp", "xcomp")
    ):
        return True
    if dependent.kind == "advcl":
        return is_comparison(dependent, word)
    if word.pt not in ("adj", "ww", "bw") and word.tag.get("pdtype") != "grad":
        return False
    adjacent = dependent.parts[-1].index == word.index - 1
    if dependent.kind == "obl":
        return adjacent and not dependent.dependents("case")
    return dependent.kind == "advmod" and adjacent and dependent.lemma not in _CLAUSE_ADVERBS


def is_comparison(dependent: Word, word: Word) -> bool:
    """The *dan ik* of *groter dan ik*."""
    marks = {mark.lemma for mark in dependent.dependents("mark", "case")}
    if dependent.index < word.index or word.is_verb:
        return False
    if marks & {"dan", "than"}:
        return True
    graded = word.lemma in (
        "zo",
        "even",
        "evenveel",
        "zoveel",
        "hetzelfde",
        "dezelfde",
        "zodanig",
        "te",
        "genoeg",
        "zo'n",
    )
    return (graded or word.tag.get("graad") == "comp") and (
        bool(marks & {"als", "dat", "om"}) or dependent.lemma == "mogelijk"
    )
