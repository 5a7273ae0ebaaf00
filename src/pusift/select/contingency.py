"""Filters that score each feature's contingency table of levels against classes.

A count feature has two levels, absent and present. Any other feature is discretized.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtri, xlogy

from pusift.core.features import are_counts
from pusift.core.matrix import Array, with_values
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import BinnedSettings, Chi2Settings, MutualInformationSettings

_MIN_RATE = 0.0005  # Forman's bound, which keeps the normal quantile finite


def score_information_gain(training: TrainingSet, settings: BinnedSettings, seed: int) -> Array:
    """Return the information gain of each feature, in nats."""
    observed, expected = _build_tables(training, settings.bins)
    gain = xlogy(observed, _compute_ratio(observed, expected)).sum(axis=(0, 1)) / len(training.y)
    return np.maximum(gain, 0)


def score_pmi(training: TrainingSet, settings: MutualInformationSettings, seed: int) -> Array:
    """Return the maximum pointwise mutual information, Yang and Pedersen's "mutual information".

    The expectation of the pointwise measure is the information gain.
    """
    observed, expected = _build_tables(training, settings.bins)
    if are_counts(training.column_kinds):  # only the level "present" is scored
        observed, expected = observed[1:], expected[1:]
    pseudocounts = settings.smoothing * training.y_one_hot.mean(axis=0)[:, None]
    ratios = _compute_ratio(observed + pseudocounts, expected + pseudocounts)
    return np.log(ratios.max(axis=(0, 1), initial=1))


def score_chi2(training: TrainingSet, settings: Chi2Settings, seed: int) -> Array:
    """Return Pearson's chi-square, with Yates's correction or NaN for small expected counts."""
    observed, expected = _build_tables(training, settings.bins)
    is_small = ((expected > 0) & (expected < settings.min_expected)).any(axis=(0, 1))
    deviation = np.maximum(np.abs(observed - expected) - 0.5 * is_small, 0)
    statistic = _compute_ratio(deviation**2, expected).sum(axis=(0, 1))
    return np.where(is_small, np.nan, statistic) if settings.small == "drop" else statistic


def score_bns(training: TrainingSet, settings: BinnedSettings, seed: int) -> Array:
    """Return the maximum one-vs-rest bi-normal separation over all thresholds between levels."""
    cumulative = _build_tables(training, settings.bins)[0].cumsum(axis=0)[:-1]
    class_sizes = training.y_one_hot.sum(axis=0)[:, None]
    fpr = (cumulative.sum(axis=1, keepdims=True) - cumulative) / (len(training.y) - class_sizes)
    quantiles = ndtri(np.clip([cumulative / class_sizes, fpr], _MIN_RATE, 1 - _MIN_RATE))
    return np.abs(quantiles[0] - quantiles[1]).max(axis=(0, 1))


def _build_tables(training: TrainingSet, bin_count: int) -> tuple[Array, Array]:
    """Return the observed and expected row counts, each of shape (levels, classes, features)."""
    X, y_one_hot = training.X, training.y_one_hot
    class_sizes = y_one_hot.sum(axis=0)[:, None]
    if are_counts(training.column_kinds):
        present = (with_values(X, np.ones(X.nnz, np.int32)).T @ y_one_hot.astype(np.int32)).T
        observed = np.array([class_sizes - present, present], float)
    else:
        y, class_count = y_one_hot.argmax(axis=1), len(class_sizes)
        codes = (_discretize_column(x, bin_count) * class_count + y for x in X.T)
        tables = [np.bincount(code, minlength=bin_count * class_count) for code in codes]
        observed = np.array(tables, float).T.reshape(bin_count, class_count, -1)
    return observed, observed.sum(axis=1, keepdims=True) * class_sizes / len(training.y)


def _discretize_column(column: Array, bin_count: int) -> Array:
    """Return equal-frequency bin indices. Ties share a bin; few distinct values get one each."""
    _, value_indices, counts = np.unique(column, return_inverse=True, return_counts=True)
    if len(counts) <= bin_count:
        return value_indices
    midranks = counts.cumsum() - counts / 2
    return (midranks * bin_count / len(column)).astype(int)[value_indices]


def _compute_ratio(numerator: Array, denominator: Array) -> Array:
    """Divide elementwise, with 0 where `denominator` is 0, as for an empty level."""
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)
