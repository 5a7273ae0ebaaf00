"""Fisher's linear discriminant analysis, scaled as in R's MASS::lda."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from pusift.core.features import are_counts
from pusift.core.matrix import Array
from pusift.select.algebra import CenteredMatrix, compute_eigenpairs
from pusift.select.extract.projection import Axes, Extraction, draw_scaled_sample, limit_sizes
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import LdaSettings

_MAX_EXACT_COLUMNS = 2000
"""Larger systems are solved by conjugate gradients."""
_HIGH_DIMENSIONAL_RIDGE = 10


def fit_lda(training: TrainingSet, settings: LdaSettings, seed: int) -> Extraction:
    scaler, sample = draw_scaled_sample(training, settings, seed, balanced=True)
    A, ridge = CenteredMatrix(sample.X), settings.ridge
    if ridge is None:
        needs_ridge = are_counts(sample.column_kinds) or A.row_count < 10 * A.column_count
        ridge = _HIGH_DIMENSIONAL_RIDGE if needs_ridge else 0
    axes = compute_discriminant_axes(A, sample.y_one_hot, ridge)
    return Extraction([scaler], limit_sizes(training, A.column_count), axes.take_components)


def compute_discriminant_axes(A: CenteredMatrix, y_one_hot: Array, ridge: float) -> Axes:
    """Return at most C − 1 discriminants for C classes, with unit within-class variance.

    They maximize the ratio of between-class to total scatter. That gives the same axes as the ratio
    to within-class scatter, and remains defined if a feature separates the classes perfectly.
    """
    class_sizes = y_one_hot.sum(axis=0)
    B = A.multiply_transposed(y_one_hot / np.sqrt(class_sizes))  # B Bᵀ is the between-class scatter
    solution = _solve_ridge(A, B, ridge * A.variance.sum())
    weights = solution @ compute_eigenpairs(B.T @ solution)[1][:, : len(class_sizes) - 1]

    scores = A.multiply_by(weights)
    class_means = y_one_hot.T @ scores / class_sizes[:, None]
    between = class_sizes @ class_means**2
    within = np.maximum(((scores - y_one_hot @ class_means) ** 2).sum(axis=0), 1e-12 * between)
    weights /= np.sqrt(within / max(A.row_count - len(class_sizes), 1))
    return Axes.from_weights(weights, A.mean, between / within / np.sum(between / within))


def _solve_ridge(A: CenteredMatrix, targets: Array, ridge: float) -> Array:
    """Return (Aᵀ A + `ridge` I)⁻¹ `targets`, excluding the directions of zero variance."""
    if A.column_count <= _MAX_EXACT_COLUMNS:
        eigenvalues, eigenvectors = compute_eigenpairs(A.compute_scatter())
        return eigenvectors @ (eigenvectors.T @ targets / (eigenvalues + ridge)[:, None])
    shape = A.column_count, A.column_count
    scatter = LinearOperator(
        shape, lambda w: A.multiply_transposed(A.multiply_by(w)) + ridge * w, dtype=float
    )
    return np.column_stack([cg(scatter, b, rtol=1e-8, maxiter=1000)[0] for b in targets.T])
