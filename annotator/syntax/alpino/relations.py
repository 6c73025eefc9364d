"""The relations and categories that Alpino allows for a UD dependency, the usual one first."""

from annotator.syntax.alpino.choices import options
from annotator.syntax.alpino.nodes import FINITE, Node
from annotator.syntax.alpino.shells import is_comparison
from annotator.syntax.alpino.words import R_PRONOUNS, Word

_MODIFIERS = ("mod", "pc", "ld", "me", "predm", "obj2", "obcomp")
_RELATIONS = {
    "nsubj": ("su",),
    "csubj": ("su",),
    "obj": ("obj1",),
    "iobj": ("obj2",),
    "ccomp": ("vc",),
    "expl:pv": ("se",),
    "compound:prt": ("svp",),
    "obl:arg": ("pc", "ld", "obj2"),
    "obl:agent": ("mod",),
    "det": ("det",),
    "nummod": ("det", "mod", "app", "me"),
    "nmod:poss": ("det",),
    "appos": ("app",),
    "case": ("hdf",),
    "acl:relcl": ("mod",),
    "acl": ("mod", "vc", "obcomp"),
    "advcl": ("mod", "predm", "obcomp", "vc", "pc", "predc"),
    "nmod": ("mod", "det", "me", "app", "pc", "obcomp"),
    "amod": ("mod", "det", "me"),
    "advmod": (*_MODIFIERS, "det"),
    "obl": _MODIFIERS,
}
_VERB_PHRASES = {"pv": "smain", "inf": "inf", "vd": "ppart", "od": "ppres"}
_SPEECH = (
    *("zeggen", "vertellen", "menen", "vinden", "vragen", "antwoorden", "verklaren", "schrijven", "denken"),
    *("say", "tell", "ask", "think", "write", "reply", "add"),
)


def relations(dependent: Word, node: Node, head: Word) -> list[str]:
    cat = node.full.conjuncts()[0].cat
    allowed = _RELATIONS.get(dependent.rel) or _RELATIONS.get(dependent.kind, ("mod",))
    if dependent.rel == "expl":
        return _placeholder(dependent, head)
    if cat == "pp" and (
        dependent.rel == "expl:pv" or (dependent.kind in ("xcomp", "ccomp") and dependent.is_clause)
    ):
        return ["pc", "mod", "predc"]
    if dependent.kind == "xcomp":
        return ["vc", "predc"] if is_complement_clause(dependent) else ["predc"]
    if "obcomp" in allowed and is_comparison(dependent, head):
        return options("obcomp", *allowed)
    if dependent.rel == "acl" and (cat in ("ti", "oti", "whsub") or _opens_with(node, "dat", "of", "that")):
        return options("vc", *allowed)
    if dependent.kind == "obl" and head.pt == "adj" and cat != "pp" and dependent.index == head.index - 1:
        return options("me", *allowed)
    return list(allowed)


def _placeholder(dependent: Word, head: Word) -> list[str]:
    if dependent.lemma in R_PRONOUNS:
        return ["pobj1" if head.dependents("case") else "mod"]
    if dependent.lemma == "there":
        return ["mod"]
    if head.dependents("csubj"):
        return ["sup"]
    return ["pobj1", "sup"] if head.dependents("nsubj") else ["su", "sup"]


def is_complement_clause(word: Word) -> bool:
    if word.kind == "xcomp":
        is_adjectival = word.form in ("vd", "od") and word.token.xpos != "VBG"
        return word.is_clause and (not is_adjectival or bool(word.dependents("aux", "cop")))
    return word.kind in ("ccomp", "csubj")


def _opens_with(node: Node, *lemmas: str) -> bool:
    word = node.head_word()
    return word is not None and word.lemma in lemmas


def verb_phrase(verb: Word) -> str:
    return _VERB_PHRASES.get(verb.form, "inf")


def categories(word: Word) -> list[str]:
    """Of the phrase that a content word heads."""
    if word.is_verb:
        return [verb_phrase(word)]
    if word.pt == "n" and len(word.parts) == 1 and word.kind not in ("advmod", "amod", "obl"):
        return ["np"]
    return options(_category(word), "np", "ap", "advp", "detp", "pp")


def _category(word: Word) -> str:
    if word.kind in ("det", "nummod"):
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


def wh_categories(word: Word, verb_second: bool) -> list[str]:
    while word.kind == "conj" and word.head:
        word = word.head
    if word.rel == "acl:relcl":
        return ["rel"]
    if word.kind in ("root", "parataxis") or not word.head:
        usual = "whq" if verb_second else "whrel"
    else:
        usual = "whsub" if word.kind in ("ccomp", "acl") or not word.is_finite else "whrel"
    return options(usual, "whrel", "whsub", "rel", "whq")


def discourse_relations(word: Word, node: Node, nucleus: Node) -> list[str]:
    """Of a loosely attached part: a tag, a satellite, or a part of equal standing."""
    speaks = node.cat in FINITE and word.lemma in _SPEECH and not word.dependents("obj", "ccomp")
    precedes = all(word.index < place for place in nucleus.positions())
    if word.kind in ("discourse", "vocative"):
        return ["tag"]
    if word.pt == "tsw" or speaks or _opens_with(node, "aldus"):
        usual = "tag"
    elif node.cat == "sv1":
        usual = "sat" if precedes else "tag"
    else:
        is_clause = nucleus.conjuncts()[0].cat in (*FINITE, "whq")
        usual = (
            "sat" if is_clause and node.cat != "smain" and (word.kind == "dislocated" or precedes) else "dp"
        )
    return options(usual, "tag", "sat", "dp")
