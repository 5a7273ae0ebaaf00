"""Step 1 methods. Each returns the mask of the reliable negatives (RN) that it selects from U."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pusift.core.features import are_counts
from pusift.core.matrix import Array, Matrix, with_values
from pusift.errors import CannotFit, NoSignalError
from pusift.learn.naive_bayes import NaiveBayes
from pusift.learn.products import multiply_rows, sum_rows
from pusift.learn.sample import Sample

if TYPE_CHECKING:
    from pusift.learn.settings import (
        CosineRocchioSettings,
        NaiveBayesSettings,
        OneDnfSettings,
        RocchioSettings,
        SpySettings,
    )


def select_by_naive_bayes(sample: Sample, settings: NaiveBayesSettings, seed: int) -> Array:
    bayes = sample.compute_once(NaiveBayes)
    return ~sample.labelled & (bayes.fit(settings.smoothing, bayes.labeled).decision(sample) <= 0)


def select_by_spies(sample: Sample, settings: SpySettings, seed: int) -> Array:
    positives, bayes = np.flatnonzero(sample.labelled), sample.compute_once(NaiveBayes)
    if len(positives) < 2:
        raise CannotFit("Spy requires at least 2 labeled positives")
    spy_count = min(max(round(settings.share * len(positives)), 1), len(positives) - 1)
    spies = np.random.default_rng(seed).choice(positives, spy_count, replace=False)
    model = bayes.fit(settings.smoothing, bayes.labeled - bayes.compute_statistics(spies))
    log_odds = model.decision(sample)  # the probabilities of long documents would underflow
    return ~sample.labelled & (log_odds < np.quantile(log_odds[spies], settings.noise))


def select_by_rocchio(sample: Sample, settings: RocchioSettings, seed: int) -> Array:
    return ~sample.labelled & (_compute_margins(sample, ~sample.labelled, settings) <= 0)


def select_by_cosine_rocchio(sample: Sample, settings: CosineRocchioSettings, seed: int) -> Array:
    centroid = _compute_centroid(sample, sample.labelled)
    if sample.has_counts:
        similarity = multiply_rows(sample.vectors, centroid)
    else:
        similarity = -np.linalg.norm(sample.vectors - centroid, axis=1)
    threshold = np.quantile(similarity[sample.labelled], settings.noise)
    is_potential_negative = ~sample.labelled & (similarity < threshold)
    if not is_potential_negative.any():
        raise NoSignalError("RN is empty: no row of U is a potential negative")
    return ~sample.labelled & (_compute_margins(sample, is_potential_negative, settings) <= 0)


def select_by_1dnf(sample: Sample, settings: OneDnfSettings, seed: int) -> Array:
    if are_counts(sample.column_kinds):
        indicators = with_values(sample.X, np.ones_like(sample.X.data))
        return ~sample.labelled & (_count_positive_features(indicators, sample.labelled) == 0)
    # Nearly every row is in some positive bin, so RN is the rows with fewer than is typical of P.
    counts = np.zeros(len(sample.X))
    for column in sample.X.T:
        edges = np.unique(np.quantile(column, np.arange(1, settings.bins) / settings.bins))
        bins = np.searchsorted(edges, column) + (column >= edges[-1])
        counts += _count_positive_features(np.eye(len(edges) + 2)[bins], sample.labelled)
    threshold = max(np.quantile(counts[sample.labelled], settings.noise), 1)
    return ~sample.labelled & (counts < threshold)


def _count_positive_features(indicators: Matrix, is_labeled: Array) -> Array:
    """Count each row's features that have a higher relative frequency in P than in U."""
    p, u = np.flatnonzero(is_labeled), np.flatnonzero(~is_labeled)
    is_positive = sum_rows(indicators, p) * len(u) > sum_rows(indicators, u) * len(p)
    return multiply_rows(indicators, is_positive.astype(float))


def _compute_centroid(sample: Sample, is_member: Array) -> Array:
    return sum_rows(sample.vectors, np.flatnonzero(is_member)) / is_member.sum()


def _compute_margins(sample: Sample, is_negative: Array, settings: RocchioSettings) -> Array:
    """Return Rocchio scores, which exceed 0 for rows that are nearer the positive prototype."""
    p, n = _compute_centroid(sample, sample.labelled), _compute_centroid(sample, is_negative)
    if not sample.has_counts:  # Euclidean distance, since a cosine requires a natural origin
        return (sample.vectors - (p + n) / 2) @ (p - n)
    prototypes = (settings.alpha * own - settings.beta * other for own, other in [(p, n), (n, p)])
    positive, negative = (vector / (np.sqrt(np.sum(vector * vector)) or 1) for vector in prototypes)
    return multiply_rows(sample.vectors, positive - negative)
