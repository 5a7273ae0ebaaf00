"""Vectorized 95% confidence intervals, as arrays whose last axis is (value, lower, upper)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from pusift.core.interval import Interval
from pusift.core.matrix import Array

SIGNIFICANCE_LEVEL = 0.05


def to_intervals(values: ArrayLike) -> list[Interval]:
    """Flatten `values`, whose last axis is (value, lower, upper), to a list of `Interval`."""
    return list(map(Interval._make, np.reshape(values, (-1, 3)).tolist()))


@np.errstate(invalid="ignore")
def compute_nanmean(values: Array, axis: int | tuple[int, ...] = 0) -> Array:
    """Return the mean along `axis`, ignoring NaN. An all-NaN slice gives NaN, with no warning."""
    return np.nansum(values, axis) / (~np.isnan(values)).sum(axis)


@np.errstate(invalid="ignore")
def compute_standard_error(samples: Array) -> tuple[Array, Array]:
    """Return the standard error of the mean along axis 0 and its degrees of freedom. Skips NaN."""
    dof = (~np.isnan(samples)).sum(axis=0) - 1
    return np.sqrt(compute_nanmean((samples - compute_nanmean(samples)) ** 2) / dof), dof


def compute_mean_interval(samples: Array) -> Array:
    """Return Student's t interval of the mean along axis 0. One sample gives NaN bounds."""
    mean, (standard_error, dof) = compute_nanmean(samples), compute_standard_error(samples)
    margin = stdtrit(dof, 1 - SIGNIFICANCE_LEVEL / 2) * standard_error
    return np.stack([mean, mean - margin, mean + margin], axis=-1)


@np.errstate(invalid="ignore")
def compute_f1_interval(tp: Array, fp: Array, fn: Array) -> Array:
    """Return F1 with the confidence interval that results from sampling the test set.

    F1 is 2J / (1 + J), where the proportion J = tp / (tp + fp + fn) has a Wilson score interval.
    """
    z, n = ndtri(1 - SIGNIFICANCE_LEVEL / 2), tp + fp + fn
    center = (tp + z**2 / 2) / (n + z**2)
    margin = z * np.sqrt(tp * (fp + fn) / n + z**2 / 4) / (n + z**2)
    jaccard = np.stack([tp / n, center - margin, center + margin], axis=-1).clip(0, 1)
    return 2 * jaccard / (1 + jaccard)
