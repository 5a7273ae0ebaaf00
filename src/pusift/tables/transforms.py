"""Transforms of one column: Box-Cox, discretization and merging of rare categories."""

from collections.abc import Mapping

import numpy as np
from scipy import special

from pusift.core.hashing import hash_name
from pusift.core.matrix import Array

_MAX_ABS_POWER = 5
_MAX_ABS_VALUE = 1e100
"""Lets learners square a value far outside the training range without overflow."""


def fit_box_cox(x: Array) -> tuple[float, float, float, float]:
    """Return the maximum-likelihood λ and the other arguments of `apply_box_cox`.

    If `x` is not positive, `shift` moves its minimum to 1. `scale` is the geometric mean. Dividing
    by it leaves λ unchanged, and prevents cancellation in x^λ − 1 for large values.
    """
    from scipy.optimize import minimize_scalar  # slow to import, and most studies do not need it

    minimum = float(x.min())
    shift = 0.0 if minimum > 0 else 1 - minimum
    logs = np.log(x + shift)
    scale = float(np.exp(logs.mean()))
    if not np.ptp(logs):
        return 1.0, shift, scale, minimum
    logs -= logs.mean()
    with np.errstate(over="ignore", invalid="ignore"):
        optimum = minimize_scalar(
            lambda power: np.log(np.var(logs * special.exprel(power * logs))),
            bounds=(-_MAX_ABS_POWER, _MAX_ABS_POWER),
            options={"xatol": 1e-8},
        )
    return float(optimum.x), shift, scale, minimum


def apply_box_cox(x: Array, power: float, shift: float, scale: float, minimum: float) -> Array:
    """Transform `x`, replacing values outside the domain with the training `minimum`."""
    x = np.where(x + shift > 0, x, minimum) + shift
    return np.clip(special.boxcox(x / scale, power), -_MAX_ABS_VALUE, _MAX_ABS_VALUE)


def compute_bin_edges(x: Array, bin_count: int, binning: str) -> Array:
    """Return the inclusive upper edges of all bins but the last. Ties can give fewer bins.

    `np.searchsorted(edges, x)` is the bin index of `x`.
    """
    fractions = np.arange(1, bin_count) / bin_count
    edges = np.quantile(x, fractions) if binning == "quantile" else x.min() + fractions * np.ptp(x)
    edges = np.unique(edges[edges < x.max()])
    # If all quantiles equal the maximum, separate the maximum from the other values.
    return edges if len(edges) or not np.ptp(x) else x[x < x.max()].max(keepdims=True)


def select_frequent_categories(
    counts: Mapping[str, int], min_count: int, max_categories: int
) -> list[str]:
    """Return the sorted names of the most frequent categories. A hash of the name breaks ties."""
    frequent = [category for category, count in counts.items() if count >= min_count]
    frequent.sort(key=lambda category: (-counts[category], hash_name(category)))
    return sorted(frequent[:max_categories])
