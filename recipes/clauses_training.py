"""Trains the network of `annotator.layers.clauses` with PyTorch, which only the recipes need."""

from collections.abc import Sequence

import numpy as np
import torch
from clauses_data import Lesson
from roles_steps import TrainingSteps
from signs_data import length_batches

from annotator.layers.clauses.features import ANCHORS, FORBIDDEN, Batch, encode
from annotator.layers.clauses.network import FITTING, KINDS, forward
from annotator.learning.codes import Codes, Vocabulary, runs
from annotator.learning.model import Arrays
from annotator.learning.recurrent import Tensor

_WORD, _WIDTH, _STATE, _PAIR, _HIDDEN = 48, 40, 48, 64, 96
_HIDDEN_FEATURES = {"pair": 0.15, "sign": 0.3}
_RAREST = {"pair": 40, "sign": 4}
_BATCH, _DROPOUT = 32, 0.25


class Course:
    """Lessons, encoded once."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.all = encode([each.trigger for each in lessons])
        self.firsts = np.cumsum(self.all.lengths) - self.all.lengths
        self.kinds = np.array([KINDS.index(each.label) if each.label in KINDS else -1 for each in lessons])
        self.fitting = FITTING[[int(each.trigger.coordinates) for each in lessons]]
        self.kinds[self.fitting[np.arange(len(lessons)), self.kinds] < 0] = -1
        edges = np.array([np.subtract((each.first, each.last), each.trigger.window[0]) for each in lessons])
        self.edges = edges.clip(0, self.all.lengths[:, None] - 1)
        is_allowed = self.all.allowed[self.firsts[:, None] + self.edges, [0, 1]] == 0
        self.has_edges = (self.kinds > 0)[:, None] & (self.edges == edges) & is_allowed
        self.vocabularies = {}
        for name, codes in (("pair", self.all.pairs), ("sign", self.all.signs)):
            found, counts = np.unique(codes, return_counts=True)
            self.vocabularies[name] = Vocabulary(
                np.union1d([0], found[counts >= _RAREST[name]]).astype(np.int32)
            )
        self.rows = self.all._replace(
            pairs=self.vocabularies["pair"].rows(self.all.pairs),
            signs=self.vocabularies["sign"].rows(self.all.signs),
        )

    def select(self, chosen: Codes) -> Batch:
        """Features come as rows of the vocabularies."""
        rows, lengths = self.rows, self.rows.lengths[chosen]
        _, pairs = runs(self.firsts[chosen], lengths)
        return Batch(
            lengths,
            rows.signs[chosen],
            torch.from_numpy(rows.classes[chosen]),
            rows.anchors[chosen] + (np.cumsum(lengths) - lengths - self.firsts[chosen])[:, None],
            rows.pairs[pairs],
            torch.from_numpy(rows.allowed[pairs]),
            torch.from_numpy(rows.states[rows.tokens[pairs]]),
            np.arange(len(pairs)),
        )


class Student(TrainingSteps):
    def __init__(self, course: Course, seed: int) -> None:
        torch.manual_seed(seed)
        torch.set_flush_denormal(True)
        self.course, self.random, self.parameters = course, np.random.default_rng(seed), {}
        self.vocabularies = course.vocabularies
        self.codes = {name: each.codes.astype(np.int32) for name, each in course.vocabularies.items()}
        self._masks = (torch.rand(2**23) > _DROPOUT) / (1 - _DROPOUT)
        for name, codes in self.codes.items():
            self._add(f"{name}.embeddings", len(codes), _WIDTH, spread=0.01)
            self.parameters[f"{name}.embeddings"].data[0] = 0
        pair = _WORD + _WIDTH + 2 * _STATE
        layers = {
            "states": (course.all.states.shape[1], _WORD),
            "span.forth": (_WORD + _WIDTH, 4 * _STATE),
            "span.back": (_WORD + _WIDTH, 4 * _STATE),
            "pairs": (pair, _PAIR),
            "edges": (_PAIR, 2 * len(KINDS[1:])),
            "any": (_PAIR, 2),
            "around": (ANCHORS * pair, _HIDDEN),
            "features": (_WIDTH + course.all.classes.shape[1], _HIDDEN),
            "kinds": (_HIDDEN, len(KINDS)),
        }
        for name, (inputs, outputs) in layers.items():
            self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5 * (name != "edges"))
            self._add(f"{name}.bias", outputs, spread=0)
            if name.startswith("span"):
                self._add(f"{name}.memory", _STATE, outputs, spread=0.6 * _STATE**-0.5)

    def embed(self, name: str, codes: Codes) -> Tensor:
        table, hidden = f"{name}.embeddings", _HIDDEN_FEATURES[name]
        shares = (
            (codes > 0)
            * (self.random.random(codes.shape, np.float32) > hidden)
            * np.float32(self._scale(table) / (1 - hidden))
        )
        return torch.nn.functional.embedding_bag(
            torch.from_numpy(codes),
            self.parameters[table],
            mode="sum",
            per_sample_weights=torch.from_numpy(shares),
        )

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        return super().dense(name, self._drop(inputs) if name == "states" else inputs)

    def learn(self, epochs: Sequence[Codes], rate: float) -> None:
        """Each epoch lists its lessons. The rate falls to nothing."""
        lengths = self.course.all.lengths
        batches = [
            epoch[rows] for epoch in epochs for rows in length_batches(lengths[epoch], _BATCH, self.random)
        ]
        optimiser = torch.optim.AdamW(
            self.parameters.values(), betas=(0.9, 0.99), weight_decay=0.1, fused=True
        )
        for done, chosen in enumerate(batches):
            optimiser.param_groups[0]["lr"] = rate * min((done + 1) / 30, 1 - done / len(batches))
            optimiser.zero_grad()
            self._loss(chosen).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters.values(), 3.0, foreach=True)
            optimiser.step()

    def arrays(self) -> Arrays:
        return self.export(list(self.parameters.values()))

    def _loss(self, chosen: Codes) -> Tensor:
        course, batch = self.course, self.course.select(chosen)
        kinds, edges = forward(self, batch)
        wanted = torch.from_numpy(course.kinds[chosen])
        loss = torch.nn.functional.cross_entropy(
            kinds + torch.from_numpy(course.fitting[chosen]), wanted, ignore_index=-1, reduction="sum"
        )
        owners, steps = runs(np.zeros_like(batch.lengths), batch.lengths)
        columns = course.kinds[chosen].clip(1) - 1
        padded = torch.full((len(chosen), batch.lengths.max(), 2), FORBIDDEN)
        padded[owners, steps] = edges[np.arange(len(owners)), :, columns[owners]] + batch.allowed
        logs = padded.log_softmax(1).gather(1, torch.from_numpy(course.edges[chosen])[:, None])[:, 0]
        return (loss - logs[torch.from_numpy(course.has_edges[chosen])].sum()) / _BATCH
