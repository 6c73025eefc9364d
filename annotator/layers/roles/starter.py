"""The starter model's judgements, as log probabilities that an adaptation can add to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import log_softmax

from annotator.core.schema import DUMMY
from annotator.core.sentences import Sentence
from annotator.layers.roles.attachments import Attachments, Candidates
from annotator.layers.roles.network import Network
from annotator.layers.roles.pairs import Edges, Pairs
from annotator.layers.roles.rolesets import Inventory, Senses, Verb
from annotator.layers.roles.words import Words, unit_vectors
from annotator.learning.codes import Codes, normalise_runs
from annotator.learning.linear import Scores
from annotator.learning.model import Model
from annotator.learning.recurrent import Steps
from annotator.learning.reuse import reused

_SURE, _UNLIKELY = 3.0, -8.0
"""Log odds for what a rule decides, and the lowest for anything, which a few corrections can overcome."""
_NETWORK_VOTE, _LINEAR_VOTE = 0.4, 0.7
_TEMPERATURES = {"en": 1.45, "nl": 1.0}
"""The English network is surer than it should be on sentences that it has not seen."""
_USUAL = 1.5
_NEIGHBOURS = 6
_GUESSED = {"en": 0.6, "nl": 0.35}
"""How often the right roleset is among those guessed for an unknown verb."""


class Starter:
    def __init__(self, model: Model, lang: str) -> None:
        self.lang = lang
        self.labels: list[str] = model.settings["labels"]
        """The roles, and "" for none."""
        self.glosses: dict[str, str] = model.settings["glosses"]
        self.inventory = Inventory(model, lang)
        self.network = Network(Steps(model.arrays), self.inventory)

    def options(self, verb: Verb) -> dict[str, int]:
        """The rolesets that a verb may have, each with how usual it is."""
        if verb.entry:
            return self.inventory.entries[verb.entry]
        if self.lang == "en":
            return {f"{verb.lemma}.01": 0}
        return self._borrow(verb.lemma) or {DUMMY: 0}

    def coverage(self, verb: Verb) -> float:
        """The chance that the right roleset is among the options."""
        if not verb.entry:
            return _GUESSED[self.lang]
        counts = self.inventory.entries[verb.entry].values()
        return 1.0 if self.lang == "en" else sum(counts) / (sum(counts) + 0.8 * len(counts))

    @cached_property
    def _known(self) -> tuple[list[str], Scores]:
        lemmas = list(self.inventory.entries)
        return lemmas, unit_vectors(lemmas, self.lang)

    def _borrow(self, lemma: str) -> dict[str, int]:
        """Votes for the rolesets of the known verbs that are nearest in meaning."""
        lemmas, vectors = self._known
        likeness = vectors @ unit_vectors([lemma], self.lang)[0]
        votes: dict[str, float] = {}
        for row in np.argsort(-likeness, kind="stable")[:_NEIGHBOURS].tolist():
            counts = self.inventory.entries[lemmas[row]]
            for roleset, count in counts.items():
                votes[roleset] = votes.get(roleset, 0) + 10 * likeness[row] ** 3 * count / (
                    sum(counts.values()) + 1
                )
        return {roleset: round(vote) for roleset, vote in votes.items() if vote >= 0.5}


class Reading:
    """One batch of sentences, as the starter model sees it."""

    def __init__(self, starter: Starter, sentences: Sequence[Sentence]) -> None:
        self.starter, self.network = starter, starter.network
        self.words = Words(sentences, starter.lang, starter.glosses)
        self._states = self.network.read(self.words, *self.words.vectors())
        self._attachments = None
        if starter.lang == "en":
            candidates = Candidates(self.words)
            heads = self.network.heads(self._states, candidates)
            self._states, self._attachments = self.network.mend(self._states, self.words, candidates, heads)

    @classmethod
    def of(cls, starter: Starter, sentences: Sequence[Sentence]) -> "Reading":
        return reused(Reading, sentences, lambda: cls(starter, sentences))

    def predicates(self) -> Scores:
        """For each word, the log odds that it is a predicate."""
        words, scores = self.words, self.network.predicates(self._states)
        odds = scores[:, 1] - scores[:, 0]
        verbal = words.has(words.upos, "VERB", "AUX")
        auxiliary = words.has(words.rel, "aux", "aux:pass")
        main = (
            words.has(words.upos, "VERB")
            & ~auxiliary
            & ~words.has(words.rel, "amod", "case", "mark", "fixed", "flat", "compound:prt")
        )
        if words.lang == "nl":
            # The Dutch training data misses many verbs, so here the parse decides.
            main |= verbal & words.has(words.rel, "cop")
            decided = np.ones_like(main)
        else:
            decided = words.trusted
        odds = np.where(decided & main, np.maximum(odds, _SURE), odds)
        odds = np.where(decided & (~verbal | auxiliary), np.minimum(odds, -_SURE), odds)
        return np.asarray(np.clip(odds, _UNLIKELY, -_UNLIKELY), np.float32)

    def senses(self, senses: Senses) -> Scores:
        """The network and a linear model over words and their neighbours err differently, so both vote."""
        described, features = self.starter.inventory.describe(senses.names)[0], senses.features()
        network = self.network.senses(self._states, senses, described, features)
        linear = self.network.steps.embed("linear", np.hstack([features, senses.crossed(described)]))[:, 0]
        scores = _NETWORK_VOTE * network + _LINEAR_VOTE * linear
        return normalise_runs(scores, senses.lengths)

    def roles(self, predicates: Codes, rolesets: list[str]) -> "Roles":
        pairs = Pairs(self.words, predicates)
        features = pairs.features(rolesets)
        if self._attachments:
            features = np.hstack([features, self._attachments.routes(pairs)])
        states = self.network.pairs(self._states, pairs, features, rolesets)
        scores = self.network.roles(states, pairs, rolesets) / _TEMPERATURES[self.words.lang]
        if self.words.lang == "nl":
            # English has nothing where "zich vergissen" has its reflexive, so no role was projected there.
            reflexive = pairs.direct & self.words.has(self.words.rel, "expl:pv")[pairs.word]
            scores[reflexive, self.starter.labels.index("ArgM-REC")] = scores[reflexive].max(axis=1) + _USUAL
        return Roles(pairs, rolesets, states, log_softmax(scores, axis=1), self.network, self._attachments)


@dataclass(frozen=True)
class Roles:
    """What each word near each predicate might be to it."""

    pairs: Pairs
    rolesets: list[str]
    states: Scores
    logs: Scores
    network: Network
    attachments: Attachments | None

    def edges(self, edges: Edges) -> Scores:
        features = edges.features()
        if self.attachments:
            features = np.hstack([features, self.attachments.sides(edges)])
        scores = self.network.edges(self.states, edges, features)
        return normalise_runs(scores / _TEMPERATURES["en"], edges.lengths)
