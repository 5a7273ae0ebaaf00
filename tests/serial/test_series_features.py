import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, stats

from pusift.serial.series.features import series_features
from pusift.serial.series.settings import SeriesFeatures

RANDOM_WALKS = [
    np.random.default_rng(n).normal(size=n).cumsum() + 50 for n in (40, 41, 97, 97, 256)
]


def compute_features(series, **settings):
    actual = series_features([series], SeriesFeatures(**settings))
    return {name: values[0] for name, values in actual.items()}


def test_shared_features_match_tsfresh():
    pytest.importorskip("tsfresh")
    from speed_serial import extract_tsfresh_features, to_long_table

    actual = series_features(RANDOM_WALKS)
    for name, values in extract_tsfresh_features(to_long_table(RANDOM_WALKS)).items():
        assert_allclose(actual[name], values, rtol=1e-7, err_msg=name)


@pytest.mark.parametrize("x", RANDOM_WALKS, ids=len)
def test_features_match_scipy_and_pandas(x):
    frequency, power = signal.periodogram(x)
    power /= power.sum()
    centroid, regression, series = (
        frequency @ power,
        stats.linregress(range(len(x)), x),
        pd.Series(x),
    )
    design = np.column_stack([x[2:-1], x[1:-2], x[:-3], np.ones(len(x) - 3)])
    coefficients = np.linalg.lstsq(design, x[3:])[0]
    expected = {
        "skewness": stats.skew(x, bias=False),
        "kurtosis": stats.kurtosis(x, bias=False),
        "q10": np.quantile(x, 0.1),
        "slope": regression.slope,
        "trend_r": regression.rvalue,
        "peaks": len(signal.argrelmax(x)[0]),
        "mean_crossings": np.count_nonzero(np.diff(np.sign(x - x.mean()))),
        "dominant_frequency": frequency[power.argmax()],
        "spectral_centroid": centroid,
        "spectral_spread": np.sqrt(frequency**2 @ power - centroid**2),
        "spectral_entropy": stats.entropy(power[1:], base=len(power) - 1),
        "band_4": power[(frequency > 1 / 8) & (frequency <= 1 / 4)].sum(),
        "lag_0": x[-1],
        "lag_3": x[-4],
        "autoregression_2": coefficients[1],
    }
    for model, forecasts in {
        "moving_average": series.rolling(5).mean().shift(),
        "smoothing": series.ewm(alpha=0.3, adjust=False).mean().shift(),
        "autoregression": pd.Series(design @ coefficients, series.index[3:]),
    }.items():
        expected[f"{model}_level"] = forecasts.iloc[-1]
        expected[f"{model}_residual"] = x[-1] - forecasts.iloc[-1]
        expected[f"{model}_error"] = np.sqrt(((series - forecasts) ** 2).mean())
    actual = compute_features(x)
    assert {name: actual[name] for name in expected} == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("length", range(10))
@pytest.mark.parametrize("scale", [0, 1, 1e300])
def test_short_constant_and_extreme_series_give_finite_values_or_nan(length, scale):
    actual = compute_features(0.1 + scale * np.cos(np.arange(length) ** 2))
    assert actual["length"] == length
    assert np.isnan(actual["mean"]) == (length == 0)
    assert np.isnan(actual["lag_3"]) == (length < 4)
    assert not np.isinf(list(actual.values())).any()
    if scale == 1:
        assert np.isnan(actual["kurtosis"]) == (length < 4)
        assert np.isnan(actual["autocorrelation_4"]) == (length < 5)
        assert np.isnan(actual["moving_average_level"]) == (length < 6)
        assert np.isnan(actual["autoregression_1"]) == (length < 8)


def test_constant_series_has_zero_variance_and_undefined_normalized_features():
    actual = compute_features([0.1] * 30)
    assert actual["sd"] == actual["slope"] == actual["autoregression_residual"] == 0
    undefined = ["skewness", "autocorrelation_1", "dominant_frequency", "autoregression_1"]
    assert np.isnan([actual[name] for name in undefined]).all()


def test_gaps_are_interpolated_and_padding_is_trimmed():
    with_gaps = compute_features([np.nan, 1, 4, np.nan, np.nan, 10, 3, 5, 2, np.nan])
    assert with_gaps == pytest.approx(
        compute_features([1, 4, 6, 8, 10, 3, 5, 2]) | {"gap_share": 0.25}, nan_ok=True
    )


def test_features_are_independent_of_other_series_in_batch():
    batch_features = series_features([*RANDOM_WALKS, RANDOM_WALKS[2] * 1e12])
    for index, walk in enumerate(RANDOM_WALKS):
        assert_array_equal(
            [x[index] for x in batch_features.values()], [*compute_features(walk).values()]
        )
