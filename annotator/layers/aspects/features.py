"""A batch of sentences as the network reads it: words, candidate terms, and words seen from a target."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.core.sentences import Sentence
from annotator.layers.aspects.vocabulary import Vocabulary
from annotator.layers.roles.pairs import Pairs
from annotator.layers.roles.words import Words, bucket, unit_vectors
from annotator.learning.codes import Codes, code, cross, runs, table
from annotator.learning.linear import Scores

LONGEST_TERM = 7
Flags = NDArray[np.bool_]
Run = tuple[int, int, bool]
"""The first and last word of a target, and whether it is implicit."""
_CUES = {
    "not": "n't n’t nt never no nothing hardly barely neither nor without niet nooit geen niets niks "
    "nauwelijks amper noch zonder allesbehalve allerminst nergens",
    "but": "however yet maar echter doch",
    "although": "though despite except albeit hoewel ondanks behalve ofschoon alhoewel weliswaar",
    "too": "overly te",
    "would": "could should might zou zouden mocht mogen",
    "if": "unless als indien tenzij",
    "and": "& en",
    "with": "met",
    "for": "voor",
    "of": "van",
    "than": "dan",
}
_GLOSSES = {word: cue for cue, words in _CUES.items() for word in words.split()}
_GRADES = (-0.55, -0.3, -0.1, 0.1, 0.3, 0.55)
_NEUTRAL = len(_GRADES) // 2
_NO_EDGE = ("PUNCT", "CCONJ", "SCONJ", "AUX", "PART")


class Batch(Words):
    def __init__(self, sentences: Sequence[Sentence], lang: str, vocabulary: Vocabulary) -> None:
        super().__init__(sentences, lang, _GLOSSES)
        self.vocabulary = vocabulary
        distinct: dict[tuple[str, str], int] = {}
        keys = zip((token.form for token in self.tokens), self.lemmas, strict=True)
        self.kind = np.array([distinct.setdefault(key, len(distinct)) for key in keys])
        """Each word's place among the distinct ones."""
        entries = np.array([vocabulary.entry(*key) for key in distinct])
        rows = entries[:, 0].astype(np.int64)
        # A last row of zeros stands for any hidden word.
        self.shared = vocabulary.vectors(np.append(rows, 0))
        self.own = unit_vectors([*(form for form, _ in distinct), ""], lang)
        self.hidden: Flags = entries[self.kind, 3] > 0
        """Of these words the network sees only grammar and polarity."""
        self.row = rows[self.kind]
        """In the vocabulary, where an unknown compound goes by its head."""
        self.is_part = entries[self.kind, 1].astype(np.int64)
        self.termhood = vocabulary.termhood[rows][self.kind]
        self.grade = np.searchsorted(_GRADES, entries[self.kind, 2]) - _NEUTRAL
        negators = self.gloss == code("not")
        self.negated = np.bincount(self.head[negators], minlength=len(self.head)) > 0
        self.negated |= self.beside(negators.astype(np.int64), self.index, -1) > 0
        self.net = np.sign(self.grade) * np.where(self.negated, -1, 1)
        _, firsts, same, counts = np.unique(
            self.sentence << 31 | self.lemma, return_index=True, return_inverse=True, return_counts=True
        )
        self.repeat = (counts[same] > 1).astype(np.int64) + (firsts[same] != self.index)
        """1 for a word that comes again in its sentence, and 2 for one that came before."""
        self.turns = np.cumsum(self.has(self.gloss, "but", "although"))
        self.pauses = np.cumsum(self.upos == code("PUNCT"))
        clauses = self.sentence + np.cumsum(self.has(self.upos, "PUNCT", "CCONJ", "SCONJ"))
        latest = np.maximum.accumulate(np.where(negators, clauses, -1))
        self.scope = (latest == clauses).astype(np.int64) + np.isin(clauses, clauses[negators])
        """2 from a negator to the end of its clause, and 1 before it."""

    def lexical_features(self) -> Codes:
        features = table(cross(f"{self.lang} form", self.form), cross(f"{self.lang} suffix", self.suffix))
        return np.asarray(np.column_stack([features, cross("gloss", self.gloss)]) * ~self.hidden[:, None])

    def syntactic_features(self) -> Codes:
        below = np.bincount(self.head, self.net * (self.head != self.index), len(self.head))
        return table(
            cross("upos", self.upos, self.inflection),
            cross("shape", self.shape, self.is_part),
            cross("attached", self.rel, self.upos[self.head], np.sign(self.head - self.index)),
            cross("rel", self.rel),
            cross("marker", self.marker),
            cross("polarity", self.grade),
            cross("polarity class", np.sign(self.grade), self.upos),
            cross("negated", np.sign(self.grade), self.negated),
            cross("scope", self.scope),
            cross("scope polarity", self.scope, np.sign(self.grade)),
            cross("polarity above", self.net[self.head], self.rel),
            cross("polarity below", np.sign(below).astype(np.int64)),
            cross("termhood", self.termhood, self.upos == code("NOUN")) * ~self.hidden,
        )

    def heads(self, first: Codes, last: Codes) -> Codes:
        """Of each run of words, the last one that is nearest the root, punctuation aside."""
        lengths = last - first + 1
        _, members = runs(first, lengths)
        height = -self.depth - 1000 * (self.upos == code("PUNCT"))
        ranks = height[members] * len(self.index) + members
        return np.asarray(np.maximum.reduceat(ranks, np.cumsum(lengths) - lengths) % len(self.index))


