"""Trains the coreference network, then the entity weights and the confidence on top of it."""

import random
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from coreference_data import Text
from roles_steps import TrainingSteps
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding_bag

from annotator.layers.coreference.candidates import APPOSITION, PREDICATE
from annotator.layers.coreference.edges import Edges
from annotator.layers.coreference.mentions import Mentions
from annotator.layers.coreference.network import Network
from annotator.layers.coreference.pairs import Pairing, Pairs
from annotator.layers.coreference.reading import Answers
from annotator.layers.coreference.words import Words
from annotator.learning.codes import Codes, Vocabulary, runs
from annotator.learning.model import Arrays, Model
from annotator.learning.recurrent import Tensor

STATE, PAIR, EDGE, MEMORY = 96, 64, 32, 48
WIDTHS = {"vectors": 64, "words": STATE, "mentions": STATE, "detection": 2, "seeks": 32, "offers": 32}
WIDTHS |= dict.fromkeys(("flags", "likeness", "anaphor", "antecedent"), PAIR)
WIDTHS |= dict.fromkeys(("head", "inner", "outer"), 2 * EDGE) | {"pairs": 48, "link": 1, "boundary": 1}
TYPES = [
    "person",
    "organization",
    "place",
    "time",
    "event",
    "abstract",
    "object",
    "substance",
    "animal",
    "plant",
]
WIDTHS["type"] = len(TYPES) + 1
TABLES = {
    "lexical": (32, 0.3, 8),
    "syntactic": (32, 0.1, 4),
    "mention": (STATE, 0.1, 4),
    "pair": (PAIR, 0.0, 4),
    "edge": (EDGE, 0.1, 12),
}
"""Each table's width, how often one of its features is hidden, and how often one must occur."""
RATE, DECAY, BLOCK, VECTOR_SCALE = 3e-3, 0.15, 500, 6.0


class Steps(TrainingSteps):
    """Layers take their sizes from the first input that they see."""

    def __init__(self, vocabularies: dict[str, Codes], seed: int, dropout: float) -> None:
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        self.codes = {name: codes.astype(np.int32) for name, codes in vocabularies.items()}
        self.random, self.parameters = np.random.default_rng(seed), {}
        self.vocabularies = {name: Vocabulary(codes) for name, codes in self.codes.items()}
        self._masks = (torch.rand(2**23) > dropout) / (1 - dropout)
        for name, codes in self.codes.items():
            self._add(f"{name}.embeddings", len(codes), TABLES[name][0], spread=0.03)
            self.parameters[f"{name}.embeddings"].data[0] = 0
        inputs = WIDTHS["vectors"] + TABLES["lexical"][0] + TABLES["syntactic"][0]
        for direction in ("forth", "back"):
            self._layer(f"sentence.{direction}", inputs, 4 * MEMORY)
            self._add(f"sentence.{direction}.memory", MEMORY, 4 * MEMORY, spread=0.6 * MEMORY**-0.5)

    def _layer(self, name: str, inputs: int, outputs: int) -> None:
        self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5)
        self._add(f"{name}.bias", outputs, spread=0)

    def _scale(self, name: str) -> float:
        return VECTOR_SCALE if name == "vectors.weights" else 1

    def embed(self, name: str, codes: Codes) -> Tensor:
        hidden = TABLES[name][1]
        rows = self.vocabularies[name].rows(codes.astype(np.int64))
        if hidden:
            rows *= self.random.random(rows.shape) > hidden
        weights = self.parameters[f"{name}.embeddings"]
        return embedding_bag(torch.from_numpy(rows).long(), weights, mode="sum") / (1 - hidden)

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        inputs = torch.as_tensor(inputs).float()
        if f"{name}.bias" not in self.parameters:
            self._layer(name, inputs.shape[1], WIDTHS[name])
        if name == "vectors":
            inputs = self._drop(inputs) * VECTOR_SCALE
        return torch.addmm(self.parameters[f"{name}.bias"], inputs, self.parameters[f"{name}.weights"])

    def activate(self, inputs: Tensor) -> Tensor:
        """Pairs and edges are many and their layers small, so they need no dropout."""
        return super().activate(inputs) if inputs.shape[1] == STATE else torch.relu(inputs)


