"""Weights for the entity features, fitted to raise the CoNLL score on texts that the network has not seen.

Each option of each decision is worth what the score would gain if the mention, with all that was
later linked to it, went there (Clark and Manning 2016).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from coreference_data import Text
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from annotator.layers.coreference.entities import Entities, Option
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.reading import Answers, Reading
from annotator.layers.coreference.resolver import Resolver
from annotator.layers.coreference.words import Words
from annotator.learning.codes import normalise_runs

_USUAL_MUC, _USUAL_B_CUBED, _USUAL_CEAF = 0.72, 0.62, 0.5
_PER_LINK, _PER_ENTITY = 1.3, 4.5
"""Mentions for each link and each entity, which put the three metrics on one scale."""


class Dilemma(NamedTuple):
    options: list[Option]
    gains: list[float]


def _worth(chain: Counter[int], sizes: Counter[int]) -> float:
    """A chain's share in the CoNLL score, to first order, given how many of its mentions each entity has."""
    size, shared = chain.total(), [(count, sizes[key]) for key, count in chain.items() if key >= 0]
    if size < 2:
        return 0
    muc = 2 * sum(count - 1 for count, _ in shared) - _USUAL_MUC * (size - 1)
    b_cubed = sum(count**2 * (1 / whole + 1 / size) for count, whole in shared) - _USUAL_B_CUBED * size
    # An entity is aligned with one chain only, which is seldom one that holds little of it.
    aligned = (2 * count / (whole + size) * min(1, 1.5 * count / whole) for count, whole in shared)
    return _PER_LINK * muc + b_cubed + _PER_ENTITY * (2 * max(aligned, default=0) - _USUAL_CEAF)


def dilemmas(resolver: Resolver, text: Text) -> Iterator[Dilemma]:
    mentions = Mentions(Words(text.sentences, resolver.lang))
    chains = [own for own in text.chains if len(own) > 1]
    gold, sizes = Answers.of(mentions, chains).chain.tolist(), Counter(dict(enumerate(map(len, chains))))
    entities = Entities(mentions, resolver.settings["entities"])
    decisions = list(resolver.decide(Reading(resolver.networks, mentions), entities))
    below = [Counter([key]) for key in gold]
    for mention, options, _ in reversed(decisions):
        for each in options:
            if each.entity == entities.entity_of[mention]:
                below[each.antecedent] += below[mention]
    for mention, options, _ in decisions:
        moved, gains = below[mention], [0.0]
        for each in options[1:]:
            rest = (
                below[each.entity] - moved
                if each.entity == entities.entity_of[mention]
                else below[each.entity]
            )
            gains.append(_worth(rest + moved, sizes) - _worth(rest, sizes) - _worth(moved, sizes))
        yield Dilemma(options, gains)


def entity_weights(cases: Sequence[Dilemma], penalty: float = 40, cap: float = 15) -> dict[str, float]:
    """The weights under which the expected gain is highest. A `cap` keeps single chains from deciding."""
    options = [option for case in cases for option in case.options]
    columns = DictVectorizer()
    matrix = columns.fit_transform(dict.fromkeys(option.features, 1) for option in options)
    start, lengths = np.array([each.start for each in options]), np.array([len(each.gains) for each in cases])
    gains = np.clip([gain for case in cases for gain in case.gains], -cap, cap)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = np.exp(normalise_runs(start + matrix @ weights, lengths))
        expected = np.add.reduceat(shares * gains, np.cumsum(lengths) - lengths)
        slopes = matrix.T @ (shares * (gains - np.repeat(expected, lengths)))
        return penalty / 2 * weights @ weights - expected.sum(), penalty * weights - slopes

    found = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return dict(zip(columns.feature_names_, found.x.round(3).tolist(), strict=True))
