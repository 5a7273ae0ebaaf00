"""Statistical, temporal and spectral features, as defined in docs/series.md."""

from itertools import pairwise

import numpy as np
from scipy.special import entr

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array
from pusift.serial.series.batch import (
    NamedFeatures,
    SeriesBatch,
    compute_mean_product,
    compute_row_means,
)

QUANTILES = {"q10": 0.1, "q25": 0.25, "median": 0.5, "q75": 0.75, "q90": 0.9}
AUTOCORRELATION_LAGS = (1, 2, 4, 8, 16)
HARMONICS = (1, 2, 3, 4)
_BAND_PERIODS = (np.inf, 32, 16, 8, 4, 1)


def iter_statistical_features(batch: SeriesBatch) -> NamedFeatures:
    n, squares = batch.length, batch.z_scores * batch.z_scores
    yield "mean", batch.mean
    yield "sd", batch.sd
    yield "rms", np.hypot(batch.mean, batch.sd)
    yield "min", batch.sorted_values[:, 0]
    for name, probability in QUANTILES.items():
        yield name, batch.compute_quantile(probability)
    yield "max", batch.sorted_values[:, -1]
    third_moment = compute_mean_product(squares, batch.z_scores)
    yield "skewness", third_moment * np.sqrt(n * (n - 1)) / (n - 2) if n > 2 else batch.undefined
    excess = ((n + 1) * (compute_mean_product(squares, squares) - 3) + 6) * (n - 1)
    yield "kurtosis", excess / ((n - 2) * (n - 3)) if n > 3 else batch.undefined
    yield "beyond_2_sd", compute_row_means(squares > 4)


def iter_temporal_features(batch: SeriesBatch) -> NamedFeatures:
    x, z, n = batch.x, batch.z_scores, batch.length
    centered_steps = np.arange(n) - (n - 1) / 2
    slope = np.einsum("ij,j->i", batch.centered, centered_steps) / (centered_steps @ centered_steps)
    yield "slope", slope
    yield "trend_r", slope * centered_steps.std() / batch.sd
    differences = np.diff(x, axis=1)
    yield "mean_change", (x[:, -1] - x[:, 0]) / (n - 1)
    yield "mean_abs_change", compute_row_means(np.abs(differences))
    yield "complexity", np.sqrt(compute_mean_product(differences, differences) * (n - 1)) / batch.sd
    yield "peaks", ((differences[:, :-1] > 0) & (differences[:, 1:] < 0)).sum(axis=1)
    is_above_mean = batch.centered > 0
    yield "above_mean", is_above_mean.sum(axis=1)
    yield "mean_crossings", (is_above_mean[:, 1:] != is_above_mean[:, :-1]).sum(axis=1)
    yield "longest_above_mean", _compute_max_run_length(is_above_mean)
    yield "longest_below_mean", _compute_max_run_length(batch.centered < 0)
    yield "min_position", x.argmin(axis=1) / n
    yield "max_position", x.argmax(axis=1) / n
    yield "time_asymmetry", compute_mean_product(x[:, 1:-1], x[:, 2:] ** 2 - x[:, :-2] ** 2)
    for lag in AUTOCORRELATION_LAGS:
        yield f"autocorrelation_{lag}", compute_mean_product(z[:, lag:], z[:, :-lag])


def iter_spectral_features(batch: SeriesBatch) -> NamedFeatures:
    amplitude = np.abs(np.fft.rfft(batch.centered, axis=1))
    frequency = np.fft.rfftfreq(batch.length)
    for k in HARMONICS:
        yield f"harmonic_{k}", amplitude[:, k] if k < len(frequency) else batch.undefined
    # One-sided periodogram: each bin below the Nyquist frequency includes its negative frequency.
    power = amplitude**2 * np.where(frequency < 0.5, 2, 1)
    power /= power.sum(axis=1, keepdims=True)
    centroid, peak_index = np.einsum("ij,j->i", power, frequency), power.argmax(axis=1)
    yield "dominant_frequency", np.where(batch.has_variance, frequency[peak_index], np.nan)
    yield "spectral_centroid", centroid
    yield "spectral_spread", np.sqrt((power * (frequency - centroid[:, None]) ** 2).sum(axis=1))
    entropy = entr(power).sum(axis=1) / np.log(len(frequency) - 1)
    yield "spectral_entropy", entropy if batch.length > 3 else batch.undefined
    edges = np.searchsorted(frequency, np.reciprocal(_BAND_PERIODS), side="right")
    for band, (start, stop) in enumerate(pairwise(edges), 1):
        yield f"band_{band}", power[:, start:stop].sum(axis=1) if stop > start else batch.undefined


@compile_kernel
def _compute_max_run_length(mask: Array) -> Array:
    """Return the length of the longest run of True in each row of `mask`."""
    max_lengths = np.empty(len(mask))
    for row in range(len(mask)):
        max_length = run_length = 0
        for is_set in mask[row]:
            run_length = (run_length + 1) * is_set
            max_length = max(max_length, run_length)
        max_lengths[row] = max_length
    return max_lengths