class Extras(NamedTuple):
    """What a fully annotated text teaches besides links."""

    edges: Edges
    right_edges: np.ndarray
    detection: np.ndarray
    types: Codes
    """-1 where the corpus gives none."""


class Lesson(NamedTuple):
    mentions: Mentions
    block: slice
    pairs: Pairs
    links: np.ndarray
    """Which pairs are right, or the probabilities that the teacher gives them."""
    extras: Extras | None
    memory: torch.Tensor
    """The latest states of the document's candidates, for antecedents in other blocks."""


def lessons(text: Text, lang: str) -> list[Lesson]:
    mentions = Mentions(Words(text.sentences, lang))
    answers, pairing = Answers.of(mentions, text.chains), Pairing(mentions)
    if text.partial:
        # LitBank links predicates and appositions to their subjects, and OntoNotes does not.
        answers.chain[np.isin(mentions.role, (PREDICATE, APPOSITION))] = -1
    chained = (answers.chain >= 0) & (np.bincount(answers.chain + 1)[answers.chain + 1] > 1)
    anaphoric = chained.copy()
    anaphoric[np.unique(answers.chain, return_index=True)[1]] = False
    types, spanned = np.full(len(mentions), len(TYPES) if text.types else -1), answers.chain >= 0
    for place, candidate in mentions.align(text.types).items():
        types[candidate] = TYPES.index(text.types[place])
        # GUM's own mentions have OntoNotes' boundaries, except that they leave out appositions.
        children = mentions.words.children.get(mentions.head[candidate], ())
        if not spanned[candidate] and all(mentions.words.tokens[at].rel != "appos" for at in children):
            spanned[candidate], answers.extent[candidate] = True, mentions.words.extent(place)
    memory, found = torch.zeros(len(mentions), STATE), []
    for block in mentions.words.blocks(BLOCK):
        own = np.arange(len(mentions))[mentions.within(block)]
        if len(own):
            pairs = pairing.pairs(own)
            pairs = pairs._replace(
                flags=pairs.flags.astype(np.float16), features=pairs.features.astype(np.int16)
            )
            extras = None
            if not text.partial and spanned[own].any():
                edges, detection = Edges(mentions, own[spanned[own]]), np.stack([chained, anaphoric], axis=1)
                extras = Extras(edges, answers.edges(edges), detection[own], types[own])
            found.append(Lesson(mentions, block, pairs, answers.links(pairs), extras, memory))
    return found


def borrowed(text: Text) -> list[Lesson]:
    """English lessons for the Dutch model: links alone, without the vectors, which lie in another space."""
    own = lessons(text, "en")
    own[0].mentions.words.vectors[:] = 0
    return [each._replace(extras=None) for each in own]


def _totals(scores: torch.Tensor, counted: torch.Tensor, lengths: Codes) -> torch.Tensor:
    """The odds of the counted options, summed over each run."""
    odds = scores.double().clamp(-200, 200).exp() * counted
    owners = torch.from_numpy(runs(lengths, lengths)[0])
    return torch.zeros(len(lengths), dtype=torch.double).index_add(0, owners, odds)


def _choice_loss(scores: torch.Tensor, right: np.ndarray, lengths: Codes) -> torch.Tensor:
    """Minus the log probability of the right options, over the runs that have one."""
    good, total = (_totals(scores, each, lengths) for each in (torch.from_numpy(right), torch.ones(1)))
    return -(good / total)[good > 0].log().sum()


