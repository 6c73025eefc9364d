"""Trains the network of `annotator.layers.roles` with PyTorch, which only the recipes need."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import torch
from roles_data import Lesson
from roles_network import TrainingNetwork
from roles_steps import TREEBANK_CLASSES, TrainingSteps
from scipy.optimize import minimize
from torch.nn.functional import cross_entropy

from annotator.layers.roles.attachments import Candidates
from annotator.layers.roles.pairs import Edges, Pairs
from annotator.layers.roles.rolesets import Inventory, Senses
from annotator.layers.roles.words import Words
from annotator.learning.codes import Codes, as_hashed, normalise_runs
from annotator.learning.features import frequent, restrict
from annotator.learning.model import Arrays, Model

_UNKNOWN_WORDS = 0.06
"""How often a word's vector is hidden while the English network learns."""
_RAREST = {"lexical": 6, "pair": 9, "evidence": 2, "frame": 3, "role": 4, "sense": 3}
"""How often a feature must occur to get an embedding; 3 for tables that are not listed."""


@dataclass
class Course:
    """The lessons of one language."""

    lang: str
    model: Model
    """Its labels, glosses and inventory."""
    draw: Callable[[np.random.Generator], list[Lesson]]
    """The lessons of one epoch."""
    rename: Callable[[str], str] = str
    rotation: np.ndarray | None = None
    """From this language's word vectors to the English ones."""
    doubt: Callable[[Pairs], np.ndarray] | None = None
    """For each candidate, the weight of the finding that it has no role."""
    teaches_senses: bool = True
    batch_words: int = 450
    inventory: Inventory = field(init=False)

    def __post_init__(self) -> None:
        self.inventory = Inventory(self.model, self.lang)


