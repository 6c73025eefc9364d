"""Suggests a rhetorical tree for each sentence, and learns from people's corrections."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from annotator.core.discourse import SINGLE
from annotator.core.documents import Example
from annotator.core.items import Item
from annotator.core.progress import Progress, stage
from annotator.core.vectors import Vector
from annotator.layers import load_starter
from annotator.layers.discourse.adaptation import Correction, Labelled
from annotator.layers.discourse.decoding import Decoder
from annotator.layers.discourse.features import NAMES, describe
from annotator.layers.discourse.lessons import lessons_of
from annotator.layers.discourse.reading import Reading
from annotator.layers.discourse.scoring import Scorer
from annotator.learning.model import Model
from annotator.learning.ranking import Choices
from annotator.learning.recurrent import members_of
from annotator.learning.reuse import in_batches, reused

_CHUNK = 6000
"""Tokens."""


class Predictor:
    feature_names: Sequence[str] = NAMES

    def __init__(self, lang: str, adaptation: Model | None = None, starter: Model | None = None) -> None:
        """A recipe passes the starter model that it is trying out."""
        starter = starter or load_starter("discourse", lang)
        self.lang, self.name = lang, (adaptation or starter).name
        self._members, self._pairs = members_of(starter.arrays), list[str](starter.settings["pairs"])
        correction = Correction.from_arrays(adaptation.arrays) if adaptation else None
        self.decoder = Decoder((adaptation or starter).settings["pairs"], correction, self.name)

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        return [items for _, scorer in self.scorers(examples) for items in self.decoder.trees(scorer)]

    def scorers(self, examples: Sequence[Example]) -> Iterator[tuple[list[Example], Scorer]]:
        for chunk in _chunks(examples):
            sentences = [each.sentence for each in chunk]
            read = partial(Scorer, self._members, sentences, self.lang)
            yield chunk, reused(Scorer, [each.tokens for each in sentences], read)

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        columns = {pair: at for at, pair in enumerate(self._pairs)}
        words, cuts, labels, done = [], [], [], 0
        for chunk, scorer in self.scorers(examples):
            progress("Reading the sentences", 0.4 * done / len(examples))
            done += len(chunk)
            lessons, inner = lessons_of(scorer.reading, chunk), scorer.reading.positions > 0
            words.append(
                Labelled(
                    scorer.opens()[inner], scorer.word_features[inner], lessons.opens[inner].astype(np.int64)
                )
            )
            if lessons.parts:
                features, logs, shares = scorer.judge(lessons.cuts, lessons.lengths)
                cuts.append(Choices(features, logs, lessons.right, lessons.lengths))
                targets = np.array([columns.setdefault(pair, len(columns)) for pair in lessons.pairs])
                labels.append(Labelled(shares[lessons.right], features[lessons.right], targets))
        correction = Correction.fit(words, cuts, labels, len(columns), stage(progress, 0.4, 1))
        return Model(name, {"pairs": list(columns)}, correction.to_arrays())

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        """One for each node, whose class is its label. A lone segment has no sister to describe."""
        for chunk in _chunks(examples):
            reading = Reading([each.sentence for each in chunk], self.lang)
            lessons = lessons_of(reading, chunk)
            cuts = lessons.right_cuts
            found: list[dict[tuple[int, int], Vector]] = [{} for _ in chunk]
            owners = np.searchsorted(reading.firsts, cuts.first, side="right") - 1
            for owner, nodes, rows in zip(owners, lessons.parts, describe(reading, cuts), strict=True):
                for node, values in zip(nodes, rows, strict=True):
                    found[owner][node.span] = Vector(values, node.label, chunk[owner].sentence, (node.span,))
            for own, sentence in zip(found, reading.sentences, strict=True):
                alone = ["whole", *[""] * (len(NAMES) - 1)]
                yield from own.values() or [Vector(alone, SINGLE, sentence, (sentence.span,))]


def _chunks(examples: Sequence[Example]) -> Iterator[list[Example]]:
    return in_batches(
        Scorer, examples, lambda each: each.sentence.tokens, lambda each: len(each.sentence.tokens), _CHUNK
    )
