"""Measurements in subgroups, and the estimators of the within-subgroup σ."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pusift.core.matrix import Array
from pusift.errors import InsufficientDataError
from pusift.process.constants import compute_c4, compute_d2, compute_d3

_MAX_SIZE_FOR_RANGE_METHOD = 25


class SigmaEstimate(NamedTuple):
    """An estimate of the within-subgroup standard deviation.

    Attributes
    ----------
    value : float
        The estimate of σ.
    degrees_of_freedom : float
        The effective degrees of freedom: those of an equally precise sample standard deviation.
    method : {"range", "deviation", "pooled", "moving range"}
        The estimator that was used.
    """

    value: float
    degrees_of_freedom: float
    method: str


@dataclass(frozen=True, eq=False)
class Subgroups:
    """The measurements of one quantity, divided into subgroups.

    Attributes
    ----------
    values : ndarray of shape (measurement_count,)
        The measurements in production order. Those of a subgroup are contiguous.
    sizes : ndarray of shape (subgroup_count,)
        The number of measurements in each subgroup.
    names : ndarray of shape (subgroup_count,)
        The name of each subgroup.
    in_baseline : ndarray of shape (subgroup_count,)
        Whether each subgroup is in the baseline, from which limits and indices are estimated.
    """

    values: Array
    sizes: Array
    names: Array
    in_baseline: Array

    @classmethod
    def of(cls, rows: Array, baseline: int | None = None) -> "Subgroups":
        """Create subgroups from an array.

        Parameters
        ----------
        rows : array-like of shape (subgroup_count, max_size) or (measurement_count,)
            One row per subgroup, with NaN for missing values, or individual measurements.
        baseline : int, optional
            The number of leading rows that form the baseline. By default, all rows.

        Returns
        -------
        Subgroups
            The non-empty rows, named by their row number from 1.

        Examples
        --------
        >>> Subgroups.of([[1, 2, 3], [2, 4, float("nan")]]).sizes.tolist()
        [3, 2]
        """
        rows = np.asarray(rows, float).reshape(len(rows), -1)
        sizes = np.isfinite(rows).sum(axis=1)
        row_numbers = np.flatnonzero(sizes) + 1
        in_baseline = row_numbers <= (baseline or len(rows))
        return cls(rows[np.isfinite(rows)], sizes[sizes > 0], row_numbers.astype(str), in_baseline)

    def to_individuals(self) -> "Subgroups":
        """Return one subgroup of size 1 for each measurement."""
        names, in_baseline = (np.repeat(x, self.sizes) for x in (self.names, self.in_baseline))
        return Subgroups(self.values, np.ones(len(self.values), int), names, in_baseline)

    @property
    def are_individuals(self) -> bool:
        """Whether every subgroup has size 1."""
        return len(self.sizes) == len(self.values)

    @cached_property
    def baseline_values(self) -> Array:
        """The measurements of the baseline subgroups."""
        return self.values[np.repeat(self.in_baseline, self.sizes)]

    @cached_property
    def means(self) -> Array:
        """The mean of each subgroup."""
        return np.add.reduceat(self.values, self._offsets) / self.sizes

    @cached_property
    def ranges(self) -> Array:
        """The range of each subgroup."""
        maxima = np.maximum.reduceat(self.values, self._offsets)
        return maxima - np.minimum.reduceat(self.values, self._offsets)

    @cached_property
    def standard_deviations(self) -> Array:
        """The sample standard deviation of each subgroup, or 0 if its size is 1."""
        squares = (self.values - np.repeat(self.means, self.sizes)) ** 2
        return np.sqrt(np.add.reduceat(squares, self._offsets) / np.maximum(self.sizes - 1, 1))

    @property
    def _offsets(self) -> Array:
        return np.cumsum(self.sizes) - self.sizes

    def sigma(self, method: str = "auto") -> SigmaEstimate:
        """Estimate the within-subgroup standard deviation from the baseline.

        Parameters
        ----------
        method : {"auto", "range", "deviation", "pooled"}, default="auto"
            "auto" is "range" if no baseline subgroup has over 25 values, else "deviation".
            Individual measurements always use the moving range.

        Returns
        -------
        SigmaEstimate
            The estimate, its effective degrees of freedom and the method used.

        Raises
        ------
        InsufficientDataError
            If all ranges in the baseline are zero.
        """
        if self.are_individuals:
            ranges = np.abs(np.diff(self.values))[self.in_baseline[1:] & self.in_baseline[:-1]]
            _require_variation(ranges, "between consecutive measurements")
            sigma = ranges.mean() / compute_d2(np.array([2]))[0]
            # Adjacent moving ranges share a value, so the variance of sigma is 0.826 σ² / n.
            return SigmaEstimate(sigma, len(ranges) / 1.652, "moving range")
        is_used = self.in_baseline & (self.sizes > 1)
        sizes, deviations = self.sizes[is_used], self.standard_deviations[is_used]
        _require_variation(self.ranges[is_used], "within subgroups")
        if method == "auto":
            method = "range" if sizes.max() <= _MAX_SIZE_FOR_RANGE_METHOD else "deviation"
        if method == "pooled":
            df = (sizes - 1).sum()
            pooled = np.sqrt((sizes - 1) @ deviations**2 / df)
            return SigmaEstimate(pooled / compute_c4(df + 1), df, method)
        if method == "range":
            d2, d3 = compute_d2(sizes), compute_d3(sizes)
            estimates, variances = self.ranges[is_used] / d2, (d3 / d2) ** 2
        else:
            estimates, variances = deviations / compute_c4(sizes), compute_c4(sizes) ** -2 - 1
        return SigmaEstimate(estimates.mean(), len(sizes) / (2 * variances.mean()), method)


def _require_variation(ranges: Array, scope: str) -> None:
    if not ranges.any():
        raise InsufficientDataError(
            f"Cannot estimate σ: the baseline has no variation {scope}. "
            "Check `value`, `subgroup` and `baseline`, or record more significant digits."
        )
