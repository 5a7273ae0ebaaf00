"""Frequency statistics of the features over P ∪ U."""

from dataclasses import dataclass

import numpy as np

from pusift.core.matrix import Array, Matrix, is_sparse

_BLOCK_SIZE = 1 << 23  # bounds memory, because np.bincount copies its arguments to 64 bits


@dataclass(frozen=True)
class Vocabulary:
    """Frequency statistics, each an array with one value per feature.

    Attributes
    ----------
    cf : ndarray
        The collection frequency: the total count over all rows.
    n0, n1, n2 : ndarray
        The number of rows in which the feature occurs never, once, and at least twice.
    """

    cf: Array
    n0: Array
    n1: Array
    n2: Array

    @classmethod
    def count(cls, X: Matrix) -> "Vocabulary":
        """Compute the statistics of `X`. Absolute values serve as counts of numeric features."""
        if is_sparse(X):
            cf = np.zeros(X.shape[1])
            df, n2 = np.zeros((2, X.shape[1]), np.int64)
            for start in range(0, X.nnz, _BLOCK_SIZE):
                block = slice(start, start + _BLOCK_SIZE)
                columns, counts = X.indices[block], np.abs(X.data[block])
                cf += np.bincount(columns, counts, len(cf))
                df += np.bincount(columns, minlength=len(cf))
                n2 += np.bincount(columns[counts >= 2], minlength=len(cf))
        else:
            counts = np.abs(X)
            cf, df, n2 = counts.sum(axis=0), (counts > 0).sum(axis=0), (counts >= 2).sum(axis=0)
        return cls(cf, X.shape[0] - df, df - n2, n2)

    @property
    def df(self) -> Array:
        """The document frequency: the number of rows in which each feature occurs."""
        return self.n1 + self.n2
