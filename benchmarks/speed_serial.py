"""Compare the series features with tsfresh, and the rolling PCI with pandas."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Comparison, measure_function

from pusift.serial.panel.pci import RollingPci
from pusift.serial.series.descriptive import AUTOCORRELATION_LAGS, HARMONICS, QUANTILES
from pusift.serial.series.features import series_features

# The tsfresh calculator and parameters of each feature that both libraries compute.
TSFRESH_EQUIVALENTS = {
    "length": ("length", None),
    "mean": ("mean", None),
    "sd": ("standard_deviation", None),
    "rms": ("root_mean_square", None),
    "min": ("minimum", None),
    "max": ("maximum", None),
    **{name: ("quantile", {"q": level}) for name, level in QUANTILES.items()},
    "skewness": ("skewness", None),
    "kurtosis": ("kurtosis", None),
    "beyond_2_sd": ("ratio_beyond_r_sigma", {"r": 2}),
    "slope": ("linear_trend", {"attr": "slope"}),
    "trend_r": ("linear_trend", {"attr": "rvalue"}),
    "mean_change": ("mean_change", None),
    "mean_abs_change": ("mean_abs_change", None),
    "complexity": ("cid_ce", {"normalize": True}),
    "peaks": ("number_peaks", {"n": 1}),
    "above_mean": ("count_above_mean", None),
    "longest_above_mean": ("longest_strike_above_mean", None),
    "longest_below_mean": ("longest_strike_below_mean", None),
    "min_position": ("first_location_of_minimum", None),
    "max_position": ("first_location_of_maximum", None),
    "time_asymmetry": ("time_reversal_asymmetry_statistic", {"lag": 1}),
    **{f"autocorrelation_{k}": ("autocorrelation", {"lag": k}) for k in AUTOCORRELATION_LAGS},
    **{f"harmonic_{k}": ("fft_coefficient", {"attr": "abs", "coeff": k}) for k in HARMONICS},
    **{f"autoregression_{k}": ("ar_coefficient", {"coeff": k, "k": 3}) for k in (1, 2, 3)},
}


def to_long_table(series: Sequence[np.ndarray]) -> pd.DataFrame:
    ids = np.repeat(np.arange(len(series)), list(map(len, series)))
    return pd.DataFrame({"id": ids, "x": np.concatenate(series)})


def extract_tsfresh_features(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return tsfresh's values of `TSFRESH_EQUIVALENTS` for the long `table`, by pusift's names."""
    from tsfresh import extract_features
    from tsfresh.utilities.string_manipulation import convert_to_output_format

    settings, columns = {}, {}
    for name, (calculator, parameters) in TSFRESH_EQUIVALENTS.items():
        settings[calculator] = parameters and [*settings.get(calculator, []), parameters]
        suffix = f"__{convert_to_output_format(parameters)}" if parameters else ""
        columns[name] = f"x__{calculator}{suffix}"
    features = extract_features(table, settings, column_id="id", n_jobs=0, disable_progressbar=True)
    return {name: features[column].to_numpy() for name, column in columns.items()}


def compute_rolling_moments(frame: pd.DataFrame, window: int) -> tuple[pd.Series, pd.Series]:
    rolling = frame.groupby("account", sort=False).value.rolling(window)
    return rolling.mean(), rolling.std()


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    rng = np.random.default_rng(0)
    series = list(rng.normal(size=(1000, 500)).cumsum(axis=1))
    table, features = to_long_table(series), series_features(series)
    for name, expected in extract_tsfresh_features(table).items():
        np.testing.assert_allclose(features[name], expected, rtol=1e-7, atol=1e-9, err_msg=name)
    yield Comparison(
        f"{len(features)} features of 1,000 series of length 500",
        f"tsfresh, for {len(TSFRESH_EQUIVALENTS)} of them",
        measure_function(partial(series_features, series)),
        measure_function(partial(extract_tsfresh_features, table)),
        goal=20,
    )

    values = rng.gamma(2, 30, 2_000_000)
    many_accounts, few_accounts = (rng.integers(count, size=len(values)) for count in (5000, 50))
    RollingPci()(values[:100], few_accounts[:100])  # Load the compiled kernels before the fork.
    for layout, accounts, history in [
        ("5,000 accounts in blocks", np.sort(many_accounts), 20),
        ("5,000 accounts interleaved", many_accounts, 20),
        ("50 accounts interleaved", few_accounts, 10_000),
    ]:
        frame = pd.DataFrame({"account": accounts, "value": values})
        yield Comparison(
            f"Rolling PCI of 2 million rows, {layout}, N = {history:,}",
            "pandas' grouped rolling mean and SD",
            measure_function(partial(RollingPci(history=history), values, accounts)),
            measure_function(partial(compute_rolling_moments, frame, history)),
            goal=1,
        )
