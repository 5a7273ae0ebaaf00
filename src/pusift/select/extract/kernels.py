"""PCA and LDA in the feature space of a Gaussian or polynomial kernel.

Rows are embedded in the span of a sample of landmark rows (Nyström's method). If every row is a
landmark, the result equals the exact kernel method.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from pusift.core.matrix import Array, Matrix, to_dense
from pusift.select.algebra import (
    CenteredMatrix,
    compute_eigenpairs,
    compute_moments,
    compute_squared_distances,
)
from pusift.select.extract.lda import compute_discriminant_axes
from pusift.select.extract.pca import compute_principal_axes
from pusift.select.extract.projection import Extraction, draw_scaled_sample, limit_sizes
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import KernelLdaSettings, KernelPcaSettings, KernelSettings


def fit_pca(training: TrainingSet, settings: KernelPcaSettings, seed: int) -> Extraction:
    scaler, sample = draw_scaled_sample(training, settings, seed)
    kernel, basis, A = _embed_sample(sample, settings, seed, balanced=False)
    axes = compute_principal_axes(A).take_components(settings.max_components)
    axes = replace(axes, weights=basis @ axes.weights)
    return Extraction([scaler, kernel], limit_sizes(training, len(basis)), axes.take_components)


def fit_lda(training: TrainingSet, settings: KernelLdaSettings, seed: int) -> Extraction:
    scaler, sample = draw_scaled_sample(training, settings, seed, balanced=True)
    kernel, basis, A = _embed_sample(sample, settings, seed, balanced=True)
    axes = compute_discriminant_axes(A, sample.y_one_hot, settings.ridge)
    axes = replace(axes, weights=basis @ axes.weights)
    return Extraction([scaler, kernel], limit_sizes(training, len(basis)), axes.take_components)


@dataclass(frozen=True, eq=False)
class Kernel:
    """Maps a row to its kernel value with each landmark."""

    landmarks: Matrix
    gamma: float
    degree: int | None
    """The degree of the polynomial kernel, or None for the Gaussian kernel."""

    def transform(self, X: Matrix) -> Array:
        if self.degree:
            return (1 + self.gamma * to_dense(X @ self.landmarks.T)) ** self.degree
        return np.exp(-self.gamma * compute_squared_distances(X, self.landmarks))


def _embed_sample(
    sample: TrainingSet, settings: KernelSettings, seed: int, balanced: bool
) -> tuple[Kernel, Array, CenteredMatrix]:
    """Return the kernel, the map from its values to an orthonormal basis, and `sample` in it."""
    landmarks = sample.subsample_rows(settings.landmarks, seed, balanced).X.astype(float)
    gamma = settings.gamma or 1 / compute_moments(sample.X)[1].sum()
    kernel = Kernel(landmarks, gamma, getattr(settings, "degree", None))
    eigenvalues, eigenvectors = compute_eigenpairs(kernel.transform(landmarks))
    basis = eigenvectors / np.sqrt(eigenvalues)
    return kernel, basis, CenteredMatrix(kernel.transform(sample.X) @ basis)
