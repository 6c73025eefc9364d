"""Labels on nodes, where queries find them and other tools edit them: `pb`, `pbframe` and `data`."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from annotator.core.items import Item
from annotator.core.schema import DUMMY, builtin_layers, has_chains
from annotator.core.sentences import Sentence, Tree
from annotator.syntax.alpino.nodes import Element, as_text, is_full

OURS = "annotator:"
LABEL = f"{OURS}layer:"
FRAME = "pbframe"
PREDICATE = "rel"
_MODIFIERS = (
    "ADV",
    "CAU",
    "DIR",
    "DIS",
    "EXT",
    "LOC",
    "MNR",
    "MOD",
    "NEG",
    "PNC",
    "PRD",
    "REC",
    "STR",
    "TMP",
)
PB_ROLES = frozenset([*(f"Arg{number}" for number in range(6)), *(f"ArgM-{name}" for name in _MODIFIERS)])
Words = frozenset[int]


class Spot(NamedTuple):
    """What a label on a node is about, whatever the node's id."""

    layer: str
    words: Words
    predicate: Words | None = None


class Mark(NamedTuple):
    spot: Spot
    label: str
    words: Words
    """Those of the spot, with a predicate's particle."""
    node: Element


def pb_layer() -> str:
    return next(name for name, layer in builtin_layers().items() if layer.shape == "predicate")


def add_data(node: Element, name: str, text: str) -> None:
    data = etree.Element("data", name=name)
    data.text = text
    last = next(node.iterchildren("data", reversed=True), None)
    if last is None:
        node.insert(0, data)
    else:
        last.addnext(data)


