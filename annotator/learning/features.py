"""Features as matrices. Symbolic ones are hashed, so a model holds no corpus text."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix


def frequent(hashed: csr_matrix, at_least: int = 1) -> NDArray[np.int32]:
    """The sorted hashes that enough instances have: a model's vocabulary."""
    hashes, counts = np.unique(hashed.indices, return_counts=True)
    return np.asarray(hashes[counts >= at_least], np.int32)


def restrict(hashed: csr_matrix, vocabulary: NDArray[np.int32]) -> csr_matrix:
    """The same rows with a column for each hash of `vocabulary`; other features are dropped."""
    columns = np.searchsorted(vocabulary, hashed.indices)
    known = np.append(vocabulary, -1)[columns] == hashed.indices
    pointers = np.concatenate([[0], np.cumsum(known)])[hashed.indptr]
    return csr_matrix(
        (hashed.data[known], columns[known], pointers), shape=(hashed.shape[0], len(vocabulary))
    )


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each scaled to length 1. A row of zeros, as of an unknown word, stays one."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6), np.float32)
