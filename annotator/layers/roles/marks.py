"""People's predicates and arguments, placed on the words of a batch of sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotator.core.documents import Example
from annotator.core.items import Item
from annotator.core.sentences import Tree
from annotator.learning.reuse import in_batches

_BATCH_WORDS = 2_500
_VERBAL = ("VERB", "AUX")


class Mark(NamedTuple):
    item: Item
    arguments: list[Item]
    word: int
    """The verb, numbered through the whole batch."""
    words: list[int]
    """With its particle, or the rest of a fixed expression."""
    nominal: bool


def batches(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Few enough words at a time to keep the arrays small."""
    return in_batches(
        batches, examples, lambda each: each.sentence, lambda each: len(each.sentence.tokens), _BATCH_WORDS
    )


def read_marks(examples: Sequence[Example]) -> list[Mark]:
    marks = []
    first = 0
    for example in examples:
        sentence, kept = example.sentence, [item for item in example.items if item.status != "rejected"]
        for item in kept:
            if not item.parent and (words := sentence.indices(item.fragments)):
                verbs = [word for word in words if sentence.tokens[word].upos in _VERBAL]
                word = Tree(sentence.tokens).head_of(verbs or words) if words[1:] else words[0]
                arguments = [other for other in kept if other.parent == item.id and other.label]
                marks.append(Mark(item, arguments, first + word, [first + each for each in words], not verbs))
        first += len(sentence.tokens)
    return marks


def role_head(tree: Tree, words: Sequence[int], predicate: int) -> int | None:
    """The word of an argument that governs most of the others, whatever the parser got wrong."""
    inside = set(words) - {predicate}

    def weight(word: int) -> tuple[bool, int]:
        return tree.tokens[word].upos != "PUNCT", len(inside.intersection(tree.subtree(word)))

    tops = [
        word
        for word in sorted(inside)
        if (head := tree.tokens[word].head) not in inside or tree.tokens[head].upos == "PUNCT"
    ]
    return max(tops, key=weight, default=None)
