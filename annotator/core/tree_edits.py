"""Corrections to a rhetorical tree. Each leaves a valid tree, and names nodes by their spans."""

from collections.abc import Callable, Sequence

from annotator.core.discourse import (
    ELABORATION,
    JOINT,
    NUCLEUS,
    SINGLE,
    Node,
    group,
    is_multinuclear,
    relation_of,
    tree_over,
)
from annotator.core.items import Item
from annotator.core.spans import Span

_SAME_UNIT = "N-same-unit"
_BOTH_WAYS = ("comparison", "contrast", "temporal", "other")
"""The relations that can hold between nuclei as well as from a satellite."""


def lineage(tree: Node, span: Span) -> list[Node]:
    """From the root down to the smallest node that holds the span."""
    found = [tree]
    while inner := [each for each in found[-1].children if each.start <= span[0] and span[1] <= each.end]:
        found += inner
    return found


def _replaced(tree: Node, span: Span, change: Callable[[Node], Sequence[Node]]) -> Node:
    """With any number of nodes in the place of one. Its ancestors shrink or grow to fit."""
    *above, node = lineage(tree, span)
    nodes = change(node)
    for parent in reversed(above):
        at = parent.children.index(node)
        node, nodes = (
            parent,
            [group(parent.label, [*parent.children[:at], *nodes, *parent.children[at + 1 :]])],
        )
    return nodes[0]


def _as_satellite(label: str) -> str:
    relation = relation_of(label)
    if is_multinuclear(label):
        return f"S-{relation}" if relation in _BOTH_WAYS else ELABORATION
    return label if relation else ELABORATION


def _paired(label: str, node: Node, other: Node) -> list[Node]:
    """Two nodes in order, of which the first named has the label."""
    opposite = (
        _as_satellite(other.label) if label == NUCLEUS else label if is_multinuclear(label) else NUCLEUS
    )
    return sorted([node._replace(label=label), other._replace(label=opposite)], key=lambda each: each.start)


def relabel(tree: Node, span: Span, label: str) -> Node:
    """Its sisters follow: they become its nucleus, its satellite, or one list with it."""
    *above, node = lineage(tree, span)
    if label == SINGLE:
        return Node(*tree.span, SINGLE)
    if not above or label == node.label:
        return tree
    parent = above[-1]
    sisters, at = list(parent.children), parent.children.index(node)
    if is_multinuclear(label):
        lists = (
            each.children if each.children and each.children[0].label == label else [each] for each in sisters
        )
        sisters = [member._replace(label=label) for members in lists for member in members]
    elif len(sisters) == 2:
        other = sisters[1 - at]
        sisters = _paired(label, node, other._replace(label=node.label) if other.label == NUCLEUS else other)
    elif at in (0, len(sisters) - 1):
        sisters = _paired(label, node, group(node.label, sisters[:at] + sisters[at + 1 :]))
    else:
        sisters[at - 1 : at + 1] = [group(node.label, _paired(label, node, sisters[at - 1]))]
    return _replaced(tree, parent.span, lambda _: [group(parent.label, sisters)])


def swap(tree: Node, span: Span) -> Node:
    """A satellite becomes the nucleus, and a nucleus a satellite."""
    *above, node = lineage(tree, span)
    if not above:
        return tree
    named = next(each.label for each in above[-1].children if each.label != NUCLEUS)
    return relabel(tree, span, NUCLEUS if node.role == "S" else _as_satellite(named))


def split(tree: Node, gap: Span, label: str = ELABORATION, *, of_first: bool = False) -> Node:
    """Cut a segment at the gap between two words. The second part has the label, unless `of_first`."""
    segment = lineage(tree, (gap[0] - 1, gap[1] + 1))[-1]
    if segment.children or not segment.start < gap[0] <= gap[1] < segment.end:
        return tree
    first, second = Node(segment.start, gap[0], NUCLEUS), Node(gap[1], segment.end, NUCLEUS)
    return _hang(tree, segment, _paired(label, *((first, second) if of_first else (second, first))))


def _hang(tree: Node, place: Node, pair: Sequence[Node]) -> Node:
    """A pair of nuclei joins the list that it stands in, if that has the same relation."""
    joins = is_multinuclear(place.label) and pair[0].label == place.label
    return _replaced(tree, place.span, lambda _: pair if joins else [group(place.label, pair)])


