"""Mentions as runs of words, which is how the coreference formats place them."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from annotator.core.chains import is_mention
from annotator.core.items import Item, new_id
from annotator.core.sentences import Sentence, Tree
from annotator.core.spans import Fragments, union

COREFERENCE = "coreference"
ATTRIBUTES = "entity"
"""The key in `values` of what a corpus says about a chain or a mention, such as its type."""
SPLIT = "split-antecedent"
"""The label of a link from a plural mention to one of those that it takes together."""
Runs = tuple[tuple[int, int], ...]
"""Stretches of a document's words, counted from 0, end exclusive."""


class Words:
    """The words of a whole document."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.tokens = [token for sentence in sentences for token in sentence.tokens]
        self.homes = [(at, index) for at, each in enumerate(sentences) for index in range(len(each.tokens))]
        """Each word's sentence, and its index there."""
        self._starts = [token.start for token in self.tokens]
        self._ends = [token.end for token in self.tokens]

    def runs(self, fragments: Fragments) -> Runs:
        """The words that `fragments` touch."""
        found = (
            (bisect_right(self._ends, start), bisect_left(self._starts, end)) for start, end in fragments
        )
        return tuple(union((first, end) for first, end in found if first < end))

    def fragments(self, runs: Iterable[tuple[int, int]]) -> Fragments:
        return tuple(union((self._starts[first], self._ends[end - 1]) for first, end in union(runs)))

    def head(self, runs: Runs) -> int:
        """In the sentence where the words start."""
        sentence, index = self.homes[runs[0][0]]
        tokens, offset = self.sentences[sentence].tokens, runs[0][0] - index
        inside = [at - offset for first, end in runs for at in range(first, min(end, offset + len(tokens)))]
        return offset + Tree(tokens).head_of(inside)


def in_order(items: Iterable[Item]) -> list[Item]:
    """The mentions among these items as the text has them, the longer first."""
    return sorted(filter(is_mention, items), key=lambda item: (item.start, -item.end, item.fragments))


def with_chains(parts: Sequence[Item], known: Mapping[str, Item]) -> list[Item]:
    """Mentions whose parent is a file's name for their chain, after a chain for each such name."""
    accepted = {item.parent for item in parts if item.status == "accepted"}
    chains = {
        key: known.get(key) or Item(id=new_id(), status="accepted" if key in accepted else "suggested")
        for key in dict.fromkeys(item.parent for item in parts)
    }
    return [*chains.values(), *(replace(item, parent=chains[item.parent].id) for item in parts)]


def name_chains(
    mentions: Sequence[Item], earlier: Sequence[str | None], fresh: Iterator[str]
) -> tuple[dict[str, str], dict[str, str]]:
    """Names for a file, given the one that each mention's chain was imported under, if any.

    Returns the name of each chain by id, and by earlier name that of the chain with most of its mentions.
    """
    votes = Counter((item.parent, key) for item, key in zip(mentions, earlier, strict=True) if key)
    names: dict[str, str] = {}
    heirs: dict[str, str] = {}
    for (chain, key), _ in votes.most_common():
        if key not in heirs:
            heirs[key] = chain
            names.setdefault(chain, key)
    for item in mentions:
        if item.parent not in names:
            names[item.parent] = next(fresh)
    return names, {key: names[chain] for key, chain in heirs.items()}
