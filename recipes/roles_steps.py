"""The steps of `annotator.learning.recurrent` in PyTorch, with dropout."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch.nn.functional import embedding_bag

from annotator.learning.codes import Codes, Vocabulary, runs
from annotator.learning.model import Arrays
from annotator.learning.recurrent import Steps, Tensor

_WORD, _SENTENCE, _STATE, _PAIR, _CLAUSE, _SMALL = 64, 128, 160, 128, 80, 48
_INPUT = 96 + 2 * _WORD
TREEBANK_CLASSES = 64
_TABLES = {
    "lexical": (_WORD, 0.25),
    "syntactic": (_WORD, 0.1),
    "pair": (_WORD, 0.2),
    "frame": (_SMALL, 0.2),
    "role": (32, 0.2),
    "sense": (_SMALL, 0.2),
    "edge": (_SMALL, 0.1),
    "evidence": (1, 0.1),
    "treebank": (32, 0.0),
}
"""Each table's width, and how often one of its features is hidden."""
_DENSE = {
    "vectors": (300, 96),
    "words": (_INPUT + 2 * _SENTENCE, _STATE),
    "dependent": (_STATE, 96),
    "governor": (_STATE, 64),
    "tree": (_STATE + 96 + 64, _STATE),
    "predicate": (_STATE, 2),
    "context": (_STATE, _SMALL),
    "around": (4 * _STATE, _SMALL),
    "verb": (_STATE + _SMALL, _PAIR),
    "candidate": (_STATE, _PAIR),
    "route": (_WORD, _PAIR),
    "pairs": (_PAIR + 2 * _CLAUSE, _PAIR),
    "filler": (_PAIR, 32),
    "head": (_PAIR, 2 * _SMALL),
    "inner": (_PAIR, 2 * _SMALL),
    "outer": (_PAIR, 2 * _SMALL),
    "boundary": (_SMALL, 1),
    "treebank.tag": (_STATE, TREEBANK_CLASSES),
    "treebank.relation": (_STATE, TREEBANK_CLASSES),
    "treebank.dependent": (_STATE, 32),
    "treebank.head": (_STATE, 32),
}
_RECURRENT = {"sentence": (_INPUT, _SENTENCE), "clause": (_PAIR, _CLAUSE)}
_DROPOUT = 0.17
_VECTOR_SCALE = 8.0
_EMBEDDING_SCALE = 1.5


