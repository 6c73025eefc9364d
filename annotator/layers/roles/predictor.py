"""Suggests predicates, their rolesets and their arguments."""

from collections.abc import Iterator, Sequence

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
from annotator.learning.codes import Codes
from annotator.learning.model import Model

_LONGEST_RANKING = 9
_WORTH_OFFERING = 0.1
"""A guess at a Dutch verb's roleset that is less likely comes after the dummy."""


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
        reading = Reading(self._starter, [example.sentence for example in examples])
        words, chances = reading.words, self._adaptation.predicates(reading)
        places = _places(np.flatnonzero(chances > 0.5).tolist(), read_marks(examples))
        found: list[list[Item]] = [[] for _ in examples]
        if not places:
            return found
        predicates = np.array([word for word, _ in places])
        nominal = [bool(mark and mark.nominal and chances[word] <= 0.5) for word, mark in places]
        verbs = self._starter.inventory.verbs(words, predicates, nominal)
        # That a marked word is a predicate is certain, and so is a Dutch main verb.
        certainty = [1.0 if mark or self.lang == "nl" else float(chances[word]) for word, mark in places]
        ranked = self._rank_rolesets(reading, verbs, certainty)
        own = [
            self._own_words(words, verb, ranking[0][0]) for verb, ranking in zip(verbs, ranked, strict=True)
        ]
        members = [mark.words if mark else ours for (_, mark), ours in zip(places, own, strict=True)]
        # What a numbered role means depends on the roleset, so a person's choice counts.
        rolesets = [
            (mark and mark.item.label) or ranking[0][0]
            for (_, mark), ranking in zip(places, ranked, strict=True)
        ]
        arguments = self._find_arguments(reading, predicates, rolesets, members)
        for (word, mark), verb, ranking, ours, parts in zip(
            places, verbs, ranked, own, arguments, strict=True
        ):
            fragments = _predicate_fragments(words, word, ours)
            prompted = bool(mark and (chances[word] <= 0.5 or mark.item.fragments != fragments))
            lemma = (
                verb.lemma
                if self.lang == "nl"
                else " ".join([verb.lemma, *(words.lemmas[each] for each in ours if each != word)])
            )
            predicate = suggest(
                mark.item.fragments if mark else fragments,
                ranking,
                self.name,
                values={"lemma": lemma},
                prompted=prompted,
            )
            found[words.sentence[word]] += [
                predicate,
                *(self._as_item(words, part, predicate) for part in parts),
            ]
        return found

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

    def _find_arguments(
        self, reading: Reading, predicates: Codes, rolesets: list[str], members: Sequence[list[int]]
    ) -> list[list[Argument]]:
        words, roles = reading.words, reading.roles(predicates, rolesets)
        rows, shares = self._adaptation.roles(roles)
        barred = [
            roles.pairs.row(number, word) for number, own in enumerate(members) if own[1:] for word in own
        ]
        free = ~np.isin(rows, [row for row in barred if row is not None])
        found = decoding.choose(roles, rows[free], shares[free], self._adaptation.labels)
        if self.lang == "en":
            decoding.learnt_spans(roles, found, members)
            return found
        # No Dutch corpus gives spans to learn from, and whole phrases are what an Alpino tree can hold.
        trees = [Tree(sentence.tokens) for sentence in words.sentences]
        for sentence, arguments, own in zip(words.sentence[predicates].tolist(), found, members, strict=True):
            decoding.tree_spans(trees[sentence], int(words.firsts[sentence]), arguments, own)
        return found

    def _as_item(self, words: Words, argument: Argument, predicate: Item) -> Item:
        ranking = tuple((label, round(share * argument.certainty, 3)) for label, share in argument.ranking)
        return suggest(words.fragments(argument.words), ranking, self.name, parent=predicate.id)


def _places(found: Sequence[int], marks: Sequence[Mark]) -> list[tuple[int, Mark | None]]:
    """The verbs to work on, in the order of the text: those marked, and those found outside any mark."""
    marked = {word for mark in marks for word in mark.words}
    places: list[tuple[int, Mark | None]] = [(word, None) for word in found if word not in marked]
    return sorted([*places, *((mark.word, mark) for mark in marks)], key=lambda place: place[0])


def _predicate_fragments(words: Words, verb: int, members: Sequence[int]) -> Fragments:
    """A fragment starts at the verb even if its particle stands just before it, so that it can be told apart."""
    before = [word for word in members if word < verb]
    return (words.fragments(before) if before else ()) + words.fragments(members[len(before) :])
