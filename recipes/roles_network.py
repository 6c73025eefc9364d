"""The roles network as it is trained: with the layers that doubt the parser, and in reduced precision."""

from collections.abc import Mapping

import numpy as np
import torch
from roles_steps import TrainingSteps

from annotator.layers.roles.attachments import POSITIONS, possible_features
from annotator.layers.roles.network import Network
from annotator.learning.codes import Codes
from annotator.learning.linear import Scores
from annotator.learning.recurrent import Tensor

_TREE_LAYERS = ("dependent", "governor", "tree")
_DROPOUT = 0.23
_ROWS, _SEQUENCES = 64, 4
"""Sizes are padded to multiples of these, since PyTorch compiles a bfloat16 kernel for every shape."""


class TrainingNetwork(Network):
    def _values(self, scores: Tensor) -> Scores:
        return np.asarray(scores.detach())


class EnglishSteps(TrainingSteps):
    def __init__(self, vocabularies: Mapping[str, Codes], labels: int) -> None:
        added = {name: np.union1d(vocabularies[name], codes) for name, codes in possible_features().items()}
        super().__init__({**vocabularies, **added}, labels)
        state = len(self.parameters["tree.bias"])
        layers = {f"mended.{name}": self.parameters[f"{name}.weights"].shape for name in _TREE_LAYERS}
        layers |= {"sought": (state, 48), "offered": (state, 48), "position": (state, POSITIONS)}
        for name, (inputs, outputs) in layers.items():
            self._add(f"{name}.weights", inputs, outputs, spread=0.7 * inputs**-0.5)
            self._add(f"{name}.bias", outputs, spread=0)
        self._masks = (torch.rand(len(self._masks)) > _DROPOUT) / (1 - _DROPOUT)

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        if name in ("vectors", "boundary"):
            return super().dense(name, inputs)
        padded = torch.nn.functional.pad(inputs.bfloat16(), (0, 0, 0, -len(inputs) % _ROWS))
        outputs = padded @ self.parameters[f"{name}.weights"].bfloat16()
        return outputs[: len(inputs)] + self.parameters[f"{name}.bias"]

    def recur(self, name: str, inputs: Tensor, lengths: Codes) -> Tensor:
        spare = -len(lengths) % _SEQUENCES
        padded = torch.nn.functional.pad(inputs, (0, 0, 0, spare))
        with torch.autocast("cpu", torch.bfloat16):
            return super().recur(name, padded, np.append(lengths, np.ones(spare, np.int64)))[: len(inputs)]
