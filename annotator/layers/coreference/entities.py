"""Builds entities from left to right, weighing each mention against all that is known of an entity."""

from collections.abc import Iterator, Mapping
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.layers.coreference.candidates import OBJECT, SUBJECT
from annotator.layers.coreference.lexicon import FEMALE, MALE, NEUTER, PLURAL, Kind
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.pairs import Pairs

NEW = -1
_FAINT, _RIVALS, _NAMES = 0.004, 5, 8
_PRONOUN, _PERSONAL = int(Kind.NAME), int(Kind.HE)
_GENDERED = 1 << Kind.HE | 1 << Kind.SHE | 1 << Kind.IT
_CLASH = 2.0
"""Taken off the log odds."""
_GROUPS = ["speaker"] * 3 + ["person"] * 2 + ["thing"] * 3 + ["pronoun"] * 5 + ["name"] + ["noun"] * 8


class Profile(NamedTuple):
    kind: int
    number: int
    gender: int
    role: int
    reflexive: int
    key: int
    name_set: int
    sentence: int
    clause: int
    quoted: int
    turn: int
    paragraph: int


class Entity:
    __slots__ = ("first", "genders", "keys", "kinds", "last", "names", "numbers", "participant", "size")

    def __init__(self, first: Profile) -> None:
        self.first, self.size, self.kinds = first, 0, 0
        self.genders, self.numbers = [0] * 5, [0] * 3
        self.keys: set[int] = set()
        self.names: set[int] = set()
        self.participant: Profile | None = None
        """Its latest mention in the first or second person."""
        self.add(first)

    def add(self, mention: Profile) -> None:
        self.last = mention
        self.size += 1
        self.kinds |= 1 << mention.kind
        self.genders[mention.gender] += 1
        self.numbers[mention.number] += 1
        self.keys.add(mention.key)
        if mention.name_set and len(self.names) < _NAMES:
            self.names.add(mention.name_set)
        if mention.kind < _PERSONAL:
            self.participant = mention

    def clashes(self, mention: Profile) -> int:
        """In how many ways the mention contradicts all that is known, whatever one pair suggests."""
        called = self.kinds & _GENDERED
        disagrees = bool(called and 1 << mention.kind & _GENDERED & ~called)
        male, female = self.genders[MALE] > 0, self.genders[FEMALE] > 0
        if male != female:
            disagrees |= mention.gender == (FEMALE if male else MALE)
            disagrees |= mention.number == PLURAL and not self.numbers[PLURAL]
        name = mention.name_set if mention.kind == _PRONOUN else 0
        other_name = bool(name and self.names) and all((name & other).bit_count() < 3 for other in self.names)
        return 2 * disagrees + other_name

    def features(self, mention: Profile) -> list[str]:
        kind, last, group = mention.kind, self.last, _GROUPS[mention.kind]
        sort = kind if kind < _PRONOUN else group
        gender = max((MALE, FEMALE, NEUTER), key=self.genders.__getitem__)
        gender *= self.genders[gender] > 0
        balance = self.numbers[1] - self.numbers[2]
        named, known = bool(self.names), mention.key in self.keys
        features = [
            f"size {group} {min(self.size.bit_length(), 5)}",
            f"recency {group} {min((mention.sentence - last.sentence).bit_length(), 6)} {self.size > 2}",
            f"gender {mention.gender} {kind < _PRONOUN} {gender}",
            f"number {mention.number} {(balance > 0) - (balance < 0)}",
            f"known {sort} {known} {self.size > 1}",
            f"named {sort} {named} {self.kinds >> _PRONOUN > 0}",
            f"opened {group} {_GROUPS[self.first.kind]}",
            f"persons {min(kind, _PERSONAL)} {self.kinds & 7} {mention.quoted}",
        ]
        if named and (name := mention.name_set):
            fits = [name & other in (name, other) for other in self.names]
            features.append(f"names {kind == _PRONOUN} {any(fits)} {all(fits)}")
        if last.clause == mention.clause and last.role in (SUBJECT, OBJECT):
            features.append(f"binding {mention.reflexive} {mention.role}")
        if kind < _PERSONAL and (other := self.participant):
            turns = mention.turn - other.turn if mention.quoted else mention.paragraph - other.paragraph
            features.append(f"turns {kind} {other.kind} {mention.quoted} {other.quoted} {min(turns, 3)}")
        return features


class Option(NamedTuple):
    entity: int
    """The number of its first mention, or NEW."""
    antecedent: int
    """The likeliest one within the entity."""
    start: float
    """The log of the probability that the pairs give it, less any clashes."""
    features: list[str]


class Decision(NamedTuple):
    mention: int
    options: list[Option]
    probabilities: list[float]


class Entities:
    def __init__(self, mentions: Mentions, weights: Mapping[str, float]) -> None:
        self._columns = np.stack([mentions[name] for name in Profile._fields], axis=1)
        self._weights = weights
        self._entities: dict[int, Entity] = {}
        self.entity_of = list(range(len(mentions)))

    def _profile(self, mention: int) -> Profile:
        return Profile(*self._columns[mention].tolist())

    def extend(self, pairs: Pairs, logs: NDArray[np.float32]) -> Iterator[Decision]:
        """Decide on these anaphors, which follow all earlier ones. Clear cases of no link are left out."""
        shares = np.exp(logs)
        kept = np.flatnonzero((shares > _FAINT) & (pairs.anaphor != pairs.antecedent))
        kept = kept[np.lexsort((-shares[kept], pairs.anaphor[kept]))]
        links: dict[int, list[tuple[int, float]]] = {}
        for anaphor, antecedent, share in zip(
            pairs.anaphor[kept].tolist(), pairs.antecedent[kept].tolist(), shares[kept].tolist(), strict=True
        ):
            links.setdefault(anaphor, []).append((antecedent, share))
        firsts = np.cumsum(pairs.lengths) - pairs.lengths
        for anaphor, alone in zip(pairs.anaphor[firsts].tolist(), logs[firsts].tolist(), strict=True):
            if anaphor in links and alone < -0.03:
                yield self._decide(anaphor, links[anaphor], alone)

    def _decide(self, anaphor: int, links: list[tuple[int, float]], alone: float) -> Decision:
        mention = self._profile(anaphor)
        totals: dict[int, float] = {}
        nearest: dict[int, int] = {}
        for antecedent, share in links:
            entity = self.entity_of[antecedent]
            totals[entity] = totals.get(entity, 0) + share
            nearest.setdefault(entity, antecedent)
        options = [Option(NEW, anaphor, alone, [f"new {mention.kind}", f"alone {int(5 * exp(alone))}"])]
        for entity in sorted(totals, key=totals.__getitem__, reverse=True)[:_RIVALS]:
            if entity not in self._entities:
                self._entities[entity] = Entity(self._profile(entity))
            features = self._entities[entity].features(mention)
            features.append(f"share {_GROUPS[mention.kind]} {int(5 * totals[entity] ** 0.5)}")
            start = log(totals[entity]) - _CLASH * self._entities[entity].clashes(mention)
            options.append(Option(entity, nearest[entity], start, features))
        weights = self._weights
        odds = [exp(each.start + sum([weights.get(name, 0) for name in each.features])) for each in options]
        total = sum(odds)
        best = max(range(1, len(odds)), key=odds.__getitem__)
        if odds[best] > odds[0]:
            self.entity_of[anaphor] = options[best].entity
            self._entities[options[best].entity].add(mention)
        return Decision(anaphor, options, [each / total for each in odds])
