"""What retraining adds to the starter: kernel ridge regression on the starter's errors.

A Gaussian kernel reads the measures, meanings and rates; patterns and letters count linearly.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_matrix, diags, hstack
from scipy.sparse.linalg import LinearOperator, cg

from annotator.analysis.readability.cues import Floats
from annotator.analysis.readability.description import Bag, Description
from annotator.learning.codes import HASHES
from annotator.learning.features import frequent, restrict
from annotator.learning.model import Arrays

Matrix = NDArray[np.float32]
_MOST_LANDMARKS = 4000
"""All texts are learnt from, but the kernel compares with no more than these, so cost grows linearly."""
_PARTS = {"features": 0.03, "cues": 0.06, "measures": 0.14, "opening": 0.06, "meanings": 0.13, "rates": 0.03}
"""How much the kernel falls, in logarithms, between two texts that are unrelated in a part."""
_KERNEL = 6.0
_BAGS = {"patterns": 0.7, "letters": 0.35}
"""The variances of the kernel and the bags, against noise of 1."""
_FARTHEST, _FEWEST_TEXTS = 4, 0.03
_TRUST = 500
"""In squared points: how much evidence it takes to move the starter's slope halfway."""


def _stacked(bags: Sequence[Bag]) -> csr_matrix:
    pointers = np.cumsum([0, *(len(bag.codes) for bag in bags)])
    entries = (
        np.concatenate([bag.values for bag in bags]),
        np.concatenate([bag.codes for bag in bags]),
        pointers,
    )
    return csr_matrix(entries, shape=(len(bags), HASHES))


class Adaptation:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._landmarks = arrays.get("landmarks", np.zeros(0)).astype(np.float32)

    @property
    def slope(self) -> float:
        """How many points one of the starter's is worth."""
        return float(self.arrays["line"][1])

    @property
    def centre(self) -> float:
        """The score of a text that the starter finds typical, before all else that was learnt."""
        return float(self.arrays["line"][0])

    def _dense(self, texts: Sequence[Description]) -> list[Matrix]:
        rates = restrict(_stacked([text.rates for text in texts]), self.arrays["rates"]).toarray()
        return [
            rates if name == "rates" else np.array([getattr(text, name) for text in texts]) for name in _PARTS
        ]

    def standardised(self, texts: Sequence[Description]) -> Matrix:
        """What the kernel reads, the 87 features first."""
        parts = self._dense(texts)
        sizes = np.array([part.shape[1] for part in parts])
        scales = np.repeat(np.sqrt(np.array([*_PARTS.values()]) / 2 / sizes), sizes).astype(np.float32)
        rows = (np.hstack(parts) - self.arrays["mean"]) / self.arrays["spread"]
        return np.asarray(np.clip(rows, -_FARTHEST, _FARTHEST) * scales, np.float32)

    def _sparse(self, texts: Sequence[Description]) -> csr_matrix:
        parts = []
        for name, variance in _BAGS.items():
            rows = restrict(_stacked([getattr(text, name) for text in texts]), self.arrays[name])
            rows = rows.multiply(self.arrays[f"{name} idf"].astype(np.float32)).tocsr()
            norms = np.sqrt(np.asarray(rows.power(2).sum(axis=1)).ravel() / variance)
            parts.append(diags(1 / np.maximum(norms, 1e-6)) @ rows)
        return hstack(parts).tocsr()

    def _kernel(self, rows: Matrix) -> Matrix:
        marks = self._landmarks
        apart = (rows**2).sum(axis=1)[:, None] - 2 * rows @ marks.T + (marks**2).sum(axis=1)
        return np.asarray(np.exp(-np.maximum(apart, 0)))

    def by_kernel(self, rows: Matrix) -> Floats:
        return np.asarray(self._kernel(rows) @ self.arrays["landmark weights"])

    def corrections(self, texts: Sequence[Description]) -> Floats:
        linear = self._sparse(texts) @ self.arrays["bag weights"]
        return np.asarray(self.by_kernel(self.standardised(texts)) + linear)

    @classmethod
    def fit(cls, texts: Sequence[Description], points: Floats, scores: Floats) -> "Adaptation":
        """`points` is how far the starter puts each text from a typical one."""
        apart = points - points.mean()
        slope = max(0.0, (apart @ scores + _TRUST) / (apart @ apart + _TRUST))
        centre = scores.mean() - slope * points.mean()
        rates = frequent(_stacked([text.rates for text in texts]), max(2, round(_FEWEST_TEXTS * len(texts))))
        made = cls({"line": np.array([centre, slope]), "rates": rates})
        arrays, dense = made.arrays, np.hstack(made._dense(texts))
        spread = dense.std(axis=0)
        # What never varied says nothing, however a later text differs in it.
        arrays |= {"mean": dense.mean(axis=0), "spread": np.where(spread > 1e-5, spread, np.float32(1e9))}
        for name in _BAGS:
            bags = _stacked([getattr(text, name) for text in texts])
            arrays[name] = frequent(bags, 2)
            holders = restrict(bags, arrays[name]).getnnz(axis=0)
            arrays[f"{name} idf"] = (1 + np.log((1 + len(texts)) / (1 + holders))).astype(np.float16)
        rows = made.standardised(texts)
        arrays["landmarks"] = rows[np.random.default_rng(0).permutation(len(rows))[:_MOST_LANDMARKS]].astype(
            np.float16
        )
        made = cls(arrays)
        marks = made._landmarks
        root = cholesky(
            made._kernel(marks) + np.float32(0.002) * np.eye(len(marks), dtype=np.float32), lower=True
        )
        root /= np.float32(np.sqrt(_KERNEL))
        mapped = solve_triangular(root, made._kernel(rows).T, lower=True, overwrite_b=True).T
        first, arrays["bag weights"] = _ridge([mapped, made._sparse(texts)], scores - centre - slope * points)
        arrays["landmark weights"] = solve_triangular(root, first, lower=True, trans="T")
        return made


def _ridge(blocks: Sequence[Any], wanted: Floats) -> list[Matrix]:
    """The weights of each block of columns."""

    def times(dual: Floats) -> Floats:
        single = dual.astype(np.float32)
        return np.asarray(dual + sum(block @ (block.T @ single) for block in blocks))

    dual, _ = cg(LinearOperator((len(wanted),) * 2, times, dtype=float), wanted, rtol=1e-3, maxiter=300)
    return [np.asarray(block.T @ dual.astype(np.float32), np.float32) for block in blocks]