class Batch:
    def __init__(self, lessons: Sequence[Lesson], course: Course, labels: Sequence[str]) -> None:
        self.course = course
        self.words = words = Words(
            [each.sentence for each in lessons], course.lang, course.model.settings["glosses"]
        )
        placed = [
            (frame, first, each.complete)
            for each, first in zip(lessons, words.firsts, strict=True)
            for frame in each.frames
        ]
        predicates = np.array([first + frame.word for frame, first, _ in placed], np.int64)
        nominal = [frame.nominal for frame, _, _ in placed]
        self.corrections = (
            Corrections(words, lessons) if course.lang == "en" and course.teaches_senses else None
        )
        self.is_predicate = np.where(np.array([each.complete for each in lessons])[words.sentence], 0, -100)
        self.is_predicate[predicates] = np.where(nominal, -100, 1)

        verbs = course.inventory.verbs(words, predicates, nominal)
        options = []
        for verb, (frame, _, counted) in zip(verbs, placed, strict=True):
            # A predicate must not see itself in the counts, or every roleset would seem familiar.
            counts = dict(course.inventory.entries.get(verb.entry, {}))
            counts[frame.roleset] = max(0, counts.get(frame.roleset, 0) - counted)
            options.append(counts)
        self.senses = Senses(words, verbs, options)
        self.sense = np.array(
            [list(counts).index(each[0].roleset) for counts, each in zip(options, placed, strict=True)]
        )
        self.described = course.inventory.describe(self.senses.names)[0]
        # The frame files illustrate rare senses as fully as common ones: they must not skew the counts.
        self.counted = np.array([counted for _, _, counted in placed])[self.senses.owner]
        self.senses.counts[~self.counted] = 0

        known = [each for each in placed if each[0].arguments is not None] or placed[:1]
        self.rolesets = [frame.roleset for frame, _, _ in known]
        self.pairs = pairs = Pairs(words, np.array([first + frame.word for frame, first, _ in known]))
        self.features = pairs.features(self.rolesets)
        self.role = np.full(len(pairs.word), labels.index(""))
        heads, bounds = [], []
        for number, (frame, first, _) in enumerate(known):
            if frame.arguments is None:
                self.role[:] = -100
            for label, head, start, end in frame.arguments or ():
                if (row := pairs.row(number, first + head)) is not None:
                    name = course.rename(label)
                    self.role[row] = labels.index(name) if name in labels else -100
                    heads.append(row)
                    bounds += [row - head + start, row - head + end]
        self.edges = Edges(pairs, np.array(heads)) if heads and course.lang == "en" else None
        if self.edges:
            self.bound = np.clip(
                np.array(bounds) - self.edges.pair[self.edges.firsts], 0, self.edges.lengths - 1
            )

    def loss(self, steps: TrainingSteps, none: int) -> torch.Tensor:
        network, course = TrainingNetwork(steps, self.course.inventory), self.course
        vectors, rows = self.words.vectors()
        vectors = vectors if course.rotation is None else vectors @ course.rotation
        if self.corrections:
            vectors = vectors * (steps.random.random((len(vectors), 1)) > _UNKNOWN_WORDS)
        states = network.read(self.words, torch.from_numpy(vectors), rows)
        total, features, attachments = torch.zeros(()), self.features, None
        if self.corrections:
            candidates = self.corrections.candidates
            heads = network.heads(states, candidates)
            total = self.corrections.loss(steps, states, heads)
            states, attachments = network.mend(states, self.words, candidates, heads)
            features = np.hstack([features, attachments.routes(self.pairs)])
        paired = network.pairs(states, self.pairs, features, self.rolesets)
        losses = _losses(network.roles(paired, self.pairs, self.rolesets), self.role)
        if course.doubt:
            losses = losses * torch.from_numpy(np.where(self.role == none, course.doubt(self.pairs), 1))
        total = total + losses.sum()
        if self.edges:
            features = self.edges.features()
            if attachments:
                features = np.hstack([features, attachments.sides(self.edges)])
            scores = network.edges(paired, self.edges, features)
            total = total + 0.7 * _choice(scores, self.edges.lengths, self.bound).sum()
        if course.teaches_senses:
            total = total + _losses(network.predicates(states), self.is_predicate).sum()

            total = (
                total
                + 0.7
                * _choice(
                    network.senses(states, self.senses, self.described, self.senses.features()),
                    self.senses.lengths,
                    self.sense,
                ).sum()
            )
        return total / course.batch_words

    def codes(self) -> Iterator[tuple[str, Codes]]:
        yield "lexical", self.words.lexical_features()
        yield "syntactic", self.words.syntactic_features()
        yield "pair", self.features
        whole, parts = self.course.inventory.describe(self.rolesets)
        yield from (("frame", whole), ("role", parts))
        if self.edges:
            yield "edge", self.edges.features()
        if self.course.teaches_senses:
            right = (self.senses.firsts + self.sense)[self.senses.lengths > 1]
            yield "sense", self.described[right]
            yield "evidence", self.senses.features()