def enclose(tree: Node, span: Span, before: Span | None, after: Span | None, label: str) -> Node:
    """Make a node of any words. The gaps are those on either side of them; None at a sentence's edge.

    Within one segment, words in the middle leave two parts of the same unit, unless they are one of a list.
    """
    holder = lineage(tree, span)[-1]
    before, after = None if holder.start == span[0] else before, None if holder.end == span[1] else after
    if not holder.children and before and after:
        return split(split(tree, after, label if is_multinuclear(label) else _SAME_UNIT), before, label)
    if not holder.children and (gap := before or after):
        return split(tree, gap, label, of_first=not before)
    for gap in filter(None, (before, after)):
        tree = split(tree, gap, JOINT)
    # As a decision, it goes before the nodes that it crosses.
    items = [
        Item(id="", fragments=(each.span,), label=each.label, status="suggested") for each in tree.stored()
    ]
    items.append(Item(id="", fragments=(span,), label=label))
    return relabel(tree_over([each.span for each in tree.segments()], items), span, label)


def join(tree: Node, span: Span, direction: int) -> Node:
    """Join a segment and its neighbour, in the place of the nucleus. A larger node becomes one segment."""
    node, segments = lineage(tree, span)[-1], tree.segments()
    if node.children:
        return _replaced(tree, span, lambda _: [Node(*node.span, node.label)])
    if not 0 <= (at := segments.index(node) + direction) < len(segments):
        return tree
    other = segments[at]
    start, end = min(node.start, other.start), max(node.end, other.end)
    if (node.role, other.role) == ("N", "S"):
        node, other = other, node
    return _replaced(_without(tree, node), other.span, lambda kept: [Node(start, end, kept.label)])


def dissolve(tree: Node, span: Span) -> Node:
    """As `join`, towards a segment's sister: the one before it, if there is one."""
    *above, node = lineage(tree, span)
    return join(tree, span, 1 if above and above[-1].start == node.start else -1)


def _without(tree: Node, node: Node) -> Node:
    return _replaced(tree, node.span, lambda _: [])


def move_boundary(tree: Node, old: Span, new: Span) -> Node:
    """From one gap between words to another, unless a segment would be left empty."""

    def moved(node: Node) -> Node:
        start, end = (
            new[1] if node.start == old[1] else node.start,
            new[0] if node.end == old[0] else node.end,
        )
        return node._replace(start=start, end=end, children=tuple(map(moved, node.children)))

    changed = moved(tree)
    return changed if all(node.start < node.end for node in changed.walk()) else tree


def hosts(tree: Node, span: Span) -> list[Span]:
    """What a node can be attached to: to its left, growing, and then to its right, shrinking."""
    *above, node = lineage(tree, span)
    if not above:
        return []
    rest = list(_without(tree, node).walk())
    end = max((each.end for each in rest if each.end <= node.start), default=None)
    start = min((each.start for each in rest if each.start >= node.end), default=None)
    return [each.span for each in rest[::-1] if each.end == end] + [
        each.span for each in rest if each.start == start
    ]


def attach(tree: Node, span: Span, host: Span) -> Node:
    """Move a node to one of its `hosts`. It keeps its label; a nucleus takes its satellite's along."""
    if host not in hosts(tree, span):
        return tree
    *above, node = lineage(tree, span)
    rest = _without(tree, node)
    place = lineage(rest, host)[-1]
    if is_multinuclear(node.label) and place.children and place.children[0].label == node.label:
        members = sorted([node, *place.children], key=lambda each: each.start)
        return _replaced(rest, host, lambda _: [group(place.label, members)])
    named = next(each.label for each in above[-1].children if each.label != NUCLEUS)
    return _hang(rest, place, _paired(node.label, node, place._replace(label=named)))


def reattach(tree: Node, span: Span, direction: int) -> Node:
    """To the next or previous of its hosts that makes a difference, going round."""
    options = list(dict.fromkeys(bare(attach(tree, span, host)) for host in hosts(tree, span)))
    here = options.index(bare(tree)) if bare(tree) in options else -1
    return options[(here + direction) % len(options)] if options else tree


def bare(node: Node) -> Node:
    """Without its items, to compare by."""
    return Node(*node.span, node.label, tuple(map(bare, node.children)))
