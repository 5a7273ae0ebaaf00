"""Filters computed from each feature's frequencies or moments, and a random baseline.

CF, DF, CF-IDF and TF-DF are the four unsupervised filters of Kaboutari et al.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pusift.core.matrix import Array
from pusift.select.algebra import compute_moments
from pusift.select.training import TrainingSet

if TYPE_CHECKING:
    from pusift.select.settings import TfDfSettings, VarianceSettings


def score_cf(training: TrainingSet, settings: object, seed: int) -> Array:
    """Return the collection frequency (CF) of each feature."""
    return training.vocabulary.cf


def score_df(training: TrainingSet, settings: object, seed: int) -> Array:
    """Return the document frequency (DF) of each feature."""
    return training.vocabulary.df.astype(float)


def score_cf_idf(training: TrainingSet, settings: object, seed: int) -> Array:
    """Return CF × log₂(row count / DF)."""
    return training.vocabulary.cf * np.log2(len(training.y) / np.maximum(training.vocabulary.df, 1))


def score_tf_df(training: TrainingSet, settings: TfDfSettings, seed: int) -> Array:
    """Return n₀n₁ + c (n₀n₂ + n₁n₂), with the row counts defined in `Vocabulary`."""
    n0, n1, n2 = training.vocabulary.n0, training.vocabulary.n1, training.vocabulary.n2
    return n0 * n1 + settings.c * (n0 * n2 + n1 * n2)


def score_variance(training: TrainingSet, settings: VarianceSettings, seed: int) -> Array:
    """Return each feature's population variance, or NaN if it does not exceed `threshold`."""
    _, variance = compute_moments(training.X)
    return np.where(variance > settings.threshold, variance, np.nan)


def score_fisher(training: TrainingSet, settings: object, seed: int) -> Array:
    """Return Fisher's score, which is infinite for a feature that varies only between classes."""
    mean, variance = compute_moments(training.X)
    between_scatter, within_scatter = np.zeros((2, len(mean)))
    for is_member in training.y_one_hot.T:
        class_mean, class_variance = compute_moments(training.X[is_member])
        between_scatter += is_member.sum() * (class_mean - mean) ** 2
        within_scatter += is_member.sum() * class_variance
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(variance > 0, between_scatter / within_scatter, 0)


def draw_random_scores(training: TrainingSet, settings: object, seed: int) -> Array:
    """Return uniform scores that depend only on `seed` and the feature names."""
    return np.random.default_rng(seed).random(len(training.names))[np.argsort(training.tie_order)]
