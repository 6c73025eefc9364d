"""Features as integer codes, combined a whole array at a time, so that no string is built for each."""

from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

Codes = NDArray[np.int64]
"""Hashes below 2**31 - 1. Zero stands for a feature that does not apply."""

HASHES = 2**31 - 1
"""A prime, and the width of a matrix that has a column for every code."""


@lru_cache(maxsize=2**16)
def code(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass")) % (HASHES - 1) + 1


def cross(name: str, *parts: Any) -> Codes:
    """The code of a conjunction of codes, counts or flags, which broadcast together."""
    mixed: Any = np.int64(code(name))
    for part in parts:
        mixed = mixed * 1_103_515_245 + 12_345 + part
        mixed -= mixed // HASHES * HASHES  # NumPy divides by a constant faster than it takes a remainder.
    return np.asarray(mixed)


def table(*columns: Any) -> Codes:
    return np.stack(columns, axis=-1)


class Vocabulary:
    """Finds codes among sorted ones that open with zero, where unknown codes go too."""

    def __init__(self, codes: NDArray[np.int32]) -> None:
        self.codes = codes.astype(np.int64)
        # A table with room to spare answers most look-ups at once; -1 marks a slot that codes share.
        self._mask = 2 ** (len(codes).bit_length() + 4) - 1
        slots = self.codes & self._mask
        self._table = np.zeros(self._mask + 1, np.int32)
        self._table[slots] = np.where(np.bincount(slots)[slots] > 1, -1, np.arange(len(codes)))

    def rows(self, codes: Codes) -> NDArray[np.int32]:
        rows: NDArray[np.int32] = self._table[codes & self._mask]
        shared = rows < 0
        rows[shared] = np.minimum(np.searchsorted(self.codes, codes[shared]), len(self.codes) - 1)
        rows *= self.codes[rows] == codes
        return rows


def as_hashed(codes: Codes) -> csr_matrix:
    """A row for each instance, with its features' codes as column numbers, for the linear learner."""
    present = codes != 0
    pointers = np.concatenate([[0], np.cumsum(present.sum(axis=1))])
    values = np.ones(pointers[-1], np.float32)
    return csr_matrix((values, codes[present], pointers), shape=(len(codes), HASHES))


def runs(starts: Codes, lengths: Codes) -> tuple[Codes, Codes]:
    """Ranges laid end to end: for each member, which range it is in, and the member itself."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(lengths) - lengths))[owners]


def normalise_runs(scores: NDArray[np.float32], lengths: Codes) -> NDArray[np.float32]:
    """Log probabilities within each of the runs, none of them empty, that are laid end to end."""
    firsts = np.cumsum(lengths) - lengths
    scores = scores - np.repeat(np.maximum.reduceat(scores, firsts), lengths)
    return np.asarray(scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), firsts)), lengths))
