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
        self._scaled: dict[str, Tensor] = {}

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
        order = np.stack([ends - lengths[longest_first][sequences] + steps, ends - 1 - steps])
        with np.errstate(over="ignore"):  # An infinite divisor is a closed gate.
            return _lstm(inputs, self._gates(name), order, np.bincount(steps))

    def _gates(self, name: str) -> Tensor:
        """By gate and direction, one matrix for input, memory and bias, scaled as `_lstm` wants it."""
        if name not in self._scaled:
            sides = [
                np.vstack([self.weights[f"{name}.{side}.{part}"] for part in ("weights", "memory", "bias")])
                for side in ("forth", "back")
            ]
            gates = np.stack(np.split(np.stack(sides), 4, axis=2))
            self._scaled[name] = gates * np.array([-1, -1, -2, -1], np.float32).reshape(4, 1, 1, 1)
        return self._scaled[name]


def members_of(arrays: Arrays) -> list[Steps]:
    """The networks of an ensemble, whose arrays are named `0/...`, `1/...`."""
    members: dict[str, Arrays] = {}
    for path, array in arrays.items():
        number, name = path.split("/")
        members.setdefault(number, {})[name] = array
    return [Steps(member) for member in members.values()]


def _lstm(inputs: Tensor, weights: Tensor, order: Codes, widths: Codes) -> Tensor:
    """`order` has, for each direction, the rows a time step at a time; `widths` says how many each has.

    One exp serves all four gates, at half the cost of tanh: sigmoid(x) = 1 / (1 + exp(-x)), and
    tanh(x) = 2 / (1 + exp(-2x)) - 1. The -1 and -2 are in the weights already.
    """
    given, size, sides = inputs.shape[1], weights.shape[-1], np.array([[0], [1]])
    outputs = np.empty((len(inputs), 2, size), np.float32)
    seen = np.zeros((2, widths[0], given + size + 1), np.float32)
    seen[..., -1] = 1
    cell = np.zeros((2, widths[0], size), np.float32)
    for rows in np.split(order, np.cumsum(widths)[:-1], axis=1):
        seen = seen[:, : rows.shape[1]]
        seen[..., :given] = inputs[rows]
        gates = seen @ weights
        np.exp(gates, out=gates)
        gates += 1
        entering, forgetting, candidate, leaving = gates
        np.divide(2, candidate, out=candidate)
        candidate -= 1
        candidate /= entering
        cell = np.divide(cell[:, : rows.shape[1]], forgetting, out=forgetting)
        cell += candidate
        hidden = np.divide(np.tanh(cell, out=candidate), leaving, out=leaving)
        seen[..., given:-1] = outputs[rows, sides] = hidden
    return outputs.reshape(len(inputs), -1)
