"""Rhetorical trees: any items read as a valid tree, and every correction leaves one."""

import re
from itertools import pairwise

from discourse_samples import bracketed, unmark
from hypothesis import given
from hypothesis import strategies as st

from annotator.core import tree_edits as edits
from annotator.core.discourse import NUCLEUS, SINGLE, Node, Step, is_multinuclear, paths, tree_over
from annotator.core.items import Item, Status, new_id
from annotator.core.sentences import Sentence, Token

WORDS = [(2 * at, 2 * at + 1) for at in range(10)]
GAPS = [(one[1], other[0]) for one, other in pairwise(WORDS)]
LABELS = st.sampled_from([NUCLEUS, "S-cause", "S-contrast", "N-joint", "N-contrast", "odd"])


def item(first: int, last: int, label: str, status: Status = "accepted") -> Item:
    return Item(id=new_id(), fragments=((2 * first, 2 * last + 1),), label=label, status=status)


def shown(node: Node) -> str:
    inside = " ".join(map(shown, node.children)) or f"{node.start // 2}-{node.end // 2}"
    return f"{node.label}({inside})"


def check(tree: Node) -> None:
    assert (tree.span, tree.label) == ((0, 19), SINGLE)
    for node in tree.walk():
        if labels := [child.label for child in node.children]:
            assert (node.children[0].start, node.children[-1].end) == node.span
            assert all(one.end + 1 == other.start for one, other in pairwise(node.children))
            is_list = len(labels) > 1 and len(set(labels)) == 1 and is_multinuclear(labels[0])
            assert is_list or (
                NUCLEUS in labels and sorted(each.role for each in node.children) == ["N", "S"]
            )
    again = [Item(id=new_id(), fragments=(node.span,), label=node.label) for node in tree.stored()]
    assert shown(tree_over(WORDS, again)) == shown(tree)


ITEMS = st.lists(
    st.builds(
        lambda first, size, label, status: item(first, first + size, label, status),
        st.integers(-1, 10),
        st.integers(0, 9),
        LABELS | st.just(SINGLE),
        st.sampled_from(["accepted", "suggested", "rejected"]),
    ),
    max_size=9,
)


@given(ITEMS, st.data())
def test_any_items_and_any_corrections_give_a_valid_tree(items: list[Item], data: st.DataObject) -> None:
    check(tree := tree_over(WORDS, items))
    for _ in range(3):
        span = data.draw(st.sampled_from([node.span for node in tree.walk()]))
        gap, label, way = data.draw(st.tuples(st.sampled_from(GAPS), LABELS, st.sampled_from([-1, 1])))
        options = [
            edits.relabel(tree, span, label),
            edits.swap(tree, span),
            edits.split(tree, gap, label, of_first=way < 0),
            edits.join(tree, span, way),
            edits.enclose(tree, (gap[1], 17) if gap[1] < 17 else (18, 19), gap, GAPS[8], label),
            edits.dissolve(tree, span),
            edits.reattach(tree, span, way),
            edits.move_boundary(tree, (span[1], span[1] + 1), gap) if span[1] < 19 else tree,
            *(edits.attach(tree, span, host) for host in edits.hosts(tree, span)),
        ]
        for option in options:
            check(option)
        tree = options[data.draw(st.integers(0, len(options) - 1))]


def test_a_decision_goes_before_a_suggestion_that_crosses_it() -> None:
    tree = tree_over(WORDS, [item(0, 6, "S-cause", "suggested"), item(5, 9, "S-contrast")])
    assert shown(tree) == "single(nucleus(0-4) S-contrast(5-9))"


def test_paths_give_a_nucleus_the_relation_of_its_satellite() -> None:
    tree = tree_over(WORDS, [item(0, 3, "S-background"), item(0, 1, "S-attribution")])
    assert [[step[:2] for step in path] for path in paths(tree)] == [
        [("S", "background"), ("S", "attribution")],
        [("S", "background"), ("N", "attribution")],
        [("N", "background")],
    ]
    assert list(paths(tree_over(WORDS, []))) == [(Step("N", "other", (0, 19)),)]


def test_corrections_do_what_they_say() -> None:
    tree = edits.split(edits.split(tree_over(WORDS, []), GAPS[2], "N-joint"), GAPS[6], "S-cause")
    assert shown(tree) == "single(N-joint(0-2) N-joint(nucleus(3-6) S-cause(7-9)))"
    last = (14, 19)
    assert shown(edits.swap(tree, last)) == "single(N-joint(0-2) N-joint(S-cause(3-6) nucleus(7-9)))"
    raised = edits.reattach(tree, last, 1)
    assert shown(raised) == "single(nucleus(N-joint(0-2) N-joint(3-6)) S-cause(7-9))"
    assert shown(edits.reattach(raised, last, -1)) == shown(tree)
    assert shown(edits.relabel(tree, last, "N-contrast")).endswith("(N-contrast(3-6) N-contrast(7-9)))")
    assert shown(edits.relabel(raised, last, "N-joint")) == "single(N-joint(0-2) N-joint(3-6) N-joint(7-9))"
    assert shown(edits.dissolve(tree, last)) == "single(N-joint(0-2) N-joint(3-9))"
    carved = edits.enclose(tree_over(WORDS, []), (4, 9), GAPS[1], GAPS[4], "S-elaboration")
    assert shown(carved) == "single(N-same-unit(nucleus(0-1) S-elaboration(2-4)) N-same-unit(5-9))"


def test_words_that_are_put_in_between_segments_leave_the_tree_as_it_is():
    text, items = unmark(
        "Sadly [nucleus [S-cause as it rained] [nucleus we left ,]] only [S-contrast but late] ."
    )
    words = [Token(*word.span(), word[0]) for word in re.finditer(r"\S+", text)]
    nodes = [
        Item(id=str(each), fragments=((each["start"], each["end"]),), label=each["label"]) for each in items
    ]
    assert bracketed(text, Sentence(words), nodes) == (
        "[nucleus [S-cause Sadly as it rained] [nucleus we left ,]] [S-contrast only but late .]"
    )
    assert bracketed(text, Sentence(words), nodes[-1:]).startswith("[N-joint [nucleus Sadly as")
