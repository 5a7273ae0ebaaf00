"""Linear algebra on sparse or dense matrices, without densifying the sparse ones."""

from typing import Any

import numpy as np
from scipy import sparse

from pusift.core.features import FeatureKind
from pusift.core.matrix import Array, Matrix, is_sparse, to_dense, with_values
from pusift.errors import CannotFit


def compute_moments(X: Matrix) -> tuple[Array, Array]:
    """Return the column means and population variances. A constant column has exactly 0."""
    if not is_sparse(X):
        return X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.var(axis=0), 0)
    ones = np.ones(X.shape[0])
    mean = ones @ X / len(ones)
    mean_square = ones @ with_values(X, np.square(X.data, dtype=float)) / len(ones)
    variance = mean_square - mean**2
    return mean, np.where(variance > 1e-12 * mean_square, variance, 0)


def convert_storage(X: Matrix, column_kinds: Array) -> Matrix:
    """Return `X` as CSR if any column holds counts, else dense. Copies only to convert."""
    if (column_kinds == FeatureKind.COUNTS).any():
        return X if is_sparse(X) else sparse.csr_array(X)
    return X.astype(float).toarray() if is_sparse(X) else X


def compute_squared_distances(X: Matrix, Y: Matrix) -> Array:
    """Return the squared Euclidean distance between each row of `X` and each row of `Y`."""
    X = X.astype(float, copy=False)
    distances = -2 * to_dense(X @ Y.T)
    distances += (X * X).sum(axis=1)[:, None]
    distances += (Y * Y).sum(axis=1)
    return np.maximum(distances, 0, out=distances)


def compute_eigenpairs(symmetric_matrix: Array) -> tuple[Array, Array]:
    """Return the numerically positive eigenvalues in descending order, and their eigenvectors."""
    eigenvalues, eigenvectors = np.linalg.eigh(symmetric_matrix)
    indices = np.flatnonzero(eigenvalues > eigenvalues[-1] * len(eigenvalues) * 1e-14)[::-1]
    if not len(indices):
        raise CannotFit("the extractor found no component with a positive eigenvalue")
    return eigenvalues[indices], eigenvectors[:, indices]


def with_int32_indices(X: Matrix) -> Matrix:
    """Return `X` with 32-bit sparse indices, which scikit-learn's trees and k-means require."""
    if not is_sparse(X):
        return X
    return sparse.csr_array((X.data, *sparse.safely_cast_index_arrays(X)), shape=X.shape)


class CenteredMatrix:
    """The matrix A = X − column means. For a sparse `X`, the centering is implicit."""

    def __init__(self, X: Matrix) -> None:
        self.row_count, self.column_count = X.shape
        self.mean, self.variance = compute_moments(X)
        if is_sparse(X):
            self._X, self._offset = X.astype(float), self.mean
        else:
            self._X = np.where(self.variance > 0, X - self.mean, 0)
            self._offset = np.zeros(self.column_count)

    def multiply_by(self, weights: Array) -> Array:
        """Return A @ `weights`."""
        return self._X @ weights - self._offset @ weights

    def multiply_transposed(self, values: Array) -> Array:
        """Return Aᵀ @ `values`."""
        return self._X.T @ (values - values.mean(axis=0))

    def compute_scatter(self, columns: Any = slice(None)) -> Array:
        """Return Aᵀ @ A[:, `columns`]."""
        products = to_dense(self._X.T @ self._X[:, columns])
        return products - np.outer(self.row_count * self._offset, self._offset[columns])

    def compute_gram(self) -> Array:
        """Return A @ Aᵀ."""
        products = to_dense(self._X @ self._X.T)
        products -= products.mean(axis=0)
        return products - products.mean(axis=1, keepdims=True)

    def compute_correlations(self, columns: Any) -> Array:
        """Return Pearson's r of every column with each of `columns`, or 0 if either is constant."""
        scale = self._inverse_norms
        return self.compute_scatter(columns) * scale[:, None] * scale[columns]

    def compute_relevance(self, targets: Array) -> Array:
        """Return each column's largest absolute correlation with a column of `targets`."""
        products = self.multiply_transposed(targets) * self._inverse_norms[:, None]
        return np.abs(products / np.sqrt(self.row_count * targets.var(axis=0))).max(axis=1)

    @property
    def _inverse_norms(self) -> Array:
        return np.where(self.variance > 0, self.row_count * self.variance, np.inf) ** -0.5
