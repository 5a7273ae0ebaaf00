"""Principal component analysis. Centering is implicit, so sparse input stays sparse."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from scipy import linalg

from pusift.core.matrix import Array
from pusift.select.algebra import CenteredMatrix, compute_eigenpairs
from pusift.select.extract.projection import Axes, Extraction, draw_scaled_sample, limit_sizes
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import PcaSettings

_MAX_EXACT_DIMENSION = 2000
"""PCA is exact if the row count or the column count is at most this."""
_OVERSAMPLE_COUNT = 20
_ITERATION_COUNT = 5
_BLOCK_SIZE = 64


def fit_pca(training: TrainingSet, settings: PcaSettings, seed: int) -> Extraction:
    scaler, sample = draw_scaled_sample(training, settings, seed)
    A = CenteredMatrix(sample.X)
    sizes = limit_sizes(training, A.column_count, settings.max_components)
    if A.column_count <= min(A.row_count, _MAX_EXACT_DIMENSION):
        return Extraction([scaler], sizes, compute_principal_axes(A).take_components)
    if A.row_count <= _MAX_EXACT_DIMENSION:
        axes = _convert_to_axes(A, *compute_eigenpairs(A.compute_gram()), max(sizes.values()))
        return Extraction([scaler], sizes, axes.take_components)
    # The approximation depends on the component count, so each size is fitted separately.
    return Extraction([scaler], sizes, partial(_estimate_axes, A, seed))


def compute_principal_axes(A: CenteredMatrix) -> Axes:
    eigenvalues, eigenvectors = compute_eigenpairs(A.compute_scatter())
    return Axes.from_weights(eigenvectors, A.mean, eigenvalues / eigenvalues.sum())


def _estimate_axes(A: CenteredMatrix, seed: int, component_count: int) -> Axes:
    """Run randomized subspace iteration (Halko, Martinsson and Tropp 2011)."""

    def multiply_gram(basis: Array) -> Array:
        blocks = np.split(basis, range(_BLOCK_SIZE, basis.shape[1], _BLOCK_SIZE), axis=1)
        return np.hstack([A.multiply_by(A.multiply_transposed(block)) for block in blocks])

    basis_size = min(component_count + _OVERSAMPLE_COUNT, A.row_count)
    basis = np.random.default_rng(seed).standard_normal((A.row_count, basis_size))
    for _ in range(_ITERATION_COUNT - 1):
        basis, _ = linalg.lu(multiply_gram(basis), permute_l=True)  # keeps it well-conditioned
    basis, _ = linalg.qr(multiply_gram(basis), mode="economic")
    eigenvalues, eigenvectors = compute_eigenpairs(basis.T @ multiply_gram(basis))
    return _convert_to_axes(A, eigenvalues, basis @ eigenvectors, component_count)


def _convert_to_axes(A: CenteredMatrix, values: Array, vectors: Array, count: int) -> Axes:
    """Convert the first `count` eigenpairs of A Aᵀ to eigenvectors of Aᵀ A."""
    weights = A.multiply_transposed(vectors[:, :count] / np.sqrt(values[:count]))
    return Axes.from_weights(weights, A.mean, values[:count] / (A.row_count * A.variance.sum()))
