"""Process capability indices with two-sided confidence intervals, for a normal process."""

from math import hypot, isnan, nan, sqrt

from scipy import special

from pusift.core.interval import Interval
from pusift.process.settings import Specification


def capability(
    mean: float,
    sigma: float,
    n: int,
    specification: Specification,
    confidence: float = 0.95,
    freedom: float | None = None,
) -> dict[str, Interval]:
    """Compute the capability indices of a stable, normal process.

    Parameters
    ----------
    mean, sigma : float
        The estimated mean and standard deviation of the process.
    n : int
        The number of measurements behind the estimates.
    specification : Specification
        The specification limits and the target.
    confidence : float, default=0.95
        The confidence level of the two-sided intervals.
    freedom : float, optional
        The degrees of freedom of `sigma`. By default, n − 1.

    Returns
    -------
    dict of str to Interval
        "cp", "cpl", "cpu", "cpk", "cpm" and "cpmk". An index is NaN if it needs a limit or a
        target that `specification` lacks.

    Notes
    -----
    The intervals of Cp and Cpm use the chi-square distribution. Those of Cpl, Cpu and Cpk use
    Bissell's normal approximation, and that of Cpmk uses the delta method.

    Examples
    --------
    >>> capability(16, 2, 50, Specification(lower=8, upper=20))["cp"].value
    1.0
    """
    limits = specification.lower, specification.upper, specification.effective_target
    lsl, usl, target = (nan if limit is None else limit for limit in limits)
    sigma_df, tail = freedom or n - 1, (1 - confidence) / 2

    def compute_chi_square_interval(value: float, df: float) -> Interval:
        lower, upper = (value * sqrt(special.chdtri(df, p) / df) for p in (1 - tail, tail))
        return Interval(value, lower, upper)

    def compute_normal_interval(value: float, variance: float) -> Interval:
        margin = float(special.ndtri(1 - tail)) * sqrt(variance)
        return Interval(value, value - margin, value + margin)

    def compute_bissell_interval(distance_to_limit: float) -> Interval:
        value = distance_to_limit / (3 * sigma)
        return compute_normal_interval(value, 1 / (9 * n) + value**2 / (2 * sigma_df))

    is_lower_nearer = isnan(usl) or mean - lsl < usl - mean
    min_distance = mean - lsl if is_lower_nearer else usl - mean
    offset = mean - target
    tau = hypot(sigma, offset)
    # Match a chi-square to the mean and variance of τ². For sigma_df = n − 1, this is Boyles's.
    tau_df = tau**4 / (sigma**4 / (sigma_df + 1) + 2 * (sigma * offset) ** 2 / n)
    cpmk = min_distance / (3 * tau)
    # The delta method needs the partial derivatives of Cpmk, up to their sign.
    mean_slope = (1 if is_lower_nearer else -1) / (3 * tau) - cpmk * offset / tau**2
    sigma_slope = cpmk * sigma / tau**2
    cpmk_variance = sigma**2 * (mean_slope**2 / n + sigma_slope**2 / (2 * sigma_df))
    return {
        "cp": compute_chi_square_interval((usl - lsl) / (6 * sigma), sigma_df),
        "cpl": compute_bissell_interval(mean - lsl),
        "cpu": compute_bissell_interval(usl - mean),
        "cpk": compute_bissell_interval(min_distance),
        "cpm": compute_chi_square_interval((usl - lsl) / (6 * tau), tau_df),
        "cpmk": compute_normal_interval(cpmk, cpmk_variance),
    }