class TrainingSteps(Steps):
    def __init__(self, vocabularies: Mapping[str, Codes], labels: int) -> None:
        torch.manual_seed(0)
        torch.set_flush_denormal(True)
        self.codes = {name: codes.astype(np.int32) for name, codes in vocabularies.items()}
        self.vocabularies = {name: Vocabulary(codes) for name, codes in self.codes.items()}
        self.random = np.random.default_rng(0)
        self.parameters: dict[str, torch.Tensor] = {}
        for name, codes in self.codes.items():
            self._add(f"{name}.embeddings", len(codes), _TABLES[name][0], spread=0.02)
            self.parameters[f"{name}.embeddings"].data[0] = 0
        layers = _DENSE | {"labels": (_PAIR, labels)}
        for name, (inputs, size) in _RECURRENT.items():
            for direction in ("forth", "back"):
                layers[f"{name}.{direction}"] = inputs, 4 * size
                self._add(f"{name}.{direction}.memory", size, 4 * size, spread=0.6 * size**-0.5)
        for name, (inputs, outputs) in layers.items():
            self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5)
            self._add(f"{name}.bias", outputs, spread=0)
        # Drawing a fresh mask for every step would take as long as the step itself.
        self._masks = (torch.rand(2**23) > _DROPOUT) / (1 - _DROPOUT)

    def _add(self, name: str, *shape: int, spread: float) -> None:
        self.parameters[name] = (torch.randn(shape) * spread).requires_grad_()

    def _scale(self, name: str) -> float:
        """Weights that are stored larger than they are learnt, so that they learn faster."""
        return _VECTOR_SCALE if name == "vectors.weights" else _EMBEDDING_SCALE ** name.endswith("embeddings")

    def export(self, values: Sequence[torch.Tensor]) -> Arrays:
        arrays: Arrays = {f"{name}.codes": codes for name, codes in self.codes.items()}
        for name, value in zip(self.parameters, values, strict=True):
            arrays[name] = (value.detach().numpy() * self._scale(name)).astype(np.float16)
        return {name: array for name, array in arrays.items() if not name.startswith("treebank.")}

    def start_from(self, arrays: Arrays) -> None:
        """Take over another model's weights, and its embeddings of the features that both have."""
        for name, parameter in self.parameters.items():
            if name not in arrays:
                continue
            values = arrays[name].astype(np.float32) / self._scale(name)
            table, _, kind = name.partition(".")
            if kind == "embeddings":
                rows = Vocabulary(arrays[f"{table}.codes"]).rows(self.vocabularies[table].codes)
                values = np.where(rows[:, None] > 0, values[rows], parameter.detach().numpy())
            parameter.data = torch.from_numpy(values)

    def _drop(self, inputs: Tensor) -> Tensor:
        first = self.random.integers(len(self._masks) - inputs.numel())
        return inputs * self._masks[first : first + inputs.numel()].view(inputs.shape)

    def embed(self, name: str, codes: Codes) -> Tensor:
        hidden = _TABLES[name][1]
        rows = self.vocabularies[name].rows(codes)
        kept = (rows > 0) & (self.random.random(rows.shape) > hidden)
        offsets = torch.from_numpy(np.cumsum(kept.sum(axis=1)) - kept.sum(axis=1))
        sums = embedding_bag(
            torch.from_numpy(rows[kept]).long(), self.parameters[f"{name}.embeddings"], offsets, mode="sum"
        )
        return sums * (_EMBEDDING_SCALE / (1 - hidden))

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        if name == "vectors":
            inputs = self._drop(inputs) * _VECTOR_SCALE
        return torch.addmm(self.parameters[f"{name}.bias"], inputs, self.parameters[f"{name}.weights"])

    def activate(self, inputs: Tensor) -> Tensor:
        return self._drop(torch.relu(inputs))

    def join(self, *parts: Tensor) -> Tensor:
        return torch.cat(parts, dim=1)

    def take(self, inputs: Tensor, rows: Codes) -> Tensor:
        return inputs.index_select(0, torch.from_numpy(rows))

    def dot(self, these: Tensor, those: Tensor) -> Tensor:
        return (these * those).sum(dim=-1)

    def pool(self, inputs: Tensor, groups: Codes, size: int) -> Tensor:
        sums = torch.zeros(size, inputs.shape[1]).index_add(0, torch.from_numpy(groups), inputs)
        return sums * torch.from_numpy(np.bincount(groups, minlength=size).clip(1)[:, None] ** -0.5).float()

    def recur(self, name: str, inputs: Tensor, lengths: Codes) -> Tensor:
        if name == "sentence":
            inputs = self._drop(inputs)
        sequences, steps = runs(np.zeros_like(lengths), lengths)
        outputs = []
        for direction, times in (("forth", steps), ("back", lengths[sequences] - 1 - steps)):
            places = times * len(lengths) + sequences
            sources = np.zeros(lengths.max() * len(lengths), np.int64)
            sources[places] = np.arange(len(places))
            padded = self.take(inputs, sources).view(lengths.max(), len(lengths), -1)
            weights, memory, bias = (
                self.parameters[f"{name}.{direction}.{part}"] for part in ("weights", "memory", "bias")
            )
            blank = torch.zeros(1, len(lengths), len(memory))
            matrices = [weights.T.contiguous(), memory.T.contiguous(), bias, torch.zeros_like(bias)]
            states = torch.lstm(padded, (blank, blank), matrices, True, 1, 0.0, True, False, False)[0]
            outputs.append(self.take(states.flatten(0, 1), places))
        return self._drop(self.join(*outputs))
