"""Suggests the clause around each sign that has one, and learns from people's corrections."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial

import numpy as np

from annotator.core.documents import Example
from annotator.core.items import Item, suggest
from annotator.core.progress import Progress, stage
from annotator.core.sentences import Token
from annotator.core.vectors import Vector
from annotator.layers import load_starter
from annotator.layers.clauses.adaptation import Correction, Marked, assign
from annotator.layers.clauses.decoding import Answer, Opinion, extents, nested
from annotator.layers.clauses.features import NAMES, Context, Trigger, describe
from annotator.layers.clauses.network import KINDS
from annotator.layers.clauses.triggers import (
    CHUNK,
    candidates,
    contexts,
    learn_openers,
    plausibility,
    triggers_of,
)
from annotator.layers.signs.finder import Sign
from annotator.learning.linear import rankings
from annotator.learning.model import Model
from annotator.learning.recurrent import members_of
from annotator.learning.reuse import in_batches, is_reusing, reused

_RANKED = 9
_EVEN = 0.5
_NO_CLAUSE = "none"


class Predictor:
    feature_names: Sequence[str] = NAMES

    def __init__(self, lang: str, adaptation: Model | None = None, starter: Model | None = None) -> None:
        """A recipe passes the starter model that it is trying out."""
        starter = starter or load_starter("clauses", lang)
        self.lang, self.name = lang, (adaptation or starter).name
        self._members = members_of(starter.arrays)
        self._kinds: Sequence[str] = adaptation.settings["kinds"] if adaptation else KINDS
        self._openers = frozenset(adaptation.settings["openers"] if adaptation else ())
        self._correction = Correction.from_arrays(adaptation.arrays) if adaptation else None

    def suggest(self, examples: Sequence[Example]) -> list[list[Item]]:
        suggested: list[list[Item]] = [[] for _ in examples]
        # The starter cannot find a clause at an implausible sign, but a project may have taught that.
        # Where models are compared, one reading of every sign serves them all.
        least = 0 if self._correction or is_reusing() else _EVEN
        for rows, opinion in self._opinions(examples, self._openers, least):
            answers = defaultdict[Context, list[Answer]](list)
            for answer in filter(None, self._answers(opinion)):
                answers[answer.trigger.context].append(answer)
            for context, own in answers.items():
                tokens = context.outline.tokens
                suggested[rows[context]] = [
                    suggest(((tokens[extent.first].start, tokens[extent.last].end),), ranking, self.name)
                    for extent, ranking in nested(own)
                ]
        return suggested

    def judge(self, triggers: Sequence[Trigger]) -> list[Answer | None]:
        """The source's task, in which the triggers are given. None stands for a wrong one."""
        return self._answers(Opinion.of(self._members, triggers, [1.0] * len(triggers)))

    def adapt(self, examples: Sequence[Example], name: str, progress: Progress) -> Model:
        kinds, openers = _kinds_of(examples), learn_openers(examples, self.lang)

        def lessons() -> Iterator[tuple[Opinion, list[Marked | None]]]:
            for rows, opinion in self._opinions(examples, openers):
                progress("Reading the sentences", 0.5 * min(rows.values()) / len(examples))
                yield opinion, assign(opinion, _marked(examples, rows, kinds))

        correction = Correction.fit(lessons(), len(kinds), stage(progress, 0.5, 1))
        return Model(name, {"kinds": kinds, "openers": openers}, correction.to_arrays())

    def vectors(self, examples: Sequence[Example]) -> Iterator[Vector]:
        """One for each sign, whose class is the type of the clause around it."""
        kinds = _kinds_of(examples)
        for rows, opinion in self._opinions(examples, learn_openers(examples, self.lang)):
            for trigger, span in zip(
                opinion.triggers, assign(opinion, _marked(examples, rows, kinds)), strict=True
            ):
                sentence = examples[rows[trigger.context]].sentence
                label = kinds[span.kind] if span else _NO_CLAUSE
                yield Vector(
                    describe(trigger, trigger.guess()), label, sentence, (trigger.sign.span(sentence.tokens),)
                )

    def _opinions(
        self, examples: Sequence[Example], openers: Collection[str], least: float = 0
    ) -> Iterator[tuple[dict[Context, int], Opinion]]:
        """A chunk at a time, with each sentence's place among the examples."""
        found = [
            (row, (each.sentence.tokens, signs))
            for row, each in enumerate(examples)
            if (signs := candidates(each.sentence.tokens, self.lang, openers))
        ]
        for chunk in map(dict, in_batches(Opinion, found, lambda each: each[1][0], lambda _: 1, CHUNK)):
            asked = Opinion, least, *(tuple(signs) for _, signs in chunk.values())
            sources = [tokens for tokens, _ in chunk.values()]
            read, opinions = reused(asked, sources, partial(self._read, list(chunk.values()), least))
            rows = dict(zip(read, chunk, strict=True))
            yield from ((rows, opinion) for opinion in opinions)

    def _read(
        self, found: Sequence[tuple[Sequence[Token], Sequence[Sign]]], least: float
    ) -> tuple[list[Context], list[Opinion]]:
        read = list(contexts(found, self.lang))
        shares = {
            trigger: share
            for context in read
            for trigger in triggers_of(context, self.lang)
            if (share := plausibility(trigger, self.lang)) >= least
        }
        return read, [
            Opinion.of(self._members, triggers, [shares[each] for each in triggers])
            for triggers in _parts(list(shares))
        ]

    def _answers(self, opinion: Opinion) -> list[Answer | None]:
        correction = self._correction
        shares = correction.kind_shares(opinion) if correction else opinion.kinds
        best = shares[:, 1:].argmax(axis=1) + 1
        logs = correction.edge_logs(opinion, best) if correction else opinion.edge_logs(best)
        return [
            Answer(trigger, ranking, found) if wrong < _EVEN and (found := extents(trigger, own)) else None
            for trigger, wrong, ranking, own in zip(
                opinion.triggers,
                shares[:, 0],
                rankings(shares[:, 1:], self._kinds[1:], _RANKED),
                np.split(logs, np.cumsum(opinion.batch.lengths)[:-1]),
                strict=True,
            )
        ]


def _parts(triggers: Sequence[Trigger]) -> Iterator[list[Trigger]]:
    """Whole sentences, few enough to keep memory flat."""
    part: list[Trigger] = []
    pairs = 0
    for trigger in triggers:
        if pairs > 8000 and trigger.context is not part[-1].context:
            yield part
            part, pairs = [], 0
        part.append(trigger)
        pairs += len(trigger.window)
    if part:
        yield part


def _kinds_of(examples: Sequence[Example]) -> list[str]:
    return [*KINDS, *sorted({item.label for each in examples for item in each.items} - set(KINDS))]


def _marked(
    examples: Sequence[Example], rows: dict[Context, int], kinds: Sequence[str]
) -> dict[Context, list[Marked]]:
    return {
        context: [
            Marked(kinds.index(item.label), inside[0], inside[-1])
            for item in examples[row].items
            if item.label
            and item.status != "rejected"
            and (inside := examples[row].sentence.indices(item.fragments))
        ]
        for context, row in rows.items()
    }
