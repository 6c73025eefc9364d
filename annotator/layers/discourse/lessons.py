"""People's trees as answers to the three questions that a model is asked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.core.discourse import Node, tree_of
from annotator.core.documents import Example
from annotator.layers.discourse.features import Cuts, Segments
from annotator.layers.discourse.reading import Reading
from annotator.learning.codes import Codes


class Lessons(NamedTuple):
    opens: NDArray[np.bool_]
    """For each word, whether it opens a segment."""
    cuts: Cuts
    """All the ways to part each node, in runs of `lengths`."""
    lengths: Codes
    right: NDArray[np.bool_]
    """A list of nuclei may be parted between any two."""
    parts: list[tuple[Node, Node]]
    """For each right cut, the children that meet there."""

    @property
    def pairs(self) -> list[str]:
        return [pair_name(left.label, right.label) for left, right in self.parts]

    @property
    def right_cuts(self) -> Cuts:
        return Cuts(*(column[self.right] for column in self.cuts))


def pair_name(left: str, right: str) -> str:
    """The class of a cut: the labels of its two parts."""
    return f"{left}\n{right}"


def lessons_of(reading: Reading, examples: Sequence[Example]) -> Lessons:
    trees = [tree_of(each.sentence, each.items) for each in examples]
    opens = np.zeros(reading.size, bool)
    for first, tree, sentence in zip(reading.firsts, trees, reading.sentences, strict=True):
        # The tokens of a contraction can share their offsets, so each segment takes the first.
        places = {token.start: at for at, token in reversed(list(enumerate(sentence.tokens)))}
        opens[[first + places[segment.start] for segment in tree.segments()]] = True
    segments = Segments(reading, np.flatnonzero(opens))
    rows: list[tuple[int, ...]] = []
    lengths, right, parts = list[int](), list[bool](), list[tuple[Node, Node]]()
    for offset, tree in zip(segments.of_sentences, trees, strict=False):
        number = {segment.start: offset + at for at, segment in enumerate(tree.segments())}
        for node in tree.walk():
            if node.children:
                first, end = number[node.start], number[node.segments()[-1].start] + 1
                edges = {number[child.start] for child in node.children}
                rows += segments.cuts(first, end)
                lengths.append(end - first - 1)
                right += [at in edges for at in range(first + 1, end)]
                parts += zip(node.children, node.children[1:], strict=False)
    return Lessons(opens, Cuts.of(rows), np.array(lengths, np.int64), np.array(right, bool), parts)
