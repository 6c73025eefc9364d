"""One document as the starter model sees it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.core.sentences import Sentence
from annotator.core.spans import Fragments
from annotator.layers.coreference.edges import Edges
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.network import Network
from annotator.layers.coreference.pairs import Pairing, Pairs
from annotator.layers.coreference.rules import floors
from annotator.layers.coreference.words import Words
from annotator.learning.codes import Codes, table
from annotator.learning.reuse import reused

Scores = NDArray[np.float32]
_WORDS, _ANAPHORS = 4000, 160
"""At a time: enough words to fill the LSTM's steps, and few enough pairs to stay in the cache."""


class Reading:
    def __init__(self, networks: Sequence[Network], mentions: Mentions) -> None:
        """Scores are the mean over the networks, but the first alone finds boundaries.

        There must be at least one candidate.
        """
        self._networks, self.mentions = networks, mentions
        self._blocks: list[tuple[slice, Scores]] = []
        self._states = []
        for network in networks:
            found = []
            for block in mentions.words.blocks(_WORDS):
                states = network.read(mentions.words, block)
                self._blocks += [(block, states)] * (network is networks[0])
                found.append(network.mentions(states, mentions, block))
            self._states.append(np.vstack(found))

    def links(self) -> Iterator[tuple[Pairs, Scores]]:
        pairing, count = Pairing(self.mentions), len(self.mentions)
        for first in range(0, count, _ANAPHORS):
            pairs = pairing.pairs(np.arange(first, min(first + _ANAPHORS, count)))
            yield pairs, reused((Reading.links, first), [self], partial(self._score, pairs))

    def _score(self, pairs: Pairs) -> Scores:
        scores = [each.links(own, pairs) for each, own in zip(self._networks, self._states, strict=True)]
        return np.asarray(np.maximum(np.mean(scores, axis=0), floors(self.mentions, pairs)))

    def edges(self, chosen: Codes) -> Iterator[tuple[Edges, Scores]]:
        """For these candidates, in rising order."""
        for block, states in self._blocks:
            first, last = self.mentions.head[chosen].searchsorted([block.start, block.stop])
            if first < last:
                edges = Edges(self.mentions, chosen[first:last])
                yield edges, self._networks[0].edges(states, edges, block)


def read(networks: Sequence[Network], sentences: Sequence[Sentence], lang: str) -> Reading | None:
    """None if there is no candidate."""

    def make() -> Reading | None:
        mentions = Mentions(Words(sentences, lang))
        return Reading(networks, mentions) if len(mentions) else None

    return reused(Reading, sentences, make)


class Answers(NamedTuple):
    """Annotated chains in terms of the candidates."""

    chain: Codes
    """Each candidate's chain, or -1."""
    extent: Codes
    """Each candidate's first and last word, if it is in a chain."""

    @classmethod
    def of(cls, mentions: Mentions, chains: Iterable[Iterable[Fragments]]) -> "Answers":
        numbers = {place: number for number, chain in enumerate(chains) for place in chain}
        chain, extent = np.full(len(mentions), -1), table(mentions.head, mentions.head)
        for place, candidate in mentions.align(numbers).items():
            chain[candidate], extent[candidate] = numbers[place], mentions.words.extent(place)
        return cls(chain, extent)

    def links(self, pairs: Pairs) -> NDArray[np.bool_]:
        """Which pairs are right. An anaphor with no right antecedent on offer is right with itself."""
        ours, firsts = self.chain[pairs.anaphor], np.cumsum(pairs.lengths) - pairs.lengths
        right: NDArray[np.bool_] = (ours >= 0) & (ours == self.chain[pairs.antecedent])
        right[firsts] = False
        right[firsts] = ~np.logical_or.reduceat(right, firsts)
        return right

    def edges(self, edges: Edges) -> NDArray[np.bool_]:
        return np.asarray(edges.inner == self.extent[edges.chosen].ravel()[edges.run])
