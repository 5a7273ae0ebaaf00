import numpy as np
import pytest
from numpy.testing import assert_allclose

from pusift.process.capability import capability
from pusift.process.charts import control_charts
from pusift.process.constants import compute_c4, compute_d2, compute_d3
from pusift.process.settings import Specification
from pusift.process.subgroups import Subgroups

VALUES = np.random.default_rng(0).normal(10, 0.5, (30, 5)).round(3)


def test_constants_match_published_tables():
    sizes = np.array([2, 5, 10, 25])
    assert compute_d2(sizes).tolist() == [1.128, 2.326, 3.078, 3.931]
    assert_allclose(compute_d3(sizes), [np.sqrt(2 - 4 / np.pi), 0.8641, 0.7971, 0.7084], atol=1e-4)
    assert_allclose(compute_c4(sizes), [0.7979, 0.9400, 0.9727, 0.9896], atol=1e-4)


def test_indices_match_qcc_on_piston_rings():
    arguments = 74.001176, 0.009785039, 125, Specification(lower=73.95, upper=74.05)
    indices = capability(*arguments)
    assert_allclose(indices["cp"], [1.703281, 1.491411, 1.914826], atol=1e-6)
    assert_allclose(indices["cpk"], [1.663219, 1.448129, 1.878310], atol=1e-6)
    assert_allclose([indices["cpm"].value, indices["cpmk"].value], [1.691111, 1.651336], atol=1e-6)
    indices = capability(*arguments, confidence=0.9)  # qcc labels these intervals as 95%
    assert_allclose(indices["cpl"], [1.743342, 1.554765, 1.931919], atol=1e-6)
    assert_allclose(indices["cpu"], [1.663219, 1.482710, 1.843729], atol=1e-6)


def test_control_limits_match_qcc_on_piston_rings():
    rows = 74.001176 + 0.02276 * np.tile([-0.5, -0.1, 0, 0.1, 0.5], (25, 1))
    charts = control_charts(Subgroups.of(rows))
    xbar, r, s = charts["xbar"], charts["r"], charts["s"]
    assert_allclose([xbar.lower[0], xbar.upper[0]], [73.98804799, 74.01430401], atol=1e-8, rtol=0)
    assert_allclose([r.lower[0], r.upper[0]], [0, 0.04812533], atol=2e-7)
    assert s.upper[0] / s.center[0] == pytest.approx(0.01930242 / 0.00924004)


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"lower": 8, "upper": 20, "target": 16}, [1, 4 / 3, 2 / 3, 2 / 3, 1, 2 / 3]),
        ({"lower": 8}, [np.nan, 4 / 3, np.nan, 4 / 3, np.nan, np.nan]),
        ({"upper": 10, "target": 10}, [np.nan, np.nan, -1, -1, np.nan, -2 / 40**0.5]),
    ],
)
def test_indices_match_nist_example_with_one_or_two_limits(limits, expected):
    indices = capability(16, 2, 50, Specification(**limits))
    assert_allclose([interval.value for interval in indices.values()], expected)


@pytest.mark.parametrize(
    ("size", "method"), [(5, "range"), (5, "deviation"), (5, "pooled"), (1, "auto")]
)
def test_sigma_is_unbiased_and_effective_intervals_have_nominal_coverage(size, method):
    specification = Specification(lower=-4, upper=5, target=0)
    true_values = np.array([x.value for x in capability(1, 1, 125, specification).values()])
    sigmas, is_covered = [], []
    for rows in np.random.default_rng(0).normal(1, 1, (1000, 125 // size, size)):
        sigma, df, _ = Subgroups.of(rows).sigma(method)
        indices = capability(rows.mean(), sigma, 125, specification, freedom=df)
        _, lower, upper = np.transpose(list(indices.values()))
        sigmas.append(sigma)
        is_covered.append((lower < true_values) & (true_values < upper))
    assert np.mean(sigmas) == pytest.approx(1, abs=0.01)
    assert_allclose(np.mean(is_covered, axis=0), 0.95, atol=0.02)


def test_individuals_and_moving_range_limits_match_formulas():
    charts = control_charts(Subgroups.of([10, 12, 11, 13, 30], baseline=4))
    assert charts["individuals"].upper[0] == pytest.approx(11.5 + 3 * (5 / 3) / 1.128)
    assert charts["mr"].upper[0] == pytest.approx(3.267 * 5 / 3, abs=0.002)
    assert charts["individuals"].beyond.tolist() == charts["mr"].beyond.tolist() == [0, 0, 0, 0, 1]


def test_subgroups_after_baseline_signal_without_changing_limits():
    shifted = VALUES[:20].mean() + np.array([[-0.1]] + [[0.1]] * 7 + [[-3]]) + [-0.5, 0, 0, 0, 0.5]
    chart = control_charts(Subgroups.of(np.vstack([VALUES[:20], shifted]), baseline=20))["xbar"]
    assert chart.signals[20:].tolist() == [""] * 7 + ["run", "beyond limits"]
    assert chart.upper[-1] == control_charts(Subgroups.of(VALUES[:20]))["xbar"].upper[0]


def test_missing_values_widen_limits_of_their_subgroup():
    rows = VALUES.copy()
    rows[0, 1:] = rows[1, 2:] = np.nan
    charts = control_charts(Subgroups.of(rows))
    margins = charts["xbar"].upper - charts["xbar"].center
    assert_allclose(margins[:3] / margins[0], np.sqrt([1, 1 / 2, 1 / 5]))
    assert np.isnan(charts["r"].values[0]) and not charts["r"].beyond[0]
