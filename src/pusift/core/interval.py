"""The interval estimate."""

from typing import NamedTuple


class Interval(NamedTuple):
    """A point estimate with the bounds of its confidence or credible interval.

    Attributes
    ----------
    value : float
        The point estimate.
    lower, upper : float
        The bounds of the interval.
    """

    value: float
    lower: float
    upper: float
