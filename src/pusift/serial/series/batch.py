"""A matrix of equal-length series, with the intermediate results that their features share."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from pusift.core.matrix import Array

NamedFeatures: TypeAlias = Iterator[tuple[str, Array]]
"""Pairs of a feature name and one value per series. Undefined values are NaN, usually from 0/0."""


class SeriesBatch:
    """The series in the rows of `x`."""

    def __init__(self, x: Array) -> None:
        self.x, self.length = x, x.shape[1]
        self.sorted_values = np.sort(x, axis=1)
        self.has_variance = self.sorted_values[:, 0] < self.sorted_values[:, -1]
        # Rounding error in the mean would give a constant series a non-zero variance.
        self.mean = np.where(self.has_variance, x.mean(axis=1), x[:, 0])
        self.centered = x - self.mean[:, None]
        self.sd = np.sqrt(compute_mean_product(self.centered, self.centered))
        self.z_scores = self.centered / self.sd[:, None]
        self.undefined = np.full(len(x), np.nan)

    def compute_quantile(self, probability: float) -> Array:
        """Return the linearly interpolated quantile of each series."""
        index, fraction = divmod(probability * (self.length - 1), 1)
        lower = self.sorted_values[:, int(index)]
        return lower + fraction * (self.sorted_values[:, int(index) + (fraction > 0)] - lower)


def compute_mean_product(a: Array, b: Array) -> Array:
    """Return the row means of `a * b`, without allocating the product."""
    return np.einsum("ij,ij->i", a, b) / a.shape[1]


def compute_row_means(a: Array) -> Array:
    """Return `a.mean(axis=1)`, without its warning if `a` has no columns."""
    return a.sum(axis=1) / a.shape[1]
