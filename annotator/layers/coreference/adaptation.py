"""Linear corrections to the starter model's scores for links and for boundaries."""

from collections.abc import Sequence

import numpy as np

from annotator.core.chains import clusters
from annotator.core.documents import Excerpt
from annotator.core.progress import Progress, stage
from annotator.layers.coreference.edges import Edges
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.network import Network
from annotator.layers.coreference.pairs import Pairs, conventions
from annotator.layers.coreference.reading import Answers, Reading, Scores
from annotator.layers.coreference.words import Words
from annotator.learning.linear import Linear
from annotator.learning.model import Model
from annotator.learning.ranking import Choices, fit_ranker, rank_scores

_PENALTIES = {"links": 4.0, "edges": 2.0}


class Adaptation:
    def __init__(self, model: Model | None) -> None:
        self._rankers = {name: Linear.from_arrays(model.arrays, name) for name in _PENALTIES} if model else {}

    def links(self, mentions: Mentions, pairs: Pairs) -> Scores | float:
        return rank_scores(self._rankers["links"], conventions(mentions, pairs)) if self._rankers else 0.0

    def edges(self, edges: Edges) -> Scores | float:
        return rank_scores(self._rankers["edges"], edges.features) if self._rankers else 0.0


def learn(
    networks: Sequence[Network], lang: str, documents: Sequence[Excerpt], name: str, progress: Progress
) -> Model:
    choices: dict[str, list[Choices]] = {"links": [], "edges": []}
    for done, document in enumerate(documents):
        progress("Reading", done / len(documents) / 2)
        mentions = Mentions(Words(document.sentences, lang))
        if not len(mentions):
            continue
        reading, answers = Reading(networks, mentions), Answers.of(mentions, clusters(document.items))
        for pairs, scores in reading.links():
            features = conventions(mentions, pairs)
            choices["links"].append(Choices(features, scores, answers.links(pairs), pairs.lengths))
        for edges, scores in reading.edges(np.flatnonzero(answers.chain >= 0)):
            choices["edges"].append(Choices(edges.features, scores, answers.edges(edges), edges.lengths))
    model = Model(name)
    for part, first, last in (("links", 0.5, 0.9), ("edges", 0.9, 1)):
        ranker = fit_ranker(choices[part], _PENALTIES[part], stage(progress, first, last))
        model.arrays |= ranker.to_arrays(part)
    return model
