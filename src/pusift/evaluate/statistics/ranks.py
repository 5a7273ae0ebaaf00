"""Rank statistics: the Friedman test and the Nemenyi critical difference (Demšar 2006)."""

import numpy as np
from scipy.special import chdtrc, ndtr

from pusift.core.matrix import Array
from pusift.evaluate.statistics.intervals import SIGNIFICANCE_LEVEL


def compute_ranks(scores: Array) -> Array:
    """Rank `scores` in descending order from 1. Ties get the mean of their ranks."""
    losses = -scores.round(12)  # equal means can differ by rounding error
    ordered = np.sort(losses)
    return (np.searchsorted(ordered, losses) + np.searchsorted(ordered, losses, "right") + 1) / 2


@np.errstate(invalid="ignore")
def compute_rank_correlation(x: Array, y: Array) -> float:
    """Return Spearman's correlation over the pairs without NaN, or NaN if either is constant."""
    is_valid = ~np.isnan(x + y)
    a, b = (compute_ranks(values[is_valid]) - (is_valid.sum() + 1) / 2 for values in (x, y))
    return float(a @ b / np.sqrt((a @ a) * (b @ b)))


def run_friedman_test(scores: Array) -> tuple[Array, float]:
    """Return the mean ranks and the tie-corrected p-value of `scores`, shaped (tasks, methods)."""
    method_count = scores.shape[1]
    ranks = np.apply_along_axis(compute_ranks, 1, scores)
    centered = ranks - (method_count + 1) / 2
    total = (centered**2).sum()
    statistic = (method_count - 1) * (centered.sum(axis=0) ** 2).sum() / total if total else 0
    return ranks.mean(axis=0), float(chdtrc(method_count - 1, statistic))


def compute_critical_difference(task_count: int, method_count: int) -> float:
    """Return the smallest difference of mean ranks that is significant in the Nemenyi test."""
    # Integrate the studentized range distribution here: scipy.stats takes a second to import.
    z, step = np.linspace(-8, 8, 161, retstep=True)
    ranges = np.linspace(2, 8, 301)
    pdf = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    cdf = method_count * step * (ndtr(z) - ndtr(z - ranges[:, None])) ** (method_count - 1) @ pdf
    quantile = np.interp(1 - SIGNIFICANCE_LEVEL, cdf, ranges)
    return float(quantile * np.sqrt(method_count * (method_count + 1) / (12 * task_count)))


def find_rank_cliques(mean_ranks: Array, critical_difference: float) -> list[tuple[float, float]]:
    """Return the lowest and highest rank of each maximal group with no significant difference."""
    ordered = np.sort(mean_ranks)
    last_indices = np.searchsorted(ordered, ordered + critical_difference) - 1
    return [
        (ordered[first], ordered[last])
        for first, last in enumerate(last_indices)
        if last > first and (first == 0 or last > last_indices[first - 1])
    ]
