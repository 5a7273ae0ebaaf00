"""Paired t tests between all pairs of methods, adjusted for multiple comparisons."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from pusift.core.matrix import Array
from pusift.evaluate.statistics.intervals import compute_mean_interval, compute_standard_error


@dataclass(frozen=True)
class PairedTests:
    """The test results, as arrays indexed by (first method, second method)."""

    difference: Array
    """The mean score of the first method minus that of the second, with its confidence interval."""
    win_count: Array
    """The number of tasks on which the first method scored higher."""
    p_value: Array
    """The two-sided p-value, or NaN if there is only one task."""
    adjusted_p_value: Array
    """The p-value, Holm-adjusted over all pairs because the best method is selected post hoc."""


@np.errstate(invalid="ignore", divide="ignore")
def run_paired_tests(scores: Array) -> PairedTests:
    """Test each pair of columns of `scores`, whose shape is (independent tasks, methods)."""
    differences = scores[:, :, None] - scores[:, None, :]
    interval = compute_mean_interval(differences)
    standard_error, dof = compute_standard_error(differences)
    t = np.where(interval[..., 0] == 0, 0, np.abs(interval[..., 0]) / standard_error)
    p_values = np.where(dof > 0, 2 * stdtr(dof, -t), np.nan)
    i, j = np.triu_indices(scores.shape[1], k=1)
    adjusted = p_values.copy()
    adjusted[i, j] = adjusted[j, i] = adjust_p_values(p_values[i, j])
    return PairedTests(interval, (differences > 0).sum(axis=0), p_values, adjusted)


def adjust_p_values(p_values: Array) -> Array:
    """Return `p_values` adjusted by Holm's step-down method."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]
