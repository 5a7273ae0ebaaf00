"""Shewhart control charts, with limits estimated from the baseline only."""

from dataclasses import dataclass

import numpy as np

from pusift.core.matrix import Array
from pusift.process.constants import compute_c4, compute_d2, compute_d3
from pusift.process.subgroups import Subgroups


@dataclass(frozen=True, eq=False)
class Chart:
    """A control chart. Each array has one element per subgroup.

    Attributes
    ----------
    subgroups : Subgroups
        The subgroups that the points represent.
    values : ndarray
        The plotted statistic, or NaN where it is undefined.
    center, lower, upper : ndarray
        The center line and the control limits.
    in_run : ndarray of bool
        Whether the point is at least the `run`-th consecutive one on its side of the center line.
    """

    subgroups: Subgroups
    values: Array
    center: Array
    lower: Array
    upper: Array
    in_run: Array

    @property
    def beyond(self) -> Array:
        """Whether each point is outside the control limits."""
        return (self.values < self.lower) | (self.values > self.upper)

    @property
    def signals(self) -> Array:
        """The signal of each point: "beyond limits", else "run", else an empty string."""
        return np.select([self.beyond, self.in_run], ["beyond limits", "run"], "")


def control_charts(
    subgroups: Subgroups, sigma: str = "auto", width: float = 3.0, run: int = 7
) -> dict[str, Chart]:
    """Compute the Shewhart control charts of `subgroups`.

    Parameters
    ----------
    subgroups : Subgroups
        The measurements. Only the baseline determines the center lines and limits.
    sigma : {"auto", "range", "deviation", "pooled"}, default="auto"
        The estimator of σ for the X-bar and individuals charts. See `Subgroups.sigma`.
    width : float, default=3.0
        The distance from the center line to each control limit, in standard errors.
    run : int, default=7
        The number of consecutive points on one side of the center line that signals a shift.
        It applies to the first chart only.

    Returns
    -------
    dict of str to Chart
        "xbar", "r", "s" and "individuals". For individual measurements, "individuals" and "mr".

    Raises
    ------
    InsufficientDataError
        If all ranges in the baseline are zero.

    Examples
    --------
    >>> charts = control_charts(Subgroups.of([10, 12, 11, 13, 30], baseline=4))
    >>> charts["individuals"].beyond.tolist()
    [False, False, False, False, True]
    """
    sigma_within = subgroups.sigma(sigma).value
    location_chart = _build_location_chart(subgroups, sigma_within, width, run or np.inf)
    sizes = np.maximum(subgroups.sizes, 2)
    d2, d3, c4 = compute_d2(sizes), compute_d3(sizes), compute_c4(sizes)
    if subgroups.are_individuals:
        ranges = np.abs(np.diff(subgroups.values, prepend=np.nan))
        mr = _build_dispersion_chart(subgroups, ranges, d2, width * d3, sigma_within)
        return {"individuals": location_chart, "mr": mr}
    ranges, deviations = np.where(
        subgroups.sizes > 1, [subgroups.ranges, subgroups.standard_deviations], np.nan
    )
    r_sigma, s_sigma = subgroups.sigma("range").value, subgroups.sigma("deviation").value
    return {
        "xbar": location_chart,
        "r": _build_dispersion_chart(subgroups, ranges, d2, width * d3, r_sigma),
        "s": _build_dispersion_chart(
            subgroups, deviations, c4, width * np.sqrt(1 - c4**2), s_sigma
        ),
        "individuals": _build_location_chart(subgroups.to_individuals(), sigma_within, width),
    }


def _build_location_chart(
    subgroups: Subgroups, sigma: float, width: float, min_run_length: float = np.inf
) -> Chart:
    center = np.full(len(subgroups.sizes), subgroups.baseline_values.mean())
    margin = width * sigma / np.sqrt(subgroups.sizes)
    in_run = _compute_run_lengths(np.sign(subgroups.means - center)) >= min_run_length
    return Chart(subgroups, subgroups.means, center, center - margin, center + margin, in_run)


def _build_dispersion_chart(
    subgroups: Subgroups, values: Array, center_factor: Array, margin_factor: Array, sigma: float
) -> Chart:
    """Build a chart whose center line and margin are multiples of `sigma`.

    It has no run rule, because a skewed statistic is below its mean more often than above.
    """
    center, margin = center_factor * sigma, margin_factor * sigma
    lower = np.maximum(center - margin, 0)
    return Chart(subgroups, values, center, lower, center + margin, np.zeros(len(values), bool))


def _compute_run_lengths(signs: Array) -> Array:
    """Return the length of the run of equal, non-zero `signs` that ends at each index."""
    indices = np.arange(len(signs))
    run_starts = np.maximum.accumulate(np.where(np.diff(signs, prepend=2) != 0, indices, 0))
    return np.where(signs != 0, indices - run_starts + 1, 0)
