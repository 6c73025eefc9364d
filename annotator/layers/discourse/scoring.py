"""The starter model and its correction, at work on a batch of sentences."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from annotator.core.sentences import Sentence
from annotator.layers.discourse.adaptation import Correction, corrected
from annotator.layers.discourse.features import Cuts, cut_features
from annotator.layers.discourse.network import encode, mean_scores, read_cuts, read_words
from annotator.layers.discourse.reading import Reading
from annotator.learning.codes import Codes, normalise_runs
from annotator.learning.linear import Scores
from annotator.learning.ranking import rank_scores
from annotator.learning.recurrent import Steps


class Scorer:
    def __init__(self, members: Sequence[Steps], sentences: Sequence[Sentence], lang: str) -> None:
        self.reading, self._members = Reading(sentences, lang), members
        self._is_lexical = "vectors.weights" in members[0].weights
        batch = encode(self.reading, self._is_lexical)
        self.word_features = batch.features
        self._states = [read_words(do, batch) for do in members]

    def opens(self, correction: Correction | None = None) -> Scores:
        """For each word, the chances that it continues a segment and that it opens one."""
        shares: Scores = softmax(mean_scores(self._members, "opens", self._states), axis=1)
        return corrected(correction.opens, shares, self.word_features) if correction else shares

    def judge(
        self, cuts: Cuts, lengths: Codes, correction: Correction | None = None
    ) -> tuple[Codes, Scores, Scores]:
        """Each cut's features, its log probability in its run, and the chances of each pair of labels."""
        features, anchors = cut_features(self.reading, cuts, self._is_lexical), cuts.anchors
        states = [
            read_cuts(do, own, features, anchors) for do, own in zip(self._members, self._states, strict=True)
        ]
        scores = mean_scores(self._members, "cuts", states)[:, 0]
        shares = softmax(mean_scores(self._members, "labels", states), axis=1)
        if correction:
            scores += rank_scores(correction.cuts, features)
            shares = corrected(correction.labels, shares, features)
        return features, normalise_runs(scores, lengths), np.asarray(shares)
