"""The forward steps of a small recurrent network in NumPy.

A recipe overrides these few steps with differentiable ones, so a network's layout is written once.
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from annotator.learning.codes import Codes, Vocabulary
from annotator.learning.model import Arrays

Tensor = Any
"""A NumPy array here; a tensor of the training library in a recipe."""


class Steps:
    def __init__(self, arrays: Arrays) -> None:
        self.weights: dict[str, Tensor] = {
            name: array.astype(np.float32) if array.dtype == np.float16 else array
            for name, array in arrays.items()
        }
        self.vocabularies = {
            name.removesuffix(".codes"): Vocabulary(codes)
            for name, codes in arrays.items()
            if name.endswith(".codes")
        }
        self._scaled: dict[str, list[Tensor]] = {}

    def embed(self, name: str, codes: Codes) -> Tensor:
        """The sum of the embeddings of each row's features."""
        rows = self.vocabularies[name].rows(codes)
        pointers = np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1]
        embeddings = self.weights[f"{name}.embeddings"]
        ones = np.ones(rows.size, np.float32)
        return csr_matrix((ones, rows.ravel(), pointers), shape=(len(rows), len(embeddings))) @ embeddings

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        outputs = inputs @ self.weights[f"{name}.weights"]
        outputs += self.weights[f"{name}.bias"]
        return outputs

    def activate(self, inputs: Tensor) -> Tensor:
        return np.maximum(inputs, 0, out=inputs)

    def join(self, *parts: Tensor) -> Tensor:
        return np.concatenate(parts, axis=1)

    def take(self, inputs: Tensor, rows: Codes) -> Tensor:
        return inputs.take(rows, axis=0)

    def dot(self, these: Tensor, those: Tensor) -> Tensor:
        """Along the last axis."""
        return np.einsum("...i,...i->...", these, those)

    def pool(self, inputs: Tensor, groups: Codes, size: int) -> Tensor:
        """The sum of the rows in each group, damped by the root of their number."""
        shares = (np.bincount(groups)[groups] ** -0.5).astype(np.float32)
        return csr_matrix((shares, (groups, np.arange(len(groups)))), shape=(size, len(groups))) @ inputs

    def recur(self, name: str, inputs: Tensor, lengths: Codes) -> Tensor:
        """An LSTM in both directions over sequences that are laid end to end."""
        longest_first = np.argsort(-lengths, kind="stable")
        steps, sequences = np.nonzero(np.arange(lengths.max())[:, None] < lengths[longest_first])
        ends = np.cumsum(lengths)[longest_first][sequences]
        orders = {"forth": ends - lengths[longest_first][sequences] + steps, "back": ends - 1 - steps}
        size = len(self.weights[f"{name}.forth.memory"])
        outputs = np.empty((len(inputs), 2, size), np.float32)
        for side, (direction, order) in enumerate(orders.items()):
            weights, bias, memory = self._gates(f"{name}.{direction}")
            gates = inputs.take(order, axis=0) @ weights
            gates += bias
            with np.errstate(over="ignore"):  # An infinite divisor is a closed gate.
                outputs[order, side] = _lstm(gates, memory, np.bincount(steps))
        return outputs.reshape(len(inputs), -1)

    def _gates(self, name: str) -> list[Tensor]:
        """An LSTM's arrays, scaled as `_lstm` wants them."""
        if name not in self._scaled:
            arrays = [self.weights[f"{name}.{part}"] for part in ("weights", "bias", "memory")]
            scale = np.repeat(np.array([-1, -1, -2, -1], np.float32), len(arrays[-1]))
            self._scaled[name] = [each * scale for each in arrays]
        return self._scaled[name]


def _lstm(inputs: Tensor, memory: Tensor, widths: Codes) -> Tensor:
    """Rows come a time step at a time. The gates are input, forget, candidate and output.

    One exp serves all four, at half the cost of tanh: sigmoid(x) = 1 / (1 + exp(-x)), and
    tanh(x) = 2 / (1 + exp(-2x)) - 1. The -1 and -2 are in `inputs` and `memory` already.
    """
    size = len(memory)
    outputs = np.empty((len(inputs), size), np.float32)
    hidden, cell = np.zeros((2, widths[0], size), np.float32)
    first = 0
    for width in widths.tolist():
        gates = hidden[:width] @ memory
        gates += inputs[first : first + width]
        np.exp(gates, out=gates)
        gates += 1
        candidate = 2 / gates[:, 2 * size : 3 * size] - 1
        cell = cell[:width] / gates[:, size : 2 * size] + candidate / gates[:, :size]
        hidden = np.divide(np.tanh(cell), gates[:, 3 * size :], out=outputs[first : first + width])
        first += width
    return outputs
