"""Universal Dependencies from an Alpino tree, in the style of the Dutch UD treebanks."""

from itertools import pairwise

from annotator.core.sentences import ROOT, Token
from annotator.syntax.alpino.nodes import VERBAL, Element, is_full, leaves
from annotator.syntax.alpino.universal_tags import leaf_tag, tag_parts, universal_class, universal_features

_COPULAS = ("zijn", "ben", "be")
_AUXILIARIES = (
    *_COPULAS,
    *("hebben", "worden", "kunnen", "moeten", "mogen", "zullen", "heb", "word", "kan", "moet", "mag", "zal"),
    *("have", "do", "will", "would", "shall", "should", "can", "could", "may", "might", "must"),
)
_CLAUSES = (*VERBAL, "cp", "ti", "oti", "ahi", "svan", "whsub", "whrel", "whq", "rel")
_FIXED = {
    **{"cmp": "mark", "dlink": "mark", "hdf": "case", "se": "expl:pv", "svp": "compound:prt", "app": "appos"},
    **{"sup": "expl", "pobj1": "expl", "obj2": "iobj", "predc": "xcomp", "obcomp": "advcl", "predm": "advcl"},
    **dict.fromkeys(("tag", "sat", "dp", "nucl", "--"), "parataxis"),
    "cnj": "conj",
}
_PROMOTED = ("cnj", "body", "nucl", "dp", "hd", "predc", "vc", "su", "obj1", "obj2", "pc", "ld")
"""What heads a phrase, best first. Those after hd step in when it is elided."""


class _Part:
    """A node that can be moved to the one place where the basic tree has it."""

    def __init__(self, element: Element, parent: "_Part | None") -> None:
        self.rel, self.cat, self.index = element.get("rel", ""), element.get("cat", ""), element.get("index")
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: list[_Part] = []
        self.is_full = is_full(element)
        self.is_word = element.get("word") is not None
        self.tag = leaf_tag(element) if self.is_word else {}
        self.lemma = element.get("lemma") or element.get("root") or ""
        self.head = int(element.get("begin", "0")) if self.is_word else None
        """The token that heads it, if it has any words."""
        self.core = self
        """The word or multiword unit of that token."""
        self.has_aux_pass = False

    def child(self, rel: str) -> "_Part | None":
        return next((child for child in self.children if child.rel == rel), None)

    def first_conjunct(self) -> "_Part":
        part = self
        while part.cat == "conj" and (inner := part.child("cnj")):
            part = inner
        return part

    def within(self, other: "_Part") -> bool:
        part: _Part | None = self
        while part and part is not other:
            part = part.parent
        return part is other


def dependencies(top: Element) -> list[Token]:
    """A token for each word, without offsets. Word positions must run from 0 without a gap."""
    words = leaves(top)
    tokens = [
        Token(0, 0, leaf.get("word", ""), leaf.get("lemma") or leaf.get("root") or "") for leaf in words
    ]
    parts = _parts(top)
    for part in reversed(parts):
        _attach_children(part, tokens)
    tokens[parts[0].head or 0].rel = "root"
    _attach_punctuation(tokens)
    for token, leaf in zip(tokens, words, strict=True):
        tag = leaf_tag(leaf)
        token.xpos = "|".join([tag["pt"].upper(), *tag_parts(tag)])
        token.upos = universal_class(tag, leaf.get("rel", ""), token.rel)
        token.feats = universal_features(tag, token.upos, token.lemma)
    return tokens


def _parts(top: Element) -> list[_Part]:
    """Top down, with each shared node at its highest place; a relative word goes into its clause."""
    made: dict[Element | None, _Part] = {}
    shared: dict[str, list[_Part]] = {}
    for element in top.iter("node"):
        part = made[element] = _Part(element, made.get(element.getparent()))
        if part.parent:
            part.parent.children.append(part)
            if part.index:
                shared.setdefault(part.index, []).append(part)
    for places in shared.values():
        full = next((part for part in places if part.is_full), None)
        best = min(places, key=lambda part: (part.rel in ("rhd", "whd"), part.depth))
        if full and full.parent and best.parent and not best.within(full):
            here, there = full.parent.children, best.parent.children
            one, other = here.index(full), there.index(best)
            here[one], there[other] = best, full
            full.parent, best.parent, full.rel, best.rel = best.parent, full.parent, best.rel, full.rel
    parts = [made[top]]
    for part in parts:
        parts += part.children
    return parts


def _attach_children(part: _Part, tokens: list[Token]) -> None:
    present = sorted((child for child in part.children if child.head is not None), key=_position)
    if not present:
        return
    main, function = _main(part, present)
    part.head, part.core = main.head, part if part.cat == "mwu" else main.core
    part.has_aux_pass = function == "aux:pass" or (main.rel in ("vc", "cnj", "body") and main.has_aux_pass)
    if part.cat == "mwu":
        part.tag, part.lemma = main.tag, main.lemma
    head = part.child("hd")
    is_gapped = (
        part.cat in VERBAL and head is not None and head.head is None and main.rel not in ("vc", "predc")
    )
    for child in present:
        if child is main:
            continue
        token = tokens[_position(child)]
        token.head = _position(main)
        if child.rel == "crd":
            conjuncts = [other for other in present if other.rel == "cnj"] or [main]
            following = next(
                (other for other in conjuncts if _position(other) > _position(child)), conjuncts[-1]
            )
            token.head, token.rel = _position(following), "cc:preconj" if following is main else "cc"
        elif child.rel == "hd":
            token.rel = function or "dep"
        elif child.rel == "mwp":
            is_name = any(
                other.tag.get("spectype") == "deeleigen" or other.tag.get("ntype") == "eigen"
                for other in present
            )
            token.rel = "flat" if is_name else "fixed"
        else:
            token.rel = "orphan" if is_gapped else _relation(child, part)


