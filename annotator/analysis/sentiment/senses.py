"""Which sense a word has in its sentence, by overlap with what a wordnet says of each, and its polarity."""

import re
from collections.abc import Sequence, Set
from functools import lru_cache
from statistics import fmean

from annotator.core.wordnets import SenseScores, Wordnet

_WORD = re.compile(r"[^\W\d_]+")


def choose_sense(signatures: Sequence[Set[str]], context: Set[str]) -> int:
    """The largest overlap, then the largest signature, then the earliest sense."""
    return max(range(len(signatures)), key=lambda at: (len(signatures[at] & context), len(signatures[at])))


def synset_scores(wordnet: Wordnet, scores: SenseScores, english: Wordnet | None) -> dict[int, float]:
    """By place. Another language's synsets are linked by the interlingual index, or else by their keys."""
    if wordnet.lang == "en":
        found = (scores.of(synset) for synset in wordnet.synsets)
        return {at: score for at, score in enumerate(found) if score is not None}
    by_ili: dict[str, list[float]] = {}
    for synset in english.synsets if english else ():
        if synset.ili and (score := scores.of(synset)) is not None:
            by_ili.setdefault(synset.ili, []).append(score)
    return {
        at: fmean(by_ili[synset.ili]) if synset.ili in by_ili else scores.scores[synset.key]
        for at, synset in enumerate(wordnet.synsets)
        if synset.ili in by_ili or synset.key in scores.scores
    }


class Senses:
    def __init__(self, wordnet: Wordnet, scores: dict[int, float]) -> None:
        self._wordnet, self._scores = wordnet, scores
        self._candidates = lru_cache(maxsize=2**15)(self._find_candidates)

    def _signature(self, place: int) -> frozenset[str]:
        synsets = self._wordnet.synsets
        synset = synsets[place]
        near = (other for relation in ("hypernym", "hyponym") for other in synset.links.get(relation, ()))
        words = {*synset.words, *_WORD.findall(synset.gloss.lower())}
        return frozenset(words.union(*(synsets[other].words for other in near)))

    def _find_candidates(self, lemma: str, upos: str) -> tuple[list[float | None], list[frozenset[str]]]:
        """Nothing for a word none of whose senses has a score, since no choice would matter."""
        places = [at for at in self._wordnet.senses.get(lemma, ()) if self._wordnet.synsets[at].upos == upos]
        if not any(at in self._scores for at in places):
            return [], []
        return [self._scores.get(at) for at in places], [self._signature(at) for at in places]

    def score(self, lemma: str, upos: str, sentence: Set[str]) -> float | None:
        """None if the sense has no score. `sentence` holds the lemmas of its content words."""
        scores, signatures = self._candidates(lemma, upos)
        return scores[choose_sense(signatures, sentence - {lemma})] if scores else None
