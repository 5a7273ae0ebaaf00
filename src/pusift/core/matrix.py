"""The two storage formats of a feature matrix: CSR and dense."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]

Matrix: TypeAlias = sparse.csr_array | Any
"""One row per example: CSR (float32, no explicit zeros) or dense (float64, finite).

The meaning of the columns is declared separately: see `pusift.core.features`.
"""

CsrArrays: TypeAlias = tuple[Array, Array, Array]
"""The `data`, `indices` and `indptr` of a CSR matrix, as kernels receive it."""


def is_sparse(X: Matrix) -> bool:
    return not isinstance(X, np.ndarray)


def to_dense(X: Matrix) -> Array:
    return X.toarray().astype(float, copy=False) if is_sparse(X) else X


def to_csr(X: Matrix) -> sparse.csr_array:
    return X if is_sparse(X) else sparse.csr_array(X.astype(np.float32))


def with_values(X: sparse.csr_array, values: Array) -> sparse.csr_array:
    """Return a matrix of `values` that shares the index arrays of `X`."""
    return sparse.csr_array((values, X.indices, X.indptr), shape=X.shape)


def get_buffers(X: Matrix) -> list[Array]:
    """Return the shape and the contiguous arrays of `X`, for hashing."""
    arrays = [X.data, X.indices, X.indptr] if isinstance(X, sparse.csr_array) else [X.ravel()]
    return [np.array(X.shape), *map(np.ascontiguousarray, arrays)]


def to_count_matrix(X: Any, dtype: Any = np.float32) -> sparse.csr_array:
    """Convert `X` to canonical CSR without explicit zeros, copying only if necessary."""
    counts = sparse.csr_array(X, dtype=dtype)
    if not (counts.has_canonical_format and counts.data.all()):
        counts = counts.copy()
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts
