"""Platt scaling: a sigmoid that maps scores to probabilities."""

import numpy as np
from scipy.special import expit, log_expit, logit

from pusift.core.matrix import Array


def fit_platt_scaling(scores: Array, labels: Array) -> tuple[float, float]:
    """Return the slope and intercept of the log-odds. Platt's smoothed targets keep them finite."""
    targets = np.where(labels, (labels.sum() + 1) / (labels.sum() + 2), 1 / ((~labels).sum() + 2))
    center, scale = scores.mean(), scores.std() or 1
    X = np.array([(scores - center) / scale, np.ones(len(scores))])

    def compute_loss(weights: Array) -> float:
        z = weights[0] * X[0] + weights[1]
        return float(-np.sum(targets * log_expit(z) + (1 - targets) * log_expit(-z)))

    weights = np.array([0, logit(targets.mean())])
    for _ in range(50):
        p = expit(weights[0] * X[0] + weights[1])
        hessian = np.einsum("in,jn,n->ij", X, X, p * (1 - p)) + 1e-9 * np.eye(2)
        step = np.linalg.solve(hessian, np.einsum("in,n->i", X, targets - p))
        while compute_loss(weights + step) > compute_loss(weights) and np.abs(step).max() > 1e-9:
            step /= 2
        weights += step
        if np.abs(step).max() < 1e-7:
            break
    return float(weights[0] / scale), float(weights[1] - weights[0] * center / scale)
