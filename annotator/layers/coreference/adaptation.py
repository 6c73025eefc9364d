"""Linear corrections to the starter model's scores for links and for boundaries."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from annotator.core.chains import clusters
from annotator.core.documents import Excerpt
from annotator.core.progress import Progress, stage
from annotator.layers.coreference.edges import Edges
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.network import Network
from annotator.layers.coreference.pairs import Pairs, conventions
from annotator.layers.coreference.reading import Answers, Scores, read
from annotator.learning.linear import Linear
from annotator.learning.model import Model
from annotator.learning.ranking import Choices, fit_ranker, rank_scores
from annotator.learning.reuse import reused

_PENALTIES = {"links": 4.0, "edges": 2.0}
_PACES = 2.0, 0.3
"""A convention is learnt soon, and the odd disagreement slowly."""


class Adaptation:
    def __init__(self, model: Model | None) -> None:
        self._rankers = {name: Linear.from_arrays(model.arrays, name) for name in _PENALTIES} if model else {}

    def links(self, mentions: Mentions, pairs: Pairs) -> Scores | float:
        return rank_scores(self._rankers["links"], conventions(mentions, pairs)) if self._rankers else 0.0

    def edges(self, edges: Edges) -> Scores | float:
        return rank_scores(self._rankers["edges"], edges.features) if self._rankers else 0.0


def _choices(networks: Sequence[Network], lang: str, document: Excerpt) -> dict[str, list[Choices]]:
    if (reading := read(networks, document.sentences, lang)) is None:
        return {}
    mentions = reading.mentions
    answers = Answers.of(mentions, clusters(document.items))
    return {
        "links": [
            Choices(conventions(mentions, pairs), scores, answers.links(pairs), pairs.lengths)
            for pairs, scores in reading.links()
        ],
        "edges": [
            Choices(edges.features, scores, answers.edges(edges), edges.lengths)
            for edges, scores in reading.edges(np.flatnonzero(answers.chain >= 0))
        ],
    }


def learn(
    networks: Sequence[Network], lang: str, documents: Sequence[Excerpt], name: str, progress: Progress
) -> Model:
    found = []
    for done, document in enumerate(documents):
        progress("Reading", done / len(documents) / 2)
        found.append(reused(_choices, [document], partial(_choices, networks, lang, document)))
    model = Model(name)
    for part, first, last in (("links", 0.5, 0.9), ("edges", 0.9, 1)):
        choices = [each for own in found for each in own.get(part, ())]
        model.arrays |= fit_ranker(choices, _PENALTIES[part], stage(progress, first, last), _PACES).to_arrays(
            part
        )
    return model
