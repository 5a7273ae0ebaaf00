import numpy as np
import pytest
from scipy import stats

from pusift.evaluate.statistics.intervals import compute_f1_interval, compute_mean_interval
from pusift.evaluate.statistics.paired import adjust_p_values, run_paired_tests
from pusift.evaluate.statistics.ranks import (
    compute_critical_difference,
    compute_rank_correlation,
    find_rank_cliques,
    run_friedman_test,
)

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=[(3, 3), (8, 4), (30, 9)])
def scores(request):
    """Random scores of shape (tasks, methods), rounded so that they contain ties."""
    return np.random.default_rng(0).random(request.param).round(1)


def test_mean_interval_matches_scipy_t_interval(scores):
    expected = stats.ttest_1samp(scores, 0).confidence_interval()
    np.testing.assert_allclose(compute_mean_interval(scores).T, [scores.mean(axis=0), *expected])


def test_mean_interval_ignores_nan():
    samples = np.array([[0.2, 0.5, np.nan], [np.nan] * 3, [0.6, np.nan, np.nan]])
    expected = [compute_mean_interval(np.array([0.2, 0.6])), [0.5, np.nan, np.nan], [np.nan] * 3]
    np.testing.assert_allclose(compute_mean_interval(samples), expected)


def test_f1_interval_is_transformed_wilson_interval():
    wilson = np.array(stats.binomtest(40, 65).proportion_ci(method="wilson"))
    expected = [80 / 105, *(2 * wilson / (1 + wilson))]
    np.testing.assert_allclose(compute_f1_interval(40, 10, 15), expected)


def test_f1_interval_has_nominal_coverage():
    tp, fp, fn, _ = np.random.default_rng(0).multinomial(400, [0.1, 0.03, 0.02, 0.85], 4000).T
    _, lower, upper = compute_f1_interval(tp, fp, fn).T
    assert np.mean((lower <= 0.8) & (upper >= 0.8)) == pytest.approx(0.95, abs=0.015)


def test_paired_tests_match_scipy(scores):
    tests = run_paired_tests(scores)
    i, j = np.triu_indices(scores.shape[1], k=1)
    expected = stats.ttest_rel(scores[:, i], scores[:, j])
    np.testing.assert_allclose(tests.p_value[i, j], expected.pvalue)
    np.testing.assert_allclose(
        tests.difference[i, j, 1:].T, expected.confidence_interval(), atol=1e-12
    )
    np.testing.assert_allclose(tests.adjusted_p_value[j, i], adjust_p_values(expected.pvalue))


def test_p_value_is_one_for_identical_scores():
    assert run_paired_tests(np.array([[0.1, 0.1], [0.7, 0.7]])).adjusted_p_value[0, 1] == 1


def test_p_value_is_nan_for_single_task():
    assert np.isnan(run_paired_tests(np.array([[0.1, 0.9]])).adjusted_p_value[0, 1])


def test_holm_adjustment_matches_worked_example():
    p_values = np.array([0.04, 0.01, 0.03, 0.005, 0.6])
    np.testing.assert_allclose(adjust_p_values(p_values), [0.09, 0.04, 0.09, 0.025, 0.6])


def test_paired_tests_control_family_wise_error_rate():
    studies = np.random.default_rng(0).normal(size=(400, 10, 6))
    has_rejection = [(run_paired_tests(study).adjusted_p_value < 0.05).any() for study in studies]
    assert np.mean(has_rejection) < 0.06


def test_rank_statistics_match_scipy(scores):
    mean_ranks, p_value = run_friedman_test(scores)
    np.testing.assert_allclose(mean_ranks, stats.rankdata(-scores, axis=1).mean(axis=0))
    assert p_value == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    x, y = scores[:, :2].T
    assert compute_rank_correlation(x, y) == pytest.approx(stats.spearmanr(x, y).statistic)


@pytest.mark.parametrize("method_count", [2, 4, 15, 100])
def test_critical_difference_matches_studentized_range(method_count):
    quantile = stats.studentized_range.ppf(0.95, method_count, np.inf) / np.sqrt(2)
    expected = quantile * np.sqrt(method_count * (method_count + 1) / (6 * 14))
    assert compute_critical_difference(14, method_count) == pytest.approx(expected, rel=1e-4)


def test_find_rank_cliques_returns_only_maximal_groups():
    mean_ranks = np.array([2.5, 1.0, 2.0, 3.1, 5.0])
    assert find_rank_cliques(mean_ranks, 1.25) == [(1.0, 2.0), (2.0, 3.1)]
