"""The rolling process capability index (PCI) of Peng's notes."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array
from pusift.errors import ConfigurationError, InvalidValueError
from pusift.evaluate.metrics import compute_average_precision
from pusift.serial.panel.settings import PciSettings
from pusift.serial.panel.windows import compute_rolling_moments, group_rows, shift_rows


@dataclass(frozen=True)
class RollingPci:
    """The process capability index Cpmk over a rolling window of each account's transactions.

    At each row, the last `window` rows are the process sample, and the `history` rows before them
    set the target and the specification limits. A low index indicates an anomaly.

    Parameters
    ----------
    history : int, default=20
        N, the number of rows whose mean is the target and whose SD sets the limits. At least 2.
    window : int, default=2
        M, the number of rows that the index evaluates. At least 2.
    width : float, default=3.0
        k, the distance from the target to each limit, in SDs of the history. Positive.
    resolution : float, default=0.01
        The lower bound on the SD of the history, and on the root in the denominator. Positive.

    Raises
    ------
    ConfigurationError
        If a parameter is out of range.

    Examples
    --------
    >>> pci = RollingPci(history=3, window=2, width=3)
    >>> pci([8, 10, 12, 9, 11], accounts=["a"] * 5).round(3)
    array([  nan,   nan,   nan,   nan, 1.414])
    """

    history: int = 20
    window: int = 2
    width: float = 3.0
    resolution: float = 0.01

    def __post_init__(self) -> None:
        if min(self.history, self.window) < 2 or min(self.width, self.resolution) <= 0:
            message = f"history and window must be >= 2, and width and resolution > 0, got {self}."
            raise ConfigurationError(message)

    def __call__(self, values: Array, accounts: Array) -> Array:
        """Compute the index of each row.

        Parameters
        ----------
        values : array-like of shape (row_count,)
            Finite amounts, in time order.
        accounts : array-like of shape (row_count,)
            The account of each row, as any hashable label. Accounts may be interleaved.

        Returns
        -------
        ndarray of shape (row_count,)
            Cpmk. It is NaN for the first `history + window - 1` rows of each account.

        Raises
        ------
        InvalidValueError
            If the lengths differ, a value is not finite or an account is missing.
        """
        values, (codes, _) = np.asarray(values, float), pd.factorize(pd.Series(accounts))
        if values.shape != codes.shape or not np.isfinite(values).all() or np.any(codes < 0):
            raise InvalidValueError(
                "`values` must be finite, with one non-null `accounts` entry each."
            )
        order, bounds = group_rows(codes)
        cpmk = np.empty(len(values))
        cpmk[order] = self.compute_cpmk(values[order], bounds)
        return cpmk

    def compute_limits(self, values: Array, bounds: Array) -> tuple[Array, Array, Array]:
        """Return the lower limit, target and upper limit of `values`, grouped by `bounds`."""
        mean, sd = compute_rolling_moments(values, bounds, self.history, self.history)
        target = shift_rows(mean, bounds, self.window)
        tolerance = self.width * np.maximum(shift_rows(sd, bounds, self.window), self.resolution)
        return target - tolerance, target, target + tolerance

    def compute_cpmk(self, values: Array, bounds: Array) -> Array:
        """Return the index of `values`, where account a has the rows `bounds[a]:bounds[a + 1]`."""
        lower, target, upper = self.compute_limits(values, bounds)
        mean, sd = compute_rolling_moments(values, bounds, self.window, self.window)
        return _evaluate_cpmk(mean, sd, lower, target, upper, self.resolution)


@compile_kernel
def _evaluate_cpmk(
    mean: Array, sd: Array, lower: Array, target: Array, upper: Array, resolution: float
) -> Array:
    """Evaluate the formula as one expression, which Numba fuses into a loop without temporaries."""
    return np.minimum(upper - mean, mean - lower) / (
        3 * np.maximum(np.sqrt(sd**2 + (mean - target) ** 2), resolution)
    )


def to_anomaly_scores(cpmk: Array) -> Array:
    """Negate `cpmk`. NaN becomes −∞, so that rows without an index rank last."""
    return np.where(np.isnan(cpmk), -np.inf, -cpmk)


def tune_pci(
    values: Array, bounds: Array, rows: Array, is_labeled: Array, settings: PciSettings
) -> tuple[RollingPci, list[dict[str, float]]]:
    """Return the grid point with the best average precision for P among `rows`, and all trials."""
    trials = {}
    for parameters in product(settings.history, settings.window, settings.width):
        pci = RollingPci(*parameters, settings.resolution)
        scores = to_anomaly_scores(pci.compute_cpmk(values, bounds)[rows])
        trials[pci] = compute_average_precision(scores, is_labeled) if is_labeled.any() else 0.0
    best = max(trials, key=trials.__getitem__)
    return best, [vars(pci) | {"average_precision": score} for pci, score in trials.items()]
