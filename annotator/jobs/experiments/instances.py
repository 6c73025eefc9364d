"""The symbolic instances of reviewed work, as arrays."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import Any

import numpy as np

from annotator.core.documents import Example, Excerpt
from annotator.core.items import Place
from annotator.core.progress import Progress, silent
from annotator.core.schema import Layer
from annotator.core.sentences import Sentence
from annotator.core.vectors import Vector
from annotator.layers import load_learner
from annotator.learning.symbols import Alphabet

Work = Example | Excerpt
_SENTENCES_AT_ONCE, _ROWS_AT_ONCE, _LOTS = 200, 5000, 2**30
_LEARNERS: dict[tuple[str, str, str], Any] = {}
"""By a layer's name and shape and the language, since a starter model takes a while to load."""


class Describer:
    """Turns work on one layer, in one language, into instances."""

    def __init__(self, layer: Layer, lang: str) -> None:
        if (key := (layer.name, layer.shape, lang)) not in _LEARNERS:
            _LEARNERS[key] = load_learner(layer, lang)
        self._learner, self.alphabet = _LEARNERS[key], Alphabet()
        self.names: Sequence[str] = self._learner.feature_names

    def vectors(self, works: Sequence[Work], progress: Progress = silent) -> Iterator[tuple[int, Vector]]:
        """Each with the number of the work that it is from."""
        for first in range(0, len(works), _SENTENCES_AT_ONCE):
            examples = {}
            for number, work in enumerate(works[first : first + _SENTENCES_AT_ONCE], first):
                progress("Describing the instances", number / len(works))
                if isinstance(work, Excerpt):
                    yield from ((number, vector) for vector in self._learner.vectors(work))
                else:
                    examples[id(work.sentence)] = number, work
            if examples:
                for vector in self._learner.vectors([work for _, work in examples.values()]):
                    yield examples[id(vector.sentence)][0], vector

    def names_between(self, sentences: Sequence[Sentence]) -> list[str]:
        """With each hashed feature named by the words of these sentences that set it, or else by nothing."""
        find = getattr(self._learner, "hashed_words", None)
        hashed: dict[str, list[str]] = find(sentences) if find else {}
        shown = {name: ", ".join(f"“{word}”" for word in words) for name, words in hashed.items()}
        return [shown.get(name, name) for name in self.names]


class Instances:
    """Pairs of mentions run into the millions, so each instance draws a lot and only the lowest are kept.

    The lot depends on its place alone: with another's `bar`, the same sample is taken of other parses.
    """

    def __init__(
        self, describer: Describer, works: Sequence[Work], most: int, progress: Progress, bar: int = _LOTS
    ) -> None:
        self.bar, self.found = bar, 0
        self.places: list[Place] = []
        encode_rows, width = describer.alphabet.encode_rows, len(describer.names) + 1
        blocks, tickets = [np.zeros((0, width), np.int32)], list[tuple[int, int]]()
        vectors = describer.vectors(works, progress)
        while True:
            batch = list(islice(vectors, _ROWS_AT_ONCE))
            self.found += len(batch)
            drawn = (
                (hash((owner, each.parent, each.fragments)) % _LOTS, owner, each) for owner, each in batch
            )
            kept = [entry for entry in drawn if entry[0] < self.bar]
            blocks.append(encode_rows(((*each.values, each.label) for _, _, each in kept), width))
            tickets += [(lot, owner) for lot, owner, _ in kept]
            self.places += [(each.parent, each.fragments) for _, _, each in kept]
            if len(tickets) > (2 * most if batch else most):
                self.bar = sorted(lot for lot, _ in tickets)[most]
                stays = [lot < self.bar for lot, _ in tickets]
                blocks = [np.concatenate(blocks)[stays]]
                tickets, self.places = list(compress(tickets, stays)), list(compress(self.places, stays))
            if not batch:
                break
        rows = np.concatenate(blocks)
        self.values, self.labels = rows[:, :-1], rows[:, -1]
        self.owners = np.array([owner for _, owner in tickets], np.intp)
