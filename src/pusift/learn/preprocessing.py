"""Preprocessing for linear models: tf-idf for counts, and standardization for other features."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from pusift.core.features import FeatureKind
from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array, CsrArrays, Matrix, to_csr, to_dense, with_values


class Preprocessor(Protocol):
    def transform(self, X: Matrix) -> Matrix: ...


@dataclass(frozen=True, eq=False)
class TfIdf:
    """tf × ln(N/df), with L2-normalized rows."""

    idf: Array

    @classmethod
    def fit(cls, X: sparse.csr_array) -> "TfIdf":
        df = _count_document_frequencies(X.indices, X.shape[1])
        return cls(np.log(X.shape[0] / np.where(df > 0, df, X.shape[0])))

    def transform(self, X: sparse.csr_array) -> sparse.csr_array:
        values = np.empty(X.nnz, np.float32)  # NumPy requests huge pages, and Numba does not
        _compute_tf_idf((X.data, X.indices, X.indptr), self.idf, values)
        return with_values(X, values)


@dataclass(frozen=True, eq=False)
class Standardizer:
    """Centers columns and scales them to equal variance, for a mean squared row norm of 1.

    Rows of tf-idf have the same norm, so a cost C regularizes both equally.
    """

    mean: Array
    scale: Array

    @classmethod
    def fit(cls, X: Array) -> "Standardizer":
        is_varying = np.ptp(X, axis=0) > 0
        scale = np.where(is_varying, X.std(axis=0) * np.sqrt(is_varying.sum()), np.inf)
        return cls(X.mean(axis=0), scale)

    def transform(self, X: Matrix) -> Array:
        return (to_dense(X) - self.mean) / self.scale


@dataclass(frozen=True, eq=False)
class MixedPreprocessor:
    """Applies tf-idf to the count columns and standardizes the others. Keeps the column order."""

    is_count: Array
    tf_idf: TfIdf
    standardizer: Standardizer

    def transform(self, X: sparse.csr_array) -> sparse.csr_array:
        standardized = to_csr(self.standardizer.transform(X[:, ~self.is_count]))
        stacked = sparse.hstack([standardized, self.tf_idf.transform(X[:, self.is_count])], "csr")
        return stacked[:, np.argsort(np.argsort(self.is_count, kind="stable"))]


def fit_preprocessor(X: Matrix, column_kinds: Array) -> Preprocessor:
    """Fit the preprocessor for `column_kinds`. Its output is CSR if any column holds counts."""
    is_count = column_kinds == FeatureKind.COUNTS
    if is_count.all():
        return TfIdf.fit(X)
    if not is_count.any():
        return Standardizer.fit(X)
    standardizer = Standardizer.fit(to_dense(X[:, ~is_count]))
    return MixedPreprocessor(is_count, TfIdf.fit(X[:, is_count]), standardizer)


def apply_sublinear_tf(X: sparse.csr_array) -> sparse.csr_array:
    """Replace each count tf with 1 + ln(tf). Values below 1 are not counts, and are unchanged."""
    return with_values(X, np.minimum(X.data, 1) + np.log(np.maximum(X.data, 1)))


@compile_kernel
def _count_document_frequencies(indices: Array, column_count: int) -> Array:
    # np.bincount would first copy `indices` to int64.
    df = np.zeros(column_count, np.int64)
    for column in indices:
        df[column] += 1
    return df


@compile_kernel
def _compute_tf_idf(X: CsrArrays, idf: Array, values: Array) -> None:
    data, indices, indptr = X
    for row in range(len(indptr) - 1):
        start, stop, squared_norm = np.uint64(indptr[row]), np.uint64(indptr[row + 1]), 0.0
        for k in range(start, stop):
            values[k] = value = data[k] * idf[np.uint64(indices[k])]
            squared_norm += value * value
        if squared_norm > 0:
            scale = np.float32(squared_norm**-0.5)
            for k in range(start, stop):
                values[k] *= scale
