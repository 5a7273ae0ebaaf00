"""Cluster features from k-means, one per cluster."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from pusift.core.matrix import Array, Matrix
from pusift.select.algebra import compute_squared_distances, with_int32_indices
from pusift.select.extract.projection import Extraction, draw_scaled_sample, limit_sizes
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import ClustersSettings


def fit_clusters(training: TrainingSet, settings: ClustersSettings, seed: int) -> Extraction:
    scaler, sample = draw_scaled_sample(training, settings, seed)
    X = with_int32_indices(sample.X)
    sizes = limit_sizes(training, X.shape[1], min(settings.max_components, X.shape[0]))
    return Extraction([scaler], sizes, partial(_fit_kmeans, X, settings.encoding, seed))


@dataclass(frozen=True, eq=False)
class CentroidEncoder:
    """Encodes a row by its distance to each centroid, or by its nearest centroid, one-hot."""

    centroids: Array
    encoding: str

    def transform(self, X: Matrix) -> Array:
        squared_distances = compute_squared_distances(X, self.centroids)
        if self.encoding == "distance":
            return np.sqrt(squared_distances)
        return np.eye(len(self.centroids))[squared_distances.argmin(axis=1)]


def _fit_kmeans(X: Matrix, encoding: str, seed: int, cluster_count: int) -> CentroidEncoder:
    """Fit centroids, largest cluster first. There are at most as many as `X` has distinct rows."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = KMeans(cluster_count, random_state=seed).fit(X)
    labels, cluster_sizes = np.unique(model.labels_, return_counts=True)
    order = labels[np.argsort(-cluster_sizes, kind="stable")]
    return CentroidEncoder(model.cluster_centers_[order].astype(float), encoding)
