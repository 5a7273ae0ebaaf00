"""Matrix-vector products over a subset of rows, without copying the rows of a CSR matrix."""

from typing import Any

import numpy as np

from pusift.core.jit import compile_inline, compile_kernel, prefetch_element
from pusift.core.matrix import Array, CsrArrays, Matrix, is_sparse


def multiply_rows(X: Matrix, weights: Array, rows: Array | None = None) -> Array:
    """Return `X[rows] @ weights`. `rows` defaults to all rows."""
    if not is_sparse(X):
        return (X if rows is None else X[rows]) @ weights
    if len(weights) != X.shape[1]:  # the kernel has no bounds checks
        raise ValueError(f"weights must have {X.shape[1]:,} elements, got {len(weights):,}.")
    rows = np.arange(X.shape[0]) if rows is None else rows
    return _multiply_csr_rows((X.data, X.indices, X.indptr), rows, weights)


def sum_rows(X: Matrix, rows: Array, weights: Array | None = None) -> Array:
    """Return `weights @ X[rows]`. `weights` defaults to ones."""
    weights = np.ones(len(rows)) if weights is None else weights
    if not is_sparse(X):
        return weights @ X[rows]
    return _sum_csr_rows((X.data, X.indices, X.indptr), rows, weights, X.shape[1])


# Unsigned indices avoid Numba's check for a negative index at every access.
@compile_inline
def multiply_row(X: CsrArrays, row: int, weights: Array) -> Any:
    """Return `X[row] @ weights`, in the precision of `weights`."""
    data, indices, indptr = X
    k, stop, one = np.uint64(indptr[row]), np.uint64(indptr[row + 1]), np.uint64(1)
    even_sum = odd_sum = np.float32(0)  # two accumulators halve the dependency chain
    while k + one < stop:
        even_sum += data[k] * weights[np.uint32(indices[k])]
        odd_sum += data[k + one] * weights[np.uint32(indices[k + one])]
        k += one + one
    if k < stop:
        even_sum += data[k] * weights[np.uint32(indices[k])]
    return even_sum + odd_sum


@compile_inline
def add_row(X: CsrArrays, row: int, factor: Any, totals: Array) -> None:
    """Add `factor * X[row]` to `totals`."""
    data, indices, indptr = X
    for k in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
        totals[np.uint32(indices[k])] += factor * data[k]


@compile_inline
def add_values(factor: Any, values: Array, totals: Array) -> None:
    """Add `factor * values` to `totals`."""
    for j in range(len(values)):
        totals[j] += factor * values[j]


@compile_inline
def prefetch_rows(X: CsrArrays, rows: Array, index: int) -> None:
    """Prefetch the rows after `rows[index]`, which the hardware prefetcher cannot predict."""
    data, indices, indptr = X
    prefetch_element(indptr, np.int64(rows[min(index + 6, len(rows) - 1)]))
    start = np.int64(indptr[rows[min(index + 2, len(rows) - 1)]])
    for k in range(0, 64, 16):  # one cache line per iteration
        prefetch_element(data, start + k)
        prefetch_element(indices, start + k)


@compile_kernel
def _multiply_csr_rows(X: CsrArrays, rows: Array, weights: Array) -> Array:
    products = np.empty(len(rows))
    for index, row in enumerate(rows):
        prefetch_rows(X, rows, index)
        products[index] = multiply_row(X, row, weights)
    return products


@compile_kernel
def _sum_csr_rows(X: CsrArrays, rows: Array, weights: Array, column_count: int) -> Array:
    totals = np.zeros(column_count)
    for index, row in enumerate(rows):
        if weights[index] != 0:
            add_row(X, row, weights[index], totals)
    return totals