class Corrections:
    """The treebank's tags, relations and heads, which teach where the parser tends to be wrong."""

    _classes: ClassVar[dict[str, dict[str, int]]] = {"tag": {}, "relation": {}}

    def __init__(self, words: Words, lessons: Sequence[Lesson]) -> None:
        self.candidates = Candidates(words)
        self.heads = np.full(len(words.index), -100)
        self.targets = {name: self.heads.copy() for name in self._classes}
        for each, first in zip(lessons, words.firsts.tolist(), strict=True):
            for index, word in enumerate(each.treebank if each.sentence.source == "parser" else (), first):
                if word:
                    self.heads[index] = first + word[2] - self.candidates.lows[index]
                    for (name, seen), value in zip(self._classes.items(), word[:2], strict=True):
                        self.targets[name][index] = seen.setdefault(value, len(seen)) % TREEBANK_CLASSES
        self.heads[(self.heads < 0) | (self.heads >= self.candidates.lengths)] = -100

    def loss(self, steps: TrainingSteps, states: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        labels = (
            _losses(steps.dense(f"treebank.{name}", states), each) for name, each in self.targets.items()
        )
        return (0.5 * _choice(heads, self.candidates.lengths, self.heads) + 0.3 * sum(labels)).sum()


def _losses(scores: torch.Tensor, targets: Codes) -> torch.Tensor:
    return cross_entropy(scores.float(), torch.from_numpy(targets), reduction="none")


def _choice(scores: torch.Tensor, lengths: Codes, targets: Codes) -> torch.Tensor:
    """The loss of choosing one row from each run."""
    filled = torch.from_numpy(np.arange(lengths.max()) < lengths[:, None])
    return _losses(torch.full(filled.shape, -1e4).masked_scatter(filled, scores.float()), targets)


def _groups(course: Course, lessons: Sequence[Lesson], random: np.random.Generator) -> Iterator[list[Lesson]]:
    """Sentences of about one length, so that little is padded."""
    sizes = np.array([len(each.sentence.tokens) for each in lessons])
    order = np.argsort(sizes * random.uniform(0.85, 1.15, len(sizes)))
    for group in np.split(order, np.flatnonzero(np.diff(np.cumsum(sizes[order]) // course.batch_words)) + 1):
        if any(lessons[index].frames for index in group):
            yield [lessons[index] for index in group]


def vocabularies(course: Course, lessons: Sequence[Lesson], rarest: int = 0) -> dict[str, Codes]:
    """For each table of embeddings, the features that these lessons have often enough."""
    found = defaultdict(list)
    for group in _groups(course, lessons, np.random.default_rng(0)):
        for name, codes in Batch(group, course, course.model.settings["labels"]).codes():
            found[name].append(codes[codes > 0].astype(np.int32))
    counted = {name: np.unique(np.concatenate(codes), return_counts=True) for name, codes in found.items()}
    return {
        name: np.append(0, codes[counts >= (rarest or _RAREST.get(name, 3))])
        for name, (codes, counts) in counted.items()
    }


def linear_senses(course: Course, lessons: Sequence[Lesson]) -> Arrays:
    """Logistic regression over each verb's rolesets."""
    found = []
    for group in _groups(course, lessons, np.random.default_rng(0)):
        batch = Batch(group, course, course.model.settings["labels"])
        senses, crossed = batch.senses, batch.senses.crossed(batch.described)
        crossed[~batch.counted, 0] = 0
        right = np.isin(np.arange(len(crossed)), senses.firsts + batch.sense)
        rows = (senses.lengths > 1)[senses.owner]
        found.append(
            (np.hstack([senses.features(), crossed])[rows], right[rows], senses.lengths[senses.lengths > 1])
        )
    codes, right, lengths = map(np.concatenate, zip(*found, strict=True))
    vocabulary = frequent(as_hashed(codes[right]))
    matrix = restrict(as_hashed(codes), vocabulary)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = normalise_runs(matrix @ weights, lengths)
        return weights @ weights / 2 - logs[right].sum(), matrix.T @ (np.exp(logs) - right) + weights

    weights = minimize(
        loss, np.zeros(len(vocabulary)), jac=True, method="L-BFGS-B", options={"maxiter": 80}
    ).x
    kept = np.abs(weights) > 0.02
    return {
        "linear.codes": np.append(0, vocabulary[kept]).astype(np.int32),
        "linear.embeddings": np.append(0, weights[kept]).astype(np.float16)[:, None],
    }


def train(steps: TrainingSteps, courses: Sequence[Course], epochs: int, rate: float) -> Arrays:
    """A running average of the weights. The first course gives the labels."""
    random, labels = np.random.default_rng(0), courses[0].model.settings["labels"]
    parameters = list(steps.parameters.values())
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    average = [parameter.detach().clone() for parameter in parameters]
    for epoch in range(epochs):
        groups = [
            (group, course) for course in courses for group in _groups(course, course.draw(random), random)
        ]
        total = 0.0
        for step, index in enumerate(random.permutation(len(groups))):
            done = (epoch + step / len(groups)) / epochs
            optimiser.param_groups[0]["lr"] = rate * min(done * 40 + 0.02, 1, 1.4 * (1 - done) + 0.1)
            loss = Batch(*groups[index], labels).loss(steps, labels.index(""))
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimiser.step()
            total += loss.item() / len(groups)
            if step % 8 == 0:
                for mean, parameter in zip(average, parameters, strict=True):
                    mean.lerp_(parameter.detach(), min(1, 60 / (epochs * len(groups))))
        print(f"Epoch {epoch + 1}: loss {total:.4f}, {time.process_time():.0f} s", flush=True)

    return steps.export(average)
