"""Products with dense matrices. Unlike BLAS, they round a row identically in every batch."""

import numpy as np
from scipy import sparse

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array, CsrArrays
from pusift.learn.products import add_values


def multiply_sparse(X: sparse.csr_array, B: Array, transpose: bool = False) -> Array:
    """Return `X @ B`, or `X.T @ B` if `transpose`, in half of SciPy's time."""
    row_count, inner_count = X.shape[::-1] if transpose else X.shape
    if inner_count != len(B):  # the kernel has no bounds checks
        raise ValueError(f"B must have {inner_count:,} rows, got {len(B):,}.")
    product = np.zeros((row_count, B.shape[1]), B.dtype)
    _add_product((X.data, X.indices, X.indptr), B, product, transpose)
    return product


@compile_kernel
def _add_product(X: CsrArrays, B: Array, product: Array, transpose: bool) -> None:
    data, indices, indptr = X
    for row in range(len(indptr) - 1):
        for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column = np.int64(indices[k])
            source, target = (row, column) if transpose else (column, row)
            add_values(data[k], B[source], product[target])


@compile_kernel
def multiply_dense(A: Array, B: Array) -> Array:
    """Return `A @ B`."""
    product = np.zeros((len(A), B.shape[1]), A.dtype)
    for row in range(len(A)):
        for k in range(len(B)):
            add_values(A[row, k], B[k], product[row])
    return product


@compile_kernel
def multiply_row_pairs(A: Array, a_rows: Array, B: Array, b_rows: Array) -> Array:
    """Return `A[a_rows[i]] @ B[b_rows[i]]` for each i."""
    products = np.empty(len(a_rows))
    for i in range(len(products)):
        a, b, total = A[a_rows[i]], B[b_rows[i]], 0.0
        for j in range(len(a)):
            total += a[j] * b[j]
        products[i] = total
    return products
