"""A Bayesian model of U as a mixture of positives and negatives, fitted to out-of-fold scores.

Under SCAR, the odds that a row with a given score is in P rather than U are a constant times the
probability that a row of U with that score is positive (Ward et al. 2009). That probability
saturates at 1, so the asymptote of the odds identifies the constant.

The log-odds of that calibration curve are piecewise linear in the score. The upper segment is
flatter, because on a hard problem even the highest scores include negatives. The data constrain
that segment weakly, so the posterior is averaged over a grid of curves instead of being maximized.
The prior over the grid was tuned on the tuning topics of benchmarks/quality.py.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, softmax

from pusift.core.matrix import Array

_BIN_COUNT = 40
_BREAKPOINT = -0.8
"""The score at which the two segments meet, as a z-score among the scores of P."""
_SLOPES = np.geomspace(1, 24, 14)
_SLOPE_RATIOS = [0.2, 0.35, 0.6, 1]
"""The slope of the upper segment divided by that of the lower."""
_INTERCEPTS = [-14, *np.linspace(-6, 14, 67)]
"""The log-odds at the mean score of P. The first value represents a U without positives."""
_ATYPICAL_WEIGHT, _NO_POSITIVES_WEIGHT = 0.05, 0.08
"""The prior weights of an atypical intercept, and of a U without positives."""


@dataclass(frozen=True, eq=False)
class Mixture:
    """A posterior distribution over calibration curves."""

    center: float
    scale: float
    parameters: Array
    """One row per curve: its slope, slope ratio and intercept."""
    weights: Array

    @classmethod
    def fit(cls, positive_scores: Array, unlabeled_scores: Array) -> "Mixture":
        scores, *bin_counts = _bin_scores(positive_scores, unlabeled_scores)
        # The lower bound applies if P is so small or homogeneous that its scores barely vary.
        scale = max(positive_scores.std(), 0.03 * np.ptp(scores), 1e-9)
        grid = np.stack(np.meshgrid(_SLOPES, _SLOPE_RATIOS, _INTERCEPTS), axis=-1).reshape(-1, 3)
        prior = cls(positive_scores.mean(), scale, grid, _compute_prior_weights(*grid.T))
        log_likelihood = _compute_log_likelihood(prior.evaluate_curves(scores), *bin_counts)
        weights = softmax(np.log(prior.weights) + log_likelihood)
        is_kept = weights > 1e-4 * weights.max()
        return cls(prior.center, scale, grid[is_kept], weights[is_kept] / weights[is_kept].sum())

    @classmethod
    def create_uninformative(cls, scores: Array) -> "Mixture":
        """Return flat curves with a uniform class prior, for `scores` without signal."""
        grid = np.array([(1e-3, 1, logit(prior)) for prior in np.linspace(0.005, 0.995, 100)])
        return cls(scores.mean(), scores.std() + 1e-9, grid, np.full(100, 0.01))

    def compute_log_odds(self, scores: Array) -> Array:
        """Return the log-odds that a row of U is positive, with shape (curves, scores)."""
        z = (scores - self.center) / self.scale
        hinge = (np.logaddexp(0, 3 * (z - _BREAKPOINT)) - np.logaddexp(0, -3 * _BREAKPOINT)) / 3
        slope, slope_ratio, intercept = self.parameters.T[:, :, None]
        return intercept + slope * (z - (1 - slope_ratio) * hinge)

    def evaluate_curves(self, scores: Array) -> Array:
        return expit(self.compute_log_odds(scores).clip(-200))

    def estimate_positive_count(self, unlabeled_scores: Array, quantile: float = 0.5) -> float:
        """Return the `quantile` of the posterior of the number of positives in U."""
        scores, row_counts = compute_histogram(unlabeled_scores)
        counts = self.evaluate_curves(scores) @ row_counts
        return float(np.quantile(counts, quantile, weights=self.weights, method="inverted_cdf"))


def compute_histogram(scores: Array) -> tuple[Array, Array]:
    """Return the mean score and row count of each non-empty bin, of about 100 equal-width bins."""
    width = np.ptp(scores) / 100 if len(scores) else 0
    _, bins, row_counts = np.unique(scores // (width or 1), return_inverse=True, return_counts=True)
    return np.bincount(bins, scores) / row_counts, row_counts


def _compute_prior_weights(slope: Array, ratio: Array, intercept: Array) -> Array:
    base = _evaluate_gaussian(np.log(slope), 1.45, 0.5) * _evaluate_gaussian(np.log(ratio), -1, 0.6)
    has_no_positives = intercept == _INTERCEPTS[0]
    # A steeper curve implies fewer negatives among the rows that score like a typical positive.
    typical_density = base * _evaluate_gaussian(intercept, slope * (1.2 * ratio - 0.2) - 0.2, 1.1)
    components = typical_density, base * ~has_no_positives, base * has_no_positives * ratio**2
    weighted = zip((1, _ATYPICAL_WEIGHT, _NO_POSITIVES_WEIGHT), components, strict=True)
    return np.sum([weight * density / density.sum() for weight, density in weighted], axis=0)


def _evaluate_gaussian(values: Array, mean: Array | float, deviation: float) -> Array:
    return np.exp(-0.5 * ((values - mean) / deviation) ** 2)


def _compute_log_likelihood(curves: Array, labeled_counts: Array, row_counts: Array) -> Array:
    """Return each curve's profile log-likelihood, with its constant fitted by Newton's method."""
    odds = curves * (labeled_counts.sum() / (curves @ row_counts))[:, None]
    for _ in range(6):
        p = odds / (1 + odds)
        step = (labeled_counts.sum() - p @ row_counts) / ((p * (1 - p)) @ row_counts + 1e-9)
        odds *= np.exp(step.clip(-2, 2))[:, None]
    return np.log(odds) @ labeled_counts - np.log1p(odds) @ row_counts


def _bin_scores(positive_scores: Array, unlabeled_scores: Array) -> tuple[Array, Array, Array]:
    """Return the mean score, the row count of P and the total row count of each bin."""
    scores = np.concatenate([positive_scores, unlabeled_scores])
    quantiles = np.quantile(positive_scores, np.linspace(0, 1, _BIN_COUNT))
    edges = np.union1d(quantiles, np.linspace(scores.min(), scores.max(), _BIN_COUNT))
    _, bins, counts = np.unique(edges.searchsorted(scores), return_inverse=True, return_counts=True)
    labeled_counts = np.bincount(bins[: len(positive_scores)], minlength=len(counts))
    return np.bincount(bins, scores) / counts, labeled_counts, counts
