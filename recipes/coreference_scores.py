"""Scores for chains and confidences. Punctuation at the edge of a mention does not count."""

from collections.abc import Iterable, Sequence

import numpy as np
from coreference_data import Text
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from annotator.core.chains import clusters, is_mention
from annotator.core.items import Item
from annotator.core.spans import Fragments
from annotator.layers.base import Resolver
from annotator.learning.chain_scores import ChainScores


def trimmed(text: str, place: Fragments) -> tuple[int, int]:
    start, end = place[0][0], place[-1][1]
    while start < end - 1 and not text[start].isalnum():
        start += 1
    while end > start + 1 and not text[end - 1].isalnum():
        end -= 1
    return start, end


def score(texts: Sequence[Text], found: Iterable[list[list[Fragments]]]) -> dict[str, float]:
    scores = ChainScores(singletons=False)
    for text, chains in zip(texts, found, strict=True):
        scores.add(
            *([[trimmed(text.text, at) for at in own] for own in side] for side in (text.chains, chains))
        )
    return {"conll": round(100 * (scores.conll or 0), 1)} | {
        name: round(100 * (each.f1 or 0), 1) for name, each in scores.by_metric.items()
    }


def evaluate(resolver: Resolver, texts: Sequence[Text]) -> dict[str, float]:
    return score(texts, (clusters(resolver.resolve(text.sentences)) for text in texts))


def outcomes(text: Text, items: Sequence[Item]) -> list[tuple[float, bool]]:
    """Each mention's confidence, and whether it is in the annotated chain that most of its fellows are in."""
    gold = {trimmed(text.text, at): key for key, own in enumerate(text.chains) if len(own) > 1 for at in own}
    chains: dict[str, list[tuple[float, int]]] = {}
    for item in filter(is_mention, items):
        key = gold.get(trimmed(text.text, item.fragments), -1)
        chains.setdefault(item.parent, []).append((item.suggestion.confidence, key))
    found = []
    for members in chains.values():
        counts = np.bincount([key for _, key in members if key >= 0], minlength=1)
        found += [(share, key == counts.argmax() and counts.max() > 1) for share, key in members]
    return found


def calibration(results: Sequence[tuple[float, bool]]) -> list[float]:
    """The slope and shift, on log odds, that make these confidences true."""
    shares, right = zip(*results, strict=True)
    fitted = LogisticRegression().fit(logit(np.clip(shares, 1e-3, 1 - 1e-3))[:, None], right)
    return [round(float(fitted.coef_[0, 0]), 3), round(float(fitted.intercept_[0]), 3)]
