"""Trains the network of `annotator.layers.discourse` with PyTorch, which only the recipes need."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from roles_steps import TrainingSteps
from signs_data import length_batches
from torch.nn.functional import cross_entropy, embedding_bag

from annotator.core.documents import Example
from annotator.layers.discourse.features import ANCHORS, cut_features
from annotator.layers.discourse.lessons import lessons_of
from annotator.layers.discourse.network import Batch, encode, read_cuts, read_words
from annotator.layers.discourse.reading import Reading
from annotator.learning.codes import Codes, Vocabulary, runs
from annotator.learning.model import Arrays
from annotator.learning.recurrent import Tensor

_WIDTH, _STATE, _HIDDEN = 48, 56, 96
_BATCH, _DROPOUT, _RATE, _HIDDEN_IN_CUTS = 32, 0.3, 0.005, 0.4


class Caution(NamedTuple):
    rarest: int
    """How often a feature must occur."""
    hidden: float
    """How often a feature of a word is hidden."""
    decay: float


_CAUTION = {True: Caution(20, 0.5, 0.6), False: Caution(6, 0.3, 0.2)}
"""By whether the model is lexical: that one has more to learn by heart."""


class Course:
    """Sentences, encoded once."""

    def __init__(self, examples: Sequence[Example], is_lexical: bool) -> None:
        self.caution = _CAUTION[is_lexical]
        self.reading = reading = Reading([each.sentence for each in examples], "en")
        self.lessons = lessons = lessons_of(reading, examples)
        self.pairs = sorted(set(lessons.pairs))
        self.labels = np.full(len(lessons.right), -1)
        self.labels[lessons.right] = [self.pairs.index(pair) for pair in lessons.pairs]
        self.all = encode(reading, is_lexical)
        features = {"word": self.all.features, "cut": cut_features(reading, lessons.cuts, is_lexical)}
        self.vocabularies = {}
        for name, codes in features.items():
            found, counts = np.unique(codes, return_counts=True)
            self.vocabularies[name] = Vocabulary(
                np.union1d([0], found[counts >= self.caution.rarest]).astype(np.int32)
            )
        self.rows = {name: self.vocabularies[name].rows(codes) for name, codes in features.items()}
        self.anchors = lessons.cuts.anchors
        owners = np.searchsorted(reading.firsts, lessons.cuts.first, side="right") - 1
        self.cut_edges = np.searchsorted(owners, np.arange(len(examples) + 1))
        self.nodes = np.repeat(np.arange(len(lessons.lengths)), lessons.lengths)


class Student(TrainingSteps):
    def __init__(self, course: Course, seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        torch.set_num_threads(1)
        self.course, self.random, self.parameters = course, np.random.default_rng(seed), {}
        self.codes = {name: each.codes.astype(np.int32) for name, each in course.vocabularies.items()}
        self._masks = (torch.rand(2**22) > _DROPOUT) / (1 - _DROPOUT)
        for name, codes in self.codes.items():
            self._add(f"{name}.embeddings", len(codes), _WIDTH, spread=0.01)
            self.parameters[f"{name}.embeddings"].data[0] = 0
        layers = {
            "states": (_WIDTH, _STATE),
            "opens": (_STATE, 2),
            "around": (ANCHORS * _STATE, _HIDDEN),
            "features": (_WIDTH, _HIDDEN),
            "cuts": (_HIDDEN, 1),
            "labels": (_HIDDEN, len(course.pairs)),
        }
        if course.all.vectors is not None:
            layers |= {
                "vectors": (course.all.vectors.shape[1], _WIDTH),
                "states": (2 * _WIDTH + 2 * _STATE, _STATE),
            }
            for name in ("sentence.forth", "sentence.back"):
                layers[name] = 2 * _WIDTH, 4 * _STATE
                self._add(f"{name}.memory", _STATE, 4 * _STATE, spread=0.6 * _STATE**-0.5)
        for name, (inputs, outputs) in layers.items():
            self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5)
            self._add(f"{name}.bias", outputs, spread=0)

    def embed(self, name: str, codes: Codes) -> Tensor:
        table, hidden = (
            f"{name}.embeddings",
            self.course.caution.hidden if name == "word" else _HIDDEN_IN_CUTS,
        )
        kept = (codes > 0) & (self.random.random(codes.shape, np.float32) > hidden)
        shares = torch.from_numpy(kept * np.float32(self._scale(table) / (1 - hidden)))
        return embedding_bag(
            torch.from_numpy(codes), self.parameters[table], mode="sum", per_sample_weights=shares
        )

    def learn(self, epochs: Sequence[Codes]) -> Arrays:
        """Each epoch lists its sentences. The rate falls to nothing."""
        lengths = self.course.reading.lengths
        batches = [
            epoch[rows] for epoch in epochs for rows in length_batches(lengths[epoch], _BATCH, self.random)
        ]
        parameters = list(self.parameters.values())
        optimiser = torch.optim.AdamW(
            parameters, betas=(0.9, 0.99), weight_decay=self.course.caution.decay, fused=True
        )
        for done, chosen in enumerate(batches):
            optimiser.param_groups[0]["lr"] = _RATE * min((done + 1) / 30, 1 - done / len(batches))
            optimiser.zero_grad()
            (self._loss(chosen) / _BATCH).backward()
            optimiser.step()
        return self.export(parameters)

    def _loss(self, chosen: Codes) -> Tensor:
        course, reading = self.course, self.course.reading
        lengths = reading.lengths[chosen]
        _, tokens = runs(reading.firsts[chosen], lengths)
        distinct, words = np.unique(course.all.words[tokens], return_inverse=True)
        vectors = None if course.all.vectors is None else torch.from_numpy(course.all.vectors[distinct])
        states = read_words(self, Batch(lengths, course.rows["word"][tokens], vectors, words))
        opens = np.where(reading.positions[tokens] > 0, course.lessons.opens[tokens], -1)
        loss = _surprise(self.dense("opens", states), opens)
        owners, cuts = runs(course.cut_edges[chosen], np.diff(course.cut_edges)[chosen])
        if not len(cuts):
            return loss
        shifts = np.cumsum(lengths) - lengths - reading.firsts[chosen]
        hidden = read_cuts(
            self, states, course.rows["cut"][cuts], course.anchors[cuts] + shifts[owners, None]
        )
        nodes = torch.from_numpy(np.unique(course.nodes[cuts], return_inverse=True)[1])
        weights = self.dense("cuts", hidden)[:, 0].clamp(-30, 30).exp()
        total, right = (
            torch.zeros(int(nodes.max()) + 1).index_add(0, nodes, each)
            for each in (weights, weights * torch.from_numpy(course.lessons.right[cuts]))
        )
        return (
            loss
            + (total.log() - right.log()).sum()
            + _surprise(self.dense("labels", hidden), course.labels[cuts])
        )


def _surprise(scores: Tensor, wanted: Codes) -> Tensor:
    return cross_entropy(scores, torch.from_numpy(wanted), ignore_index=-1, reduction="sum")
