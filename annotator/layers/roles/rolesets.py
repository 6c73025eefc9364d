"""Which rolesets a verb may have, and what is known of each."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from annotator.core.sentences import Token
from annotator.layers.roles.words import PASSIVE, Words
from annotator.learning.codes import Codes, code, cross, table
from annotator.learning.model import Model

NUMBERED = 5
"""Arg0 to Arg4: the roles that are common enough to learn."""
NOMINAL = "/n"
"""Ends the entry of a noun or an adjective."""
_PLAIN_ACTION = "do.02"
_KINDS = slice(2, 3 + NUMBERED)
"""The columns of a description that give the functions of its roles."""
_PARTICLE_REACH = 6
_ENDINGS = (
    ("ied", "y"),
    ("ies", "y"),
    ("ed", "e"),
    ("ed", ""),
    ("ing", "e"),
    ("ing", ""),
    ("es", ""),
    ("s", ""),
)


class Verb(NamedTuple):
    """A word that is taken for a predicate."""

    word: int
    lemma: str
    """In Dutch, with its particle."""
    particles: list[int]
    entry: str
    """Its key in the inventory, or "" if it has none."""


class Inventory:
    def __init__(self, model: Model, lang: str) -> None:
        self.lang = lang
        self.entries: dict[str, dict[str, int]] = model.settings["entries"]
        """By lemma, how often each roleset occurs in the training data, the most frequent first."""
        self._rows = {name: row for row, name in enumerate(model.settings["rolesets"], 1)}
        self._roles = model.arrays["rolesets.roles"].astype(np.int64)
        self._classes = model.arrays["rolesets.classes"].astype(np.int64)

    def verbs(self, words: Words, predicates: Codes, nominal: Sequence[bool]) -> list[Verb]:
        particles: dict[int, list[int]] = {}
        for index in np.flatnonzero(words.has(words.rel, "compound:prt")).tolist():
            particles.setdefault(int(words.head[index]), []).append(index)
        verbs = []
        for word, is_nominal in zip(predicates.tolist(), nominal, strict=True):
            lemma, own = words.lemmas[word], particles.get(word, [])
            if self.lang == "nl":
                prefix = "".join(words.tokens[particle].form.lower() for particle in own)
                lemma = lemma if lemma.startswith(prefix) else prefix + lemma
            spellings = self._spellings(lemma, words.tokens[word])
            keys = [lemma + NOMINAL, *spellings] if is_nominal else [*spellings, lemma + NOMINAL]
            entry = next((key for key in keys if key in self.entries), "")
            verbs.append(Verb(word, entry.removesuffix(NOMINAL) or lemma, own, entry))
        return verbs

    def _spellings(self, lemma: str, token: Token) -> list[str]:
        """The lemma, and what it might have been had the tagger seen a verb."""
        if lemma in self.entries or self.lang != "en":
            return [lemma]
        form = token.form.lower()
        stems = [form.removesuffix(ending) + rest for ending, rest in _ENDINGS if form.endswith(ending)]
        undoubled = [stem[:-1] for stem in stems if stem[-2:-1] == stem[-1:]]
        american = [
            lemma.replace("ise", "ize"),
            lemma.replace("our", "or"),
            lemma + "l" * lemma.endswith("l"),
        ]
        return [lemma, form, *stems, *undoubled, *american, lemma.replace("-", "")]

    def describe(self, rolesets: Sequence[str]) -> tuple[Codes, Codes]:
        """The features of each roleset, and those of each of its numbered roles."""
        # A light verb has no roles of its own; any other unknown roleset is taken for a plain action.
        action = self._rows[_PLAIN_ACTION]
        rows = [self._rows.get(name, 0 if name.endswith(".LV") else action) for name in rolesets]
        numbers, roles = np.arange(NUMBERED)[:, None], self._roles[rows]
        names = np.array([code(name) for name in rolesets], np.int64)
        functions = roles[:, :, 0]
        whole = np.column_stack(
            [
                cross("roleset", names),
                cross("class", self._classes[rows]),
                cross("functions", *functions.T),
                (functions > 0) * cross("function", numbers.T, functions),
                roles[:, 1:3, 1:3].reshape(len(rows), 4),
            ]
        )
        own = cross("role", names[:, None, None], numbers) * (roles[:, :, :1] > 0)
        parts = np.concatenate([cross("numbered", numbers, roles[:, :, :1]), roles[:, :, 1:], own], axis=2)
        return whole, parts.reshape(-1, parts.shape[2])


@cache
def particles_of(roleset: str) -> list[str]:
    """["up"] for `give_up.07`."""
    return roleset.rpartition(".")[0].split("_")[1:]


def find_particle(words: Words, verb: Verb, particle: str) -> int | None:
    """Where the particle that a roleset names stands, whatever the parser made of it."""
    for place in (
        *verb.particles,
        *range(verb.word + 1, min(len(words.lemmas), verb.word + _PARTICLE_REACH)),
    ):
        if words.lemmas[place] == particle and words.sentence[place] == words.sentence[verb.word]:
            return place
    return None


class Senses:
    """A row for each roleset that each verb might have."""

    def __init__(self, words: Words, verbs: Sequence[Verb], options: Sequence[dict[str, int]]) -> None:
        self.words, self.verbs = words, verbs
        self.predicates = np.array([verb.word for verb in verbs])
        self.names = [name for counts in options for name in counts]
        self.counts = np.array([count for counts in options for count in counts.values()], np.int64)
        self.lengths = np.array([len(counts) for counts in options])
        self.firsts = np.cumsum(self.lengths) - self.lengths
        self.owner = np.repeat(np.arange(len(verbs)), self.lengths)

    def features(self) -> Codes:
        """How usual each roleset is, and whether its particle is there."""
        totals = np.add.reduceat(self.counts, self.firsts)[self.owner]
        share = np.round(2 * np.log((self.counts + 0.1) / (totals + 0.3))).astype(np.int64)
        evidence = np.minimum(np.log2(totals + 1).astype(np.int64), 4)
        owners = (self.verbs[owner] for owner in self.owner.tolist())
        fits = np.array([self._fit(name, verb) for name, verb in zip(self.names, owners, strict=True)])
        numbers = np.array([code(name.rpartition(".")[2]) for name in self.names])
        has_particle = np.array([bool(verb.particles) for verb in self.verbs])[self.owner]
        # A phrasal roleset that is rare overall may be the usual one where its particle is there.
        rival = np.maximum.reduceat(fits, self.firsts)[self.owner]
        alike = 2 * self.owner + (fits > 2)
        local = np.round(1.5 * np.log((self.counts + 0.2) / (np.bincount(alike, self.counts)[alike] + 0.4)))
        return table(
            cross("local share", np.maximum(local, -6).astype(np.int64), np.minimum(fits, 3)),
            cross("rival", fits, rival),
            cross(f"{self.words.lang} share", np.maximum(share, -10)),
            cross("evidence", np.maximum(share // 2, -4), evidence),
            cross("seen", np.minimum(self.counts, 3), fits),
            cross("particle", fits, has_particle),
            cross("number", numbers, evidence > 1),
        )

    def _fit(self, name: str, verb: Verb) -> int:
        if "_" not in name or self.words.lang != "en":
            return int(name.startswith(verb.lemma + "."))
        place = find_particle(self.words, verb, particles_of(name)[0])
        return 2 if place is None else 3 + (place in verb.particles) + 2 * (place == verb.word + 1)

    @cached_property
    def dependents(self) -> dict[str, Codes]:
        """By relation, each verb's first such dependent, or -1."""
        words = self.words
        dependents = {}
        for rel in ("nsubj", "obj", "obl", "xcomp", "ccomp", "advmod", "compound:prt"):
            chosen = np.flatnonzero(words.has(words.rel, rel) & ((words.head < words.index) | (rel != "obl")))
            heads, first = np.unique(words.head[chosen], return_index=True)
            found = np.full(len(words.index), -1)
            found[heads] = chosen[first]
            dependents[rel] = found[self.predicates]
        return dependents

    @cached_property
    def context(self) -> Codes:
        """For each verb, what stands around it: the usual evidence for a sense."""
        words, verbs, dependents = self.words, self.predicates, self.dependents
        following = words.beside(words.gloss, verbs, 1)

        def of(rel: str, values: Codes) -> Codes:
            return np.where(dependents[rel] >= 0, values[dependents[rel]] + 1, 0)

        return table(
            cross("parts", words.parts[verbs]),
            cross("preposition", of("obl", words.marker)),
            cross("any", np.zeros_like(verbs)),
            cross("voice", words.parts[verbs] & PASSIVE, words.xpos[verbs]),
            cross("rel", words.rel[verbs]),
            cross("governor", words.gloss[words.head[verbs]]),
            cross("next", following),
            cross("next two", following, words.beside(words.gloss, verbs, 2)),
            cross("next tag", words.beside(words.xpos, verbs, 1)),
            cross("next tags", *(words.beside(words.upos, verbs, offset) for offset in (1, 2))),
            cross("previous", words.beside(words.gloss, verbs, -1)),
            cross("subordinator", of("xcomp", words.marker)),
            *((at >= 0) * cross(rel, words.gloss[at]) for rel, at in dependents.items()),
            *(cross(f"{rel} tag", of(rel, words.xpos)) for rel in ("nsubj", "obj", "xcomp", "ccomp")),
        )

    def crossed(self, described: Codes) -> Codes:
        """Each roleset with its context, and the kinds of its `described` roles with its clause."""
        names = np.array([code(name) for name in self.names])[:, None]
        context, kinds = self.context[self.owner], described[:, _KINDS]
        return np.column_stack(
            [
                cross("usual", names),
                (context > 0) * cross("sense", names, context),
                *((kinds > 0) * cross("kind", kinds, context[:, [column]]) for column in range(2)),
            ]
        )
