"""Symbolic features as a sparse matrix. They are hashed, so a model holds no corpus text."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import FeatureHasher

_HASHER = FeatureHasher(2**31 - 1, input_type="string", dtype=np.float32, alternate_sign=False)


def hash_features(instances: Iterable[Iterable[str]]) -> csr_matrix:
    """A row for each instance, with its features' hashes as column numbers."""
    rows = list(instances)
    return _HASHER.transform(rows) if rows else csr_matrix((0, _HASHER.n_features), dtype=np.float32)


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
