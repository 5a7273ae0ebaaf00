"""Naive Bayes as a linear model of the log-odds: multinomial for counts, and Gaussian otherwise.

Both models depend only on the column sums of each class, so EM can update the classes without a
pass over P or RN.
"""

from dataclasses import dataclass, field

import numpy as np

from pusift.core.features import are_counts
from pusift.core.matrix import Array
from pusift.learn.preprocessing import Standardizer
from pusift.learn.products import sum_rows
from pusift.learn.sample import LinearModel, Sample


@dataclass(frozen=True)
class SufficientStatistics:
    """The row count and column sums of a class. Rows may have fractional weights."""

    row_count: float
    sums: Array

    def __add__(self, other: "SufficientStatistics") -> "SufficientStatistics":
        return SufficientStatistics(self.row_count + other.row_count, self.sums + other.sums)

    def __sub__(self, other: "SufficientStatistics") -> "SufficientStatistics":
        return SufficientStatistics(self.row_count - other.row_count, self.sums - other.sums)


@dataclass(frozen=True, eq=False)
class QuadraticFeatures:
    """The z-score of each column and its square, in which Gaussian log-odds are linear."""

    standardizer: Standardizer = field(metadata={"stored_as": "standardised"})

    def transform(self, X: Array) -> Array:
        z = self.standardizer.transform(X) * np.sqrt(np.isfinite(self.standardizer.scale).sum())
        return np.hstack([z, z * z])


class NaiveBayes:
    """The statistics of a sample from which naive Bayes models are fitted."""

    def __init__(self, sample: Sample) -> None:
        is_multinomial = are_counts(sample.column_kinds)
        self._expansion = None if is_multinomial else QuadraticFeatures(Standardizer.fit(sample.X))
        self.X = sample.preprocess_with(self._expansion)
        self._total = self.compute_statistics(np.arange(self.X.shape[0]))
        self.labeled = self.compute_statistics(np.flatnonzero(sample.labelled))

    def compute_statistics(self, rows: Array, weights: Array | None = None) -> SufficientStatistics:
        row_count = len(rows) if weights is None else weights.sum()
        return SufficientStatistics(row_count, sum_rows(self.X, rows, weights))

    def fit(
        self, smoothing: float, p: SufficientStatistics, n: SufficientStatistics | None = None
    ) -> LinearModel:
        """Fit the positive class `p` against the negative class `n`, by default all other rows."""
        n = n or self._total - p
        if self._expansion:
            (p_weights, p_bias), (n_weights, n_bias) = (_fit_gaussian(c, smoothing) for c in (p, n))
            weights, bias = p_weights - n_weights, p_bias - n_bias
        else:
            # Subtracting fractional statistics can leave a sum a rounding error below 0.
            p_counts, n_counts = p.sums + smoothing, np.maximum(n.sums, 0) + smoothing
            weights, bias = np.log(p_counts / n_counts * (n_counts.sum() / p_counts.sum())), 0.0
        return LinearModel(weights, bias + np.log(p.row_count / n.row_count), self._expansion)


def _fit_gaussian(statistics: SufficientStatistics, smoothing: float) -> tuple[Array, float]:
    """Return the weights and the bias of a class's log-density on `QuadraticFeatures`."""
    mean, mean_square = np.split(statistics.sums / statistics.row_count, 2)
    # `smoothing` is relative to the total variance, which is 1. Without it, a column that is
    # constant within one class would determine the prediction.
    variance = np.maximum(mean_square - mean**2, 0) + smoothing
    bias = -0.5 * np.sum(mean**2 / variance + np.log(variance))
    return np.concatenate([mean / variance, -0.5 / variance]), bias