def _loss(network: Network, lesson: Lesson) -> torch.Tensor:
    mentions, block = lesson.mentions, lesson.block
    words, own = network.read(mentions.words, block), mentions.within(block)
    states = network.mentions(words, mentions, block)
    lesson.memory[own] = states.detach()
    links = network.links(torch.cat([lesson.memory[: own.start], states]), lesson.pairs)
    if lesson.extras is None:
        if lesson.links.dtype == bool:
            return _choice_loss(links, lesson.links, lesson.pairs.lengths)
        wanted = torch.from_numpy(lesson.links)
        return _totals(links, torch.ones(1), lesson.pairs.lengths).log().sum() - (links * wanted).sum()
    edges, right_edges, detection, types = lesson.extras
    detected, typed = network.detect(states), network.steps.dense("type", states)
    return (
        _choice_loss(links, lesson.links, lesson.pairs.lengths)
        + 0.5 * _choice_loss(network.edges(words, edges, block), right_edges, edges.lengths)
        + 0.2 * binary_cross_entropy_with_logits(detected, torch.tensor(detection).float(), reduction="sum")
        + 0.3 * cross_entropy(typed, torch.from_numpy(types), ignore_index=-1, reduction="sum")
    )


def _vocabularies(course: Sequence[Lesson]) -> dict[str, Codes]:
    def frequent(name: str, tables: Iterable[Codes]) -> Codes:
        codes, counts = np.unique(np.concatenate([each.ravel() for each in tables]), return_counts=True)
        return np.union1d(0, codes[counts >= TABLES[name][2]])

    return {
        "lexical": frequent("lexical", (each.mentions.words.lexical_features(each.block) for each in course)),
        "syntactic": frequent(
            "syntactic", (each.mentions.words.syntactic_features(each.block) for each in course)
        ),
        "mention": frequent(
            "mention", (each.mentions.features(each.mentions.within(each.block)) for each in course)
        ),
        "edge": frequent("edge", (each.extras.edges.features for each in course if each.extras)),
        "pair": frequent("pair", (np.unique(each.pairs.features) for each in course)),
    }


def train(
    course: Sequence[Lesson], epochs: int, seed: int, dropout: float, start: Arrays | None = None
) -> Arrays:
    """Each epoch reads all complete texts and half of the partial ones. The result is a running average."""
    complete, partial = ([each for each in course if (each.extras is None) == flag] for flag in (False, True))
    steps, chance = Steps(_vocabularies(course), seed, dropout), random.Random(seed)
    network = Network(steps)
    for lesson in course:
        lesson.memory.zero_()
    _loss(network, complete[0])
    if start:
        steps.start_from(start)
    rate = RATE / 3 if start else RATE
    parameters = list(steps.parameters.values())
    optimiser = torch.optim.AdamW(parameters, RATE, betas=(0.9, 0.99), weight_decay=DECAY, fused=True)
    average = [each.detach().clone() for each in parameters]
    total, done = epochs * (len(complete) + len(partial) // 2), 0
    for epoch in range(epochs):
        plan = complete + chance.sample(partial, len(partial) // 2)
        chance.shuffle(plan)
        losses = 0.0
        for lesson in plan:
            done += 1
            optimiser.param_groups[0]["lr"] = rate * min(done / 50, 1.15 - done / total, 1)
            optimiser.zero_grad()
            (loss := _loss(network, lesson)).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 100, foreach=True)
            optimiser.step()
            with torch.no_grad():
                for name in TABLES:
                    steps.parameters[f"{name}.embeddings"][0] = 0
                torch._foreach_lerp_(average, parameters, min(1, 6 / done))
            losses += loss.item()
        print(f"epoch {epoch + 1}: loss {losses / len(plan):.1f}, {time.process_time():.0f} s", flush=True)
    return steps.export(average)


def as_model(lang: str, members: Sequence[Arrays], **settings: Any) -> Model:
    arrays = {
        f"{at}/{name}": array
        for at, own in enumerate(members)
        for name, array in own.items()
        if not name.startswith("type.")
    }
    return Model(f"coreference-{lang}", {"entities": {}, "calibration": [1, 0]} | settings, arrays)
