"""Feature extraction from series of any length, with missing values."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pusift.core.matrix import Array
from pusift.serial.series import descriptive
from pusift.serial.series.batch import SeriesBatch
from pusift.serial.series.forecasts import iter_forecast_features
from pusift.serial.series.settings import SeriesFeatures

_MAX_BATCH_VALUES = 1 << 16  # so that a batch and its temporaries fit in the CPU cache


def series_features(
    series: Sequence[Array] | Array, settings: SeriesFeatures | None = None
) -> dict[str, Array]:
    """Compute the statistical, temporal, spectral, lag and forecast features of each series.

    Parameters
    ----------
    series : sequence of array-like, or ndarray of shape (series_count, length)
        Equally spaced observations. The series may differ in length. Non-finite values are dropped
        at both ends of a series, and linearly interpolated elsewhere.
    settings : SeriesFeatures, optional
        The parameters of the lag features and the forecasting models.

    Returns
    -------
    dict of str to ndarray of shape (series_count,)
        The features by name, as defined in docs/series.md. A feature is NaN where it is undefined,
        as on a short or constant series.

    Examples
    --------
    >>> features = series_features([[1, 2, 3, 6], [3, float("nan"), 5]])
    >>> features["mean"]
    array([3., 4.])
    """
    settings = settings or SeriesFeatures()
    names = list(_compute_batch_features(np.zeros((1, 1)), settings))
    table = np.full((len(names), len(series)), np.nan)
    lengths, gap_fractions = np.zeros(len(series)), np.full(len(series), np.nan)
    interpolated, indices_by_length = [], defaultdict(list)
    for index, raw_values in enumerate(series):
        values, gap_fractions[index] = _interpolate_gaps(np.asarray(raw_values, dtype=float))
        interpolated.append(values)
        if len(values):
            indices_by_length[len(values)].append(index)
    for length, indices in indices_by_length.items():
        lengths[indices] = length
        batch_size = max(_MAX_BATCH_VALUES // length, 1)
        for start in range(0, len(indices), batch_size):
            batch_indices = indices[start : start + batch_size]
            x = np.array([interpolated[i] for i in batch_indices])
            table[:, batch_indices] = list(_compute_batch_features(x, settings).values())
    table[np.isinf(table)] = np.nan
    return {"length": lengths, "gap_share": gap_fractions, **dict(zip(names, table, strict=True))}


def _interpolate_gaps(values: Array) -> tuple[Array, float]:
    """Return `values` trimmed and linearly interpolated, and the interpolated fraction."""
    is_finite = np.isfinite(values)
    if not (finite_count := np.count_nonzero(is_finite)):
        return values[:0], np.nan
    if finite_count == len(values):
        return values, 0.0
    steps = np.flatnonzero(is_finite)
    interpolated = np.interp(np.arange(steps[0], steps[-1] + 1), steps, values[steps])
    return interpolated, 1 - finite_count / len(interpolated)


@np.errstate(all="ignore")
def _compute_batch_features(x: Array, settings: SeriesFeatures) -> dict[str, Array]:
    batch = SeriesBatch(x)
    return {
        **dict(descriptive.iter_statistical_features(batch)),
        **dict(descriptive.iter_temporal_features(batch)),
        **dict(descriptive.iter_spectral_features(batch)),
        **dict(iter_forecast_features(batch, settings)),
    }