class Marks:
    """The labels of one tree. Writing asks the rules of reading where a label may go."""

    def __init__(self, top: Element, sentence: Sentence) -> None:
        self.top, self.sentence = top, sentence
        self.nodes = list(top.iter("node"))
        self._full = {node.get("index"): node for node in self.nodes if node.get("index") and is_full(node)}
        self.leaves = {int(node.get("begin", "0")): node for node in self.nodes if node.get("word")}
        self._punctuation = {
            index
            for index, leaf in self.leaves.items()
            if leaf.get("pt", leaf.get("pos")) in ("let", "punct")
        }
        self._taken: set[Spot] = set()

    def _bare(self, words: Words) -> Words:
        """Punctuation hangs from the top, so it does not decide whether a span is a node."""
        return words - self._punctuation or words

    def _resolved(self, node: Element) -> Element:
        return self._full.get(node.get("index"), node)

    @cached_property
    def _words(self) -> dict[Element, Words]:
        own: dict[Element, Words] = {leaf: frozenset([index]) for index, leaf in self.leaves.items()}
        for node in reversed(self.nodes):
            own.setdefault(node, frozenset().union(*(own[child] for child in node.iterchildren("node"))))
        return {node: self._bare(own[self._resolved(node)]) for node in self.nodes}

    @cached_property
    def _nodes_of(self) -> dict[Words, list[Element]]:
        found: dict[Words, list[Element]] = {}
        for node in self.nodes[1:]:
            found.setdefault(self._words[node], []).append(node)
        return found

    def _predicate_of(self, node: Element) -> tuple[Element | None, int]:
        """The predicate among a node's sisters, or else down their verb cluster, and how far down."""
        parent = node.getparent()
        level = [] if parent is None else [each for each in parent.iterchildren("node") if each is not node]
        for distance in range(len(self.nodes)):
            found = [
                each for each in level if self._is_predicate(self._resolved(each)) or self._is_predicate(each)
            ]
            if found or not level:
                return min(found, key=lambda each: each.get("rel") != "hd", default=None), distance
            below = (each for each in level if each.get("rel") in ("vc", "body", "cnj", "predc"))
            level = [child for each in below for child in each.iterchildren("node")]
        return None, 0

    def _is_predicate(self, node: Element) -> bool:
        return node.get("pb") == PREDICATE and not self._is_particle(node)

    def _is_particle(self, node: Element) -> bool:
        """A `rel` that only continues its verb's."""
        if node.get("rel") != "svp" or _frame(node):
            return False
        return any(each.get("rel") == "hd" and each.get("pb") == PREDICATE for each in _sisters(node))

    def read(self) -> Iterator[Mark]:
        """Predicates come before their arguments."""
        roles = pb_layer()
        for node in filter(self._is_predicate, self.nodes):
            parts = [
                sister
                for sister in _sisters(node)
                if node.get("rel") == "hd"
                and sister.get("rel") == "svp"
                and (self._is_particle(sister) if sister.get("pb") else self._resolved(sister).get("word"))
            ]
            words = self._words[node].union(*(self._words[part] for part in parts))
            yield Mark(Spot(roles, self._words[node]), _frame(node) or DUMMY, words, node)
        for node in self.nodes:
            if (
                node.get("pb", PREDICATE) not in (PREDICATE, "SYNT", "")
                and (verb := self._predicate_of(node)[0]) is not None
            ):
                spot = Spot(roles, self._words[node], self._words[verb])
                yield Mark(spot, builtin_layers()[roles].canonical(node.get("pb", "")), spot.words, node)
        for data in self.top.iter("data"):
            name, holder = data.get("name", ""), data.getparent()
            if name.startswith(LABEL) and holder in self._words and (label := (data.text or "").strip()):
                spot = Spot(name.removeprefix(LABEL), self._words[holder])
                yield Mark(spot, label, spot.words, holder)

    def clear(self, marks: list[Mark]) -> list[Element]:
        """Take off all that was read, and give the nodes whose role has no predicate."""
        read = {mark.node for mark in marks if mark.spot.layer == pb_layer()}
        for node in [node for node in self.nodes if node in read or node.get("pb") == PREDICATE]:
            for name in ("pb", FRAME):
                node.attrib.pop(name, "")
            for data in node.findall(f"data[@name='{FRAME}']"):
                node.remove(data)
        for data in list(self.top.iter("data")):
            if data.get("name", "").startswith(OURS):
                data.getparent().remove(data)  # type: ignore[union-attr]
        return [node for node in self.nodes if node.get("pb", "SYNT") not in ("SYNT", "")]

    def spot(self, layer: str, item: Item, parent: Item | None) -> Spot | None:
        """Where an item's label would stand; None for one that no node can show."""
        start, end = self.sentence.span
        words = frozenset(self.sentence.indices(item.fragments))
        if not words or item.start < start or item.end > end:
            return None
        if layer != pb_layer():
            return None if item.parent and not has_chains(layer) else Spot(layer, self._bare(words))
        if not item.parent:
            verbs = [index for index in sorted(words) if self.sentence.tokens[index].upos in ("VERB", "AUX")]
            return Spot(layer, frozenset([Tree(self.sentence.tokens).head_of(verbs or sorted(words))]))
        above = self.spot(layer, parent, None) if parent and not parent.parent else None
        return Spot(layer, self._bare(words), above.words) if above else None

    def node(self, spot: Spot) -> Element:
        """The lowest that has these words of its own."""
        return [node for node in self._nodes_of[spot.words] if is_full(node)][-1]

    def show(self, spot: Spot, label: str, *, is_sonar: bool) -> bool:
        """Put a label on its node if it would be read back. Show all predicates before any argument."""
        nodes = self._nodes_of.get(spot.words, [])
        if spot in self._taken or not nodes or not label or label != as_text(label).strip():
            return False
        if spot.layer != pb_layer():
            add_data(self.node(spot), LABEL + spot.layer, label)
        elif spot.predicate is None:
            leaf = self.leaves[min(spot.words)]
            leaf.set("pb", PREDICATE)
            if is_sonar:
                leaf.set(FRAME, label)
            else:
                add_data(leaf, FRAME, label)
        else:
            free = [(node, *self._predicate_of(node)) for node in nodes if not node.get("pb")]
            fit = [
                (far, node)
                for node, verb, far in free
                if verb is not None and self._words[verb] == spot.predicate
            ]
            if label not in PB_ROLES or not fit:
                return False
            min(fit, key=lambda pair: pair[0])[1].set("pb", label)
        self._taken.add(spot)
        return True


def _sisters(node: Element) -> list[Element]:
    return [*node.itersiblings("node", preceding=True), *node.itersiblings("node")]


def _frame(node: Element) -> str:
    return (node.get(FRAME) or node.findtext(f"data[@name='{FRAME}']") or "").strip()
