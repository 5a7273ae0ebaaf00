"""The control chart constants d₂, d₃ and c₄, for samples of standard normal values."""

from functools import cache

import numpy as np
from scipy import special

from pusift.core.matrix import Array


def compute_d2(sizes: Array) -> Array:
    """Return the mean range, rounded to 3 decimals as in published tables and in other tools."""
    return np.round(_compute_range_moments(sizes)[0], 3)


def compute_d3(sizes: Array) -> Array:
    """Return the standard deviation of the range for each sample size."""
    return _compute_range_moments(sizes)[1]


def compute_c4(sizes: Array) -> Array:
    """Return the mean of the sample standard deviation for each sample size."""
    return np.sqrt(2 / (sizes - 1)) * special.poch((sizes - 1) / 2, 0.5)


def _compute_range_moments(sizes: Array) -> Array:
    distinct_sizes, inverse = np.unique(sizes, return_inverse=True)
    return np.array(list(map(_integrate_range_moments, distinct_sizes.tolist()))).T[:, inverse]


@cache
def _integrate_range_moments(n: int) -> tuple[float, float]:
    """Return the mean and standard deviation of the range of `n` values, by quadrature.

    The distribution function is P(range ≤ w) = n ∫ φ(x) (Φ(x + w) − Φ(x))ⁿ⁻¹ dx.
    """
    x, step = np.linspace(-9, 9, 361, retstep=True)
    nodes, weights = special.roots_legendre(128)
    w, weights = 8 * (nodes + 1), 8 * weights
    mass = special.ndtr(x + w[:, None]) - special.ndtr(x)
    survival = 1 - n * step * mass ** (n - 1) @ (np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi))
    mean = weights @ survival
    return mean, np.sqrt(weights @ (2 * w * survival) - mean**2)
