"""Phrase trees while they are being built, and their XML."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from annotator.syntax.alpino.tags import alpino_pos, dutch_root
from annotator.syntax.alpino.words import Word

Element = etree._Element
FINITE = ("smain", "ssub", "sv1")
VERBAL = (*FINITE, "inf", "ppart", "ppres")
HEADS = ("hd", "cmp", "rhd", "whd", "nucl", "cnj", "dp", "mwp")
ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""Characters that XML cannot hold, even as references."""


class Node:
    """A word, a phrase, or an index node that stands for `target`."""

    __slots__ = ("cat", "children", "rel", "source", "target", "word")

    def __init__(
        self, cat: str = "", children: Iterable["Node"] = (), word: Word | None = None, rel: str = ""
    ) -> None:
        self.cat, self.children, self.word, self.rel = cat, list(children), word, rel
        self.target: Node | None = None
        self.source = word
        """The word that heads it in the dependency tree."""

    def named(self, rel: str) -> "Node":
        self.rel = rel
        return self

    def copy(self, rel: str) -> "Node":
        """An index node."""
        node = Node(rel=rel)
        node.target, node.source = self.full, self.source
        return node

    @property
    def full(self) -> "Node":
        return self.target or self

    def child(self, *rels: str) -> "Node | None":
        return next((child for rel in rels for child in self.children if child.rel == rel), None)

    def walk(self) -> Iterator["Node"]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def positions(self) -> list[int]:
        return sorted(node.word.index for node in self.walk() if node.word)

    def conjuncts(self) -> list["Node"]:
        """The node itself, unless it is a coordination."""
        if self.cat != "conj":
            return [self]
        return [inner for child in self.children if child.rel == "cnj" for inner in child.conjuncts()]

    def head_word(self) -> Word | None:
        node = self.full
        while node.children:
            node = node.child(*HEADS) or node.children[0]
        return node.full.word


def as_text(text: str) -> str:
    """Without what XML cannot hold, and without double bars, at which GrETEL splits its results."""
    return re.sub(r"\|\|+", lambda bars: "¦" * len(bars[0]), ILLEGAL.sub("\ufffd", text))


def as_word(form: str) -> str:
    """Consumers count the words of a sentence by its spaces."""
    return re.sub(r"\s", "_", as_text(form)) or "_"


def to_xml(top: Node, lang: str, *, keeps_lemmas: bool) -> Element:
    spans: dict[Node, tuple[int, int]] = {}

    def span(node: Node) -> tuple[int, int]:
        node = node.full
        if node not in spans:
            if node.word:
                spans[node] = node.word.index, node.word.index + 1
            else:
                inner = [span(child) for child in node.children]
                spans[node] = min(begin for begin, _ in inner), max(end for _, end in inner)
        return spans[node]

    first_words: dict[Node, int] = {}
    for node in reversed(list(top.walk())):
        node.children.sort(key=lambda child: first_words.get(child, span(child)[0]))
        own = [first_words[child] for child in node.children if child in first_words]
        if own or node.word:
            first_words[node] = own[0] if own else span(node)[0]
    nodes = list(top.walk())
    shared = {node.target for node in nodes}
    numbers = {node: str(number) for number, node in enumerate(filter(shared.__contains__, nodes), 1)}
    elements: dict[Node, Element] = {}
    parents = {child: node for node in nodes for child in node.children}
    for number, node in enumerate(nodes):
        begin, end = span(node)
        attributes = {"id": str(number), "rel": node.rel, "begin": str(begin), "end": str(end)}
        if node.cat:
            attributes["cat"] = node.cat
        if node.full in numbers:
            attributes["index"] = numbers[node.full]
        if node.word:
            attributes |= _word_attributes(node.word, node.rel, lang, keeps_lemmas)
        if node is top:
            elements[node] = etree.Element("node", attributes)
        else:
            elements[node] = etree.SubElement(elements[parents[node]], "node", attributes)
    return elements[top]


def _word_attributes(word: Word, rel: str, lang: str, keeps_lemmas: bool) -> dict[str, str]:
    lemma = as_word(
        word.dutch_lemma if lang == "nl" and not keeps_lemmas else word.token.lemma or word.token.form
    )
    return {
        "word": as_word(word.token.form),
        "lemma": lemma,
        "root": dutch_root(lemma, word.pt) if lang == "nl" else lemma,
        "pos": alpino_pos(word.tag, word.lemma, rel),
        **word.tag,
    }


def is_full(node: Element) -> bool:
    """Not a bare index."""
    return node.get("word") is not None or node.find("node") is not None


def leaves(top: Element) -> list[Element]:
    """The words, in the order of the sentence."""
    words = (node for node in top.iter("node") if node.get("word") is not None)
    return sorted(words, key=lambda leaf: int(leaf.get("begin", "0")))
