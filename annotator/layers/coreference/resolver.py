"""Chains for a whole document."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit, logit

from annotator.core.documents import Excerpt
from annotator.core.items import Item, Suggestion, new_id
from annotator.core.progress import Progress
from annotator.core.sentences import Sentence
from annotator.core.spans import Span
from annotator.core.vectors import Vector
from annotator.layers import load_starter
from annotator.layers.coreference import corea
from annotator.layers.coreference.adaptation import Adaptation, learn
from annotator.layers.coreference.entities import NEW, Decision, Entities
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.network import networks
from annotator.layers.coreference.reading import Reading, read
from annotator.layers.coreference.words import Words
from annotator.learning.codes import Codes, normalise_runs
from annotator.learning.model import Model

_RANKED = 5


class Resolver:
    feature_names: Sequence[str] = corea.FEATURE_NAMES

    def __init__(self, lang: str, adaptation: Model | None = None, starter: Model | None = None) -> None:
        """A recipe passes the `starter` that it is still working on."""
        starter = starter or load_starter("coreference", lang)
        self.lang, self.name, self.settings = lang, (adaptation or starter).name, starter.settings
        self.networks = networks(starter.arrays)
        self._adaptation = Adaptation(adaptation)

    def resolve(self, sentences: Sequence[Sentence]) -> list[Item]:
        reading = read(self.networks, sentences, self.lang)
        if reading is None or len(reading.mentions) < 2:
            return []
        entities = Entities(reading.mentions, self.settings["entities"])
        shares = {each.mention: _shares(each) for each in self.decide(reading, entities)}
        entity_of = np.array(entities.entity_of)
        places = self.places(reading, np.flatnonzero(np.bincount(entity_of)[entity_of] > 1))
        # Two heads may claim the same words; the surer one keeps them.
        owners = {places[each][0]: each for each in sorted(places, key=lambda each: places[each][1])}
        chains: dict[int, list[int]] = {}
        for _, mention in sorted(owners.items()):
            chains.setdefault(entities.entity_of[mention], []).append(mention)
        return list(self._items({key: own for key, own in chains.items() if len(own) > 1}, shares, places))

    def decide(self, reading: Reading, entities: Entities) -> Iterator[Decision]:
        for pairs, scores in reading.links():
            scores = scores + self._adaptation.links(reading.mentions, pairs)
            yield from entities.extend(pairs, normalise_runs(scores, pairs.lengths))

    def places(self, reading: Reading, chosen: Codes) -> dict[int, tuple[Span, float]]:
        """Each candidate's likeliest span, with its probability."""
        words, found = reading.mentions.words, {}
        for edges, scores in reading.edges(chosen):
            logs = normalise_runs(scores + self._adaptation.edges(edges), edges.lengths)
            best = np.lexsort((-logs, edges.run))[np.cumsum(edges.lengths) - edges.lengths]
            first, last = best[::2], best[1::2]
            for mention, start, end, share in zip(
                edges.chosen.tolist(),
                words.start[edges.inner[first]].tolist(),
                words.end[edges.inner[last]].tolist(),
                np.exp(logs[first] + logs[last]).tolist(),
                strict=True,
            ):
                found[mention] = (start, end), share
        return found

    def _items(
        self,
        chains: dict[int, list[int]],
        shares: dict[int, dict[int, float]],
        places: dict[int, tuple[Span, float]],
    ) -> Iterator[Item]:
        ids = {entity: new_id() for entity in chains}
        slope, shift = self.settings["calibration"]
        for entity, members in chains.items():
            yield Item(id=ids[entity], status="suggested", suggestion=Suggestion(self.name))
            joined = [shares[each][entity] if each != entity else 0 for each in members]
            if entity in members:
                # A chain's opening is a mention if it is new and the next mention does refer to it.
                follower = min(each for each in members if each != entity)
                joined[members.index(entity)] = shares.get(entity, {NEW: 1})[NEW] * shares[follower][entity]
            raw = np.clip(np.multiply(joined, [places[each][1] for each in members]), 1e-3, 1 - 1e-3)
            for mention, confidence in zip(members, expit(slope * logit(raw) + shift).tolist(), strict=True):
                others = {key: share for key, share in shares.get(mention, {}).items() if key != entity}
                rivals = sorted((key for key in others if key in ids), key=lambda key: -others[key])
                scale = min(1, (1 - confidence) / (sum(others.values()) or 1))
                ranking = [(ids[entity], round(confidence, 3))]
                ranking += [(ids[key], round(min(others[key] * scale, confidence), 3)) for key in rivals]
                yield Item(
                    id=new_id(),
                    fragments=(places[mention][0],),
                    parent=ids[entity],
                    status="suggested",
                    suggestion=Suggestion(self.name, ranking[0][1], tuple(ranking[:_RANKED])),
                )

    def adapt(self, documents: Sequence[Excerpt], name: str, progress: Progress) -> Model:
        return learn(self.networks, self.lang, documents, name, progress)

    def vectors(self, document: Excerpt) -> Iterator[Vector]:
        mentions = Mentions(Words(document.sentences, self.lang))
        places = (
            self.places(Reading(self.networks, mentions), corea.nominal(mentions)) if len(mentions) else {}
        )
        return corea.vectors(mentions, {each: span for each, (span, _) in places.items()}, document.items)


def _shares(decision: Decision) -> dict[int, float]:
    return {each.entity: share for each, share in zip(decision.options, decision.probabilities, strict=True)}