def _position(part: _Part) -> int:
    return part.head or 0


def _main(part: _Part, present: list[_Part]) -> tuple[_Part, str]:
    """The child with the content word, and what the `hd` is to it if that is another."""
    by_rel = {child.rel: child for child in reversed(present)}
    head = by_rel.get("hd")
    if part.cat == "pp":
        for rel in ("obj1", "vc", "predc", "se", "pobj1"):
            if rel in by_rel:
                return by_rel[rel], "case"
    elif head and part.cat in VERBAL and head.lemma in _AUXILIARIES:
        if head.lemma in _COPULAS and "predc" in by_rel:
            return by_rel["predc"], "cop"
        complement = by_rel.get("vc")
        cats = ("inf", "ppart", "ti") if head.lemma in ("zijn", "hebben") else ("inf", "ppart")
        if complement and (first := complement.first_conjunct()).cat in cats:
            is_passive = (
                first.cat == "ppart" and not first.child("su") and head.lemma not in ("hebben", "have")
            )
            return complement, "aux:pass" if is_passive else "aux"
    ranked = (by_rel[rel] for rel in _PROMOTED if rel in by_rel)
    words = (child for child in present if child.tag.get("pt") != "let" and child.rel != "crd")
    return next(ranked, present[0] if part.cat == "mwu" else next(words, present[0])), ""


def _relation(child: _Part, parent: _Part) -> str:
    first = child.first_conjunct()
    pt, is_clause = child.core.tag.get("pt"), first.cat in _CLAUSES
    if child.rel == "--" and child.tag.get("pt") == "let":
        return "punct"
    if child.rel == "obj2" and first.cat == "pp":
        return "obl"
    if child.rel == "pc" and child.core.tag.get("pt") == "bw" and first.cat != "pp":
        return "advmod"
    if child.rel in _FIXED and (child.rel != "predm" or pt != "bw" or is_clause):
        return "advmod" if child.rel == "predm" and pt == "vnw" else _FIXED[child.rel]
    if child.rel == "su":
        return ("csubj" if is_clause else "nsubj") + ":pass" * parent.has_aux_pass
    if child.rel == "obj1":
        return "obj"
    if child.rel == "vc":
        return "acl" if parent.cat == "np" else "xcomp" if _is_controlled(first) else "ccomp"
    if child.rel == "pc":
        return (
            "obl:arg"
            if not is_clause and not first.child("vc")
            else "xcomp"
            if _is_controlled(first)
            else "ccomp"
        )
    if child.rel == "det":
        if child.core.tag.get("vwtype") == "bez" or (child.core.tag.get("naamval") == "gen" and pt == "n"):
            return "nmod:poss"
        return "nummod" if pt == "tw" else "nmod" if first.cat == "np" or pt == "n" else "det"
    return _modifier(child, parent)


def _modifier(child: _Part, parent: _Part) -> str:
    first = child.first_conjunct()
    pt = child.core.tag.get("pt")
    if parent.cat == "np":
        if first.cat in ("rel", "whrel"):
            return "acl:relcl"
        if first.cat in _CLAUSES:
            return "parataxis" if first.cat in ("smain", "sv1") else "acl"
        if first.cat != "pp" and (pt == "bw" or child.core.tag.get("pdtype") in ("grad", "adv-pron")):
            return "advmod"
        if first.cat in ("pp", "np") or pt in ("n", "spec", "vnw"):
            return "nmod"
        return "nummod" if child.core.tag.get("numtype") == "hoofd" else "amod"
    if first.cat in _CLAUSES:
        return "advcl"
    if parent.cat in ("detp", "pp") and first.cat in ("pp", "np"):
        return "nmod"
    if first.cat == "pp":
        preposition = first.child("hd")
        is_agent = (
            parent.cat == "ppart"
            and parent.rel in ("vc", "cnj")
            and not parent.child("su")
            and preposition
            and preposition.lemma in ("door", "by")
        )
        return "obl:agent" if is_agent else "obl"
    return "obl" if first.cat == "np" or pt in ("n", "spec", "tw", "ww", "vz") else "advmod"


def _is_controlled(complement: _Part) -> bool:
    part = complement
    while part.cat in ("ti", "oti", "ahi", "pp") and (inner := part.child("body") or part.child("vc")):
        part = inner.first_conjunct()
    understood = part.child("su") or part.child("obj1")
    return part.cat in ("inf", "ppart") and understood is not None and not understood.is_full


def _attach_punctuation(tokens: list[Token]) -> None:
    """An inner mark goes with the largest phrase that it opens, and a closing one with the phrase before."""
    first, last = list(range(len(tokens))), list(range(len(tokens)))
    words = [index for index, token in enumerate(tokens) if token.rel != "punct"]
    for edge, order in ((first, words), (last, words[::-1])):
        seen = set()
        for index in order:
            above = index
            while above != ROOT and above not in seen:
                seen.add(above)
                edge[above], above = index, tokens[above].head
    for before, after in pairwise(words):
        if after - before > 1:
            opened, closed = _largest(tokens, after, first), _largest(tokens, before, last)
            for mark in tokens[before + 1 : after]:
                closes = mark.form in ")]" or (closed is not None and tokens[closed].head > before)
                choices = (closed, opened) if closes else (opened, closed)
                mark.head = next((choice for choice in choices if choice is not None), mark.head)


def _largest(tokens: list[Token], index: int, edge: list[int]) -> int | None:
    """The head of the largest phrase with this word at its edge."""
    found, above = None, index
    while above != ROOT and edge[above] == index:
        found, above = above, tokens[above].head
    return found
