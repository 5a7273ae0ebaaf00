"""Lagged values, and the features of three forecasting models.

A model's level is its one-step forecast of the last value, and its residual is the last value minus
the level. Its error is the root mean square of all one-step residuals.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pusift.core.jit import compile_kernel
from pusift.core.matrix import Array
from pusift.serial.series.batch import NamedFeatures, SeriesBatch, compute_mean_product
from pusift.serial.series.settings import SeriesFeatures


def iter_forecast_features(batch: SeriesBatch, settings: SeriesFeatures) -> NamedFeatures:
    for lag in range(settings.lags + 1):
        yield f"lag_{lag}", batch.x[:, -1 - lag] if lag < batch.length else batch.undefined
    span = settings.moving_average
    cumulative_sums = np.pad(batch.centered[:, :-1].cumsum(axis=1), [(0, 0), (1, 0)])
    forecasts = (cumulative_sums[:, span:] - cumulative_sums[:, :-span]) / span
    yield from _summarize_residuals("moving_average", batch, batch.centered[:, span:] - forecasts)
    residuals = _compute_smoothing_residuals(batch.x, settings.smoothing)
    yield from _summarize_residuals("smoothing", batch, residuals)
    yield from _iter_autoregression_features(batch, settings.autoregression)


def _iter_autoregression_features(batch: SeriesBatch, order: int) -> NamedFeatures:
    """Fit an AR(`order`) model with an intercept to each series, by least squares."""
    coefficients = np.full((len(batch.x), order), np.nan)
    residuals = batch.x[:, :0]
    if batch.length > 2 * order + 1:  # otherwise there is no residual degree of freedom
        # One row per lag, from 0. Centering the rows is equivalent to fitting an intercept.
        lags = sliding_window_view(np.nan_to_num(batch.z_scores), batch.length - order, axis=1)
        lags = lags[:, ::-1] - lags[:, ::-1].mean(axis=2, keepdims=True)
        gram = lags @ lags.mT
        solution = np.linalg.pinv(gram[:, 1:, 1:], 1e-13, hermitian=True) @ gram[:, 1:, :1]
        residuals = (lags[:, 0] - (solution.mT @ lags[:, 1:])[:, 0]) * batch.sd[:, None]
        coefficients[batch.has_variance] = solution[batch.has_variance, :, 0]
    for lag in range(order):
        yield f"autoregression_{lag + 1}", coefficients[:, lag]
    yield from _summarize_residuals("autoregression", batch, residuals)


def _summarize_residuals(model_name: str, batch: SeriesBatch, residuals: Array) -> NamedFeatures:
    last_residual = residuals[:, -1] if residuals.size else batch.undefined
    yield f"{model_name}_level", batch.x[:, -1] - last_residual
    yield f"{model_name}_residual", last_residual
    yield f"{model_name}_error", np.sqrt(compute_mean_product(residuals, residuals))


@compile_kernel
def _compute_smoothing_residuals(x: Array, alpha: float) -> Array:
    """Return the one-step residuals of simple exponential smoothing, for each row of `x`."""
    residuals = np.empty((len(x), x.shape[1] - 1))
    for row in range(len(x)):
        level = x[row, 0]
        for step in range(1, x.shape[1]):
            residuals[row, step - 1] = x[row, step] - level
            level += alpha * residuals[row, step - 1]
    return residuals
