"""A sentence's rhetorical tree, and the nested spans that it is stored as.

Every node but the root is an item whose label gives its role and relation: `S-cause`, `N-joint`, or `nucleus`
beside a satellite. A sentence of one segment has one item, labelled `single`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from annotator.core.carrying import UNREAD
from annotator.core.items import Item
from annotator.core.sentences import Sentence
from annotator.core.spans import Span

Role = Literal["N", "S"]
NUCLEUS, SINGLE = "nucleus", "single"
RELATIONS = (
    *("attribution", "background", "cause", "comparison", "condition", "contrast", "elaboration"),
    *("enablement", "evaluation", "explanation", "joint", "manner-means", "same-unit", "temporal", "other"),
)
JOINT, ELABORATION = "N-joint", "S-elaboration"
DEEPEST = 100
"""Spans that nest deeper are left out, so that a tree can be walked by recursion."""


def is_satellite(label: str) -> bool:
    """So is any label that the scheme lacks."""
    return label not in (NUCLEUS, SINGLE) and not is_multinuclear(label)


def is_multinuclear(label: str) -> bool:
    return label.startswith("N-")


def relation_of(label: str) -> str:
    """Empty for a label that names none."""
    return "" if label in (NUCLEUS, SINGLE) else label[2:] if label[:2] in ("N-", "S-") else label


class Node(NamedTuple):
    """It has no children, a nucleus and a satellite, or several nuclei of one relation. They fill it."""

    start: int
    end: int
    label: str
    children: tuple["Node", ...] = ()
    item: Item | None = None
    """What it was read from; None for a root with children, and for what had to be supplied."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def role(self) -> Role:
        return "S" if is_satellite(self.label) else "N"

    @property
    def relation(self) -> str:
        """That which holds between its children; empty for a segment."""
        return next(filter(None, (relation_of(child.label) for child in self.children)), "")

    def walk(self) -> Iterator["Node"]:
        """In reading order, each node before its children."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def segments(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]

    def stored(self) -> list["Node"]:
        """The nodes that are items."""
        return list(self.walk())[bool(self.children) :]


class Step(NamedTuple):
    """A node's place in its parent. A nucleus has the relation of its satellite."""

    role: Role
    relation: str
    span: Span


def paths(tree: Node) -> Iterator[tuple[Step, ...]]:
    """For each segment, the steps down to it from a child of the root. A lone one is an `other` nucleus."""
    if not tree.children:
        yield (Step("N", "other", tree.span),)
    relation = tree.relation
    for child in tree.children:
        step = (Step(child.role, relation, child.span),)
        yield from (step + rest for rest in paths(child)) if child.children else (step,)


def group(label: str, children: Sequence[Node], item: Item | None = None) -> Node:
    """A valid node over any run of nodes. Satellites go to the nucleus before them, or else to the first."""
    if len(children) == 1:
        return children[0]._replace(label=label, item=item or children[0].item)
    nuclei = [at for at, child in enumerate(children) if child.role == "N"]
    if not nuclei:
        return group(label, [children[0]._replace(label=NUCLEUS), *children[1:]], item)
    if len(nuclei) > 1:
        shared = next((each.label for each in children if is_multinuclear(each.label)), JOINT)
        cuts = [0, *nuclei[1:], len(children)]
        parts = [group(shared, children[first:last]) for first, last in pairwise(cuts)]
    elif len(children) == 2:
        parts = [child if child.role == "S" else child._replace(label=NUCLEUS) for child in children]
    elif len(children) > DEEPEST:
        return group(label, [child._replace(label=JOINT) for child in children], item)
    elif nuclei[0]:
        parts = [children[0], group(NUCLEUS, children[1:])]
    else:
        parts = [group(NUCLEUS, children[:-1]), children[-1]]
    return Node(parts[0].start, parts[-1].end, label, tuple(parts), item)


def tree_of(sentence: Sentence, items: Iterable[Item]) -> Node:
    return tree_over([(token.start, token.end) for token in sentence.tokens], items, UNREAD)


def tree_over(words: Sequence[Span], items: Iterable[Item], stray: int = 0) -> Node:
    """A valid tree over a sentence's words, whatever the items are.

    Items grow to whole words and are cut to the sentence. Of two that cross, a decision goes before a
    suggestion, and then the longer before the shorter. Words that no item holds become nuclei,
    but a run of fewer than `stray` joins the next node if a nucleus is given beside it.
    """
    starts, ends = [start for start, _ in words], [end for _, end in words]
    found = [
        (bisect_right(ends, item.start), bisect_left(starts, item.end), item)
        for item in items
        if item.status != "rejected" and item.start < ends[-1] and starts[0] < item.end
    ]
    found.sort(key=lambda each: (each[2].status != "accepted", each[0] - each[1], each[0]))
    kept: dict[Span, Item] = {}
    is_whole = False
    for first, last, item in found:
        if (first, last) == (0, len(words)):
            # A person who left the sentence whole has overruled the suggestions within it.
            is_whole |= item.status == "accepted" and item.label == SINGLE
        elif is_whole and item.status == "suggested":
            continue
        if first < last and not any(a < first < b < last or first < a < last < b for a, b in kept):
            kept.setdefault((first, last), item)
    whole = kept.pop((0, len(words)), None)
    waiting = sorted(kept, key=lambda span: (-span[0], span[1]))

    strays: set[Span] = set()

    def loose(first: int, last: int) -> Node:
        node = Node(starts[first], ends[last - 1], NUCLEUS)
        strays.update([node.span] if last - first < stray else ())
        return node

    def build(first: int, last: int, item: Item | None, depth: int) -> Node:
        label, children, at = item.label if item else NUCLEUS, list[Node](), first
        while waiting and waiting[-1][0] < last:
            inner = waiting.pop()
            if depth < DEEPEST:
                if at < inner[0]:
                    children.append(loose(at, inner[0]))
                children.append(build(*inner, kept[inner], depth + 1))
                at = inner[1]
        if at < last:
            children.append(loose(at, last))
        return group(label, _without_strays(children, strays), item)

    tree = build(0, len(words), None, 0)
    return tree._replace(label=SINGLE, item=None if tree.children else whole)


def _without_strays(children: list[Node], strays: set[Span]) -> list[Node]:
    """Where a nucleus is given, a few words that no item holds were put in later, and make no new node."""
    held = [child for child in children if child.item or child.span not in strays]
    if len(held) == len(children) or not any(child.item and child.role == "N" for child in held):
        return children
    follows = {one.end: other.start for one, other in pairwise(children)}
    starts = [children[0].start, *(follows[child.end] for child in held[:-1])]
    ends = [*(child.end for child in held[:-1]), children[-1].end]
    return list(map(_stretched, held, starts, ends))


def _stretched(node: Node, start: int, end: int) -> Node:
    children = list(node.children)
    if children and start != node.start:
        children[0] = _stretched(children[0], start, children[0].end)
    if children and end != node.end:
        children[-1] = _stretched(children[-1], children[-1].start, end)
    return node._replace(start=start, end=end, children=tuple(children))


def segments_among(items: Sequence[Item]) -> list[Item]:
    """Of items in reading order, where what a node holds comes right after it, those that hold no other."""
    return [
        item
        for item, following in pairwise([*items, None])
        if item and not (following and following.end <= item.end)
    ]