class Targets(NamedTuple):
    """Runs of words. An implicit target's is its sentence."""

    first: Codes
    last: Codes
    head: Codes
    implicit: Flags

    @classmethod
    def of(cls, batch: Batch, places: Sequence[Run]) -> "Targets":
        first, last, implicit = np.array(places, np.int64).T
        return cls(first, last, batch.heads(first, last), implicit > 0)


@lru_cache(maxsize=2**16)
def _letters(form: str) -> tuple[int, int, int]:
    """Compounds and inflections of one word share an end or a beginning."""
    return code(form[-5:].lower()), code(form[:4].lower()), min(len(form) // 3, 5)


class Terms:
    """Every run of words that might be a term, by first word and then by length."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        edge = ~batch.has(batch.upos, *_NO_EDGE, "ADP")
        openers = np.flatnonzero(edge)
        ends = (batch.firsts + batch.lengths)[batch.sentence[openers]]
        owner, last = runs(openers, np.minimum(ends - openers, LONGEST_TERM))
        first = openers[owner]

        def count(flags: Flags) -> Codes:
            sums = np.cumsum(flags)
            return np.asarray(sums[last] - sums[first] + flags[first])

        nominal = count(batch.has(batch.upos, "NOUN", "PROPN", "X")) > 0
        broken = count(batch.has(batch.form, ",", ";", ":", "!", "?", "but", "maar", "is", "was")) > 0
        closes = edge[last] & ~batch.has(batch.upos, "DET", "PRON")[last]
        kept = closes & ~broken & (nominal | (last - first < 2))
        self.first, self.last = first[kept], last[kept]
        self.head = batch.heads(self.first, self.last) if kept.any() else self.first

    def features(self) -> Codes:
        batch, first, last, head = self._batch, self.first, self.last, self.head
        owner, members = runs(first, last - first + 1)
        governors = batch.head[members]
        leaving = (governors < first[owner]) | (governors > last[owner]) | (governors == members)
        tops = np.minimum(np.bincount(owner, leaving, len(first)).astype(np.int64), 3)
        length = last - first

        def outside(edge: Codes, step: int) -> tuple[Codes, Codes]:
            governor = batch.beside(batch.head + 1, edge, step) - 1
            belongs = (governor >= first) & (governor <= last)
            return batch.beside(batch.upos, edge, step), belongs * batch.beside(batch.rel, edge, step)

        return table(
            cross("length", length, tops),
            cross("repeat", np.minimum(batch.repeat[first], batch.repeat[last])),
            cross("edges", batch.upos[first], batch.upos[last], np.minimum(length, 2)),
            cross("opening", (first != head) * batch.rel[first], batch.upos[first], batch.grade[first] != 0),
            cross("closing", (last != head) * batch.rel[last], tops),
            cross("before", *outside(first, -1)),
            cross("after", *outside(last, 1)),
            cross("capitals", batch.shape[first], batch.shape[last], batch.beside(batch.shape, first, -1)),
            (length == 1) * cross("pair", batch.lemma[first], batch.lemma[last]),
        )

    def keys(self) -> Codes:
        """What retraining remembers each by: its words, its head, and the head of a closing compound."""
        batch, first, last = self._batch, self.first, self.last
        return table(
            cross("term", batch.lemma[first], batch.lemma[last], np.minimum(last - first, 2)),
            cross("head length", batch.lemma[self.head], last > first),
            cross("ending", batch.row[last], last > first),
        )

    def particulars(self, chances: Scores) -> Codes:
        """What retraining needs to learn a user's words and conventions, given the starter's chances."""
        batch, first, last, head = self._batch, self.first, self.last, self.head
        lemma, length, home = batch.lemma, np.minimum(last - first, 2), batch.sentence[first]
        governor, capital = batch.head[head], 1 - batch.shape % 2
        owner, members = runs(first, last - first + 1)
        covered = np.bincount(members, chances[owner], len(batch.index))[head]
        elsewhere = np.searchsorted([0.2, 0.6, 1.2, 2.2], np.bincount(home, chances)[home] - covered)
        band = np.searchsorted([0.003, 0.02, 0.1, 0.3, 0.6, 0.85], chances)
        name = capital[first] + capital[last] + 3 * (first == batch.firsts[home])

        def edge(word: Codes, step: int) -> list[Codes]:
            pairs = ((each[word], batch.beside(each, word, step)) for each in (batch.upos, batch.shape))
            return [each for pair in pairs for each in pair]

        echoes = (
            batch.beside(batch.row, word, step) == batch.row[word] for word, step in ((first, -1), (last, 1))
        )
        ending, opening, size = np.array([_letters(token.form) for token in batch.tokens]).T
        return table(
            *self.keys().T,
            cross("band", band),
            cross("form", batch.form[head]),
            cross("last letters", ending[last]),
            cross("first letters", opening[head]),
            cross("letters", size[head], batch.is_part[head]),
            cross("head band", lemma[head], band // 2),
            cross("head shape", lemma[head], batch.shape[head], first == batch.firsts[home]),
            cross("left edge", *edge(first, -1)),
            cross("right edge", *edge(last, 1)),
            cross("echo", *echoes),
            cross("head", lemma[head]),
            cross("head relation", lemma[head], batch.rel[head]),
            cross("suffix", batch.suffix[last], length > 0),
            (length > 0) * cross("first", lemma[first]),
            (length > 0) * cross("last", lemma[last]),
            cross("word before", batch.beside(lemma, first, -1)),
            cross("word after", batch.beside(lemma, last, 1)),
            cross("relation", batch.rel[head], batch.marker[head]),
            cross("governor", batch.rel[head], lemma[governor]),
            cross("governor class", batch.rel[head], batch.upos[governor], batch.rel[governor]),
            cross("position", np.minimum(first - batch.firsts[home], 4)),
            cross("elsewhere", elsewhere),
            cross("elsewhere band", elsewhere, band),
            cross("rivals", np.searchsorted([0.1, 0.4], covered - chances), band),
            cross("repeat band", batch.repeat[head], band),
            cross("name", name, batch.marker[head]),
            cross("name elsewhere", name, elsewhere),
            cross(
                "name edges", name, length, batch.beside(capital, first, -1), batch.beside(capital, last, 1)
            ),
        )


class Views(Pairs):
    """A row for each word around each target."""

    def __init__(self, batch: Batch, targets: Targets) -> None:
        super().__init__(batch, targets.head)
        self._batch, self.targets = batch, targets
        self.implicit = targets.implicit[self.owner]
        self.inside = (self.word >= targets.first[self.owner]) & (self.word <= targets.last[self.owner])
        self.inside &= ~self.implicit

    def codes(self) -> Codes:
        batch, paths, head, word, implicit = self._batch, self.paths, self.verb, self.word, self.implicit
        side, steps = np.sign(word - head), paths.ups + paths.downs
        pauses = np.minimum(np.abs(batch.pauses[word] - batch.pauses[head]), 2)
        route = cross("route", paths.up, paths.down, implicit)
        return table(
            cross("distance", bucket(word - head), implicit, self.inside),
            cross("steps", paths.ups, paths.downs, implicit),
            cross("between", batch.turns[word] != batch.turns[head], pauses, side, implicit),
            cross("branch", batch.rel[paths.branch], np.minimum(paths.ups, 2), side, implicit),
            (paths.ups < 3) * cross("up", paths.up, np.minimum(paths.downs, 2), implicit),
            (steps < 4) * route,
            cross("judgement", batch.scope[word], np.sign(batch.grade[word])),
        )
