"""Suggests predicates, their rolesets and their arguments."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from annotator.core.documents import Example
from annotator.core.items import Item, Ranking, suggest
from annotator.core.progress import Progress
from annotator.core.schema import DUMMY
from annotator.core.sentences import Tree
from annotator.core.spans import Fragments
from annotator.core.vectors import Vector
from annotator.layers import load_starter
from annotator.layers.roles import decoding
from annotator.layers.roles.adaptation import Adaptation, learn
from annotator.layers.roles.decoding import Argument
from annotator.layers.roles.marks import Mark, batches, read_marks
from annotator.layers.roles.rolesets import Verb, find_particle, particles_of
from annotator.layers.roles.starter import Reading, Starter
from annotator.layers.roles.vectors import NAMES, sister_vectors
from annotator.layers.roles.words import Words
from annotator.learning.model import Model

_LIKELY = {"en": 0.2, "nl": 0.35}
"""A word this likely to be a predicate is offered: rejecting one is less work than adding one."""
_LONGEST_RANKING = 9
_WORTH_OFFERING = 0.2
"""A guess at a Dutch verb's roleset that is less likely comes after the dummy."""


class _Predicate(NamedTuple):
    item: Item
    word: int
    words: list[int]
    roleset: str
    chance: float


class Predictor:
    feature_names: Sequence[str] = NAMES

    def __init__(self, lang: str, adaptation: Model | None = None, starter: Model | None = None) -> None:
        """A recipe may pass a `starter` of its own, to try it out."""
        starter = starter or load_starter("roles", lang)
        self.lang, self.name = lang, (adaptation or starter).name
        self._starter = Starter(starter, lang)
        self._adaptation = Adaptation(self._starter, adaptation)

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        return [items for batch in batches(examples) for items in self._suggest(batch)]

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        return learn(self._starter, examples, name, progress)

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        for example in examples:
            yield from sister_vectors(example, self.lang)

    def _suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        reading = Reading.of(self._starter, [example.sentence for example in examples])
        found: list[list[Item]] = [[] for _ in examples]
        predicates = self._find_predicates(reading, read_marks(examples))
        if not predicates:
            return found
        words, arguments = reading.words, self._find_arguments(reading, predicates)
        ranked = iter(decoding.rank([part for parts in arguments for part in parts], self._adaptation.labels))
        for predicate, parts in zip(predicates, arguments, strict=True):
            found[words.sentence[predicate.word]] += [
                predicate.item,
                *(
                    suggest(words.fragments(part.words), next(ranked), self.name, parent=predicate.item.id)
                    for part in parts
                ),
            ]
        return found

    def _find_predicates(self, reading: Reading, marks: Sequence[Mark]) -> list[_Predicate]:
        words, chances = reading.words, self._adaptation.predicates(reading)
        likely = chances > _LIKELY[self.lang]
        places = _places(np.flatnonzero(likely).tolist(), marks)
        if not places:
            return []
        nominal = [bool(mark and mark.nominal and not likely[word]) for word, mark in places]
        verbs = self._starter.inventory.verbs(words, np.array([word for word, _ in places]), nominal)
        # That a marked word is a predicate is certain, and so is a Dutch main verb.
        certainty = [1.0 if mark or self.lang == "nl" else float(chances[word]) for word, mark in places]
        predicates = []
        for (word, mark), verb, chance, ranking in zip(
            places, verbs, certainty, self._rank_rolesets(reading, verbs, certainty), strict=True
        ):
            roleset = ranking[0][0]
            members = self._own_words(words, verb, roleset)
            fragments, prompted = _predicate_fragments(words, word, members), False
            particles = [words.lemmas[each] for each in members if each != word and self.lang == "en"]
            if mark:
                prompted = not likely[word] or mark.item.fragments != fragments
                # What a numbered role means depends on the roleset, so a person's choice counts.
                fragments, members, roleset = mark.item.fragments, mark.words, mark.item.label or roleset
            values = {"lemma": " ".join([verb.lemma, *particles])}
            item = suggest(fragments, ranking, self.name, values=values, prompted=prompted)
            predicates.append(_Predicate(item, word, members, roleset, chance))
        return predicates

    def _rank_rolesets(
        self, reading: Reading, verbs: Sequence[Verb], certainty: Sequence[float]
    ) -> list[Ranking]:
        senses, shares = self._adaptation.senses(reading, verbs)
        rounded = (shares * np.array(certainty)[senses.owner]).round(3).tolist()
        ranked = []
        for verb, first, length in zip(verbs, senses.firsts.tolist(), senses.lengths.tolist(), strict=True):
            options = dict(
                zip(senses.names[first : first + length], rounded[first : first + length], strict=True)
            )
            if self.lang == "nl" and not verb.entry and verb.lemma not in self._adaptation.entries:
                options.setdefault(DUMMY, _WORTH_OFFERING)
            ranked.append(tuple(sorted(options.items(), key=lambda option: -option[1])[:_LONGEST_RANKING]))
        return ranked

    def _own_words(self, words: Words, verb: Verb, roleset: str) -> list[int]:
        """The verb with its particles. In English the roleset says which those are."""
        if self.lang == "nl":
            return sorted([verb.word, *verb.particles])
        places = (find_particle(words, verb, particle) for particle in particles_of(roleset))
        return sorted({verb.word, *(place for place in places if place is not None)})

    def _find_arguments(self, reading: Reading, predicates: Sequence[_Predicate]) -> list[list[Argument]]:
        words = reading.words
        roles = reading.roles(
            np.array([each.word for each in predicates]), [each.roleset for each in predicates]
        )
        rows, shares = self._adaptation.roles(roles)
        pairs, labels = roles.pairs, self._adaptation.labels
        own = (pairs.row(number, word) for number, each in enumerate(predicates) for word in each.words)
        barred = [row for row in own if row is not None]
        # A person who put a phrase inside another has said that it is no argument of its own.
        inside = (
            words.corrected[pairs.word[rows]] & (pairs.paths.ups[rows] == 0) & (pairs.paths.downs[rows] > 1)
        )
        # No Dutch corpus gives spans to learn from, and whole phrases are what an Alpino tree can hold.
        by_tree = words.corrected[pairs.predicates] | (self.lang == "nl")
        learnt, none = ~by_tree[pairs.owner[rows]], labels.index("")
        chances = np.array([each.chance for each in predicates], np.float32)
        options = [
            decoding.heads(rows[~learnt & ~inside], shares[~learnt & ~inside], none),
            decoding.learnt_spans(roles, rows[learnt], shares[learnt], none, chances),
        ]
        found = decoding.choose(pairs, options, barred, labels)
        trees = cache(lambda sentence: Tree(words.sentences[sentence].tokens))
        for number in np.flatnonzero(by_tree).tolist():
            sentence = int(words.sentence[predicates[number].word])
            first = int(words.firsts[sentence])
            decoding.tree_spans(trees(sentence), first, found[number], predicates[number].words)
        return found


def _places(found: Sequence[int], marks: Sequence[Mark]) -> list[tuple[int, Mark | None]]:
    """The verbs to work on, in the order of the text: those marked, and those found outside any mark."""
    marked = {word for mark in marks for word in mark.words}
    places: list[tuple[int, Mark | None]] = [(word, None) for word in found if word not in marked]
    return sorted([*places, *((mark.word, mark) for mark in marks)], key=lambda place: place[0])


def _predicate_fragments(words: Words, verb: int, members: Sequence[int]) -> Fragments:
    """A fragment starts at the verb even if its particle stands just before it: scorers look there."""
    before = [word for word in members if word < verb]
    return (words.fragments(before) if before else ()) + words.fragments(members[len(before) :])
