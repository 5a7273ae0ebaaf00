"""Criteria that score held-out rows for many subsets at once.

Each takes `log_odds` of shape (subsets, classes − 1, rows), relative to class 0, and the class
indices `y`. It returns one score per subset.
"""

import numpy as np

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array
from pusift.learn.lee_liu import score_lee_liu


def compute_auc(log_odds: Array, y: Array) -> Array:
    """Return the AUC of P against U, which under SCAR increases linearly with the true AUC."""
    return _compute_sorted_auc(np.sort(log_odds[:, 0, y == 1]), np.sort(log_odds[:, 0, y == 0]))


def compute_accuracy(log_odds: Array, y: Array) -> Array:
    predicted = log_odds.max(axis=1) > 0
    if log_odds.shape[1] > 1:
        predicted = predicted * (log_odds.argmax(axis=1) + 1)
    return (predicted == y).mean(axis=1)


CRITERIA = {
    "auc": compute_auc,
    "lee_liu": lambda log_odds, y: score_lee_liu(log_odds[:, 0] > 0, y == 1),
    "accuracy": compute_accuracy,
}


@compile_kernel
def _compute_sorted_auc(positive_scores: Array, negative_scores: Array) -> Array:
    """Return the AUC for each row of two row-sorted score matrices. A tie counts as one half."""
    twice_u_statistic = np.zeros(len(positive_scores))
    for subset, negatives in enumerate(negative_scores):
        lower_bound = upper_bound = 0
        for score in positive_scores[subset]:
            while lower_bound < len(negatives) and negatives[lower_bound] < score:
                lower_bound += 1
            upper_bound = max(upper_bound, lower_bound)
            while upper_bound < len(negatives) and negatives[upper_bound] <= score:
                upper_bound += 1
            twice_u_statistic[subset] += lower_bound + upper_bound
    return twice_u_statistic / (2 * positive_scores.shape[1] * negative_scores.shape[1])
