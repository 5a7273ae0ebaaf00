"""Incremental naive Bayes models, which are fitted once per fold and reused for every subset.

The log-odds are a sum of one term per feature, so adding or removing a feature costs one addition
per held-out row. The multinomial model also has a normalizer, which needs only two running totals.
Each class implements `FoldModel`, and keeps the held-out `values` as (features, rows).
"""

import numpy as np

from pusift.core.matrix import Array, Matrix, to_dense
from pusift.select.scaling import fit_z_scores


class MultinomialModel:
    def __init__(self, X: Matrix, y_one_hot: Array, X_test: Matrix, smoothing: float) -> None:
        self.values = np.ascontiguousarray(to_dense(X_test).T, float)
        self.counts = X.T @ y_one_hot.astype(float) + smoothing
        self.weights = _subtract_first_class(np.log(self.counts))
        self.prior = _subtract_first_class(np.log(y_one_hot.sum(axis=0)))[:, None]

    def compute_log_odds(self, subset: Array, candidates: Array, sign: int) -> Array:
        subset_values, delta = self.values[subset], sign * self.values[candidates, None]
        totals = self.counts[subset].sum(axis=0) + sign * self.counts[candidates]
        normalizer = _subtract_first_class(np.log(totals))[..., None]
        log_odds = (self.weights[candidates, :, None] - normalizer) * delta
        log_odds -= normalizer * subset_values.sum(axis=0)
        log_odds += self.prior + self.weights[subset].T @ subset_values
        return log_odds


class BernoulliModel:
    def __init__(self, X: Matrix, y_one_hot: Array, X_test: Matrix, smoothing: float) -> None:
        self.values = np.ascontiguousarray(to_dense(X_test).T != 0, float)
        class_sizes = y_one_hot.sum(axis=0)
        rates = ((X != 0).T @ y_one_hot.astype(float) + smoothing) / (class_sizes + 2 * smoothing)
        self.biases = _subtract_first_class(np.log1p(-rates))[..., None]
        self.weights = _subtract_first_class(np.log(rates / (1 - rates)))
        self.prior = _subtract_first_class(np.log(class_sizes))[:, None]

    def compute_log_odds(self, subset: Array, candidates: Array, sign: int) -> Array:
        base = self.weights[subset].T @ self.values[subset] + self.biases[subset].sum(axis=0)
        delta = self.weights[candidates, :, None] * self.values[candidates, None]
        return self.prior + base + sign * (delta + self.biases[candidates])


class GaussianModel:
    """Adds `smoothing` × a column's variance to each class variance, like the two-step learners."""

    def __init__(self, X: Matrix, y_one_hot: Array, X_test: Matrix, smoothing: float) -> None:
        scaler = fit_z_scores(to_dense(X).astype(float))
        self.values = np.ascontiguousarray(scaler.transform(X_test).T)
        z_by_class = [scaler.transform(X[is_member]) for is_member in y_one_hot.T]
        mean = np.array([z.mean(axis=0) for z in z_by_class]).T
        variance = np.array([z.var(axis=0) for z in z_by_class]).T + smoothing
        self.quadratic = _subtract_first_class(-0.5 / variance)
        self.linear = _subtract_first_class(mean / variance)
        self.constant = _subtract_first_class(-0.5 * (mean**2 / variance + np.log(variance)))
        self.prior = _subtract_first_class(np.log(y_one_hot.sum(axis=0)))

    def compute_log_odds(self, subset: Array, candidates: Array, sign: int) -> Array:
        subset_z, z = self.values[subset], self.values[candidates, None]
        log_odds = (self.quadratic[candidates, :, None] * z + self.linear[candidates, :, None]) * z
        log_odds += self.constant[candidates, :, None]
        log_odds *= sign
        log_odds += self.quadratic[subset].T @ subset_z**2 + self.linear[subset].T @ subset_z
        log_odds += (self.prior + self.constant[subset].sum(axis=0))[:, None]
        return log_odds


def _subtract_first_class(values: Array) -> Array:
    """Return `values` relative to class 0, which is removed from the last axis."""
    return values[..., 1:] - values[..., :1]
