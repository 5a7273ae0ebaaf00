"""Transaction features. Each depends only on a row and the preceding rows of its account."""

from collections.abc import Iterator

import numpy as np

from pusift.core.matrix import Array
from pusift.serial.panel.history import Panel
from pusift.serial.panel.windows import (
    compute_rolling_medians,
    compute_rolling_moments,
    compute_time_since_event,
    count_recent_events,
    shift_rows,
)

HISTORY_ROWS, LONG_HISTORY_ROWS = 60, 200
_SPIKE_RATIO = 3
"""A spike is an absolute value above this multiple of the account's rolling median or mean."""
_SECONDS = {"hour": 3600.0, "day": 86_400.0, "week": 7 * 86_400.0, "month": 30 * 86_400.0}


def iter_account_features(panel: Panel, resolution: float) -> Iterator[tuple[str, Array]]:
    """Yield the name and values of each feature that needs no fitting."""
    values, times, bounds = panel.values, panel.times, panel.bounds
    yield "value", values
    deviations = compute_deviation_features(values, bounds, resolution)
    yield from deviations.items()

    # Earlier frauds inflate the mean and SD and so mask later ones. Replace spikes by the median.
    magnitudes = np.abs(values)
    despiked = np.where(deviations["ratio"] > _SPIKE_RATIO, deviations["median"], magnitudes)
    mean, sd = _compute_preceding_moments(despiked, bounds, LONG_HISTORY_ROWS)
    ratio = magnitudes / np.maximum(mean, resolution)
    yield "calm_ratio", ratio
    yield "calm_z_score", (magnitudes - mean) / np.maximum(sd, resolution)

    all_rows, is_spike = np.ones(len(values), bool), ratio > _SPIKE_RATIO
    yield "history", np.minimum(count_recent_events(all_rows, times, bounds, np.inf), HISTORY_ROWS)
    for period, seconds in _SECONDS.items():
        yield f"count_{period}", count_recent_events(all_rows, times, bounds, seconds)
    yield "spikes_week", count_recent_events(is_spike, times, bounds, _SECONDS["week"])
    for name, is_event in [("previous", all_rows), ("spike", is_spike)]:
        elapsed = compute_time_since_event(is_event, times, bounds)
        yield f"hours_since_{name}", np.minimum(elapsed, _SECONDS["month"]) / _SECONDS["hour"]
    yield "hour_of_day", panel.clock % _SECONDS["day"] // _SECONDS["hour"]


def compute_deviation_features(values: Array, bounds: Array, resolution: float) -> dict[str, Array]:
    """Compare each of `values` with the preceding `HISTORY_ROWS` values of its group.

    The median and ratio use absolute values, because bank statements often negate spending.
    """
    mean, sd = _compute_preceding_moments(values, bounds, HISTORY_ROWS)
    median = shift_rows(compute_rolling_medians(np.abs(values), bounds, HISTORY_ROWS), bounds, 1)
    ratio = np.abs(values) / np.maximum(median, resolution)
    z_score = (values - mean) / np.maximum(sd, resolution)
    return {"z_score": z_score, "ratio": ratio, "median": median}


def compute_rarity(values: Array, reference: Array) -> Array:
    """Return −log2 of the tail probability of `values` in `reference`, from 5 to 12 in eighths.

    Histogram-based trees bin a feature by quantile, which merges its largest values. This scale has
    few enough levels for each to get its own bin, and all of them lie in the top 3%.
    """
    magnitudes = np.sort(np.abs(reference))
    tail_counts = len(magnitudes) - np.searchsorted(magnitudes, np.abs(values))
    return np.round(8 * np.clip(-np.log2((tail_counts + 1) / (len(magnitudes) + 1)), 5, 12)) / 8


def _compute_preceding_moments(values: Array, bounds: Array, window: int) -> list[Array]:
    return [shift_rows(x, bounds, 1) for x in compute_rolling_moments(values, bounds, window, 2)]
