"""The 15 features of the SoNaR labeller (De Clercq, Hoste and Monachesi 2012), for TiMBL.

Each predicate is paired with each of its sisters in the Alpino tree.
"""

import re
from collections.abc import Iterator, Sequence

from annotator.core.documents import Example
from annotator.core.sentences import ROOT, Tree
from annotator.core.vectors import Vector
from annotator.layers.roles.marks import read_marks, role_head
from annotator.syntax.alpino import Element, phrase_tree
from annotator.syntax.alpino.nodes import is_full, leaves

NAMES = (
    "predicate_lemma",
    "predicate_tag",
    "voice",
    "category",
    "relation",
    "position",
    "head_lemma",
    "head_tag",
    "first_lemma",
    "first_tag",
    "last_lemma",
    "last_tag",
    "category_pattern",
    "relation_pattern",
    "relation_category",
)
NO_ROLE = "NONE"
_ABSENT = "#"
_HEADS = ("hd", "cmp", "rhd", "whd", "crd")
_PASSIVE_AUXILIARIES = ("worden", "zijn", "be", "get")
_RELATIVE_FEATURES = ("PronType=Rel", "PronType=Int")
_RELATIVE_TAGS = ("W", "VNW|betr", "VNW|vb")


def sister_vectors(example: Example, lang: str) -> Iterator[Vector]:
    marks = read_marks([example])
    if not marks:
        return
    sentence, tree = example.sentence, Tree(example.sentence.tokens)
    phrases = _Phrases(phrase_tree(sentence, lang))
    for mark in marks:
        arguments = [
            (item.label, words, role_head(tree, words, mark.word))
            for item in mark.arguments
            if (words := sentence.indices(item.fragments))
        ]
        for words, values in phrases.candidates(mark.word):
            head = role_head(tree, words, mark.word)
            # A relative pronoun stands in the clause for an argument that lies outside it.
            noun = antecedent(tree, words, mark.word)
            labels = (
                label.removeprefix("R-")
                for label, own, own_head in arguments
                if (own_head in words and head in own) or noun in own
            )
            label = next(labels, NO_ROLE)
            yield Vector(values, label, sentence, sentence.fragments(words), mark.item.fragments)


def antecedent(tree: Tree, words: Sequence[int], verb: int) -> int | None:
    """The word that `words` refer to, if they are the pronoun of a relative clause that holds the verb."""
    tokens = tree.tokens
    clause = next((word for word in (verb, *tree.ancestors(verb)) if tokens[word].rel == "acl:relcl"), None)
    if clause is None or tokens[clause].head == ROOT or len(words) > 2:
        return None
    opening = next((word for word in tree.subtree(clause) if tokens[word].upos != "PUNCT"), None)
    pronoun = tokens[words[-1]]
    is_relative = (
        any(feature in pronoun.feats for feature in _RELATIVE_FEATURES)
        or pronoun.xpos.startswith(_RELATIVE_TAGS)
        or pronoun.form.lower().startswith("waar")
    )
    return tokens[clause].head if is_relative and words[0] == opening else None


class _Phrases:
    def __init__(self, top: Element) -> None:
        self._full = {
            node.get("index"): node for node in top.iter("node") if node.get("index") and is_full(node)
        }
        self._leaves = {_position(leaf): leaf for leaf in leaves(top)}

    def _resolved(self, node: Element) -> Element:
        return self._full.get(node.get("index"), node)

    def candidates(self, verb: int) -> Iterator[tuple[list[int], list[str]]]:
        """The words and the features of each of a verb's sisters, from left to right."""
        leaf = node = self._leaves[verb]
        while node.get("rel") == "mwp" and (unit := node.getparent()) is not None:
            node = unit
        mother = node.getparent()
        family = [
            (leaves(self._resolved(each)), each)
            for each in (() if mother is None else mother.iterchildren("node"))
            if each is node or each.get("pt", each.get("pos")) not in ("let", "punct")
        ]
        family.sort(key=lambda member: _position(member[0][0]))
        resolved = [self._resolved(each) for _, each in family]
        patterns = [
            "*".join(each.get("cat") or each.get("pos") or each.get("pt", _ABSENT) for each in resolved),
            "*".join(each.get("rel", _ABSENT) for _, each in family),
        ]
        predicate = [_lemma(leaf), _tag(leaf).lower(), "passive" if self._is_passive(node) else "active"]
        for (words, sister), full in zip(family, resolved, strict=True):
            if sister is node:
                continue
            head, rel, category = self._head(full), sister.get("rel", _ABSENT), full.get("cat", "")
            ends = [value for word in (words[0], words[-1]) for value in (_lemma(word), _tag(word))]
            values = [
                *predicate,
                category or _ABSENT,
                rel,
                "before" if _position(words[0]) < verb else "after",
                _lemma(head),
                _tag(head).lower(),
                *(ends if words[1:] else [_ABSENT] * len(ends)),
                *patterns,
                f"{rel}*{category}",
            ]
            yield [_position(word) for word in words], values

    def _head(self, node: Element) -> Element:
        seen = set()
        while (children := node.findall("node")) and node not in seen:
            seen.add(node)
            heads = (child for rel in _HEADS for child in children if child.get("rel") == rel)
            node = self._resolved(next(heads, children[0]))
        return node

    def _is_passive(self, verb: Element) -> bool:
        """A participle below a passive auxiliary whose subject is the participle's object."""
        if not verb.xpath("parent::node[@cat='ppart']"):
            return False
        clause = next((each for each in verb.iterancestors("node") if each.get("rel") != "cnj"), None)
        if clause is None or clause.get("rel") != "vc":
            return False
        auxiliary, subject = (clause.find(f"../node[@rel='{rel}']") for rel in ("hd", "su"))
        objects = {each.get("index") for each in verb.iterfind("../node[@index]") if each.get("rel") != "su"}
        return (
            auxiliary is not None
            and _lemma(self._resolved(auxiliary)) in _PASSIVE_AUXILIARIES
            and subject is not None
            and subject.get("index") in objects
        )


def _position(leaf: Element) -> int:
    return int(leaf.get("begin", "0"))


def _lemma(leaf: Element) -> str:
    return leaf.get("lemma") or leaf.get("root") or leaf.get("word", _ABSENT)


def _tag(leaf: Element) -> str:
    """The word class and the first subclass: `N(soort)`."""
    return re.sub(r",.*\)", ")", leaf.get("postag") or leaf.get("pos", _ABSENT))
