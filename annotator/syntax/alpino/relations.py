"""Alpino's relations and categories for UD's relations and word classes."""

from annotator.syntax.alpino.nodes import FINITE, Node
from annotator.syntax.alpino.shells import is_comparison
from annotator.syntax.alpino.words import Word

_RELATIONS = {
    "nsubj": "su",
    "csubj": "su",
    "obj": "obj1",
    "iobj": "obj2",
    "ccomp": "vc",
    "expl:pv": "se",
    "compound:prt": "svp",
    "obl:arg": "pc",
    "det": "det",
    "nummod": "det",
    "nmod:poss": "det",
    "appos": "app",
    "case": "hdf",
}
_VERB_PHRASES = {"pv": "smain", "inf": "inf", "vd": "ppart", "od": "ppres"}


def relation(dependent: Word, node: Node, head: Word) -> str:
    cat = node.full.conjuncts()[0].cat
    if dependent.rel == "expl":
        return (
            "sup"
            if head.dependents("csubj", "nsubj")
            and not head.dependents("ccomp")
            and dependent.lemma not in ("er", "daar", "hier")
            else "pobj1"
            if head.dependents("nsubj", "ccomp", "case")
            else "su"
        )
    if dependent.kind in ("xcomp", "ccomp") and cat == "pp" and dependent.is_clause:
        return "pc"
    if dependent.kind == "xcomp":
        return "vc" if is_complement_clause(dependent) else "predc"
    if dependent.kind in ("advcl", "obl", "nmod", "acl") and is_comparison(dependent, head):
        return "obcomp"
    if dependent.rel == "acl" and (
        cat in ("ti", "oti", "whsub") or (cat == "cp" and _opens_with(node, "dat", "of", "that"))
    ):
        return "vc"
    if (
        dependent.kind == "obl"
        and head.pt == "adj"
        and cat != "pp"
        and dependent.index < head.index
        and not head.dependents("cop")
    ):
        return "me"
    return _RELATIONS.get(dependent.rel) or _RELATIONS.get(dependent.kind, "mod")


def is_complement_clause(word: Word) -> bool:
    if word.kind == "xcomp":
        return word.is_clause and (
            word.form not in ("vd", "od") or bool(word.dependents("aux", "cop")) or word.token.xpos == "VBG"
        )
    return word.kind in ("ccomp", "csubj")


def _opens_with(node: Node, *lemmas: str) -> bool:
    word = node.head_word()
    return word is not None and word.lemma in lemmas


def verb_phrase(verb: Word) -> str:
    return _VERB_PHRASES.get(verb.form, "inf")


def category(word: Word) -> str:
    """Of the phrase that a content word heads."""
    if word.is_verb:
        return verb_phrase(word)
    if word.kind in ("det", "nummod") and word.pt != "n":
        return "detp"
    if word.dependents("det", "nmod:poss") or word.tag.get("positie") == "nom":
        return "np"
    if word.pt == "ww":
        return verb_phrase(word)
    if word.pt == "adj" or (word.tag.get("pdtype") == "grad" and word.kind not in ("obj", "nsubj")):
        return "ap"
    if word.pt == "bw" or word.tag.get("pdtype") == "adv-pron":
        return "advp"
    return "pp" if word.pt == "vz" and len(word.parts) == 1 else "np"


def wh_category(word: Word, body: Node, verb_second: bool) -> str:
    while word.kind == "conj" and word.head:
        word = word.head
    if word.rel == "acl:relcl":
        return "rel"
    if word.kind in ("root", "parataxis") or not word.head:
        return "whq" if verb_second else "whrel"
    return "whsub" if word.kind in ("ccomp", "acl") or body.cat not in (*FINITE, "conj") else "whrel"


def discourse_relation(word: Word, node: Node, nucleus: Node) -> str:
    """Of a loosely attached part: a tag, a satellite, or a part of equal standing."""
    speaks = node.cat in ("sv1", "smain") and word.lemma in _SPEECH and not word.dependents("obj", "ccomp")
    if word.kind in ("discourse", "vocative") or word.pt == "tsw" or speaks or _opens_with(node, "aldus"):
        return "tag"
    if node.cat == "sv1":
        return "tag" if nucleus.positions()[0] < word.index else "sat"
    is_clause = nucleus.conjuncts()[0].cat in (*FINITE, "whq")
    return (
        "sat"
        if is_clause
        and node.cat != "smain"
        and (word.kind == "dislocated" or word.index < nucleus.positions()[0])
        else "dp"
    )


_SPEECH = frozenset(
    """zeggen vertellen menen vinden vragen antwoorden verklaren schrijven denken roepen stellen
    say tell ask think write reply add""".split()
)
